//! The whole behaviour of the window, with no window in it.
//!
//! Input arrives as an [`Action`] in [`Viewer::apply`], and the window draws what `reading` exposes. The viewer
//! itself never waits: a `tab`'s universe and `history` live on its `simulation` thread, files are read and written by
//! `tasks`, and the `store` has a thread for settings and autosaves.

mod action;
mod apply;
mod channel;
mod editing;
mod folders;
mod follow;
mod history;
mod library_index;
mod notices;
mod placement;
mod questions;
mod reading;
mod rule_files;
mod shared;
mod simulation;
mod source;
mod speed;
mod store;
mod tab;
mod tasks;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

pub use self::action::Action;
use self::channel::Wake;
pub use self::editing::{Ghost, MAX_BRUSH, StampMode};
pub use self::history::Id as Gesture;
use self::library_index::LibraryIndex;
pub use self::library_index::{Listing, Thumbnail};
pub use self::notices::{Notice, Offer, Severity};
pub use self::placement::Turn;
pub use self::questions::{Answer, Question};
use self::questions::{Pending, Questions};
use self::rule_files::Watcher;
use self::shared::{Outcome, Shared};
use self::simulation::{Command, Event, Simulation};
pub use self::simulation::{Inset, Status};
use self::source::Opening;
pub use self::source::{Item, Playlist, SoupRecipe, Source};
pub use self::speed::Speed;
pub use self::store::{Setting, Settings, Store};
use self::tab::Tab;
pub use self::tab::findings::Counted;
pub use self::tab::{Button, Marks, Ring, Tool};
pub use self::tasks::Task;
use self::tasks::{Failure, Kind, Tasks};
use crate::gpu::Gpu;
use crate::life::{Finder, Rule};
use crate::text::excerpt;
use crate::universe::Options;

pub struct Setup {
    pub source: Source,
    /// More places to look for rule files.
    pub rule_folders: Vec<PathBuf>,
    pub paused: bool,
    pub options: Options,
    pub gpu: Arc<Gpu>,
    pub store: Store,
    pub wake: Wake,
}

/// What only the window can do.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Request {
    /// Answer it with `Action::ClipboardWritten`.
    SetClipboard(String),
    Close,
    /// The device is lost. Open a new one and pass it to `Viewer::replace_gpu`.
    NewGpu,
}

pub struct Viewer {
    // Dropped first, so that its last autosave reaches the store.
    tab: Tab,
    shared: Shared,
    library: LibraryIndex,
    watcher: Watcher,
    questions: Questions,
    requests: Vec<Request>,
    /// What each `Request::SetClipboard` that has not been answered was for.
    clipboard_writes: VecDeque<Kind>,
    /// That of `Offer::UseRule`.
    offered_rule: Option<Rule>,
    now: Instant,
    /// Waiting for files to be written before closing.
    closing: bool,
}

impl Viewer {
    /// Returns at once. Nothing is painted until `Action::Resize` gives the view a size.
    pub fn new(Setup { source, rule_folders, paused, options, gpu, mut store, wake }: Setup) -> Self {
        store.start(&wake);
        let soup = tab::default_soup(gpu.smooth_soup_side(), &options);
        let simulation = Simulation::spawn(gpu, options, store.settings().history_bytes(), store.autosaves(), &wake);
        let autosaves = store.autosaves();
        let finder = Finder { carried: Vec::new(), folders: rule_folders, own_folder: store.rules_folder() };
        let watcher = Watcher::new(finder.clone(), &wake);
        let mut shared = Shared { tasks: Tasks::new(&wake), store, notices: Default::default(), finder };
        let tab = Tab::launch(simulation, soup, source, paused, &mut shared);
        shared.tasks.spawn(Kind::Background, String::new(), move |_| {
            let (orphans, problems) = autosaves.orphans();
            Ok(Outcome::FoundOrphans(orphans, problems))
        });
        let (library, questions, requests, clipboard_writes, offered_rule) = Default::default();
        Self {
            tab,
            shared,
            library,
            watcher,
            questions,
            requests,
            clipboard_writes,
            offered_rule,
            now: Instant::now(),
            closing: false,
        }
    }

