//! Requests about how a universe is run and kept. They change none of its cells.

use std::task::Poll;
use std::time::{Duration, Instant};

use super::reading::Read;
use crate::engine::EngineKind;
use crate::life::{About, Rect};
use crate::progress::Progress;
use crate::session::history::Version;
use crate::session::ids::TimelineId;
use crate::session::{Effect, Request, Served, Session, SourceFile};

/// Keeps to one engine from now on, or with [`EngineKind::Auto`] frees the choice again.
pub struct Pin(pub EngineKind);

request!(Pin: Configure -> (), |&Pin(engine), session| {
    session.universe.pin(engine)?;
    session.revision += 1;
});

/// One session's part of the memory budgets, in bytes.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Share {
    pub history: u64,
    /// What the engines of other sessions hold.
    pub reserved: u64,
}

pub struct SetShare(pub Share);

request!(SetShare: Configure -> (), |SetShare(share), session| {
    session.universe.set_reserved(share.reserved);
    session.history.set_budget(share.history);
    session.trim_history();
});

/// Frees the memory that only makes a run faster.
pub struct Rest;

request!(Rest: Configure -> (), |_, session| if !session.is_broken {
    session.universe.rest();
});

/// Changes the name, author and comments.
pub struct Describe(pub About);

request!(Describe: Note -> (), |Describe(about), session| session.history.describe(about.clone()));

/// Notes that a file holds this version and description. The file is the timeline's own from now on.
pub struct MarkSaved(pub Version, pub About, pub SourceFile);

request!(MarkSaved: Note -> (), |MarkSaved(version, about, file), session| session.history.mark_saved(*version, about, file));

/// Stops counting a timeline's edits as unsaved.
pub struct Discard(pub TimelineId);

request!(Discard: Note -> (), |&Discard(timeline), session| session.history.discard(timeline));

/// Copies the cells into history, a part at a time. If they cannot be read, history does without.
pub struct Checkpoint {
    read: Read,
    cost: Duration,
}

impl Default for Checkpoint {
    fn default() -> Self {
        Self { read: Read::new(Rect::EVERYWHERE), cost: Duration::ZERO }
    }
}

impl Request for Checkpoint {
    type Reply = ();
    const EFFECT: Effect = Effect::Read;

    fn serve(&mut self, session: &mut Session, progress: &Progress) -> Served<()> {
        let began = Instant::now();
        let served = self.read.serve(session, progress);
        self.cost += began.elapsed();
        let pattern = match served {
            Ok(Poll::Pending) => return Ok(Poll::Pending),
            Ok(Poll::Ready(reading)) => Some(reading.pattern),
            Err(_) => None,
        };
        session.keep_checkpoint(pattern, self.cost);
        Ok(Poll::Ready(()))
    }
}
