//! An isotropic rule as a list of transitions to switch on and off.

use super::notation::Spelling;
use super::truth_table::{Neighbourhood, TruthTable};
use super::{Rule, RuleError, counts};

/// The arrangements of neighbours that are turns or reflections of each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Transition {
    pub count: u32,
    /// Hensel's, which 0 and 8 do without.
    pub letter: Option<char>,
    /// One of them, as an index of the rule's table.
    arrangement: usize,
}

impl Transition {
    pub fn of_count(count: u32) -> Vec<Self> {
        match count {
            0 | 8 => vec![Self { count, letter: None, arrangement: Neighbourhood::Moore.mask() * count as usize / 8 }],
            _ => counts::letters(count)
                .map(|(letter, arrangement)| Self { count, letter: Some(letter), arrangement })
                .collect(),
        }
    }

    /// Whether one of the nine cells, counted row by row, is alive.
    pub fn has_neighbour(&self, place: usize) -> bool {
        self.arrangement >> (8 - place) & 1 == 1
    }

    fn index(&self, survives: bool) -> usize {
        self.arrangement | if survives { TruthTable::CENTRE } else { 0 }
    }
}

impl Rule {
    fn isotropic_table(&self) -> Option<TruthTable> {
        let mut family = self.family.clone();
        let base = family.base_mut().filter(|base| base.neighbourhood == Neighbourhood::Moore)?;
        (base.spelling == Spelling::Counts).then_some(base.table)
    }

    /// Whether a cell is born, or else survives. None unless the rule is isotropic, on all eight neighbours.
    #[doc(hidden)]
    pub fn has_transition(&self, transition: Transition, survives: bool) -> Option<bool> {
        Some(self.isotropic_table()?.get(transition.index(survives)))
    }

    /// The rule of the same family and grid in which that is the other way.
    #[doc(hidden)]
    pub fn toggled(&self, transition: Transition, survives: bool) -> Result<Self, RuleError> {
        let (mut family, images) = (self.family.clone(), counts::images(transition.index(survives)));
        if let Some((base, table)) = family.base_mut().zip(self.isotropic_table()) {
            base.table = TruthTable::from_fn(|index| table.get(index) != images.contains(&index));
        }
        let text = Self::new(family.clone(), self.topology).to_string();
        Ok(Self::new(family.checked().map_err(|cause| RuleError::new(&text, &cause))?, self.topology))
    }

    /// What its family and neighbourhood are called, in lower case, for searching.
    #[doc(hidden)]
    pub fn family_words(&self) -> String {
        use super::Family::*;
        let family = match &self.family {
            TwoState(_) => "",
            Generations(_) => "generations",
            History(_) => "history super",
            Investigator(_) => "investigator",
            VonNeumann(_) => "von neumann jvn",
            File(_) => "rule table ruleloader",
            Wide(_) => "larger than life ltl hrot",
        };
        let base = self.family.clone().base_mut().map(|base| (base.spelling, base.neighbourhood));
        let kind = match base {
            Some((Spelling::Wolfram(_), _)) => "wolfram elementary 1d one-dimensional",
            Some((Spelling::Map, _)) => "map non-isotropic",
            Some((_, Neighbourhood::Hexagonal)) => "hexagonal",
            Some((_, Neighbourhood::VonNeumann)) => "von neumann",
            Some(_) if self.counts().is_none() => "isotropic non-totalistic hensel",
            Some(_) if self.states() == 2 => "life-like totalistic",
            _ => "",
        };
        format!("{family} {kind}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_transition_is_the_one_that_its_letter_spells() {
        let none: Rule = "B/S".parse().unwrap();
        for transition in (0..=8).flat_map(Transition::of_count) {
            let name = format!("{}{}", transition.count, String::from_iter(transition.letter));
            let rule = none.toggled(transition, true).unwrap();
            assert_eq!(rule, format!("B/S{name}").parse().unwrap());
            assert_eq!(
                [true, false].map(|survives| rule.has_transition(transition, survives)),
                [Some(true), Some(false)]
            );
            assert_eq!(rule.toggled(transition, true).unwrap(), none);
        }
    }
}
