//! Runs a pattern one generation at a time, and counts the effort.

use std::time::Duration;

use super::shape::Shape;
use crate::cpu::CpuEngine;
use crate::engine::Engine;
use crate::hashlife::HashLife;
use crate::life::{Cells, Edit, EngineError, Pattern, Rect, Rule, Start};
use crate::progress::Progress;

/// Effort is counted in cells read out of an engine, and not in time, so that the answer is the same on any machine.
const MOST_EFFORT: u64 = 40_000_000;
const EFFORT_PER_GENERATION: u64 = 1000;
/// Each distinct block that is read out costs as much as some cells.
const BYTES_PER_EFFORT: u64 = 32;
/// Past this many, blocks no longer stay in the cache, and each byte counts.
const CACHED_BYTES: u64 = 256 << 10;

const MOST_CELLS: u64 = 1 << 20;
const MEMORY: u64 = 512 << 20;

pub struct Evolution<'a> {
    pattern: &'a Pattern,
    progress: &'a Progress,
    engine: Box<dyn Engine>,
    cells: Cells,
    shape: Shape,
    elapsed: u64,
    effort: u64,
}

impl<'a> Evolution<'a> {
    /// `None` if the pattern is too large to follow.
    pub fn start(pattern: &'a Pattern, progress: &'a Progress) -> Result<Option<Self>, EngineError> {
        let rule = &pattern.rule;
        let cells = pattern.plain_cells();
        if cells.population() > MOST_CELLS.into() {
            return Ok(None);
        }
        let mut engine: Box<dyn Engine> = match HashLife::supports(rule) {
            Ok(()) => Box::new(HashLife::new(rule, MEMORY)?),
            Err(_) => Box::new(CpuEngine::new(rule, MEMORY)?),
        };
        let generation = pattern.generation % 2;
        match engine.restore(&Start::Pattern(Pattern {
            cells: cells.clone(),
            rule: rule.clone(),
            generation,
            ..Pattern::default()
        })) {
            Err(EngineError::MemoryBudget { .. }) => return Ok(None),
            restored => restored?,
        }
        let shape = Shape::new(&cells, rule, rule.properties().phase(pattern.generation));
        Ok(Some(Self { pattern, progress, engine, cells, shape, elapsed: 0, effort: 0 }))
    }

    pub fn rule(&self) -> &Rule {
        &self.pattern.rule
    }

    pub fn shape(&self) -> &Shape {
        &self.shape
    }

    /// Without marks and trails.
    pub fn cells(&self) -> &Cells {
        &self.cells
    }

    pub fn elapsed(&self) -> u64 {
        self.elapsed
    }

    /// An apgcode describes cells only in the rule's phase 0.
    pub fn phase(&self) -> u64 {
        self.rule().properties().phase(self.generation())
    }

    pub fn is_exhausted(&self) -> bool {
        self.effort >= MOST_EFFORT
    }

    /// Whether the pattern could be followed for one more generation.
    pub fn step(&mut self) -> Result<bool, EngineError> {
        if self.progress.is_cancelled() {
            return Err(EngineError::Cancelled);
        }
        if self.engine.work(1, Duration::MAX).is_err() {
            return Ok(false);
        }
        let (rule, next) = (&self.pattern.rule, self.engine.cells(Rect::EVERYWHERE)?);
        self.cells = next.map_states(|state| rule.automaton().plain_state(state));
        if rule.automaton().annotates() {
            // Left alone, the trail would make every generation cost more than the last.
            self.engine.edit(&Edit::Erase(next.edited(&Edit::Erase(self.cells.clone()))))?;
        }
        let Some(population) = u64::try_from(self.cells.population()).ok().filter(|&cells| cells <= MOST_CELLS) else {
            return Ok(false);
        };
        self.elapsed += 1;
        self.shape = Shape::new(&self.cells, rule, self.phase());
        self.effort += EFFORT_PER_GENERATION
            + population
            + next.bytes() / BYTES_PER_EFFORT
            + u64::from(rule.properties().reach).pow(2);
        self.effort += next.bytes().saturating_sub(CACHED_BYTES);
        self.progress.report(self.effort, MOST_EFFORT);
        Ok(true)
    }

    pub fn generation(&self) -> u64 {
        self.pattern.generation.wrapping_add(self.elapsed)
    }
}
