//! The population, bounds and fingerprint of each tile, counted when they are asked for and kept until it is written.

use fearless_simd::{Level, dispatch};

use super::tiles::Tiles;
use crate::life::{Block, Rect};
use crate::tiles::TileId;

#[derive(Clone, Copy, Default)]
pub struct Count {
    pub population: u16,
    /// Left, top, right and bottom.
    bounds: [u8; 4],
    /// A hash of the cells and their place.
    pub fingerprint: u64,
}

impl Count {
    /// `tile` is the area of the tile that was counted.
    pub fn bounds_in(&self, tile: Rect) -> Rect {
        let [left, top, right, bottom] = self.bounds.map(i64::from);
        Rect { left: tile.left + left, top: tile.top + top, right: tile.left + right, bottom: tile.top + bottom }
    }
}

/// The count of each slot and side, where it is known.
#[derive(Default)]
pub struct Counts(Vec<[Option<Count>; 2]>);

impl Counts {
    #[inline]
    pub fn forget(&mut self, slot: u32) {
        self.0.get_mut(slot as usize).into_iter().for_each(|counts| *counts = [None; 2]);
    }

    /// The tiles that hold cells, with their slots.
    pub fn occupied<'a>(
        &'a mut self,
        tiles: &'a Tiles,
        planes: usize,
    ) -> impl Iterator<Item = (u32, TileId, Count)> + 'a {
        self.0.resize(tiles.slots.end() as usize, [None; 2]);
        let mut blocks = vec![[0; 64]; planes];
        dispatch!(Level::new(), _ => {
            for (slot, tile) in tiles.slots.iter() {
                let known = &mut self.0[slot as usize][tiles.now];
                if known.is_none() {
                    tiles.read(slot, &mut blocks);
                    *known = Some(count(&blocks, tile));
                }
            }
        });
        let counted =
            tiles.slots.iter().filter_map(|(slot, tile)| Some((slot, tile, self.0[slot as usize][tiles.now]?)));
        counted.filter(|(.., count)| count.population > 0)
    }
}

#[inline(always)]
fn count(planes: &[Block], tile: TileId) -> Count {
    let mix = |a: u64, b: u64| {
        let product = u128::from(a ^ 0x9e37_79b9_7f4a_7c15) * u128::from(b ^ 0xd1b5_4a32_d192_ed03);
        product as u64 ^ (product >> 64) as u64
    };
    let (mut occupied, mut lanes) = ([0; 64], [tile.x as u64, tile.y as u64, 1, 2]);
    for plane in planes {
        (0..64).for_each(|row| occupied[row] |= plane[row]);
        (0..32).for_each(|pair| lanes[pair % 4] = mix(lanes[pair % 4] ^ plane[2 * pair], plane[2 * pair + 1]));
    }
    let (mut population, mut columns, mut rows) = (0, 0, 0);
    for (row, cells) in occupied.into_iter().enumerate() {
        (population, columns, rows) =
            (population + cells.count_ones(), columns | cells, rows | u64::from(cells != 0) << row);
    }
    let bounds = [columns.trailing_zeros(), rows.trailing_zeros(), (columns | 1).ilog2(), (rows | 1).ilog2()];
    let fingerprint = mix(mix(lanes[0], lanes[1]), mix(lanes[2], lanes[3]));
    Count { population: population as u16, bounds: bounds.map(|side| side as u8), fingerprint }
}
