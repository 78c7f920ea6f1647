//! Larger than Life and HROT as a family of rules. `wide` holds their parts and their notation.

use std::sync::Arc;

use super::automaton::{Automaton, Ink};
use super::data::{RuleData, Tap};
use super::generations::{decay_colour, decay_far_colour};
use super::logic::Logic;
use super::properties::{Counting, Lattice, Properties};
use super::wide::WideRule;
use crate::life::circuit::Optimisation;
use crate::life::{HexSymmetry, Point, Symmetry, Topology};

/// A rule that reaches further has too many neighbours to be run as data.
const LONGEST_DATA_REACH: i32 = 10;

/// Whether every neighbour has the same weight as its image.
fn keeps_weights(rule: &WideRule, image: impl Fn(Point) -> Point) -> bool {
    rule.stencil.offsets().all(|[dx, dy]| {
        let Point { x, y } = image(Point::new(dx.into(), dy.into()));
        rule.stencil.weight(x as i32, y as i32) == rule.stencil.weight(dx, dy)
    })
}

impl Automaton for WideRule {
    fn states(&self) -> u16 {
        self.states
    }

    fn properties(&self) -> Properties {
        let (lattice, space_period) = if self.stencil.is_triangular() {
            (Lattice::Triangular, 2)
        } else if self.stencil.is_hexagonal() {
            (Lattice::Hexagonal, 1)
        } else {
            (Lattice::Square, 1)
        };
        let time_period = if self.flashes() { 2 } else { 1 };
        let reach = self.stencil.reach()[0] as u32;
        Properties { time_period, space_period, lattice, reach, counting: Counting::Summed }
    }

    /// As in Golly, no side is shorter than the neighbourhood, or infinite.
    fn grid_for(&self, topology: Topology) -> Result<Topology, String> {
        let [width, height] = topology.size().map(|side| side.max(self.least_side()));
        match topology {
            Topology::UNBOUNDED => Ok(topology),
            Topology::Plane { .. } => Ok(Topology::Plane { width, height }),
            Topology::Torus { shift_x: 0, shift_y: 0, .. } => Ok(Topology::torus(width, height)),
            _ => Err(format!(
                "a Larger than Life rule runs on the plane, on a plain torus (:T) or within dead edges (:P), and not on \
                 {topology}"
            )),
        }
    }

    fn background_is_live(&self, generation: u64) -> bool {
        self.is_inverted_at(generation)
    }

    fn is_born_from_nothing(&self) -> bool {
        !self.birth.holds(0) && self.birth.holds(self.stencil.total() * i64::from(self.stencil.value(0)))
    }

    fn is_symmetric(&self, symmetry: Symmetry) -> bool {
        symmetry == Symmetry::Identity
            || (!self.stencil.is_triangular() && keeps_weights(self, |cell| symmetry.apply(cell)))
    }

    fn has_hex_symmetry(&self, symmetry: HexSymmetry) -> bool {
        self.stencil.is_hexagonal() && keeps_weights(self, |cell| symmetry.apply(cell))
    }

    fn colour(&self, state: u8) -> Ink {
        decay_colour(state, self.states)
    }

    fn far_colour(&self, density: f32) -> Option<(Ink, Ink, f32)> {
        Some(if self.states == 2 { (Ink::Density(density), Ink::Live, 0.0) } else { decay_far_colour(density) })
    }

    fn golly_algorithm(&self) -> &'static str {
        "Larger than Life"
    }

    fn data(&self) -> Option<RuleData> {
        let (rule, stencil) = (self.without_centre(), &self.stencil);
        let is_plain = stencil.reach()[0] <= LONGEST_DATA_REACH && !"WG".contains(stencil.letter());
        if !is_plain || self.birth.holds(0) {
            return None;
        }
        let mut taps = vec![Tap::alive([0, 0], 0)];
        for offset in stencil.offsets().filter(|&[dx, dy]| stencil.weight(dx, dy) != 0) {
            if stencil.is_triangular() {
                taps.extend(Tap::of_triangles(offset, 1))
            } else {
                taps.push(Tap::alive(offset, 1))
            }
        }
        let lives = |_, index: usize| if index % 2 == 1 { &rule.survival } else { &rule.birth }.holds(index as i64 / 2);
        Some(RuleData::new(taps, 2 + stencil.total().max(1).ilog2(), lives))
    }

    fn compile(&self, _: Optimisation) -> Logic {
        Logic::Wide(Arc::new(self.without_centre()))
    }
}
