//! Replacing the universe: files, text, soups and playlists.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::folders::pattern_files;
use super::history::{Id, Timeline};
use super::questions::Pending;
use super::simulation::Command;
use super::tasks::Kind;
use super::{Document, Item, Offer, Playlist, Severity, SoupRecipe, Source, Speed, Status, Viewer};
use crate::formats::{self, Loaded, ReadError, ReadOptions, ViewHints};
use crate::library;
use crate::life::{About, Pattern, Rule, Soup, Topology};
use crate::progress::Progress;
use crate::text::{excerpt, grouped};
use crate::universe::{Engine, Start};
use crate::view::Position;

const LONGEST_NAME: usize = 80;
/// A soup of this density stays lively for longest.
const SOUP_DENSITY: f64 = 0.375;
/// HashLife is slow on soups, and runs no torus.
const HASHLIFE_SOUP_SIDE: u32 = 256;

/// Why a pattern is being opened.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Occasion {
    /// From the command line.
    Launch {
        paused: bool,
    },
    Chosen,
    Dropped,
    Playlist,
}

/// What to do once the simulation has started a timeline.
pub struct Arrival {
    pub timeline: Id,
    hints: Option<ViewHints>,
    may_start: bool,
    warnings: Vec<String>,
    /// To offer as a stamp.
    pattern: Option<Pattern>,
}

pub fn read(item: &Item, options: &ReadOptions, progress: &Progress) -> Result<Loaded, ReadError> {
    match item {
        Item::File(path) => formats::read_file(path, options, progress),
        Item::Text(text) => formats::read_bytes(text.as_bytes(), "the clipboard", options, progress),
        Item::BuiltIn(name) => {
            let pattern = library::find(name).map(|entry| entry.pattern()).unwrap_or_default();
            Ok(Loaded { pattern, format: "built-in", warnings: Vec::new() })
        }
    }
}

pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}

pub fn document(about: About, fallback: &str, path: Option<PathBuf>) -> Arc<Document> {
    let name = about.name.as_deref().map(str::trim).filter(|name| !name.is_empty()).unwrap_or(fallback);
    Arc::new(Document { name: excerpt(name, LONGEST_NAME), about, path })
}

pub fn default_soup(side: u32, engine: Engine) -> SoupRecipe {
    let (side, topology) = match engine {
        Engine::HashLife => (HASHLIFE_SOUP_SIDE, Topology::UNBOUNDED),
        _ => (side, Topology::torus(side, side)),
    };
    SoupRecipe { size: [side; 2], density: SOUP_DENSITY, seed: None, rule: Rule::default().with_topology(topology) }
}

impl Viewer {
    pub(super) fn launch(&mut self, source: Source, paused: bool) {
        let occasion = Occasion::Launch { paused };
        match source {
            Source::DefaultSoup => self.new_soup(self.soup_recipe.clone()),
            Source::Path(path, options) => self.open_paths(vec![path], options, occasion),
            Source::Start(Start::Soup { soup, rule }) => self.open_soup(soup, rule),
            Source::Start(Start::Pattern(pattern)) => self.open_pattern(pattern, Vec::new(), None, occasion),
        }
    }

    /// The window is of no use without one, so a launch that fails ends in an empty universe.
    pub(super) fn make_sure_of_a_universe(&mut self) {
        if self.timeline.is_none() && self.arrivals.is_empty() && !self.tasks.has(Kind::Open) && !self.fell_back {
            self.fell_back = true;
            self.new_empty();
        }
    }

    pub(super) fn new_empty(&mut self) {
        self.tasks.cancel_all(Kind::Open);
        let pattern = Pattern { rule: self.status.rule.clone(), ..Pattern::default() };
        self.start(
            "new universe",
            Timeline::new(document(About::default(), "Untitled", None), Start::Pattern(pattern)),
            0,
        );
    }

    pub(super) fn new_soup(&mut self, recipe: SoupRecipe) {
        let [width, height] = recipe.size;
        if width == 0 || height == 0 || !(0.0..=1.0).contains(&recipe.density) {
            return self.notices.error("A soup needs sides of at least 1 and a density from 0 to 1.");
        }
        self.tasks.cancel_all(Kind::Open);
        let seed = recipe.seed.unwrap_or_else(|| fastrand::u64(..1_000_000_000));
        self.open_soup(Soup::new(width, height, recipe.density, seed), recipe.rule);
    }

    fn open_soup(&mut self, soup: Soup, rule: Rule) {
        let Soup { area, density, seed } = soup;
        let size = [area.width(), area.height()].map(|side| u32::try_from(side).unwrap_or(u32::MAX));
        self.soup_recipe = SoupRecipe { size, density, seed: None, rule: rule.clone() };
        let about = About {
            name: Some(format!("Soup {}×{}", grouped(&size[0]), grouped(&size[1]))),
            author: None,
            comments: vec![format!("--soup {}x{} --density {density} --seed {seed}", size[0], size[1])],
        };
        self.start("new soup", Timeline::new(document(about, "Soup", None), Start::Soup { soup, rule }), 0);
    }

    pub(super) fn start(&mut self, label: &'static str, timeline: Timeline, generation: u64) {
        let arrival = Arrival { timeline: timeline.id, hints: None, may_start: false, warnings: vec![], pattern: None };
        self.arrivals.push(arrival);
        self.simulation.command(Command::Open { label, timeline: Box::new(timeline), generation });
    }

