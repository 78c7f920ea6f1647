//! The ways to cut up the work of a pass, and which of them each kind of adapter gets.

use serde::{Deserialize, Serialize};

/// The kinds of adapter that want different kernels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Card,
    /// lavapipe and llvmpipe, which compile a huge kernel in a second or two.
    Mesa,
    /// Such as SwiftShader and WARP, which may take minutes.
    OtherSoftware,
}

/// How the work of a pass is cut up. Every shape gives the same cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Shape {
    /// Cells across a strip: 128 or 256, except under a wide rule.
    pub width: u32,
    /// Generations a pass: 1, or an even number up to 16.
    pub depth: u32,
    /// Rows in one turn of the kernel's loop: 2, 4 or 8. In a team, the rows that each lane holds.
    pub turn_rows: u32,
    /// The lanes of the team that steps a strip, or 0 if one invocation walks down it alone.
    #[serde(default)]
    pub lanes: u32,
}

impl Shape {
    pub const fn new(width: u32, depth: u32, turn_rows: u32) -> Self {
        Self { width, depth, turn_rows, lanes: 0 }
    }

    /// Its lanes hold a tile, and 16 more rows above and below.
    pub const TEAM: Self = Self { width: 256, depth: 16, turn_rows: 9, lanes: 32 };

    /// For a table that is matched directly: a whole workgroup steps four rows. See `shaders/table_step.wgsl`.
    pub const TABLE: Self = Self { width: 128, depth: 1, turn_rows: 4, lanes: 256 };

    /// For a decision tree. Lookups cost far more than loads do, so it gains nothing from depth.
    pub const TREE: Self = Self::new(128, 1, 1);

    /// For a wide rule, which is counted 32 cells at a time. See `shaders/wide.wgsl`.
    pub const WIDE: Self = Self::new(32, 1, 1);

    pub fn is_team(self) -> bool {
        self.lanes > 0 && self != Self::TABLE
    }

    /// Whether it finds changes by comparing its output with its input, so that every period that divides its depth
    /// sleeps. That takes a second load of each row, which only a deep pass repays.
    pub fn compares_output(self) -> bool {
        self.depth >= 6
    }

    /// The shape that goes with this one, for one generation a pass.
    pub fn single(self) -> Self {
        Self::new(self.width, 1, if self.is_team() { 2 } else { self.turn_rows })
    }
}

impl std::fmt::Display for Shape {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{}x{}x{}", self.width, self.depth, self.turn_rows)?;
        if self.is_team() { write!(formatter, "x{}", self.lanes) } else { Ok(()) }
    }
}

/// None of these spills on a Radeon, and only the team needs more than 128 registers.
const CARD_SHAPES: [Shape; 4] = [Shape::new(256, 4, 4), Shape::new(128, 4, 4), Shape::new(128, 8, 2), Shape::TEAM];

/// A software driver pays dearly for each texel, so depth wins until the code outgrows the processor's caches.
/// The first compiles in half the time of the second.
const MESA_SHAPES: [Shape; 3] = [Shape::new(256, 16, 2), Shape::new(256, 16, 4), Shape::new(256, 8, 4)];

/// The smallest first.
const OTHER_SOFTWARE_SHAPES: [Shape; 2] = [Shape::new(128, 2, 2), Shape::new(128, 4, 2)];

/// How an adapter runs plain Life.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tuning {
    /// The shape for grids that are too small to fill the adapter with wide strips.
    pub small: Shape,
    pub huge: Shape,
    /// Strips are made shorter until a pass has this many.
    pub invocations: u32,
}

impl Tuning {
    pub const LARGE_CARD: Self = Self::uniform(Shape::TEAM, 32_768);
    /// An integrated card may have too few registers for the team.
    pub const SMALL_CARD: Self = Self { small: CARD_SHAPES[1], huge: CARD_SHAPES[0], invocations: 8_192 };
    pub const MESA: Self = Self::uniform(MESA_SHAPES[0], 64);
    pub const OTHER_SOFTWARE: Self = Self::uniform(OTHER_SOFTWARE_SHAPES[0], 64);

    pub const fn uniform(shape: Shape, invocations: u32) -> Self {
        Self { small: shape, huge: shape, invocations }
    }

    /// Every shape that plain Life can get, on any adapter.
    #[cfg(test)]
    pub fn shapes() -> impl Iterator<Item = Shape> + Clone {
        let classes = [Class::Card, Class::Mesa, Class::OtherSoftware].into_iter();
        classes.flat_map(Self::candidates).copied().chain(Self::patchy(Class::Card))
    }

    /// Every deep shape that plain Life can get on this kind of adapter.
    pub fn shapes_on(class: Class) -> Vec<Shape> {
        Self::candidates(class).iter().copied().chain(Self::patchy(class)).collect()
    }

    /// The shapes that are worth racing on this kind of adapter.
    pub fn candidates(class: Class) -> &'static [Shape] {
        match class {
            Class::Card => &CARD_SHAPES,
            Class::Mesa => &MESA_SHAPES,
            Class::OtherSoftware => &OTHER_SOFTWARE_SHAPES,
        }
    }

    /// The shape for ash, where most bands sleep. Its strips let half a tile sleep, and its depth lets pulsars sleep.
    pub fn patchy(class: Class) -> Option<Shape> {
        (class != Class::OtherSoftware).then_some(Shape::new(128, 6, 2))
    }

    pub(super) fn is_among(&self, shapes: &[Shape]) -> bool {
        shapes.contains(&self.small) && shapes.contains(&self.huge) && self.invocations > 0
    }
}

impl std::fmt::Display for Tuning {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{} on small grids, {} on huge ones", self.small, self.huge)
    }
}
