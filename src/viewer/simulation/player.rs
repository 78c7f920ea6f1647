//! A universe kept in step with its history.

use std::time::{Duration, Instant};

use super::capture::Capture;
use crate::engine::EngineKind;
use crate::life::{EngineError, GENERATION_LIMIT, Pattern, Rect};
use crate::text::grouped;
use crate::universe::{Options, Universe};
use crate::viewer::editing::Operation;
use crate::viewer::history::{Base, Direction, History, Id, Timeline};

/// The longest that the engine works before commands are looked at.
pub const SLICE: Duration = Duration::from_millis(15);
/// Checkpoints take at most one part in this many of the engine's time.
const CHECKPOINT_SHARE: u32 = 25;
/// A guess at how fast a universe is copied, until that has been measured.
const CAPTURE_BYTES_A_SECOND: f64 = 1e9;
/// A replay this short is not worth a checkpoint.
const SHORT_REPLAY: Duration = Duration::from_millis(60);
/// A replay leaves a checkpoint this many generations short of its target, for the next steps back.
const WAYPOINT: u64 = 32;
/// Generations before a jump's target that leave their heat and trails in its picture.
const RUN_UP: [u64; 7] = [16, 12, 8, 6, 4, 2, 1];

pub struct Player {
    pub universe: Universe,
    pub history: History,
    /// Kept apart from the universe's, which a lost device takes with it.
    generation: u64,
    /// How many of the timeline's events the universe has had.
    applied: usize,
    /// The generation that a jump is on its way to.
    target: Option<u64>,
    /// The universe cannot be trusted, and must be rebuilt from history.
    broken: bool,
    /// How long a replay from the last checkpoint would take.
    replay_cost: Duration,
    /// What the last checkpoint cost, and the bytes that the engine held.
    last_capture: (Duration, u64),
    /// Counts the changes to the cells.
    pub revision: u64,
    /// Whether a jump stops at a few generations before its target, so that they can be painted.
    pub run_up: bool,
    /// The last that has been, in this jump.
    run_up_from: Option<u64>,
    pub notices: Vec<String>,
}

impl Player {
    pub fn new(timeline: Timeline, generation: u64, options: &Options, budget: u64) -> Result<Self, EngineError> {
        let mut universe = Universe::start(&timeline.origin.start, options)?;
        Ok(Self {
            notices: universe.take_notices(),
            generation: universe.generation(),
            universe,
            history: History::new(timeline, budget),
            applied: 0,
            target: Some(generation),
            broken: false,
            replay_cost: Duration::ZERO,
            last_capture: (Duration::ZERO, 0),
            revision: 0,
            run_up: false,
            run_up_from: None,
        })
    }

    pub fn generation(&self) -> u64 {
        self.generation
    }

    pub fn target(&self) -> Option<u64> {
        self.target
    }

    /// The generation that the user has asked for, whether or not it is reached.
    pub fn place(&self) -> u64 {
        self.target.unwrap_or(self.generation)
    }

    pub fn is_broken(&self) -> bool {
        self.broken
    }

    pub fn break_down(&mut self) {
        self.broken = true;
    }

    /// The timeline, and the last edit that the universe has had.
    pub fn version(&self) -> (Id, Option<Id>) {
        (self.history.timeline().id, self.history.timeline().last_edit(self.applied))
    }

    pub fn replace(&mut self, label: &'static str, timeline: Timeline, generation: u64) -> Result<(), EngineError> {
        let mut universe = Universe::start(&timeline.origin.start, self.universe.options())?;
        self.notices.extend(universe.take_notices());
        self.history.replace(label, self.place(), timeline);
        self.universe = universe;
        self.restarted(0, generation);
        self.trim();
        Ok(())
    }

    fn restarted(&mut self, applied: usize, target: u64) {
        (self.generation, self.applied, self.target) = (self.universe.generation(), applied, Some(target));
        (self.broken, self.replay_cost) = (false, Duration::ZERO);
        self.revision += 1;
        self.run_up_from = None;
    }

    fn restart(&mut self, (base, applied): (Base, usize), target: u64) -> Result<(), EngineError> {
        if self.broken {
            self.universe = Universe::start(&base.start, self.universe.options())?;
        } else {
            self.universe.restore(&base.start)?;
        }
        // They were told the first time round.
        self.universe.take_notices();
        self.restarted(applied, target);
        Ok(())
    }

