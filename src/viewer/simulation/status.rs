//! What the simulation says of its universe.

use std::sync::Arc;

use num_bigint::BigUint;

use crate::engine::EngineKind;
use crate::life::{Rect, Rule};
use crate::viewer::history::Id;
use crate::viewer::source::Document;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum RunState {
    #[default]
    Paused,
    /// On the way to a generation, to pause there.
    Seeking,
    Running,
}

#[derive(Clone, Default)]
pub struct Status {
    pub document: Arc<Document>,
    /// `None` until the first universe has loaded.
    pub(in crate::viewer) timeline_id: Option<Id>,
    /// Changes with every edit, undo or rule change.
    pub(in crate::viewer) tip: Option<Id>,
    pub rule: Rule,
    pub generation: u64,
    pub population: BigUint,
    pub bounds: Option<Rect>,
    /// That of the cell which the paint request asked about.
    pub probed_state: Option<u8>,
    /// That of the selection which it asked about, unless counting would slow the run.
    pub selected_population: Option<(Rect, BigUint)>,
    pub state: RunState,
    /// That of the whole universe, once it is known to repeat.
    pub period: Option<u64>,
    /// Generations a second, as achieved; 0 while paused.
    pub rate: f64,
    /// About how many generations pass between pictures, if more than one: oscillators may then look frozen.
    pub skipping: Option<u64>,
    /// The engine at work; `None` until the first universe has loaded.
    pub engine: Option<EngineKind>,
    /// The user's choice.
    pub pinned: EngineKind,
    /// What the engine holds.
    pub bytes: u64,
    pub history_bytes: u64,
    /// The first generation that history reaches, and the furthest that this run has been.
    pub timeline: [u64; 2],
    /// The generations of the run's edits and rule changes, thinned to a few hundred.
    pub change_generations: Vec<u64>,
    /// What Undo would take back, such as "drawing".
    pub undo: Option<&'static str>,
    pub redo: Option<&'static str>,
    /// This universe has edits that are not saved.
    pub edited: bool,
}

impl Status {
    pub fn is_moving(&self) -> bool {
        self.state != RunState::Paused
    }

    pub fn grid(&self) -> Rect {
        self.rule.topology().area()
    }

    /// What a fitted view shows.
    pub fn whole_pattern(&self) -> Rect {
        // An empty universe is for drawing in, so its cells must be large enough to see.
        let small_grid = self.rule.topology().finite_area().filter(|grid| grid.width().max(grid.height()) <= 200);
        self.bounds.or(small_grid).unwrap_or(Rect::centred(64, 48))
    }
}
