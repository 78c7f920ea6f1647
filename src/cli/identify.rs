//! `lifescope identify`: still life, oscillator or spaceship.

use clap::Args;
use serde_json::json;

use super::engine::EngineArguments;
use super::source::{self, SourceArguments};
use super::{Outcome, console};
use crate::identify::identify;

#[derive(Args)]
#[command(group = SourceArguments::required())]
pub struct Arguments {
    #[command(flatten)]
    source: SourceArguments,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    engine: EngineArguments,
}

pub fn execute(arguments: &Arguments) -> Outcome {
    if !arguments.engine.is_automatic() {
        console::warn("identify always runs on the CPU, so the choice of engine and adapter has no effect");
    }
    let pattern = source::pattern(&arguments.source.start()?)?;
    let identity = console::with_progress("Identifying", |progress| identify(&pattern, progress))?;
    if arguments.json {
        return console::print_json(&json!({
            "kind": identity.kind.to_string(),
            "period": identity.period,
            "displacement": identity.displacement,
            "apgcode": identity.apgcode,
            "speed": identity.speed(),
            "after": identity.after,
        }));
    }
    console::print(&identity)?;
    identity.apgcode.map_or(Ok(()), console::print)
}
