//! Takes hold of the edges and corners of a selection.

use lifescope_core::camera::{Camera, Pixel, Position};
use lifescope_core::life::{Point, Rect};

/// An edge is taken hold of from this many points away.
const REACH: f64 = 5.0;

/// For each axis, -1 for the left or top edge, 1 for the other, and 0 for neither.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Grip(pub [i8; 2]);

impl Grip {
    /// That of the edge or corner at a pixel, if there is one. `scale` is in pixels a point.
    pub fn at(pixel: Pixel, area: Rect, camera: &Camera, scale: f64) -> Option<Self> {
        let pixels =
            camera.position_at(pixel).offset_from(Position::from(area.top_left())).map(|cells| cells * camera.zoom);
        let along = |at: f64, cells: u64| {
            let (length, outwards) = (cells as f64 * camera.zoom, REACH * scale);
            // The middle of a small selection is left for moving its cells.
            let inwards = outwards.min(length / 4.0);
            match () {
                () if !(-outwards..=length + outwards).contains(&at) => None,
                () if at < inwards => Some(-1),
                () if at > length - inwards => Some(1),
                () => Some(0),
            }
        };
        Some(Self([along(pixels[0], area.width())?, along(pixels[1], area.height())?])).filter(|grip| grip.0 != [0, 0])
    }

    /// The edges that must move for the selection to reach a cell. For a cell inside, it is the nearest edge.
    pub fn towards(cell: Point, area: Rect) -> Self {
        let beyond = |at: i64, first: i64, last: i64| i8::from(at > last) - i8::from(at < first);
        let inner = [
            (cell.x.abs_diff(area.left), [-1, 0]),
            (cell.x.abs_diff(area.right), [1, 0]),
            (cell.y.abs_diff(area.top), [0, -1]),
            (cell.y.abs_diff(area.bottom), [0, 1]),
        ];
        let nearest = inner.into_iter().min().filter(|_| area.contains(cell)).map(|(_, sides)| sides);
        Self(nearest.unwrap_or([beyond(cell.x, area.left, area.right), beyond(cell.y, area.top, area.bottom)]))
    }

    /// The corner that it moves. Along an axis where it moves neither edge, that is the far one.
    pub fn corner(self, area: Rect) -> Point {
        let Self([across, down]) = self;
        Point::new(if across < 0 { area.left } else { area.right }, if down < 0 { area.top } else { area.bottom })
    }

    /// The area after its edges have been dragged from one cell to another. They may cross those opposite.
    pub fn dragged(self, area: Rect, from: Point, to: Point) -> Rect {
        let Self([across, down]) = self;
        let (held, fixed) =
            (self.corner(area), Self([across, down].map(|side| if side < 0 { 1 } else { -1 })).corner(area));
        let moved = |edge: i64, side: i8, from: i64, to: i64| {
            if side == 0 { edge } else { edge.saturating_add(to.saturating_sub(from)) }
        };
        Rect::spanning(fixed, Point::new(moved(held.x, across, from.x, to.x), moved(held.y, down, from.y, to.y)))
    }
}
