//! Turns a table into a decision tree, without listing the bindings of its variables or the orders of its neighbours.
//!
//! Each transition becomes a tree of its own, by following every way in which the cells read so far could still match
//! it. The trees are then merged in pairs, the earlier one winning.

use super::table::{Arrangements, Entry, Table, Transition};
use crate::life::rule::decision_tree::{Allowance, DecisionTree, KEPT, Reader, TooLarge, UNDECIDED};

/// A bound variable takes up two of a transition's ten entries.
const MOST_BOUND: usize = 5;
const UNBOUND: u16 = u16::MAX;

/// What following one match for one cell costs, in branches visited.
const MATCH_WORK: usize = 6;

pub fn compile(table: &Table, allowance: &Allowance) -> Result<DecisionTree, TooLarge> {
    Ok(first_match(table, &table.transitions, &table.orders(), allowance)?.completed())
}

fn first_match(
    table: &Table,
    transitions: &[Transition],
    orders: &[Vec<usize>],
    allowance: &Allowance,
) -> Result<DecisionTree, TooLarge> {
    if transitions.is_empty() {
        let levels = (1..=table.places.len()).map(|level| if level < table.places.len() { 0 } else { UNDECIDED });
        let levels = levels.map(|branch| vec![branch; table.states]).collect();
        return Ok(DecisionTree::from_levels(table.states, table.places, levels));
    }
    if let [transition] = transitions {
        let matcher = Matcher::new(table, transition, orders, allowance);
        let start = (0..matcher.orders.len() as u8).map(|order| Match { order, used: 0, ranks: [UNBOUND; _] });
        return DecisionTree::read_by(&matcher, start.collect(), table.states, table.places, allowance);
    }
    let (early, late) = transitions.split_at(transitions.len() / 2);
    first_match(table, early, orders, allowance)?.or(&first_match(table, late, orders, allowance)?, allowance)
}

/// What one entry of a transition accepts.
#[derive(PartialEq)]
struct Test {
    /// Each state's rank among the members, if it is one. Without a binding, all ranks are 0.
    ranks: Vec<Option<u8>>,
    binding: Option<usize>,
}

/// One way in which the cells so far fit the transition.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
struct Match {
    /// Of each bound variable's value among its members. Of several matches, the one that sorts first here wins.
    ranks: [u16; MOST_BOUND],
    order: u8,
    /// A bit for each entry that has met a cell.
    used: u16,
}

struct Matcher<'a> {
    tests: Vec<Test>,
    /// For each entry, those before it in the ring that are just like it.
    twins: Vec<u16>,
    orders: Vec<&'a [usize]>,
    is_any_order: bool,
    /// For each binding, the entries that share it.
    sharers: Vec<u16>,
    /// The bindings that decide the new state, and so are never forgotten.
    deciding: std::ops::Range<usize>,
    /// The new state for each rank of the last deciding binding, or the only new state.
    outputs: Vec<u32>,
    /// For each state, the lowest that every entry treats alike.
    classes: Vec<u8>,
    allowance: &'a Allowance,
}

impl<'a> Matcher<'a> {
    fn new(table: &Table, transition: &Transition, all_orders: &'a [Vec<usize>], allowance: &'a Allowance) -> Self {
        let (inputs, output) = (&transition[..table.places.len()], transition[table.places.len()]);
        let is_kept = output == inputs[0];
        let bound = table.bound_variables(transition);
        let binding = |entry: Entry| bound.iter().position(|&variable| entry == Entry::Variable(variable));
        let test = |&entry: &Entry| {
            let (mut ranks, binding) = (vec![None; table.states], binding(entry));
            for (rank, &state) in table.members(&entry).iter().enumerate() {
                ranks[usize::from(state)] = Some(binding.map_or(0, |_| rank as u8));
            }
            Test { ranks, binding }
        };
        let tests: Vec<_> = inputs.iter().map(test).collect();
        let entries_where =
            |wanted: &dyn Fn(usize) -> bool| (0..tests.len()).map(|at| u16::from(wanted(at)) << at).sum::<u16>();

        let mut orders: Vec<&[usize]> = Vec::new();
        for order in all_orders {
            if !orders.iter().any(|other| other.iter().zip(order).all(|(&a, &b)| tests[a] == tests[b])) {
                orders.push(order);
            }
        }
        let is_any_order = table.arrangements == Arrangements::AnyOrder;
        let has_one_match = orders.len() == 1 && !is_any_order;
        let mut lowest = rustc_hash::FxHashMap::default();
        let class = |state: usize| {
            let ranks: [_; 9] = std::array::from_fn(|at| tests.get(at).and_then(|test| test.ranks[state]));
            *lowest.entry(ranks).or_insert(state as u8)
        };
        allowance.spend(4 * tests.len() * table.states);
        Self {
            classes: (0..table.states).map(class).collect(),
            twins: (0..tests.len()).map(|at| entries_where(&|other| other < at && tests[other] == tests[at])).collect(),
            sharers: (0..bound.len()).map(|binding| entries_where(&|at| tests[at].binding == Some(binding))).collect(),
            deciding: binding(output)
                .filter(|_| !is_kept)
                .map_or(0..0, |last| if has_one_match { last } else { 0 }..last + 1),
            outputs: if is_kept { vec![KEPT] } else { table.members(&output).iter().copied().map(u32::from).collect() },
            tests,
            orders,
            is_any_order,
            allowance,
        }
    }

    fn extended(&self, mut found: Match, entry: usize, state: u8) -> Option<Match> {
        let Test { ranks, binding } = &self.tests[entry];
        let rank = u16::from(ranks[usize::from(state)]?);
        found.used |= 1 << entry;
        if let &Some(binding) = binding {
            if ![UNBOUND, rank].contains(&found.ranks[binding]) {
                return None;
            }
            let is_needed = self.sharers[binding] & !found.used != 0 || self.deciding.contains(&binding);
            found.ranks[binding] = if is_needed { rank } else { UNBOUND };
        }
        Some(found)
    }
}

impl Reader for Matcher<'_> {
    type Memory = Vec<Match>;

    fn class(&self, matches: &Vec<Match>, _: usize, state: u8) -> u8 {
        if matches.is_empty() { 0 } else { self.classes[usize::from(state)] }
    }

    fn read(&self, matches: &Vec<Match>, level: usize, state: u8) -> Vec<Match> {
        let mut next = Vec::new();
        for &found in matches {
            if self.is_any_order && level > 0 {
                // Of entries that are alike, only the first free one is tried.
                let free = (1..self.tests.len()).filter(|&at| (self.twins[at] | 1 << at) & !found.used == 1 << at);
                next.extend(free.filter_map(|entry| self.extended(found, entry, state)));
            } else {
                next.extend(self.extended(found, self.orders[usize::from(found.order)][level], state));
            }
        }
        self.allowance.spend(MATCH_WORK * (1 + matches.len() + next.len()));
        next.sort_unstable();
        next.dedup();
        next
    }

    fn result(&self, matches: &Vec<Match>) -> u32 {
        let rank = |first: &Match| self.deciding.clone().next_back().map_or(0, |binding| first.ranks[binding].into());
        matches.first().map_or(UNDECIDED, |first| self.outputs[rank(first)])
    }
}
