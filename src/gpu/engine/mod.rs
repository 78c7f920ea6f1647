//! The GPU engine: a universe held as tiles in two textures.

mod atlas;
mod batch;
mod compiler;
mod glue;
mod growth;
mod kernel;
mod lookahead;
mod passes;
mod plan;
mod planner;
mod raster;
mod readings;
mod shape_race;
mod soup_kernels;
mod soup_source;
mod stats;
mod stepping;
#[cfg(test)]
mod tests;
mod throttle;
mod transfer;
mod wall_kernel;
mod wide;
mod wide_program;

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use lifescope_core::engine::{Engine, EngineKind, Raster, Recent, Summary, busiest_first};
use lifescope_core::life::{Cells, Edit, EngineError, Point, Rect, Region, Rule, Soup, Start, StateColours};
use lifescope_core::tiles::{Slots, TileId};

use self::atlas::{Atlas, TILE_LOG2, tiling};
pub(super) use self::compiler::build_a_kernel;
pub use self::kernel::KernelSpec;
use self::lookahead::Lookahead;
pub use self::plan::Plan;
pub use self::shape_race::{tune_afresh, tune_once};
pub(super) use self::soup_kernels::SoupKernels;
pub use self::soup_source::soup_wgsl;
use self::stats::{PendingStats, Stats};
use self::stepping::Stepper;
pub use self::wall_kernel::{WallKernel, wall_wgsl};
use super::device::Gpu;

pub struct GpuEngine {
    atlas: Atlas,
    slots: Slots,
    budget: u64,
    generation: u64,
    /// The last generation that the present tiles are sure to hold.
    safe_until: u64,
    /// Every tile of a bounded grid exists, so none need ever be added.
    complete: bool,
    /// Cells are born in empty space, so it must be complete.
    fills_space: bool,
    lookahead: Lookahead,
    /// The counts that are on their way, the oldest first.
    pending: VecDeque<PendingStats>,
    /// The latest count, which may be out of date.
    stats: Stats,
    /// No cell has been edited since `stats` was taken.
    stats_hold: bool,
    stepper: Stepper,
}

impl GpuEngine {
    /// Makes an engine that has no cells yet.
    pub fn new(gpu: &Arc<Gpu>, rule: &Rule, budget: u64) -> Result<Self, EngineError> {
        let (logic, tiling) = (kernel::logic_on(gpu, rule)?, tiling(rule));
        let atlas = Atlas::new(gpu, logic.planes() as u32, budget)?;
        Ok(Self {
            slots: Slots::new(tiling).in_columns(atlas.column_height, 1 << gpu.dialect().slot_bits),
            atlas,
            stepper: Stepper::new(gpu, logic),
            budget,
            generation: 0,
            safe_until: u64::MAX,
            complete: false,
            fills_space: rule.automaton().is_born_from_nothing(),
            lookahead: Lookahead::new(0),
            pending: VecDeque::new(),
            stats: Stats::default(),
            stats_hold: false,
        })
    }

    pub fn of_soup(gpu: &Arc<Gpu>, soup: &Soup, rule: &Rule, budget: u64) -> Result<Self, EngineError> {
        let mut engine = Self::new(gpu, rule, budget)?;
        engine.restore(&Start::Soup { soup: *soup, rule: rule.clone() })?;
        Ok(engine)
    }

    /// Empties the universe, unless there is no room for cells in these tiles.
    fn clear_for(&mut self, tiles: &[TileId], generation: u64) -> Result<(), EngineError> {
        let tiling = &self.slots.tiling;
        let whole = if self.fills_space {
            tiling.tiles_over(tiling.topology.area(), self.slot_limit())
        } else {
            Some(Vec::new())
        };
        let whole = whole.ok_or_else(|| self.no_room())?;
        let occupied = if self.fills_space { &whole } else { tiles };
        let roomy = self.tiles_needed(occupied).len();
        self.reserve(if self.is_cramped(roomy) { occupied.len() } else { roomy })?;
        self.slots.iter().collect::<Vec<_>>().into_iter().for_each(|(_, tile)| self.slots.remove(tile));
        self.atlas.write_records(&mut self.slots);
        self.stepper.wake_all();
        self.stepper.awake_share = 0.0;
        (self.generation, self.stepper.last_count) = (generation, generation);
        (self.safe_until, self.complete, self.lookahead) = (u64::MAX, false, Lookahead::new(generation));
        (self.pending, self.stats_hold) = Default::default();
        if self.fills_space {
            self.make_room(whole, self.slots.tiling.topology.area())?;
        }
        Ok(())
    }

