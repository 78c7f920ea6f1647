//! Pipelines that have been built, and the threads that build the slow ones.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Condvar, Mutex, Once, PoisonError};
use std::thread::JoinHandle;
use std::time::Duration;

use rustc_hash::FxHashMap;

use super::lock;
use crate::life::EngineError;

/// A cache is emptied when it holds this many, so that trying rule after rule does not eat memory.
const MAX_CACHED: usize = 48;

pub struct Cache<K, V>(Mutex<FxHashMap<K, V>>);

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: std::hash::Hash + Eq + Clone, V: Clone> Cache<K, V> {
    pub fn get(&self, key: &K) -> Option<V> {
        lock(&self.0).get(key).cloned()
    }

    pub fn get_or_make(&self, key: &K, make: impl FnOnce() -> V) -> V {
        self.get(key).unwrap_or_else(|| {
            let value = make();
            let mut entries = lock(&self.0);
            if entries.len() >= MAX_CACHED {
                entries.clear();
            }
            entries.insert(key.clone(), value.clone());
            value
        })
    }
}

type Compiled<V> = Option<Result<V, EngineError>>;

/// Something that a driver compiles on a thread of its own, since that can take minutes.
#[derive(Clone)]
pub struct Compilation<V>(Arc<(Mutex<Compiled<V>>, Condvar)>);

impl<V: Clone + Send + 'static> Compilation<V> {
    pub fn start(compile: impl FnOnce() -> Result<V, EngineError> + Send + 'static) -> Self {
        let compilation = Self(Arc::default());
        let shared = compilation.clone();
        let started = in_background(move || {
            let crashed = |_| Err(EngineError::Unsupported("the shader compiler crashed".into()));
            *lock(&shared.0.0) = Some(catch_unwind(AssertUnwindSafe(compile)).unwrap_or_else(crashed));
            shared.0.1.notify_all();
        });
        match started {
            Ok(()) => compilation,
            Err(error) => Self::finished(Err(EngineError::Unsupported(format!("cannot start a thread: {error}")))),
        }
    }

    pub fn finished(result: Result<V, EngineError>) -> Self {
        Self(Arc::new((Mutex::new(Some(result)), Condvar::new())))
    }

    /// None if it is not ready within `patience`.
    pub fn wait(&self, patience: Duration) -> Result<Option<V>, EngineError> {
        let (result, done) = &*self.0;
        let waited = done.wait_timeout_while(lock(result), patience, |result| result.is_none());
        waited.unwrap_or_else(PoisonError::into_inner).0.clone().transpose()
    }
}

/// Runs work that uses a driver and that nobody waits for. A program that ends in the usual way does wait, because
/// the driver's destructors would crash the thread.
pub fn in_background(work: impl FnOnce() + Send + 'static) -> std::io::Result<()> {
    static THREADS: Mutex<Vec<JoinHandle<()>>> = Mutex::new(Vec::new());
    static REGISTERED: Once = Once::new();
    extern "C" fn join_all() {
        while let Some(thread) = { lock(&THREADS).pop() } {
            thread.join().ok();
        }
    }
    // SAFETY: the handler takes no arguments and does not unwind.
    REGISTERED.call_once(|| _ = unsafe { libc::atexit(join_all) });
    // Shader compilers recurse deeply.
    let thread = std::thread::Builder::new().name("compiler".into()).stack_size(16 << 20).spawn(work)?;
    let mut threads = lock(&THREADS);
    threads.retain(|thread| !thread.is_finished());
    threads.push(thread);
    Ok(())
}
