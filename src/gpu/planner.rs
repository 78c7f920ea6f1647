//! Chooses the kernel for each pass, and the height of its strips.

use std::sync::Arc;

use super::Gpu;
use super::kernel::{Kernel, KernelSpec, Logic, Shape};
use super::lattice::{Edges, Lattice};
use super::slots::Slots;
use super::tuning::Tuning;
use crate::life::Rule;

/// From this many tiles (a 16,384² grid), wide strips still give a large card enough invocations.
const HUGE_GRID: usize = 4096;

/// Single steps of one tile that take as long as compiling a deep kernel does on a software driver.
const WORTH_COMPILING: u64 = 100_000;

/// What a pass costs besides its tiles, in single steps of one tile.
const PASS_OVERHEAD: u64 = 8;

/// Operations a word and generation in the kernel for plain Life, and in the heaviest rule that gets its shapes.
const LIFE_WEIGHT: u32 = 25;
const LIGHT_WEIGHT: u32 = 34;

pub struct Planner {
    logic: Logic,
    weight: u32,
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
    pub fn for_rule(rule: &Rule, is_software: bool, life: Shape) -> Self {
        let logic = Logic::of(rule);
        Self::new(is_software, life, logic.planes(), logic.weight(), &Lattice::new(rule.topology()))
    }

    fn on(self, lattice: &Lattice) -> Self {
        if lattice.is_twisted() { Self { deep: self.single, ..self } } else { self }
    }

    fn new(is_software: bool, life: Shape, planes: u32, weight: u32, lattice: &Lattice) -> Self {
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
    pub fn new(logic: Logic) -> Self {
        Self { logic, weight: logic.weight(), forced: None, forgone: 0, compiling: None }
    }

    pub fn set_logic(&mut self, logic: Logic) {
        *self = Self { forced: self.forced, ..Self::new(logic) };
    }

    /// Uses these shapes at once, and for every rule.
    pub fn force(&mut self, tuning: Tuning) {
        self.forced = Some(tuning);
    }

    /// Uses the deep kernel even for a run too short to repay compiling it.
    pub fn spare_no_compiling(&mut self) {
        self.forgone = WORTH_COMPILING;
    }

    pub fn plan(&self, gpu: &Gpu, slots: &Slots) -> Plan {
        let tuning = self.forced.unwrap_or_else(|| gpu.tuning());
        let life = if slots.count() >= HUGE_GRID { tuning.huge } else { tuning.small };
        match self.forced {
            Some(_) => Plan { single: Shape { depth: 1, ..life }, deep: life }.on(&slots.lattice),
            None => Plan::new(gpu.is_software(), life, self.logic.planes(), self.weight, &slots.lattice),
        }
    }

    /// The work of one tile in one pass, in generations of plain Life. Its loads and stores cost about six a plane.
    pub fn cost(&self, shape: Shape) -> f64 {
        f64::from(shape.depth.max(2) * self.weight) / f64::from(LIFE_WEIGHT) + f64::from(6 * self.logic.planes())
    }

    /// `wanted` generations are asked for, and the tiles have `room` for so many.
    pub fn kernel(&mut self, gpu: &Arc<Gpu>, slots: &Slots, awake: usize, wanted: u64, room: u64) -> Arc<Kernel> {
        let plan = self.plan(gpu, slots);
        let spec = |shape| KernelSpec { logic: self.logic, edges: slots.lattice.edges(), shape };
        let (single, deep) = (spec(plan.single), spec(plan.deep));
        if wanted.min(room) < plan.deep.depth.into() || plan.deep == plan.single {
            return single.build(gpu);
        }
        if let Some(kernel) = gpu.kernels.get(&deep) {
            self.compiling = None;
            return kernel;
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
                gpu.tune_once();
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
