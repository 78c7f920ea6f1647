//! The thread on which a rival runs.

use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::standings::Timing;
use crate::engine::Engine;
use crate::life::EngineError;
use crate::threads;

/// How often an engine that is racing looks up from its work.
pub const SLICE: Duration = Duration::from_millis(3);
/// The thread ends if it is not asked about for this long, as when the user has paused.
const LEASE: Duration = Duration::from_millis(300);

/// Where an engine is to get to, and how.
#[derive(Clone, Copy)]
pub struct Assignment {
    pub goal: u64,
    /// The most generations to ask for at a time.
    pub step: u64,
    pub threads: usize,
}

impl Assignment {
    /// Does one slice of it.
    pub fn work(self, engine: &mut dyn Engine, slice: Duration) -> Result<Timing, EngineError> {
        let (began, start) = (Instant::now(), engine.generation());
        let next_step = |engine: &dyn Engine| self.step.min(self.goal.saturating_sub(engine.generation()));
        engine.set_threads(self.threads);
        loop {
            engine.work(next_step(engine), slice.saturating_sub(began.elapsed()))?;
            if next_step(engine) == 0 || began.elapsed() >= slice {
                break;
            }
        }
        Ok(Timing {
            seconds: began.elapsed().as_secs_f64(),
            generations: engine.generation() - start,
            reached: engine.generation(),
            in_hand: engine.generations_in_hand(next_step(engine)),
            threads: self.threads,
            useful_threads: engine.useful_threads(),
        })
    }
}

pub struct RivalThread {
    thread: JoinHandle<Option<Box<dyn Engine>>>,
    shared: Arc<Mutex<Shared>>,
}

struct Shared {
    assignment: Assignment,
    /// When the thread is to end. None means at once.
    lease: Option<Instant>,
    timings: Vec<Timing>,
}

impl Shared {
    fn leased_assignment(&self) -> Option<Assignment> {
        self.lease.filter(|&end| Instant::now() < end).map(|_| self.assignment)
    }
}

impl RivalThread {
    /// `prepare` gives the engine. None if no thread can be had.
    pub fn start(
        prepare: impl FnOnce() -> Result<Box<dyn Engine>, EngineError> + Send + 'static,
        assignment: Assignment,
    ) -> Option<Self> {
        let shared =
            Arc::new(Mutex::new(Shared { assignment, lease: Some(Instant::now() + LEASE), timings: Vec::new() }));
        let own = shared.clone();
        let run = move || {
            let mut engine = prepare().ok()?;
            while engine.generation() < assignment.goal {
                let Some(assignment) = own.lock().leased_assignment() else { break };
                let timing = assignment.work(&mut *engine, SLICE).ok()?;
                own.lock().timings.push(timing);
            }
            Some(engine)
        };
        Some(Self { thread: threads::spawn("rival", run).ok()?, shared })
    }

    /// Lets it go on, on this many threads, and takes the timings of what it has done.
    pub fn renew(&self, threads: usize) -> Vec<Timing> {
        let mut shared = self.shared.lock();
        shared.assignment.threads = threads;
        shared.lease = shared.lease.map(|_| Instant::now() + LEASE);
        std::mem::take(&mut shared.timings)
    }

    pub fn stop(&self) {
        self.shared.lock().lease = None;
    }

    pub fn has_ended(&self) -> bool {
        self.thread.is_finished()
    }

    /// Waits for the engine. None if it failed.
    pub fn join(self) -> Option<Box<dyn Engine>> {
        self.stop();
        self.thread.join().ok().flatten()
    }
}
