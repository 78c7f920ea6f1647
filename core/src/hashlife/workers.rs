//! What each thread of a jump keeps to itself.

use parking_lot::Mutex;

use super::kernel::{Kernel, KernelFactory};
use super::leaf::Plane;
use super::store::{Cursors, NodeId};

/// What one strand of work needs.
pub struct Worker {
    pub kernel: Kernel,
    /// Where it adds nodes to the main store, and to that of the small squares.
    pub cursors: [Cursors; 2],
    pub planes: Vec<Plane>,
    /// Emptied lists, kept for their room.
    lists: Vec<Vec<NodeId>>,
    pub workload: Workload,
    /// The results at the last look at the clock.
    pub looked_at: u64,
    /// One over the number of strands that the work in hand could be running beside.
    pub share: f32,
}

#[derive(Clone, Copy, Default)]
pub struct Workload {
    pub results: u64,
    /// How many results' time they would take with threads enough.
    pub span: f32,
}

impl Worker {
    #[inline(always)]
    pub fn list(&mut self) -> Vec<NodeId> {
        self.lists.pop().unwrap_or_default()
    }

    #[inline(always)]
    pub fn recycle(&mut self, mut list: Vec<NodeId>) {
        list.clear();
        self.lists.push(list);
    }
}

/// Workers that are not in use, by thread, so that no two threads want one lock.
pub struct Workers {
    new_kernel: KernelFactory,
    idle: Vec<Mutex<Vec<Worker>>>,
}

impl Workers {
    pub fn new(new_kernel: KernelFactory) -> Self {
        Self { new_kernel, idle: vec![Mutex::default()] }
    }

    pub fn make_room_for(&mut self, threads: usize) {
        self.idle.resize_with(self.idle.len().max(threads), Mutex::default);
    }

    pub fn with_worker<T>(&self, work: impl FnOnce(&mut Worker) -> T) -> T {
        let idle = &self.idle[rayon::current_thread_index().unwrap_or(0) % self.idle.len()];
        let mut worker = idle.lock().pop().unwrap_or_else(|| {
            let (cursors, planes, lists, workload) = Default::default();
            Worker { kernel: (self.new_kernel)(), cursors, planes, lists, workload, looked_at: 0, share: 1.0 }
        });
        let outcome = work(&mut worker);
        idle.lock().push(worker);
        outcome
    }

    fn workers(&mut self) -> impl Iterator<Item = &mut Worker> {
        self.idle.iter_mut().flat_map(Mutex::get_mut)
    }

    /// Call it when one of the two stores has been collected or replaced.
    pub fn drop_cursors(&mut self, store: usize) {
        self.workers().for_each(|worker| worker.cursors[store] = Cursors::default());
    }

    /// The work of all workers since this was last called.
    pub fn take_workload(&mut self) -> Workload {
        self.workers().fold(Workload::default(), |sum, worker| {
            let own = std::mem::take(&mut worker.workload);
            worker.looked_at = 0;
            Workload { results: sum.results + own.results, span: sum.span + own.span }
        })
    }
}
