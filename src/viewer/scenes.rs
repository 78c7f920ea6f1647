//! Things to look at with one click, and how each is best shown.

use std::path::PathBuf;
use std::sync::LazyLock;

use lifescope_core::life::{Rule, Topology};

use super::folders::golly_patterns;
use super::source::{Item, SoupRecipe};
use super::speed::Speed;
use crate::theme::ColourMode;

const BILLION_SIDE: u32 = 32_768;
/// What the billion cells need, with room for a checkpoint.
const BILLION_BYTES: u64 = 1 << 30;
const METAPIXEL_PERIOD: u64 = 35_328;

static METAPIXELS: LazyLock<Option<PathBuf>> =
    LazyLock::new(|| Some(golly_patterns()?.join("HashLife/metapixel-galaxy.mc.gz")).filter(|path| path.is_file()));

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scene {
    /// What the window opens on.
    Soup,
    Billion,
    LifeInLife,
    Loop,
    LargerThanLife,
}

pub enum Content {
    /// A soup, with the generation to start watching at.
    Soup(SoupRecipe, u64),
    Item(Item),
}

pub enum Framing {
    Fitted,
    KeptFitted,
    /// Points a cell.
    Close(f64),
}

pub struct Staging {
    pub framing: Framing,
    pub colours: ColourMode,
    pub speed: Speed,
}

impl Scene {
    pub const OFFERED: [Self; 4] = [Self::Billion, Self::LifeInLife, Self::Loop, Self::LargerThanLife];

    pub fn title(self) -> &'static str {
        match self {
            Self::Soup => "A soup",
            Self::Billion => "A billion cells",
            Self::LifeInLife => "Life inside Life",
            Self::Loop => "Loops that breed",
            Self::LargerThanLife => "Larger than Life",
        }
    }

    pub fn description(self) -> &'static str {
        match self {
            Self::Soup => "Random cells, as they burn down to ash",
            Self::Billion => "A soup of 32,768 by 32,768. Zoom in anywhere",
            Self::LifeInLife => {
                "Kok's galaxy made of Brice Due's metapixels, from Golly's collection. Zoom in to see them work"
            }
            Self::Loop => "Langton's loop builds copies of itself",
            Self::LargerThanLife => "Bosco's rule, in which a cell has 120 neighbours and bugs crawl about",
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
                Content::Soup(soup(BILLION_SIDE, Rule::default(), usual.density), 0)
            }
            Self::LifeInLife => Content::Item(Item::File(METAPIXELS.clone()?)),
            Self::Loop => Content::Item(Item::BuiltIn("Langton's loop")),
            Self::LargerThanLife if has_tori => Content::Soup(soup(1024, "Bosco".parse().ok()?, 0.45), 30),
            Self::Billion | Self::LargerThanLife => return None,
        })
    }

    pub(super) fn staging(self) -> Staging {
        let (framing, colours, speed) = match self {
            Self::Soup => (Framing::Close(4.0), ColourMode::Activity, Speed::nearest(30.0)),
            Self::Billion => (Framing::Fitted, ColourMode::Plain, Speed::FLAT_OUT),
            Self::LifeInLife => {
                (Framing::Fitted, ColourMode::Plain, Speed::nearest(2.0).with_step(Some(METAPIXEL_PERIOD)))
            }
            Self::Loop => (Framing::KeptFitted, ColourMode::Plain, Speed::nearest(120.0)),
            Self::LargerThanLife => (Framing::Close(2.0), ColourMode::Age, Speed::nearest(30.0)),
        };
        Staging { framing, colours, speed }
    }
}
