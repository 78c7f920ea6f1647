//! One generation of a pattern, apart from where it is.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use crate::formats::apgcode::Orientations;
use crate::life::{Cells, Point, Rect, Rule, Topology};

/// Anything wider or taller gets no apgcode, which would be of no use to anyone at such a length.
const LARGEST_PICTURE: u64 = 1024;

#[derive(Clone)]
pub struct Shape {
    /// Columns and rows from `corner`, with states, row by row.
    cells: Vec<(u64, u64, u8)>,
    corner: Point,
    /// The same cells mean different things in each phase of a rule,
    phase: u64,
    /// and at each place among its blocks or triangles.
    alignment: [i64; 2],
    /// Whether it may depend on the grid's edges, so that its picture would behave differently on the plane.
    meets_edge: bool,
}

impl Shape {
    pub fn new(cells: &Cells, rule: &Rule, phase: u64) -> Self {
        let (topology, range) = (rule.topology(), i64::from(rule.properties().reach));
        let shape = |cells, corner: Point, meets_edge| {
            let alignment = rule.properties().misalignment([corner.x, corner.y]);
            Self { cells, corner, phase, alignment, meets_edge }
        };
        let Some(bounds) = cells.bounds() else {
            return shape(Vec::new(), Point::default(), false);
        };
        let mut placed: Vec<_> =
            cells.iter().map(|(at, state)| (at.x.abs_diff(bounds.left), at.y.abs_diff(bounds.top), state)).collect();
        let Some([width, height]) = wrapping(topology) else {
            let Rect { left, top, right, bottom } = topology.area();
            let meets_edge = bounds.left < left + range
                || bounds.top < top + range
                || bounds.right > right - range
                || bounds.bottom > bottom - range;
            return shape(placed, bounds.top_left(), meets_edge);
        };
        let (column, column_gap) = widest_gap(placed.iter().map(|cell| cell.0), width);
        let (row, row_gap) = widest_gap(placed.iter().map(|cell| cell.1), height);
        let from = |start: u64, at: u64, side: u64| if at < start { at + side - start } else { at - start };
        for (x, y, _) in &mut placed {
            (*x, *y) = (from(column, *x, width), from(row, *y, height));
        }
        placed.sort_unstable_by_key(|&(x, y, _)| (y, x));
        let corner = Point::new(bounds.left + column as i64, bounds.top + row as i64);
        shape(placed, corner, column_gap.min(row_gap) < 2 * range as u64)
    }

    pub fn live_cells(&self, rule: &Rule) -> usize {
        self.cells.iter().filter(|cell| rule.automaton().is_alive(cell.2)).count()
    }

    /// Whether nothing can ever live again. Marks and trails bring nothing to life, but other cells that are not alive may.
    pub fn is_dead(&self, rule: &Rule) -> bool {
        let automaton = rule.automaton();
        let is_empty = if automaton.annotates() { self.live_cells(rule) == 0 } else { self.cells.is_empty() };
        is_empty && !automaton.is_born_from_nothing()
    }

    pub fn fingerprint(&self) -> u64 {
        FxBuildHasher.hash_one((&self.cells, self.phase, self.alignment))
    }

    /// How far `later` has moved, if it is the same shape. On a torus, that is the shorter way round.
    pub fn displacement_to(&self, later: &Self, rule: &Rule) -> Option<[i64; 2]> {
        let [width, height] = wrapping(rule.topology()).unwrap_or_default().map(|side| side as i64);
        let shorter = |distance: i64, side: i64| {
            if side == 0 { distance } else { (distance + side / 2).rem_euclid(side) - side / 2 }
        };
        (self.cells == later.cells && (self.phase, self.alignment) == (later.phase, later.alignment))
            .then(|| [shorter(later.corner.x - self.corner.x, width), shorter(later.corner.y - self.corner.y, height)])
    }

    /// The canonical apgcode picture among the orientations that the rule treats alike.
    pub fn shortest_picture(&self, rule: &Rule, orientations: &Orientations) -> Option<String> {
        let (automaton, has_layers) = (rule.automaton(), rule.automaton().has_dying_states());
        let fits = |&(x, y, state): &(u64, u64, u8)| x.max(y) < LARGEST_PICTURE && (state == 1 || has_layers);
        let has_one_live_state = (2..automaton.states())
            .all(|state| !automaton.is_alive(state as u8) || automaton.plain_state(state as u8) == 1);
        if self.meets_edge
            || automaton.properties().space_period > 1
            || !(has_one_live_state || has_layers)
            || !self.cells.iter().all(fits)
        {
            return None;
        }
        let cells: Vec<_> = self.cells.iter().map(|&(x, y, state)| (Point::new(x as i64, y as i64), state)).collect();
        orientations.shortest(&cells).map(|(strips, _)| strips)
    }
}

/// The sides of an unshifted torus; 0 is infinite.
fn wrapping(topology: Topology) -> Option<[u64; 2]> {
    match topology {
        Topology::Torus { width, height, shift_x: 0, shift_y: 0 } => Some([width.into(), height.into()]),
        _ => None,
    }
}

/// Where to cut a ring of `side` places so that the cells stay together: the first place after the widest gap, and
/// that gap. The lowest place is 0.
fn widest_gap(places: impl Iterator<Item = u64>, side: u64) -> (u64, u64) {
    if side == 0 {
        return (0, u64::MAX);
    }
    let mut places = Vec::from_iter(places.chain([side]));
    places.sort_unstable();
    places.dedup();
    places.windows(2).map(|pair| (pair[1] % side, pair[1] - pair[0] - 1)).max_by_key(|&(_, gap)| gap).unwrap_or((0, 0))
}
