//! What every engine's kernel is made from: boolean circuits over bit planes, a decision tree, or a wide count.

use std::hash::{Hash, Hasher};
use std::sync::{Arc, OnceLock};

use super::automaton::Automaton;
use super::decision_tree::DecisionTree;
use super::truth_table::{Neighbourhood, TruthTable};
use super::wide::WideRule;
use crate::life::circuit::{Circuit, Effort};

#[derive(PartialEq, Eq, Hash)]
#[expect(clippy::large_enum_variant, reason = "there is one for each rule, behind a pointer")]
pub enum Logic {
    Circuits(Circuits),
    Tree(Arc<DecisionTree>),
    /// In which a cell does not count itself.
    Wide(Arc<WideRule>),
}

impl Logic {
    pub fn planes(&self) -> usize {
        match self {
            Self::Circuits(circuits) => circuits.planes(),
            Self::Tree(tree) => tree.planes(),
            Self::Wide(rule) => rule.planes(),
        }
    }
}

pub struct Circuits {
    /// Whether a cell would live next, by the cells that count.
    pub table: TruthTable,
    pub(super) lives: OnceLock<Circuit>,
    pub(super) effort: Effort,
    pub is_totalistic: bool,
    /// `table` is that of Conway's Life, for which a kernel may have code of its own.
    pub is_life: bool,
    /// The result is inverted at even generations, and the input at odd ones.
    pub strobes: bool,
    /// None with two states.
    pub states: Option<States>,
    /// 2, or 1 if nothing can have period 2: not looking for it saves a GPU's registers.
    pub sleep_period: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct States {
    /// From a cell's planes: whether it counts, and in some families whether it is a boundary.
    pub classify: Circuit,
    /// A cell's next planes, from its planes, whether it would live, and whether any of the nine is a boundary.
    pub next: Circuit,
}

impl Circuits {
    pub fn new(effort: Effort, table: TruthTable) -> Self {
        let counts = table.counts(Neighbourhood::Moore);
        let (is_totalistic, is_life) = (counts.is_some(), counts == Some([0b1000, 0b1100]));
        Self {
            table,
            lives: OnceLock::new(),
            effort,
            is_totalistic,
            is_life,
            strobes: false,
            states: None,
            sleep_period: 2,
        }
    }

    /// `table` as a circuit. If `is_totalistic`, the inputs are the number of neighbours as digits worth 1, 2, 2 and 4,
    /// and then the cell. Otherwise they are the table's index.
    pub fn lives(&self) -> &Circuit {
        self.lives.get_or_init(|| match self.table.counts(Neighbourhood::Moore) {
            None => Circuit::new(self.effort, 9, 1, |index| Some(self.table.get(index).into())),
            Some(counts) => Circuit::new(self.effort, 5, 1, |case| {
                let count: usize = [1, 2, 2, 4].iter().enumerate().map(|(bit, worth)| (case >> bit & 1) * worth).sum();
                (count <= 8).then(|| u32::from(counts[case >> 4] >> count & 1))
            }),
        })
    }

    pub fn planes(&self) -> usize {
        self.states.as_ref().map_or(1, |states| states.next.outputs.len())
    }

    pub fn has_boundaries(&self) -> bool {
        self.states.as_ref().is_some_and(|states| states.classify.outputs.len() == 2)
    }

    /// About how many operations one word and generation take.
    pub fn weight(&self) -> u32 {
        let states = self.states.as_ref().map_or(0, |states| states.classify.gates.len() + states.next.gates.len());
        let gathering = if self.is_totalistic { 20 } else { 12 };
        (self.lives().gates.len() + states) as u32 + gathering + if self.has_boundaries() { 10 } else { 0 }
    }
}

impl PartialEq for Circuits {
    fn eq(&self, other: &Self) -> bool {
        (self.table, self.strobes, &self.states) == (other.table, other.strobes, &other.states)
    }
}

impl Eq for Circuits {}

impl Hash for Circuits {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.table.hash(state);
    }
}
