//! Rings around the copies of an object or of the selection.

use lifescope_core::camera::{Camera, Pixel, Position};
use lifescope_core::census::{Copies, ObjectCount, Sighting};
use lifescope_core::life::{Rect, Topology};
use rustc_hash::FxHashSet;

/// Any more would take a frame too long to look through.
pub const MOST_MARKS: usize = 1_000_000;

pub struct Marks {
    pub label: String,
    /// There may be more than are marked.
    pub count: u128,
    /// The one that was last flown to.
    pub current: Option<usize>,
    /// The marked places, row by row.
    places: Places,
}

enum Places {
    /// Objects as they were at a generation, on a grid.
    Objects(Vec<Sighting>, u64, Topology),
    Copies(Vec<Rect>),
}

pub struct Ring {
    pub middle: Pixel,
    /// In pixels. It is as small as the object, however small that is.
    pub radius: f64,
    pub is_current: bool,
}

impl Marks {
    pub fn of_kind(kind: &ObjectCount, generation: u64, topology: Topology) -> Self {
        let places = Places::Objects(kind.sightings.clone(), generation, topology);
        Self { label: kind.label().into(), count: kind.count().into(), current: None, places }
    }

    pub fn of_copies(Copies { count, areas }: Copies) -> Self {
        Self { label: "Copies of the selection".into(), count, current: None, places: Places::Copies(areas) }
    }

    pub fn marked(&self) -> usize {
        match &self.places {
            Places::Objects(sightings, ..) => sightings.len(),
            Places::Copies(areas) => areas.len(),
        }
    }

    /// The current one, or else the first, if these are objects of a census.
    pub fn sighting(&self) -> Option<&Sighting> {
        if let Places::Objects(sightings, ..) = &self.places { sightings.get(self.current.unwrap_or(0)) } else { None }
    }

    pub fn apgcode(&self) -> Option<&str> {
        self.sighting().map(|sighting| sighting.object.kind.apgcode.as_str())
    }

    /// Spaceships are taken to have flown on.
    fn area(&self, index: usize, generation: u64) -> Option<Rect> {
        match &self.places {
            Places::Copies(areas) => areas.get(index).copied(),
            Places::Objects(sightings, since, topology) => {
                let sighting = sightings.get(index)?;
                if sighting.object.displacement == [0, 0] {
                    return Some(sighting.reach());
                }
                let periods =
                    (i128::from(generation) - i128::from(*since)).div_euclid(sighting.object.kind.period.into());
                Some(Sighting { corner: sighting.corner_after(periods, *topology)?, ..sighting.clone() }.reach())
            }
        }
    }

    /// Goes on to the next or the previous, round and round, and says where it is.
    pub(super) fn step(&mut self, forwards: bool, generation: u64) -> Option<Rect> {
        let (count, last) = (self.marked(), self.marked().checked_sub(1)?);
        let next = |current: usize| (current + if forwards { 1 } else { last }) % count;
        self.current = Some(self.current.map_or(if forwards { 0 } else { last }, next));
        self.area(self.current?, generation)
    }

    /// Those in view. Of several in a square of `spacing` pixels, one stands for all.
    pub fn rings(&self, camera: &Camera, generation: u64, spacing: f64) -> Vec<Ring> {
        let (visible, mut taken) = (camera.visible(), FxHashSet::default());
        let ring = |index: usize| {
            let area = self.area(index, generation).filter(|area| area.grown(2).intersection(&visible).is_some())?;
            let middle = camera.pixel_of(Position::middle_of(area));
            let radius = ((area.width() as f64).hypot(area.height() as f64) / 2.0 + 1.0) * camera.zoom;
            let is_alone = taken.insert(middle.0.map(|pixel| (pixel / spacing) as i32));
            is_alone.then_some(Ring { middle, radius, is_current: self.current == Some(index) })
        };
        self.current.into_iter().chain(0..self.marked()).filter_map(ring).collect()
    }
}
