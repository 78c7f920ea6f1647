//! The threads that share a jump, and what each keeps to itself.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rayon::{ThreadPool, ThreadPoolBuilder};

use super::kernel::Kernel;
use super::leaf::Plane;
use super::store::{Cursors, Id};
use crate::life::Logic;

/// Room for the recursion of a deep tree, several times over, since a thread that waits takes on other work.
const STACK_BYTES: usize = 16 << 20;

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// None for one thread, or if no more can be had. They are not the CPU engine's, which may be racing with these.
pub fn pool(threads: usize) -> Option<Arc<ThreadPool>> {
    static POOLS: Mutex<Vec<Arc<ThreadPool>>> = Mutex::new(Vec::new());
    let mut pools = lock(Some(&POOLS).filter(|_| threads > 1)?);
    if pools.iter().all(|pool| pool.current_num_threads() != threads) {
        let builder = ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES);
        pools.push(Arc::new(builder.thread_name(|_| "hashlife".into()).build().ok()?));
    }
    pools.iter().find(|pool| pool.current_num_threads() == threads).cloned()
}

/// What one strand of work needs.
pub struct Worker {
    pub kernel: Kernel,
    /// For the main store, and for that of the small squares.
    pub cursors: [Cursors; 2],
    pub planes: Vec<Plane>,
    /// Emptied lists, kept for their room.
    lists: Vec<Vec<Id>>,
    pub effort: Effort,
    /// The results at the last look at the clock.
    pub looked_at: u64,
    /// One over the number of strands that the work in hand could be running beside.
    pub share: f32,
}

#[derive(Clone, Copy, Default)]
pub struct Effort {
    pub results: u64,
    /// How many results' time they would take with threads enough.
    pub span: f32,
}

impl Worker {
    #[inline(always)]
    pub fn list(&mut self) -> Vec<Id> {
        self.lists.pop().unwrap_or_default()
    }

    #[inline(always)]
    pub fn recycle(&mut self, mut list: Vec<Id>) {
        list.clear();
        self.lists.push(list);
    }
}

/// Workers that are not in use, by thread, so that no two threads want one lock.
pub struct Team {
    logic: Arc<Logic>,
    idle: Vec<Mutex<Vec<Worker>>>,
}

impl Team {
    pub fn new(logic: Arc<Logic>) -> Self {
        Self { logic, idle: vec![Mutex::default()] }
    }

    pub fn make_room_for(&mut self, threads: usize) {
        self.idle.resize_with(self.idle.len().max(threads), Mutex::default);
    }

    pub fn with_worker<T>(&self, work: impl FnOnce(&mut Worker) -> T) -> T {
        let idle = &self.idle[rayon::current_thread_index().unwrap_or(0) % self.idle.len()];
        let mut worker = lock(idle).pop().unwrap_or_else(|| {
            let (cursors, planes, lists, effort) = Default::default();
            Worker { kernel: Kernel::new(&self.logic), cursors, planes, lists, effort, looked_at: 0, share: 1.0 }
        });
        let outcome = work(&mut worker);
        lock(idle).push(worker);
        outcome
    }

    fn workers(&mut self) -> impl Iterator<Item = &mut Worker> {
        self.idle.iter_mut().flat_map(|idle| idle.get_mut().unwrap_or_else(PoisonError::into_inner))
    }

    /// For when one of the two stores has been collected or replaced.
    pub fn drop_cursors(&mut self, store: usize) {
        self.workers().for_each(|worker| worker.cursors[store] = Cursors::default());
    }

    /// Since the last time.
    pub fn take_effort(&mut self) -> Effort {
        self.workers().fold(Effort::default(), |sum, worker| {
            let own = std::mem::take(&mut worker.effort);
            worker.looked_at = 0;
            Effort { results: sum.results + own.results, span: sum.span + own.span }
        })
    }
}
