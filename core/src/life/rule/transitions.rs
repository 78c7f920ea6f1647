//! An isotropic rule as a list of transitions to switch on and off.

use super::notation::Spelling;
use super::truth_table::{Neighbourhood, TruthTable};
use super::{Rule, RuleError, counts};

/// The arrangements of neighbours that are turns or reflections of each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Transition {
    pub count: u32,
    /// Counts that have only one arrangement do without.
    pub letter: Option<char>,
    /// One of them, as an index of the rule's table.
    arrangement: usize,
}

impl Transition {
    fn of_count(neighbourhood: Neighbourhood, count: u32) -> Vec<Self> {
        let lettered = counts::letters(neighbourhood, count);
        if !lettered.is_empty() {
            return lettered
                .into_iter()
                .map(|(letter, arrangement)| Self { count, letter: Some(letter), arrangement })
                .collect();
        }
        let only = neighbourhood.indices().find(|index| index & TruthTable::CENTRE == 0 && index.count_ones() == count);
        only.map(|arrangement| Self { count, letter: None, arrangement }).into_iter().collect()
    }

    /// Such as `3q`.
    pub fn name(&self) -> String {
        format!("{}{}", self.count, String::from_iter(self.letter))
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
    fn isotropic_table(&self) -> Option<(TruthTable, Neighbourhood)> {
        let mut family = self.family.clone();
        let base = family.base_mut().filter(|base| base.spelling == Spelling::Counts)?;
        matches!(base.neighbourhood, Neighbourhood::Moore | Neighbourhood::Hexagonal)
            .then_some((base.table, base.neighbourhood))
    }

    /// In the order of their counts. There are none unless the rule's notation has letters for them.
    #[doc(hidden)]
    pub fn transitions(&self) -> Vec<Transition> {
        let Some((_, neighbourhood)) = self.isotropic_table() else { return Vec::new() };
        (0..=neighbourhood.size()).flat_map(|count| Transition::of_count(neighbourhood, count)).collect()
    }

    /// Whether a cell is born, or else survives, on one of its [`transitions`](Self::transitions).
    #[doc(hidden)]
    pub fn has_transition(&self, transition: Transition, survives: bool) -> bool {
        self.isotropic_table().is_some_and(|(table, _)| table.get(transition.index(survives)))
    }

    /// The rule of the same family and grid in which that is the other way.
    #[doc(hidden)]
    pub fn toggled(&self, transition: Transition, survives: bool) -> Result<Self, RuleError> {
        let mut family = self.family.clone();
        if let Some((base, (table, neighbourhood))) = family.base_mut().zip(self.isotropic_table()) {
            let images = counts::images(neighbourhood, transition.index(survives));
            let is_toggled = |index: usize| images.contains(&(index & (neighbourhood.mask() | TruthTable::CENTRE)));
            base.table = TruthTable::from_fn(|index| table.get(index) != is_toggled(index));
        }
        self.with_family(family.checked())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_transition_is_the_one_that_its_letter_spells() {
        for (suffix, count) in [("", 51), ("H", 13)] {
            let none: Rule = format!("B/S{suffix}").parse().unwrap();
            assert_eq!(none.transitions().len(), count);
            for transition in none.transitions() {
                let rule = none.toggled(transition, true).unwrap();
                assert_eq!(rule, format!("B/S{}{suffix}", transition.name()).parse().unwrap());
                assert_eq!([true, false].map(|survives| rule.has_transition(transition, survives)), [true, false]);
                assert_eq!(rule.toggled(transition, true).unwrap(), none);
            }
        }
    }
}
