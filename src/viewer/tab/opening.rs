//! Replacing the universe: files, text, soups, scenes and playlists.

use std::path::PathBuf;

use lifescope_core::atomic_file::FileStamp;
use lifescope_core::camera::Position;
use lifescope_core::formats::{Loaded, ReadOptions};
use lifescope_core::library;
use lifescope_core::life::{About, Pattern, Rule, Soup, Start};
use lifescope_core::progress::Progress;
use lifescope_core::session::requests::{Open, Reading, Unopen};
use lifescope_core::session::{Document, LONGEST_NAME, SourceFile, Timeline, UnsavedWork, file_name};
use lifescope_core::text::{excerpt, grouped};

use super::rules::{self, Installed};
use super::touring::sentence;
use super::{Tab, TabEvent};
use crate::theme::ColourMode;
use crate::viewer::folders::pattern_files;
use crate::viewer::notices::{Cause, Offer, Severity};
use crate::viewer::open_request::{Occasion, OpenRequest};
use crate::viewer::scenes::{self, Content, Framing, Scene};
use crate::viewer::scrambled_picture;
use crate::viewer::shared::Shared;
use crate::viewer::simulation::{Command, Status};
use crate::viewer::source::{Item, Origin, Playlist, SoupRecipe, Source};
use crate::viewer::tasks::Kind;
use crate::viewer::zoom_speed::ZoomSpeed;

/// The side of the soup that takes the place of a pattern on the plane.
const RESEEDED_SIDE: u32 = 256;

/// A universe that is ready to be opened, in whichever tab the app chooses.
pub struct Replacement {
    open: Open,
    arrival: Arrival,
    /// Whether to run it or pause it. With None, the tab goes on as it was.
    runs: Option<bool>,
    soup_recipe: Option<SoupRecipe>,
}

/// What to do once a pattern has been started.
#[derive(Default)]
pub struct Arrival {
    scene: Option<Scene>,
    origin: Option<Origin>,
    /// Colours that are not the user's own choice.
    colours: Option<ColourMode>,
    may_start: bool,
    warnings: Vec<String>,
    /// The pattern to offer as a stamp.
    pattern: Option<Pattern>,
    /// The apgcode of the object whose birth is to be shown.
    birth: Option<String>,
}

/// What a file or a text turned out to hold.
enum Found {
    Pattern(Box<Replacement>),
    Entries(Vec<String>),
    Rule(Installed),
}

impl Replacement {
    fn new(label: &'static str, about: About, fallback_name: &str, file: Option<SourceFile>, start: Start) -> Self {
        let generation = start.generation();
        let timeline = Timeline::new(Document::new(about, fallback_name, file), start);
        Self { open: Open { label, timeline, generation }, arrival: Arrival::default(), runs: None, soup_recipe: None }
    }

    pub fn empty(rule: Rule) -> Self {
        Self::new(
            "new universe",
            About::default(),
            "Untitled",
            None,
            Start::Pattern(Pattern { rule, ..Pattern::default() }),
        )
    }

    pub fn recovered(work: UnsavedWork) -> Self {
        let open = Open { label: "recovery", generation: work.generation, timeline: work.into_timeline() };
        Self { open, arrival: Arrival::default(), runs: Some(false), soup_recipe: None }
    }

    /// A soup of a search, paused at a generation.
    pub(super) fn found_soup(soup: Pattern, generation: u64, birth: Option<String>) -> Self {
        let mut found = Self::new("open", soup.about.clone(), "Soup", None, Start::Pattern(soup));
        (found.open.generation, found.arrival.birth, found.runs) = (generation, birth, Some(false));
        found
    }

    pub fn soup(soup: Soup, rule: Rule) -> Self {
        let size = [soup.area.width(), soup.area.height()].map(|side| u32::try_from(side).unwrap_or(u32::MAX));
        let (density, seed) = (soup.density, Some(soup.seed));
        let recipe = SoupRecipe { size, density, seed, rule: rule.clone(), ..SoupRecipe::default() };
        let about = About::named(format!("Soup {}×{}", grouped(&size[0]), grouped(&size[1])), soup.command_line());
        Self::new("new soup", about, "Soup", None, Start::Soup { soup, rule }).of_recipe(recipe)
    }

