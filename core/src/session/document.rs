//! The name, description and file of a universe.

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use crate::atomic_file::FileStamp;
use crate::formats;
use crate::life::About;
use crate::text::excerpt;

pub const LONGEST_NAME: usize = 80;

/// What the universe was opened from. Its text is as the file had it.
#[derive(Clone, Default, PartialEq)]
pub struct Document {
    /// Never empty, and safe to print.
    pub name: String,
    pub about: About,
    pub file: Option<SourceFile>,
}

/// A universe's file, as it was when it was last read or saved.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceFile {
    /// It is absolute, so that it means the same file in a later run.
    pub path: PathBuf,
    /// None if that is not known, so that the file may have changed.
    pub stamp: Option<FileStamp>,
    /// The generation that it holds.
    pub generation: u64,
}

impl SourceFile {
    /// None if the path cannot be made absolute.
    pub fn new(path: &Path, stamp: Option<FileStamp>, generation: u64) -> Option<Self> {
        Some(Self { path: std::path::absolute(path).ok()?, stamp, generation })
    }
}

impl Document {
    pub fn new(about: About, fallback: &str, file: Option<SourceFile>) -> Arc<Self> {
        let name = about.name.as_deref().map(str::trim).filter(|name| !name.is_empty()).unwrap_or(fallback);
        Arc::new(Self { name: excerpt(name, LONGEST_NAME), about, file })
    }

    pub fn path(&self) -> Option<&Path> {
        self.file.as_ref().map(|file| file.path.as_path())
    }

    pub fn is_soup(&self) -> bool {
        self.about.comments.first().is_some_and(|comment| comment.starts_with("--soup "))
    }

    /// The file that Save writes to. Golly's own collection is left alone.
    pub fn own_file(&self) -> Option<&Path> {
        static GOLLY: LazyLock<Vec<PathBuf>> = LazyLock::new(crate::folders::golly);
        let is_gollys = |path: &Path| GOLLY.iter().any(|folder| path.starts_with(folder.join("Patterns")));
        self.path().filter(|path| formats::check_suffix(path).is_ok() && !is_gollys(path))
    }
}

pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}
