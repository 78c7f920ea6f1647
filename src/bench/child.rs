//! Runs another program, and measures it.

use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use super::{Bench, BenchError};

pub struct Finished {
    pub output: String,
    /// Known on Linux only.
    pub peak_bytes: Option<u64>,
}

/// Returns the seconds from start to exit.
pub fn run(command: &mut Command) -> Result<(f64, Finished), BenchError> {
    let began = Instant::now();
    let child = command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
    let (status_file, (running, ended)) = (format!("/proc/{}/status", child.id()), mpsc::channel::<()>());
    let watcher = lifescope_core::threads::spawn("memory watcher", move || {
        let mut peak = None;
        while ended.recv_timeout(Duration::from_millis(10)) == Err(mpsc::RecvTimeoutError::Timeout) {
            peak = peak.max(peak_bytes(&status_file));
        }
        peak
    })?;
    let (result, seconds) = (child.wait_with_output()?, began.elapsed().as_secs_f64());
    drop(running);
    let [output, errors] = [&result.stdout, &result.stderr].map(|bytes| String::from_utf8_lossy(bytes).into_owned());
    if !result.status.success() {
        let cause = errors.lines().chain(output.lines()).next_back().unwrap_or("it gave no reason");
        return Err(BenchError::Failed(cause.trim_start_matches("error: ").to_owned()));
    }
    Ok((seconds, Finished { output, peak_bytes: watcher.join().unwrap_or(None) }))
}

fn peak_bytes(status_file: &str) -> Option<u64> {
    let status = std::fs::read_to_string(status_file).ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(line.split_whitespace().next()?.parse::<u64>().ok()? * 1024)
}

impl Bench<'_> {
    /// This program, on the same adapter.
    pub(super) fn lifescope(&self, subcommand: &str) -> Result<Command, BenchError> {
        let mut command = Command::new(std::env::current_exe()?);
        command.arg(subcommand).arg("--json");
        for (flag, value) in [("--adapter", &self.adapter.adapter), ("--backend", &self.adapter.backend)] {
            command.args(value.iter().flat_map(|value| [flag, value]));
        }
        Ok(command)
    }
}

impl Finished {
    pub fn json<T: serde::de::DeserializeOwned>(&self) -> Result<T, BenchError> {
        serde_json::from_str(&self.output).map_err(|error| BenchError::Failed(format!("unreadable report: {error}")))
    }
}
