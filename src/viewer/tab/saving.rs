//! Tasks that write files: patterns, pictures, films and the population.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc;

use lifescope_core::life::{Rect, Start};
use lifescope_core::progress::Progress;
use lifescope_core::session::requests::{MarkSaved, Reading};
use lifescope_core::session::{Document, Session, file_name};
use lifescope_core::{atomic_file, formats, text};

use super::Tab;
use crate::export::{self, Film, Shot};
use crate::gpu::{Canvas, Gpu};
use crate::viewer::shared::Shared;
use crate::viewer::simulation::Command;
use crate::viewer::tasks::Kind;

fn label(verb: &str, path: &Path) -> String {
    format!("{verb} {}", text::printable(&file_name(path)))
}

impl Tab {
    /// Saves the whole universe, or only `selection`.
    pub(super) fn save(&mut self, path: PathBuf, selection: Option<Rect>) {
        let label = label("Saving", &path);
        let write = move |Reading { pattern, version, .. }, progress: &Progress| {
            let warnings = formats::write_file(&pattern, &path, progress).map_err(|error| error.to_string())?;
            Ok((path, warnings, version, pattern.about))
        };
        self.start_on_selection(
            selection,
            (Kind::Write, &label),
            write,
            move |tab, shared, (path, warnings, version, about)| {
                shared.notices().warnings(&warnings);
                shared.change_settings(|settings| settings.note_recent(&path));
                if selection.is_none() {
                    tab.simulation.tell(MarkSaved(version, about, path.clone()), "note the save");
                }
                tab.on_written(shared, path);
            },
        );
    }

    fn on_written(&mut self, shared: &mut Shared, path: PathBuf) {
        shared.notices().info(&format!("Saved {}", path.display()));
    }

    pub(super) fn write_table(
        &mut self,
        path: PathBuf,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()> + Send + 'static,
    ) {
        let label = label("Saving", &path);
        let write = move |_: &_| match atomic_file::write(&path, fill) {
            Ok(()) => Ok(path),
            Err(error) => Err(format!("Cannot write {}: {error}.", path.display())),
        };
        self.tasks.start((Kind::Write, &label), write, Self::on_written);
    }

    pub(super) fn export_population(&mut self, path: PathBuf) {
        let graph = self.graph.clone();
        self.write_table(path, move |out| graph.write_csv(out));
    }

    pub(super) fn export_png(&mut self, path: PathBuf, shot: Shot) {
        let (label, progress, (reply, outcome)) = (label("Exporting", &path), Progress::default(), mpsc::channel());
        // The simulation thread does the work, since it has the trails.
        self.simulation.command(Command::ExportPng { shot, path: path.clone(), progress: progress.clone(), reply });
        let wait = move |_: &_| outcome.recv().unwrap_or_else(|_| Err("No universe is open.".into())).map(|()| path);
        self.tasks.start_watched(progress, (Kind::Write, &label), wait, Self::on_written);
    }

    pub(super) fn export_gif(&mut self, path: PathBuf, shot: Shot, film: Film) {
        let label = label("Exporting", &path);
        let write = move |Reading { pattern, mut options, .. }, progress: &Progress| {
            let cannot = |error| format!("Cannot export {}: {error}.", path.display());
            let mut canvas = Canvas::new(&Gpu::of(&mut options).map_err(cannot)?);
            let mut copy = Session::of(Start::Pattern(pattern), &options, 0).map_err(cannot)?;
            export::gif(&mut copy, &mut canvas, &shot, &film, &path, progress).map_err(|error| error.to_string())?;
            Ok(path)
        };
        self.start_on_selection(None, (Kind::Write, &label), write, Self::on_written);
    }
}

pub fn suggested_file_name(document: &Document, suffix: &str) -> String {
    let name = document.path.as_deref().map_or_else(|| document.name.clone(), file_name);
    let name = name.replace('×', "x").replace(',', "");
    let stem = name.split('.').next().unwrap_or_default();
    let words: Vec<_> =
        stem.split(|letter: char| !letter.is_alphanumeric() && letter != '_').filter(|word| !word.is_empty()).collect();
    format!("{}.{suffix}", if words.is_empty() { "pattern".into() } else { words.join("-").to_lowercase() })
}
