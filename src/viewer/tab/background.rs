//! A tab's tasks. Each has work for another thread, and something to do with its result back on this one.

use lifescope_core::life::Rect;
use lifescope_core::progress::Progress;
use lifescope_core::session::requests::{Read, Reading};

use super::Tab;
use crate::viewer::shared::Shared;
use crate::viewer::simulation::Simulation;
use crate::viewer::tasks::{Kind, Tasks};

type Continuation = Box<dyn FnOnce(&mut Tab, &mut Shared) + Send>;
pub type TabTasks = Tasks<Continuation>;

impl TabTasks {
    pub fn start<T: Send + 'static>(
        &mut self,
        (kind, label): (Kind, &str),
        work: impl FnOnce(&Progress) -> Result<T, String> + Send + 'static,
        then: impl FnOnce(&mut Tab, &mut Shared, T) + Send + 'static,
    ) {
        self.start_watched(Progress::default(), (kind, label), work, then);
    }

    pub fn start_watched<T: Send + 'static>(
        &mut self,
        progress: Progress,
        (kind, label): (Kind, &str),
        work: impl FnOnce(&Progress) -> Result<T, String> + Send + 'static,
        then: impl FnOnce(&mut Tab, &mut Shared, T) + Send + 'static,
    ) {
        self.spawn(progress, kind, label, |progress| {
            let result = work(progress)?;
            Ok(Box::new(|tab, shared| then(tab, shared, result)))
        });
    }

    /// The work is given the cells of `area`, or with None all of them, as they are after every command so far.
    pub fn start_on_cells<T: Send + 'static>(
        &mut self,
        (simulation, area): (&mut Simulation, Option<Rect>),
        (kind, label): (Kind, &str),
        work: impl FnOnce(Reading, &Progress) -> Result<T, String> + Send + 'static,
        then: impl FnOnce(&mut Tab, &mut Shared, T) + Send + 'static,
    ) {
        let progress = Progress::default();
        let read = simulation.submit(Read::new(area.unwrap_or(Rect::EVERYWHERE)), &progress);
        let read_and_work = |progress: &Progress| {
            work(read().map_err(|error| format!("Cannot read the universe: {error}."))?, progress)
        };
        self.start_watched(progress, (kind, label), read_and_work, then);
    }
}

impl Tab {
    /// Starts a task on the selection, as a pattern of its own, or else on the whole universe.
    pub(super) fn start_on_selection<T: Send + 'static>(
        &mut self,
        selection: Option<Rect>,
        (kind, label): (Kind, &str),
        work: impl FnOnce(Reading, &Progress) -> Result<T, String> + Send + 'static,
        then: impl FnOnce(&mut Tab, &mut Shared, T) + Send + 'static,
    ) {
        let on_excerpt = move |reading: Reading, progress: &Progress| match selection {
            Some(_) => work(Reading { pattern: reading.pattern.excerpt(), ..reading }, progress),
            None => work(reading, progress),
        };
        self.tasks.start_on_cells((&mut self.simulation, selection), (kind, label), on_excerpt, then);
    }
}
