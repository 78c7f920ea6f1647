//! `lifescope survey`: the fate of a rule, and of each of its neighbours.

use clap::Args;
use lifescope_core::engine::EngineKind;
use lifescope_core::engine::wall_card::{TileOrder, WallCard};
use lifescope_core::life::EngineError;
use lifescope_core::progress::Progress;
use lifescope_core::survey::{DEFAULT_SEED, Fate, Findings, LAST_GENERATION, Survey, Trial};
use lifescope_core::text::{excerpt, printable};
use serde_json::json;

use super::engine::EngineArguments;
use super::source::RuleFolders;
use super::{Outcome, console, values};
use crate::gpu::{Gpu, WallKernel};

const BETWEEN_REPORTS: u64 = 64;
/// The table cuts a longer rule short.
const LONGEST_RULE: usize = 100;

#[derive(Args)]
pub struct Arguments {
    /// The rule whose neighbours are tried
    #[arg(long, default_value = "B3/S23")]
    rule: String,
    #[command(flatten)]
    rules: RuleFolders,
    /// The share of the soup's cells that are alive [default: the catalogue's for the rule, or 0.4]
    #[arg(long, value_parser = values::density)]
    density: Option<f64>,
    /// Which soup every rule starts from
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SEED)]
    seed: u64,
    /// Print one JSON object a line, the rule itself first
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    engine: EngineArguments,
}

pub fn execute(arguments: &Arguments) -> Outcome {
    let mut options = arguments.engine.options();
    let gpu = match options.engine {
        EngineKind::HashLife => {
            return Err("a survey runs on small tori, which HashLife does not; use another engine".into());
        }
        EngineKind::Gpu => Some(Gpu::of(&mut options)?),
        _ => None,
    };
    let rule = arguments.rules.parse(&arguments.rule)?;
    let trials = Trial::of(&rule, arguments.density)?.with_neighbours();
    if gpu.is_some() && trials[0].rule.automaton().data().is_none() {
        return Err(format!("the GPU does not survey {}; use another engine", rule.automaton()).into());
    }
    let open_card = |orders: &[TileOrder]| {
        gpu.map(|gpu| Ok(Box::new(WallKernel::new(&gpu, orders)?) as Box<dyn WallCard>)).transpose()
    };
    let mut survey = Survey::new(trials.clone(), arguments.seed, open_card)?;
    console::with_progress("Surveying", |progress| run(&mut survey, progress))?;

    let names = Vec::from_iter(trials.iter().map(|trial| trial.rule.automaton().to_string()));
    let width = names.iter().map(String::len).max().unwrap_or(0).min(LONGEST_RULE);
    for (name, Findings { fate, generation, ships }) in names.iter().zip(survey.findings()) {
        let (fate, codes) = (fate.unwrap_or(Fate::Chaotic), ships.iter().filter_map(|ship| ship.apgcode.as_deref()));
        if arguments.json {
            let spaceships = Vec::from_iter(codes);
            console::print_json(
                &json!({ "rule": name, "fate": fate.to_string(), "generation": generation, "spaceships": spaceships }),
            )?;
        } else {
            let ships = Vec::from_iter(ships.iter().map(ToString::to_string));
            let line =
                format!("{:width$}  {fate:8}  {generation:4}  {}", excerpt(name, LONGEST_RULE), ships.join(", "));
            console::print(printable(line.trim_end()))?;
        }
    }
    Ok(())
}

fn run(survey: &mut Survey, progress: &Progress) -> Result<(), EngineError> {
    while survey.generation() < LAST_GENERATION {
        if progress.is_cancelled() {
            return Err(EngineError::Cancelled);
        }
        survey.advance(BETWEEN_REPORTS)?;
        progress.report(survey.generation(), LAST_GENERATION);
    }
    Ok(())
}
