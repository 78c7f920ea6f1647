//! Chooses the kernel for each pass, and the height of its strips.

use std::sync::Arc;

use super::atlas::{Atlas, lattice};
use super::kernel::{Kernel, KernelSpec, flattened};
use super::passes::{Pass, Passes, Slice, bind_branches, step_layout};
use super::shape_race::tune_once;
use crate::gpu::device::{Gpu, Shape, Tuning};
use crate::life::{Effort, EngineError, Logic, Rule};
use crate::tiles::{Edges, Lattice, Slots};

/// From this many tiles (a 16,384² grid), wide strips still give a large card enough invocations.
const HUGE_GRID: usize = 4096;

/// Single steps of one tile that take as long as compiling a deep kernel does on a software driver.
const WORTH_COMPILING: u64 = 100_000;

/// What a pass costs besides its tiles, in single steps of one tile.
const PASS_OVERHEAD: u64 = 8;

/// Operations a word and generation in the kernel for plain Life, and in the heaviest rule that gets its shapes.
const LIFE_WEIGHT: u32 = 25;
const LIGHT_WEIGHT: u32 = 34;

/// Lookups cost far more than loads do, so a decision tree gains nothing from depth.
const TREE_SHAPE: Shape = Shape::new(128, 1, 1);
/// Operations a word, for each level of a tree.
const LEVEL_WEIGHT: u32 = 60;

pub struct Planner {
    logic: Arc<Logic>,
    forced: Option<Tuning>,
    /// Single steps of one tile so far that a deep kernel would have done better.
    forgone: u64,
    /// The deep shape that another thread has been asked to build.
    compiling: Option<Shape>,
}

/// The shapes for one rule.
#[derive(Clone, Copy)]
pub struct Plan {
    pub single: Shape,
    pub deep: Shape,
}

impl Plan {
    /// `life` is the shape that plain Life would get.
    pub fn for_rule(rule: &Rule, is_software: bool, life: Shape) -> Result<Self, EngineError> {
        Ok(Self::new(is_software, life, &*rule.logic(Effort::Thorough)?, &lattice(rule)))
    }

    fn on(self, lattice: &Lattice) -> Self {
        if lattice.is_twisted() { Self { deep: self.single, ..self } } else { self }
    }

    fn new(is_software: bool, life: Shape, logic: &Logic, lattice: &Lattice) -> Self {
        let Logic::Circuits(circuits) = logic else { return Self { single: TREE_SHAPE, deep: TREE_SHAPE } };
        let (planes, weight) = (circuits.planes(), circuits.weight());
        // The masks for edges push a card's other shapes past 128 registers.
        let life = if is_software || lattice.edges() == Edges::Open { life } else { Tuning::LARGE_CARD.small };
        let is_light = planes == 1 && weight <= LIGHT_WEIGHT;
        // A software driver has memory for registers and pays for every texel, but compiles slowly. A card must not
        // spill.
        let (width, depth) = match (is_software, planes) {
            (true, _) => (if weight > 8 * LIFE_WEIGHT { 128 } else { 256 }, (560 / weight).clamp(2, 16) & !1),
            (false, 1 | 2) if weight <= 2 * LIFE_WEIGHT => (128, 4),
            (false, 1..=3) => (128, 2),
            (false, 4 | 5) if weight <= 4 * LIFE_WEIGHT => (128, 2),
            (false, _) => (128, 1),
        };
        let deep = if is_light { life } else { Shape::new(width, depth, 2) };
        Self { single: Shape { width, depth: 1, ..deep }, deep }.on(lattice)
    }
}

impl Planner {
    pub fn new(logic: Arc<Logic>) -> Self {
        Self { logic, forced: None, forgone: 0, compiling: None }
    }

    pub fn set_logic(&mut self, logic: Arc<Logic>) {
        *self = Self { forced: self.forced, ..Self::new(logic) };
    }

    /// Uses these shapes at once, and for every rule.
    pub fn force(&mut self, tuning: Tuning) {
        self.forced = Some(tuning);
    }

    /// Uses the deep kernel even for a run too short to repay compiling it.
    pub fn force_deep_kernel(&mut self) {
        self.forgone = WORTH_COMPILING;
    }

    pub fn plan(&self, gpu: &Gpu, slots: &Slots) -> Plan {
        let tuning = self.forced.unwrap_or_else(|| gpu.tuning());
        let life = if slots.count() >= HUGE_GRID { tuning.huge } else { tuning.small };
        match (self.forced, &*self.logic) {
            (Some(_), Logic::Circuits(_)) => Plan { single: Shape { depth: 1, ..life }, deep: life }.on(&slots.lattice),
            _ => Plan::new(gpu.is_software(), life, &self.logic, &slots.lattice),
        }
    }

