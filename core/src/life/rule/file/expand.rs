//! Turns a table into a [`TableMatcher`], with a case for each binding of its variables and each turn of its ring.
//! Under `permute`, the orders of the ring are not listed.

use super::table::{Arrangements, Entry, Table, Transition};
use crate::life::rule::matcher::{ENTRIES, KEEPS_STATE, TableMatcher};

/// With 256 states, so many cases take 600 MB.
pub const MOST_CASES: usize = 1 << 21;

/// How many cases a table has, at most.
pub fn case_count(table: &Table) -> usize {
    let orders = table.orders().len();
    let of_one = |transition| bindings(table, transition, usize::MAX).saturating_mul(orders);
    table.transitions.iter().map(of_one).fold(0, usize::saturating_add)
}

/// The ways to bind a transition's variables, if each may take at most `most_values`.
fn bindings(table: &Table, transition: &Transition, most_values: usize) -> usize {
    let values = |variable: usize| table.variables[variable].members.len().min(most_values);
    table.bound_variables(transition).into_iter().map(values).fold(1, usize::saturating_mul)
}

/// The table must have no more than [`MOST_CASES`].
pub fn expand(table: &Table) -> TableMatcher {
    let (is_any_order, orders) = (table.arrangements == Arrangements::AnyOrder, table.orders());
    let words = case_count(table).div_ceil(32).max(1);
    // A candidate has each of its bound variables at the state of one of the nine cells.
    let candidates = table.transitions.iter().map(|transition| bindings(table, transition, ENTRIES));
    let matcher = TableMatcher {
        states: table.states,
        places: table.places,
        is_any_order,
        accepted: vec![0; ENTRIES * (table.states + 1) * words],
        results: vec![KEEPS_STATE; 32 * words],
        most_candidates: if is_any_order { candidates.sum() } else { 0 },
        in_empty_space: 0,
    };
    let mut expansion = Expansion { table, orders, matcher, cases: 0, waiting: Vec::new() };
    for transition in &table.transitions {
        expansion.bind(transition, &table.bound_variables(transition));
    }
    expansion.finish_word();
    TableMatcher { in_empty_space: expansion.matcher.search([0; 9]), ..expansion.matcher }
}

struct Expansion<'a> {
    table: &'a Table,
    orders: Vec<Vec<usize>>,
    matcher: TableMatcher,
    cases: usize,
    /// For the cases of the word that is being filled: a position, what stands there, and in which cases.
    waiting: Vec<(usize, Entry, u32)>,
}

impl Expansion<'_> {
    /// Adds the cases for every binding of the `unbound` variables, of which the first changes slowest.
    fn bind(&mut self, transition: &Transition, unbound: &[usize]) {
        let Some((&variable, others)) = unbound.split_first() else { return self.add_cases(transition) };
        for &state in &self.table.variables[variable].members {
            let bound = |&entry: &Entry| if entry == Entry::Variable(variable) { Entry::State(state) } else { entry };
            self.bind(&transition.iter().map(bound).collect(), others);
        }
    }

    fn add_cases(&mut self, transition: &Transition) {
        // A variable that is still there as the new state is that of the centre.
        let result = match transition.last() {
            Some(&Entry::State(state)) => state.into(),
            _ => KEEPS_STATE,
        };
        for order in 0..self.orders.len() {
            let bit = 1 << (self.cases % 32);
            for (position, &from) in self.orders[order].iter().enumerate() {
                let entry = transition[from];
                match self.waiting.iter_mut().find(|(at, other, _)| (*at, *other) == (position, entry)) {
                    Some((.., cases)) => *cases |= bit,
                    None => self.waiting.push((position, entry, bit)),
                }
            }
            self.matcher.results[self.cases] = result;
            self.cases += 1;
            if self.cases.is_multiple_of(32) {
                self.finish_word();
            }
        }
    }

    /// A variable may have hundreds of members, so its bits are set for 32 cases at a time.
    fn finish_word(&mut self) {
        let (matcher, word) = (&mut self.matcher, self.cases.saturating_sub(1) / 32);
        let mut accept = |position: usize, state: usize, cases: u32| {
            let start = matcher.start_of(position, state);
            matcher.accepted[start + word] |= cases;
        };
        for (position, entry, cases) in self.waiting.drain(..) {
            self.table.members(&entry).iter().for_each(|&state| accept(position, state.into(), cases));
        }
        (self.table.places.len()..ENTRIES).for_each(|position| accept(position, self.table.states, u32::MAX));
    }
}
