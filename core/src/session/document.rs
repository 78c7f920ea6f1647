//! The name, description and file of a universe.

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use crate::formats;
use crate::life::About;
use crate::text::excerpt;

pub const LONGEST_NAME: usize = 80;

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