    /// The same, to be run as soon as it is open.
    pub fn running(self) -> Self {
        Self { runs: Some(true), ..self }
    }

    /// The same, as a soup that was made by this recipe and its seed.
    fn of_recipe(mut self, recipe: SoupRecipe) -> Self {
        self.soup_recipe = Some(SoupRecipe { seed: None, ..recipe.clone() });
        self.arrival.origin = Some(Origin::Soup(recipe));
        self
    }

    fn loaded(Loaded { pattern, mut warnings, .. }: Loaded, file: Option<SourceFile>, occasion: Occasion) -> Self {
        let is_offered = matches!(occasion, Occasion::Chosen | Occasion::Dropped) && !pattern.cells.is_empty();
        let scene = if let Occasion::Scene(scene) = occasion { Some(scene) } else { None };
        let (offered, generation) = (is_offered.then(|| pattern.clone()), pattern.generation);
        let name = file.as_ref().map_or("Untitled".into(), |file| file_name(&file.path));
        let (timeline, problem) = Timeline::with_pastes(Document::new(pattern.about.clone(), &name, file), pattern);
        warnings.extend(problem.as_deref().map(sentence));
        let may_start = !matches!(occasion, Occasion::Launch { paused: true } | Occasion::Dropped | Occasion::Reopened);
        let arrival = Arrival { scene, may_start, warnings, pattern: offered, ..Arrival::default() };
        Self {
            open: Open { label: "open", timeline, generation },
            arrival,
            runs: scene.map(|_| true),
            soup_recipe: None,
        }
    }
}

fn random_seed() -> u64 {
    fastrand::u64(..1_000_000_000)
}

impl Tab {
    pub(super) fn propose(&mut self, replacement: Replacement) {
        self.tasks.cancel_all(Kind::Open);
        self.events.push(TabEvent::Replace(Box::new(replacement)));
    }

    pub(in crate::viewer) fn replace(&mut self, Replacement { open, arrival, runs, soup_recipe }: Replacement) {
        self.soup_recipe = soup_recipe.unwrap_or_else(|| self.soup_recipe.clone());
        self.arrivals.push((open.timeline.id, arrival));
        if runs == Some(false) {
            self.resumes = false;
            self.simulation.pause();
        }
        self.simulation.command(Command::Open(Box::new(open)));
        if runs == Some(true) {
            self.simulation.command(Command::Run);
        }
    }

    /// For a new tab that opens what `other` asked for. The list of files comes along, and so does running.
    pub(in crate::viewer) fn stand_in_for(&mut self, other: &mut Self) {
        self.playlist = other.playlist.take();
        self.resumes = other.resumes || other.is_running();
    }

    pub(in crate::viewer) fn launch(&mut self, source: Source, paused: bool, shared: &mut Shared) {
        let occasion = Occasion::Launch { paused };
        match source {
            Source::DefaultSoup => self.open_scene(Scene::Soup, false, shared),
            Source::Path(path, options) => self.open_paths(vec![path], options, occasion),
            Source::Start(Start::Soup { soup, rule }) => self.propose(Replacement::soup(soup, rule)),
            Source::Start(Start::Pattern(pattern)) => {
                let built_in =
                    pattern.name().and_then(library::find).map(|entry| Origin::Item(Item::BuiltIn(entry.name)));
                let mut replacement = Replacement::loaded(Loaded::of(pattern, ""), None, occasion);
                replacement.arrival.origin = built_in;
                self.propose(replacement);
            }
        }
        if !paused {
            self.simulation.command(Command::Run);
        }
    }

    /// The window is of no use without a universe, so a launch that fails ends in an empty one.
    pub(in crate::viewer) fn ensure_universe(&mut self) {
        let is_coming = !self.arrivals.is_empty() || self.tasks.has(Kind::Open);
        if self.timeline().is_none() && !is_coming && !self.fell_back {
            self.fell_back = true;
            self.replace(Replacement::empty(Rule::default()));
        }
    }

