//! Chooses the kernel for each pass, and the height of its strips.

use std::sync::Arc;
use std::time::{Duration, Instant};

use lifescope_core::life::{EngineError, Logic, Point};
use lifescope_core::threads;
use lifescope_core::tiles::Slots;

use super::kernel::{Kernel, KernelSpec};
use super::plan::{LIFE_WEIGHT, Plan};
use super::shape_race::tune_once;
use super::stats::Stats;
use crate::gpu::device::{Gpu, Shape, Tuning};

/// From this many tiles (a 16,384² grid), wide strips still give a large card enough invocations.
const HUGE_GRID: usize = 4096;

/// Single steps of one tile that take as long as compiling a deep kernel does on a software driver.
const WORTH_COMPILING: u64 = 100_000;

/// The same for a second deep kernel, which gains less.
const WORTH_COMPILING_AGAIN: u64 = 4 * WORTH_COMPILING;

/// A deep kernel that is ready this soon spares compiling the one for single steps too.
const HEAD_START: Duration = Duration::from_millis(400);

/// What a pass costs besides its tiles, in single steps of one tile.
const PASS_OVERHEAD: u64 = 8;

/// The shape for ash takes more passes, which pays only with so many tiles awake: on a card, and in software.
const WORTH_MORE_PASSES: [usize; 2] = [512, 16];
/// It also pays with this many tiles in all, since teams are started for those that sleep too.
const MANY_TILES: usize = 32_768;

/// The changing bands in an awake tile, on average, at which a universe becomes patchy, and above which it stops.
/// Changing the kernel wakes every tile, so it takes a clear change.
const PATCHY_BANDS: [usize; 2] = [14, 20];

/// Operations a word, for each level of a tree.
const LEVEL_WEIGHT: u32 = 60;

/// Invocations that run together all take as long as the tallest strip, and in ash most strips are short.
const PATCHY_STRIP_ROWS: u32 = 64;

/// The error for a rule whose only shape has failed.
pub fn refusal(gpu: &Gpu, shape: Shape) -> EngineError {
    let name = gpu.name();
    EngineError::Unsupported(format!("this rule's kernel ({shape}) has failed its check on {name}; use another engine"))
}

pub struct Planner {
    logic: Arc<Logic>,
    /// The logic as a pass that starts at an odd generation sees it.
    odd_logic: Arc<Logic>,
    forced: Option<Tuning>,
    /// Single steps of one tile so far that a deep kernel would have done better.
    forgone: u64,
    /// It waits for the deep kernel, however short the run.
    is_eager: bool,
    /// Most rows sleep, so the shape for ash would be faster.
    is_patchy: bool,
    /// The tiles that were awake at the last count, and all tiles.
    tiles: [usize; 2],
    /// The kernel for ash has taken over. It stays while the universe is patchy, however many tiles it puts to sleep.
    uses_patchy_kernel: bool,
    /// When the deep kernel was first wanted.
    asked_at: Option<Instant>,
    has_asked_for_race: bool,
}

impl Planner {
    pub fn new(logic: Arc<Logic>) -> Self {
        Self {
            odd_logic: logic.seen_from(Point::default(), 1),
            logic,
            forced: None,
            forgone: 0,
            is_eager: false,
            is_patchy: false,
            tiles: [0; 2],
            uses_patchy_kernel: false,
            asked_at: None,
            has_asked_for_race: false,
        }
    }

    pub fn set_logic(&mut self, logic: Arc<Logic>) {
        *self = Self { forced: self.forced, is_eager: self.is_eager, ..Self::new(logic) };
    }

    /// Uses these shapes at once, and for every rule.
    pub fn force(&mut self, tuning: Tuning) {
        (self.forced, self.is_eager) = (Some(tuning), true);
    }

    pub fn is_forced(&self) -> bool {
        self.forced.is_some()
    }

    /// Uses the deep kernel even for a run too short to repay compiling it.
    pub fn force_deep_kernel(&mut self) {
        self.is_eager = true;
    }

    pub fn plan(&self, gpu: &Gpu, slots: &Slots) -> Plan {
        let tuning = self.forced.unwrap_or_else(|| gpu.tuning());
        let life = if slots.count() >= HUGE_GRID { tuning.huge } else { tuning.small };
        match (self.forced, &*self.logic) {
            (Some(_), logic) if Plan::allows(life, logic) => {
                Plan { single: life.single(), deep: life }.on(&slots.tiling)
            }
            (Some(_), _) => Plan::new(gpu.class(), life, &self.logic, &slots.tiling),
            (None, _) => {
                let plan = Plan::new(gpu.class(), life, &self.logic, &slots.tiling).sound_on(gpu);
                let patchy = self.patchy_shape(gpu, slots).filter(|_| self.uses_patchy_kernel);
                Plan { deep: patchy.unwrap_or(plan.deep), ..plan }
            }
        }
    }

    /// The shape for ash, if the universe is such that it would be faster.
    fn patchy_shape(&self, gpu: &Gpu, slots: &Slots) -> Option<Shape> {
        let [awake, all] = self.tiles;
        let pays =
            self.uses_patchy_kernel || awake >= WORTH_MORE_PASSES[usize::from(gpu.is_software())] || all >= MANY_TILES;
        let life = Tuning::patchy(gpu.class()).filter(|_| self.is_patchy && pays && self.forced.is_none())?;
        // A heavy rule would get a shallower shape, which loses more than sleep gains.
        (Plan::new(gpu.class(), life, &self.logic, &slots.tiling).deep == life && !gpu.has_failed(life)).then_some(life)
    }

