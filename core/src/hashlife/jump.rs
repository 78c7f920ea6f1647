//! Gosper's recursion, for any number of generations in one pass, and for many nodes at once.
//!
//! A node's result is its middle half, up to a quarter of its side later. It comes from two stages, each of up to half
//! that many generations: nine overlapping children first, then the four squares that their results make up.
//! The first stage takes as many generations as it can, so a jump of n asks each level for just two things: the full
//! result, and n modulo the full count. A node has room for both, and a change of step keeps every full result.
//!
//! One node at a time, each lookup would wait for the one before it. So each stage is done for a batch of nodes, and
//! what they all lack makes the batches of the next level down. Those are also what threads share.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::leaf::LEAF_LEVEL;
use super::small_squares::{self, SmallSquares};
use super::store::{Full, NO_RESULT, NodeId, NodeStore, Span};
use super::workers::{Worker, Workers};

/// How many results are worked out between looks at the clock: a millisecond's worth under the slowest rules.
const RESULTS_PER_LOOK: u64 = 256;

/// Bounds the memory that tags take.
const MOST_TAGS: usize = 1 << 14;

/// Why a jump stopped short. Its finished parts are in the store, so the same jump goes on from there.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Interruption {
    Deadline,
    Full(Full),
    SmallSquaresFull(Full),
}

impl From<Full> for Interruption {
    fn from(table: Full) -> Self {
        Self::Full(table)
    }
}

/// Short names for the generation counts, and phases, of partial results. None is 0.
#[derive(Default)]
pub struct Tags(FxHashMap<(u64, usize), u32>);

impl Tags {
    /// The tag that a jump of `generations` uses at each level.
    pub fn by_level(&mut self, generations: u64, phase: usize, top_level: u32, store: &mut NodeStore) -> Vec<u32> {
        if self.0.len() > MOST_TAGS {
            self.0.clear();
            store.forget_partial_results();
        }
        let tag = |level: u32| {
            let unused = self.0.len() as u32 + 1;
            *self
                .0
                .entry((generations & 1u64.unbounded_shl(level.saturating_sub(2)).wrapping_sub(1), phase))
                .or_insert(unused)
        };
        (0..=top_level).map(tag).collect()
    }
}

/// What the threads of one attempt at a jump have in common.
pub struct Attempt<'a> {
    pub workers: &'a Workers,
    /// It runs in a pool of threads.
    pub is_shared: bool,
    /// The most nodes in a batch.
    pub batch: usize,
    /// Stands in the place of a result that this attempt has put in a batch.
    pub claim: NodeId,
    /// A collection is near, which will want to know which results are of use.
    pub notes_use: bool,
    pub tags: Vec<u32>,
    /// The rule's phase at the start. Unless it is 0, the jump is of one generation.
    pub phase: usize,
    pub deadline: Option<Instant>,
    pub has_stopped: AtomicBool,
    /// The nodes that unfinished results are waiting on, which garbage collection must spare.
    pub pending: Mutex<Vec<NodeId>>,
}

/// What lies below a store's smallest nodes.
#[derive(Clone, Copy)]
pub enum Base<'a> {
    Kernel,
    SmallSquares(&'a SmallSquares),
    /// This is the store of those.
    Cells(&'a SmallSquares),
}

#[derive(Clone, Copy)]
pub struct Jump<'a> {
    pub attempt: &'a Attempt<'a>,
    pub store: &'a NodeStore,
    pub base: Base<'a>,
}

type Outcome = Result<(), Interruption>;

