//! What has happened to the universe, so that any of it can be replayed, undone or saved. No engine runs here.

mod checkpoints;
mod timeline;
mod undo;

use std::collections::VecDeque;
use std::mem;
use std::sync::Arc;

use checkpoints::{Checkpoint, Checkpoints};
use timeline::bytes_of;
pub use timeline::{Base, Change, TimedChange, Timeline, Version};
use undo::{Entry, Other};

use super::document::{Document, SourceFile, file_name};
use super::ids::{StateId, TimelineId, UndoGroup};
use crate::life::{About, Edit, Pattern, Rect, Start};
use crate::tour::Pastes;

const MOST_UNDOS: usize = 10_000;
/// An autosave holds a checkpoint only if that is quick to write.
const AUTOSAVE_BASE_BYTES: u64 = 8 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Undo,
    Redo,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Motion {
    /// Running or stepping.
    Run,
    Scrub,
    Jump,
}

/// All that is needed to rebuild a universe with unsaved edits.
#[derive(Clone)]
pub struct UnsavedWork {
    pub timeline: TimelineId,
    pub document: Arc<Document>,
    pub base: Base,
    pub events: Vec<TimedChange>,
    /// A later state that spares most of the replay, with the number of events that it includes.
    pub short_cut: Option<(Base, usize)>,
    pub generation: u64,
}

impl UnsavedWork {
    pub fn into_timeline(self) -> Timeline {
        let furthest = self.events.last().map_or(0, |event| event.generation).max(self.generation);
        let (id, origin_edit) = (self.timeline, Some(StateId::fresh()));
        let Self { document, base, events, short_cut, .. } = self;
        let saved_about = document.about.clone();
        let pastes = Arc::new(Pastes::of(&document.about, base.start.rule()).0);
        Timeline {
            id,
            document,
            origin: base,
            events,
            pastes,
            furthest,
            origin_edit,
            saved_edit: None,
            saved_about,
            short_cut,
        }
    }
}

pub struct History {
    timeline: Timeline,
    undo: VecDeque<Entry>,
    redo: VecDeque<Entry>,
    checkpoints: Checkpoints,
    budget: u64,
    /// The group that the last undo entry is still collecting.
    group: Option<UndoGroup>,
    abandoned: Vec<UnsavedWork>,
}

impl History {
    pub fn new(timeline: Timeline, budget: u64) -> Self {
        let (undo, redo, checkpoints, abandoned) = Default::default();
        Self { timeline, undo, redo, checkpoints, budget, group: None, abandoned }
    }

    pub fn timeline(&self) -> &Timeline {
        &self.timeline
    }

    /// The earliest generation that can be gone back to.
    pub fn first_generation(&self) -> u64 {
        self.timeline.origin.generation()
    }

    pub fn note_furthest(&mut self, generation: u64) {
        self.timeline.furthest = self.timeline.furthest.max(generation);
    }

    pub fn set_budget(&mut self, bytes: u64) {
        self.budget = bytes;
    }

    /// Notes that the user is leaving a generation. Motions of one kind in a row undo as one, except for jumps.
    pub fn leave(&mut self, motion: Motion, generation: u64) {
        self.group = None;
        let label = match motion {
            Motion::Run => "run",
            Motion::Scrub => "rewind",
            Motion::Jump => "jump",
        };
        let is_alike = |last: &Entry| matches!(last.other, Other::Place) && last.label == label;
        if motion == Motion::Jump || !self.undo.back().is_some_and(is_alike) {
            self.undo.push_back(Entry { label, generation, other: Other::Place });
        }
    }

    /// Whether a change after the first `applied` events would join the last step of undo.
    pub fn continues(&self, group: Option<UndoGroup>, applied: usize) -> bool {
        group.is_some() && group == self.group && applied == self.timeline.events.len()
    }

    /// Adds changes after the first `applied` events, in place of the rest.
    pub fn record(&mut self, label: &'static str, group: Option<UndoGroup>, at: (u64, usize), changes: Vec<Change>) {
        let (generation, applied) = at;
        let continues = self.continues(group, applied);
        if !continues {
            self.cut(label, generation, applied);
        }
        (self.group, self.timeline.furthest) = (group, generation);
        for change in changes {
            let last = self.timeline.events.last_mut().filter(|last| continues && last.generation == generation);
            match last.and_then(|last| Some((merged(&last.change, &change)?, last))) {
                Some((both, last)) => *last = TimedChange::new(generation, both),
                None => self.timeline.events.push(TimedChange::new(generation, change)),
            }
        }
    }

