//! Tests that need both a real window and a hand inside the process.

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use lifescope_core::life::Start;
use lifescope_core::universe::Options;
use winit::event_loop::EventLoop;
use winit::platform::x11::EventLoopBuilderExtX11;

use super::app::{App, Launch};
use super::event_loop::{EVENT_LOOP, run};
use super::{Script, display, measure};
use crate::viewer::{Source, Storage, TabAction};

const INSIDE: &str = "LIFESCOPE_TEST_HAS_DISPLAY";

/// Runs `test` in a process of its own under Xvfb, since a process gets one display and one event loop.
fn on_private_display(test: impl FnOnce()) {
    if std::env::var_os(INSIDE).is_some() {
        let mut builder = EventLoop::with_user_event();
        builder.with_any_thread(true);
        EVENT_LOOP.set(Some(display::event_loop(builder, false).unwrap()));
        return test();
    }
    let mut server = Command::new("Xvfb");
    server.args(["-displayfd", "1", "-screen", "0", "1400x900x24", "-nolisten", "tcp", "-noreset"]);
    let mut server = server.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().expect("Xvfb is installed");
    let mut number = String::new();
    std::io::BufRead::read_line(&mut std::io::BufReader::new(server.stdout.as_mut().unwrap()), &mut number).unwrap();
    let output = Command::new("timeout")
        .arg("180")
        .arg(std::env::current_exe().unwrap())
        .args(["--exact", std::thread::current().name().unwrap()])
        .env(INSIDE, "1")
        .env("DISPLAY", format!(":{}", number.trim()))
        .output();
    Command::new("kill").arg(server.id().to_string()).status().unwrap();
    server.wait().unwrap();
    let report = String::from_utf8(output.unwrap().stdout).unwrap();
    assert!(report.contains("1 passed"), "{report}");
}

fn r_pentomino() -> Launch {
    let source = Source::Start(Start::Pattern(lifescope_core::library::find("r-pentomino").unwrap().pattern()));
    let options = Options { engine: crate::Engine::Gpu, ..Options::default() };
    Launch {
        source,
        rule_folders: Vec::new(),
        options,
        paused: true,
        adapter: Default::default(),
        native_wayland: false,
    }
}

#[test]
fn the_window_goes_on_with_a_new_device_when_its_own_is_destroyed() {
    on_private_display(|| {
        let (mut destroyed, mut finished, start) = (None, false, Instant::now());
        let mut steer = |app: &mut App| {
            assert!(start.elapsed() < Duration::from_secs(120), "stuck at {}", app.viewer.active().title());
            let (generation, drawn) =
                (app.viewer.active().status().generation, app.viewer.active().picture().is_some());
            match (generation, &destroyed) {
                (0, None) if drawn => app.act_on_tab(TabAction::GoToGeneration(100)),
                (100, None) => {
                    app.shell.gpu().unwrap().device.destroy();
                    destroyed = app.shell.gpu().map(std::sync::Arc::downgrade);
                    app.redraw();
                }
                (100, Some(old)) if drawn && old.strong_count() == 0 => {
                    app.act_on_tab(TabAction::GoToGeneration(1103));
                }
                (1103, Some(_)) => {
                    assert_eq!(app.viewer.active().status().population, 116_u32.into());
                    finished = true;
                    app.close();
                }
                _ => {}
            }
        };
        run(r_pentomino(), Storage::none(), &mut steer).unwrap();
        assert!(finished);
    });
}

#[test]
fn the_window_can_be_measured_twice_in_one_process() {
    on_private_display(|| {
        for script in [Script::Still, Script::Roam] {
            let measured = measure(r_pentomino(), script, Duration::ZERO, Duration::from_secs(1)).unwrap();
            assert!(measured.frame_seconds.iter().sum::<f64>() >= 0.999, "{measured:?}");
            assert!(measured.first_frame_seconds > 0.0 && measured.pause_seconds > 0.0, "{measured:?}");
        }
    });
}