impl Jump<'_> {
    /// Which of a worker's cursors are for this store.
    #[inline(always)]
    fn store_index(&self) -> usize {
        matches!(self.base, Base::Cells(_)).into()
    }

    #[inline(always)]
    fn span(&self, level: u32, generations: u64) -> Span {
        if generations == 1u64.unbounded_shl(level - 2) {
            Span::Full
        } else {
            Span::Partial(self.attempt.tags[level as usize])
        }
    }

    /// Fills `results` with the middle half of each node after `generations`, which is from 1 to a quarter of its side.
    #[inline(always)]
    pub fn advance(
        &self,
        worker: &mut Worker,
        ids: &[NodeId],
        level: u32,
        generations: u64,
        results: &mut Vec<NodeId>,
    ) -> Outcome {
        let highest = self.store.results(ids, self.span(level, generations), results);
        if self.attempt.notes_use && self.store_index() == 0 {
            ids.iter().for_each(|&id| self.store.node(id).note_use());
        }
        if highest < NO_RESULT { Ok(()) } else { self.fill_in(worker, ids, level, generations, results) }
    }

    /// What another batch has claimed is left until last. If it is still missing then, it is worked out here too, so
    /// no thread ever waits for a claim.
    fn fill_in(
        &self,
        worker: &mut Worker,
        ids: &[NodeId],
        level: u32,
        generations: u64,
        results: &mut [NodeId],
    ) -> Outcome {
        let (span, mut missing, mut wanted) = (self.span(level, generations), worker.list(), worker.list());
        // Which are missing is hard to predict, so they are listed with no branch.
        missing.resize(ids.len() + 1, 0);
        let count = (0..).zip(&*results).fold(0, |count, (at, &result)| {
            missing[count] = at;
            count + usize::from(result >= NO_RESULT)
        });
        missing.truncate(count);
        for id in missing.iter().map(|&at| ids[at as usize]) {
            let node = self.store.node(id);
            if node.result(span) >= NO_RESULT && node.result(span) != self.attempt.claim {
                node.set_result(span, self.attempt.claim);
                wanted.push(id);
            }
        }
        let mut outcome = Ok(());
        while !missing.is_empty() && outcome.is_ok() {
            outcome = self.work_out_all(worker, &wanted, level, generations);
            missing.retain(|&at| {
                results[at as usize] = self.store.node(ids[at as usize]).result(span);
                results[at as usize] >= NO_RESULT
            });
            wanted.clear();
            wanted.extend(missing.iter().map(|&at| ids[at as usize]));
            wanted.sort_unstable();
            wanted.dedup();
        }
        worker.recycle(missing);
        worker.recycle(wanted);
        outcome
    }

    fn work_out_all(&self, worker: &mut Worker, ids: &[NodeId], level: u32, generations: u64) -> Outcome {
        if ids.len() <= self.attempt.batch {
            return self.work_out(worker, ids, level, generations);
        }
        let (first, second) = ids.split_at(ids.len() / 2);
        let share = worker.share;
        let half = |worker: &mut Worker, ids: &[NodeId]| {
            worker.share = share / 2.0;
            self.work_out_all(worker, ids, level, generations)
        };
        let (outcome, stolen) = if self.attempt.is_shared {
            let elsewhere = || self.attempt.workers.with_worker(|worker| half(worker, second));
            rayon::join_context(|_| half(worker, first), |context| context.migrated().then(elsewhere))
        } else {
            (half(worker, first), None)
        };
        let outcome = match (outcome, stolen) {
            (Ok(()), None) => half(worker, second),
            (Ok(()) | Err(Interruption::Deadline), Some(Err(other))) => Err(other),
            (outcome, _) => outcome,
        };
        worker.share = share;
        outcome
    }

    fn work_out(&self, worker: &mut Worker, all: &[NodeId], level: u32, generations: u64) -> Outcome {
        let (store, span) = (self.store, self.span(level, generations));
        let (mut ids, mut children, mut results) = (worker.list(), worker.list(), worker.list());
        // Another batch may have got to some first.
        for &id in all.iter().filter(|&&id| store.node(id).result(span) >= NO_RESULT) {
            ids.push(id);
            children.extend(store.children(id));
        }
        let outcome = if level == LEAF_LEVEL + 1 {
            self.step_leaves(worker, &children, generations as u32, &mut results)
        } else {
            self.step_nodes(worker, &children, level - 1, generations, &mut results)
        };
        let outcome = outcome.and_then(|()| {
            ids.iter().zip(&results).for_each(|(&id, &result)| store.node(id).set_result(span, result));
            self.note_workload(worker, ids.len())
        });
        [ids, children, results].into_iter().for_each(|list| worker.recycle(list));
        outcome.inspect_err(|_| self.attempt.has_stopped.store(true, Relaxed))
    }

    #[inline(always)]
    fn note_workload(&self, worker: &mut Worker, results: usize) -> Outcome {
        worker.workload.results += results as u64;
        worker.workload.span += results as f32 * worker.share;
        // A batch of small squares has nothing to show until it is done.
        if self.store_index() == 0 && worker.workload.results >= worker.looked_at + RESULTS_PER_LOOK {
            worker.looked_at = worker.workload.results;
            if self.attempt.has_stopped.load(Relaxed) || self.attempt.deadline.is_some_and(|end| Instant::now() >= end)
            {
                return Err(Interruption::Deadline);
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn step_leaves(
        &self,
        worker: &mut Worker,
        leaves: &[NodeId],
        generations: u32,
        results: &mut Vec<NodeId>,
    ) -> Outcome {
        if let Base::SmallSquares(small) = self.base
            && generations == 8
        {
            return self.step_in_small_squares(small, worker, leaves, results);
        }
        leaves.iter().for_each(|&leaf| self.store.prefetch_leaf(leaf));
        worker.planes.clear();
        for &four in leaves.as_chunks::<4>().0 {
            match self.base {
                Base::Cells(small) => worker.planes.push(small.cells.step(self.store, four)),
                _ => worker.kernel.step(self.store, four, generations, self.attempt.phase, &mut worker.planes),
            }
        }
        Ok(self.store.leaves(&mut worker.cursors[self.store_index()], &worker.planes, results)?)
    }

    /// Fills `results` with the middle leaf of each four, eight generations later.
    fn step_in_small_squares(
        &self,
        small: &SmallSquares,
        worker: &mut Worker,
        leaves: &[NodeId],
        results: &mut Vec<NodeId>,
    ) -> Outcome {
        let jump = Jump { attempt: self.attempt, store: &small.store, base: Base::Cells(small) };
        let (mut squares, mut later) = (worker.list(), worker.list());
        small.squares_of(self.store, worker, leaves, &mut squares).map_err(Interruption::SmallSquaresFull)?;
        let level = small_squares::LEVEL;
        jump.step_nodes(worker, &squares, level, 1 << (level - 1), &mut later).map_err(|why| match why {
            Interruption::Full(table) => Interruption::SmallSquaresFull(table),
            other => other,
        })?;
        small.leaves_of(self.store, worker, &later, results)?;
        [squares, later].into_iter().for_each(|list| worker.recycle(list));
        Ok(())
    }

    /// Fills `results` for the squares whose children, of this level, are given four by four.
    fn step_nodes(
        &self,
        worker: &mut Worker,
        children: &[NodeId],
        level: u32,
        generations: u64,
        results: &mut Vec<NodeId>,
    ) -> Outcome {
        let mut lists = [worker.list(), worker.list(), worker.list(), worker.list(), worker.list()];
        let outcome = self.both_stages(worker, children, level, generations, &mut lists, results);
        if outcome.is_err() && self.store_index() == 0 {
            self.attempt.pending.lock().extend(lists[1..].iter().flatten().filter(|&&id| id < NO_RESULT));
        }
        lists.into_iter().for_each(|list| worker.recycle(list));
        outcome
    }

    #[inline(always)]
    fn both_stages(
        &self,
        worker: &mut Worker,
        children: &[NodeId],
        level: u32,
        generations: u64,
        [keys, before, nines, between, fours]: &mut [Vec<NodeId>; 5],
        results: &mut Vec<NodeId>,
    ) -> Outcome {
        let (store, own) = (self.store, self.store_index());
        let first = if level - 2 < 64 { generations.min(1 << (level - 2)) } else { generations };
        children.iter().for_each(|&child| store.prefetch_node(child));
        for &[nw, ne, sw, se] in children.as_chunks::<4>().0 {
            let (a, b, c, d) = (store.children(nw), store.children(ne), store.children(sw), store.children(se));
            let across_borders = [
                [a[1], b[0], a[3], b[2]],
                [a[2], a[3], c[0], c[1]],
                [a[3], b[2], c[1], d[0]],
                [b[2], b[3], d[0], d[1]],
                [c[1], d[0], c[3], d[2]],
            ];
            keys.extend_from_slice(across_borders.as_flattened());
        }
        store.join_all(&mut worker.cursors[own], keys, between)?;
        for (&[nw, ne, sw, se], &[north, west, centre, east, south]) in
            children.as_chunks().0.iter().zip(between.as_chunks().0)
        {
            before.extend_from_slice(&[nw, north, ne, west, centre, east, sw, south, se]);
        }
        self.advance(worker, before, level, first, nines)?;

        keys.clear();
        between.clear();
        for nine in nines.as_chunks::<9>().0 {
            let square = |corner: usize| [nine[corner], nine[corner + 1], nine[corner + 3], nine[corner + 4]];
            keys.extend_from_slice([square(0), square(1), square(3), square(4)].as_flattened());
        }
        if generations > first {
            store.join_all(&mut worker.cursors[own], keys, between)?;
            self.advance(worker, between, level, generations - first, fours)?;
        } else if level == LEAF_LEVEL + 1 {
            worker.planes.clear();
            keys.as_chunks().0.iter().for_each(|&square| store.middle_planes(square, &mut worker.planes));
            store.leaves(&mut worker.cursors[own], &worker.planes, fours)?;
        } else {
            nines.iter().for_each(|&id| store.prefetch_node(id));
            keys.as_chunks_mut().0.iter_mut().for_each(|square| *square = store.middle_children(*square));
            store.join_all(&mut worker.cursors[own], keys, fours)?;
        }
        Ok(store.join_all(&mut worker.cursors[own], fours, results)?)
    }
}
