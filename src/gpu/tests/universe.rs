//! A universe behaves alike on every engine, and across changes of engine.

use fastrand::Rng;
use lifescope_core::cpu::CpuEngine;
use lifescope_core::engine::Engine;
use lifescope_core::life::reference::{random_grid, random_rule};
use lifescope_core::universe::{ALL_ENGINES, supports};

use super::*;

fn soup(side: u32, rule: &str) -> Start {
    Start::Soup { soup: Soup::new(side, side, 0.5, 1), rule: rule.parse().unwrap() }
}

fn life(cells: Cells) -> Start {
    Start::Pattern(Pattern { cells, ..Pattern::default() })
}

/// Checks the universe against one that ran from `start` on one engine alone.
fn assert_same_as_on(engine: EngineKind, universe: &mut Universe, start: &Start) {
    let mut alone = Universe::start(start, &options(engine)).unwrap();
    alone.advance(universe.generation()).unwrap();
    assert_eq!(cells(universe), cells(&mut alone));
}

#[test]
fn every_engine_equals_the_gpu_across_switches_edits_and_a_tiny_budget() {
    for seed in 0..8 {
        let rng = &mut Rng::with_seed(seed);
        let rule = random_rule(rng);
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
            others[0]
                .pin([EngineKind::Auto, EngineKind::Gpu, EngineKind::HashLife, EngineKind::Cpu][rng.usize(..4)])
                .unwrap();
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
fn a_run_that_tiles_could_never_finish_moves_to_hashlife() {
    let start =
        life([(1, 0), (2, 0), (0, 1), (1, 1), (1, 2)].map(|(x, y)| (Point::new(x, y), 1)).into_iter().collect());
    for engine in [EngineKind::Gpu, EngineKind::Cpu] {
        let mut universe = Universe::start(&start, &options(engine)).unwrap();
        universe.pin(EngineKind::Auto).unwrap();
        universe.advance(1 << 40).unwrap();
        assert_eq!((universe.engine(), universe.generation()), (EngineKind::HashLife, 1 << 40));
        assert_same_as_on(EngineKind::HashLife, &mut universe, &start);
    }
}

#[test]
fn every_engine_is_restored_in_place_and_hashlife_keeps_its_store() {
    let (first, mut rng) = (soup(100, "Life"), Rng::with_seed(2));
    for engine in ALL_ENGINES {
        let mut universe = Universe::start(&first, &options(engine)).unwrap();
        universe.advance(300).unwrap();
        let (later, bytes) = (Start::Pattern(universe.snapshot().unwrap()), universe.bytes());
        for start in [&first, &later, &first, &life(Cells::default()), &later] {
            universe.restore(start).unwrap();
            assert!(universe.bytes() >= bytes && universe.generation() == start.generation(), "{engine}");
            let generations = rng.u64(..40);
            universe.advance(generations).unwrap();
            let mut fresh = Universe::start(start, &options(EngineKind::Cpu)).unwrap();
            fresh.advance(generations).unwrap();
            assert!(cells(&mut universe) == cells(&mut fresh), "{engine}");
        }
    }
}

#[test]
fn a_universe_that_outgrows_its_tiles_goes_on_in_hashlife() {
    let rule = "B12345678/S012345678".parse::<Rule>().unwrap();
    let start =
        Start::Pattern(Pattern { cells: [(Point::new(0, 0), 1)].into_iter().collect(), rule, ..Pattern::default() });
    for engine in [EngineKind::Gpu, EngineKind::Cpu] {
        let mut universe = Universe::start(&start, &options(engine).with_memory(1 << 20)).unwrap();
        assert_eq!(universe.advance(1 << 20), Err(EngineError::over_budget(1 << 20)));
        universe.pin(EngineKind::Auto).unwrap();
        universe.advance((1 << 20) - universe.generation()).unwrap();
        assert_eq!(universe.summary().unwrap().population, ((2u64 << 20) + 1).pow(2).into());
    }
}

fn named(name: &str, rule: &str) -> Pattern {
    Pattern { rule: rule.parse().unwrap(), ..lifescope_core::library::find(name).unwrap().pattern() }
}

#[test]
fn every_engine_finds_the_true_period_and_skips_by_it_until_an_edit() {
    for (name, rule, period) in [
        ("block", "Life", 1),
        ("pulsar", "Life", 3),
        ("pulsar", "B3/S23:T300,200", 3),
        ("pentadecathlon", "B3/S23:K300*,300", 15),
        ("pentadecathlon", "LifeHistory:P300,300", 15),
        ("glider", "B3/S23:T11,10", 440),
        // Here the cells die out, but the background flashes.
        ("block", "B0/S:T8,8", 2),
    ] {
        let pattern = named(name, rule);
        for engine in ALL_ENGINES.into_iter().filter(|&engine| supports(engine, &pattern.rule).is_ok()) {
            let mut universe = Universe::new(&pattern, &options(engine)).unwrap();
            // In steps, since HashLife would be there before it had looked.
            while universe.summary().unwrap().period.is_none() {
                universe.advance(if period < 100 { 1 } else { 100 }).unwrap();
            }
            assert_eq!(universe.summary().unwrap().period, Some(period), "{name}, {rule} on {engine}");
            universe.advance(1_000_000_000_000_007 - universe.generation()).unwrap();
            let mut plain = CpuEngine::new(&pattern.rule, 1 << 30).unwrap();
            plain.restore(&Start::Pattern(pattern.clone())).unwrap();
            plain.work(1_000_000_000_000_007 % period + 4 * period, Duration::MAX).unwrap();
            assert_eq!(cells(&mut universe), plain.cells(Rect::EVERYWHERE).unwrap(), "{name}, {rule} on {engine}");
            universe.edit(&Edit::Xor(named("glider", "Life").cells)).unwrap();
            assert_eq!(universe.summary().unwrap().period, None);
        }
    }
}

#[test]
fn a_birth_from_nothing_runs_literally_on_a_finite_grid_and_is_refused_on_the_plane() {
    let table = "@RULE Spring\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:rotate4\n000001\n111102\n111110";
    let rule = reference::rule_from(table).unwrap();
    for engine in [EngineKind::Cpu, EngineKind::Gpu, EngineKind::Auto] {
        let on = |grid| Pattern { rule: rule.on_grid(grid).unwrap(), ..Pattern::default() };
        for pattern in ["P300,70", "T70,300", "K70*,30"].map(on) {
            let mut universe = Universe::new(&pattern, &options(engine)).unwrap();
            universe.advance(5).unwrap();
            let step = |cells, generation| reference::step(&cells, &pattern.rule, generation);
            assert_eq!(cells(&mut universe), (0..5).fold(Default::default(), step).into_iter().collect(), "{engine}");
        }
        let refusal = Universe::new(&on("P0,70"), &options(engine)).err().unwrap().to_string();
        assert!(refusal.contains("born in empty space"), "{refusal}");
    }
}
