//! The parts of a rule that an editor shows and changes, and what its family is called.

use super::family::Family;
use super::generations::Generations;
use super::notation::Spelling;
use super::self_contained::Form;
use super::truth_table::{Neighbourhood, TruthTable};
use super::two_state::TwoState;
use super::{Rule, RuleError, WideRule};

impl Rule {
    /// A changed rule on this one's grid, or why the change makes none.
    pub(super) fn with_family(&self, family: Result<Family, String>) -> Result<Self, RuleError> {
        let family = family
            .map_err(|cause| RuleError::new(&self.to_string(), &format!("it cannot be changed so, since {cause}")))?;
        Ok(Self::new(family, self.topology).with_topology(self.topology))
    }

    /// The parts of a Larger than Life rule. All but its editor ask for the [`properties`](Self::properties).
    #[doc(hidden)]
    pub fn wide(&self) -> Option<&WideRule> {
        if let Family::Wide(rule) = &self.family { Some(rule) } else { None }
    }

    /// Another wide rule on this grid.
    #[doc(hidden)]
    pub fn with_wide(&self, rule: WideRule) -> Self {
        Self::new(Family::Wide(rule.into()), self.topology).with_topology(self.topology)
    }

    /// Its counts if only the number of near neighbours matters, or its sixteen entries.
    #[doc(hidden)]
    pub fn form(&self) -> Option<Form> {
        if let Family::SelfContained(rule) = &self.family {
            return Some(rule.form());
        }
        let mut family = self.family.clone();
        let base = family.base_mut()?;
        let (counts, most) = (base.table.counts(base.neighbourhood)?, base.neighbourhood.size());
        Some(Form::Counts { counts, most, states: self.states() })
    }

    /// The rule of the same family, neighbourhood and grid that has these counts or entries.
    #[doc(hidden)]
    pub fn with_form(&self, form: Form) -> Result<Self, RuleError> {
        let mut family = self.family.clone();
        if let Family::SelfContained(rule) = &family {
            return self.with_family(rule.with_form(form).map(Family::SelfContained));
        }
        if let (Some(base), Form::Counts { counts, .. }) = (family.base_mut(), form) {
            (base.table, base.spelling) = (TruthTable::totalistic(counts, base.neighbourhood), Spelling::Counts);
        }
        self.with_family(family.checked())
    }

    /// The rule in which cells take so many states to die, if its family has one.
    pub(super) fn with_states(&self, states: u16) -> Option<Self> {
        let family = match (&self.family, self.form()) {
            _ if !(2..=256).contains(&states) => return None,
            (Family::TwoState(base) | Family::Generations(Generations { base, .. }), _) => {
                let base = TwoState { shows_states: states > 2, ..*base };
                match base.spelling {
                    Spelling::Wolfram(_) => return None,
                    _ if states == 2 => Family::TwoState(base).checked(),
                    _ => Family::Generations(Generations { base, states }).checked(),
                }
            }
            (Family::Wide(rule), _) if !rule.stencil.weighs_states() => {
                WideRule { states, ..WideRule::clone(rule) }.checked().map(|rule| Family::Wide(rule.into()))
            }
            (Family::SelfContained(_), Some(Form::Counts { counts, most, .. })) => {
                return self.with_form(Form::Counts { counts, most, states }).ok();
            }
            _ => return None,
        };
        self.with_family(family).ok()
    }

    /// Those of an alternating rule, as they are written.
    #[doc(hidden)]
    pub fn halves(&self) -> Option<[Self; 2]> {
        let Family::Alternating(rule) = &self.family else { return None };
        Some(rule.0.clone().map(|half| Self::new(half, self.topology)))
    }

    /// This alternating rule with half 0 or half 1 replaced.
    #[doc(hidden)]
    pub fn with_half(&self, index: usize, half: &Self) -> Result<Self, RuleError> {
        let Family::Alternating(rule) = &self.family else { return Ok(half.clone()) };
        let mut halves = rule.0.clone();
        halves[index % 2] = half.family.clone();
        self.with_family(Family::alternating(halves))
    }

    /// What its family and neighbourhood are called, in lower case, for searching.
    #[doc(hidden)]
    pub fn family_words(&self) -> String {
        let family = match &self.family {
            Family::TwoState(_) => "",
            Family::Generations(_) => "generations",
            Family::History(_) => "history super",
            Family::Investigator(_) => "investigator",
            Family::VonNeumann(_) => "von neumann jvn",
            Family::File(_) => "rule table ruleloader",
            Family::Wide(_) => "larger than life ltl hrot",
            Family::SelfContained(rule) => return rule.family_name().to_lowercase(),
            Family::Alternating(_) => "alternating",
        };
        let base = self.family.clone().base_mut().map(|base| (base.spelling, base.neighbourhood));
        let kind = match base {
            Some((Spelling::Wolfram(_), _)) => "wolfram elementary 1d one-dimensional",
            Some((Spelling::Map, _)) => "map non-isotropic",
            Some((_, Neighbourhood::Hexagonal)) if self.form().is_none() => "isotropic hexagonal non-totalistic",
            Some((_, Neighbourhood::Hexagonal)) => "hexagonal",
            Some((_, Neighbourhood::Tripod)) => "hexagonal tripod",
            Some((_, Neighbourhood::VonNeumann)) => "von neumann",
            Some(_) if self.form().is_none() => "isotropic non-totalistic hensel",
            Some(_) if self.states() == 2 => "life-like totalistic",
            _ => "",
        };
        format!("{family} {kind}")
    }
}
