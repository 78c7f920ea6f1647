//! `lifescope doctor`: the adapters, their limits, and a test of the GPU against the CPU.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use bytesize::ByteSize;
use clap::Args;
use lifescope_core::text::{grouped, printable};
use lifescope_core::{atomic_file, threads};

use super::console::cannot_write;
use super::engine::AdapterArguments;
use super::{Outcome, console};
use crate::doctor::{self, AdapterFacts, Checked, Finding, REPORT_TIME_LIMIT, Report, Verdict};

#[derive(Args)]
pub struct Arguments {
    /// Also find the largest soup that runs, time the standard workloads, and write it all to FILE as JSON, within five
    /// minutes. The file holds no personal data
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    #[command(flatten)]
    adapter: AdapterArguments,
}

pub fn execute(arguments: &Arguments) -> Outcome {
    let path = arguments.report.as_deref();
    path.map(|path| atomic_file::check_writable(path).map_err(|error| cannot_write(path, &error))).transpose()?;
    let mut report = Report::new();
    let examined = examine(arguments, &mut report);
    match &examined {
        Ok(()) => report.is_complete = true,
        Err(error) => report.add(Finding::Warning(error.to_string())),
    }
    if let Some(path) = path {
        save(&report, path)?;
        let name = printable(&path.to_string_lossy());
        examined.map_err(|error| format!("{error}\n{name} holds the report so far"))?;
        console::print(format!("\nWrote {name}. Please send it to us."))?;
    } else {
        examined?;
    }
    match report.failures() {
        0 => Ok(()),
        count => Err(format!(
            "{count} of the checks failed. Shapes that failed will not be used; another --backend or a newer \
             driver may do better"
        )
        .into()),
    }
}

/// The work has a thread of its own, so that a driver that hangs cannot keep the report from being written.
fn examine(arguments: &Arguments, report: &mut Report) -> Outcome {
    let (choice, path, began) = (arguments.adapter.choice(), arguments.report.as_deref(), Instant::now());
    let (is_for_report, (sender, findings)) = (path.is_some(), mpsc::channel());
    let examiner =
        threads::spawn("doctor", move || doctor::examine(&choice, is_for_report, &|finding| _ = sender.send(finding)))?;
    let time_limit = if is_for_report { REPORT_TIME_LIMIT } else { Duration::MAX };
    loop {
        let finding = match findings.recv_timeout(time_limit.saturating_sub(began.elapsed())) {
            Ok(finding) => finding,
            Err(RecvTimeoutError::Timeout) => return Err("the driver did not finish in five minutes".into()),
            Err(RecvTimeoutError::Disconnected) => return Ok(examiner.join().map_err(|_| "the driver crashed")??),
        };
        print(&finding)?;
        report.add(finding);
        // A driver that crashes the process then leaves a report up to that point. A pipe gets only the whole.
        path.filter(|path| path.is_file() || !path.exists()).map_or(Ok(()), |path| save(report, path))?;
    }
}

fn save(report: &Report, path: &Path) -> Outcome {
    let text = serde_json::to_string_pretty(report)?;
    Ok(atomic_file::write(path, |file: &mut dyn Write| writeln!(file, "{text}"))
        .map_err(|error| cannot_write(path, &error))?)
}

fn print(finding: &Finding) -> Outcome {
    match finding {
        Finding::Adapter(facts) => print_adapter(facts),
        Finding::Check(Checked { subject, shape, verdict, .. }) => {
            let (mark, cause) = described(verdict);
            console::print(printable(&format!(
                "  {mark:7}  {:11}  {subject}{cause}",
                shape.as_deref().unwrap_or_default()
            )))
        }
        Finding::Shapes(shapes) => {
            let mut rows =
                vec![("kernel shapes", format!("{} on small grids, {} on huge ones", shapes.small, shapes.huge))];
            rows.extend((!shapes.never_used.is_empty()).then(|| ("never used", shapes.never_used.join(", "))));
            console::print("").and_then(|()| console::print_table(&rows))
        }
        Finding::LargestSoup(trials) => {
            console::print("\nThe largest soup that runs")?;
            for trial in trials {
                let (mark, cause) = described(&trial.verdict);
                console::print(printable(&format!("  {mark:7}  {0} × {0}{cause}", grouped(&trial.side))))?;
            }
            console::print("")
        }
        Finding::Workload(row) => console::print(row),
        Finding::Warning(text) => {
            console::warn(text);
            Ok(())
        }
    }
}

/// A word for the verdict, and what to add after its subject.
fn described(verdict: &Verdict) -> (&'static str, String) {
    match verdict {
        Verdict::Right => ("ok", String::new()),
        Verdict::Wrong => ("FAILED", ": wrong cells".into()),
        Verdict::Error(cause) => ("FAILED", format!(": {cause}")),
        Verdict::NotRun => ("not run", ": out of time".into()),
    }
}

fn print_adapter(facts: &AdapterFacts) -> Outcome {
    console::print("Adapters")?;
    for (number, adapter) in facts.all.iter().enumerate() {
        let mark = if *adapter == facts.own { '*' } else { ' ' };
        let line =
            format!("{mark} {number}  {} on {} ({}; {})", adapter.name, adapter.backend, adapter.kind, adapter.driver);
        console::print(printable(&line))?;
    }
    if facts.is_software {
        console::warn("this is a software driver; with a graphics card and its driver, lifescope is far faster");
    }
    let [by_default, at_most] = facts.largest_grids.map(|side| format!("{0} × {0}", grouped(&side)));
    console::print("")?;
    console::print_table(&[
        ("texture side", grouped(&facts.texture_side)),
        ("default memory", ByteSize(facts.default_memory).to_string()),
        ("largest grid", format!("{by_default}, or up to {at_most} with more --memory")),
    ])?;
    console::print("\nSelf-test, GPU against CPU")
}
