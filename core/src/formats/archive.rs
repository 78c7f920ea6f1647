//! Containers: gzip and zip.

use std::borrow::Cow;
use std::io::{self, Cursor, Read};

use bytesize::ByteSize;
use flate2::bufread::GzDecoder;
use zip::ZipArchive;

use super::detect::detect;
use super::{Loaded, ReadError, encoding, limits, picture};
use crate::life::{MOST_RULE_BYTES, Origin, RULE_SUFFIXES, RuleText};
use crate::progress::Progress;

const GZIP_SIGNATURE: &[u8] = b"\x1f\x8b";

/// What Golly's archives hold besides patterns and rules. Scripts and pages often quote RLE, so content cannot rule them out.
const COMPANION_SUFFIXES: &[&str] = &["lua", "py", "pl", "icons", "html", "htm"];

type Zip<'a> = ZipArchive<Cursor<&'a [u8]>>;

/// Opens one file's containers, within one budget for all that they inflate to.
pub struct Unpacker<'a> {
    limit: u64,
    inflated: u64,
    /// The entry that the user asked for, until a zip archive uses it.
    entry: Option<&'a str>,
    /// The rule files met so far, the nearest to the pattern first.
    rules: Vec<RuleText>,
    progress: &'a Progress,
}

impl<'a> Unpacker<'a> {
    pub fn new(file_bytes: usize, entry: Option<&'a str>, progress: &'a Progress) -> Self {
        Self { limit: limits::inflated_bytes(file_bytes), inflated: 0, entry, rules: Vec::new(), progress }
    }

    /// Gives `reader` the innermost content, unless an archive holds no pattern, and the archives' rule files.
    pub fn read(
        mut self,
        bytes: &[u8],
        reader: impl FnOnce(Option<&[u8]>, Vec<RuleText>) -> Result<Loaded, ReadError>,
    ) -> Result<Loaded, ReadError> {
        let mut entries = Vec::new();
        let loaded = self.unpack(bytes, &mut entries).and_then(|content| reader(content.as_deref(), self.rules));
        loaded.map_err(|error| entries.iter().rev().fold(error, |error, entry| error.within(entry)))
    }

    fn unpack<'b>(&mut self, bytes: &'b [u8], entries: &mut Vec<String>) -> Result<Option<Cow<'b, [u8]>>, ReadError> {
        let mut content = Cow::Borrowed(bytes);
        for depth in 0.. {
            if !is_container(&content) {
                break;
            } else if depth == limits::NESTING {
                return Err(ReadError::new(format!("archives are nested past the limit of {depth} deep")));
            } else if content.starts_with(GZIP_SIGNATURE) {
                content = self.gunzip(&content)?.into();
            } else {
                let mut zip = ZipArchive::new(Cursor::new(&*content)).map_err(damaged_zip)?;
                let chosen = self.choose(&mut zip, entries.is_empty())?;
                self.gather_rules(&mut zip, chosen.as_ref().map_or("", |(_, name)| name))?;
                let Some((index, name)) = chosen else { return Ok(None) };
                entries.push(name);
                content = self.inflate_entry(&mut zip, index)?.into();
            }
        }
        match self.entry {
            Some(entry) => Err(ReadError::new(format!("this is not a zip archive, so it has no entry \"{entry}\""))),
            None => Ok(Some(content)),
        }
    }

    fn gunzip(&mut self, bytes: &[u8]) -> Result<Vec<u8>, ReadError> {
        // A sparse pattern that we have saved can shrink as far as a bomb does.
        let mut start = Vec::new();
        if GzDecoder::new(bytes).take(16).read_to_end(&mut start).is_ok() && is_as_we_write(&start) {
            self.limit = limits::FILE_BYTES;
        }
        self.inflate(GzipMembers(GzDecoder::new(bytes)), |error| match error.kind() {
            io::ErrorKind::UnexpectedEof => ReadError::new("the gzip data is truncated; download the file again"),
            _ => ReadError::new(format!("the gzip data is corrupt ({error})")),
        })
    }

    fn inflate_entry(&mut self, zip: &mut Zip, index: usize) -> Result<Vec<u8>, ReadError> {
        self.inflate(zip.by_index(index).map_err(damaged_zip)?, damaged_zip)
    }

    fn inflate(&mut self, stream: impl Read, damaged: fn(io::Error) -> ReadError) -> Result<Vec<u8>, ReadError> {
        let limit = self.limit;
        let mut counted = stream.take(u64::MAX);
        let bytes = read_at_most(&mut counted, limit.saturating_sub(self.inflated), self.progress, damaged);
        self.inflated += u64::MAX - counted.limit();
        bytes?.ok_or_else(|| {
            ReadError::new(format!(
                "it inflates past the limit of {} for a file of its size; unpack it first",
                ByteSize(limit)
            ))
        })
    }

    /// The entry that was asked for, or else the only one that holds a pattern.
    fn choose(&mut self, zip: &mut Zip, outermost: bool) -> Result<Option<(usize, String)>, ReadError> {
        let names =
            zip.file_names().map(|name| name.map(String::from)).collect::<Result<Vec<_>, _>>().map_err(damaged_zip)?;
        let mut entries: Vec<_> = names.into_iter().enumerate().collect();
        if let Some(wanted) = self.entry.take() {
            let exact = entries.iter().any(|(_, name)| name == wanted);
            entries.retain(|(_, name)| if exact { name == wanted } else { file_name(name) == wanted });
            if entries.is_empty() {
                return Err(ReadError::new(format!("the zip archive has no entry \"{wanted}\"")));
            }
        } else {
            entries = self.patterns_among(zip, entries)?;
        }
        match entries.len() {
            0 | 1 => Ok(entries.pop()),
            _ if outermost => Err(ReadError::several_patterns(entries.into_iter().map(|(_, name)| name).collect())),
            _ => Err(ReadError::new("this inner archive holds several patterns; unpack it first")),
        }
    }

    fn gather_rules(&mut self, zip: &mut Zip, pattern: &str) -> Result<(), ReadError> {
        let names = zip.file_names().enumerate().filter_map(|(index, name)| Some((index, String::from(name.ok()?))));
        let mut entries: Vec<_> =
            names.filter(|(_, name)| has_suffix(name, &RULE_SUFFIXES) && !file_name(name).starts_with("._")).collect();
        let folder = |entry: &str| entry[..entry.len() - file_name(entry).len()].to_owned();
        entries.sort_by_key(|(_, name)| folder(name) != folder(pattern));
        let mut rules = Vec::new();
        for (index, name) in entries {
            match self.inflate_entry(zip, index) {
                Ok(bytes) if bytes.len() as u64 <= MOST_RULE_BYTES => {
                    rules.push(RuleText::from_bytes(file_name(&name), &bytes, Origin::Archive(name.clone())))
                }
                Err(error) if error.is_cancelled() || self.inflated > self.limit => return Err(error),
                // The pattern may not need it.
                _ => {}
            }
        }
        self.rules.splice(..0, rules);
        Ok(())
    }

    fn patterns_among(
        &mut self,
        zip: &mut Zip,
        entries: Vec<(usize, String)>,
    ) -> Result<Vec<(usize, String)>, ReadError> {
        let (mut patterns, mut pictures) = (Vec::new(), Vec::new());
        let inflated_before = self.inflated;
        for entry in entries.into_iter().filter(|(_, name)| !is_companion(name)) {
            match self.inflate_entry(zip, entry.0) {
                Ok(bytes) if picture::format(&bytes).is_some() => pictures.push(entry),
                Ok(bytes)
                    if !is_container(&bytes)
                        && encoding::decode(&bytes).and_then(|(text, _)| detect(&text)).is_err() => {}
                Err(error) if error.is_cancelled() || self.inflated > self.limit => return Err(error),
                // A damaged entry is listed, so that choosing it tells what is wrong.
                _ => patterns.push(entry),
            }
        }
        self.inflated = inflated_before;
        // Beside a pattern file, a picture is a preview.
        Ok(if patterns.is_empty() { pictures } else { patterns })
    }
}

