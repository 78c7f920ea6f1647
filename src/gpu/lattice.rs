//! How a grid is cut into tiles: which tiles exist, which touch, and which a pattern can reach.

use crate::life::{COORDINATE_LIMIT, Point, Rect, Topology};

pub const TILE_LOG2: u32 = 8;
pub const TILE: i64 = 1 << TILE_LOG2;

/// Generations that may run after a look at the tiles. Nothing crosses a tile in fewer than its side, and the marks
/// look two generations ahead.
const HORIZON: u64 = TILE as u64 - 2;

/// A tile's column and row.
pub type TileId = Point;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Axis {
    Infinite,
    /// Dead beyond both ends.
    Walled(i64),
    /// A ring of whole tiles, closed by the table of neighbours.
    Wrapped(i64),
    /// Closed by copying cells to just outside both ends.
    Glued(i64),
}

/// What the kernel must do about cells outside the grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Edges {
    Open,
    /// Kill them in every generation.
    Walled,
    /// Compute them, but do not store them.
    Trimmed,
}

#[derive(Clone, Debug)]
pub struct Lattice {
    /// The top left cell of tile (0, 0).
    pub anchor: Point,
    pub topology: Topology,
    axes: [Axis; 2],
}

impl Axis {
    fn length(self) -> Option<i64> {
        match self {
            Self::Infinite => None,
            Self::Walled(length) | Self::Wrapped(length) | Self::Glued(length) => Some(length),
        }
    }

    fn tiles(self) -> Option<i64> {
        self.length().map(|length| (length + TILE - 1) / TILE)
    }

    fn holds(self, index: i64) -> bool {
        self.tiles().is_none_or(|tiles| (0..tiles).contains(&index))
    }

    fn wrap(self, index: i64) -> i64 {
        if let Self::Wrapped(length) = self { index.rem_euclid(length / TILE) } else { index }
    }

    /// The tiles within a tile's side of tile `index`, and those that hold the copies they need.
    fn reach(self, index: i64, apron: i64, into: &mut Vec<i64>) {
        into.clear();
        let Self::Glued(length) = self else {
            return into
                .extend((index - 1..=index + 1).map(|other| self.wrap(other)).filter(|&other| self.holds(other)));
        };
        let last = (length - 1) / TILE;
        let (mut cell, end) = ((index - 1) * TILE, ((index + 1) * TILE).min(length) + TILE);
        while cell < end && into.len() <= last as usize {
            let inside = cell.rem_euclid(length);
            into.push(inside / TILE);
            cell += (TILE - inside % TILE).min(length - inside);
        }
        if into.contains(&0) {
            into.push(-1);
        }
        if into.contains(&last) && (length + apron - 1) / TILE > last {
            into.push(last + 1);
        }
    }
}

impl Lattice {
    pub fn new(topology: Topology) -> Self {
        let axes = topology.size().map(|length| match (i64::from(length), topology) {
            (0, _) => Axis::Infinite,
            (length, Topology::Plane { .. }) => Axis::Walled(length),
            (length, _) if length % TILE == 0 && !is_twisted(topology) => Axis::Wrapped(length),
            (length, _) => Axis::Glued(length),
        });
        let [x, y] = axes.map(|axis| -axis.length().unwrap_or(0) / 2);
        Self { anchor: Point::new(x, y), topology, axes }
    }

    /// A mirror or a shift at an edge, or a corner that meets itself, allows only one generation a pass.
    pub fn is_twisted(&self) -> bool {
        is_twisted(self.topology)
    }

    pub fn edges(&self) -> Edges {
        match self.axes {
            [Axis::Walled(_), _] | [_, Axis::Walled(_)] => Edges::Walled,
            [Axis::Glued(_), _] | [_, Axis::Glued(_)] => Edges::Trimmed,
            _ => Edges::Open,
        }
    }

    /// How far outside the grid cells are copied along each axis. On a torus that covers the furthest that a mark
    /// can wake, which is more than the deepest pass reads.
    pub fn aprons(&self) -> [i64; 2] {
        self.axes.map(|axis| match axis {
            Axis::Glued(_) if self.is_twisted() => 1,
            Axis::Glued(_) => 32,
            _ => 0,
        })
    }

    /// How many tiles lie along each axis, or None if one is infinite.
    pub fn size(&self) -> Option<[i64; 2]> {
        Some([self.axes[0].tiles()?, self.axes[1].tiles()?])
    }

