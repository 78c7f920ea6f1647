//! Finding the pattern files in a folder.

use std::fs;
use std::path::{Path, PathBuf};

use crate::progress::Progress;

const SUFFIXES: [&str; 12] = ["rle", "mc", "cells", "lif", "life", "mcl", "txt", "gz", "zip", "png", "gif", "bmp"];
const DEEPEST: u32 = 8;
const MOST_FILES: usize = 20_000;
/// Ends the search of a folder that was never meant for patterns, or that links to itself.
const MOST_FOLDERS: usize = 5_000;

/// Sorted by name, with each folder's files before its subfolders.
pub fn pattern_files(folder: &Path, progress: &Progress) -> Vec<PathBuf> {
    let (mut files, mut waiting) = (Vec::new(), vec![(folder.to_owned(), 0)]);
    for _ in 0..MOST_FOLDERS {
        let Some((folder, depth)) = waiting.pop().filter(|_| files.len() < MOST_FILES && !progress.is_cancelled())
        else {
            break;
        };
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        let shown = entries.filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
        let mut paths: Vec<_> = shown.map(|entry| entry.path()).collect();
        paths.sort_by_cached_key(|path| path.as_os_str().to_ascii_lowercase());
        files.extend(paths.iter().filter(|path| has_pattern_suffix(path) && path.is_file()).cloned());
        let folders = paths.into_iter().rev().filter(|path| depth < DEEPEST && path.is_dir());
        waiting.extend(folders.map(|path| (path, depth + 1)));
    }
    files.truncate(MOST_FILES);
    files
}

/// A folder holds all sorts, so here, unlike for a file that was chosen, the name decides.
fn has_pattern_suffix(path: &Path) -> bool {
    path.extension().is_some_and(|suffix| SUFFIXES.iter().any(|known| suffix.eq_ignore_ascii_case(known)))
}

/// Golly's pattern collection, if it is installed in one of its usual places.
pub fn golly_patterns() -> Option<PathBuf> {
    let system = ["/usr/share/golly", "/usr/local/share/golly", "/Applications/Golly", r"C:\Program Files\Golly"];
    let own = dirs::home_dir().into_iter().flat_map(|home| [home.join("Golly"), home.join("golly")]);
    system.into_iter().map(PathBuf::from).chain(own).map(|root| root.join("Patterns")).find(|folder| folder.is_dir())
}
