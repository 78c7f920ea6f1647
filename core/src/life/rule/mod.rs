//! A rule with its grid, and what may be asked of it.

mod alternating;
mod automaton;
mod catalogue;
mod counts;
mod data;
mod decision_tree;
mod family;
mod file;
mod generations;
mod history;
mod icons;
mod investigator;
mod larger_than_life;
mod logic;
mod margolus;
mod matcher;
mod neighbours;
mod notation;
mod parsing;
mod partitioned;
mod parts;
mod properties;
mod random;
mod range;
mod self_contained;
#[cfg(test)]
mod tests;
mod transitions;
mod triangular;
mod truth_table;
mod two_state;
mod von_neumann;
mod wide;

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::{Arc, LazyLock, OnceLock};

use self::alternating::Alternating;
pub use self::automaton::{Automaton, Ink, hex_orientations, hex_symmetries};
pub use self::catalogue::{NamedRule, catalogue, search_catalogue};
#[cfg(any(test, feature = "test-support"))]
pub(super) use self::counts::classes as hensel_classes;
pub use self::data::{INDEX_DIGITS, Reading, RuleData, Tap};
pub use self::decision_tree::{DecisionTree, FlatTree};
pub(super) use self::family::Family;
use self::file::ListedColours;
pub(super) use self::file::{Arrangements, Entry, RuleFile, Table};
pub use self::file::{Finder, MOST_RULE_BYTES, Origin, RULE_SUFFIXES, RuleText};
pub use self::generations::decayed;
use self::history::History;
pub use self::icons::Icons;
use self::investigator::Investigator;
pub use self::logic::{Circuits, Formulas, Logic, Phase};
pub use self::matcher::TableMatcher;
pub use self::neighbours::Neighbour;
use self::notation::Spelling;
pub use self::parsing::RuleError;
pub use self::properties::{Counting, Lattice, Properties};
pub use self::self_contained::Form;
pub use self::transitions::Transition;
pub(super) use self::truth_table::Neighbourhood;
pub use self::truth_table::TruthTable;
use self::two_state::TwoState;
pub use self::wide::{Counts, SHAPES, Stencil, WideRule};
use super::{EngineError, Point, Topology};
use crate::life::circuit::Optimisation;

/// A rule, with the grid that it runs on.
///
/// It is parsed from any spelling that Golly or LifeViewer accepts, or from a well-known name, and is displayed in Golly's canonical
/// form. Any other name is looked for among the user's rule files, the built-in ones and those of an installed Golly.
/// The default is Conway's Life on the unbounded plane.
#[derive(Clone)]
pub struct Rule {
    family: Family,
    topology: Topology,
    /// For each [`Optimisation`]. Shared by clones, so that undo and other engines do not compile it again.
    logic: Arc<[OnceLock<Arc<Logic>>; 2]>,
    /// The colours of a file that only restyles the family.
    colours: Option<Arc<ListedColours>>,
}

impl Default for Rule {
    fn default() -> Self {
        Self::new(Family::TwoState(TwoState::life()), Topology::UNBOUNDED)
    }
}

impl Rule {
    fn new(family: Family, topology: Topology) -> Self {
        Self { family, topology, logic: Arc::default(), colours: None }
    }

    /// The History rule whose stored cells step by one table, or by two in turn. Neither gives birth in empty space.
    #[doc(hidden)]
    pub fn recording(tables: &[TruthTable]) -> Self {
        let half = |table: TruthTable| {
            Family::History(History {
                base: TwoState { table, spelling: Spelling::Map, ..TwoState::life() },
                is_super: false,
            })
        };
        let family = match *tables {
            [even, odd] => Family::Alternating(Alternating([even, odd].map(half)).into()),
            _ => half(tables[0]),
        };
        Self::new(family, Topology::UNBOUNDED)
    }

    /// The number of cell states, from 2 to 256.
    pub fn states(&self) -> u16 {
        self.automaton().states()
    }

