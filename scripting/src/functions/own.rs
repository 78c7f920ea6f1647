//! The module `lifescope`, which has what Golly lacks.

use std::time::{Duration, Instant};

use lifescope_core::camera::{Camera, Position};
use lifescope_core::census::{self, Census, Places};
use lifescope_core::formats::{self, apgcode};
use lifescope_core::life::{Pattern, Point, Soup, SoupSymmetry};
use lifescope_core::session::requests::Settle;
use lifescope_core::{identify, library};
use serde_json::{Value as Json, json};

use super::cells::scratch_with;
use super::files::at_origin;
use super::table::{DONE, Function, changes, reads};
use super::view::view;
use crate::cell_list::CellList;
use crate::font;
use crate::protocol::Description;
use crate::refusal::{Refusal, Result, refuse};
use crate::value::{Arguments, Value};
use crate::workspace::Workspace;

const MOST_COPIES: usize = 1_000_000;
const USUAL_SETTLING_LIMIT: i64 = 100_000;
const USUAL_FLIGHT_SECONDS: f64 = 2.0;
/// A flight shows no more frames than one in this time.
const FRAME: Duration = Duration::from_millis(8);

pub const FUNCTIONS: &[Function] = &[
    reads("census", 1, take_census),
    reads("identify", 1, identify),
    reads("find", 1, find),
    reads("pattern", 1, named_pattern),
    reads("text", 2, |_, arguments| {
        let is_still = arguments.optional(1, Arguments::flag)? == Some(true);
        Ok(font::write(&arguments.text(0)?, is_still)?.into())
    }),
    changes("soup", 5, soup),
    changes("settle", 1, settle),
    changes("fly", 5, fly),
    reads("export", 2, export),
];

/// The cells of the list that is the only argument, or else those of the layer.
fn subject(workspace: &mut Workspace, arguments: &Arguments) -> Result<Pattern> {
    match arguments.optional(0, Arguments::list)? {
        Some(list) => scratch_with(workspace, list)?.pattern(),
        None => workspace.board()?.pattern(),
    }
}

fn take_census(workspace: &mut Workspace, arguments: &Arguments) -> Result<Value> {
    let (pattern, memory) = (subject(workspace, arguments)?, workspace.setup.options.census_memory());
    let census = Census::take(&pattern, &Places::FEW, memory, &workspace.progress)?;
    let objects = census.objects().iter().map(|kind| {
        let places = Vec::from_iter(kind.places().map(|place| [place.x, place.y]));
        json!({"apgcode": kind.apgcode(), "name": kind.name(), "count": kind.count(), "period": kind.period(), "at": places})
    });
    Ok(json!({"objects": Vec::from_iter(objects), "unsettled_cells": census.unsettled_cells()}).into())
}

fn identify(workspace: &mut Workspace, arguments: &Arguments) -> Result<Value> {
    let pattern = subject(workspace, arguments)?;
    let identity = identify::identify(&pattern, &workspace.progress)?;
    let measures = identify::Measures::of(&pattern, &identity, &workspace.progress)?;
    Ok(json!(measures.report_with(&identity)).into())
}

fn find(workspace: &mut Workspace, arguments: &Arguments) -> Result<Value> {
    let wanted = scratch_with(workspace, arguments.list(0)?)?.pattern()?.cells;
    let copies = census::find(&workspace.board()?.pattern()?, &wanted, MOST_COPIES, &workspace.progress)?;
    if copies.count > MOST_COPIES as u128 {
        return refuse(format!("there are {} copies, and at most a million can be listed", copies.count));
    }
    Ok(Value::Record(
        copies.areas.iter().map(|area| json!([area.left, area.top, area.width(), area.height()])).collect(),
    ))
}

fn named_pattern(workspace: &mut Workspace, arguments: &Arguments) -> Result<Value> {
    let name = arguments.text(0)?;
    let pattern = match library::find(&name) {
        Some(entry) => entry.pattern(),
        None if apgcode::is_code(&name) => {
            formats::read_bytes(name.as_bytes(), &name, &Default::default(), &workspace.progress)?.pattern
        }
        None => return refuse(format!("\"{name}\" is no built-in pattern and no apgcode; see `lifescope list`")),
    };
    Ok(CellList::of_cells(&at_origin(&pattern.cells)?, pattern.rule.states() > 2)?.into())
}

