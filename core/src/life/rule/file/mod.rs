//! Rules that a file defines, with a table of transitions or a decision tree.

mod compile;
mod expand;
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

use self::expand::MOST_CASES;
pub use self::finder::{FindError, Finder, RULE_SUFFIXES, built_in};
pub use self::look::ListedColours;
pub use self::table::{Arrangements, Entry, Table};
use self::text::{Fault, LOOK_SECTIONS};
pub use self::text::{MOST_BYTES as MOST_RULE_BYTES, Origin, RuleText};
use super::automaton::{Automaton, Ink};
use super::decision_tree::{Allowance, DecisionTree, MOST_BRANCHES, TooLarge};
use super::icons::Icons;
use super::logic::{Circuits, Logic};
use super::matcher::TableMatcher;
use super::properties::{Lattice, Properties};
use super::truth_table::TruthTable;
use crate::life::circuit::Optimisation;
use crate::life::{HexSymmetry, Symmetry};
use crate::text::grouped;

pub struct RuleFile {
    /// All of the rule in one `.rule` file, whatever it was gathered from.
    whole: RuleText,
    states: usize,
    table: Option<Table>,
    compiled: OnceLock<Result<Compiled, Fault>>,
    definition_line: usize,
    colours: Option<Vec<[u8; 3]>>,
    names: FxHashMap<u8, String>,
    icons: OnceLock<Option<Icons>>,
}

enum Compiled {
    Tree(Arc<DecisionTree>),
    Matcher(Arc<TableMatcher>),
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
        let (states, table, compiled) = if heading.text == "@TABLE" {
            let table = Table::parse(heading, body.clone())?;
            (table.states, Some(table), OnceLock::new())
        } else {
            let tree = tree::parse(heading, body.clone())?;
            (tree.states(), None, Ok(Compiled::Tree(tree.into())).into())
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
        Ok(Self {
            whole,
            states,
            table,
            compiled,
            definition_line: heading.number,
            colours,
            names,
            icons: OnceLock::new(),
        })
    }

    fn try_compiled(&self) -> Result<&Compiled, Fault> {
        let too_large = |TooLarge| Fault {
            line: self.definition_line,
            cause: format!(
                "the table is too large: it passes the limit of {} transitions once its variables are bound, and that of \
                 {} branches as a decision tree",
                grouped(&MOST_CASES),
                grouped(&MOST_BRANCHES)
            ),
        };
        let compile = || self.table.as_ref().map_or(Err(TooLarge), compile_table).map_err(too_large);
        self.compiled.get_or_init(compile).as_ref().map_err(Fault::clone)
    }

    /// Only built-in rules are not compiled as they are found.
    fn compiled(&self) -> &Compiled {
        self.try_compiled().expect("a rule that has been found compiles")
    }

    /// The new state of the middle one of nine cells.
    fn next(&self, nine: [u8; 9]) -> u8 {
        match self.compiled() {
            Compiled::Tree(tree) => tree.next(nine),
            Compiled::Matcher(matcher) => matcher.next(nine),
        }
    }

    /// The logic that its table would have if its tree were too large.
    #[cfg(any(test, feature = "test-support"))]
    pub fn direct_logic(&self) -> Option<Logic> {
        Some(Logic::Table(expand::expand(self.table.as_ref()?).into()))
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
        let lives = |index: usize| self.next(std::array::from_fn(|place| (index >> (8 - place)) as u8 & 1)) == 1;
        (self.states == 2).then(|| TruthTable::from_fn(lives))
    }
}

/// A tree is the faster to run, so the transitions are matched directly only if it is too much work to make.
fn compile_table(table: &Table) -> Result<Compiled, TooLarge> {
    let can_be_expanded = expand::case_count(table) <= MOST_CASES;
    let allowance = if can_be_expanded { Allowance::brief() } else { Allowance::default() };
    match compile::compile(table, &allowance) {
        Ok(tree) => Ok(Compiled::Tree(tree.into())),
        Err(TooLarge) if can_be_expanded => Ok(Compiled::Matcher(expand::expand(table).into())),
        Err(TooLarge) => Err(TooLarge),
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
        self.next([0; 9]) != 0
    }

    fn is_symmetric(&self, symmetry: Symmetry) -> bool {
        match (self.truth_table(), &self.table) {
            (Some(table), _) => table.is_symmetric(symmetry),
            (_, Some(table)) => table.declares(symmetry),
            _ => symmetry == Symmetry::Identity,
        }
    }

    fn has_hex_symmetry(&self, symmetry: HexSymmetry) -> bool {
        self.truth_table().is_some_and(|table| table.has_hex_symmetry(symmetry))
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
            None => match self.compiled() {
                Compiled::Tree(tree) => Logic::Tree(tree.clone()),
                Compiled::Matcher(matcher) => Logic::Table(matcher.clone()),
            },
        }
    }
}
