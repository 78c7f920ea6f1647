//! Faults of the display and the window, each really provoked.

use std::process::Command;

use crate::app::{self, App, LIVE};
use crate::desktop::{Desktop, wait_for};

/// The one line that a failed start prints.
fn refusal(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(1), "{message}");
    let errors: Vec<_> = message.lines().filter(|line| line.starts_with("error: ")).collect();
    assert!(errors.len() == 1 && !message.contains("panicked"), "{message}");
    errors[0].into()
}

fn expect_alive(app: &App, generation: u64) {
    app.keys("space");
    app.expect_title(&format!("generation {generation} · population 5 · paused"));
    app.expect_blot("the glider", LIVE, |blot| blot.pixels > 1000);
}

#[test]
fn with_no_display_the_message_says_so() {
    let desktop = Desktop::without_window_manager();
    assert!(refusal(app::command(&desktop).env_remove("DISPLAY")).contains("no display"));
    assert!(
        refusal(app::command(&desktop).env("DISPLAY", "nonsense"))
            .contains("cannot connect to the display \"nonsense\"")
    );
}

#[test]
fn a_missing_x11_library_is_named_with_its_package() {
    let desktop = Desktop::without_window_manager();
    // The loader stops at the first file of the name, so an empty one hides the real library.
    let library = desktop.file("lib/libxkbcommon-x11.so.0", "");
    let message = refusal(app::command(&desktop).env("LD_LIBRARY_PATH", library.parent().unwrap()));
    assert!(message.ends_with("sudo apt install libxkbcommon-x11-0"), "{message}");
}

#[test]
fn with_no_driver_the_message_names_one_to_install() {
    let desktop = Desktop::without_window_manager();
    let mut command = app::command(&desktop);
    for list in ["VK_ICD_FILENAMES", "VK_DRIVER_FILES", "__EGL_VENDOR_LIBRARY_FILENAMES"] {
        command.env(list, desktop.home().join("no-driver.json"));
    }
    assert!(refusal(&mut command).contains("mesa-vulkan-drivers"));
}

#[test]
fn a_window_of_one_pixel_or_beyond_the_texture_limit_comes_back() {
    let desktop = Desktop::without_window_manager();
    let app = App::start(&desktop, &["glider", "--paused"]);
    expect_alive(&app, 1);
    // X11 allows no smaller window than the first, and textures are at most half as wide as the last.
    for (size, generation) in [("1 1", 2), ("40 30", 3), ("32767 200", 4)] {
        app.manage("windowsize", size);
        app.keys("space");
        app.expect_title(&format!("generation {generation} "));
    }
    app.manage("windowsize", "1000 700");
    app.keys("f");
    expect_alive(&app, 5);
}

#[test]
fn a_minimised_window_keeps_running() {
    let desktop = Desktop::new();
    let app = App::start(&desktop, &["pulsar"]);
    app.expect_title("running");
    app.manage("windowminimize", "");
    wait_for("the window to go", || desktop.try_xdotool("search --onlyvisible --name lifescope").map_or(Ok(()), Err));
    // Twice, since the first change of title may have been on its way already.
    for _ in 0..2 {
        let before = app.generation();
        wait_for("more generations", || if app.generation() > before { Ok(()) } else { app.title().and_then(Err) });
    }
    app.manage("windowactivate", "");
    app.focus();
    app.keys("Return");
    app.expect_title("paused");
    app.expect_blot("the pulsar", LIVE, |blot| blot.pixels > 1000);
}

#[test]
fn a_lost_surface_is_replaced_and_the_universe_kept() {
    let desktop = Desktop::new();
    let mut app = App::start(&desktop, &["glider", "--paused"]);
    expect_alive(&app, 1);
    // This destroys the X11 window under the surface, without asking the app.
    app.manage("windowclose", "");
    app.find_again();
    expect_alive(&app, 2);
}

#[test]
fn the_window_works_on_the_gl_backend() {
    let desktop = Desktop::new();
    expect_alive(&App::start(&desktop, &["glider", "--paused", "--backend", "gl"]), 1);
}
