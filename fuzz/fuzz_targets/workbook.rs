//! Any bytes are refused, or are a workbook that can be searched for a roster and a design.
#![no_main]

#[path = "../spreadsheet.rs"]
mod spreadsheet;
#[path = "../../src/load/workbook/mod.rs"]
mod workbook;

use std::io::{Cursor, Read, Write};

use zip::result::ZipResult;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

/// The archive with its checksums mended, so that a change to one of its parts reaches the XML readers.
fn repacked(bytes: &[u8]) -> ZipResult<Vec<u8>> {
    let mut archive = ZipArchive::new(Cursor::new(bytes))?;
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for index in 0..archive.len() {
        let part = archive.by_index(index)?;
        writer.start_file(part.name()?, SimpleFileOptions::default().compression_method(CompressionMethod::Stored))?;
        let mut contents = Vec::new();
        // A wrong checksum is found only after the contents have been read.
        _ = part.take(1 << 20).read_to_end(&mut contents);
        writer.write_all(&contents)?;
    }
    Ok(writer.finish()?.into_inner())
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for bytes in [bytes.to_vec()].into_iter().chain(repacked(bytes)) {
        if let Ok(file) = workbook::read("fuzzed", Cursor::new(bytes)) {
            spreadsheet::read(&file);
        }
    }
});
