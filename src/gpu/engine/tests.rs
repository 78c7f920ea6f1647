//! Holds the GPU engine equal to the naive reference.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use fastrand::Rng;
use lifescope_core::engine::Engine;
use lifescope_core::life::reference::{awkward_side, clumps};
use lifescope_core::life::{
    COORDINATE_LIMIT, Cells, Edit, EngineError, Pattern, Point, Rect, Rule, Soup, Start, Topology, reference,
};

use super::GpuEngine;
use crate::gpu::device::{Shape, Tuning};
use crate::gpu::{AdapterChoice, Gpu};

const BUDGET: u64 = 1 << 30;
const GLIDER: [(i64, i64); 5] = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];
const BLINKER: [(i64, i64); 3] = [(0, 0), (1, 0), (2, 0)];
const SHALLOW: Shape = Shape::new(128, 4, 4);

/// The default backend, and on Linux GL as well.
fn backends() -> Vec<Arc<Gpu>> {
    static GL: OnceLock<Arc<Gpu>> = OnceLock::new();
    let gl = || Gpu::headless(&AdapterChoice { adapter: None, backend: Some("gl".into()) }).unwrap();
    [Gpu::for_tests()].into_iter().chain(cfg!(target_os = "linux").then(|| GL.get_or_init(gl).clone())).collect()
}

fn rule(text: &str) -> Rule {
    text.parse().unwrap()
}

fn placed(shape: &[(i64, i64)], x: i64, y: i64) -> Cells {
    shape.iter().map(|&(dx, dy)| (Point::new(x + dx, y + dy), 1)).collect()
}

fn of_cells(gpu: &Arc<Gpu>, cells: &Cells, rule: &Rule, budget: u64) -> Result<GpuEngine, EngineError> {
    let mut engine = GpuEngine::new(gpu, rule, budget)?;
    engine.restore(&Start::Pattern(Pattern { cells: cells.clone(), rule: rule.clone(), ..Pattern::default() }))?;
    Ok(engine)
}

fn advance(engine: &mut GpuEngine, generations: u64) -> Result<(), EngineError> {
    let goal = engine.generation() + generations;
    while engine.generation() < goal {
        engine.work(goal - engine.generation(), Duration::ZERO)?;
    }
    Ok(())
}

/// A grid and the reference, kept in step.
struct Pair {
    engine: GpuEngine,
    model: reference::CellMap,
    rule: Rule,
}

impl Pair {
    fn new(gpu: &Arc<Gpu>, cells: &Cells, rule: Rule, shape: Shape) -> Self {
        let mut engine = of_cells(gpu, cells, &rule, BUDGET).unwrap();
        // Strips of every height, from case to case.
        engine.force(Tuning::uniform(shape, 1 << (cells.iter().count() % 12)));
        Self { engine, model: cells.iter().collect(), rule }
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
        let found: reference::CellMap = self.engine.cells(Rect::EVERYWHERE).unwrap().iter().collect();
        let differing = found.keys().chain(self.model.keys()).filter(|cell| found.get(cell) != self.model.get(cell));
        let differing: Vec<_> = differing.take(8).collect();
        let (rule, shape, backend) = (&self.rule, self.engine.shape_for(u64::MAX), self.engine.gpu().info.backend);
        assert!(
            differing.is_empty(),
            "{rule}, {shape} on {backend}, generation {}: {differing:?}",
            self.engine.generation()
        );
        let (expected, stats) = (found.into_iter().collect::<Cells>(), self.engine.stats().unwrap());
        assert_eq!((stats.population, stats.bounds), (self.model.len() as u64, expected.bounds()), "{rule}");
    }
}

#[test]
fn every_shape_equals_the_reference_on_tori_and_walled_grids_of_awkward_sizes() {
    let mut rng = Rng::with_seed(2);
    for gpu in backends() {
        for shape in Tuning::shapes() {
            // Each pair of a rule and a kind of edge is one more kernel to compile.
            let life_like = rule(["B3/S23", "B36/S23", "B3678/S34678", "B2/S"][rng.usize(..4)]);
            for case in 0..8 {
                let (width, height) = (awkward_side(&mut rng), awkward_side(&mut rng) | 1);
                let rule = rule(&format!("{life_like}:{}{width},{height}", ["T", "P"][case % 2]));
                let mut pair = Pair::new(&gpu, &clumps(&mut rng, &rule, 5), rule, shape);
                for generations in [rng.u64(1..20), u64::from(shape.depth) * 3] {
                    pair.advance(generations);
                    pair.check();
                }
            }
        }
    }
}

