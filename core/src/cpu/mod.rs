//! The native engine: bit-packed tiles, stepped with the processor's vector instructions on all its cores.

mod bands;
mod bitmap_stepper;
mod circuit_kernel;
mod counts;
mod direct;
mod formula_kernel;
mod glue;
mod job;
mod kernel;
mod leaves;
mod patches;
mod stepper;
#[cfg(test)]
mod tests;
mod tiles;
mod tree_kernel;
mod wide_kernel;
mod wide_sums;

use std::time::{Duration, Instant};

use fearless_simd::{Level, dispatch};
use rayon::prelude::*;

pub use self::bitmap_stepper::BitmapStepper;
use self::counts::Counts;
use self::kernel::Kernel;
use self::leaves::Leaves;
use self::stepper::Stepper;
use self::tiles::{Plane, Tiles};
use crate::engine::{Engine, EngineKind, Raster, Summary, busiest_first};
use crate::life::tree::Square;
use crate::life::{
    BLOCK_LEVEL, Block, Cells, Edit, EngineError, GENERATION_LIMIT, Optimisation, Point, Rect, Region, Rule, Sampler,
    Soup, Start, StateColours, Tint,
};
use crate::threads;
use crate::tiles::{TileId, Tiling};

/// The work between looks at the clock, in bands of Life: about 60 µs.
const WORK_PER_LOOK: usize = 1 << 12;
/// What a batch costs besides its bands.
const BATCH_WORK: usize = 8;
/// Fewer tiles than this are filled on one thread.
const TILES_A_THREAD: usize = 1024;

pub struct CpuEngine {
    tiles: Tiles,
    stepper: Stepper,
    counts: Counts,
    leaves: Leaves,
    generation: u64,
}

impl CpuEngine {
    /// With no cells. `budget` is the most bytes that the engine may hold.
    pub fn new(rule: &Rule, budget: u64) -> Result<Self, EngineError> {
        let kernel = Kernel::new(&rule.logic(Optimisation::Quick)?.seen_from(rule.topology().anchor(), 0));
        let tiles = Tiles::new(rule, kernel.stored_planes(), budget, kernel.least_bytes());
        let stepper = Stepper::new(kernel, &tiles);
        Ok(Self { tiles, stepper, counts: Counts::default(), leaves: Leaves::default(), generation: 0 })
    }

    fn tiles_holding(&self, tiling: &Tiling, cells: &Cells) -> Result<Vec<TileId>, EngineError> {
        tiling.tiles_holding(cells, self.tiles.limit()).ok_or_else(|| self.tiles.no_room())
    }

    fn tiles_for_soup(&self, tiling: &Tiling, soup: &Soup) -> Result<Vec<TileId>, EngineError> {
        let Some(area) = soup.area.intersection(&tiling.topology.area()) else { return Ok(Vec::new()) };
        // It may have a ring of tiles around it, and need not start at a tile's corner.
        let side = self.tiles.limit().isqrt().saturating_sub(3);
        tiling.tiles_over(area, (side + 1).pow(2)).ok_or_else(|| {
            let (width, height, side) = (area.width(), area.height(), side * 64);
            EngineError::TooLarge(format!(
                "a {width}x{height} soup is too large for the memory budget (see --memory); the largest that fits is \
                 {side}x{side}"
            ))
        })
    }

    /// Gives these tiles new cells, unless there is no room for them all. `fill` is given a tile's top left cell.
    fn write(&mut self, tiles: &[TileId], fill: impl Fn(Point, &mut [Block]) + Sync) -> Result<(), EngineError> {
        let slots = tiles.iter().map(|&tile| self.tiles.slot_for(tile)).collect::<Result<Vec<_>, _>>()?;
        slots.iter().try_for_each(|&slot| self.stepper.prepare(&mut self.tiles, slot))?;
        let Tiles { slots: places, sides, inside, now, stride, .. } = &mut self.tiles;
        let mut is_wanted = vec![false; places.end() as usize];
        slots.iter().for_each(|&slot| is_wanted[slot as usize] = true);
        let kernel = &self.stepper.kernel;
        let write = |(slot, planes): (usize, &mut [Plane])| {
            let Some(tile) = places.tile(slot as u32).filter(|_| is_wanted[slot]) else { return };
            let mut blocks = [[0; 64]; 8];
            fill(places.tiling.area_of(tile).top_left(), &mut blocks[..kernel.planes()]);
            for (plane, block) in planes.iter_mut().zip(&blocks[..kernel.planes()]) {
                (0..64).for_each(|row| *plane.row_mut(row) ^= (plane.row(row) ^ block[row]) & inside[slot].row(row));
            }
            kernel.derive(planes);
        };
        let wanted = if slots.len() < 2 * TILES_A_THREAD { 1 } else { self.stepper.threads };
        threads::in_parallel(wanted, |threads| match threads {
            1 => sides[*now].chunks_mut(*stride).enumerate().for_each(write),
            _ => sides[*now].par_chunks_mut(*stride).enumerate().with_min_len(TILES_A_THREAD).for_each(write),
        });
        for slot in slots {
            self.counts.forget(slot);
            self.leaves.forget(slot);
            self.stepper.edited(&mut self.tiles, slot);
        }
        Ok(())
    }

