//! Finds the largest soup that an adapter really runs, by running it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use lifescope_core::engine::Engine;
use lifescope_core::life::{Cells, CellsBuilder, EngineError, Point, Rect, Rule, Soup, Topology, reference};

use super::report::{SoupTrial, Verdict};
use crate::gpu::{Gpu, GpuEngine};

/// A multiple of the depth of every shape that is raced.
const GENERATIONS: u32 = 16;

/// Sides are whole tiles.
const TILE: u32 = 256;
const SMALLEST_SIDE: u32 = 1024;

/// Tries ever smaller tori until one runs, or it `is_late`. Each has a device of its own, which it may lose.
pub fn find(gpu: &Gpu, is_late: impl Fn() -> bool) -> Vec<SoupTrial> {
    // Any adapter but a discrete card takes its memory from other programs.
    let budget = if gpu.is_discrete() { u64::MAX } else { gpu.default_memory() };
    let mut side = gpu.largest_soup(&torus(TILE), budget) as u32;
    let mut trials: Vec<SoupTrial> = Vec::new();
    while side >= SMALLEST_SIDE && trials.last().is_none_or(|trial| trial.verdict != Verdict::Right && !is_late()) {
        let began = Instant::now();
        let verdict = Verdict::of(gpu.spare_device().and_then(|spare| runs_exactly(&spare, gpu, side, budget)));
        trials.push(SoupTrial { side, verdict, seconds: began.elapsed().as_secs_f64() });
        side = side / 8 * 7 / TILE * TILE;
    }
    trials
}

fn torus(side: u32) -> Rule {
    Rule::default().with_topology(Topology::torus(side, side))
}

/// Compares the cells at both ends of the soup, and so of the atlas, with the naive reference.
fn runs_exactly(spare: &Arc<Gpu>, gpu: &Gpu, side: u32, budget: u64) -> Result<bool, EngineError> {
    let soup = Soup::new(side, side, 0.5, 1);
    let mut engine = GpuEngine::of_soup(spare, &soup, &torus(side), budget)?;
    engine.force(gpu.tuning());
    engine.work(GENERATIONS.into(), Duration::MAX)?;
    for corner in [soup.area.top_left(), Point::new(soup.area.right - 63, soup.area.bottom - 63)] {
        let mut block = CellsBuilder::new(corner);
        block.add_block(0, 0, &[soup.block(corner)]);
        let step = |cells, generation: u32| reference::step(&cells, &Rule::default(), generation.into());
        let expected: Cells = (0..GENERATIONS).fold(block.finish().iter().collect(), step).into_iter().collect();
        // Nothing from outside the block has reached its middle.
        let within = |cells: i64| Point::new(corner.x + cells, corner.y + cells);
        let middle = Rect::spanning(within(GENERATIONS.into()), within(63 - i64::from(GENERATIONS)));
        if engine.cells(middle)? != expected.clipped(middle) {
            return Ok(false);
        }
    }
    Ok(true)
}