#[test]
fn random_rules_of_every_family_equal_the_reference_on_every_topology() {
    let mut rng = Rng::with_seed(3);
    for gpu in backends() {
        for _ in 0..14 {
            let family = reference::random_rule(&mut rng);
            for _ in 0..5 {
                let most = [6, 40, 300, 600][rng.usize(..4)];
                let rule = family.with_topology(reference::random_topology(&mut rng, most));
                let mut pair = Pair::new(&gpu, &clumps(&mut rng, &rule, 4), rule, Shape::new(128, 2, 2));
                pair.advance(rng.u64(1..24));
                pair.check();
            }
        }
    }
}

#[test]
fn tables_that_are_matched_directly_equal_the_reference() {
    let mut rng = Rng::with_seed(4);
    for gpu in backends() {
        let random = [(); 3].map(|()| reference::rule_from(&reference::random_table(&mut rng)).unwrap());
        for (table, grid) in
            reference::large_tables().iter().chain(&random).zip(["P0,0", "T300,37", "P259,70"].iter().cycle())
        {
            let rule = table.matched_directly().on_grid(grid).unwrap();
            let mut pair = Pair::new(&gpu, &clumps(&mut rng, &rule, 4), rule, SHALLOW);
            pair.advance(4);
            pair.check();
            assert_eq!(pair.engine.shape_for(1), Shape::TABLE);
        }
    }
}

#[test]
fn gliders_cross_the_edges_of_huge_sparse_grids() {
    let grids = [
        "T5000,4100",
        "T4096,4096",
        "T1000000,1000000",
        "T5000+1700,4100",
        "K5000*,4100",
        "C5000,4100",
        "S4100",
        "T0,4100",
    ];
    for grid in grids {
        let rule = rule(&format!("B3/S23:{grid}"));
        let area = rule.topology().area();
        let right = area.right.min(1 << 40);
        let gliders = [(right - 20, area.bottom - 30), (right - 90, 7), (11, area.bottom - 70)];
        let cells = gliders.iter().flat_map(|&(x, y)| placed(&GLIDER, x, y).iter().collect::<Vec<_>>()).collect();
        let mut pair = Pair::new(&Gpu::for_tests(), &cells, rule, SHALLOW);
        pair.advance(1500);
        pair.check();
        assert!(pair.engine.tiles() < 90, "{grid} holds {} tiles", pair.engine.tiles());
    }
}

#[test]
fn tiles_sleep_and_wake_exactly_under_mixed_steps_edits_and_rule_changes() {
    let mut rng = Rng::with_seed(4);
    for (case, grid) in ["", "", ":T512,512", ":T2309,300", ":P300,2400", ""].into_iter().enumerate() {
        let rules = ["B3/S23", "B36/S23"].map(|text| rule(&format!("{text}{grid}")));
        let shape = [Shape::TEAM, SHALLOW, Shape::new(256, 16, 2), SHALLOW][case % 4];
        let mut pair = Pair::new(&Gpu::for_tests(), &clumps(&mut rng, &rules[0], 3), rules[0].clone(), shape);
        for _ in 0..24 {
            let (x, y) = (rng.i64(-270..270), rng.i64(-270..270));
            let area = Rect::spanning(Point::new(x, y), Point::new(rng.i64(-600..600), rng.i64(-600..600)));
            match rng.u8(..12) {
                0 => pair.edit(&Edit::Over(clumps(&mut rng, &rules[0], 1))),
                1 => pair.edit(&Edit::Xor(placed(&GLIDER, x, y).clipped(rules[0].topology().area()))),
                2 => pair.edit(&Edit::Erase(clumps(&mut rng, &rules[0], 2))),
                3 => pair.edit(&if rng.bool() { Edit::Clear(area) } else { Edit::Crop(area) }),
                4 if shape == SHALLOW => {
                    pair.rule = rules[rng.usize(..2)].clone();
                    pair.engine.set_rule(&pair.rule);
                }
                5 | 6 => (0..rng.u8(..40)).for_each(|_| pair.advance(1)),
                7 => pair.advance(rng.u64(1..100)),
                _ => pair.advance(16 * rng.u64(1..20)),
            }
            if rng.bool() {
                pair.check();
            }
        }
        pair.check();
    }
}

