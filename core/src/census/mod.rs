//! Splits a universe into objects and counts them by apgcode, as Catagolue does.
//!
//! Cells whose trails over some generations have no neighbour in common cannot affect each other in that time. Each
//! such cluster is run alone. If it repeats, it is split into the parts that do without each other. `bulk` does this
//! for four generations everywhere, and `leftovers` for longer where that was not enough.

mod bitmap;
mod budget;
mod bulk;
mod escape;
mod find;
mod flood;
mod grid;
mod leftovers;
mod names;
mod object;
mod parallel;
mod rarity;
mod separation;
mod stepper;
mod tally;
#[cfg(test)]
mod tests;
mod trace;
mod trail;

use std::sync::Arc;

use rustc_hash::FxHashSet;

pub(crate) use self::bitmap::{Bitmap, set_bits};
pub(crate) use self::escape::Course;
pub use self::escape::all_escape;
pub use self::find::{Copies, find};
pub(crate) use self::flood::Flood;
pub(crate) use self::grid::Grid;
pub use self::names::name_of;
pub use self::object::Sighting;
pub(crate) use self::object::{Classifier, Object};
pub(crate) use self::parallel::share;
pub use self::rarity::Rarity;
pub(crate) use self::stepper::Stepper;
pub use self::trace::Trace;
use crate::engine::DEFAULT_CPU_MEMORY;
use crate::life::{Cells, EngineError, Pattern, Point};
use crate::progress::Progress;
use crate::text::grouped;

/// The objects of one generation.
#[derive(Clone, Debug)]
pub struct Census {
    generation: u64,
    objects: Vec<ObjectCount>,
    unsettled_cells: u64,
}

/// One kind of object in a [`Census`], in any phase and orientation.
#[derive(Clone, Debug)]
pub struct ObjectCount {
    example: Arc<Object>,
    count: u64,
    /// The first few, row by row.
    #[doc(hidden)]
    pub sightings: Vec<Sighting>,
}

/// Which objects' places are kept.
pub enum Places {
    /// The first so many of each kind.
    First(usize),
    /// As many of one apgcode, and none of the others.
    Of(String, usize),
    Spaceships,
}

impl Places {
    /// What the command line and the library give.
    pub const FEW: Self = Self::First(10);

    fn most(&self, object: &Object) -> usize {
        match self {
            Self::First(most) => *most,
            Self::Of(apgcode, most) if *apgcode == object.kind.apgcode => *most,
            Self::Spaceships if object.displacement != [0, 0] => usize::MAX,
            _ => 0,
        }
    }
}

/// Counts the still lifes, oscillators and spaceships of a pattern, on all cores.
///
/// It fails with [`EngineError::Unsupported`] unless the rule has the nearest neighbours, and two states or those of
/// Generations. It fails with [`EngineError::TooLarge`] if it would take over 2 GiB.
///
/// ```
/// let bi_block = lifescope_core::Pattern::from_bytes("x = 5, y = 2\n2ob2o$2ob2o!")?;
/// let census = lifescope_core::census(&bi_block)?;
/// let blocks = &census.objects()[0];
/// assert_eq!((blocks.apgcode(), blocks.name(), blocks.count()), ("xs4_33", Some("block"), 2));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn census(pattern: &Pattern) -> Result<Census, EngineError> {
    Census::take(pattern, &Places::FEW, DEFAULT_CPU_MEMORY, &Progress::default())
}

impl Census {
    /// It holds at most about `memory` bytes beside the cells.
    #[doc(hidden)]
    pub fn take(pattern: &Pattern, places: &Places, memory: u64, progress: &Progress) -> Result<Self, EngineError> {
        let grid = Grid::new(pattern, memory)?;
        let first = bulk::count(&grid, places, &FxHashSet::default(), progress, [0, 50])?;
        Self::complete(&grid, places, first, progress)
    }

    /// A quicker census, for a pattern that is known to be growing. It finds no period over 64.
    pub(crate) fn beside_growth(
        pattern: &Pattern,
        places: &Places,
        memory: u64,
        progress: &Progress,
    ) -> Result<Self, EngineError> {
        let mut grid = Grid::new(pattern, memory)?;
        grid.is_hurried = true;
        let first = bulk::count(&grid, places, &FxHashSet::default(), progress, [0, 50])?;
        Self::complete(&grid, places, first, progress)
    }

