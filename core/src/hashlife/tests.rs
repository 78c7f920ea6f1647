use fastrand::Rng;

use super::*;
use crate::life::reference::{self, CellMap, random_grid, random_rule};
use crate::life::{COORDINATE_LIMIT, Pattern, Symmetry};

const ROOMY: u64 = 1 << 30;
const GLIDER: &str = ".O./..O/OOO";
const ACORN: &str = ".O/...O/OO..OOO";
const GOSPER_GUN: &str = "........................O/......................O.O/............OO......OO............OO/\
    ...........O...O....OO............OO/OO........O.....O...OO/OO........O...O.OO....O.O/..........O.....O.......O/\
    ...........O...O/............OO";

fn drawn(picture: &str) -> Cells {
    let rows = (0..).zip(picture.split('/'));
    rows.flat_map(|(y, row)| row.match_indices('O').map(move |(x, _)| (Point::new(x as i64, y), 1))).collect()
}

fn hashlife(cells: &Cells, rule: &Rule, generation: u64, memory: u64) -> Result<HashLife, EngineError> {
    let pattern = Pattern { cells: cells.clone(), rule: rule.clone(), generation, ..Pattern::default() };
    let mut engine = HashLife::new(rule, memory)?;
    engine.restore(&Start::Pattern(pattern)).map(|()| engine)
}

fn life(cells: &Cells, memory: u64) -> HashLife {
    hashlife(cells, &Rule::default(), 0, memory).unwrap()
}

fn advance(engine: &mut HashLife, mut generations: u64, slice: Duration) -> Result<(), EngineError> {
    while generations > 0 {
        generations -= engine.work(generations, slice)?;
    }
    Ok(())
}

fn everything(engine: &HashLife) -> Cells {
    engine.clipped(Rect::EVERYWHERE)
}

fn soup(seed: u64, side: u32) -> Cells {
    random_grid(&mut Rng::with_seed(seed), &Rule::default(), Rect::centred(side, side)).into_iter().collect()
}

fn area_near(rng: &mut Rng, centre: Point, radius: i64) -> Rect {
    let mut corner = || Point::new(centre.x + rng.i64(-radius..radius), centre.y + rng.i64(-radius..radius));
    Rect::spanning(corner(), corner())
}

#[test]
fn every_family_matches_the_reference_through_steps_and_edits() {
    for seed in 0..120 {
        let rng = &mut Rng::with_seed(seed);
        let rule = random_rule(rng);
        let centre = Point::new(rng.i64(-(1 << 61)..1 << 61), rng.i64(-99..99));
        let patch = |rng: &mut Rng| {
            let area = area_near(rng, centre, 25);
            random_grid(rng, &rule, area).into_iter().collect::<Cells>()
        };
        let mut expected = patch(rng);
        let mut engine = hashlife(&expected, &rule, seed, if rng.bool() { ROOMY } else { 100_000 }).unwrap();
        for _ in 0..5 {
            let generations = [1, 2, 8, rng.u64(..24)][rng.usize(..4)];
            let grid: CellMap = expected.iter().collect();
            expected = (engine.generation()..engine.generation() + generations)
                .fold(grid, |grid, generation| reference::step(&grid, &rule, generation))
                .into_iter()
                .collect();
            advance(&mut engine, generations, Duration::ZERO).unwrap();
            assert_eq!(everything(&engine), expected, "{rule}, seed {seed}");
            assert_eq!((engine.population(), engine.bounds()), (expected.population(), expected.bounds()));

            let area = area_near(rng, centre, 90);
            assert_eq!(engine.clipped(area), expected.clipped(area));
            let edit = match rng.u8(..5) {
                0 => Edit::Clear(area),
                1 => Edit::Crop(area),
                2 => Edit::Erase(patch(rng)),
                3 => Edit::Xor(patch(rng)),
                _ => Edit::Over(patch(rng).translated(rng.i64(-300..300), 0).unwrap()),
            };
            expected = expected.edited(&edit);
            engine.edit(&edit).unwrap();
        }
    }
}

#[test]
fn any_division_into_steps_gives_the_same_cells() {
    let mut at_once = life(&soup(1, 60), ROOMY);
    advance(&mut at_once, 3001, Duration::MAX).unwrap();
    for seed in 0..4 {
        let (mut rng, mut engine) = (Rng::with_seed(seed), life(&soup(1, 60), ROOMY));
        while engine.generation() < 3001 {
            // A jump that is cut short and then replaced by another must leave nothing wrong behind.
            let longest = 2 << rng.u32(..10);
            engine.work(rng.u64(1..longest).min(3001 - engine.generation()), Duration::ZERO).unwrap();
        }
        assert_eq!(everything(&engine), everything(&at_once));
    }
}

#[test]
fn a_gosper_gun_runs_a_trillion_generations_in_a_megabyte() {
    let mut engine = life(&drawn(GOSPER_GUN), 1 << 20);
    advance(&mut engine, 1_000_000_000_000, Duration::MAX).unwrap();
    assert_eq!(engine.population(), 166_666_666_713u64.into());
    assert_eq!(engine.bounds(), Some(Rect { left: 0, top: 0, right: 250_000_000_017, bottom: 250_000_000_004 }));
}

#[test]
fn a_population_beyond_64_bits_is_exact() {
    // In this rule a lone cell becomes a solid square.
    let mut engine = hashlife(&drawn("O"), &"B12345678/S012345678".parse().unwrap(), 0, ROOMY).unwrap();
    advance(&mut engine, (1 << 50) + 3, Duration::MAX).unwrap();
    assert_eq!(engine.population(), BigUint::from((1u64 << 51) + 7).pow(2));
}

