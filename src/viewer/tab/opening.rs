//! Replacing the universe: files, text, soups and playlists.

use std::path::{Path, PathBuf};

use super::camera_control::CameraControl;
use crate::camera::Position;
use crate::formats::{self, Loaded, ReadError, ReadOptions, ViewHints};
use crate::life::{About, Pattern, Rule, Soup, SoupSymmetry, Start, Topology};
use crate::text::{excerpt, grouped};
use crate::theme::ColourMode;
use crate::universe::{Options, supports};
use crate::viewer::folders::pattern_files;
use crate::viewer::history::{Id, Timeline};
use crate::viewer::notices::{Cause, Offer, Severity};
use crate::viewer::rule_files;
use crate::viewer::scenes::{Content, Framing, Scene};
use crate::viewer::shared::{Outcome, Shared};
use crate::viewer::simulation::{Command, Simulation, Status};
use crate::viewer::source::{Document, Item, LONGEST_NAME, Occasion, Opening, Playlist, SoupRecipe, Source, file_name};
use crate::viewer::speed::Speed;
use crate::viewer::tasks::Kind;

/// A soup of this density stays lively for longest.
const SOUP_DENSITY: f64 = 0.375;
/// For an engine that runs no torus, and so is not made for soups.
const SMALL_SOUP_SIDE: u32 = 256;

pub struct OpenFile {
    /// The timelines that the simulation has yet to start.
    arrivals: Vec<(Id, Option<Arrival>)>,
    /// An empty universe has been tried, after a launch that failed.
    fell_back: bool,
    /// The pattern of `Offer::StampIntoPrevious`.
    offered: Option<Pattern>,
    playlist: Option<Playlist>,
    soup_recipe: SoupRecipe,
}

/// What to do once a pattern has been started.
#[derive(Default)]
struct Arrival {
    scene: Option<Scene>,
    hints: ViewHints,
    may_start: bool,
    warnings: Vec<String>,
    /// To offer as a stamp.
    pattern: Option<Pattern>,
}

pub fn default_soup(side: u32, options: &Options) -> SoupRecipe {
    let torus = Rule::default().with_topology(Topology::torus(side, side));
    let (side, rule) =
        if supports(options.engine, &torus).is_ok() { (side, torus) } else { (SMALL_SOUP_SIDE, Rule::default()) };
    SoupRecipe { size: [side; 2], density: SOUP_DENSITY, seed: None, rule, ..SoupRecipe::default() }
}

fn random_seed() -> u64 {
    fastrand::u64(..1_000_000_000)
}

/// Looks for the pattern files among `paths`.
pub fn list(paths: Vec<PathBuf>, options: ReadOptions, occasion: Occasion, shared: &mut Shared) {
    shared.tasks.spawn(Kind::Open, "Looking for patterns".into(), move |progress| {
        let is_list = paths.len() > 1 || paths.iter().any(|path| path.is_dir());
        let within = |path: PathBuf| if path.is_dir() { pattern_files(&path, progress) } else { vec![path] };
        let files: Vec<_> = paths.into_iter().flat_map(within).collect();
        let item = Item::File(files.first().cloned().ok_or("There are no pattern files there.")?);
        Ok(Outcome::Listed(Opening { item, options, occasion }, is_list.then_some(Playlist { files, current: 0 })))
    });
}

pub fn load(opening: Opening, shared: &mut Shared) {
    let name = excerpt(&opening.item.path().map_or("the pattern".into(), file_name), LONGEST_NAME);
    shared.tasks.spawn(Kind::Open, format!("Opening {name}"), |progress| {
        match opening.item.read(&opening.options, progress) {
            Ok(loaded) => Ok(Outcome::Loaded(opening, Box::new(loaded))),
            Err(error) => match error.choices() {
                Some(entries) => Ok(Outcome::NeedsEntry(opening, entries.to_vec())),
                None => instead_of_a_pattern(&error, &opening.options),
            },
        }
    });
}

/// Installs the rule, if that is what was read.
pub fn instead_of_a_pattern(error: &ReadError, options: &ReadOptions) -> Result<Outcome, String> {
    let (rule, news) = rule_files::install(error.rule().ok_or_else(|| error.to_string())?.clone(), &options.finder)?;
    Ok(Outcome::RuleInstalled(rule, news))
}

impl OpenFile {
    pub fn new(soup_recipe: SoupRecipe) -> Self {
        Self { arrivals: Vec::new(), fell_back: false, offered: None, playlist: None, soup_recipe }
    }

