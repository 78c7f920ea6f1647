//! Keeps the selection among the user's own stamps.

use std::fs;

use lifescope_core::life::{About, Pattern};
use lifescope_core::session::requests::Reading;
use lifescope_core::text::printable;
use lifescope_core::{atomic_file, formats};

use super::{Tab, TabEvent};
use crate::viewer::shared::Shared;
use crate::viewer::tasks::Kind;

/// In characters, so that the file's name suits any system.
const LONGEST_NAME: usize = 50;

impl Tab {
    /// With no selection it keeps everything. It never replaces a stamp.
    pub(super) fn keep_stamp(&mut self, name: &str, shared: &mut Shared) {
        let Some(folder) = shared.stamps_folder() else {
            return shared.notices().warning("Stamps cannot be kept, since there is no folder for settings.");
        };
        let is_portable = |letter: char| letter.is_alphanumeric() || " -_+'(),".contains(letter);
        let stem = String::from_iter(
            name.trim().chars().take(LONGEST_NAME).map(|letter| if is_portable(letter) { letter } else { '-' }),
        );
        let stem = if stem.is_empty() { "Stamp".into() } else { stem };
        let (selection, name) = (self.editor.selection(), printable(name.trim()));
        let write = move |Reading { pattern, .. }, _: &_| {
            if pattern.cells.is_empty() {
                return Err("There are no cells to keep.".into());
            }
            let about = About { name: Some(name), ..About::default() };
            let text = formats::to_framed_rle(&Pattern { about, ..pattern }, selection);
            let text = text.map_err(|error| format!("Cannot keep it: {error}."))?;
            let titles = (1..).map(|copy| if copy == 1 { stem.clone() } else { format!("{stem} {copy}") });
            let path_of = |title: &str| folder.join(format!("{title}.rle"));
            let title = titles.into_iter().find(|title| !path_of(title).exists()).unwrap_or_default();
            let written = fs::create_dir_all(&folder)
                .and_then(|()| atomic_file::write(&path_of(&title), |out| out.write_all(text.as_bytes())));
            written.map_err(|error| format!("Cannot write {}: {error}.", path_of(&title).display()))?;
            Ok(title)
        };
        self.start_on_selection(selection, (Kind::Write, "Keeping the stamp"), write, |tab, shared, title| {
            shared.notices().info(&format!("“{title}” is in the library, under Your stamps."));
            tab.events.push(TabEvent::StampKept);
        });
    }
}