    #[doc(hidden)]
    pub fn automaton(&self) -> &dyn Automaton {
        self.family.as_ref()
    }

    #[doc(hidden)]
    pub fn properties(&self) -> Properties {
        self.automaton().properties()
    }

    pub(super) fn family(&self) -> &Family {
        &self.family
    }

    /// Fails if no engine can run the rule on its grid.
    #[doc(hidden)]
    pub fn logic(&self, optimisation: Optimisation) -> Result<Arc<Logic>, EngineError> {
        if self.topology.finite_area().is_none() && self.automaton().is_born_from_nothing() {
            return Err(EngineError::Unsupported(format!(
                "under {self}, cells are born in empty space, so an unbounded grid would fill at once; choose a \
                 bounded one, as in {}:T500,500",
                self.automaton()
            )));
        }
        // Only circuits depend on the optimisation.
        let mut compiled = self.logic.iter().filter_map(OnceLock::get);
        if let Some(logic) = compiled.find(|logic| matches!(***logic, Logic::Tree(_) | Logic::Table(_))) {
            return Ok(logic.clone());
        }
        Ok(self.logic[optimisation as usize].get_or_init(|| Arc::new(self.automaton().compile(optimisation))).clone())
    }

    /// This rule, run as if its table were too large for a decision tree.
    #[cfg(any(test, feature = "test-support"))]
    #[doc(hidden)]
    pub fn matched_directly(&self) -> Self {
        let Family::File(file) = &self.family else { return self.clone() };
        let logic = file.direct_logic().map_or_else(OnceLock::new, |logic| Arc::new(logic).into());
        Self { logic: [logic, OnceLock::new()].into(), ..self.clone() }
    }

    #[doc(hidden)]
    pub fn colour(&self, state: u8) -> Ink {
        self.colours.as_ref().and_then(|colours| colours.ink(state)).unwrap_or_else(|| self.automaton().colour(state))
    }

    /// See [`Automaton::far_colour`].
    #[doc(hidden)]
    pub fn far_colour(&self, density: f32) -> Option<(Ink, Ink, f32)> {
        self.automaton().far_colour(density).filter(|_| self.colours.is_none())
    }

    /// Fails unless the grid has this cell and the rule has this state.
    #[doc(hidden)]
    pub fn check_cell(&self, cell: Point, state: u8) -> Result<(), EngineError> {
        let Point { x, y } = cell;
        if !self.topology.area().contains(cell) {
            return Err(EngineError::InvalidCell(format!("the cell at ({x}, {y}) is outside the grid of {self}")));
        }
        if u16::from(state) >= self.states() {
            return Err(EngineError::InvalidCell(format!(
                "the cell at ({x}, {y}) has state {state}, which {self} lacks"
            )));
        }
        Ok(())
    }

    /// The whole of a rule that a file defines, as a `.rule` file.
    #[doc(hidden)]
    pub fn file(&self) -> Option<&RuleText> {
        if let Family::File(file) = &self.family { Some(file.text()) } else { None }
    }

    /// The state that stands here for each state of another rule. What is no live cell there does not become one.
    #[doc(hidden)]
    pub fn adopted_states(&self, from: &Self) -> [u8; 256] {
        let (own, other) = (self.automaton(), from.automaton());
        let has_dead_states = (1..from.states()).any(|state| !other.is_alive(state as u8));
        std::array::from_fn(|state| match state as u8 {
            state if has_dead_states && own.state_name(state) != other.state_name(state) => {
                other.is_alive(state).into()
            }
            state if u16::from(state) < self.states() => state,
            _ => 1,
        })
    }

    #[doc(hidden)]
    pub fn topology(&self) -> Topology {
        self.topology
    }

