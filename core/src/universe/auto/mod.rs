//! The engine that holds the universe, and under `auto` its rivals. See `docs/architecture/engines.md`.
//!
//! The leader works on the caller's thread. A rival gets a copy of its cells, runs towards the same generation on
//! another thread, and takes over if it proves faster. `selector` gives the orders, and `rivals` carries them out.

mod pace;
mod rival_thread;
mod rivals;
mod selector;
mod standings;
#[cfg(test)]
mod tests;
mod verdict;

use std::mem;
use std::time::{Duration, Instant};

use self::rival_thread::{Assignment, SLICE};
use self::rivals::{AdapterSearch, Rival};
use self::standings::Standings;
use super::engines;
use super::options::Options;
use crate::engine::{Engine, EngineKind};
use crate::life::{EngineError, Pattern, Rect, Rule, Start};
use crate::threads;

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
    standings: Standings,
    /// Where the caller is heading, and how many generations it asked for to get there.
    goal: u64,
    step: u64,
    /// The leader's seconds at the last decision.
    decided_at: f64,
    /// What the last copy of HashLife's cells took.
    transfer_seconds: f64,
    adapter_search: AdapterSearch,
    /// What the user has yet to be told about a change of engine.
    warning: Option<String>,
    /// The generation at which engines could not go on, and which.
    stuck: (u64, Vec<EngineKind>),
    /// The error that made another engine hand over, and the generations a second that HashLife must do in its place.
    probation: Option<(EngineError, f64)>,
}

impl Race {
    pub fn start(start: &Start, mut options: Options) -> Result<Self, EngineError> {
        let (began, rule) = (Instant::now(), start.rule().clone());
        engines::supports(options.engine, &rule)?;
        let leader = first_success(engines::ranked(start, &mut options), |kind| {
            let mut engine = engines::build(kind, &rule, &mut options)?;
            engine.restore(start).map(|()| engine)
        })?;
        Ok(Self {
            standings: Standings::new(leader.kind(), threads::budget()),
            rivals: engines::ALL
                .into_iter()
                .filter(|&kind| engines::supports(kind, &rule).is_ok())
                .map(Rival::new)
                .collect(),
            leader,
            rule,
            options,
            goal: 0,
            step: 0,
            decided_at: 0.0,
            transfer_seconds: began.elapsed().as_secs_f64().min(start.bytes() as f64 / SNAPSHOT_BYTES_A_SECOND * 4.0),
            adapter_search: AdapterSearch::NotBegun,
            warning: None,
            stuck: Default::default(),
            probation: None,
        })
    }

    /// For when the leader's cells or generation have changed under the race.
    pub fn forget(&mut self) {
        self.rivals.iter_mut().for_each(Rival::retire);
        self.standings = Standings::new(self.leader.kind(), threads::budget());
        (self.decided_at, self.probation) = (0.0, None);
        self.stuck.1.clear();
        self.leader.set_threads(threads::budget());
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

    pub fn take_warning(&mut self) -> Option<String> {
        self.warning.take()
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
            let new = goal - generation;
            let old = mem::replace(&mut self.step, new);
            if old.max(new) / old.min(new).max(1) >= STEP_JUMP {
                self.forget();
            }
        }
        if let Some((error, least_rate)) = self.probation.take_if(|_| self.standings.seconds > PROBATION_SECONDS)
            && self.standings.of(self.leader.kind()).rate().is_some_and(|rate| rate < least_rate)
        {
            return Err(error);
        }
        let rival_threads = self.busy_rival_threads();
        let threads = self.standings.cores.saturating_sub(rival_threads).max(1);
        // Early on, and while racing, a decision is due often.
        let unhurried = Duration::from_secs_f64(self.standings.seconds / 8.0).max(SLICE / 3);
        let patience = if rival_threads > 0 { SLICE } else { unhurried };
        let assignment = Assignment { goal: stop, step: u64::MAX, threads };
        match assignment.work(&mut *self.leader, slice.min(patience)) {
            Ok(timing) => self.standings.record(self.leader.kind(), timing),
            Err(error) => return self.hand_over(error),
        }
        if self.standings.seconds >= self.decided_at + DECISION_SECONDS {
            self.decided_at = self.standings.seconds;
            (0..self.rivals.len()).for_each(|rival| self.direct(rival));
            self.share_budget();
        }
        Ok(())
    }

    fn move_to(&mut self, kind: EngineKind, start: &Start) -> Result<(), EngineError> {
        let rival = self.rivals.iter_mut().find(|rival| rival.kind == kind);
        let kept = rival.and_then(Rival::take_engine);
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
        let rate = self.standings.of(failed).rate().filter(|_| is_full && failed != EngineKind::HashLife);
        if others.is_empty() {
            return Err(error);
        }
        let Ok(start) = self.snapshot().map(Start::Pattern) else { return Err(error) };
        if !others.into_iter().any(|kind| self.move_to(kind, &start).is_ok()) {
            return Err(error);
        }
        if matches!(error, EngineError::Unsupported(_)) {
            self.warning = Some(format!("using the CPU, because {error}"));
        }
        self.drop_rivals();
        (self.stuck, self.probation) = ((generation, stuck), rate.map(|rate| (error, rate * PROBATION_SPEED)));
        Ok(())
    }

    fn share_budget(&mut self) {
        let others = self.rivals.iter().map(|rival| rival.bytes).sum();
        let budget = self.options.budget(self.leader.kind());
        self.leader.set_budget(budget.saturating_sub(others).max(self.leader.bytes().min(budget)));
    }
}

/// If all fail, the error is that of the first.
fn first_success<T>(
    kinds: Vec<EngineKind>,
    mut attempt: impl FnMut(EngineKind) -> Result<T, EngineError>,
) -> Result<T, EngineError> {
    let mut first_error = None;
    for kind in kinds {
        match attempt(kind) {
            Ok(found) => return Ok(found),
            Err(error) => first_error = first_error.or(Some(error)),
        }
    }
    Err(first_error.unwrap_or_else(|| EngineError::Unsupported("no engine runs this rule".into())))
}
