//! `lifescope shader`: prints the WGSL of the step kernel.

use clap::{Args, ValueEnum};
use lifescope_core::life::{CatagolueSymmetry, SoupSymmetry};
use lifescope_core::search::Search;
use lifescope_core::universe::Options;

use super::engine::AdapterArguments;
use super::source::RuleFolders;
use super::{Outcome, console};
use crate::gpu::{Class, Dialect, Gpu, KernelSpec, Plan, Shape, Tuning, soup_wgsl, wall_wgsl};

#[derive(Clone, Copy, ValueEnum)]
enum Purpose {
    /// Long runs on huge grids
    Huge,
    /// Long runs on grids under 16384x16384
    Small,
    /// One generation a pass
    Single,
    /// Lanes that trade rows, for a big card. It is used unless it loses the race of shapes
    Team,
    /// Strips for huge grids, which an integrated card starts with
    Strips,
    /// Long runs in ash, where most rows sleep
    Patchy,
    /// The two kernels of a soup search
    Search,
    /// The kernel of a wall of rules, which is the same for every rule
    Wall,
}

#[derive(Args)]
pub struct Arguments {
    /// The rule. Its suffix decides how the kernel treats the grid's edges
    #[arg(long, default_value = "B3/S23")]
    rule: String,
    #[command(flatten)]
    rules: RuleFolders,
    /// Which of the rule's kernels
    #[arg(long, value_enum, default_value = "huge")]
    kernel: Purpose,
    /// Print what a discrete card runs until it is tuned, instead of what this machine's adapter runs
    #[arg(long, conflicts_with_all = ["adapter", "backend"])]
    card: bool,
    #[command(flatten)]
    adapter: AdapterArguments,
}

pub fn execute(arguments: &Arguments) -> Outcome {
    let rule = arguments.rules.parse(&arguments.rule)?;
    let (dialect, tuning, class) = if arguments.card {
        (Dialect::CARD, Tuning::LARGE_CARD, Class::Card)
    } else {
        let gpu = Gpu::headless(&arguments.adapter.choice())?;
        (gpu.dialect(), gpu.tuning(), gpu.class())
    };
    let shape = match arguments.kernel {
        Purpose::Search => {
            let symmetry = CatagolueSymmetry::of(SoupSymmetry::default())?;
            let search = Search::new(&rule, symmetry.clone(), &Options::default())?;
            let tables = search.tables().ok_or("only the soups of two-state rules are counted on the card")?;
            return console::print(soup_wgsl(tables, &symmetry.images(""), dialect));
        }
        Purpose::Wall => return console::print(wall_wgsl(dialect)),
        Purpose::Huge => Plan::for_rule(&rule, class, tuning.huge)?.deep,
        Purpose::Small => Plan::for_rule(&rule, class, tuning.small)?.deep,
        Purpose::Single => Plan::for_rule(&rule, class, tuning.small)?.single,
        Purpose::Team => Plan::for_rule(&rule, class, Shape::TEAM)?.deep,
        Purpose::Strips => Plan::for_rule(&rule, class, Tuning::SMALL_CARD.huge)?.deep,
        Purpose::Patchy => Plan::for_rule(&rule, class, Tuning::patchy(class).unwrap_or(tuning.small))?.deep,
    };
    console::print(KernelSpec::new(&rule, shape)?.wgsl(dialect))
}
