//! HashLife against Golly's, and `auto` against the better engine. Each is timed from start to exit.

use std::ffi::OsString;

use super::child::{self, Finished};
use super::{Bench, BenchError, Row};

impl Bench<'_> {
    pub(super) fn on_engine(
        &self,
        source: &[OsString],
        generations: u64,
        engine: &str,
    ) -> Result<(f64, Finished), BenchError> {
        self.best(|| {
            child::run(self.lifescope("run")?.args(source).args(["-g", &generations.to_string(), "--engine", engine]))
        })
    }

    /// `better` is the engine that suits the workload.
    fn auto_row(
        &mut self,
        name: &str,
        source: &[OsString],
        generations: u64,
        better: (&str, f64),
    ) -> Result<(), BenchError> {
        let (seconds, finished) = self.on_engine(source, generations, "auto")?;
        let ended_on = finished.json::<serde_json::Value>()?["engine"].clone();
        let row = Row::new(format!("{name} to {generations}, auto"), Some(seconds)).with("last_engine", ended_on);
        self.add(row.against(&format!("--engine {}", better.0), Some(better.1)));
        Ok(())
    }

    pub(super) fn deep(&mut self) -> Result<(), BenchError> {
        for (name, generations) in [("metapixel-galaxy.mc.gz", 1 << 20), ("metacatacryst.mc", 1 << 32)] {
            let Some(golly) = self.golly.clone() else { break };
            let Some(file) = golly.pattern(&format!("HashLife/{name}")) else { continue };
            let (peer_seconds, peer) = self.best(|| golly.run("HashLife", &file, generations))?;
            let source = [file.into()];
            let (seconds, own) = self.on_engine(&source, generations, "hashlife")?;
            let row = Row::new(format!("{name} to {generations}, HashLife"), Some(seconds));
            let row = row.with("peak_bytes", own.peak_bytes).with("peer_peak_bytes", peer.peak_bytes);
            self.add(row.against("bgolly HashLife", Some(peer_seconds)));
            self.auto_row(name, &source, generations, ("hashlife", seconds))?;
        }
        let on_chaos = if self.gpu.is_software() { "cpu" } else { "gpu" };
        let others: [(&str, &[&str], u64, &str); 2] = [
            ("4096x4096 Life soup on the plane", &["--soup", "4096x4096", "--rule", "B3/S23:P0,0"], 1024, on_chaos),
            ("Gosper glider gun", &["Gosper glider gun"], 1_000_000_000_000, "hashlife"),
        ];
        for (name, source, generations, better) in others {
            let source: Vec<_> = source.iter().map(OsString::from).collect();
            let (seconds, _) = self.on_engine(&source, generations, better)?;
            self.auto_row(name, &source, generations, (better, seconds))?;
        }
        Ok(())
    }
}
