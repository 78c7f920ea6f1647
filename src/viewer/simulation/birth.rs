//! Searches history for the generation at which an object appeared.
//!
//! Checkpoints are looked at first, which takes no running. Going back costs a replay and going on does not, so the
//! stretch between two is then walked forwards, in ever shorter strides.

use std::sync::Arc;

use super::player::Player;
use super::protocol::Birth;
use crate::census::Trace;
use crate::life::{EngineError, Start};
use crate::progress::Progress;

/// Strides in a stretch.
const STRIDES: u64 = 32;
/// Generations that are shown before the birth.
const LEAD: u64 = 24;

pub struct BirthSearch {
    trace: Arc<Trace>,
    /// The latest generation known to be without it, and the earliest since then with it.
    absent: Option<u64>,
    present: u64,
    stride: u64,
    pub progress: Progress,
}

impl BirthSearch {
    pub fn begin(trace: Arc<Trace>, player: &mut Player) -> Result<Self, EngineError> {
        let mut search =
            Self { present: trace.generation, trace, absent: None, stride: 1, progress: Progress::default() };
        search.go_to_a_checkpoint(player).map(|()| search)
    }

    /// The latest that lacks the object, or else the start of history.
    fn go_to_a_checkpoint(&mut self, player: &mut Player) -> Result<(), EngineError> {
        let first = player.history.timeline().origin.generation();
        loop {
            let (base, _) = player.history.base_for(self.present.saturating_sub(1).max(first));
            match &base.start {
                Start::Pattern(pattern)
                    if pattern.generation > first
                        && self.trace.is_present(pattern.generation, |_| Ok(pattern.cells.clone()))? =>
                {
                    self.present = pattern.generation;
                }
                _ => return player.go_to(base.generation()),
            }
        }
    }

    /// Call it on each arrival. It sets out for the next generation to look at, or at last for one before the birth.
    pub fn proceed(&mut self, player: &mut Player) -> Result<Option<Birth>, EngineError> {
        let (now, first) = (player.generation(), player.history.timeline().origin.generation());
        let is_present = self.trace.is_present(now, |area| player.universe.cells(area))?;
        let birth = |generation, is_origin| Birth { generation, area: self.trace.area_at(generation), is_origin };
        let absent = match (is_present, self.absent) {
            (true, None) if now == first => return Ok(Some(birth(now, true))),
            // It was drawn just after the checkpoint was taken.
            (true, None) => {
                self.present = now;
                return self.go_to_a_checkpoint(player).map(|()| None);
            }
            (true, Some(absent)) => absent,
            (false, _) => now,
        };
        if is_present || self.absent.is_none() {
            self.present = if is_present { now } else { self.present };
            self.stride = (self.present.saturating_sub(absent) / STRIDES).max(1);
        }
        self.absent = Some(absent);
        if absent + 1 >= self.present {
            player.go_to(self.present.saturating_sub(LEAD))?;
            return Ok(Some(birth(self.present, false)));
        }
        let digits = |span: u64| u64::from(span.max(1).ilog2());
        let all = digits(self.trace.generation.saturating_sub(first));
        self.progress.report(all.saturating_sub(digits(self.present - absent)), all);
        player.go_to((absent + self.stride).min(self.present - 1)).map(|()| None)
    }
}
