//! Runs a universe until nothing changes but spaceships that will never meet anything.

use std::task::Poll;

use crate::census::{Census, Places, Sighting};
use crate::identify::gcd;
use crate::life::{Edit, GENERATION_LIMIT, Pattern, Rect};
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
        let census = Census::if_settled(&now, &Places::Spaceships, &progress.part())?;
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

/// A rectangle in steady motion, in cells a generation.
struct Course {
    area: Rect,
    velocity: [f64; 2],
}

fn all_escape(census: &Census, pattern: &Pattern) -> bool {
    let ships = || census.objects().iter().flat_map(|kind| &kind.sightings);
    let course = |ship: &Sighting| {
        let velocity = ship.object.displacement.map(|cells| cells as f64 / ship.object.kind.period as f64);
        // Within a period a ship may be ahead of its steady course, or behind it.
        let slack = ship.object.displacement.map(i64::unsigned_abs).into_iter().max().unwrap_or(0);
        Course { area: ship.reach().grown(slack + 1), velocity }
    };
    let courses: Vec<_> = ships().map(course).collect();
    let edges = pattern.rule.topology().size();
    if courses.iter().any(|ship| (0..2).any(|axis| edges[axis] != 0 && ship.velocity[axis] != 0.0)) {
        return false;
    }
    let flying = ships().flat_map(Sighting::cells).map(|cell| (pattern.rule.topology().wrapped(cell), 1)).collect();
    let ash = pattern.plain_cells().edited(&Edit::Erase(flying)).bounds();
    // Oscillators at the rim of the ash reach further in other phases.
    let ash = ash.map(|area| Course { area: area.grown(32), velocity: [0.0; 2] });
    courses.iter().enumerate().all(|(index, ship)| !courses[..index].iter().chain(&ash).any(|other| ship.meets(other)))
}

impl Course {
    /// Things that keep their distance have been seen not to disturb each other.
    fn meets(&self, other: &Self) -> bool {
        let (own, its) = (self.area, other.area);
        let gaps = [[(its.left, own.right), (its.right, own.left)], [(its.top, own.bottom), (its.bottom, own.top)]];
        let (mut from, mut until) = (0.0, f64::INFINITY);
        for (axis, gaps) in gaps.into_iter().enumerate() {
            let [near, far] = gaps.map(|(a, b)| (i128::from(a) - i128::from(b)) as f64);
            let speed = self.velocity[axis] - other.velocity[axis];
            if speed != 0.0 {
                (from, until) = ((near / speed).min(far / speed).max(from), (near / speed).max(far / speed).min(until));
            } else if near > 0.0 || far < 0.0 {
                return false;
            }
        }
        self.velocity != other.velocity && from <= until
    }
}
