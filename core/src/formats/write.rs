//! From a pattern to the writer that a file's suffix names.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use bytesize::ByteSize;
use flate2::Compression;
use flate2::write::GzEncoder;
use num_traits::ToPrimitive;

use super::{WriteError, embedded, life_1_0x, limits, macrocell, plaintext, rle};
use crate::atomic_file;
use crate::life::{BLOCK_LEVEL, Block, Origin, Pattern, Point, Properties, Rect, Rule, planes_for};
use crate::progress::Progress;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Format {
    Rle,
    Macrocell,
    Plaintext,
    Life106,
}

/// Fails if the suffix names no format, so that a long run need not find that out at its end.
pub fn check_suffix(path: &Path) -> Result<(), WriteError> {
    Format::of(path).map(drop).map_err(|cause| WriteError::new(path.display(), &cause))
}

/// Writes the file whole or not at all, and returns warnings about what its format loses.
pub fn write_file(pattern: &Pattern, path: &Path, progress: &Progress) -> Result<Vec<String>, WriteError> {
    write_file_as(pattern, path, path, progress)
}

/// The same, in the format that the suffix of `model` names, whatever the file is called.
pub fn write_file_as(
    pattern: &Pattern,
    path: &Path,
    model: &Path,
    progress: &Progress,
) -> Result<Vec<String>, WriteError> {
    let write = || {
        let (format, gzipped) = Format::of(model)?;
        let least_bytes = format.check(pattern, limits::FILE_BYTES)?;
        let fill = |out: &mut dyn Write| {
            let mut out =
                BufWriter::with_capacity(1 << 16, Metered::new(out, limits::FILE_BYTES, least_bytes, progress));
            format.write(pattern, &mut out)?;
            out.flush()
        };
        atomic_file::write(path, |out| {
            if !gzipped {
                return fill(out);
            }
            // On soups, the default level is several times slower, for a tenth less.
            let mut encoder = GzEncoder::new(out, Compression::new(3));
            fill(&mut encoder)?;
            encoder.finish().map(drop)
        })?;
        Ok(format.losses(pattern))
    };
    write().map_err(|cause| WriteError::new(path.display(), &cause))
}

/// RLE for the clipboard. It gives the position and generation only where they change how the pattern evolves
/// or where its notes lie, and the rule's file only if its name would not find it.
pub fn to_rle(pattern: &Pattern) -> Result<String, WriteError> {
    to_framed_rle(pattern, None)
}

/// The same, keeping the blank margins of a rectangle that holds every cell.
pub fn to_framed_rle(pattern: &Pattern, frame: Option<Rect>) -> Result<String, WriteError> {
    let Properties { time_period, space_period, .. } = pattern.rule.properties();
    let evolves_by_place = time_period > 1 || space_period > 1 || !pattern.rule.topology().is_unbounded();
    rle_text(pattern, frame, evolves_by_place || pattern.about.script_anchor.is_some())
}

/// RLE that always gives the position and generation.
pub fn to_placed_rle(pattern: &Pattern) -> Result<String, WriteError> {
    rle_text(pattern, None, true)
}

fn rle_text(pattern: &Pattern, frame: Option<Rect>, is_placed: bool) -> Result<String, WriteError> {
    let write = || {
        Format::Rle.check(pattern, limits::CLIPBOARD_BYTES)?;
        let (mut text, progress) = (Vec::new(), Progress::default());
        let mut out = Metered::new(&mut text, limits::CLIPBOARD_BYTES, 0, &progress);
        if is_placed {
            rle::write_position(pattern, frame, &mut out)?;
        }
        rle::write(pattern, frame, &mut out)?;
        let is_known = |name: &str| {
            name.parse::<Rule>().is_ok_and(|known| known.with_topology(pattern.rule.topology()) == pattern.rule)
        };
        if let Some(rule) = pattern.rule.file().filter(|rule| rule.origin != Origin::BuiltIn && !is_known(rule.name()))
        {
            embedded::write(rule, "", &mut out)?;
        }
        String::from_utf8(text).map_err(io::Error::other)
    };
    write().map_err(|cause| WriteError::new("the pattern as RLE text", &cause))
}

