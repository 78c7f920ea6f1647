//! Run-length encoding, with Golly's extensions for position, generation and many states.

mod data;
mod fields;
mod header;
mod run_together;
mod write;

pub use fields::find_header;
pub use run_together::with_line_breaks;
pub use write::{least_bytes, write, write_position};

use self::data::Decoder;
use self::header::Header;
use super::draft::Draft;
use super::lines::{Line, Lines};
use super::{Loaded, ReadError, ReadOptions};
use crate::life::{Cells, Point};
use crate::progress::Progress;

/// Whether a line is RLE data even with no header to say so.
pub fn is_bare_data(text: &str) -> bool {
    let data = text.split_once('!').map_or(text, |(data, _)| data);
    let has = |wanted: fn(u8) -> bool| data.bytes().any(wanted);
    if data.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'b' | b'o' | b'$')) {
        // Without these signs it could be a word, or a row of a picture.
        let marked = has(|byte| byte <= b'9') || text.ends_with('!') || (data.len() > 8 && data.contains('b'));
        has(|byte| byte >= b'b') && marked
    } else {
        let is_symbol = |byte| matches!(byte, b'0'..=b'9' | b'.' | b'$' | b'A'..=b'X' | b'b' | b'o'..=b'z' | b' ');
        let marked = data.contains('$') && (text.ends_with('!') || has(|byte| byte.is_ascii_digit()));
        data.bytes().all(is_symbol) && marked && !super::plaintext::is_row(text)
    }
}

/// `start` is the line of the header, or with none, of the first data.
pub fn read(mut lines: Lines, start: usize, mut draft: Draft) -> Result<Loaded, ReadError> {
    let mut header = Header::default();
    let mut current = loop {
        let Some(line) = draft.next_line(&mut lines)? else { break None };
        let data = header.read_line(line, start, &mut draft)?;
        if !data.is_empty() {
            break Some(Line { text: data, ..line });
        }
    };
    if current.is_none() && header.promises_cells() {
        return Err(ReadError::at(start, "no cells follow the header, so the file is truncated"));
    }

    let rule = draft.rule()?;
    draft.frame = header.frame(&rule);
    let mut decoder = Decoder::new(header.corner(&rule), rule.states(), &mut draft);
    let mut last_line = start;
    while let Some(line) = current {
        last_line = line.number;
        if line.text.starts_with('#') {
            header.read_line(line, start, &mut draft)?;
        } else if line.text.starts_with("[[") {
            // A LifeViewer script, where the "!" should have come.
            read_afterword(line, lines, &mut draft)?;
            break;
        } else if let Some(rest) = decoder.decode(line, lines.bytes_left(), &mut draft)? {
            read_afterword(Line { text: rest.trim_start(), ..line }, lines, &mut draft)?;
            let cells = draft.take_cells();
            return draft.finish("RLE", cells);
        }
        current = if line.fence { None } else { draft.next_line(&mut lines)? };
    }
    decoder.end(last_line, &mut draft)?;
    draft.warnings.push(format!("line {last_line}: the closing \"!\" is missing, so the pattern may be cut short"));
    let cells = draft.take_cells();
    draft.finish("RLE", cells)
}

/// Reads one line of data that has no header, from cell (0, 0). Returns the size that it spans too.
pub fn read_bare_data(text: &str) -> Result<(Cells, [u64; 2]), ReadError> {
    let (options, progress) = (ReadOptions::default(), Progress::default());
    let mut draft = Draft::new(text.len(), &options, &progress);
    let mut decoder = Decoder::new(Point::default(), 256, &mut draft);
    decoder.decode(Line { number: 1, text, indent: 0, fence: false }, 0, &mut draft)?;
    decoder.end(1, &mut draft)?;
    Ok((draft.take_cells(), draft.span.unwrap_or_default()))
}

/// Old files describe themselves after the `!`, and LifeViewer scripts go there.
fn read_afterword(first: Line, lines: Lines, draft: &mut Draft) -> Result<(), ReadError> {
    let mut in_comments = true;
    for line in [first].into_iter().chain(lines) {
        if line.text.starts_with('#') {
            if in_comments {
                draft.add_hash_line(line)?;
            }
        } else if find_header(line.text).is_some() || (line.text.ends_with("o!") && is_bare_data(line.text)) {
            draft.warnings.push(format!("line {}: another pattern starts here; only the first was read", line.number));
            break;
        } else if in_comments && !line.text.is_empty() {
            draft.add_comment(line.text, line)?;
        }
        in_comments &= !line.fence;
    }
    Ok(())
}
