//! The GPU engine: a universe held as tiles in two textures.

mod growth;
mod recurrence;
mod stepping;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use super::Gpu;
use super::atlas::Atlas;
use super::census::{Census, PendingCensus};
use super::kernel::Logic;
use super::lattice::{Lattice, TILE_LOG2, TileId};
use super::slots::Slots;
use crate::life::{Cells, Edit, EngineError, Point, Rect, Rule, Soup};

use self::recurrence::Recurrence;
use self::stepping::Stepper;

pub struct Grid {
    pub(super) atlas: Atlas,
    pub(super) slots: Slots,
    budget: u64,
    generation: u64,
    /// The last generation that the present tiles are sure to hold.
    safe_until: u64,
    /// Every tile of a bounded grid exists, so none need ever be added.
    complete: bool,
    pending: Option<PendingCensus>,
    /// The latest census, which may be out of date.
    census: Census,
    /// No cell has been edited since `census` was taken.
    census_holds: bool,
    recurrence: Recurrence,
    stepper: Stepper,
}

impl Grid {
    fn empty(gpu: &Arc<Gpu>, rule: &Rule, generation: u64, budget: u64) -> Result<Self, EngineError> {
        let (logic, lattice) = (Logic::of(rule), Lattice::new(rule.topology()));
        Ok(Self {
            atlas: Atlas::new(gpu, logic.planes())?,
            stepper: Stepper::new(gpu, logic, generation),
            slots: Slots::new(lattice),
            budget,
            generation,
            safe_until: u64::MAX,
            complete: false,
            pending: None,
            census: Census::default(),
            census_holds: false,
            recurrence: Recurrence::default(),
        })
    }

    /// The cells must lie inside the rule's grid, in states that it has.
    pub fn of_cells(
        gpu: &Arc<Gpu>,
        cells: &Cells,
        rule: &Rule,
        generation: u64,
        budget: u64,
    ) -> Result<Self, EngineError> {
        let mut grid = Self::empty(gpu, rule, generation, budget)?;
        let tiles = grid.make_room_for(cells)?;
        grid.atlas.upload(&grid.slots.lattice, &tiles, cells)?;
        Ok(grid)
    }

    pub fn of_soup(gpu: &Arc<Gpu>, soup: &Soup, rule: &Rule, budget: u64) -> Result<Self, EngineError> {
        let mut grid = Self::empty(gpu, rule, 0, budget)?;
        let Some(area) = soup.area.intersection(&rule.topology().area()) else { return Ok(grid) };
        let lattice = &grid.slots.lattice;
        let span =
            Rect::spanning(lattice.tile_of(area.top_left()), lattice.tile_of(Point::new(area.right, area.bottom)));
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
        if span.width() * span.height() >= gpu.slot_limit(grid.atlas.planes, budget).into() {
            return Err(too_large());
        }
        let tiles = (span.top..=span.bottom).flat_map(|y| (span.left..=span.right).map(move |x| Point::new(x, y)));
        let tiles = grid.make_room(tiles.collect(), area).map_err(|error| match error {
            EngineError::MemoryBudget { .. } => too_large(),
            other => other,
        })?;
        grid.atlas.sow(&grid.slots.lattice, &tiles, soup)?;
        Ok(grid)
    }

    pub fn gpu(&self) -> &Arc<Gpu> {
        &self.atlas.gpu
    }

    pub fn generation(&self) -> u64 {
        self.generation
    }

    pub fn bytes(&self) -> u64 {
        self.atlas.bytes()
    }

    /// Limits growth from now on. What the atlas holds already, it keeps.
    pub fn set_budget(&mut self, bytes: u64) {
        self.budget = bytes;
    }

    /// How many tiles exist.
    #[cfg(test)]
    pub fn tiles(&self) -> usize {
        self.slots.count()
    }

    /// Counts the present generation, unless that is done already.
    pub fn census(&mut self) -> Result<&Census, EngineError> {
        if !self.census_is_current() {
            let pending = match self.pending.take() {
                Some(pending) if self.stepper.last_census == self.generation => pending,
                _ => self.start_census()?,
            };
            self.finish_census(pending)?;
        }
        Ok(&self.census)
    }

    fn census_is_current(&self) -> bool {
        self.census_holds && self.census.generation == self.generation
    }

