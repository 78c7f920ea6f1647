//! A handle on the autosaves that any thread can use.

use std::fs;
use std::path::PathBuf;
use std::sync::mpsc::Sender;

use lifescope_core::session::{TimelineId, UnsavedWork};

use super::slot::{Orphan, Slot};
use super::writer::{Job, KeeperId};

/// Does nothing if the store has no folder.
pub struct Autosaves(Option<(PathBuf, Sender<Job>)>, KeeperId);

impl Autosaves {
    pub(super) fn new(parts: Option<(PathBuf, Sender<Job>)>) -> Self {
        Self(parts, KeeperId::fresh())
    }

    fn send(&self, job: Job) -> bool {
        self.0.as_ref().is_some_and(|(_, jobs)| jobs.send(job).is_ok())
    }

    /// This is all the unsaved work of this handle. The autosaves of anything else that it kept are deleted.
    pub fn keep(&self, works: Vec<UnsavedWork>) {
        self.send(Job::Keep(self.1, works));
    }

    /// Leaves an autosave for a later run to offer. Returns whether there is anywhere to leave it.
    pub fn leave(&self, work: UnsavedWork) -> bool {
        self.send(Job::Leave(Box::new(work)))
    }

    /// Makes `orphan` the autosave of `timeline`, which was recovered from it, once that is kept.
    pub fn adopt(&self, timeline: TimelineId, orphan: Orphan) {
        self.send(Job::Adopt(timeline, orphan.into_slot()));
    }

    /// Undoes `adopt`, for a timeline that could not be opened.
    pub fn disown(&self, timeline: TimelineId) {
        self.send(Job::Disown(timeline));
    }

    pub fn delete(&self, orphan: Orphan) {
        self.send(Job::Delete(orphan.into_slot()));
    }

    /// Claims the autosaves that no running copy holds, oldest first, and says what is wrong with any others.
    pub fn orphans(&self) -> (Vec<Orphan>, Vec<String>) {
        let (mut orphans, mut problems) = (Vec::new(), Vec::new());
        let entries = self.0.iter().flat_map(|(folder, _)| fs::read_dir(folder)).flatten().flatten();
        for slot in entries.filter_map(|entry| Slot::claim(entry.path())) {
            match Orphan::inspect(slot) {
                Ok(orphan) => orphans.extend(orphan),
                Err(problem) => problems.push(problem),
            }
        }
        orphans.sort_by_key(Orphan::saved);
        (orphans, problems)
    }
}
