//! The messages on show.

use std::time::{Duration, Instant};

use lifescope_core::session::StateId;
use lifescope_core::text::excerpt;

use super::tab_id::TabId;
use super::tasks::Kind;

const MOST: usize = 5;
const LONGEST_TEXT: usize = 600;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Info,
    Warning,
    Error,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Offer {
    /// A button for `TabAction::StampIntoPrevious`.
    StampIntoPrevious,
    /// A button for `TabAction::UseOfferedRule`.
    UseRule,
    /// A button that opens the census.
    Census,
    /// A button for `TabAction::Reseed`.
    Reseed,
}

/// What an error is about, and so what ends it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// The next task of this kind that works.
    Task(Kind),
    /// Any change to the tab's universe, which had this tip.
    Edit { tab: TabId, tip: Option<StateId> },
    /// That, or reaching another generation.
    Run { tab: TabId, tip: Option<StateId>, generation: u64 },
    /// The next write of these files that works.
    Storage(&'static str),
    /// The next run of a script.
    Script,
    /// The next time that the clipboard works, or the universe changes.
    Input,
}

/// A message that goes when it is dismissed. An error goes when its cause does, and any other after a while.
#[derive(Clone, Debug, PartialEq)]
pub struct Notice {
    pub id: u64,
    pub severity: Severity,
    /// Safe to print.
    pub text: String,
    pub offer: Option<Offer>,
    pub(super) cause: Option<Cause>,
}

#[derive(Default)]
pub struct Notices {
    /// Each with the time when it goes.
    shown: Vec<(Notice, Option<Instant>)>,
    count: u64,
}

impl Notices {
    pub fn add(&mut self, severity: Severity, text: &str, offer: Option<Offer>) {
        let text = excerpt(text, LONGEST_TEXT);
        // Long enough to read twice.
        let reading = Duration::from_millis(3000 + 100 * text.len().min(200) as u64);
        let stay = match severity {
            Severity::Info if offer.is_none() => Some(reading),
            Severity::Info | Severity::Warning => Some(reading + Duration::from_secs(5)),
            Severity::Error => None,
        };
        self.shown.retain(|(old, _)| old.text != text);
        if self.shown.len() == MOST {
            self.shown.remove(0);
        }
        self.count += 1;
        self.shown.push((
            Notice { id: self.count, severity, text, offer, cause: None },
            stay.map(|stay| Instant::now() + stay),
        ));
    }

    pub fn info(&mut self, text: &str) {
        self.add(Severity::Info, text, None);
    }

    pub fn warning(&mut self, text: &str) {
        self.add(Severity::Warning, text, None);
    }

    pub fn warnings(&mut self, texts: &[String]) {
        texts.iter().for_each(|text| self.warning(text));
    }

    pub fn error(&mut self, cause: Cause, text: &str) {
        self.add(Severity::Error, text, None);
        self.shown.last_mut().into_iter().for_each(|(notice, _)| notice.cause = Some(cause));
    }

    pub fn resolve(&mut self, has_gone: impl Fn(Cause) -> bool) {
        self.remove(|notice| notice.cause.is_some_and(&has_gone));
    }

    pub fn remove(&mut self, which: impl Fn(&Notice) -> bool) {
        self.shown.retain(|(notice, _)| !which(notice));
    }

    pub fn iter(&self) -> impl Iterator<Item = &Notice> {
        self.shown.iter().map(|(notice, _)| notice)
    }

    /// Drops those whose time is up, and says when the next one's is.
    pub fn expire(&mut self, now: Instant) -> Option<Instant> {
        self.shown.retain(|(_, until)| until.is_none_or(|until| until > now));
        self.shown.iter().filter_map(|(_, until)| *until).min()
    }
}
