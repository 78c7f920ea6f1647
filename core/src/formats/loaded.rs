//! What every reader is told, and what it gives back.

use crate::life::{Finder, Pattern, Rect};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ReadOptions {
    /// Replaces the file's rule, and its grid too if this has a suffix.
    pub rule: Option<String>,
    /// Which entry of a zip archive to read.
    pub entry: Option<String>,
    pub finder: Finder,
}

#[derive(Clone, Debug)]
pub struct Loaded {
    pub pattern: Pattern,
    pub format: &'static str,
    pub warnings: Vec<String>,
    /// The rectangle that an RLE header gives, which may have blank margins.
    pub frame: Option<Rect>,
    /// The rule is not just the default.
    pub names_rule: bool,
}

impl Loaded {
    pub fn of(pattern: Pattern, format: &'static str) -> Self {
        Self { pattern, format, warnings: Vec::new(), frame: None, names_rule: true }
    }
}
