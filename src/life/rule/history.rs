//! History rules: a two-state rule, with five more states that record and annotate. The odd states are alive.

use std::fmt;

use super::automaton::{Automaton, Ink};
use super::logic::{Logic, States};
use super::two_state::TwoState;
use crate::life::Symmetry;
use crate::life::circuit::{Circuit, Effort};

/// The state that never changes and kills its neighbours.
const BOUNDARY: u8 = 6;

/// States 1 to 6, in the colours that Golly and LifeViewer give them.
const STATES: [(&str, [u8; 3]); 6] = [
    ("Alive", [0, 255, 0]),
    ("Once alive", [0, 0, 128]),
    ("Marked, alive", [216, 255, 216]),
    ("Marked, dead", [255, 0, 0]),
    ("Start, alive", [255, 255, 0]),
    ("Boundary", [96, 96, 96]),
];

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct History {
    pub base: TwoState,
}

impl fmt::Display for History {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let base = self.base.written(None);
        write!(out, "{}History", if base == "B3/S23" { "Life" } else { &base })
    }
}

impl Automaton for History {
    fn states(&self) -> u16 {
        7
    }

    fn is_hexagonal(&self) -> bool {
        self.base.is_hexagonal()
    }

    fn is_alive(&self, state: u8) -> bool {
        state % 2 == 1
    }

    fn plain_state(&self, state: u8) -> u8 {
        if state == BOUNDARY { state } else { state % 2 }
    }

    fn is_symmetric(&self, symmetry: Symmetry) -> bool {
        self.base.is_symmetric(symmetry)
    }

    fn colour(&self, state: u8) -> Ink {
        STATES.get(usize::from(state).wrapping_sub(1)).map_or(Ink::Background, |&(_, colour)| Ink::Fixed(colour))
    }

    fn far_colour(&self, density: f32) -> (Ink, Ink, f32) {
        (self.colour(2), self.colour(1), 0.25 + 0.5 * density)
    }

    fn state_name(&self, state: u8) -> Option<&str> {
        STATES.get(usize::from(state).wrapping_sub(1)).map(|&(name, _)| name)
    }

    fn golly_algorithm(&self) -> &'static str {
        "RuleLoader"
    }

    fn compile(&self, effort: Effort) -> Option<Logic> {
        let classify = Circuit::new(effort, 3, 2, |state| {
            (state <= usize::from(BOUNDARY))
                .then_some(state as u32 & 1 | u32::from(state == usize::from(BOUNDARY)) << 1)
        });
        let next = Circuit::new(effort, 5, 3, |case| {
            let (state, lives, beside_boundary) = (case % 8, case & 8 != 0, case & 16 != 0);
            let lives = lives && !(beside_boundary && state % 2 == 1);
            (if lives { [1, 1, 1, 3, 3, 5, 6] } else { [0, 2, 2, 4, 4, 4, 6] }).get(state).copied()
        });
        Some(Logic { states: Some(States { classify, next }), ..Logic::new(effort, self.base.table) })
    }
}