    /// False for a tile that lies outside the grid and only holds copies.
    pub fn holds(&self, tile: TileId) -> bool {
        self.axes[0].holds(tile.x) && self.axes[1].holds(tile.y)
    }

    pub fn neighbour(&self, tile: TileId, dx: i64, dy: i64) -> TileId {
        Point::new(self.axes[0].wrap(tile.x + dx), self.axes[1].wrap(tile.y + dy))
    }

    pub fn tile_of(&self, cell: Point) -> TileId {
        Point::new((cell.x - self.anchor.x) >> TILE_LOG2, (cell.y - self.anchor.y) >> TILE_LOG2)
    }

    pub fn area_of(&self, tile: TileId) -> Rect {
        let (left, top) = (self.anchor.x + tile.x * TILE, self.anchor.y + tile.y * TILE);
        Rect { left, top, right: left + TILE - 1, bottom: top + TILE - 1 }
    }

    /// For each axis, where the grid starts and ends as seen from the tile, as far as a pass can see.
    pub fn spans(&self, tile: TileId) -> [[i16; 2]; 2] {
        const FAR: i64 = 2 * TILE;
        [(self.axes[0], tile.x), (self.axes[1], tile.y)].map(|(axis, index)| match axis {
            Axis::Walled(length) | Axis::Glued(length) => {
                [0, length].map(|end| (end - index * TILE).clamp(-FAR, FAR) as i16)
            }
            Axis::Infinite | Axis::Wrapped(_) => [-FAR as i16, FAR as i16],
        })
    }

    /// Whether the tile lies within `margin` cells of a glued edge.
    pub fn is_near_glue(&self, tile: TileId, margin: i64) -> bool {
        [(self.axes[0], tile.x), (self.axes[1], tile.y)].into_iter().any(|(axis, index)| {
            matches!(axis, Axis::Glued(length) if index * TILE < margin || (index + 1) * TILE > length - margin)
        })
    }

    /// Every tile that must exist for the cells of `occupied` tiles to run for `horizon` generations. A tile may be
    /// named more than once.
    pub fn reach(&self, occupied: impl IntoIterator<Item = TileId>, mut needed: impl FnMut(TileId)) {
        let (aprons, mut columns, mut rows) = (self.aprons(), Vec::new(), Vec::new());
        let mut around = |tile: TileId| {
            self.axes[0].reach(tile.x, aprons[0], &mut columns);
            self.axes[1].reach(tile.y, aprons[1], &mut rows);
            rows.iter().for_each(|&y| columns.iter().for_each(|&x| needed(Point::new(x, y))));
        };
        for tile in occupied {
            around(tile);
            if self.is_twisted() && self.is_near_glue(tile, 1) {
                self.across_the_edge(tile).into_iter().for_each(&mut around);
            }
        }
    }

    fn across_the_edge(&self, tile: TileId) -> Vec<TileId> {
        let Some(Rect { left, top, right, bottom }) = self.area_of(tile).intersection(&self.topology.area()) else {
            return Vec::new();
        };
        let above_and_below = (left - 1..=right + 1).flat_map(|x| [Point::new(x, top - 1), Point::new(x, bottom + 1)]);
        let beside = (top..=bottom).flat_map(|y| [Point::new(left - 1, y), Point::new(right + 1, y)]);
        let cells = above_and_below.chain(beside).filter_map(|cell| self.topology.resolve(cell));
        let mut tiles: Vec<_> = cells.map(|cell| self.tile_of(cell)).collect();
        tiles.sort_unstable();
        tiles.dedup();
        tiles
    }

    /// How many generations cells within `bounds` can run on the tiles that `reach` names.
    pub fn horizon(&self, bounds: Rect) -> u64 {
        let room = |within: Rect| {
            let gaps = [
                (within.left, bounds.left),
                (within.top, bounds.top),
                (bounds.right, within.right),
                (bounds.bottom, within.bottom),
            ];
            gaps.into_iter()
                .map(|(from, to)| to.saturating_sub(from).clamp(0, COORDINATE_LIMIT) as u64)
                .min()
                .unwrap_or(0)
        };
        // Across a shifted edge a cell can move any distance in one generation.
        if self.is_twisted() {
            room(self.topology.area()).saturating_sub(1).clamp(1, HORIZON)
        } else {
            room(Rect::EVERYWHERE).min(HORIZON)
        }
    }
}

fn is_twisted(topology: Topology) -> bool {
    !matches!(topology, Topology::Plane { .. } | Topology::Torus { shift_x: 0, shift_y: 0, .. })
}
