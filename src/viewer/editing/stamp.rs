//! A pattern that follows the pointer until it is put down.

use crate::camera::{Camera, Pixel, Position};
use crate::life::{Cells, Pattern, Point, Rect, Region, Rule, Symmetry, Topology};
use crate::viewer::placement::Placement;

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
    /// At least one pixel.
    pub side: f64,
}

#[derive(Clone)]
pub struct Stamp {
    pub cells: Cells,
    pub rule: Rule,
    pub area: Rect,
    /// Applied only on landing, so that turning a huge stamp costs nothing.
    pub symmetry: Symmetry,
    /// A cell in the middle of each square of the ghost, and a state that it stands for.
    squares: Vec<(Point, u8)>,
    square_side: f64,
}

impl Stamp {
    /// Its area holds the `frame` too. `None` if there is neither that nor a cell. It may take a while.
    pub fn new(pattern: Pattern, frame: Option<Rect>) -> Option<Self> {
        let Pattern { cells, rule, .. } = pattern;
        let area = cells.bounds().into_iter().chain(frame).reduce(|all, more| all.union(&more))?;
        let (squares, square_side) = if cells.population() <= MOST_SQUARES.into() {
            (cells.iter().collect(), 1.0)
        } else {
            let region = Region::covering(area, cells.anchor(), 0, COARSE_SIDE);
            let automaton = rule.automaton();
            let live = cells.map_states(|state| automaton.is_alive(state).into()).samples(&region).values;
            let dead = (1..=cells.max_state()).find(|&state| !automaton.is_alive(state)).unwrap_or(1);
            let occupied = cells.samples(&region).values.into_iter().enumerate().filter(|(_, value)| *value > 0.0);
            let squares = occupied.map(|(index, _)| {
                let Point { x, y } = Position::middle_of(region.square(index)).cell;
                (
                    Point::new(x.clamp(area.left, area.right), y.clamp(area.top, area.bottom)),
                    if live[index] > 0.0 { 1 } else { dead },
                )
            });
            (squares.collect(), f64::from(region.level).exp2())
        };
        Some(Self { cells, rule, area, symmetry: Symmetry::Identity, squares, square_side })
    }

    /// Only the cells that would land under `rule`.
    pub fn ghost(&self, placement: &Placement, camera: &Camera, rule: &Rule) -> Ghost {
        let states = rule.adopted_states(&self.rule);
        let landing = self.squares.iter().filter(|&&(_, state)| states[usize::from(state)] != 0);
        let side = (self.square_side * camera.zoom).max(1.0);
        let shows =
            |pixel: &Pixel| (0..2).all(|axis| (-side..f64::from(camera.size[axis]) + side).contains(&pixel.0[axis]));
        let torus = Some(rule.topology()).filter(|topology| matches!(topology, Topology::Torus { .. }));
        let wrapped = |cell: Point| torus.and_then(|torus| torus.resolve(cell)).unwrap_or(cell);
        let middles = landing.map(|&(cell, _)| Position { cell: wrapped(placement.cell(cell)), fraction: [0.5; 2] });
        let squares = middles.map(|middle| camera.pixel_of(middle)).filter(shows).collect();
        Ghost { outline: camera.outline(placement.to), hole: None, squares, side }
    }
}
