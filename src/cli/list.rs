//! `lifescope list`: the names that SOURCE and `--rule` accept.

use clap::{Args, ValueEnum};
use lifescope_core::text::printable;
use lifescope_core::{library, life};

use super::{Outcome, console};

#[derive(Args)]
pub struct Arguments {
    #[arg(value_enum, default_value = "patterns")]
    what: Listing,
}

#[derive(Clone, Copy, ValueEnum)]
enum Listing {
    Patterns,
    Rules,
    RuleFiles,
}

pub fn execute(arguments: &Arguments) -> Outcome {
    let rows: Vec<_> = match arguments.what {
        Listing::Patterns => library::entries().iter().map(|entry| (entry.name, entry.description.clone())).collect(),
        Listing::RuleFiles => {
            return life::Finder::default().names().iter().try_for_each(|name| console::print(printable(name)));
        }
        Listing::Rules => life::catalogue()
            .iter()
            .map(|entry| (entry.name.as_str(), format!("{:18}  {}", entry.rule, entry.description)))
            .collect(),
    };
    console::print_table(&rows)
}
