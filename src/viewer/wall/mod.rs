//! The wall of rules, which takes the place of the tabs while it is open.

mod arrangement;
mod run;

use lifescope_core::life::{Finder, Rule, Topology};
use lifescope_core::survey::{DEFAULT_SEED, Trial};

pub use self::arrangement::{Arrangement, Filter, Order, new_ships};
pub use self::run::Sight;
use self::run::{Run, Setup};
use super::Viewer;
use super::simulation::Command;
use super::tab::Replacement;

/// The columns and rows that a wall can have.
pub const WALL_SIZES: [[usize; 2]; 7] = [[4, 3], [5, 3], [7, 5], [8, 8], [11, 7], [15, 9], [16, 16]];
const USUAL_SIZE: usize = 2;

/// The points a cell at which a tile opens in a tab.
const TILE_ZOOM: f64 = 4.0;

/// Generations a second.
const RATES: [f64; 6] = [4.0, 15.0, 60.0, 240.0, 960.0, 3840.0];
const USUAL_RATE: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WallKind {
    Neighbours,
    Random,
    Catalogue,
    Starred,
    Densities,
}

#[derive(Clone, Debug, PartialEq)]
pub enum WallAction {
    /// Opens it on the active tab's rule, or closes it.
    Toggle,
    Show(WallKind),
    /// Makes a tile the middle of its neighbours.
    Centre(Trial),
    /// Returns to the wall before the last `Show` or `Centre`.
    Back,
    /// Closes the wall, and opens a tile's soup in a new tab.
    Open(Trial),
    /// Another soup. A wall of random rules gets other rules too.
    Reseed,
    /// One of the [`WALL_SIZES`].
    Resize(usize),
    Arrange(Arrangement),
    TogglePause,
    /// Some notches faster or slower.
    ShiftSpeed(i8),
}

/// All that decides what a wall shows.
#[derive(Clone)]
pub struct Page {
    pub kind: WallKind,
    /// The rule that the others are chosen by, and the density of the soup.
    pub subject: Trial,
    pub seed: u64,
    pub size: usize,
}

pub struct Wall {
    pub page: Page,
    pub arrangement: Arrangement,
    pub is_paused: bool,
    earlier: Vec<Page>,
    rate: usize,
    /// None while the device is lost.
    run: Option<Run>,
    /// The active tab was running when the wall opened.
    resumes_tab: bool,
}

impl Wall {
    pub fn sight(&self) -> Sight {
        self.run.as_ref().map(Run::sight).unwrap_or_default()
    }

    pub fn can_go_back(&self) -> bool {
        !self.earlier.is_empty()
    }

    /// Generations a second, when it is not paused.
    pub fn rate(&self) -> f64 {
        RATES[self.rate]
    }

    fn present_rate(&self) -> f64 {
        if self.is_paused { 0.0 } else { self.rate() }
    }

    fn set_pace(&mut self, is_paused: bool, notches: i8) {
        (self.is_paused, self.rate) = (is_paused, self.rate.saturating_add_signed(notches.into()).min(RATES.len() - 1));
        self.run.iter().for_each(|run| run.set_rate(self.present_rate()));
    }

    fn turn_to(&mut self, page: Page) {
        self.earlier.push(std::mem::replace(&mut self.page, page));
        self.arrangement = Arrangement::default();
    }
}

impl Page {
    /// There is at least one. `starred` may name rule files, which `finder` finds.
    fn trials(&self, starred: &[String], finder: &Finder) -> Result<Vec<Trial>, String> {
        let count = WALL_SIZES[self.size].iter().product();
        let starred_trial =
            |text: &String| Trial::of(&Rule::parse_on(text, Topology::UNBOUNDED, finder).ok()?, None).ok();
        let mut trials = match self.kind {
            WallKind::Neighbours => self.subject.with_surroundings(count),
            WallKind::Random => self.subject.random_relatives(count, self.seed),
            WallKind::Catalogue => Trial::of_catalogue(),
            WallKind::Starred => starred.iter().filter_map(starred_trial).collect(),
            WallKind::Densities => self.subject.at_densities(count),
        };
        trials.truncate(count);
        if trials.is_empty() {
            return Err("No rule is starred yet. Star one in the rule panel, or with a right click on a tile.".into());
        }
        Ok(trials)
    }
}

/// The smallest wall that holds so many tiles, or else the largest.
fn size_for(tiles: usize) -> usize {
    WALL_SIZES.iter().position(|[columns, rows]| columns * rows >= tiles).unwrap_or(WALL_SIZES.len() - 1)
}

