//! Makes the writes to one path land in the order that they were asked for, though each has a thread of its own.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use lifescope_core::atomic_file::FileStamp;
use parking_lot::Mutex;

use super::tab_id::TabId;

#[derive(Default)]
pub struct WriteOrder {
    issued: u64,
    paths: HashMap<PathBuf, Arc<Mutex<Option<LastWrite>>>>,
}

struct LastWrite {
    number: u64,
    tab: TabId,
    stamp: Option<FileStamp>,
}

/// One write's place in the order.
#[derive(Clone)]
pub struct Ticket {
    number: u64,
    tab: TabId,
    pub path: PathBuf,
    last: Arc<Mutex<Option<LastWrite>>>,
}

impl WriteOrder {
    pub fn ticket(&mut self, tab: TabId, path: &Path) -> Ticket {
        // Only writes that are under way can overtake each other.
        self.paths.retain(|_, last| Arc::strong_count(last) > 1);
        self.issued += 1;
        let path = std::path::absolute(path).unwrap_or_else(|_| path.into());
        Ticket { number: self.issued, tab, last: self.paths.entry(path.clone()).or_default().clone(), path }
    }
}

impl Ticket {
    /// Waits for any other write to the path. Returns the result of this one and the file's new stamp, or None if a
    /// later one has landed already.
    pub fn write<T, E>(&self, write: impl FnOnce(&Path) -> Result<T, E>) -> Result<Option<(T, Option<FileStamp>)>, E> {
        let mut last = self.last.lock();
        if last.as_ref().is_some_and(|last| last.number > self.number) {
            return Ok(None);
        }
        let result = write(&self.path)?;
        let stamp = FileStamp::of(&self.path);
        *last = Some(LastWrite { number: self.number, tab: self.tab, stamp });
        Ok(Some((result, stamp)))
    }

    /// Whether there is a file that neither has the `known` stamp, nor has just been written by this tab.
    pub fn finds_a_change(&self, known: Option<FileStamp>) -> bool {
        let last = self.last.lock();
        let own = last.as_ref().filter(|last| last.tab == self.tab).and_then(|last| last.stamp);
        let stamp = FileStamp::of(&self.path);
        stamp.is_some() && stamp != known && stamp != own
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_write_that_has_been_overtaken_is_left_out() {
        let (folder, mut order, tab) = (tempfile::tempdir().unwrap(), WriteOrder::default(), TabId::fresh());
        let [first, second, other] = ["a", "./a", "b"].map(|name| order.ticket(tab, &folder.path().join(name)));
        for (ticket, text, lands) in [(&other, "other", true), (&second, "second", true), (&first, "first", false)] {
            assert_eq!(ticket.write(|path| std::fs::write(path, text)).unwrap().is_some(), lands);
        }
        assert_eq!(std::fs::read(&first.path).unwrap(), b"second");
        assert!(!second.finds_a_change(None) && order.ticket(TabId::fresh(), &first.path).finds_a_change(None));
    }
}
