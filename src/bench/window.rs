//! Frame times in the real window. Each run has a process of its own, so that its first frame is a true start.

use std::time::Duration;

use lifescope_core::life::Start;
use serde::{Deserialize, Serialize};

use super::stepping::{STANDARD, SoupRun};
use super::{Bench, BenchError, Row, child};
use crate::gpu::AdapterChoice;
use crate::viewer::Source;
use crate::window::{self, Launch, Script};

const STILL_SECONDS: f64 = 6.0;
const ROAM_SECONDS: f64 = 12.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum WindowRun {
    Start,
    Still,
    Roam,
}

#[derive(Serialize, Deserialize)]
pub struct WindowFigures {
    first_frame_seconds: f64,
    frame_seconds: Vec<f64>,
    generations_per_second: f64,
    pause_seconds: f64,
}

const STILL: SoupRun = SoupRun { size: [16_384; 2], ..STANDARD };
const ROAM: SoupRun = SoupRun { size: [32_768; 2], ..STANDARD };

/// What the process of one run does.
pub fn measure_window(run: WindowRun, adapter: AdapterChoice) -> Result<WindowFigures, BenchError> {
    let torus = |run: SoupRun| run.on("T").map(|rule| Source::Start(Start::Soup { soup: run.soup(), rule }));
    let (source, script, seconds) = match run {
        WindowRun::Start => (Source::DefaultSoup, Script::Still, 1.0),
        WindowRun::Still => (torus(STILL)?, Script::Still, STILL_SECONDS),
        WindowRun::Roam => (torus(ROAM)?, Script::Roam, ROAM_SECONDS),
    };
    let launch = Launch { source, adapter, ..Launch::default() };
    let window::Measurement { first_frame_seconds, frame_seconds, generations_per_second, pause_seconds, .. } =
        window::measure(launch, script, Duration::ZERO, Duration::from_secs_f64(seconds))
            .map_err(|error| BenchError::Failed(error.to_string()))?;
    Ok(WindowFigures { first_frame_seconds, frame_seconds, generations_per_second, pause_seconds })
}

impl Bench<'_> {
    fn in_window(&self, run: &str) -> Result<WindowFigures, BenchError> {
        child::run(self.lifescope("bench")?.args(["--window-run", run]))?.1.json()
    }

    pub(super) fn window(&mut self) -> Result<(), BenchError> {
        let first_frame = self.best(|| Ok((self.in_window("start")?.first_frame_seconds, ())));
        match first_frame {
            Ok((seconds, ())) => self.add(Row::new("window, to the first frame", Some(seconds))),
            Err(BenchError::Failed(reason)) => {
                self.add(Row::new("window", None).with("not_measured", reason));
                return Ok(());
            }
            Err(other) => return Err(other),
        }

        // A soup gets cheaper as it ages, so the run with no window goes just as far.
        let (_, still) = self.best(|| self.in_window("still").map(|still| (-still.generations_per_second, still)))?;
        let generations = (still.generations_per_second * STILL_SECONDS) as u64;
        let (_, headless) = self.on_engine(&["--soup", "16384", "--seed", "1"].map(Into::into), generations, "auto")?;
        let headless = headless.json::<serde_json::Value>()?["step_seconds"].as_f64();
        let row = Row::new(
            format!("window, 16384x16384 soup flat out and fitted, {generations} generations"),
            Some(STILL_SECONDS),
        );
        self.add(with_frames(row, still).against("the same with no window", headless));

        let row = Row::new("window, 32768x32768 soup flat out while panning and zooming", None);
        self.add(with_frames(row, self.in_window("roam")?));
        Ok(())
    }
}

fn with_frames(row: Row, mut figures: WindowFigures) -> Row {
    figures.frame_seconds.sort_by(f64::total_cmp);
    let percentile = |share: usize| figures.frame_seconds.get(figures.frame_seconds.len() * share / 100).copied();
    row.with("median_frame_seconds", percentile(50))
        .with("p95_frame_seconds", percentile(95))
        .with("pause_seconds", figures.pause_seconds)
        .with("generations_per_second", figures.generations_per_second)
}
