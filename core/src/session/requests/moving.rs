//! Requests that go to another generation. Only a reversible rule goes back past the start of history.

use std::time::Duration;

use crate::life::{EngineError, GENERATION_LIMIT};
use crate::session::Session;
use crate::session::history::{Direction, Motion};

/// Goes this many generations on, or back, from the last one asked for. The reply is the generation that it comes to.
pub struct Step(pub i128);

request!(Step: Move -> u64, |&Step(count), session| {
    let generation = (i128::from(session.place()) + count).clamp(0, u64::MAX.into());
    session.move_to(Motion::Run, generation as u64)?
});

/// Goes to a generation, earlier or later. The reply is the one that it comes to.
pub struct GoTo(pub u64);

request!(GoTo: Move -> u64, |&GoTo(generation), session| session.move_to(Motion::Jump, generation)?);

/// As [`GoTo`], but several in a row undo as one.
pub struct Scrub(pub u64);

request!(Scrub: Move -> u64, |&Scrub(generation), session| session.move_to(Motion::Scrub, generation)?);

/// Goes to the start of the run, without the changes made since.
pub struct Reset;

request!(Reset: Move -> (), |_, session| {
    session.remember_present();
    let (first, place) = (session.history.first_generation(), session.place());
    session.restart(session.history.base_for(first), first)?;
    session.history.reset(place);
});

/// The reply says whether there was anything to undo.
pub struct Undo;

request!(Undo: Move -> bool, |_, session| session.step_history(Direction::Undo)?);

/// The reply says whether there was anything to redo.
pub struct Redo;

request!(Redo: Move -> bool, |_, session| session.step_history(Direction::Redo)?);

/// Comes before a series of [`Play`], so that undo can return here.
pub struct StartRun;

request!(StartRun: Configure -> (), |_, session| {
    session.history.leave(Motion::Run, session.place());
    if session.is_broken {
        session.go_to(session.place())?;
    }
});

/// Advances by at most `generations`, for about `slice`. The reply is how many it did.
pub struct Play {
    pub generations: u64,
    pub slice: Duration,
}

request!(Play: Move -> u64, |&Play { generations, slice }, session| session.advance(generations, slice)?);

/// As [`Play`], but back towards generation 0 by the inverse of the rule.
pub struct PlayBackwards(pub Play);

request!(PlayBackwards: Move -> u64, |&PlayBackwards(Play { generations, slice }), session| session.retreat(generations, slice)?);

/// Comes to the present by way of a run-up, so that the log of changes knows what is changing there.
pub enum Approach {
    /// It goes back, and comes to this generation again.
    Again,
    /// It goes on by a few generations instead, as a run that is racing might have anyway.
    Onwards,
}

request!(Approach: Move -> (), |approach, session| match approach {
    Approach::Onwards => {
        // It ends on the parity that the log last saw, so that nothing since then is missed.
        let count = 4 - (session.generation ^ session.change_log().generation()) % 2;
        session.go_to((session.generation + count).min(GENERATION_LIMIT))?;
    }
    Approach::Again => {
        session.remember_present();
        session.restart(session.base_before(session.generation), session.generation)?;
    }
});

impl Session {
    fn move_to(&mut self, motion: Motion, generation: u64) -> Result<u64, EngineError> {
        self.history.leave(motion, self.place());
        if generation < self.generation {
            self.remember_present();
        }
        self.go_to(generation)?;
        Ok(self.place())
    }

    pub(super) fn step_history(&mut self, direction: Direction) -> Result<bool, EngineError> {
        self.remember_present();
        let Some((generation, moved_to)) = self.history.step(direction, self.place()) else { return Ok(false) };
        if let Err(error) = self.restart(self.base_before(generation), generation) {
            let back = if direction == Direction::Undo { Direction::Redo } else { Direction::Undo };
            self.history.step(back, generation);
            return Err(error);
        }
        if moved_to.is_some() {
            (self.selection, self.touched.selection) = (moved_to, true);
        }
        Ok(true)
    }
}