    /// Looks for the pattern files among `paths`, and opens the first.
    pub(super) fn open_paths(&mut self, paths: Vec<PathBuf>, options: ReadOptions, occasion: Occasion) {
        let list = move |progress: &Progress| {
            let is_list = paths.len() > 1 || paths.iter().any(|path| path.is_dir());
            let within = |path: PathBuf| if path.is_dir() { pattern_files(&path, progress) } else { vec![path] };
            let files: Vec<_> = paths.into_iter().flat_map(within).collect();
            let first = files.first().cloned().ok_or("There are no pattern files there.")?;
            Ok((first, is_list.then_some(Playlist { files, current: 0 })))
        };
        self.tasks.start((Kind::Open, "Looking for patterns"), list, move |tab, _, (first, playlist)| {
            tab.playlist = playlist;
            tab.open(OpenRequest { item: Item::File(first), options, occasion });
        });
    }

    pub(super) fn open_item(&mut self, item: Item, occasion: Occasion, shared: &Shared) {
        self.open(OpenRequest { item, options: shared.read_options(), occasion });
    }

    pub(in crate::viewer) fn open(&mut self, request: OpenRequest) {
        self.events.push(TabEvent::BeganOpening);
        let name = excerpt(&request.item.path().map_or("the pattern".into(), file_name), LONGEST_NAME);
        let read = |progress: &Progress| {
            // The stamp comes first, so that a change during the reading is not missed.
            let stamp = request.item.path().and_then(FileStamp::of);
            let found = match request.item.read(&request.options, progress) {
                Ok(loaded) => {
                    let file =
                        request.item.path().and_then(|path| SourceFile::new(path, stamp, loaded.pattern.generation));
                    Found::Pattern(Box::new(Replacement::loaded(loaded, file, request.occasion)))
                }
                Err(error) => match error.choices() {
                    Some(entries) => Found::Entries(entries.to_vec()),
                    None => Found::Rule(rules::install_instead(&error, &request.options)?),
                },
            };
            Ok((request, found))
        };
        self.tasks.start((Kind::Open, &format!("Opening {name}")), read, |tab, shared, (request, found)| match found {
            Found::Pattern(mut replacement) => {
                let path = request.item.path();
                if let Some(path) = path.filter(|_| {
                    !matches!(request.occasion, Occasion::Playlist | Occasion::Reopened | Occasion::Scene(_))
                }) {
                    shared.change_settings(|settings| settings.note_recent(path));
                }
                replacement.arrival.origin =
                    matches!(request.item, Item::BuiltIn(_)).then_some(Origin::Item(request.item));
                tab.propose(*replacement);
            }
            Found::Entries(entries) => {
                tab.events.push(TabEvent::NeedsEntry(request, entries));
                tab.ensure_universe();
            }
            Found::Rule(installed) => tab.on_rule_installed(installed, shared),
        });
    }

    /// `place` is given the present place in the playlist, and its length.
    pub(super) fn go_to_file(&mut self, place: impl FnOnce(usize, usize) -> usize, shared: &Shared) {
        let Some(playlist) = &mut self.playlist else { return };
        let place = place(playlist.current, playlist.files.len());
        let Some(path) = playlist.files.get(place).cloned() else { return };
        playlist.current = place;
        self.open_item(Item::File(path), Occasion::Playlist, shared);
    }

