//! Advances the tiles: chooses each pass's kernel, cuts passes into submissions, and looks at the tiles in time.

use std::sync::Arc;
use std::time::{Duration, Instant};

use lifescope_core::engine::Engine;
use lifescope_core::life::{EngineError, GENERATION_LIMIT, Logic};

use super::GpuEngine;
use super::glue::Glue;
use super::passes::{MAX_SLICES, Pass, Passes, Slice};
use super::planner::Planner;
use super::stats::Stats;
use super::throttle::{Throttle, Work, patience};
use super::wide::WideStepper;
use crate::gpu::device::{Gpu, Shape, Steps, Tuning};

/// Up to this many slots, on a card and in software, listing the awake strips costs more than it can save.
const SMALL_GRID: [u32; 2] = [320, 32];

/// Even an empty tile takes a card a moment.
const LEAST_NEAR_SHARE: f64 = 1.0 / 32.0;

/// What has been asked of the GPU so far.
#[derive(Clone, Copy, Debug, Default)]
pub struct Traffic {
    pub dispatches: u64,
    pub readbacks: u64,
}

pub(super) struct Stepper {
    planner: Planner,
    /// Under a wide rule, it takes the place of all but the throttle.
    pub wide: Option<WideStepper>,
    pub throttle: Throttle,
    passes: Option<Passes>,
    /// None when it must be worked out again.
    glue: Option<Option<Glue>>,
    /// A pass that is partly submitted, and the slot that it has reached.
    unfinished: Option<(Pass, u32)>,
    /// The shape that the changes were made with, and the generation from which they have held.
    changes: Option<(Shape, u64)>,
    /// Of all bands, as last counted. That of a new soup is known without counting.
    pub awake_share: f64,
    pub last_count: u64,
    pub traffic: Traffic,
}

fn wide_stepper(gpu: &Gpu, logic: &Logic) -> Option<WideStepper> {
    if let Logic::Wide(rule) = logic { Some(WideStepper::new(gpu, rule)) } else { None }
}

impl Stepper {
    pub fn new(gpu: &Gpu, logic: Arc<Logic>) -> Self {
        Self {
            wide: wide_stepper(gpu, &logic),
            planner: Planner::new(logic),
            throttle: Throttle::new(gpu),
            passes: None,
            glue: None,
            unfinished: None,
            changes: None,
            awake_share: 0.0,
            last_count: 0,
            traffic: Traffic::default(),
        }
    }

    /// What a pass has written so far lies in the spare texture, and starting again writes all of that anew.
    pub fn abandon_pass(&mut self) {
        self.unfinished = None;
        self.wide.iter_mut().for_each(|wide| wide.abandon_round(false));
    }

    pub fn wake_all(&mut self) {
        self.abandon_pass();
        self.changes = None;
        self.wide.iter_mut().for_each(|wide| wide.abandon_round(true));
        self.throttle.reset_allowance();
    }

    /// Lets go of every bind group, so that an atlas that is replaced is freed at once.
    pub fn release_atlas(&mut self) {
        self.wake_all();
        (self.passes, self.glue) = (None, None);
    }

    pub fn observe(&mut self, stats: &Stats, tiles: usize) {
        self.awake_share = stats.awake_bands as f64 / (32 * tiles.max(1)) as f64;
        self.planner.observe(stats, tiles);
    }

    pub fn set_logic(&mut self, gpu: &Gpu, logic: Arc<Logic>) {
        self.wide = wide_stepper(gpu, &logic);
        self.planner.set_logic(logic);
        self.wake_all();
    }

    pub fn is_forced(&self) -> bool {
        self.planner.is_forced()
    }

    pub fn skip(&mut self, generations: u64) {
        self.last_count += generations;
        self.changes.iter_mut().for_each(|(_, since)| *since += generations);
    }

    /// The generations after which the bands that slept at this one are the same again, unless its changes prove nothing.
    pub fn sleep_period_at(&self, generation: u64) -> Option<u64> {
        let (shape, _) = self.changes.filter(|&(_, since)| since <= generation)?;
        Some(if shape.compares_output() { shape.depth.into() } else { 2 })
    }
}

