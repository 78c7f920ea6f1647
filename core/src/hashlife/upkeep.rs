//! Collecting garbage and filling a grown index, a little at a time.
//!
//! Nothing moves, so cells can be read and drawn meanwhile. Nothing can be added until it is done.

use std::ops::Range;
use std::time::Instant;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::store::{EMPTY, Full, LEAF, NO_RESULT, NodeId, NodeStore, Span, UNKNOWN};
use crate::threads;

/// The places that a thread does between looks at the clock.
const BLOCK: usize = 1 << 14;

/// Results are kept until a table is this full.
const MOST_KEPT: f64 = 0.6;

#[derive(Clone, Copy)]
enum Pass {
    ClearIndex,
    Sweep,
    FillIndex,
}

pub struct Upkeep {
    /// The nodes that have yet to be asked whether their results are worth keeping: first whether they have been of
    /// use, and then whether the nodes are kept anyway.
    candidates: [Range<usize>; 2],
    /// The entries of each table that are live.
    counts: [usize; 2],
    /// Live, but yet to be looked into.
    waiting: Vec<NodeId>,
    /// A bit for each place of each table. Empty unless garbage is being collected.
    live: [Vec<u64>; 2],
    /// The next comes last.
    passes: Vec<(Pass, Full, Range<usize>)>,
}

impl Upkeep {
    pub fn after_growth(store: &NodeStore, table: Full) -> Self {
        let grown = &store.tables[table as usize];
        // It is clear already, but a fresh page that is read before it is written faults twice, and stops every core.
        let passes = vec![(Pass::FillIndex, table, 0..grown.end()), (Pass::ClearIndex, table, 0..grown.capacity())];
        Self { candidates: [0..0, 0..0], counts: [0; 2], waiting: Vec::new(), live: Default::default(), passes }
    }

    pub fn collection(store: &mut NodeStore, roots: impl IntoIterator<Item = NodeId>) -> Self {
        store.collections += 1;
        store.cursors = Default::default();
        store.tables.iter_mut().for_each(|table| table.start_again());
        let passes = [Full::Nodes, Full::Leaves].into_iter().flat_map(|which| {
            let table = &store.tables[which as usize];
            [(Pass::Sweep, which, 0..table.end()), (Pass::ClearIndex, which, 0..table.capacity())]
        });
        let live = store.tables.each_ref().map(|table| vec![0; table.end().div_ceil(64)]);
        let mut upkeep = Self {
            candidates: [(); 2].map(|()| 1..store.tables[0].end()),
            counts: [0; 2],
            waiting: Vec::new(),
            live,
            passes: passes.collect(),
        };
        roots.into_iter().chain([EMPTY]).for_each(|root| upkeep.mark(store, root));
        upkeep
    }

    /// The share of the fuller table that is live.
    pub fn crowding(&self, store: &NodeStore) -> f64 {
        let share = |table: usize| self.counts[table] as f64 / store.tables[table].capacity() as f64;
        share(0).max(share(1))
    }

    /// Returns whether it is done.
    pub fn proceed(&mut self, store: &NodeStore, threads: usize, deadline: Option<Instant>) -> bool {
        loop {
            if !self.waiting.is_empty() {
                for _ in 0..BLOCK / 64 {
                    if !self.look_into_some(store) {
                        break;
                    }
                }
            } else if let Some(round) = self.candidates.iter().position(|places| !places.is_empty()) {
                self.keep_some_results(store, round);
            } else if let Some((pass, table, places)) = self.passes.pop() {
                let middle = places.end.min(places.start + 4 * BLOCK * threads);
                self.passes.extend((middle < places.end).then_some((pass, table, middle..places.end)));
                let blocks: Vec<_> =
                    (places.start..middle).step_by(BLOCK).map(|start| start..middle.min(start + BLOCK)).collect();
                let run = |block| self.run(store, pass, table, block);
                let wanted = if blocks.len() > 1 { threads } else { 1 };
                threads::in_parallel(wanted, |threads| match threads {
                    1 => blocks.into_iter().for_each(run),
                    _ => blocks.into_par_iter().for_each(run),
                });
            }
            let is_done = self.waiting.is_empty() && self.passes.is_empty();
            if is_done || deadline.is_some_and(|end| Instant::now() >= end) {
                return is_done;
            }
        }
    }