    pub fn launch(&mut self, source: Source, paused: bool, simulation: &mut Simulation, shared: &mut Shared) {
        let occasion = Occasion::Launch { paused };
        match source {
            Source::DefaultSoup => {
                let content = Scene::Soup.content(&self.soup_recipe, None);
                content.into_iter().for_each(|content| self.open_scene(Scene::Soup, content, simulation, shared));
            }
            Source::Path(path, options) => list(vec![path], options, occasion, shared),
            Source::Start(Start::Soup { soup, rule }) => self.open_soup(soup, rule, 0, simulation),
            Source::Start(Start::Pattern(pattern)) => {
                self.open_loaded(Loaded::of(pattern, ""), None, occasion, simulation, shared);
            }
        }
    }

    pub fn open_scene(&mut self, scene: Scene, content: Content, simulation: &mut Simulation, shared: &mut Shared) {
        match content {
            Content::Item(item) => {
                load(Opening { item, options: shared.read_options(), occasion: Occasion::Scene(scene) }, shared)
            }
            Content::Soup(SoupRecipe { size: [width, height], density, rule, .. }, generation) => {
                shared.tasks.cancel_all(Kind::Open);
                let recipe = self.soup_recipe.clone();
                self.open_soup(Soup::new(width, height, density, random_seed()), rule, generation, simulation);
                self.soup_recipe = recipe;
                self.on_arrival_do(Arrival { scene: Some(scene), ..Arrival::default() });
            }
        }
    }

    fn on_arrival_do(&mut self, arrival: Arrival) {
        if let Some((_, last)) = self.arrivals.last_mut() {
            *last = Some(arrival);
        }
    }

    pub fn take_playlist(&mut self) -> Option<Playlist> {
        self.playlist.take()
    }

    pub fn soup_recipe(&self) -> &SoupRecipe {
        &self.soup_recipe
    }

    pub fn playlist(&self) -> Option<&Playlist> {
        self.playlist.as_ref()
    }

    pub fn set_playlist(&mut self, playlist: Option<Playlist>) {
        self.playlist = playlist;
    }

    /// `place` is given the present place in the playlist, and its length.
    pub fn go_to_file(&mut self, place: impl FnOnce(usize, usize) -> usize, shared: &Shared) -> Option<Opening> {
        let playlist = self.playlist.as_mut()?;
        let place = place(playlist.current, playlist.files.len());
        let item = Item::File(playlist.files.get(place)?.clone());
        playlist.current = place;
        Some(Opening { item, options: shared.read_options(), occasion: Occasion::Playlist })
    }

    /// The window is of no use without a universe, so a launch that fails ends in an empty one.
    pub fn fall_back_to_empty(&mut self, simulation: &mut Simulation, shared: &Shared) {
        if simulation.timeline().is_none()
            && self.arrivals.is_empty()
            && !shared.tasks.has(Kind::Open)
            && !self.fell_back
        {
            self.fell_back = true;
            self.new_empty(simulation, shared);
        }
    }

    pub fn new_empty(&mut self, simulation: &mut Simulation, shared: &Shared) {
        shared.tasks.cancel_all(Kind::Open);
        let start = Start::Pattern(Pattern { rule: simulation.status().rule.clone(), ..Pattern::default() });
        self.start(
            "new universe",
            0,
            Timeline::new(Document::new(About::default(), "Untitled", None), start),
            simulation,
        );
    }

    pub fn new_soup(&mut self, recipe: SoupRecipe, simulation: &mut Simulation, shared: &mut Shared) {
        let [width, height] = recipe.size;
        if width == 0 || height == 0 || !(0.0..=1.0).contains(&recipe.density) {
            return shared.notices.error(Cause::Input, "A soup needs sides of at least 1 and a density from 0 to 1.");
        }
        shared.tasks.cancel_all(Kind::Open);
        let seed = recipe.seed.unwrap_or_else(random_seed);
        let soup = Soup::new(width, height, recipe.density, seed);
        if recipe.symmetry == SoupSymmetry::default() {
            return self.open_soup(soup, recipe.rule, 0, simulation);
        }
        self.soup_recipe = SoupRecipe { seed: None, ..recipe.clone() };
        shared.tasks.spawn(Kind::Open, "Making the soup".into(), move |_| {
            let pattern = recipe.symmetry.pattern(&soup, recipe.rule);
            Ok(Outcome::SymmetricSoup(Box::new(pattern.map_err(|error| format!("Cannot make the soup: {error}."))?)))
        });
    }

    pub fn open_symmetric_soup(&mut self, pattern: Pattern, simulation: &mut Simulation) {
        let document = Document::new(pattern.about.clone(), "Soup", None);
        self.start("new soup", 0, Timeline::new(document, Start::Pattern(pattern)), simulation);
    }

