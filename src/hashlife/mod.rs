//! The engine for long jumps on the unbounded plane: Gosper's HashLife. See `docs/engines.md`.

mod circuit_kernel;
mod convert;
mod index;
mod inspect;
mod jump;
mod jump_length;
mod kernel;
mod leaf;
mod small_squares;
mod store;
#[cfg(test)]
mod tests;
mod tree;
mod tree_kernel;

use std::hash::BuildHasher;
use std::time::{Duration, Instant};

use num_bigint::BigUint;
use rustc_hash::FxBuildHasher;

use self::jump::{Interruption, Jump, Tags};
use self::jump_length::JumpLength;
use self::kernel::Kernel;
use self::store::{EMPTY, Full, Id, Keep, Store};
use self::tree::Tree;
use crate::engine::{BUSY_PLACES, Engine, EngineKind, Raster, Summary};
use crate::life::{
    Cells, Edit, Effort, EngineError, GENERATION_LIMIT, Point, Rect, Region, Rule, Samples, Start, StateColours,
};

/// Garbage is first collected at this size, however large the budget: most runs gain nothing from more.
const FIRST_LIMIT: u64 = 320 << 20;

pub struct HashLife {
    store: Store,
    tree: Tree,
    kernel: Kernel,
    tags: Tags,
    tints: inspect::Tints,
    /// What an interrupted jump needs in order to go on.
    pending: Vec<Id>,
    budget: u64,
    /// What the kernel leaves of it.
    store_budget: u64,
    generation: u64,
    jump_length: JumpLength,
}

impl HashLife {
    /// With no cells. `budget` is the most bytes that the engine may hold.
    pub fn new(rule: &Rule, budget: u64) -> Result<Self, EngineError> {
        Self::supports(rule)?;
        let mut kernel = Kernel::new(&*rule.logic(Effort::Quick)?);
        let store_budget = kernel.take_share(budget);
        Ok(Self {
            store: Store::new(rule.automaton().planes(), store_budget.min(FIRST_LIMIT)),
            tree: Tree::empty_at(Default::default()),
            kernel,
            tags: Tags::default(),
            tints: Default::default(),
            pending: Vec::new(),
            budget,
            store_budget,
            generation: 0,
            jump_length: JumpLength::default(),
        })
    }

    /// How many generations the jump in hand covers, when `generations` are wanted.
    fn next_jump(&self, generations: u64) -> u64 {
        let longest = match self.tree.root {
            EMPTY => u64::MAX,
            _ if self.is_odd() => 1,
            _ => self.jump_length.longest_jump(),
        };
        generations.min(longest).min(GENERATION_LIMIT.saturating_sub(self.generation))
    }

