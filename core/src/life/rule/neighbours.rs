//! The rules that differ from one by a single change.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::family::Family;
use super::notation::Spelling;
use super::self_contained::Form;
use super::truth_table::TruthTable;
use super::{Counts, Rule, WideRule};

#[derive(Clone, Debug, PartialEq)]
pub struct Neighbour {
    pub rule: Rule,
    /// How it differs, such as `+B6`.
    pub change: String,
}

fn neighbour(rule: Option<Rule>, change: String) -> Option<Neighbour> {
    Some(Neighbour { rule: rule?, change })
}

fn toggle(had: bool, survives: bool, what: impl std::fmt::Display) -> String {
    format!("{}{}{what}", if had { '−' } else { '+' }, if survives { 'S' } else { 'B' })
}

impl Rule {
    /// Those with one count, transition, limit or pair of entries changed, whichever the rule is written in, or with a
    /// dying state more or less. Birth on no neighbours stays as it is.
    #[doc(hidden)]
    pub fn neighbours(&self) -> Vec<Neighbour> {
        if let Some(halves) = self.halves() {
            let of_half = |index: usize| {
                let whole = move |Neighbour { rule, change }| {
                    neighbour(self.with_half(index, &rule).ok(), format!("{change} in {}", ['A', 'B'][index]))
                };
                halves[index].neighbours().into_iter().filter_map(whole)
            };
            return of_half(0).chain(of_half(1)).collect();
        }
        let mut found = match (self.form(), self.wide()) {
            (Some(Form::Counts { counts, most, states }), _) => self.by_counts(counts, most, states),
            (Some(Form::Entries(entries)), _) => self.by_entries(entries),
            (None, Some(rule)) => self.by_limits(rule),
            (None, None) if self.transitions().is_empty() => self.by_arrangements(),
            (None, None) => self.by_transitions(),
        };
        if self.states() > 2 {
            found.extend(self.by_states());
        }
        found
    }

    /// Up to so many different rules, the nearest first: the neighbours, then finer changes, then their neighbours.
    #[doc(hidden)]
    pub fn surroundings(&self, count: usize) -> Vec<Neighbour> {
        let (mut seen, mut found) = (FxHashSet::from_iter([self.to_string()]), Vec::new());
        let mut waiting = VecDeque::from([Neighbour { rule: self.clone(), change: String::new() }]);
        while let Some(from) = waiting.pop_front().filter(|_| found.len() < count) {
            let mut next = from.rule.neighbours();
            if found.is_empty() {
                next.extend(self.by_states().chain(self.by_transitions()));
            }
            for Neighbour { rule, change } in next.into_iter().filter(|next| seen.insert(next.rule.to_string())) {
                let further = Neighbour { rule, change: format!("{} {change}", from.change).trim_start().into() };
                waiting.push_back(further.clone());
                found.push(further);
            }
        }
        found.truncate(count);
        found
    }

    fn by_counts(&self, counts: [u16; 2], most: u32, states: u16) -> Vec<Neighbour> {
        let changed = |(half, count): (usize, u32)| {
            let mut new = counts;
            new[half] ^= 1 << count;
            let rule = self.with_form(Form::Counts { counts: new, most, states });
            neighbour(rule.ok(), toggle(counts[half] >> count & 1 == 1, half == 1, count))
        };
        let births = (1..=most).map(|count| (0, count));
        births.chain((0..=most).map(|count| (1, count))).filter_map(changed).collect()
    }

    fn by_transitions(&self) -> Vec<Neighbour> {
        let both = self.transitions().into_iter().flat_map(|transition| [(transition, false), (transition, true)]);
        let changed =
            both.filter(|&(transition, survives)| survives || transition.count > 0).map(|(transition, survives)| {
                let change = toggle(self.has_transition(transition, survives), survives, transition.name());
                (transition.count.abs_diff(3), neighbour(self.toggled(transition, survives).ok(), change))
            });
        // Crowded and lonely cells are rare, so changes to them make the least difference.
        let mut changed = Vec::from_iter(changed);
        changed.sort_by_key(|&(rarity, _)| rarity);
        changed.into_iter().filter_map(|(_, neighbour)| neighbour).collect()
    }

