//! The kernel shapes that suit an adapter, remembered for that adapter and driver.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use lifescope_core::atomic_file;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use super::Gpu;

const VERSION: u32 = 1;

/// A race may have been disturbed, so its result is kept for only so long.
const DAYS_KEPT: u64 = 14;

/// The kinds of adapter that want different kernels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Card,
    /// lavapipe and llvmpipe, which compile a huge kernel in a second or two.
    Mesa,
    /// Such as SwiftShader and WARP, which may take minutes.
    OtherSoftware,
}

/// How the work of a pass is cut up. Every shape gives the same cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Shape {
    /// Cells across a strip: 128 or 256.
    pub width: u32,
    /// Generations a pass: 1, or an even number up to 16.
    pub depth: u32,
    /// Rows in one turn of the kernel's loop: 2, 4 or 8. In a team, the rows that each lane holds.
    pub turn_rows: u32,
    /// The lanes of the team that steps a strip, or 0 if one invocation walks down it alone.
    #[serde(default)]
    pub lanes: u32,
}

impl Shape {
    pub const fn new(width: u32, depth: u32, turn_rows: u32) -> Self {
        Self { width, depth, turn_rows, lanes: 0 }
    }

    /// Its lanes hold a tile, and 16 more rows above and below.
    pub const TEAM: Self = Self { width: 256, depth: 16, turn_rows: 9, lanes: 32 };

    /// For a table that is matched directly: a whole workgroup steps four rows. See `shaders/table_step.wgsl`.
    pub const TABLE: Self = Self { width: 128, depth: 1, turn_rows: 4, lanes: 256 };

    pub fn is_team(self) -> bool {
        self.lanes > 0 && self != Self::TABLE
    }

    /// The shape that goes with this one, for one generation a pass.
    pub fn single(self) -> Self {
        Self::new(self.width, 1, if self.is_team() { 2 } else { self.turn_rows })
    }
}

impl std::fmt::Display for Shape {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{}x{}x{}", self.width, self.depth, self.turn_rows)?;
        if self.is_team() { write!(formatter, "x{}", self.lanes) } else { Ok(()) }
    }
}

/// None of these spills, or needs more than 128 registers, on a Radeon.
const CARD_SHAPES: [Shape; 4] = [Shape::new(256, 4, 4), Shape::new(128, 4, 4), Shape::new(128, 8, 2), Shape::TEAM];

/// A software driver pays dearly for each texel, so depth wins until the code outgrows the processor's caches.
/// The first compiles in half the time of the second.
const MESA_SHAPES: [Shape; 3] = [Shape::new(256, 16, 2), Shape::new(256, 16, 4), Shape::new(256, 8, 4)];

/// The smallest first.
const OTHER_SOFTWARE_SHAPES: [Shape; 2] = [Shape::new(128, 2, 2), Shape::new(128, 4, 2)];

/// How an adapter runs plain Life.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tuning {
    /// The shape for grids that are too small to fill the adapter with wide strips.
    pub small: Shape,
    pub huge: Shape,
    /// Strips are made shorter until a pass has this many.
    pub invocations: u32,
}

impl Tuning {
    pub const LARGE_CARD: Self = Self { small: CARD_SHAPES[1], huge: CARD_SHAPES[0], invocations: 32_768 };
    const SMALL_CARD: Self = Self { invocations: 8_192, ..Self::LARGE_CARD };
    const MESA: Self = Self::uniform(MESA_SHAPES[0], 64);
    const OTHER_SOFTWARE: Self = Self::uniform(OTHER_SOFTWARE_SHAPES[0], 64);

    pub const fn uniform(shape: Shape, invocations: u32) -> Self {
        Self { small: shape, huge: shape, invocations }
    }

    /// Every shape that plain Life can get, on any adapter.
    #[cfg(test)]
    pub fn shapes() -> impl Iterator<Item = Shape> + Clone {
        CARD_SHAPES.into_iter().chain(MESA_SHAPES).chain(OTHER_SOFTWARE_SHAPES)
    }

    /// The shapes that are worth racing on this kind of adapter.
    pub fn candidates(class: Class) -> &'static [Shape] {
        match class {
            Class::Card => &CARD_SHAPES,
            Class::Mesa => &MESA_SHAPES,
            Class::OtherSoftware => &OTHER_SOFTWARE_SHAPES,
        }
    }

    fn is_among(&self, shapes: &[Shape]) -> bool {
        shapes.contains(&self.small) && shapes.contains(&self.huge) && self.invocations > 0
    }
}

impl std::fmt::Display for Tuning {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{} on small grids, {} on huge ones", self.small, self.huge)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Winners {
    #[serde(flatten)]
    tuning: Tuning,
    /// The day of the race, counted from 1970.
    #[serde(default)]
    day: u64,
}

fn today() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_secs() / 86_400)
}

