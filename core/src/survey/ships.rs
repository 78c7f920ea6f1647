//! Finds the spaceships in a tile, by running each small cluster of cells alone.
//!
//! It steps the rule's data cell by cell. An engine would have to be compiled for every rule on the wall.

use std::fmt;
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::census::name_of;
use crate::engine::wall_card::{TILE_SIDE, TilePlane};
use crate::formats::apgcode::{self, Orientations};
use crate::identify::speed;
use crate::life::{Lattice, Point, Reading, Rule, RuleData, decayed};

const LONGEST_PERIOD: u64 = 64;
/// A cluster may have this many cells for each cell of the rule's reach, and lie this far from its first.
const MOST_CELLS: usize = 64;
const FURTHEST: i64 = 32;
/// No new cluster is tried once a look has cost this many taps. It keeps a wall of busy rules moving.
const TAPS_A_LOOK: usize = 200_000;
const MOST_KINDS: usize = 16;
/// What has been learnt is forgotten when it comes to this many clusters.
const MOST_KNOWN: usize = 4096;

/// Cells with their states, row by row. Coordinates run on past the tile's edges.
type Cluster = Vec<(Point, u8)>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ship {
    /// Blocks, triangles and particles have none.
    pub apgcode: Option<String>,
    pub period: u64,
    /// The cells that it moves in a period along its two axes, the larger first.
    pub distance: [i64; 2],
    /// In its smallest phase.
    pub cells: usize,
}

/// Its name, or else its speed and its code.
impl fmt::Display for Ship {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let speed = speed(self.distance, self.period);
        match self.apgcode.as_deref().map(|code| (code, name_of(code))) {
            Some((_, Some(name))) => out.write_str(name),
            Some((code, None)) => write!(out, "{speed} {code}"),
            None => write!(out, "{speed} of {} cells", self.cells),
        }
    }
}

#[derive(Default)]
pub struct ShipSpotter {
    /// Whether each cluster that has been tried is a spaceship.
    known: FxHashMap<u64, bool>,
}

impl ShipSpotter {
    /// Empties the cells of every spaceship, and adds the new kinds to `ships`. The generation must be even.
    pub fn take_ships(
        &mut self,
        cells: &mut [TilePlane],
        mut left: TilePlane,
        (rule, data): (&Rule, &RuleData),
        ships: &mut Vec<Ship>,
    ) {
        let (reach, mut runner) = (rule.properties().reach, Runner::new(rule, data));
        if self.known.len() > MOST_KNOWN {
            self.known.clear();
        }
        while let Some(places) = take_cluster(&mut left, i64::from(reach) + 1) {
            let is_near = |cell: &Point| (cell.x - places[0].x).abs().max((cell.y - places[0].y).abs()) <= FURTHEST;
            if places.len() > MOST_CELLS * reach as usize || !places.iter().all(is_near) {
                continue;
            }
            let cluster = near_origin(places.iter().map(|&cell| (cell, state_at(cells, cell))).collect());
            let fingerprint = FxBuildHasher.hash_one(&cluster);
            if runner.taps_taken < TAPS_A_LOOK && !self.known.contains_key(&fingerprint) {
                let ship = runner.ship(cluster);
                self.known.insert(fingerprint, ship.is_some());
                ships.extend(ship.filter(|ship| ships.len() < MOST_KINDS && !ships.contains(ship)));
            }
            if self.known.get(&fingerprint) == Some(&true) {
                for cell in places {
                    cells.iter_mut().for_each(|plane| plane[wrapped(cell.y)] &= !(1 << wrapped(cell.x)));
                }
            }
        }
    }
}

fn wrapped(coordinate: i64) -> usize {
    coordinate as usize % TILE_SIDE
}

fn state_at(cells: &[TilePlane], cell: Point) -> u8 {
    cells.iter().rev().fold(0, |state, plane| state << 1 | (plane[wrapped(cell.y)] >> wrapped(cell.x) & 1) as u8)
}

/// Removes the first cell, and all that are joined to it through cells at most `apart` from each other.
fn take_cluster(left: &mut TilePlane, apart: i64) -> Option<Vec<Point>> {
    let row = left.iter().position(|&row| row != 0)?;
    let mut cluster = vec![Point::new(left[row].trailing_zeros().into(), row as i64)];
    left[row] &= left[row] - 1;
    let (mut done, window) = (0, (2_u128 << (2 * apart)) - 1);
    while let Some(&cell) = cluster.get(done) {
        let first_column = wrapped(cell.x - apart) as u32;
        for y in cell.y - apart..=cell.y + apart {
            let mut near = left[wrapped(y)].rotate_right(first_column) & window;
            left[wrapped(y)] ^= near.rotate_left(first_column);
            while near != 0 {
                cluster.push(Point::new(cell.x - apart + i64::from(near.trailing_zeros()), y));
                near &= near - 1;
            }
        }
        done += 1;
    }
    Some(cluster)
}

