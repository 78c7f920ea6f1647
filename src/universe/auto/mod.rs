//! The engine that holds the universe, and under `auto` its rivals. See `docs/engines.md`.
//!
//! The leader works on the caller's thread. A rival gets a copy of its cells, runs towards the same generation on
//! another thread, and takes over if it proves faster. `selector` makes the decisions, and this file carries them out.

mod pace;
mod selector;
#[cfg(test)]
mod tests;
mod turn;

use std::mem;
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use self::selector::{Adapter, CATCH_UP_SECONDS, Order, Presence, Selector, Situation};
use self::turn::{Course, SLICE, Turn, timed_work};
use super::engines;
use super::options::Options;
use crate::cores;
use crate::engine::{Engine, EngineKind};
use crate::gpu::Gpu;
use crate::life::{EngineError, Pattern, Rect, Rule, Start};

/// When this many times more or fewer generations are asked for at once, what was measured no longer holds.
const STEP_JUMP: u64 = 16;
/// The leader's time between decisions.
const DECISION_SECONDS: f64 = 0.001;
/// Roughly how fast a tile engine's cells are copied out.
const SNAPSHOT_BYTES_A_SECOND: f64 = 600e6;
/// What a tile engine may grow by, to be restored in place rather than give way to HashLife.
const SPARE_BYTES: u64 = 16 << 20;

/// HashLife has this long to show that it can stand in for an engine that ran out of memory, at this share of its speed.
/// Chaos that fills the tiles would fill HashLife soon after, but at a crawl, so it is better to say so.
const PROBATION_SECONDS: f64 = 2.0;
const PROBATION_SPEED: f64 = 0.25;

pub struct Race {
    pub leader: Box<dyn Engine>,
    pub rule: Rule,
    pub options: Options,
    rivals: Vec<Rival>,
    selector: Selector,
    /// Where the caller is heading, and how many generations it asked for to get there.
    goal: u64,
    step: u64,
    decided_at: f64,
    /// What the last copy of HashLife's cells took.
    transfer_seconds: f64,
    opening: Opening,
    /// The generation at which engines could not go on, and which.
    stuck: (u64, Vec<EngineKind>),
    /// The error that made another engine hand over, and the generations a second that HashLife must do in its place.
    probation: Option<(EngineError, f64)>,
}

struct Rival {
    kind: EngineKind,
    /// While it is not taking a turn.
    engine: Option<Box<dyn Engine>>,
    turn: Option<Turn>,
    /// It holds this universe's cells, at some generation.
    is_current: bool,
    /// Its part of the memory budget.
    bytes: u64,
}

enum Opening {
    NotTried,
    UnderWay(JoinHandle<Option<Arc<Gpu>>>),
    Done,
}

impl Rival {
    fn presence(&self) -> Presence {
        match (self.is_current, &self.turn) {
            (false, _) => Presence::Absent,
            (true, None) => Presence::Resting,
            (true, Some(_)) => Presence::Running,
        }
    }

    /// Only HashLife's store is worth keeping for other cells.
    fn retire(&mut self) {
        self.turn.iter().for_each(Turn::stop);
        self.is_current = false;
        self.engine.take_if(|_| self.kind != EngineKind::HashLife);
        if self.turn.is_none() {
            self.bytes = self.engine.as_ref().map_or(0, |engine| engine.bytes());
        }
    }
}

impl Race {
    pub fn start(start: &Start, mut options: Options) -> Result<Self, EngineError> {
        let (began, rule) = (Instant::now(), start.rule().clone());
        engines::supports(options.engine, &rule)?;
        let leader = first_success(engines::ranked(start, &mut options), |kind| {
            let mut engine = engines::build(kind, &rule, &mut options)?;
            engine.restore(start).map(|()| engine)
        })?;
        let rival = |kind| Rival { kind, engine: None, turn: None, is_current: false, bytes: 0 };
        Ok(Self {
            selector: Selector::new(leader.kind()),
            rivals: engines::ALL
                .into_iter()
                .filter(|&kind| engines::supports(kind, &rule).is_ok())
                .map(rival)
                .collect(),
            leader,
            rule,
            options,
            goal: 0,
            step: 0,
            decided_at: 0.0,
            transfer_seconds: began.elapsed().as_secs_f64().min(start.bytes() as f64 / SNAPSHOT_BYTES_A_SECOND * 4.0),
            opening: Opening::NotTried,
            stuck: Default::default(),
            probation: None,
        })
    }

    /// For when the leader's cells or generation have changed under the race.
    pub fn forget(&mut self) {
        self.rivals.iter_mut().for_each(Rival::retire);
        (self.selector, self.decided_at, self.probation) = (Selector::new(self.leader.kind()), 0.0, None);
        self.stuck.1.clear();
        self.leader.set_threads(cores::count());
        self.share_budget();
    }

