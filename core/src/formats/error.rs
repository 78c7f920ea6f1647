//! Why a pattern cannot be read or written.

use std::fmt::{self, Display};
use std::io;

use crate::life::{Rule, RuleError};
use crate::text::printable;

/// Why a pattern cannot be read. The message gives the file, the line and the cause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ReadError {
    file: String,
    line: Option<usize>,
    cause: ReadCause,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum ReadCause {
    Fault(String),
    SeveralPatterns(Vec<String>),
    OnlyARule(Box<Rule>),
    Cancelled,
}

impl ReadError {
    /// The line at fault, counted from 1, if there is one.
    pub fn line(&self) -> Option<usize> {
        self.line
    }

    /// The entries to choose from, if the file is a zip archive of several patterns.
    #[doc(hidden)]
    pub fn choices(&self) -> Option<&[String]> {
        match &self.cause {
            ReadCause::SeveralPatterns(entries) => Some(entries),
            _ => None,
        }
    }

    /// The rule that the file holds in place of a pattern.
    #[doc(hidden)]
    pub fn rule(&self) -> Option<&Rule> {
        if let ReadCause::OnlyARule(rule) = &self.cause { Some(rule) } else { None }
    }

    #[doc(hidden)]
    pub fn is_cancelled(&self) -> bool {
        self.cause == ReadCause::Cancelled
    }

    pub(super) fn new(cause: impl Display) -> Self {
        Self::from_cause(ReadCause::Fault(printable(&cause.to_string())))
    }

    pub(super) fn at(line: usize, cause: impl Display) -> Self {
        Self { line: Some(line), ..Self::new(cause) }
    }

    pub(super) fn of_rule(error: RuleError) -> Self {
        Self { line: error.line, ..Self::new(error) }
    }

    pub(super) fn only_a_rule(rule: Rule) -> Self {
        Self::from_cause(ReadCause::OnlyARule(Box::new(rule)))
    }

    pub(super) fn several_patterns(entries: Vec<String>) -> Self {
        Self::from_cause(ReadCause::SeveralPatterns(entries))
    }

    pub(super) fn cancelled() -> Self {
        Self::from_cause(ReadCause::Cancelled)
    }

    /// Names the file or archive entry that the fault is in. Each call names a container further out.
    pub(super) fn within(self, container: &str) -> Self {
        let separator = if container.is_empty() { "" } else { ": " };
        Self { file: format!("{}{separator}{}", printable(container), self.file), ..self }
    }

    fn from_cause(cause: ReadCause) -> Self {
        Self { file: String::new(), line: None, cause }
    }
}

impl Display for ReadError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.file)?;
        if let Some(line) = self.line {
            write!(out, "line {line}: ")?;
        }
        match &self.cause {
            ReadCause::Fault(cause) => out.write_str(cause),
            ReadCause::SeveralPatterns(entries) => write!(out, "the zip archive holds {} patterns", entries.len()),
            ReadCause::OnlyARule(rule) => write!(out, "this holds the rule {rule}, and no pattern"),
            ReadCause::Cancelled => out.write_str("cancelled"),
        }
    }
}

impl std::error::Error for ReadError {}

/// Why a pattern cannot be written. The message gives the file and the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("cannot write {target}: {cause}")]
pub struct WriteError {
    target: String,
    cause: String,
}

impl WriteError {
    pub(super) fn new(target: impl Display, cause: &io::Error) -> Self {
        Self { target: printable(&target.to_string()), cause: cause.to_string() }
    }
}
