//! Requests that look at the present generation.

use std::sync::Arc;
use std::task::Poll;

use crate::engine::{Raster, Summary};
use crate::life::{Cells, Pattern, Rect, Region, StateColours};
use crate::progress::Progress;
use crate::session::capture::Capture;
use crate::session::history::Version;
use crate::session::{Document, Effect, Request, Served, Session, Timeline};
use crate::universe::Options;

pub struct Summarise;

request!(Summarise: Read -> Summary, |_, session| session.universe.summary()?);

/// The reply is the summary of a moment ago, if that of the present would keep a card waiting.
pub struct Glance;

request!(Glance: Read -> Option<Summary>, |_, session| session.universe.recent_summary()?);

/// Reads a rectangle at one go. For a large one, [`Read`] can be watched and cancelled.
pub struct ReadCells(pub Rect);

request!(ReadCells: Read -> Cells, |&ReadCells(area), session| session.universe.cells(area)?);

/// Reads every cell at one go, as a pattern with no description.
pub struct Snapshot;

request!(Snapshot: Read -> Pattern, |_, session| session.universe.snapshot()?);

/// The reply lists the places where most is happening, the busiest first.
pub struct FindBusiest;

request!(FindBusiest: Read -> Vec<Rect>, |_, session| session.universe.busy_places()?);

/// Waits for the work that a GPU has queued.
pub struct Flush;

request!(Flush: Read -> (), |_, session| session.universe.finish()?);

/// Gets a region ready for painting. With colours, each square also gets a blend of those of its cells.
pub struct Rasterise<'a>(pub &'a Region, pub Option<&'a StateColours>);

request!(Rasterise<'_>: Read -> Raster, |&Rasterise(region, colours), session| session.universe.raster(region, colours)?);

/// As [`Rasterise`], without keeping a card waiting. From afar it may show the cells of a moment ago.
pub struct RasteriseInHaste<'a>(pub &'a Region, pub Option<&'a StateColours>);

request!(RasteriseInHaste<'_>: Read -> Raster, |&RasteriseInHaste(region, colours), session| {
    session.universe.raster_in_haste(region, colours)?
});

/// The reply is all that another session needs to replay this one.
pub struct CopyTimeline;

request!(CopyTimeline: Read -> (Timeline, Options), |_, session| {
    (session.history.timeline().clone(), session.universe.options().clone())
});

/// Reads a rectangle a part at a time.
pub struct Read {
    area: Rect,
    capture: Option<Capture>,
}

pub struct Reading {
    /// It has the document's name, author and comments.
    pub pattern: Pattern,
    /// What [`MarkSaved`](super::MarkSaved) takes once the pattern is saved.
    pub version: Version,
    /// What a copy of the universe may run on.
    pub options: Options,
    pub document: Arc<Document>,
}

impl Read {
    pub fn new(area: Rect) -> Self {
        Self { area, capture: None }
    }
}

impl Request for Read {
    type Reply = Reading;
    const EFFECT: Effect = Effect::Read;

    fn serve(&mut self, session: &mut Session, progress: &Progress) -> Served<Reading> {
        let mut capture = self.capture.take().map_or_else(|| Capture::begin(&mut session.universe, self.area), Ok)?;
        let Some(pattern) = capture.proceed(&mut session.universe, progress)? else {
            self.capture = Some(capture);
            return Ok(Poll::Pending);
        };
        let timeline = session.history.timeline();
        Ok(Poll::Ready(Reading {
            pattern: Pattern { about: timeline.document.about.clone(), ..pattern },
            version: timeline.version(session.applied),
            options: session.universe.options().clone(),
            document: timeline.document.clone(),
        }))
    }
}
