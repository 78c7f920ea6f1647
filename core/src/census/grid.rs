//! The universe that is being counted, read a rectangle at a time.

use super::bitmap::{Bitmap, first_bits};
use super::budget::Budget;
use super::stepper::Stepper;
use crate::life::{Block, Cells, EngineError, Pattern, Point, Rect, Topology};

pub struct Grid {
    pub cells: Cells,
    pub topology: Topology,
    pub generation: u64,
    pub stepper: Stepper,
    pub budget: Budget,
}

impl Grid {
    pub fn new(pattern: &Pattern, memory: u64) -> Result<Self, EngineError> {
        let (stepper, topology) = (Stepper::new(&pattern.rule)?, pattern.rule.topology());
        let cells = pattern.plain_cells();
        if cells.max_state() > 1 {
            let state = cells.max_state();
            return Err(EngineError::Unsupported(format!("a census cannot count among cells of state {state}")));
        }
        Ok(Self { cells, topology, generation: pattern.generation, stepper, budget: Budget::new(memory) })
    }

    pub fn is_torus(&self) -> bool {
        matches!(self.topology, Topology::Torus { .. })
    }

    /// The cell of the grid that a place in a bitmap stands for.
    pub fn wrapped(&self, cell: Point) -> Point {
        self.topology.wrapped(cell)
    }

    /// Whether something that moves within `reach` does so as it would on the plane.
    pub fn has_room_for(&self, reach: Rect) -> bool {
        // What lies across a twisted edge is not read, and could be a neighbour.
        let needed = if matches!(self.topology, Topology::Plane { .. }) { reach } else { reach.grown(2) };
        self.is_torus() || self.topology.area().encloses(&needed)
    }

    /// A torus is unrolled.
    pub fn read(&self, area: Rect) -> Bitmap {
        self.read_from(&self.cells, area)
    }

    /// As [`read`](Self::read), from other cells on this grid.
    pub fn read_from(&self, cells: &Cells, area: Rect) -> Bitmap {
        Bitmap::from_blocks(area, |corner| {
            let mut block = [0; 64];
            self.copy(cells, Rect::spanning(corner, corner.moved([63; 2])), corner, &mut block);
            block
        })
    }

    /// Adds `part` of the block that starts at `corner`.
    fn copy(&self, cells: &Cells, part: Rect, corner: Point, block: &mut Block) {
        let (from, grid, mut source) = (self.wrapped(part.top_left()), self.topology.area(), [[0; 64]]);
        let mut done = part;
        if self.is_torus() && grid.contains(from) {
            done.right = part.left + (part.right - part.left).min(grid.right.saturating_sub(from.x));
            done.bottom = part.top + (part.bottom - part.top).min(grid.bottom.saturating_sub(from.y));
        }
        cells.read_block(from, &mut source);
        let rows = &mut block[(done.top - corner.y) as usize..=(done.bottom - corner.y) as usize];
        for (row, bits) in rows.iter_mut().zip(source[0]) {
            *row |= (bits & first_bits(done.width() as i64)) << (done.left - corner.x);
        }
        if done.right < part.right {
            self.copy(cells, Rect { left: done.right + 1, right: part.right, ..done }, corner, block);
        }
        if done.bottom < part.bottom {
            self.copy(cells, Rect { top: done.bottom + 1, ..part }, corner, block);
        }
    }
}