    /// The work of one tile in one pass, in generations of plain Life. Its loads and stores cost about six a plane.
    pub fn cost(&self, shape: Shape) -> f64 {
        let operations = match &*self.logic {
            Logic::Circuits(circuits) => shape.depth.max(2) * circuits.weight(),
            Logic::Tree(tree) => LEVEL_WEIGHT * tree.places().len() as u32,
            Logic::Wide(_) => 0,
        };
        f64::from(operations) / f64::from(LIFE_WEIGHT) + 6.0 * self.logic.planes() as f64
    }

    /// `wanted` generations are asked for, and the tiles have `room` for so many.
    pub fn kernel(&mut self, gpu: &Arc<Gpu>, slots: &Slots, awake: usize, wanted: u64, room: u64) -> Kernel {
        let plan = self.plan(gpu, slots);
        let spec = |shape| KernelSpec { logic: self.logic.clone(), edges: slots.lattice.edges(), shape };
        let (single, deep) = (spec(plan.single), spec(plan.deep));
        if wanted.min(room) < plan.deep.depth.into() || plan.deep == plan.single {
            return single.build(gpu);
        }
        if gpu.kernels.get(&deep.key()).is_some() {
            self.compiling = None;
            return deep.build(gpu);
        }
        // A short run on a small pattern is over before a deep kernel would be ready.
        let step = awake as u64 + PASS_OVERHEAD;
        self.forgone += step;
        let pays = !gpu.is_software() || self.forgone.saturating_add(step.saturating_mul(wanted)) > WORTH_COMPILING;
        if self.forced.is_some() || pays && !gpu.has_window {
            return deep.build(gpu);
        }
        if pays && self.compiling.replace(plan.deep) != Some(plan.deep) {
            let gpu = gpu.clone();
            std::thread::spawn(move || {
                deep.build(&gpu);
                tune_once(&gpu);
            });
        }
        single.build(gpu)
    }

    /// The tallest strips that still give the adapter as many invocations as it wants.
    pub fn strip_rows(&self, gpu: &Gpu, shape: Shape, awake: usize) -> u32 {
        let wanted = self.forced.unwrap_or_else(|| gpu.tuning()).invocations;
        strip_rows(shape, awake, wanted)
    }
}

impl KernelSpec {
    fn key(&self) -> (Arc<Logic>, Edges, Shape) {
        (self.logic.clone(), self.edges, self.shape)
    }

    fn build(&self, gpu: &Gpu) -> Kernel {
        let (pipeline, branches) = gpu.kernels.get_or_make(&self.key(), || {
            if gpu.has_window && gpu.is_software() && gpu.info.backend == wgpu::Backend::Vulkan {
                // Failing only means that frames wait for the compiler.
                self.rehearse(gpu).ok();
            }
            let tree = if let Logic::Tree(tree) = &*self.logic {
                Some(bind_branches(gpu, &flattened(tree).branches))
            } else {
                None
            };
            let layouts: Vec<_> =
                [step_layout(gpu)].into_iter().chain(tree.as_ref().map(|(layout, _)| layout.clone())).collect();
            (gpu.compute_pipeline("step", self.wgsl(gpu.dialect()), &layouts), tree.map(|(_, branches)| branches))
        });
        Kernel { pipeline, branches, shape: self.shape, wake_distance: self.wake_distance() }
    }

    /// Mesa's software driver compiles a kernel at its first dispatch, which holds up every frame behind it. A first
    /// dispatch on a spare device leaves the result in the driver's disk cache instead.
    fn rehearse(&self, gpu: &Gpu) -> Result<(), EngineError> {
        let spare = gpu.spare_device()?;
        let passes = Passes::new(&Atlas::new(&spare, self.logic.planes() as u32, 0)?)?;
        let pass = Pass { kernel: self.build(&spare), side: 0, odd: false, wake_all: false, strip_rows: 256 };
        spare.wait(passes.submit(&spare, None, &[Slice { pass, slots: 0..1 }]))
    }
}

fn strip_rows(shape: Shape, awake: usize, invocations: u32) -> u32 {
    let rows = awake as u64 * 256 * u64::from(256 / shape.width) / u64::from(invocations);
    // Each strip also computes its depth in rows above and below.
    1 << rows.clamp(shape.depth.clamp(4, 256).into(), 256).ilog2()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_4096_grid_gives_a_large_card_tens_of_thousands_of_invocations() {
        let Tuning { small, invocations, .. } = Tuning::LARGE_CARD;
        assert_eq!(256 * (256 / strip_rows(small, 256, invocations)) * (256 / small.width), 32_768);
        assert_eq!(strip_rows(Tuning::LARGE_CARD.huge, 65_536, invocations), 256);
    }
}
