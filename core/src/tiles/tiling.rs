//! How a grid is cut into tiles: which tiles exist, which touch, and which a pattern can grow into.

use crate::life::{COORDINATE_LIMIT, Cells, Counting, Point, Rect, Rule, Topology};

/// The generations that sleep looks ahead.
const SLEEP_LOOKAHEAD: u64 = 2;

/// A tile's row and column. They sort row by row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct TileId {
    pub y: i64,
    pub x: i64,
}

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
pub struct Tiling {
    /// The top left cell of tile (0, 0).
    pub anchor: Point,
    pub topology: Topology,
    pub tile_log2: u32,
    /// The rule is stepped in [`patches`](Self::patches), which need no copies and no tiles in advance.
    pub uses_patches: bool,
    /// How many cells a generation a change can travel, unless it is stepped in patches.
    pub reach: u64,
    torus_apron: i64,
    axes: [Axis; 2],
}

impl Axis {
    fn length(self) -> Option<i64> {
        match self {
            Self::Infinite => None,
            Self::Walled(length) | Self::Wrapped(length) | Self::Glued(length) => Some(length),
        }
    }

    fn tiles(self, side: i64) -> Option<i64> {
        self.length().map(|length| (length + side - 1) / side)
    }

    fn holds(self, index: i64, side: i64) -> bool {
        self.tiles(side).is_none_or(|tiles| (0..tiles).contains(&index))
    }

    fn wrap(self, index: i64, side: i64) -> i64 {
        if let Self::Wrapped(length) = self { index.rem_euclid(length / side) } else { index }
    }

    /// The tiles within a tile's side of tile `index`, and those that hold the copies they need.
    fn near(self, index: i64, side: i64, apron: i64, into: &mut Vec<i64>) {
        into.clear();
        let Self::Glued(length) = self else {
            return into.extend(
                (index - 1..=index + 1).map(|other| self.wrap(other, side)).filter(|&other| self.holds(other, side)),
            );
        };
        let last = (length - 1) / side;
        let (mut cell, end) = ((index - 1) * side, ((index + 1) * side).min(length) + side);
        while cell < end && into.len() <= last as usize {
            let inside = cell.rem_euclid(length);
            into.push(inside / side);
            cell += (side - inside % side).min(length - inside);
        }
        if into.contains(&0) {
            into.push(-1);
        }
        if into.contains(&last) && (length + apron - 1) / side > last {
            into.push(last + 1);
        }
    }
}

impl Tiling {
    /// Beyond a plain torus's edges, at least `torus_apron` cells are copied, except under a wide rule.
    pub fn new(rule: &Rule, tile_log2: u32, torus_apron: i64) -> Self {
        let (topology, side) = (rule.topology(), 1 << tile_log2);
        let uses_patches = rule.properties().counting == Counting::Summed;
        let axes = topology.size().map(|length| match (i64::from(length), topology) {
            (0, _) => Axis::Infinite,
            (length, Topology::Plane { .. }) => Axis::Walled(length),
            (length, _) if uses_patches => Axis::Walled(length),
            (length, _) if length % side == 0 && !is_twisted(topology) => Axis::Wrapped(length),
            (length, _) => Axis::Glued(length),
        });
        let reach = rule.properties().kernel_reach().into();
        Self { anchor: topology.anchor(), topology, tile_log2, uses_patches, reach, torus_apron, axes }
    }

    /// Cells along a tile.
    pub fn side(&self) -> i64 {
        1 << self.tile_log2
    }

    /// A mirror or a shift at an edge, or a corner that meets itself, allows only one generation a pass.
    pub fn is_twisted(&self) -> bool {
        is_twisted(self.topology)
    }

    pub fn is_glued(&self) -> bool {
        self.axes.iter().any(|axis| matches!(axis, Axis::Glued(_)))
    }

    pub fn edges(&self) -> Edges {
        match self.axes {
            [Axis::Walled(_), _] | [_, Axis::Walled(_)] => Edges::Walled,
            [Axis::Glued(_), _] | [_, Axis::Glued(_)] => Edges::Trimmed,
            _ => Edges::Open,
        }
    }

    /// How far outside the grid cells are copied along each axis.
    pub fn aprons(&self) -> [i64; 2] {
        self.axes.map(|axis| match axis {
            Axis::Glued(_) if self.is_twisted() => self.reach as i64,
            Axis::Glued(_) => self.torus_apron.max(self.reach as i64),
            _ => 0,
        })
    }

    /// How many tiles lie along each axis, or None if one is infinite.
    pub fn size(&self) -> Option<[i64; 2]> {
        Some([self.axes[0].tiles(self.side())?, self.axes[1].tiles(self.side())?])
    }

    /// False for a tile that lies outside the grid and only holds copies.
    pub fn holds(&self, tile: TileId) -> bool {
        self.axes[0].holds(tile.x, self.side()) && self.axes[1].holds(tile.y, self.side())
    }

    /// `place` counts the nine tiles around this one, row by row from the north-west.
    pub fn neighbour(&self, tile: TileId, place: usize) -> TileId {
        let (x, y) = (tile.x + place as i64 % 3 - 1, tile.y + place as i64 / 3 - 1);
        TileId { x: self.axes[0].wrap(x, self.side()), y: self.axes[1].wrap(y, self.side()) }
    }

    pub fn tile_of(&self, cell: Point) -> TileId {
        TileId { x: (cell.x - self.anchor.x) >> self.tile_log2, y: (cell.y - self.anchor.y) >> self.tile_log2 }
    }

