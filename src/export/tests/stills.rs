//! What the render passes draw, near and far, in each colour mode.

use super::*;

#[test]
fn each_cell_is_drawn_where_the_camera_says_even_far_from_the_origin() {
    for engine in [EngineKind::Gpu, EngineKind::HashLife] {
        let (x, y) = ((1 << 40) - 2, -(1 << 61) - 1);
        let mut stage = Stage::on(Gpu::for_tests(), engine, placed(&GLIDER, x, y), "B3/S23", 16.0);
        stage.shot.camera.centre = Point::new(x + 1, y + 1).into();
        let image = stage.picture();
        assert_eq!(image.pixels().filter(|pixel| pixel.0 == theme().live.0).count(), 5 * 16 * 16);
        assert!(GLIDER.iter().all(|&(dx, dy)| stage.colour_of(&image, x + dx, y + dy) == theme().live));
    }
}

#[test]
fn both_engines_and_both_backends_draw_the_same_picture_at_every_zoom() {
    let cells = Soup::new(900, 700, 0.1, 5).cells().unwrap();
    let mut stages = [EngineKind::Gpu, EngineKind::HashLife]
        .map(|engine| Stage::on(Gpu::for_tests(), engine, cells.clone(), "B3/S23", 1.0))
        .into_iter()
        .collect::<Vec<_>>();
    if cfg!(target_os = "linux") {
        let gl = Gpu::headless(&AdapterChoice { backend: Some("gl".into()), ..AdapterChoice::default() }).unwrap();
        stages.push(Stage::on(gl, EngineKind::Gpu, cells, "B3/S23", 1.0));
    }
    for level in -1..10 {
        let mut totals = Vec::new();
        for stage in &mut stages {
            stage.shot.camera.zoom = f64::from(-level).exp2();
            // Above the background, so that a few pixels count.
            totals.push(mean_brightness(&stage.picture()) - f64::from(brightness(&image::Rgb(theme().background.0))));
        }
        // The engines' squares may start at different cells, which matters only when the soup is a few squares wide.
        let tolerance = if level < 5 { 0.06 } else { 0.8 };
        assert!(
            totals.iter().all(|total| *total > 0.0 && (total / totals[0] - 1.0).abs() < tolerance),
            "level {level}: {totals:?}"
        );
    }
}

#[test]
fn from_afar_the_denser_half_is_brighter_and_any_soup_has_texture() {
    for (zoom, density) in [0.3, 1.0 / 32.0].into_iter().flat_map(|zoom| [(zoom, 0.02), (zoom, 0.2)]) {
        let half = |density, left| Soup::new(2600, 4000, density, 1).cells().unwrap().translated(left, 0).unwrap();
        let mut stage = Stage::new(half(density, -1300).edited(&Edit::Over(half(2.0 * density, 1300))), "B3/S23", zoom);
        let picture = stage.picture();
        let mean = |left| {
            mean_brightness(
                &image::imageops::crop_imm(&picture, left, 0, picture.width() / 3, picture.height()).to_image(),
            )
        };
        assert!(mean(0) * 1.3 < mean(picture.width() * 2 / 3), "{zoom} {density}");
        stage.shot.style.brightness = 50;
        assert!(mean_brightness(&stage.picture()) > 1.05 * mean_brightness(&picture));

        let even = Stage::new(Soup::new(5200, 4000, density, 1).cells().unwrap(), "B3/S23", zoom).picture();
        let mut shades: Vec<_> = even.pixels().map(brightness).collect();
        shades.sort_unstable();
        assert!(shades[shades.len() * 95 / 100] > shades[shades.len() / 20] + 80, "{zoom} {density}");
    }
}

#[test]
fn a_slow_pan_over_a_soup_does_not_shimmer() {
    let mut stage = Stage::new(Soup::new(3000, 3000, 0.03, 1).cells().unwrap(), "B3/S23", 0.11);
    let before = stage.picture();
    stage.shot.camera.pan([0.05, 0.05]);
    let after = stage.picture();
    let largest = before.pixels().zip(after.pixels()).map(|(a, b)| brightness(a).abs_diff(brightness(b))).max();
    assert!(before != after && largest < Some(60), "{largest:?}");
}

#[test]
fn a_lone_glider_shows_from_any_distance() {
    let mut stage = Stage::new(placed(&GLIDER, 1000, 1000), "B3/S23", 1.0);
    for zoom in [0.6, 0.11, 0.013, 1e-3, 1e-9, Camera::MIN_ZOOM] {
        stage.shot.camera = Camera { zoom, centre: Point::new(990, 993).into(), ..stage.shot.camera };
        assert!(stage.picture().pixels().map(brightness).max() > Some(150), "at zoom {zoom}");
    }
}