    fn write_cells(&mut self, tiles: &[TileId], cells: &Cells) -> Result<(), EngineError> {
        self.write(tiles, |corner, planes| cells.read_block(corner, planes))
    }

    fn read(&mut self, tiles: Vec<(u32, TileId)>) -> Cells {
        let (anchor, planes) = (self.anchor(), self.stepper.kernel.planes());
        let leaf =
            |(slot, tile): (u32, TileId)| (Point::new(tile.x, tile.y), self.leaves.read(&self.tiles, slot, planes));
        Cells::from_leaves(anchor, tiles.into_iter().map(leaf))
    }

    fn tiles_within(&self, area: Rect) -> Vec<(u32, TileId)> {
        let slots = &self.tiles.slots;
        slots.stepped().filter(|&(_, tile)| slots.tiling.area_of(tile).intersection(&area).is_some()).collect()
    }

    /// Runs until `goal` or `deadline`, on the threads that it has `borrowed`. With None it borrows some once they would help.
    fn run(&mut self, goal: u64, deadline: Option<Instant>, borrowed: Option<usize>) -> Result<(), EngineError> {
        // An uneven start makes slices end at uneven generations, which is how long periods are noticed early.
        let mut unwatched = fastrand::usize(..WORK_PER_LOOK);
        while self.generation < goal {
            if self.stepper.is_asleep() {
                self.tiles.now ^= (goal - self.generation) as usize % 2;
                self.generation = goal;
                break;
            }
            let mut generations = self.stepper.schedule(&mut self.tiles)?.min(goal - self.generation);
            if self.stepper.is_near_limit
                && let Some(bounds) = self.summary()?.bounds
            {
                generations = generations.min(self.tiles.slots.tiling.horizon(bounds));
            }
            if generations == 0 {
                return Err(EngineError::CoordinateLimit);
            }
            if borrowed.is_none() && self.stepper.wanted_threads() > 1 {
                // From inside the pool, handing work to another thread takes no system call.
                return threads::in_parallel(self.stepper.threads, |threads| self.run(goal, deadline, Some(threads)));
            }
            let generations = self.stepper.run(&mut self.tiles, self.generation, generations, borrowed.unwrap_or(1));
            for job in self.stepper.jobs() {
                self.counts.forget(job.slot());
                self.leaves.forget(job.slot());
            }
            self.generation += generations;
            unwatched += self.stepper.work() * generations.max(1) as usize + BATCH_WORK;
            if unwatched >= WORK_PER_LOOK {
                unwatched = 0;
                if deadline.is_some_and(|end| Instant::now() >= end) {
                    break;
                }
            }
        }
        Ok(())
    }
}

impl Engine for CpuEngine {
    fn kind(&self) -> EngineKind {
        EngineKind::Cpu
    }

    fn generation(&self) -> u64 {
        self.generation
    }

    fn bytes(&self) -> u64 {
        self.tiles.bytes() + self.stepper.kernel.bytes()
    }

    fn snapshot_bytes(&self) -> Option<u64> {
        Some((self.tiles.slots.count() * self.stepper.kernel.planes() * size_of::<Plane>() * 5 / 4) as u64)
    }

    fn set_budget(&mut self, bytes: u64) {
        self.tiles.budget = bytes;
    }

    fn set_threads(&mut self, threads: usize) {
        self.stepper.threads = threads;
    }

    fn useful_threads(&self) -> usize {
        self.stepper.wanted_threads()
    }

    fn restore(&mut self, start: &Start) -> Result<(), EngineError> {
        let tiling = tiles::tiling_for(start);
        let tiles = match start {
            _ if start.rule().automaton().is_born_from_nothing() => {
                tiling.tiles_over(tiling.topology.area(), self.tiles.limit()).ok_or_else(|| self.tiles.no_room())?
            }
            Start::Pattern(pattern) => self.tiles_holding(&tiling, &pattern.cells)?,
            Start::Soup { soup, .. } => self.tiles_for_soup(&tiling, soup)?,
        };
        // Nothing may fail once the old cells are gone.
        let copies =
            tiles.iter().filter(|&&tile| tiling.is_near_glue(tile, 1)).map(|&tile| tiling.tiles_facing(tile).len());
        let ring = 4 * tiles.len().isqrt() + 4;
        let needed = tiles.len()
            + copies
                .sum::<usize>()
                .min(tiling.size().map_or(usize::MAX, |[across, down]| 2 * (across + down) as usize + 4));
        self.tiles.reserve((needed + ring).min(self.tiles.limit()).max(needed))?;
        self.tiles.clear(tiling);
        self.stepper.clear();
        (self.counts, self.leaves, self.generation) = (Counts::default(), Leaves::default(), start.generation());
        let level = Level::new();
        match start {
            Start::Pattern(pattern) => self.write_cells(&tiles, &pattern.cells),
            Start::Soup { soup, .. } => {
                self.write(&tiles, |corner, planes| planes[0] = dispatch!(level, _ => soup.block(corner)))
            }
        }
    }