    /// Results are stored for even generations, where that matters. An odd one takes a single step first.
    fn is_odd(&self) -> bool {
        self.kernel.strobes() && self.generation % 2 == 1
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
        self.pending.clear();
        let mut swept = false;
        loop {
            match convert::graft(&mut self.store, fresh.unwrap_or(self.tree), area, cells) {
                Ok(tree) => {
                    self.tree = tree;
                    return Ok(());
                }
                Err(Full) if self.raise_limit() => {}
                Err(Full) => {
                    self.collect(Keep::Nothing);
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

    /// Makes one jump, or some of the work for it, or the room for it.
    fn jump(&mut self, generations: u64, deadline: Option<Instant>) -> Result<(), EngineError> {
        if generations == 0 {
            return Err(EngineError::GenerationLimit);
        }
        let (outcome, results) = self.try_jump(generations, deadline);
        let obstacle = match outcome {
            Ok(tree) if inspect::is_within_limit(&self.store, tree) => {
                self.tree = tree;
                self.generation += generations;
                self.jump_length.landed(generations);
                return Ok(());
            }
            Ok(_) => EngineError::CoordinateLimit,
            Err(Interruption::Deadline) => return Ok(()),
            Err(Interruption::Full) if self.make_room(generations, results > 0) => return Ok(()),
            Err(Interruption::Full) => {
                self.pending.clear();
                self.collect(Keep::Nothing);
                EngineError::MemoryBudget { budget: self.budget }
            }
        };
        self.jump_length.fell_short(generations);
        if generations == 1 { Err(obstacle) } else { Ok(()) }
    }

    /// Also returns how many results were worked out.
    fn try_jump(&mut self, generations: u64, deadline: Option<Instant>) -> (Result<Tree, Interruption>, u64) {
        let Ok(padded) = self.tree.padded(&mut self.store, generations) else { return (Err(Interruption::Full), 0) };
        self.pending.clear();
        self.pending.push(padded.root);
        let is_odd = self.is_odd();
        let tags = self.tags.by_level(generations, is_odd, padded.level, &mut self.store);
        let Self { store, kernel, pending, .. } = self;
        let mut jump = Jump { store, kernel, pending, tags, is_odd, deadline, results: 0 };
        let outcome = jump.result(padded.root, padded.level, generations).and_then(|root| {
            jump.pending.push(root);
            Ok(Tree { root, level: padded.level - 1, ..padded }.trimmed(jump.store)?)
        });
        (outcome, jump.results)
    }

    /// Whether the interrupted jump now has room to go on.
    fn make_room(&mut self, generations: u64, progressed: bool) -> bool {
        let collections = self.jump_length.count_collection();
        self.collect(Keep::Results);
        // A jump that fills the store again and again is probably working out what it has just forgotten.
        let crowded = self.store.bytes_in_use() > self.store.limit / 2;
        if (crowded || collections.is_multiple_of(2)) && self.raise_limit() {
            return true;
        }
        if self.store.limit == self.store_budget && self.jump_length.is_thrashing(generations) {
            return false;
        }
        if crowded || !progressed {
            self.collect(Keep::Nothing);
        }
        self.store.bytes_in_use() <= self.store.limit / 8 * 7 && (progressed || collections < 3)
    }

    /// Whether the budget had any more to give.
    fn raise_limit(&mut self) -> bool {
        let old = self.store.limit;
        self.store.limit = old.saturating_mul(2).min(self.store_budget);
        self.store.limit > old
    }

    fn collect(&mut self, keep: Keep) {
        self.pending.push(self.tree.root);
        self.store.collect(&mut self.pending, keep);
        self.tree.root = self.pending.pop().unwrap_or(EMPTY);
    }
}

impl Engine for HashLife {
    fn supports(rule: &Rule) -> Result<(), EngineError> {
        if !rule.topology().is_unbounded() {
            let reason =
                format!("HashLife runs only the unbounded plane, not a bounded grid ({rule}); use another engine");
            return Err(EngineError::Unsupported(reason));
        }
        if rule.wide().is_some() {
            return Err(EngineError::Unsupported(
                "HashLife does not run Larger than Life rules; use another engine".into(),
            ));
        }
        rule.logic(Effort::Quick).map(drop)
    }

    fn kind(&self) -> EngineKind {
        EngineKind::HashLife
    }

    fn generation(&self) -> u64 {
        self.generation
    }

    fn bytes(&self) -> u64 {
        self.store.bytes() + self.kernel.bytes()
    }

    /// Gives up results, but never cells, to come within a lower budget.
    fn set_budget(&mut self, bytes: u64) {
        (self.budget, self.store_budget) = (bytes, self.kernel.take_share(bytes));
        self.store.limit = self.store.limit.max(FIRST_LIMIT).min(self.store_budget);
        if self.store.bytes() > self.store_budget {
            self.collect(Keep::Nothing);
        }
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

    fn generations_in_hand(&self, generations: u64) -> u64 {
        self.next_jump(generations)
    }

    fn snapshot_bytes(&self) -> Option<u64> {
        None
    }

    fn restore(&mut self, start: &Start) -> Result<(), EngineError> {
        let cells = start.cells()?;
        // Stored results only serve on the lattice that they were worked out on.
        let fresh = if self.store.is_empty() { Tree::empty_at(cells.square()) } else { self.tree.emptied() };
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
        // Equal cells have the same root, until a collection renames it.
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
        Ok(self.samples(region, colours).into())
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
