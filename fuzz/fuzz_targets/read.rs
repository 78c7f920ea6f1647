//! Any bytes are either refused with a clean message, or give a pattern or a rule that survives being written.
#![no_main]
#![allow(unused, reason = "whole modules of the main crate are included, and only their readers and writers are used")]

#[path = "../../src/atomic_file.rs"]
mod atomic_file;
#[path = "../../src/folders.rs"]
mod folders;
#[path = "../../src/formats/mod.rs"]
mod formats;
#[path = "../../src/life/mod.rs"]
mod life;
#[path = "../../src/progress.rs"]
mod progress;
#[path = "../../src/text.rs"]
mod text;

use life::{Pattern, Rule};

/// Writing more than this only slows the search.
const MOST_CELLS_WRITTEN: u32 = 2000;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    match String::from_utf8_lossy(bytes).parse::<Rule>() {
        Ok(rule) => assert_eq!(rule.to_string().parse(), Ok(rule)),
        Err(error) => assert_printable(&error.to_string()),
    }
    match Pattern::from_bytes(bytes) {
        Ok(pattern) => check(&pattern),
        Err(error) => assert_printable(&error.to_string()),
    }
});

fn assert_printable(message: &str) {
    assert!(!message.contains(char::is_control), "{message:?}");
}

fn check(pattern: &Pattern) {
    formats::view_hints(&pattern.about);
    assert!(u16::from(pattern.cells.max_state()) < pattern.rule.states());
    if pattern.population() > MOST_CELLS_WRITTEN.into() {
        return;
    }
    let text = formats::to_rle(pattern).unwrap();
    let corner = pattern.bounds().map_or(Default::default(), |bounds| bounds.top_left());
    let back = Pattern::from_bytes(format!("#CXRLE Pos={},{}\n{text}", corner.x, corner.y)).unwrap();
    assert_eq!((&back.cells, &back.rule), (&pattern.cells, &pattern.rule), "{text}");
}