    /// Drops the events after the first generation, as the user leaves `generation` for that one.
    pub fn reset(&mut self, generation: u64) {
        let first = self.first_generation();
        let keep = self.timeline.events_until(first);
        if keep < self.timeline.events.len() {
            self.cut("reset", generation, keep);
            self.timeline.furthest = first;
        } else if generation != first {
            self.push(Entry { label: "reset", generation, other: self.unchanged() });
        }
    }

    fn unchanged(&self) -> Other {
        Other::Events { keep: self.timeline.events.len(), tail: Vec::new(), furthest: self.timeline.furthest }
    }

    fn cut(&mut self, label: &'static str, generation: u64, keep: usize) {
        let (tail, furthest) = (self.timeline.events.split_off(keep), self.timeline.furthest);
        self.push(Entry { label, generation, other: Other::Events { keep, tail, furthest } });
    }

    pub fn replace(&mut self, label: &'static str, generation: u64, timeline: Timeline) {
        let old = mem::replace(&mut self.timeline, timeline);
        self.push(Entry { label, generation, other: Other::Timeline(Box::new(old)) });
    }

    /// Takes note that the cells of a generation, after so many events, have been run backwards to `earlier`. Returns the
    /// number of events that it includes.
    ///
    /// If an edit has been carried back with the cells, they have a past of their own, which takes the place of the old one.
    pub fn go_back_to(&mut self, earlier: Base, (generation, applied): (u64, usize)) -> usize {
        let has_pastes = self.timeline.pastes.next_after(0).is_some();
        if has_pastes || self.timeline.events_until(earlier.generation()) < applied {
            let (origin_edit, furthest) = (self.timeline.last_edit(applied), generation);
            let (origin, events, pastes) = (earlier, Vec::new(), Arc::default());
            let timeline = Timeline { origin, events, pastes, furthest, origin_edit, ..self.timeline.clone() };
            self.replace("run backwards", generation, timeline);
            return 0;
        }
        if earlier.generation() < self.first_generation() {
            self.timeline.origin = earlier;
        }
        applied
    }

    /// Makes the last step of undo that of a group.
    pub fn join(&mut self, group: UndoGroup) {
        self.group = Some(group);
    }

    /// Undoes the last step for good, if it is this group's. Returns the generation that the step began at.
    pub fn take_back(&mut self, group: UndoGroup) -> Option<u64> {
        self.group.take_if(|last| *last == group)?;
        let (mut entry, mut generation) = (self.undo.pop_back()?, 0);
        entry.swap(&mut self.timeline, &mut generation);
        Some(generation)
    }

    fn push(&mut self, entry: Entry) {
        self.group = None;
        self.undo.push_back(entry);
        self.forget_redo();
    }

    fn forget_redo(&mut self) {
        mem::take(&mut self.redo).iter().for_each(|entry| self.forget(entry));
    }

    fn forget(&mut self, entry: &Entry) {
        let unsaved = entry.timeline().filter(|timeline| timeline.is_unsaved() && timeline.id != self.timeline.id);
        self.abandoned.extend(unsaved.map(|timeline| self.work(timeline, entry.generation)));
    }

