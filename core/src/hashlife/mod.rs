//! The engine for long jumps on the unbounded plane: Gosper's HashLife. See `docs/architecture/engines.md`.

mod circuit_kernel;
mod convert;
mod inspect;
mod jump;
mod jump_length;
mod kernel;
mod leaf;
mod pressure;
mod room;
mod small_squares;
mod store;
mod table;
#[cfg(test)]
mod table_model;
#[cfg(test)]
mod tests;
mod tree;
mod tree_kernel;
mod upkeep;
mod workers;

/// What `table` is built from.
mod atomics {
    pub use std::sync::atomic::{AtomicU32, AtomicU64, AtomicUsize};

    pub use crate::engine::memory::{Packed, Zeroed, prefetch};
}

use std::hash::BuildHasher;
use std::time::{Duration, Instant};

use num_bigint::BigUint;
use rustc_hash::FxBuildHasher;

use self::jump::{Attempt, Base, Interruption, Jump, Tags};
use self::jump_length::JumpLength;
use self::kernel::Kernel;
use self::pressure::Pressure;
use self::room::Maintenance;
use self::small_squares::SmallSquares;
use self::store::{EMPTY, NO_RESULT, NodeId, NodeStore};
use self::tree::Tree;
use self::workers::Workers;
use crate::engine::{BUSY_PLACES, Engine, EngineKind, Raster, Summary};
use crate::life::{
    Cells, Counting, Edit, EngineError, GENERATION_LIMIT, Optimisation, Point, Properties, Rect, Region, Rule, Samples,
    Start, StateColours,
};
use crate::threads;

/// The most nodes in a batch, and the bytes of the budget that each needs for what waits on it.
const BATCH: u64 = 64;
const BYTES_A_BATCH_NODE: u64 = 64 << 10;
/// Other threads are woken only for work that could keep this many busy, going by at least this many results.
const WORTH_SHARING: f32 = 1.3;
const ENOUGH_TO_JUDGE: u64 = 2000;
/// One thread goes on alone for this long before that is judged again.
const ALONE: Duration = Duration::from_millis(10);
/// Finding the way back into an interrupted jump takes a while, so a large one gets at least this long each time.
const LEAST_ATTEMPT: Duration = Duration::from_millis(6);

pub struct HashLife {
    store: NodeStore,
    /// A second store, for a rule that is a decision tree.
    small: Option<SmallSquares>,
    tree: Tree,
    workers: Workers,
    threads: usize,
    /// How many threads the last work could have kept busy.
    width: f32,
    properties: Properties,
    tags: Tags,
    tints: inspect::Tints,
    /// What an interrupted jump needs in order to go on.
    pending: Vec<NodeId>,
    attempts: u32,
    maintenance: Option<Maintenance>,
    budget: u64,
    /// What the small squares leave of it.
    store_budget: u64,
    generation: u64,
    jump_length: JumpLength,
    pressure: Pressure,
}

fn no_kernel() -> EngineError {
    EngineError::Unsupported("HashLife does not run Larger than Life rules; use another engine".into())
}

impl HashLife {
    /// The error says why not.
    pub fn supports(rule: &Rule) -> Result<(), EngineError> {
        if !rule.topology().is_unbounded() {
            let reason =
                format!("HashLife runs only the unbounded plane, not a bounded grid ({rule}); use another engine");
            return Err(EngineError::Unsupported(reason));
        }
        if rule.properties().counting != Counting::Adjacent {
            return Err(no_kernel());
        }
        rule.logic(Optimisation::Quick).map(drop)
    }

    /// With no cells. `budget` is the most bytes that the engine may hold.
    pub fn new(rule: &Rule, budget: u64) -> Result<Self, EngineError> {
        Self::supports(rule)?;
        let logic = rule.logic(Optimisation::Quick)?;
        let new_kernel = Kernel::factory(&logic).ok_or_else(no_kernel)?;
        let mut engine = Self {
            store: NodeStore::new(rule.automaton().planes(), 0),
            small: SmallSquares::new(&logic),
            tree: Tree::empty_at(Default::default()),
            properties: rule.properties(),
            workers: Workers::new(new_kernel),
            threads: threads::budget(),
            width: 1.0,
            tags: Tags::default(),
            tints: Default::default(),
            pending: Vec::new(),
            attempts: 0,
            maintenance: None,
            budget,
            store_budget: budget,
            generation: 0,
            jump_length: JumpLength::default(),
            pressure: Pressure::default(),
        };
        engine.divide_budget(budget);
        Ok(engine)
    }

    /// How many generations the jump in hand covers, when `generations` are wanted.
    fn next_jump(&self, generations: u64) -> u64 {
        let longest = match self.tree.root {
            EMPTY => u64::MAX,
            _ if self.phase() != 0 => 1,
            _ => self.jump_length.next_jump(generations),
        };
        let longest = longest.min(GENERATION_LIMIT / u64::from(self.properties.reach));
        generations.min(longest).min(GENERATION_LIMIT.saturating_sub(self.generation))
    }

