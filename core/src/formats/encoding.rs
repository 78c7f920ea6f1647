//! Turns bytes into text, without the invisible characters that editors and browsers add.

use std::borrow::Cow;

use bytesize::ByteSize;

use super::{ReadError, limits};

/// Reads UTF-8, or UTF-16 that has a byte-order mark. Also says whether any bytes were not valid.
pub fn decode(bytes: &[u8]) -> Result<(Cow<'_, str>, bool), ReadError> {
    if bytes.len() as u64 > limits::RECODED_BYTES && str::from_utf8(bytes).is_err() {
        let limit = ByteSize(limits::RECODED_BYTES);
        return Err(ReadError::new(format!("a pattern file past {limit} must be UTF-8 text, and this is not")));
    }
    let (text, _, has_bad_bytes) = encoding_rs::UTF_8.decode(bytes);
    // DOS ends a file with Ctrl-Z, and some transfers pad it with zeros.
    let end = text.bytes().rposition(|byte| byte != 0 && byte != 0x1a).map_or(0, |last| last + 1);
    let tidy = match text {
        Cow::Borrowed(text) if text.is_ascii() => text[..end].into(),
        _ => tidied(&text[..end]).into(),
    };
    Ok((tidy, has_bad_bytes))
}

fn tidied(text: &str) -> String {
    let has_plain_line_ends = text.trim_end().contains(['\n', '\r']);
    let mut tidy = String::with_capacity(text.len());
    let mut rest = text;
    while let Some(at) = rest.bytes().position(|byte| !byte.is_ascii()) {
        let mut characters = rest[at..].chars();
        tidy.push_str(&rest[..at]);
        match characters.next() {
            Some('\u{feff}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2060}' | '\u{ad}') | None => {}
            Some('\u{85}' | '\u{2028}' | '\u{2029}') if !has_plain_line_ends => tidy.push('\n'),
            Some(space) if space.is_whitespace() => tidy.push(' '),
            Some(other) => tidy.push(other),
        }
        rest = characters.as_str();
    }
    tidy + rest
}
