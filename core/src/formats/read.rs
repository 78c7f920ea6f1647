//! From a file or bytes to the reader for their format.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use bytesize::ByteSize;

use super::archive::{self, Unpacker};
use super::detect::{TextFormat, detect, header_format};
use super::draft::Draft;
use super::embedded::Split;
use super::lines::Lines;
use super::loaded::{Loaded, ReadOptions};
use super::{ReadError, apgcode, embedded, encoding, life_1_0x, limits, macrocell, mcell, picture, plaintext, rle};
use crate::life::{Finder, Origin, Rule, RuleText};
use crate::progress::Progress;

/// How files start that people may expect to open, and what to do with them.
const UNREAD_SIGNATURES: &[(&[u8], &str)] = &[
    (b"\xff\xd8\xff", "a JPEG picture, whose blurred pixels make no pattern; use PNG, GIF or BMP"),
    (b"II*\0", "a TIFF picture; the picture formats are PNG, GIF and BMP"),
    (b"MM\0*", "a TIFF picture; the picture formats are PNG, GIF and BMP"),
    (b"%PDF-", "a PDF document, not a pattern"),
    (b"{\\rtf", "a rich text (RTF) document; save the pattern as plain text"),
    (b"\xfd7zXZ\0", "in xz format; unpack it first"),
    (b"BZh91AY", "in bzip2 format; unpack it first"),
    (b"7z\xbc\xaf", "in 7z format; unpack it first"),
    (b"Rar!\x1a", "in RAR format; unpack it first"),
    (b"\x28\xb5\x2f\xfd", "in Zstandard format; unpack it first"),
];

pub fn read_file(path: &Path, options: &ReadOptions, progress: &Progress) -> Result<Loaded, ReadError> {
    let label = path.display().to_string();
    let open = || {
        let file = File::open(path).map_err(ReadError::new)?;
        match file.metadata().map_err(ReadError::new)? {
            about if about.is_dir() => Err(ReadError::new("this is a folder, not a pattern file")),
            about if about.len() > limits::FILE_BYTES => Err(too_large()),
            _ => Ok(file),
        }
    };
    let file = open().map_err(|error| error.within(&label))?;
    let options = ReadOptions { finder: options.finder.beside(path), ..options.clone() };
    if path
        .extension()
        .is_some_and(|suffix| ["rule", "table", "tree"].iter().any(|own| suffix.eq_ignore_ascii_case(own)))
    {
        let rule = RuleText::read(path).map_err(|error| ReadError::new(error).within(&label))?;
        // Anything may be in a file of any name.
        if rule.text.starts_with("@RULE") || !rule.has_suffix("rule") && rule.text.contains("_states") {
            let rule = Rule::from_file(&rule.well_named(), &options.finder).map_err(ReadError::of_rule)?;
            return Err(ReadError::only_a_rule(rule).within(&label));
        }
    }
    read_stream(file, &label, &options, progress)
}

/// `label` names the source in errors.
pub fn read_stream(
    stream: impl Read,
    label: &str,
    options: &ReadOptions,
    progress: &Progress,
) -> Result<Loaded, ReadError> {
    let bytes = archive::read_at_most(stream, limits::FILE_BYTES, progress, ReadError::new);
    let bytes = bytes.and_then(|bytes| bytes.ok_or_else(too_large)).map_err(|error| error.within(label))?;
    read_bytes(&bytes, label, options, progress)
}

/// `label` names the source in errors.
pub fn read_bytes(bytes: &[u8], label: &str, options: &ReadOptions, progress: &Progress) -> Result<Loaded, ReadError> {
    let unpacker = Unpacker::new(bytes.len(), options.entry.as_deref(), progress);
    unpacker
        .read(bytes, |content, rules| {
            let options = ReadOptions { finder: options.finder.carrying(rules), ..options.clone() };
            content
                .map_or_else(|| Err(no_pattern(&options.finder)), |content| read_content(content, &options, progress))
        })
        .map_err(|error| error.within(label))
}

fn too_large() -> ReadError {
    ReadError::new(format!("it is larger than the limit of {} for a pattern file", ByteSize(limits::FILE_BYTES)))
}

/// The error for an archive or a text that has no pattern, but may carry a rule.
fn no_pattern(finder: &Finder) -> ReadError {
    let files = || finder.carried.iter();
    match files()
        .find(|file| file.definition().is_some())
        .or(files().find(|file| matches!(file.origin, Origin::Text { .. })))
    {
        Some(file) => Rule::from_file(file, finder).map_or_else(ReadError::of_rule, ReadError::only_a_rule),
        None => ReadError::new("the zip archive holds no pattern"),
    }
}

fn read_content(bytes: &[u8], options: &ReadOptions, progress: &Progress) -> Result<Loaded, ReadError> {
    if let Some(format) = picture::format(bytes) {
        return picture::read(bytes, format, Draft::new(bytes.len(), options, progress));
    }
    if let Some((_, what)) = UNREAD_SIGNATURES.iter().find(|(signature, _)| bytes.starts_with(signature)) {
        return Err(ReadError::new(format!("this is {what}")));
    }
    if bytes.get(257..262) == Some(b"ustar") && bytes[..257].contains(&0) {
        return Err(ReadError::new("this is in tar format; unpack it first"));
    }
    let (text, has_bad_bytes) = encoding::decode(bytes)?;
    let text = rle::with_line_breaks(&text).map_or(text, Into::into);
    let Split { before, rules, last_line } = embedded::split(&text);
    let options = &ReadOptions { finder: options.finder.carrying(rules), ..options.clone() };
    let after_rules = || embedded::lines_after(&text, last_line);
    let (lines, (format, start)) = match detect(before) {
        Ok(found) => (Lines::new(before), found),
        Err(error) if before.len() == text.len() => return Err(error),
        // The rule may come first.
        Err(_) => match after_rules().find_map(|line| Some((header_format(line)?, line.number))) {
            Some(found) => (after_rules(), found),
            None if before.trim().is_empty() => return Err(no_pattern(&options.finder)),
            None => (Lines::new(&text), detect(&text).map_err(|_| no_pattern(&options.finder))?),
        },
    };
    let read = match format {
        TextFormat::Rle => rle::read,
        TextFormat::Plaintext => plaintext::read,
        TextFormat::Life10x => life_1_0x::read,
        TextFormat::Macrocell => macrocell::read,
        TextFormat::MCell => mcell::read,
        TextFormat::Apgcode => apgcode::read,
    };
    let mut draft = Draft::new(lines.bytes_left(), options, progress);
    if has_bad_bytes {
        draft
            .warnings
            .push("some characters are not UTF-8 and were read as �; save the file as UTF-8 to keep them".into());
    }
    read(lines, start, draft)
}
