//! `lifescope render`: a PNG or an animated GIF, drawn by the window's own render passes.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::{Args, ValueHint};
use lifescope_core::atomic_file;
use lifescope_core::camera::{Camera, Position};
use lifescope_core::life::{Point, Rect, Start};
use lifescope_core::session::requests::{Snapshot, Step, Summarise};
use lifescope_core::session::{Error, Session};
use lifescope_core::universe::Options;

use super::console::cannot_write;
use super::engine::{self, EngineArguments};
use super::source::SourceArguments;
use super::{Outcome, console, values};
use crate::export::{self, Film, Shot};
use crate::gpu::{Canvas, Gpu};
use crate::theme::{ColourMode, Style, Theme};

/// Pixels a cell that a fitted pattern gets at most.
const CLOSEST_FIT: f64 = 32.0;

#[derive(Args)]
#[command(group = SourceArguments::required())]
pub struct Arguments {
    #[command(flatten)]
    source: SourceArguments,
    /// Generations to run before the picture, or before the first frame
    #[arg(short, long, value_name = "N", default_value_t = 0, value_parser = values::generations)]
    generations: u64,
    /// A .png or .gif file
    #[arg(short, long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    output: PathBuf,
    /// In pixels [default: 1280x800 for a PNG, 640x400 for a GIF]
    #[arg(long, value_name = "WxH", value_parser = values::size)]
    size: Option<[u32; 2]>,
    /// The cell in the middle [default: the middle of the pattern]
    #[arg(long, visible_alias = "centre", value_name = "X,Y", allow_hyphen_values = true, value_parser = values::cell)]
    center: Option<Point>,
    /// Pixels a cell, such as 8, 0.25 or 1/4 [default: fit the pattern]
    #[arg(long, value_name = "PIXELS_PER_CELL", value_parser = values::positive)]
    zoom: Option<f64>,
    /// Frames of a GIF [default: 60]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    frames: Option<u32>,
    /// Generations from one frame of a GIF to the next
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = values::interval)]
    every: u64,
    /// Frames a second of a GIF
    #[arg(long, value_name = "N", default_value_t = 20.0, value_parser = values::positive)]
    fps: f64,
    /// How cells are coloured
    #[arg(long, visible_alias = "colors", value_enum, value_name = "MODE", default_value_t)]
    colours: ColourMode,
    /// A built-in theme's name, or a theme file
    #[arg(long, value_name = "NAME")]
    theme: Option<String>,
    /// Of the view from afar, from -100 to 100
    #[arg(long, value_name = "N", default_value_t = 0, allow_hyphen_values = true, value_parser = clap::value_parser!(i8).range(-100..=100))]
    brightness: i8,
    /// Leave the grid lines out
    #[arg(long)]
    no_grid: bool,
    /// Show a B0 rule's live background
    #[arg(long, visible_alias = "true-colors")]
    true_colours: bool,
    #[command(flatten)]
    engine: EngineArguments,
}

pub fn execute(arguments: &Arguments) -> Outcome {
    let (path, film) = (&arguments.output, film(arguments)?);
    let size = arguments.size.unwrap_or(if film.is_some() { [640, 400] } else { [1280, 800] });
    export::check_size(size, film.is_some())?;
    atomic_file::check_writable(path).map_err(|error| cannot_write(path, &error))?;
    let style = Style {
        icons: true,
        brightness: arguments.brightness,
        theme: arguments.theme.as_deref().map_or_else(|| Ok(Style::default().theme), theme)?,
        mode: arguments.colours,
        grid_lines: !arguments.no_grid,
        true_colours: arguments.true_colours,
    };
    let (start, mut options) = (arguments.source.start()?, arguments.engine.options());
    let mut canvas = Canvas::new(&Gpu::of(&mut options)?);
    let mut session = engine::start(&start, &options)?;

    let warm_up = export::warm_up(&style).min(arguments.generations);
    engine::run(&mut session, "Running", Step((arguments.generations - warm_up).into()))?;
    let filmed = film.map_or(0, |film| film.every.saturating_mul(u64::from(film.frames) - 1));
    let shot = Shot { camera: camera(arguments, size, &mut session, &options, [warm_up, filmed])?, style };
    console::with_progress("Drawing", |progress| {
        export::approach(&mut session, &mut canvas, &shot, warm_up)?;
        match &film {
            Some(film) => export::gif(&mut session, &mut canvas, &shot, film, path, progress),
            None => export::png(&mut session, &mut canvas, &shot, path, progress),
        }
    })?;
    Ok(())
}

