//! The root of a universe, which grows and shrinks about a fixed centre.

use super::store::{EMPTY, Full, NodeId, NodeStore};
use crate::life::tree::Square;

/// Keeps the root's quadrants at least as large as the blocks of `Cells`.
const LOWEST_LEVEL: u32 = 7;

#[derive(Clone, Copy)]
pub struct Tree {
    pub root: NodeId,
    pub level: u32,
    /// The top-left cell of the root's south-east quadrant.
    pub centre: [i128; 2],
}

impl Tree {
    /// An empty tree on the same lattice as the quadrants of `square`.
    pub fn empty_at(square: Square) -> Self {
        let corner = if square.level < LOWEST_LEVEL { square } else { square.child(3) };
        Self { root: EMPTY, level: LOWEST_LEVEL, centre: [corner.x, corner.y] }
    }

    /// This empty tree, moved so that its centre's coordinates are multiples of `period`.
    pub fn aligned_to(self, period: i64) -> Self {
        Self { centre: self.centre.map(|coordinate| coordinate - coordinate.rem_euclid(period.into())), ..self }
    }

    pub fn emptied(self) -> Self {
        Self { root: EMPTY, level: LOWEST_LEVEL, ..self }
    }

    pub fn square(self) -> Square {
        let half = 1 << (self.level - 1);
        Square { x: self.centre[0] - half, y: self.centre[1] - half, level: self.level }
    }

    /// The same cells in a root so large that its result holds all that they can become in `generations`.
    pub fn padded(mut self, store: &mut NodeStore, generations: u64) -> Result<Self, Full> {
        while !self.has_empty_border(store) || 1u128 << (self.level - 2) < generations.into() {
            self = self.doubled(store)?;
        }
        self.doubled(store)
    }

    pub fn trimmed(mut self, store: &mut NodeStore) -> Result<Self, Full> {
        while self.level > LOWEST_LEVEL && self.has_empty_border(store) {
            self = Self {
                root: store.join(store.middle_children(store.children(self.root)))?,
                level: self.level - 1,
                ..self
            };
        }
        Ok(self)
    }

    /// The node at a square of the lattice that is smaller than the root.
    pub fn node_at(self, store: &NodeStore, square: Square) -> NodeId {
        self.path_to(square).map_or(EMPTY, |path| path.into_iter().fold(self.root, |id, turn| store.children(id)[turn]))
    }

    /// The tree with `node` at a square of the lattice.
    pub fn with_node_at(mut self, store: &mut NodeStore, square: Square, node: NodeId) -> Result<Self, Full> {
        fn replace(store: &mut NodeStore, parent: NodeId, path: &[usize], node: NodeId) -> Result<NodeId, Full> {
            let Some((&turn, rest)) = path.split_first() else { return Ok(node) };
            let mut children = store.children(parent);
            children[turn] = replace(store, children[turn], rest, node)?;
            store.join(children)
        }
        loop {
            match self.path_to(square) {
                Some(path) => return Ok(Self { root: replace(store, self.root, &path, node)?, ..self }),
                None => self = self.doubled(store)?,
            }
        }
    }

    /// The same cells in a root of at least this level.
    pub fn grown_to(mut self, store: &mut NodeStore, level: u32) -> Result<Self, Full> {
        while self.level < level {
            self = self.doubled(store)?;
        }
        Ok(self)
    }

    /// The quadrants to take from the root down, if the square lies in one of the root's.
    fn path_to(self, square: Square) -> Option<Vec<usize>> {
        let (x, y) = (square.x - self.square().x, square.y - self.square().y);
        let turn = |bit: u32| (x >> bit & 1 | (y >> bit & 1) << 1) as usize;
        (square.level < self.level && (x | y) >> self.level == 0)
            .then(|| (square.level..self.level).rev().map(turn).collect())
    }

    fn doubled(self, store: &mut NodeStore) -> Result<Self, Full> {
        let mut quadrants = store.children(self.root);
        for (position, quadrant) in quadrants.iter_mut().enumerate() {
            let mut children = [EMPTY; 4];
            children[3 - position] = *quadrant;
            *quadrant = store.join(children)?;
        }
        Ok(Self { root: store.join(quadrants)?, level: self.level + 1, ..self })
    }

    /// Whether every cell is in the middle half.
    fn has_empty_border(self, store: &NodeStore) -> bool {
        store.children(self.root).into_iter().enumerate().all(|(position, quadrant)| {
            store.children(quadrant).into_iter().enumerate().all(|(part, id)| part == 3 - position || id == EMPTY)
        })
    }
}
