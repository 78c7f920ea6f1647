//! What a universe starts from, and what it may use.

use std::sync::Arc;

use crate::gpu::{AdapterChoice, Gpu};
use crate::life::{EngineError, Pattern, Rule, Soup};

/// HashLife's budget when none is given.
const DEFAULT_CPU_MEMORY: u64 = 2 << 30;

/// What advances a universe. Every engine gives the same cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
#[non_exhaustive]
pub enum Engine {
    /// Whichever is measured to be faster as the run goes on
    #[default]
    Auto,
    /// Tiles on the graphics adapter: best for chaos, and runs every rule and grid
    Gpu,
    /// HashLife on the CPU: best for engineered patterns, on the unbounded plane
    #[value(name = "hashlife")]
    HashLife,
}

impl std::fmt::Display for Engine {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(match self {
            Self::Auto => "auto",
            Self::Gpu => "gpu",
            Self::HashLife => "hashlife",
        })
    }
}

/// How a [`Universe`](super::Universe) is run.
#[derive(Clone, Default)]
pub struct Options {
    pub(crate) engine: Engine,
    pub(crate) memory: Option<u64>,
    pub(crate) adapter: AdapterChoice,
    /// Opened when first needed, if it is not given.
    pub(crate) gpu: Option<Arc<Gpu>>,
}

impl Options {
    /// Runs on this engine, and is never swapped for another unless it is [`Engine::Auto`].
    #[must_use]
    pub fn with_engine(self, engine: Engine) -> Self {
        Self { engine, ..self }
    }

    /// Lets the engine hold at most this many bytes.
    #[must_use]
    pub fn with_memory(self, bytes: u64) -> Self {
        Self { memory: Some(bytes), ..self }
    }

    pub(crate) fn open_gpu(&mut self) -> Result<Arc<Gpu>, EngineError> {
        let gpu = self.gpu.clone().map_or_else(|| Gpu::headless(&self.adapter), Ok)?;
        Ok(self.gpu.insert(gpu).clone())
    }

    pub(super) fn budget(&self, engine: Engine) -> u64 {
        let gpu = self.gpu.as_ref().filter(|_| engine == Engine::Gpu);
        self.memory.unwrap_or_else(|| gpu.map_or(DEFAULT_CPU_MEMORY, |gpu| gpu.default_memory()))
    }
}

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
}
