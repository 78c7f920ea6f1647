//! Holds the tile engines equal to the naive reference, and to bgolly, under wide rules.

use fastrand::Rng;
use lifescope_core::life::COORDINATE_LIMIT;
use lifescope_core::life::reference::{CellMap, bgolly, clumps, random_grid, random_topology, random_wide};

use super::*;
use crate::gpu::AdapterChoice;

fn both() -> [Options; 2] {
    [EngineKind::Cpu, EngineKind::Gpu].map(options)
}

fn pattern(cells: Cells, rule: &str) -> Pattern {
    Pattern { cells, rule: rule.parse().unwrap(), ..Pattern::default() }
}

fn after(pattern: &Pattern, generations: u64, options: &Options) -> Cells {
    let mut universe = Universe::new(pattern, options).unwrap();
    universe.advance(generations).unwrap();
    cells(&mut universe)
}

#[test]
fn random_rules_equal_the_reference_on_every_grid_through_edits() {
    let gl = || Gpu::headless(&AdapterChoice { backend: Some("gl".into()), ..AdapterChoice::default() }).unwrap();
    let gpus = [Gpu::for_tests(), if cfg!(target_os = "linux") { gl() } else { Gpu::for_tests() }];
    for seed in 0..150 {
        let rng = &mut Rng::with_seed(seed);
        let (range, most) = (rng.u32(1..5), [5, 40, 70, 300][rng.usize(..4)]);
        let rule = random_wide(rng, range).with_topology(random_topology(rng, most));
        let start =
            Pattern { cells: clumps(rng, &rule, 2), rule: rule.clone(), generation: seed, ..Pattern::default() };
        // Most rules need a kernel of their own, which is slow to compile.
        let gpu =
            (seed % 5 == 0).then(|| Options { gpu: Some(gpus[seed as usize % 2].clone()), ..options(EngineKind::Gpu) });
        let engines = gpu.into_iter().chain([options(EngineKind::Cpu)]);
        let mut universes: Vec<_> = engines.map(|options| Universe::new(&start, &options).unwrap()).collect();
        let (mut model, mut now) = (start.cells.clone(), seed);
        for _ in 0..3 {
            let (generations, edit) = (rng.u64(1..4), Edit::Xor(clumps(rng, &rule, 1)));
            let step = |grid: CellMap, generation| reference::step(&grid, &rule, generation);
            model = (now..now + generations).fold(model.iter().collect(), step).into_iter().collect();
            for universe in &mut universes {
                universe.advance(generations).unwrap();
                assert_eq!(cells(universe), model, "seed {seed}: {rule} on {}", universe.engine());
                assert_eq!(universe.summary().unwrap().population, model.population());
                universe.edit(&edit).unwrap();
            }
            (model, now) = (model.edited(&edit), now + generations);
        }
    }
}

#[test]
fn every_shape_equals_the_reference_at_a_range_with_long_straight_edges() {
    let mut rng = Rng::with_seed(1);
    for (letter, ..) in lifescope_core::life::SHAPES {
        let blank: Rule = format!("R14,C0,S,B,N{letter}:T61,58").parse().unwrap();
        let third = blank.wide().unwrap().most_count() * 2 / 5;
        let cells = random_grid(&mut rng, &blank, Rect::centred(61, 58)).into_iter().collect();
        let start = pattern(cells, &format!("R14,C0,S0-{third},B{third}-{},N{letter}:T61,58", 2 * third));
        let expected: Cells = reference::step(&start.cells.iter().collect(), &start.rule, 0).into_iter().collect();
        assert!((100..3400).contains(&expected.iter().count()), "{letter}");
        both()
            .iter()
            .for_each(|options| assert_eq!(after(&start, 1, options), expected, "{letter} on {}", options.engine));
    }
}

