//! Finds the copies of a pattern. Squares of the tree that are alike are searched once.

use std::array;

use rustc_hash::FxHashMap;

use super::bitmap::{Bitmap, first_bits, set_bits};
use crate::life::tree::{self, Link, Square};
use crate::life::{
    BLOCK_LEVEL, Cells, Edit, EngineError, Pattern, Point, Rect, Symmetry, Topology, hex_orientations, planes_for,
};
use crate::progress::Progress;

/// With its ring, what is looked for fits in a square of 4,096.
const LARGEST: u64 = 4094;
/// Cells that are compared at 64 places at once, before a place is compared whole.
const PROBES: usize = 24;

pub struct Copies {
    pub count: u128,
    /// The bounds of the first few, row by row.
    pub areas: Vec<Rect>,
}

/// A copy is the cells of `wanted` in any orientation, with nothing else in their bounds or the ring around those.
pub fn find(pattern: &Pattern, wanted: &Cells, most: usize, progress: &Progress) -> Result<Copies, EngineError> {
    let automaton = pattern.rule.automaton();
    let wanted = wanted.map_states(|state| automaton.plain_state(state));
    let side =
        wanted.bounds().ok_or(EngineError::Unsupported("there are no live cells to look for".into()))?.longer_side();
    if side > LARGEST {
        return Err(EngineError::TooLarge(format!(
            "what is looked for may be {LARGEST} cells across, and this is {side}"
        )));
    }
    let (cells, topology) = (pattern.plain_cells(), pattern.rule.topology());
    let mut turned = Vec::from(
        Symmetry::ALL
            .map(|symmetry| wanted.transformed(symmetry).map_states(|state| automaton.turned_state(state, symmetry))),
    );
    // A sixth of a turn may make a shape twice as wide.
    if 2 * side <= LARGEST {
        turned.extend(hex_orientations(&wanted, automaton));
    }
    let side = turned.iter().filter_map(Cells::bounds).map(|bounds| bounds.longer_side()).fold(side, u64::max);
    let planes = planes_for(turned.iter().chain([&cells]).map(Cells::max_state).max().unwrap_or(1));
    let mut shapes = Vec::new();
    for shape in turned.iter().filter_map(|cells| Shape::new(cells, planes)) {
        if !shapes.contains(&shape) {
            shapes.push(shape);
        }
    }
    let (cells, grid) = (unrolled(&cells, topology, side), topology.area());
    let level = (side + 2).next_power_of_two().ilog2().max(BLOCK_LEVEL);
    let mut search = Search {
        population: wanted.population().try_into().unwrap_or(u128::MAX),
        rings: Rect { left: grid.left - 1, top: grid.top - 1, right: grid.right - 1, bottom: grid.bottom - 1 },
        counts: FxHashMap::default(),
        seen: 0,
        total: cells.population().try_into().unwrap_or(u128::MAX),
        shapes,
        planes,
        level,
        progress,
    };
    let mut copies = Copies { count: 0, areas: Vec::new() };
    let Some(bounds) = cells.bounds() else { return Ok(copies) };
    // The search starts a ring above and left of the cells.
    let whole = cells.square().aligned_around(bounds.grown(1 << level));
    let root = cells.window(whole);
    let quadrants = [&root, &None, &None, &None];
    copies.count = search.count(quadrants, whole);
    search.list(quadrants, whole, most, &mut copies.areas);
    copies.areas.truncate(most);
    copies.areas.sort_unstable_by_key(|area| (area.top, area.left));
    if progress.is_cancelled() { Err(EngineError::Cancelled) } else { Ok(copies) }
}

/// With what lies across a torus's seams put beside it, as far as a copy that starts inside can reach.
fn unrolled(cells: &Cells, topology: Topology, side: u64) -> Cells {
    let Topology::Torus { width, height, shift_x, shift_y } = topology else { return cells.clone() };
    let (reach, mut all) = (topology.area().grown(side + 1), cells.clone());
    let laps = |length: u32| if length == 0 { 0..=0 } else { -2..=2 };
    for (across, down) in laps(width).flat_map(|across| laps(height).map(move |down| (across, down))) {
        let [dx, dy] = [
            across * i64::from(width) - down * i64::from(shift_x),
            down * i64::from(height) - across * i64::from(shift_y),
        ];
        if let Some(beside) = cells.translated(dx, dy).ok().filter(|_| (across, down) != (0, 0)) {
            all = all.edited(&Edit::Over(beside.clipped(reach)));
        }
    }
    all
}

/// One orientation, with the top left corner of its ring at the origin.
#[derive(PartialEq)]
struct Shape {
    area: Rect,
    planes: Vec<Bitmap>,
    /// Cells that tell soonest, and whether each is occupied.
    probes: Vec<(Point, bool)>,
}

impl Shape {
    fn new(cells: &Cells, planes: usize) -> Option<Self> {
        let ringed = cells.bounds()?.grown(1);
        let planes = bitmaps(cells, ringed, planes);
        let planes: Vec<_> = planes.into_iter().map(|plane| plane.moved_to(Point::default())).collect();
        let occupied = occupied(&planes);
        let gap = (occupied.population() as usize / PROBES).max(1);
        let pairs = occupied.iter().step_by(gap).take(PROBES).flat_map(|cell| [cell, cell.moved([1, 0])]);
        Some(Self { area: occupied.area, probes: pairs.map(|cell| (cell, occupied.get(cell))).collect(), planes })
    }