    /// On this grid, or on one of about its size if the rule cannot run on that.
    #[doc(hidden)]
    pub fn with_topology(&self, topology: Topology) -> Self {
        let [width, height] = topology.size().map(|side| side.next_multiple_of(self.properties().space_period as u32));
        let similar = match topology {
            Topology::Plane { .. } => Topology::Plane { width, height },
            _ => Topology::torus(width, height),
        };
        self.on(topology).unwrap_or_else(|_| self.with_topology(similar))
    }

    fn on(&self, topology: Topology) -> Result<Self, String> {
        Ok(Self { topology: self.automaton().grid_for(topology.normalised())?, ..self.clone() })
    }

    /// If the rule is reversible on its grid, the one whose step at each generation undoes this one's. Cells that cross a
    /// dead edge are lost for good.
    #[doc(hidden)]
    pub fn backwards(&self) -> Option<Self> {
        let undoing = |family: &Family| match family {
            Family::SelfContained(rule) => rule.backwards().map(Family::SelfContained),
            _ => None,
        };
        let family = match &self.family {
            Family::Alternating(rule) => {
                Family::Alternating(Alternating([undoing(&rule.0[0])?, undoing(&rule.0[1])?]).into())
            }
            family => undoing(family)?,
        };
        let loses_cells = matches!(self.topology, Topology::Plane { .. }) && !self.topology.is_unbounded();
        (!loses_cells).then(|| Self::new(family, self.topology))
    }

    /// The rule with live and dead exchanged. Only two-state rules have one.
    #[doc(hidden)]
    pub fn reversed(&self) -> Option<Self> {
        let Family::TwoState(rule) = &self.family else { return None };
        Some(Self::new(Family::TwoState(rule.reversed()), self.topology))
    }

    /// The same for every spelling.
    fn unspelt(&self) -> Family {
        let mut family = self.family.clone();
        if let Some(base) = family.base_mut() {
            (base.spelling, base.shows_states) = (Spelling::Map, false);
        }
        self.wide().map_or(family, |rule| Family::Wide(rule.without_centre().into()))
    }

    /// Whether a pattern of the other rule evolves here as it does there, on whatever grid.
    #[doc(hidden)]
    pub fn runs_like(&self, other: &Self) -> bool {
        match (self.unspelt(), other.unspelt()) {
            (Family::History(own), Family::TwoState(base)) => own.base == base,
            (own, other) => own == other,
        }
    }

    /// The catalogue's name for this rule, on any grid and in any spelling.
    #[doc(hidden)]
    pub fn name(&self) -> Option<&'static str> {
        self.catalogue_entry().map(|entry| entry.name.as_str())
    }

    #[doc(hidden)]
    pub fn catalogue_entry(&self) -> Option<&'static NamedRule> {
        static UNSPELT: LazyLock<Vec<Family>> =
            LazyLock::new(|| catalogue().iter().map(|entry| entry.rule.unspelt()).collect());
        let own = self.unspelt();
        UNSPELT.iter().position(|listed| *listed == own).map(|place| &catalogue()[place])
    }

    /// The rule that decides what lives, if this one only adds states that record and annotate.
    #[doc(hidden)]
    pub fn without_annotations(&self) -> Self {
        let plain = |family: &Family| match family {
            Family::History(History { base, .. }) | Family::Investigator(Investigator { base }) => {
                Family::TwoState(base.clone())
            }
            _ => family.clone(),
        };
        match &self.family {
            Family::Alternating(rule) => {
                Self::new(Family::Alternating(Alternating(rule.0.each_ref().map(plain)).into()), self.topology)
            }
            Family::History(_) | Family::Investigator(_) => Self::new(plain(&self.family), self.topology),
            _ => self.clone(),
        }
    }
}

impl PartialEq for Rule {
    fn eq(&self, other: &Self) -> bool {
        (&self.family, self.topology, &self.colours) == (&other.family, other.topology, &other.colours)
    }
}

impl Eq for Rule {}

impl Hash for Rule {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.family, self.topology).hash(state);
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(&format!("{}{}", self.automaton(), self.topology))
    }
}

impl fmt::Debug for Rule {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Rule({self})")
    }
}