#[test]
fn grid_lines_fade_in_and_the_edge_of_a_bounded_grid_shows() {
    let mut stage = Stage::new(Cells::default(), "B3/S23:P6,6", 2.0);
    stage.shot.style.grid_lines = true;
    let lines = |image: &RgbImage| image.pixels().filter(|pixel| pixel.0 == theme().grid.0).count();
    assert_eq!(lines(&stage.picture()), 0);
    stage.shot.camera.zoom = 16.0;
    let image = stage.picture();
    assert_eq!(lines(&image), 2 * 96 - 1);
    assert_eq!([2, 3].map(|x| stage.colour_of(&image, x, 0)), [theme().background, theme().outside]);
    assert!(brightness(image.get_pixel(80 + 48, 70)) > 200);
}

#[test]
fn close_up_a_glider_glows_while_a_block_and_a_blinker_do_not() {
    let still = placed(&BLOCK, -14, 0).edited(&Edit::Over(placed(&[(0, 0), (1, 0), (2, 0)], -9, 8)));
    let mut stage = Stage::new(still.edited(&Edit::Over(placed(&GLIDER, -4, -14))), "B3/S23", 4.0);
    let image = stage.run(ColourMode::Activity, 60);
    assert_eq!([(-14, 0), (-9, 8)].map(|(x, y)| stage.colour_of(&image, x, y)), [theme().settled; 2]);
    assert!(is_warm(stage.colour_of(&image, 13, 3)));

    // A window that drops frames takes uneven steps.
    for step in [2, 1, 3, 2, 2, 1, 1] {
        stage.canvas.paint(&mut stage.session, &stage.shot.camera, &stage.shot.style).unwrap();
        stage.session.request(Step(step.into())).unwrap();
    }
    let image = stage.picture();
    assert_eq!(stage.colour_of(&image, -9, 8), theme().settled);
}

#[test]
fn close_up_old_cells_differ_from_new_ones_and_a_trail_fades() {
    let mut stage = Stage::new(placed(&BLOCK, -14, 0).edited(&Edit::Over(placed(&GLIDER, -4, -14))), "B3/S23", 4.0);
    let image = stage.run(ColourMode::Age, 60);
    let light = |x, y| brightness(&image::Rgb(stage.colour_of(&image, x, y).0));
    assert!(light(13, 3) > light(-14, 0) + 100);
    assert!(light(10, 0) > light(3, -7) && light(3, -7) > light(3, 10));
    assert_eq!(stage.colour_of(&image, 3, 10), theme().background);
}

#[test]
fn from_afar_a_young_soup_stands_out_from_still_lifes_in_both_modes() {
    let corners = (-100..0).flat_map(|x| (-70..70).map(move |y| (x * 6 - 100, y * 6)));
    let blocks: Cells = corners.flat_map(|(x, y)| BLOCK.map(|(dx, dy)| (Point::new(x + dx, y + dy), 1))).collect();
    let soup = Soup { area: Rect { left: 100, top: -400, right: 600, bottom: 400 }, density: 0.4, seed: 1 };
    for mode in [ColourMode::Activity, ColourMode::Age] {
        let mut stage = Stage::new(blocks.edited(&Edit::Over(soup.cells().unwrap())), "B3/S23", 1.0 / 16.0);
        let image = stage.run(mode, 60);
        let [still, young] = [-400, 350].map(|x| stage.colour_of(&image, x, 0));
        let gain = i32::from(young.0[usize::from(mode == ColourMode::Age)])
            - i32::from(still.0[usize::from(mode == ColourMode::Age)]);
        assert!(gain > 40 && !is_warm(still), "{mode:?}: {still:?}, {young:?}");
    }
}

#[test]
fn each_state_of_a_multi_state_rule_has_its_own_colour() {
    for (rule, states) in [("LifeHistory", 7), ("345/2/40", 40)] {
        let mut stage =
            Stage::new((1..states).map(|state| (Point::new(i64::from(state) - 20, 0), state)).collect(), rule, 4.0);
        let image = stage.picture();
        for state in 0..states {
            let expected = Colour(theme().state_colours(stage.session.universe().rule())[usize::from(state)]);
            assert_eq!(stage.colour_of(&image, i64::from(state) - 20, 0), expected, "{rule}, state {state}");
        }
    }
}

