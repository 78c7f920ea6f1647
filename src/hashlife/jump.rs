//! Gosper's recursion, for any number of generations in one pass.
//!
//! A node's result is its middle half, up to a quarter of its side later. It comes from two stages, each of up to half
//! that many generations: nine overlapping children first, then the four squares that their results make up.
//! The first stage takes as many generations as it can, so a jump of n asks each level for just two things: the full
//! result, and n modulo the full count. A node has room for both, and a change of step keeps every full result.

use std::hint::select_unpredictable;
use std::time::Instant;

use rustc_hash::FxHashMap;

use super::kernel::Kernel;
use super::leaf::LEAF_LEVEL;
use super::store::{EMPTY, Full, Id, Store, UNKNOWN};

/// How many results are worked out between looks at the clock: a millisecond's worth under the slowest rules.
const RESULTS_PER_LOOK: u64 = 256;

/// Bounds the memory that tags take.
const MOST_TAGS: usize = 1 << 14;

/// Why a jump stopped short. Its finished parts are in the store, so the same jump goes on from there.
pub enum Interruption {
    Deadline,
    Full,
}

impl From<Full> for Interruption {
    fn from(_: Full) -> Self {
        Self::Full
    }
}

/// Short names for the generation counts, and parities, of partial results.
#[derive(Default)]
pub struct Tags(FxHashMap<(u64, bool), u32>);

impl Tags {
    /// The tag that a jump of `generations` uses at each level.
    pub fn by_level(&mut self, generations: u64, is_odd: bool, top_level: u32, store: &mut Store) -> Vec<u32> {
        if self.0.len() > MOST_TAGS {
            self.0.clear();
            store.forget_partial_results();
        }
        let tag = |level: u32| {
            let unused = self.0.len() as u32;
            *self
                .0
                .entry((generations & 1u64.unbounded_shl(level.saturating_sub(2)).wrapping_sub(1), is_odd))
                .or_insert(unused)
        };
        (0..=top_level).map(tag).collect()
    }
}

pub struct Jump<'a> {
    pub store: &'a mut Store,
    pub kernel: &'a mut Kernel,
    /// The nodes that unfinished results are waiting on, which garbage collection must spare.
    pub pending: &'a mut Vec<Id>,
    pub tags: Vec<u32>,
    /// It is one generation, from an odd one, under a rule that cares.
    pub is_odd: bool,
    pub deadline: Option<Instant>,
    /// How many results have been worked out.
    pub results: u64,
}

impl Jump<'_> {
    /// The middle half of a node after `generations`, which is from 1 to a quarter of its side.
    #[inline(always)]
    pub fn result(&mut self, id: Id, level: u32, generations: u64) -> Result<Id, Interruption> {
        match self.known(id, level, generations) {
            UNKNOWN => self.work_out(id, level, generations),
            known => Ok(known),
        }
    }

    #[inline(always)]
    fn known(&self, id: Id, level: u32, generations: u64) -> Id {
        let node = self.store.node(id);
        if is_full(level, generations) {
            return node.result;
        }
        let partial = select_unpredictable(node.partial_tag == self.tags[level as usize], node.partial_result, UNKNOWN);
        select_unpredictable(id == EMPTY, EMPTY, partial)
    }

    fn work_out(&mut self, id: Id, level: u32, generations: u64) -> Result<Id, Interruption> {
        let children = self.store.children(id);
        let result = if level == LEAF_LEVEL + 1 {
            self.kernel.step(self.store, children, generations as u32, self.is_odd)?
        } else {
            self.step_nodes(children, level - 1, generations)?
        };
        let node = self.store.node_mut(id);
        if is_full(level, generations) {
            node.result = result;
        } else {
            (node.partial_result, node.partial_tag) = (result, self.tags[level as usize]);
        }
        self.results += 1;
        if self.results.is_multiple_of(RESULTS_PER_LOOK) && self.deadline.is_some_and(|end| Instant::now() >= end) {
            self.pending.push(result);
            return Err(Interruption::Deadline);
        }
        Ok(result)
    }

    /// The result of the square whose children, of this level, are given.
    #[inline(always)]
    pub fn step_nodes(&mut self, children: [Id; 4], level: u32, generations: u64) -> Result<Id, Interruption> {
        let first = if level - 2 < 64 { generations.min(1 << (level - 2)) } else { generations };
        let second = generations - first;
        let [nw, ne, sw, se] = children;
        let [north, west, centre, east, south] = self.store.join_all(self.overlaps(children))?;
        let before = [nw, north, ne, west, centre, east, sw, south, se];
        let nine = self.advance_all(before, level, first)?;
        self.second_stage(nine, level, second).inspect_err(|_| self.spare(&[&before, &nine]))
    }

    /// The children of the five squares that lie across the borders between `quadrants`.
    #[inline(always)]
    fn overlaps(&self, [nw, ne, sw, se]: [Id; 4]) -> [[Id; 4]; 5] {
        let store = &*self.store;
        let (a, b, c, d) = (store.children(nw), store.children(ne), store.children(sw), store.children(se));
        [
            [a[1], b[0], a[3], b[2]],
            [a[2], a[3], c[0], c[1]],
            [a[3], b[2], c[1], d[0]],
            [b[2], b[3], d[0], d[1]],
            [c[1], d[0], c[3], d[2]],
        ]
    }

    #[inline(always)]
    fn second_stage(&mut self, nine: [Id; 9], level: u32, generations: u64) -> Result<Id, Interruption> {
        let square = |corner: usize| [nine[corner], nine[corner + 1], nine[corner + 3], nine[corner + 4]];
        let squares = [square(0), square(1), square(3), square(4)];
        let (mut before, mut four) = ([EMPTY; 4], [EMPTY; 4]);
        if generations == 0 {
            for (middle, square) in four.iter_mut().zip(squares) {
                *middle = self.store.middle(square)?;
            }
        } else {
            before = self.store.join_all(squares)?;
            four = self.advance_all(before, level, generations)?;
        }
        Ok(self.store.join(four).inspect_err(|_| self.spare(&[&before, &four]))?)
    }

    /// Each node's result. Most are known, but which is hard to predict, so they are all read before any is judged.
    #[inline(always)]
    fn advance_all<const N: usize>(
        &mut self,
        ids: [Id; N],
        level: u32,
        generations: u64,
    ) -> Result<[Id; N], Interruption> {
        let (mut results, mut unknown) = ([EMPTY; N], 0_u32);
        for at in 0..N {
            results[at] = self.known(ids[at], level, generations);
            unknown |= u32::from(results[at] == UNKNOWN) << at;
        }
        while unknown != 0 {
            let at = unknown.trailing_zeros() as usize;
            unknown &= unknown - 1;
            if unknown != 0 && level > LEAF_LEVEL + 1 {
                let next = self.store.children(ids[unknown.trailing_zeros() as usize]);
                self.overlaps(next).into_iter().for_each(|children| self.store.prefetch(children));
            }
            results[at] = self.result(ids[at], level, generations).inspect_err(|_| self.spare(&[&ids, &results]))?;
        }
        Ok(results)
    }

    #[cold]
    fn spare(&mut self, ids: &[&[Id]]) {
        self.pending.extend(ids.iter().copied().flatten().filter(|&&id| id != UNKNOWN));
    }
}

#[inline(always)]
fn is_full(level: u32, generations: u64) -> bool {
    generations == 1u64.unbounded_shl(level - 2)
}
