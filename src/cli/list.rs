//! `lifescope list`: the names that SOURCE and `--rule` accept.

use clap::{Args, ValueEnum};

use super::{Outcome, console};
use crate::{library, life};

#[derive(Args)]
pub struct Arguments {
    #[arg(value_enum, default_value = "patterns")]
    what: Listing,
}

#[derive(Clone, Copy, ValueEnum)]
enum Listing {
    Patterns,
    Rules,
}

pub fn execute(arguments: &Arguments) -> Outcome {
    let rows: Vec<_> = match arguments.what {
        Listing::Patterns => library::entries().iter().map(|entry| (entry.name, entry.description.clone())).collect(),
        Listing::Rules => life::catalogue()
            .iter()
            .map(|entry| (entry.name.as_str(), format!("{:18}  {}", entry.rule, entry.description)))
            .collect(),
    };
    console::print_table(&rows)
}