/// Like `new`, with the cells that `--soup` gives. The rule and its grid stay.
fn soup(workspace: &mut Workspace, arguments: &Arguments) -> Result<Value> {
    let side = |place: usize| match u32::try_from(arguments.integer(place)?) {
        Ok(side @ 1..) => Ok(side),
        _ => refuse("a soup's sides are from 1 to 2^32 - 1"),
    };
    let density = arguments.optional(2, Arguments::number)?.unwrap_or(0.5);
    if !(0.0..=1.0).contains(&density) {
        return refuse(format!("a density is from 0 to 1, and not {density}"));
    }
    let Ok(seed) = u64::try_from(arguments.optional(3, Arguments::integer)?.unwrap_or(0)) else {
        return refuse("a seed cannot be negative");
    };
    let (soup, symmetry) =
        (Soup::new(side(0)?, side(1)?, density, seed), SoupSymmetry::parse(&arguments.text_or(4, "C1")?)?);
    let content = workspace.content()?;
    let Pattern { cells, rule, about, .. } = symmetry.pattern(&soup, content.board.rule().clone())?;
    let name = about.name.clone().unwrap_or_default();
    content.board.replace(cells, rule, 0);
    content.begin_again(Description { path: None, about });
    workspace.layer_mut().set_name(&name);
    workspace.layer_mut().fit(Some(soup.area));
    DONE
}

fn settle(workspace: &mut Workspace, arguments: &Arguments) -> Result<Value> {
    let limit = arguments.optional(0, Arguments::integer)?.unwrap_or(USUAL_SETTLING_LIMIT).max(0) as u64;
    workspace.remember_start()?;
    Ok(workspace.run(|board, progress| board.request(Settle::within(limit), progress))?.into())
}

/// Moves the view to a cell and a zoom, while some generations pass. With no window that takes no time.
fn fly(workspace: &mut Workspace, arguments: &Arguments) -> Result<Value> {
    let centre =
        Position { cell: Point::default(), fraction: [0.5; 2] }.moved([arguments.number(0)?, arguments.number(1)?]);
    let zoom = arguments.number(2)?.clamp(Camera::MIN_ZOOM, Camera::MAX_ZOOM);
    let seconds = arguments.optional(3, Arguments::number)?.unwrap_or(USUAL_FLIGHT_SECONDS);
    let generations = arguments.optional(4, Arguments::integer)?.unwrap_or(0).max(0) as u64;
    let seconds = if workspace.host.window().is_some() { seconds } else { 0.0 };

    let (from, began, mut done) = (*view(workspace), Instant::now(), 0);
    let to = Camera { centre, zoom, ..from };
    while !workspace.progress.is_cancelled() {
        let frame_began = Instant::now();
        let has_arrived = began.elapsed().as_secs_f64() >= seconds;
        let gone = if has_arrived { 1.0 } else { (began.elapsed().as_secs_f64() / seconds).min(1.0) };
        let due = if has_arrived { generations } else { (generations as f64 * gone) as u64 }.clamp(done, generations);
        if due > done {
            workspace.remember_start()?;
            workspace.run(|board, progress| board.run(due - done, progress))?;
            done = due;
        }
        let eased = gone * gone * (3.0 - 2.0 * gone);
        *view(workspace) = if has_arrived { to } else { from.towards(&to, eased) };
        workspace.present()?;
        if has_arrived {
            return DONE;
        }
        std::thread::sleep(FRAME.saturating_sub(frame_began.elapsed()));
    }
    Err(Refusal::Abort)
}

/// The named values are the options of `lifescope render`, with underscores for hyphens.
fn export(workspace: &mut Workspace, arguments: &Arguments) -> Result<Value> {
    let (path, mut options) = (arguments.path(0)?, Vec::new());
    for (name, value) in arguments.record(1)?.into_iter().flatten() {
        let flag = format!("--{}", name.replace('_', "-"));
        let separator = if name == "size" { "x" } else { "," };
        match value {
            Json::Null | Json::Bool(false) => {}
            Json::Bool(true) => options.push(flag),
            Json::String(text) => options.push(format!("{flag}={text}")),
            Json::Array(parts) => {
                options.push(format!("{flag}={}", Vec::from_iter(parts.iter().map(Json::to_string)).join(separator)))
            }
            number => options.push(format!("{flag}={number}")),
        }
    }
    let content = workspace.content()?;
    let pattern = Pattern { about: content.description.about.clone(), ..content.board.pattern()? };
    (workspace.setup.exporter)(pattern, &path, &options)?;
    DONE
}
