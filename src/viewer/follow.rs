//! Finding a spaceship, and moving the camera along with it.

use std::collections::BTreeSet;

use crate::identify::identify;
use crate::life::reference::{self, Grid};
use crate::life::{COORDINATE_LIMIT, Pattern, Point, Topology};
use crate::progress::Progress;
use crate::view::{Camera, Position};

/// Limits on the quick search among the objects near the pointer.
const MOST_CELLS: usize = 100_000;
const LARGEST_OBJECT: usize = 300;
const MOST_OBJECTS: usize = 400;
const LONGEST_PERIOD: u64 = 32;

/// The steady motion of a spaceship since a generation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Drift {
    since: u64,
    period: u64,
    displacement: [i64; 2],
    topology: Topology,
}

impl Drift {
    /// Where a camera that was aimed when the drift began has got to by a generation.
    pub fn carry(&self, mut camera: Camera, generation: u64) -> Camera {
        let (time, period) = (i128::from(generation) - i128::from(self.since), i128::from(self.period));
        let distance = self.displacement.map(|cells| i128::from(cells).saturating_mul(time));
        let limit = i128::from(COORDINATE_LIMIT);
        let along = |cell: i64, distance: i128| (i128::from(cell) + distance.div_euclid(period)).clamp(-limit, limit);
        let cell = camera.centre.cell;
        let mut cell = Point::new(along(cell.x, distance[0]) as i64, along(cell.y, distance[1]) as i64);
        if matches!(self.topology, Topology::Torus { .. }) {
            cell = self.topology.resolve(cell).unwrap_or(cell);
        }
        let rest = distance.map(|distance| distance.rem_euclid(period) as f64 / period as f64);
        camera.centre = Position { cell, ..camera.centre }.moved(rest);
        camera
    }
}

/// A spaceship's motion, and where it is at the pattern's generation.
pub type Found = (Drift, Position);

/// Takes the whole pattern as one spaceship.
pub fn whole(pattern: &Pattern, progress: &Progress) -> Option<Found> {
    let free = Pattern { rule: pattern.rule.with_topology(Topology::UNBOUNDED), ..pattern.clone() };
    let identity = identify(&free, progress).ok().filter(|identity| identity.displacement != [0, 0])?;
    Some((drift(pattern, identity.period?, identity.displacement), Position::middle_of(pattern.cells.bounds()?)))
}

/// The small spaceship that is nearest to a cell, among whatever else there is.
pub fn nearest(pattern: &Pattern, to: Point, progress: &Progress) -> Option<Found> {
    let mut cells: Vec<_> = pattern.cells.iter().take(MOST_CELLS).map(|(cell, _)| cell).collect();
    cells.sort_by_key(|cell| cell.x.abs_diff(to.x).max(cell.y.abs_diff(to.y)));
    let mut left: BTreeSet<_> = cells.iter().copied().collect();
    let objects = cells.into_iter().map(|cell| take_object(&mut left, cell));
    let small = objects.filter(|object| (1..=LARGEST_OBJECT).contains(&object.len())).take(MOST_OBJECTS);
    small.take_while(|_| !progress.is_cancelled()).find_map(|object| {
        let grid: Grid = object.iter().map(|&cell| (cell, pattern.cells.get(cell))).collect();
        let (period, displacement) = first_repeat(&grid, pattern).filter(|(_, moved)| *moved != [0, 0])?;
        let area = grid.into_iter().collect::<crate::life::Cells>().bounds()?;
        Some((drift(pattern, period, displacement), Position::middle_of(area)))
    })
}

fn drift(pattern: &Pattern, period: u64, displacement: [i64; 2]) -> Drift {
    Drift { since: pattern.generation, period: period.max(1), displacement, topology: pattern.rule.topology() }
}

/// Removes and returns the cells that are joined to `seed` across gaps of at most one cell.
fn take_object(cells: &mut BTreeSet<Point>, seed: Point) -> Vec<Point> {
    let mut object: Vec<_> = cells.take(&seed).into_iter().collect();
    let mut done = 0;
    while let Some(&cell) = object.get(done) {
        let around = (-2..=2).flat_map(|dx| (-2..=2).map(move |dy| Point::new(cell.x + dx, cell.y + dy)));
        object.extend(around.filter_map(|near| cells.take(&near)));
        done += 1;
    }
    object
}

fn first_repeat(start: &Grid, pattern: &Pattern) -> Option<(u64, [i64; 2])> {
    let (rule, mut grid) = (pattern.rule.with_topology(Topology::UNBOUNDED), start.clone());
    for period in 1..=LONGEST_PERIOD {
        grid = reference::step(&grid, &rule, pattern.generation + period - 1);
        if grid.len() > 2 * LARGEST_OBJECT {
            return None;
        }
        let (from, to) = (start.keys().next()?, grid.keys().next()?);
        let [dx, dy] = [to.x - from.x, to.y - from.y];
        let moved = start.iter().map(|(cell, state)| (Point::new(cell.x + dx, cell.y + dy), *state));
        if moved.eq(grid.iter().map(|(cell, state)| (*cell, *state))) {
            return Some((period, [dx, dy]));
        }
    }
    None
}
