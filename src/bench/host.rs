//! How fast the host could feed a card. The adapter poses as one, and leaves the kernels' work out, so these figures
//! are ceilings. `docs/performance.md` has the method.

use std::time::{Duration, Instant};

use lifescope_core::engine::EngineKind;
use lifescope_core::life::Start;
use lifescope_core::session::Session;
use lifescope_core::session::requests::Play;
use lifescope_core::universe::{Options, WATCHED_SLICE};
use serde::{Deserialize, Serialize};

use super::stepping::{STANDARD, SoupRun};
use super::{Bench, BenchError, Row, child};
use crate::gpu::{AdapterChoice, Gpu, Pretence};
use crate::viewer::Source;
use crate::window::{self, Launch, Script, Usage};

const SIDES: [u32; 3] = [1024, 4096, 16_384];

/// The time from the end of a submission until its result is back.
const LATENCY: Duration = Duration::from_millis(1);

/// The generations a second of a card that does 10^13 cell updates a second on a 4096² grid.
const FAST_CARD: u32 = 600_000;

/// A run finds its pace for so long, and is then measured for so long.
const SETTLING: Duration = Duration::from_millis(700);
const MEASURED: Duration = Duration::from_millis(1500);

/// One run, in a process of its own.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct HostRun {
    side: u32,
    is_torus: bool,
    has_window: bool,
    /// The card takes as long as a fast one would, instead of no time.
    is_paced: bool,
}

#[derive(Serialize, Deserialize)]
pub struct HostFigures {
    generations_per_second: f64,
    cpu_microseconds_per_pass: f64,
    cores: f64,
    blocking_waits_per_10000_generations: f64,
    waits_ahead_per_10000_generations: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    frames_per_second: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pause_seconds: Option<f64>,
}

impl HostFigures {
    fn between(start: Usage, end: Usage) -> Self {
        let (seconds, cpu_seconds) =
            ((end.time - start.time).as_secs_f64(), end.cpu.saturating_sub(start.cpu).as_secs_f64());
        let (start, end) = (start.tally, end.tally);
        let generations = (end.steps.generations - start.steps.generations).max(1) as f64;
        Self {
            generations_per_second: generations / seconds,
            cpu_microseconds_per_pass: 1e6 * cpu_seconds / (end.steps.passes - start.steps.passes).max(1) as f64,
            cores: cpu_seconds / seconds,
            blocking_waits_per_10000_generations: 1e4 * (end.blocking_waits - start.blocking_waits) as f64
                / generations,
            waits_ahead_per_10000_generations: 1e4 * (end.waits_ahead - start.waits_ahead) as f64 / generations,
            frames_per_second: None,
            pause_seconds: None,
        }
    }
}

/// What the process of one run does.
pub fn measure_host(run: HostRun, adapter: AdapterChoice) -> Result<HostFigures, BenchError> {
    let generation_time = if run.is_paced { Duration::from_secs(1) / FAST_CARD } else { Duration::ZERO };
    let adapter =
        AdapterChoice { pretence: Some(Pretence { latency: LATENCY, generation_time, is_hollow: true }), ..adapter };
    let soup = SoupRun { size: [run.side; 2], ..STANDARD };
    let start = Start::Soup { soup: soup.soup(), rule: soup.on(if run.is_torus { "T" } else { "" })? };
    let options = Options { engine: EngineKind::Gpu, ..adapter.clone().options() };
    if run.has_window {
        in_window(Launch { source: Source::Start(start), options, adapter, ..Launch::default() })
    } else {
        without_window(start, options)
    }
}

fn without_window(start: Start, mut options: Options) -> Result<HostFigures, BenchError> {
    let (gpu, mut session) = (Gpu::of(&mut options)?, Session::of(start, &options, 0)?);
    let mut run_for = |time: Duration, generations: u64| {
        let (began, goal) = (Instant::now(), session.generation() + generations);
        while began.elapsed() < time && session.generation() < goal {
            let play = Play { generations: goal - session.generation(), slice: WATCHED_SLICE };
            session.request_now(play).map_err(|error| BenchError::Failed(error.to_string()))?;
        }
        Ok::<_, BenchError>(Usage::now(&gpu))
    };
    // By then the deep kernel has been compiled, unless the driver is very slow.
    run_for(Duration::MAX, 1 << 16)?;
    Ok(HostFigures::between(run_for(SETTLING, 1 << 40)?, run_for(MEASURED, 1 << 40)?))
}

fn in_window(launch: Launch) -> Result<HostFigures, BenchError> {
    let measured = window::measure(launch, Script::Still, 3 * SETTLING, MEASURED);
    let measurement = measured.map_err(|error| BenchError::Failed(error.to_string()))?;
    let [start, end] = measurement.usage.ok_or_else(|| BenchError::Failed("the window lost its device".into()))?;
    Ok(HostFigures {
        frames_per_second: Some(measurement.frame_seconds.len() as f64 / (end.time - start.time).as_secs_f64()),
        pause_seconds: Some(measurement.pause_seconds),
        ..HostFigures::between(start, end)
    })
}

impl Bench<'_> {
    pub(super) fn host(&mut self) -> Result<(), BenchError> {
        let cases = SIDES.map(|side| (side, false)).into_iter().chain([(STANDARD.size[0], true)]);
        for (side, is_paced) in cases {
            for (has_window, is_torus) in [(false, true), (false, false), (true, true), (true, false)] {
                if self.was_dismissed() {
                    return Ok(());
                }
                self.add(self.host_row(HostRun { side, is_torus, has_window, is_paced })?);
            }
        }
        Ok(())
    }

    fn host_row(&self, run: HostRun) -> Result<Row, BenchError> {
        let kind = if run.is_paced { "host feeding a card of 600000 generations a second" } else { "host's ceiling" };
        let (grid, window) =
            (if run.is_torus { "torus" } else { "plane" }, if run.has_window { "window" } else { "no window" });
        let row = Row::new(format!("{kind}, {0}x{0} soup, {grid}, {window}", run.side), None);
        match child::run(self.lifescope("bench")?.arg("--host-run").arg(serde_json::json!(run).to_string())) {
            Ok((_, finished)) => Ok(Row { figures: finished.json()?, ..row }),
            Err(BenchError::Failed(reason)) if run.has_window => Ok(row.with("not_measured", reason)),
            Err(other) => Err(other),
        }
    }
}