#[test]
fn growth_at_the_speed_of_light_loses_no_cell() {
    // Under Seeds this pair of dominoes flies north at one cell a generation.
    let ship = [(1, 0), (2, 0), (0, 1), (3, 1)];
    for gpu in backends() {
        let mut pair = Pair::new(&gpu, &placed(&ship, 254, 0), rule("B2/S"), SHALLOW);
        pair.advance(1300);
        pair.check();
        assert_eq!(pair.engine.stats().unwrap().bounds.unwrap().top, -1300);
    }
}

#[test]
fn a_glider_frees_the_tiles_behind_it() {
    let mut engine = of_cells(&Gpu::for_tests(), &placed(&GLIDER, 0, 0), &Rule::default(), BUDGET).unwrap();
    engine.force(Tuning::uniform(SHALLOW, 64));
    let bytes = engine.bytes();
    advance(&mut engine, 20_000).unwrap();
    assert_eq!(engine.cells(Rect::EVERYWHERE).unwrap(), placed(&GLIDER, 5000, 5000));
    assert_eq!(engine.bytes(), bytes);
}

#[test]
fn far_blinkers_sleep_through_to_the_last_generation() {
    let far = COORDINATE_LIMIT - 1000;
    let cells = placed(&BLINKER, -far, far).edited(&Edit::Over(placed(&BLINKER, 255, 255)));
    let mut engine = of_cells(&Gpu::for_tests(), &cells, &Rule::default(), BUDGET).unwrap();
    advance(&mut engine, 1 << 63).unwrap();
    assert_eq!(engine.cells(Rect::EVERYWHERE).unwrap(), cells);
    assert!(engine.tiles() <= 25);
    assert_eq!(advance(&mut engine, 1), Err(EngineError::GenerationLimit));
}

#[test]
fn a_glider_stops_whole_at_the_coordinate_limit() {
    let start = COORDINATE_LIMIT - 100;
    let mut pair = Pair::new(&Gpu::for_tests(), &placed(&GLIDER, start, 0), Rule::default(), SHALLOW);
    pair.advance(380);
    assert_eq!(advance(&mut pair.engine, 100), Err(EngineError::CoordinateLimit));
    let stats = pair.engine.stats().unwrap();
    assert_eq!((stats.population, stats.bounds.unwrap().right), (5, COORDINATE_LIMIT));
}

#[test]
fn the_memory_budget_stops_a_run_at_an_exact_generation() {
    let (gpu, seeds, budget) = (Gpu::for_tests(), rule("B2/S"), 400_000);
    let cells = placed(&[(0, 0), (1, 0), (0, 2), (2, 3)], 100, 100);
    let mut tight = of_cells(&gpu, &cells, &seeds, budget).unwrap();
    assert_eq!(advance(&mut tight, 5000), Err(EngineError::over_budget(budget)));
    assert!(tight.bytes() <= budget && tight.generation() > 100);
    let mut roomy = of_cells(&gpu, &cells, &seeds, BUDGET).unwrap();
    advance(&mut roomy, tight.generation()).unwrap();
    assert_eq!(tight.cells(Rect::EVERYWHERE).unwrap(), roomy.cells(Rect::EVERYWHERE).unwrap());
}

#[test]
fn a_thin_pattern_runs_with_no_room_for_a_ring_of_tiles() {
    let blinkers = (0..12).flat_map(|tile| placed(&BLINKER, tile * 256 + 100, 100).iter().collect::<Vec<_>>());
    let cells = blinkers.chain(placed(&GLIDER, 130, 130).iter()).collect();
    let engine = of_cells(&Gpu::for_tests(), &cells, &Rule::default(), 450_000).unwrap();
    let mut pair = Pair { engine, model: cells.iter().collect(), rule: Rule::default() };
    pair.advance(1500);
    pair.check();
    assert!(pair.engine.tiles() < 24);
}

#[test]
fn a_refused_allocation_keeps_the_universe() {
    let mut pair = Pair::new(&Gpu::for_tests(), &placed(&GLIDER, 250, 250), Rule::default(), SHALLOW);
    pair.advance(40);
    pair.engine.stepper.wake_all();
    // Wider than any adapter's textures.
    assert!(pair.engine.atlas.grow(1 << 22).is_err());
    pair.advance(400);
    pair.check();
}

