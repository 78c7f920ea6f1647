//! Runs a pattern one generation at a time, and counts the effort.

use std::time::Duration;

use super::shape::Shape;
use crate::engine::Engine;
use crate::hashlife::HashLife;
use crate::life::{Cells, Edit, EngineError, Pattern, Rect, Rule, Start, reference};
use crate::progress::Progress;

/// Effort is counted in cells read out of HashLife, and not in time, so that the answer is the same on any machine.
const MOST_EFFORT: u64 = 40_000_000;
const EFFORT_PER_GENERATION: u64 = 1000;
/// The naive step costs about this many times as much for each cell.
const NAIVE_EFFORT: u64 = 25;
/// Each distinct block that is read out costs as much as some cells.
const BYTES_PER_EFFORT: u64 = 32;

const MOST_CELLS: u64 = 1 << 20;
const MEMORY: u64 = 512 << 20;

pub struct Evolution<'a> {
    pattern: &'a Pattern,
    progress: &'a Progress,
    /// Missing for what only the naive step can run.
    hashlife: Option<HashLife>,
    cells: Cells,
    shape: Shape,
    elapsed: u64,
    effort: u64,
}

impl<'a> Evolution<'a> {
    /// `None` if the pattern is too large to follow.
    pub fn start(pattern: &'a Pattern, progress: &'a Progress) -> Result<Option<Self>, EngineError> {
        let rule = &pattern.rule;
        let cells = without_trails(&pattern.cells.clipped(rule.topology().area()), rule);
        if cells.population() > MOST_CELLS.into() {
            return Ok(None);
        }
        let start = Start::Pattern(Pattern { cells: cells.clone(), rule: rule.clone(), ..Pattern::default() });
        let hashlife = match HashLife::new(rule, MEMORY).and_then(|mut engine| engine.restore(&start).map(|()| engine))
        {
            Ok(engine) => Some(engine),
            Err(EngineError::Unsupported(_) | EngineError::MemoryBudget { .. }) => None,
            Err(error) => return Err(error),
        };
        let shape = Shape::new(
            &cells,
            rule,
            rule.automaton().depends_on_parity() && rule.automaton().background_is_live(pattern.generation),
        );
        Ok(Some(Self { pattern, progress, hashlife, cells, shape, elapsed: 0, effort: 0 }))
    }

    pub fn rule(&self) -> &Rule {
        &self.pattern.rule
    }

    pub fn shape(&self) -> &Shape {
        &self.shape
    }

    pub fn elapsed(&self) -> u64 {
        self.elapsed
    }

    /// Whether the cells are those of an odd generation of a flashing rule, which no apgcode can describe.
    pub fn is_inverted(&self) -> bool {
        self.rule().automaton().depends_on_parity() && self.rule().automaton().background_is_live(self.generation())
    }

    pub fn is_exhausted(&self) -> bool {
        self.effort >= MOST_EFFORT
    }

    /// Whether the pattern could be followed for one more generation.
    pub fn step(&mut self) -> Result<bool, EngineError> {
        if self.progress.is_cancelled() {
            return Err(EngineError::Cancelled);
        }
        let (rule, generation) = (&self.pattern.rule, self.generation());
        let (next, effort_per_cell) = match &mut self.hashlife {
            Some(engine) => {
                if engine.work(1, Duration::MAX).is_err() {
                    return Ok(false);
                }
                (engine.cells(Rect::EVERYWHERE)?, 1)
            }
            None => {
                (reference::step(&self.cells.iter().collect(), rule, generation).into_iter().collect(), NAIVE_EFFORT)
            }
        };
        self.cells = without_trails(&next, rule);
        if let Some(engine) = self.hashlife.as_mut().filter(|_| rule.automaton().annotates()) {
            // Left alone, the trail would make every generation cost more than the last.
            engine.edit(&Edit::Erase(next.edited(&Edit::Erase(self.cells.clone()))))?;
        }
        let Some(population) = u64::try_from(self.cells.population()).ok().filter(|&cells| cells <= MOST_CELLS) else {
            return Ok(false);
        };
        self.elapsed += 1;
        self.shape = Shape::new(&self.cells, rule, self.is_inverted());
        self.effort += EFFORT_PER_GENERATION + population * effort_per_cell + next.bytes() / BYTES_PER_EFFORT;
        self.progress.report(self.effort, MOST_EFFORT);
        Ok(true)
    }

    fn generation(&self) -> u64 {
        self.pattern.generation.wrapping_add(self.elapsed)
    }
}

fn without_trails(cells: &Cells, rule: &Rule) -> Cells {
    cells.map_states(|state| rule.automaton().plain_state(state))
}
