//! What waits on the user's word: a choice in an archive, work to recover, and edits that closing would lose.

use std::path::PathBuf;
use std::time::SystemTime;

use super::closing::Closing;
use super::source::{Opening, file_name};
use super::store::Orphan;
use crate::text::printable;

/// Its text is safe to print.
#[derive(Clone, Debug, PartialEq)]
pub enum Question {
    /// An archive holds several patterns.
    ChooseEntry { archive: String, entries: Vec<String> },
    /// An earlier run ended without saving these edits.
    Recover { name: String, generation: u64, saved: SystemTime },
    /// Closing would lose the edits to these universes. If there is one, it is in view.
    Unsaved { names: Vec<String>, all_have_files: bool },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    /// To `ChooseEntry`: a place in its list.
    Entry(usize),
    /// To `Recover`.
    Recover,
    /// To `Unsaved` about one universe: save it here, then close.
    Save(PathBuf),
    /// To `Unsaved`: save each to its file, or if it has none in this folder, then close.
    SaveAll(Option<PathBuf>),
    /// To `Recover`: delete the autosave. To `Unsaved`: close anyway.
    Discard,
    /// To any. An autosave is offered again next time.
    Cancel,
}

/// What an answer needs in order to be carried out.
pub enum Pending {
    Entry(Opening, Vec<String>),
    Recover(Orphan),
    Unsaved(Closing),
}

/// The last is the one on show.
#[derive(Default)]
pub struct Questions(Vec<(Question, Pending)>);

impl Questions {
    pub fn ask(&mut self, pending: Pending) {
        let question = match &pending {
            Pending::Entry(opening, entries) => Question::ChooseEntry {
                archive: opening.item.path().map_or("The archive".into(), |path| printable(&file_name(path))),
                entries: entries.iter().map(|entry| printable(entry)).collect(),
            },
            Pending::Recover(orphan) => {
                Question::Recover { name: orphan.name(), generation: orphan.generation(), saved: orphan.saved() }
            }
            Pending::Unsaved(Closing { unsaved, .. }) => Question::Unsaved {
                names: unsaved.iter().map(|unsaved| unsaved.document.name.clone()).collect(),
                all_have_files: unsaved.iter().all(|unsaved| unsaved.document.own_file().is_some()),
            },
        };
        self.0.push((question, pending));
    }

    pub fn shown(&self) -> Option<&Question> {
        self.0.last().map(|(question, _)| question)
    }

    pub fn take(&mut self) -> Option<Pending> {
        self.0.pop().map(|(_, pending)| pending)
    }

    pub fn withdraw(&mut self, which: impl Fn(&Question) -> bool) {
        self.0.retain(|(question, _)| !which(question));
    }
}