#[test]
fn a_pass_cut_into_slices_survives_an_edit_in_the_middle() {
    let (gpu, torus) = (Gpu::for_tests(), rule("B3/S23:T16384,16384"));
    let (soup, corner) =
        (Soup::new(16_384, 16_384, 0.3, 1), Rect { left: -8192, top: -8192, right: -7000, bottom: -7000 });
    let run = |interrupt: bool| {
        let mut engine = GpuEngine::of_soup(&gpu, &soup, &torus, BUDGET).unwrap();
        engine.force(Tuning::uniform(SHALLOW, 64));
        if interrupt && gpu.is_software() {
            assert_eq!(engine.work(4, Duration::ZERO), Ok(0));
        }
        engine.edit(&Edit::Clear(Rect { right: -7500, ..corner })).unwrap();
        advance(&mut engine, 8).unwrap();
        (engine.stats().unwrap().population, engine.cells(corner).unwrap())
    };
    assert_eq!(run(true), run(false));
}

#[test]
fn a_seed_gives_the_same_soup_on_the_gpu_and_the_cpu() {
    for gpu in backends() {
        for (grid, density) in [("", 0.5), (":T301,277", 0.08), (":P100,700", 0.999), (":T512,512", 1.0), ("", 0.0)] {
            let (soup, rule) = (Soup::new(301, 277, density, u64::MAX - 5), rule(&format!("B3/S23{grid}")));
            let cells = GpuEngine::of_soup(&gpu, &soup, &rule, BUDGET).unwrap().cells(Rect::EVERYWHERE).unwrap();
            assert!(cells == soup.cells().unwrap().clipped(rule.topology().area()), "{rule} at {density}");
        }
    }
}

#[test]
fn too_large_a_soup_is_refused_with_the_largest_that_fits() {
    let (gpu, budget) = (Gpu::for_tests(), 20 << 20);
    let torus =
        |side| Rule::default().with_topology(Topology::Torus { width: side, height: side, shift_x: 0, shift_y: 0 });
    let open = |side| GpuEngine::of_soup(&gpu, &Soup::new(side, side, 0.5, 1), &torus(side), budget).map(drop);
    let largest = gpu.largest_soup(&torus(256), budget) as u32;
    assert!(open(2_000_000_000).unwrap_err().to_string().ends_with(&format!("is {largest}x{largest}")));
    assert!(open(largest).is_ok() && open(largest + 256).is_err());
}

#[test]
fn every_family_runs_and_sleeps_exactly_in_a_deep_wide_kernel() {
    let mut rng = Rng::with_seed(5);
    // Rules that settle, so that tiles fall asleep and are then woken.
    for text in ["tlife", "23/3/5:T300,520", "LifeHistory:P520,300", "B01245/S01245:T515,260", "B2/S34H"] {
        let rule = rule(text);
        let mut pair = Pair::new(&Gpu::for_tests(), &clumps(&mut rng, &rule, 3), rule.clone(), Shape::new(256, 6, 2));
        for generations in [240, 5, 60] {
            pair.advance(generations);
            pair.check();
            pair.edit(&Edit::Over(clumps(&mut rng, &rule, 1)));
        }
    }
}

#[test]
fn every_step_up_in_memory_allows_a_larger_soup_and_unused_slots_change_no_cell() {
    let (gpu, torus) = (Gpu::for_tests(), rule("B3/S23:T256,256"));
    let sides = [300, 350, 400, 450, 500, 550, 600].map(|mib| gpu.largest_soup(&torus, mib << 20));
    assert!(sides.is_sorted_by(|a, b| a < b), "{sides:?}");

    let mut rng = Rng::with_seed(9);
    let mut pair = Pair::new(&gpu, &Cells::default(), Rule::default(), SHALLOW);
    pair.engine = GpuEngine::new(&gpu, &pair.rule, BUDGET).unwrap();
    pair.engine.atlas.column_height = 7;
    pair.engine.slots =
        lifescope_core::tiles::Slots::new(super::tiling(&pair.rule)).in_columns(7, 1 << gpu.dialect().slot_bits);
    pair.edit(&Edit::Over(clumps(&mut rng, &Rule::default(), 4)));
    pair.advance(40);
    pair.check();
    assert!(pair.engine.tiles() > 14);
}

