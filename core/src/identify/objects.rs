//! Splits cells into small objects, and runs one alone.

use std::collections::BTreeSet;

use crate::life::reference::{self, CellMap};
use crate::life::{Pattern, Point, Topology};

/// Limits that keep the search quick.
const MOST_CELLS: usize = 100_000;
const LARGEST_OBJECT: usize = 300;
const MOST_OBJECTS: usize = 400;
const LONGEST_RANGE: u32 = 10;
const LONGEST_PERIOD: u64 = 32;

/// The small objects, nearest to a cell first.
pub fn objects_near(pattern: &Pattern, to: Point) -> impl Iterator<Item = CellMap> {
    clusters_near(pattern, to, 2)
}

/// The same, with cells taken together that are up to `gap` times the rule's reach apart.
pub fn clusters_near(pattern: &Pattern, to: Point, gap: u32) -> impl Iterator<Item = CellMap> {
    let most_cells = if pattern.rule.properties().reach <= LONGEST_RANGE { MOST_CELLS } else { 0 };
    let mut cells: Vec<_> = pattern.cells.iter().take(most_cells).map(|(cell, _)| cell).collect();
    cells.sort_by_key(|cell| cell.x.abs_diff(to.x).max(cell.y.abs_diff(to.y)));
    let (mut left, apart): (BTreeSet<_>, _) = (cells.iter().copied().collect(), gap * pattern.rule.properties().reach);
    let objects = cells.into_iter().map(move |cell| take_object(&mut left, cell, apart.into()));
    let small = objects.filter(|object| (1..=LARGEST_OBJECT).contains(&object.len())).take(MOST_OBJECTS);
    small.map(|object| object.into_iter().map(|cell| (cell, pattern.cells.get(cell))).collect())
}

/// Removes and returns the cells that are joined to `seed` through cells at most `apart` from each other.
fn take_object(cells: &mut BTreeSet<Point>, seed: Point, apart: i64) -> Vec<Point> {
    let mut object: Vec<_> = cells.take(&seed).into_iter().collect();
    let mut done = 0;
    while let Some(&cell) = object.get(done) {
        let around =
            (-apart..=apart).flat_map(|dx| (-apart..=apart).map(move |dy| Point::new(cell.x + dx, cell.y + dy)));
        object.extend(around.filter_map(|near| cells.take(&near)));
        done += 1;
    }
    object
}

/// The period and displacement of an object of `pattern`, if it soon repeats when left alone.
pub fn first_repeat(start: &CellMap, pattern: &Pattern) -> Option<(u64, [i64; 2])> {
    let (rule, mut cells) = (pattern.rule.with_topology(Topology::UNBOUNDED), start.clone());
    for period in 1..=LONGEST_PERIOD {
        cells = reference::step(&cells, &rule, pattern.generation + period - 1);
        if cells.len() > 2 * LARGEST_OBJECT {
            return None;
        }
        let (from, to) = (start.keys().next()?, cells.keys().next()?);
        let [dx, dy] = [to.x - from.x, to.y - from.y];
        let moved = start.iter().map(|(cell, state)| (Point::new(cell.x + dx, cell.y + dy), *state));
        let is_in_step = rule.properties().allows_delay(period) && rule.properties().allows_shift([dx, dy]);
        if is_in_step && moved.eq(cells.iter().map(|(cell, state)| (*cell, *state))) {
            return Some((period, [dx, dy]));
        }
    }
    None
}
