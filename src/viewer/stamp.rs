//! A pattern that follows the pointer until it is put down, and how such things are shown.

use lifescope_core::camera::{Camera, Pixel, Position};
use lifescope_core::life::{Cells, Pattern, Point, Rect, Region, Rule, Symmetry};
use lifescope_core::session::Placement;

/// A ghost is drawn square by square on every frame.
const MOST_SQUARES: usize = 20_000;
const COARSE_SIDE: u32 = 140;

/// A pattern that floats over the view, in view pixels.
pub struct Ghost {
    pub outline: [Pixel; 4],
    /// The place that a floating selection has left.
    pub hole: Option<[Pixel; 4]>,
    /// The centres of squares that hold cells.
    pub squares: Vec<Pixel>,
    /// The side of a square, which is at least one pixel.
    pub side: f64,
}

/// Cells as few enough squares to draw.
#[derive(Clone)]
pub struct Outline {
    pub area: Rect,
    rule: Rule,
    /// A cell in the middle of each square, and a state that it stands for.
    squares: Vec<(Point, u8)>,
    square_side: f64,
}

lifescope_core::id_type! {
    /// Tells a stamp from the one that was held before it.
    StampId
}

/// A stamp, and the generations that it has been advanced by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Phase {
    pub stamp: StampId,
    pub generations: u64,
}

/// Its turns and its phase are applied only on landing, so that they cost nothing and can be taken back.
#[derive(Clone)]
pub struct Stamp {
    pub cells: Cells,
    pub rule: Rule,
    /// The generation that its cells were taken from.
    pub generation: u64,
    pub area: Rect,
    pub symmetry: Symmetry,
    pub id: StampId,
    /// It catches up with the phase.
    pub outline: Outline,
}

impl Stamp {
    /// Its area holds the `frame` too. `None` if there is neither that nor a cell. It may take a while.
    pub fn new(pattern: Pattern, frame: Option<Rect>) -> Option<Self> {
        let Pattern { cells, rule, generation, .. } = pattern;
        let area = cells.bounds().into_iter().chain(frame).reduce(|all, more| all.union(&more))?;
        let outline = Outline::new(&cells, &rule, area);
        Some(Self { cells, rule, generation, area, symmetry: Symmetry::Identity, id: StampId::fresh(), outline })
    }
}

impl Outline {
    /// Its area holds the cells and the `frame`.
    pub fn new(cells: &Cells, rule: &Rule, frame: Rect) -> Self {
        let area = cells.bounds().map_or(frame, |bounds| bounds.union(&frame));
        if cells.population() <= MOST_SQUARES.into() {
            return Self { area, rule: rule.clone(), squares: cells.iter().collect(), square_side: 1.0 };
        }
        let (region, automaton) = (Region::covering(area, cells.anchor(), 0, COARSE_SIDE), rule.automaton());
        let live = cells.map_states(|state| automaton.is_alive(state).into()).samples(&region).values;
        let dead = (1..=cells.max_state()).find(|&state| !automaton.is_alive(state)).unwrap_or(1);
        let occupied = cells.samples(&region).values.into_iter().enumerate().filter(|(_, value)| *value > 0.0);
        let squares = occupied.map(|(index, _)| {
            let Point { x, y } = Position::middle_of(region.square(index)).cell;
            let middle = Point::new(x.clamp(area.left, area.right), y.clamp(area.top, area.bottom));
            (middle, if live[index] > 0.0 { 1 } else { dead })
        });
        Self { area, rule: rule.clone(), squares: squares.collect(), square_side: f64::from(region.level).exp2() }
    }

    /// Only the cells that would land under `rule`.
    pub fn ghost(&self, placement: &Placement, camera: &Camera, rule: &Rule) -> Ghost {
        let states = rule.adopted_states(&self.rule);
        let landing = self.squares.iter().filter(|&&(_, state)| states[usize::from(state)] != 0);
        let side = (self.square_side * camera.zoom).max(1.0);
        let shows =
            |pixel: &Pixel| (0..2).all(|axis| (-side..f64::from(camera.size[axis]) + side).contains(&pixel.0[axis]));
        let middle = |&(cell, _): &(Point, u8)| Position {
            cell: rule.topology().wrapped(placement.cell(cell)),
            fraction: [0.5; 2],
        };
        let squares = landing.map(middle).map(|middle| camera.pixel_of(middle)).filter(shows).collect();
        Ghost { outline: camera.outline(placement.area(self.area).union(&placement.to)), hole: None, squares, side }
    }
}
