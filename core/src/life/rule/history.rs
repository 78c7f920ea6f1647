//! History and Super rules: a two-state rule, with more states that record and annotate. The odd states are alive.
//! History has the first seven states of Super.

use std::fmt;
use std::sync::Arc;

use super::automaton::{Automaton, Ink, StateList};
use super::decision_tree::{DecisionTree, Reader};
use super::logic::{Circuits, Logic, States};
use super::properties::Properties;
use super::truth_table::Neighbourhood;
use super::two_state::TwoState;
use crate::life::circuit::{Circuit, Optimisation};
use crate::life::{HexSymmetry, Symmetry};

/// The state that never changes and kills its neighbours.
const BOUNDARY: u8 = 6;

/// The first six have the colours that Golly and LifeViewer give them.
const STATES: StateList = StateList(&[
    ("Alive", [0, 255, 0]),
    ("Once alive", [0, 0, 128]),
    ("Marked, alive", [216, 255, 216]),
    ("Marked, dead", [255, 0, 0]),
    ("Start, alive", [255, 255, 0]),
    ("Boundary", [96, 96, 96]),
    ("Second mark, alive", [255, 105, 180]),
    ("Second mark, dead", [128, 0, 128]),
    ("Second colour, alive", [0, 191, 255]),
    ("Second colour, once alive", [0, 64, 128]),
    ("Third colour, alive", [64, 224, 208]),
    ("Third colour, once alive", [0, 96, 64]),
    ("No trail, alive", [255, 255, 255]),
    ("Label, fading", [255, 99, 71]),
    ("No trail, second colour", [250, 128, 114]),
    ("Label that fades when touched", [255, 165, 0]),
    ("No trail, third colour", [255, 215, 0]),
    ("Cycling label, first", [189, 183, 107]),
    ("No trail, fourth colour", [154, 205, 50]),
    ("Cycling label, second", [107, 142, 35]),
    ("No trail, fifth colour", [64, 96, 255]),
    ("Cycling label, third", [72, 61, 139]),
    ("No trail, sixth colour", [186, 85, 211]),
    ("Label that cycles when touched", [70, 130, 180]),
    ("No trail, seventh colour", [176, 176, 176]),
]);

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct History {
    pub base: TwoState,
    pub is_super: bool,
}

impl fmt::Display for History {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}{}", self.base.as_prefix(), if self.is_super { "Super" } else { "History" })
    }
}

impl Automaton for History {
    fn states(&self) -> u16 {
        if self.is_super { 26 } else { 7 }
    }

    fn properties(&self) -> Properties {
        self.base.properties()
    }

    fn is_alive(&self, state: u8) -> bool {
        state % 2 == 1
    }

    fn is_trail(&self, state: u8) -> bool {
        matches!(state, 2 | 10 | 12)
    }

    fn plain_state(&self, state: u8) -> u8 {
        if state == BOUNDARY { state } else { state % 2 }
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
        STATES.name(state).filter(|_| u16::from(state) < self.states())
    }

    fn golly_algorithm(&self) -> &'static str {
        if self.is_super { "Super" } else { "RuleLoader" }
    }

    fn compile(&self, optimisation: Optimisation) -> Logic {
        // The circuits' kernels look for boundaries in all eight directions.
        if self.is_super || self.base.neighbourhood != Neighbourhood::Moore {
            let base = self.base.tree();
            let tree = DecisionTree::of(&Annotating(&base), Seen::default(), self.states().into(), base.places());
            return Logic::Tree(Arc::new(tree));
        }
        let classify = Circuit::new(optimisation, 3, 2, |state| {
            (state <= usize::from(BOUNDARY))
                .then_some(state as u32 & 1 | u32::from(state == usize::from(BOUNDARY)) << 1)
        });
        let next = Circuit::new(optimisation, 5, 3, |case| {
            let (state, lives, beside_boundary) = (case % 8, case & 8 != 0, case & 16 != 0);
            let lives = lives && !(beside_boundary && state % 2 == 1);
            (if lives { [1, 1, 1, 3, 3, 5, 6] } else { [0, 2, 2, 4, 4, 4, 6] }).get(state).copied()
        });
        let base =
            Circuits::new(optimisation, (0..self.properties().time_period).map(|phase| self.base.stored_table(phase)));
        Logic::Circuits(Circuits { states: Some(States { classify, next }), ..base })
    }
}