    fn work(&mut self, generations: u64, slice: Duration) -> Result<u64, EngineError> {
        let start = self.generation;
        let goal = start.checked_add(generations).filter(|&goal| goal <= GENERATION_LIMIT);
        match self.run(goal.ok_or(EngineError::GenerationLimit)?, Instant::now().checked_add(slice), None) {
            Err(error) if self.generation == start => Err(error),
            _ => Ok(self.generation - start),
        }
    }

    fn skip(&mut self, generations: u64) {
        self.generation += generations;
    }

    fn summary(&mut self) -> Result<Summary, EngineError> {
        let (mut population, mut bounds) = (0, None::<Rect>);
        for (_, tile, count) in self.counts.occupied(&self.tiles, self.stepper.kernel.planes()) {
            let own = count.bounds_in(self.tiles.slots.tiling.area_of(tile));
            population += u64::from(count.population);
            bounds = Some(bounds.map_or(own, |all| all.union(&own)));
        }
        Ok(Summary { generation: self.generation, population: population.into(), bounds, period: None })
    }

    fn fingerprint(&mut self) -> Result<u64, EngineError> {
        let occupied = self.counts.occupied(&self.tiles, self.stepper.kernel.planes());
        Ok(occupied.fold(0, |sum, (.., count)| sum.wrapping_add(count.fingerprint)))
    }

    fn cells(&mut self, within: Rect) -> Result<Cells, EngineError> {
        let tiles = self.tiles_within(within);
        Ok(self.read(tiles).clipped(within))
    }

    fn edit(&mut self, edit: &Edit) -> Result<(), EngineError> {
        let Some(area) = edit.bounds() else { return Ok(()) };
        let tiles = match edit {
            Edit::Over(cells) | Edit::Xor(cells) => self.tiles_holding(&self.tiles.slots.tiling, cells)?,
            Edit::Clear(_) | Edit::Crop(_) | Edit::Erase(_) => {
                self.tiles_within(area).into_iter().map(|(_, tile)| tile).collect()
            }
        };
        // In parts, so that a huge edit needs little memory. Tiles are added first, so that it is all or nothing.
        for &tile in &tiles {
            let slot = self.tiles.slot_for(tile)?;
            self.stepper.prepare(&mut self.tiles, slot)?;
        }
        tiles.chunks(16 * TILES_A_THREAD).try_for_each(|part| {
            let old = self.read(part.iter().filter_map(|&tile| Some((self.tiles.slots.of(tile)?, tile))).collect());
            self.write_cells(part, &old.edited(edit))
        })
    }

    fn anchor(&self) -> Point {
        self.tiles.slots.tiling.anchor
    }

    fn raster(&mut self, region: &Region, colours: Option<&StateColours>) -> Result<Raster, EngineError> {
        let (mut sampler, mut blocks) = (Sampler::new(region, colours), vec![[0; 64]; self.stepper.kernel.planes()]);
        let occupied = self.counts.occupied(&self.tiles, blocks.len());
        dispatch!(Level::new(), _ => {
            for (slot, tile, count) in occupied {
                let Rect { left, top, .. } = self.tiles.slots.tiling.area_of(tile);
                let square = Square { x: left.into(), y: top.into(), level: BLOCK_LEVEL };
                if !sampler.sees(square) {
                } else if sampler.level() >= BLOCK_LEVEL {
                    let tint = colours.map(|colours| {
                        self.tiles.read(slot, &mut blocks);
                        Tint::of_square(&blocks, [0, 0], 64, colours)
                    });
                    sampler.add_population(square, count.population.into(), tint);
                } else {
                    self.tiles.read(slot, &mut blocks);
                    sampler.add_rows(square, &blocks);
                }
            }
        });
        Ok(Raster::Samples(sampler.finish()))
    }

    /// The 256×256 cells in which the most rows and columns change, or else the fullest.
    fn busy_places(&mut self) -> Result<Vec<Rect>, EngineError> {
        let mut scores = rustc_hash::FxHashMap::<_, (u32, u32)>::default();
        let group = |tile: TileId| TileId { x: tile.x & !3, y: tile.y & !3 };
        for (_, tile, count) in self.counts.occupied(&self.tiles, self.stepper.kernel.planes()) {
            scores.entry(group(tile)).or_default().1 += u32::from(count.population);
        }
        for &(slot, changes) in self.stepper.changed() {
            if let Some(score) = self.tiles.slots.tile(slot).and_then(|tile| scores.get_mut(&group(tile))) {
                score.0 += changes.rows.count_ones() * changes.columns.count_ones();
            }
        }
        let tiling = &self.tiles.slots.tiling;
        Ok(busiest_first(scores.into_iter().filter_map(|(tile, score)| {
            let first = tiling.area_of(tile);
            let group = Rect { right: first.left + 255, bottom: first.top + 255, ..first };
            Some((score, group.intersection(&tiling.topology.area())?))
        })))
    }
}
