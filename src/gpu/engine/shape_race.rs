//! Times a few kernel shapes on the adapter.

use std::sync::Arc;
use std::time::{Duration, Instant};

use lifescope_core::engine::Engine;
use lifescope_core::life::{EngineError, Rule, Soup, Start, Topology};

use super::GpuEngine;
use crate::gpu::device::{Gpu, Shape, Tuning};

/// A shape must be this much faster than the one before it to win, since timings are noisy.
const MARGIN: f64 = 1.1;

/// Each shape is timed for at least this long, since a card's clock and the wait for it blur anything shorter.
const SHORTEST_TIMING: Duration = Duration::from_millis(20);

/// No further round of timings starts after this long.
const TIME_LIMIT: Duration = Duration::from_millis(700);

/// A driver that takes this long over one kernel is given no more.
const COMPILE_LIMIT: Duration = Duration::from_secs(5);

/// Multiples of every candidate's depth. Past the second, much of a soup would be asleep.
const GENERATIONS: [u64; 2] = [48, 768];

/// Finds the winners unless recent ones are known.
pub fn tune_once(gpu: &Gpu) -> Tuning {
    gpu.tune_with(false, || race_shapes(gpu).ok())
}

pub fn tune_afresh(gpu: &Gpu) -> Tuning {
    gpu.tune_with(true, || race_shapes(gpu).ok())
}

fn race_shapes(gpu: &Gpu) -> Result<Tuning, EngineError> {
    let spare = gpu.spare_device()?;
    let (guess, shapes) = (gpu.guessed_tuning(), Tuning::candidates(gpu.class()));
    let field = |first: Shape, invocations: u32| {
        let others = shapes.iter().copied().filter(|&shape| shape != first);
        [first].into_iter().chain(others).map(|shape| Tuning::uniform(shape, invocations)).collect::<Vec<_>>()
    };
    if gpu.is_software() {
        return race(gpu, &spare, 2048, field(guess.huge, guess.invocations));
    }
    let small = [guess.invocations, guess.invocations / 4].map(|invocations| field(guess.small, invocations));
    let small = race(gpu, &spare, 4096, small.concat())?;
    Ok(Tuning { huge: race(gpu, &spare, 16_384, field(guess.huge, small.invocations))?.huge, ..small })
}

/// Runs on a spare device, with `gpu` held back for each timing so that it does not disturb it.
fn race(gpu: &Gpu, spare: &Arc<Gpu>, side: u32, mut field: Vec<Tuning>) -> Result<Tuning, EngineError> {
    let rule = Rule::default().with_topology(Topology::torus(side, side));
    let mut engine = GpuEngine::new(spare, &rule, spare.default_memory())?;
    let start = Start::Soup { soup: Soup::new(side, side, 0.5, 1), rule };
    // Each run starts from the same soup, and with a throttle that has found its pace.
    let mut run = |tuning: Tuning, generations: u64| {
        let throttle = engine.stepper.throttle.allowance();
        engine.restore(&start)?;
        engine.force(tuning);
        engine.work(tuning.small.depth.into(), Duration::MAX)?;
        engine.finish()?;
        engine.stepper.throttle.set_allowance(throttle);
        gpu.exclusively(|| {
            let began = Instant::now();
            engine.work(generations, Duration::MAX)?;
            engine.finish().map(|()| began.elapsed())
        })
    };
    let mut is_slow = false;
    field.retain(|&tuning| {
        let began = Instant::now();
        let works = !is_slow && run(tuning, 0).is_ok();
        is_slow |= began.elapsed() > COMPILE_LIMIT;
        works
    });
    let &first = field.first().ok_or_else(|| EngineError::Unsupported("no shape runs".into()))?;
    let [mut generations, most] = GENERATIONS;
    while generations < most && run(first, generations)? < SHORTEST_TIMING {
        generations *= 2;
    }
    let (mut best, began) = (vec![Duration::MAX; field.len()], Instant::now());
    for _ in (0..3).take_while(|_| began.elapsed() < TIME_LIMIT) {
        for (&tuning, best) in field.iter().zip(&mut best) {
            *best = run(tuning, generations)?.min(*best);
        }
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
