//! Rules: what they do, and how they are spelt.

mod catalogue;
mod counts;
mod foreign;
mod notation;
mod table;
#[cfg(test)]
mod tests;

use std::fmt;
use std::str::FromStr;

pub use catalogue::{NamedRule, catalogue};
#[cfg(test)]
pub use counts::classes as hensel_classes;
use notation::Notation;
pub use table::{Neighbourhood, Table};

use super::topology::Topology;
use crate::text::{excerpt, printable};

/// In bytes. The longest real rules, with every one of Hensel's letters, have about 130.
const MAX_RULE_LENGTH: usize = 1000;

/// What the states beyond 0 and 1 mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Family {
    TwoState,
    /// A cell that fails to survive counts up through the other states. There are from 3 to 256.
    Generations {
        states: u16,
    },
    /// LifeHistory's seven states, of which the odd ones are alive.
    History,
}

/// A rule, with the grid that it runs on.
///
/// It is parsed from any spelling that Golly accepts, or from a well-known name, and is displayed in Golly's canonical
/// form. The default is Conway's Life on the unbounded plane.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Rule {
    table: Table,
    neighbourhood: Neighbourhood,
    family: Family,
    notation: Notation,
    /// Spelt as a Generations rule, which a two-state rule can be too.
    shows_states: bool,
    topology: Topology,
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
        Self {
            table: Table::totalistic([0b1000, 0b1100], Neighbourhood::Moore),
            neighbourhood: Neighbourhood::Moore,
            family: Family::TwoState,
            notation: Notation::Counts,
            shows_states: false,
            topology: Topology::UNBOUNDED,
        }
    }
}

impl Rule {
    /// The number of cell states, from 2 to 256.
    pub fn states(&self) -> u16 {
        match self.family {
            Family::TwoState => 2,
            Family::Generations { states } => states,
            Family::History => 7,
        }
    }

    /// The true rule. A cell counts as alive in state 1, or for [`Family::History`] in any odd state.
    pub(crate) fn table(&self) -> Table {
        self.table
    }

    /// The table that steps the stored cells of this generation. It never gives birth in empty space.
    ///
    /// As in Golly, what is stored is the true state XOR the background.
    pub(crate) fn stored_table(&self, generation: u64) -> Table {
        let flip_before = if self.background_is_live(generation) { Table::FULL } else { 0 };
        let flip_after = self.background_is_live(generation ^ 1);
        Table::from_fn(|index| self.table.get(index ^ flip_before) != flip_after)
    }

    /// Whether the background changes every generation: B0 without survival on a full neighbourhood.
    pub(crate) fn strobes(&self) -> bool {
        self.table.get(0) && !self.table.get(Table::FULL)
    }

    pub(crate) fn background_is_live(&self, generation: u64) -> bool {
        self.table.get(0) && (self.table.get(Table::FULL) || generation % 2 == 1)
    }

    pub(crate) fn family(&self) -> Family {
        self.family
    }

    pub(crate) fn neighbourhood(&self) -> Neighbourhood {
        self.neighbourhood
    }

    pub(crate) fn topology(&self) -> Topology {
        self.topology
    }

    pub(crate) fn with_topology(&self, topology: Topology) -> Self {
        Self { topology: topology.normalised(), ..self.clone() }
    }

    /// Whether Golly runs this spelling with one of its multi-state algorithms.
    pub(crate) fn is_multi_state_in_golly(&self) -> bool {
        self.shows_states || self.family != Family::TwoState
    }

    pub(crate) fn without_suffix(&self) -> String {
        notation::write(self)
    }

    /// The rule with live and dead exchanged. Only two-state rules have one.
    pub(crate) fn reversed(&self) -> Option<Self> {
        if self.family != Family::TwoState {
            return None;
        }
        let table = self.table.reversed();
        let number = (0..8).map(|above| u8::from(table.get(above << 6)) << above).sum::<u8>();
        let is_wolfram =
            self.neighbourhood == Neighbourhood::Moore && number.is_multiple_of(2) && table == Table::wolfram(number);
        let notation = match self.notation {
            Notation::Counts => Notation::Counts,
            _ if is_wolfram => Notation::Wolfram(number),
            _ => Notation::Map,
        };
        Some(Self { table, notation, shows_states: false, ..self.clone() })
    }

