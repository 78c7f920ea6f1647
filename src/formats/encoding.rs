//! Turns bytes into text, whichever way they were saved.

use std::borrow::Cow;

use bytesize::ByteSize;

use super::{ReadError, limits};

/// Windows-1252 differs from Latin-1 in the bytes 0x80 to 0x9f.
const WINDOWS_1252: [char; 32] = [
    '€', '�', '‚', 'ƒ', '„', '…', '†', '‡', 'ˆ', '‰', 'Š', '‹', 'Œ', '�', 'Ž', '�', '�', '‘', '’', '“', '”', '•', '–',
    '—', '˜', '™', 'š', '›', 'œ', '�', 'ž', 'Ÿ',
];

/// Reads UTF-8, UTF-16, UTF-32 or Latin-1, without the invisible characters that editors and browsers add.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, ReadError> {
    let text = match (wide_unit(bytes), str::from_utf8(bytes)) {
        (None, Ok(text)) => Cow::Borrowed(text),
        _ if bytes.len() as u64 > limits::RECODED_BYTES => {
            let limit = ByteSize(limits::RECODED_BYTES);
            return Err(ReadError::new(format!("a pattern file past {limit} must be UTF-8 text, and this is not")));
        }
        (Some((width, big_endian)), _) => from_wide(bytes, width, big_endian).into(),
        (None, Err(_)) => from_mixed(bytes).into(),
    };
    // DOS ends a file with Ctrl-Z, and some transfers pad it with zeros.
    let end = text.bytes().rposition(|byte| byte != 0 && byte != 0x1a).map_or(0, |last| last + 1);
    Ok(match text {
        Cow::Borrowed(text) if text.is_ascii() => text[..end].into(),
        _ => tidied(&text[..end]).into(),
    })
}

/// The width of a code unit and whether it is big-endian, by the byte-order mark or else by where the zeros fall.
fn wide_unit(bytes: &[u8]) -> Option<(usize, bool)> {
    match bytes {
        [0xff, 0xfe, 0, 0, ..] => Some((4, false)),
        [0, 0, 0xfe, 0xff, ..] => Some((4, true)),
        [0xff, 0xfe, ..] | [1..0x80, 0, 1..0x80, 0, ..] => Some((2, false)),
        [0xfe, 0xff, ..] | [0, 1..0x80, 0, 1..0x80, ..] => Some((2, true)),
        _ => None,
    }
}

fn from_wide(bytes: &[u8], width: usize, big_endian: bool) -> String {
    let append = |unit: u32, byte: &u8| unit << 8 | u32::from(*byte);
    let units = bytes
        .chunks_exact(width)
        .map(|unit| if big_endian { unit.iter().fold(0, append) } else { unit.iter().rev().fold(0, append) });
    if width == 2 {
        char::decode_utf16(units.map(|unit| unit as u16)).map(|read| read.unwrap_or('�')).collect()
    } else {
        units.map(|unit| char::from_u32(unit).unwrap_or('�')).collect()
    }
}

/// Keeps what is valid UTF-8, since files that several people have edited mix encodings.
fn from_mixed(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().map(|&byte| match byte {
            0x80..0xa0 => WINDOWS_1252[usize::from(byte - 0x80)],
            _ => char::from(byte),
        }));
    }
    text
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
