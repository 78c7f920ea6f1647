//! Writing files: patterns, pictures, films and the population.

use std::path::{Path, PathBuf};
use std::sync::mpsc;

use super::Viewer;
use super::opening::file_name;
use super::selection::excerpt;
use super::simulation::{Command, Reading};
use super::tasks::Kind;
use crate::export::{self, Film, Shot};
use crate::gpu::Canvas;
use crate::life::Rect;
use crate::progress::Progress;
use crate::universe::{Options, Start, Universe};
use crate::view::Camera;
use crate::{atomic_file, formats, text};

fn label(verb: &str, path: &Path) -> String {
    format!("{verb} {}", text::printable(&file_name(path)))
}

impl Viewer {
    /// Saves the whole universe, or only `selection`.
    pub(super) fn save(&mut self, path: PathBuf, selection: Option<Rect>) {
        let label = label("Saving", &path);
        let write = move |Reading { pattern, version }, progress: &Progress| {
            let pattern = if selection.is_some() { excerpt(pattern) } else { pattern };
            let warnings = formats::write_file(&pattern, &path, progress).map_err(|error| error.to_string())?;
            Ok((path, warnings, version))
        };
        let area = selection.unwrap_or(Rect::EVERYWHERE);
        self.spawn_on_cells(area, Kind::Write, label, write, move |viewer, (path, warnings, (timeline, edit))| {
            warnings.iter().for_each(|warning| viewer.notices.warning(warning));
            viewer.store.change(|settings| settings.note_recent(&path));
            if selection.is_none() {
                viewer.simulation.command(Command::Saved(timeline, edit));
            }
            viewer.wrote(path);
        });
    }

    fn wrote(&mut self, path: PathBuf) {
        self.notices.info(&format!("Saved {}", path.display()));
    }

    pub(super) fn export_population(&mut self, path: PathBuf) {
        let (graph, label) = (self.graph.clone(), label("Saving", &path));
        let write = move |_: &Progress| match atomic_file::write(&path, |out| graph.write_csv(out)) {
            Ok(()) => Ok(path),
            Err(error) => Err(format!("Cannot write {}: {error}.", path.display())),
        };
        self.spawn(Kind::Write, label, write, Self::wrote);
    }

    /// All that the view shows, in a picture of another size.
    fn shot(&self, size: [u32; 2]) -> Shot {
        let view = self.camera();
        let [across, down] = [0, 1].map(|axis| f64::from(size[axis]) / f64::from(view.size[axis]));
        let zoom = (view.zoom * across.min(down)).clamp(Camera::MIN_ZOOM, Camera::MAX_ZOOM);
        Shot { camera: Camera { size, zoom, ..view }, style: self.style.clone() }
    }

    pub(super) fn export_png(&mut self, path: PathBuf, size: [u32; 2]) {
        let (progress, (reply, outcome)) = (Progress::default(), mpsc::channel());
        let (shot, label) = (self.shot(size), label("Exporting", &path));
        self.simulation.command(Command::ExportPng { shot, path: path.clone(), progress: progress.clone(), reply });
        // The simulation thread does the work, since it has the trails.
        let wait =
            move |_: &Progress| outcome.recv().unwrap_or_else(|_| Err("No universe is open.".into())).map(|()| path);
        self.spawn_with(progress, Kind::Write, label, wait, Self::wrote);
    }

    pub(super) fn export_gif(&mut self, path: PathBuf, size: [u32; 2], film: Film) {
        let (shot, gpu, label) = (self.shot(size), self.gpu.clone(), label("Exporting", &path));
        let options = Options { engine: self.status.pinned, gpu: Some(gpu.clone()), ..self.options.clone() };
        let write = move |reading: Reading, progress: &Progress| {
            let mut copy = Universe::start(&Start::Pattern(reading.pattern), &options)
                .map_err(|error| format!("Cannot export {}: {error}.", path.display()))?;
            export::gif(&mut copy, &mut Canvas::new(&gpu), &shot, &film, &path, progress)
                .map_err(|error| error.to_string())?;
            Ok(path)
        };
        self.spawn_on_cells(Rect::EVERYWHERE, Kind::Write, label, write, Self::wrote);
    }

    pub fn suggested_file_name(&self, suffix: &str) -> String {
        let document = &self.status.document;
        let name = document
            .path
            .as_deref()
            .map_or_else(|| document.name.clone(), file_name)
            .replace('×', "x")
            .replace(',', "");
        let stem = name.split('.').next().unwrap_or_default();
        let words: Vec<_> = stem
            .split(|letter: char| !letter.is_alphanumeric() && letter != '_')
            .filter(|word| !word.is_empty())
            .collect();
        format!("{}.{suffix}", if words.is_empty() { "pattern".into() } else { words.join("-").to_lowercase() })
    }
}