    fn is_live(&self, id: NodeId) -> bool {
        id < NO_RESULT && self.live[(id >> 31) as usize][(id & !LEAF) as usize / 64] >> (id % 64) & 1 == 1
    }

    fn mark(&mut self, store: &NodeStore, id: NodeId) {
        if id < NO_RESULT && !self.is_live(id) {
            self.live[(id >> 31) as usize][(id & !LEAF) as usize / 64] |= 1 << (id % 64);
            self.counts[(id >> 31) as usize] += 1;
            if id & LEAF == 0 {
                store.prefetch_node(id);
                self.waiting.push(id);
            }
        }
    }

    /// Several at a time, so that their waits for memory overlap. Says whether there are more.
    fn look_into_some(&mut self, store: &NodeStore) -> bool {
        for id in self.waiting.split_off(self.waiting.len().saturating_sub(64)) {
            store.children(id).into_iter().for_each(|child| self.mark(store, child));
        }
        !self.waiting.is_empty()
    }

    fn keep_some_results(&mut self, store: &NodeStore, round: usize) {
        let places = &mut self.candidates[round];
        let some = places.start..places.end.min(places.start + (store.tables[0].capacity() / 256).clamp(1, BLOCK));
        places.start = some.end;
        if self.crowding(store) >= MOST_KEPT {
            self.candidates = [0..0, 0..0];
            return;
        }
        for id in some.map(|place| place as NodeId) {
            let is_worth_keeping = if round == 0 { store.node(id).was_used() } else { self.is_live(id) };
            if is_worth_keeping {
                self.mark(store, id);
                self.mark(store, store.node(id).result(Span::Full));
            }
        }
    }

    fn run(&self, store: &NodeStore, pass: Pass, which: Full, places: Range<usize>) {
        let table = &store.tables[which as usize];
        match pass {
            Pass::ClearIndex => table.clear_index(places),
            Pass::FillIndex => store.fill_index(which, places),
            Pass::Sweep => {
                for place in places.clone().map(|place| place as NodeId) {
                    if !self.is_live(if which == Full::Leaves { place | LEAF } else { place }) {
                        table.free(place);
                    } else if which == Full::Nodes {
                        store
                            .node(place)
                            .change_results(|result, _| if self.is_live(result) { result } else { UNKNOWN });
                    }
                }
                store.fill_index(which, places);
            }
        }
    }
}

/// A store of just what `roots` lead to, with the results among that, which gives back all other room. The roots get
/// their new ids. Unlike a collection, this takes only as long as they are large.
pub fn compacted(old: &NodeStore, roots: &mut [NodeId]) -> Option<NodeStore> {
    fn copy(
        old: &NodeStore,
        new: &mut NodeStore,
        id: NodeId,
        done: &mut FxHashMap<NodeId, NodeId>,
    ) -> Result<NodeId, Full> {
        if let Some(&copy) = done.get(&id) {
            return Ok(copy);
        }
        let copied = if id & LEAF != 0 {
            new.leaf(&old.planes(id))?
        } else {
            let mut children = old.children(id);
            for child in &mut children {
                *child = copy(old, new, *child, done)?;
            }
            new.join(children)?
        };
        done.insert(id, copied);
        Ok(copied)
    }
    let (mut new, mut done) = (NodeStore::new(old.plane_count(), old.limit), FxHashMap::from_iter([(EMPTY, EMPTY)]));
    let copies: Vec<_> = roots.iter().map(|&root| copy(old, &mut new, root, &mut done).ok()).collect::<Option<_>>()?;
    for (&from, &to) in done.iter().filter(|&(&from, _)| from != EMPTY && from & LEAF == 0) {
        new.node(to).copy_results(old.node(from));
        new.node(to).change_results(|result, _| done.get(&result).copied().unwrap_or(UNKNOWN));
    }
    roots.copy_from_slice(&copies);
    new.collections = old.collections + 1;
    Some(new)
}