impl GpuEngine {
    /// Uses these shapes, whatever the adapter and the rule would choose.
    pub fn force(&mut self, tuning: Tuning) {
        self.stepper.planner.force(tuning);
    }

    /// This engine, using the deep kernel even for a run too short to repay compiling it.
    pub fn eager(mut self) -> Self {
        self.stepper.planner.force_deep_kernel();
        self
    }

    /// The shape that steps of this many generations mostly use.
    pub fn shape_for(&self, step: u64) -> Shape {
        let plan = self.stepper.planner.plan(self.gpu(), &self.slots);
        if step < plan.deep.depth.into() { plan.single } else { plan.deep }
    }

    pub fn traffic(&self) -> Traffic {
        self.stepper.traffic
    }

    pub(super) fn step(&mut self, generations: u64, slice: Duration) -> Result<u64, EngineError> {
        let (start, began) = (self.generation, Instant::now());
        let goal = start
            .checked_add(generations)
            .filter(|&goal| goal <= GENERATION_LIMIT)
            .ok_or(EngineError::GenerationLimit)?;
        if self.stepper.wide.is_some() {
            return self.step_wide(goal, slice).map(|()| self.generation - start);
        }
        if self.stepper.unfinished.as_ref().is_some_and(|(pass, _)| u64::from(pass.kernel.shape.depth) > generations) {
            self.stepper.wake_all();
        }
        while self.generation < goal && self.gpu().may_step(patience(slice, began)) {
            if self.stepper.unfinished.is_none() {
                self.look_ahead()?;
                if let Some(period) = self.settled_period() {
                    self.skip((goal - self.generation) / period * period);
                }
            }
            self.submit_passes(goal, patience(slice, began))?;
            if began.elapsed() >= slice {
                break;
            }
        }
        Ok(self.generation - start)
    }

    fn room(&self) -> u64 {
        if self.complete { u64::MAX } else { self.safe_until.saturating_sub(self.generation) }
    }

    /// Makes sure that at least one more generation has tiles to grow into.
    fn look_ahead(&mut self) -> Result<(), EngineError> {
        let depth = u64::from(self.shape_for(u64::MAX).depth);
        if self.count_is_due() {
            self.start_count()?;
        }
        self.take_arrived_counts()?;
        // If there is no memory for more tiles, the run goes on while it safely can, and is stopped below.
        if self.stats_hold && self.lookahead.is_outdated_by(self.stats.generation) {
            self.follow_stats().ok();
        }
        while self.room() < depth && !self.pending.is_empty() {
            self.finish_counts(1)?;
            self.follow_stats().ok();
        }
        if self.room() < depth || !self.atlas.can_step() {
            self.stats()?;
            match self.follow_stats().or_else(|error| self.follow_closely().ok_or(error)) {
                Err(error) if self.room() == 0 || !self.atlas.can_step() => return Err(error),
                Ok(()) if self.room() == 0 => return Err(EngineError::CoordinateLimit),
                _ => {}
            }
        }
        self.gpu().health()
    }

    /// None if its kernel is not ready.
    fn start_pass(&mut self, goal: u64, patience: Duration) -> Result<Option<Pass>, EngineError> {
        let awake = if self.stats_hold { self.stats.awake } else { self.slots.count() };
        let generations = [self.generation, goal - self.generation, self.room()];
        let kernel = self.stepper.planner.kernel(&self.atlas.gpu, &self.slots, awake, generations, patience)?;
        let Some(kernel) = kernel else { return Ok(None) };
        let wake_all = self.stepper.changes.is_none_or(|(shape, _)| shape.depth != kernel.shape.depth);
        if wake_all {
            self.stepper.wake_all();
        }
        let awake = if wake_all { self.slots.count() } else { awake };
        let strip_rows = self.stepper.planner.strip_rows(self.gpu(), kernel.shape, awake);
        let is_small = self.slots.end() <= SMALL_GRID[usize::from(self.gpu().is_software())];
        let is_unlisted = is_small && self.stepper.awake_share > 0.6 && !kernel.shape.is_team();
        Ok(Some(Pass {
            kernel,
            side: self.atlas.now,
            odd: self.generation % 2 == 1,
            wake_all,
            is_unlisted,
            strip_rows,
        }))
    }

