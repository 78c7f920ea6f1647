//! Closing a tab or the window: waits for saves, asks once about all that is unsaved, and saves or discards it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::history::Id;
use super::questions::{Answer, Pending, Question};
use super::simulation::Command;
use super::source::Document;
use super::tab::saving;
use super::tasks::Kind;
use super::{Action, Request, Viewer};

#[derive(Clone)]
pub struct Unsaved {
    tab: Id,
    timeline: Id,
    pub document: Arc<Document>,
}

#[derive(Default)]
pub struct Closing {
    /// None for the window.
    tab: Option<Id>,
    /// The tabs that have yet to say what is unsaved. None until saves have finished and they have been asked.
    awaited: Option<Vec<Id>>,
    pub unsaved: Vec<Unsaved>,
    /// Everything is being saved: the folder for what has no file, and how much was left in the last round.
    saving: Option<(Option<PathBuf>, usize)>,
    /// The files that have been written for that.
    taken: Vec<PathBuf>,
}

impl Viewer {
    pub(super) fn begin_closing(&mut self, tab: Option<Id>) {
        self.questions.withdraw(|question| matches!(question, Question::Unsaved { .. }));
        self.in_every_tab(|viewer| {
            if tab.is_none_or(|tab| tab == viewer.tab.id) {
                viewer.shared.tasks.cancel_all(Kind::Open);
            }
        });
        self.closing = Some(Closing { tab, ..Closing::default() });
    }

    pub(super) fn on_unsaved(&mut self, timelines: Vec<(Id, Arc<Document>)>) {
        let tab = self.tab.id;
        if let Some(Closing { awaited: Some(awaited), unsaved, .. }) = &mut self.closing
            && awaited.extract_if(.., |awaited| *awaited == tab).count() > 0
        {
            unsaved.extend(timelines.into_iter().map(|(timeline, document)| Unsaved { tab, timeline, document }));
        }
    }

    pub(super) fn go_on_closing(&mut self) {
        let Some(mut closing) = self.closing.take() else { return };
        if closing.awaited.is_none() && !self.shared.tasks.is_writing() {
            let tabs: Vec<_> =
                self.all_tabs().map(|tab| tab.id).filter(|&id| closing.tab.is_none_or(|tab| tab == id)).collect();
            tabs.iter().for_each(|&id| self.in_tab(id, |viewer| viewer.tab.simulation.command(Command::FindUnsaved)));
            closing.awaited = Some(tabs);
        }
        if closing.awaited.as_ref().is_none_or(|awaited| !awaited.is_empty()) {
            return self.closing = Some(closing);
        }
        closing.unsaved.sort_by_key(|unsaved| self.all_tabs().position(|tab| tab.id == unsaved.tab));
        match (closing.unsaved.first(), closing.tab, closing.saving.take()) {
            (None, None, _) => self.requests.push(Request::Close),
            (None, Some(tab), _) => self.remove_tab(tab),
            (.., Some((folder, before))) if closing.unsaved.len() < before => self.save_all(closing, folder),
            (Some(first), ..) => {
                if closing.unsaved.iter().all(|unsaved| unsaved.tab != self.tab.id) {
                    let place = self.all_tabs().position(|tab| tab.id == first.tab);
                    place.into_iter().for_each(|place| self.go_to_tab(place));
                }
                self.ask(Pending::Unsaved(closing));
            }
        }
    }

    pub(super) fn answer_closing(&mut self, closing: Closing, answer: Answer) {
        match answer {
            Answer::Save(path) => self.apply(Action::Save(path)),
            Answer::SaveAll(folder) => return self.save_all(closing, folder),
            Answer::Discard => {
                for &Unsaved { tab, timeline, .. } in &closing.unsaved {
                    self.in_tab(tab, |viewer| viewer.tab.simulation.command(Command::Discard(timeline)));
                }
            }
            _ => return self.questions.ask(Pending::Unsaved(closing)),
        }
        self.begin_closing(closing.tab);
    }

    /// Saves the universe that each tab has in view. Those that only undo still holds come up in further rounds.
    fn save_all(&mut self, closing: Closing, folder: Option<PathBuf>) {
        let mut taken = closing.taken.clone();
        for Unsaved { tab, document, .. } in closing.unsaved.chunk_by(|a, b| a.tab == b.tab).map(|same| &same[0]) {
            // Two tabs may have come from one file, and neither may replace the other.
            let own = document.own_file().filter(|own| !taken.contains(&own.to_path_buf()));
            let beside = folder.as_deref().or_else(|| document.own_file()?.parent());
            if let Some(path) = own.map(Path::to_owned).or_else(|| free_name(beside?, document, &taken)) {
                taken.push(path.clone());
                self.in_tab(*tab, |viewer| viewer.apply(Action::Save(path)));
            }
        }
        self.closing = Some(Closing {
            tab: closing.tab,
            saving: Some((folder, closing.unsaved.len())),
            taken,
            ..Closing::default()
        });
    }
}

/// One that replaces nothing.
fn free_name(folder: &Path, document: &Document, taken: &[PathBuf]) -> Option<PathBuf> {
    let first = saving::suggested_file_name(document, "rle");
    let numbered = (2..10_000).map(|number| format!("{}-{number}.rle", first.trim_end_matches(".rle")));
    [first.clone()]
        .into_iter()
        .chain(numbered)
        .map(|name| folder.join(name))
        .find(|path| !path.exists() && !taken.contains(path))
}
