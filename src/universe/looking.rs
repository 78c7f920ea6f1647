//! Shows a universe, whichever engine holds it.

use num_traits::ToPrimitive;

use super::{Backend, Universe};
use crate::gpu::{Canvas, Picture, Subject};
use crate::hashlife::HashLife;
use crate::life::{EngineError, Rect, Region};
use crate::view::{Camera, Style};

impl Universe {
    /// The canvas must be on the same device as the universe.
    pub(crate) fn paint(
        &mut self,
        canvas: &mut Canvas,
        camera: &Camera,
        style: &Style,
    ) -> Result<Picture, EngineError> {
        let (scene, population) = match &mut self.backend {
            Backend::Gpu(grid) => {
                (grid.scene(&canvas.region(camera, grid.anchor()))?, grid.census()?.population as f64)
            }
            Backend::HashLife(tree) => {
                let samples = tree.samples(&canvas.region(camera, tree.anchor()));
                (samples.into(), tree.population().to_f64().unwrap_or(f64::MAX))
            }
        };
        canvas.paint(&scene, &Subject { rule: &self.rule, generation: self.generation(), population }, style)
    }

    /// Where most is happening. HashLife does not know what changes, so it gives the densest place.
    pub(crate) fn busiest(&mut self) -> Result<Option<Rect>, EngineError> {
        match &mut self.backend {
            Backend::Gpu(grid) => grid.busiest(),
            Backend::HashLife(tree) => Ok(densest(tree)),
        }
    }
}

/// Narrows the bounds down to the fullest of about 16x16 squares, until that is 256 cells wide.
fn densest(tree: &mut HashLife) -> Option<Rect> {
    let (mut area, anchor) = (tree.bounds()?, tree.anchor());
    while area.width().max(area.height()) > 256 {
        let level = (area.width().max(area.height()).ilog2() - 4).max(8);
        let square = |cell: i64, anchor: i64| ((i128::from(cell) - i128::from(anchor)) >> level) as i64;
        let (left, top) = (square(area.left, anchor.x), square(area.top, anchor.y));
        let (width, height) = (square(area.right, anchor.x) - left + 1, square(area.bottom, anchor.y) - top + 1);
        let samples = tree.samples(&Region { anchor, level, left, top, width: width as u32, height: height as u32 });
        let (index, _) = (0..).zip(samples.values).max_by(|a: &(i64, f32), b| a.1.total_cmp(&b.1))?;
        let cell = |square: i64, anchor: i64| (i128::from(anchor) + (i128::from(square) << level)) as i64;
        let (left, top) = (cell(left + index % width, anchor.x), cell(top + index / width, anchor.y));
        area = Rect { left, top, right: left + ((1 << level) - 1), bottom: top + ((1 << level) - 1) };
    }
    Some(area)
}
