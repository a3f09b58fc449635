//! Changing numbers of a roster in TOML, whose comments and layout stay as they are.

use sim_core::{Exact, Path};
use toml_edit::{DocumentMut, Item, Value};

/// `None` if the `text` lacks a table that one of the paths goes through.
pub fn edited(text: &str, numbers: &[(&Path, Exact)]) -> Option<String> {
    let mut document: DocumentMut = text.parse().ok()?;
    for (path, number) in numbers {
        let keys = path.keys();
        let (last, tables) = keys.split_last()?;
        let table =
            tables.iter().try_fold(document.as_item_mut(), |table, key| table.as_table_like_mut()?.get_mut(key))?;
        let item = table.as_table_like_mut()?.entry(last).or_insert(Item::None);
        let mut value =
            if number.denominator() == 1 { Value::from(number.numerator()) } else { Value::from(number.to_f64()) };
        item.as_value().inspect(|old| *value.decor_mut() = old.decor().clone());
        *item = value.into();
    }
    // The library ends every line with a line feed alone.
    Some(if text.contains("\r\n") {
        document.to_string().replace("\r\n", "\n").replace('\n', "\r\n")
    } else {
        document.to_string()
    })
}
