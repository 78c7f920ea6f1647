//! What the region around a stamp or a floating selection would be some generations after it landed.

use std::time::{Duration, Instant};

use crate::life::{EngineError, Pattern, Rect, Topology};
use crate::progress::Progress;
use crate::universe::scratch;
use crate::viewer::editing::{Operation, Outline, Phase, StampMode};
use crate::viewer::history::Id;
use crate::viewer::placement::Placement;
use crate::viewer::shared::{Outcome, Shared};
use crate::viewer::simulation::Simulation;
use crate::viewer::tasks::Kind;

/// Nothing that needs more cells than this each way is previewed.
const LARGEST: u64 = 4096;
/// While the universe runs, it is brought up to date this often.
const REFRESH: Duration = Duration::from_millis(250);

/// All that a preview depends on, but the generation.
#[derive(Clone, Copy, PartialEq)]
pub struct Subject {
    pub placement: Placement,
    pub phase: Option<Phase>,
    pub mode: StampMode,
    pub generations: u32,
    pub tip: Option<Id>,
}

#[derive(Default)]
pub struct Preview {
    pub outline: Option<Box<Outline>>,
    /// With the generation and the time.
    asked: Option<(Subject, u64, Instant)>,
}

impl Preview {
    /// One is worked out at a time, so that a quick pointer skips places instead of queueing them.
    pub fn update(&mut self, wanted: Option<(Subject, Operation)>, simulation: &mut Simulation, shared: &mut Shared) {
        let Some((subject, operation)) = wanted.filter(|(subject, _)| subject.generations > 0) else {
            return *self = Self::default();
        };
        let status = simulation.status();
        let is_fresh = |&(old, generation, time): &(Subject, u64, Instant)| {
            old == subject && (generation == status.generation || (status.is_moving() && time.elapsed() < REFRESH))
        };
        if self.asked.as_ref().is_some_and(is_fresh) || shared.tasks.has(Kind::Preview) {
            return;
        }
        self.asked = Some((subject, status.generation, Instant::now()));
        let (generations, grid) = (u64::from(subject.generations), status.grid());
        // Far enough to see where a glider has got to.
        let shown = subject.placement.to.grown(16 + generations / 4);
        let mut needed = shown.grown(generations * u64::from(status.rule.automaton().range()));
        if let Operation::Move(placement, _) = &operation {
            needed = needed.union(&placement.from);
        }
        if !grid.encloses(&needed) && !matches!(status.rule.topology(), Topology::Plane { .. }) {
            needed = grid;
        }
        let Some((needed, shown)) =
            needed.intersection(&grid).filter(|area| area.longer_side() <= LARGEST).zip(shown.intersection(&grid))
        else {
            return self.outline = None;
        };
        let (progress, read) = simulation.read(needed);
        shared.tasks.spawn_with(progress, Kind::Preview, String::new(), move |progress| {
            let outline = read()
                .ok()
                .and_then(|reading| outcome(&reading.pattern, &operation, generations, shown, progress).ok());
            Ok(Outcome::Previewed(outline.map(Box::new)))
        });
    }

    pub fn on_previewed(&mut self, outline: Option<Box<Outline>>) {
        self.outline = outline.filter(|_| self.asked.is_some());
    }
}

fn outcome(
    pattern: &Pattern,
    operation: &Operation,
    generations: u64,
    shown: Rect,
    progress: &Progress,
) -> Result<Outline, EngineError> {
    let mut universe = scratch::universe(pattern)?;
    operation.changes(&mut universe, &mut Vec::new())?.iter().try_for_each(|change| change.apply(&mut universe))?;
    universe.advance_watched(generations, progress)?;
    let alive = universe.cells(shown)?.map_states(|state| pattern.rule.automaton().is_alive(state).into());
    Ok(Outline::new(&alive, &pattern.rule, shown))
}
