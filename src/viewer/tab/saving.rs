//! Tasks that write files: patterns and tables.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use lifescope_core::life::{About, Rect};
use lifescope_core::progress::Progress;
use lifescope_core::session::requests::{CopyTimeline, MarkSaved, Read, Reading};
use lifescope_core::session::{self, Document, Session, SourceFile, Version, file_name};
use lifescope_core::{atomic_file, formats, text};

use super::{Tab, TabEvent};
use crate::viewer::save_conflict::{SaveConflict, SaveDoubts};
use crate::viewer::shared::Shared;
use crate::viewer::tasks::Kind;
use crate::viewer::write_order::Ticket;

/// How the writing of a pattern has ended, unless it failed.
enum Outcome {
    Saved {
        file: SourceFile,
        warnings: Vec<String>,
        version: Version,
        about: Box<About>,
    },
    /// A later save to the same path has landed first.
    Overtaken,
    Conflict(Box<SaveConflict>),
}

pub(super) fn label(verb: &str, path: &Path) -> String {
    format!("{verb} {}", text::printable(&file_name(path)))
}

fn write_pattern(
    Reading { pattern, version, .. }: Reading,
    ticket: &Ticket,
    progress: &Progress,
) -> Result<Outcome, String> {
    let written = ticket.write(|path| formats::write_file(&pattern, path, progress));
    let Some((warnings, stamp)) = written.map_err(|error| error.to_string())? else { return Ok(Outcome::Overtaken) };
    let file = SourceFile { path: ticket.path.clone(), stamp, generation: pattern.generation };
    Ok(Outcome::Saved { file, warnings, version, about: pattern.about.into() })
}

/// None if saving would lose nothing of the file but what the user has edited.
fn doubts_about(reading: &Reading, ticket: &Ticket) -> Option<SaveDoubts> {
    let file = reading.document.file.as_ref().filter(|file| file.path == ticket.path);
    let generation = reading.pattern.generation;
    let doubts = SaveDoubts {
        name: text::printable(&file_name(&ticket.path)),
        has_changed_on_disk: ticket.finds_a_change(file.and_then(|file| file.stamp)),
        file_generation: file.map_or(generation, |file| file.generation),
        generation,
        can_save_start: false,
    };
    (doubts.has_changed_on_disk || doubts.file_generation != generation).then_some(doubts)
}

impl Tab {
    /// Saves the whole universe, or only `selection`, to a path that the user has chosen.
    pub(super) fn save(&mut self, path: &Path, selection: Option<Rect>, shared: &mut Shared) {
        let ticket = shared.write_order().ticket(self.id, path);
        let write = move |reading, progress: &Progress| write_pattern(reading, &ticket, progress);
        let then =
            move |tab: &mut Self, shared: &mut Shared, outcome| tab.on_saved(outcome, selection.is_none(), shared);
        self.start_on_selection(selection, (Kind::Write, &label("Saving", path)), write, then);
    }

    /// Saves to the universe's own file. If that would lose anything, it saves to `instead`, or else asks the user.
    pub(in crate::viewer) fn save_to_own_file(&mut self, path: &Path, instead: Option<&Path>, shared: &mut Shared) {
        let ticket = shared.write_order().ticket(self.id, path);
        let instead = instead.map(|path| shared.write_order().ticket(self.id, path));
        let write = move |reading, progress: &Progress| match (doubts_about(&reading, &ticket), instead) {
            (None, _) => write_pattern(reading, &ticket, progress),
            (Some(_), Some(instead)) => write_pattern(reading, &instead, progress),
            (Some(doubts), None) => Ok(Outcome::Conflict(Box::new(SaveConflict { doubts, reading, ticket }))),
        };
        self.start_on_selection(None, (Kind::Write, &label("Saving", path)), write, Self::on_saved_whole);
    }

