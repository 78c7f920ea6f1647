//! The user's choices that outlast the window.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use lifescope_core::life::Rule;
use lifescope_core::session::StampMode;
use serde::{Deserialize, Serialize};

use super::last_tabs::LastTab;
use super::trust::Fingerprint;
use crate::theme::ColourMode;

const VERSION: u32 = 1;
const MOST_RECENT: usize = 12;
pub const LONGEST_PREVIEW: u32 = 1000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum GraphScale {
    #[default]
    Linear,
    /// The population is on a logarithmic scale.
    Log,
    /// The generation is too, so that a power law is a straight line.
    LogLog,
}

/// The keys that commands have unless the user has given them others.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum KeyPreset {
    #[default]
    Lifescope,
    #[serde(alias = "Golly")]
    Golly,
}

/// A command's keys as they are written. One alone needs no brackets.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "expected a key in quotes, or a list of them")]
pub enum KeyNames {
    One(String),
    List(Vec<String>),
}

impl KeyNames {
    pub fn as_slice(&self) -> &[String] {
        match self {
            Self::One(name) => std::slice::from_ref(name),
            Self::List(names) => names,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    version: u32,
    pub theme: String,
    pub colour_mode: ColourMode,
    pub grid_lines: bool,
    pub true_colours: bool,
    pub icons: bool,
    /// The brightness of the view from afar, from -100 to 100.
    pub brightness: i8,
    pub minimap: bool,
    pub magnifier: bool,
    /// The key to the shades, and the notes of a pattern's script.
    pub key: bool,
    pub notes: bool,
    pub pause_when_settled: bool,
    pub reseed_on_death: bool,
    /// Without their grids.
    pub starred_rules: Vec<String>,
    pub stamp_mode: StampMode,
    /// How far ahead the preview under a stamp looks; 0 for none.
    pub preview_generations: u32,
    pub graph_scale: GraphScale,
    /// The window's size, in points.
    pub window_size: [u32; 2],
    /// The names of the open panels.
    pub panels: BTreeSet<String>,
    /// Newest first.
    pub recent: Vec<PathBuf>,
    pub library_folders: Vec<PathBuf>,
    /// Where a file was last written, which is where the next new one is offered.
    pub save_folder: Option<PathBuf>,
    pub key_preset: KeyPreset,
    /// The user's own keys, by the names of their commands.
    pub keys: BTreeMap<String, KeyNames>,
    /// The most memory for undo and rewind.
    pub history_mib: u64,
    pub reopen_tabs: bool,
    /// The interpreter for Python scripts, if it is not the one on the path.
    pub python: Option<PathBuf>,
    pub(in crate::viewer) trusted_scripts: Vec<Fingerprint>,
    /// For each pane of the last window, the place of its tab among those that follow.
    pub(in crate::viewer) last_panes: Vec<usize>,
    pub(in crate::viewer) last_tabs: Vec<LastTab>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Setting {
    /// A theme's name.
    Theme(String),
    ColourMode(ColourMode),
    GridLines(bool),
    TrueColours(bool),
    Icons(bool),
    Brightness(i8),
    PreviewGenerations(u32),
    GraphScale(GraphScale),
    Minimap(bool),
    Magnifier(bool),
    Key(bool),
    Notes(bool),
    ReopenTabs(bool),
    Python(Option<PathBuf>),
    PauseWhenSettled(bool),
    ReseedOnDeath(bool),
    /// A rule, and whether it is starred.
    Star(String, bool),
    WindowSize([u32; 2]),
    /// A panel's name, and whether it is open.
    Panel(String, bool),
    HistoryMib(u64),
    KeyPreset(KeyPreset),
    /// A command's name, and its keys, or None for those of the preset.
    Keys(String, Option<Vec<String>>),
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            version: VERSION,
            theme: crate::theme::Style::default().theme.name.clone(),
            colour_mode: ColourMode::default(),
            grid_lines: true,
            true_colours: false,
            icons: true,
            brightness: 0,
            preview_generations: 120,
            graph_scale: GraphScale::default(),
            minimap: true,
            magnifier: false,
            key: true,
            notes: true,
            pause_when_settled: false,
            reseed_on_death: false,
            starred_rules: Vec::new(),
            stamp_mode: StampMode::default(),
            window_size: [1280, 800],
            panels: BTreeSet::new(),
            recent: Vec::new(),
            library_folders: Vec::new(),
            save_folder: None,
            key_preset: KeyPreset::default(),
            keys: BTreeMap::new(),
            history_mib: 512,
            reopen_tabs: false,
            python: None,
            trusted_scripts: Vec::new(),
            last_panes: Vec::new(),
            last_tabs: Vec::new(),
        }
    }
}

impl Settings {
    pub fn parse(text: &str) -> Result<Self, String> {
        let mut settings: Self = toml::from_str(text).map_err(|error| {
            let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
            format!("line {}: {}", before.matches('\n').count() + 1, error.message())
        })?;
        if settings.version > VERSION {
            return Err(format!("version {} needs a newer lifescope", settings.version));
        }
        settings.set(Setting::WindowSize(settings.window_size));
        settings.set(Setting::Brightness(settings.brightness));
        settings.set(Setting::PreviewGenerations(settings.preview_generations));
        settings.recent.truncate(MOST_RECENT);
        Ok(settings)
    }

