//! What is held over the universe, which is left alone until it is put down: a stamp, or a selection that floats.

use crate::camera::Camera;
use crate::life::{Point, Rect, Rule};
use crate::viewer::editing::{Ghost, Operation, Outline, Phase, Stamp, StampMode, advanced};
use crate::viewer::placement::Placement;
use crate::viewer::shared::{Outcome, Shared};
use crate::viewer::simulation::{Simulation, Status};
use crate::viewer::tasks::Kind;

/// A stamp or the cells of a floating selection, in a phase.
#[derive(Default)]
pub struct Load {
    /// A selection's come once they have been read, and are only for showing.
    pub stamp: Option<Box<Stamp>>,
    pub generations: u64,
}

impl Load {
    /// Never back past where it began. Under a flashing rule it goes in twos, since the background stays as it is.
    pub fn advance(&mut self, by: i8, status: &Status, shared: &mut Shared) {
        let stride = 1 + i64::from(status.rule.automaton().depends_on_parity());
        self.generations = self.generations.saturating_add_signed(i64::from(by) * stride);
        self.redraw(status, shared);
    }

    pub fn redraw(&self, status: &Status, shared: &mut Shared) {
        let Some(Stamp { cells, rule: from, area, id, .. }) = self.stamp.as_deref().cloned() else { return };
        let (phase, rule, generation) =
            (Phase { stamp: id, generations: self.generations }, status.rule.clone(), status.generation);
        shared.tasks.spawn(Kind::Phase, "Advancing".into(), move |_| {
            let later = advanced(&cells, &from, &rule, generation, phase.generations);
            let later = later.map_err(|error| format!("Cannot advance it: {error}."))?;
            Ok(Outcome::Advanced(phase, Box::new(Outline::new(&later, &rule, area))))
        });
    }

    pub fn on_advanced(&mut self, phase: Phase, outline: &Outline) {
        if let Some(stamp) =
            self.stamp.as_mut().filter(|stamp| (stamp.id, self.generations) == (phase.stamp, phase.generations))
        {
            stamp.outline = outline.clone();
        }
    }
}

pub struct Floating {
    pub placement: Placement,
    pub load: Load,
}

impl Floating {
    /// It pauses the universe, so that the cells that land are those that are shown.
    pub fn lift(placement: Placement, simulation: &mut Simulation, shared: &mut Shared) -> Self {
        simulation.hold_still();
        let (area, (progress, read)) = (placement.from, simulation.read(placement.from));
        let lift = move |_: &_| Ok(Outcome::Lifted(area, Stamp::new(read()?.pattern, None).map(Box::new)));
        shared.tasks.spawn_with(progress, Kind::Lift, "Lifting the selection".into(), lift);
        Self { placement, load: Load::default() }
    }

    /// None if putting it down would change nothing.
    pub fn operation(&self) -> Option<Operation> {
        let is_changed = self.load.generations > 0 || self.placement != Placement::at_rest(self.placement.from);
        is_changed.then_some(Operation::Move(self.placement, self.load.generations))
    }

    /// With whatever has grown out of it.
    pub fn area(&self) -> Rect {
        let grown = self.load.stamp.as_ref().map(|stamp| self.placement.area(stamp.outline.area));
        grown.map_or(self.placement.to, |grown| grown.union(&self.placement.to))
    }

    pub fn ghost(&self, camera: &Camera, rule: &Rule) -> Ghost {
        match &self.load.stamp {
            Some(stamp) => Ghost {
                hole: Some(camera.outline(self.placement.from)),
                ..stamp.outline.ghost(&self.placement, camera, rule)
            },
            None => Ghost { outline: camera.outline(self.placement.to), hole: None, squares: Vec::new(), side: 1.0 },
        }
    }
}

/// A stamp in the hand.
#[derive(Default)]
pub struct Hand {
    pub load: Load,
    /// Cells from the pointer, by the arrow keys.
    pub nudge: [i64; 2],
    /// Where the pointer left the view, so that the stamp waits there while its controls are used.
    pub parked: Option<Point>,
}

impl Hand {
    pub fn placement(&self, cell: Point) -> Option<Placement> {
        let stamp = self.load.stamp.as_ref()?;
        Placement::centred_on(stamp.area, stamp.symmetry, cell.moved(self.nudge))
    }

    pub fn operation(&self, placement: Placement, mode: StampMode) -> Option<Operation> {
        let (stamp, generations) = (self.load.stamp.as_ref()?, self.load.generations);
        Some(Operation::Stamp { cells: stamp.cells.clone(), rule: stamp.rule.clone(), placement, mode, generations })
    }
}