    /// The work of one tile in one pass, in generations of plain Life. Its loads and stores cost about six a plane.
    pub fn cost(&self, shape: Shape) -> f64 {
        let operations = match &*self.logic {
            Logic::Circuits(circuits) => shape.depth.max(2) * circuits.weight(),
            Logic::Formulas(formulas) => shape.depth.max(2) * formulas.weight,
            Logic::Tree(tree) => LEVEL_WEIGHT * tree.places().len() as u32,
            Logic::Table(matcher) => {
                LEVEL_WEIGHT * (matcher.places.len() * (matcher.planes() + matcher.words())) as u32
            }
            Logic::Wide(_) => 0,
        };
        f64::from(operations) / f64::from(LIFE_WEIGHT) + 6.0 * self.logic.planes() as f64
    }

    /// Notes how much of so many `tiles` is changing.
    pub fn observe(&mut self, stats: &Stats, tiles: usize) {
        self.is_patchy = stats.awake_bands <= stats.awake * PATCHY_BANDS[usize::from(self.is_patchy)];
        self.uses_patchy_kernel &= self.is_patchy;
        self.tiles = [stats.awake, tiles];
    }

    /// From `generation`, `wanted` more are asked for, and the tiles have `room` for so many. None if no kernel is ready within
    /// `patience`. Single steps stand in for a deep kernel while it is compiled, or if it cannot be.
    pub fn kernel(
        &mut self,
        gpu: &Arc<Gpu>,
        slots: &Slots,
        awake: usize,
        [generation, wanted, room]: [u64; 3],
        patience: Duration,
    ) -> Result<Option<Kernel>, EngineError> {
        let logic = if generation % 2 == 1 { self.odd_logic.clone() } else { self.logic.clone() };
        let spec = |shape| KernelSpec { logic: logic.clone(), edges: slots.tiling.edges(), shape };
        let step = awake as u64 + PASS_OVERHEAD;
        if let Some(patchy) = self.patchy_shape(gpu, slots).filter(|_| !self.uses_patchy_kernel).map(spec)
            && (!gpu.is_software() || step.saturating_mul(wanted) > WORTH_COMPILING_AGAIN || patchy.is_asked_for(gpu))
        {
            self.uses_patchy_kernel = matches!(patchy.kernel(gpu, Duration::ZERO), Ok(Some(_)));
        }
        let plan = self.plan(gpu, slots);
        if !self.is_forced() && gpu.has_failed(plan.single) {
            return Err(refusal(gpu, plan.single));
        }
        let (single, deep) = (spec(plan.single), spec(plan.deep));
        if wanted.min(room) < plan.deep.depth.into() || plan.deep == plan.single {
            return single.kernel(gpu, patience);
        } else if self.is_eager {
            return deep.kernel(gpu, patience);
        }
        // A short run on a small pattern is over before a deep kernel would be ready.
        self.forgone = self.forgone.saturating_add(step);
        let pays = !gpu.is_software() || self.forgone.saturating_add(step.saturating_mul(wanted)) > WORTH_COMPILING;
        if !pays && !deep.is_asked_for(gpu) {
            return single.kernel(gpu, patience);
        }
        let is_watched = gpu.frame_period().is_some();
        let waited = self.asked_at.get_or_insert_with(Instant::now).elapsed();
        let head_start =
            if is_watched || single.is_asked_for(gpu) { Duration::ZERO } else { HEAD_START.saturating_sub(waited) };
        match deep.kernel(gpu, patience.min(head_start)) {
            Ok(Some(kernel)) => {
                if is_watched && !std::mem::replace(&mut self.has_asked_for_race, true) {
                    let gpu = gpu.clone();
                    threads::spawn_background("tuning", move || _ = tune_once(&gpu)).ok();
                }
                Ok(Some(kernel))
            }
            Ok(None) if patience < head_start => Ok(None),
            _ => single.kernel(gpu, patience),
        }
    }

    /// The tallest strips that still give the adapter as many invocations as it wants.
    pub fn strip_rows(&self, gpu: &Gpu, shape: Shape, awake: usize) -> u32 {
        let wanted = self.forced.unwrap_or_else(|| gpu.tuning()).invocations;
        let rows = strip_rows(shape, awake, wanted);
        if self.is_patchy && !shape.is_team() { rows.min(PATCHY_STRIP_ROWS) } else { rows }
    }
}

fn strip_rows(shape: Shape, awake: usize, invocations: u32) -> u32 {
    if shape.is_team() {
        return 256;
    }
    if shape == Shape::TABLE {
        return shape.turn_rows;
    }
    let rows = awake as u64 * 256 * u64::from(256 / shape.width) / u64::from(invocations);
    // Each strip also computes its depth in rows above and below.
    1 << rows.clamp(shape.depth.clamp(4, 256).into(), 256).ilog2()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_4096_grid_gives_a_large_card_tens_of_thousands_of_invocations() {
        let Tuning { small, huge, invocations } = Tuning { invocations: 32_768, ..Tuning::SMALL_CARD };
        assert_eq!(256 * (256 / strip_rows(small, 256, invocations)) * (256 / small.width), 32_768);
        assert_eq!(strip_rows(huge, 65_536, invocations), 256);
    }
}
