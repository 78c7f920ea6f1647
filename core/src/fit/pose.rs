//! A stamp in one orientation and phase, and what it does when it is alone.

use rustc_hash::FxHashSet;

use crate::census::{Bitmap, Grid};
use crate::life::{Cells, EngineError, Pattern, Point, Rect, Symmetry};
use crate::session::Placement;

/// A stamp that takes longer to repeat is tried only in the phase that it is in.
const LONGEST_PERIOD: u64 = 128;
/// Two cells that are further apart than this have no neighbour in common.
pub const INFLUENCE: i64 = 2;

pub struct Pose {
    pub placement: Placement,
    /// The generations that the stamp has been advanced by.
    pub phase: u64,
    /// How far it moves in a period. None if it does not repeat, and then only its first generation is known.
    displacement: Option<[i64; 2]>,
    /// Each generation of a period, with the cells that it has an influence on.
    generations: Vec<(Bitmap, Bitmap)>,
    /// All that it ever has an influence on, if it stays in one place.
    pub envelope: Bitmap,
}

impl Pose {
    /// Each that has a shape of its own. The one that is held comes first.
    pub fn all(stamp: &Cells, held: &Placement, pattern: &Pattern, grid: &Grid) -> Result<Vec<Self>, EngineError> {
        let (Grid { stepper, generation, .. }, Some(first)) = (grid, Bitmap::of_states(stamp)) else {
            return Ok(Vec::new());
        };
        let period = stepper.repeat(&first, *generation, LONGEST_PERIOD).map_or(1, |(period, _)| period);
        let (mut poses, mut shapes) = (Vec::new(), FxHashSet::default());
        for (phase, cells) in (0..period).zip(stepper.phases(first, *generation)).step_by(stepper.cycle() as usize) {
            for placement in Symmetry::ALL.into_iter().filter_map(|turn| held.then(turn, [0, 0])) {
                let turned = Bitmap::of_states(&placement.cells(&cells.cells(), &pattern.rule)?);
                let turned = turned.filter(|turned| shapes.insert(turned.clone().moved_to(Point::default())));
                poses.extend(turned.map(|turned| Self::new(turned, placement, phase, grid)));
            }
        }
        Ok(poses)
    }

    fn new(cells: Bitmap, placement: Placement, phase: u64, Grid { stepper, generation, .. }: &Grid) -> Self {
        let (period, displacement) = stepper.repeat(&cells, *generation, LONGEST_PERIOD).unzip();
        let with_halo = |cells: Bitmap| (cells.clone(), cells.spread(INFLUENCE));
        let mut area: Rect = cells.area;
        let generations =
            Vec::from_iter(stepper.phases(cells, *generation).take(period.unwrap_or(1) as usize).map(with_halo));
        generations.iter().for_each(|(_, halo)| area = area.union(&halo.area));
        let mut envelope = Bitmap::empty(area);
        generations.iter().for_each(|(_, halo)| envelope.add(halo));
        Self { placement, phase, displacement, generations, envelope }
    }

    pub fn repeats(&self) -> bool {
        self.displacement.is_some()
    }

    pub fn is_stationary(&self) -> bool {
        self.displacement == Some([0, 0])
    }

    /// Its cells at a time, if it has been moved by `shift` and left alone.
    pub fn cells(&self, time: u64, shift: [i64; 2]) -> Bitmap {
        let ((cells, _), shift) = self.generation(time, shift);
        cells.clone().moved_to(cells.area.top_left().moved(shift))
    }

    /// Whether it then has an influence on any of some other cells.
    pub fn is_near(&self, time: u64, shift: [i64; 2], others: &Bitmap) -> bool {
        let ((_, halo), shift) = self.generation(time, shift);
        halo.meets(shift, others)
    }

    /// With how far that must be moved.
    fn generation(&self, time: u64, shift: [i64; 2]) -> (&(Bitmap, Bitmap), [i64; 2]) {
        let (period, displacement) = (self.generations.len() as u64, self.displacement.unwrap_or_default());
        let shift = [0, 1].map(|axis| shift[axis] + displacement[axis] * (time / period) as i64);
        (&self.generations[(time % period) as usize], shift)
    }
}
