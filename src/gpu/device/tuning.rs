//! The kernel shapes that suit an adapter, remembered for that adapter and driver.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::Gpu;
use crate::atomic_file;

const VERSION: u32 = 1;

/// How the work of a pass is cut up. Every shape gives the same cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Shape {
    /// Cells across a strip: 128 or 256.
    pub width: u32,
    /// Generations a pass: 1, or an even number up to 16.
    pub depth: u32,
    /// Rows in one turn of the kernel's loop: 2, 4 or 8.
    pub turn_rows: u32,
}

impl Shape {
    pub const fn new(width: u32, depth: u32, turn_rows: u32) -> Self {
        Self { width, depth, turn_rows }
    }
}

impl std::fmt::Display for Shape {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{}x{}x{}", self.width, self.depth, self.turn_rows)
    }
}

/// None of these spills, or needs more than 128 registers, on a Radeon.
const CARD_SHAPES: [Shape; 3] = [Shape::new(256, 4, 4), Shape::new(128, 4, 4), Shape::new(128, 8, 2)];

/// A software driver pays dearly for each texel, so depth wins until the code outgrows the processor's caches.
const SOFTWARE_SHAPES: [Shape; 2] = [Shape::new(256, 16, 4), Shape::new(256, 8, 4)];

/// How an adapter runs plain Life.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tuning {
    /// For grids too small to fill the adapter with wide strips.
    pub small: Shape,
    pub huge: Shape,
    /// Strips are made shorter until a pass has this many.
    pub invocations: u32,
}

impl Tuning {
    pub const LARGE_CARD: Self = Self { small: CARD_SHAPES[1], huge: CARD_SHAPES[0], invocations: 32_768 };
    const SMALL_CARD: Self = Self { invocations: 8_192, ..Self::LARGE_CARD };
    const SOFTWARE: Self = Self::uniform(SOFTWARE_SHAPES[0], 64);

    pub const fn uniform(shape: Shape, invocations: u32) -> Self {
        Self { small: shape, huge: shape, invocations }
    }

    /// Every shape that plain Life can get, on any adapter.
    pub fn shapes() -> impl Iterator<Item = Shape> + Clone {
        CARD_SHAPES.into_iter().chain(SOFTWARE_SHAPES)
    }

    /// The shapes that are worth racing on this kind of adapter.
    pub fn candidates(is_software: bool) -> &'static [Shape] {
        if is_software { &SOFTWARE_SHAPES } else { &CARD_SHAPES }
    }

    fn is_known(&self) -> bool {
        [self.small, self.huge].iter().all(|shape| Self::shapes().any(|known| known == *shape)) && self.invocations > 0
    }
}

impl std::fmt::Display for Tuning {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{} on small grids, {} on huge ones", self.small, self.huge)
    }
}

#[derive(Default, Serialize, Deserialize)]
struct Remembered {
    version: u32,
    adapters: BTreeMap<String, Tuning>,
}

impl Remembered {
    fn path() -> Option<PathBuf> {
        // Tests must not depend on, or change, what the person who runs them has stored.
        dirs::cache_dir().filter(|_| !cfg!(test)).map(|folder| folder.join("lifescope/tuning.toml"))
    }

    /// This is only a cache, so whatever cannot be used is measured again.
    fn read(path: &Path) -> Self {
        let stored = std::fs::read_to_string(path).ok().and_then(|text| toml::from_str::<Self>(&text).ok());
        let mut stored = stored.filter(|stored| stored.version == VERSION).unwrap_or_default();
        stored.adapters.retain(|_, tuning| tuning.is_known());
        stored
    }

    fn add(path: &Path, adapter: String, tuning: Tuning) -> std::io::Result<()> {
        let mut stored = Self { version: VERSION, ..Self::read(path) };
        stored.adapters.insert(adapter, tuning);
        let text = toml::to_string(&stored).map_err(std::io::Error::other)?;
        path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
        atomic_file::write(path, |file| file.write_all(text.as_bytes()))
    }
}

impl Gpu {
    fn identity(&self) -> String {
        format!("{}, {}, {} {}", self.info.name, self.info.backend, self.info.driver, self.info.driver_info)
    }

    pub(super) fn recall_tuning(&self) {
        if let Some(tuning) =
            Remembered::path().and_then(|path| Remembered::read(&path).adapters.remove(&self.identity()))
        {
            self.tuned.get_or_init(|| tuning);
        }
    }

    /// The winners if they are known, and otherwise a guess for this kind of adapter.
    pub fn tuning(&self) -> Tuning {
        self.tuned.get().copied().unwrap_or(match self.info.device_type {
            wgpu::DeviceType::Cpu => Tuning::SOFTWARE,
            wgpu::DeviceType::DiscreteGpu => Tuning::LARGE_CARD,
            _ => Tuning::SMALL_CARD,
        })
    }

    /// Finds the winners unless they are known. If that fails, the guess stays until the next start.
    pub(in crate::gpu) fn tune_with(&self, race: impl FnOnce() -> Option<Tuning>) -> Tuning {
        *self.tuned.get_or_init(|| {
            let Some(tuning) = race() else { return self.tuning() };
            if let Some(path) = Remembered::path() {
                Remembered::add(&path, self.identity(), tuning).ok();
            }
            tuning
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_version_1_file_opens_and_keeps_other_adapters() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("tuning.toml");
        std::fs::write(&path, include_str!("../../../tests/fixtures/tuning-v1.toml")).unwrap();
        Remembered::add(&path, "other".into(), Tuning::SOFTWARE).unwrap();
        let adapters: Vec<_> = Remembered::read(&path).adapters.into_iter().collect();
        assert_eq!(adapters, [("card".into(), Tuning::LARGE_CARD), ("other".into(), Tuning::SOFTWARE)]);
    }

    #[test]
    fn a_stored_shape_that_no_kernel_has_is_ignored() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("tuning.toml");
        Remembered::add(&path, "card".into(), Tuning::uniform(Shape::new(0, 99, 3), 1)).unwrap();
        assert!(Remembered::read(&path).adapters.is_empty());
    }
}