fn is_container(bytes: &[u8]) -> bool {
    [GZIP_SIGNATURE, b"PK\x03\x04", b"PK\x05\x06"].iter().any(|signature| bytes.starts_with(signature))
}

fn file_name(entry: &str) -> &str {
    entry.rsplit(['/', '\\']).next().unwrap_or(entry)
}

fn has_suffix(entry: &str, suffixes: &[&str]) -> bool {
    entry.rsplit_once('.').is_some_and(|(_, own)| suffixes.iter().any(|suffix| suffix.eq_ignore_ascii_case(own)))
}

fn is_companion(entry: &str) -> bool {
    let name = file_name(entry);
    name.is_empty()
        || name.starts_with("._")
        || has_suffix(name, COMPANION_SUFFIXES)
        || has_suffix(name, &RULE_SUFFIXES)
}

fn damaged_zip(error: impl std::fmt::Display) -> ReadError {
    ReadError::new(format!("the zip archive is truncated, corrupt or of a kind that lifescope cannot open ({error})"))
}

/// Concatenated gzip members. Like `gzip` itself, and unlike `MultiGzDecoder`, it allows padding after the last.
struct GzipMembers<'a>(GzDecoder<&'a [u8]>);

impl Read for GzipMembers<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let count = self.0.read(buffer)?;
            let rest = *self.0.get_ref();
            if count > 0 || buffer.is_empty() || rest.iter().all(|byte| *byte == 0 || byte.is_ascii_whitespace()) {
                return Ok(count);
            }
            self.0 = GzDecoder::new(rest);
        }
    }
}

/// All of a stream, or `None` if it is longer than `limit`.
pub fn read_at_most(
    stream: impl Read,
    limit: u64,
    progress: &Progress,
    failed: fn(io::Error) -> ReadError,
) -> Result<Option<Vec<u8>>, ReadError> {
    let (mut stream, mut bytes) = (stream.take(limit), Vec::new());
    while stream.by_ref().take(1 << 22).read_to_end(&mut bytes).map_err(failed)? > 0 {
        if progress.is_cancelled() {
            return Err(ReadError::cancelled());
        }
    }
    let is_whole = stream.limit() > 0 || stream.into_inner().read(&mut [0]).map_err(failed)? == 0;
    Ok(is_whole.then_some(bytes))
}

fn is_as_we_write(start: &[u8]) -> bool {
    let is_picture = start.iter().all(|byte| b".O\n".contains(byte));
    is_picture
        || ["#CXRLE Pos=", "[M2] (lifescope", "#Life 1.06", "!"].iter().any(|own| start.starts_with(own.as_bytes()))
}
