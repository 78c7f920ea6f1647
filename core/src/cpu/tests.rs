//! Holds the CPU engine equal to the naive reference.

use fastrand::Rng;
use fearless_simd::Level;

use super::*;
use crate::life::reference::{self, CellMap, awkward_side, clumps, random_rule, random_topology};
use crate::life::{COORDINATE_LIMIT, Pattern};

const BUDGET: u64 = 1 << 30;

fn rule(text: &str) -> Rule {
    text.parse().unwrap()
}

fn glider(x: i64, y: i64) -> Cells {
    [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)].into_iter().map(|(dx, dy)| (Point::new(x + dx, y + dy), 1)).collect()
}

fn holding(cells: &Cells, rule: &Rule, budget: u64) -> CpuEngine {
    let mut engine = CpuEngine::new(rule, budget).unwrap();
    engine
        .restore(&Start::Pattern(Pattern { cells: cells.clone(), rule: rule.clone(), ..Pattern::default() }))
        .unwrap();
    engine
}

fn advance(engine: &mut CpuEngine, generations: u64) -> Result<(), EngineError> {
    let goal = engine.generation() + generations;
    while engine.generation() < goal {
        engine.work(goal - engine.generation(), Duration::ZERO)?;
    }
    Ok(())
}

fn everything(engine: &mut CpuEngine) -> Cells {
    engine.cells(Rect::EVERYWHERE).unwrap()
}

/// An engine and the reference, kept in step.
struct Pair {
    engine: CpuEngine,
    model: CellMap,
    rule: Rule,
}

impl Pair {
    fn new(cells: &Cells, rule: &Rule) -> Self {
        Self { engine: holding(cells, rule, BUDGET), model: cells.iter().collect(), rule: rule.clone() }
    }

    fn advance(&mut self, generations: u64) {
        for generation in self.engine.generation()..self.engine.generation() + generations {
            self.model = reference::step(&self.model, &self.rule, generation);
        }
        advance(&mut self.engine, generations).unwrap();
    }

    fn edit(&mut self, edit: &Edit) {
        self.model = self.model.clone().into_iter().collect::<Cells>().edited(edit).iter().collect();
        self.engine.edit(edit).unwrap();
    }

    #[track_caller]
    fn check(&mut self) {
        let (cells, summary) = (everything(&mut self.engine), self.engine.summary().unwrap());
        let found: CellMap = cells.iter().collect();
        let differing = found.keys().chain(self.model.keys()).filter(|cell| found.get(cell) != self.model.get(cell));
        let differing: Vec<_> = differing.take(8).collect();
        assert!(differing.is_empty(), "{}, generation {}: {differing:?}", self.rule, summary.generation);
        assert_eq!((summary.population, summary.bounds), (cells.population(), cells.bounds()), "{}", self.rule);
    }
}

/// Every set of vector instructions that this processor has.
fn levels() -> Vec<Level> {
    let best = Level::new();
    #[cfg(target_arch = "x86_64")]
    let older = [best.as_sse4_2().map(Level::Sse4_2), best.as_avx2().map(Level::Avx2)].into_iter().flatten();
    #[cfg(not(target_arch = "x86_64"))]
    let older = [];
    [Level::baseline(), best].into_iter().chain(older).collect()
}

#[test]
fn random_rules_of_every_family_equal_the_reference_on_every_topology() {
    let mut rng = Rng::with_seed(1);
    for level in levels().into_iter().cycle().take(400) {
        let most = [3, 6, 40, 70, 140, 600][rng.usize(..6)];
        let rule = random_rule(&mut rng).with_topology(random_topology(&mut rng, most));
        let mut pair = Pair::new(&clumps(&mut rng, &rule, 3), &rule);
        pair.engine.stepper.kernel.set_level(level);
        for generations in [rng.u64(1..4), rng.u64(1..14)] {
            pair.advance(generations);
            pair.check();
        }
    }
}