impl Format {
    /// The format, and whether it is gzipped.
    fn of(path: &Path) -> io::Result<(Self, bool)> {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
        let plain = name.strip_suffix(".gz").unwrap_or(&name);
        let format = match plain.rsplit_once('.').map(|(_, suffix)| suffix) {
            Some("rle") => Self::Rle,
            Some("mc") => Self::Macrocell,
            Some("cells") => Self::Plaintext,
            Some("lif" | "life") => Self::Life106,
            _ => {
                return Err(io::Error::other(
                    "the suffix picks the format: use .rle, .mc, .cells or .lif, with or without .gz",
                ));
            }
        };
        Ok((format, plain.len() < name.len()))
    }

    fn name(self) -> &'static str {
        match self {
            Self::Rle => "RLE",
            Self::Macrocell => "macrocell",
            Self::Plaintext => "plaintext",
            Self::Life106 => "Life 1.06",
        }
    }

    fn keeps_everything(self) -> bool {
        matches!(self, Self::Rle | Self::Macrocell)
    }

    /// Refuses what the format cannot hold, and otherwise gives a low estimate of the size.
    fn check(self, pattern: &Pattern, limit: u64) -> io::Result<u64> {
        if !self.keeps_everything() && pattern.cells.max_state() > 1 {
            let cause = format!("{} has no states above 1, so it would lose some; use .rle or .mc", self.name());
            return Err(io::Error::other(cause));
        }
        let bytes = match self {
            Self::Rle => rle::least_bytes(&pattern.cells),
            Self::Macrocell => (pattern.cells.bytes() * 8).min(limit).into(),
            Self::Plaintext => {
                pattern.bounds().map_or(0, |bounds| u128::from(bounds.width()) * u128::from(bounds.height()))
            }
            Self::Life106 => (pattern.population() * 10u8).to_u128().unwrap_or(u128::MAX),
        };
        let bytes = u64::try_from(bytes).ok().filter(|&bytes| bytes <= limit).ok_or_else(|| too_large(limit))?;
        // Reading any other format expands what the cells share.
        let block_bytes = planes_for(pattern.cells.max_state()) * size_of::<Block>() + 256;
        let (most, corner) = (
            limits::CELL_BYTES as usize / block_bytes,
            pattern.bounds().map_or(Point::default(), |all| all.top_left()),
        );
        if self != Self::Macrocell
            && pattern.population() > most.into()
            && pattern.cells.occupied_squares(corner, BLOCK_LEVEL, most).is_none()
        {
            let limit = ByteSize(limits::CELL_BYTES);
            return Err(io::Error::other(format!(
                "opening it again would pass the limit of {limit} of memory; use macrocell (.mc)"
            )));
        }
        Ok(bytes)
    }

    fn write(self, pattern: &Pattern, out: &mut dyn Write) -> io::Result<()> {
        match self {
            Self::Rle => {
                rle::write_position(pattern, None, out).and_then(|()| rle::write(pattern, None, out))?;
                pattern.rule.file().map_or(Ok(()), |rule| embedded::write(rule, "", out))
            }
            Self::Macrocell => macrocell::write(pattern, out),
            Self::Plaintext => plaintext::write(pattern, out),
            Self::Life106 => life_1_0x::write(pattern, out),
        }
    }

    fn losses(self, pattern: &Pattern) -> Vec<String> {
        if self.keeps_everything() || pattern.rule == Rule::default() {
            return Vec::new();
        }
        vec![format!("{} does not keep the rule, {}; use .rle or .mc to keep it", self.name(), pattern.rule)]
    }
}

fn too_large(limit: u64) -> io::Error {
    let advice = "macrocell (.mc) is far smaller for large regular patterns";
    io::Error::other(format!("it would be larger than the limit of {}; {advice}", ByteSize(limit)))
}

/// Counts what passes through, to report progress and to stop at the limit or when cancelled.
struct Metered<'a> {
    out: &'a mut dyn Write,
    written: u64,
    limit: u64,
    expected: u64,
    progress: &'a Progress,
}

impl<'a> Metered<'a> {
    fn new(out: &'a mut dyn Write, limit: u64, expected: u64, progress: &'a Progress) -> Self {
        Self { out, written: 0, limit, expected, progress }
    }
}

impl Write for Metered<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.progress.is_cancelled() {
            return Err(io::Error::other("cancelled"));
        }
        if self.written + bytes.len() as u64 > self.limit {
            return Err(too_large(self.limit));
        }
        let count = self.out.write(bytes)?;
        self.written += count as u64;
        self.progress.report(self.written, self.expected + self.expected / 2);
        Ok(count)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
