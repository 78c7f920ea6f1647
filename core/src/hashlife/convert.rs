//! Moving cells between the store and [`Cells`], node for node, with no expansion.

use std::array;

use rustc_hash::FxHashMap;

use super::leaf::{self, LEAF_LEVEL};
use super::store::{EMPTY, Full, NodeId, NodeStore};
use super::tree::Tree;
use crate::life::tree::{self, Extent, Link, Square};
use crate::life::{BLOCK_LEVEL, Block, Cells, Point, Rect};

/// Stands for the overlap of any node that is wanted whole.
const WHOLE: Extent = [0; 4];

/// Every cell of the 64×64 blocks that `area` touches.
pub fn blocks_touching(store: &NodeStore, source: Tree, area: Rect) -> Cells {
    let root = source.square();
    let corner = |offset: i128| {
        let clamped = |coordinate: i128| (coordinate + offset).clamp(i64::MIN.into(), i64::MAX.into()) as i64;
        Point::new(clamped(root.x), clamped(root.y))
    };
    let held = Rect::spanning(corner(0), corner(root.side() - 1)).intersection(&Rect::EVERYWHERE);
    let Some(area) = held.and_then(|held| held.intersection(&area)) else { return Cells::default() };
    let frame = root.child(3).aligned_around(area);
    let mut exporter = Exporter { store, area, done: FxHashMap::default() };
    let quadrants = array::from_fn(|at| exporter.export(source.node_at(store, frame.child(at)), frame.child(at)));
    Cells::from_tree(tree::inner(frame.level, quadrants), frame)
}

/// The tree with the blocks that `area` touches replaced by those of `cells`.
pub fn graft(store: &mut NodeStore, target: Tree, area: Rect, cells: &Cells) -> Result<Tree, Full> {
    let frame = target.square().child(3).aligned_around(area);
    let mut target = target.grown_to(store, frame.level)?;
    let source = cells.window(frame);
    let mut importer = Importer { store, area, done: FxHashMap::default() };
    for (quadrant, link) in tree::children(&source).iter().enumerate() {
        let square = frame.child(quadrant);
        let node = importer.import(link, target.node_at(importer.store, square), square)?;
        target = target.with_node_at(importer.store, square, node)?;
    }
    target.trimmed(store)
}

/// The part of a square that is wanted, in whole blocks.
fn wanted(square: Square, area: Rect) -> Option<Extent> {
    let [left, top, right, bottom] = square.overlap(area)?;
    let blocks = [left & !63, top & !63, right | 63, bottom | 63];
    let last = (square.side() - 1) as u64;
    Some(if blocks == [0, 0, last, last] { WHOLE } else { blocks })
}

struct Exporter<'a> {
    store: &'a NodeStore,
    area: Rect,
    done: FxHashMap<(NodeId, Extent), Link>,
}

impl Exporter<'_> {
    fn export(&mut self, id: NodeId, square: Square) -> Link {
        let key = (id, wanted(square, self.area).filter(|_| id != EMPTY)?);
        if let Some(done) = self.done.get(&key) {
            return done.clone();
        }
        let link = if square.level == BLOCK_LEVEL {
            let mut planes = vec![[0; 64]; self.store.plane_count()];
            self.paint(id, Square::default(), &mut planes);
            tree::leaf(planes)
        } else {
            let children = self.store.children(id);
            tree::inner(
                square.level,
                array::from_fn(|quadrant| self.export(children[quadrant], square.child(quadrant))),
            )
        };
        self.done.insert(key, link.clone());
        link
    }

    fn paint(&self, id: NodeId, part: Square, blocks: &mut [Block]) {
        if id == EMPTY {
            return;
        }
        if part.level > LEAF_LEVEL {
            for (quadrant, child) in self.store.children(id).into_iter().enumerate() {
                self.paint(child, part.child(quadrant), blocks);
            }
            return;
        }
        for (block, plane) in blocks.iter_mut().zip(&*self.store.planes(id)) {
            for (row, cells) in block[part.y as usize..].iter_mut().zip(leaf::rows(plane)) {
                *row |= cells << part.x;
            }
        }
    }
}

struct Importer<'a> {
    store: &'a mut NodeStore,
    area: Rect,
    done: FxHashMap<(usize, NodeId, Extent), NodeId>,
}

impl Importer<'_> {
    fn import(&mut self, link: &Link, old: NodeId, square: Square) -> Result<NodeId, Full> {
        let Some(part) = wanted(square, self.area) else { return Ok(old) };
        let old = if part == WHOLE { EMPTY } else { old };
        if link.is_none() && old == EMPTY {
            return Ok(EMPTY);
        }
        let key = (tree::identity(link), old, part);
        if let Some(&done) = self.done.get(&key) {
            return Ok(done);
        }
        let id = if square.level == BLOCK_LEVEL {
            self.import_part(tree::planes(link), Square::default())?
        } else {
            let mut children = self.store.children(old);
            for (quadrant, child) in children.iter_mut().enumerate() {
                *child = self.import(&tree::children(link)[quadrant], *child, square.child(quadrant))?;
            }
            self.store.join(children)?
        };
        self.done.insert(key, id);
        Ok(id)
    }

    fn import_part(&mut self, blocks: &[Block], part: Square) -> Result<NodeId, Full> {
        if part.level > LEAF_LEVEL {
            let mut children = [EMPTY; 4];
            for (quadrant, child) in children.iter_mut().enumerate() {
                *child = self.import_part(blocks, part.child(quadrant))?;
            }
            return self.store.join(children);
        }
        let mut planes = [leaf::BLANK; 8];
        for (plane, block) in planes.iter_mut().zip(blocks) {
            *plane = leaf::from_rows(|row| (block[part.y as usize + row] >> part.x) as u16);
        }
        self.store.leaf(&planes[..self.store.plane_count()])
    }
}
