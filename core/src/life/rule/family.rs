//! The list of families, and which of them a text spells.

use std::sync::Arc;

use super::alternating::Alternating;
use super::automaton::Automaton;
use super::file::RuleFile;
use super::generations::Generations;
use super::history::History;
use super::investigator::Investigator;
use super::notation::{self, Parsed};
use super::self_contained::{Member, Parser};
use super::truth_table::Neighbourhood;
use super::two_state::TwoState;
use super::von_neumann::VonNeumann;
use super::wide::{self, WideRule};
use super::{margolus, partitioned, triangular};

/// The families that are each one file. A new one needs nothing but its line here.
const SELF_CONTAINED: [Parser; 3] = [margolus::parse, partitioned::parse, triangular::parse];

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
    SelfContained(Member),
    Alternating(Arc<Alternating<Family>>),
}

impl AsRef<dyn Automaton> for Family {
    fn as_ref(&self) -> &(dyn Automaton + 'static) {
        match self {
            Self::TwoState(rule) => rule,
            Self::Generations(rule) => rule,
            Self::History(rule) => rule,
            Self::Investigator(rule) => rule,
            Self::VonNeumann(rule) => rule,
            Self::File(rule) => &**rule,
            Self::Wide(rule) => &**rule,
            Self::SelfContained(rule) => &**rule,
            Self::Alternating(rule) => &**rule,
        }
    }
}

impl Family {
    /// The two-state rule that decides what lives, in the families that have one.
    pub fn base_mut(&mut self) -> Option<&mut TwoState> {
        match self {
            Self::TwoState(base)
            | Self::Generations(Generations { base, .. })
            | Self::History(History { base, .. })
            | Self::Investigator(Investigator { base }) => Some(base),
            _ => None,
        }
    }

    /// Reads a rule that has no grid suffix. None if the text is in no notation, and is no name that `by_name` knows.
    pub fn parse(text: &str, by_name: fn(&str) -> Option<Self>) -> Option<Result<Self, String>> {
        let built_on = |ending: &str| {
            let (base, own) = text.split_at_checked(text.len().checked_sub(ending.len()).filter(|&at| at > 0)?)?;
            let base = Self::parse_plain(Some(base).filter(|_| own.eq_ignore_ascii_case(ending))?, by_name)?;
            Some(base.and_then(|base| base.with_ending(ending)))
        };
        match Self::parse_plain(text, by_name) {
            Some(Ok(whole)) => Some(Ok(whole)),
            whole => ["History", "Super", "Investigator"].into_iter().find_map(built_on).or(whole),
        }
    }

    /// As [`parse`](Self::parse), without the families that are written after another rule.
    fn parse_plain(text: &str, by_name: fn(&str) -> Option<Self>) -> Option<Result<Self, String>> {
        if let Some(halves) = text.split_once('|') {
            return Some(Self::parse_halves(halves.into(), by_name));
        }
        if wide::is_wide_notation(text) {
            return Some(wide::parse(text).map(|rule| Self::Wide(rule.into())));
        }
        let self_contained =
            SELF_CONTAINED.iter().find_map(|parse| parse(text)).map(|rule| rule.map(Self::SelfContained));
        match self_contained.or_else(|| Some(notation::parse(text)?.and_then(Self::from_parsed))) {
            Some(parsed) => Some(parsed.or_else(|cause| by_name(text).ok_or(cause))),
            None if text.is_empty() => Some(Err("it is empty; Life is B3/S23".into())),
            None => VonNeumann::named(text).map(Self::VonNeumann).or_else(|| by_name(text)).map(Ok),
        }
    }

    fn parse_halves(texts: [&str; 2], by_name: fn(&str) -> Option<Self>) -> Result<Self, String> {
        if texts[1].contains('|') {
            return Err("an alternating rule has two halves, with one | between them".into());
        }
        let half = |text: &str, which: &str| {
            let parsed = Self::parse(text.trim(), by_name).unwrap_or(Err("no built-in rule has this name".into()));
            parsed.map_err(|cause| format!("in the {which} half, {cause}"))
        };
        match [half(texts[0], "first")?, half(texts[1], "second")?] {
            [Self::History(_), _] => Err("History is written once, at the end".into()),
            [first, second @ Self::History(_)] => Self::alternating([first.with_ending("History")?, second]),
            halves => Self::alternating(halves),
        }
    }

    /// Fails unless these two can take turns.
    pub fn alternating(halves: [Self; 2]) -> Result<Self, String> {
        let is_alike = match &halves {
            [Self::TwoState(first), Self::TwoState(second)] => first.neighbourhood == second.neighbourhood,
            [Self::Generations(first), Self::Generations(second)] => {
                first.base.neighbourhood == second.base.neighbourhood
            }
            [Self::History(first), Self::History(second)] => {
                if [first, second].iter().any(|half| half.is_super || half.base.neighbourhood != Neighbourhood::Moore) {
                    return Err("alternating rules take History on all eight neighbours, and do not take Super".into());
                }
                true
            }
            [Self::Wide(first), Self::Wide(second)] => first.stencil == second.stencil,
            [Self::SelfContained(first), Self::SelfContained(second)] => first.family_name() == second.family_name(),
            [Self::Investigator(_) | Self::VonNeumann(_) | Self::File(_) | Self::Alternating(_), _]
            | [_, Self::Investigator(_) | Self::VonNeumann(_) | Self::File(_) | Self::Alternating(_)] => {
                return Err(
                    "a half cannot be a rule file, an Investigator or von Neumann automaton, or alternate itself"
                        .into(),
                );
            }
            _ => false,
        };
        if !is_alike || halves[0].as_ref().states() != halves[1].as_ref().states() {
            return Err("its halves must have the same family, neighbourhood and number of states".into());
        }
        if halves.iter().any(Self::fills_empty_space) {
            return Err("neither half of an alternating rule can have B0, or fill an empty block".into());
        }
        Ok(Self::Alternating(Alternating(halves).into()))
    }

    fn fills_empty_space(&self) -> bool {
        let has_b0 = self.clone().base_mut().is_some_and(|base| base.table.get(0));
        has_b0 || self.as_ref().background_is_live(1) || self.as_ref().is_born_from_nothing()
    }

    fn with_ending(self, ending: &str) -> Result<Self, String> {
        match self {
            Self::TwoState(base) => {
                let base = TwoState { shows_states: false, ..base };
                match ending {
                    "Investigator" => Self::Investigator(Investigator { base }),
                    _ => Self::History(History { base, is_super: ending == "Super" }),
                }
                .checked()
            }
            Self::Alternating(rule) => {
                let [first, second] = rule.0.clone().map(|half| half.with_ending(ending));
                Self::alternating([first?, second?])
            }
            _ => Err(format!("{ending} can only follow a two-state rule of squares or hexagons")),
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
