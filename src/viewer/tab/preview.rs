//! What the region around a stamp or a floating selection would be some generations after it landed.

use std::time::{Duration, Instant};

use lifescope_core::life::{Cells, Edit, EngineError, Pattern, Rect, Topology};
use lifescope_core::progress::Progress;
use lifescope_core::session::Operation;
use lifescope_core::session::requests::Reading;
use lifescope_core::universe::scratch;

use super::Tab;
use super::held::Landing;
use crate::viewer::stamp::Outline;
use crate::viewer::storage::Settings;
use crate::viewer::tasks::Kind;

/// Nothing that needs more cells than this each way is previewed.
const LARGEST: u64 = 4096;
/// While the universe runs, it is brought up to date this often.
const REFRESH: Duration = Duration::from_millis(250);

/// The cells that would be alive, in two parts, so that those which are alive now need not be covered.
pub struct Outlook {
    pub born: Outline,
    pub kept: Outline,
}

#[derive(Default)]
pub struct Preview {
    pub shown: Option<Box<Outlook>>,
    /// What was last previewed, with the generation and the time.
    asked: Option<(Landing, u64, Instant)>,
}

impl Tab {
    /// One is worked out at a time, so that a quick pointer skips places instead of queueing them.
    pub(super) fn update_preview(&mut self, settings: &Settings) {
        let wanted = self.editor.landing(&self.camera, self.status(), settings);
        let Some((subject, operation)) = wanted.filter(|(subject, _)| subject.generations > 0) else {
            self.preview = Preview::default();
            return;
        };
        let status = self.simulation.status();
        let is_fresh = |&(old, generation, time): &(Landing, u64, Instant)| {
            old == subject && (generation == status.generation || (status.is_moving() && time.elapsed() < REFRESH))
        };
        if self.preview.asked.as_ref().is_some_and(is_fresh) || self.tasks.has(Kind::Preview) {
            return;
        }
        self.preview.asked = Some((subject, status.generation, Instant::now()));
        let (generations, grid) = (u64::from(subject.generations), status.grid());
        // Far enough to see where a glider has got to.
        let shown = subject.placement.to.grown(16 + generations / 4);
        let mut needed = shown.grown(generations * u64::from(status.rule.properties().reach));
        if let Operation::Move(placement, _) = &operation {
            needed = needed.union(&placement.from);
        }
        if !grid.encloses(&needed) && !matches!(status.rule.topology(), Topology::Plane { .. }) {
            needed = grid;
        }
        let Some((needed, shown)) =
            needed.intersection(&grid).filter(|area| area.longer_side() <= LARGEST).zip(shown.intersection(&grid))
        else {
            self.preview.shown = None;
            return;
        };
        let look_ahead = move |reading: Reading, progress: &Progress| {
            outcome(&reading.pattern, &operation, generations, shown, progress).map_err(|error| error.to_string())
        };
        self.tasks.start_on_cells(
            (&mut self.simulation, Some(needed)),
            (Kind::Preview, ""),
            look_ahead,
            |tab, _, outlook| {
                tab.preview.shown = tab.preview.asked.map(|_| Box::new(outlook));
            },
        );
    }
}

fn outcome(
    pattern: &Pattern,
    operation: &Operation,
    generations: u64,
    shown: Rect,
    progress: &Progress,
) -> Result<Outlook, EngineError> {
    let mut universe = scratch::universe(pattern)?;
    operation.changes(&mut universe, &mut Vec::new())?.iter().try_for_each(|change| change.apply(&mut universe))?;
    let alive = |cells: Cells| cells.map_states(|state| pattern.rule.automaton().is_alive(state).into());
    let now = alive(universe.cells(shown)?);
    universe.advance_watched(generations, progress)?;
    let later = alive(universe.cells(shown)?);
    let born = later.edited(&Edit::Erase(now));
    let [kept, born] =
        [later.edited(&Edit::Erase(born.clone())), born].map(|cells| Outline::new(&cells, &pattern.rule, shown));
    Ok(Outlook { born, kept })
}
