//! RLE that has lost its line breaks on the way through a forum or a chat.

use super::fields::{SEPARATORS, field, find_header};
use crate::formats::draft::Draft;
use crate::formats::lines::Line;

/// No rule that is glued to its cells is sought beyond this many bytes.
const LONGEST_GLUED_RULE: usize = 140;

/// The text with each comment and the header on lines of their own, if it is one line that starts as a comment.
pub fn with_line_breaks(text: &str) -> Option<String> {
    let line =
        Some(text.trim()).filter(|line| line.starts_with('#') && !line.contains(['\n', '\r']) && line.contains('!'))?;
    let mut starts = line.match_indices(['x', 'X']).map(|(at, _)| at).take(1000);
    let start = starts.find(|&at| find_header(&line[at..line.floor_char_boundary(at + 80)]) == Some(0))?;
    Some(format!("{}\n{}", line[..start].replace(" #", "\n#"), &line[start..]))
}

/// A rule may hold blanks and commas, so it runs to the next field, a remark, or data that has lost its line break.
/// `width` is the one that the header gives.
pub fn rule_length(text: &str, width: u64, line: Line, draft: &mut Draft) -> usize {
    // A real rule has few words; the cap keeps a hostile line from costing its length squared.
    let breaks = || text.match_indices(SEPARATORS).map(|(at, _)| at).take(32);
    let next_part = breaks().find(|at| field(&text[at + 1..]).is_some() || text[at + 1..].starts_with(['#', '(']));
    let Some(data) = text[..next_part.unwrap_or(text.len())].find(['$', '!']) else {
        return next_part.unwrap_or(text.len());
    };
    let ends = || breaks().take_while(|&at| at < data);
    if let Some(end) = ends().filter(|&at| draft.rule_named(&text[..at]).is_some()).last() {
        return end;
    }

    // The digits of "B3/S232o" could be the rule's or the cells'. The header's width tells, or else a rule's fame.
    let places = (1..=data.min(LONGEST_GLUED_RULE)).filter(|&at| text.is_char_boundary(at));
    let mut readings: Vec<_> =
        places.filter_map(|at| Some((at, draft.rule_named(&text[..at])?, data_width(&text[at..])?))).collect();
    if readings.iter().any(|reading| reading.2 == width) {
        readings.retain(|reading| reading.2 == width);
    }
    let is_canonical = |at: usize, rule: &crate::life::Rule| text[..at].eq_ignore_ascii_case(&rule.to_string());
    let Some((at, rule, _)) =
        readings.iter().max_by_key(|(at, rule, _)| (rule.name().is_some(), is_canonical(*at, rule), *at))
    else {
        return ends().next().unwrap_or(text.len());
    };
    if readings.len() > 1 && !(rule.name().is_some() && is_canonical(*at, rule)) {
        draft.warnings.push(format!("line {}: the rule runs into the cells, and was taken to be {rule}", line.number));
    }
    *at
}

/// Of the widest row. None if this is not RLE data.
fn data_width(text: &str) -> Option<u64> {
    let (mut widest, mut x, mut count) = (0, 0_u64, 0_u64);
    for byte in text.bytes().take_while(|&byte| byte != b'!') {
        match byte {
            b'0'..=b'9' => count = count.saturating_mul(10).saturating_add((byte - b'0').into()),
            b'b' | b'o' | b'.' | b'A'..=b'X' => x = x.saturating_add(std::mem::take(&mut count).max(1)),
            b'$' => (x, count) = (0, 0),
            b'p'..=b'z' | b' ' | b'\t' => {}
            _ => return None,
        }
        widest = widest.max(x);
    }
    Some(widest)
}