    /// Each bit of a Wolfram rule's number, or each entry of a MAP.
    fn by_arrangements(&self) -> Vec<Neighbour> {
        let Some(base) = self.family.clone().base_mut().cloned() else { return Vec::new() };
        let with = |table: TruthTable, spelling: Spelling, change: String| {
            let mut family = self.family.clone();
            let own = family.base_mut()?;
            (own.table, own.spelling) = (table, spelling);
            neighbour(self.with_family(family.checked()).ok(), change)
        };
        if let Spelling::Wolfram(number) = base.spelling {
            let flipped = (1..8).map(|bit| number ^ 1 << bit);
            return flipped
                .filter_map(|new| with(TruthTable::wolfram(new), Spelling::Wolfram(new), format!("W{new}")))
                .collect();
        }
        let counted = base.neighbourhood.mask() | TruthTable::CENTRE;
        let flipped = |entry: usize| {
            let table = TruthTable::from_fn(|index| base.table.get(index) != (index & counted == entry));
            with(
                table,
                Spelling::Map,
                toggle(base.table.get(entry), entry & TruthTable::CENTRE != 0, format!(" #{entry}")),
            )
        };
        base.neighbourhood.indices().skip(1).filter_map(flipped).collect()
    }

    /// Swapping two entries keeps a rule reversible. Those with as many cells as each other come first, since they
    /// also keep its population.
    fn by_entries(&self, entries: [u8; 16]) -> Vec<Neighbour> {
        let mut pairs = Vec::from_iter((1..16).flat_map(|second| (1..second).map(move |first| (first, second))));
        pairs.retain(|&(first, second)| entries[first] != entries[second]);
        pairs.sort_by_key(|&(first, second)| entries[first].count_ones().abs_diff(entries[second].count_ones()));
        let swapped = |(first, second): (usize, usize)| {
            let mut new = entries;
            new.swap(first, second);
            neighbour(self.with_form(Form::Entries(new)).ok(), format!("swap {first}, {second}"))
        };
        pairs.into_iter().filter_map(swapped).collect()
    }

    fn by_limits(&self, rule: &WideRule) -> Vec<Neighbour> {
        /// A rule that lists more spans than this has only its first ones moved.
        const MOST_SPANS: usize = 16;
        let (most, mut found) = (rule.most_count(), Vec::new());
        for (letter, counts) in [('B', &rule.birth), ('S', &rule.survival)] {
            let limits = (0..counts.spans().len().min(MOST_SPANS)).flat_map(|span| [(span, 0), (span, 1)]);
            for ((span, end), step) in limits.flat_map(|limit| [(limit, -1), (limit, 1)]) {
                let mut spans = counts.spans().to_vec();
                let Some(limit) = spans[span][end].checked_add_signed(step).filter(|&limit| limit <= most) else {
                    continue;
                };
                spans[span][end] = limit;
                let [low, high] = spans[span];
                let mut new = rule.clone();
                *(if letter == 'B' { &mut new.birth } else { &mut new.survival }) = Counts::new(spans);
                if low <= high && new.birth.holds(0) == rule.birth.holds(0) {
                    let new = self.with_family(new.checked().map(|new| Family::Wide(new.into())));
                    found.extend(neighbour(new.ok(), format!("{letter}{low}–{high}")));
                }
            }
        }
        found
    }

    fn by_states(&self) -> impl Iterator<Item = Neighbour> {
        let counts = [self.states() - 1, self.states() + 1];
        counts.into_iter().filter_map(|states| neighbour(self.with_states(states), format!("{states} states")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn neighbours_of(text: &str) -> Vec<String> {
        text.parse::<Rule>().unwrap().neighbours().iter().map(|near| near.rule.to_string()).collect()
    }

    #[test]
    fn each_family_has_the_neighbours_of_its_notation() {
        for (rule, count, one) in [
            ("Life", 17, "B36/S23"),
            ("345/2/4", 19, "345/2/5"),
            ("tlife", 101, "B3/S2-i3"),
            ("B2o/S2m34H", 25, "B2om/S2m34H"),
            ("Bosco", 8, "R5,C0,M1,S34..58,B34..46,NM"),
            ("W30", 7, "W28"),
            ("B4/S345L", 25, "B4Z/S345L"),
            ("Phoenix", 34, "B24/S|B35/S0"),
            ("BBM", 105, "M0,4,8,3,2,5,9,7,1,6,10,11,12,13,14,15"),
        ] {
            let found = neighbours_of(rule);
            assert!(found.len() == count && found.iter().any(|near| near == one), "{rule}: {found:?}");
        }
        assert!(neighbours_of("WireWorld").is_empty());
    }

    #[test]
    fn the_surroundings_fill_the_largest_wall_with_different_rules_that_read_back() {
        for text in ["Life", "Bosco", "Critters", "PCA_4", "/2/3", "B2/S34H", "LifeHistory", "MAPARYXfw"] {
            let found = text.parse::<Rule>().unwrap().surroundings(255);
            assert_eq!(FxHashSet::from_iter(found.iter().map(|near| &near.rule)).len(), 255, "{text}");
            assert!(found.iter().all(|near| near.rule.to_string().parse() == Ok(near.rule.clone())), "{text}");
        }
    }
}
