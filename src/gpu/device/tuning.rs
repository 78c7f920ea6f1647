//! The kernel shapes that suit an adapter and those that fail on it, remembered for that adapter and driver.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use lifescope_core::atomic_file;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use super::{Class, Gpu, Shape, Tuning};

const VERSION: u32 = 1;

/// A race may have been disturbed, so its result is kept for only so long.
const DAYS_KEPT: u64 = 14;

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
    /// The shapes that have given wrong cells on each adapter.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    failed: BTreeMap<String, Vec<Shape>>,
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

    fn update(path: &Path, change: impl FnOnce(&mut Self)) -> std::io::Result<()> {
        let mut stored = Self { version: VERSION, ..Self::read(path) };
        change(&mut stored);
        let text = toml::to_string(&stored).map_err(std::io::Error::other)?;
        path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
        atomic_file::write(path, |file| file.write_all(text.as_bytes()))
    }
}

#[derive(Default)]
pub(super) struct Tuner {
    winners: Mutex<Option<Winners>>,
    failed: Mutex<Vec<Shape>>,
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

    /// What is stored is about the adapter as it really is, so a pretend card has no file.
    fn tuning_file(&self) -> Option<PathBuf> {
        Remembered::path().filter(|_| self.pretend_card.is_none())
    }

    /// If the file cannot be written, this process still knows.
    fn remember(&self, change: impl FnOnce(&mut Remembered)) {
        self.tuning_file().and_then(|path| Remembered::update(&path, change).ok());
    }

    pub(super) fn recall_tuning(&self) {
        let mut stored = self.tuning_file().map(|path| Remembered::read(&path)).unwrap_or_default();
        let winners = stored.adapters.remove(&self.identity());
        *self.tuner.winners.lock() =
            winners.filter(|winners| winners.tuning.is_among(Tuning::candidates(self.class())));
        *self.tuner.failed.lock() = stored.failed.remove(&self.identity()).unwrap_or_default();
    }

    /// The shapes that are never used with this adapter and driver.
    pub fn failed_shapes(&self) -> Vec<Shape> {
        self.tuner.failed.lock().clone()
    }

    pub fn has_failed(&self, shape: Shape) -> bool {
        self.tuner.failed.lock().contains(&shape)
    }

    pub fn note_failure(&self, shape: Shape) {
        if !self.has_failed(shape) {
            self.tuner.failed.lock().push(shape);
            self.remember(|stored| stored.failed.entry(self.identity()).or_default().push(shape));
        }
    }

    /// The latest winners, or else a guess. A shape that has failed gives way to the first that has not.
    pub fn tuning(&self) -> Tuning {
        let tuning = self.tuner.winners.lock().map_or_else(|| self.guessed_tuning(), |winners| winners.tuning);
        let sound = |shape: Shape| {
            let mut shapes = [shape].into_iter().chain(Tuning::candidates(self.class()).iter().copied());
            shapes.find(|&shape| !self.has_failed(shape)).unwrap_or(shape)
        };
        Tuning { small: sound(tuning.small), huge: sound(tuning.huge), ..tuning }
    }

    pub(in crate::gpu) fn guessed_tuning(&self) -> Tuning {
        match self.class() {
            Class::Card if self.is_discrete() => Tuning::LARGE_CARD,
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
            && !self.is_hollow()
            && !std::mem::replace(&mut *has_raced, true)
            && let Some(winners) = race().map(|tuning| Winners { tuning, day: today() })
        {
            *self.tuner.winners.lock() = Some(winners);
            self.remember(|stored| _ = stored.adapters.insert(self.identity(), winners));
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
        Remembered::update(&path, |stored| _ = stored.adapters.insert("other".into(), new)).unwrap();
        Remembered::update(&path, |stored| _ = stored.failed.insert("card".into(), vec![Shape::TEAM])).unwrap();
        let Remembered { adapters, failed, .. } = Remembered::read(&path);
        let stored = Tuning { invocations: 32_768, ..Tuning::SMALL_CARD };
        assert_eq!((adapters["card"].tuning, adapters["other"]), (stored, new));
        assert_eq!(failed["card"], [Shape::TEAM]);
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
