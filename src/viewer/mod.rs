//! The whole behaviour of the window, with no window in it.
//!
//! Input arrives as an [`Action`] in [`Viewer::apply`], and the window draws what the viewer and its [`Tab`]s let it
//! read. The viewer itself never waits: a tab's session lives on its `simulation` thread, files are read and written by
//! `tasks`, and `storage` has a thread for settings and autosaves.

mod action;
mod apply;
mod channel;
mod clock;
mod closing;
mod comparison;
mod export_order;
mod folders;
mod gallery;
mod library_index;
mod links;
mod notices;
mod open_request;
mod pane_id;
mod panes;
mod questions;
mod reopening;
mod rule_files;
mod rule_watcher;
mod save_conflict;
mod scenes;
mod scrambled_picture;
mod script_outcome;
mod scripting;
mod searching;
mod shared;
mod simulation;
mod source;
mod speed;
mod stamp;
mod storage;
mod tab;
mod tab_id;
mod tabs;
mod tasks;
#[cfg(test)]
pub mod tests;
mod wall;
mod write_order;
mod zoom_speed;

use std::collections::VecDeque;
use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use lifescope_core::life::Finder;
use lifescope_core::progress::Progress;
use lifescope_core::session::Document;
use lifescope_core::universe::Options;
use lifescope_scripting::Language;

pub use self::action::Action;
use self::channel::Wake;
pub use self::clock::Clock;
use self::closing::Closing;
use self::comparison::Comparison;
pub use self::comparison::Differences;
pub use self::export_order::{ExportOrder, Subject, Viewpoint};
pub use self::gallery::{Find, Gallery};
use self::library_index::LibraryIndex;
pub use self::library_index::{Listing, OWN_STAMPS, Thumbnail};
pub use self::links::Link;
use self::links::Links;
use self::notices::Cause;
pub use self::notices::{Notice, Offer, Severity};
pub use self::pane_id::PaneId;
use self::panes::Pane;
pub use self::panes::{MOST_PANES, PaneView, Resize};
pub use self::questions::{Answer, Question, ScriptOffer};
use self::questions::{Pending, Questions};
use self::rule_watcher::RuleWatcher;
pub use self::save_conflict::SaveDoubts;
pub use self::scenes::Scene;
use self::scripting::Scripting;
pub use self::scripting::{LineKind, ScriptAction};
pub use self::searching::{SearchAction, Searching};
use self::shared::Shared;
pub use self::simulation::{Inset, Status};
pub use self::source::{Item, Playlist, SoupRecipe, Source, Texture};
pub use self::speed::Speed;
pub use self::stamp::Ghost;
pub use self::storage::{GraphScale, KeyNames, KeyPreset, LONGEST_PREVIEW, Setting, Settings, Storage};
pub use self::tab::{
    Button, Counted, Grip, Identified, Marks, PeriodMap, Readout, Ring, Tab, TabAction, Tool, suggested_file_name,
};
use self::tab::{Replacement, TabEvent};
pub use self::tab_id::TabId;
use self::tabs::TabFactory;
pub use self::tasks::Task;
use self::tasks::{Failure, Kind, Tasks};
pub use self::wall::{Arrangement, Filter, Order, Sight, WALL_SIZES, Wall, WallAction, WallKind, new_ships};
use crate::export::Format;
use crate::gpu::Gpu;
use crate::theme::{Style, Theme};

pub struct Setup {
    pub source: Source,
    /// More places to look for rule files.
    pub rule_folders: Vec<PathBuf>,
    pub paused: bool,
    pub options: Options,
    pub gpu: Arc<Gpu>,
    pub storage: Storage,
    pub wake: Wake,
    pub clock: Clock,
    /// The options that give a script's process the same engine, adapter and rule folders.
    pub script_arguments: Vec<OsString>,
}

/// What only the window can do.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Request {
    /// Answer it with `Action::ClipboardWritten`.
    SetClipboard(String),
    /// Answer it with `ScriptAction::Clipboard`.
    ReadClipboard,
    /// A script has handed back a key or a click, to be acted on as usual.
    PassEvent(String),
    Close,
    /// The device is lost. Open a new one and pass it to `Viewer::replace_gpu`.
    NewGpu,
}

/// What the viewer does once a task of its own has ended.
type Continuation = Box<dyn FnOnce(&mut Viewer) + Send>;

pub struct Viewer {
    /// All tabs, in the order of the tab bar. There is always one. They are dropped before `shared`, so that their
    /// last autosaves reach the storage.
    tabs: Vec<Tab>,
    /// The tab that the keys and controls are for.
    active: TabId,
    /// There is always one, and the focused one shows the active tab.
    panes: Vec<Pane>,
    focused: PaneId,
    links: Links,
    comparison: Comparison,
    /// Why films of a format cannot be written, if the last that was checked cannot.
    encoder_problem: Option<(Format, String)>,
    tasks: Tasks<Continuation>,
    factory: TabFactory,
    shared: Shared,
    library: LibraryIndex,
    rule_watcher: RuleWatcher,
    scripting: Scripting,
    searching: Option<Searching>,
    wall: Option<Wall>,
    questions: Questions,
    requests: Vec<Request>,
    /// For each `Request::SetClipboard` that has not been answered, the tab whose cut waits for it, if any.
    clipboard_writes: VecDeque<Option<TabId>>,
    now: Instant,
    closing: Option<Closing>,
}

