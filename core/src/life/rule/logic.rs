//! What every engine's kernel is made from: boolean circuits over bit planes, formulas, a decision tree, a table, or a
//! wide count.

use std::hash::{Hash, Hasher};
use std::sync::{Arc, OnceLock};

use super::decision_tree::DecisionTree;
use super::matcher::TableMatcher;
use super::truth_table::{Neighbourhood, TruthTable};
use super::wide::WideRule;
use crate::life::Point;
use crate::life::circuit::{Circuit, Formula, Optimisation};

#[derive(PartialEq, Eq, Hash)]
pub enum Logic {
    Circuits(Circuits),
    Formulas(Formulas),
    Tree(Arc<DecisionTree>),
    Table(Arc<TableMatcher>),
    /// A wide rule, in the form where a cell does not count itself.
    Wide(Arc<WideRule>),
}

impl Logic {
    pub fn planes(&self) -> usize {
        match self {
            Self::Circuits(circuits) => circuits.planes(),
            Self::Formulas(formulas) => formulas.planes(),
            Self::Tree(tree) => tree.planes(),
            Self::Table(matcher) => matcher.planes(),
            Self::Wide(rule) => rule.planes(),
        }
    }

    /// The same logic for a kernel that counts cells from `corner`, and generations from `generation`.
    ///
    /// A rule that [strobes](Circuits::strobes) and a wide rule stay as they are, since their kernels are told the parity.
    pub fn seen_from(self: &Arc<Self>, corner: Point, generation: u64) -> Arc<Self> {
        let is_late = generation % 2 == 1;
        match &**self {
            Self::Circuits(circuits) if is_late && circuits.alternates() => {
                let phases = circuits.phases.iter().rev().cloned().collect();
                Arc::new(Self::Circuits(Circuits { phases, ..circuits.clone() }))
            }
            Self::Formulas(formulas) => {
                let is_corner_odd = [corner.x, corner.y].map(|coordinate| coordinate & 1 == 1);
                let mut phases = Vec::from_iter(formulas.phases.iter().map(|phase| phase.seen_from(is_corner_odd)));
                if is_late {
                    phases.reverse();
                }
                Arc::new(Self::Formulas(Formulas { phases, ..formulas.clone() }))
            }
            _ => self.clone(),
        }
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Formulas {
    /// One for each generation of the rule's period in time.
    pub phases: Vec<Formula>,
    /// From a cell's planes, the lines that follow them.
    pub classify: Option<Circuit>,
    /// How many columns away the formulas read: 1 or 2.
    pub reach: u32,
    /// About how many operations one word and generation take, where the kernel knows the parity of its row.
    pub weight: u32,
}

impl Formulas {
    pub fn new(phases: Vec<Formula>, classify: Option<Circuit>, reach: u32) -> Self {
        let in_a_row = phases.iter().map(|phase| phase.at_parity([None, Some(false)]));
        let heaviest = in_a_row.map(|phase| phase.circuit.gates.len() + phase.inputs.len()).max().unwrap_or(0);
        let weight = (heaviest + classify.as_ref().map_or(0, |classify| classify.gates.len())) as u32;
        Self { phases, classify, reach, weight }
    }

    pub fn planes(&self) -> usize {
        self.phases[0].circuit.outputs.len()
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Circuits {
    /// One for each generation of the rule's period in time.
    pub phases: Vec<Phase>,
    /// None with two states.
    pub states: Option<States>,
    /// 2, or 1 if nothing can have period 2: not looking for it saves a GPU's registers.
    pub sleep_period: u32,
}

/// What decides whether a cell lives, in one generation of the rule's period.
#[derive(Clone)]
pub struct Phase {
    /// Whether a cell would live next, by the cells that count.
    pub table: TruthTable,
    pub is_totalistic: bool,
    /// `table` is that of Conway's Life, for which a kernel may have code of its own.
    pub is_life: bool,
    circuit: OnceLock<Circuit>,
    circuit_from_row_sums: OnceLock<Circuit>,
    optimisation: Optimisation,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct States {
    /// From a cell's planes: whether it counts, and in some families whether it is a boundary.
    pub classify: Circuit,
    /// A cell's next planes, from its planes, whether it would live, and whether any of the nine is a boundary.
    pub next: Circuit,
}

impl Phase {
    fn new(optimisation: Optimisation, table: TruthTable) -> Self {
        let counts = table.counts(Neighbourhood::Moore);
        let is_life = counts == Some([0b1000, 0b1100]);
        let (circuit, circuit_from_row_sums) = Default::default();
        Self { table, is_totalistic: counts.is_some(), is_life, circuit, circuit_from_row_sums, optimisation }
    }

    /// `table` as a circuit. If `is_totalistic`, the inputs are the number of neighbours as digits worth 1, 2, 2 and 4,
    /// and then the cell. Otherwise they are the table's index.
    pub fn lives(&self) -> &Circuit {
        self.circuit.get_or_init(|| match self.table.counts(Neighbourhood::Moore) {
            None => Circuit::new(self.optimisation, 9, 1, |index| Some(self.table.get(index).into())),
            Some(counts) => Circuit::new(self.optimisation, 5, 1, |case| {
                let count: usize = [1, 2, 2, 4].iter().enumerate().map(|(bit, worth)| (case >> bit & 1) * worth).sum();
                (count <= 8).then(|| u32::from(counts[case >> 4] >> count & 1))
            }),
        })
    }

    /// The same, for a kernel that has row sums. If `is_totalistic`, the inputs are those of
    /// [`Circuit::of_counts_from_row_sums`], and otherwise those of [`Circuit::with_row_sums`].
    pub fn lives_from_row_sums(&self) -> &Circuit {
        self.circuit_from_row_sums.get_or_init(|| match self.table.counts(Neighbourhood::Moore) {
            None => self.lives().with_row_sums(),
            Some(counts) => Circuit::of_counts_from_row_sums(counts),
        })
    }
}

impl Circuits {
    /// A two-state rule, with a table for each phase.
    pub fn new(optimisation: Optimisation, tables: impl IntoIterator<Item = TruthTable>) -> Self {
        let phases = tables.into_iter().map(|table| Phase::new(optimisation, table)).collect();
        Self { phases, states: None, sleep_period: 2 }
    }

    pub fn planes(&self) -> usize {
        self.states.as_ref().map_or(1, |states| states.next.outputs.len())
    }

    /// Whether the second phase is the first with live and dead exchanged, so that one circuit serves both.
    pub fn strobes(&self) -> bool {
        matches!(&self.phases[..], [even, odd] if self.states.is_none() && odd.table == even.table.reversed())
    }

    /// Whether each of two phases needs a circuit of its own.
    pub fn alternates(&self) -> bool {
        self.phases.len() == 2 && !self.strobes()
    }

    pub fn has_boundaries(&self) -> bool {
        self.states.as_ref().is_some_and(|states| states.classify.outputs.len() == 2)
    }

    /// About how many operations one word and generation take.
    pub fn weight(&self) -> u32 {
        let states = self.states.as_ref().map_or(0, |states| states.classify.gates.len() + states.next.gates.len());
        let of_phase = |phase: &Phase| phase.lives().gates.len() + if phase.is_totalistic { 20 } else { 12 };
        let compiled = &self.phases[..1 + usize::from(self.alternates())];
        let lives = compiled.iter().map(of_phase).sum::<usize>() / compiled.len();
        let boundaries = if self.has_boundaries() { 10 } else { 0 };
        (lives + states + boundaries) as u32
    }
}

impl PartialEq for Phase {
    fn eq(&self, other: &Self) -> bool {
        self.table == other.table
    }
}

impl Eq for Phase {}

impl Hash for Phase {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.table.hash(state);
    }
}
