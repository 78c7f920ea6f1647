//! The cells that are copied from across a glued edge to just outside the grid, so that a kernel knows no topology.

use super::tiling::{TileId, Tiling};
use crate::life::{Point, Rect};

/// Cells that lie side by side in one word, both where they come from and where they go.
#[derive(Clone, Copy)]
pub struct CopiedRun {
    /// None beyond a dead edge.
    pub from: Option<Point>,
    pub to: Point,
    pub length: i64,
}

impl Tiling {
    /// The runs that land in a tile, row by row, for words of `word` cells.
    pub fn runs_into(&self, tile: TileId, word: i64) -> Vec<CopiedRun> {
        let (grid, [across, down], mut runs) = (self.topology.area(), self.aprons(), Vec::new());
        let Rect { left, top, right, bottom } = grid;
        let with_apron = Rect { left: left - across, top: top - down, right: right + across, bottom: bottom + down };
        let Some(area) = self.area_of(tile).intersection(&with_apron) else { return runs };
        let left_in_word = |cell: Point| word - (cell.x - self.anchor.x).rem_euclid(word);
        for y in area.top..=area.bottom {
            let mut to = Point::new(area.left, y);
            while to.x <= area.right {
                if grid.contains(to) {
                    to.x = right + 1;
                    continue;
                }
                let from = self.topology.resolve(to);
                let source = from.unwrap_or(self.anchor);
                let ends = [area.right - to.x + 1, right.saturating_sub(source.x).saturating_add(1), left_in_word(to)];
                let length = if self.is_twisted() { 1 } else { ends.into_iter().fold(left_in_word(source), i64::min) };
                runs.push(CopiedRun { from, to, length });
                to.x += length;
            }
        }
        runs
    }

    /// The tiles that may hold copies of this one's cells. Those lie beside the cells that are its neighbours.
    pub fn tiles_facing(&self, tile: TileId) -> Vec<TileId> {
        let neighbours = self.across_the_edge(tile).into_iter().chain([tile]);
        let mut tiles: Vec<_> =
            neighbours.flat_map(|other| (0..9).map(move |place| self.neighbour(other, place))).collect();
        tiles.retain(|&other| self.is_near_glue(other, 0));
        tiles.sort_unstable();
        tiles.dedup();
        tiles
    }

    /// The runs that come from a tile, by the tile that they land in.
    pub fn runs_out_of(&self, tile: TileId, word: i64) -> Vec<(TileId, Vec<CopiedRun>)> {
        let mut targets: Vec<_> =
            self.tiles_facing(tile).into_iter().map(|to| (to, self.runs_into(to, word))).collect();
        targets.retain_mut(|(_, runs)| {
            runs.retain(|run| run.from.is_some_and(|from| self.tile_of(from) == tile));
            !runs.is_empty()
        });
        targets
    }
}