    /// Long jumps start from the rule's phase 0. From any other, single steps are taken first.
    fn phase(&self) -> usize {
        self.properties.phase(self.generation) as usize
    }

    fn population(&mut self) -> BigUint {
        inspect::population(&mut self.store, self.tree.root).into()
    }

    fn bounds(&self) -> Option<Rect> {
        inspect::bounds(&self.store, self.tree)
    }

    fn clipped(&self, within: Rect) -> Cells {
        convert::blocks_touching(&self.store, self.tree, within).clipped(within)
    }

    /// Replaces the blocks that `area` touches, in the present tree or in a `fresh` one.
    fn graft(&mut self, fresh: Option<Tree>, area: Rect, cells: &Cells) -> Result<(), EngineError> {
        self.finish_maintenance();
        self.pending.clear();
        let mut swept = false;
        loop {
            match convert::graft(&mut self.store, fresh.unwrap_or(self.tree), area, cells) {
                Ok(tree) => {
                    self.tree = tree;
                    return Ok(());
                }
                Err(_) if self.raise_limit() => {}
                Err(_) => {
                    self.compact();
                    if std::mem::replace(&mut swept, true) {
                        return Err(EngineError::MemoryBudget { budget: self.budget });
                    }
                }
            }
        }
    }

    fn samples(&mut self, region: &Region, colours: Option<&StateColours>) -> Samples {
        inspect::samples(&mut self.store, self.tree, region, colours, &mut self.tints)
    }

    /// Makes one jump, or some of the work for it, or some of the room for it.
    fn jump(&mut self, generations: u64, deadline: Option<Instant>) -> Result<(), EngineError> {
        if generations == 0 {
            return Err(EngineError::GenerationLimit);
        }
        if self.maintenance.is_some() {
            let Some(too_long) = self.do_maintenance(deadline) else { return Ok(()) };
            self.pending.clear();
            // What is left may be spread over tables of the wrong sizes.
            if too_long == 1 {
                self.compact();
            }
            return self.fall_short(too_long, EngineError::MemoryBudget { budget: self.budget });
        }
        let wanted = if self.width >= WORTH_SHARING { self.threads } else { 1 };
        let (outcome, results) =
            threads::in_parallel(wanted, |threads| self.attempt(generations, deadline, threads > 1));
        self.jump_length.worked(results);
        match outcome {
            Ok(tree) if inspect::is_within_limit(&self.store, tree) => {
                self.tree = tree;
                self.generation += generations;
                self.jump_length.landed(generations);
            }
            Ok(_) => return self.fall_short(generations, EngineError::CoordinateLimit),
            Err(Interruption::Deadline) => {}
            Err(Interruption::Full(table)) => self.make_room(table, generations, results > 0),
            Err(Interruption::SmallSquaresFull(table)) => self.make_room_for_small_squares(table),
        }
        Ok(())
    }

    fn fall_short(&mut self, generations: u64, obstacle: EngineError) -> Result<(), EngineError> {
        self.jump_length.fell_short(generations);
        if generations == 1 { Err(obstacle) } else { Ok(()) }
    }

    /// Also returns how many results were worked out.
    fn attempt(
        &mut self,
        generations: u64,
        deadline: Option<Instant>,
        is_shared: bool,
    ) -> (Result<Tree, Interruption>, u64) {
        // The recursion measures time by how far a change can travel.
        let generations = generations * u64::from(self.properties.reach);
        let padded = match self.tree.padded(&mut self.store, generations) {
            Ok(padded) => padded,
            Err(table) => return (Err(table.into()), 0),
        };
        let phase = self.phase();
        let least = if self.jump_length.results() >= ENOUGH_TO_JUDGE { LEAST_ATTEMPT } else { Duration::ZERO };
        let deadline = deadline.map(|end| end.max(Instant::now() + least));
        let alone = (!is_shared && self.threads > 1).then(|| Instant::now() + ALONE);
        let tags = self.tags.by_level(generations, phase, padded.level, &mut self.store);
        let small = self.small.as_mut().filter(|small| small.store.limit > 0);
        let small = small.and_then(|small| small.prepare(&self.store).then_some(&*small));
        let room = small.map_or(self.store.limit, |small| small.store.limit);
        self.workers.make_room_for(self.threads);
        self.attempts = (self.attempts + 1) % 0xffff;
        let attempt = Attempt {
            workers: &self.workers,
            is_shared,
            batch: (room / BYTES_A_BATCH_NODE / self.threads as u64).clamp(1, BATCH) as usize,
            claim: NO_RESULT + self.attempts,
            notes_use: self.store.bytes() > self.store.limit / 2,
            tags,
            phase,
            deadline: deadline.into_iter().chain(alone).min(),
            has_stopped: false.into(),
            pending: vec![padded.root].into(),
        };
        let (jump, mut root) = (
            Jump { attempt: &attempt, store: &self.store, base: small.map_or(Base::Kernel, Base::SmallSquares) },
            Vec::new(),
        );
        let outcome = attempt.workers.with_worker(|worker| {
            worker.share = 1.0;
            jump.advance(worker, &[padded.root], padded.level, generations, &mut root)
        });
        self.pending = attempt.pending.into_inner();
        self.pending.extend(root.iter().filter(|&&root| root < NO_RESULT));
        let workload = self.workers.take_workload();
        if workload.results >= ENOUGH_TO_JUDGE || outcome.is_ok() {
            self.width = (workload.results as f32 / workload.span.max(1.0)).min(workload.results as f32 / 500.0);
        }
        let trimmed = |()| Ok(Tree { root: root[0], level: padded.level - 1, ..padded }.trimmed(&mut self.store)?);
        (outcome.and_then(trimmed), workload.results)
    }
}

