//! Takes a session's universe to its target generation, replaying history on the way.

use std::time::{Duration, Instant};

use super::Session;
use super::history::Base;
use super::tracing::{RUN_UP, Tracing};
use crate::life::{EngineError, GENERATION_LIMIT, Start};
use crate::universe::Universe;

/// A replay leaves a checkpoint this many generations short of its target, for the next steps back.
pub const WAYPOINT: u64 = 32;
/// Changes at one generation are replayed for this long at a stretch.
const REPLAY_SLICE: Duration = Duration::from_millis(15);

impl Session {
    /// Does one slice of the way to the target.
    pub fn travel(&mut self, slice: Duration) -> Result<(), EngineError> {
        let Some(target) = self.target else { return Ok(()) };
        if target < self.generation {
            return self.retreat(self.generation - target, slice).map(drop);
        }
        let left = target - self.generation;
        let left_at_next_stop = if self.is_replaying() && left > WAYPOINT { WAYPOINT } else { 0 };
        self.advance(left - left_at_next_stop, slice)?;
        if self.generation >= target && !self.has_event_due() {
            self.target = None;
        }
        Ok(())
    }

    /// Makes the generation that has been reached the target. Its events are still replayed.
    pub fn stop(&mut self) {
        self.target = self.target.map(|_| self.generation);
    }

    /// Gives up a jump after an error, without trying this generation's events again.
    pub fn halt(&mut self) {
        self.target = None;
    }

    pub fn is_replaying(&self) -> bool {
        self.target.is_some_and(|target| target < self.history.timeline().furthest)
    }

    /// No later generation has been seen, and every change has been made.
    pub fn is_on_new_ground(&self) -> bool {
        let timeline = self.history.timeline();
        self.generation >= timeline.furthest && self.applied == timeline.events.len()
    }

    /// Sets out for a generation, from here or from a checkpoint if that is nearer.
    pub(super) fn go_to(&mut self, generation: u64) -> Result<(), EngineError> {
        if generation > GENERATION_LIMIT {
            return Err(EngineError::GenerationLimit);
        }
        if generation < self.history.first_generation() && self.can_precede_history() {
            return self.restart((self.history.timeline().origin.clone(), 0), generation);
        }
        let generation = generation.max(self.history.first_generation());
        let has_nearer_base = || self.base_before(generation).0.generation() > self.generation + WAYPOINT;
        if self.is_broken
            || generation < self.generation
            || (generation > self.generation + WAYPOINT && has_nearer_base())
        {
            return self.restart(self.base_before(generation), generation);
        }
        self.target = Some(generation);
        Ok(())
    }

    /// Goes on from the checkpoint that a timeline was recovered with, if it has one.
    pub(super) fn take_short_cut(&mut self) -> Result<(), EngineError> {
        if self.history.adopt_short_cut() { self.go_to(self.place()) } else { Ok(()) }
    }

    /// The base from which to reach a generation, with room for a run-up.
    pub(super) fn base_before(&self, generation: u64) -> (Base, usize) {
        let lead = if self.tracer.tracing == Tracing::Close { RUN_UP } else { 0 };
        self.history.base_for(generation.saturating_sub(lead).max(self.history.first_generation()))
    }

    /// Goes back to a base that has had `applied` events, and sets out from there.
    pub(super) fn restart(&mut self, (base, applied): (Base, usize), target: u64) -> Result<(), EngineError> {
        if self.is_broken {
            self.universe = Universe::start(&base.start, self.universe.options())?;
        } else {
            self.universe.restore(&base.start)?;
        }
        // They were told the first time round.
        self.universe.take_notices();
        self.note_restart(&base.start, applied, target);
        Ok(())
    }

    pub(super) fn note_restart(&mut self, start: &Start, applied: usize, target: u64) {
        (self.generation, self.applied, self.target) = (self.universe.generation(), applied, Some(target));
        (self.is_broken, self.replay_cost) = (false, Duration::ZERO);
        self.revision += 1;
        self.restart_trace(start, target);
    }

    fn has_event_due(&self) -> bool {
        self.history.timeline().events.get(self.applied).is_some_and(|event| event.generation <= self.generation)
    }

    /// Does one slice of work towards `most` more generations, replaying recorded changes. Returns how many it did.
    pub(super) fn advance(&mut self, most: u64, slice: Duration) -> Result<u64, EngineError> {
        let (began, before) = (Instant::now(), self.generation);
        self.reversal = None;
        let next_event = self.history.timeline().events.get(self.applied);
        let most = next_event.map_or(most, |event| most.min(event.generation.saturating_sub(before)));
        let next_paste = self.history.timeline().pastes.next_after(before);
        let most = next_paste.map_or(most, |generation| most.min(generation - before));
        // It runs up to the last generation exactly, and then meets the engine's own refusal.
        let most = most.min((GENERATION_LIMIT - before).max(1));
        let (most, slice) = self.limits_for_trace(most, slice);
        if most > 0 {
            let worked = self.universe.work(most, slice);
            if !matches!(worked, Err(EngineError::DeviceLost(_))) {
                self.generation = self.universe.generation();
                self.history.note_furthest(self.generation);
                self.revision += u64::from(self.generation != before);
            }
            worked?;
        }
        if next_paste == Some(self.generation) {
            self.paste()?;
        }
        let replay_began = Instant::now();
        while self.has_event_due() && replay_began.elapsed() < REPLAY_SLICE {
            self.history.timeline().events[self.applied].change.apply(&mut self.universe)?;
            self.applied += 1;
            self.revision += 1;
        }
        if self.has_event_due() && self.target.is_none() {
            self.target = Some(self.generation);
        }
        self.replay_cost += began.elapsed();
        self.notices.extend(self.universe.take_notices());
        if self.generation > before {
            self.trace(began.elapsed())?;
        }
        Ok(self.generation - before)
    }

    /// Lands the script's pastes for the generation that has just been reached.
    fn paste(&mut self) -> Result<(), EngineError> {
        let edits = self.history.timeline().pastes.edits_at(self.generation);
        // A generation is never seen without all of its pastes.
        edits.iter().try_for_each(|edit| self.universe.edit(edit)).inspect_err(|_| self.break_down())
    }
}
