//! The table's source, compiled with loom's atomics and run in the orders that the memory model allows.

use std::sync::atomic::Ordering::Relaxed;

use loom::sync::Arc;
use loom::thread;

use self::table::{Cursor, Key, Quad, Table};

#[allow(clippy::duplicate_mod, dead_code, reason = "this copy is for the threads' methods alone")]
#[path = "table.rs"]
mod table;

mod atomics {
    pub use loom::sync::atomic::{AtomicU32, AtomicU64, AtomicUsize};

    pub struct Packed<T, const N: usize>(pub [T; N]);

    impl<T: Default, const N: usize> Default for Packed<T, N> {
        fn default() -> Self {
            Self(std::array::from_fn(|_| T::default()))
        }
    }

    pub struct Zeroed<T>(Vec<T>);

    impl<T: Default> Zeroed<T> {
        pub fn new(length: usize) -> Option<Self> {
            Some(Self((0..length).map(|_| T::default()).collect()))
        }
    }

    impl<T> std::ops::Deref for Zeroed<T> {
        type Target = [T];

        fn deref(&self) -> &[T] {
            &self.0
        }
    }

    pub fn prefetch<T>(_: *const T) {}
}

/// Every key gets this, so that all want the same slots.
const HASH: u64 = 0x1234_5678_9abc_def0;

/// Two words, so that one that is half written can be seen.
struct Pair(u64);

impl Key for Pair {
    fn is_in(&self, entry: &[Quad]) -> bool {
        let words = [0, 1].map(|word| entry[0].0[word].load(Relaxed));
        assert!(words[0] != 0 && words[0] == words[1], "an entry was published before it was written");
        words[0] == self.0
    }

    fn write(&self, entry: &[Quad]) {
        entry[0].0[..2].iter().for_each(|word| word.store(self.0, Relaxed));
    }
}

/// Runs each list of keys on a thread of its own, and checks that keys and ids match one to one.
fn model(capacity: usize, lists: &'static [&'static [u64]]) {
    let mut builder = loom::model::Builder::new();
    // Three threads have too many orders to try all.
    builder.preemption_bound = (lists.len() > 2).then_some(2);
    builder.check(move || {
        let table = Arc::new(Table::new(1, capacity).unwrap());
        let start = |&keys: &&'static [u64]| {
            let (table, mut cursor) = (table.clone(), Cursor::default());
            let intern = move |&key: &u64| (key, table.intern(&Pair(key), HASH, &mut cursor).unwrap());
            thread::spawn(move || keys.iter().map(intern).collect::<Vec<_>>())
        };
        let threads: Vec<_> = lists.iter().map(start).collect();
        let found: Vec<_> = threads.into_iter().flat_map(|thread| thread.join().unwrap()).collect();
        for &(key, id) in &found {
            assert!(Pair(key).is_in(table.entry(id)));
            assert!(found.iter().all(|&other| (other.0 == key) == (other.1 == id)), "{found:?}");
        }
        let in_use = (1..table.end() as u32).filter(|&id| !table.is_free(id));
        assert!(in_use.into_iter().all(|id| found.iter().any(|other| other.1 == id)), "a loser kept its place");
    });
}

#[test]
fn threads_with_one_key_get_one_id() {
    model(4, &[&[7], &[7], &[7]]);
}

#[test]
fn threads_that_want_the_same_slots_keep_their_keys_apart() {
    model(5, &[&[7, 8], &[8, 7]]);
}

#[test]
fn a_guess_leads_only_to_a_whole_entry() {
    loom::model(|| {
        let table = Arc::new(Table::new(1, 2).unwrap());
        let shared = table.clone();
        let writer = thread::spawn(move || shared.intern(&Pair(7), HASH, &mut Cursor::default()));
        let guess = table.guess(HASH);
        assert!(guess == 0 || Pair(7).is_in(table.entry(guess)));
        assert_eq!(writer.join().unwrap(), Some(table.guess(HASH)));
    });
}
