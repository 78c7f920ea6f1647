//! One step of undo or redo. Applying an entry turns it into its own inverse.

use std::mem;

use super::timeline::{TimedChange, Timeline, bytes_of};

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