    /// Goes to another state under the same rule, on the leader if that suits it.
    pub fn restore(&mut self, start: &Start) -> Result<(), EngineError> {
        self.forget();
        let (kinds, leader) = (engines::ranked(start, &mut self.options), self.leader.kind());
        // Tiles that hold the universe now can take another of its size, unless a card is waiting for it.
        if leader != EngineKind::HashLife
            && kinds.first().is_some_and(|&first| first != leader && first != EngineKind::Gpu)
        {
            self.leader.set_budget(self.options.budget(leader).min(self.leader.bytes() + SPARE_BYTES));
            let restored = self.leader.restore(start);
            self.share_budget();
            if restored.is_ok() {
                return Ok(());
            }
        }
        first_success(kinds, |kind| if kind == leader { self.leader.restore(start) } else { self.move_to(kind, start) })
    }

    /// Changes to a rule with the same states and grid, and says whether the leader could.
    pub fn set_rule(&mut self, rule: &Rule) -> bool {
        if !self.leader.set_rule(rule) {
            return false;
        }
        self.rule = rule.clone();
        self.drop_rivals();
        self.forget();
        true
    }

    /// Keeps to one engine from now on, or with [`EngineKind::Auto`] frees the choice again.
    pub fn pin(&mut self, kind: EngineKind) -> Result<(), EngineError> {
        if kind != EngineKind::Auto && kind != self.leader.kind() {
            engines::supports(kind, &self.rule)?;
            let start = self.snapshot()?;
            self.move_to(kind, &Start::Pattern(start))?;
        }
        self.options.engine = kind;
        if kind != EngineKind::Auto {
            self.drop_rivals();
        }
        self.forget();
        Ok(())
    }

    pub fn set_reserved(&mut self, bytes: u64) {
        self.options.reserved = bytes;
        self.share_budget();
    }

    /// Lets go of what only makes a run faster.
    pub fn rest(&mut self) {
        self.drop_rivals();
        if self.leader.kind() == EngineKind::HashLife
            && self.leader.bytes() > SPARE_BYTES
            && let Ok(pattern) = self.snapshot()
            && let Ok(mut fresh) = engines::build(EngineKind::HashLife, &self.rule, &mut self.options)
            && fresh.restore(&Start::Pattern(pattern)).is_ok()
        {
            self.leader = fresh;
        }
        self.forget();
    }

    pub fn release_gpu(&mut self) {
        self.options.gpu = None;
        self.drop_rivals();
        if self.leader.kind() == EngineKind::Gpu
            && let Ok(empty) = engines::build(EngineKind::Cpu, &self.rule, &mut self.options)
        {
            self.leader = empty;
        }
    }

    pub fn snapshot(&mut self) -> Result<Pattern, EngineError> {
        let (cells, generation) = (self.leader.cells(Rect::EVERYWHERE)?, self.leader.generation());
        Ok(Pattern { cells, rule: self.rule.clone(), generation, about: Default::default() })
    }

    /// Works towards `goal` for about `slice`. The leader stops at `stop`, but a rival may take over from beyond it.
    pub fn work(&mut self, goal: u64, stop: u64, slice: Duration) -> Result<(), EngineError> {
        let generation = self.leader.generation();
        if self.options.engine != EngineKind::Auto {
            return self.leader.work(stop - generation, slice).map(drop);
        }
        if mem::replace(&mut self.goal, goal) != goal {
            let (old, new) = (mem::replace(&mut self.step, goal - generation), goal - generation);
            if old.max(new) / old.min(new).max(1) >= STEP_JUMP {
                self.forget();
            }
        }
        if let Some((error, least_rate)) = self.probation.take_if(|_| self.selector.seconds() > PROBATION_SECONDS)
            && self.selector.rate(self.leader.kind()).is_some_and(|rate| rate < least_rate)
        {
            return Err(error);
        }
        let running = self.rivals.iter().filter(|rival| rival.turn.is_some()).count();
        let course = Course { goal: stop, step: u64::MAX, threads: cores::count().saturating_sub(running).max(1) };
        // Early on, and while racing, a decision is due often.
        let patience =
            if running > 0 { SLICE } else { Duration::from_secs_f64(self.selector.seconds() / 8.0).max(SLICE / 3) };
        match timed_work(&mut *self.leader, course, slice.min(patience)) {
            Ok(timing) => self.selector.record(self.leader.kind(), timing, cores::count()),
            Err(error) => return self.hand_over(error),
        }
        if self.selector.seconds() >= self.decided_at + DECISION_SECONDS {
            self.decided_at = self.selector.seconds();
            (0..self.rivals.len()).for_each(|rival| self.direct(rival));
            self.share_budget();
        }
        Ok(())
    }

