//! What every engine does.

mod gpu;
mod lookup;
pub mod memory;
pub mod program;
pub mod soup_card;
pub mod stages;
pub mod sums;
pub mod walker;
pub mod wall_card;

use std::any::Any;
use std::time::Duration;

use num_bigint::BigUint;

pub use self::gpu::{GpuDevice, GpuOpener};
use crate::life::{Cells, Edit, EngineError, Point, Rect, Region, Rule, Samples, Start, StateColours};

/// The budget of the processor's engines when none is given.
pub const DEFAULT_CPU_MEMORY: u64 = 2 << 30;

/// What advances a universe. Every engine gives the same cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum EngineKind {
    /// Whichever is measured to be faster as the run goes on
    #[default]
    Auto,
    /// Tiles on the graphics adapter: best for large areas of chaos, and runs every rule and grid
    Gpu,
    /// HashLife on the CPU: best for engineered patterns, on the unbounded plane
    HashLife,
    /// Tiles on the processor's cores: best for small or thin patterns, and runs every rule and grid
    Cpu,
}

impl std::fmt::Display for EngineKind {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(match self {
            Self::Auto => "auto",
            Self::Gpu => "gpu",
            Self::Cpu => "cpu",
            Self::HashLife => "hashlife",
        })
    }
}

/// The figures of one generation.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Summary {
    pub generation: u64,
    pub population: BigUint,
    pub bounds: Option<Rect>,
    /// After this many generations every cell is the same again, as far as is known yet.
    pub period: Option<u64>,
}

/// The figures of a generation that an engine has passed, a moment ago.
pub struct Recent {
    pub summary: Summary,
    pub fingerprint: u64,
}

/// The cells of a region, ready to be painted.
pub enum Raster {
    Samples(Samples),
    /// They are in the textures of a GPU, in a form that only its painter knows.
    OnDevice(Box<dyn Any + Send>),
}

/// Holds cells and advances them. A call that fails leaves them intact, at an exact generation, unless a graphics
/// device is lost. Cells that are handed in lie inside the rule's grid, in states that it has.
pub trait Engine: Send + Sync {
    fn kind(&self) -> EngineKind;

    /// The name of the graphics adapter that it runs on.
    fn adapter(&self) -> Option<String> {
        None
    }

    fn generation(&self) -> u64;

    /// The memory held.
    fn bytes(&self) -> u64;

    /// About the memory that a copy of every cell would take, or None if the copy shares what repeats.
    fn snapshot_bytes(&self) -> Option<u64>;

    /// Limits the memory from now on. Cells are never given up for it.
    fn set_budget(&mut self, bytes: u64);

    /// Limits the threads that it steps on.
    fn set_threads(&mut self, _threads: usize) {}

    /// How many threads its present work could keep busy.
    fn useful_threads(&self) -> usize {
        1
    }

    /// Replaces the cells and the generation, under the same rule, keeping whatever speeds up a run.
    fn restore(&mut self, start: &Start) -> Result<(), EngineError>;

    /// Changes to a rule with the same states and grid, and says whether it could.
    fn set_rule(&mut self, _rule: &Rule) -> bool {
        false
    }

    /// Advances by at most `generations`, and returns soon after `slice` with how many it did, which may be none.
    /// Unfinished work is kept, so repeated calls always get there.
    fn work(&mut self, generations: u64, slice: Duration) -> Result<u64, EngineError>;

    /// Adds generations after which the cells are known to be the same again.
    fn skip(&mut self, generations: u64);

    /// How many generations the unfinished work will cover, when `generations` are wanted.
    fn generations_in_hand(&self, _generations: u64) -> u64 {
        0
    }

    /// Waits for work that is still running elsewhere.
    fn finish(&mut self) -> Result<(), EngineError> {
        Ok(())
    }

    /// What the user has yet to be told about the run.
    fn take_notice(&mut self) -> Option<String> {
        None
    }

    /// Counts that are a multiple of this run fastest, and let tiles sleep. So does a steady count below it.
    fn stride(&self) -> u64 {
        1
    }

    /// Without the period, which no engine knows.
    fn summary(&mut self) -> Result<Summary, EngineError>;

    /// Almost never the same for different cells. For the same cells it stays the same for a long while.
    fn fingerprint(&mut self) -> Result<u64, EngineError>;

    /// The latest figures that can be had without waiting for a card, which would then stand idle. None if there are
    /// none since the last edit, or if asking for the present ones holds nothing up.
    fn recent(&mut self) -> Result<Option<Recent>, EngineError> {
        Ok(None)
    }

    fn cells(&mut self, within: Rect) -> Result<Cells, EngineError>;

    fn edit(&mut self, edit: &Edit) -> Result<(), EngineError>;

    /// The corner that the squares of a [`Region`] must be counted from.
    fn anchor(&self) -> Point;

    /// With `colours`, each square also gets a blend of those of its cells.
    fn raster(&mut self, region: &Region, colours: Option<&StateColours>) -> Result<Raster, EngineError>;

    /// As [`raster`](Self::raster), without waiting for a card. From afar it may show the [`recent`](Self::recent) cells.
    fn raster_in_haste(&mut self, region: &Region, colours: Option<&StateColours>) -> Result<Raster, EngineError> {
        self.raster(region, colours)
    }

    /// Where most is happening, the busiest first.
    fn busy_places(&mut self) -> Result<Vec<Rect>, EngineError>;
}

/// How many places [`Engine::busy_places`] gives at most.
pub const BUSY_PLACES: usize = 32;

/// Of places with their activity and population, the most active; or the fullest if none is active.
pub fn busiest_first(places: impl Iterator<Item = ((u32, u32), Rect)>) -> Vec<Rect> {
    let mut places = Vec::from_iter(places);
    places.sort_unstable_by_key(|&(score, area)| std::cmp::Reverse((score, area.top_left())));
    let any_is_active = places.first().is_some_and(|&((activity, _), _)| activity > 0);
    let busy = places.into_iter().take_while(|&((activity, _), _)| activity > 0 || !any_is_active);
    busy.take(BUSY_PLACES).map(|(_, area)| area).collect()
}