    /// Takes in results and moves the camera. Call it before each frame, after applying actions, and when woken.
    ///
    /// Returns when the next frame is needed, or `None` if only input or a wake can change anything.
    pub fn update(&mut self, now: Instant) -> Option<Instant> {
        self.now = now;
        for (severity, text) in self.shared.store.take_problems() {
            self.shared.notices.add(severity, &text, None);
        }
        self.tab.simulation.take_events().into_iter().for_each(|event| self.on_event(event));
        while let Some(finished) = self.shared.tasks.next_finished() {
            match finished {
                Ok(outcome) => self.on_outcome(outcome),
                Err(failure) => self.on_failure(failure),
            }
        }
        match self.watcher.poll(&self.tab.simulation.status().rule) {
            Some(Ok(rule)) => self.switch_to(&rule, Some(&format!("Read {rule} again, as its file has changed."))),
            Some(Err(error)) => self.shared.notices.error(&format!("The rule's file has changed, but {error}.")),
            None => {}
        }
        if self.closing && !self.shared.tasks.has(Kind::Write) {
            self.closing = false;
            self.tab.simulation.command(Command::FindUnsaved);
        }
        let animation = self.tab.update(now, &self.shared.store).then_some(now);
        [animation, self.shared.notices.expire(now), self.shared.tasks.next_refresh(now)].into_iter().flatten().min()
    }

    pub fn take_requests(&mut self) -> Vec<Request> {
        std::mem::take(&mut self.requests)
    }

    /// What drawing and presenting a frame cost. On a software driver that time is taken from the simulation.
    pub fn frame_took(&mut self, time: Duration) {
        self.tab.simulation.frame_took(time);
    }

    /// Lets go of a lost device, soon.
    pub fn release_gpu(&mut self) {
        self.tab.simulation.set_gpu(None);
    }

    /// Carries on with a new device after the old one was lost.
    pub fn replace_gpu(&mut self, gpu: Arc<Gpu>) {
        self.tab.simulation.set_gpu(Some(gpu));
        self.requests.retain(|request| *request != Request::NewGpu);
    }

    fn on_event(&mut self, event: Event) {
        let Self { tab, shared, .. } = self;
        match event {
            Event::Report(report) => tab.on_report(*report, shared),
            Event::Notice(severity, text) => shared.notices.add(severity, &text, None),
            Event::Jump(jump) => shared.tasks.set_jump(jump),
            Event::BusyPlaces(places) if places.is_empty() => shared.notices.info("Nothing is changing."),
            Event::BusyPlaces(places) => tab.camera.tour(&places),
            Event::Born(birth) => tab.on_birth(birth, shared),
            Event::Select(area) => tab.editor.select(Some(area)),
            Event::NotOpened(timeline) => tab.on_not_opened(timeline, shared),
            Event::DeviceLost => self.requests.push(Request::NewGpu),
            Event::Unsaved(unsaved) => {
                self.questions.withdraw(|question| matches!(question, Question::Unsaved { .. }));
                match unsaved {
                    Some((timeline, name)) => self.ask(Pending::Unsaved { timeline, name }),
                    None => self.requests.push(Request::Close),
                }
            }
        }
    }

