//! The cells of a wall of rules, which its kernel steps and the window draws. `shaders/wall.wgsl` gives the layout.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::device::{Gpu, Image};

pub struct WallCells {
    pub(super) gpu: Arc<Gpu>,
    pub(super) sides: [Image; 2],
    /// The side that holds the present generation, which is also that generation's parity.
    pub(super) now: AtomicUsize,
    /// Those of each tile.
    pub(super) planes: Vec<u32>,
}

impl WallCells {
    pub(super) fn present(&self) -> &Image {
        &self.sides[self.now.load(Relaxed)]
    }
}
