//! What other threads tell the event loop.

use std::path::PathBuf;

use crate::ui::{ClipboardUse, FileRequest};

pub enum Message {
    Wake,
    Alarm,
    /// Copied in a file manager and pasted here, or opened from Finder.
    Files(Vec<PathBuf>),
    #[cfg(target_os = "macos")]
    Quit,
    Clipboard(ClipboardUse, String),
    /// Whether text has reached the clipboard.
    Copied(bool),
    Chosen(FileRequest, Outcome),
    Failed(String),
}

/// What came of a file dialog.
pub enum Outcome {
    /// None if the user cancelled.
    Paths(Vec<PathBuf>),
    NoDialog,
}