    fn on_outcome(&mut self, outcome: Outcome) {
        let Self { tab, shared, .. } = self;
        match outcome {
            Outcome::Listed(first, playlist) => {
                tab.file.set_playlist(playlist);
                self.open(first);
            }
            Outcome::Loaded(opening, loaded) => {
                tab.file.open_loaded(*loaded, opening.item.path(), opening.occasion, &mut tab.simulation, shared);
            }
            Outcome::NeedsEntry(opening, entries) => self.ask(Pending::Entry(opening, entries)),
            Outcome::RuleInstalled(rule, news) => {
                self.watcher.keep_installed(&rule);
                self.switch_to(&rule, Some(&news));
            }
            Outcome::RuleFound(rule) => self.switch_to(&rule, None),
            Outcome::Picked(0) => tab.editor.set_tool(Tool::Erase),
            Outcome::Picked(state) => {
                tab.editor.set_draw_state(state);
                tab.editor.set_tool(Tool::Draw);
            }
            Outcome::FoundOrphans(orphans, problems) => {
                shared.notices.warnings(&problems);
                orphans.into_iter().for_each(|orphan| self.ask(Pending::Recover(orphan)));
            }
            Outcome::Recovered(recovered) => {
                let (work, orphan) = *recovered;
                shared.store.autosaves().adopt(work.timeline, orphan);
                tab.simulation.pause();
                tab.file.start("recovery", work.generation, work.into_timeline(), &mut tab.simulation);
            }
            Outcome::Saved(path, warnings, version) => {
                shared.notices.warnings(&warnings);
                shared.store.change(|settings| settings.note_recent(&path));
                version
                    .into_iter()
                    .for_each(|(id, edit)| tab.simulation.command(Command::Saved(id, edit, path.clone())));
                self.on_outcome(Outcome::Exported(path));
            }
            Outcome::Exported(path) => shared.notices.info(&format!("Saved {}", path.display())),
            Outcome::Copied(text, kind) => {
                self.clipboard_writes.push_back(kind);
                self.requests.push(Request::SetClipboard(text));
            }
            Outcome::Identified(text) => shared.notices.info(&text),
            Outcome::Counted(counted) => tab.findings.on_counted(counted, &tab.simulation),
            Outcome::Marked(timeline, _) if Some(timeline) != tab.simulation.timeline() => {}
            Outcome::Marked(_, marks) if marks.count == 0 => {
                shared
                    .notices
                    .info("No copies. A copy has nothing else in its bounds, or in the ring of cells around them.");
            }
            Outcome::Marked(_, marks) => tab.findings.on_marked(*marks),
            Outcome::SymmetricSoup(pattern) => tab.file.open_symmetric_soup(*pattern, &mut tab.simulation),
            Outcome::PickedUp(stamp, warnings, names_rule) => {
                shared.notices.warnings(&warnings);
                if stamp.is_none() {
                    shared.notices.info("That pattern has no live cells.");
                }
                let rule = stamp.as_ref().filter(|_| names_rule).map(|stamp| stamp.rule.clone());
                tab.editor.hold(stamp);
                rule.into_iter().for_each(|rule| self.offer_rule(rule));
            }
            Outcome::Lifted(area, cells) => tab.editor.lifted(area, cells),
            Outcome::Spaceship(timeline, Some(found)) if timeline == tab.simulation.timeline() => {
                tab.camera.follow(found);
                tab.editor.select(None);
            }
            Outcome::Spaceship(..) => {
                shared.notices.info("No spaceship found. Point at one, or select the whole of it, and try again.");
            }
            Outcome::Scanned(scan, listings) => self.library.scanned(scan, listings),
            Outcome::Thumbnail(item, thumbnail) => {
                self.library.add_thumbnail(item, thumbnail);
                self.draw_next_thumbnail();
            }
        }
    }

    /// That of a pasted pattern.
    fn offer_rule(&mut self, rule: Rule) {
        let name = |rule: &Rule| rule.name().map_or_else(|| excerpt(&rule.automaton().to_string(), 60), str::to_owned);
        let (own, pasted) = (name(&self.status().rule), name(&rule));
        if self.status().rule.runs_like(&rule) {
        } else if self.status().bounds.is_none() {
            self.switch_to(&rule, Some(&format!("Switched to {pasted}, the rule of the pasted pattern.")));
        } else {
            let text = format!("The pasted pattern is for {pasted}, but this universe runs {own}.");
            self.shared.notices.remove(|notice| notice.offer == Some(Offer::UseRule));
            self.shared.notices.add(Severity::Warning, &text, Some(Offer::UseRule));
            self.offered_rule = Some(rule);
        }
    }

    /// Keeps the grid.
    fn switch_to(&mut self, rule: &Rule, news: Option<&str>) {
        self.tab.make_sure_of_a_universe(&self.shared);
        // Errors about earlier versions of the rule no longer help.
        self.shared.notices.remove(|notice| notice.severity == Severity::Error);
        news.iter().for_each(|news| self.shared.notices.info(news));
        self.apply(Action::SetRule(rule.with_topology(self.status().rule.topology())));
    }

    fn on_failure(&mut self, Failure { kind, error }: Failure) {
        error.iter().for_each(|error| self.shared.notices.error(error));
        match kind {
            Kind::Open => self.tab.make_sure_of_a_universe(&self.shared),
            Kind::Write => self.closing = false,
            Kind::Cut => self.tab.simulation.settle_cut(false),
            _ => {}
        }
    }

    fn ask(&mut self, pending: Pending) {
        self.questions.ask(pending);
        self.tab.make_sure_of_a_universe(&self.shared);
    }

    fn open(&mut self, opening: Opening) {
        self.questions.withdraw(|question| matches!(question, Question::ChooseEntry { .. }));
        tab::load(opening, &mut self.shared);
    }

    fn draw_next_thumbnail(&mut self) {
        let Some(item) = self.library.next_thumbnail() else { return };
        let options = self.shared.read_options();
        self.shared.tasks.spawn(Kind::Background, String::new(), move |progress| {
            let thumbnail = Thumbnail::of_item(&item, &options, progress);
            Ok(Outcome::Thumbnail(item, thumbnail))
        });
    }
}
