//! Tasks that read cells: copying, identifying, finding a spaceship, and making a stamp.

use super::opening::instead_of_a_pattern;
use crate::camera::Position;
use crate::formats;
use crate::identify::constituents;
use crate::life::{Pattern, Rect};
use crate::universe::scratch;
use crate::viewer::editing::Stamp;
use crate::viewer::follow;
use crate::viewer::shared::{Outcome, Shared};
use crate::viewer::simulation::Simulation;
use crate::viewer::source::Item;
use crate::viewer::tasks::Kind;

/// How far from the pointer a spaceship is looked for, in cells.
const SEARCH_RADIUS: f64 = 200.0;

/// `kind` says whether it is for a cut.
pub fn copy(kind: Kind, selection: Option<Rect>, simulation: &mut Simulation, shared: &mut Shared) {
    let (progress, read) = simulation.read_selection(selection);
    shared.tasks.spawn_with(progress, kind, "Copying".into(), move |_| {
        let text = formats::to_framed_rle(&read()?.pattern, selection);
        text.map(|text| Outcome::Copied(text, kind)).map_err(|error| format!("Cannot copy: {error}."))
    });
}

/// As the forums of conwaylife.com show patterns, with the description even if only the selection is copied.
pub fn copy_as_post(selection: Option<Rect>, simulation: &mut Simulation, shared: &mut Shared) {
    let (progress, read) = simulation.read(selection.unwrap_or(Rect::EVERYWHERE));
    shared.tasks.spawn_with(progress, Kind::Copy, "Copying".into(), move |_| {
        let whole = read()?.pattern;
        let pattern =
            if selection.is_some() { Pattern { about: whole.about.clone(), ..whole.excerpt() } } else { whole };
        let text = formats::to_rle(&pattern).map_err(|error| format!("Cannot copy: {error}."))?;
        Ok(Outcome::Copied(format!("[code]\n{}\n[/code]\n", text.trim_end().replace("[/", "[ /")), Kind::Copy))
    });
}

pub fn shrink(selection: Rect, simulation: &mut Simulation, shared: &mut Shared) {
    let (progress, read) = simulation.read(selection);
    let measure = move |_: &_| Ok(Outcome::Shrunk(selection, read()?.pattern.bounds()));
    shared.tasks.spawn_with(progress, Kind::Inspect, "Shrinking the selection".into(), measure);
}

pub fn find_period(selection: Option<Rect>, simulation: &mut Simulation, shared: &mut Shared) {
    let (progress, read) = simulation.read_selection(selection);
    shared.tasks.spawn_with(progress, Kind::Inspect, "Looking for the period".into(), move |progress| {
        let pattern = read()?.pattern;
        let area = selection.or(pattern.bounds()).ok_or("There are no cells to find the period of.")?;
        let period = scratch::period_within(&pattern, area, progress)
            .map_err(|error| format!("Cannot find the period: {error}."))?;
        period
            .map(Outcome::Period)
            .ok_or("No period was found. Select one gun or oscillator, or type a step in the speed menu.".into())
    });
}

pub fn identify(selection: Option<Rect>, simulation: &mut Simulation, shared: &mut Shared) {
    let (progress, read) = simulation.read_selection(selection);
    let subject = if selection.is_some() { "The selection" } else { "The pattern" };
    shared.tasks.spawn_with(progress, Kind::Inspect, "Identifying".into(), move |progress| {
        let pattern = read()?.pattern;
        let identity =
            crate::identify::identify(&pattern, progress).map_err(|error| format!("Cannot identify it: {error}."))?;
        let name = identity.name().map(|name| format!("{name}, ")).unwrap_or_default();
        let parts = constituents(&pattern, progress).map(|census| format!(". Made of {}.", census.list(6)));
        let code = identity.apgcode.as_ref().map(|code| format!(" ({code})")).unwrap_or_default();
        Ok(Outcome::Identified(format!("{subject}: {name}{identity}{code}{}", parts.unwrap_or_default())))
    });
}

pub fn find_spaceship(selection: Option<Rect>, focus: Position, simulation: &mut Simulation, shared: &mut Shared) {
    let near = Rect::spanning(focus.moved([-SEARCH_RADIUS; 2]).cell, focus.moved([SEARCH_RADIUS; 2]).cell);
    let whole = selection.or((simulation.status().population < 100_000_u32.into()).then_some(Rect::EVERYWHERE));
    let (timeline, (progress, read)) = (simulation.timeline(), simulation.read(whole.unwrap_or(near)));
    shared.tasks.spawn_with(progress, Kind::Inspect, "Looking for a spaceship".into(), move |progress| {
        let pattern = read()?.pattern;
        let nearest = follow::nearest(&pattern, focus.cell, progress);
        Ok(Outcome::Spaceship(timeline, nearest.or_else(|| whole.and_then(|_| follow::whole(&pattern, progress)))))
    });
}

pub fn pick_up(pattern: Pattern, shared: &mut Shared) {
    shared.tasks.spawn(Kind::Stamp, "Reading the pattern".into(), |_| {
        Ok(Outcome::PickedUp(Stamp::new(pattern, None).map(Box::new), Vec::new(), true))
    });
}

pub fn pick_up_item(item: Item, shared: &mut Shared) {
    let options = shared.read_options();
    shared.tasks.spawn(Kind::Stamp, "Reading the pattern".into(), move |progress| {
        match item.read(&options, progress) {
            Ok(loaded) => Ok(Outcome::PickedUp(
                Stamp::new(loaded.pattern, loaded.frame).map(Box::new),
                loaded.warnings,
                loaded.names_rule,
            )),
            Err(error) => instead_of_a_pattern(&error, &options),
        }
    });
}