    pub fn set(&mut self, setting: Setting) {
        match setting {
            Setting::Theme(name) => self.theme = name,
            Setting::ColourMode(mode) => self.colour_mode = mode,
            Setting::GridLines(on) => self.grid_lines = on,
            Setting::TrueColours(on) => self.true_colours = on,
            Setting::Icons(on) => self.icons = on,
            Setting::Brightness(brightness) => self.brightness = brightness.clamp(-100, 100),
            Setting::PreviewGenerations(count) => self.preview_generations = count.min(LONGEST_PREVIEW),
            Setting::GraphScale(scale) => self.graph_scale = scale,
            Setting::Minimap(on) => self.minimap = on,
            Setting::Magnifier(on) => self.magnifier = on,
            Setting::Key(on) => self.key = on,
            Setting::Notes(on) => self.notes = on,
            Setting::ReopenTabs(on) => self.reopen_tabs = on,
            Setting::Python(path) => self.python = path.as_deref().and_then(storable),
            Setting::PauseWhenSettled(on) => self.pause_when_settled = on,
            Setting::ReseedOnDeath(on) => self.reseed_on_death = on,
            Setting::Star(rule, is_starred) => {
                self.starred_rules.retain(|other| *other != rule);
                self.starred_rules.extend(is_starred.then_some(rule));
            }
            // A window that is too small to use, or larger than any screen, must not come back.
            Setting::WindowSize(size) => self.window_size = size.map(|side| side.clamp(320, 7680)),
            Setting::Panel(name, true) => drop(self.panels.insert(name)),
            Setting::Panel(name, false) => drop(self.panels.remove(&name)),
            Setting::HistoryMib(size) => self.history_mib = size,
            Setting::KeyPreset(preset) => self.key_preset = preset,
            Setting::Keys(command, Some(names)) => drop(self.keys.insert(command, KeyNames::List(names))),
            Setting::Keys(command, None) => drop(self.keys.remove(&command)),
        }
    }

    pub fn is_starred(&self, rule: &Rule) -> bool {
        self.starred_rules.contains(&rule.automaton().to_string())
    }

    /// What stars a rule, or takes its star away.
    pub fn toggled_star(&self, rule: &Rule) -> Setting {
        Setting::Star(rule.automaton().to_string(), !self.is_starred(rule))
    }

    pub fn has_tabs_to_reopen(&self) -> bool {
        self.reopen_tabs && !self.last_tabs.is_empty()
    }

    pub fn history_bytes(&self) -> u64 {
        self.history_mib.clamp(1, 1 << 30) << 20
    }

    pub fn note_recent(&mut self, path: &Path) {
        if let Some(path) = storable(path) {
            self.recent.retain(|old| *old != path);
            self.recent.insert(0, path);
            self.recent.truncate(MOST_RECENT);
        }
    }

    pub fn note_written(&mut self, path: &Path) {
        self.save_folder = storable(path).and_then(|path| Some(path.parent()?.into()));
    }

    pub fn add_library_folder(&mut self, folder: &Path) {
        let new = storable(folder).filter(|folder| !self.library_folders.contains(folder));
        self.library_folders.extend(new);
    }
}

/// A path that means the same from any folder, and that TOML can hold.
fn storable(path: &Path) -> Option<PathBuf> {
    std::path::absolute(path).ok().filter(|path| path.to_str().is_some())
}