#[test]
fn a_small_grid_that_is_all_awake_takes_one_dispatch_a_pass_and_still_falls_asleep() {
    for gpu in backends() {
        for (grid, shape) in
            [("T512,256", SHALLOW), ("T512,256", Shape::TEAM), ("P500,250", SHALLOW), ("T500,250", SHALLOW)]
        {
            // Under this rule a soup freezes within about a hundred generations.
            let (soup, rule) = (Soup::new(512, 256, 0.5, 3), rule(&format!("B5678/S45678:{grid}")));
            let mut pair = Pair::new(&gpu, &soup.cells().unwrap().clipped(rule.topology().area()), rule, shape);
            pair.engine.restore(&Start::Soup { soup, rule: pair.rule.clone() }).unwrap();
            pair.advance(32);
            if grid != "T500,250" {
                assert_eq!(pair.engine.traffic().dispatches, u64::from(32 / shape.depth), "{grid}");
            }
            pair.check();
            advance(&mut pair.engine, 1 << 40).unwrap();
            assert_eq!(pair.engine.stats().unwrap().awake, 0);
        }
    }
}

#[test]
fn the_rows_between_two_busy_places_in_a_tile_are_not_stepped() {
    let (gpu, block) = (Gpu::for_tests(), [(0, 0), (1, 0), (0, 1), (1, 1)]);
    let gliders = placed(&GLIDER, 20, 10).edited(&Edit::Over(placed(&GLIDER, 20, 220)));
    let cells = gliders.edited(&Edit::Over(placed(&block, 100, 128)));
    let mut pair = Pair::new(&gpu, &cells, Rule::default(), SHALLOW);
    pair.advance(8);
    pair.check();
    // The block is taken out of the spare texture behind the engine's back, so only stepping its rows restores it.
    let GpuEngine { atlas, slots, .. } = &pair.engine;
    let (tile, area) = slots
        .stepped()
        .map(|(slot, tile)| (slot, slots.tiling.area_of(tile)))
        .find(|(_, area)| area.contains(Point::new(100, 128)))
        .unwrap();
    let [x, y] = atlas.corner(tile);
    let corner = [x + 2 * (128 - area.top) as u32, y];
    gpu.write_texels(&atlas.sides[1 - atlas.now].cells, corner, [4, 1], &[[0_u32; 4]; 4]);
    pair.advance(4);
    assert_eq!(pair.engine.cells(Rect::EVERYWHERE).unwrap().iter().count(), 10);
}

#[test]
fn work_that_the_device_drops_is_noticed() {
    let gpu = Gpu::headless(&AdapterChoice::default()).unwrap();
    let mut pair = Pair::new(&gpu, &placed(&GLIDER, 0, 0), Rule::default(), SHALLOW);
    pair.advance(4);
    pair.check();
    gpu.drop_a_submission();
    assert!(matches!(advance(&mut pair.engine, 400), Err(EngineError::DeviceLost(_))) && gpu.is_lost());
}

#[test]
fn an_edit_closes_the_throttle() {
    let mut pair = Pair::new(&Gpu::for_tests(), &placed(&GLIDER, 0, 0), Rule::default(), SHALLOW);
    let safe = pair.engine.stepper.throttle.allowance();
    pair.engine.stepper.throttle.set_allowance(16.0 * safe);
    pair.edit(&Edit::Over(placed(&BLINKER, 9, 9)));
    assert_eq!(pair.engine.stepper.throttle.allowance(), safe);
}

#[test]
#[cfg(target_os = "linux")]
fn growing_the_atlas_frees_the_old_one_at_once() {
    let gpu = Gpu::headless(&AdapterChoice { adapter: None, backend: Some("vulkan".into()) }).unwrap();
    let mut pair = Pair::new(&gpu, &placed(&GLIDER, 0, 0), Rule::default(), SHALLOW);
    pair.engine.reserve(2000).unwrap();
    pair.advance(4);
    pair.engine.reserve(3000).unwrap();
    gpu.wait(gpu.record(|_| ())).unwrap();
    let held = gpu.device.generate_allocator_report().unwrap().total_allocated_bytes;
    assert!(held < pair.engine.bytes() * 11 / 10, "{held} bytes for an atlas of {}", pair.engine.bytes());
    pair.advance(4);
    pair.check();
}
