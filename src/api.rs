//! The public face of a universe: the core's, with the GPU engine plugged in.

use std::collections::HashMap;

use lifescope_core::life::{Cells, Edit};
use lifescope_core::{Engine, EngineError, Pattern, Point, Rect, Rule, threads, universe};

use crate::gpu::AdapterChoice;

/// How a [`Universe`] is run.
#[derive(Clone)]
pub struct Options(universe::Options);

impl Default for Options {
    fn default() -> Self {
        Self(AdapterChoice::default().options())
    }
}

impl Options {
    /// Runs on this engine, and is never swapped for another unless it is [`Engine::Auto`].
    #[must_use]
    pub fn with_engine(self, engine: Engine) -> Self {
        Self(self.0.with_engine(engine))
    }

    /// Lets the engine hold at most this many bytes.
    #[must_use]
    pub fn with_memory(self, bytes: u64) -> Self {
        Self(self.0.with_memory(bytes))
    }
}

/// A pattern that is being run. A call that fails leaves it intact, at an exact generation.
///
/// ```
/// use lifescope::{Options, Pattern, Point, Rect, Rule, Universe};
///
/// let row = |y| (0..3).map(move |x| (Point::new(x, y), 1));
/// let mut universe = Universe::new(&Pattern::from_cells(&Rule::default(), row(0))?, &Options::default())?;
/// universe.set_cells(row(100))?;
/// universe.advance(1)?;
/// let lower = universe.read(Rect { left: -9, top: 50, right: 9, bottom: 150 })?;
/// assert_eq!(lower.to_rle()?, "#CXRLE Pos=1,99 Gen=1\nx = 1, y = 3, rule = B3/S23\no$o$o!\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Universe {
    inner: universe::Universe,
    /// It comes last, so that it is dropped after the engines.
    _background: BackgroundGuard,
}

/// When it is dropped, it waits for kernels that are being compiled. The program may be about to end.
pub struct BackgroundGuard;

impl Drop for BackgroundGuard {
    fn drop(&mut self) {
        threads::join_background();
    }
}

impl Universe {
    /// Starts running a pattern, from the generation that it is at.
    pub fn new(pattern: &Pattern, options: &Options) -> Result<Self, EngineError> {
        Ok(Self { inner: universe::Universe::new(pattern, &options.0)?, _background: BackgroundGuard })
    }

    /// Advances by exactly this many generations. After an error, [`generation`](Self::generation) tells how far it
    /// got.
    pub fn advance(&mut self, generations: u64) -> Result<(), EngineError> {
        let advanced = self.inner.advance(generations);
        // The program may end with `process::exit`, which drops nothing.
        threads::join_background();
        advanced
    }

    /// The generation that has been reached.
    pub fn generation(&self) -> u64 {
        self.inner.generation()
    }

    /// The rule, with its grid.
    pub fn rule(&self) -> &Rule {
        self.inner.rule()
    }

    /// The engine that is running now; never [`Engine::Auto`].
    pub fn engine(&self) -> Engine {
        self.inner.engine()
    }

    /// The present generation, to inspect or save. It has no name or comments.
    pub fn snapshot(&mut self) -> Result<Pattern, EngineError> {
        self.inner.snapshot()
    }

    /// The part of the present generation that lies in a rectangle, where it lies.
    pub fn read(&mut self, area: Rect) -> Result<Pattern, EngineError> {
        let cells = match area.intersection(&Rect::EVERYWHERE) {
            Some(area) => self.inner.cells(area)?,
            None => Cells::default(),
        };
        Ok(Pattern { cells, rule: self.rule().clone(), generation: self.generation(), ..Pattern::default() })
    }

    /// Gives cells new states. State 0 empties a cell, and if a cell is given twice its last state counts.
    ///
    /// Nothing is changed if a cell is outside the grid, or has a state that the rule lacks.
    pub fn set_cells(&mut self, cells: impl IntoIterator<Item = (Point, u8)>) -> Result<(), EngineError> {
        let states: HashMap<Point, u8> = cells.into_iter().collect();
        let filled = Pattern::from_cells(self.rule(), states.clone())?.cells;
        let emptied = states.into_iter().filter(|&(_, state)| state == 0).map(|(cell, _)| (cell, 1));
        self.inner.edit(&Edit::Over(filled))?;
        self.inner.edit(&Edit::Erase(emptied.collect()))
    }

    /// Empties a rectangle.
    pub fn clear(&mut self, area: Rect) -> Result<(), EngineError> {
        area.intersection(&Rect::EVERYWHERE).map_or(Ok(()), |area| self.inner.edit(&Edit::Clear(area)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_engine_is_edited_and_read_alike_and_refuses_a_bad_cell_whole() {
        fn shareable<T: Send + Sync>(value: T) -> T {
            value
        }
        let (rule, at) = ("345/2/4".parse().unwrap(), |x, state| (Point::new(x, -7), state));
        let start = Pattern::from_cells(&rule, [at(0, 1), at(1, 1), at(1, 2), at(2, 3), at(9, 1)]).unwrap();
        for engine in [Engine::Cpu, Engine::Gpu, Engine::HashLife] {
            let options = shareable(Options::default().with_engine(engine));
            let mut universe = shareable(Universe::new(&start, &options).unwrap());
            universe.set_cells([at(0, 0), at(3, 2)]).unwrap();
            universe.clear(Rect { left: 2, top: i64::MIN, right: 2, bottom: i64::MAX }).unwrap();
            for bad in [at(5, 4), at(i64::MAX, 0)] {
                assert!(matches!(universe.set_cells([at(4, 1), bad]), Err(EngineError::InvalidCell(_))));
            }
            let text = universe.read(Rect { left: i64::MIN, top: -7, right: 8, bottom: -7 }).unwrap().to_rle().unwrap();
            assert!(Pattern::from_bytes(text).unwrap().live_cells().eq([at(1, 2), at(3, 2)]), "{engine}");
            assert_eq!(universe.read(Rect { left: 1, top: 1, right: 0, bottom: 0 }).unwrap().bounds(), None);
        }
    }
}
