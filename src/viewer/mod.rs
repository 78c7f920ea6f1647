//! The whole behaviour of the window, with no window in it.
//!
//! Input arrives as an [`Action`] in [`Viewer::apply`], and the window draws what `reading` exposes. The viewer
//! itself never waits: a `tab`'s universe and `history` live on its `simulation` thread, files are read and written by
//! `tasks`, and the `store` has a thread for settings and autosaves.

mod action;
mod apply;
mod channel;
mod closing;
mod editing;
mod folders;
mod follow;
mod history;
mod library_index;
mod news;
mod notices;
mod placement;
mod questions;
mod reading;
mod rule_files;
mod scenes;
mod shared;
mod simulation;
mod source;
mod speed;
mod store;
mod tab;
mod tabs;
mod tasks;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

pub use self::action::Action;
use self::channel::Wake;
use self::closing::Closing;
pub use self::editing::{Figure, Ghost, MAX_BRUSH, StampMode};
use self::history::Id;
pub use self::history::{Id as Gesture, Id as TimelineId};
use self::library_index::LibraryIndex;
pub use self::library_index::{Listing, Thumbnail};
use self::notices::Cause;
pub use self::notices::{Notice, Offer, Severity};
pub use self::placement::Turn;
pub use self::questions::{Answer, Question};
use self::questions::{Pending, Questions};
use self::rule_files::Watcher;
pub use self::scenes::Scene;
use self::shared::{Outcome, Shared};
use self::simulation::Command;
pub use self::simulation::{Inset, Status};
use self::source::Opening;
pub use self::source::{Item, Playlist, SoupRecipe, Source};
pub use self::speed::Speed;
pub use self::store::{GraphScale, LONGEST_PREVIEW, Setting, Settings, Store};
use self::tab::Tab;
pub use self::tab::findings::Counted;
pub use self::tab::{Button, Marks, Ring, Tool};
use self::tabs::Outfit;
pub use self::tasks::Task;
use self::tasks::{Kind, Tasks};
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
    // The tabs are dropped first, so that their last autosaves reach the store.
    tab: Tab,
    hidden: Vec<Tab>,
    /// That of the tab in view, among all of them.
    place: usize,
    outfit: Outfit,
    shared: Shared,
    library: LibraryIndex,
    watcher: Watcher,
    questions: Questions,
    requests: Vec<Request>,
    /// The tab and the purpose of each `Request::SetClipboard` that has not been answered.
    clipboard_writes: VecDeque<(Id, Kind)>,
    /// That of `Offer::UseRule`.
    offered_rule: Option<Rule>,
    now: Instant,
    closing: Option<Closing>,
}

impl Viewer {
    /// Returns at once. Nothing is painted until `Action::Resize` gives the view a size.
    pub fn new(Setup { source, rule_folders, paused, options, gpu, mut store, wake }: Setup) -> Self {
        store.start(&wake);
        let autosaves = store.autosaves();
        let finder = Finder { carried: Vec::new(), folders: rule_folders, own_folder: store.rules_folder() };
        let watcher = Watcher::new(finder.clone(), &wake);
        let mut shared = Shared { tasks: Tasks::new(&wake), store, notices: Default::default(), finder };
        let (outfit, mut tab) = Outfit::new(gpu, options, wake, &shared);
        shared.tasks.owner = tab.id;
        tab.file.launch(source, paused, &mut tab.simulation, &mut shared);
        if !paused {
            tab.simulation.command(Command::Run);
        }
        shared.tasks.spawn(Kind::Background, String::new(), move |_| {
            let (orphans, problems) = autosaves.orphans();
            Ok(Outcome::FoundOrphans(orphans, problems))
        });
        let (hidden, place, library, questions, requests, clipboard_writes, offered_rule, closing) = Default::default();
        let now = Instant::now();
        Self {
            tab,
            hidden,
            place,
            outfit,
            shared,
            library,
            watcher,
            questions,
            requests,
            clipboard_writes,
            offered_rule,
            now,
            closing,
        }
    }

    /// Takes in results and moves the camera. Call it before each frame, after applying actions, and when woken.
    ///
    /// Returns when the next frame is needed, or `None` if only input or a wake can change anything.
    pub fn update(&mut self, now: Instant) -> Option<Instant> {
        self.now = now;
        self.shared.store.tell_problems(&mut self.shared.notices);
        self.in_every_tab(|viewer| {
            viewer.tab.simulation.take_events().into_iter().for_each(|event| viewer.on_event(event))
        });
        while let Some((owner, kind, finished)) = self.shared.tasks.next_finished() {
            self.on_finished(owner, kind, finished);
        }
        match self.watcher.poll(&self.tab.simulation.status().rule) {
            Some(Ok(rule)) => self.switch_to(&rule, Some(&format!("Read {rule} again, as its file has changed."))),
            Some(Err(error)) => {
                self.shared.notices.error(Cause::Input, &format!("The rule's file has changed, but {error}."))
            }
            None => {}
        }
        self.go_on_closing();
        self.share_memory();
        let animation = self.tab.update(now, &mut self.shared).then_some(now);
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
        self.outfit.gpu = None;
        self.in_every_tab(|viewer| viewer.tab.simulation.set_gpu(None));
    }

    /// Carries on with a new device after the old one was lost.
    pub fn replace_gpu(&mut self, gpu: Arc<Gpu>) {
        self.in_every_tab(|viewer| viewer.tab.simulation.set_gpu(Some(gpu.clone())));
        self.outfit.gpu = Some(gpu);
        self.requests.retain(|request| *request != Request::NewGpu);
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
        self.shared.notices.resolve(|cause| cause == Cause::Input);
        news.iter().for_each(|news| self.shared.notices.info(news));
        self.apply(Action::SetRule(rule.with_topology(self.status().rule.topology())));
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
