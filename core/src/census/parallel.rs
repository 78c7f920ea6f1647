//! Shares a list of jobs among threads.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use rayon::prelude::*;

use crate::life::EngineError;
use crate::progress::Progress;
use crate::threads;

/// Threads are given back this often, so that a universe that is running gets its part of them.
const ROUND: Duration = Duration::from_millis(50);

/// Each thread has a state of its own, and all are returned. Progress goes `from` one percentage `to` another.
pub fn share<Job: Sync, State: Send>(
    jobs: &[Job],
    progress: &Progress,
    [from, to]: [u64; 2],
    start: impl Fn() -> State + Sync,
    work: impl Fn(&mut State, &Job) -> Result<(), EngineError> + Sync,
) -> Result<Vec<State>, EngineError> {
    let (next, count) = (AtomicUsize::new(0), jobs.len() as u64);
    let run_round = |state: &mut State| {
        let began = Instant::now();
        while began.elapsed() < ROUND && !progress.is_cancelled() {
            let index = next.fetch_add(1, Relaxed);
            let Some(job) = jobs.get(index) else { break };
            work(state, job)?;
            progress.report(from * count + (to - from) * index as u64, 100 * count);
        }
        Ok(())
    };
    let mut states = vec![start()];
    while next.load(Relaxed) < jobs.len() && !progress.is_cancelled() {
        let wanted = if jobs.len() > 1 { threads::budget() } else { 1 };
        threads::in_parallel(wanted, |threads| {
            states.resize_with(states.len().max(threads), &start);
            match threads {
                1 => run_round(&mut states[0]),
                _ => states[..threads].par_iter_mut().try_for_each(run_round),
            }
        })?;
    }
    if progress.is_cancelled() { Err(EngineError::Cancelled) } else { Ok(states) }
}