impl Viewer {
    /// Returns at once. A tab is not painted until `Action::ResizePane` gives its pane a size.
    pub fn new(setup: Setup) -> Self {
        let Setup { source, rule_folders, paused, options, gpu, mut storage, wake, clock, script_arguments } = setup;
        storage.start(&wake);
        let finder = Finder {
            carried: Vec::new(),
            pattern_folder: None,
            folders: rule_folders,
            own_folder: storage.rules_folder(),
        };
        let usual_soup = SoupRecipe::usual(gpu.smooth_soup_side(), options.engine);
        let shared = Shared::new(storage, finder.clone(), usual_soup, options.memory);
        let factory = TabFactory { gpu: Some(gpu.clone()), options, wake: wake.clone(), clock };
        let mut tab = factory.make(gpu, shared.settings().history_bytes(), 0, &shared);
        let pane = Self::first_pane(&mut tab);
        let mut viewer = Self {
            active: tab.id(),
            tabs: vec![tab],
            panes: vec![pane],
            focused: pane.id,
            links: Links::default(),
            comparison: Comparison::default(),
            encoder_problem: None,
            tasks: Tasks::new(&wake),
            factory,
            shared,
            library: LibraryIndex::default(),
            rule_watcher: RuleWatcher::new(finder, &wake),
            scripting: Scripting::new(script_arguments),
            searching: None,
            wall: None,
            questions: Questions::default(),
            requests: Vec::new(),
            clipboard_writes: VecDeque::new(),
            now: Instant::now(),
            closing: None,
        };
        if let Source::Path(path, _) = &source
            && Language::of_file(path).is_some()
        {
            viewer.tabs[0].replace(Replacement::empty(Default::default()));
            viewer.open_script(path);
        } else if !(matches!(source, Source::DefaultSoup) && viewer.reopen_tabs()) {
            viewer.tabs[0].launch(source, paused, &mut viewer.shared);
        }
        viewer.take_tab_events();
        let autosaves = viewer.shared.autosaves();
        viewer.start(
            (Kind::Background, ""),
            move |_| Ok(autosaves.orphans()),
            |viewer, (orphans, problems)| {
                viewer.shared.notices().warnings(&problems);
                orphans.into_iter().for_each(|orphan| viewer.questions.ask(Pending::Recover(orphan)));
            },
        );
        viewer
    }

    /// Takes in results and moves the cameras. Call it before each frame, after applying actions, and when woken.
    ///
    /// Returns when the next frame is needed, or `None` if only input or a wake can change anything.
    pub fn update(&mut self, now: Instant) -> Option<Instant> {
        self.now = now;
        self.show_search_warnings();
        self.tabs.iter_mut().for_each(|tab| tab.take_notifications(&mut self.shared));
        while let Some((kind, result)) = self.tasks.next_finished() {
            match result {
                Ok(continuation) => continuation(self),
                Err(Failure(Some(error))) => self.shared.notices().error(Cause::Task(kind), &error),
                Err(Failure(None)) => {}
            }
        }
        let script_time = self.serve_script(now);
        self.take_tab_events();
        // A script may be writing the rule of the tab that it works on.
        if !self.scripting.is_running() {
            self.follow_rule_files();
        }
        self.go_on_closing();
        self.share_memory();
        let mut times = vec![self.shared.update(now), self.tasks.next_refresh(now), script_time];
        // The active tab's camera moves first, since the others may be linked to it.
        let active = self.active_place();
        times.push(self.tabs[active].update_view(now, &self.shared, true));
        self.link_cameras();
        let others = self.tabs.iter_mut().filter(|tab| tab.id() != self.active);
        times.extend(others.map(|tab| tab.update_view(now, &self.shared, false)));
        self.report_to_script();
        self.compare();
        times.push(self.link_clocks(now));
        times.into_iter().flatten().min()
    }

    fn take_tab_events(&mut self) {
        let mut events = Vec::new();
        for tab in &mut self.tabs {
            events.extend(tab.take_events().into_iter().map(|event| (tab.id(), event)));
        }
        for (tab, event) in events {
            match event {
                TabEvent::Replace(replacement) => _ = self.replace(tab, *replacement),
                TabEvent::BeganOpening => self.questions.withdraw_entries_of(tab),
                TabEvent::NeedsEntry(request, entries) => self.questions.ask(Pending::Entry(tab, request, entries)),
                TabEvent::Copied { text, is_cut } => self.write_clipboard(text, is_cut.then_some(tab)),
                TabEvent::RuleInstalled(original, rule) => self.rule_watcher.keep_installed(original, rule),
                TabEvent::Unsaved(timelines) => self.on_unsaved(tab, timelines),
                TabEvent::SaveConflict(conflict) => {
                    let closing = self.closing.take().map(|closing| closing.scope());
                    self.questions.ask(Pending::Save(tab, conflict, closing));
                }
                TabEvent::StampKept => self.scan_library(),
                TabEvent::WriteFailed => self.closing = None,
                TabEvent::Copy(copy) => self.show_copy(tab, *copy),
                TabEvent::DeviceLost => self.requests.push(Request::NewGpu),
            }
        }
    }

