//! The first pass: counts whatever is small and repeats within four generations, a tile at a time.

use rustc_hash::{FxHashMap, FxHashSet};

use super::bitmap::Bitmap;
use super::flood::Flood;
use super::grid::Grid;
use super::object::{Classifier, Sighting};
use super::tally::Tally;
use super::trail::trail;
use super::{Places, parallel};
use crate::life::{EngineError, Point, Rect};
use crate::progress::Progress;

/// Enough for all common ash: blinkers, pulsars and gliders.
pub const GENERATIONS: u64 = 4;
const TILE_LOG2: u32 = 8;
const MOST_TILES: usize = 1 << 22;
/// Cells that are read around a tile.
const MARGIN: u64 = 64;
/// A cluster no larger than this is seen whole, and rightly, from every tile that it has a cell in.
const LARGEST: u64 = MARGIN - GENERATIONS - 4;

/// A seed is in up to four lists at once, which have room to grow.
const SEED_BYTES: usize = 6 * size_of::<Point>();
/// What a spaceship takes when the places of all are kept, with its course.
const SHIP_BYTES: usize = 160;

/// What the first pass could not count.
#[derive(Default)]
pub struct Rest {
    /// Its cells, by tile.
    cells: FxHashMap<Point, Bitmap>,
    /// At least one cell of every cluster.
    pub seeds: Vec<Point>,
}

impl Rest {
    pub fn holds(&self, cell: Point) -> bool {
        self.cells.get(&tile_of(cell)).is_some_and(|cells| cells.get(cell))
    }
}

pub fn tile_of(cell: Point) -> Point {
    Point::new(cell.x >> TILE_LOG2, cell.y >> TILE_LOG2)
}

/// Objects with a cell in `claimed` are left out.
pub fn count<'a>(
    grid: &Grid,
    places: &'a Places,
    claimed: &FxHashSet<Point>,
    progress: &Progress,
    percent: [u64; 2],
) -> Result<(Tally<'a>, Rest), EngineError> {
    let tiles = grid.cells.occupied_squares(Point::default(), TILE_LOG2, MOST_TILES).ok_or_else(|| {
        EngineError::TooLarge(
            "a census covers at most as many cells as a square of 524,288 a side; select a part".into(),
        )
    })?;
    grid.budget.spend(size_of_val(&*tiles))?;
    let start = || Counter {
        grid,
        claimed,
        classifier: Classifier::new(grid),
        tally: Tally::new(places),
        rest: Rest::default(),
    };
    let (mut tally, mut rest) = (Tally::new(places), Rest::default());
    for counter in parallel::share(&tiles, progress, percent, start, |counter, &tile| counter.count_tile(tile))? {
        tally = tally.merged(counter.tally);
        rest.cells.extend(counter.rest.cells);
        rest.seeds.extend(counter.rest.seeds);
    }
    Ok((tally, rest))
}

struct Counter<'a, 'b> {
    grid: &'a Grid,
    claimed: &'a FxHashSet<Point>,
    classifier: Classifier<'a>,
    tally: Tally<'b>,
    rest: Rest,
}

impl Counter<'_, '_> {
    fn count_tile(&mut self, tile: Point) -> Result<(), EngineError> {
        let (grid, corner) = (self.grid, Point::new(tile.x << TILE_LOG2, tile.y << TILE_LOG2));
        let square = Rect::spanning(corner, corner.moved([(1 << TILE_LOG2) - 1; 2]));
        let own = square.intersection(&grid.topology.area()).and_then(|area| grid.read(area).trimmed());
        let Some(own) = own else { return Ok(()) };
        let (seeds_before, ships_before) = (self.rest.seeds.len(), self.tally.ships_kept);
        let cells = grid.read(own.area.grown(MARGIN));
        let (mut flood, mut rest) = (Flood::of_near(trail(grid, &cells, GENERATIONS)), Bitmap::empty(own.area));
        for (at, mut waiting) in own.occupied_words() {
            while let bits @ 1.. = waiting & flood.left.word_at(at.x, at.y) {
                let seed = at.moved([bits.trailing_zeros().into(), 0]);
                waiting = bits & (bits - 1);
                let is_small = flood.take(seed).is_some_and(|extent| extent.longer_side() <= LARGEST);
                let cluster = is_small.then(|| flood.part_of(&cells)).flatten();
                let objects = cluster.and_then(|cluster| self.classifier.objects(cluster, GENERATIONS));
                match objects.filter(|objects| objects.iter().all(|object| grid.has_room_for(object.reach()))) {
                    Some(objects) => objects.into_iter().for_each(|object| self.add(object, &own)),
                    None => {
                        flood.words_of(&own).for_each(|(at, bits)| rest.add_word(at.x, at.y, bits));
                        self.rest.seeds.push(seed);
                    }
                }
            }
        }
        let rest = rest.trimmed();
        let seeds = (self.rest.seeds.len() - seeds_before) * SEED_BYTES;
        let ships = (self.tally.ships_kept - ships_before) * SHIP_BYTES;
        grid.budget.spend(seeds + ships + rest.as_ref().map_or(0, Bitmap::bytes))?;
        self.rest.cells.extend(rest.map(|cells| (tile, cells)));
        Ok(())
    }

    /// An object belongs to the tile that holds its first cell.
    fn add(&mut self, object: Sighting, own: &Bitmap) {
        let is_claimed = |cell| self.claimed.contains(&self.grid.wrapped(cell));
        if object.cells().next().is_some_and(|first| own.area.contains(first))
            && (self.claimed.is_empty() || !object.cells().any(is_claimed))
        {
            self.tally.add(Sighting { corner: self.grid.wrapped(object.corner), ..object });
        }
    }
}
