//! The soup search that runs beside the tabs.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use lifescope_core::life::{CatagolueSymmetry, EngineError, Pattern, Rule, SoupSymmetry, Topology};
use lifescope_core::progress::Progress;
use lifescope_core::search::{Haul, MOST_SOUPS, Search, Shard, random_root};
use lifescope_core::universe::Options;
use lifescope_core::{atomic_file, threads};
use parking_lot::Mutex;

use super::Viewer;
use super::channel::Wake;
use super::gallery::Gallery;
use super::tab::FoundSoup;
use super::tasks::Kind;

const BETWEEN_GALLERIES: Duration = Duration::from_millis(500);
/// The speed is that over this many of those intervals.
const INTERVALS_AVERAGED: usize = 10;
const LONG_LIVED_KEPT: usize = 10;

#[derive(Clone, Debug, PartialEq)]
pub enum SearchAction {
    /// Begins a new search in the active tab's rule. With no root, one is drawn.
    Start {
        symmetry: SoupSymmetry,
        root: Option<String>,
    },
    Pause,
    Resume,
    /// Forgets the search and what it has found.
    Clear,
    SaveHaul(PathBuf),
}

/// A search, whether it is running or paused.
pub struct Searching {
    pub rule: Rule,
    pub root: String,
    pub symmetry: CatagolueSymmetry,
    /// That of the task which is running it, if one is.
    progress: Option<Progress>,
    results: Arc<Results>,
}

#[derive(Default)]
struct Results {
    /// Those that have not been shown yet.
    warnings: Mutex<Vec<String>>,
    /// The task holds this for as long as it runs. It is None until the rule has been checked.
    search: Mutex<Option<Search>>,
    haul: std::sync::OnceLock<Mutex<Haul>>,
    gallery: Mutex<Arc<Gallery>>,
}

impl Searching {
    pub fn is_running(&self) -> bool {
        self.progress.is_some()
    }

    pub fn gallery(&self) -> Arc<Gallery> {
        self.results.gallery.lock().clone()
    }

    pub fn seed(&self, soup: u64) -> String {
        format!("{}{soup}", self.root)
    }

    pub fn soup(&self, soup: u64) -> Pattern {
        self.symmetry.pattern(&self.seed(soup), self.rule.clone())
    }

    pub fn found_soup(&self, soup: u64, apgcode: Option<String>) -> FoundSoup {
        FoundSoup { seed: self.seed(soup), symmetry: self.symmetry.clone(), rule: self.rule.clone(), apgcode }
    }

    fn pause(&mut self) {
        self.progress.take().iter().for_each(Progress::cancel);
    }
}

impl Drop for Searching {
    fn drop(&mut self) {
        self.pause();
    }
}

/// What the task of a search works with.
struct Job {
    rule: Rule,
    root: String,
    symmetry: CatagolueSymmetry,
    options: Options,
    results: Arc<Results>,
    wake: Wake,
}

impl Job {
    fn run(&self, progress: &Progress) -> Result<(), EngineError> {
        let mut kept = self.results.search.lock();
        let search = match kept.take() {
            Some(search) => kept.insert(search),
            None => kept.insert(self.prepare(progress)?),
        };
        let haul = self.results.haul.get_or_init(|| Mutex::new(search.empty_haul(&self.root, Shard::WHOLE)));
        let ((running, has_ended), mut searched, search) = (mpsc::channel::<()>(), Ok(()), &*search);
        let count = || {
            searched = search.run(haul, MOST_SOUPS, progress);
            drop(running);
        };
        let show = || {
            let (mut recent, mut is_running) = (VecDeque::from([(Instant::now(), haul.lock().coverage.soups())]), true);
            while is_running {
                is_running = has_ended.recv_timeout(BETWEEN_GALLERIES) == Err(RecvTimeoutError::Timeout);
                let (haul, earlier) = (haul.lock().clone(), self.results.gallery.lock().clone());
                let (soups, (since, soups_then)) = (haul.coverage.soups(), recent[0]);
                let soups_a_second = (soups - soups_then) as f64 / since.elapsed().as_secs_f64();
                recent.push_back((Instant::now(), soups));
                recent.drain(..recent.len().saturating_sub(INTERVALS_AVERAGED));
                let gallery = Gallery::of(&haul, search, &self.rule, soups_a_second, &earlier);
                *self.results.gallery.lock() = Arc::new(gallery);
                self.results.warnings.lock().extend(search.take_warnings());
                (self.wake)();
            }
        };
        threads::beside("search", count, show).map_err(|error| EngineError::TooLarge(error.to_string()))?;
        searched
    }

