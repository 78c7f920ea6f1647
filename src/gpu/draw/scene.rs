//! What an engine hands over to be painted.

use crate::gpu::Grid;
use crate::gpu::device::Image;
use crate::gpu::lattice::{TILE, TILE_LOG2};
use crate::life::{EngineError, Point, Rect, Region, Rule, Samples};

/// The level of the counts texture.
const COUNTS_LEVEL: u32 = 3;

/// The facts about a universe that decide its colours.
pub struct Subject<'a> {
    pub rule: &'a Rule,
    pub generation: u64,
    pub population: f64,
}

/// The numbers are those of paint.wgsl.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Source {
    Cells = 0,
    Counts = 1,
    Samples = 2,
}

/// The cells of a region, wherever they are kept.
pub struct Scene {
    pub(super) region: Region,
    pub(super) source: Source,
    pub(super) planes: u32,
    pub(super) texture: Option<Image>,
    pub(super) pages: Vec<u32>,
    pub(super) pages_size: [u32; 2],
    pub(super) first_square: [i32; 2],
    pub(super) grid_end: [i32; 2],
    /// The squares outside which all is empty, counted from the region's first.
    pub(super) occupied: Option<Rect>,
}

impl From<Samples> for Scene {
    fn from(Samples { region, values }: Samples) -> Self {
        let rows = || values.chunks(region.width as usize).map(|row| row.iter().any(|&value| value != 0.0));
        let occupied = rows().position(|used| used).zip(rows().rposition(|used| used)).map(|(top, bottom)| Rect {
            left: 0,
            top: top as i64,
            right: i64::from(region.width) - 1,
            bottom: bottom as i64,
        });
        Self {
            region,
            source: Source::Samples,
            planes: 1,
            texture: None,
            pages: values.into_iter().map(f32::to_bits).collect(),
            pages_size: [region.width, region.height],
            first_square: [0; 2],
            grid_end: [0; 2],
            occupied,
        }
    }
}

impl Grid {
    /// The corner that regions must be aligned to.
    pub fn anchor(&self) -> Point {
        self.slots.lattice.anchor
    }

    pub fn scene(&mut self, region: &Region) -> Result<Scene, EngineError> {
        let Region { level, left, top, width, height, .. } = *region;
        let squares = Rect { left, top, right: left + i64::from(width) - 1, bottom: top + i64::from(height) - 1 };
        let census = self.census()?;
        if level >= TILE_LOG2 {
            let mut values = vec![0.0; width as usize * height as usize];
            for tile in &census.tiles {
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
        for tile in census.tiles.iter().filter(|tile| tile.population > 0 && tiles.contains(tile.tile)) {
            let Point { x, y } = tile.tile;
            pages[((y - tiles.top) * tiles.width() as i64 + x - tiles.left) as usize] = tile.slot;
            let corner =
                |more: i64| Point::new(((x + more) << shift) - left - more, ((y + more) << shift) - top - more);
            let own = Rect::spanning(corner(0), corner(1));
            occupied = Some(occupied.map_or(own, |all| all.union(&own)));
        }
        let (grid, origin) = (self.slots.lattice.topology.area(), self.slots.lattice.area_of(tiles.top_left()));
        let end = |last: i64, first: i64| last.saturating_sub(first).clamp(-TILE, 1 << 30) as i32 + 1;
        let (side, is_near) = (self.atlas.current(), level < COUNTS_LEVEL);
        Ok(Scene {
            region: *region,
            source: if is_near { Source::Cells } else { Source::Counts },
            planes: if is_near { self.atlas.planes } else { 1 },
            texture: Some(if is_near { &side.cells } else { &side.counts }.clone()),
            pages,
            pages_size: [tiles.width() as u32, tiles.height() as u32],
            first_square: [left, top].map(|square| (square & ((1 << shift) - 1)) as i32),
            grid_end: [end(grid.right, origin.left), end(grid.bottom, origin.top)],
            occupied,
        })
    }
}
