//! Opening, dropping, running and looking around.

use std::time::{Duration, Instant};

use crate::app::{App, LIVE};
use crate::desktop::{Desktop, wait_for};
use crate::{ACCENT, ERROR, GLIDER, R_PENTOMINO};

#[test]
fn a_dropped_file_is_stepped_zoomed_and_panned() {
    let desktop = Desktop::new();
    let app = App::start(&desktop, &["--soup", "64x64", "--paused"]);
    let drag = app.hover_files(&[&desktop.file("an r-pentomino é.rle", R_PENTOMINO)]);
    app.expect_blot("the drop target", ACCENT, |blot| blot.height > 600 && blot.pixels > 3000);
    drag.release();
    assert_eq!(app.expect_title("R-pentomino"), "R-pentomino · generation 0 · population 5 · paused — lifescope");

    app.keys("space space space");
    app.expect_title("generation 3 · population 9 · paused");
    app.keys("BackSpace");
    app.expect_title("generation 2 · population 7 · paused");

    // With no minimap and no grid lines, the live colour is the cells and nothing else.
    app.keys("m l 8");
    let near =
        app.expect_blot("7 cells of 8 pixels", LIVE, |blot| (blot.width, blot.height, blot.pixels) == (32, 32, 7 * 64));
    app.drag([300, 300], [450, 360]);
    app.expect_blot("the cells to follow the drag", LIVE, |blot| {
        blot.left.abs_diff(near.left + 150) <= 1 && blot.top.abs_diff(near.top + 60) <= 1
    });

    // One click of xdotool's wheel is two notches, which double the zoom. The corner under the pointer stays there.
    let corner = [near.left + 150, near.top + 60];
    app.point(corner, "click 4");
    app.expect_blot("the zoom to double about the pointer", LIVE, |blot| {
        blot.width.abs_diff(64) <= 2 && blot.left.abs_diff(corner[0]) <= 3 && blot.top.abs_diff(corner[1]) <= 3
    });
}

#[test]
fn a_bad_or_abandoned_drop_keeps_the_universe() {
    let desktop = Desktop::new();
    let app = App::start(&desktop, &[desktop.file("glider.rle", GLIDER).to_str().unwrap(), "--paused"]);
    app.keys("space");
    let title = app.expect_title("Glider · generation 1 · population 5");

    let drag = app.hover_files(&[&desktop.file("r.rle", R_PENTOMINO)]);
    app.expect_blot("the drop target", ACCENT, |blot| blot.pixels > 3000);
    drag.leave();
    app.expect_blot("the drop target to go", ACCENT, |blot| blot.pixels < 3000);

    app.expect_blot("no error yet", ERROR, |blot| blot.pixels == 0);
    app.hover_files(&[&desktop.file("bad.rle", "x = 3, y = 3, rule = B3/S2x\nbo$2bo$3o!")]).release();
    app.expect_blot("an error", ERROR, |blot| blot.pixels > 0);
    assert_eq!(app.title().unwrap(), title);
    app.keys("space");
    app.expect_title("Glider · generation 2 · population 5");
}

#[test]
fn several_dropped_files_are_flipped_through_while_running() {
    let desktop = Desktop::new();
    let app = App::start(&desktop, &["--soup", "64x64"]);
    app.expect_title("running");
    app.hover_files(&[&desktop.file("a.rle", GLIDER), &desktop.file("b.rle", R_PENTOMINO)]).release();
    assert!(app.expect_title("Glider").contains("running"));
    app.keys("Next");
    app.expect_title("R-pentomino");
    app.keys("Prior");
    app.expect_title("Glider");
}

#[test]
fn with_no_arguments_a_soup_runs_and_once_paused_uses_no_cpu() {
    let desktop = Desktop::new();
    let app = App::start(&desktop, &[]);
    wait_for("the soup to run", || if app.generation() > 0 { Ok(()) } else { app.title().and_then(Err) });
    app.keys("Return");
    app.expect_title("paused");
    let mut last_used = (app.cpu_ticks(), Instant::now());
    wait_for("two seconds with no CPU used", || {
        if app.cpu_ticks() != last_used.0 {
            last_used = (app.cpu_ticks(), Instant::now());
        }
        if last_used.1.elapsed() > Duration::from_secs(2) { Ok(()) } else { Err(format!("{} ticks", last_used.0)) }
    });
}

#[test]
fn keys_still_work_after_a_click_on_a_button() {
    let desktop = Desktop::new();
    let app = App::start(&desktop, &["glider", "--paused"]);
    app.expect_title("population 5");
    app.expect_blot("the run button", ACCENT, |blot| blot.pixels > 800);
    app.point(crate::RUN_BUTTON, "click 1");
    app.expect_title("running");
    app.keys("space");
    app.expect_title("paused");
    app.keys("ctrl+r space space");
    app.expect_title("generation 2 · population 5 · paused");
}

#[test]
fn the_window_opens_at_the_size_it_had() {
    let desktop = Desktop::new();
    let mut app = App::start(&desktop, &["glider", "--paused"]);
    app.manage("windowsize", "900 640");
    app.expect_blot("the smaller view", crate::BACKGROUND, |blot| blot.left + blot.width == 900 && blot.height < 640);
    app.keys("ctrl+q");
    assert!(app.wait_for_exit().success());
    let app = App::start(&desktop, &["glider", "--paused"]);
    assert!(desktop.xdotool(&format!("getwindowgeometry {}", app.window)).ends_with("900x640"));
}

#[test]
fn full_screen_shows_the_universe_alone() {
    let desktop = Desktop::new();
    let app = App::start(&desktop, &["glider", "--paused"]);
    app.keys("F11");
    app.expect_blot("the view to fill the screen", crate::BACKGROUND, |blot| {
        blot.left <= 1 && blot.top <= 1 && blot.width > 1800
    });
    app.expect_blot("no controls", ACCENT, |blot| blot.pixels == 0);
    app.keys("Escape");
    app.expect_blot("the controls", ACCENT, |blot| blot.pixels > 0);
}
