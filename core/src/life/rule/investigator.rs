//! Investigator rules: a two-state rule, among fixed cells that count as neighbours, kill, or give birth.

use std::fmt;
use std::sync::Arc;

use super::automaton::{Automaton, Ink, StateList};
use super::decision_tree::{DecisionTree, Reader};
use super::logic::Logic;
use super::properties::Properties;
use super::two_state::TwoState;
use crate::life::circuit::Optimisation;
use crate::life::{HexSymmetry, Symmetry};

const STATES: StateList = StateList(&[
    ("Alive", [0, 236, 91]),
    ("Kills; counts as alive", [0, 192, 255]),
    ("Kills; counts as dead", [254, 0, 0]),
    ("Counts as alive", [254, 254, 254]),
    ("Counts as dead", [110, 110, 110]),
    ("Kills; counts as alive, then dead", [239, 41, 230]),
    ("Kills; counts as dead, then alive", [150, 0, 150]),
    ("Gives birth; counts as alive", [255, 220, 0]),
    ("Gives birth; counts as dead", [190, 130, 0]),
    ("Counts as alive, then dead", [200, 200, 255]),
    ("Counts as dead, then alive", [110, 110, 190]),
    ("Gives birth; counts as alive, then dead", [255, 170, 110]),
    ("Gives birth; counts as dead, then alive", [170, 90, 40]),
    ("Kills and gives birth", [255, 90, 130]),
    ("Counts as alive; a birth needs a live cell too", [150, 230, 200]),
    ("Kills; counts as alive; a birth needs a live cell too", [0, 140, 150]),
    ("Counts only for birth", [190, 255, 110]),
    ("Counts only for survival", [60, 140, 40]),
    ("Counts for birth, then for survival", [130, 160, 255]),
    ("Counts for survival, then for birth", [50, 70, 220]),
]);

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Investigator {
    pub base: TwoState,
}

impl fmt::Display for Investigator {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}Investigator", self.base.as_prefix())
    }
}

impl Automaton for Investigator {
    fn states(&self) -> u16 {
        21
    }

    fn properties(&self) -> Properties {
        self.base.properties()
    }

    fn is_alive(&self, state: u8) -> bool {
        state == 1
    }

    fn is_symmetric(&self, symmetry: Symmetry) -> bool {
        self.base.is_symmetric(symmetry)
    }

    fn has_hex_symmetry(&self, symmetry: HexSymmetry) -> bool {
        self.base.has_hex_symmetry(symmetry)
    }

    fn colour(&self, state: u8) -> Ink {
        STATES.colour(state)
    }

    fn state_name(&self, state: u8) -> Option<&str> {
        STATES.name(state)
    }

    fn golly_algorithm(&self) -> &'static str {
        "Super"
    }

    fn compile(&self, _: Optimisation) -> Logic {
        let base = self.base.tree();
        Logic::Tree(Arc::new(DecisionTree::of(&Probing(&base), Seen::Settled(0), self.states().into(), base.places())))
    }
}

/// Reads the states, with the tree of the base rule.
struct Probing<'a>(&'a DecisionTree);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Seen {
    /// No further neighbour matters.
    Settled(u8),
    Alive {
        base_node: u32,
    },
    Dead {
        base_node: u32,
        has_live_neighbour: bool,
        needs_live_neighbour: bool,
    },
}

impl Reader for Probing<'_> {
    type Memory = Seen;

    fn read(&self, seen: &Seen, level: usize, state: u8) -> Seen {
        let onward = |node: u32, also_counted: [u8; 2]| {
            let counts = matches!(state, 1 | 2 | 4 | 6 | 8 | 10 | 12 | 15 | 16) || also_counted.contains(&state);
            self.0.branch(level, node, counts.into())
        };
        match (*seen, state) {
            (_, 0) if level == 0 => {
                Seen::Dead { base_node: self.0.branch(0, 0, 0), has_live_neighbour: false, needs_live_neighbour: false }
            }
            (_, 1) if level == 0 => Seen::Alive { base_node: self.0.branch(0, 0, 1) },
            (_, 6 | 10 | 12 | 19) if level == 0 => Seen::Settled(state + 1),
            (_, 7 | 11 | 13 | 20) if level == 0 => Seen::Settled(state - 1),
            _ if level == 0 => Seen::Settled(state),
            (Seen::Settled(_), _) => *seen,
            (Seen::Alive { .. }, 2 | 3 | 6 | 7 | 14 | 16) => Seen::Settled(0),
            (Seen::Alive { base_node }, _) => Seen::Alive { base_node: onward(base_node, [18, 20]) },
            (Seen::Dead { .. }, 8 | 9 | 12 | 13 | 14) => Seen::Settled(1),
            (Seen::Dead { base_node, has_live_neighbour, needs_live_neighbour }, _) => Seen::Dead {
                base_node: onward(base_node, [17, 19]),
                has_live_neighbour: has_live_neighbour || state == 1,
                needs_live_neighbour: needs_live_neighbour || matches!(state, 15 | 16),
            },
        }
    }

    fn result(&self, seen: &Seen) -> u32 {
        match *seen {
            Seen::Settled(state) => state.into(),
            Seen::Dead { has_live_neighbour: false, needs_live_neighbour: true, .. } => 0,
            Seen::Alive { base_node } | Seen::Dead { base_node, .. } => base_node,
        }
    }
}
