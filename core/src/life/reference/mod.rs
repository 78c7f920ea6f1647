//! The naive step, one cell at a time. It defines what every engine must compute.
//!
//! It reads a rule as it was parsed, and uses nothing that is compiled for the engines: no circuit, decision tree or sum.

mod annotated;
#[cfg(any(test, feature = "test-support"))]
pub mod bgolly;
#[cfg(any(test, feature = "test-support"))]
mod random;
mod rule_file;
#[cfg(test)]
mod tests;
mod wide;

use std::collections::BTreeMap;

#[cfg(any(test, feature = "test-support"))]
pub use random::{
    awkward_side, clumps, large_tables, random_grid, random_notation, random_rule, random_rule_beyond_golly,
    random_rule_of_golly, random_table, random_topology, random_wide, rule_from,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::geometry::Point;
use super::rule::{Family, Rule, TruthTable};
use super::topology::Topology;

/// The cells whose stored state is not 0.
pub type CellMap = BTreeMap<Point, u8>;

/// The generation after `generation`.
pub fn step(cells: &CellMap, rule: &Rule, generation: u64) -> CellMap {
    step_family(cells, rule.family(), rule.topology(), generation)
}

fn step_family(cells: &CellMap, family: &Family, topology: Topology, generation: u64) -> CellMap {
    match family {
        Family::TwoState(base) => {
            let table = stored_table(base.table, generation);
            step_nearest(cells, topology, |nine| table.get(index(nine, |state| state == 1)).into())
        }
        Family::Generations(family) => step_nearest(cells, topology, |nine| {
            next_in_generations(nine[4], family.base.table.get(index(nine, |state| state == 1)), family.states)
        }),
        Family::History(family) => {
            let base = annotated::Base::new(stored_table(family.base.table, 0), family.base.neighbourhood);
            step_nearest(cells, topology, |nine| base.next_in_super(nine))
        }
        Family::Investigator(family) => {
            let base = annotated::Base::new(stored_table(family.base.table, 0), family.base.neighbourhood);
            step_nearest(cells, topology, |nine| base.next_in_investigator(nine))
        }
        Family::VonNeumann(family) => step_nearest(cells, topology, |nine| family.next(nine)),
        Family::File(file) => {
            let definition = rule_file::Definition::of(file);
            step_nearest(cells, topology, |nine| definition.next(nine))
        }
        Family::Wide(wide) => wide::step(cells, wide, topology, generation),
        Family::SelfContained(rule) => {
            let reach = i64::from(rule.properties().reach);
            let near = |cell: Point| {
                let offsets = (-reach..=reach).flat_map(move |dx| (-reach..=reach).map(move |dy| [dx, dy]));
                offsets.filter_map(move |offset| topology.resolve(cell.moved(offset)))
            };
            let next = |cell: Point| {
                let state_at = |offset| topology.resolve(cell.moved(offset)).and_then(|other| cells.get(&other));
                (cell, rule.next_state(cell, generation, &|offset| state_at(offset).copied().unwrap_or(0)))
            };
            let candidates = FxHashSet::from_iter(cells.keys().flat_map(|&cell| near(cell)));
            candidates.into_iter().map(next).filter(|&(_, state)| state != 0).collect()
        }
        Family::Alternating(rule) => step_family(cells, rule.half_at(generation), topology, generation),
    }
}

/// `next` is given the states of a cell and its eight neighbours, row by row.
fn step_nearest(cells: &CellMap, topology: Topology, next: impl Fn([u8; 9]) -> u8) -> CellMap {
    let area = topology.area();
    let around = |cell: Point| -> [Option<Point>; 9] {
        std::array::from_fn(|place| {
            let position = Point::new(cell.x + place as i64 % 3 - 1, cell.y + place as i64 / 3 - 1);
            if area.contains(position) { Some(position) } else { topology.resolve(position) }
        })
    };
    let states: FxHashMap<Point, u8> = cells.iter().map(|(&cell, &state)| (cell, state)).collect();
    let mut candidates = FxHashSet::default();
    for &cell in cells.keys() {
        candidates.extend(around(cell).into_iter().flatten());
    }

    if let Some(all) = topology.finite_area().filter(|_| next([0; 9]) != 0) {
        candidates.extend((all.top..=all.bottom).flat_map(|y| (all.left..=all.right).map(move |x| Point::new(x, y))));
    }

    let state = |cell: Option<Point>| cell.and_then(|cell| states.get(&cell).copied()).unwrap_or(0);
    let mut known = FxHashMap::default();
    let mut next_once = |nine: [u8; 9]| *known.entry(nine).or_insert_with(|| next(nine));
    candidates
        .into_iter()
        .map(|cell| (cell, next_once(around(cell).map(state))))
        .filter(|&(_, state)| state != 0)
        .collect()
}

/// A rule that gives birth on no neighbours makes empty space alive. Cells are then stored inverted.
fn stored_table(table: TruthTable, generation: u64) -> TruthTable {
    let is_inverted = |parity: u64| table.get(0) && (table.get(TruthTable::FULL) || parity == 1);
    TruthTable::from_fn(|stored| {
        let cells = if is_inverted(generation % 2) { TruthTable::FULL - stored } else { stored };
        table.get(cells) != is_inverted(1 - generation % 2)
    })
}

fn index(nine: [u8; 9], counts: impl Fn(u8) -> bool) -> usize {
    nine.iter().fold(0, |index, &state| index << 1 | usize::from(counts(state)))
}

fn next_in_generations(state: u8, lives: bool, states: u16) -> u8 {
    match (state, lives) {
        (0 | 1, true) => 1,
        (0, false) => 0,
        _ => ((u16::from(state) + 1) % states) as u8,
    }
}