    /// Sets out for a generation, from here or from a checkpoint if that is nearer.
    pub fn go_to(&mut self, generation: u64) -> Result<(), EngineError> {
        if generation > GENERATION_LIMIT {
            return Err(EngineError::GenerationLimit);
        }
        let generation = generation.max(self.history.timeline().origin.generation());
        let base = self.base_before(generation);
        if self.broken || generation < self.generation || base.0.generation() > self.generation + WAYPOINT {
            return self.restart(base, generation);
        }
        // A short way on from here, the pictures already have their past.
        self.run_up_from = Some(self.generation).filter(|&here| generation - here < RUN_UP[0]);
        self.target = Some(generation);
        Ok(())
    }

    fn base_before(&self, generation: u64) -> (Base, usize) {
        let lead = if self.run_up { RUN_UP[0] } else { 0 };
        self.history.base_for(generation.saturating_sub(lead).max(self.history.timeline().origin.generation()))
    }

    /// Comes to the present again by way of a run-up. If it is racing on anyway, it goes on instead.
    pub fn take_a_run_up(&mut self, is_racing: bool) -> Result<(), EngineError> {
        if is_racing {
            return self.go_to((self.generation + RUN_UP[0]).min(GENERATION_LIMIT));
        }
        self.remember_present();
        self.restart(self.base_before(self.generation), self.generation)
    }

    /// Whether this generation is one of a run-up that has not been painted, and if so whether it is the first.
    pub fn next_of_run_up(&mut self) -> Option<bool> {
        let left = self.target.filter(|_| self.run_up && !self.has_event_due())?.checked_sub(self.generation)?;
        let is_first = self.run_up_from.is_none();
        let is_due = if is_first { left <= RUN_UP[0] } else { RUN_UP.contains(&left) };
        (is_due && self.run_up_from.replace(self.generation) != Some(self.generation)).then_some(is_first)
    }

    pub fn stop(&mut self) {
        self.target = self.target.map(|_| self.generation);
    }

    /// Gives up a jump after an error, without trying this generation's events again.
    pub fn halt(&mut self) {
        self.target = None;
    }

    pub fn reset(&mut self) -> Result<(), EngineError> {
        let (first, place) = (self.history.timeline().origin.generation(), self.place());
        self.restart(self.history.base_for(first), first)?;
        self.history.reset(place);
        Ok(())
    }

    /// Returns where a moved selection now is.
    pub fn step_history(&mut self, direction: Direction) -> Result<Option<Rect>, EngineError> {
        let Some((generation, selection)) = self.history.step(direction, self.place()) else { return Ok(None) };
        let is_here = generation == self.generation;
        let restarted = self.restart(
            if is_here { self.history.base_for(generation) } else { self.base_before(generation) },
            generation,
        );
        // An edit is undone under the heat and trails that are there.
        self.run_up &= !is_here;
        restarted.map(|()| selection).inspect_err(|_| {
            let back = if direction == Direction::Undo { Direction::Redo } else { Direction::Undo };
            self.history.step(back, generation);
        })
    }

    pub fn pin(&mut self, engine: EngineKind) -> Result<(), EngineError> {
        self.universe.pin(engine)?;
        self.revision += 1;
        Ok(())
    }

    pub fn operate(&mut self, operation: &Operation) -> Result<(), EngineError> {
        let began = Instant::now();
        let changes = operation.changes(&mut self.universe, &mut self.notices)?;
        if changes.is_empty() {
            return Ok(());
        }
        // The state before this edit can stand in for the earlier ones, and this one can still be undone.
        if self.history.is_crowded()
            && !self.history.continues(operation.gesture(), self.applied)
            && let Ok(pattern) = self.universe.snapshot()
        {
            self.history.add_checkpoint(pattern, self.applied);
        }
        for (done, change) in changes.iter().enumerate() {
            if let Err(error) = change.apply(&mut self.universe) {
                if done > 0 || !change.is_all_or_nothing() {
                    self.break_down();
                    self.go_to(self.generation)?;
                }
                return Err(error);
            }
        }
        self.history.record(operation.label(), operation.gesture(), (self.generation, self.applied), changes);
        self.applied = self.history.timeline().events.len();
        self.worked_since(began);
        self.trim();
        Ok(())
    }

    /// Does one slice of a jump.
    pub fn travel(&mut self) -> Result<(), EngineError> {
        let Some(target) = self.target else { return Ok(()) };
        let left = target.saturating_sub(self.generation);
        let mut stops =
            self.is_replaying().then_some(WAYPOINT).into_iter().chain(RUN_UP.into_iter().filter(|_| self.run_up));
        self.advance(left - stops.find(|&stop| stop < left).unwrap_or(0), SLICE)?;
        if self.generation >= target && !self.has_event_due() {
            self.target = None;
        }
        Ok(())
    }