#[test]
fn ranges_longer_than_a_tile_equal_bgolly() {
    for (rule, side) in [
        ("R300,C0,M1,S1..9000,B3000..6000,NM", 130),
        ("R270,C3,M0,S100..9000,B2000..3000,NN:T700,600", 130),
        ("R70,C0,M0,S100..4000,B1000..3000,NC:P300,200", 100),
    ] {
        let start = pattern(Soup::new(side, side, 0.5, 1).cells().unwrap(), rule);
        let file = bgolly::encode(&start.cells.iter().collect(), rule, 0);
        let expected: Cells = bgolly::run(file.as_bytes(), &start.rule, 2).grid.into_iter().collect();
        assert!(expected.iter().count() > 1000, "{rule}");
        both()
            .iter()
            .for_each(|options| assert_eq!(after(&start, 2, options), expected, "{rule} on {}", options.engine));
    }
}

#[test]
fn a_neighbourhood_of_more_taps_than_a_driver_allows_turns_of_a_loop_is_exact() {
    let mut rng = Rng::with_seed(2);
    let digits: String = (0..200 * 201).map(|_| rng.digit(16)).collect();
    let start =
        pattern(Soup::new(40, 9, 0.5, 1).cells().unwrap(), &format!("R200,C0,S0-90,B95-400,N@{digits}:P400,400"));
    let [cpu, gpu] = both().map(|options| after(&start, 1, &options));
    assert!(cpu.iter().count() > 1000 && cpu == gpu);
}

#[test]
fn a_bug_crosses_tiles_and_seams_in_little_memory_and_wakes_what_it_hits() {
    let bug = lifescope_core::library::find("Bosco's bug").unwrap().pattern().cells;
    let ash =
        after(&pattern(Soup::new(600, 600, 0.9, 1).cells().unwrap(), "R5,C0,M1,S60..121,B100..121,NM"), 3, &both()[0]);
    for (cells, grid) in [
        (bug.clone(), ""),
        (bug.clone(), ":T1100,1100"),
        (bug.edited(&Edit::Over(ash.translated(700, 0).unwrap())), ":T2100,700"),
    ] {
        let start = pattern(cells, &format!("R5,C0,M1,S34..58,B34..45,NM{grid}"));
        let file = bgolly::encode(&start.cells.iter().collect(), &start.rule.to_string(), 0);
        let expected: Cells = bgolly::run(file.as_bytes(), &start.rule, 800).grid.into_iter().collect();
        for options in both() {
            let mut universe = Universe::new(&start, &options).unwrap();
            universe.advance(800).unwrap();
            assert_eq!(self::cells(&mut universe), expected, "{grid} on {}", options.engine);
            assert!(universe.bytes() < 4 << 20, "{}", universe.bytes());
        }
    }
}

#[test]
fn a_long_generation_comes_in_slices_and_survives_an_edit_in_the_middle() {
    let start =
        pattern(Soup::new(2000, 1100, 0.5, 1).cells().unwrap(), "R200,C0,M0,S0..62900,B62900..99999,NC:T2000,1100");
    let edit = Edit::Clear(Rect::centred(30, 30));
    let edited = Pattern { cells: start.cells.edited(&edit), ..start.clone() };
    let expected = after(&edited, 1, &both()[0]);
    for options in both() {
        let mut engine =
            lifescope_core::universe::build_engine(options.engine, &start.rule, &mut options.clone()).unwrap();
        engine.restore(&Start::Pattern(start.clone())).unwrap();
        engine.set_threads(1);
        assert!(engine.work(1, Duration::ZERO) == Ok(0) || !Gpu::for_tests().is_software());
        if engine.generation() == 0 {
            engine.edit(&edit).unwrap();
            while engine.work(1, Duration::MAX).unwrap() == 0 {}
            assert_eq!(engine.cells(Rect::EVERYWHERE).unwrap(), expected, "{}", options.engine);
        }
    }
}

