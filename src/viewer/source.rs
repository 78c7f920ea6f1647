//! Where universes come from.

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use super::scenes::Scene;
use crate::formats::{self, Loaded, ReadError, ReadOptions};
use crate::library;
use crate::life::{About, Rule, SoupSymmetry, Start};
use crate::progress::Progress;
use crate::text::excerpt;

pub const LONGEST_NAME: usize = 80;

/// What the viewer opens on.
#[derive(Clone, Default)]
pub enum Source {
    /// A soup that the adapter runs smoothly, seen from close by.
    #[default]
    DefaultSoup,
    /// A file, or a folder to flip through.
    Path(PathBuf, ReadOptions),
    Start(Start),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Item {
    /// A built-in pattern, by name.
    BuiltIn(&'static str),
    File(PathBuf),
    /// The text of a pattern in any format, as from the clipboard.
    Text(String),
}

impl Item {
    pub fn read(&self, options: &ReadOptions, progress: &Progress) -> Result<Loaded, ReadError> {
        match self {
            Self::File(path) => formats::read_file(path, options, progress),
            Self::Text(text) => formats::read_bytes(text.as_bytes(), "the clipboard", options, progress),
            Self::BuiltIn(name) => {
                let pattern = library::find(name).map(|entry| entry.pattern()).unwrap_or_default();
                Ok(Loaded::of(pattern, "built-in"))
            }
        }
    }

    pub fn path(&self) -> Option<&Path> {
        if let Self::File(path) = self { Some(path) } else { None }
    }
}

/// A pattern that is to replace the universe.
pub struct Opening {
    pub item: Item,
    pub options: ReadOptions,
    pub occasion: Occasion,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Occasion {
    /// From the command line.
    Launch {
        paused: bool,
    },
    Chosen,
    Dropped,
    Playlist,
    Scene(Scene),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Playlist {
    pub files: Vec<PathBuf>,
    pub current: usize,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct SoupRecipe {
    pub size: [u32; 2],
    pub density: f64,
    /// `None` picks one at random.
    pub seed: Option<u64>,
    pub symmetry: SoupSymmetry,
    /// With its edges.
    pub rule: Rule,
}

/// What the universe was opened from. Its text is as the file had it.
#[derive(Clone, Default)]
pub struct Document {
    /// Never empty, and safe to print.
    pub name: String,
    pub about: About,
    pub path: Option<PathBuf>,
}

impl Document {
    pub fn new(about: About, fallback: &str, path: Option<PathBuf>) -> Arc<Self> {
        let name = about.name.as_deref().map(str::trim).filter(|name| !name.is_empty()).unwrap_or(fallback);
        Arc::new(Self { name: excerpt(name, LONGEST_NAME), about, path })
    }

    pub fn is_soup(&self) -> bool {
        self.about.comments.first().is_some_and(|comment| comment.starts_with("--soup "))
    }

    /// The file that Save replaces without asking. Golly's own collection is left alone.
    pub fn own_file(&self) -> Option<&Path> {
        static GOLLY: LazyLock<Vec<PathBuf>> = LazyLock::new(crate::folders::golly);
        let is_gollys = |path: &Path| GOLLY.iter().any(|folder| path.starts_with(folder.join("Patterns")));
        self.path.as_deref().filter(|path| formats::check_suffix(path).is_ok() && !is_gollys(path))
    }
}

pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}