/// None for a PNG.
fn film(arguments: &Arguments) -> Outcome<Option<Film>> {
    let suffix = arguments.output.extension().map(|suffix| suffix.to_string_lossy().to_lowercase());
    match (suffix.as_deref(), arguments.frames) {
        (Some("png"), None | Some(1)) => Ok(None),
        (Some("png"), _) => Err("a PNG holds one frame; name a .gif file to use --frames".into()),
        (Some("gif"), frames) => {
            Ok(Some(Film { frames: frames.unwrap_or(60), every: arguments.every, frames_per_second: arguments.fps }))
        }
        _ => Err(format!("{} must end in .png or .gif", arguments.output.display()).into()),
    }
}

fn theme(name: &str) -> Outcome<Arc<Theme>> {
    let short = |theme: &Theme| theme.name.split(' ').next().unwrap_or_default().to_lowercase();
    if let Some(theme) =
        Theme::built_in().iter().find(|theme| short(theme) == name.to_lowercase() || theme.name == name)
    {
        return Ok(theme.clone());
    }
    if !Path::new(name).is_file() {
        let names: Vec<_> = Theme::built_in().iter().map(|theme| short(theme)).collect();
        return Err(format!("{name:?} is no theme file, and none of {}", names.join(", ")).into());
    }
    let text = std::fs::read_to_string(name).map_err(|error| error.to_string());
    Ok(Arc::new(text.and_then(|text| Theme::parse(&text)).map_err(|error| format!("{name}: {error}"))?))
}

/// Fits what is not given to the first frame and the last, which are `ahead` by these generations in turn.
fn camera(
    arguments: &Arguments,
    size: [u32; 2],
    session: &mut Session,
    options: &Options,
    ahead: [u64; 2],
) -> Result<Camera, Error> {
    let mut camera = Camera::new(size).on_lattice_of(session.universe().rule());
    let centre = arguments.center.map(|cell| Position { cell, fraction: [0.5; 2] });
    if centre.is_none() || arguments.zoom.is_none() {
        let bounds = if ahead == [0, 0] { session.request(Summarise)?.bounds } else { scout(session, options, ahead)? };
        let area = bounds.or(session.universe().rule().topology().finite_area()).unwrap_or(Rect::centred(1, 1));
        // Around a given centre, the pattern and its mirror image must both fit.
        let mirrored = |cell: Point| {
            let opposite = |about: i64, side: i64| about.saturating_add(about.saturating_sub(side));
            let corner = |x, y| Point::new(opposite(cell.x, x), opposite(cell.y, y));
            area.union(&Rect::spanning(corner(area.left, area.top), corner(area.right, area.bottom)))
        };
        camera = camera.fitted(arguments.center.map_or(area, mirrored), CLOSEST_FIT);
    }
    let zoom = arguments.zoom.unwrap_or(camera.zoom).clamp(Camera::MIN_ZOOM, Camera::MAX_ZOOM);
    Ok(Camera { centre: centre.unwrap_or(camera.centre), zoom, ..camera })
}

fn scout(session: &mut Session, options: &Options, ahead: [u64; 2]) -> Result<Option<Rect>, Error> {
    let (mut copy, mut seen) = (Session::of(Start::Pattern(session.request(Snapshot)?), options, 0)?, Vec::new());
    for generations in ahead {
        copy.request(Step(generations.into()))?;
        seen.extend(copy.request(Summarise)?.bounds);
    }
    Ok(seen.into_iter().reduce(|all, more| all.union(&more)))
}
