//! A selection that is being moved or turned. The universe is left alone until it is put down.

use crate::camera::Camera;
use crate::life::Rule;
use crate::viewer::editing::{Ghost, Stamp};
use crate::viewer::placement::Placement;
use crate::viewer::shared::{Outcome, Shared};
use crate::viewer::simulation::Simulation;
use crate::viewer::tasks::Kind;

pub struct Floating {
    pub placement: Placement,
    /// Only for showing. They come once they have been read.
    pub cells: Option<Box<Stamp>>,
}

impl Floating {
    /// It pauses the universe, so that the cells that land are those that are shown.
    pub fn lift(placement: Placement, simulation: &mut Simulation, shared: &mut Shared) -> Self {
        simulation.hold_still();
        let (area, (progress, read)) = (placement.from, simulation.read(placement.from));
        let lift = move |_: &_| Ok(Outcome::Lifted(area, Stamp::new(read()?.pattern, None).map(Box::new)));
        shared.tasks.spawn_with(progress, Kind::Lift, "Lifting the selection".into(), lift);
        Self { placement, cells: None }
    }

    pub fn ghost(&self, camera: &Camera, rule: &Rule) -> Ghost {
        match &self.cells {
            Some(cells) => {
                Ghost { hole: Some(camera.outline(self.placement.from)), ..cells.ghost(&self.placement, camera, rule) }
            }
            None => Ghost { outline: camera.outline(self.placement.to), hole: None, squares: Vec::new(), side: 1.0 },
        }
    }
}
