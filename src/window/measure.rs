//! Runs the real window to a script, and times it.

use std::time::{Duration, Instant};

use super::app::{App, Launch};
use super::error::WindowError;
use crate::gpu::{Gpu, Tally};
use crate::viewer::{Severity, Speed, Storage, TabAction};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Script {
    /// Fitted and untouched.
    Still,
    /// Pans and zooms all the while.
    Roam,
}

#[derive(Clone, Debug, Default)]
pub struct Measurement {
    pub first_frame_seconds: f64,
    /// The time from each frame to the next.
    pub frame_seconds: Vec<f64>,
    pub generations_per_second: f64,
    /// The time from pressing Enter to the frame that shows the universe at rest.
    pub pause_seconds: f64,
    /// At the start and the end of the time that was measured.
    pub usage: Option<[Usage; 2]>,
}

/// What the process has used up to a moment.
#[derive(Clone, Copy, Debug)]
pub struct Usage {
    pub time: Instant,
    /// The processor time of all its threads, the driver's too.
    pub cpu: Duration,
    pub tally: Tally,
}

impl Usage {
    pub fn now(gpu: &Gpu) -> Self {
        let cpu = cpu_time::ProcessTime::try_now().map(|time| time.as_duration()).unwrap_or_default();
        Self { time: Instant::now(), cpu, tally: gpu.tally() }
    }
}

enum Phase {
    Opening,
    Loading,
    Settling { since: Instant },
    Running { since: Instant, generation: u64, usage: Option<Usage> },
    Pausing { since: Instant },
    Done,
}

struct Run {
    script: Script,
    settling: Duration,
    measured: Duration,
    phase: Phase,
    last_frame: Instant,
    measurement: Measurement,
    problem: Option<String>,
}

/// Runs `launch` flat out with the default settings, for both times in turn, then presses Enter. Nothing is stored.
pub fn measure(
    launch: Launch,
    script: Script,
    settling: Duration,
    measured: Duration,
) -> Result<Measurement, WindowError> {
    let measurement = Measurement::default();
    let mut run = Run {
        script,
        settling,
        measured,
        phase: Phase::Opening,
        last_frame: Instant::now(),
        measurement,
        problem: None,
    };
    super::event_loop::run(Launch { paused: false, ..launch }, Storage::none(), &mut |app| run.after_frame(app))?;
    match run.phase {
        Phase::Done => Ok(run.measurement),
        _ => Err(WindowError::Unmeasured(run.problem.unwrap_or_else(|| "it was closed".into()))),
    }
}

impl Run {
    fn after_frame(&mut self, app: &mut App) {
        let now = Instant::now();
        let frame = (now - std::mem::replace(&mut self.last_frame, now)).as_secs_f64();
        let error = app.viewer.notices().find(|notice| notice.severity == Severity::Error);
        self.problem = error.map(|notice| notice.text.clone());
        let (reached, moving) = (app.viewer.active().status().generation, app.viewer.active().status().is_moving());
        match self.phase {
            _ if self.problem.is_some() => app.close(),
            Phase::Opening => {
                self.measurement.first_frame_seconds = frame;
                app.act_on_tab(TabAction::SetSpeed(Speed::FLAT_OUT));
                self.phase = Phase::Loading;
            }
            Phase::Loading if reached > 0 && app.viewer.active().picture().is_some() => {
                self.phase = Phase::Settling { since: now };
                app.redraw();
            }
            Phase::Settling { since } if now - since >= self.settling => {
                let usage = app.shell.gpu().map(|gpu| Usage::now(gpu));
                self.phase = Phase::Running { since: now, generation: reached, usage };
                app.redraw();
            }
            Phase::Running { since, generation, usage } => {
                self.measurement.frame_seconds.push(frame);
                let elapsed = (now - since).as_secs_f64();
                if now - since >= self.measured {
                    self.measurement.usage = usage.zip(app.shell.gpu()).map(|(start, gpu)| [start, Usage::now(gpu)]);
                    self.measurement.generations_per_second = reached.saturating_sub(generation) as f64 / elapsed;
                    press_enter(app);
                    self.phase = Phase::Pausing { since: now };
                } else if self.script == Script::Roam {
                    roam(app, elapsed, frame);
                }
            }
            Phase::Pausing { since } if !moving && !app.viewer.active().is_running() => {
                self.measurement.pause_seconds = (now - since).as_secs_f64();
                self.phase = Phase::Done;
                app.close();
            }
            Phase::Loading | Phase::Settling { .. } | Phase::Pausing { .. } | Phase::Done => {}
        }
    }
}

/// Drags in circles, while diving from the fitted view to 256 times closer and back every four seconds.
fn roam(app: &mut App, elapsed: f64, frame: f64) {
    let depth = |time: f64| 4.0 * (1.0 - (time * std::f64::consts::TAU / 4.0).cos());
    let (down, across) = (elapsed * 3.0).sin_cos();
    app.act_on_tab(TabAction::Pan([across * 400.0 * frame, down * 400.0 * frame]));
    app.act_on_tab(TabAction::Pinch((depth(elapsed) - depth(elapsed - frame)).exp2()));
}

fn press_enter(app: &mut App) {
    let (key, modifiers) = (egui::Key::Enter, egui::Modifiers::NONE);
    let events =
        [true, false].map(|pressed| egui::Event::Key { key, physical_key: None, pressed, repeat: false, modifiers });
    app.shell.egui.egui_input_mut().events.extend(events);
    app.redraw();
}