#[test]
fn life_equals_the_reference_on_tori_and_walled_grids_of_awkward_sizes() {
    let mut rng = Rng::with_seed(2);
    for case in 0..80 {
        let mut side = || if rng.bool() { awkward_side(&mut rng) } else { 64 * rng.u32(1..3) + rng.u32(..3) - 1 };
        let rule = rule(&format!("B3/S23:{}{},{}", ["T", "P"][case % 2], side(), side()));
        let mut pair = Pair::new(&clumps(&mut rng, &rule, 5), &rule);
        pair.advance(rng.u64(1..100));
        pair.check();
    }
}

#[test]
fn tiles_sleep_and_wake_exactly_under_mixed_steps_and_edits() {
    let mut rng = Rng::with_seed(3);
    // Rules that settle, so that tiles fall asleep and are then woken.
    for text in
        ["Life", "HighLife", "tlife", "23/3/5", "LifeHistory", "B01245/S01245", "B2/S34H", "Codd", "Serizawa"].repeat(5)
    {
        let grid = if rng.bool() { random_topology(&mut rng, 200) } else { Default::default() };
        let rule = rule(text).with_topology(grid);
        let mut pair = Pair::new(&clumps(&mut rng, &rule, 3), &rule);
        for _ in 0..20 {
            let (x, y) = (rng.i64(-70..70), rng.i64(-70..70));
            let area = Rect::spanning(Point::new(x, y), Point::new(rng.i64(-300..300), rng.i64(-300..300)));
            match rng.u8(..10) {
                0 => pair.edit(&Edit::Over(clumps(&mut rng, &rule, 1))),
                1 => pair.edit(&Edit::Xor(glider(x, y).clipped(grid.area()))),
                2 => pair.edit(&Edit::Erase(clumps(&mut rng, &rule, 2))),
                3 => pair.edit(&if rng.bool() { Edit::Clear(area) } else { Edit::Crop(area) }),
                4..7 => (0..rng.u8(1..6)).for_each(|_| pair.advance(1)),
                _ => pair.advance(rng.u64(1..70)),
            }
            pair.check();
        }
    }
}

#[test]
fn gliders_cross_the_edges_of_huge_sparse_grids_and_free_the_tiles_behind_them() {
    for grid in [
        "T5000,4100",
        "T4096,4096",
        "T1000000,1000000",
        "T5000+1700,4100",
        "K5000*,4100",
        "C5000,4100",
        "S4100",
        "T0,4100",
    ] {
        let rule = rule(&format!("B3/S23:{grid}"));
        let (area, mut cells) = (rule.topology().area(), Cells::default());
        let right = area.right.min(1 << 40);
        for (x, y) in [(right - 20, area.bottom - 30), (right - 90, 7), (11, area.bottom - 70)] {
            cells = cells.edited(&Edit::Over(glider(x, y)));
        }
        let mut pair = Pair::new(&cells, &rule);
        pair.advance(6000);
        pair.check();
        assert!(pair.engine.tiles.slots.count() < 110, "{grid} holds {} tiles", pair.engine.tiles.slots.count());
    }
}

#[test]
fn growth_at_the_speed_of_light_loses_no_cell_in_any_direction() {
    // Under Seeds this pair of dominoes flies at one cell a generation.
    let ship: Cells = [(1, 0), (2, 0), (0, 1), (3, 1)].into_iter().map(|(x, y)| (Point::new(x + 62, y), 1)).collect();
    for symmetry in crate::life::Symmetry::ALL {
        let mut pair = Pair::new(&ship.transformed(symmetry), &rule("B2/S"));
        pair.advance(300);
        pair.check();
    }
    // This one fills whole tiles, so it is stepped in long batches.
    let mut pair = Pair::new(&Soup::new(128, 128, 0.3, 1).cells().unwrap(), &rule("B1357/S1357"));
    pair.advance(90);
    pair.check();
}