    /// What a step would take back or do again. A move that ended where it began does not count.
    pub fn label(&self, direction: Direction, generation: u64) -> Option<&'static str> {
        let entries = if direction == Direction::Undo { &self.undo } else { &self.redo };
        entries.iter().rfind(|entry| !is_idle(entry, generation)).map(|entry| entry.label)
    }

    /// Undoes or redoes one entry, and returns the generation to go to, and where cells that it moved now are.
    pub fn step(&mut self, direction: Direction, mut generation: u64) -> Option<(u64, Option<Rect>)> {
        self.group = None;
        let (from, to) = match direction {
            Direction::Undo => (&mut self.undo, &mut self.redo),
            Direction::Redo => (&mut self.redo, &mut self.undo),
        };
        let mut entry = std::iter::from_fn(|| from.pop_back()).find(|entry| !is_idle(entry, generation))?;
        entry.swap(&mut self.timeline, &mut generation);
        let selection = entry.moved_to(&self.timeline, direction == Direction::Undo);
        to.push_back(entry);
        Some((generation, selection))
    }

    /// Makes the next undo skip the running and stepping since the last change.
    pub fn forget_moves(&mut self) {
        while self.undo.pop_back_if(|entry| matches!(entry.other, Other::Place)).is_some() {}
    }

    /// The timeline that the last undo entry would bring back.
    pub fn replaced(&self) -> Option<&Timeline> {
        self.undo.back()?.timeline()
    }

    /// The latest state from which a replay reaches a generation, with the number of events that it includes.
    pub fn base_for(&self, generation: u64) -> (Base, usize) {
        self.checkpoints.latest(&self.timeline, generation, u64::MAX)
    }

    pub fn has_room_for(&self, bytes: u64) -> bool {
        bytes < self.budget / 2
    }

    /// Changes take so much of the budget that only a checkpoint after them can make room.
    pub fn is_crowded(&self) -> bool {
        bytes_of(&self.timeline.events) > self.budget / 2
    }

    pub fn add_checkpoint(&mut self, pattern: Pattern, applied: usize) {
        if let Some(tip) = self.timeline.tip(applied) {
            self.checkpoints.add(Checkpoint { base: Base::new(Start::Pattern(pattern)), applied, tip });
        }
    }

    /// Turns the timeline's short cut into a checkpoint. Says whether it had one.
    pub fn adopt_short_cut(&mut self) -> bool {
        let Some((base, applied)) = self.timeline.short_cut.take() else { return false };
        if let Some(tip) = self.timeline.tip(applied) {
            self.checkpoints.add(Checkpoint { base, applied, tip });
        }
        true
    }

    fn bytes_of_changes(&self) -> u64 {
        bytes_of(&self.timeline.events) + self.undo.iter().chain(&self.redo).map(Entry::bytes).sum::<u64>()
    }

    /// The least budget that would hold all that it has.
    pub fn bytes_needed(&self) -> u64 {
        let changes = self.bytes_of_changes();
        changes + changes.max(self.checkpoints.bytes())
    }

    /// Fits the budget. Changes and undo entries may take half of it, and checkpoints the rest.
    ///
    /// Returns whether anything was lost beyond checkpoints, and lowers `applied` by the events that were dropped.
    pub fn trim(&mut self, generation: u64, applied: &mut usize) -> bool {
        let rebased = self.is_crowded() && self.rebase(generation, applied);
        let mut held = self.bytes_of_changes();
        let depth = self.undo.len();
        while self.undo.len() > MOST_UNDOS || (self.undo.len() > 1 && held > self.budget / 2) {
            // The newest entry that holds memory stays, so that the last drop can always be undone.
            if self.undo.len() <= MOST_UNDOS && self.undo.iter().skip(1).all(|entry| entry.bytes() == 0) {
                break;
            }
            let Some(entry) = self.undo.pop_front() else { break };
            held -= entry.bytes();
            self.forget(&entry);
        }
        self.checkpoints.thin(&self.timeline, generation, self.budget.saturating_sub(held));
        rebased || (self.undo.len() < depth && self.undo.len() < MOST_UNDOS)
    }

    /// Makes the earliest checkpoint that frees enough memory the new origin. The latest change stays undoable.
    fn rebase(&mut self, generation: u64, applied: &mut usize) -> bool {
        let Some(latest) = self.undo.iter().rposition(|entry| !matches!(entry.other, Other::Place)) else {
            return false;
        };
        let Other::Events { keep, ref tail, .. } = self.undo[latest].other else { return false };
        let times =
            self.undo.range(latest..).map(|entry| entry.generation).chain(tail.first().map(|event| event.generation));
        let (generation, events) = (times.fold(generation, u64::min), &self.timeline.events[..keep.min(*applied)]);
        let found = (self.checkpoints.on(&self.timeline))
            .filter(|checkpoint| {
                (1..=events.len()).contains(&checkpoint.applied) && checkpoint.base.generation() <= generation
            })
            .filter(|checkpoint| bytes_of(&events[checkpoint.applied..]) <= self.budget / 4)
            .min_by_key(|checkpoint| (checkpoint.base.generation(), checkpoint.applied));
        let Some((origin, dropped)) = found.map(|found| (found.base.clone(), found.applied)) else { return false };
        self.checkpoints.rebase(&self.timeline, dropped, origin.id);
        self.forget_redo();
        let is_lost = |entry: &Entry| match entry.other {
            Other::Place => entry.generation < origin.generation(),
            Other::Events { keep, ref tail, .. } => {
                let first = tail.first().map_or(entry.generation, |event| event.generation.min(entry.generation));
                keep < dropped || first < origin.generation()
            }
            Other::Timeline(_) => true,
        };
        let lost = self.undo.iter().rposition(is_lost).map_or(0, |last| last + 1);
        self.undo.drain(..lost).collect::<Vec<_>>().iter().for_each(|entry| self.forget(entry));
        for entry in &mut self.undo {
            if let Other::Events { keep, .. } = &mut entry.other {
                *keep -= dropped;
            }
        }
        self.timeline.origin_edit = self.timeline.last_edit(dropped);
        self.timeline.events.drain(..dropped);
        (self.timeline.origin, self.group) = (origin, None);
        *applied -= dropped;
        true
    }

    pub fn undo_depth(&self) -> usize {
        self.undo.len()
    }

    fn timelines_mut(&mut self) -> impl Iterator<Item = &mut Timeline> {
        let others = self.undo.iter_mut().chain(&mut self.redo).filter_map(|entry| match &mut entry.other {
            Other::Timeline(timeline) => Some(&mut **timeline),
            _ => None,
        });
        std::iter::once(&mut self.timeline).chain(others)
    }

    /// The file is the timeline's own from now on.
    pub fn mark_saved(&mut self, Version { timeline: id, last_edit: edit }: Version, about: &About, file: &SourceFile) {
        for timeline in self.timelines_mut().filter(|timeline| timeline.id == id) {
            (timeline.saved_edit, timeline.saved_about) = (edit, about.clone());
            timeline.document =
                Document::new(timeline.document.about.clone(), &file_name(&file.path), Some(file.clone()));
        }
    }

    pub fn describe(&mut self, about: About) {
        let old = &self.timeline.document;
        self.timeline.document =
            Document::new(about, &old.path().map_or("Untitled".into(), file_name), old.file.clone());
    }

    pub fn discard(&mut self, id: TimelineId) {
        self.timelines_mut().filter(|timeline| timeline.id == id).for_each(Timeline::count_as_saved);
    }

    /// Every timeline with unsaved edits, the present one first, with the generation that it was left at.
    pub fn unsaved(&self, generation: u64) -> impl Iterator<Item = (&Timeline, u64)> {
        let others = self.undo.iter().rev().chain(&self.redo);
        let others = others.filter_map(|entry| Some((entry.timeline()?, entry.generation)));
        // One that has been run backwards stands for what it was before.
        let others = others.filter(|(other, _)| other.id != self.timeline.id);
        std::iter::once((&self.timeline, generation)).chain(others).filter(|(timeline, _)| timeline.is_unsaved())
    }

    pub fn work(&self, timeline: &Timeline, generation: u64) -> UnsavedWork {
        let latest = self.checkpoints.latest(timeline, generation, AUTOSAVE_BASE_BYTES);
        UnsavedWork {
            timeline: timeline.id,
            document: timeline.document.clone(),
            base: timeline.origin.clone(),
            events: timeline.events.clone(),
            short_cut: Some(latest).filter(|(base, _)| base.id != timeline.origin.id),
            generation,
        }
    }

    /// Unsaved work that undo can no longer reach.
    pub fn take_abandoned(&mut self) -> Vec<UnsavedWork> {
        mem::take(&mut self.abandoned)
    }
}

fn is_idle(entry: &Entry, generation: u64) -> bool {
    matches!(entry.other, Other::Place) && entry.generation == generation
}

/// One change that does the work of two pieces of a stroke.
fn merged(first: &Change, second: &Change) -> Option<Change> {
    if let (Change::Rule(first), Change::Rule(last)) = (first, second) {
        return (first.states() == last.states() && first.topology() == last.topology()).then(|| second.clone());
    }
    let (Change::Cells(first), Change::Cells(second)) = (first, second) else { return None };
    match (first, second) {
        (Edit::Over(cells), Edit::Over(_)) => Some(Edit::Over(cells.edited(second))),
        (Edit::Erase(cells), Edit::Erase(more)) => Some(Edit::Erase(cells.edited(&Edit::Over(more.clone())))),
        _ => None,
    }
    .map(Change::Cells)
}
