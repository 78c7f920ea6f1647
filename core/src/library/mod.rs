//! The built-in patterns, from `assets/patterns/`.

#[cfg(test)]
mod tests;

use std::fmt;
use std::sync::LazyLock;

use serde::Deserialize;

use crate::formats::{self, ReadOptions};
use crate::life::{About, Finder, Pattern};
use crate::progress::Progress;
use crate::text::grouped;

/// One file for each category, in the order shown.
const FILES: [&str; 12] = [
    include_str!("../../assets/patterns/still-lifes.toml"),
    include_str!("../../assets/patterns/oscillators.toml"),
    include_str!("../../assets/patterns/spaceships.toml"),
    include_str!("../../assets/patterns/guns.toml"),
    include_str!("../../assets/patterns/eaters.toml"),
    include_str!("../../assets/patterns/reflectors.toml"),
    include_str!("../../assets/patterns/conduits.toml"),
    include_str!("../../assets/patterns/puffers.toml"),
    include_str!("../../assets/patterns/methuselahs.toml"),
    include_str!("../../assets/patterns/infinite-growth.toml"),
    include_str!("../../assets/patterns/other-rules.toml"),
    include_str!("../../assets/patterns/many-states.toml"),
];

#[derive(Debug)]
pub struct Entry {
    pub name: &'static str,
    pub aliases: &'static [String],
    pub category: &'static str,
    pub description: String,
    record: &'static Record,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    category: String,
    patterns: Vec<Record>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Record {
    name: String,
    #[serde(default)]
    aliases: Vec<String>,
    discoverer: Option<String>,
    rule: Option<String>,
    note: String,
    behaviour: Behaviour,
    rle: String,
}

/// What a pattern does. Its description states this, and a test proves it.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
enum Behaviour {
    Still,
    Oscillator {
        period: u64,
    },
    Spaceship {
        period: u64,
        speed: String,
    },
    Settles {
        generation: u64,
        population: u64,
    },
    Growth {
        period: u64,
        cells: u64,
    },
    Quadratic {
        divisor: u64,
    },
    Replicator {
        period: u64,
    },
    Offspring {
        generation: u64,
    },
    Eats {
        period: u64,
        input: Signal,
    },
    /// `spacing` is the fewest generations by which one glider can follow another.
    Turns {
        degrees: u16,
        period: u64,
        spacing: u64,
        input: Signal,
    },
    Conducts {
        generations: u64,
        input: Signal,
    },
}

/// What a part is given to work on.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Signal {
    rle: String,
    /// Its top left corner, from that of the part.
    at: [i64; 2],
}

impl fmt::Display for Behaviour {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Still => write!(out, "Never changes."),
            Self::Oscillator { period } => write!(out, "Period {period}."),
            Self::Spaceship { period, speed } => write!(out, "Speed {speed}, period {period}."),
            Self::Settles { generation, population: 0 } => write!(out, "Dies at generation {}.", grouped(generation)),
            Self::Settles { generation, population } => {
                write!(out, "Settles at generation {} with {} cells.", grouped(generation), grouped(population))
            }
            Self::Growth { period, cells } => {
                write!(out, "In the long run it gains {} cells every {} generations.", grouped(cells), grouped(period))
            }
            Self::Quadratic { divisor } => write!(out, "After t generations it has about t²/{divisor} cells."),
            Self::Replicator { period } => write!(out, "One becomes two in {period} generations."),
            Self::Offspring { generation } => write!(out, "It has built a copy by generation {generation}."),
            Self::Eats { period: 1, .. } => write!(out, "It eats gliders."),
            Self::Eats { period, .. } => write!(out, "It has period {period}, and eats gliders."),
            Self::Turns { degrees, period: period @ 2.., spacing, .. } => {
                write!(out, "It has period {period}, and turns gliders by {degrees}°, one every {spacing} generations.")
            }
            Self::Turns { degrees, spacing, .. } => {
                write!(out, "It turns gliders by {degrees}°, one every {spacing} generations.")
            }
            Self::Conducts { generations, .. } => write!(out, "It passes a Herschel on in {generations} generations."),
        }
    }
}

impl Entry {
    pub fn is_reflector(&self) -> bool {
        matches!(self.record.behaviour, Behaviour::Turns { .. })
    }

    pub fn discoverer(&self) -> Option<&'static str> {
        self.record.discoverer.as_deref()
    }

    pub fn pattern(&self) -> Pattern {
        let Record { rule, rle, discoverer, .. } = self.record;
        let text = format!("x = 0, y = 0, rule = {}\n{rle}", rule.as_deref().unwrap_or("B3/S23"));
        // A user's rule file of the same name must not change what the pattern does.
        let options = ReadOptions { finder: Finder { own_folder: None, ..Finder::default() }, ..Default::default() };
        let loaded = formats::read_bytes(text.as_bytes(), self.name, &options, &Progress::default());
        let mut about =
            About { author: discoverer.clone(), ..About::named(self.name.into(), self.description.clone()) };
        if let Behaviour::Eats { input, .. } | Behaviour::Turns { input, .. } | Behaviour::Conducts { input, .. } =
            &self.record.behaviour
        {
            let Signal { rle, at: [x, y] } = input;
            about
                .comments
                .push(format!("Its input is {rle} with its corner at {x}, {y} from the part's top left corner."));
        }
        Pattern { about, ..loaded.expect("built-in patterns are valid").pattern }
    }
}

/// Every built-in pattern, grouped by category.
pub fn entries() -> &'static [Entry] {
    static PARSED: LazyLock<[File; FILES.len()]> =
        LazyLock::new(|| FILES.map(|text| toml::from_str(text).expect("built-in pattern files are valid")));
    static ENTRIES: LazyLock<Vec<Entry>> = LazyLock::new(|| {
        let entry = |file: &'static File, record: &'static Record| Entry {
            name: &record.name,
            aliases: &record.aliases,
            category: &file.category,
            description: format!("{} {}", record.note, record.behaviour),
            record,
        };
        PARSED.iter().flat_map(|file| file.patterns.iter().map(move |record| entry(file, record))).collect()
    });
    &ENTRIES
}

/// Names are compared without case, spaces or punctuation.
pub fn find(name: &str) -> Option<&'static Entry> {
    let key = |name: &str| name.to_lowercase().replace(|character: char| !character.is_alphanumeric(), "");
    let wanted = key(name);
    entries().iter().find(|entry| key(entry.name) == wanted || entry.aliases.iter().any(|alias| key(alias) == wanted))
}