    pub(super) fn open_scene(&mut self, scene: Scene, starts_running: bool, shared: &Shared) {
        match shared.content_of(scene) {
            None => {}
            Some(Content::Item(item)) => self.open_item(item, Occasion::Scene(scene), shared),
            Some(Content::ScrambledPicture(rule)) => {
                let scramble = move |_: &_| scrambled_picture::pattern(&rule).map_err(|error| error.to_string());
                self.tasks.start((Kind::Open, "Scrambling the picture"), scramble, move |tab, _, pattern| {
                    let scrambled = Replacement::loaded(Loaded::of(pattern, ""), None, Occasion::Scene(scene));
                    tab.propose(Replacement { runs: Some(false), ..scrambled });
                });
            }
            Some(Content::Soup(recipe, generation)) => self.make_soup(recipe, move |mut soup| {
                (soup.open.generation, soup.arrival.scene) = (generation, Some(scene));
                Replacement { runs: starts_running.then_some(true), soup_recipe: None, ..soup }
            }),
        }
    }

    pub(super) fn new_empty(&mut self) {
        self.propose(Replacement::empty(self.status().rule.clone()));
    }

    pub(super) fn new_soup(&mut self, recipe: SoupRecipe, shared: &mut Shared) {
        let [width, height] = recipe.size;
        if width == 0 || height == 0 || !(0.0..=1.0).contains(&recipe.density) {
            return shared.notices().error(Cause::Input, "A soup needs sides of at least 1 and a density from 0 to 1.");
        }
        self.make_soup(recipe, |soup| soup);
    }

    /// A soup is made again with another seed, in the same view. Anything else gives way to one that fills its grid.
    pub(super) fn reseed(&mut self, shared: &mut Shared) {
        let (status, last) = (self.status(), self.soup_recipe.clone());
        let (rule, is_soup) = (status.rule.clone(), status.document.is_soup());
        let recipe = if is_soup {
            SoupRecipe { rule, ..last }
        } else {
            let side = |axis: usize| match rule.topology().size()[axis] {
                0 => RESEEDED_SIDE,
                side => side.min(last.size[axis]),
            };
            let density = rule.catalogue_entry().map(|entry| entry.density).filter(|&density| density > 0.0);
            SoupRecipe {
                size: [0, 1].map(side),
                density: density.unwrap_or(last.density),
                rule,
                ..SoupRecipe::default()
            }
        };
        self.first_view = is_soup.then(|| (self.camera().centre, self.camera().zoom / self.camera.scale()));
        shared.notices().remove(|notice| notice.offer == Some(Offer::Reseed));
        self.new_soup(recipe, shared);
    }

    /// Proposes a soup, as `adjusted` leaves it.
    fn make_soup(&mut self, recipe: SoupRecipe, adjusted: impl FnOnce(Replacement) -> Replacement + Send + 'static) {
        let soup = Soup::new(recipe.size[0], recipe.size[1], recipe.density, recipe.seed.unwrap_or_else(random_seed));
        if recipe.is_plain() {
            return self.propose(adjusted(Replacement::soup(soup, recipe.rule)));
        }
        let make = move |progress: &Progress| {
            let pattern = recipe.pattern(&soup, progress)?;
            let made = Replacement::new("new soup", pattern.about.clone(), "Soup", None, Start::Pattern(pattern));
            Ok(adjusted(made.of_recipe(SoupRecipe { seed: Some(soup.seed), ..recipe })))
        };
        self.tasks.start((Kind::Open, "Making the soup"), make, |tab, _, replacement| tab.propose(replacement));
    }

    /// The view has just been fitted to another timeline.
    pub(super) fn on_arrival(&mut self, replaced: &Status, shared: &mut Shared) {
        (self.colours, self.origin, self.busy_places) = (None, None, None);
        let Some(place) = self.arrivals.iter().position(|(timeline, _)| Some(*timeline) == self.timeline()) else {
            return;
        };
        // Earlier ones were replaced before they could be shown.
        let Some((_, arrival)) = self.arrivals.drain(..=place).next_back() else { return };
        shared.notices().warnings(&arrival.warnings);
        if let Some(pattern) = arrival.pattern.filter(|_| replaced.bounds.is_some()) {
            let text = format!("{} has replaced {}.", self.status().document.name, replaced.document.name);
            shared.notices().add(Severity::Info, &text, Some(Offer::StampIntoPrevious));
            self.offered_pattern = Some(pattern);
        }
        (self.origin, self.colours) = (arrival.origin, arrival.colours);
        self.open_script(arrival.may_start, shared);
        if let Some((centre, zoom)) = self.first_view.take() {
            self.camera.go_to(centre, zoom * self.camera.scale());
            self.camera.arrive();
        }
        arrival.scene.into_iter().for_each(|scene| self.stage_scene(scene));
        if arrival.birth.is_some() {
            self.take_census(arrival.birth);
        }
    }

