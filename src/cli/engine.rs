//! The options that choose an engine and an adapter.

use clap::Args;

use super::{Outcome, console, source, values};
use crate::engine::EngineKind;
use crate::gpu::AdapterChoice;
use crate::life::{EngineError, Pattern, Start};
use crate::universe::{Options, Universe};

#[derive(Args)]
#[command(next_help_heading = "Engine")]
pub struct EngineArguments {
    /// What advances the universe. A named engine is never swapped for another
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    engine: EngineKind,
    /// The most that the engine may hold, such as 2GiB
    #[arg(long, value_name = "SIZE", value_parser = values::bytes)]
    memory: Option<u64>,
    /// The most threads to keep busy [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    #[command(flatten)]
    adapter: AdapterArguments,
}

#[derive(Args)]
pub struct AdapterArguments {
    /// Part of a graphics adapter's name, or its number in `lifescope doctor`
    #[arg(long, value_name = "NAME")]
    adapter: Option<String>,
    /// The graphics interface to use
    #[arg(long, value_parser = ["vulkan", "metal", "dx12", "gl"], ignore_case = true)]
    backend: Option<String>,
}

impl AdapterArguments {
    pub fn choice(&self) -> AdapterChoice {
        AdapterChoice { adapter: self.adapter.clone(), backend: self.backend.clone() }
    }
}

impl EngineArguments {
    /// Also limits the threads of the process, so it comes before any work.
    pub fn options(&self) -> Options {
        self.threads.into_iter().for_each(|threads| crate::cores::choose(threads.into()));
        Options { engine: self.engine, memory: self.memory, adapter: self.adapter.choice(), ..Options::default() }
    }

    /// Whether the user left the engine and the adapter to us.
    pub fn is_automatic(&self) -> bool {
        self.engine == EngineKind::Auto && !self.adapter.choice().is_named()
    }
}

/// Starts a universe, and passes on what it has to say.
pub fn start(start: &Start, options: &Options) -> Result<Universe, EngineError> {
    let mut universe = Universe::start(start, options)?;
    universe.take_notices().iter().for_each(console::warn);
    Ok(universe)
}

/// What `start` is after some generations. With none, no engine is needed.
pub fn advanced(start: &Start, generations: u64, options: &Options) -> Outcome<Pattern> {
    if generations == 0 {
        return Ok(source::pattern(start)?);
    }
    let mut universe = self::start(start, options)?;
    let ran = console::with_progress("Running", |progress| universe.advance_watched(generations, progress));
    explain(&mut universe, ran)?;
    Ok(universe.snapshot()?)
}

/// Passes on a universe's notices after it has run, and says how far it got if it failed.
pub fn explain(universe: &mut Universe, ran: Result<(), EngineError>) -> Outcome {
    universe.take_notices().iter().for_each(console::warn);
    ran.map_err(|error| format!("stopped at generation {}: {error}", universe.generation()).into())
}
