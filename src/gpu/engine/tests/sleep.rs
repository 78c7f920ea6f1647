//! What sleeps, and that it wakes in time.

use super::*;
use crate::gpu::Class;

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
fn the_rows_between_two_busy_places_in_a_tile_are_not_stepped_and_nor_is_its_other_half() {
    [(100, 128), (200, 10)].into_iter().for_each(assert_block_is_not_stepped);
}

fn assert_block_is_not_stepped((left, top): (i64, i64)) {
    let (gpu, block) = (Gpu::for_tests(), [(0, 0), (1, 0), (0, 1), (1, 1)]);
    let gliders = placed(&GLIDER, 20, 10).edited(&Edit::Over(placed(&GLIDER, 20, 220)));
    let cells = gliders.edited(&Edit::Over(placed(&block, left, top)));
    let mut pair = Pair::new(&gpu, &cells, Rule::default(), SHALLOW);
    pair.advance(8);
    pair.check();
    // The block is taken out of the spare texture behind the engine's back, so only stepping its rows restores it.
    let GpuEngine { atlas, slots, .. } = &pair.engine;
    let (tile, area) = slots
        .stepped()
        .map(|(slot, tile)| (slot, slots.tiling.area_of(tile)))
        .find(|(_, area)| area.contains(Point::new(left, top)))
        .unwrap();
    let [x, y] = atlas.corner(tile);
    for row in top..top + 2 {
        let texel = [x + (2 * (row - area.top) + left / 128) as u32, y];
        gpu.write_texels(&atlas.sides[1 - atlas.now].cells, texel, [1, 1], &[0_u32; 4]);
    }
    pair.advance(4);
    assert_eq!(pair.engine.cells(Rect::EVERYWHERE).unwrap().iter().count(), 10);
}

fn pulsar(x: i64, y: i64) -> Cells {
    lifescope_core::library::find("pulsar").unwrap().pattern().cells.translated(x, y).unwrap()
}

#[test]
fn pulsars_sleep_in_the_shapes_for_ash_and_wake_when_a_glider_comes() {
    for shape in [Tuning::patchy(Class::Card).unwrap(), Shape::new(256, 6, 2)] {
        for (grid, cells) in [("", pulsar(250, 250)), (":T700,300", pulsar(335, 135))] {
            let mut pair = Pair::new(&Gpu::for_tests(), &cells, rule(&format!("B3/S23{grid}")), shape);
            pair.advance(u64::from(shape.depth) * 2);
            assert_eq!(pair.engine.stats().unwrap().awake, 0, "{shape}");
            // Whole passes are skipped, and what is left over is stepped.
            advance(&mut pair.engine, 3 << 40).unwrap();
            pair.advance(7);
            pair.check();
            let corner = cells.bounds().unwrap().top_left();
            pair.edit(&Edit::Over(placed(&GLIDER, corner.x - 70, corner.y - 68)));
            pair.advance(600);
            pair.check();
        }
    }
}

#[test]
fn a_run_among_pulsars_changes_to_the_shape_for_ash_and_keeps_to_it_once_they_sleep() {
    let gpu = Gpu::for_tests();
    let across = if gpu.is_software() { 5 } else { 24 };
    let places = (0..across * across).map(|index| (index % across * 256 + 100, index / across * 256 + 100));
    let pulsars = places.fold(Cells::default(), |all, (x, y)| all.edited(&Edit::Over(pulsar(x, y))));
    // The glider flies off, and keeps the run going for as long as the kernel takes to compile.
    let with_glider = |cells_flown: i64| pulsars.edited(&Edit::Over(placed(&GLIDER, 9000 + cells_flown, cells_flown)));
    let mut engine = of_cells(&gpu, &with_glider(0), &Rule::default(), BUDGET).unwrap().eager();
    let patchy = Tuning::patchy(gpu.class()).unwrap();
    while engine.shape_for(u64::MAX) != patchy {
        engine.work(1 << 24, Duration::ZERO).unwrap();
        assert!(engine.generation() < 1 << 24);
    }
    let goal = engine.generation().next_multiple_of(12);
    for goal in [goal + 1200, goal + 2400] {
        let left = goal - engine.generation();
        advance(&mut engine, left).unwrap();
        assert_eq!(engine.shape_for(u64::MAX), patchy);
    }
    assert!(engine.stats().unwrap().awake <= 4);
    assert!(engine.cells(Rect::EVERYWHERE).unwrap() == with_glider(engine.generation() as i64 / 4));
}
