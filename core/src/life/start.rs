//! What a universe starts from.

use super::{Cells, EngineError, Pattern, Rule, Soup};

#[derive(Clone, Debug)]
pub enum Start {
    Pattern(Pattern),
    Soup { soup: Soup, rule: Rule },
}

impl Start {
    pub fn rule(&self) -> &Rule {
        match self {
            Self::Pattern(pattern) => &pattern.rule,
            Self::Soup { rule, .. } => rule,
        }
    }

    pub fn generation(&self) -> u64 {
        if let Self::Pattern(pattern) = self { pattern.generation } else { 0 }
    }

    /// The memory held.
    pub fn bytes(&self) -> u64 {
        if let Self::Pattern(pattern) = self { pattern.cells.bytes() } else { 0 }
    }

    /// A soup's are made on the CPU.
    pub fn cells(&self) -> Result<Cells, EngineError> {
        match self {
            Self::Pattern(pattern) => Ok(pattern.cells.clone()),
            Self::Soup { soup, rule } => {
                Ok(soup.cells_in_planes(rule.automaton().soup_planes())?.clipped(rule.topology().area()))
            }
        }
    }
}
