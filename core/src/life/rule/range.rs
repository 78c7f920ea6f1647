//! The rules that agree with one wherever a pattern needs them to.

use super::notation::Spelling;
use super::truth_table::{Neighbourhood, TruthTable};
use super::two_state::TwoState;
use super::{Rule, counts};

impl Rule {
    /// The rules of the same notation with the fewest and the most transitions that do as this one does at the used
    /// indices of its table. None unless it is built on a two-state rule of the nearest neighbours.
    #[doc(hidden)]
    pub fn range(&self, is_used: &[bool; 512]) -> Option<[Self; 2]> {
        let plain = self.without_annotations();
        let base = plain.family.clone().base_mut()?.clone();
        let (relevant, mut is_fixed) = (base.neighbourhood.mask() | TruthTable::CENTRE, [false; 512]);
        for index in (0..512).filter(|&index| is_used[index]) {
            spelt_together(&base, index & relevant)?.into_iter().for_each(|other| is_fixed[other] = true);
        }
        let with_the_rest = |is_on: bool| {
            let mut family = plain.family.clone();
            let next = |index: usize| if is_fixed[index & relevant] { base.table.get(index) } else { is_on };
            family.base_mut()?.table = TruthTable::from_fn(next);
            plain.with_family(family.checked()).ok()
        };
        Some([with_the_rest(false)?, with_the_rest(true)?])
    }
}

/// The indices that the rule's notation cannot tell from this one.
fn spelt_together(rule: &TwoState, index: usize) -> Option<Vec<usize>> {
    let count_and_centre = |index: usize| (index.count_ones(), index & TruthTable::CENTRE);
    match (rule.spelling, rule.neighbourhood) {
        (Spelling::Map, _) => Some(vec![index]),
        (Spelling::Counts, Neighbourhood::Moore | Neighbourhood::Hexagonal) => {
            Some(counts::images(rule.neighbourhood, index))
        }
        (Spelling::Counts, neighbourhood) => {
            Some(neighbourhood.indices().filter(|&other| count_and_centre(other) == count_and_centre(index)).collect())
        }
        _ => None,
    }
}
