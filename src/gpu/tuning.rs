//! Times a few kernel shapes on the adapter, and remembers the winners for that adapter and driver.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::kernel::Shape;
use super::{Gpu, Grid};
use crate::atomic_file;
use crate::life::{EngineError, Rule, Soup, Topology};

const VERSION: u32 = 1;

/// A shape must be this much faster than the one before it to win, since timings are noisy.
const MARGIN: f64 = 1.1;

/// Timing stops after this long, and the best so far wins.
const TIME_LIMIT: Duration = Duration::from_millis(400);

/// A multiple of every candidate's depth.
const GENERATIONS: u64 = 48;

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
    pub fn tune_once(&self) -> Tuning {
        *self.tuned.get_or_init(|| {
            let Ok(tuning) = self.race_shapes() else { return self.tuning() };
            if let Some(path) = Remembered::path() {
                Remembered::add(&path, self.identity(), tuning).ok();
            }
            tuning
        })
    }

    fn race_shapes(&self) -> Result<Tuning, EngineError> {
        let (guess, spare) = (self.tuning(), self.spare_device()?);
        let field = |first: Shape, others: &[Shape], invocations: u32| {
            let others = others.iter().copied().filter(|&shape| shape != first);
            [first].into_iter().chain(others).map(|shape| Tuning::uniform(shape, invocations)).collect::<Vec<_>>()
        };
        if self.is_software() {
            return self.race(&spare, 2048, &field(guess.huge, &SOFTWARE_SHAPES, guess.invocations));
        }
        let mut small = field(guess.small, &CARD_SHAPES, guess.invocations);
        small.extend(field(guess.small, &CARD_SHAPES, guess.invocations / 4));
        let small = self.race(&spare, 4096, &small)?;
        let huge = self.race(&spare, 16_384, &field(guess.huge, &CARD_SHAPES, small.invocations))?;
        Ok(Tuning { huge: huge.huge, ..small })
    }

    /// Runs on a spare device, with this one held back for each timing so that it does not disturb it.
    fn race(&self, spare: &Arc<Self>, side: u32, field: &[Tuning]) -> Result<Tuning, EngineError> {
        let rule = Rule::default().with_topology(Topology::torus(side, side));
        let mut grid = Grid::of_soup(spare, &Soup::new(side, side, 0.5, 1), &rule, spare.default_memory())?;
        let mut run = |tuning: Tuning, generations: u64| {
            grid.force(tuning);
            let began = Instant::now();
            grid.work(generations, Duration::MAX)?;
            grid.finish().map(|()| began.elapsed())
        };
        field.iter().try_for_each(|&tuning| run(tuning, tuning.small.depth.into()).map(drop))?;
        let (mut best, began) = (vec![Duration::MAX; field.len()], Instant::now());
        for index in (0..3).flat_map(|_| 0..field.len()).take_while(|_| began.elapsed() < TIME_LIMIT) {
            best[index] = best[index].min(self.exclusively(|| run(field[index], GENERATIONS))?);
        }
        let beats = |index: usize, winner: usize| best[index].as_secs_f64() * MARGIN < best[winner].as_secs_f64();
        Ok(field[(0..field.len()).fold(0, |winner, index| if beats(index, winner) { index } else { winner })])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_version_1_file_opens_and_keeps_other_adapters() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("tuning.toml");
        std::fs::write(&path, include_str!("../../tests/fixtures/tuning-v1.toml")).unwrap();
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

    #[test]
    fn a_race_is_won_by_one_of_its_field() {
        let (gpu, field) =
            (Gpu::for_tests(), [16, 4096].map(|invocations| Tuning::uniform(CARD_SHAPES[1], invocations)));
        assert!(field.contains(&gpu.race(&gpu.spare_device().unwrap(), 512, &field).unwrap()));
    }
}
