//! `lifescope identify`: what a pattern is, from a still life to a rake.

use clap::Args;
use lifescope_core::identify::{Measures, constituents, identify};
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
    let measures = console::with_progress("Measuring", |progress| Measures::of(&pattern, &identity, progress))?;
    if arguments.json {
        let mut report = json!(measures.report_with(&identity));
        report["objects"] = json!(objects.as_ref().map(super::census::objects_json));
        return console::print_json(&report);
    }
    console::print(identity.name().map_or(identity.to_string(), |name| format!("{name}: {identity}")))?;
    identity.apgcode.map_or(Ok(()), console::print)?;
    if let Some((heat, volatility)) = measures.heat.zip(measures.volatility) {
        console::print(format!("heat {heat:.1}, volatility {volatility:.2}"))?;
    }
    measures.rules.map_or(Ok(()), |[fewest, most]| console::print(format!("works from {fewest} to {most}")))?;
    objects.map_or(Ok(()), |objects| console::print(format!("made of {}", objects.list(20))))
}
