//! What has been drawn from so far out that the cells themselves do not show.

use lifescope_core::life::{Point, Rect};
use lifescope_core::session::Figure;
use num_bigint::BigUint;

use crate::viewer::simulation::Status;

/// A longer stroke loses its oldest part.
const MOST_POINTS: usize = 10_000;

pub struct Trace {
    /// The cells that the brush went through.
    pub path: Vec<Point>,
    /// As they were before.
    population: BigUint,
    generation: u64,
}

impl Trace {
    pub fn new(start: Point, status: &Status) -> Self {
        Self { path: vec![start], population: status.population.clone(), generation: status.generation }
    }

    /// Goes on with a figure, from where it has got to.
    pub fn extend(&mut self, figure: Figure, [from, to]: [Point; 2]) {
        match figure {
            Figure::Line => self.path.push(to),
            Figure::Rectangle => self.path.extend([Point::new(to.x, from.y), to, Point::new(from.x, to.y), from]),
        }
        self.path.drain(..self.path.len().saturating_sub(MOST_POINTS));
    }

    pub fn area(&self) -> Option<Rect> {
        self.path.iter().map(|&cell| Rect::spanning(cell, cell)).reduce(|all, more| all.union(&more))
    }

    /// How many cells it has filled or emptied, and which. None once the universe has moved on.
    pub fn change(&self, status: &Status) -> Option<(BigUint, &'static str)> {
        let (before, now) = (&self.population, &status.population);
        (status.generation == self.generation)
            .then(|| if now < before { (before - now, "erased") } else { (now - before, "drawn") })
    }
}
