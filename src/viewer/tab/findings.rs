//! A universe's census, and what has been marked in it.

use std::path::PathBuf;
use std::sync::Arc;

use super::camera_control::CameraControl;
use super::marks::{MOST_MARKS, Marks};
use crate::census::{self, Census, ObjectCount, Places, Trace};
use crate::life::{About, Pattern, Rect};
use crate::viewer::history::Version;
use crate::viewer::notices::Cause;
use crate::viewer::shared::{Outcome, Shared};
use crate::viewer::simulation::{Command, Simulation};
use crate::viewer::tasks::Kind;
use crate::{atomic_file, formats};

/// The places of commoner kinds are looked for when they are asked for.
const PLACES_KEPT: usize = 1000;

pub struct Counted {
    pub census: Census,
    pub selection: Option<Rect>,
    pattern: Pattern,
    version: Version,
}

#[derive(Default)]
pub struct Findings {
    counted: Option<Arc<Counted>>,
    marks: Option<Marks>,
}

pub fn take_census(selection: Option<Rect>, simulation: &mut Simulation, shared: &mut Shared) {
    let (progress, read) = simulation.read(selection.unwrap_or(Rect::EVERYWHERE));
    shared.tasks.spawn_with(progress, Kind::Census, "Taking a census".into(), move |progress| {
        let reading = read()?;
        let census = Census::take(&reading.pattern, &Places::First(PLACES_KEPT), progress);
        let census = census.map_err(|error| format!("Cannot count the objects: {error}."))?;
        Ok(Outcome::Counted(Arc::new(Counted {
            census,
            selection,
            pattern: reading.pattern,
            version: reading.version,
        })))
    });
}

pub fn find_copies(selection: Rect, simulation: &mut Simulation, shared: &mut Shared) {
    let (progress, read) = simulation.read(Rect::EVERYWHERE);
    shared.tasks.spawn_with(progress, Kind::Mark, "Looking for copies".into(), move |progress| {
        let reading = read()?;
        let copies = census::find(&reading.pattern, &reading.pattern.cells.clipped(selection), MOST_MARKS, progress);
        let copies = copies.map_err(|error| format!("Cannot look for copies: {error}."))?;
        Ok(Outcome::Marked(reading.version.0, Box::new(Marks::of_copies(copies))))
    });
}

impl Counted {
    fn kind(&self, apgcode: &str) -> Option<&ObjectCount> {
        self.census.objects().iter().find(|kind| kind.apgcode() == apgcode)
    }

    fn marks(&self, kind: &ObjectCount) -> Marks {
        Marks::of_kind(kind, self.census.generation(), self.pattern.rule.topology())
    }
}

impl Findings {
    pub fn counted(&self) -> Option<&Counted> {
        self.counted.as_deref()
    }

    pub fn marks(&self) -> Option<&Marks> {
        self.marks.as_ref()
    }

    pub fn on_counted(&mut self, counted: Arc<Counted>, simulation: &Simulation) {
        if simulation.timeline() == Some(counted.version.0) {
            self.marks.take_if(|marks| marks.apgcode().is_some());
            self.counted = Some(counted);
        }
    }

    pub fn set_marks(&mut self, marks: Option<Marks>) {
        self.marks = marks;
    }

    pub fn mark_kind(&mut self, apgcode: String, shared: &mut Shared) {
        let Some((counted, kind)) = self.counted.as_ref().and_then(|counted| Some((counted, counted.kind(&apgcode)?)))
        else {
            return;
        };
        shared.tasks.cancel_all(Kind::Mark);
        self.marks = Some(counted.marks(kind));
        if kind.count() > PLACES_KEPT as u64 {
            let counted = counted.clone();
            shared.tasks.spawn(Kind::Mark, format!("Finding every {}", kind.label()), move |progress| {
                let again = Census::take(&counted.pattern, &Places::Of(apgcode.clone(), MOST_MARKS), progress);
                let again = again.map_err(|error| format!("Cannot find them: {error}."))?;
                let kind = again.objects().iter().find(|kind| kind.apgcode() == apgcode).ok_or("Cannot find them.")?;
                Ok(Outcome::Marked(counted.version.0, Box::new(counted.marks(kind))))
            });
        }
    }

    pub fn on_marked(&mut self, mut marks: Marks) {
        // The first of all the places are those that were marked in the meantime.
        let earlier =
            self.marks.as_ref().filter(|earlier| marks.apgcode().is_some() && earlier.apgcode() == marks.apgcode());
        marks.current = earlier.and_then(|earlier| earlier.current);
        self.marks = Some(marks);
    }

    pub fn visit(&mut self, forwards: bool, camera: &mut CameraControl, generation: u64) {
        if let Some(area) = self.marks.as_mut().and_then(|marks| marks.step(forwards, generation)) {
            camera.visit(area);
        }
    }

    pub fn show_birth(&mut self, simulation: &mut Simulation, shared: &mut Shared) {
        let (Some(counted), Some(sighting)) = (&self.counted, self.marks().and_then(Marks::sighting)) else {
            return shared.notices.info("Choose an object in the census first.");
        };
        match Trace::new(sighting.clone(), counted.census.generation(), &counted.pattern.rule) {
            Ok(trace) => simulation.command(Command::FindBirth(Arc::new(trace), counted.version)),
            Err(error) => {
                shared.notices.error(Cause::Task(Kind::Census), &format!("Cannot look for its birth: {error}."))
            }
        }
        self.marks.iter_mut().for_each(|marks| marks.current = marks.current.or(Some(0)));
    }

    /// The object as RLE.
    pub fn text_of(&self, apgcode: &str) -> Option<String> {
        let (counted, kind) = self.counted().and_then(|counted| Some((counted, counted.kind(apgcode)?)))?;
        let about = About { name: Some(kind.label().into()), author: None, comments: vec![apgcode.into()] };
        formats::to_rle(&Pattern { cells: kind.picture().clone(), generation: 0, about, ..counted.pattern.excerpt() })
            .ok()
    }

    pub fn export(&self, path: PathBuf, shared: &mut Shared) {
        let Some(counted) = self.counted.clone() else { return shared.notices.info("Take a census first.") };
        shared.tasks.spawn(Kind::Write, "Saving the census".into(), move |_| {
            let written = atomic_file::write(&path, |out| counted.census.write_csv(out));
            written
                .map_err(|error| format!("Cannot write {}: {error}.", path.display()))
                .map(|()| Outcome::Exported(path))
        });
    }
}
