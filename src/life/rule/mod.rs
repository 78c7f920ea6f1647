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
mod logic;
mod notation;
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

pub use self::automaton::{Automaton, Ink};
pub use self::catalogue::{catalogue, search_catalogue};
#[cfg(test)]
pub(super) use self::counts::classes as hensel_classes;
pub use self::decision_tree::{DecisionTree, FlatTree};
pub(super) use self::family::Family;
use self::file::FindError;
pub use self::file::{Finder, MOST_RULE_BYTES, Origin, RULE_SUFFIXES, RuleText};
pub use self::icons::Icons;
pub use self::logic::{Circuits, Logic};
use self::notation::Spelling;
pub use self::transitions::Transition;
pub(super) use self::truth_table::{Neighbourhood, TruthTable};
use self::two_state::TwoState;
pub use self::wide::{Counts, SHAPES, Stencil, WideRule};
use super::{EngineError, Topology};
use crate::life::circuit::Effort;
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
    /// For each [`Effort`]. Shared by clones, so that undo and other engines do not compile it again.
    logic: Arc<[OnceLock<Arc<Logic>>; 2]>,
}

/// Why a text is not a rule that lifescope runs. The message quotes the rule and says which part is wrong.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("rule \"{rule}\": {cause}")]
pub struct RuleError {
    rule: String,
    /// Where the fault is, if the rule came as part of a longer text.
    pub(crate) line: Option<usize>,
    /// The text may be the name of a rule file that was not found.
    pub(crate) is_missing: bool,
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
        Self { family, topology, logic: Arc::default() }
    }

    /// The number of cell states, from 2 to 256.
    pub fn states(&self) -> u16 {
        self.automaton().states()
    }

    pub(crate) fn automaton(&self) -> &dyn Automaton {
        self.family.automaton()
    }

    pub(super) fn family(&self) -> &Family {
        &self.family
    }

    /// Fails if no engine can run the rule on its grid.
    pub(crate) fn logic(&self, effort: Effort) -> Result<Arc<Logic>, EngineError> {
        if self.topology.finite_area().is_none() && self.automaton().is_born_from_nothing() {
            return Err(EngineError::Unsupported(format!(
                "under {self}, cells are born in empty space, so an unbounded grid would fill at once; choose a \
                 bounded one, as in {}:T500,500",
                self.automaton()
            )));
        }
        if let Some(tree) = self.logic.iter().filter_map(OnceLock::get).find(|logic| matches!(***logic, Logic::Tree(_)))
        {
            return Ok(tree.clone());
        }
        Ok(self.logic[effort as usize].get_or_init(|| Arc::new(self.automaton().compile(effort))).clone())
    }

    /// The whole of a rule that a file defines, as a `.rule` file.
    pub(crate) fn file(&self) -> Option<&RuleText> {
        if let Family::File(file) = &self.family { Some(file.text()) } else { None }
    }

    /// The state that stands here for each state of another rule. What is no live cell there does not become one.
    pub(crate) fn adopted_states(&self, from: &Self) -> [u8; 256] {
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

    pub(crate) fn topology(&self) -> Topology {
        self.topology
    }

    pub(crate) fn wide(&self) -> Option<&WideRule> {
        if let Family::Wide(rule) = &self.family { Some(rule) } else { None }
    }

    /// Another wide rule on this grid.
    pub(crate) fn with_wide(&self, rule: WideRule) -> Self {
        Self::new(Family::Wide(rule.into()), self.topology).with_topology(self.topology)
    }

    /// On this grid, or on a torus of its size if the rule cannot run on it.
    pub(crate) fn with_topology(&self, topology: Topology) -> Self {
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

    /// On the grid that a suffix names, without its colon.
    pub(crate) fn on_grid(&self, suffix: &str) -> Result<Self, RuleError> {
        let refuse = |cause: String| RuleError::new(&format!("{}:{suffix}", self.automaton()), &cause);
        self.on_suffix(suffix).map_err(refuse)
    }

    /// The rule with live and dead exchanged. Only two-state rules have one.
    pub(crate) fn reversed(&self) -> Option<Self> {
        let Family::TwoState(rule) = &self.family else { return None };
        Some(Self::new(Family::TwoState(rule.reversed()), self.topology))
    }

    /// Birth, then survival, if only the number of neighbours matters. Bit n stands for n neighbours.
    pub(crate) fn counts(&self) -> Option<[u16; 2]> {
        self.family.clone().base_mut().and_then(|base| base.table.counts(base.neighbourhood))
    }

    /// The most neighbours that [`counts`](Self::counts) can name.
    pub(crate) fn most_neighbours(&self) -> u32 {
        self.family.clone().base_mut().map_or(0, |base| base.neighbourhood.size())
    }

    /// The totalistic rule of the same family, neighbourhood and grid.
    pub(crate) fn with_counts(&self, counts: [u16; 2]) -> Result<Self, RuleError> {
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
    pub(crate) fn runs_like(&self, other: &Self) -> bool {
        match (self.unspelt(), other.unspelt()) {
            (Family::History(own), Family::TwoState(base)) => own.base == base,
            (own, other) => own == other,
        }
    }

    /// The catalogue's name for this rule, on any grid and in any spelling.
    pub(crate) fn name(&self) -> Option<&'static str> {
        let own = self.unspelt();
        catalogue().iter().find(|entry| entry.rule.unspelt() == own).map(|entry| entry.name.as_str())
    }

    /// Parses a rule, which runs on `default` unless the text has a grid suffix.
    pub(crate) fn parse_on(text: &str, default: Topology, finder: &Finder) -> Result<Self, RuleError> {
        let text = text.trim();
        let refuse = |cause: String| RuleError::new(text, &cause);
        let longest = if wide::is_wide(text) { MAX_WIDE_RULE_LENGTH } else { MAX_RULE_LENGTH };
        if text.len() > longest {
            return Err(refuse(format!("a rule has at most {longest} characters")));
        }
        let (body, suffix) = text.split_once(':').map_or((text, None), |(body, suffix)| (body.trim(), Some(suffix)));
        let in_file = |name: &str| {
            let found = finder.find(name).map_err(|error| RuleError::in_file(text, error))?;
            Ok(found.map(|file| Family::File(Arc::new(file))))
        };
        let family = match Family::parse(body, catalogue::find).filter(|_| !finder.carries(body)) {
            // A user's file outranks a built-in one.
            Some(Ok(Family::File(built_in))) => in_file(body)?
                .map_or_else(|| in_file(&built_in.to_string()), |own| Ok(Some(own)))?
                .unwrap_or(Family::File(built_in)),
            Some(Ok(family)) => family,
            parsed => in_file(body)?.ok_or_else(|| RuleError {
                is_missing: parsed.is_none(),
                ..refuse(unknown(body, parsed.and_then(Result::err), finder))
            })?,
        };
        let rule = Self::new(family, Topology::UNBOUNDED);
        suffix.map_or_else(|| rule.on(default), |suffix| rule.on_suffix(suffix)).map_err(refuse)
    }

    /// As Golly reads it in a pattern's file. There, under a wide rule, even `:P0,0` has edges.
    pub(crate) fn parse_written(text: &str, finder: &Finder) -> Result<Self, RuleError> {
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
    pub(crate) fn from_file(file: &RuleText, finder: &Finder) -> Result<Self, RuleError> {
        let file = finder.load(file).map_err(|error| RuleError::in_file(file.name(), error))?;
        Ok(Self::new(Family::File(Arc::new(file)), Topology::UNBOUNDED))
    }
}

/// The side that Golly gives a wide rule's grid whose suffix has only zeros, or no size at all.
fn wide_side(rule: &WideRule, suffix: &str) -> u32 {
    if suffix.contains('0') { rule.least_side() } else { 400 }
}

/// Why a text is no rule. `fault` is what is wrong with it as a notation, if it looks like one.
fn unknown(text: &str, fault: Option<String>, finder: &Finder) -> String {
    match (foreign::family(text), fault, catalogue::nearest(text)) {
        (Some(family), ..) => format!("lifescope does not run {family} yet"),
        (_, Some(fault), nearest) if nearest.is_none() || wide::is_wide(text) => fault,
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
        (&self.family, self.topology) == (&other.family, other.topology)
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
