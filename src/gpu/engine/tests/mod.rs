//! Holds the GPU engine equal to the naive reference.

mod card;
mod sleep;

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
/// Under Seeds this pair of dominoes flies north at one cell a generation.
const LIGHT_SHIP: [(i64, i64); 4] = [(1, 0), (2, 0), (0, 1), (3, 1)];
const BLINKER: [(i64, i64); 3] = [(0, 0), (1, 0), (2, 0)];
const SHALLOW: Shape = Shape::new(128, 4, 4);

/// The default backend, and on Linux GL as well.
fn backends() -> Vec<Arc<Gpu>> {
    static GL: OnceLock<Arc<Gpu>> = OnceLock::new();
    let gl = || Gpu::headless(&AdapterChoice { backend: Some("gl".into()), ..AdapterChoice::default() }).unwrap();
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
fn formulas_and_alternating_rules_equal_the_reference_in_deep_passes_from_either_parity() {
    let mut rng = Rng::with_seed(5);
    let named =
        ["Critters:T262,38", "BBM", "B4/S345L", "B2/S1LR:T38+4,22", "345/4/4L:P258,30", "PCA_4:T33,257", "Jelly"];
    let alternating = ["34/25/4|23/3/4:T70,40", "Life|B3/S2-i34qHistory", "R2,C0,S6-9,B7-8|R2,C0,S5-10,B7,9"];
    for text in named.into_iter().chain(alternating) {
        let mut pair =
            Pair::new(&Gpu::for_tests(), &clumps(&mut rng, &rule(text), 4), rule(text), Shape::new(256, 8, 2));
        for generations in [16, 1, 26] {
            pair.advance(generations);
            pair.check();
        }
    }
}

#[test]
fn a_front_that_moves_two_cells_a_generation_never_outruns_its_tiles() {
    let (rule, cells) = (rule("B123456789XYZ/SL"), placed(&[(0, 0)], 250, 100));
    let mut on_card = of_cells(&Gpu::for_tests(), &cells, &rule, BUDGET).unwrap();
    advance(&mut on_card, 300).unwrap();
    let bounds = on_card.summary().unwrap().bounds.unwrap();
    assert_eq!((bounds.left, bounds.right), (250 - 600, 250 + 600));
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
fn growth_at_the_speed_of_light_loses_no_cell() {
    for gpu in backends() {
        let mut pair = Pair::new(&gpu, &placed(&LIGHT_SHIP, 254, 0), rule("B2/S"), SHALLOW);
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
fn work_that_the_device_drops_is_noticed() {
    for drop_work in [Gpu::drop_a_pass, Gpu::drop_some_copies] {
        let gpu = Gpu::for_tests().spare_device().unwrap();
        let mut pair = Pair::new(&gpu, &placed(&GLIDER, 0, 0), Rule::default(), SHALLOW);
        pair.advance(4);
        pair.check();
        drop_work(&gpu);
        assert!(matches!(advance(&mut pair.engine, 400), Err(EngineError::DeviceLost(_))) && gpu.is_lost());
    }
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
    let gpu = Gpu::headless(&AdapterChoice { backend: Some("vulkan".into()), ..AdapterChoice::default() }).unwrap();
    let mut pair = Pair::new(&gpu, &placed(&GLIDER, 0, 0), Rule::default(), SHALLOW);
    pair.engine.reserve(2000).unwrap();
    pair.advance(4);
    pair.engine.reserve(3000).unwrap();
    gpu.wait(&gpu.flush()).unwrap();
    let held = gpu.device.generate_allocator_report().unwrap().total_allocated_bytes;
    assert!(held < pair.engine.bytes() * 11 / 10, "{held} bytes for an atlas of {}", pair.engine.bytes());
    pair.advance(4);
    pair.check();
}
