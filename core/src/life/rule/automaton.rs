//! All that the rest of the program may ask about a rule's family.

use super::data::RuleData;
use super::icons::Icons;
use super::logic::Logic;
use super::properties::{Lattice, Properties};
use crate::life::circuit::Optimisation;
use crate::life::{Cells, HexSymmetry, Symmetry, Topology};

/// A colour, in terms that any theme can fill in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ink {
    Background,
    Live,
    /// A place on the theme's ramp of that name, from 0 to 1.
    Dying(f32),
    Density(f32),
    /// A rule's own red, green and blue, and the background that they were chosen for.
    Own {
        colour: [u8; 3],
        on: [u8; 3],
    },
}

/// What Golly shows for state 0, unless a rule says otherwise.
pub const USUAL_BACKGROUND: [u8; 3] = [48; 3];

impl Ink {
    pub fn own(state: u8, colour: [u8; 3], on: [u8; 3]) -> Self {
        if state == 0 { Self::Background } else { Self::Own { colour, on } }
    }
}

/// The names and colours of a family's states, from state 1.
pub struct StateList(pub &'static [(&'static str, [u8; 3])]);

impl StateList {
    pub fn name(&self, state: u8) -> Option<&'static str> {
        self.0.get(usize::from(state).wrapping_sub(1)).map(|&(name, _)| name)
    }

    pub fn colour(&self, state: u8) -> Ink {
        let listed = self.0.get(usize::from(state).wrapping_sub(1));
        listed.map_or(Ink::Background, |&(_, colour)| Ink::Own { colour, on: USUAL_BACKGROUND })
    }
}

/// What a rule does to cells, on whatever grid. It is displayed in Golly's canonical form.
pub trait Automaton: std::fmt::Display {
    /// The number of states, from 2 to 256.
    fn states(&self) -> u16;

    /// The bits that hold a state.
    fn planes(&self) -> usize {
        (self.states() - 1).ilog2() as usize + 1
    }

    fn properties(&self) -> Properties;

    /// How many binary digits of the state a soup draws at random.
    fn soup_planes(&self) -> usize {
        1
    }

    /// The grid that it runs on when it is asked for this one, or why there is none.
    fn grid_for(&self, topology: Topology) -> Result<Topology, String> {
        Ok(topology)
    }

    /// Whether empty space is alive. As in Golly, what is stored is then the true state inverted.
    fn background_is_live(&self, _generation: u64) -> bool {
        false
    }

    /// Whether a stored 0 among 0s changes. Then only a finite grid can be run, and every cell of it must be.
    fn is_born_from_nothing(&self) -> bool {
        false
    }

    /// Whether a cell is part of the pattern, and not empty space, a trail or a wall.
    fn is_alive(&self, state: u8) -> bool {
        state != 0
    }

    /// Whether a state only shows that a cell was once alive.
    fn is_trail(&self, _state: u8) -> bool {
        false
    }

    /// The lowest state that acts as this one does. The others only annotate.
    fn plain_state(&self, state: u8) -> u8 {
        state
    }

    /// Whether some states only annotate.
    fn annotates(&self) -> bool {
        (0..self.states()).any(|state| self.plain_state(state as u8) != state as u8)
    }

    /// Whether each state after the first only counts up to the last, and then to 0, as in Generations.
    fn has_dying_states(&self) -> bool {
        false
    }

    /// What a state becomes when its cell is rotated or reflected.
    fn turned_state(&self, state: u8, _symmetry: Symmetry) -> u8 {
        state
    }

    /// Whether a turned pattern evolves as the original does, turned.
    fn is_symmetric(&self, symmetry: Symmetry) -> bool;

    /// As [`is_symmetric`](Self::is_symmetric), on a hexagonal lattice.
    fn has_hex_symmetry(&self, _symmetry: HexSymmetry) -> bool {
        false
    }

    fn colour(&self, state: u8) -> Ink;

    /// An area seen from afar, at a `density` from 0 to 1: two colours, and the share of the second. None if the colours
    /// of its cells are to be blended.
    fn far_colour(&self, _density: f32) -> Option<(Ink, Ink, f32)> {
        None
    }

    fn icons(&self) -> Option<&Icons> {
        None
    }

    fn state_name(&self, _state: u8) -> Option<&str> {
        None
    }

    /// The algorithm that Golly runs this spelling with, or would if it knew the family.
    fn golly_algorithm(&self) -> &'static str;

    /// The rule as a wall of rules runs it, if it fits that form. This takes microseconds.
    fn data(&self) -> Option<RuleData> {
        None
    }

    /// This takes a while: see `Rule::logic`.
    fn compile(&self, optimisation: Optimisation) -> Logic;
}

/// The symmetries of a hexagonal rule, or none on another lattice.
pub fn hex_symmetries(automaton: &dyn Automaton) -> impl Iterator<Item = HexSymmetry> {
    let is_hexagonal = automaton.properties().lattice == Lattice::Hexagonal;
    HexSymmetry::all().filter(move |&symmetry| is_hexagonal && automaton.has_hex_symmetry(symmetry))
}

/// Some cells under each of the [`hex_symmetries`], near the origin. They must be few enough to list.
pub fn hex_orientations<'a>(cells: &'a Cells, automaton: &'a dyn Automaton) -> impl Iterator<Item = Cells> + 'a {
    hex_symmetries(automaton).map(|symmetry| {
        let corner = cells.bounds().map(|bounds| bounds.top_left()).unwrap_or_default();
        cells.iter().map(|(cell, state)| (symmetry.apply(cell.moved([-corner.x, -corner.y])), state)).collect()
    })
}
