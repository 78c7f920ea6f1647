//! The two shapes that a rule gets on a kind of adapter.

use lifescope_core::life::{EngineError, Logic, Optimisation, Rule};
use lifescope_core::tiles::{Edges, Tiling};

use super::atlas::tiling;
use crate::gpu::device::{Class, Gpu, Shape, Tuning};

/// Operations a word and generation in the kernel for plain Life, and in the heaviest rule that gets its shapes.
pub const LIFE_WEIGHT: u32 = 25;
const LIGHT_WEIGHT: u32 = 34;

/// The heaviest rule for the team, whose loop holds the rule's circuit 81 times.
const TEAM_WEIGHT: u32 = 80;

/// A strip sees this many cells past each of its ends.
const RING_CELLS: u32 = 16;

/// The last resort for a circuit.
const PLAINEST: Shape = Shape::new(128, 1, 2);

/// The shapes for one rule.
#[derive(Clone, Copy)]
pub struct Plan {
    pub single: Shape,
    pub deep: Shape,
}

impl Plan {
    /// `life` is the shape that plain Life would get.
    pub fn for_rule(rule: &Rule, class: Class, life: Shape) -> Result<Self, EngineError> {
        Ok(Self::new(class, life, &*rule.logic(Optimisation::Thorough)?, &tiling(rule)))
    }

    /// Whether there is a kernel of one of Life's shapes for this logic.
    pub(super) fn allows(shape: Shape, logic: &Logic) -> bool {
        match logic {
            Logic::Circuits(circuits) => !shape.is_team() || circuits.states.is_none() && !circuits.alternates(),
            Logic::Formulas(formulas) => !shape.is_team() && shape.depth * formulas.reach <= RING_CELLS,
            _ => false,
        }
    }

    pub(super) fn on(self, tiling: &Tiling) -> Self {
        if tiling.is_twisted() { Self { deep: self.single, ..self } } else { self }
    }

    /// This plan without the shapes that have failed on an adapter, as far as there are others.
    pub(super) fn sound_on(self, gpu: &Gpu) -> Self {
        let is_circuit = ![Shape::TREE, Shape::TABLE, Shape::WIDE].contains(&self.single);
        let single = if is_circuit && gpu.has_failed(self.single) { PLAINEST } else { self.single };
        Self { single, deep: if gpu.has_failed(self.deep) { single } else { self.deep } }
    }

    pub(super) fn new(class: Class, life: Shape, logic: &Logic, tiling: &Tiling) -> Self {
        let (weight, reach) = match logic {
            Logic::Circuits(circuits) => (circuits.weight(), 1),
            Logic::Formulas(formulas) => (formulas.weight, formulas.reach),
            Logic::Table(_) => return Self { single: Shape::TABLE, deep: Shape::TABLE },
            Logic::Tree(_) => return Self { single: Shape::TREE, deep: Shape::TREE },
            Logic::Wide(_) => return Self { single: Shape::WIDE, deep: Shape::WIDE },
        };
        let planes = logic.planes();
        let has_team = life.is_team() && Self::allows(life, logic) && weight <= TEAM_WEIGHT;
        // The masks for edges push a card's other strips past 128 registers.
        let suits_edges = class != Class::Card || tiling.edges() == Edges::Open || Some(life) == Tuning::patchy(class);
        let is_kept = has_team || !life.is_team() && suits_edges;
        let life = if is_kept { life } else { Tuning::SMALL_CARD.small };
        let is_light = planes == 1 && weight <= LIGHT_WEIGHT && Self::allows(life, logic);
        // Mesa has memory for registers and pays for every texel, but compiles slowly. A card must not spill.
        let (width, depth) = match (class, planes) {
            (Class::Mesa, _) => (
                if weight > 8 * LIFE_WEIGHT { 128 } else { 256 },
                (560 / weight.max(1)).clamp(2, RING_CELLS / reach) & !1,
            ),
            (Class::OtherSoftware, _) => (128, if weight <= 2 * LIFE_WEIGHT { 2 } else { 1 }),
            (Class::Card, 1 | 2) if weight <= 2 * LIFE_WEIGHT => (128, 4),
            (Class::Card, 1..=3) => (128, 2),
            (Class::Card, 4 | 5) if weight <= 4 * LIFE_WEIGHT && reach == 1 => (128, 2),
            (Class::Card, _) => (128, 1),
        };
        let deep = if is_light || has_team { life } else { Shape::new(width, depth, 2) };
        Self { single: Shape { width, ..deep.single() }, deep }.on(tiling)
    }
}
