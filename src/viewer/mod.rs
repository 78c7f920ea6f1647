//! The whole behaviour of the window, with no window in it.
//!
//! Input arrives as an [`Action`] in [`Viewer::apply`], and the window draws what `reading` exposes. The viewer
//! itself never waits: the universe and its `history` live on the `simulation` thread, files are read and written by
//! `tasks`, and the `store` has a thread for settings and autosaves. They all answer through the `inbox`.

mod action;
mod apply;
mod editing;
mod folders;
mod follow;
mod graph;
mod history;
mod inbox;
mod looking;
mod navigator;
mod news;
mod notices;
mod opening;
mod pointer;
mod questions;
mod reading;
mod saving;
mod selection;
mod shelf;
mod simulation;
mod speed;
mod state;
mod store;
mod tasks;
#[cfg(test)]
mod tests;

use std::sync::Arc;
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

pub use action::{Action, Answer, Button, Item, Pixel, SoupRecipe, Source, StampMode, Tool, Turn};
pub use editing::MAX_BRUSH;
pub use speed::Speed;
pub use state::{
    Document, Ghost, Inset, Listing, Notice, Offer, Playlist, Question, Request, Severity, Status, Task, Thumbnail,
};
pub use store::{Setting, Settings, Store};

use self::history::Id;
use self::inbox::{Mail, Post, Wake};
use self::simulation::{Message, Pictures, Simulation, View};
use crate::gpu::Gpu;
use crate::life::{Pattern, Rect};
use crate::universe::Options;
use crate::view::{Camera, Style};

pub struct Setup {
    pub source: Source,
    pub paused: bool,
    pub options: Options,
    pub gpu: Arc<Gpu>,
    pub store: Store,
    pub wake: Wake,
}

pub struct Viewer {
    // These three stop their threads when dropped, and each may wait on the next, so the order matters.
    tasks: tasks::Tasks,
    simulation: Simulation,
    store: Store,

    post: Post,
    inbox: Receiver<Mail>,
    requests: Vec<Request>,
    now: Instant,
    gpu: Arc<Gpu>,
    /// How many times the device has been replaced.
    devices: u64,
    options: Options,
    frame_cost: Duration,

    // From the last report
    status: Status,
    timeline: Option<Id>,
    tip: Option<Id>,
    handled: u64,
    pictures: Option<Pictures>,
    title: String,
    titled: Instant,
    graph: graph::Graph,
    told_settled: bool,

    running: bool,
    speed: Speed,

    navigator: navigator::Navigator,
    visible: bool,
    keep_fitting: bool,
    drift: Option<follow::Drift>,
    style: Style,
    sent_view: Option<View>,
    past_views: Vec<(Id, Camera)>,

    pointer: pointer::Pointer,
    tool: Tool,
    brush: u32,
    draw_state: u8,
    selection: Option<Rect>,
    stamp: Option<editing::Stamp>,

    arrivals: Vec<opening::Arrival>,
    /// An empty universe has been tried, after a launch that failed.
    fell_back: bool,
    /// The pattern of `Offer::StampIntoPrevious`.
    offered: Option<Pattern>,
    playlist: Option<Playlist>,
    soup_recipe: SoupRecipe,
    shelf: shelf::Shelf,

    notices: notices::Notices,
    /// The last is the one on show.
    questions: Vec<(Question, questions::Pending)>,
    /// Waiting for files to be written before closing.
    closing: bool,
}

impl Viewer {
    /// Returns at once. Nothing is painted until `Action::Resize` gives the view a size.
    pub fn new(Setup { source, paused, options, gpu, mut store, wake }: Setup) -> Self {
        let (post, inbox) = Post::new(wake);
        store.start(&post);
        let budget = store.settings().history_bytes();
        let mut viewer = Self {
            tasks: Default::default(),
            simulation: Simulation::spawn(gpu.clone(), options.clone(), budget, store.autosaves(), post.clone()),
            style: store.style(),
            store,
            post,
            inbox,
            requests: Vec::new(),
            now: Instant::now(),
            soup_recipe: opening::default_soup(gpu.smooth_soup_side(), options.engine),
            gpu,
            devices: 0,
            options,
            frame_cost: Duration::from_millis(20),
            status: Status::default(),
            timeline: None,
            tip: None,
            handled: 0,
            pictures: None,
            title: "lifescope".into(),
            titled: Instant::now(),
            graph: Default::default(),
            told_settled: false,
            running: false,
            speed: Speed::default(),
            navigator: navigator::Navigator::new(),
            visible: false,
            keep_fitting: false,
            drift: None,
            sent_view: None,
            past_views: Vec::new(),
            pointer: Default::default(),
            tool: Tool::default(),
            brush: 1,
            draw_state: 1,
            selection: None,
            stamp: None,
            arrivals: Vec::new(),
            fell_back: false,
            offered: None,
            playlist: None,
            shelf: shelf::Shelf::new(),
            notices: Default::default(),
            questions: Vec::new(),
            closing: false,
        };
        viewer.launch(source, paused);
        if !paused {
            viewer.toggle_run();
        }
        viewer.look_for_lost_work();
        viewer
    }

    /// Takes in results and moves the camera. Call it before each frame, after applying actions, and when woken.
    ///
    /// Returns when the next frame is needed, or `None` if only input or a wake can change anything.
    pub fn update(&mut self, now: Instant) -> Option<Instant> {
        self.now = now;
        // Only what is here already: taking in a report invites the next.
        for deliver in self.inbox.try_iter().collect::<Vec<_>>() {
            deliver(self);
        }
        self.navigator.update(now);
        self.continue_closing();
        self.send_view();
        let animation = self.navigator.is_moving().then_some(now);
        [animation, self.notices.expire(now), self.tasks.next_refresh(now)].into_iter().flatten().min()
    }

    pub fn take_requests(&mut self) -> Vec<Request> {
        std::mem::take(&mut self.requests)
    }

    /// What drawing and presenting a frame cost. On a software driver that time is taken from the simulation.
    pub fn frame_took(&mut self, time: Duration) {
        // A slow frame has mostly been waiting behind the simulation, so the quick ones tell the true cost.
        self.frame_cost = time.min(self.frame_cost + Duration::from_millis(2));
    }

    /// Carries on with a new device after the old one was lost.
    pub fn replace_gpu(&mut self, gpu: Arc<Gpu>) {
        self.simulation.send(Message::Gpu(gpu.clone()));
        self.requests.retain(|request| *request != Request::NewGpu);
        (self.gpu, self.pictures, self.devices) = (gpu, None, self.devices + 1);
    }
}