    fn adapter(&mut self) -> Adapter {
        if matches!(&self.opening, Opening::UnderWay(thread) if thread.is_finished())
            && let Opening::UnderWay(thread) = mem::replace(&mut self.opening, Opening::Done)
        {
            self.options.gpu = thread.join().ok().flatten();
        }
        match (&self.options.gpu, &self.opening) {
            (Some(gpu), _) if gpu.is_software() => Adapter::Software,
            (Some(_), _) => Adapter::Card,
            (None, Opening::NotTried) => Adapter::Unopened,
            (None, _) => Adapter::Missing,
        }
    }

    /// Takes in what a rival has done, and carries out the selector's order for it.
    fn direct(&mut self, index: usize) {
        let rival = &mut self.rivals[index];
        let (kind, has_ended) = (rival.kind, rival.turn.as_ref().is_some_and(Turn::has_ended));
        for timing in rival.turn.iter().flat_map(Turn::take_timings).filter(|_| rival.is_current) {
            self.selector.record(kind, timing, cores::count());
        }
        if let Some(turn) = rival.turn.take_if(|_| has_ended) {
            rival.engine = turn.join();
            if rival.engine.is_none() || !rival.is_current {
                rival.retire();
            }
        }
        let presence = rival.presence();
        if kind == self.leader.kind() || (presence == Presence::Absent && rival.turn.is_some()) {
            return;
        }
        let copying = self.leader.snapshot_bytes().map(|bytes| bytes as f64 / SNAPSHOT_BYTES_A_SECOND);
        let transfer_seconds = copying.unwrap_or(self.transfer_seconds);
        let situation = Situation { goal: self.goal, cores: cores::count(), adapter: self.adapter(), transfer_seconds };
        match self.selector.order(kind, presence, &situation) {
            None => {}
            Some(Order::Start(most_bytes)) => {
                let began = Instant::now();
                let Ok(pattern) = self.snapshot() else { return };
                self.transfer_seconds = began.elapsed().as_secs_f64();
                self.start_turn(index, Some((Start::Pattern(pattern), most_bytes)));
            }
            Some(Order::Resume) => self.start_turn(index, None),
            Some(Order::Rest) => self.rivals[index].turn.iter().for_each(Turn::stop),
            Some(Order::Drop) => self.rivals[index].retire(),
            Some(Order::Lead) => self.catch_up(index),
            Some(Order::OpenGpu) => {
                let mut options = self.options.clone();
                let thread = thread::Builder::new().name("rival".into()).spawn(move || options.open_gpu().ok());
                self.opening = thread.map_or(Opening::Done, Opening::UnderWay);
            }
        }
    }

    /// `fresh` are new cells, and the most bytes that they may take.
    fn start_turn(&mut self, index: usize, fresh: Option<(Start, u64)>) {
        let held = self.leader.bytes() + self.rivals.iter().map(|rival| rival.bytes).sum::<u64>();
        let (rival, rule, mut options) = (&mut self.rivals[index], self.rule.clone(), self.options.clone());
        let (kind, engine, budget) = (rival.kind, rival.engine.take(), options.budget(rival.kind));
        // Half of what nobody holds, so that the leader can grow too.
        let own = engine.as_ref().map_or(0, |engine| engine.bytes());
        let bytes = (budget.saturating_sub(held - rival.bytes) / 2).max(own);
        let threads = cores::count().saturating_sub(self.leader.useful_threads()).max(1);
        let prepare = move || {
            let mut engine = engine.map_or_else(|| engines::build(kind, &rule, &mut options), Ok)?;
            if let Some((start, most_bytes)) = fresh {
                engine.set_threads(threads);
                engine.set_budget(bytes.min(most_bytes));
                engine.restore(&start)?;
            }
            engine.set_budget(bytes);
            Ok(engine)
        };
        rival.turn = Turn::start(prepare, Course { goal: self.goal, step: self.step, threads });
        (rival.is_current, rival.bytes) = (rival.turn.is_some(), bytes);
    }

    /// Makes a resting rival the leader, once it has come at least as far.
    fn catch_up(&mut self, index: usize) {
        let (goal, rival) = (self.leader.generation(), &mut self.rivals[index]);
        let Some(mut engine) = rival.engine.take() else { return };
        if engine.generation() < goal {
            let (course, slice) =
                (Course { goal, step: self.step, threads: cores::count() }, Duration::from_secs_f64(CATCH_UP_SECONDS));
            let Ok(timing) = timed_work(&mut *engine, course, slice) else { return rival.retire() };
            self.selector.record(rival.kind, timing, cores::count());
        }
        if (goal..=self.goal).contains(&engine.generation()) {
            self.promote(engine, true);
        } else {
            rival.engine = Some(engine);
        }
    }

