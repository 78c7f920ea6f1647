//! Things to look at with one click, and how each is best shown.

use std::path::PathBuf;
use std::sync::LazyLock;

use lifescope_core::camera::{Camera, Position};
use lifescope_core::life::{Rule, Topology};
use lifescope_core::tour::{Easing, Leg, Route};

use super::folders::in_golly;
use super::source::{Item, SoupRecipe, Texture};
use super::speed::Speed;
use crate::theme::ColourMode;

const BILLION_SIDE: u32 = 32_768;
/// What the billion cells need, with room for a checkpoint.
const BILLION_BYTES: u64 = 1 << 30;
/// The seed with the island that the tour flies to.
const BILLION_SEED: u64 = 7;
const METAPIXEL_PERIOD: u64 = 35_328;
/// Seconds that a scene's flight takes for each doubling of the zoom.
const SECONDS_A_DOUBLING: f64 = 0.9;

/// A view that a scene's tour stays at.
pub struct Stay {
    /// Its centre, and its points a cell. With None it shows everything.
    view: Option<([f64; 2], f64)>,
    seconds: f64,
    caption: &'static str,
}

const BILLION_TOUR: &[Stay] = &[
    Stay { view: None, seconds: 6.0, caption: "A billion cells, and every one is being computed" },
    Stay { view: Some(([4850.0, 1410.0], 0.125)), seconds: 3.0, caption: "Closer in, time slows down" },
    Stay { view: Some(([4850.0, 1410.0], 6.0)), seconds: 7.0, caption: "Single cells" },
    Stay { view: None, seconds: 5.0, caption: "Scroll to zoom in anywhere" },
];

const METAPIXEL_TOUR: &[Stay] = &[
    Stay { view: None, seconds: 7.0, caption: "An oscillator in the Game of Life" },
    Stay { view: Some(([1024.0, -7168.0], 0.25)), seconds: 4.0, caption: "Each of its cells is a machine" },
    Stay { view: Some(([1880.0, -8000.0], 3.0)), seconds: 8.0, caption: "The machine runs on the Game of Life" },
    Stay { view: None, seconds: 5.0, caption: "Scroll to zoom in anywhere" },
];

/// A flight from a fitted view to each stay in turn, on a screen of `scale` pixels a point.
pub fn route(stays: &[Stay], fitted: Camera, scale: f64) -> Route {
    let mut route = Route::new(fitted, 0.0);
    for Stay { view, seconds, caption } in stays {
        let to =
            view.map_or(fitted, |(centre, zoom)| Camera { centre: Position::at(centre), zoom: zoom * scale, ..fitted });
        let doublings = (to.zoom / route.last_view().zoom).log2().abs();
        route.push(Leg::new(doublings * SECONDS_A_DOUBLING, to, Easing::Gentle));
        route.push(Leg { caption: Some((*caption).into()), ..Leg::new(*seconds, to, Easing::Gentle) });
    }
    route
}

static METAPIXELS: LazyLock<Option<PathBuf>> =
    LazyLock::new(|| Some(in_golly("Patterns")?.join("HashLife/metapixel-galaxy.mc.gz")).filter(|path| path.is_file()));

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scene {
    /// What the window opens on.
    Soup,
    Billion,
    LifeInLife,
    Loop,
    LargerThanLife,
    /// It runs backwards.
    Unscrambling,
}

pub enum Content {
    /// A soup, with the generation to start watching at.
    Soup(SoupRecipe, u64),
    Item(Item),
    ScrambledPicture(Rule),
}

pub enum Framing {
    /// The speed follows the zoom, and is the scene's own when all is in view.
    Toured(&'static [Stay]),
    KeptFitted,
    /// As it opens.
    Fitted,
    /// Points a cell.
    Close(f64),
}

pub struct Staging {
    pub framing: Framing,
    pub colours: ColourMode,
    pub speed: Speed,
}

impl Scene {
    pub const OFFERED: [Self; 5] =
        [Self::Billion, Self::LifeInLife, Self::Loop, Self::LargerThanLife, Self::Unscrambling];

    pub fn title(self) -> &'static str {
        match self {
            Self::Soup => "A soup",
            Self::Billion => "A billion cells",
            Self::LifeInLife => "Life inside Life",
            Self::Loop => "Loops that breed",
            Self::LargerThanLife => "Larger than Life",
            Self::Unscrambling => "Unscramble",
        }
    }

    pub fn description(self) -> &'static str {
        match self {
            Self::Soup => "Random cells, as they burn down to ash",
            Self::Billion => "A soup of 32,768 by 32,768, with coasts and islands of every size",
            Self::LifeInLife => {
                "Kok's galaxy made of Brice Due's metapixels, from Golly's collection. Zoom in to see them work"
            }
            Self::Loop => "Langton's loop builds copies of itself",
            Self::LargerThanLife => "Bosco's rule, in which a cell has 120 neighbours and bugs crawl about",
            Self::Unscrambling => "A reversible gas runs backwards, until its noise is a picture again",
        }
    }

    /// None if this machine lacks the memory or the file. `usual` is the soup that it runs smoothly.
    pub(super) fn content(self, usual: &SoupRecipe, memory: Option<u64>) -> Option<Content> {
        let soup = |side: u32, rule: Rule, density: f64| SoupRecipe {
            size: [side; 2],
            density,
            rule: rule.with_topology(Topology::torus(side, side)),
            ..usual.clone()
        };
        // The usual soup is on the plane if the engine runs no torus.
        let has_tori = !usual.rule.topology().is_unbounded();
        Some(match self {
            Self::Soup => Content::Soup(usual.clone(), 400),
            Self::Billion if has_tori && memory.is_none_or(|bytes| bytes >= BILLION_BYTES) => {
                let plain = soup(BILLION_SIDE, Rule::default(), usual.density);
                Content::Soup(SoupRecipe { texture: Texture::Noise, seed: Some(BILLION_SEED), ..plain }, 0)
            }
            Self::LifeInLife => Content::Item(Item::File(METAPIXELS.clone()?)),
            Self::Loop => Content::Item(Item::BuiltIn("Langton's loop")),
            Self::LargerThanLife if has_tori => Content::Soup(soup(1024, "Bosco".parse().ok()?, 0.45), 30),
            Self::Unscrambling if has_tori => Content::ScrambledPicture("BounceGas".parse().ok()?),
            Self::Billion | Self::LargerThanLife | Self::Unscrambling => return None,
        })
    }

    pub(super) fn staging(self) -> Staging {
        let (framing, colours, speed) = match self {
            Self::Soup => (Framing::Close(4.0), ColourMode::Activity, Speed::nearest(30.0)),
            Self::Billion => (Framing::Toured(BILLION_TOUR), ColourMode::Plain, Speed::nearest(3840.0)),
            Self::LifeInLife => (
                Framing::Toured(METAPIXEL_TOUR),
                ColourMode::Plain,
                Speed::nearest(2.0).with_step(Some(METAPIXEL_PERIOD)),
            ),
            Self::Loop => (Framing::KeptFitted, ColourMode::Plain, Speed::nearest(120.0)),
            Self::LargerThanLife => (Framing::Close(2.0), ColourMode::Age, Speed::nearest(30.0)),
            Self::Unscrambling => (Framing::Fitted, ColourMode::Plain, Speed::nearest(120.0)),
        };
        Staging { framing, colours, speed }
    }
}
