//! `lifescope identify`: still life, oscillator or spaceship.

use clap::Args;
use lifescope_core::identify::{constituents, identify};
use serde_json::json;

use super::engine::EngineArguments;
use super::source::{self, SourceArguments};
use super::{Outcome, console};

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
    let objects = console::with_progress("Counting", |progress| constituents(&pattern, progress));
    if arguments.json {
        return console::print_json(&json!({
            "kind": identity.kind.to_string(),
            "period": identity.period,
            "displacement": identity.displacement,
            "apgcode": identity.apgcode,
            "name": identity.name(),
            "objects": objects.as_ref().map(super::census::objects_json),
            "speed": identity.speed(),
            "after": identity.after,
        }));
    }
    console::print(identity.name().map_or(identity.to_string(), |name| format!("{name}: {identity}")))?;
    identity.apgcode.map_or(Ok(()), console::print)?;
    objects.map_or(Ok(()), |objects| console::print(format!("made of {}", objects.list(20))))
}
