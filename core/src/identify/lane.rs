//! The line that a spaceship travels on, and when it does so. Neither changes as it goes.

use super::identity::{gcd, heading, speed};
use super::objects::{clusters_near, first_repeat};
use crate::census::name_of;
use crate::formats::apgcode;
use crate::life::reference::{self, CellMap};
use crate::life::{Cells, Pattern, Point, Rect, Topology};

#[derive(Clone, Debug, PartialEq)]
pub struct Lane {
    /// The ship's name, or else its speed.
    pub ship: String,
    /// Where the ship is now.
    pub area: Rect,
    pub period: u64,
    pub displacement: [i64; 2],
    /// Lanes that lie side by side are 1 apart, which on a diagonal is half a cell's diagonal. They are counted
    /// towards the ship's right, from the one through the origin.
    pub number: i128,
    /// The generation at which it is level with the origin: in column 0, or in row 0 if it goes north or south.
    pub timing: f64,
}

impl Lane {
    /// That of the small spaceship that is within `reach` of a cell, if one is.
    pub fn near(pattern: &Pattern, cell: Point, reach: u64) -> Option<Self> {
        let pattern = &Pattern { cells: pattern.plain_cells(), ..pattern.clone() };
        let ship_within = |gap: u32| {
            let ship = clusters_near(pattern, cell, gap).next()?;
            let area = bounds(&ship).filter(|area| area.grown(reach).contains(cell))?;
            Some((first_repeat(&ship, pattern).filter(|(_, moved)| *moved != [0, 0])?, area, ship))
        };
        // The gliders of a stream must be told apart, but a large ship has wider gaps within it.
        let ((period, displacement @ [dx, dy]), area, ship) = [2, 4].into_iter().find_map(ship_within)?;

        // Every ship of one kind and heading is measured in the same phase, at the middle of its bounds.
        let rule = pattern.rule.with_topology(Topology::UNBOUNDED);
        let next =
            |(generation, cells): &(u64, CellMap)| Some((generation + 1, reference::step(cells, &rule, *generation)));
        let phases =
            Vec::from_iter(std::iter::successors(Some((pattern.generation, ship)), next).take(period as usize));
        let (generation, cells) = phases.iter().min_by_key(|(_, cells)| shape(cells))?;
        let Rect { left, top, right, bottom } = bounds(cells)?;
        let [x, y] = [left + (right - left) / 2, top + (bottom - top) / 2].map(i128::from);

        let common = i128::from(gcd(dx.unsigned_abs(), dy.unsigned_abs()));
        let (distance, stride) = if dx == 0 { (y, i128::from(dy)) } else { (x, i128::from(dx)) };
        Some(Self {
            ship: name(&phases, pattern, displacement)
                .map_or_else(|| format!("{} ship", speed(displacement, period)), Into::into),
            area,
            period,
            displacement,
            number: (y * i128::from(dx) - x * i128::from(dy)) / common,
            timing: (i128::from(*generation) * stride - distance * i128::from(period)) as f64 / stride as f64 + 0.0,
        })
    }

    /// Such as "glider going south-east".
    pub fn title(&self) -> String {
        format!("{} going {}", self.ship, heading(self.displacement))
    }

    /// Whether the two keep their distance, so that the difference of their lanes means something.
    pub fn is_parallel_to(&self, other: &Self) -> bool {
        let distance = |own: &Self, other: &Self| own.displacement.map(|cells| cells * other.period as i64);
        distance(self, other) == distance(other, self)
    }
}

fn bounds(cells: &CellMap) -> Option<Rect> {
    cells.iter().map(|(cell, state)| (*cell, *state)).collect::<Cells>().bounds()
}

/// The cells with their states, counted from the top left corner of their bounds.
fn shape(cells: &CellMap) -> Vec<(Point, u8)> {
    let corner = bounds(cells).map_or(Point::default(), |bounds| bounds.top_left());
    cells.iter().map(|(cell, state)| (Point::new(cell.x - corner.x, cell.y - corner.y), *state)).collect()
}

fn name(phases: &[(u64, CellMap)], pattern: &Pattern, displacement: [i64; 2]) -> Option<&'static str> {
    let orientations = apgcode::Orientations::of(pattern.rule.automaton());
    let pictures = phases.iter().filter_map(|(_, cells)| Some(orientations.shortest(&shape(cells))?.0));
    let picture = pictures.min_by(|a, b| apgcode::canonical_order(a, b))?;
    name_of(&format!("{}_{picture}", apgcode::prefix(phases.len() as u64, displacement, 0)))
}
