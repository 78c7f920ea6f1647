use fastrand::Rng;

use super::*;
use crate::gpu::Gpu;
use crate::life::reference::{random_grid, random_rule};
use crate::life::{Edit, Point, Rect, Rule, Soup};

fn options(engine: EngineKind) -> Options {
    Options { engine, gpu: Some(Gpu::for_tests()), ..Options::default() }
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
fn hashlife_equals_the_gpu_across_switches_edits_and_a_tiny_budget() {
    for seed in 0..8 {
        let rng = &mut Rng::with_seed(seed);
        let rule =
            std::iter::repeat_with(|| random_rule(rng)).find(|rule| !rule.automaton().depends_on_parity()).unwrap();
        let (left, top) = (rng.i64(-(1 << 50)..1 << 50), rng.i64(-300..300));
        let patch = |rng: &mut Rng| -> Cells {
            random_grid(rng, &rule, Rect { left, top, right: left + 40, bottom: top + 30 }).into_iter().collect()
        };
        let pattern = Pattern { cells: patch(rng), rule: rule.clone(), generation: seed, ..Pattern::default() };
        let mut gpu = Universe::new(&pattern, &options(EngineKind::Gpu)).unwrap();
        let cramped = Universe::new(&pattern, &options(EngineKind::HashLife).with_memory(500_000)).unwrap();
        let mut others = [Universe::new(&pattern, &options(EngineKind::Auto)).unwrap(), cramped];
        for _ in 0..5 {
            let (generations, edit) = (rng.u64(1..40), Edit::Xor(patch(rng)));
            others[0].pin([EngineKind::Auto, EngineKind::Gpu, EngineKind::HashLife][rng.usize(..3)]).unwrap();
            for universe in others.iter_mut().chain([&mut gpu]) {
                universe.edit(&edit).unwrap();
                universe.advance(generations).unwrap();
            }
            for universe in &mut others {
                assert_eq!(universe.generation(), gpu.generation());
                assert_eq!(cells(universe), cells(&mut gpu), "{rule}, seed {seed}");
            }
        }
    }
}

#[test]
fn large_soups_and_bounded_grids_start_on_the_gpu_and_the_rest_on_hashlife() {
    let line = Cells::filled(Rect::spanning(Point::new(0, 0), Point::new(1 << 31, 0)), 1);
    for (start, engine) in [
        (soup(2048, "Life"), EngineKind::Gpu),
        (life(Soup::new(2048, 2048, 0.3, 1).cells().unwrap()), EngineKind::Gpu),
        (soup(16, "B3/S23:T16,16"), EngineKind::Gpu),
        (soup(16, "B01245/S01245"), EngineKind::Gpu),
        (soup(16, "Life"), EngineKind::HashLife),
        (life(line), EngineKind::HashLife),
    ] {
        assert_eq!(Universe::start(&start, &options(EngineKind::Auto)).unwrap().engine(), engine);
    }
}

#[test]
fn a_run_that_the_gpu_could_never_finish_moves_to_hashlife() {
    let start =
        life([(1, 0), (2, 0), (0, 1), (1, 1), (1, 2)].map(|(x, y)| (Point::new(x, y), 1)).into_iter().collect());
    let mut universe = Universe::start(&start, &options(EngineKind::Gpu)).unwrap();
    universe.pin(EngineKind::Auto).unwrap();
    universe.advance(1 << 40).unwrap();
    assert_eq!((universe.engine(), universe.generation()), (EngineKind::HashLife, 1 << 40));
    assert_same_as_on(EngineKind::HashLife, &mut universe, &start);
}

#[test]
fn spreading_chaos_moves_to_the_gpu() {
    let start = soup(300, "B34/S34");
    let mut universe = Universe::start(&start, &options(EngineKind::Auto)).unwrap();
    assert_eq!(universe.engine(), EngineKind::HashLife);
    while universe.engine() == EngineKind::HashLife {
        assert!(universe.generation() < 20_000);
        let before = universe.generation();
        let done = universe.work(64, Duration::from_millis(10)).unwrap();
        assert!(done <= 64 && universe.generation() == before + done);
    }
    assert_same_as_on(EngineKind::Gpu, &mut universe, &start);
}

#[test]
fn an_edit_ends_a_race() {
    let mut universe = Universe::start(&soup(20, "Life"), &options(EngineKind::Gpu)).unwrap();
    universe.pin(EngineKind::Auto).unwrap();
    universe.race.leader.record(1, 1000.0);
    universe.start_race(1);
    assert!(universe.race.rival.is_some());
    universe.edit(&Edit::Clear(Rect::EVERYWHERE)).unwrap();
    assert!(universe.race.rival.is_none());
}

#[test]
fn a_universe_that_outgrows_the_gpu_goes_on_in_hashlife() {
    let start = Start::Pattern(Pattern {
        cells: [(Point::new(0, 0), 1)].into_iter().collect(),
        rule: "B12345678/S012345678".parse::<Rule>().unwrap(),
        ..Pattern::default()
    });
    let mut universe = Universe::start(&start, &options(EngineKind::Gpu).with_memory(1 << 20)).unwrap();
    assert_eq!(universe.advance(1 << 20), Err(EngineError::MemoryBudget { budget: 1 << 20 }));
    universe.pin(EngineKind::Auto).unwrap();
    universe.advance((1 << 20) - universe.generation()).unwrap();
    assert_eq!(universe.summary().unwrap().population, ((2u64 << 20) + 1).pow(2).into());
}

#[test]
fn a_universe_that_outgrows_both_engines_stops_intact() {
    let start = soup(30, "B2/S");
    let mut universe = Universe::start(&start, &options(EngineKind::Auto).with_memory(600_000)).unwrap();
    assert_eq!(universe.advance(1 << 20), Err(EngineError::MemoryBudget { budget: 600_000 }));
    assert!(universe.generation() > 100);
    assert_same_as_on(EngineKind::Gpu, &mut universe, &start);
}

#[test]
fn hashlife_does_not_crawl_on_in_place_of_a_full_gpu() {
    let full = EngineError::MemoryBudget { budget: 1 };
    for (generations_done, expected) in [(10, Err(full.clone())), (10_000, Ok(1))] {
        let mut universe = Universe::start(&soup(20, "Life"), &options(EngineKind::Auto)).unwrap();
        universe.race = Race { probation: Some((full.clone(), 100.0)), last_start: f64::MAX, ..Race::default() };
        (0..2).for_each(|_| universe.race.leader.record(generations_done, PROBATION_SECONDS));
        assert_eq!(universe.work(1, Duration::MAX), expected);
    }
}
