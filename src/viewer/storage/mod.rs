//! What is kept between runs: settings, the user's themes, and autosaves.

mod autosave;
mod last_tabs;
mod paths;
mod record;
mod settings;
mod slot;
#[cfg(test)]
mod tests;
mod trust;
mod writer;

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::JoinHandle;

pub use autosave::Autosaves;
pub use last_tabs::LastTab;
use lifescope_core::folders;
pub use settings::{GraphScale, KeyNames, KeyPreset, LONGEST_PREVIEW, Setting, Settings};
pub use slot::Orphan;
pub use trust::{Fingerprint, Trust};
use writer::{Health, Job, Writer};

use self::paths::{Folders, SETTINGS_FILE, set_aside};
use super::channel::{Wake, channel, spawn};
use super::notices::{Cause, Notices};
use crate::theme::{Style, Theme};

pub struct Storage {
    folders: Option<Folders>,
    settings: Settings,
    themes: Vec<Arc<Theme>>,
    /// What went wrong in reading, and then in writing.
    problems: Vec<String>,
    failures: Option<Receiver<Health>>,
    writer: Option<(Sender<Job>, JoinHandle<()>)>,
}

impl Storage {
    /// In the platform's folders, or all in `LIFESCOPE_CONFIG_DIR` if that is set.
    pub fn standard() -> Self {
        if let Some(folder) = folders::chosen() {
            return Self::in_folder(&folder);
        }
        folders::config().zip(dirs::data_local_dir()).map_or_else(Self::none, |(config, data)| {
            Self::open(Folders { config, autosaves: data.join("lifescope").join("autosave") })
        })
    }

    /// The interpreter that the settings name. It changes no file, not even one that is damaged.
    pub fn named_python() -> Option<PathBuf> {
        let text = fs::read_to_string(lifescope_core::folders::config()?.join(SETTINGS_FILE)).ok()?;
        Settings::parse(&text).ok()?.python
    }

    pub fn in_folder(folder: &Path) -> Self {
        Self::open(Folders { config: folder.to_owned(), autosaves: folder.join("autosave") })
    }

    /// The defaults, with nothing read or written.
    pub fn none() -> Self {
        let themes = Theme::built_in().to_vec();
        Self {
            folders: None,
            settings: Settings::default(),
            themes,
            problems: Vec::new(),
            failures: None,
            writer: None,
        }
    }

    fn open(folders: Folders) -> Self {
        let mut store = Self::none();
        store.read_settings(&folders.config.join(SETTINGS_FILE));
        store.read_themes(&folders.config.join("themes"));
        store.folders = Some(folders);
        store
    }

    fn read_settings(&mut self, path: &Path) {
        let parsed = match fs::read_to_string(path) {
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => return,
            text => text.map_err(|error| error.to_string()).and_then(|text| Settings::parse(&text)),
        };
        match parsed {
            Ok(settings) => self.settings = settings,
            Err(cause) => {
                let fate = set_aside(path);
                self.problems.push(format!("Using the default settings. {}: {cause}. {fate}", path.display()));
            }
        }
    }

    fn read_themes(&mut self, folder: &Path) {
        let mut paths: Vec<_> =
            fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
        paths.retain(|path| path.extension().is_some_and(|suffix| suffix == "toml") && path.is_file());
        paths.sort();
        for path in paths {
            match fs::read_to_string(&path).map_err(|error| error.to_string()).and_then(|text| Theme::parse(&text)) {
                Ok(mut theme) => {
                    theme.name = lifescope_core::text::excerpt(&theme.name, 40);
                    self.themes.retain(|old| old.name != theme.name);
                    self.themes.push(Arc::new(theme));
                }
                Err(cause) => self.problems.push(format!("Skipped the theme {}: {cause}.", path.display())),
            }
        }
    }

    /// Starts the thread that writes.
    pub(super) fn start(&mut self, wake: &Wake) {
        let Some(folders) = self.folders.clone() else { return };
        let ((jobs, receiver), (outbox, failures)) = (mpsc::channel(), channel(wake));
        let writer = Writer::new(folders, outbox.clone());
        let thread = spawn("store", move || writer.run(&receiver)).map_err(|error| outbox.send(("store", Some(error))));
        (self.writer, self.failures) = (thread.ok().map(|thread| (jobs, thread)), Some(failures));
    }

    pub(super) fn tell_problems(&mut self, notices: &mut Notices) {
        self.problems.drain(..).for_each(|text| notices.warning(&text));
        for (what, failure) in self.failures.iter().flat_map(Receiver::try_iter) {
            notices.resolve(|cause| cause == Cause::Storage(what));
            failure.iter().for_each(|text| notices.error(Cause::Storage(what), text));
        }
    }

    /// Where the user's own stamps are kept.
    pub fn stamps_folder(&self) -> Option<std::path::PathBuf> {
        Some(self.folders.as_ref()?.config.join("stamps"))
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    pub(super) fn change(&mut self, change: impl FnOnce(&mut Settings)) {
        let before = self.settings.clone();
        change(&mut self.settings);
        if let Some((jobs, _)) = self.writer.as_ref().filter(|_| self.settings != before) {
            let _ = jobs.send(Job::Settings(Box::new(self.settings.clone())));
        }
    }

    pub(super) fn rules_folder(&self) -> Option<PathBuf> {
        self.folders.as_ref().map(|own| folders::rules(&own.config))
    }

    pub(super) fn themes(&self) -> &[Arc<Theme>] {
        &self.themes
    }

    pub(super) fn style(&self) -> Style {
        let Settings { theme, colour_mode, grid_lines, true_colours, icons, brightness, .. } = &self.settings;
        let theme = self.themes.iter().find(|known| known.name.eq_ignore_ascii_case(theme)).cloned();
        let theme = theme.unwrap_or_else(|| Style::default().theme);
        Style {
            theme,
            mode: *colour_mode,
            grid_lines: *grid_lines,
            true_colours: *true_colours,
            icons: *icons,
            brightness: *brightness,
        }
    }

    pub(super) fn autosaves(&self) -> Autosaves {
        let parts = self.folders.as_ref().zip(self.writer.as_ref());
        Autosaves::new(parts.map(|(folders, (jobs, _))| (folders.autosaves.clone(), jobs.clone())))
    }
}

impl Drop for Storage {
    fn drop(&mut self) {
        if let Some((jobs, thread)) = self.writer.take() {
            let _ = jobs.send(Job::Finish);
            let _ = thread.join();
        }
    }
}
