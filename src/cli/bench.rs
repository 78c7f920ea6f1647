//! `lifescope bench`: the standard workloads on this machine.

use clap::{Args, ValueEnum};
use serde_json::json;

use super::engine::AdapterArguments;
use super::{Outcome, console};
use crate::bench::{self, Bench, Group, Row, WindowRun};
use crate::gpu::{Gpu, adapter};

#[derive(Args)]
pub struct Arguments {
    /// Run only these groups of workloads
    #[arg(long, value_enum, value_name = "GROUP", value_delimiter = ',')]
    only: Vec<Group>,
    /// Each time is the best of at least this many
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..))]
    repeats: u32,
    /// Print the results as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    adapter: AdapterArguments,
    /// What a benchmark's own child process measures.
    #[arg(long, value_enum, hide = true)]
    window_run: Option<WindowRun>,
    /// The same for the host's ceiling, as JSON.
    #[arg(long, hide = true)]
    host_run: Option<String>,
}

pub fn execute(arguments: &Arguments) -> Outcome {
    let choice = arguments.adapter.choice();
    if let Some(run) = arguments.window_run {
        return console::print_json(&json!(bench::measure_window(run, choice)?));
    }
    if let Some(run) = &arguments.host_run {
        return console::print_json(&json!(bench::measure_host(serde_json::from_str(run)?, choice)?));
    }
    let gpu = Gpu::headless(&choice)?;
    let tuning = crate::gpu::tune_once(&gpu);
    gpu.take_warnings().iter().for_each(console::warn);
    if !arguments.json {
        console::print(format!("{}\nkernel shapes: {tuning}\n", adapter::describe(&gpu.info)))?;
    }
    let mut rows = Vec::new();
    let mut report = |row: Row| {
        rows.push(json!(row));
        arguments.json || console::print(row).is_ok()
    };
    let groups = if arguments.only.is_empty() { Group::value_variants() } else { &arguments.only };
    let mut bench = Bench::new(&gpu, choice, arguments.repeats, &mut report)?;
    let ran = groups.iter().try_for_each(|&group| bench.run(group));
    if bench.was_dismissed() {
        return Ok(());
    }
    ran?;
    if arguments.json {
        console::print_json(&json!({
            "version": env!("CARGO_PKG_VERSION"),
            "adapter": gpu.name(),
            "backend": gpu.info.backend.to_string(),
            "driver": format!("{} {}", gpu.info.driver, gpu.info.driver_info).trim(),
            "software": gpu.is_software(),
            "shape": {"small": tuning.small.to_string(), "huge": tuning.huge.to_string(), "invocations": tuning.invocations},
            "workloads": rows,
        }))?;
    }
    Ok(())
}