impl Viewer {
    pub fn wall(&self) -> Option<&Wall> {
        self.wall.as_ref()
    }

    pub(super) fn apply_to_wall(&mut self, action: WallAction) {
        let starred = self.settings().starred_rules.len();
        let Some(wall) = &mut self.wall else {
            if action == WallAction::Toggle {
                self.open_wall();
            }
            return;
        };
        // Those two kinds are as large as their lists, which says nothing of what the user likes.
        let is_listed = |page: &&Page| matches!(page.kind, WallKind::Catalogue | WallKind::Starred);
        let chosen_size =
            wall.earlier.iter().chain([&wall.page]).rfind(|page| !is_listed(page)).map_or(USUAL_SIZE, |page| page.size);
        match action {
            WallAction::Toggle => return self.close_wall(),
            WallAction::Open(trial) => return self.open_tile(&trial),
            WallAction::Arrange(arrangement) => return wall.arrangement = arrangement,
            WallAction::TogglePause => return wall.set_pace(!wall.is_paused, 0),
            WallAction::ShiftSpeed(notches) => return wall.set_pace(false, notches),
            WallAction::Show(kind) => {
                let size = match kind {
                    WallKind::Catalogue => size_for(Trial::of_catalogue().len()),
                    WallKind::Starred => size_for(starred),
                    _ => chosen_size,
                };
                wall.turn_to(Page { kind, size, ..wall.page.clone() });
            }
            WallAction::Centre(tile) => {
                let subject = Trial::of(&tile.rule, Some(tile.density)).unwrap_or(tile);
                wall.turn_to(Page { kind: WallKind::Neighbours, subject, size: chosen_size, seed: wall.page.seed });
            }
            WallAction::Back => {
                let Some(page) = wall.earlier.pop() else { return };
                (wall.page, wall.arrangement) = (page, Arrangement::default());
            }
            WallAction::Reseed => wall.page.seed = fastrand::u64(..1_000_000_000),
            WallAction::Resize(size) => wall.page.size = size.min(WALL_SIZES.len() - 1),
        }
        self.start_wall();
    }

    fn open_wall(&mut self) {
        let subject = match Trial::of(&self.active().status().rule, None) {
            Ok(subject) => subject,
            Err(cause) => return self.shared.notices().warning(&format!("There can be no wall, since {cause}.")),
        };
        let (place, resumes_tab) = (self.active_place(), self.active().is_running());
        self.tabs[place].simulation().pause();
        let page = Page { kind: WallKind::Neighbours, subject, seed: DEFAULT_SEED, size: USUAL_SIZE };
        let (arrangement, earlier) = Default::default();
        self.wall =
            Some(Wall { page, arrangement, is_paused: false, earlier, rate: USUAL_RATE, run: None, resumes_tab });
        self.start_wall();
    }

    /// Runs the wall's page from its start, if there is a wall and a device.
    pub(super) fn start_wall(&mut self) {
        let (starred, finder) = (self.settings().starred_rules.clone(), self.finder().clone());
        let (theme, wake) = (self.shared.style().theme, self.factory.wake.clone());
        let Some(wall) = &mut self.wall else { return };
        let (page, rate) = (wall.page.clone(), wall.present_rate());
        let setup = self.factory.gpu.clone().map(|gpu| Setup { gpu, theme, seed: page.seed, wake });
        wall.run = setup.map(|setup| Run::start(setup, rate, move || page.trials(&starred, &finder)));
    }

    pub(super) fn close_wall(&mut self) {
        let place = self.active_place();
        if self.wall.take().is_some_and(|wall| wall.resumes_tab) {
            self.tabs[place].simulation().command(Command::Run);
        }
    }

    /// The soup opens on the plane, so that its spaceships fly on.
    fn open_tile(&mut self, trial: &Trial) {
        let Some((seed, mut tab)) = self.wall.as_ref().map(|wall| wall.page.seed).zip(self.new_tab()) else { return };
        let is_bounded = trial.rule.automaton().is_born_from_nothing();
        let rule = if is_bounded { trial.rule.clone() } else { trial.rule.with_topology(Topology::UNBOUNDED) };
        tab.open_at(Replacement::soup(trial.soup(seed), rule).running(), TILE_ZOOM);
        self.wall = None;
        self.insert_tab(tab);
    }
}
