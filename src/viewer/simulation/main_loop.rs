//! The simulation thread's loop: take messages, do one slice of work, report if it is time, and otherwise sleep.

use std::sync::mpsc::{Receiver, RecvTimeoutError, TryRecvError};
use std::time::Instant;

use super::commands::take_commands;
use super::protocol::Message;
use super::worker::Worker;

pub fn run(mut worker: Worker, messages: &Receiver<(u64, Message)>) {
    let mut next = None;
    while listen(&mut worker, messages, next) {
        worker.prepare_colours();
        take_commands(&mut worker);
        if worker.work_due().is_some_and(|due| due <= Instant::now()) {
            worker.attempt(Worker::work);
        }
        worker.watch_jump();
        if worker.report_due().is_some_and(|due| due <= Instant::now()) {
            worker.attempt(Worker::report);
        }
        let commands = worker.next_command().map(|_| Instant::now());
        next = [commands, worker.work_due(), worker.report_due()].into_iter().flatten().min();
    }
    worker.autosave(true);
}

/// Waits for a message until `deadline`, then takes all that have come. False once the viewer is gone.
fn listen(worker: &mut Worker, messages: &Receiver<(u64, Message)>, deadline: Option<Instant>) -> bool {
    let first = match deadline {
        Some(deadline) => messages.recv_timeout(deadline.saturating_duration_since(Instant::now())),
        None => messages.recv().map_err(RecvTimeoutError::from),
    };
    first.into_iter().for_each(|message| worker.receive(message));
    loop {
        match messages.try_recv() {
            Ok(message) => worker.receive(message),
            Err(error) => return error == TryRecvError::Empty,
        }
    }
}
