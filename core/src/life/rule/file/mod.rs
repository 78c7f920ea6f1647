//! Rules that a file defines, with a table of transitions or a decision tree.

mod compile;
mod finder;
mod look;
mod table;
#[cfg(test)]
mod tests;
mod text;
mod tree;

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

pub use self::finder::{FindError, Finder, RULE_SUFFIXES, built_in};
pub use self::table::{Arrangements, Entry, Table};
use self::text::{Fault, LOOK_SECTIONS};
pub use self::text::{MOST_BYTES as MOST_RULE_BYTES, Origin, RuleText};
use super::automaton::{Automaton, Ink};
use super::decision_tree::{DecisionTree, MOST_BRANCHES, TooLarge};
use super::icons::Icons;
use super::logic::{Circuits, Logic};
use super::properties::{Lattice, Properties};
use super::truth_table::TruthTable;
use crate::life::Symmetry;
use crate::life::circuit::Optimisation;
use crate::text::grouped;

pub struct RuleFile {
    /// All of the rule in one `.rule` file, whatever it was gathered from.
    whole: RuleText,
    states: usize,
    table: Option<Table>,
    tree: OnceLock<Result<Arc<DecisionTree>, Fault>>,
    definition_line: usize,
    colours: Option<Vec<[u8; 3]>>,
    names: FxHashMap<u8, String>,
    icons: OnceLock<Option<Icons>>,
}

impl RuleFile {
    /// Each section of the look comes from the first of `looks` that has it. A table is compiled only when it is needed.
    fn parse(file: &RuleText, looks: &[&RuleText]) -> Result<Self, Fault> {
        let first_line = if let Origin::Text { first_line } = file.origin { first_line } else { 1 };
        let refuse = |cause: &str| Fault { line: first_line, cause: cause.into() };
        if !file.has_good_name() {
            return Err(refuse("a rule needs a name, with no blank and none of $ ! : ; # = \""));
        }
        let (heading, body) = file.definition().ok_or_else(|| refuse("the rule has no @TABLE or @TREE section"))?;
        let (states, table, tree) = if heading.text == "@TABLE" {
            let table = Table::parse(heading, body.clone())?;
            (table.states, Some(table), OnceLock::new())
        } else {
            let tree = tree::parse(heading, body.clone())?;
            (tree.states(), None, Ok(Arc::new(tree)).into())
        };

        let mut lines: Vec<_> = file.description().chain([heading.text]).chain(body.map(|line| line.text)).collect();
        for name in LOOK_SECTIONS {
            if let Some((heading, body)) = looks.iter().find_map(|file| file.section(&[name])) {
                lines.extend([heading].into_iter().chain(body).map(|line| line.text));
            }
        }
        let text = format!("@RULE {}\n{}\n", file.name(), lines.join("\n").trim_end());
        let whole = RuleText { file_name: format!("{}.rule", file.name()), text, origin: file.origin.clone() };
        let (colours, names) = (look::colours(&whole, states), look::names(&whole));
        Ok(Self { whole, states, table, tree, definition_line: heading.number, colours, names, icons: OnceLock::new() })
    }

    fn try_tree(&self) -> Result<&Arc<DecisionTree>, Fault> {
        let tree = self.tree.get_or_init(|| {
            let compiled = self.table.as_ref().map_or(Err(TooLarge), compile::compile);
            compiled.map(Arc::new).map_err(|TooLarge| Fault {
                line: self.definition_line,
                cause: format!(
                    "the table is too large to compile: its decision tree passes the limit of {} branches, or of the \
                     work that may go into one",
                    grouped(&MOST_BRANCHES)
                ),
            })
        });
        tree.as_ref().map_err(Fault::clone)
    }

    /// Only built-in rules are not compiled as they are found.
    fn tree(&self) -> &Arc<DecisionTree> {
        self.try_tree().expect("a rule that has been found compiles")
    }

    /// The transitions as they were written, unless the file gives a tree instead.
    pub fn table(&self) -> Option<&Table> {
        self.table.as_ref()
    }

    /// A `.rule` file that holds the whole rule.
    pub fn text(&self) -> &RuleText {
        &self.whole
    }

    fn truth_table(&self) -> Option<TruthTable> {
        let lives = |index: usize| self.tree().next(std::array::from_fn(|place| (index >> (8 - place)) as u8 & 1)) == 1;
        (self.states == 2).then(|| TruthTable::from_fn(lives))
    }
}

impl PartialEq for RuleFile {
    fn eq(&self, other: &Self) -> bool {
        self.whole.text == other.whole.text
    }
}

impl Eq for RuleFile {}

impl Hash for RuleFile {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.whole.file_name.hash(state);
    }
}

impl fmt::Display for RuleFile {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.whole.name())
    }
}

impl Automaton for RuleFile {
    fn states(&self) -> u16 {
        self.states as u16
    }

    fn properties(&self) -> Properties {
        let has_six_neighbours = self.table.as_ref().is_some_and(|table| table.places.len() == 7);
        let lattice = if has_six_neighbours { Lattice::Hexagonal } else { Lattice::Square };
        Properties { lattice, ..Properties::LIFE }
    }

    fn is_born_from_nothing(&self) -> bool {
        self.tree().next([0; 9]) != 0
    }

    fn is_symmetric(&self, symmetry: Symmetry) -> bool {
        match (self.truth_table(), &self.table) {
            (Some(table), _) => table.is_symmetric(symmetry),
            (_, Some(table)) => table.declares(symmetry),
            _ => symmetry == Symmetry::Identity,
        }
    }

    fn colour(&self, state: u8) -> Ink {
        match &self.colours {
            Some(colours) => {
                colours.get(usize::from(state)).map_or(Ink::Background, |&colour| Ink::own(state, colour, colours[0]))
            }
            None if state == 0 => Ink::Background,
            None => Ink::Live,
        }
    }

    fn far_colour(&self, density: f32) -> Option<(Ink, Ink, f32)> {
        self.colours.is_none().then_some((Ink::Density(density), Ink::Live, 0.0))
    }

    fn icons(&self) -> Option<&Icons> {
        self.icons.get_or_init(|| look::icons(&self.whole)).as_ref()
    }

    fn state_name(&self, state: u8) -> Option<&str> {
        self.names.get(&state).map(String::as_str)
    }

    fn golly_algorithm(&self) -> &'static str {
        "RuleLoader"
    }

    fn compile(&self, optimisation: Optimisation) -> Logic {
        match self.truth_table().filter(|table| !table.get(0)) {
            Some(table) => Logic::Circuits(Circuits::new(optimisation, [table])),
            None => Logic::Tree(self.tree().clone()),
        }
    }
}