    /// Birth, then survival, if only the number of neighbours matters. Bit n stands for n neighbours.
    pub(crate) fn counts(&self) -> Option<[u16; 2]> {
        let mut counts = [0; 2];
        for index in self.neighbourhood.indices().filter(|&index| self.table.get(index)) {
            counts[usize::from(index & Table::CENTRE != 0)] |= 1 << (index & !Table::CENTRE).count_ones();
        }
        (Table::totalistic(counts, self.neighbourhood) == self.table).then_some(counts)
    }

    /// The totalistic rule of the same family, neighbourhood and grid.
    pub(crate) fn with_counts(&self, counts: [u16; 2]) -> Result<Self, RuleError> {
        let rule =
            Self { table: Table::totalistic(counts, self.neighbourhood), notation: Notation::Counts, ..self.clone() };
        rule.clone().checked().map_err(|cause| RuleError::new(&rule.to_string(), &cause))
    }

    /// The catalogue's name for this rule, on any grid.
    pub(crate) fn name(&self) -> Option<&'static str> {
        let essence = |rule: &Self| (rule.table, rule.neighbourhood, rule.family);
        catalogue().iter().find(|entry| essence(&entry.rule) == essence(self)).map(|entry| entry.name.as_str())
    }

    /// Parses a rule, which runs on `default` unless the text has a grid suffix.
    pub(crate) fn parse_on(text: &str, default: Topology) -> Result<Self, RuleError> {
        let text = text.trim();
        let refuse = |cause: String| RuleError::new(text, &cause);
        if text.len() > MAX_RULE_LENGTH {
            return Err(refuse(format!("a rule has at most {MAX_RULE_LENGTH} characters")));
        }
        let (body, suffix) = text.split_once(':').map_or((text, None), |(body, suffix)| (body.trim(), Some(suffix)));
        let rule = Self::parse_body(body, catalogue::find).map_err(|cause| {
            refuse(match (foreign::family(body), catalogue::nearest(body)) {
                (Some(family), _) => format!("lifescope does not run {family} yet"),
                (None, Some(name)) => format!("no rule has this name; did you mean \"{name}\"?"),
                (None, None) => cause,
            })
        })?;
        Ok(rule.with_topology(suffix.map_or(Ok(default), Topology::parse).map_err(refuse)?))
    }

    fn parse_body(text: &str, by_name: fn(&str) -> Option<Self>) -> Result<Self, String> {
        let plain = |text: &str| match notation::parse(text) {
            Some(Ok(rule)) => Ok(rule),
            Some(Err(cause)) => by_name(text).ok_or(cause),
            None if text.is_empty() => Err("it is empty; Life is B3/S23".into()),
            None => by_name(text).ok_or_else(|| {
                "this is neither a known name nor a rule such as B3/S23, and lifescope does not run rule tables yet"
                    .into()
            }),
        };
        let split = text.split_at_checked(text.len().saturating_sub("history".len()));
        match (plain(text), split) {
            (Err(_), Some((base, ending))) if ending.eq_ignore_ascii_case("history") && !base.is_empty() => {
                let base = plain(base)?;
                if base.family != Family::TwoState {
                    return Err("History can only follow a two-state rule".into());
                }
                Self { family: Family::History, shows_states: false, ..base }.checked()
            }
            (whole, _) => whole,
        }
    }

    fn checked(self) -> Result<Self, String> {
        match self.family {
            _ if !self.table.get(0) => Ok(self),
            // Golly runs B0 only under the plain spelling.
            Family::TwoState => Ok(Self { shows_states: false, ..self }),
            _ => Err("birth on 0 neighbours (B0) needs a two-state rule".into()),
        }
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
        out.pad(&format!("{}{}", self.without_suffix(), self.topology))
    }
}

impl fmt::Debug for Rule {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Rule({self})")
    }
}
