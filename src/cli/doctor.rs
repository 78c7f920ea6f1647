//! `lifescope doctor`: the adapters, their limits, and a test of the GPU against the CPU.

use bytesize::ByteSize;
use clap::Args;
use lifescope_core::engine::Engine;
use lifescope_core::life::{Rect, Rule, Soup, Topology, reference};
use lifescope_core::text::{grouped, printable};

use super::engine::AdapterArguments;
use super::{Outcome, console};
use crate::gpu::{AdapterChoice, Gpu, GpuEngine, adapter};

/// Between them these use every kind of kernel, edge and plane.
const SELF_TESTS: [&str; 8] = [
    "B3/S23",
    "B36/S23:T300,70",
    "B01245/S01245:P300,70",
    "B3/S2-i34q:K300*,70",
    "345/2/4:T300,70",
    "LifeHistory",
    "Serizawa",
    "R2,C3,S5-9,B7-8:T300,70",
];

/// Some deep passes and some single ones.
const GENERATIONS: u64 = 35;

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    adapter: AdapterArguments,
}

pub fn execute(arguments: &Arguments) -> Outcome {
    let choice = arguments.adapter.choice();
    let gpu = Gpu::headless(&choice)?;
    console::print("Adapters")?;
    let everything = Gpu::instance(&AdapterChoice { adapter: None, ..choice }, None)?;
    for (number, info) in adapter::ranked(&everything).iter().map(wgpu::Adapter::get_info).enumerate() {
        let mark = if info == gpu.info { '*' } else { ' ' };
        let driver = format!("{} {}", info.driver, info.driver_info);
        console::print(printable(&format!(
            "{mark} {number}  {} ({:?}; {})",
            adapter::describe(&info),
            info.device_type,
            driver.trim()
        )))?;
    }
    gpu.take_warnings().iter().for_each(console::warn);
    if gpu.is_software() {
        console::warn("this is a software driver; with a graphics card and its driver, lifescope is far faster");
    }

    let (limits, torus) = (gpu.device.limits(), Rule::default().with_topology(Topology::torus(256, 256)));
    let largest = |budget| format!("{0} × {0}", grouped(&gpu.largest_soup(&torus, budget)));
    console::print("")?;
    console::print_table(&[
        ("texture side", grouped(&limits.max_texture_dimension_2d)),
        ("default memory", ByteSize(gpu.default_memory()).to_string()),
        (
            "largest grid",
            format!("{}, or up to {} with more --memory", largest(gpu.default_memory()), largest(u64::MAX)),
        ),
        ("kernel shapes", crate::gpu::tune_afresh(&gpu).to_string()),
    ])?;

    console::print("\nSelf-test, GPU against CPU")?;
    let mut failures = 0;
    for text in SELF_TESTS {
        let rule: Rule = text.parse()?;
        let soup = Soup::new(300, 70, 0.4, 1);
        let mut engine = GpuEngine::of_soup(&gpu, &soup, &rule, gpu.default_memory())?.eager();
        engine.work(GENERATIONS, std::time::Duration::MAX)?;
        let expected = (0..GENERATIONS)
            .fold(soup.cells()?.iter().collect(), |cells, generation| reference::step(&cells, &rule, generation));
        let agrees = engine.cells(Rect::EVERYWHERE)?.iter().collect::<reference::CellMap>() == expected;
        failures += usize::from(!agrees);
        console::print(format!("  {}  {text}", if agrees { "ok    " } else { "FAILED" }))?;
    }
    match failures {
        0 => Ok(()),
        _ => Err(format!("{} gives wrong cells; try another --backend or a newer driver", gpu.name()).into()),
    }
}
