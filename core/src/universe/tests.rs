//! The choice between the processor's engines. The tests that take in the GPU engine are beside it.

use fastrand::Rng;

use super::*;
use crate::life::Soup;

fn options(engine: EngineKind) -> Options {
    Options::default().with_engine(engine)
}

fn soup(side: u32, rule: &str) -> Start {
    Start::Soup { soup: Soup::new(side, side, 0.5, 1), rule: rule.parse().unwrap() }
}

fn life(cells: Cells) -> Start {
    Start::Pattern(Pattern { cells, ..Pattern::default() })
}

fn cells(universe: &mut Universe) -> Cells {
    universe.cells(Rect::EVERYWHERE).unwrap()
}

/// Checks the universe against one that ran from `start` on one engine alone.
fn assert_same_as_on(engine: EngineKind, universe: &mut Universe, start: &Start) {
    let mut alone = Universe::start(start, &options(engine)).unwrap();
    alone.advance(universe.generation()).unwrap();
    assert_eq!(cells(universe), cells(&mut alone));
}

#[test]
fn chaos_and_bounded_grids_start_on_tiles_and_the_rest_on_hashlife_with_no_gpu_opened() {
    struct Untouched;
    impl crate::engine::GpuOpener for Untouched {
        fn open(&self) -> Result<Arc<dyn GpuDevice>, EngineError> {
            panic!("the GPU was opened")
        }

        fn is_named(&self) -> bool {
            false
        }
    }
    let options = Options { gpu_opener: Some(Arc::new(Untouched)), ..Options::default() };
    let line = Cells::filled(Rect::spanning(Point::new(0, 0), Point::new(1 << 31, 0)), 1);
    for (start, engine) in [
        (soup(2048, "Life"), EngineKind::Cpu),
        (life(Soup::new(2048, 2048, 0.3, 1).cells().unwrap()), EngineKind::Cpu),
        (soup(16, "B3/S23:T16,16"), EngineKind::Cpu),
        (soup(16, "B01245/S01245"), EngineKind::HashLife),
        (soup(16, "Life"), EngineKind::HashLife),
        (life(line), EngineKind::HashLife),
        (life((0..400_000).map(|at| (Point::new(at / 20, at % 20 * 3), 1)).collect()), EngineKind::HashLife),
    ] {
        let mut universe = Universe::start(&start, &options).unwrap();
        assert_eq!(universe.engine(), engine);
        universe.advance(1).unwrap();
    }
}

#[test]
fn spreading_chaos_leaves_hashlife() {
    let start = soup(300, "B34/S34");
    let mut universe = Universe::start(&start, &options(EngineKind::Auto)).unwrap();
    assert_eq!(universe.engine(), EngineKind::HashLife);
    while universe.engine() == EngineKind::HashLife {
        assert!(universe.generation() < 20_000);
        let before = universe.generation();
        let done = universe.work(64 - before % 64, Duration::from_millis(10)).unwrap();
        assert!(done <= 64 && universe.generation() == before + done);
    }
    assert_same_as_on(EngineKind::Cpu, &mut universe, &start);
}

#[test]
fn edits_and_restores_in_the_middle_of_a_race_are_never_lost() {
    let (mut rng, start) = (Rng::with_seed(1), soup(200, "B34/S34"));
    let mut pair = [EngineKind::Auto, EngineKind::Cpu].map(|engine| Universe::start(&start, &options(engine)).unwrap());
    for _ in 0..12 {
        // Stopped far short of its goal, with a rival most likely under way.
        (0..rng.u8(1..40)).for_each(|_| _ = pair[0].work(1 << 30, Duration::from_millis(1)).unwrap());
        let (behind, restores) = (pair[0].generation() - pair[1].generation(), rng.u8(..4) == 0);
        pair[1].advance(behind).unwrap();
        assert!(cells(&mut pair[0]) == cells(&mut pair[1]));
        let edit = Edit::Xor(Soup::new(50, 50, 0.5, rng.u64(..)).cells().unwrap());
        pair.iter_mut()
            .for_each(|universe| if restores { universe.restore(&start) } else { universe.edit(&edit) }.unwrap());
    }
}

#[test]
fn a_universe_that_outgrows_every_engine_stops_intact() {
    let start = soup(30, "B2/S");
    let mut universe = Universe::start(&start, &options(EngineKind::Auto).with_memory(600_000)).unwrap();
    assert_eq!(universe.advance(1 << 20), Err(EngineError::MemoryBudget { budget: 600_000 }));
    assert!(universe.generation() > 100);
    assert_same_as_on(EngineKind::Cpu, &mut universe, &start);
}

#[test]
fn a_soup_of_particles_has_them_going_every_way() {
    let start = Start::Soup { soup: crate::life::Soup::new(40, 40, 0.3, 1), rule: "PCA_4:T40,40".parse().unwrap() };
    let cells = Universe::start(&start, &Options::default()).unwrap().cells(Rect::EVERYWHERE).unwrap();
    for quarter in [1, 2, 4, 8] {
        let count = cells.iter().filter(|(_, state)| state & quarter != 0).count();
        assert!((400..560).contains(&count), "{count} of quarter {quarter}");
    }
}
