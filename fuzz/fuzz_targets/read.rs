//! Any bytes are either refused with a clean message, or give a pattern or a rule that survives being written.
#![no_main]

use lifescope_core::{Pattern, Rule, formats};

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
