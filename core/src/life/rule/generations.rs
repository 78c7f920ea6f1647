//! Generations rules: a cell that fails to survive counts up through the other states.

use std::fmt;

use super::automaton::{Automaton, Ink};
use super::data::RuleData;
use super::logic::{Circuits, Logic, States};
use super::properties::Properties;
use super::two_state::TwoState;
use crate::life::circuit::{Circuit, Optimisation};
use crate::life::{HexSymmetry, Symmetry, planes_for};

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Generations {
    /// It counts the cells in state 1.
    pub base: TwoState,
    /// The number of states, from 3 to 256.
    pub states: u16,
}

pub fn decay_colour(state: u8, states: u16) -> Ink {
    match state {
        0 => Ink::Background,
        1 => Ink::Live,
        _ => Ink::Dying(f32::from(state - 2) / f32::from(states.saturating_sub(3).max(2))),
    }
}

pub fn decay_far_colour(density: f32) -> (Ink, Ink, f32) {
    (Ink::Dying(0.85 * (1.0 - density)), Ink::Live, (density - 0.8).max(0.0) * 2.0)
}

/// The state after this one, of so many, in a cell that its neighbours would or would not have live.
pub fn decayed(state: u8, lives: bool, states: u16) -> u8 {
    match (state, lives) {
        (0 | 1, true) => 1,
        (0, false) => 0,
        _ => ((u16::from(state) + 1) % states) as u8,
    }
}

pub fn decay_circuits(optimisation: Optimisation, states: u16) -> States {
    let (planes, count) = (planes_for((states - 1) as u8), usize::from(states));
    let classify = Circuit::new(optimisation, planes, 1, |state| (state < count).then_some((state == 1).into()));
    let next = Circuit::new(optimisation, planes + 1, planes, |case| {
        let (state, lives) = (case % (1 << planes), case >> planes == 1);
        (state < count).then(|| decayed(state as u8, lives, states).into())
    });
    States { classify, next }
}

impl fmt::Display for Generations {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.base.written(Some(self.states)))
    }
}

impl Automaton for Generations {
    fn states(&self) -> u16 {
        self.states
    }

    fn properties(&self) -> Properties {
        self.base.properties()
    }

    fn has_dying_states(&self) -> bool {
        true
    }

    fn is_symmetric(&self, symmetry: Symmetry) -> bool {
        self.base.is_symmetric(symmetry)
    }

    fn has_hex_symmetry(&self, symmetry: HexSymmetry) -> bool {
        self.base.has_hex_symmetry(symmetry)
    }

    fn colour(&self, state: u8) -> Ink {
        decay_colour(state, self.states)
    }

    fn far_colour(&self, density: f32) -> Option<(Ink, Ink, f32)> {
        Some(decay_far_colour(density))
    }

    fn golly_algorithm(&self) -> &'static str {
        "Generations"
    }

    fn data(&self) -> Option<RuleData> {
        self.base.data()
    }

    fn compile(&self, optimisation: Optimisation) -> Logic {
        // With a dying state, nothing can have period 2.
        Logic::Circuits(Circuits {
            states: Some(decay_circuits(optimisation, self.states)),
            sleep_period: 1,
            ..Circuits::new(optimisation, [self.base.table])
        })
    }
}
