//! The thread that writes settings and autosaves.

use std::collections::HashMap;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{fs, io};

use lifescope_core::atomic_file;
use lifescope_core::session::{TimelineId, UnsavedWork};

use super::paths::{Folders, SETTINGS_FILE};
use super::settings::Settings;
use super::slot::Slot;
use crate::viewer::channel::Outbox;

/// Changes that come within this time are written together.
const GATHER: Duration = Duration::from_millis(200);
/// After writing, the thread rests for this many times as long, up to `LONGEST_REST`.
const REST: u32 = 5;
const LONGEST_REST: Duration = Duration::from_secs(3);

/// What is being written, and why that fails. None if it works again.
pub type Health = (&'static str, Option<String>);

lifescope_core::id_type! {
    /// Names one handle on the autosaves. Each tab has its own.
    KeeperId
}

pub enum Job {
    Settings(Box<Settings>),
    /// All that a tab has.
    Keep(KeeperId, Vec<UnsavedWork>),
    Leave(Box<UnsavedWork>),
    Adopt(TimelineId, Slot),
    Disown(TimelineId),
    Delete(Slot),
    Finish,
}

pub struct Writer {
    folders: Folders,
    failures: Outbox<Health>,
    settings: Option<Box<Settings>>,
    /// Each tab's unsaved work.
    works: HashMap<KeeperId, Vec<UnsavedWork>>,
    has_new_works: bool,
    slots: HashMap<TimelineId, Slot>,
    adopted: HashMap<TimelineId, Slot>,
    /// What has failed since it last worked, so that a full disk is told of once.
    failing: Vec<&'static str>,
}

impl Writer {
    pub fn new(folders: Folders, failures: Outbox<Health>) -> Self {
        let (settings, works, has_new_works, slots, adopted, failing) = Default::default();
        Self { folders, failures, settings, works, has_new_works, slots, adopted, failing }
    }

    pub fn run(mut self, jobs: &Receiver<Job>) {
        let (mut due, mut rested): (Option<Instant>, _) = (None, Instant::now());
        loop {
            let job = match due {
                Some(due) => jobs.recv_timeout(due.saturating_duration_since(Instant::now())),
                None => jobs.recv().map_err(RecvTimeoutError::from),
            };
            match job {
                Ok(Job::Finish) | Err(RecvTimeoutError::Disconnected) => return self.flush(),
                Ok(job) => {
                    self.take(job);
                    due.get_or_insert(rested.max(Instant::now() + GATHER));
                }
                Err(RecvTimeoutError::Timeout) => {
                    let began = Instant::now();
                    self.flush();
                    (due, rested) = (None, Instant::now() + LONGEST_REST.min(began.elapsed() * REST));
                }
            }
        }
    }

    fn take(&mut self, job: Job) {
        match job {
            Job::Settings(settings) => self.settings = Some(settings),
            Job::Keep(tab, works) => {
                for work in &works {
                    if let Some(old) = self.adopted.remove(&work.timeline) {
                        self.slots.entry(work.timeline).or_insert(old);
                    }
                }
                self.works.insert(tab, works);
                self.has_new_works = true;
            }
            Job::Leave(work) => {
                self.write(&work);
                self.slots.remove(&work.timeline);
                self.works.values_mut().for_each(|works| works.retain(|kept| kept.timeline != work.timeline));
            }
            Job::Adopt(timeline, slot) => drop(self.adopted.insert(timeline, slot)),
            Job::Disown(timeline) => drop(self.adopted.remove(&timeline)),
            Job::Delete(slot) => slot.delete(),
            Job::Finish => {}
        }
    }

    fn flush(&mut self) {
        if std::mem::take(&mut self.has_new_works) {
            let works: Vec<_> = self.works.values().flatten().cloned().collect();
            // Old autosaves go only once the new ones are safe, since one may have taken another's place.
            if works.iter().filter(|work| !self.write(work)).count() == 0 {
                let gone = self.slots.extract_if(|timeline, _| works.iter().all(|work| work.timeline != *timeline));
                gone.for_each(|(_, slot)| slot.delete());
            } else {
                // To try again with the next job, and on the way out.
                self.has_new_works = true;
            }
        }
        if let Some(settings) = self.settings.take() {
            let written = fs::create_dir_all(&self.folders.config).and_then(|()| {
                let text = toml::to_string(&settings).map_err(io::Error::other)?;
                atomic_file::write(&self.folders.config.join(SETTINGS_FILE), |out| out.write_all(text.as_bytes()))
            });
            self.tell("settings", written.map_err(|error| format!("{}: {error}", self.folders.config.display())));
        }
    }

    fn write(&mut self, work: &UnsavedWork) -> bool {
        let slot = self.slots.remove(&work.timeline).map_or_else(|| Slot::create(&self.folders.autosaves), Ok);
        let written = slot.and_then(|mut slot| {
            let written = slot.write(work);
            self.slots.insert(work.timeline, slot);
            written
        });
        self.tell("autosave", written.map_err(|error| format!("{}: {error}", self.folders.autosaves.display())))
    }

    fn tell(&mut self, what: &'static str, result: Result<(), String>) -> bool {
        match &result {
            Ok(()) => {
                self.failing.extract_if(.., |failing| *failing == what).for_each(|_| self.failures.send((what, None)))
            }
            Err(_) if self.failing.contains(&what) => {}
            Err(cause) => {
                self.failing.push(what);
                self.failures.send((what, Some(format!("Cannot write the {what} in {cause}."))));
            }
        }
        result.is_ok()
    }
}