    /// The cut of the `waiting` tab goes ahead once the text has got there.
    fn write_clipboard(&mut self, text: String, waiting: Option<TabId>) {
        self.clipboard_writes.push_back(waiting);
        self.requests.push(Request::SetClipboard(text));
    }

    /// Gives every tab whose rule file has changed the new rule.
    fn follow_rule_files(&mut self) {
        self.rule_watcher.watch(self.tabs.iter().map(|tab| &tab.status().rule));
        for change in self.rule_watcher.take_changes() {
            match &change.result {
                Ok((rule, message)) => {
                    for tab in self.tabs.iter_mut().filter(|tab| change.concerns(&tab.status().rule)) {
                        tab.switch_rule(rule, &mut self.shared);
                        self.shared.notices().info(message);
                    }
                }
                Err(error) => self.shared.notices().error(Cause::Input, error),
            }
        }
    }

    /// Starts a task that belongs to no tab.
    fn start<T: Send + 'static>(
        &mut self,
        (kind, label): (Kind, &str),
        work: impl FnOnce(&Progress) -> Result<T, String> + Send + 'static,
        then: impl FnOnce(&mut Self, T) + Send + 'static,
    ) {
        self.tasks.spawn(Progress::default(), kind, label, |progress| {
            let result = work(progress)?;
            Ok(Box::new(|viewer| then(viewer, result)))
        });
    }

    /// Whether closing would neither ask anything nor wait for anything.
    #[cfg(any(target_os = "macos", test))]
    pub fn can_close_at_once(&mut self) -> bool {
        !self.scripting.is_running()
            && self
                .tabs
                .iter_mut()
                .all(|tab| !tab.simulation().is_edited() && !tab.is_delivering() && !tab.editor().is_floating())
    }

    pub fn take_requests(&mut self) -> Vec<Request> {
        std::mem::take(&mut self.requests)
    }

    /// What drawing and presenting a frame cost. On a software driver that time is taken from the simulations.
    pub fn frame_took(&mut self, time: Duration) {
        self.tabs.iter_mut().for_each(|tab| tab.simulation().frame_took(time));
    }

    /// Lets go of a lost device, soon.
    pub fn release_gpu(&mut self) {
        self.factory.gpu = None;
        self.tabs.iter_mut().for_each(|tab| tab.simulation().set_gpu(None));
        self.start_wall();
    }

    /// Carries on with a new device after the old one was lost.
    pub fn replace_gpu(&mut self, gpu: Arc<Gpu>) {
        self.tabs.iter_mut().for_each(|tab| tab.simulation().set_gpu(Some(gpu.clone())));
        self.factory.gpu = Some(gpu);
        self.start_wall();
        self.requests.retain(|request| *request != Request::NewGpu);
    }

    /// The colours of the active tab.
    pub fn style(&self) -> Style {
        self.active().style(&self.shared)
    }

    /// What stops films of a format from being written, and what to do about it.
    pub fn encoder_problem(&self, format: Format) -> Option<&str> {
        self.encoder_problem.as_ref().filter(|(checked, _)| *checked == format).map(|(_, problem)| problem.as_str())
    }

    pub fn finder(&self) -> &Finder {
        self.shared.finder()
    }

    /// The scenes that this machine can show.
    pub fn scenes(&self) -> impl Iterator<Item = Scene> {
        Scene::OFFERED.into_iter().filter(|&scene| self.shared.content_of(scene).is_some())
    }

    /// The messages on show, oldest first.
    pub fn notices(&self) -> impl Iterator<Item = &Notice> {
        self.shared.shown_notices()
    }

    /// The tasks of the app and of the active tab that have taken long enough to be worth showing.
    pub fn tasks(&self) -> impl Iterator<Item = &Task> {
        self.tasks.shown(self.now).chain(self.active().tasks().shown(self.now))
    }

    pub fn question(&self) -> Option<&Question> {
        self.closing.as_ref().and_then(Closing::question).or(self.questions.shown())
    }

    /// The universe that a file is wanted for: the one that a question is about, or else the active tab's.
    pub fn document_to_save(&self) -> &Document {
        self.unsaved_document().or(self.questions.document()).unwrap_or(&self.active().status().document)
    }

    pub fn settings(&self) -> &Settings {
        self.shared.settings()
    }

    pub fn themes(&self) -> &[Arc<Theme>] {
        self.shared.themes()
    }

    pub fn scripting(&self) -> &Scripting {
        &self.scripting
    }

    pub fn library(&self) -> &LibraryIndex {
        &self.library
    }
}
