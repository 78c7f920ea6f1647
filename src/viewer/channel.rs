//! How other threads reach the viewer. Each has a channel for its own type of event.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::JoinHandle;

use lifescope_core::threads;

/// Called from any thread, to have the viewer updated soon.
pub type Wake = Arc<dyn Fn() + Send + Sync>;

pub struct Outbox<T>(Sender<T>, Wake);

pub fn channel<T>(wake: &Wake) -> (Outbox<T>, Receiver<T>) {
    let (sender, receiver) = mpsc::channel();
    (Outbox(sender, wake.clone()), receiver)
}

impl<T> Outbox<T> {
    pub fn send(&self, event: T) {
        if self.0.send(event).is_ok() {
            self.1();
        }
    }
}

impl<T> Clone for Outbox<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone(), self.1.clone())
    }
}

pub fn spawn(name: &str, work: impl FnOnce() + Send + 'static) -> Result<JoinHandle<()>, String> {
    threads::spawn(name, work).map_err(|error| format!("Cannot start a thread: {error}."))
}

/// Turns a panic into a message, so that the viewer never waits on a thread that has gone.
pub fn surviving<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
        format!("internal error: {}", text.unwrap_or("no reason given"))
    })
}