    fn is_at(&self, corner: Point, planes: &[Bitmap]) -> bool {
        self.planes.iter().zip(planes).all(|(own, plane)| {
            (0..).zip(own.bits.chunks(own.words())).all(|(y, row)| {
                let is_same = |(x, &word): (i64, &u64)| {
                    plane.word_at(corner.x + x, corner.y + y) & first_bits(self.area.right + 1 - x) == word
                };
                (0..).step_by(64).zip(row).all(is_same)
            })
        })
    }
}

fn bitmaps(cells: &Cells, area: Rect, planes: usize) -> Vec<Bitmap> {
    let plane = |plane: usize| {
        Bitmap::from_blocks(area, |corner| {
            let mut blocks = [[0; 64]; 8];
            cells.read_block(corner, &mut blocks[..=plane]);
            blocks[plane]
        })
    };
    (0..planes).map(plane).collect()
}

fn occupied(planes: &[Bitmap]) -> Bitmap {
    let mut any = planes[0].clone();
    planes[1..].iter().for_each(|plane| any.add(plane));
    any
}

/// A node and those to its east, south and south-east. Copies belong to the node in which their ring starts.
type Quadrants<'a> = [&'a Link; 4];

struct Search<'a> {
    shapes: Vec<Shape>,
    population: u128,
    planes: usize,
    /// The level of the smallest squares that hold any of the shapes.
    level: u32,
    /// Where a ring may start.
    rings: Rect,
    counts: FxHashMap<[usize; 4], u128>,
    /// Cells that have been searched, and all cells.
    seen: u128,
    total: u128,
    progress: &'a Progress,
}

impl Search<'_> {
    fn count(&mut self, quadrants: Quadrants, square: Square) -> u128 {
        let populations = quadrants.map(|link| link.as_ref().map_or(0, |node| node.population));
        let last = (square.side() - 1) as u64;
        let Some(overlap) = square.overlap(self.rings) else { return 0 };
        let (key, is_inside) = (quadrants.map(tree::identity), overlap == [0, 0, last, last]);
        let count = match self.counts.get(&key).filter(|_| is_inside) {
            Some(&count) => count,
            None if populations.into_iter().fold(0, u128::saturating_add) < self.population
                || self.progress.is_cancelled() =>
            {
                0
            }
            None => {
                let seen = self.seen;
                let count = if square.level == self.level {
                    self.compare(quadrants, square).len() as u128
                } else {
                    (0..4).map(|child| self.count(within(quadrants, child), square.child(child))).sum()
                };
                self.counts.extend(is_inside.then_some((key, count)));
                self.seen = seen;
                count
            }
        };
        self.seen = self.seen.saturating_add(populations[0]);
        self.progress.report((self.seen as f64 / self.total as f64 * 1e6) as u64, 1_000_000);
        count
    }

    fn list(&mut self, quadrants: Quadrants, square: Square, most: usize, areas: &mut Vec<Rect>) {
        if areas.len() >= most || self.count(quadrants, square) == 0 {
        } else if square.level == self.level {
            let (x, y) = (square.x as i64, square.y as i64);
            areas.extend(
                self.compare(quadrants, square).iter().map(|area| area.moved_to(area.top_left().moved([x, y]))),
            );
        } else {
            (0..4).for_each(|child| self.list(within(quadrants, child), square.child(child), most, areas));
        }
    }

    /// The bounds of the copies, from the square's corner.
    fn compare(&self, quadrants: Quadrants, square: Square) -> Vec<Rect> {
        let Some([left, top, right, bottom]) = square.overlap(self.rings).map(|sides| sides.map(|side| side as i64))
        else {
            return Vec::new();
        };
        let root = tree::inner(self.level + 1, quadrants.map(Link::clone));
        let cells = Cells::from_tree(root, Square { x: 0, y: 0, level: self.level + 1 });
        let reach = self.shapes.iter().map(|shape| shape.area.longer_side() as i64).max().unwrap_or(0);
        let planes = bitmaps(&cells, Rect { left, top, right: right + reach, bottom: bottom + reach }, self.planes);
        let (occupied, mut found) = (occupied(&planes), Vec::new());
        for shape in &self.shapes {
            for (y, x) in (top..=bottom).flat_map(|y| (left..=right).step_by(64).map(move |x| (y, x))) {
                let places =
                    shape.probes.iter().try_fold(first_bits(right + 1 - x), |places, &(probe, is_occupied)| {
                        let word = occupied.word_at(x + probe.x, y + probe.y);
                        Some(places & if is_occupied { word } else { !word }).filter(|&places| places != 0)
                    });
                let corners = set_bits(places.unwrap_or(0)).map(|column| Point::new(x + column, y));
                let inside_ring = |corner: Point| {
                    Rect::spanning(corner.moved([1, 1]), corner.moved([shape.area.right - 1, shape.area.bottom - 1]))
                };
                found.extend(corners.filter(|&corner| shape.is_at(corner, &planes)).map(inside_ring));
            }
        }
        found
    }
}

/// Those of one child of the first node.
fn within(quadrants: Quadrants, child: usize) -> Quadrants {
    array::from_fn(|part| {
        let (x, y) = (child % 2 + part % 2, child / 2 + part / 2);
        &tree::children(quadrants[x / 2 + y / 2 * 2])[x % 2 + y % 2 * 2]
    })
}
