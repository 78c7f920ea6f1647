//! The thread that owns the universe, its history and the canvases.

mod capture;
mod commands;
mod pacer;
mod painter;
mod protocol;
mod reporting;
mod schedule;
mod session;
mod worker;

use std::sync::Arc;
use std::sync::mpsc::{self, Sender};
use std::thread::JoinHandle;

pub use painter::{finite_grid, is_hexagonal};
pub use protocol::{Command, Message, News, Pictures, Reading, Report, View};

use super::inbox::Post;
use super::store::Autosaves;
use crate::gpu::Gpu;
use crate::universe::Options;

/// The viewer's end. Dropping it stops the thread.
pub struct Simulation {
    messages: Option<Sender<Message>>,
    thread: Option<JoinHandle<()>>,
    sent: u64,
}

impl Simulation {
    pub fn spawn(gpu: Arc<Gpu>, options: Options, history_budget: u64, autosaves: Autosaves, post: Post) -> Self {
        let (messages, receiver) = mpsc::channel();
        let thread = post.clone().spawn("simulation", move || {
            worker::Worker::new(gpu, options, history_budget, autosaves, post).run(&receiver);
        });
        Self { messages: Some(messages), thread, sent: 0 }
    }

    pub fn send(&mut self, message: Message) {
        self.sent += u64::from(!matches!(message, Message::Seen(_)));
        if let Some(messages) = &self.messages {
            // The thread outlives this handle unless it could not start, which has been reported.
            let _ = messages.send(message);
        }
    }

    pub fn command(&mut self, command: Command) {
        self.send(Message::Command(command));
    }

    /// Whether a report takes in everything that has been sent.
    pub fn is_current(&self, handled: u64) -> bool {
        handled == self.sent
    }
}

impl Drop for Simulation {
    fn drop(&mut self) {
        self.messages = None;
        self.thread.take().map(JoinHandle::join);
    }
}
