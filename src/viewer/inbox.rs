//! How other threads reach the viewer.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};

use super::simulation::News;
use super::{Severity, Viewer};

/// Called from any thread, to have [`Viewer::update`] called soon.
pub type Wake = Arc<dyn Fn() + Send + Sync>;

pub type Mail = Box<dyn FnOnce(&mut Viewer) + Send>;

#[derive(Clone)]
pub struct Post {
    sender: Sender<Mail>,
    wake: Wake,
}

impl Post {
    pub fn new(wake: Wake) -> (Self, Receiver<Mail>) {
        let (sender, receiver) = mpsc::channel();
        (Self { sender, wake }, receiver)
    }

    /// Has `deliver` run in the viewer's next update, if there is one.
    pub fn send(&self, deliver: impl FnOnce(&mut Viewer) + Send + 'static) {
        if self.sender.send(Box::new(deliver)).is_ok() {
            (self.wake)();
        }
    }

    pub fn news(&self, news: News) {
        self.send(|viewer| viewer.hear(news));
    }

    pub fn notice(&self, severity: Severity, text: String) {
        self.news(News::Notice(severity, text));
    }

    /// Starts a thread, or tells the user why not.
    pub fn spawn(&self, name: &str, work: impl FnOnce() + Send + 'static) -> Option<JoinHandle<()>> {
        let spawned = thread::Builder::new().name(name.into()).spawn(work);
        spawned.map_err(|error| self.notice(Severity::Error, format!("Cannot start a thread: {error}."))).ok()
    }
}

/// Turns a panic into a message, so that the viewer never waits on a thread that has gone.
pub fn surviving<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
        format!("internal error: {}", text.unwrap_or("no reason given"))
    })
}
