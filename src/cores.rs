//! How many threads the engines and the census may keep busy.

use std::num::NonZero;
use std::sync::OnceLock;

static COUNT: OnceLock<usize> = OnceLock::new();

/// One for each core, unless [`choose`] has said otherwise.
pub fn count() -> usize {
    *COUNT.get_or_init(|| std::thread::available_parallelism().map_or(1, NonZero::get))
}

/// For the whole process. It must come before any work.
pub fn choose(threads: usize) {
    if COUNT.set(threads).is_ok() {
        // If the threads cannot be had now, rayon tries again with its own number when it is first used.
        _ = rayon::ThreadPoolBuilder::new().num_threads(threads).build_global();
    }
}