    /// The tiles that `area` touches, row by row, or None if there are over `limit`.
    pub fn tiles_over(&self, area: Rect, limit: usize) -> Option<Vec<TileId>> {
        let [first, last] = [area.top_left(), Point::new(area.right, area.bottom)].map(|cell| self.tile_of(cell));
        let count = (last.x - first.x + 1).checked_mul(last.y - first.y + 1)?;
        let tiles = (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| TileId { x, y }));
        (count as usize <= limit).then(|| tiles.collect())
    }

    /// The tiles that hold any of `cells`, likewise.
    pub fn tiles_holding(&self, cells: &Cells, limit: usize) -> Option<Vec<TileId>> {
        let squares = cells.occupied_squares(self.anchor, self.tile_log2, limit)?;
        Some(squares.into_iter().map(|Point { x, y }| TileId { x, y }).collect())
    }

    /// The cells within `distances` of `area` along each axis, on a plane or a plain torus, whose edges may cut them in four.
    pub fn areas_near(&self, area: Rect, [across, down]: [i64; 2]) -> impl Iterator<Item = Rect> + use<> {
        let (grid, [width, height]) = (self.topology.area(), self.topology.size().map(i64::from));
        let wraps = matches!(self.topology, Topology::Torus { .. });
        let spans = |first: i64, last: i64, start: i64, end: i64, side: i64| {
            if !wraps || side == 0 {
                [Some((first.max(start), last.min(end))), None]
            } else if last - first + 1 >= side {
                [Some((start, end)), None]
            } else {
                let [first, last] = [first, last].map(|cell| start + (cell - start).rem_euclid(side));
                if first <= last { [Some((first, last)), None] } else { [Some((start, last)), Some((first, end))] }
            }
        };
        let columns = spans(area.left - across, area.right + across, grid.left, grid.right, width);
        let rows = spans(area.top - down, area.bottom + down, grid.top, grid.bottom, height);
        let areas = move |(top, bottom)| {
            columns.into_iter().flatten().map(move |(left, right)| Rect { left, top, right, bottom })
        };
        rows.into_iter().flatten().flat_map(areas)
    }

    pub fn area_of(&self, tile: TileId) -> Rect {
        let side = self.side();
        let (left, top) = (self.anchor.x + tile.x * side, self.anchor.y + tile.y * side);
        Rect { left, top, right: left + side - 1, bottom: top + side - 1 }
    }

    /// For each axis, where the grid starts and ends as seen from the tile, as far as a pass can see.
    pub fn spans(&self, tile: TileId) -> [[i16; 2]; 2] {
        let (side, far) = (self.side(), 2 * self.side());
        [(self.axes[0], tile.x), (self.axes[1], tile.y)].map(|(axis, index)| match axis {
            Axis::Walled(length) | Axis::Glued(length) => {
                [0, length].map(|end| (end - index * side).clamp(-far, far) as i16)
            }
            Axis::Infinite | Axis::Wrapped(_) => [-far as i16, far as i16],
        })
    }

    /// Whether the tile lies within `margin` cells of a glued edge.
    pub fn is_near_glue(&self, tile: TileId, margin: i64) -> bool {
        let side = self.side();
        [(self.axes[0], tile.x), (self.axes[1], tile.y)].into_iter().any(|(axis, index)| {
            matches!(axis, Axis::Glued(length) if index * side < margin || (index + 1) * side > length - margin)
        })
    }

    /// Every tile that must exist for the cells of `occupied` tiles to run for `horizon` generations. A tile may be
    /// named more than once.
    pub fn tiles_needed(&self, occupied: impl IntoIterator<Item = TileId>, mut needed: impl FnMut(TileId)) {
        if self.uses_patches {
            return occupied.into_iter().for_each(needed);
        }
        let (aprons, mut columns, mut rows) = (self.aprons(), Vec::new(), Vec::new());
        let mut around = |tile: TileId| {
            self.axes[0].near(tile.x, self.side(), aprons[0], &mut columns);
            self.axes[1].near(tile.y, self.side(), aprons[1], &mut rows);
            rows.iter().for_each(|&y| columns.iter().for_each(|&x| needed(TileId { x, y })));
        };
        for tile in occupied {
            around(tile);
            if self.is_twisted() && self.is_near_glue(tile, 1) {
                self.across_the_edge(tile).into_iter().for_each(&mut around);
            }
        }
    }

    /// The tiles that hold the cells around this one's.
    pub(super) fn across_the_edge(&self, tile: TileId) -> Vec<TileId> {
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

    /// How many generations cells within `bounds` can run on the tiles that `tiles_needed` names.
    pub fn horizon(&self, bounds: Rect) -> u64 {
        self.horizon_of_rings(bounds, 1)
    }

    /// The rings of tiles that cells need around them to run for so many generations.
    pub fn rings_for(&self, generations: u64) -> u32 {
        ((generations + SLEEP_LOOKAHEAD) * self.reach).div_ceil(self.side() as u64) as u32
    }

    /// How long cells can run with this margin of empty cells around them.
    pub fn generations_within(&self, margin: u64) -> u64 {
        margin / self.reach - SLEEP_LOOKAHEAD
    }

    /// As [`horizon`](Self::horizon), with so many rings of tiles around the occupied ones.
    pub fn horizon_of_rings(&self, bounds: Rect, rings: u32) -> u64 {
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
                .map_or(0, |cells| cells / self.reach)
        };
        let most = self.generations_within(u64::from(rings) * self.side() as u64);
        // Across a shifted edge a cell can move any distance in one generation.
        if self.is_twisted() {
            room(self.topology.area()).saturating_sub(1).clamp(1, most)
        } else {
            room(Rect::EVERYWHERE).min(most)
        }
    }
}

fn is_twisted(topology: Topology) -> bool {
    !matches!(topology, Topology::Plane { .. } | Topology::Torus { shift_x: 0, shift_y: 0, .. })
}
