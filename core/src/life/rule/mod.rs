//! Rules: what they do, and how they are spelt.

mod automaton;
mod catalogue;
mod counts;
mod decision_tree;
mod family;
mod file;
mod foreign;
mod generations;
mod history;
mod icons;
mod investigator;
mod larger_than_life;
mod logic;
mod matcher;
mod notation;
mod properties;
mod random;
#[cfg(test)]
mod tests;
mod transitions;
mod truth_table;
mod two_state;
mod von_neumann;
mod wide;

use std::fmt;
use std::hash::{Hash, Hasher};
use std::str::FromStr;
use std::sync::{Arc, OnceLock};

pub use self::automaton::{Automaton, Ink, hex_orientations, hex_symmetries};
pub use self::catalogue::{catalogue, search_catalogue};
#[cfg(any(test, feature = "test-support"))]
pub(super) use self::counts::classes as hensel_classes;
pub use self::decision_tree::{DecisionTree, FlatTree};
pub(super) use self::family::Family;
pub(super) use self::file::{Arrangements, Entry, RuleFile, Table};
use self::file::{FindError, ListedColours};
pub use self::file::{Finder, MOST_RULE_BYTES, Origin, RULE_SUFFIXES, RuleText};
use self::history::History;
pub use self::icons::Icons;
pub use self::logic::{Circuits, Logic, Phase};
pub use self::matcher::TableMatcher;
use self::notation::Spelling;
pub use self::properties::{Counting, Lattice, Properties};
pub use self::transitions::Transition;
pub(super) use self::truth_table::Neighbourhood;
pub use self::truth_table::TruthTable;
use self::two_state::TwoState;
pub use self::wide::{Counts, SHAPES, Stencil, WideRule};
use super::{EngineError, Point, Topology};
use crate::life::circuit::Optimisation;
use crate::text::{excerpt, printable};

/// In bytes. The longest real rules, with every one of Hensel's letters, have about 130.
const MAX_RULE_LENGTH: usize = 1000;
/// Enough for a custom neighbourhood of the longest range.
const MAX_WIDE_RULE_LENGTH: usize = 500_000;

/// A rule, with the grid that it runs on.
///
/// It is parsed from any spelling that Golly accepts, or from a well-known name, and is displayed in Golly's canonical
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

/// Why a text is not a rule that lifescope runs. The message quotes the rule and says which part is wrong.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("rule \"{rule}\": {cause}")]
pub struct RuleError {
    rule: String,
    /// Where the fault is, if the rule came as part of a longer text.
    #[doc(hidden)]
    pub line: Option<usize>,
    /// The text may be the name of a rule file that was not found.
    #[doc(hidden)]
    pub is_missing: bool,
    cause: String,
}

impl RuleError {
    fn new(rule: &str, cause: &str) -> Self {
        Self { rule: excerpt(rule, MAX_RULE_LENGTH), line: None, is_missing: false, cause: printable(cause) }
    }

    fn in_file(rule: &str, FindError { line, cause }: FindError) -> Self {
        Self { line, ..Self::new(rule, &cause) }
    }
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

    /// The History rule whose stored cells step by this table at even generations. Unlike one that is parsed, it may
    /// be one that `flashes`.
    #[doc(hidden)]
    pub fn recording(stored: TruthTable, flashes: bool) -> Self {
        let table = TruthTable::from_fn(|index| stored.get(index) != flashes);
        let base = TwoState { table, spelling: Spelling::Map, ..TwoState::life() };
        Self::new(Family::History(History { base, is_super: false }), Topology::UNBOUNDED)
    }

    /// The number of cell states, from 2 to 256.
    pub fn states(&self) -> u16 {
        self.automaton().states()
    }

    #[doc(hidden)]
    pub fn automaton(&self) -> &dyn Automaton {
        self.family.automaton()
    }

    #[doc(hidden)]
    pub fn properties(&self) -> Properties {
        self.automaton().properties()
    }

