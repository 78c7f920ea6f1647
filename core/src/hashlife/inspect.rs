//! Counting, measuring and sampling a tree.

use rustc_hash::FxHashMap;

use super::leaf::{self, LEAF_LEVEL};
use super::store::{EMPTY, NodeId, NodeStore};
use super::tree::Tree;
use crate::life::tree::Square;
use crate::life::{COORDINATE_LIMIT, Rect, Region, Sampler, Samples, StateColours, Tint};

/// Within the coordinate limit there are fewer than 2^127 cells.
pub fn population(store: &mut NodeStore, root: NodeId) -> u128 {
    fn count(store: &mut NodeStore, id: NodeId, done: &mut FxHashMap<NodeId, u128>) -> u128 {
        let rough = store.rough_population(id);
        if rough < (1 << f32::MANTISSA_DIGITS) as f32 {
            return rough as u128;
        }
        if let Some(&exact) = done.get(&id) {
            return exact;
        }
        let exact = store.children(id).map(|child| count(store, child, done)).iter().sum();
        done.insert(id, exact);
        exact
    }
    count(store, root, &mut FxHashMap::default())
}

pub fn bounds(store: &NodeStore, tree: Tree) -> Option<Rect> {
    let [left, top, right, bottom] = sides(store, tree)?.map(|side| side as i64);
    Some(Rect { left, top, right, bottom })
}

pub fn is_within_limit(store: &NodeStore, tree: Tree) -> bool {
    let allowed = |sides: [i128; 4]| sides.iter().all(|side| side.abs() <= COORDINATE_LIMIT.into());
    let root @ Square { x, y, .. } = tree.square();
    allowed([x, y, x + root.side(), y + root.side()]) || sides(store, tree).is_none_or(allowed)
}

/// Left, top, right and bottom.
fn sides(store: &NodeStore, tree: Tree) -> Option<[i128; 4]> {
    let root @ Square { x, y, .. } = tree.square();
    let last = root.side() - 1;
    let margin = |outer, in_leaf| margin(store, tree, outer, in_leaf);
    Some([
        x + margin([0, 2], |rows| rows.iter().map(|row| row.trailing_zeros() as usize).min())?,
        y + margin([0, 1], |rows| rows.iter().position(|&row| row != 0))?,
        x + last - margin([1, 3], |rows| rows.iter().map(|&row| (row as u16).leading_zeros() as usize).min())?,
        y + last - margin([2, 3], |rows| rows.iter().rev().position(|&row| row != 0))?,
    ])
}

/// The distance from one side of the root to the nearest cell, following only the nodes that are nearest that side.
/// `outer` names the two quadrants on that side.
fn margin(store: &NodeStore, tree: Tree, outer: [usize; 2], in_leaf: fn([u64; 16]) -> Option<usize>) -> Option<i128> {
    let (mut nearest, mut margin) = (vec![tree.root], 0);
    for level in (LEAF_LEVEL..tree.level).rev() {
        let occupied = |quadrants: [usize; 2]| -> Vec<NodeId> {
            let children = nearest.iter().flat_map(|&id| quadrants.map(|quadrant| store.children(id)[quadrant]));
            children.filter(|&child| child != EMPTY).collect()
        };
        let mut next = occupied(outer);
        if next.is_empty() {
            next = occupied(outer.map(|quadrant| 3 - quadrant));
            margin += 1 << level;
        }
        next.sort_unstable();
        next.dedup();
        nearest = next;
    }
    Some(
        margin
            + nearest.iter().filter_map(|&id| in_leaf(leaf::rows(&leaf::occupied(&store.planes(id))))).min()? as i128,
    )
}

/// The blended colour of the nodes that have been seen from afar.
#[derive(Default)]
pub struct Tints {
    known: FxHashMap<NodeId, [u8; 3]>,
    /// The colours, and the number of collections, that they hold for.
    basis: Option<(Box<StateColours>, u64)>,
}

impl Tints {
    const MOST: usize = 1 << 21;

    fn renew(&mut self, store: &NodeStore, colours: &StateColours) {
        let basis = Some((Box::new(*colours), store.collections));
        if self.basis != basis || self.known.len() > Self::MOST {
            *self = Self { known: FxHashMap::default(), basis };
        }
    }

    fn of(&mut self, store: &mut NodeStore, id: NodeId, level: u32, colours: &StateColours) -> [u8; 3] {
        if let Some(&known) = self.known.get(&id) {
            return known;
        }
        let colour = if level == LEAF_LEVEL {
            Tint::of_square(&store.planes(id).iter().map(leaf::rows).collect::<Vec<_>>(), [0, 0], 16, colours)
        } else {
            let mut tint = Tint::default();
            for child in store.children(id).into_iter().filter(|&child| child != EMPTY) {
                tint.add(
                    self.of(store, child, level - 1, colours),
                    store.rough_population(child) / store.rough_population(id),
                );
            }
            tint.colour()
        };
        self.known.insert(id, colour);
        colour
    }
}

pub fn samples(
    store: &mut NodeStore,
    tree: Tree,
    region: &Region,
    colours: Option<&StateColours>,
    tints: &mut Tints,
) -> Samples {
    fn sample_children(store: &mut NodeStore, id: NodeId, parent: Square, sampler: &mut Sampler, tints: &mut Tints) {
        for (quadrant, child) in store.children(id).into_iter().enumerate() {
            let square = parent.child(quadrant);
            if child == EMPTY || !sampler.sees(square) {
                continue;
            }
            if square.level <= sampler.level() {
                let tint = sampler.colours.map(|colours| tints.of(store, child, square.level, colours));
                sampler.add_population(square, store.rough_population(child), tint);
            } else if square.level > LEAF_LEVEL {
                sample_children(store, child, square, sampler, tints);
            } else if store.plane_count() == 1 {
                sampler.add_rows(square, &[leaf::rows(&store.plane(child, 0))]);
            } else {
                sampler.add_rows(square, &store.planes(child).iter().map(leaf::rows).collect::<Vec<_>>());
            }
        }
    }
    colours.iter().for_each(|colours| tints.renew(store, colours));
    let mut sampler = Sampler::new(region, colours);
    sample_children(store, tree.root, tree.square(), &mut sampler, tints);
    sampler.finish()
}
