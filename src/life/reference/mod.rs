//! The naive step, one cell at a time. It defines what every engine must compute, and shares no code with them.

#[cfg(test)]
pub mod bgolly;
#[cfg(test)]
mod random;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

#[cfg(test)]
pub use random::{random_grid, random_rule, random_topology};
use rustc_hash::{FxHashMap, FxHashSet};

use super::geometry::Point;
use super::rule::{Family, Rule};

/// The cells whose stored state is not 0.
pub type Grid = BTreeMap<Point, u8>;

/// In History rules, the state that never changes and kills its neighbours.
const BOUNDARY: u8 = 6;

/// The generation after `generation`.
pub fn step(grid: &Grid, rule: &Rule, generation: u64) -> Grid {
    let (table, topology, family) = (rule.stored_table(generation), rule.topology(), rule.family());
    let area = topology.area();
    let around = |cell: Point| -> [Option<Point>; 9] {
        std::array::from_fn(|place| {
            let position = Point::new(cell.x + place as i64 % 3 - 1, cell.y + place as i64 / 3 - 1);
            if area.contains(position) { Some(position) } else { topology.resolve(position) }
        })
    };
    let states: FxHashMap<Point, u8> = grid.iter().map(|(&cell, &state)| (cell, state)).collect();
    let mut candidates = FxHashSet::default();
    for &cell in grid.keys() {
        candidates.extend(around(cell).into_iter().flatten());
    }

    let next = candidates.into_iter().filter_map(|cell| {
        let nine = around(cell).map(|cell| cell.and_then(|cell| states.get(&cell).copied()).unwrap_or(0));
        let is_alive = |state: u8| if family == Family::History { state % 2 == 1 } else { state == 1 };
        let lives = table.get(nine.iter().fold(0, |index, &state| index << 1 | usize::from(is_alive(state))));
        let state = match family {
            Family::TwoState => lives.into(),
            Family::Generations { states } => next_in_generations(nine[4], lives, states),
            Family::History => next_in_history(nine[4], lives && !(is_alive(nine[4]) && nine.contains(&BOUNDARY))),
        };
        (state != 0).then_some((cell, state))
    });
    next.collect()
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