    /// The share of the tiles that the throttle counts as work. Those in the outer rings cannot all wake at once.
    fn near_share(&self) -> f64 {
        if self.complete || !self.stats_hold || !self.lookahead.has_outer_rings() {
            return 1.0;
        }
        ((9 * self.stats.tiles.len()) as f64 / self.slots.count().max(1) as f64).clamp(LEAST_NEAR_SHARE, 1.0)
    }

    /// The next pass of a submission. Nothing is counted within one, so a deep pass is simply repeated.
    fn pass_after(&mut self, last: &Pass, goal: u64) -> Option<Pass> {
        let depth = u64::from(last.kernel.shape.depth);
        if depth > 1 && !last.wake_all && depth <= (goal - self.generation).min(self.room()) {
            return Some(Pass { side: self.atlas.now, ..last.clone() });
        }
        // The passes so far must run, whatever becomes of the next.
        self.start_pass(goal, Duration::ZERO).ok().flatten()
    }

    fn submit_passes(&mut self, goal: u64, patience: Duration) -> Result<(), EngineError> {
        let passes = match self.stepper.passes.take() {
            Some(passes) if passes.edition == self.atlas.edition => passes,
            _ => {
                self.stepper.glue = None;
                Passes::new(&self.atlas)?
            }
        };
        if self.slots.take_glue_change() | self.stepper.glue.is_none() {
            self.stepper.glue = None;
            self.stepper.glue = Some(Glue::new(&self.atlas, &self.slots)?);
        }

        let (mut slices, mut work, first_generation) = (Vec::<Slice>::new(), 0.0, self.generation);
        let (room, near_share) = (self.stepper.throttle.room(), self.near_share());
        while self.generation < goal && slices.len() < MAX_SLICES && (work < room || slices.is_empty()) {
            let next = match self.stepper.unfinished.take() {
                None if slices.is_empty() => self.start_pass(goal, patience)?.map(|pass| (pass, 0)),
                None => slices.last().and_then(|last| self.pass_after(&last.pass, goal)).map(|pass| (pass, 0)),
                unfinished => unfinished,
            };
            let Some((pass, first)) = next else { break };
            let (depth, cost) = (pass.kernel.shape.depth, self.stepper.planner.cost(pass.kernel.shape) * near_share);
            let affordable = (self.stepper.throttle.allowance() / cost) as u32;
            let most = if pass.is_unlisted {
                self.slots.end()
            } else {
                affordable.clamp(1, passes.max_slots(self.gpu(), &pass))
            };
            let end = self.slots.end().min(first + most);
            work += f64::from(end - first) * cost;
            slices.push(Slice { pass: pass.clone(), slots: first..end });
            if end < self.slots.end() {
                self.stepper.unfinished = Some((pass, end));
                continue;
            }
            self.generation += u64::from(depth);
            self.atlas.swap_sides();
            self.stepper.changes.get_or_insert((pass.kernel.shape, self.generation));
            if self.count_is_due() || self.room() < depth.into() {
                break;
            }
        }

        let (gpu, glue) = (&self.atlas.gpu, self.stepper.glue.as_ref().and_then(Option::as_ref));
        let glued = slices.iter().filter(|slice| glue.is_some() && slice.slots.start == 0).count();
        let listed = slices.iter().filter(|slice| slice.pass.is_listed()).count();
        self.stepper.traffic.dispatches += (slices.len() + listed + 2 * glued) as u64;
        let steps = Steps { passes: slices.len() as u64, generations: self.generation - first_generation };
        let submission = (!slices.is_empty()).then(|| passes.submit(&self.atlas, glue, &slices, steps));
        self.stepper.passes = Some(passes);
        let work = Work { all: work, awake: work * (self.stepper.awake_share / near_share).min(1.0) };
        submission.map_or(Ok(()), |submission| self.stepper.throttle.follow(gpu, submission, work))
    }
}
