//! What is kept between runs: settings, the user's themes, and autosaves.

mod autosave;
mod record;
mod settings;
mod slot;
#[cfg(test)]
mod tests;
mod writer;

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, Sender};
use std::thread::JoinHandle;
use std::{env, fs};

pub use autosave::Autosaves;
pub use settings::{Setting, Settings};
pub use slot::Orphan;
use writer::{Job, Writer};

use super::Severity;
use super::inbox::Post;
use crate::view::{Style, Theme};

const SETTINGS_FILE: &str = "settings.toml";

#[derive(Clone)]
struct Folders {
    config: PathBuf,
    autosaves: PathBuf,
}

pub struct Store {
    folders: Option<Folders>,
    settings: Settings,
    themes: Vec<Arc<Theme>>,
    /// What went wrong in reading, to be told once there is a viewer.
    problems: Vec<String>,
    writer: Option<(Sender<Job>, JoinHandle<()>)>,
}

impl Store {
    /// In the platform's folders, or all in `LIFESCOPE_CONFIG_DIR` if that is set.
    pub fn standard() -> Self {
        if let Some(folder) = env::var_os("LIFESCOPE_CONFIG_DIR").filter(|folder| !folder.is_empty()) {
            return Self::in_folder(Path::new(&folder));
        }
        dirs::config_dir().zip(dirs::data_local_dir()).map_or_else(Self::none, |(config, data)| {
            Self::open(Folders { config: config.join("lifescope"), autosaves: data.join("lifescope").join("autosave") })
        })
    }

    pub fn in_folder(folder: &Path) -> Self {
        Self::open(Folders { config: folder.to_owned(), autosaves: folder.join("autosave") })
    }

    /// The defaults, with nothing read or written.
    pub fn none() -> Self {
        let themes = Theme::built_in().to_vec();
        Self { folders: None, settings: Settings::default(), themes, problems: Vec::new(), writer: None }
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
                    theme.name = crate::text::excerpt(&theme.name, 40);
                    self.themes.retain(|old| old.name != theme.name);
                    self.themes.push(Arc::new(theme));
                }
                Err(cause) => self.problems.push(format!("Skipped the theme {}: {cause}.", path.display())),
            }
        }
    }

    /// Starts the thread that writes.
    pub(super) fn start(&mut self, post: &Post) {
        self.problems.drain(..).for_each(|problem| post.notice(Severity::Warning, problem));
        if let Some(folders) = self.folders.clone() {
            let ((jobs, receiver), writer) = (mpsc::channel(), Writer::new(folders, post.clone()));
            self.writer = post.spawn("store", move || writer.run(&receiver)).map(|thread| (jobs, thread));
        }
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

    pub(super) fn themes(&self) -> &[Arc<Theme>] {
        &self.themes
    }

    pub(super) fn style(&self) -> Style {
        let Settings { theme, colour_mode, grid_lines, true_colours, .. } = &self.settings;
        let theme = self.themes.iter().find(|known| known.name.eq_ignore_ascii_case(theme)).cloned();
        let theme = theme.unwrap_or_else(|| Style::default().theme);
        Style { theme, mode: *colour_mode, grid_lines: *grid_lines, true_colours: *true_colours }
    }

    pub(super) fn autosaves(&self) -> Autosaves {
        let parts = self.folders.as_ref().zip(self.writer.as_ref());
        Autosaves::new(parts.map(|(folders, (jobs, _))| (folders.autosaves.clone(), jobs.clone())))
    }
}

impl Drop for Store {
    fn drop(&mut self) {
        if let Some((jobs, thread)) = self.writer.take() {
            let _ = jobs.send(Job::Finish);
            let _ = thread.join();
        }
    }
}

/// Renames something that cannot be read, so that it is neither lost nor met again. Says what became of it.
fn set_aside(path: &Path) -> String {
    let names = (1..1000).map(|number| path.with_added_extension(format!("damaged-{number}")));
    match names.into_iter().find(|name| !name.exists()).filter(|name| fs::rename(path, name).is_ok()) {
        Some(name) => format!("It has been set aside as {}.", super::opening::file_name(&name)),
        None => "It could not be set aside.".into(),
    }
}