    fn open_soup(&mut self, soup: Soup, rule: Rule, generation: u64, simulation: &mut Simulation) {
        let (Soup { area, density, .. }, symmetry) = (soup, SoupSymmetry::default());
        let size = [area.width(), area.height()].map(|side| u32::try_from(side).unwrap_or(u32::MAX));
        self.soup_recipe = SoupRecipe { size, density, seed: None, symmetry, rule: rule.clone() };
        let about = About {
            name: Some(format!("Soup {}×{}", grouped(&size[0]), grouped(&size[1]))),
            author: None,
            comments: vec![soup.command_line(symmetry)],
        };
        self.start(
            "new soup",
            generation,
            Timeline::new(Document::new(about, "Soup", None), Start::Soup { soup, rule }),
            simulation,
        );
    }

    pub fn open_loaded(
        &mut self,
        Loaded { pattern, warnings, .. }: Loaded,
        path: Option<&Path>,
        occasion: Occasion,
        simulation: &mut Simulation,
        shared: &mut Shared,
    ) {
        if let Some(path) = path.filter(|_| !matches!(occasion, Occasion::Playlist | Occasion::Scene(_))) {
            shared.store.change(|settings| settings.note_recent(path));
        }
        let is_offered = matches!(occasion, Occasion::Chosen | Occasion::Dropped) && !pattern.cells.is_empty();
        let arrival = Arrival {
            scene: if let Occasion::Scene(scene) = occasion { Some(scene) } else { None },
            hints: formats::view_hints(&pattern.about),
            may_start: !matches!(occasion, Occasion::Launch { paused: true } | Occasion::Dropped),
            warnings,
            pattern: is_offered.then(|| pattern.clone()),
        };
        let fallback = path.map_or("Untitled".into(), file_name);
        let document = Document::new(pattern.about.clone(), &fallback, path.map(Path::to_owned));
        self.start("open", pattern.generation, Timeline::new(document, Start::Pattern(pattern)), simulation);
        self.on_arrival_do(arrival);
    }

    pub fn start(&mut self, label: &'static str, generation: u64, timeline: Timeline, simulation: &mut Simulation) {
        self.arrivals.push((timeline.id, None));
        simulation.command(Command::Open { label, timeline: Box::new(timeline), generation });
    }

    /// The timeline could not be started.
    pub fn forget(&mut self, timeline: Id) {
        self.arrivals.retain(|(waiting, _)| *waiting != timeline);
    }

    /// The view has just been fitted to another timeline. Returns the colours that a scene asks for.
    pub fn on_arrival(
        &mut self,
        replaced: &Status,
        camera: &mut CameraControl,
        simulation: &mut Simulation,
        shared: &mut Shared,
    ) -> Option<ColourMode> {
        // Earlier ones were replaced before they could be shown.
        let place = self.arrivals.iter().position(|(timeline, _)| Some(*timeline) == simulation.timeline());
        let arrival = self.arrivals.drain(..=place?).next_back()?.1?;
        shared.notices.warnings(&arrival.warnings);
        if let Some(pattern) = arrival.pattern.filter(|_| replaced.bounds.is_some()) {
            let text = format!("{} has replaced {}.", simulation.status().document.name, replaced.document.name);
            shared.notices.add(Severity::Info, &text, Some(Offer::StampIntoPrevious));
            self.offered = Some(pattern);
        }
        let hints = arrival.hints;
        if hints.zoom.or(hints.x).or(hints.y).is_some() {
            let middle = Position::middle_of(simulation.status().whole_pattern());
            let zoom = hints.zoom.map_or(camera.camera().zoom, |zoom| zoom * camera.scale());
            camera.open_at(middle.moved([hints.x, hints.y].map(|by| by.unwrap_or(0.0))), zoom);
        }
        if hints.gps.is_some() || hints.step.is_some() {
            simulation.set_speed(Speed::nearest(hints.gps.unwrap_or(60.0)).with_step(hints.step));
        }
        if hints.autostart && arrival.may_start {
            simulation.command(Command::Run);
        }
        let (staging, whole) = (arrival.scene?.staging(), simulation.status().whole_pattern());
        match staging.framing {
            Framing::Fitted => {}
            Framing::KeptFitted => camera.toggle_keep_fitting(whole),
            Framing::Close(zoom) => camera.open_at(Position::middle_of(whole), (zoom * camera.scale()).round()),
        }
        simulation.set_speed(staging.speed);
        Some(staging.colours)
    }

    pub fn withdraw_offer(&mut self, shared: &mut Shared) -> Option<Pattern> {
        shared.notices.remove(|notice| notice.offer == Some(Offer::StampIntoPrevious));
        self.offered.take()
    }
}