    fn restore_soup(&mut self, soup: &Soup, rule: &Rule) -> Result<(), EngineError> {
        let Some(area) = soup.area.intersection(&rule.topology().area()) else { return self.clear_for(&[], 0) };
        let (gpu, budget) = (self.gpu().clone(), self.budget);
        let too_large = || {
            let side = gpu.largest_soup(rule, budget);
            let limit = if side < gpu.largest_soup(rule, u64::MAX) {
                "the memory budget (see --memory)"
            } else {
                "this adapter"
            };
            let (width, height) = (area.width(), area.height());
            EngineError::TooLarge(format!(
                "a {width}x{height} soup is too large for {limit}; the largest that fits is {side}x{side}"
            ))
        };
        let tiles = self.slots.tiling.tiles_over(area, self.slot_limit().saturating_sub(1)).ok_or_else(too_large)?;
        self.reserve(self.tiles_needed(&tiles).len()).and_then(|()| self.clear_for(&tiles, 0)).map_err(|error| {
            match error {
                EngineError::MemoryBudget { .. } => too_large(),
                other => other,
            }
        })?;
        let tiles = self.make_room(tiles, area)?;
        self.stepper.awake_share = tiles.len() as f64 / self.slots.count().max(1) as f64;
        self.atlas.fill_soup(&self.slots.tiling, &tiles, soup)
    }

    pub fn gpu(&self) -> &Arc<Gpu> {
        &self.atlas.gpu
    }

    /// How many tiles exist.
    #[cfg(test)]
    pub fn tiles(&self) -> usize {
        self.slots.count()
    }

    /// A number of generations that is proved to change nothing, from now on.
    fn settled_period(&self) -> Option<u64> {
        // The changes beside a twisted edge prove nothing.
        let is_asleep = if self.slots.tiling.is_twisted() {
            self.stats.tiles.is_empty() && !self.fills_space
        } else {
            self.stats.awake == 0
        };
        self.stepper.sleep_period_at(self.stats.generation).filter(|_| self.stats_hold && is_asleep)
    }

    fn tiles_where(&self, wanted: impl Fn(Rect) -> bool) -> Vec<(u32, TileId)> {
        self.slots.stepped().filter(|&(_, tile)| wanted(self.slots.tiling.area_of(tile))).collect()
    }

    fn tiles_holding(&self, cells: &Cells) -> Result<Vec<TileId>, EngineError> {
        self.slots.tiling.tiles_holding(cells, self.slot_limit()).ok_or_else(|| self.no_room())
    }

    fn make_room_for(&mut self, tiles: Vec<TileId>, cells: &Cells) -> Result<Vec<(u32, TileId)>, EngineError> {
        cells.bounds().map_or(Ok(Vec::new()), |bounds| self.make_room(tiles, bounds))
    }
}

impl Engine for GpuEngine {
    fn kind(&self) -> EngineKind {
        EngineKind::Gpu
    }

    fn adapter(&self) -> Option<String> {
        Some(self.gpu().name())
    }

    fn generation(&self) -> u64 {
        self.generation
    }

    fn bytes(&self) -> u64 {
        self.atlas.bytes() + self.stepper.wide.as_ref().map_or(0, |wide| wide.bytes())
    }

    fn set_budget(&mut self, bytes: u64) {
        self.budget = bytes;
    }

    fn snapshot_bytes(&self) -> Option<u64> {
        // Every cell is held twice, with room to spare.
        Some(self.atlas.bytes() / 3)
    }

    fn restore(&mut self, start: &Start) -> Result<(), EngineError> {
        let pattern = match start {
            Start::Soup { soup, rule } => return self.restore_soup(soup, rule),
            Start::Pattern(pattern) => pattern,
        };
        let tiles = self.tiles_holding(&pattern.cells)?;
        self.clear_for(&tiles, pattern.generation)?;
        let tiles = self.make_room_for(tiles, &pattern.cells)?;
        self.atlas.upload(&self.slots.tiling, &tiles, &pattern.cells)
    }

    fn set_rule(&mut self, rule: &Rule) -> bool {
        self.pending.clear();
        self.fills_space == rule.automaton().is_born_from_nothing()
            && (self.slots.tiling.uses_patches, self.slots.tiling.reach)
                == (tiling(rule).uses_patches, tiling(rule).reach)
            && kernel::logic_on(&self.atlas.gpu, rule)
                .map(|logic| self.stepper.set_logic(&self.atlas.gpu, logic))
                .is_ok()
    }

    fn work(&mut self, generations: u64, slice: Duration) -> Result<u64, EngineError> {
        self.step(generations, slice)
    }

    fn skip(&mut self, generations: u64) {
        self.pending.clear();
        self.generation += generations;
        self.stats.generation = self.stats.generation.saturating_add(generations);
        self.safe_until = self.safe_until.saturating_add(generations);
        self.stepper.skip(generations);
        self.lookahead.skip(generations);
    }

    fn useful_threads(&self) -> usize {
        if self.gpu().is_software() { usize::MAX } else { 1 }
    }

    fn finish(&mut self) -> Result<(), EngineError> {
        self.stepper.throttle.drain(&self.atlas.gpu)
    }

