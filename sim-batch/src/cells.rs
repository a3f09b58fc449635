//! CSV cells that stay what they are in a spreadsheet.

use sim_core::Fact;

/// Text that a spreadsheet would take for a formula gains a leading apostrophe.
pub(crate) fn text(text: &str) -> String {
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@']) || text.starts_with(['\t', '\r']);
    if is_formula { format!("'{text}") } else { text.to_owned() }
}

/// Numbers never gain one.
pub(crate) fn fact(fact: &Fact) -> String {
    match fact {
        Fact::Number(number) => number.to_string(),
        Fact::Flag(flag) => flag.to_string(),
        other => text(&other.to_string()),
    }
}

/// A statistic, to six decimal places at most.
pub(crate) fn number(number: f64) -> String {
    let text = format!("{number:.6}");
    let trimmed = text.trim_end_matches('0').trim_end_matches('.');
    if trimmed == "-0" { "0" } else { trimmed }.to_owned()
}

/// One line of CSV, with its line break.
pub(crate) fn line<T: AsRef<[u8]>>(cells: impl IntoIterator<Item = T>) -> Vec<u8> {
    let mut writer = csv::WriterBuilder::new().buffer_capacity(256).from_writer(Vec::new());
    writer.write_record(cells).expect("memory takes any record");
    writer.into_inner().expect("memory takes any record")
}
