//! Where the user's files are kept, and Golly's.

use std::path::{Path, PathBuf};
use std::{env, fs};

/// Puts everything that is stored under one folder, if it is set.
pub fn chosen() -> Option<PathBuf> {
    env::var_os("LIFESCOPE_CONFIG_DIR").filter(|folder| !folder.is_empty()).map(PathBuf::from)
}

pub fn config() -> Option<PathBuf> {
    chosen().or_else(|| Some(dirs::config_dir()?.join("lifescope")))
}

pub fn rules(config: &Path) -> PathBuf {
    config.join("rules")
}

/// The folders that hold the `Patterns` and `Rules` of an installed Golly.
pub fn golly() -> Vec<PathBuf> {
    let programs = env::var_os("PATH").unwrap_or_default();
    let with_golly = env::split_paths(&programs)
        .filter(|folder| ["golly", "bgolly", "Golly.exe"].iter().any(|name| folder.join(name).is_file()));
    let mut folders: Vec<_> =
        with_golly.flat_map(|folder| [folder.with_file_name("share").join("golly"), folder]).collect();
    folders.extend(["/usr/share/golly", "/usr/local/share/golly", "/opt/homebrew/share/golly"].map(PathBuf::from));
    // On Windows and macOS, Golly is a folder that people unpack.
    let shelves = [env::var_os("ProgramFiles").map(PathBuf::from), Some("/Applications".into()), dirs::home_dir()];
    let unpacked = shelves.into_iter().flatten().flat_map(fs::read_dir).flatten().flatten();
    folders.extend(
        unpacked
            .filter(|entry| entry.file_name().to_string_lossy().to_lowercase().starts_with("golly"))
            .map(|entry| entry.path()),
    );
    let mut found = Vec::new();
    for folder in folders {
        if folder.join("Rules").is_dir() && !found.contains(&folder) {
            found.push(folder);
        }
    }
    found
}

pub fn golly_rules() -> Vec<PathBuf> {
    golly().into_iter().map(|folder| folder.join("Rules")).collect()
}
