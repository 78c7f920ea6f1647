//! The list of families, and which of them a text spells.

use super::automaton::Automaton;
use super::generations::Generations;
use super::history::History;
use super::notation::{self, Parsed};
use super::two_state::TwoState;

/// Outside `rule`, only the reference step looks at which one a rule is.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Family {
    TwoState(TwoState),
    Generations(Generations),
    History(History),
}

impl Family {
    pub fn automaton(&self) -> &dyn Automaton {
        match self {
            Self::TwoState(rule) => rule,
            Self::Generations(rule) => rule,
            Self::History(rule) => rule,
        }
    }

    /// The two-state rule that decides what lives, in the families that have one.
    pub fn base_mut(&mut self) -> Option<&mut TwoState> {
        match self {
            Self::TwoState(base) | Self::Generations(Generations { base, .. }) | Self::History(History { base }) => {
                Some(base)
            }
        }
    }

    /// Reads a rule that has no grid suffix.
    pub fn parse(text: &str, by_name: fn(&str) -> Option<Self>) -> Result<Self, String> {
        let plain = |text: &str| match notation::parse(text) {
            Some(parsed) => parsed.and_then(Self::from_parsed).or_else(|cause| by_name(text).ok_or(cause)),
            None if text.is_empty() => Err("it is empty; Life is B3/S23".into()),
            None => by_name(text).ok_or_else(|| {
                "this is neither a known name nor a rule such as B3/S23, and lifescope does not run rule tables yet"
                    .into()
            }),
        };
        let split = text.split_at_checked(text.len().saturating_sub("history".len()));
        match (plain(text), split) {
            (Err(_), Some((base, ending))) if ending.eq_ignore_ascii_case("history") && !base.is_empty() => {
                let Self::TwoState(base) = plain(base)? else {
                    return Err("History can only follow a two-state rule".into());
                };
                Self::History(History { base: TwoState { shows_states: false, ..base } }).checked()
            }
            (whole, _) => whole,
        }
    }

    fn from_parsed(Parsed { table, neighbourhood, spelling, states }: Parsed) -> Result<Self, String> {
        let base = TwoState { table, neighbourhood, spelling, shows_states: states.is_some() };
        match states {
            None | Some(2) => Self::TwoState(base),
            Some(states) => Self::Generations(Generations { base, states }),
        }
        .checked()
    }

    /// Refuses birth on no neighbours where Golly does.
    pub fn checked(mut self) -> Result<Self, String> {
        if !self.base_mut().is_some_and(|base| base.table.get(0)) {
            return Ok(self);
        }
        match self {
            // Golly runs B0 only under the plain spelling.
            Self::TwoState(rule) => Ok(Self::TwoState(TwoState { shows_states: false, ..rule })),
            _ => Err("birth on 0 neighbours (B0) needs a two-state rule".into()),
        }
    }
}
