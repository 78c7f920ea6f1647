//! What waits on the user's word: a choice in an archive, work to recover, and edits that closing would lose.

use super::history::Id;
use super::opening::{Occasion, file_name};
use super::simulation::Command;
use super::store::Orphan;
use super::tasks::Kind;
use super::{Answer, Item, Question, Request, Viewer};
use crate::formats::ReadOptions;
use crate::text::printable;

/// What an answer needs in order to be carried out.
pub enum Pending {
    Entry { item: Item, options: ReadOptions, occasion: Occasion, entries: Vec<String> },
    Recover(Orphan),
    Unsaved { timeline: Id, name: String },
}

impl Viewer {
    /// Puts a question ahead of any others.
    pub(super) fn ask(&mut self, pending: Pending) {
        let question = match &pending {
            Pending::Entry { item, entries, .. } => Question::ChooseEntry {
                archive: if let Item::File(path) = item { printable(&file_name(path)) } else { "The archive".into() },
                entries: entries.iter().map(|entry| printable(entry)).collect(),
            },
            Pending::Recover(orphan) => orphan.question(),
            Pending::Unsaved { name, .. } => Question::Unsaved { name: name.clone() },
        };
        self.questions.push((question, pending));
        self.make_sure_of_a_universe();
    }

    pub(super) fn answer(&mut self, answer: Answer) {
        let Some((question, pending)) = self.questions.pop() else { return };
        match (pending, answer) {
            (_, Answer::Cancel) => {}
            (Pending::Entry { item, options, occasion, entries }, Answer::Entry(place)) if place < entries.len() => {
                self.open(item, ReadOptions { entry: entries.into_iter().nth(place), ..options }, occasion);
            }
            (Pending::Recover(orphan), Answer::Recover) => self.recover(orphan),
            (Pending::Recover(orphan), Answer::Discard) => self.store.autosaves().delete(orphan),
            (Pending::Unsaved { .. }, Answer::Save(path)) => {
                self.save(path, None);
                self.close();
            }
            (Pending::Unsaved { timeline, .. }, Answer::Discard) => {
                self.simulation.command(Command::Discard(timeline));
                self.close();
            }
            (pending, _) => self.questions.push((question, pending)),
        }
    }

    pub(super) fn look_for_lost_work(&mut self) {
        let autosaves = self.store.autosaves();
        self.spawn(
            Kind::Background,
            String::new(),
            move |_| Ok(autosaves.orphans()),
            |viewer, (orphans, problems)| {
                problems.iter().for_each(|problem| viewer.notices.warning(problem));
                orphans.into_iter().for_each(|orphan| viewer.ask(Pending::Recover(orphan)));
            },
        );
    }

    fn recover(&mut self, orphan: Orphan) {
        let load = move |progress: &_| Ok((orphan.load(progress)?, orphan));
        self.spawn(Kind::Open, "Recovering".into(), load, |viewer, (work, orphan)| {
            viewer.store.autosaves().adopt(work.timeline, orphan);
            viewer.pause();
            let generation = work.generation;
            viewer.start("recovery", work.into_timeline(), generation);
        });
    }

    pub(super) fn close(&mut self) {
        self.closing = true;
        self.questions.retain(|(_, pending)| !matches!(pending, Pending::Unsaved { .. }));
        self.tasks.cancel_all(Kind::Open);
    }

    /// Goes on closing once every file is written.
    pub(super) fn continue_closing(&mut self) {
        if self.closing && !self.tasks.has(Kind::Write) {
            self.closing = false;
            self.simulation.command(Command::FindUnsaved);
        }
    }

    pub(super) fn close_unless(&mut self, unsaved: Option<(Id, String)>) {
        self.questions.retain(|(_, pending)| !matches!(pending, Pending::Unsaved { .. }));
        match unsaved {
            Some((timeline, name)) => self.ask(Pending::Unsaved { timeline, name }),
            None => self.requests.push(Request::Close),
        }
    }
}
