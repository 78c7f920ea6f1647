//! Pipelines that have been built, and the threads that build the slow ones.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::Duration;

use lifescope_core::life::EngineError;
use lifescope_core::threads;
use parking_lot::{Condvar, Mutex};
use rustc_hash::FxHashMap;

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
        self.0.lock().get(key).cloned()
    }

    pub fn get_or_make(&self, key: &K, make: impl FnOnce() -> V) -> V {
        self.get(key).unwrap_or_else(|| {
            let value = make();
            let mut entries = self.0.lock();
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
        let started = threads::spawn_background("compiler", move || {
            let crashed = |_| Err(EngineError::Unsupported("the shader compiler crashed".into()));
            *shared.0.0.lock() = Some(catch_unwind(AssertUnwindSafe(compile)).unwrap_or_else(crashed));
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
        let mut result = result.lock();
        done.wait_while_for(&mut result, |result| result.is_none(), patience);
        result.clone().transpose()
    }
}