#[test]
fn a_b0_rule_strobes_only_in_true_colours() {
    let mut stage = Stage::new(placed(&GLIDER, 0, 0), "B01245/S01245", 4.0);
    let stored = stage.run(ColourMode::Plain, 1);
    stage.shot.style.true_colours = true;
    let real = stage.picture();
    assert_eq!([&stored, &real].map(|image| stage.colour_of(image, -15, -10)), [theme().background, theme().live]);
}

#[test]
fn a_hexagonal_rule_is_drawn_as_hexagons() {
    let mut stage = Stage::new(placed(&[(0, 0)], 0, 0), "B2/S34H", 40.0);
    stage.shot.camera.cell_shape = lifescope_core::camera::CellShape::Hexagon;
    let image = stage.picture();
    let is_live = |(x, y, pixel): &(u32, u32, &image::Rgb<u8>)| {
        let under = stage.shot.camera.cell_at(Pixel([f64::from(*x) + 0.5, f64::from(*y) + 0.5]));
        assert!(pixel.0 != theme().live.0 || under == Point::new(0, 0));
        brightness(pixel) > 390
    };
    let rows: Vec<_> = image.enumerate_pixels().filter(is_live).map(|(_, y, _)| y).collect();
    // A regular hexagon 40 pixels wide is 46 high, and has an area of 1,386.
    assert!(rows.len().abs_diff(1386) < 30 && (rows[rows.len() - 1] - rows[0] + 1).abs_diff(46) < 2);
}

#[test]
fn a_picture_larger_than_one_piece_has_no_seam() {
    let mut stage = Stage::new(Cells::filled(Rect { left: -700, top: -2, right: 699, bottom: 1 }, 1), "B3/S23", 3.0);
    stage.shot.camera.size = [PIECE + 504, 20];
    assert_eq!(stage.picture().pixels().filter(|pixel| pixel.0 == theme().live.0).count(), 1400 * 4 * 9);
}

#[test]
fn an_enlarged_picture_has_the_shades_of_its_view() {
    for (zoom, mode) in [(1.0 / 16.0, ColourMode::Plain), (0.4, ColourMode::Plain), (1.0 / 8.0, ColourMode::Activity)] {
        let mut stage = Stage::new(Soup::new(3000, 2000, 0.3, 1).cells().unwrap(), "B3/S23", zoom);
        let view = mean_brightness(&stage.run(mode, 100));
        stage.shot.enlargement = 4.0;
        stage.shot.camera = Camera { size: SIZE.map(|side| 4 * side), zoom: 4.0 * zoom, ..stage.shot.camera };
        let enlarged = mean_brightness(&stage.picture());
        assert!((enlarged / view - 1.0).abs() < 0.08, "at {zoom} in {mode:?}: {view} became {enlarged}");
    }
}

#[test]
fn zooming_in_shows_what_a_close_view_would_have_seen() {
    for mode in [ColourMode::Activity, ColourMode::Age, ColourMode::LastChange] {
        let soup = |zoom| Stage::new(Soup::new(64, 64, 0.4, 1).cells().unwrap(), "B3/S23", zoom);
        let mut far = soup(1.0 / 32.0);
        far.run(mode, 20);
        far.shot.camera.zoom = 1.0;
        assert!(far.picture() == soup(1.0).run(mode, 20), "{mode:?}");
    }
}

#[test]
fn a_rule_s_own_colours_show_at_every_zoom_on_every_engine() {
    // Wire is orange and tails are blue.
    let half = |state, left| Soup::new(2048, 4096, 0.5, 1).cells().unwrap().map_states(|_| state).translated(left, 0);
    let cells = half(3, -1024).unwrap().edited(&Edit::Over(half(2, 1024).unwrap()));
    for engine in [EngineKind::Gpu, EngineKind::Cpu, EngineKind::HashLife] {
        let mut stage = Stage::on(Gpu::for_tests(), engine, cells.clone(), "WireWorld", 1.0);
        for level in 1..10 {
            stage.shot.camera.zoom = f64::from(-level).exp2();
            let (image, away) = (stage.picture(), (20 << level).min(1024));
            assert_eq!(
                [-away, away].map(|x| is_warm(stage.colour_of(&image, x, 0))),
                [true, false],
                "{engine:?} {level}"
            );
        }
    }
}

#[test]
fn icons_show_close_up_unless_they_are_turned_off() {
    let mut stage = Stage::new(placed(&[(0, 0)], 0, 0).map_states(|_| 9), "JvN29", 32.0);
    let covered = |stage: &mut Stage| stage.picture().pixels().filter(|pixel| pixel.0 != theme().background.0).count();
    assert!((100..700).contains(&covered(&mut stage)));
    stage.shot.style.icons = false;
    assert_eq!(covered(&mut stage), 32 * 32);
}