    fn stage_scene(&mut self, scene: Scene) {
        let (staging, whole, scale) = (scene.staging(), self.status().whole_pattern(), self.camera.scale());
        let mut by_zoom = None;
        match staging.framing {
            Framing::Fitted => {}
            Framing::KeptFitted => self.camera.toggle_keep_fitting(whole),
            Framing::Close(zoom) => self.camera.open_at(Position::middle_of(whole), (zoom * scale).round()),
            Framing::Toured(stops) => {
                let fitted = self.camera.fitting(self.status().rule.topology().finite_area().unwrap_or(whole));
                by_zoom = Some(ZoomSpeed::reaching(staging.speed, fitted.zoom / scale));
                self.start_flight(scenes::route(stops, fitted, scale));
            }
        }
        self.lend_speed(staging.speed, by_zoom);
        self.colours = Some(staging.colours);
        if scene == Scene::Unscrambling {
            self.simulation.command(Command::RunBackwards);
        }
    }

    /// Reads the present generation, for the app to open beside this one.
    pub(super) fn copy_for_comparison(&mut self) {
        let copy = |Reading { pattern, document, .. }, _: &Progress| {
            let about = About { name: Some(format!("Copy of {}", document.name)), ..About::default() };
            Ok(Replacement::new("copy", about, "Copy", None, Start::Pattern(pattern)))
        };
        self.start_on_selection(None, (Kind::Inspect, "Copying the universe"), copy, |tab, _, replacement| {
            tab.events.push(TabEvent::Copy(Box::new(replacement)));
        });
    }

    /// Opens a copy of another tab's universe in the same view, and in that tab's colours and speed.
    pub(in crate::viewer) fn open_copy(&mut self, copy: Replacement, original: &Self) {
        let view = original.camera();
        self.first_view = Some((view.centre, view.zoom / original.camera.scale()));
        self.simulation.set_speed(original.speed());
        self.replace(Replacement { arrival: Arrival { colours: original.colours, ..Arrival::default() }, ..copy });
    }

    /// Opens a universe with its origin in the middle, at so many points a cell.
    pub(in crate::viewer) fn open_at(&mut self, replacement: Replacement, zoom: f64) {
        self.first_view = Some((Position::default(), zoom));
        self.replace(replacement);
    }

    /// Opens what the last window showed, with the view's centre and its points a cell.
    pub(in crate::viewer) fn reopen(&mut self, origin: Origin, view: (Position, f64), shared: &mut Shared) {
        self.first_view = Some(view);
        match origin {
            Origin::Item(item) => self.open_item(item, Occasion::Reopened, shared),
            Origin::Soup(recipe) => self.new_soup(recipe, shared),
        }
        if self.events.is_empty() {
            self.ensure_universe();
        }
    }

    /// What it could be opened from again: the file that it was saved to, if there is one.
    pub(in crate::viewer) fn origin(&self) -> Option<Origin> {
        self.status().document.path().map(|path| Origin::Item(Item::File(path.into()))).or(self.origin.clone())
    }

    pub(super) fn withdraw_offered_pattern(&mut self, shared: &mut Shared) -> Option<Pattern> {
        let pattern = self.offered_pattern.take()?;
        shared.notices().remove(|notice| notice.offer == Some(Offer::StampIntoPrevious));
        Some(pattern)
    }

    pub(super) fn stamp_into_previous(&mut self, shared: &mut Shared) {
        if let (Some(pattern), Some(timeline)) = (self.withdraw_offered_pattern(shared), self.timeline()) {
            self.simulation.tell(Unopen(timeline), "go back");
            self.pick_up(pattern);
        }
    }
}