    fn stride(&self) -> u64 {
        self.shape_for(u64::MAX).depth.into()
    }

    fn summary(&mut self) -> Result<Summary, EngineError> {
        Ok(self.stats()?.summary())
    }

    fn recent(&mut self) -> Result<Option<Recent>, EngineError> {
        let has_any = self.has_recent_stats()?;
        Ok(has_any.then(|| Recent { summary: self.stats.summary(), fingerprint: self.stats.fingerprint }))
    }

    fn fingerprint(&mut self) -> Result<u64, EngineError> {
        Ok(self.stats()?.fingerprint)
    }

    fn cells(&mut self, within: Rect) -> Result<Cells, EngineError> {
        self.stats()?;
        let tiling = &self.slots.tiling;
        let occupied = self.stats.tiles.iter().filter(|tile| tile.population > 0).map(|tile| (tile.slot, tile.tile));
        let tiles: Vec<_> =
            occupied.filter(|&(_, tile)| tiling.area_of(tile).intersection(&within).is_some()).collect();
        Ok(self.atlas.download(tiling, &tiles)?.clipped(within))
    }

    fn edit(&mut self, edit: &Edit) -> Result<(), EngineError> {
        let overlap = |area: &Rect, tile: Rect| tile.intersection(area).map(|shared| shared == tile);
        let (emptied, changed) = match edit {
            Edit::Over(cells) | Edit::Xor(cells) => {
                (Vec::new(), self.make_room_for(self.tiles_holding(cells)?, cells)?)
            }
            Edit::Erase(cells) => {
                let bounds = cells.bounds();
                (Vec::new(), self.tiles_where(|tile| bounds.is_some_and(|bounds| overlap(&bounds, tile).is_some())))
            }
            Edit::Clear(area) | Edit::Crop(area) => {
                let emptied = matches!(edit, Edit::Clear(_)).then_some(true);
                let cut = self.tiles_where(|tile| overlap(area, tile) == Some(false));
                (self.tiles_where(|tile| overlap(area, tile) == emptied), cut)
            }
        };
        let tiling = &self.slots.tiling;
        let cells = self.atlas.download(tiling, &changed)?.edited(edit);
        self.atlas.upload(tiling, &changed, &cells)?;
        self.atlas.upload(tiling, &emptied, &Cells::default())?;
        (self.pending, self.stats_hold) = Default::default();
        self.stepper.abandon_pass();
        self.stepper.throttle.reset_allowance();
        Ok(())
    }

    fn anchor(&self) -> Point {
        self.slots.tiling.anchor
    }

    fn raster(&mut self, region: &Region, colours: Option<&StateColours>) -> Result<Raster, EngineError> {
        self.stats()?;
        Ok(Raster::OnDevice(Box::new(self.tile_raster(region, colours))))
    }

    fn raster_in_haste(&mut self, region: &Region, colours: Option<&StateColours>) -> Result<Raster, EngineError> {
        if !self.has_recent_stats()? {
            return self.raster(region, colours);
        }
        // The count also refreshes the texture that far views are painted from.
        self.start_count()?;
        Ok(Raster::OnDevice(Box::new(self.tile_raster(region, colours))))
    }

    fn busy_places(&mut self) -> Result<Vec<Rect>, EngineError> {
        let scored = |tile: &stats::Occupied| ((tile.activity * tile.population, tile.population), tile.tile);
        let (tiles, tiling) = (Vec::from_iter(self.stats()?.tiles.iter().map(scored)), &self.slots.tiling);
        let area = |tile| tiling.area_of(tile).intersection(&tiling.topology.area());
        Ok(busiest_first(tiles.into_iter().filter_map(|(score, tile)| Some((score, area(tile)?)))))
    }
}

impl Gpu {
    /// The side of the largest square soup that fits in `budget` bytes.
    pub fn largest_soup(&self, rule: &Rule, budget: u64) -> u64 {
        let tiles = u64::from(self.slot_limit(rule.automaton().planes() as u32, budget)).saturating_sub(1).isqrt();
        // On the plane it need not start at a tile's corner, and has a ring of tiles to grow into.
        tiles.saturating_sub(if rule.topology().size().contains(&0) { 3 } else { 0 }) << TILE_LOG2
    }
}

/// The shaders, and the structs that they share with Rust.
#[cfg(test)]
pub mod layouts {
    pub use super::atlas::{Changes, TileRecord, TileStats};
    pub use super::glue::{Run, Seam};
    pub use super::passes::{Dispatch, SCHEDULE, SliceRecord};
    pub use super::soup_kernels::SLOT_BYTES;
    pub use super::stats::SHADER as STATS;
    pub use super::transfer::{SoupPatch, SoupRecipe};
    pub use super::wall_kernel::WallTile;
    pub use super::wide::WideSlice;
}
