//! An ordinary file, however it was saved, reads like a clean one.

use crate::support::{DUEL, Desk};

fn rows_of(contents: impl AsRef<[u8]>) -> String {
    let desk = Desk::new();
    desk.write("saved.toml", contents);
    desk.ok("run saved.toml --runs 20 --out -")
}

#[test]
fn line_breaks_and_unicode_encodings_change_nothing() {
    let text = DUEL.replace("\"knight\"", "\"рыцарь\"").replace("units.knight", "units.\"рыцарь\"");
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<_>>();
    let marked = format!("\u{feff}{text}");
    for saved in [
        text.replace('\n', "\r\n").into_bytes(),
        text.replace('\n', "\r").into_bytes(),
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        marked.into_bytes(),
    ] {
        assert_eq!(rows_of(saved), rows_of(&text));
    }
}

#[test]
fn windows_code_pages_are_told_apart() {
    for (name, encoding) in [("рыцарь", encoding_rs::WINDOWS_1251), ("Légère", encoding_rs::WINDOWS_1252)] {
        let text =
            DUEL.replace("\"knight\"", &format!("\"{name}\"")).replace("units.knight", &format!("units.\"{name}\""));
        assert_eq!(rows_of(encoding.encode(&text).0), rows_of(&text));
    }
}

#[test]
fn keywords_may_have_any_case_and_either_spelling() {
    let respelt = DUEL.replace("defence", "Defense").replace("\"swamp\"", "\"SWAMP\"").replace("\"dma\"", "\"DMA\"");
    assert_eq!(rows_of(respelt.replacen("[units.", "[Units.", 1).replace("count = 1", "COUNT = 1.0")), rows_of(DUEL));
}

#[test]
fn a_roster_is_found_beside_its_scenario_and_units_add_to_it() {
    let desk = Desk::new();
    desk.write("war/duel.toml", format!("roster = 'lists\\army.toml'\n{DUEL}"));
    desk.write(
        "war/lists/army.toml",
        "[units.knight]\nattack = 1\nhits = 7\n[units.monk]\nattack = 1\ndefence = 1\nspeed = 1",
    );
    let units = &desk.json("show war/duel.toml")["units"];
    assert_eq!([&units["knight"]["attack"], &units["knight"]["hits"], &units["monk"]["cost"]], [8, 7, 1]);
}
