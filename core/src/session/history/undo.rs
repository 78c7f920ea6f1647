//! One step of undo or redo. Applying an entry turns it into its own inverse.

use std::mem;

use super::timeline::{Change, TimedChange, Timeline, bytes_of};
use crate::life::Rect;

pub struct Entry {
    pub label: &'static str,
    /// Where the universe was.
    pub generation: u64,
    pub other: Other,
}

/// How the timeline was different.
pub enum Other {
    /// Only the generation was.
    Place,
    /// It had these events after the first `keep`.
    Events {
        keep: usize,
        tail: Vec<TimedChange>,
        furthest: u64,
    },
    Timeline(Box<Timeline>),
}

impl Entry {
    pub fn swap(&mut self, timeline: &mut Timeline, generation: &mut u64) {
        mem::swap(&mut self.generation, generation);
        match &mut self.other {
            Other::Place => {}
            Other::Events { keep, tail, furthest } => {
                *tail = timeline.events.splice(*keep.., mem::take(tail)).collect();
                mem::swap(furthest, &mut timeline.furthest);
            }
            Other::Timeline(other) => mem::swap(&mut **other, timeline),
        }
    }

    /// If it has just undone or redone the move of a selection, where those cells now are.
    pub fn moved_to(&self, timeline: &Timeline, was_undone: bool) -> Option<Rect> {
        let Other::Events { keep, tail, .. } = &self.other else { return None };
        match (if was_undone { &tail[..] } else { &timeline.events[*keep..] }, was_undone) {
            ([TimedChange { change: Change::Move(placement), .. }], true) => Some(placement.from),
            ([TimedChange { change: Change::Move(placement), .. }], false) => Some(placement.to),
            _ => None,
        }
    }

    pub fn timeline(&self) -> Option<&Timeline> {
        if let Other::Timeline(timeline) = &self.other { Some(timeline) } else { None }
    }

    pub fn bytes(&self) -> u64 {
        match &self.other {
            Other::Place => 0,
            Other::Events { tail, .. } => bytes_of(tail),
            Other::Timeline(timeline) => timeline.origin.bytes() + bytes_of(&timeline.events),
        }
    }
}
