//! Times a few kernel shapes on the adapter, and checks their cells.

use std::sync::Arc;
use std::time::{Duration, Instant};

use lifescope_core::cpu::CpuEngine;
use lifescope_core::engine::{DEFAULT_CPU_MEMORY, Engine};
use lifescope_core::life::{Cells, EngineError, Rect, Rule, Soup, Start, Topology};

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
        [first]
            .into_iter()
            .chain(others)
            .filter(|&shape| !gpu.has_failed(shape))
            .map(|shape| Tuning::uniform(shape, invocations))
            .collect::<Vec<_>>()
    };
    if gpu.is_software() {
        return race(gpu, &spare, &Course::new(2048)?, field(guess.huge, guess.invocations));
    }
    let small = [guess.invocations, guess.invocations / 4].map(|invocations| field(guess.small, invocations));
    let small = race(gpu, &spare, &Course::new(4096)?, small.concat())?;
    Ok(Tuning { huge: race(gpu, &spare, &Course::new(16_384)?, field(guess.huge, small.invocations))?.huge, ..small })
}

/// A soup on a torus, and what the CPU makes of it in the shorter number of `GENERATIONS`.
struct Course {
    start: Start,
    expected: Cells,
}

impl Course {
    fn new(side: u32) -> Result<Self, EngineError> {
        let rule = Rule::default().with_topology(Topology::torus(side, side));
        let mut cpu = CpuEngine::new(&rule, DEFAULT_CPU_MEMORY)?;
        let start = Start::Soup { soup: Soup::new(side, side, 0.5, 1), rule };
        cpu.restore(&start)?;
        cpu.work(GENERATIONS[0], Duration::MAX)?;
        Ok(Self { start, expected: cpu.cells(Rect::EVERYWHERE)? })
    }

    /// Puts an engine at the start, runs the shorter number of `GENERATIONS`, and keeps the pace that it had found.
    fn warm_up(&self, engine: &mut GpuEngine, tuning: Tuning) -> Result<(), EngineError> {
        let pace = engine.stepper.throttle.allowance();
        engine.restore(&self.start)?;
        engine.force(tuning);
        engine.work(GENERATIONS[0], Duration::MAX)?;
        engine.finish()?;
        engine.stepper.throttle.set_allowance(pace);
        Ok(())
    }
}

/// Runs on a spare device, with `gpu`'s passes held back for each timing so that they do not disturb it. A shape that
/// gives wrong cells is out for good.
fn race(gpu: &Gpu, spare: &Arc<Gpu>, course: &Course, mut field: Vec<Tuning>) -> Result<Tuning, EngineError> {
    let mut engine = GpuEngine::new(spare, course.start.rule(), spare.default_memory())?;
    let mut is_slow = false;
    field.retain(|&tuning| {
        let began = Instant::now();
        let runs = !is_slow && course.warm_up(&mut engine, tuning).is_ok();
        is_slow |= began.elapsed() > COMPILE_LIMIT;
        let is_right =
            runs.then(|| engine.cells(Rect::EVERYWHERE).ok()).flatten().map(|cells| cells == course.expected);
        if is_right == Some(false) {
            gpu.note_failure(tuning.small);
            gpu.warn(format!("the kernel shape {} gave wrong cells, and will not be used again", tuning.small));
        }
        is_right == Some(true)
    });
    let mut run = |tuning: Tuning, generations: u64| {
        course.warm_up(&mut engine, tuning)?;
        gpu.without_steps(|| {
            let began = Instant::now();
            engine.work(generations, Duration::MAX)?;
            engine.finish().map(|()| began.elapsed())
        })
    };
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

    #[test]
    fn a_shape_whose_cells_differ_from_the_processors_cannot_win_and_is_not_used_again() {
        let (spare, gpu) = (Gpu::for_tests(), Gpu::for_tests().spare_device().unwrap());
        let (course, tuning) = (Course::new(256).unwrap(), gpu.tuning());
        assert_eq!(race(&gpu, &spare, &course, vec![Tuning::uniform(tuning.small, 64)]).unwrap().small, tuning.small);
        assert_eq!(gpu.failed_shapes(), []);

        let misled = Course { expected: course.expected.translated(1, 0).unwrap(), ..course };
        assert!(race(&gpu, &spare, &misled, vec![Tuning::uniform(tuning.small, 64)]).is_err());
        assert_eq!(gpu.failed_shapes(), [tuning.small]);
        assert_ne!(gpu.tuning().small, tuning.small);
    }

    #[test]
    fn a_timing_holds_back_passes_but_not_frames() {
        let gpu = Gpu::for_tests().spare_device().unwrap();
        let mut engine = GpuEngine::of_soup(&gpu, &Soup::new(64, 64, 0.5, 1), &Rule::default(), 1 << 30).unwrap();
        engine.work(1, Duration::MAX).unwrap();
        gpu.without_steps(|| {
            gpu.submit(Vec::new());
            assert!(engine.summary().is_ok());
            assert_eq!(engine.work(1, Duration::ZERO), Ok(0));
        });
        assert_eq!(engine.work(1, Duration::MAX), Ok(1));
    }
}