#[test]
fn a_tiny_budget_is_kept_and_changes_no_cell() {
    let (mut roomy, mut cramped) = (life(&drawn(ACORN), ROOMY), life(&drawn(ACORN), 150_000));
    advance(&mut roomy, 5206, Duration::MAX).unwrap();
    while cramped.generation() < 5206 {
        cramped.work(5206 - cramped.generation(), Duration::ZERO).unwrap();
        assert!(cramped.bytes() <= 150_000);
    }
    assert!(roomy.bytes() > 1_500_000);
    assert_eq!(cramped.population(), 633u32.into());
    assert_eq!(everything(&cramped), everything(&roomy));
    assert!(cramped.take_notice().unwrap().contains("memory is what slows this run"));
    assert_eq!([cramped.take_notice(), roomy.take_notice()], [None, None]);
}

#[test]
fn outgrowing_the_budget_stops_at_an_exact_generation() {
    let (seeds, out_of_memory) = ("B2/S".parse().unwrap(), Err(EngineError::MemoryBudget { budget: 60_000 }));
    let mut cramped = hashlife(&soup(2, 20), &seeds, 0, 60_000).unwrap();
    assert_eq!(advance(&mut cramped, 1 << 20, Duration::MAX), out_of_memory);
    assert!(cramped.generation() > 50);
    assert_eq!(cramped.edit(&Edit::Over(soup(3, 700))), out_of_memory);

    let mut roomy = hashlife(&soup(2, 20), &seeds, 0, ROOMY).unwrap();
    advance(&mut roomy, cramped.generation(), Duration::MAX).unwrap();
    assert_eq!(everything(&cramped), everything(&roomy));
}

#[test]
fn a_glider_stops_when_its_next_step_would_cross_the_coordinate_limit() {
    for symmetry in Symmetry::ALL {
        let start = drawn(GLIDER).translated(COORDINATE_LIMIT - 2 - (1 << 40), 0).unwrap().transformed(symmetry);
        let mut engine = life(&start, ROOMY);
        assert_eq!(advance(&mut engine, 1 << 60, Duration::MAX), Err(EngineError::CoordinateLimit));
        assert_eq!(engine.generation(), (1 << 42) + 2);
        assert_eq!(everything(&engine).population(), 5u8.into());
    }
}

#[test]
fn blocks_in_opposite_corners_run_to_the_generation_limit() {
    let block = |corner: i64| drawn("OO/OO").translated(corner, corner).unwrap();
    let blocks = block(-COORDINATE_LIMIT).edited(&Edit::Over(block(COORDINATE_LIMIT - 1)));
    let mut engine = life(&blocks, ROOMY);
    assert_eq!(advance(&mut engine, u64::MAX, Duration::MAX), Err(EngineError::GenerationLimit));
    assert_eq!((engine.generation(), everything(&engine)), (GENERATION_LIMIT, blocks));
}

#[test]
fn samples_match_those_of_the_cells() {
    let rule = "345/2/4".parse().unwrap();
    let cells = random_grid(&mut Rng::with_seed(4), &rule, Rect::centred(150, 90)).into_iter().collect();
    let mut engine = hashlife(&cells, &rule, 0, ROOMY).unwrap();
    advance(&mut engine, 30, Duration::MAX).unwrap();
    let anchor = engine.anchor();
    for level in [0, 1, 3, 4, 5, 7, 20] {
        let region = Region { anchor, level, left: -9, top: -3, width: 21, height: 11 };
        let mut expected = vec![0.0; 21 * 11];
        for (cell, state) in everything(&engine).iter() {
            let (column, row) = (((cell.x - anchor.x) >> level) + 9, ((cell.y - anchor.y) >> level) + 3);
            if (0..21).contains(&column) && (0..11).contains(&row) {
                expected[(row * 21 + column) as usize] += if level == 0 { f32::from(state) } else { 1.0 };
            }
        }
        assert!(expected.iter().any(|&value| value > 0.0));
        assert_eq!(engine.samples(&region, None).values, expected, "level {level}");
    }
}

#[test]
fn bounded_grids_are_refused() {
    for rule in ["B3/S23:T10,10", "B3/S23:P0,10"] {
        assert!(matches!(HashLife::supports(&rule.parse().unwrap()), Err(EngineError::Unsupported(_))), "{rule}");
    }
}

#[test]
fn any_number_of_threads_gives_the_same_cells_in_any_memory() {
    let rules = ["B3/S23", "345/2/4", "B0123478/S01234678", "LifeHistory", "WireWorld", "B3/S23Super"];
    for (seed, rule) in (0..).zip(rules) {
        let (rng, rule) = (&mut Rng::with_seed(seed), rule.parse::<Rule>().unwrap());
        let cells: Cells = random_grid(rng, &rule, Rect::centred(400, 300)).into_iter().collect();
        // One thread with no deadline never reads the clock, so what it finds is the same on any machine.
        let (mut alone, mut widest) = (hashlife(&cells, &rule, 0, ROOMY).unwrap(), 0);
        alone.set_threads(1);
        for generations in [8, 16, 32, 19] {
            advance(&mut alone, generations, Duration::MAX).unwrap();
            widest = widest.max(alone.useful_threads());
        }
        assert!(widest > 1, "{rule} has no work to share");
        for (threads, memory, slice) in [(2, ROOMY, 100), (16, ROOMY, 1), (16, 8 << 20, 2), (64, 16 << 20, 100)] {
            let mut engine = hashlife(&cells, &rule, 0, memory).unwrap();
            engine.set_threads(threads);
            while engine.generation() < 75 {
                // Otherwise the clock would decide whether the other threads are woken.
                engine.width = WORTH_SHARING;
                engine.work(75 - engine.generation(), Duration::from_millis(slice)).unwrap();
            }
            assert!(everything(&engine) == everything(&alone), "{rule}, {threads} threads");
        }
    }
}
