//! Tasks that write files: patterns, pictures, films and the population.

use std::path::{Path, PathBuf};
use std::sync::mpsc;

use super::graph::Graph;
use crate::export::{self, Film, Shot};
use crate::gpu::Canvas;
use crate::life::Rect;
use crate::progress::Progress;
use crate::universe::Universe;
use crate::viewer::shared::{Outcome, Shared};
use crate::viewer::simulation::{Command, Reading, Simulation};
use crate::viewer::source::{Document, file_name};
use crate::viewer::tasks::Kind;
use crate::{atomic_file, formats, text};

fn label(verb: &str, path: &Path) -> String {
    format!("{verb} {}", text::printable(&file_name(path)))
}

/// Saves the whole universe, or only `selection`.
pub fn save(path: PathBuf, selection: Option<Rect>, simulation: &mut Simulation, shared: &mut Shared) {
    let (progress, read) = simulation.read_selection(selection);
    shared.tasks.spawn_with(progress, Kind::Write, label("Saving", &path), move |progress| {
        let Reading { pattern, version, .. } = read()?;
        let warnings = formats::write_file(&pattern, &path, progress).map_err(|error| error.to_string())?;
        Ok(Outcome::Saved(path, warnings, selection.is_none().then_some((version, pattern.about))))
    });
}

pub fn export_population(path: PathBuf, graph: Graph, shared: &mut Shared) {
    shared.tasks.spawn(Kind::Write, label("Saving", &path), move |_| {
        let written = atomic_file::write(&path, |out| graph.write_csv(out));
        written.map_err(|error| format!("Cannot write {}: {error}.", path.display())).map(|()| Outcome::Exported(path))
    });
}

pub fn export_png(path: PathBuf, shot: Shot, simulation: &mut Simulation, shared: &mut Shared) {
    let (progress, (reply, outcome)) = (Progress::default(), mpsc::channel());
    // The simulation thread does the work, since it has the trails.
    simulation.command(Command::ExportPng { shot, path: path.clone(), progress: progress.clone(), reply });
    shared.tasks.spawn_with(progress, Kind::Write, label("Exporting", &path), move |_| {
        outcome.recv().unwrap_or_else(|_| Err("No universe is open.".into())).map(|()| Outcome::Exported(path))
    });
}

pub fn export_gif(path: PathBuf, shot: Shot, film: Film, simulation: &mut Simulation, shared: &mut Shared) {
    let (progress, read) = simulation.read(Rect::EVERYWHERE);
    shared.tasks.spawn_with(progress, Kind::Write, label("Exporting", &path), move |progress| {
        let Reading { pattern, mut options, .. } = read()?;
        let opened = options.open_gpu().and_then(|gpu| Ok((Canvas::new(&gpu), Universe::new(&pattern, &options)?)));
        let (mut canvas, mut copy) = opened.map_err(|error| format!("Cannot export {}: {error}.", path.display()))?;
        export::gif(&mut copy, &mut canvas, &shot, &film, &path, progress).map_err(|error| error.to_string())?;
        Ok(Outcome::Exported(path))
    });
}

pub fn suggested_file_name(document: &Document, suffix: &str) -> String {
    let name = document.path.as_deref().map_or_else(|| document.name.clone(), file_name);
    let name = name.replace('×', "x").replace(',', "");
    let stem = name.split('.').next().unwrap_or_default();
    let words: Vec<_> =
        stem.split(|letter: char| !letter.is_alphanumeric() && letter != '_').filter(|word| !word.is_empty()).collect();
    format!("{}.{suffix}", if words.is_empty() { "pattern".into() } else { words.join("-").to_lowercase() })
}