    /// The names of the rule files that can be found. A file cannot take the name of a family.
    #[doc(hidden)]
    pub fn file_names(finder: &Finder) -> Vec<String> {
        let is_free =
            |name: &String| matches!(Family::parse(name, catalogue::find), None | Some(Err(_) | Ok(Family::File(_))));
        finder.names().into_iter().filter(is_free).collect()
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

    /// The parts of a Larger than Life rule, for its editor. All others ask for the [`properties`](Self::properties).
    #[doc(hidden)]
    pub fn wide(&self) -> Option<&WideRule> {
        if let Family::Wide(rule) = &self.family { Some(rule) } else { None }
    }

    /// Another wide rule on this grid.
    #[doc(hidden)]
    pub fn with_wide(&self, rule: WideRule) -> Self {
        Self::new(Family::Wide(rule.into()), self.topology).with_topology(self.topology)
    }

    /// On this grid, or on a torus of its size if the rule cannot run on it.
    #[doc(hidden)]
    pub fn with_topology(&self, topology: Topology) -> Self {
        let [width, height] = topology.size();
        self.on(topology).unwrap_or_else(|_| self.with_topology(Topology::torus(width, height)))
    }

    fn on(&self, topology: Topology) -> Result<Self, String> {
        let topology = self.wide().map_or(Ok(topology.normalised()), |rule| rule.grid_for(topology.normalised()))?;
        Ok(Self { topology, ..self.clone() })
    }

    fn on_suffix(&self, suffix: &str) -> Result<Self, String> {
        let (topology, is_torus) = (Topology::parse(suffix)?, suffix.trim_start().starts_with(['T', 't']));
        match self.wide() {
            Some(rule) if is_torus && topology.is_unbounded() => {
                self.on(Topology::torus(wide_side(rule, suffix), wide_side(rule, suffix)))
            }
            _ => self.on(topology),
        }
    }

    /// This rule on the grid that a suffix names. The suffix comes without its colon.
    #[doc(hidden)]
    pub fn on_grid(&self, suffix: &str) -> Result<Self, RuleError> {
        let refuse = |cause: String| RuleError::new(&format!("{}:{suffix}", self.automaton()), &cause);
        self.on_suffix(suffix).map_err(refuse)
    }

    /// The rule with live and dead exchanged. Only two-state rules have one.
    #[doc(hidden)]
    pub fn reversed(&self) -> Option<Self> {
        let Family::TwoState(rule) = &self.family else { return None };
        Some(Self::new(Family::TwoState(rule.reversed()), self.topology))
    }

    /// Birth, then survival, if only the number of neighbours matters. Bit n stands for n neighbours.
    #[doc(hidden)]
    pub fn counts(&self) -> Option<[u16; 2]> {
        self.family.clone().base_mut().and_then(|base| base.table.counts(base.neighbourhood))
    }

    /// The most neighbours that [`counts`](Self::counts) can name.
    #[doc(hidden)]
    pub fn most_neighbours(&self) -> u32 {
        self.family.clone().base_mut().map_or(0, |base| base.neighbourhood.size())
    }

    /// The totalistic rule of the same family, neighbourhood and grid.
    #[doc(hidden)]
    pub fn with_counts(&self, counts: [u16; 2]) -> Result<Self, RuleError> {
        let mut family = self.family.clone();
        if let Some(base) = family.base_mut() {
            (base.table, base.spelling) = (TruthTable::totalistic(counts, base.neighbourhood), Spelling::Counts);
        }
        let text = Self::new(family.clone(), self.topology).to_string();
        Ok(Self::new(family.checked().map_err(|cause| RuleError::new(&text, &cause))?, self.topology))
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
        let own = self.unspelt();
        catalogue().iter().find(|entry| entry.rule.unspelt() == own).map(|entry| entry.name.as_str())
    }

    /// Parses a rule, which runs on `default` unless the text has a grid suffix.
    #[doc(hidden)]
    pub fn parse_on(text: &str, default: Topology, finder: &Finder) -> Result<Self, RuleError> {
        let text = text.trim();
        let refuse = |cause: String| RuleError::new(text, &cause);
        let longest = if wide::is_wide_notation(text) { MAX_WIDE_RULE_LENGTH } else { MAX_RULE_LENGTH };
        if text.len() > longest {
            return Err(refuse(format!("a rule has at most {longest} characters")));
        }
        let (body, suffix) = text.split_once(':').map_or((text, None), |(body, suffix)| (body.trim(), Some(suffix)));
        let in_file = |name: &str| {
            let found = finder.find(name).map_err(|error| RuleError::in_file(text, error))?;
            Ok(found.map(|file| Family::File(Arc::new(file))))
        };
        let lies_beside =
            || finder.users_definition(body).is_some_and(|path| path.parent() == finder.pattern_folder.as_deref());
        let came_with_pattern = finder.carries(body) || (is_catalogue_name(body) && lies_beside());
        let family = match Family::parse(body, catalogue::find).filter(|_| !came_with_pattern) {
            // A user's file outranks a built-in one.
            Some(Ok(Family::File(built_in))) => in_file(body)?
                .map_or_else(|| in_file(&built_in.to_string()), |own| Ok(Some(own)))?
                .unwrap_or(Family::File(built_in)),
            Some(Ok(family)) => family,
            parsed => in_file(body)?.ok_or_else(|| RuleError {
                is_missing: parsed.is_none() || looks_like_a_name(body),
                ..refuse(unknown(body, parsed.and_then(Result::err), finder))
            })?,
        };
        let mut rule = Self::new(family, Topology::UNBOUNDED);
        if rule.file().is_none() {
            let names = [body.to_owned(), rule.to_string()];
            let mut names = names.iter().filter(|name| looks_like_a_name(name));
            rule.colours = names.find_map(|name| finder.restyling(name, rule.states())).map(Arc::new);
        }
        suffix.map_or_else(|| rule.on(default), |suffix| rule.on_suffix(suffix)).map_err(refuse)
    }

    /// A warning, if this rule was parsed from a name of the catalogue that one of the user's files has too.
    #[doc(hidden)]
    pub fn passed_over(&self, text: &str, finder: &Finder) -> Option<String> {
        let name = text.split(':').next()?.trim();
        if self.file().is_some() || !is_catalogue_name(name) {
            return None;
        }
        let (path, automaton) = (printable(&finder.users_definition(name)?.to_string_lossy()), self.automaton());
        Some(format!(
            "{name} is the built-in rule {automaton}, so {path} was passed over; to use it, put it beside the pattern"
        ))
    }

    /// As Golly reads it in a pattern's file. There, under a wide rule, even `:P0,0` has edges.
    #[doc(hidden)]
    pub fn parse_written(text: &str, finder: &Finder) -> Result<Self, RuleError> {
        let rule = Self::parse_on(text, Topology::UNBOUNDED, finder)?;
        let suffix = text.split_once(':').map(|(_, suffix)| suffix.trim()).filter(|suffix| !suffix.is_empty());
        Ok(match rule.wide().zip(suffix).map(|(wide, suffix)| wide_side(wide, suffix)) {
            Some(side) if rule.topology.is_unbounded() => {
                rule.with_topology(Topology::Plane { width: side, height: side })
            }
            _ => rule,
        })
    }

    /// The rule that a file defines, on the unbounded plane.
    #[doc(hidden)]
    pub fn from_file(file: &RuleText, finder: &Finder) -> Result<Self, RuleError> {
        let file = finder.load(file).map_err(|error| RuleError::in_file(file.name(), error))?;
        Ok(Self::new(Family::File(Arc::new(file)), Topology::UNBOUNDED))
    }
}

/// The side that Golly gives a wide rule's grid whose suffix has only zeros, or no size at all.
fn wide_side(rule: &WideRule, suffix: &str) -> u32 {
    if suffix.contains('0') { rule.least_side() } else { 400 }
}

/// Whether a text means a rule only by way of the catalogue, as `Coral` and `LifeHistory` do.
fn is_catalogue_name(text: &str) -> bool {
    !matches!(Family::parse(text, |_| None), Some(Ok(_)))
}

/// Whether a text has a word in it, and none of the signs that part a notation.
fn looks_like_a_name(text: &str) -> bool {
    let has_word = text.as_bytes().windows(3).any(|three| three.iter().all(u8::is_ascii_alphabetic));
    has_word && !text.contains(['/', ',']) && !text.starts_with("MAP")
}

/// Why a text is no rule. `fault` is what is wrong with it as a notation, if it looks like one.
fn unknown(text: &str, fault: Option<String>, finder: &Finder) -> String {
    match (foreign::family(text), fault, catalogue::nearest(text)) {
        (Some(family), ..) => format!("lifescope does not run {family} yet"),
        (_, Some(fault), None) if looks_like_a_name(text) => format!(
            "no rule file has this name. It was looked for in {}. Nor is it a notation: {fault}",
            finder.describe_places()
        ),
        (_, Some(fault), nearest) if nearest.is_none() || wide::is_wide_notation(text) => fault,
        (.., nearest) => format!(
            "no rule has this name{} It was looked for in {}. LifeWiki has most rule files, on pages such as \"Rule:{}\"",
            nearest.map_or(".".into(), |name| format!("; did you mean \"{name}\"?")),
            finder.describe_places(),
            excerpt(text, 60),
        ),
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

impl FromStr for Rule {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Self, RuleError> {
        Self::parse_on(text, Topology::UNBOUNDED, &Finder::default())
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
