//! Building small workbooks.

use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

/// A sheet, from rows like `pike,5,B2+1=6`. A row that starts with `~` is hidden, and `@45000` is a date.
pub fn sheet(rows: &str, before: &str, after: &str) -> String {
    let mut xml = format!("<worksheet>{before}<sheetData>");
    for (row, line) in (1..).zip(rows.lines()) {
        xml += &format!("<row r='{row}' hidden='{}'>", u8::from(line.starts_with('~')));
        for (column, cell) in ('A'..).zip(line.trim_start_matches('~').split(',')) {
            let rest = match cell.split_once('=') {
                Some((formula, value)) => format!("><f>{formula}</f><v>{value}</v>"),
                None if cell.starts_with('@') => format!("s='1'><v>{}</v>", &cell[1..]),
                None if cell.starts_with('#') => format!("t='e'><v>{cell}</v>"),
                None if cell.parse::<f64>().is_ok() => format!("><v>{cell}</v>"),
                None => format!("t='inlineStr'><is><t>{cell}</t></is>"),
            };
            xml += &format!("<c r='{column}{row}' {rest}</c>");
        }
        xml += "</row>";
    }
    format!("{xml}</sheetData>{after}</worksheet>")
}

/// Each sheet is its title, its state and its XML.
pub fn workbook(sheets: &[(&str, &str, String)]) -> Vec<u8> {
    const KINDS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let mut add = |name: &str, xml: &str| {
        zip.start_file(name, SimpleFileOptions::default().compression_level(Some(1))).unwrap();
        zip.write_all(xml.as_bytes()).unwrap();
    };
    let mut list = String::new();
    let mut links = String::new();
    for (id, (title, state, xml)) in (1..).zip(sheets) {
        list += &format!("<sheet name='{title}' sheetId='{id}' state='{state}' r:id='r{id}'/>");
        links += &format!("<Relationship Id='r{id}' Type='{KINDS}/worksheet' Target='worksheets/sheet{id}.xml'/>");
        add(&format!("xl/worksheets/sheet{id}.xml"), xml);
    }
    let root = format!("<Relationship Id='r1' Type='{KINDS}/officeDocument' Target='xl/workbook.xml'/>");
    add("_rels/.rels", &format!("<Relationships>{root}</Relationships>"));
    add("xl/workbook.xml", &format!("<workbook xmlns:r='{KINDS}'><sheets>{list}</sheets></workbook>"));
    add("xl/_rels/workbook.xml.rels", &format!("<Relationships>{links}</Relationships>"));
    add("xl/styles.xml", "<styleSheet><cellXfs><xf numFmtId='0'/><xf numFmtId='14'/></cellXfs></styleSheet>");
    zip.finish().unwrap().into_inner()
}
