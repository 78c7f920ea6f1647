//! The generations to come around a stamp, as they would be without it.

use crate::census::{Bitmap, Classifier, Grid, Sighting};
use crate::life::{EngineError, Pattern, Rect};
use crate::progress::Progress;
use crate::universe::scratch;

/// The generations within which the stamp must meet something, and those that it is followed for after that.
pub const WAIT: u64 = 1024;
pub const FOLLOW: u64 = 256;
/// What leaves the stamp at half the speed of light stays in the film, and so does debris of this size.
const MARGIN: u64 = FOLLOW / 2 + 32;
/// The longest period of an object that is recognised, and how far outside the stamp's surroundings a ship may reach.
pub const LONGEST_PERIOD: u64 = 30;
const LARGEST_SHIP: u64 = 12;

pub struct Film<'a> {
    pub grid: &'a Grid,
    pub area: Rect,
    frames: Vec<Bitmap>,
    /// Every cell that is ever alive.
    pub trail: Bitmap,
    /// The spaceships that are around the stamp at the start.
    pub ships: Vec<Sighting>,
}

impl<'a> Film<'a> {
    /// Nothing further away can reach the film before it ends.
    pub fn needed_area(around: Rect) -> Rect {
        around.grown(MARGIN + WAIT + FOLLOW)
    }

    pub fn shoot(pattern: &Pattern, grid: &'a Grid, around: Rect, progress: &Progress) -> Result<Self, EngineError> {
        let (area, mut universe) = (around.grown(MARGIN), scratch::universe(pattern)?);
        let read_area = if grid.topology.area().encloses(&area) { area } else { grid.topology.area() };
        let (mut frames, mut trail) = (Vec::new(), Bitmap::empty(area));
        for _ in 0..=WAIT + FOLLOW {
            let frame = grid.read_from(&universe.cells(read_area)?, area).trimmed();
            frame.iter().for_each(|frame| trail.add(frame));
            frames.push(frame.unwrap_or_else(|| Bitmap::empty(Rect::spanning(area.top_left(), area.top_left()))));
            universe.advance(1)?;
            if progress.is_cancelled() {
                return Err(EngineError::Cancelled);
            }
        }
        let near = frames[0].framed(around.grown(LARGEST_SHIP)).trimmed();
        let mut ships = near.map_or_else(Vec::new, |near| Classifier::new(grid).objects_among(&near, LONGEST_PERIOD));
        ships.retain(|found| found.object.displacement != [0, 0]);
        Ok(Self { grid, area, frames, trail, ships })
    }

    pub fn frame(&self, time: u64) -> &Bitmap {
        &self.frames[time as usize]
    }

    /// The cells of an area in a universe that has this difference from the film.
    pub fn with_difference(&self, difference: &Bitmap, time: u64, area: Rect) -> Bitmap {
        self.frame(time).framed(area).combined(difference, |film, difference| film ^ difference)
    }

    /// The cells in which a universe differs from the film, a generation after it has differed in these. None if it
    /// no longer differs, or if that would take it off the film.
    pub fn next_difference(&self, difference: &Bitmap, time: u64) -> Option<Bitmap> {
        let read = Some(difference.area.grown(2)).filter(|read| self.area.encloses(read))?;
        let next = self.grid.stepper.step(&self.with_difference(difference, time, read), self.grid.generation + time);
        let mut changed = difference.area.grown(1);
        if !self.grid.is_torus() {
            changed = changed.intersection(&self.grid.topology.area())?;
        }
        next.framed(changed).combined(self.frame(time + 1), |own, film| own ^ film).trimmed()
    }
}
