//! The small pictures that stand for states when cells are large.

/// The side of the icons that are drawn from shapes.
const DRAWN_SIDE: usize = 31;

pub struct Icons {
    pub side: usize,
    /// Square pictures, row by row, from state 1. Black is clear.
    pixels: Vec<[u8; 3]>,
    /// Brightness then says how much of the state's own colour shows.
    pub are_grey: bool,
}

impl Icons {
    /// There must be at least one.
    pub fn new(side: usize, pixels: Vec<[u8; 3]>) -> Self {
        Self { side, are_grey: pixels.iter().all(|[red, green, blue]| red == green && green == blue), pixels }
    }

    /// For states 1 to `last`. `brightness` is given a state and a point, from -1 to 1 with y downwards.
    pub fn drawn(last: u8, brightness: impl Fn(u8, [f32; 2]) -> f32) -> Self {
        let pixel = |state: u8, at: usize| {
            let along = |pixel: usize, part: usize| (pixel * 6 + part * 2 + 1) as f32 / (3 * DRAWN_SIDE) as f32 - 1.0;
            let point = |part: usize| [along(at % DRAWN_SIDE, part % 3), along(at / DRAWN_SIDE, part / 3)];
            [((0..9).map(|part| brightness(state, point(part))).sum::<f32>() / 9.0 * 255.0) as u8; 3]
        };
        let pixels = (1..=last).flat_map(|state| (0..DRAWN_SIDE * DRAWN_SIDE).map(move |at| pixel(state, at)));
        Self::new(DRAWN_SIDE, pixels.collect())
    }

    /// The last picture serves every later state.
    pub fn of(&self, state: u8) -> &[[u8; 3]] {
        let area = self.side * self.side;
        &self.pixels[(usize::from(state.max(1) - 1) * area).min(self.pixels.len() - area)..][..area]
    }
}

/// The sets that a rule file can ask for by name.
pub fn named(name: &str) -> Option<Icons> {
    let holds: fn([f32; 2]) -> bool = match name {
        "circles" => |[x, y]| x.hypot(y) < 0.9,
        "diamonds" => |[x, y]| x.abs() + y.abs() < 0.95,
        "hexagons" => |[x, y]| x.abs().max(y.abs()).max((x - y).abs()) < 0.9,
        "triangles" => {
            // State 1 is the lower left half of a cell, 2 the upper right, and 3 both.
            let brightness =
                |state: u8, [x, y]: [f32; 2]| f32::from(state >> u8::from(x > y) & u8::from((x - y).abs() > 0.06));
            return Some(Icons::drawn(3, brightness));
        }
        _ => return None,
    };
    Some(Icons::drawn(1, |_, point| holds(point).into()))
}
