//! Keeps a copy of the cells along each glued edge just outside the opposite edge, on both sides of the tiles.

use rustc_hash::FxHashMap;

use super::tiles::{Changes, Tiles};
use crate::life::{EngineError, Point};
use crate::tiles::{EMPTY_SLOT, Slots, TileId, Tiling};

/// Cells that lie side by side. Places are a column and a row.
struct Run {
    from: [u8; 2],
    to: [u8; 2],
    /// A bit for each cell, from bit 0.
    cells: u64,
}

/// A tile that holds copies of another's cells.
struct Target {
    tile: TileId,
    /// Empty until it is prepared.
    slot: u32,
    runs: Vec<Run>,
}

/// The copies across glued edges, by the slot that is copied from.
#[derive(Default)]
pub struct Glue(FxHashMap<u32, Vec<Target>>);

impl Glue {
    /// Adds the tiles that this one is copied to.
    pub fn prepare(&mut self, tiles: &mut Tiles, slot: u32) -> Result<(), EngineError> {
        let tiling = &tiles.slots.tiling;
        let Some(tile) = tiles.slots.tile(slot).filter(|&tile| tiling.is_near_glue(tile, 1)) else { return Ok(()) };
        let targets = self.0.entry(slot).or_insert_with(|| targets(tiling, tile));
        for target in targets.iter_mut().filter(|target| target.slot == EMPTY_SLOT) {
            target.slot = tiles.slot_for(target.tile)?;
        }
        Ok(())
    }

    /// Call it when tiles have been removed, before any is added.
    pub fn forget_removed(&mut self, slots: &Slots) {
        self.0.retain(|&slot, _| slots.tile(slot).is_some());
        let orphans = self.0.values_mut().flatten().filter(|target| slots.tile(target.slot).is_none());
        orphans.for_each(|target| target.slot = EMPTY_SLOT);
    }

    /// Copies `rows` of a prepared tile in the present generation, and lists what that changes.
    pub fn copy(&self, tiles: &mut Tiles, slot: u32, rows: u16, changed: &mut Vec<(u32, Changes)>) {
        let (stride, side) = (tiles.stride, &mut tiles.sides[tiles.now]);
        for Target { slot: target, runs, .. } in self.0.get(&slot).into_iter().flatten() {
            let mut changes = Changes::default();
            for plane in 0..stride {
                let (from, to) = (slot as usize * stride + plane, *target as usize * stride + plane);
                for run in runs.iter().filter(|run| rows >> (run.from[1] / 4) & 1 == 1) {
                    let cells = side[from].row(run.from[1].into()) >> run.from[0];
                    let word = side[to].row_mut(run.to[1].into());
                    let difference = ((cells ^ *word >> run.to[0]) & run.cells) << run.to[0];
                    *word ^= difference;
                    changes.rows |= u16::from(difference != 0) << (run.to[1] / 4);
                    changes.columns |= difference;
                }
            }
            changed.extend((changes.rows != 0).then_some((*target, changes)));
        }
    }
}

fn targets(tiling: &Tiling, tile: TileId) -> Vec<Target> {
    let place = |cell: Point| [cell.x - tiling.anchor.x, cell.y - tiling.anchor.y].map(|place| place as u8 % 64);
    let targets = tiling.runs_out_of(tile, 64).into_iter().map(|(tile, runs)| {
        let runs = runs.into_iter().filter_map(|run| {
            Some(Run { from: place(run.from?), to: place(run.to), cells: u64::MAX >> (64 - run.length) })
        });
        Target { tile, slot: EMPTY_SLOT, runs: runs.collect() }
    });
    targets.collect()
}