    pub fn is_replaying(&self) -> bool {
        self.target.is_some_and(|target| target < self.history.timeline().furthest)
    }

    /// No later generation has been seen, and every change has been made.
    pub fn is_on_new_ground(&self) -> bool {
        let timeline = self.history.timeline();
        self.generation >= timeline.furthest && self.applied == timeline.events.len()
    }

    pub fn has_event_due(&self) -> bool {
        self.history.timeline().events.get(self.applied).is_some_and(|event| event.generation <= self.generation)
    }

    /// Does one slice of work towards `most` more generations, replaying recorded changes. Returns how many it did.
    pub fn advance(&mut self, most: u64, slice: Duration) -> Result<u64, EngineError> {
        let began = Instant::now();
        let next_event = self.history.timeline().events.get(self.applied);
        let most = next_event.map_or(most, |event| most.min(event.generation.saturating_sub(self.generation)));
        // Up to the last generation exactly, and then the engine's own refusal.
        let most = most.min((GENERATION_LIMIT - self.generation).max(1));
        let before = self.generation;
        if most > 0 {
            let worked = self.universe.work(most, slice);
            if !matches!(worked, Err(EngineError::DeviceLost(_))) {
                self.generation = self.universe.generation();
                self.history.note_furthest(self.generation);
                self.revision += u64::from(self.generation != before);
            }
            worked?;
        }
        let replay_began = Instant::now();
        while self.has_event_due() && replay_began.elapsed() < SLICE {
            self.history.timeline().events[self.applied].change.apply(&mut self.universe)?;
            self.applied += 1;
            self.revision += 1;
        }
        if self.has_event_due() && self.target.is_none() {
            self.target = Some(self.generation);
        }
        self.replay_cost += began.elapsed();
        self.notices.extend(self.universe.take_notices());
        Ok(self.generation - before)
    }

    fn worked_since(&mut self, began: Instant) {
        self.replay_cost += began.elapsed();
        self.revision += 1;
        self.notices.extend(self.universe.take_notices());
    }

    pub fn capture(&mut self, area: Rect) -> Result<Capture, EngineError> {
        Capture::begin(&mut self.universe, area)
    }

    fn capture_cost(&self) -> Duration {
        let ((cost, then), now) = (self.last_capture, self.universe.bytes());
        let growth = Duration::from_secs_f64(now.saturating_sub(then) as f64 / CAPTURE_BYTES_A_SECOND);
        cost.mul_f64(now.min(then) as f64 / then.max(1) as f64) + growth
    }

    /// Time at rest is free, and a checkpoint there makes the edits that follow quick to undo.
    pub fn wants_checkpoint(&self, running: bool) -> bool {
        let at_rest = !running && self.target.is_none();
        let at_waypoint = self.is_replaying() && self.target == Some(self.generation + WAYPOINT);
        let share = if at_waypoint || at_rest { 2 } else { CHECKPOINT_SHARE };
        let worthwhile = self.replay_cost >= SHORT_REPLAY.max(self.capture_cost() * share);
        let fits = self.history.has_room_for(self.universe.snapshot_bytes().unwrap_or(0));
        !self.broken && worthwhile && fits
    }

    /// Takes a checkpoint before leaving this state, if that is quick and coming back would not be.
    pub fn remember_present(&mut self) {
        let cost = self.capture_cost();
        if !self.broken && cost < 2 * SHORT_REPLAY && self.replay_cost > SHORT_REPLAY.max(2 * cost) {
            let began = Instant::now();
            let pattern = self.universe.snapshot().ok();
            self.keep_checkpoint(pattern, began.elapsed());
        }
    }

    /// `pattern` is the universe as it is now, or `None` if it could not be read. History does without.
    pub fn keep_checkpoint(&mut self, pattern: Option<Pattern>, cost: Duration) {
        self.last_capture = (cost, self.universe.bytes());
        self.replay_cost = Duration::ZERO;
        if let Some(pattern) = pattern {
            self.history.add_checkpoint(pattern, self.applied);
            self.trim();
        }
    }

    pub fn trim(&mut self) {
        if self.history.trim(self.generation, &mut self.applied) {
            let first = grouped(&self.history.timeline().origin.generation());
            let depth = self.history.undo_depth();
            self.notices.push(format!(
                "History has filled its memory budget. It reaches back to generation {first}, with {depth} steps of undo."
            ));
        }
    }
}