    /// None if anything has not settled, which is then soon seen.
    #[doc(hidden)]
    pub fn if_settled(
        pattern: &Pattern,
        places: &Places,
        memory: u64,
        progress: &Progress,
    ) -> Result<Option<Self>, EngineError> {
        let grid = Grid::new(pattern, memory)?;
        let first = bulk::count(&grid, places, &FxHashSet::default(), progress, [0, 50])?;
        if leftovers::some_are_restless(&grid, &first.1, progress) {
            return Ok(None);
        }
        Ok(Some(Self::complete(&grid, places, first, progress)?).filter(|census| census.unsettled_cells == 0))
    }

    /// Why no census of the pattern can be taken, if so.
    #[doc(hidden)]
    pub fn check(pattern: &Pattern) -> Result<(), EngineError> {
        Grid::new(pattern, 0).map(drop)
    }

    fn complete<'a>(
        grid: &Grid,
        places: &'a Places,
        (mut tally, rest): (tally::Tally<'a>, bulk::Rest),
        progress: &Progress,
    ) -> Result<Self, EngineError> {
        let (objects, claimed) = leftovers::objects(grid, &rest, progress)?;
        // The blocks of a shuttle have been counted as blocks.
        if !claimed.iter().all(|&cell| rest.holds(cell)) {
            tally = bulk::count(grid, places, &claimed, progress, [98, 100])?.0;
        }
        objects.into_iter().for_each(|object| tally.add(object));
        let unsettled_cells = u64::try_from(grid.cells.population()).unwrap_or(u64::MAX) - tally.cells;
        Ok(Self { generation: grid.generation, objects: tally.finish(), unsettled_cells })
    }

    /// The generation that was counted.
    pub fn generation(&self) -> u64 {
        self.generation
    }

    /// Each kind of object, commonest first.
    pub fn objects(&self) -> &[ObjectCount] {
        &self.objects
    }

    /// The live cells that belong to no object.
    pub fn unsettled_cells(&self) -> u64 {
        self.unsettled_cells
    }

    #[doc(hidden)]
    pub fn total(&self) -> u64 {
        self.objects.iter().map(ObjectCount::count).sum()
    }

    /// Such as "2 × block, glider, 5 unsettled cells", with at most `most` kinds.
    #[doc(hidden)]
    pub fn list(&self, most: usize) -> String {
        let entry = |kind: &ObjectCount| match kind.count {
            1 => kind.label().to_owned(),
            count => format!("{} × {}", grouped(&count), kind.label()),
        };
        let some = |count: u64, what: &str| {
            (count > 0).then(|| format!("{} {what}{}", grouped(&count), if count == 1 { "" } else { "s" }))
        };
        let ends = [
            some(self.objects.len().saturating_sub(most) as u64, "more kind"),
            some(self.unsettled_cells, "unsettled cell"),
        ];
        Vec::from_iter(self.objects.iter().take(most).map(entry).chain(ends.into_iter().flatten())).join(", ")
    }

    #[doc(hidden)]
    pub fn write_csv(&self, out: &mut dyn std::io::Write) -> std::io::Result<()> {
        writeln!(out, "apgcode,name,period,count,x,y")?;
        self.objects.iter().try_for_each(|kind| {
            let first = kind.places().next().map_or(",".into(), |Point { x, y }| format!("{x},{y}"));
            writeln!(out, "{},{},{},{},{first}", kind.apgcode(), kind.name().unwrap_or(""), kind.period(), kind.count)
        })
    }
}

impl ObjectCount {
    /// Catagolue's code for it, such as `xq4_153`.
    pub fn apgcode(&self) -> &str {
        &self.example.kind.apgcode
    }

    /// Its usual name, if it is well known.
    pub fn name(&self) -> Option<&str> {
        name_of(self.apgcode())
    }

    /// The generations after which it has the same shape again; 1 for a still life.
    pub fn period(&self) -> u64 {
        self.example.kind.period
    }

    /// How many there are.
    pub fn count(&self) -> u64 {
        self.count
    }

    /// The top left corners of up to ten, row by row.
    pub fn places(&self) -> impl Iterator<Item = Point> {
        self.sightings.iter().map(|sighting| sighting.corner)
    }

    #[doc(hidden)]
    pub fn label(&self) -> &str {
        self.name().unwrap_or(self.apgcode())
    }

    #[doc(hidden)]
    pub fn picture(&self) -> &Cells {
        &self.example.kind.picture
    }

    #[doc(hidden)]
    pub fn is_spaceship(&self) -> bool {
        self.example.displacement != [0, 0]
    }
}