impl Winners {
    fn are_fresh(&self) -> bool {
        today().abs_diff(self.day) <= DAYS_KEPT
    }
}

#[derive(Default, Serialize, Deserialize)]
struct Remembered {
    version: u32,
    adapters: BTreeMap<String, Winners>,
}

impl Remembered {
    fn path() -> Option<PathBuf> {
        // Tests must not depend on, or change, what the person who runs them has stored.
        dirs::cache_dir().filter(|_| !cfg!(test)).map(|folder| folder.join("lifescope/tuning.toml"))
    }

    /// This is only a cache, so whatever cannot be used is measured again.
    fn read(path: &Path) -> Self {
        let stored = std::fs::read_to_string(path).ok().and_then(|text| toml::from_str::<Self>(&text).ok());
        stored.filter(|stored| stored.version == VERSION).unwrap_or_default()
    }

    fn add(path: &Path, adapter: String, winners: Winners) -> std::io::Result<()> {
        let mut stored = Self { version: VERSION, ..Self::read(path) };
        stored.adapters.insert(adapter, winners);
        let text = toml::to_string(&stored).map_err(std::io::Error::other)?;
        path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
        atomic_file::write(path, |file| file.write_all(text.as_bytes()))
    }
}

#[derive(Default)]
pub(super) struct Tuner {
    winners: Mutex<Option<Winners>>,
    /// Held for as long as a race lasts.
    has_raced: Mutex<bool>,
}

impl Gpu {
    fn identity(&self) -> String {
        format!("{}, {}, {} {}", self.info.name, self.info.backend, self.info.driver, self.info.driver_info)
    }

    pub fn class(&self) -> Class {
        match self.is_software() {
            false => Class::Card,
            true if self.info.name.starts_with("llvmpipe") => Class::Mesa,
            true => Class::OtherSoftware,
        }
    }

    pub(super) fn recall_tuning(&self) {
        let stored = Remembered::path().and_then(|path| Remembered::read(&path).adapters.remove(&self.identity()));
        *self.tuner.winners.lock() = stored.filter(|winners| winners.tuning.is_among(Tuning::candidates(self.class())));
    }

    /// The latest winners, or else a guess.
    pub fn tuning(&self) -> Tuning {
        self.tuner.winners.lock().map_or_else(|| self.guessed_tuning(), |winners| winners.tuning)
    }

    pub(in crate::gpu) fn guessed_tuning(&self) -> Tuning {
        match self.class() {
            Class::Card if self.info.device_type == wgpu::DeviceType::DiscreteGpu => Tuning::LARGE_CARD,
            Class::Card => Tuning::SMALL_CARD,
            Class::Mesa => Tuning::MESA,
            Class::OtherSoftware => Tuning::OTHER_SOFTWARE,
        }
    }

    /// Finds the winners, `afresh` or if none are recent. If that fails, the shapes stay until the next start.
    pub(in crate::gpu) fn tune_with(&self, afresh: bool, race: impl FnOnce() -> Option<Tuning>) -> Tuning {
        let mut has_raced = self.tuner.has_raced.lock();
        let is_due = afresh || !self.tuner.winners.lock().is_some_and(|winners| winners.are_fresh());
        if is_due
            && !std::mem::replace(&mut *has_raced, true)
            && let Some(winners) = race().map(|tuning| Winners { tuning, day: today() })
        {
            *self.tuner.winners.lock() = Some(winners);
            Remembered::path().and_then(|path| Remembered::add(&path, self.identity(), winners).ok());
        }
        self.tuning()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_version_1_file_opens_and_keeps_other_adapters_and_a_result_with_no_day_is_stale() {
        let folder = tempfile::tempdir().unwrap();
        let (path, new) =
            (folder.path().join("tuning.toml"), Winners { tuning: Tuning::uniform(Shape::TEAM, 9), day: today() });
        std::fs::write(&path, include_str!("../../../tests/fixtures/tuning-v1.toml")).unwrap();
        Remembered::add(&path, "other".into(), new).unwrap();
        let adapters = Remembered::read(&path).adapters;
        assert_eq!((adapters["card"].tuning, adapters["other"]), (Tuning::LARGE_CARD, new));
        assert!(new.are_fresh() && !adapters["card"].are_fresh());
        assert!(!Winners { day: today() - DAYS_KEPT - 2, ..new }.are_fresh());
    }

    #[test]
    fn a_stored_shape_that_this_adapter_should_not_get_is_ignored() {
        assert!(Tuning::LARGE_CARD.is_among(Tuning::candidates(Class::Card)));
        assert!(!Tuning::uniform(Shape::new(0, 99, 3), 1).is_among(Tuning::candidates(Class::Card)));
        assert!(!Tuning::MESA.is_among(Tuning::candidates(Class::OtherSoftware)));
    }
}
