//! What is held over the universe, which is left alone until it is put down: a stamp, or a selection that floats.

use lifescope_core::camera::Camera;
use lifescope_core::life::{Cells, Point, Rect, Rule};
use lifescope_core::session::requests::Reading;
use lifescope_core::session::{Operation, Placement, StampMode, Stamping, StateId, advanced, stamp_generation};

use super::background::TabTasks;
use crate::viewer::simulation::{Simulation, Status};
use crate::viewer::stamp::{Ghost, Outline, Phase, Stamp};
use crate::viewer::tasks::Kind;

/// All that decides what putting something down leads to, but the generation.
#[derive(Clone, Copy, PartialEq)]
pub struct Landing {
    pub placement: Placement,
    pub phase: Option<Phase>,
    pub mode: StampMode,
    pub generations: u32,
    pub tip: Option<StateId>,
}

/// A stamp or the cells of a floating selection, in a phase.
#[derive(Default)]
pub struct Load {
    /// A selection's come once they have been read, and are only for showing.
    pub stamp: Option<Box<Stamp>>,
    pub generations: u64,
}

impl Load {
    /// Never back past where it began. Under a flashing rule it goes in twos, since the background stays as it is.
    pub fn advance(&mut self, by: i8, status: &Status, tasks: &mut TabTasks) {
        let stride = status.rule.properties().time_period as i64;
        self.generations = self.generations.saturating_add_signed(i64::from(by) * stride);
        self.redraw(status, tasks);
    }

    pub fn redraw(&self, status: &Status, tasks: &mut TabTasks) {
        let Some(Stamp { cells, rule: from, generation, area, id, .. }) = self.stamp.as_deref().cloned() else {
            return;
        };
        let (phase, rule, generation) = (
            Phase { stamp: id, generations: self.generations },
            status.rule.clone(),
            stamp_generation(&status.rule, generation, status.generation),
        );
        let advance = move |_: &_| {
            let later = advanced(&cells, &from, &rule, generation, phase.generations);
            let later = later.map_err(|error| format!("Cannot advance it: {error}."))?;
            Ok(Outline::new(&later, &rule, area))
        };
        tasks
            .start((Kind::Phase, "Advancing"), advance, move |tab, _, outline| tab.editor.on_advanced(phase, &outline));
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
    pub fn lift(placement: Placement, simulation: &mut Simulation, tasks: &mut TabTasks) -> Self {
        simulation.hold_still();
        let (area, lift) =
            (placement.from, |reading: Reading, _: &_| Ok(Stamp::new(reading.pattern, None).map(Box::new)));
        tasks.start_on_cells(
            (simulation, Some(area)),
            (Kind::Lift, "Lifting the selection"),
            lift,
            move |tab, shared, cells| {
                tab.edit(shared, |editor, with| editor.lifted(area, cells, with));
            },
        );
        Self { placement, load: Load::default() }
    }

    /// None if putting it down would change nothing.
    pub fn operation(&self) -> Option<Operation> {
        let is_changed = self.load.generations > 0 || self.placement != Placement::at_rest(self.placement.from);
        is_changed.then_some(Operation::Move(self.placement, self.load.generations))
    }

    /// The rectangle that it covers, with whatever has grown out of it.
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

/// Where a stamp lands and in which phase, and the tip and the generation of the universe.
pub type Spot = (Placement, u64, Option<StateId>, u64);

/// A stamp in the hand.
#[derive(Default)]
pub struct Hand {
    pub load: Load,
    /// Cells from the pointer, by the arrow keys.
    pub nudge: [i64; 2],
    /// Where the pointer left the view, so that the stamp waits there while its controls are used.
    pub parked: Option<Point>,
    /// Where a fit has put its middle. It then stays there, wherever the pointer goes.
    pub pinned: Option<Point>,
    /// What a fit has found to be in the way, and the landing that this holds for.
    pub in_the_way: Option<(Spot, Cells)>,
}

impl Hand {
    pub fn placement(&self, cell: Point, status: &Status) -> Option<Placement> {
        let stamp = self.load.stamp.as_ref()?;
        let placement =
            Placement::centred_on(stamp.area, stamp.symmetry, self.pinned.unwrap_or(cell).moved(self.nudge))?;
        Some(placement.aligned(&status.rule, stamp.generation ^ status.generation))
    }

    pub fn spot(&self, placement: Placement, status: &Status) -> Spot {
        (placement, self.load.generations, status.tip, status.generation)
    }

    pub fn stamping(&self, placement: Placement, mode: StampMode, status: &Status) -> Option<Stamping> {
        let (stamp, generations) = (self.load.stamp.as_ref()?, self.load.generations);
        let (cells, rule, generation) = (stamp.cells.clone(), stamp.rule.clone(), stamp.generation);
        let in_the_way = self.in_the_way.as_ref().filter(|(spot, _)| *spot == self.spot(placement, status));
        let erases = in_the_way.map(|(_, cells)| cells.clone()).unwrap_or_default();
        Some(Stamping { cells, rule, generation, placement, mode, generations, erases })
    }
}