impl Engine for HashLife {
    fn kind(&self) -> EngineKind {
        EngineKind::HashLife
    }

    fn generation(&self) -> u64 {
        self.generation
    }

    fn bytes(&self) -> u64 {
        self.store.bytes() + self.small.as_ref().map_or(0, SmallSquares::bytes)
    }

    /// Gives up results, but never cells, to come within a lower budget.
    fn set_budget(&mut self, bytes: u64) {
        self.divide_budget(bytes);
        self.come_within_budget();
    }

    fn set_threads(&mut self, threads: usize) {
        self.threads = threads.max(1);
    }

    fn useful_threads(&self) -> usize {
        if self.width >= WORTH_SHARING { self.width.ceil() as usize } else { 1 }
    }

    fn work(&mut self, generations: u64, slice: Duration) -> Result<u64, EngineError> {
        let (start, deadline) = (self.generation, Instant::now().checked_add(slice));
        let mut left = generations;
        while left > 0 {
            match self.jump(self.next_jump(left), deadline) {
                Err(error) if self.generation == start => return Err(error),
                Err(_) => break,
                Ok(()) => left = generations - (self.generation - start),
            }
            if deadline.is_some_and(|end| Instant::now() >= end) {
                break;
            }
        }
        Ok(self.generation - start)
    }

    fn skip(&mut self, generations: u64) {
        self.generation += generations;
    }

    fn take_notice(&mut self) -> Option<String> {
        self.pressure.take_notice(self.budget)
    }

    fn generations_in_hand(&self, generations: u64) -> u64 {
        self.next_jump(generations)
    }

    fn snapshot_bytes(&self) -> Option<u64> {
        None
    }

    fn restore(&mut self, start: &Start) -> Result<(), EngineError> {
        let cells = start.cells()?;
        // Stored results only serve on the lattice that they were worked out on.
        let fresh = if self.store.is_empty() {
            Tree::empty_at(cells.square()).aligned_to(self.properties.space_period)
        } else {
            self.tree.emptied()
        };
        match cells.bounds() {
            Some(area) => self.graft(Some(fresh), area, &cells)?,
            None => self.tree = fresh,
        }
        (self.generation, self.jump_length) = (start.generation(), JumpLength::default());
        Ok(())
    }

    fn summary(&mut self) -> Result<Summary, EngineError> {
        let (population, bounds) = (self.population(), self.bounds());
        Ok(Summary { generation: self.generation, population, bounds, period: None })
    }

    fn fingerprint(&mut self) -> Result<u64, EngineError> {
        // Equal cells have the same root, until a collection gives its id to another.
        Ok(FxBuildHasher.hash_one((self.tree.root, self.tree.level, self.store.collections)))
    }

    fn cells(&mut self, within: Rect) -> Result<Cells, EngineError> {
        Ok(self.clipped(within))
    }

    fn edit(&mut self, edit: &Edit) -> Result<(), EngineError> {
        let Some(area) = edit.bounds() else { return Ok(()) };
        self.graft(None, area, &convert::blocks_touching(&self.store, self.tree, area).edited(edit))
    }

    fn anchor(&self) -> Point {
        self.tree.square().child(3).anchor()
    }

    fn raster(&mut self, region: &Region, colours: Option<&StateColours>) -> Result<Raster, EngineError> {
        Ok(Raster::Samples(self.samples(region, colours)))
    }

    /// What changes is not known, so this narrows the fullest parts down to their densest 256×256 cells.
    fn busy_places(&mut self) -> Result<Vec<Rect>, EngineError> {
        let mut places = Vec::from_iter(self.bounds());
        let mut wanted = BUSY_PLACES;
        while places.iter().any(|area| area.longer_side() > 256) {
            let fullest = |area: Rect| {
                let region = Region::covering(area, self.anchor(), 8, 32);
                let mut squares = Vec::from_iter(self.samples(&region, None).values.into_iter().enumerate());
                squares.sort_by(|a, b| b.1.total_cmp(&a.1));
                let occupied = squares.into_iter().take(wanted).take_while(|&(_, population)| population > 0.0);
                occupied.map(|(index, _)| region.square(index)).collect::<Vec<_>>()
            };
            (places, wanted) = (places.into_iter().flat_map(fullest).collect(), 1);
        }
        Ok(places)
    }
}
