//! Shares a list of jobs among the cores. The engines' pool is left alone, so that a universe runs on meanwhile.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread;

use crate::life::EngineError;
use crate::progress::Progress;

/// Each thread has a state of its own, and all are returned. Progress goes through `percent`.
pub fn share<Job: Sync, State: Send>(
    jobs: &[Job],
    progress: &Progress,
    [from, to]: [u64; 2],
    start: impl Fn() -> State + Sync,
    work: impl Fn(&mut State, &Job) + Sync,
) -> Result<Vec<State>, EngineError> {
    let (next, count) = (AtomicUsize::new(0), jobs.len() as u64);
    let run = || {
        let mut state = start();
        while let index = next.fetch_add(1, Relaxed)
            && let Some(job) = jobs.get(index).filter(|_| !progress.is_cancelled())
        {
            work(&mut state, job);
            progress.report(from * count + (to - from) * index as u64, 100 * count);
        }
        state
    };
    let threads = crate::cores::count().min(jobs.len());
    let states = thread::scope(|scope| {
        let helpers: Vec<_> =
            (1..threads).filter_map(|_| thread::Builder::new().spawn_scoped(scope, run).ok()).collect();
        let own = run();
        let others =
            helpers.into_iter().map(|helper| helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        others.chain([own]).collect()
    });
    if progress.is_cancelled() { Err(EngineError::Cancelled) } else { Ok(states) }
}