    fn start_census(&mut self) -> Result<PendingCensus, EngineError> {
        self.stepper.last_census = self.generation;
        self.stepper.traffic.readbacks += 1;
        PendingCensus::start(&self.atlas, &self.slots, self.generation)
    }

    fn finish_census(&mut self, pending: PendingCensus) -> Result<(), EngineError> {
        self.census = pending.finish(&self.atlas, &self.slots)?;
        self.census_holds = true;
        self.recurrence.note(&self.census);
        Ok(())
    }

    /// Whether the universe has been seen to repeat itself. That rests on fingerprints, so nothing is skipped for it.
    pub fn repeats(&self) -> bool {
        self.recurrence.is_found || self.is_settled()
    }

    /// Whether the universe is proved to repeat with period 1 or 2 from now on.
    fn is_settled(&self) -> bool {
        // The marks beside a twisted edge prove nothing.
        let is_asleep =
            if self.slots.lattice.is_twisted() { self.census.tiles.is_empty() } else { self.census.awake == 0 };
        self.census_holds && is_asleep && self.stepper.marks_hold_at(self.census.generation)
    }

    /// The tile in which most is happening.
    pub fn busiest(&mut self) -> Result<Option<Rect>, EngineError> {
        let busiest = self.census()?.tiles.iter().max_by_key(|tile| (tile.activity * tile.population, tile.population));
        let tile = busiest.map(|busiest| busiest.tile);
        Ok(tile.and_then(|tile| self.slots.lattice.area_of(tile).intersection(&self.slots.lattice.topology.area())))
    }

    fn tiles_where(&self, wanted: impl Fn(Rect) -> bool) -> Vec<(u32, TileId)> {
        self.slots.stepped().filter(|&(_, tile)| wanted(self.slots.lattice.area_of(tile))).collect()
    }

    pub fn cells(&mut self, within: Rect) -> Result<Cells, EngineError> {
        self.census()?;
        let lattice = &self.slots.lattice;
        let occupied = self.census.tiles.iter().filter(|tile| tile.population > 0).map(|tile| (tile.slot, tile.tile));
        let tiles: Vec<_> =
            occupied.filter(|&(_, tile)| lattice.area_of(tile).intersection(&within).is_some()).collect();
        Ok(self.atlas.download(lattice, &tiles)?.clipped(within))
    }

    /// New cells must lie inside the grid, in states that the rule has.
    pub fn edit(&mut self, edit: &Edit) -> Result<(), EngineError> {
        let overlap = |area: &Rect, tile: Rect| tile.intersection(area).map(|shared| shared == tile);
        let (emptied, changed) = match edit {
            Edit::Over(cells) | Edit::Xor(cells) => (Vec::new(), self.make_room_for(cells)?),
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
        let lattice = &self.slots.lattice;
        let cells = self.atlas.download(lattice, &changed)?.edited(edit);
        self.atlas.upload(lattice, &changed, &cells)?;
        self.atlas.upload(lattice, &emptied, &Cells::default())?;
        (self.pending, self.census_holds, self.recurrence) = (None, false, Recurrence::default());
        self.stepper.abandon_pass();
        Ok(())
    }

    fn make_room_for(&mut self, cells: &Cells) -> Result<Vec<(u32, TileId)>, EngineError> {
        let limit = self.gpu().slot_limit(self.atlas.planes, self.budget) as usize;
        let tiles =
            cells.occupied_squares(self.slots.lattice.anchor, TILE_LOG2, limit).ok_or_else(|| self.no_room())?;
        cells.bounds().map_or(Ok(Vec::new()), |bounds| self.make_room(tiles, bounds))
    }

    /// Changes to a rule with the same states and the same grid.
    pub fn set_rule(&mut self, rule: &Rule) {
        self.stepper.set_logic(Logic::of(rule));
        (self.pending, self.recurrence) = (None, Recurrence::default());
    }
}

impl Gpu {
    /// The side of the largest square soup that fits in `budget` bytes.
    pub fn largest_soup(&self, rule: &Rule, budget: u64) -> u64 {
        let tiles = u64::from(self.slot_limit(Logic::of(rule).planes(), budget)).saturating_sub(1).isqrt();
        // On the plane it need not start at a tile's corner, and has a ring of tiles to grow into.
        tiles.saturating_sub(if rule.topology().size().contains(&0) { 3 } else { 0 }) << TILE_LOG2
    }
}
