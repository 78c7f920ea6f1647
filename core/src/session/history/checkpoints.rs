//! Saved states that shorten a replay. Any of them can be dropped without losing history.

use super::timeline::{Base, Timeline};
use crate::session::ids::StateId;

/// Enough to keep replays short, and few enough to search on every step back.
const MOST: usize = 200;

pub struct Checkpoint {
    pub base: Base,
    /// How many of the timeline's events it includes.
    pub applied: usize,
    /// The timeline's tip after those events.
    pub tip: StateId,
}

impl Checkpoint {
    fn lies_on(&self, timeline: &Timeline) -> bool {
        timeline.tip(self.applied) == Some(self.tip)
            && self.base.generation() >= timeline.origin.generation()
            && timeline.events.get(self.applied).is_none_or(|next| next.generation >= self.base.generation())
    }

    fn place(&self) -> (u64, usize) {
        (self.base.generation(), self.applied)
    }
}

/// Holds checkpoints of undone and replaced timelines too, for as long as there is room.
#[derive(Default)]
pub struct Checkpoints(Vec<Checkpoint>);

impl Checkpoints {
    pub fn add(&mut self, checkpoint: Checkpoint) {
        self.0.retain(|old| (old.tip, old.place()) != (checkpoint.tip, checkpoint.place()));
        self.0.push(checkpoint);
    }

    pub fn on<'a>(&'a self, timeline: &'a Timeline) -> impl Iterator<Item = &'a Checkpoint> {
        self.0.iter().filter(|checkpoint| checkpoint.lies_on(timeline))
    }

    /// The latest state at or before a generation, of at most `bytes` unless it is the origin, with its `applied`.
    pub fn latest(&self, timeline: &Timeline, generation: u64, bytes: u64) -> (Base, usize) {
        self.on(timeline)
            .filter(|checkpoint| checkpoint.base.generation() <= generation && checkpoint.base.bytes() <= bytes)
            .max_by_key(|checkpoint| checkpoint.place())
            .map_or_else(|| (timeline.origin.clone(), 0), |checkpoint| (checkpoint.base.clone(), checkpoint.applied))
    }

    pub fn bytes(&self) -> u64 {
        self.0.iter().map(|checkpoint| checkpoint.base.bytes()).sum()
    }

    /// Follows a timeline whose first `dropped` events have become part of its origin.
    pub fn rebase(&mut self, old: &Timeline, dropped: usize, origin: StateId) {
        self.0.retain(|checkpoint| checkpoint.lies_on(old) && checkpoint.applied >= dropped);
        self.0.retain(|checkpoint| checkpoint.base.id != origin);
        for checkpoint in &mut self.0 {
            checkpoint.applied -= dropped;
            if checkpoint.applied == 0 {
                checkpoint.tip = origin;
            }
        }
    }

    /// Drops checkpoints until they fit, keeping them dense near `present` and sparse far from it.
    pub fn thin(&mut self, timeline: &Timeline, present: u64, bytes: u64) {
        while self.0.len() > MOST || self.bytes() > bytes {
            let strays = || (0..self.0.len()).filter(|&index| !self.0[index].lies_on(timeline));
            let stray = strays().next().filter(|_| self.bytes() > bytes || strays().count() > MOST / 4);
            let Some(index) = stray.or_else(|| self.least_missed(timeline, present)) else { return };
            self.0.remove(index);
        }
    }

    fn least_missed(&self, timeline: &Timeline, present: u64) -> Option<usize> {
        let mut own: Vec<_> = (0..self.0.len()).filter(|&index| self.0[index].lies_on(timeline)).collect();
        own.sort_by_key(|&index| self.0[index].place());
        let generation = |rank: usize| own.get(rank).map(|&index| self.0[index].base.generation());
        let loss = |rank: usize| {
            let before = rank.checked_sub(1).and_then(generation).unwrap_or(timeline.origin.generation());
            let here = generation(rank).unwrap_or(before);
            let after = generation(rank + 1).unwrap_or(timeline.furthest.max(here));
            after.abs_diff(before) as f64 / (here.abs_diff(present) as f64 + 1.0)
        };
        (0..own.len()).min_by(|&a, &b| loss(a).total_cmp(&loss(b))).map(|rank| own[rank])
    }
}
