//! Any bytes are refused, or are a replay whose events can be gone through.
#![no_main]

use sim_core::Recording;
use xxhash_rust::xxh3::xxh3_64;

/// The magic and the format; then come the payload's length and its checksum.
const SIGNATURE_BYTES: usize = Recording::MAGIC.len() + size_of::<u32>();

fn read(bytes: &[u8]) {
    if let Ok(replay) = Recording::read("fuzzed", bytes) {
        replay.events().for_each(drop);
        assert_eq!(replay.to_bytes(), bytes);
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    read(bytes);
    // With the frame mended, a changed payload gets past the checksum.
    if let Some(payload) = bytes.get(SIGNATURE_BYTES + 2 * size_of::<u64>()..) {
        let [length, checksum] = [payload.len() as u64, xxh3_64(payload)].map(u64::to_le_bytes);
        read(&[&bytes[..SIGNATURE_BYTES], &length, &checksum, payload].concat());
    }
});
