//! Runs a universe until nothing changes but spaceships that will never meet anything.

use std::task::Poll;

use crate::census::{Census, Places, all_escape};
use crate::identify::gcd;
use crate::life::{GENERATION_LIMIT, Pattern};
use crate::progress::Progress;
use crate::session::history::Motion;
use crate::session::{Effect, Request, Served, Session};

/// Generations before the second look. Each wait is a multiple of it, and so of the common periods.
const FIRST_WAIT: u64 = 120;

/// Advances by at most so many generations. The reply says whether the universe has settled.
pub struct Settle {
    limit: u64,
    /// The generation of the first look.
    start: Option<u64>,
    /// What the last look saw.
    before: Option<Pattern>,
}

impl Settle {
    pub fn within(limit: u64) -> Self {
        Self { limit, start: None, before: None }
    }
}

impl Request for Settle {
    type Reply = bool;
    const EFFECT: Effect = Effect::Move;

    fn serve(&mut self, session: &mut Session, progress: &Progress) -> Served<bool> {
        let now = session.universe.snapshot()?;
        let start = *self.start.get_or_insert(now.generation);
        let left = start.saturating_add(self.limit).min(GENERATION_LIMIT) - now.generation;
        progress.report(now.generation - start, self.limit);

        let is_alike = |before: Pattern| {
            before.cells == now.cells && now.rule.properties().allows_delay(now.generation - before.generation)
        };
        let census = Census::if_settled(
            &now,
            &Places::Spaceships,
            session.universe.options().census_memory(),
            &progress.part(),
        )?;
        let has_settled =
            self.before.take().is_some_and(is_alike) || census.as_ref().is_some_and(|census| all_escape(census, &now));
        if has_settled || left == 0 {
            return Ok(Poll::Ready(has_settled));
        }
        // On a finite grid, ships that meet nothing come home after a lap.
        let lap = census.and_then(|census| lap(&census, &now)).filter(|&lap| lap <= left);
        let wait = ((now.generation - start) / 2).max(1).next_multiple_of(lap.unwrap_or(FIRST_WAIT));
        session.history.leave(Motion::Run, now.generation);
        session.go_to(now.generation + wait.min(left))?;
        self.before = Some(now);
        Ok(Poll::Pending)
    }
}

/// Generations after which every object is where it was, if none meets another.
fn lap(census: &Census, pattern: &Pattern) -> Option<u64> {
    let grid = pattern.rule.topology().finite_area()?;
    let common = |a: u64, b: u64| (a / gcd(a, b)).checked_mul(b);
    let around = common(grid.width(), grid.height())?;
    census
        .objects()
        .iter()
        .try_fold(2, |lap, kind| common(lap, kind.period().checked_mul(if kind.is_spaceship() { around } else { 1 })?))
}
