//! What a wide rule steps. Its neighbours may lie many tiles away, so awake cells are gathered into large rectangles, and
//! each of those reads a margin around it straight from the tiles, across the grid's edges too.

use super::tiling::Tiling;
use crate::life::{COORDINATE_LIMIT, EngineError, Point, Rect, Topology};

/// Cells that follow each other along one axis of a tile.
#[derive(Clone, Copy)]
pub struct Stretch {
    /// The tile's column or row. None beyond a dead edge.
    pub tile: Option<i64>,
    /// Its first row, counted within the tile.
    pub first: usize,
    pub length: usize,
}

impl Tiling {
    /// Rectangles that hold every cell within `distances` of the `changed` ones. No two touch the same tile, and none
    /// is longer than `side`, which is a power of two and at least a tile's.
    pub fn patches(
        &self,
        changed: impl Iterator<Item = Rect>,
        distances: [i64; 2],
        side: i64,
    ) -> Result<Vec<Rect>, EngineError> {
        let merging = (distances[0] as u64).next_power_of_two().ilog2().max(self.tile_log2);
        let key = |area: Rect| (((area.top - self.anchor.y) >> merging, (area.left - self.anchor.x) >> merging), area);
        let mut near = Vec::new();
        for area in united(changed.map(key).collect()) {
            if [-area.left, -area.top, area.right, area.bottom]
                .iter()
                .any(|side| side + distances[0] > COORDINATE_LIMIT)
            {
                return Err(EngineError::CoordinateLimit);
            }
            near.extend(self.areas_near(area, distances));
        }
        // Counted from the cells' own corner, so that a small pattern is one patch.
        let Some(all) = near.iter().copied().reduce(|all, area| all.union(&area)) else { return Ok(near) };
        let corner = self.area_of(self.tile_of(all.top_left()));
        let corner = Point::new(
            self.anchor.x + (corner.left - self.anchor.x) % side,
            self.anchor.y + (corner.top - self.anchor.y) % side,
        );
        let (mut parts, shift) = (Vec::new(), side.ilog2());
        for area in near {
            for row in (area.top - corner.y) >> shift..=(area.bottom - corner.y) >> shift {
                for column in (area.left - corner.x) >> shift..=(area.right - corner.x) >> shift {
                    let (left, top) = (corner.x + column * side, corner.y + row * side);
                    let square = Rect { left, top, right: left + side - 1, bottom: top + side - 1 };
                    parts.extend(area.intersection(&square).map(|part| ((row, column), part)));
                }
            }
        }
        Ok(united(parts))
    }

    /// The cells that are read for `count` places from `first` along an axis. They are cut at each `unit` of a tile.
    pub fn stretches(&self, axis: usize, first: i64, count: usize, unit: i64) -> impl Iterator<Item = Stretch> + use<> {
        let (side, tile_log2) = (i64::from(self.topology.size()[axis]), self.tile_log2);
        let wraps = side > 0 && matches!(self.topology, Topology::Torus { .. });
        let (mut place, mut left) = (first - [self.anchor.x, self.anchor.y][axis], count as i64);
        std::iter::from_fn(move || {
            place = if wraps { place.rem_euclid(side) } else { place };
            let is_inside = side == 0 || (0..side).contains(&place);
            let to_edge = if side > 0 && is_inside { side - place } else { i64::MAX };
            let length = (unit - (place & (unit - 1))).min(to_edge).min(left);
            let (tile, first) = (is_inside.then_some(place >> tile_log2), (place & ((1 << tile_log2) - 1)) as usize);
            (place, left) = (place + length, left - length);
            (length > 0).then_some(Stretch { tile, first, length: length as usize })
        })
    }

    /// Whether the cell's neighbourhood is upside down under a triangular rule. A bounded grid counts from its corner.
    pub fn is_odd(&self, cell: Point) -> bool {
        let origin = if self.topology.is_unbounded() { Point::default() } else { self.anchor };
        (cell.x ^ cell.y ^ origin.x ^ origin.y) & 1 == 1
    }
}

/// One rectangle around all that have the same key.
fn united(mut areas: Vec<((i64, i64), Rect)>) -> Vec<Rect> {
    areas.sort_unstable_by_key(|&(key, _)| key);
    areas.dedup_by(|(key, area), (kept_key, kept)| (key == kept_key).then(|| *kept = kept.union(area)).is_some());
    areas.into_iter().map(|(_, area)| area).collect()
}
