//! Times a few kernel shapes on the adapter.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::GpuEngine;
use crate::engine::Engine;
use crate::gpu::device::{Gpu, Shape, Tuning};
use crate::life::{EngineError, Rule, Soup, Topology};

/// A shape must be this much faster than the one before it to win, since timings are noisy.
const MARGIN: f64 = 1.1;

/// Timing stops after this long, and the best so far wins.
const TIME_LIMIT: Duration = Duration::from_millis(400);

/// A multiple of every candidate's depth.
const GENERATIONS: u64 = 48;

/// Finds the winners unless they are known.
pub fn tune_once(gpu: &Gpu) -> Tuning {
    gpu.tune_with(|| race_shapes(gpu).ok())
}

fn race_shapes(gpu: &Gpu) -> Result<Tuning, EngineError> {
    let (guess, spare) = (gpu.tuning(), gpu.spare_device()?);
    let field = |first: Shape, invocations: u32| {
        let others = Tuning::candidates(gpu.is_software()).iter().copied().filter(|&shape| shape != first);
        [first].into_iter().chain(others).map(|shape| Tuning::uniform(shape, invocations)).collect::<Vec<_>>()
    };
    if gpu.is_software() {
        return race(gpu, &spare, 2048, &field(guess.huge, guess.invocations));
    }
    let small = [guess.invocations, guess.invocations / 4].map(|invocations| field(guess.small, invocations));
    let small = race(gpu, &spare, 4096, &small.concat())?;
    Ok(Tuning { huge: race(gpu, &spare, 16_384, &field(guess.huge, small.invocations))?.huge, ..small })
}

/// Runs on a spare device, with `gpu` held back for each timing so that it does not disturb it.
fn race(gpu: &Gpu, spare: &Arc<Gpu>, side: u32, field: &[Tuning]) -> Result<Tuning, EngineError> {
    let rule = Rule::default().with_topology(Topology::torus(side, side));
    let mut engine = GpuEngine::of_soup(spare, &Soup::new(side, side, 0.5, 1), &rule, spare.default_memory())?;
    let mut run = |tuning: Tuning, generations: u64| {
        engine.force(tuning);
        let began = Instant::now();
        engine.work(generations, Duration::MAX)?;
        engine.finish().map(|()| began.elapsed())
    };
    field.iter().try_for_each(|&tuning| run(tuning, tuning.small.depth.into()).map(drop))?;
    let (mut best, began) = (vec![Duration::MAX; field.len()], Instant::now());
    for index in (0..3).flat_map(|_| 0..field.len()).take_while(|_| began.elapsed() < TIME_LIMIT) {
        best[index] = best[index].min(gpu.exclusively(|| run(field[index], GENERATIONS))?);
    }
    Ok(field[winner(&best)])
}

fn winner(times: &[Duration]) -> usize {
    let beats = |index: usize, winner: usize| times[index].as_secs_f64() * MARGIN < times[winner].as_secs_f64();
    (0..times.len()).fold(0, |winner, index| if beats(index, winner) { index } else { winner })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_fastest_wins_unless_its_lead_may_be_noise() {
        let winner_of = |times: [u64; 3]| winner(&times.map(Duration::from_millis));
        assert_eq!([[100, 50, 80], [100, 95, 200], [100, 80, 60], [100, 80, 75]].map(winner_of), [1, 0, 2, 1]);
    }
}
