//! Points the painter at the tiles in view.

use lifescope_core::life::tree::Square;
use lifescope_core::life::{Point, Rect, Region, Sampler, StateColours, Tint};
use lifescope_core::tiles::TileId;

use super::GpuEngine;
use super::atlas::{TILE, TILE_LOG2};
use crate::gpu::raster::{DeviceRaster, RasterSource};

/// The level of the counts texture.
const COUNTS_LEVEL: u32 = 3;

impl GpuEngine {
    /// From beyond a tile a square, it shows the latest count. Closer up, it shows the present generation.
    pub(super) fn tile_raster(&self, region: &Region, colours: Option<&StateColours>) -> DeviceRaster {
        let Region { level, left, top, width, height, .. } = *region;
        let squares = Rect { left, top, right: left + i64::from(width) - 1, bottom: top + i64::from(height) - 1 };
        let stats = &self.stats;
        if level >= TILE_LOG2 {
            let mut sampler = Sampler::new(region, colours);
            for tile in stats.tiles.iter().filter(|tile| tile.population > 0) {
                let corner = |anchor: i64, index: i64| i128::from(anchor) + (i128::from(index) << TILE_LOG2);
                let square = Square {
                    x: corner(region.anchor.x, tile.tile.x),
                    y: corner(region.anchor.y, tile.tile.y),
                    level: TILE_LOG2,
                };
                let tint = colours.map(|colours| {
                    let mut tint = Tint::default();
                    tile.some_states
                        .into_iter()
                        .filter(|&state| state != 0)
                        .for_each(|state| tint.add(colours[usize::from(state)], 1.0));
                    tint.colour()
                });
                if sampler.sees(square) {
                    sampler.add_population(square, tile.population as f32, tint);
                }
            }
            return sampler.finish().into();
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
        let shown: Vec<_> = if stats.generation == self.generation {
            stats.tiles.iter().filter(|tile| tile.population > 0).map(|tile| (tile.slot, tile.tile)).collect()
        } else {
            // Any tile may have been entered since it was counted.
            self.slots.stepped().collect()
        };
        for (slot, TileId { x, y }) in shown.into_iter().filter(|(_, tile)| tiles.contains(Point::new(tile.x, tile.y)))
        {
            pages[((y - tiles.top) * tiles.width() as i64 + x - tiles.left) as usize] = slot;
            let corner =
                |more: i64| Point::new(((x + more) << shift) - left - more, ((y + more) << shift) - top - more);
            let own = Rect::spanning(corner(0), corner(1));
            occupied = Some(occupied.map_or(own, |all| all.union(&own)));
        }
        let (grid, origin) =
            (self.slots.tiling.topology.area(), self.slots.tiling.area_of(TileId { x: tiles.left, y: tiles.top }));
        let end = |last: i64, first: i64| last.saturating_sub(first).clamp(-TILE, 1 << 30) as i32 + 1;
        let (side, is_near) = (self.atlas.current(), level < COUNTS_LEVEL);
        DeviceRaster {
            region: *region,
            source: if is_near { RasterSource::Cells } else { RasterSource::Counts },
            planes: if is_near || colours.is_some() { self.atlas.planes } else { 1 },
            cells: colours.map(|_| side.cells.view().clone()),
            tints: Vec::new(),
            texture: Some(if is_near { &side.cells } else { &side.counts }.view().clone()),
            pages,
            pages_size: [tiles.width() as u32, tiles.height() as u32],
            first_square: [left, top].map(|square| (square & ((1 << shift) - 1)) as i32),
            grid_end: [end(grid.right, origin.left), end(grid.bottom, origin.top)],
            occupied,
        }
    }
}
