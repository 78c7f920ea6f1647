//! Tells a text format by its content, and finds where the pattern starts among any text around it.

use bytesize::ByteSize;

use super::lines::{Line, Lines, find_ignoring_case, integer_pair, strip_ignoring_case};
use super::{ReadError, apgcode, limits, plaintext, rle};

/// A script loads Golly's module within this many lines.
const SCRIPT_PREAMBLE_LINES: usize = 500;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextFormat {
    Rle,
    Plaintext,
    Life10x,
    Macrocell,
    MCell,
    Apgcode,
}

/// The format, and the number of the line that showed it. Before that line come only comments and stray text.
pub fn detect(whole: &str) -> Result<(TextFormat, usize), ReadError> {
    let text = &whole[..whole.floor_char_boundary(limits::PREAMBLE_BYTES as usize)];
    let Some(first) = Lines::new(text).next() else {
        return Err(ReadError::new("it is empty, so there is no pattern"));
    };
    if is_web_page(first.text) {
        return Err(
            first.error("this is a web page (HTML), not a pattern; download the raw file, or copy the pattern's text")
        );
    }
    // Scripts quote pieces of RLE, none of which is the pattern that they build.
    if let Some(line) = Lines::new(text).take(SCRIPT_PREAMBLE_LINES).find(|line| loads_golly(line.text)) {
        return Err(line.error("this is a Golly script, not a pattern; run it in Golly and save what it builds"));
    }
    // A header settles the matter wherever it is, because a title above it can look like data.
    let by_header = || Lines::new(text).find_map(|line| Some((header_format(line)?, line.number)));
    by_header().or_else(|| by_data(text)).ok_or_else(|| {
        if text.bytes().take(4096).any(|byte| byte < b'\t') {
            ReadError::new(
                "this is binary data, in no pattern format that lifescope reads; if it is text, save it as UTF-8",
            )
        } else if text.len() < whole.len() {
            let limit = ByteSize(limits::PREAMBLE_BYTES);
            ReadError::new(format!("no pattern starts within the limit of {limit} of comments and other text"))
        } else {
            let formats = "RLE, plaintext, Life 1.05 and 1.06, macrocell, MCell and apgcode";
            ReadError::new(format!("no pattern was found; the text formats are {formats}"))
        }
    })
}

fn is_web_page(first_line: &str) -> bool {
    let start = &first_line[..first_line.floor_char_boundary(200)];
    let tags = ["<!doctype", "<html", "<head", "<body", "<?xml", "<!--", "<meta", "<title", "<script"];
    start.starts_with('<') && tags.iter().any(|tag| find_ignoring_case(start, tag).is_some())
}

fn loads_golly(line: &str) -> bool {
    let python = ["import golly", "from golly import", "import glife", "from glife"];
    (line.starts_with("local ") && line.contains("golly()")) || python.iter().any(|start| line.starts_with(start))
}

pub fn header_format(line: Line) -> Option<TextFormat> {
    match line.text.bytes().next()? {
        b'[' if line.after("[M2]").is_some() => Some(TextFormat::Macrocell),
        b'#' => line.after("#MCell").map(|_| TextFormat::MCell),
        b'!' => None,
        _ => rle::find_header(line.text).map(|_| TextFormat::Rle),
    }
}

fn by_data(text: &str) -> Option<(TextFormat, usize)> {
    let mut lines = Lines::new(text);
    let (mut first_block, mut after_prose, mut after_bang) = (None, false, false);
    while let Some(line) = lines.next() {
        let next = || lines.clone().next().filter(|next| !next.text.is_empty()).map(|next| next.text);
        // Among prose, one line that happens to look like cells or coordinates is not enough.
        let convincing = |is_data: fn(&str) -> bool| next().map_or(!after_prose, is_data);
        let format = match line.text {
            "" => continue,
            text if text.starts_with('!') => {
                after_bang = true;
                continue;
            }
            text if strip_ignoring_case(text, "#Life").is_some_and(|rest| rest.trim_start().starts_with("1.0")) => {
                let mut data = lines.clone().filter(|line| !line.text.starts_with('#'));
                match data.next() {
                    Some(data) if rle::is_bare_data(data.text) => return Some((TextFormat::Rle, data.number)),
                    _ => TextFormat::Life10x,
                }
            }
            text if text.starts_with('#') => {
                first_block = first_block.or(line.after("#P").map(|_| line.number));
                continue;
            }
            text if rle::is_bare_data(text) && !(after_bang && plaintext::is_row(text)) => TextFormat::Rle,
            text if apgcode::is_code(text) => TextFormat::Apgcode,
            text if integer_pair(text).is_some() && convincing(|next| integer_pair(next).is_some()) => {
                TextFormat::Life10x
            }
            text if plaintext::is_row(text) && first_block.is_some() => {
                return Some((TextFormat::Life10x, first_block?));
            }
            text if plaintext::is_row(text) && after_bang => TextFormat::Plaintext,
            text if plaintext::is_bare_row(text) && (line.fence || convincing(plaintext::is_bare_row)) => {
                TextFormat::Plaintext
            }
            _ => {
                after_prose = true;
                continue;
            }
        };
        return Some((format, line.number));
    }
    None
}
