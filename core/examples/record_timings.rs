//! Records the timings that the tests of the engine choice replay:
//! `cargo run --release --example record_timings > core/src/universe/auto/timings.tsv`

use std::time::{Duration, Instant};

use lifescope_core::cpu::CpuEngine;
use lifescope_core::engine::Engine;
use lifescope_core::hashlife::HashLife;
use lifescope_core::library;
use lifescope_core::life::{Rule, Soup, Start};

const MEMORY: u64 = 2 << 30;
const LONGEST_RUN: Duration = Duration::from_secs(8);

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let soup =
        |side, rule: &str| rule.parse::<Rule>().map(|rule| Start::Soup { soup: Soup::new(side, side, 0.4, 1), rule });
    let named = |name| library::find(name).map(|entry| Start::Pattern(entry.pattern())).ok_or(name);
    println!("pattern\tengine\tgeneration\tseconds\tuseful_threads");
    for (name, start) in [
        ("chaos", soup(2048, "B34/S34")?),
        ("small chaos", soup(100, "B34/S34")?),
        ("soup", soup(1024, "Life")?),
        ("gun", named("Gosper glider gun")?),
    ] {
        let engines: [Box<dyn Engine>; 2] =
            [Box::new(HashLife::new(start.rule(), MEMORY)?), Box::new(CpuEngine::new(start.rule(), MEMORY)?)];
        for mut engine in engines {
            engine.set_threads(1);
            engine.restore(&start)?;
            let (began, mut goal) = (Instant::now(), 4);
            while began.elapsed() < LONGEST_RUN && goal < 1 << 31 {
                engine.work(goal - engine.generation(), Duration::MAX)?;
                let (seconds, threads) = (began.elapsed().as_secs_f64(), engine.useful_threads());
                println!("{name}\t{}\t{}\t{seconds:.6}\t{threads}", engine.kind(), engine.generation());
                goal *= 2;
            }
        }
    }
    Ok(())
}
