//! The naive step, one cell at a time. It defines what every engine must compute, and shares no code with them.

#[cfg(test)]
pub mod bgolly;
#[cfg(test)]
mod random;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

#[cfg(test)]
pub use random::{awkward_side, clumps, random_grid, random_rule, random_topology};
use rustc_hash::{FxHashMap, FxHashSet};

use super::geometry::Point;
use super::rule::{Family, Rule};

/// The cells whose stored state is not 0.
pub type CellMap = BTreeMap<Point, u8>;

/// In History rules, the state that never changes and kills its neighbours.
const BOUNDARY: u8 = 6;

/// The generation after `generation`.
pub fn step(cells: &CellMap, rule: &Rule, generation: u64) -> CellMap {
    match rule.family() {
        Family::TwoState(base) => {
            let table = base.stored_table(generation);
            step_nearest(cells, rule, |nine| table.get(index(nine, |state| state == 1)).into())
        }
        Family::Generations(family) => step_nearest(cells, rule, |nine| {
            next_in_generations(nine[4], family.base.table.get(index(nine, |state| state == 1)), family.states)
        }),
        Family::History(family) => step_nearest(cells, rule, |nine| {
            let is_killed = nine[4] % 2 == 1 && nine.contains(&BOUNDARY);
            next_in_history(nine[4], family.base.table.get(index(nine, |state| state % 2 == 1)) && !is_killed)
        }),
    }
}

/// `next` is given the states of a cell and its eight neighbours, row by row.
fn step_nearest(cells: &CellMap, rule: &Rule, next: impl Fn([u8; 9]) -> u8) -> CellMap {
    let topology = rule.topology();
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

    let state = |cell: Option<Point>| cell.and_then(|cell| states.get(&cell).copied()).unwrap_or(0);
    candidates.into_iter().map(|cell| (cell, next(around(cell).map(state)))).filter(|&(_, state)| state != 0).collect()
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

fn next_in_history(state: u8, lives: bool) -> u8 {
    match (state, lives) {
        (0..=2, true) => 1,
        (0, false) => 0,
        (1 | 2, false) => 2,
        (3 | 4, true) => 3,
        (5, true) => 5,
        (3..=5, false) => 4,
        _ => BOUNDARY,
    }
}
