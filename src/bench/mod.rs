//! The standard workloads. Speeds are given as ratios to a peer that is timed in the same run.

mod census;
mod child;
mod deep;
mod defaults;
mod families;
mod files;
mod fitting;
mod golly;
mod host;
mod row;
mod scripts;
mod search;
mod stepping;
mod window;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use lifescope_core::formats::{self, ReadError, WriteError};
use lifescope_core::life::{EngineError, Pattern};
use lifescope_core::progress::Progress;

use self::golly::Golly;
pub use self::host::measure_host;
pub use self::row::Row;
pub use self::window::{WindowRun, measure_window};
use crate::gpu::{AdapterChoice, Gpu};

/// A quick workload is noisy, so it is tried again and again for this long a repeat.
const PATIENCE: Duration = Duration::from_millis(1500);

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Group {
    /// Runs with no options, from start to exit
    Defaults,
    /// Larger than Life, from start to exit
    Ranges,
    /// On the GPU: Life soups of several sizes and grids
    Soups,
    /// On the GPU: growth and sleep on the unbounded plane
    Plane,
    /// On the GPU: other rules
    Rules,
    /// Margolus, alternating, partitioned and triangular rules beside Life, and the wall of rules
    Families,
    /// Making a stamp fit
    Fitting,
    /// Loading files
    Files,
    /// HashLife, and the automatic choice of engine
    Deep,
    /// Counting the objects in ash
    Census,
    /// Soup searches, on every core and on one
    Search,
    /// Small calls from Lua and Python; Golly needs a display to be compared
    Scripts,
    /// Frame times in the real window; needs a display
    Window,
    /// The most that the processor could feed a fast card, with the kernels' work left out
    Host,
}

#[derive(Debug, thiserror::Error)]
pub enum BenchError {
    #[error(transparent)]
    Engine(#[from] EngineError),
    #[error(transparent)]
    Read(#[from] ReadError),
    #[error(transparent)]
    Write(#[from] WriteError),
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error("{0}")]
    Failed(String),
}

pub struct Bench<'a> {
    gpu: Arc<Gpu>,
    adapter: AdapterChoice,
    golly: Option<Golly>,
    /// Each time is the best of at least this many.
    repeats: u32,
    folder: tempfile::TempDir,
    progress: Progress,
    /// Answers false when nobody is listening any more.
    report: &'a mut dyn FnMut(Row) -> bool,
}

impl<'a> Bench<'a> {
    pub fn new(
        gpu: &Arc<Gpu>,
        adapter: AdapterChoice,
        repeats: u32,
        report: &'a mut dyn FnMut(Row) -> bool,
    ) -> Result<Self, BenchError> {
        Ok(Self {
            gpu: gpu.clone(),
            adapter,
            golly: Golly::find(),
            repeats,
            folder: tempfile::tempdir()?,
            progress: Progress::default(),
            report,
        })
    }

    pub fn run(&mut self, group: Group) -> Result<(), BenchError> {
        match group {
            Group::Defaults => self.defaults(),
            Group::Ranges => self.ranges(),
            Group::Soups => self.soups(),
            Group::Plane => self.plane(),
            Group::Rules => self.rules(),
            Group::Families => self.families(),
            Group::Fitting => self.fitting(),
            Group::Files => self.files(),
            Group::Deep => self.deep(),
            Group::Census => self.census(),
            Group::Search => self.search(),
            Group::Scripts => self.scripts(),
            Group::Window => self.window(),
            Group::Host => self.host(),
        }
    }

    fn add(&mut self, row: Row) {
        if !(self.report)(row) {
            self.progress.cancel();
        }
    }

    pub fn was_dismissed(&self) -> bool {
        self.progress.is_cancelled()
    }

    /// The outcome of the quickest of several tries.
    fn best<T>(&self, mut timed: impl FnMut() -> Result<(f64, T), BenchError>) -> Result<(f64, T), BenchError> {
        let (began, mut best) = (Instant::now(), timed()?);
        for _ in
            (1..10 * self.repeats).take_while(|&done| done < self.repeats || began.elapsed() < PATIENCE * self.repeats)
        {
            if self.progress.is_cancelled() {
                return Err(EngineError::Cancelled.into());
            }
            best = std::cmp::min_by(best, timed()?, |a, b| a.0.total_cmp(&b.0));
        }
        Ok(best)
    }

    fn saved(&self, name: &str, pattern: &Pattern) -> Result<PathBuf, BenchError> {
        let path = self.folder.path().join(name);
        formats::write_file(pattern, &path, &self.progress)?;
        Ok(path)
    }
}
