//! Takes a universe back by its rule's inverse, so that it goes on past edits and past the start of history.

use std::time::Duration;

use super::Session;
use super::history::Base;
use crate::life::{EngineError, Pattern, Start};
use crate::universe::Universe;

/// A copy of the universe that runs under the inverse rule.
pub struct Reversal {
    universe: Universe,
    /// The session's revision while both have the same cells.
    revision: u64,
}

impl Session {
    /// Whether there is a way back from the start of history to generation 0.
    pub fn can_precede_history(&self) -> bool {
        let timeline = self.history.timeline();
        timeline.origin.start.rule().backwards().is_some() && timeline.pastes.next_after(0).is_none()
    }

    /// Does one slice of work towards `most` generations earlier. Returns how many it did.
    pub(super) fn retreat(&mut self, most: u64, slice: Duration) -> Result<u64, EngineError> {
        let mut universe = match self.reversal.take().filter(|reversal| reversal.revision == self.revision) {
            Some(reversal) => reversal.universe,
            None => self.start_reversal()?,
        };
        let done = universe.work(most.min(self.generation), slice)?;
        if done > 0 {
            let (rule, generation) = (self.universe.rule().clone(), self.generation - done);
            let earlier = Start::Pattern(Pattern { rule, generation, ..universe.snapshot()? });
            self.universe.restore(&earlier)?;
            let applied = self.history.go_back_to(Base::new(earlier.clone()), (self.generation, self.applied));
            let target = self.target;
            self.note_restart(&earlier, applied, generation);
            self.target = target;
        }
        self.reversal = Some(Reversal { universe, revision: self.revision });
        Ok(done)
    }

    fn start_reversal(&mut self) -> Result<Universe, EngineError> {
        let rule = self.universe.rule();
        let inverse = rule.backwards().ok_or_else(|| EngineError::Unsupported(format!("{rule} is not reversible")))?;
        // The first step to be undone is that of the generation before this one.
        let copy = Pattern { rule: inverse, generation: (self.generation + 1) % 2, ..self.universe.snapshot()? };
        Universe::new(&copy, self.universe.options())
    }
}