    pub(in crate::viewer) fn save_anyway(&mut self, SaveConflict { reading, ticket, .. }: SaveConflict) {
        let label = label("Saving", &ticket.path);
        let write = move |progress: &Progress| write_pattern(reading, &ticket, progress);
        self.tasks.start((Kind::Write, &label), write, Self::on_saved_whole);
    }

    /// Saves the generation that the file holds, with the edits made up to it. The universe stays where it is.
    pub(in crate::viewer) fn save_start(&mut self, SaveConflict { doubts, reading, ticket }: SaveConflict) {
        let (label, progress) = (label("Saving", &ticket.path), Progress::default());
        let copy = self.simulation.submit(CopyTimeline, &progress);
        let write = move |progress: &Progress| {
            let cannot = |error: session::Error| format!("Cannot save {}: {error}.", doubts.name);
            let (timeline, options) = copy().map_err(cannot)?;
            if timeline.id != reading.version.timeline || timeline.origin.generation() > doubts.file_generation {
                return Err(format!("Cannot save {}: history no longer reaches its generation.", doubts.name));
            }
            let mut replay =
                Session::new(timeline, doubts.file_generation, &options, 0).map_err(|error| cannot(error.into()))?;
            write_pattern(
                replay.request_watched(Read::new(Rect::EVERYWHERE), progress).map_err(cannot)?,
                &ticket,
                progress,
            )
        };
        self.tasks.start_watched(progress, (Kind::Write, &label), write, Self::on_saved_whole);
    }

    fn on_saved_whole(&mut self, shared: &mut Shared, outcome: Outcome) {
        self.on_saved(outcome, true, shared);
    }

    fn on_saved(&mut self, outcome: Outcome, is_whole: bool, shared: &mut Shared) {
        match outcome {
            Outcome::Overtaken => {}
            Outcome::Conflict(mut conflict) => {
                let SaveDoubts { file_generation, generation, .. } = conflict.doubts;
                conflict.doubts.can_save_start =
                    file_generation != generation && self.status().timeline[0] <= file_generation;
                self.events.push(TabEvent::SaveConflict(conflict));
            }
            Outcome::Saved { file, warnings, version, about } => {
                shared.notices().warnings(&warnings);
                shared.change_settings(|settings| settings.note_recent(&file.path));
                self.on_written(shared, file.path.clone());
                if is_whole {
                    self.simulation.tell(MarkSaved(version, *about, file), "note the save");
                }
            }
        }
    }

    pub(super) fn on_written(&mut self, shared: &mut Shared, path: PathBuf) {
        shared.change_settings(|settings| settings.note_written(&path));
        shared.notices().info(&format!("Saved {}", path.display()));
    }

    pub(super) fn write_table(
        &mut self,
        path: PathBuf,
        shared: &mut Shared,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()> + Send + 'static,
    ) {
        let (label, ticket) = (label("Saving", &path), shared.write_order().ticket(self.id, &path));
        let write = move |_: &_| match ticket.write(|path| atomic_file::write(path, fill)) {
            Ok(_) => Ok(path),
            Err(error) => Err(format!("Cannot write {}: {error}.", path.display())),
        };
        self.tasks.start((Kind::Write, &label), write, Self::on_written);
    }

    pub(super) fn export_population(&mut self, path: PathBuf, shared: &mut Shared) {
        let graph = self.graph.clone();
        self.write_table(path, shared, move |out| graph.write_csv(out));
    }
}

pub fn suggested_file_name(document: &Document, suffix: &str) -> String {
    let name = document.path().map_or_else(|| document.name.clone(), file_name);
    let name = name.replace('×', "x").replace(',', "");
    let stem = name.split('.').next().unwrap_or_default();
    let words: Vec<_> =
        stem.split(|letter: char| !letter.is_alphanumeric() && letter != '_').filter(|word| !word.is_empty()).collect();
    format!("{}.{suffix}", if words.is_empty() { "pattern".into() } else { words.join("-").to_lowercase() })
}
