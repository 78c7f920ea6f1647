//! The window: winit's event loop, the surface, the clipboard and the desktop's file dialogs.

mod clipboard;
mod dialogs;
mod display;
mod graphics;
mod measure;
mod session;
mod shell;
#[cfg(all(test, target_os = "linux"))]
mod tests;

use std::cell::Cell;

use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop, EventLoopProxy};
use winit::platform::run_on_demand::EventLoopExtRunOnDemand;
use winit::window::WindowId;

pub use self::measure::{Measurement, Script, measure};
use self::session::{Message, Session};
use crate::life::EngineError;
use crate::universe::Options;
use crate::viewer::{Source, Store};

/// What the window opens on, and how.
#[derive(Clone, Default)]
pub struct Launch {
    pub source: Source,
    pub paused: bool,
    pub options: Options,
    /// Use Wayland even where X11 is on offer. Dropping files does not work there.
    pub native_wayland: bool,
}

#[derive(Debug, thiserror::Error)]
pub enum WindowError {
    #[cfg(target_os = "linux")]
    #[error(
        "no display to open a window on: neither DISPLAY nor WAYLAND_DISPLAY is set. Start lifescope from a desktop, \
         or install xvfb and use xvfb-run; `lifescope run` and `lifescope render` need no display"
    )]
    NoDisplay,
    #[cfg(target_os = "linux")]
    #[error("cannot connect to the display {0:?}: check that DISPLAY names a running X server that you may use")]
    DisplayRefused(String),
    #[cfg(target_os = "linux")]
    #[error("native Wayland was asked for, but WAYLAND_DISPLAY is not set")]
    NoWayland,
    #[cfg(target_os = "linux")]
    #[error("the window needs {libraries}, which cannot be loaded. On Debian or Ubuntu: sudo apt install {packages}")]
    MissingLibraries { libraries: String, packages: String },
    #[error(
        "no graphics driver can draw to the window. Install your GPU's Vulkan driver; on Debian or Ubuntu: \
         sudo apt install libvulkan1 mesa-vulkan-drivers"
    )]
    NoDriver(#[source] wgpu::CreateSurfaceError),
    #[error("{0} cannot draw to the window; choose another with --adapter or --backend")]
    CannotPresent(String),
    #[error("the window keeps losing {0} or its surface; any edits will be offered back at the next start")]
    KeepsFailing(String),
    #[error("the window could not be measured: {0}")]
    Unmeasured(String),
    #[error(transparent)]
    Engine(#[from] EngineError),
    #[error("cannot open a window: {0}")]
    Window(#[from] winit::error::OsError),
    #[error("the display failed: {0}")]
    EventLoop(#[from] winit::error::EventLoopError),
}

/// Runs the window until it is closed.
pub fn open(launch: Launch) -> Result<(), WindowError> {
    run(launch, Store::standard(), &mut |_| {})
}

thread_local! {
    /// An event loop cannot be built twice, so it is kept for the next window.
    static EVENT_LOOP: Cell<Option<EventLoop<Message>>> = const { Cell::new(None) };
}

/// `after_frame` may watch and steer the session.
fn run(launch: Launch, store: Store, after_frame: &mut dyn FnMut(&mut Session)) -> Result<(), WindowError> {
    let mut event_loop = match EVENT_LOOP.take() {
        Some(event_loop) => event_loop,
        None => display::event_loop(EventLoop::with_user_event(), launch.native_wayland)?,
    };
    let proxy = event_loop.create_proxy();
    let mut app = App { waiting: Some((launch, store, proxy)), session: None, after_frame, outcome: Ok(()) };
    let ran = event_loop.run_app_on_demand(&mut app);
    EVENT_LOOP.set(Some(event_loop));
    app.outcome.and(ran.map_err(WindowError::from))
}

/// Hands winit's events to a session, which can start only once the loop runs.
struct App<'a> {
    waiting: Option<(Launch, Store, EventLoopProxy<Message>)>,
    session: Option<Session>,
    after_frame: &'a mut dyn FnMut(&mut Session),
    outcome: Result<(), WindowError>,
}

impl App<'_> {
    fn stop(&mut self, event_loop: &ActiveEventLoop, outcome: Result<(), WindowError>) {
        (self.session, self.outcome) = (None, outcome);
        event_loop.exit();
    }
}

impl ApplicationHandler<Message> for App<'_> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if let Some((launch, store, proxy)) = self.waiting.take() {
            match Session::start(event_loop, launch, store, proxy) {
                Ok(session) => self.session = Some(session),
                Err(error) => self.stop(event_loop, Err(error)),
            }
        }
    }

    fn window_event(&mut self, _: &ActiveEventLoop, window: WindowId, event: WindowEvent) {
        if let Some(session) = &mut self.session
            && session.window_event(window, &event)
        {
            (self.after_frame)(session);
        }
    }

    fn user_event(&mut self, _: &ActiveEventLoop, message: Message) {
        if let Some(session) = &mut self.session {
            session.receive(message);
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        match self.session.as_mut().map(|session| session.schedule(event_loop)) {
            Some(Ok(Some(flow))) => event_loop.set_control_flow(flow),
            Some(ended) => self.stop(event_loop, ended.map(drop)),
            None => {}
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.session = None;
    }
}
