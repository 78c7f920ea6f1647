//! Another rule of the same family, which is likely to neither die nor boil at once.

use fastrand::Rng;

use super::family::Family;
use super::notation::Spelling;
use super::self_contained::Form;
use super::truth_table::TruthTable;
use super::two_state::TwoState;
use super::wide::{Counts, WideRule};
use super::{Rule, counts};

/// The chance that a count above the lowest gives birth: where rules must be fertile, and where they need not.
const FERTILE_BIRTH: f32 = 0.25;
const HIGH_BIRTH: f32 = 0.4;
const SURVIVAL: f32 = 0.35;
/// The chance that an arrangement of neighbours goes against its count, in a rule that tells them apart.
const EXCEPTION: f32 = 0.15;
/// How far each end of a wide rule's counts may move, as a share of itself.
const WIDE_SPREAD: f64 = 0.15;
/// A family with few members may have no other.
const MOST_TRIES: usize = 100;

impl Rule {
    /// Whether its family has other members. A rule file has none.
    #[doc(hidden)]
    pub fn has_relatives(&self) -> bool {
        !matches!(self.family, Family::File(_) | Family::VonNeumann(_))
    }

    /// It has the same family, notation, neighbourhood, states and grid. It is this rule if there is no other.
    #[doc(hidden)]
    pub fn random_relative(&self, rng: &mut Rng) -> Self {
        let relatives = (0..MOST_TRIES).filter_map(|_| random_family(&self.family, rng));
        let mut rules = relatives.map(|family| Self::new(family, self.topology));
        rules
            .find(|rule| rule.family != self.family && rule.family_words() == self.family_words())
            .unwrap_or_else(|| self.clone())
    }
}

fn random_family(family: &Family, rng: &mut Rng) -> Option<Family> {
    if let Family::Wide(rule) = family {
        return Some(Family::Wide(random_wide(rule, rng)?.into()));
    }
    if let Family::SelfContained(rule) = family {
        return rule.with_form(random_form(rule.form(), rng)).map(Family::SelfContained).ok();
    }
    if let Family::Alternating(rule) = family {
        return Family::alternating([random_family(&rule.0[0], rng)?, random_family(&rule.0[1], rng)?]).ok();
    }
    let (mut family, decays) = (family.clone(), matches!(family, Family::Generations(_)));
    let base = family.base_mut()?;
    if let Spelling::Wolfram(_) = base.spelling {
        let number = 2 * rng.u8(1..128);
        (base.table, base.spelling) = (TruthTable::wolfram(number), Spelling::Wolfram(number));
    } else {
        base.table = random_table(base, decays, rng);
    }
    family.checked().ok()
}

fn random_form(form: Form, rng: &mut Rng) -> Form {
    match form {
        Form::Counts { most, states, .. } => {
            let mut some =
                |from: u32, chance: f32| (from..=most).map(|count| u16::from(rng.f32() < chance) << count).sum::<u16>();
            // With fewer neighbours than this, a birth fills the plane.
            let lowest = most.div_ceil(3).max(2);
            Form::Counts { counts: [1 << lowest | some(lowest + 1, FERTILE_BIRTH), some(0, HIGH_BIRTH)], most, states }
        }
        Form::Entries(mut entries) => {
            // Entries trade places with those of as many cells, so a gas stays a gas.
            for cells in 1..4 {
                let places = Vec::from_iter((0..16_usize).filter(|place| place.count_ones() == cells));
                (1..places.len()).for_each(|last| entries.swap(places[last], places[rng.usize(..=last)]));
            }
            Form::Entries(entries)
        }
    }
}

fn random_table(base: &TwoState, decays: bool, rng: &mut Rng) -> TruthTable {
    let (neighbourhood, mask) = (base.neighbourhood, base.neighbourhood.mask());
    let mut some = |from: u32, chance: f32| -> u16 {
        (from..=neighbourhood.size()).map(|count| u16::from(rng.f32() < chance) << count).sum()
    };
    // Generations rules need to be more fertile, and so do smaller neighbourhoods.
    let is_fertile = decays || neighbourhood.size() < 8;
    let birth = if is_fertile { 1 << 2 | some(3, FERTILE_BIRTH) } else { 1 << 3 | some(5, HIGH_BIRTH) };
    let table = TruthTable::totalistic([birth, some(0, SURVIVAL)], neighbourhood);
    if base.spelling == Spelling::Counts && base.table.counts(neighbourhood).is_some() {
        return table;
    }
    let is_exception: Vec<_> = (0..=TruthTable::FULL).map(|_| rng.f32() < EXCEPTION).collect();
    TruthTable::from_fn(|index| {
        let arrangement = match base.spelling {
            Spelling::Counts => counts::images(neighbourhood, index).into_iter().fold(usize::MAX, usize::min),
            _ => index & (mask | TruthTable::CENTRE),
        };
        // A birth on very few neighbours would fill the plane.
        let may_differ = (index & (mask | TruthTable::CENTRE)).count_ones() > 2;
        table.get(index) != (may_differ && is_exception[arrangement])
    })
}

/// Few wide rules are lively, so this is one near `rule`.
fn random_wide(rule: &WideRule, rng: &mut Rng) -> Option<WideRule> {
    let most = rule.most_count();
    let mut moved = |count: u32| {
        let spread = ((f64::from(count) * WIDE_SPREAD) as u32).max(1);
        rng.u32(count.saturating_sub(spread)..=count + spread).max(count.min(1)).min(most)
    };
    let mut near = |counts: &Counts| {
        let spans = counts.spans().iter().map(|span| span.map(&mut moved));
        Counts::new(spans.map(|[low, high]| [low.min(high), low.max(high)]).collect())
    };
    WideRule { birth: near(&rule.birth), survival: near(&rule.survival), ..rule.clone() }.checked().ok()
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn a_random_rule_keeps_the_family_the_notation_and_the_grid() {
        let rng = &mut Rng::with_seed(1);
        let with_history = "B2/S34HHistory";
        let of_golly = ["Life", "345/2/4:T50,40", "Bosco", "B3/S2-i34q", "W110", "MAPARYXfw", with_history];
        for text in of_golly.into_iter().chain(["B2o/S2m34H", "Critters", "PCA_4", "B4/S345L", "Jelly"]) {
            let rule: Rule = text.parse().unwrap();
            let traits = |rule: &Rule| (rule.family_words(), rule.states(), rule.properties(), rule.topology());
            let others: Vec<_> = (0..20).map(|_| rule.random_relative(rng)).collect();
            assert!(
                HashSet::<_>::from_iter(others.iter().map(Rule::to_string)).len() > 12 && !others.contains(&rule),
                "{text}"
            );
            for other in others {
                assert_eq!(traits(&other), traits(&rule));
                assert_eq!(other.to_string().parse(), Ok(other));
            }
        }
        assert!(!"WireWorld".parse::<Rule>().unwrap().has_relatives());
    }
}
