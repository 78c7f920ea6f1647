//! The list of families, and which of them a text spells.

use std::sync::Arc;

use super::automaton::Automaton;
use super::file::RuleFile;
use super::generations::Generations;
use super::history::History;
use super::investigator::Investigator;
use super::notation::{self, Parsed};
use super::two_state::TwoState;
use super::von_neumann::VonNeumann;
use super::wide::{self, WideRule};

/// Outside `rule`, only the reference step looks at which one a rule is.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Family {
    TwoState(TwoState),
    Generations(Generations),
    History(History),
    Investigator(Investigator),
    VonNeumann(VonNeumann),
    File(Arc<RuleFile>),
    Wide(Arc<WideRule>),
}

impl Family {
    pub fn automaton(&self) -> &dyn Automaton {
        match self {
            Self::TwoState(rule) => rule,
            Self::Generations(rule) => rule,
            Self::History(rule) => rule,
            Self::Investigator(rule) => rule,
            Self::VonNeumann(rule) => rule,
            Self::File(rule) => &**rule,
            Self::Wide(rule) => &**rule,
        }
    }

    /// The two-state rule that decides what lives, in the families that have one.
    pub fn base_mut(&mut self) -> Option<&mut TwoState> {
        match self {
            Self::TwoState(base)
            | Self::Generations(Generations { base, .. })
            | Self::History(History { base, .. })
            | Self::Investigator(Investigator { base }) => Some(base),
            Self::VonNeumann(_) | Self::File(_) | Self::Wide(_) => None,
        }
    }

    /// Reads a rule that has no grid suffix. None if the text is in no notation, and is no name that `by_name` knows.
    pub fn parse(text: &str, by_name: fn(&str) -> Option<Self>) -> Option<Result<Self, String>> {
        if wide::is_wide_notation(text) {
            return Some(wide::parse(text).map(|rule| Self::Wide(rule.into())));
        }
        let plain = |text: &str| match notation::parse(text) {
            Some(parsed) => Some(parsed.and_then(Self::from_parsed).or_else(|cause| by_name(text).ok_or(cause))),
            None if text.is_empty() => Some(Err("it is empty; Life is B3/S23".into())),
            None => VonNeumann::named(text).map(Self::VonNeumann).or_else(|| by_name(text)).map(Ok),
        };
        let built_on = |ending: &str| {
            let (base, own) = text.split_at_checked(text.len().checked_sub(ending.len()).filter(|&at| at > 0)?)?;
            let built = plain(Some(base).filter(|_| own.eq_ignore_ascii_case(ending))?)?.and_then(|base| {
                let Self::TwoState(base) = base else {
                    return Err(format!("{ending} can only follow a two-state rule"));
                };
                let base = TwoState { shows_states: false, ..base };
                match ending {
                    "Investigator" => Self::Investigator(Investigator { base }),
                    _ => Self::History(History { base, is_super: ending == "Super" }),
                }
                .checked()
            });
            Some(built)
        };
        match plain(text) {
            Some(Ok(whole)) => Some(Ok(whole)),
            whole => ["History", "Super", "Investigator"].into_iter().find_map(built_on).or(whole),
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
        let Some(base) = self.base_mut().filter(|base| base.table.get(0)) else { return Ok(self) };
        let flashes = base.properties().time_period > 1;
        match self {
            // Golly runs B0 only under the plain spelling.
            Self::TwoState(rule) => Ok(Self::TwoState(TwoState { shows_states: false, ..rule })),
            Self::Generations(_) => Err("birth on 0 neighbours (B0) needs a two-state rule".into()),
            _ if flashes => Err("here birth on 0 neighbours (B0) needs survival on all of them".into()),
            _ => Ok(self),
        }
    }
}
