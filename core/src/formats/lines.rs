//! Splits text into numbered lines, without the indentation, quoting and code tags of a forum post or an email.

use super::ReadError;
use crate::life::COORDINATE_LIMIT;
use crate::text::excerpt;

const OPENING_TAGS: [&str; 4] = ["[code", "<pre", "<code", "<tt"];
const CLOSING_TAGS: [&str; 4] = ["[/code]", "</pre>", "</code>", "</tt>"];

/// A line that is not blank.
#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    /// Counted from 1.
    pub number: usize,
    pub text: &'a str,
    /// How many blanks were taken from the start.
    pub indent: usize,
    /// Whether a code block ends here. Then `text` is what came before the tag, and may be empty.
    pub fence: bool,
}

/// LF, CRLF and a bare CR all end a line. Blank lines show only in the numbering.
#[derive(Clone, Debug)]
pub struct Lines<'a> {
    rest: &'a str,
    number: usize,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { rest: text, number: 1 }
    }

    /// How many line ends a text holds.
    pub fn count_ends(text: &str) -> usize {
        let bytes = text.as_bytes();
        (0..bytes.len())
            .filter(|&at| {
                matches!(bytes[at..], [b'\n' | b'\r', ..])
                    && !matches!(bytes[at..], [b'\r', b'\n', ..] | [b'\r', b'\r', b'\n', ..])
            })
            .count()
    }

    pub fn bytes_left(&self) -> usize {
        self.rest.len()
    }

    /// Decides about a line that is not part of the format. Words after the pattern are fine; damage in it is not.
    pub fn end_at_footer(&self, line: Line, is_data: impl Fn(&str) -> bool, expected: &str) -> Result<(), ReadError> {
        if line.is_prose() && !self.clone().any(|later| is_data(later.text)) {
            return Ok(());
        }
        Err(line.error(format!("expected {expected}, but found \"{}\"", excerpt(line.text, 40))))
    }
}

impl<'a> Iterator for Lines<'a> {
    type Item = Line<'a>;

    fn next(&mut self) -> Option<Line<'a>> {
        loop {
            let bytes = self.rest.as_bytes();
            let (mut start, mut indent) = (0, 0);
            loop {
                match bytes[start..] {
                    // Converting CRLF a second time gives CR CR LF.
                    [b'\r', b'\n', ..] | [b'\r', b'\r', b'\n', ..] => {}
                    [b'\n' | b'\r', ..] => (self.number, indent) = (self.number + 1, 0),
                    [b' ' | b'\t' | b'\x0c' | b'>', ..] => indent += 1,
                    [_, ..] => break,
                    [] => {
                        self.rest = "";
                        return None;
                    }
                }
                start += 1;
            }
            let length = bytes[start..].iter().position(|&byte| byte == b'\n' || byte == b'\r');
            let text;
            (text, self.rest) = self.rest[start..].split_at(length.unwrap_or(bytes.len() - start));
            let (text, fence) = unwrapped(text.trim_ascii_end());
            if fence || !text.is_empty() {
                return Some(Line { number: self.number, text, indent, fence });
            }
        }
    }
}

fn unwrapped(mut text: &str) -> (&str, bool) {
    // MCell's data lines start like comments.
    let is_comment = text.starts_with(['#', '!']) && !text.starts_with("#L ");
    if is_comment || !(text.ends_with(['>', '`', '~']) || text.starts_with(['<', '`']) || text.contains('[')) {
        return (text, false);
    }
    if text.starts_with("~~~") || text.strip_prefix("```").is_some_and(|tag| tag.chars().all(char::is_alphanumeric)) {
        return ("", true);
    }
    for tag in OPENING_TAGS {
        let inside = find_ignoring_case(text, tag).and_then(|at| text[at..].split_once([']', '>']));
        text = inside.map_or(text, |(_, inside)| inside);
    }
    let end = CLOSING_TAGS.iter().filter_map(|tag| find_ignoring_case(text, tag)).min();
    (text[..end.unwrap_or(text.len())].trim_matches(['`', ' ', '\t']), end.is_some() || text.ends_with('`'))
}

impl<'a> Line<'a> {
    pub fn error(&self, cause: impl std::fmt::Display) -> ReadError {
        ReadError::at(self.number, cause)
    }

    /// What follows `keyword`, in any letter case, if the keyword is a whole word.
    pub fn after(&self, keyword: &str) -> Option<&'a str> {
        let rest = strip_ignoring_case(self.text, keyword)?;
        (!rest.starts_with(char::is_alphabetic)).then(|| rest.trim_ascii())
    }

    /// Whether this reads as words or a divider, rather than as damaged data.
    pub fn is_prose(&self) -> bool {
        let wordy = |c: &char| (c.is_alphabetic() && !"bBoOxX".contains(*c)) || "-=_:".contains(*c);
        let sample = || self.text.chars().take(200);
        sample().filter(wordy).count() * 3 >= sample().count()
    }

    /// Reads two integers, such as `-3 7` or `-3,7`. `None` if the text is something else.
    pub fn coordinates(&self, text: &str) -> Option<Result<[i64; 2], ReadError>> {
        let coordinate = |word: &str| {
            let parsed = word.strip_prefix('−').map_or_else(|| word.parse(), |digits| format!("-{digits}").parse());
            let within = parsed.ok().filter(|value: &i64| value.unsigned_abs() <= COORDINATE_LIMIT as u64);
            within.ok_or_else(|| self.error(format!("the coordinate {} is past the limit of ±2^62", excerpt(word, 40))))
        };
        let [x, y] = integer_pair(text)?;
        Some(coordinate(x).and_then(|x| Ok([x, coordinate(y)?])))
    }
}

/// The two words of a text that holds two integers and nothing else.
pub fn integer_pair(text: &str) -> Option<[&str; 2]> {
    let is_integer = |word: &&str| {
        let digits = word.strip_prefix(['-', '+', '−']).unwrap_or(word);
        !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())
    };
    let mut words = text.split([' ', '\t', ',', ';']).filter(|word| !word.is_empty());
    let pair = [words.next().filter(is_integer)?, words.next().filter(is_integer)?];
    words.next().is_none().then_some(pair)
}

pub fn strip_ignoring_case<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(prefix.len())?;
    start.eq_ignore_ascii_case(prefix).then_some(rest)
}

/// `needle` must be ASCII.
pub fn find_ignoring_case(text: &str, needle: &str) -> Option<usize> {
    text.as_bytes().windows(needle.len()).position(|window| window.eq_ignore_ascii_case(needle.as_bytes()))
}
