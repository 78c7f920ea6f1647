//! Where the store keeps its files.

use std::fs;
use std::path::{Path, PathBuf};

use lifescope_core::session::file_name;

pub const SETTINGS_FILE: &str = "settings.toml";

#[derive(Clone)]
pub struct Folders {
    pub config: PathBuf,
    pub autosaves: PathBuf,
}

/// Renames something that cannot be read, so that it is neither lost nor met again. Says what became of it.
pub fn set_aside(path: &Path) -> String {
    let names = (1..1000).map(|number| path.with_added_extension(format!("damaged-{number}")));
    match names.into_iter().find(|name| !name.exists()).filter(|name| fs::rename(path, name).is_ok()) {
        Some(name) => format!("It has been set aside as {}.", file_name(&name)),
        None => "It could not be set aside.".into(),
    }
}
