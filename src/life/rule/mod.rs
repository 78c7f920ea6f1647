//! Rules: what they do, and how they are spelt.

mod automaton;
mod catalogue;
mod counts;
mod family;
mod foreign;
mod generations;
mod history;
mod logic;
mod notation;
#[cfg(test)]
mod tests;
mod truth_table;
mod two_state;

use std::fmt;
use std::hash::{Hash, Hasher};
use std::str::FromStr;
use std::sync::{Arc, OnceLock};

pub use self::automaton::{Automaton, Ink};
pub use self::catalogue::{NamedRule, catalogue};
pub(super) use self::family::Family;
pub use self::logic::Logic;
use self::notation::Spelling;
use self::truth_table::TruthTable;
use self::two_state::TwoState;
#[cfg(test)]
pub(super) use self::{counts::classes as hensel_classes, truth_table::Neighbourhood};
use super::{EngineError, Topology};
use crate::life::circuit::Effort;
use crate::text::{excerpt, printable};

/// In bytes. The longest real rules, with every one of Hensel's letters, have about 130.
const MAX_RULE_LENGTH: usize = 1000;

/// A rule, with the grid that it runs on.
///
/// It is parsed from any spelling that Golly accepts, or from a well-known name, and is displayed in Golly's canonical
/// form. The default is Conway's Life on the unbounded plane.
#[derive(Clone)]
pub struct Rule {
    family: Family,
    topology: Topology,
    /// For each [`Effort`]. Shared by clones, so that undo and other engines do not compile it again.
    logic: Arc<[OnceLock<Option<Arc<Logic>>>; 2]>,
}

/// Why a text is not a rule that lifescope runs. The message quotes the rule and says which part is wrong.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("rule \"{rule}\": {cause}")]
pub struct RuleError {
    rule: String,
    cause: String,
}

impl RuleError {
    fn new(rule: &str, cause: &str) -> Self {
        Self { rule: excerpt(rule, MAX_RULE_LENGTH), cause: printable(cause) }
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

    pub(crate) fn logic(&self, effort: Effort) -> Result<Arc<Logic>, EngineError> {
        let logic = self.logic[effort as usize].get_or_init(|| self.automaton().compile(effort).map(Arc::new)).clone();
        logic.ok_or_else(|| EngineError::Unsupported(format!("this engine has no kernel for {self}")))
    }

    pub(crate) fn topology(&self) -> Topology {
        self.topology
    }

    pub(crate) fn with_topology(&self, topology: Topology) -> Self {
        Self { topology: topology.normalised(), ..self.clone() }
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

    /// The catalogue's name for this rule, on any grid and in any spelling.
    pub(crate) fn name(&self) -> Option<&'static str> {
        let unspelt = |rule: &Self| {
            let mut family = rule.family.clone();
            if let Some(base) = family.base_mut() {
                (base.spelling, base.shows_states) = (Spelling::Map, false);
            }
            family
        };
        let own = unspelt(self);
        catalogue().iter().find(|entry| unspelt(&entry.rule) == own).map(|entry| entry.name.as_str())
    }

    /// Parses a rule, which runs on `default` unless the text has a grid suffix.
    pub(crate) fn parse_on(text: &str, default: Topology) -> Result<Self, RuleError> {
        let text = text.trim();
        let refuse = |cause: String| RuleError::new(text, &cause);
        if text.len() > MAX_RULE_LENGTH {
            return Err(refuse(format!("a rule has at most {MAX_RULE_LENGTH} characters")));
        }
        let (body, suffix) = text.split_once(':').map_or((text, None), |(body, suffix)| (body.trim(), Some(suffix)));
        let family = Family::parse(body, catalogue::find).map_err(|cause| {
            refuse(match (foreign::family(body), catalogue::nearest(body)) {
                (Some(family), _) => format!("lifescope does not run {family} yet"),
                (None, Some(name)) => format!("no rule has this name; did you mean \"{name}\"?"),
                (None, None) => cause,
            })
        })?;
        Ok(Self::new(family, suffix.map_or(Ok(default), Topology::parse).map_err(refuse)?.normalised()))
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
        Self::parse_on(text, Topology::UNBOUNDED)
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