    pub(super) fn open_paths(&mut self, paths: Vec<PathBuf>, options: ReadOptions, occasion: Occasion) {
        let list = move |progress: &Progress| {
            let is_list = paths.len() > 1 || paths.iter().any(|path| path.is_dir());
            let within = |path: PathBuf| if path.is_dir() { pattern_files(&path, progress) } else { vec![path] };
            let files: Vec<_> = paths.into_iter().flat_map(within).collect();
            let first = files.first().cloned().ok_or("There are no pattern files there.")?;
            Ok((first, is_list.then_some(Playlist { files, current: 0 })))
        };
        self.spawn(Kind::Open, "Looking for patterns".into(), list, move |viewer, (first, playlist)| {
            viewer.playlist = playlist;
            viewer.open(Item::File(first), options, occasion);
        });
    }

    pub(super) fn go_to_file(&mut self, place: impl FnOnce(usize, usize) -> usize) {
        let Some(playlist) = &mut self.playlist else { return };
        let place = place(playlist.current, playlist.files.len());
        if let Some(path) = playlist.files.get(place).cloned() {
            playlist.current = place;
            self.open(Item::File(path), ReadOptions::default(), Occasion::Playlist);
        }
    }

    pub(super) fn open(&mut self, item: Item, options: ReadOptions, occasion: Occasion) {
        self.questions.retain(|(_, pending)| !matches!(pending, Pending::Entry { .. }));
        let path = if let Item::File(path) = &item { Some(path.clone()) } else { None };
        let label =
            format!("Opening {}", excerpt(&path.as_deref().map_or("the pattern".into(), file_name), LONGEST_NAME));
        let load = move |progress: &Progress| match read(&item, &options, progress) {
            Ok(loaded) => Ok(Ok(loaded)),
            Err(error) => match error.choices() {
                Some(entries) => Ok(Err(Pending::Entry { item, options, occasion, entries: entries.to_vec() })),
                None => Err(error.to_string()),
            },
        };
        self.spawn(Kind::Open, label, load, move |viewer, loaded| match loaded {
            Ok(loaded) => viewer.open_pattern(loaded.pattern, loaded.warnings, path, occasion),
            Err(pending) => viewer.ask(pending),
        });
    }

    fn open_pattern(&mut self, pattern: Pattern, warnings: Vec<String>, path: Option<PathBuf>, occasion: Occasion) {
        let fallback = path.as_deref().map_or("Untitled".into(), file_name);
        if let Some(path) = path.as_ref().filter(|_| occasion != Occasion::Playlist) {
            self.store.change(|settings| settings.note_recent(path));
        }
        let offered = matches!(occasion, Occasion::Chosen | Occasion::Dropped) && !pattern.cells.is_empty();
        let (hints, offered) = (formats::view_hints(&pattern.about), offered.then(|| pattern.clone()));
        let (document, generation) = (document(pattern.about.clone(), &fallback, path), pattern.generation);
        self.start("open", Timeline::new(document, Start::Pattern(pattern)), generation);
        if let Some(arrival) = self.arrivals.last_mut() {
            let may_start = !matches!(occasion, Occasion::Launch { paused: true } | Occasion::Dropped);
            *arrival =
                Arrival { timeline: arrival.timeline, hints: Some(hints), may_start, warnings, pattern: offered };
        }
    }

    /// The view has just been fitted to the timeline that `arrival` was waiting for.
    pub(super) fn welcome(&mut self, arrival: Arrival, replaced: &Status) {
        // Errors about other files no longer help.
        self.notices.remove(|notice| notice.severity == Severity::Error && arrival.hints.is_some());
        arrival.warnings.iter().for_each(|warning| self.notices.warning(warning));
        if let Some(pattern) = arrival.pattern.filter(|_| replaced.bounds.is_some()) {
            let text = format!("{} has replaced {}.", self.status.document.name, replaced.document.name);
            self.notices.add(Severity::Info, &text, Some(Offer::StampIntoPrevious));
            self.offered = Some(pattern);
        }
        let Some(hints) = arrival.hints else { return };
        if hints.zoom.or(hints.x).or(hints.y).is_some() {
            let centre =
                Position::middle_of(self.whole_pattern()).moved([hints.x, hints.y].map(|by| by.unwrap_or(0.0)));
            let zoom = hints.zoom.map_or(self.navigator.target().zoom, |zoom| zoom * self.navigator.scale());
            self.navigator.go_to(centre, zoom);
            self.navigator.arrive();
        }
        if hints.gps.is_some() || hints.step.is_some() {
            self.set_speed(Speed::nearest(hints.gps.unwrap_or(60.0) * hints.step.unwrap_or(1) as f64));
        }
        if hints.autostart && arrival.may_start && !self.running {
            self.toggle_run();
        }
    }

    pub(super) fn withdraw_offer(&mut self) -> Option<Pattern> {
        self.notices.remove(|notice| notice.offer.is_some());
        self.offered.take()
    }

    pub(super) fn stamp_into_previous(&mut self) {
        if let (Some(pattern), Some(timeline)) = (self.withdraw_offer(), self.timeline) {
            self.simulation.command(Command::Unopen(timeline));
            self.pick_up_from(|_| Ok((pattern, Vec::new())));
        }
    }
}