#[test]
fn the_rule_can_change_under_a_settled_universe_and_the_coordinate_limit_stops_a_run() {
    let block = Cells::filled(Rect::centred(3, 3), 1);
    for options in both() {
        let mut universe = Universe::new(&pattern(block.clone(), "R2,C0,S0-24,B24"), &options).unwrap();
        universe.advance(1 << 50).unwrap();
        for (rule, population) in [("R3,C0,S0-48,B1-48", 81_u32), ("B/S012345678", 81), ("R1,C0,S8,B", 49)] {
            universe.set_rule(&rule.parse().unwrap()).unwrap();
            universe.advance(1).unwrap();
            assert_eq!(universe.summary().unwrap().population, population.into(), "{rule}");
        }
        let near = Point::new(COORDINATE_LIMIT - 900, 0);
        let mut universe =
            Universe::new(&pattern([(near, 1)].into_iter().collect(), "R90,C0,S0-99,B1-99,N+"), &options).unwrap();
        assert_eq!(universe.advance(100), Err(EngineError::CoordinateLimit));
        assert!(universe.generation() > 5);
    }
}

#[test]
fn a_lone_spaceship_jumps_any_distance_up_to_the_coordinate_limit() {
    let bug = lifescope_core::library::find("Bosco's bug").unwrap().pattern();
    for options in both() {
        let mut universe = Universe::new(&bug, &options).unwrap();
        universe.advance(6_000_000_000_002).unwrap();
        assert_eq!(cells(&mut universe), after(&bug, 2, &options).translated(5_000_000_000_000, 0).unwrap());
        assert_eq!(universe.advance(7 << 60), Err(EngineError::CoordinateLimit));
        assert!(cells(&mut universe).bounds().unwrap().right > COORDINATE_LIMIT - 300);
    }
}

#[test]
fn the_sums_count_towards_the_memory_budget() {
    // The sums along its diagonals take far more than its tiles do.
    let soup = Soup::new(1024, 1024, 0.5, 1).cells().unwrap();
    let diamond = pattern(soup, "R100,C0,M1,S10101..20201,B10101..20201,NN:T1024,1024");
    for (options, tight, too_tight) in
        [(options(EngineKind::Gpu), 3 << 20, 1 << 20), (options(EngineKind::Cpu), 1 << 20, 1 << 19)]
    {
        let run = |budget: u64| {
            let mut universe = Universe::new(&diamond, &options.clone().with_memory(budget))?;
            universe.advance(2).map(|()| (universe.bytes(), cells(&mut universe)))
        };
        let ((roomy_bytes, expected), (bytes, found)) = (run(1 << 30).unwrap(), run(tight).unwrap());
        assert!(roomy_bytes > tight && bytes <= tight, "{roomy_bytes} and {bytes} bytes on {}", options.engine);
        assert!(found == expected);
        assert_eq!(run(too_tight).err(), Some(EngineError::over_budget(too_tight)));
    }
}

#[test]
fn small_rectangles_are_counted_exactly_at_every_density() {
    let rules = [
        "R5,C0,M1,S34..58,B34..45,NM:T333,270",
        "R5,C0,M1,S100..121,B1..120,NM:P333,270",
        "R5,C3,M0,S0..120,B60..120,NM",
        "R2,C0,M0,S5..9,B0..8,NM:T333,270",
        "R3,C0,M1,S25..49,B25..49,NM:T5,3",
    ];
    for (rule, density) in rules.into_iter().flat_map(|rule| [(rule, 0.3), (rule, 0.99)]) {
        let start = pattern(Soup::new(333, 270, density, 1).cells().unwrap(), rule);
        let on_card = Options { gpu: Some(Gpu::card_for_tests()), ..options(EngineKind::Gpu) };
        let expected = after(&start, 3, &options(EngineKind::Cpu));
        for options in [options(EngineKind::Gpu), on_card] {
            assert!(after(&start, 3, &options) == expected, "{rule} at {density}");
        }
    }
}