/// It is moved by even distances, which keeps blocks and triangles as they are.
fn near_origin(mut cluster: Cluster) -> Cluster {
    cluster.sort_unstable_by_key(|(cell, _)| (cell.y, cell.x));
    let first = cluster.first().map_or(Point::default(), |&(cell, _)| cell);
    cluster.into_iter().map(|(cell, state)| (cell.moved([-(first.x & !1), -(first.y & !1)]), state)).collect()
}

struct Runner<'a> {
    rule: &'a Rule,
    data: &'a RuleData,
    /// For each cell of a tile: whether the step has touched it, its index and its state.
    scratch: Vec<(bool, u16, u8)>,
    taps_taken: usize,
}

impl<'a> Runner<'a> {
    fn new(rule: &'a Rule, data: &'a RuleData) -> Self {
        Self { rule, data, scratch: Vec::new(), taps_taken: 0 }
    }

    fn ship(&mut self, start: Cluster) -> Option<Ship> {
        let (properties, first) = (self.rule.properties(), start[0].0);
        let mut phases = vec![start];
        for period in 1..=LONGEST_PERIOD {
            let (next, start) = (self.step(phases.last()?, period - 1), &phases[0]);
            let corner = next.first()?.0;
            let shift = [corner.x - first.x, corner.y - first.y];
            let is_again = start.iter().map(|&(cell, state)| (cell.moved(shift), state)).eq(next.iter().copied());
            if is_again && properties.allows_delay(period) && properties.allows_shift(shift) {
                return (shift != [0, 0]).then(|| self.describe(&phases, shift));
            }
            let is_spread = next.iter().any(|(cell, _)| (cell.x - corner.x).abs().max(cell.y - corner.y) > FURTHEST);
            if is_spread || next.len() > 3 * start.len() + 24 {
                return None;
            }
            phases.push(next);
        }
        None
    }

    fn describe(&self, phases: &[Cluster], shift: [i64; 2]) -> Ship {
        let (automaton, properties, period) = (self.rule.automaton(), self.rule.properties(), phases.len() as u64);
        let has_code = properties.space_period == 1 && (automaton.states() == 2 || automaton.has_dying_states());
        let orientations = Orientations::of(automaton);
        let in_phase = phases.iter().step_by(properties.time_period as usize).filter(|_| has_code);
        let pictures = in_phase.filter_map(|phase| Some(orientations.shortest(&near_origin(phase.clone()))?.0));
        let picture = pictures.min_by(|a, b| apgcode::canonical_order(a, b));
        let [across, down] = shift.map(i64::abs);
        // A turn of a hexagonal lattice changes a shift's coordinates, but not the largest two of these three.
        let mut distances =
            [across, down, if properties.lattice == Lattice::Hexagonal { (shift[0] - shift[1]).abs() } else { 0 }];
        distances.sort_unstable();
        Ship {
            apgcode: picture.map(|picture| format!("{}_{picture}", apgcode::prefix(period, shift, 0))),
            period,
            distance: [distances[2], distances[1]],
            cells: phases.iter().map(Vec::len).min().unwrap_or(0),
        }
    }

    /// Each cell adds to the indexes of those that read it.
    fn step(&mut self, cluster: &Cluster, generation: u64) -> Cluster {
        let place = |cell: Point| wrapped(cell.y) * TILE_SIDE + wrapped(cell.x);
        let serves = |places: u8, cell: Point| places >> ((cell.x & 1) + 2 * (cell.y & 1)) & 1 == 1;
        let (RuleData { taps, entries, decays }, mut touched) = (self.data, Vec::new());
        self.scratch.resize(TILE_SIDE * TILE_SIDE, (false, 0, 0));
        self.taps_taken += cluster.len() * taps.len();
        for &(cell, state) in cluster {
            let mut add = |reader: Point, amount: u16| {
                let (is_touched, index, _) = &mut self.scratch[place(reader)];
                touched.extend((!std::mem::replace(is_touched, true)).then_some(reader));
                *index += amount;
            };
            add(cell, 0);
            for tap in taps {
                let reader = cell.moved(tap.offset.map(|step| -i64::from(step)));
                let is_set = match tap.reads {
                    Reading::Alive => state == 1,
                    Reading::Plane(plane) => state >> plane & 1 == 1,
                    Reading::Always => false,
                };
                if is_set && serves(tap.places, reader) {
                    add(reader, 1 << tap.digit);
                }
            }
            self.scratch[place(cell)].2 = state;
        }
        let (constants, states) =
            (Vec::from_iter(taps.iter().filter(|tap| tap.reads == Reading::Always)), self.rule.states());
        let next = |cell: Point| {
            let (_, index, state) = std::mem::take(&mut self.scratch[place(cell)]);
            let own: u16 = constants.iter().filter(|tap| serves(tap.places, cell)).map(|tap| 1 << tap.digit).sum();
            let entry = entries[generation as usize % 2][usize::from(index + own)];
            (cell, if *decays { decayed(state, entry == 1, states) } else { entry })
        };
        let mut next = Vec::from_iter(touched.into_iter().map(next).filter(|&(_, state)| state != 0));
        next.sort_unstable_by_key(|(cell, _)| (cell.y, cell.x));
        next
    }
}
