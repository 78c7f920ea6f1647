//! `lifescope census`: the objects in a universe.

use clap::Args;
use lifescope_core::census::{Census, ObjectCount, Places};
use lifescope_core::life::{Pattern, Point, Start};
use lifescope_core::session::requests::{Settle, Snapshot, Step};
use lifescope_core::text::grouped;
use serde_json::{Value, json};

use super::engine::{self, EngineArguments};
use super::source::SourceArguments;
use super::{Outcome, console, values};

#[derive(Args)]
#[command(group = SourceArguments::required())]
pub struct Arguments {
    #[command(flatten)]
    source: SourceArguments,
    /// Run this many generations first
    #[arg(short, long, value_name = "N", default_value_t = 0, value_parser = values::generations)]
    generations: u64,
    /// Then run until nothing but escaping spaceships changes
    #[arg(long)]
    settle: bool,
    /// The most generations that --settle runs
    #[arg(long, value_name = "N", default_value_t = 1_000_000, value_parser = values::generations, requires = "settle")]
    settle_limit: u64,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    engine: EngineArguments,
}

pub fn execute(arguments: &Arguments) -> Outcome {
    let start = arguments.source.start()?;
    Census::check(&Pattern { rule: start.rule().clone(), ..Pattern::default() })?;
    let (pattern, settled) = if arguments.settle {
        settle(&start, arguments).map(|(pattern, settled)| (pattern, Some(settled)))?
    } else {
        (engine::advanced(&start, arguments.generations, &arguments.engine.options())?, None)
    };
    let memory = arguments.engine.options().census_memory();
    let census = console::with_progress("Counting", |progress| Census::take(&pattern, &Places::FEW, memory, progress))?;
    if arguments.json {
        return console::print_json(&json!({
            "generation": census.generation(),
            "unsettled_cells": census.unsettled_cells(),
            "settled": settled,
            "objects": objects_json(&census),
        }));
    }
    print(&census)
}

fn settle(start: &Start, arguments: &Arguments) -> Outcome<(Pattern, bool)> {
    let mut session = engine::start(start, &arguments.engine.options())?;
    engine::run(&mut session, "Running", Step(arguments.generations.into()))?;
    let has_settled = engine::run(&mut session, "Settling", Settle::within(arguments.settle_limit))?;
    if !has_settled {
        let limit = grouped(&arguments.settle_limit);
        console::warn(format!("it has not settled in {limit} generations; --settle-limit allows more"));
    }
    Ok((session.request(Snapshot)?, has_settled))
}

pub fn objects_json(census: &Census) -> Vec<Value> {
    let entry = |kind: &ObjectCount| {
        let at: Vec<_> = kind.places().map(|Point { x, y }| [x, y]).collect();
        json!({"apgcode": kind.apgcode(), "name": kind.name(), "period": kind.period(), "count": kind.count(), "at": at})
    };
    census.objects().iter().map(entry).collect()
}

fn print(census: &Census) -> Outcome {
    console::print_table(&[
        ("generation", grouped(&census.generation())),
        ("objects", grouped(&census.total())),
        ("unsettled cells", grouped(&census.unsettled_cells())),
    ])?;
    let row = |kind: &ObjectCount| {
        let first = kind.places().next().map_or(String::new(), |Point { x, y }| format!("{x},{y}"));
        [grouped(&kind.count()), kind.name().unwrap_or("").into(), first, kind.apgcode().into()]
    };
    let heading = ["count", "name", "first at", "apgcode"].map(String::from);
    let rows: Vec<_> = [heading].into_iter().chain(census.objects().iter().map(row)).collect();
    let [counts, names, places] =
        [0, 1, 2].map(|column| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0));
    let lines = rows
        .iter()
        .map(|[count, name, first, code]| format!("\n{count:>counts$}  {name:names$}  {first:places$}  {code}"));
    if rows.len() > 1 { console::print(lines.collect::<String>()) } else { Ok(()) }
}