#[test]
fn any_number_of_threads_gives_the_same_cells() {
    let run = |rule: &Rule, threads: usize| {
        let mut engine = CpuEngine::new(rule, BUDGET).unwrap();
        engine.set_threads(threads);
        engine.restore(&Start::Soup { soup: Soup::new(3000, 3000, 0.4, 1), rule: rule.clone() }).unwrap();
        advance(&mut engine, 20).unwrap();
        assert!(engine.useful_threads() > 3);
        everything(&mut engine)
    };
    for rule in ["Life", "345/2/4:K3000*,3000"].map(rule) {
        let alone = run(&rule, 1);
        assert!(run(&rule, 3) == alone && run(&rule, 16) == alone, "{rule}");
    }
}

#[test]
fn a_soup_has_its_cells_wherever_the_tiles_lie() {
    for (grid, density) in [("", 0.5), (":T301,277", 0.08), (":P100,700", 0.999), (":T512,512", 1.0), ("", 0.0)] {
        let (soup, rule) = (Soup::new(301, 277, density, u64::MAX - 5), rule(&format!("B3/S23{grid}")));
        let mut engine = CpuEngine::new(&rule, BUDGET).unwrap();
        engine.restore(&Start::Soup { soup, rule: rule.clone() }).unwrap();
        assert!(
            everything(&mut engine) == soup.cells().unwrap().clipped(rule.topology().area()),
            "{rule} at {density}"
        );
    }
}

#[test]
fn the_memory_budget_stops_a_run_at_an_exact_generation_and_refuses_an_edit_whole() {
    let (seeds, budget) = (rule("B2/S"), 200_000);
    let cells = [(0, 0), (1, 0), (0, 2), (2, 3)].into_iter().map(|(x, y)| (Point::new(x, y), 1)).collect();
    let (mut tight, full) = (holding(&cells, &seeds, budget), Err(EngineError::MemoryBudget { budget }));
    assert_eq!(advance(&mut tight, 5000), full);
    assert!(tight.bytes() <= budget && tight.generation() > 200);
    assert_eq!(tight.edit(&Edit::Over(Cells::filled(Rect { left: 0, top: 0, right: 2000, bottom: 0 }, 1))), full);
    let huge = Start::Soup { soup: Soup::new(2000, 2000, 0.5, 1), rule: seeds.clone() };
    assert!(tight.restore(&huge).unwrap_err().to_string().contains("the largest that fits"));
    let mut roomy = holding(&cells, &seeds, BUDGET);
    advance(&mut roomy, tight.generation()).unwrap();
    assert_eq!(everything(&mut tight), everything(&mut roomy));
}

#[test]
fn a_glider_stops_whole_at_the_coordinate_limit() {
    for symmetry in crate::life::Symmetry::ALL {
        let mut engine = holding(&glider(COORDINATE_LIMIT - 300, 0).transformed(symmetry), &Rule::default(), BUDGET);
        assert_eq!(advance(&mut engine, 2000), Err(EngineError::CoordinateLimit));
        assert!(engine.generation() > 1180 && everything(&mut engine).population() == 5_u8.into());
    }
}

#[test]
fn a_raster_holds_the_samples_of_the_cells() {
    let (rule, mut rng) = (rule("345/2/4:T150,90"), Rng::with_seed(4));
    let mut engine =
        holding(&reference::random_grid(&mut rng, &rule, Rect::centred(150, 90)).into_iter().collect(), &rule, BUDGET);
    advance(&mut engine, 3).unwrap();
    for level in [0, 1, 2, 3, 4, 5, 6, 7] {
        let region = Region { anchor: engine.anchor(), level, left: -2, top: -3, width: 170, height: 100 };
        let mut expected = vec![0.0_f32; 170 * 100];
        for (cell, state) in everything(&mut engine).iter() {
            let (column, row) = (((cell.x - region.anchor.x) >> level) + 2, ((cell.y - region.anchor.y) >> level) + 3);
            expected[(row * 170 + column) as usize] += if level == 0 { f32::from(state) } else { 1.0 };
        }
        let raster = engine.raster(&region, None).unwrap();
        assert!(matches!(raster, Raster::Samples(samples) if samples.values == expected), "level {level}");
    }
}
