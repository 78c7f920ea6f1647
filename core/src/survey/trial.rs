//! One tile of a survey: a rule and a soup. And the sets of them that are worth seeing together.

use crate::engine::wall_card::TILE_SIDE;
use crate::life::{Rule, Soup, Topology, catalogue};

/// Under Life this soup makes gliders, and settles in good time.
pub const DEFAULT_SEED: u64 = 1;
const DEFAULT_DENSITY: f64 = 0.4;
/// The catalogue has thinner soups, but one as small as a tile's would then hold next to nothing.
const THINNEST: f64 = 0.1;

/// It leaves most of the tile to grow into.
const SOUP_SIDE: u32 = 48;

#[derive(Clone, Debug, PartialEq)]
pub struct Trial {
    /// On the tile's torus, and without states that only annotate.
    pub rule: Rule,
    pub density: f64,
    /// What tells it from the other tiles, in a few characters.
    pub label: String,
}

impl Trial {
    fn new(rule: &Rule, density: f64, label: String) -> Self {
        let torus = Topology::torus(TILE_SIDE as u32, TILE_SIDE as u32);
        Self { rule: rule.without_annotations().with_topology(torus), density, label }
    }

    /// A rule under its name, at the density that shows it off unless one is given. The error says why it fits no tile.
    pub fn of(rule: &Rule, density: Option<f64>) -> Result<Self, String> {
        let entry = rule.without_annotations().catalogue_entry();
        let own_density = entry.map(|entry| entry.density).filter(|&density| density > 0.0);
        let own_density = own_density.map(|density| density.max(THINNEST));
        let label =
            entry.map_or_else(|| rule.without_annotations().automaton().to_string(), |entry| entry.name.clone());
        let trial = Self::new(rule, density.or(own_density).unwrap_or(DEFAULT_DENSITY), label);
        if trial.rule.topology().size() != [TILE_SIDE as u32; 2] {
            return Err(format!("{} reaches too far for a tile of {TILE_SIDE}×{TILE_SIDE} cells", rule.automaton()));
        }
        Ok(trial)
    }

    pub fn soup(&self, seed: u64) -> Soup {
        Soup::new(SOUP_SIDE, SOUP_SIDE, self.density, seed)
    }

    /// This trial, and then one for each rule that a single change makes of its own.
    pub fn with_neighbours(&self) -> Vec<Self> {
        let others = self.rule.neighbours().into_iter().map(|near| Self::new(&near.rule, self.density, near.change));
        [self.clone()].into_iter().chain(others).collect()
    }

    /// Up to so many: this trial, and then the nearest rules.
    pub fn with_surroundings(&self, count: usize) -> Vec<Self> {
        let others = self.rule.surroundings(count.saturating_sub(1)).into_iter();
        [self.clone()].into_iter().chain(others.map(|near| Self::new(&near.rule, self.density, near.change))).collect()
    }

    /// Different rules of this one's family. A small family may have fewer than are asked for.
    pub fn random_relatives(&self, count: usize, seed: u64) -> Vec<Self> {
        let (mut rng, mut seen) = (fastrand::Rng::with_seed(seed), rustc_hash::FxHashSet::default());
        let drawn =
            (0..4 * count).map(|_| self.rule.random_relative(&mut rng)).filter(|rule| seen.insert(rule.clone()));
        drawn.take(count).filter_map(|rule| Self::of(&rule, Some(self.density)).ok()).collect()
    }

    /// This rule, from thin soups to thick ones.
    pub fn at_densities(&self, count: usize) -> Vec<Self> {
        let densities = (1..=count).map(|step| (1000.0 * step as f64 / (count + 1) as f64).round() / 1000.0);
        densities.map(|density| Self::new(&self.rule, density, format!("{:.1}%", 100.0 * density))).collect()
    }

    /// The named rules that a soup shows off.
    pub fn of_catalogue() -> Vec<Self> {
        let shown =
            catalogue().iter().filter(|entry| entry.density > 0.0 && entry.rule.without_annotations() == entry.rule);
        shown.filter_map(|entry| Self::of(&entry.rule, None).ok()).collect()
    }
}
