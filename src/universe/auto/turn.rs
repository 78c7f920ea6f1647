//! A rival's turn at running, on a thread of its own.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use super::selector::Timing;
use crate::engine::Engine;
use crate::life::EngineError;

/// How often an engine that is racing looks up from its work.
pub const SLICE: Duration = Duration::from_millis(3);
/// A turn ends if it is not asked about for this long, as when the user has paused.
const LEASE: Duration = Duration::from_millis(300);

pub struct Turn {
    thread: JoinHandle<Option<Box<dyn Engine>>>,
    shared: Arc<Mutex<Shared>>,
}

struct Shared {
    /// None once the turn is to end.
    lease: Option<Instant>,
    timings: Vec<Timing>,
}

/// Where a turn is to get to, and how.
#[derive(Clone, Copy)]
pub struct Course {
    pub goal: u64,
    /// The most generations to ask for at a time.
    pub step: u64,
    pub threads: usize,
}

fn lock(shared: &Mutex<Shared>) -> MutexGuard<'_, Shared> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Does one slice of a course.
pub fn timed_work(engine: &mut dyn Engine, course: Course, slice: Duration) -> Result<Timing, EngineError> {
    let (began, start) = (Instant::now(), engine.generation());
    let next_step = |engine: &dyn Engine| course.step.min(course.goal.saturating_sub(engine.generation()));
    engine.set_threads(course.threads);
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
        threads: course.threads,
        useful_threads: engine.useful_threads(),
    })
}

impl Turn {
    /// `prepare` gives the engine. None if no thread can be had.
    pub fn start(
        prepare: impl FnOnce() -> Result<Box<dyn Engine>, EngineError> + Send + 'static,
        course: Course,
    ) -> Option<Self> {
        let shared = Arc::new(Mutex::new(Shared { lease: Some(Instant::now() + LEASE), timings: Vec::new() }));
        let own = shared.clone();
        let run = move || {
            let mut engine = prepare().ok()?;
            while engine.generation() < course.goal && lock(&own).lease.is_some_and(|end| Instant::now() < end) {
                let timing = timed_work(&mut *engine, course, SLICE).ok()?;
                lock(&own).timings.push(timing);
            }
            Some(engine)
        };
        Some(Self { thread: thread::Builder::new().name("rival".into()).spawn(run).ok()?, shared })
    }

    /// Renews the lease.
    pub fn take_timings(&self) -> Vec<Timing> {
        let mut shared = lock(&self.shared);
        shared.lease = shared.lease.map(|_| Instant::now() + LEASE);
        std::mem::take(&mut shared.timings)
    }

    pub fn stop(&self) {
        lock(&self.shared).lease = None;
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
