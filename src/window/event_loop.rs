//! Runs winit's event loop, and hands its events to the app.

use std::cell::Cell;

use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop, EventLoopProxy};
use winit::platform::run_on_demand::EventLoopExtRunOnDemand;
use winit::window::WindowId;

use super::app::{App, Launch};
use super::display;
use super::error::WindowError;
use super::message::Message;
use crate::viewer::Storage;

/// Runs the window until it is closed.
pub fn open(launch: Launch) -> Result<(), WindowError> {
    run(launch, Storage::standard(), &mut |_| {})
}

thread_local! {
    /// An event loop cannot be built twice, so it is kept for the next window.
    pub static EVENT_LOOP: Cell<Option<EventLoop<Message>>> = const { Cell::new(None) };
}

/// `after_frame` may watch and steer the app.
pub fn run(launch: Launch, storage: Storage, after_frame: &mut dyn FnMut(&mut App)) -> Result<(), WindowError> {
    let mut event_loop = match EVENT_LOOP.take() {
        Some(event_loop) => event_loop,
        None => display::event_loop(EventLoop::with_user_event(), launch.native_wayland)?,
    };
    let proxy = event_loop.create_proxy();
    #[cfg(target_os = "macos")]
    super::macos::listen(proxy.clone());
    let mut handler = Handler { waiting: Some((launch, storage, proxy)), app: None, after_frame, outcome: Ok(()) };
    let ran = event_loop.run_app_on_demand(&mut handler);
    EVENT_LOOP.set(Some(event_loop));
    handler.outcome.and(ran.map_err(WindowError::from))
}

/// Hands winit's events to an app, which can start only once the loop runs.
struct Handler<'a> {
    waiting: Option<(Launch, Storage, EventLoopProxy<Message>)>,
    app: Option<App>,
    after_frame: &'a mut dyn FnMut(&mut App),
    outcome: Result<(), WindowError>,
}

impl Handler<'_> {
    fn stop(&mut self, event_loop: &ActiveEventLoop, outcome: Result<(), WindowError>) {
        (self.app, self.outcome) = (None, outcome);
        event_loop.exit();
    }
}

impl ApplicationHandler<Message> for Handler<'_> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if let Some((launch, storage, proxy)) = self.waiting.take() {
            match App::start(event_loop, launch, storage, proxy) {
                Ok(app) => self.app = Some(app),
                Err(error) => self.stop(event_loop, Err(error)),
            }
        }
    }

    fn window_event(&mut self, _: &ActiveEventLoop, window: WindowId, event: WindowEvent) {
        if let Some(app) = &mut self.app
            && app.window_event(window, &event)
        {
            (self.after_frame)(app);
            app.keep_drawing();
        }
    }

    fn user_event(&mut self, _: &ActiveEventLoop, message: Message) {
        if let Some(app) = &mut self.app {
            app.receive(message);
            app.keep_drawing();
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        match self.app.as_mut().map(|app| app.schedule(event_loop)) {
            Some(Ok(Some(flow))) => event_loop.set_control_flow(flow),
            Some(ended) => self.stop(event_loop, ended.map(drop)),
            None => {}
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.app = None;
    }
}
