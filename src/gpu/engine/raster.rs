//! Points the painter at the tiles in view.

use super::GpuEngine;
use super::atlas::{TILE, TILE_LOG2};
use crate::engine::{Raster, RasterSource};
use crate::life::{EngineError, Point, Rect, Region, Samples};
use crate::tiles::TileId;

/// The level of the counts texture.
const COUNTS_LEVEL: u32 = 3;

impl GpuEngine {
    pub(super) fn tile_raster(&mut self, region: &Region) -> Result<Raster, EngineError> {
        let Region { level, left, top, width, height, .. } = *region;
        let squares = Rect { left, top, right: left + i64::from(width) - 1, bottom: top + i64::from(height) - 1 };
        let stats = self.stats()?;
        if level >= TILE_LOG2 {
            let mut values = vec![0.0; width as usize * height as usize];
            for tile in &stats.tiles {
                let square = Point::new(tile.tile.x >> (level - TILE_LOG2), tile.tile.y >> (level - TILE_LOG2));
                if squares.contains(square) {
                    values[((square.y - top) * i64::from(width) + square.x - left) as usize] += tile.population as f32;
                }
            }
            return Ok(Samples { region: *region, values }.into());
        }

        let shift = TILE_LOG2 - level;
        let tiles = Rect {
            left: left >> shift,
            top: top >> shift,
            right: squares.right >> shift,
            bottom: squares.bottom >> shift,
        };
        let mut pages = vec![0; (tiles.width() * tiles.height()) as usize];
        let mut occupied: Option<Rect> = None;
        for tile in stats
            .tiles
            .iter()
            .filter(|tile| tile.population > 0 && tiles.contains(Point::new(tile.tile.x, tile.tile.y)))
        {
            let TileId { x, y } = tile.tile;
            pages[((y - tiles.top) * tiles.width() as i64 + x - tiles.left) as usize] = tile.slot;
            let corner =
                |more: i64| Point::new(((x + more) << shift) - left - more, ((y + more) << shift) - top - more);
            let own = Rect::spanning(corner(0), corner(1));
            occupied = Some(occupied.map_or(own, |all| all.union(&own)));
        }
        let (grid, origin) =
            (self.slots.lattice.topology.area(), self.slots.lattice.area_of(TileId { x: tiles.left, y: tiles.top }));
        let end = |last: i64, first: i64| last.saturating_sub(first).clamp(-TILE, 1 << 30) as i32 + 1;
        let (side, is_near) = (self.atlas.current(), level < COUNTS_LEVEL);
        Ok(Raster {
            region: *region,
            source: if is_near { RasterSource::Cells } else { RasterSource::Counts },
            planes: if is_near { self.atlas.planes } else { 1 },
            texture: Some(if is_near { &side.cells } else { &side.counts }.view().clone()),
            pages,
            pages_size: [tiles.width() as u32, tiles.height() as u32],
            first_square: [left, top].map(|square| (square & ((1 << shift) - 1)) as i32),
            grid_end: [end(grid.right, origin.left), end(grid.bottom, origin.top)],
            occupied,
        })
    }
}
