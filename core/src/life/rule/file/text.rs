//! A rule file as numbered lines, in sections.

use std::path::{Path, PathBuf};

use crate::text::printable;

/// The size of a rule file. The largest real ones have a few megabytes.
pub const MOST_BYTES: u64 = 64 << 20;

/// The sections that decide only how a rule looks.
pub const LOOK_SECTIONS: [&str; 3] = ["@COLORS", "@NAMES", "@ICONS"];

/// Where a rule's text came from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    /// It starts at this line of a pattern's file, or of pasted text.
    Text {
        first_line: usize,
    },
    /// An entry of a pattern's zip archive.
    Archive(String),
    File(PathBuf),
    BuiltIn,
}

/// The text of a rule file, free of control characters.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RuleText {
    /// Such as `WireWorld.rule`. The suffix says what the text holds.
    pub file_name: String,
    pub text: String,
    pub origin: Origin,
}

#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub number: usize,
    pub text: &'a str,
}

/// What is wrong with a rule's text.
#[derive(Clone, Debug)]
pub struct Fault {
    pub line: usize,
    pub cause: String,
}

impl<'a> Line<'a> {
    pub fn fault(&self, cause: String) -> Fault {
        Fault { line: self.number, cause }
    }

    pub fn without_comment(&self) -> &'a str {
        self.text.split_once('#').map_or(self.text, |(text, _)| text).trim()
    }
}

/// The number that a word starts with.
pub fn leading_number(word: &str) -> Option<usize> {
    word[..word.bytes().take_while(u8::is_ascii_digit).count()].parse().ok()
}

impl RuleText {
    pub fn new(file_name: &str, text: &str, origin: Origin) -> Self {
        let text = text.trim_start_matches('\u{feff}').replace("\r\r\n", "\n").replace("\r\n", "\n");
        let lines = text.trim_end_matches(['\0', '\x1a', '\n', '\r', ' ']).split(['\n', '\r']);
        Self {
            file_name: file_name.into(),
            text: lines.map(|line| printable(line.trim_end()) + "\n").collect(),
            origin,
        }
    }

    pub fn from_bytes(file_name: &str, bytes: &[u8], origin: Origin) -> Self {
        Self::new(file_name, &encoding_rs::UTF_8.decode(bytes).0, origin)
    }

    /// A text that starts with `@RULE`, under the name that it gives there.
    pub fn self_named(text: &str, origin: Origin) -> Self {
        let heading = text.lines().next().and_then(|line| line.trim().strip_prefix("@RULE")).unwrap_or_default();
        let name = heading.split_whitespace().next().unwrap_or_default();
        Self::new(&format!("{}.rule", file_stem(&printable(name))), text, origin)
    }

    pub fn name(&self) -> &str {
        self.file_name.rsplit_once('.').map_or(&self.file_name, |(name, _)| name)
    }

    /// Whether the name can be read back from the header of an RLE file.
    pub fn has_good_name(&self) -> bool {
        let is_bad = |c: char| c.is_whitespace() || c.is_control() || "$!:;#=\"".contains(c);
        !(self.name().is_empty() || self.name().contains(is_bad) || self.name().ends_with(','))
    }

    /// Under the name that it gives itself, if that of its file will not do, as after a second download.
    pub fn well_named(self) -> Self {
        if self.has_good_name() || !self.has_suffix("rule") {
            self
        } else {
            Self::self_named(&self.text, self.origin.clone())
        }
    }

    pub fn has_suffix(&self, suffix: &str) -> bool {
        self.file_name.rsplit_once('.').is_some_and(|(_, own)| own.eq_ignore_ascii_case(suffix))
    }

    pub fn path(&self) -> Option<&Path> {
        if let Origin::File(path) = &self.origin { Some(path) } else { None }
    }

    fn lines(&self) -> impl Iterator<Item = Line<'_>> + Clone {
        let first = if let Origin::Text { first_line } = self.origin { first_line } else { 1 };
        (first..).zip(self.text.lines()).map(|(number, text)| Line { number, text: text.trim_start() })
    }

    /// The heading and the body of the first section with any of these headings. An old file is one bare section.
    pub fn section(
        &self,
        headings: &[&'static str],
    ) -> Option<(Line<'_>, impl Iterator<Item = Line<'_>> + Clone + use<'_>)> {
        let mut lines = self.lines();
        let heading = match headings.iter().find(|heading| self.has_suffix(&heading[1..])) {
            Some(text) => Line { number: 1, text },
            None => lines.find(|line| headings.contains(&line.text))?,
        };
        Some((heading, lines.take_while(|line| !line.text.starts_with('@'))))
    }

    pub fn definition(&self) -> Option<(Line<'_>, impl Iterator<Item = Line<'_>> + Clone + use<'_>)> {
        self.section(&["@TABLE", "@TREE"])
    }

    /// The lines between `@RULE` and the first section.
    pub fn description(&self) -> impl Iterator<Item = &str> {
        let lines = self.lines().map(|line| line.text).skip_while(|line| line.starts_with("@RULE"));
        lines.take_while(|line| !line.starts_with('@') && self.has_suffix("rule"))
    }
}

/// What a rule's file is called, without its suffix. It cannot name another folder.
pub fn file_stem(name: &str) -> String {
    name.replace(['/', '\\'], "_")
}