    /// Half the cores are left to the tabs.
    fn prepare(&self, progress: &Progress) -> Result<Search, EngineError> {
        let search = Search::new(&self.rule, self.symmetry.clone(), &self.options)?;
        search.check_rule(progress)?;
        Ok(search.on_threads((threads::budget() / 2).max(1)).keeping_long_lived(LONG_LIVED_KEPT))
    }
}

impl Viewer {
    pub fn searching(&self) -> Option<&Searching> {
        self.searching.as_ref()
    }

    pub(super) fn apply_to_search(&mut self, action: SearchAction) {
        match action {
            SearchAction::Start { symmetry, root } => match CatagolueSymmetry::of(symmetry) {
                Ok(symmetry) => {
                    let rule = self.active().status().rule.with_topology(Topology::UNBOUNDED);
                    let root = root.unwrap_or_else(random_root);
                    self.searching = Some(Searching { rule, root, symmetry, progress: None, results: Arc::default() });
                    self.resume_search();
                }
                Err(cause) => self.shared.notices().warning(&format!("{cause}.")),
            },
            SearchAction::Pause => self.searching.iter_mut().for_each(Searching::pause),
            SearchAction::Resume => self.resume_search(),
            SearchAction::Clear => self.searching = None,
            SearchAction::SaveHaul(path) => self.save_haul(path),
        }
    }

    fn resume_search(&mut self) {
        let Some(searching) = self.searching.as_mut().filter(|searching| !searching.is_running()) else { return };
        let job = Job {
            rule: searching.rule.clone(),
            root: searching.root.clone(),
            symmetry: searching.symmetry.clone(),
            options: Options { gpu: self.factory.gpu.clone().map(|gpu| gpu as _), ..self.factory.options.clone() },
            results: searching.results.clone(),
            wake: self.factory.wake.clone(),
        };
        // A task that has been cancelled has no say, so one that ends is that of the present search.
        let progress = searching.progress.insert(Progress::default()).clone();
        self.tasks.spawn(progress, Kind::Background, "", move |progress| {
            let outcome = job.run(progress);
            Ok(Box::new(|viewer| viewer.on_search_ended(outcome)))
        });
    }

    pub(super) fn show_search_warnings(&mut self) {
        let Some(searching) = &self.searching else { return };
        self.shared.notices().warnings(&std::mem::take(&mut *searching.results.warnings.lock()));
    }

    fn on_search_ended(&mut self, outcome: Result<(), EngineError>) {
        self.searching.iter_mut().for_each(Searching::pause);
        self.searching.take_if(|searching| searching.gallery().soups == 0);
        if let Err(error) = outcome {
            self.shared.notices().warning(&format!("Cannot search: {error}."));
        }
    }

    fn save_haul(&mut self, path: PathBuf) {
        let Some(haul) = self.searching.as_ref().and_then(|searching| searching.results.haul.get()) else { return };
        let haul = haul.lock().clone();
        let write = move |_: &_| {
            let written = atomic_file::write(&path, |out| haul.write(out));
            written.map_err(|error| format!("Cannot write {}: {error}.", path.display()))
        };
        self.start((Kind::Write, "Saving the haul"), write, |viewer, ()| {
            viewer.shared.notices().info("Saved the haul.")
        });
    }
}
