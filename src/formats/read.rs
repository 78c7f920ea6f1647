//! From a file or bytes to the reader for their format.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use bytesize::ByteSize;

use super::archive::{self, Unpacker};
use super::detect::{TextFormat, detect};
use super::draft::Draft;
use super::lines::Lines;
use super::{ReadError, apgcode, encoding, life_1_0x, limits, macrocell, mcell, picture, plaintext, rle};
use crate::life::{Pattern, Rule};
use crate::progress::Progress;

/// How files start that people may expect to open, and what to do with them.
const UNREAD_SIGNATURES: &[(&[u8], &str)] = &[
    (b"\xff\xd8\xff", "a JPEG picture, whose blurred pixels make no pattern; use PNG, GIF or BMP"),
    (b"II*\0", "a TIFF picture; the picture formats are PNG, GIF and BMP"),
    (b"MM\0*", "a TIFF picture; the picture formats are PNG, GIF and BMP"),
    (b"%PDF-", "a PDF document, not a pattern"),
    (b"{\\rtf", "a rich text (RTF) document; save the pattern as plain text"),
    (b"@RULE", "a rule table, not a pattern, and lifescope does not run rule tables yet"),
    (b"\xfd7zXZ\0", "in xz format; unpack it first"),
    (b"BZh91AY", "in bzip2 format; unpack it first"),
    (b"7z\xbc\xaf", "in 7z format; unpack it first"),
    (b"Rar!\x1a", "in RAR format; unpack it first"),
    (b"\x28\xb5\x2f\xfd", "in Zstandard format; unpack it first"),
];

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ReadOptions {
    /// Replaces the file's rule, and its grid too if this has a suffix.
    pub rule: Option<String>,
    /// Which entry of a zip archive to read.
    pub entry: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Loaded {
    pub pattern: Pattern,
    pub format: &'static str,
    pub warnings: Vec<String>,
}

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
    read_stream(open().map_err(|error| error.within(&label))?, &label, options, progress)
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
    if let Some(rule) = &options.rule {
        rule.parse::<Rule>().map_err(ReadError::new)?;
    }
    let unpacker = Unpacker::new(bytes.len(), options.entry.as_deref(), progress);
    unpacker
        .read(bytes, |content| read_content(content, options.rule.as_deref(), progress))
        .map_err(|error| error.within(label))
}

fn too_large() -> ReadError {
    ReadError::new(format!("it is larger than the limit of {} for a pattern file", ByteSize(limits::FILE_BYTES)))
}

fn read_content(bytes: &[u8], rule: Option<&str>, progress: &Progress) -> Result<Loaded, ReadError> {
    if let Some(format) = picture::format(bytes) {
        return picture::read(bytes, format, Draft::new(bytes.len(), rule, progress));
    }
    if let Some((_, what)) = UNREAD_SIGNATURES.iter().find(|(signature, _)| bytes.starts_with(signature)) {
        return Err(ReadError::new(format!("this is {what}")));
    }
    if bytes.get(257..262) == Some(b"ustar") && bytes[..257].contains(&0) {
        return Err(ReadError::new("this is in tar format; unpack it first"));
    }
    let text = encoding::decode(bytes)?;
    let (format, start) = detect(&text)?;
    let read = match format {
        TextFormat::Rle => rle::read,
        TextFormat::Plaintext => plaintext::read,
        TextFormat::Life10x => life_1_0x::read,
        TextFormat::Macrocell => macrocell::read,
        TextFormat::MCell => mcell::read,
        TextFormat::Apgcode => apgcode::read,
    };
    read(Lines::new(&text), start, Draft::new(text.len(), rule, progress))
}