/// Reads Super's states, with the tree of its base rule.
struct Annotating<'a>(&'a DecisionTree);

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Seen {
    centre: u8,
    base_node: u32,
    has_boundary: bool,
    /// A neighbour moves the centre's label on.
    is_touched: bool,
    /// A bit for each state among the live neighbours, as far as that decides the state of a birth.
    parents: u32,
}

/// With any of these among its parents, a birth that inherits nothing is in state 1, and otherwise in 13.
const PLAIN: u32 = 1 << 1 | 1 << 3 | 1 << 5 | 1 << 9 | 1 << 11;

/// The state that a birth inherits from these parents, if it does.
fn inherited(parents: u32) -> Option<u8> {
    let highest = parents.checked_ilog2().filter(|&highest| highest >= 9)?;
    let tolerated = if highest >= 13 { 1 << 3 } else { 1 << 7 };
    (parents & !tolerated == 1 << highest).then_some(highest as u8)
}

fn touches(label: u8, neighbour: u8) -> bool {
    let is_alive = neighbour % 2 == 1;
    matches!((label, neighbour), (16 | 24, 14) | (20 | 24, 18) | (18, 22) | (22, 20))
        || is_alive && matches!(label, 16 | 24)
}

impl Reader for Annotating<'_> {
    type Memory = Seen;

    fn class(&self, seen: &Seen, level: usize, state: u8) -> u8 {
        match state {
            _ if level == 0 || state == BOUNDARY => state,
            _ if state % 2 == 1 => {
                if seen.centre % 2 == 1 {
                    1
                } else {
                    state
                }
            }
            _ => {
                if touches(seen.centre, state) {
                    state
                } else {
                    0
                }
            }
        }
    }

    fn read(&self, seen: &Seen, level: usize, state: u8) -> Seen {
        let base_node = self.0.branch(level, seen.base_node, state % 2);
        if level == 0 {
            return Seen { centre: state, base_node, ..*seen };
        }
        let inherits = seen.centre.is_multiple_of(2) && !matches!(seen.centre, 4 | 6 | 8);
        let mut parents = seen.parents | u32::from(inherits && state % 2 == 1) << state;
        if inherited(parents).is_none() && ![0, 1 << 3, 1 << 7].contains(&parents) {
            // No further parent can bring inheritance back.
            parents = if parents & PLAIN == 0 { 1 << 13 | 1 << 15 } else { 1 << 1 };
        }
        Seen {
            base_node,
            has_boundary: seen.has_boundary
                || state == BOUNDARY && (seen.centre % 2 == 1 || seen.centre == 8 || seen.centre > 13),
            is_touched: seen.is_touched || touches(seen.centre, state),
            parents,
            ..*seen
        }
    }

    fn result(&self, &Seen { centre, base_node, has_boundary, is_touched, parents }: &Seen) -> u32 {
        let lives = base_node == 1 && !has_boundary;
        u32::from(match centre {
            7 | 8 | 13.. if has_boundary => 0,
            _ if centre % 2 == 1 && lives => centre,
            5 => 4,
            1 | 3 | 7 | 9 | 11 => centre + 1,
            _ if centre % 2 == 1 => 0,
            4 | 8 if lives => centre - 1,
            BOUNDARY => BOUNDARY,
            _ if lives => inherited(parents).unwrap_or(if parents & PLAIN == 0 { 13 } else { 1 }),
            14 => 0,
            16 if is_touched => 14,
            18 if is_touched => 22,
            20 | 24 if is_touched => 18,
            22 if is_touched => 20,
            _ => centre,
        })
    }
}
