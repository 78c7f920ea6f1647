//! `lifescope find`: where copies of a pattern lie.

use std::path::PathBuf;

use clap::{Args, ValueHint};
use lifescope_core::census::find;
use lifescope_core::text::grouped;
use serde_json::json;

use super::engine::{self, EngineArguments};
use super::source::SourceArguments;
use super::{Outcome, console, values};

const MOST_PLACES: usize = 10_000;

#[derive(Args)]
#[command(group = SourceArguments::required())]
pub struct Arguments {
    #[command(flatten)]
    source: SourceArguments,
    /// What to look for, in any orientation: a file, a built-in pattern's name, or an apgcode
    #[arg(long, value_name = "P", value_hint = ValueHint::FilePath)]
    pattern: PathBuf,
    /// Run this many generations first
    #[arg(short, long, value_name = "N", default_value_t = 0, value_parser = values::generations)]
    generations: u64,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    engine: EngineArguments,
}

pub fn execute(arguments: &Arguments) -> Outcome {
    let wanted = arguments.source.reading.for_another().load(&arguments.pattern)?.pattern;
    let pattern = engine::advanced(&arguments.source.start()?, arguments.generations, &arguments.engine.options())?;
    let states = pattern.rule.adopted_states(&wanted.rule);
    let wanted = wanted.cells.map_states(|state| states[usize::from(state)]);
    let copies = console::with_progress("Searching", |progress| find(&pattern, &wanted, MOST_PLACES, progress))?;
    let at: Vec<_> = copies.areas.iter().map(|area| [area.left, area.top]).collect();
    if arguments.json {
        return console::print_json(
            &json!({"generation": pattern.generation, "count": console::exact(&copies.count), "at": at}),
        );
    }
    let listed = if copies.count > at.len() as u128 {
        format!(", of which {} follow", grouped(&at.len()))
    } else {
        String::new()
    };
    console::print(format!(
        "{} {}{listed}",
        grouped(&copies.count),
        if copies.count == 1 { "copy" } else { "copies" }
    ))?;
    at.iter().try_for_each(|[x, y]| console::print(format!("{x},{y}")))
}