    /// The old leader becomes a rival, which `is_current` if it holds the same universe.
    fn promote(&mut self, engine: Box<dyn Engine>, is_current: bool) {
        let mut old = Some(mem::replace(&mut self.leader, engine));
        for rival in &mut self.rivals {
            if let Some(old) = old.take_if(|old| old.kind() == rival.kind) {
                (rival.bytes, rival.engine, rival.is_current) = (old.bytes(), Some(old), is_current);
            } else if rival.kind == self.leader.kind() {
                (rival.bytes, rival.is_current) = (0, false);
            }
        }
        self.selector.set_leader(self.leader.kind());
    }

    fn move_to(&mut self, kind: EngineKind, start: &Start) -> Result<(), EngineError> {
        let rival = self.rivals.iter_mut().find(|rival| rival.kind == kind);
        let kept = rival.and_then(|rival| {
            rival.is_current = false;
            rival.turn.take().map_or(rival.engine.take(), Turn::join)
        });
        let mut engine = kept.map_or_else(|| engines::build(kind, &self.rule, &mut self.options), Ok)?;
        engine.set_budget(self.options.budget(kind));
        engine.restore(start)?;
        self.promote(engine, false);
        self.forget();
        Ok(())
    }

    /// The leader cannot go on. Frees its rivals' memory if they hold any, and otherwise tries another engine.
    fn hand_over(&mut self, error: EngineError) -> Result<(), EngineError> {
        let (failed, generation) = (self.leader.kind(), self.leader.generation());
        let is_full = matches!(error, EngineError::MemoryBudget { .. } | EngineError::TooLarge(_));
        if is_full && self.rivals.iter().any(|rival| rival.bytes > 0) {
            self.drop_rivals();
            return Ok(());
        }
        let mut stuck = mem::take(&mut self.stuck.1);
        stuck.retain(|_| self.stuck.0 == generation);
        stuck.push(failed);
        let helps = |kind: &EngineKind| match error {
            // Only HashLife goes right up to the coordinate limit.
            EngineError::CoordinateLimit => *kind == EngineKind::HashLife,
            EngineError::Unsupported(_) => true,
            _ => is_full,
        };
        let others: Vec<_> =
            self.rivals.iter().map(|rival| rival.kind).filter(|kind| !stuck.contains(kind)).filter(helps).collect();
        let rate = self.selector.rate(failed).filter(|_| is_full && failed != EngineKind::HashLife);
        let start = (!others.is_empty()).then(|| self.snapshot().ok()).flatten().map(Start::Pattern);
        if start.is_none_or(|start| !others.into_iter().any(|kind| self.move_to(kind, &start).is_ok())) {
            return Err(error);
        }
        if let (EngineError::Unsupported(_), Some(gpu)) = (&error, &self.options.gpu) {
            gpu.warn(format!("using the CPU, because {error}"));
        }
        self.drop_rivals();
        (self.stuck, self.probation) = ((generation, stuck), rate.map(|rate| (error, rate * PROBATION_SPEED)));
        Ok(())
    }

    fn drop_rivals(&mut self) {
        for rival in &mut self.rivals {
            rival.turn.take().map(Turn::join);
            (rival.engine, rival.is_current, rival.bytes) = (None, false, 0);
        }
        self.share_budget();
    }

    fn share_budget(&mut self) {
        let others = self.rivals.iter().map(|rival| rival.bytes).sum();
        let budget = self.options.budget(self.leader.kind());
        self.leader.set_budget(budget.saturating_sub(others).max(self.leader.bytes().min(budget)));
    }
}

impl Drop for Race {
    /// A thread must not be inside a graphics driver when the process ends. The others end by themselves.
    fn drop(&mut self) {
        self.rivals.iter_mut().for_each(Rival::retire);
        let gpu = self.rivals.iter_mut().find(|rival| rival.kind == EngineKind::Gpu);
        gpu.and_then(|rival| rival.turn.take()).map(Turn::join);
        if let Opening::UnderWay(thread) = mem::replace(&mut self.opening, Opening::Done) {
            thread.join().ok();
        }
    }
}

/// If all fail, the error is that of the first.
fn first_success<T>(
    kinds: Vec<EngineKind>,
    mut attempt: impl FnMut(EngineKind) -> Result<T, EngineError>,
) -> Result<T, EngineError> {
    let mut first_error = None;
    let found =
        kinds.into_iter().find_map(|kind| attempt(kind).map_err(|error| _ = first_error.get_or_insert(error)).ok());
    found.ok_or_else(|| first_error.unwrap_or_else(|| EngineError::Unsupported("no engine runs this rule".into())))
}
