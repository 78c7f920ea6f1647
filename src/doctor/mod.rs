//! Proves an adapter: checks every kernel against the CPU, and for a report also finds its limits and times it.

mod checks;
mod largest_soup;
mod picture;
mod report;
mod search;
mod wall;

use std::sync::Arc;
use std::time::{Duration, Instant};

pub use self::report::{AdapterFacts, Checked, Finding, Report, Verdict};
use crate::bench::{Bench, BenchError};
use crate::gpu::{AdapterChoice, Gpu, tune_afresh};

/// A report is written by this time, whatever the driver is still doing.
pub const REPORT_TIME_LIMIT: Duration = Duration::from_secs(290);

/// For a report, no further check starts after the first of these times, and no further soup or workload after the others.
const CHECKS_END: Duration = Duration::from_secs(180);
const SOUPS_END: Duration = Duration::from_secs(220);
const WORKLOADS_END: Duration = Duration::from_secs(270);

/// Tells of each finding as it is made.
pub fn examine(choice: &AdapterChoice, is_for_report: bool, tell: &dyn Fn(Finding)) -> Result<(), BenchError> {
    let (began, mut gpu) = (Instant::now(), Gpu::headless(choice)?);
    let is_past = |end: Duration| is_for_report && began.elapsed() > end;
    let pass_on_warnings = |gpu: &Gpu| gpu.take_warnings().into_iter().map(Finding::Warning).for_each(tell);
    tell(Finding::Adapter(AdapterFacts::of(&gpu, choice)?.into()));
    pass_on_warnings(&gpu);

    for check in checks::all(&gpu)? {
        tell(Finding::Check(if is_past(CHECKS_END) { check.not_run() } else { check.run(&gpu) }));
        if gpu.is_lost() {
            gpu = Gpu::headless(choice)?;
        }
    }
    tell(Finding::Check(picture::check(&gpu)));
    if !is_past(CHECKS_END) {
        tell(Finding::Check(search::check(&gpu)));
        tell(Finding::Check(wall::check(&gpu)));
    }
    let tuning = if is_past(CHECKS_END) { gpu.tuning() } else { tune_afresh(&gpu) };
    pass_on_warnings(&gpu);
    tell(Finding::Shapes(report::Shapes::new(tuning, &gpu.failed_shapes())));

    if is_for_report {
        tell(Finding::LargestSoup(largest_soup::find(&gpu, || is_past(SOUPS_END))));
        time_workloads(&gpu, choice, || is_past(WORKLOADS_END), tell)?;
    }
    Ok(())
}

fn time_workloads(
    gpu: &Arc<Gpu>,
    choice: &AdapterChoice,
    is_late: impl Fn() -> bool,
    tell: &dyn Fn(Finding),
) -> Result<(), BenchError> {
    let mut report = |row| {
        tell(Finding::Workload(row));
        !is_late()
    };
    let mut bench = Bench::new(gpu, choice.clone(), 1, &mut report)?;
    match bench.adapter_alone() {
        Err(_) if bench.was_dismissed() => {
            tell(Finding::Warning("there was no time for the remaining workloads".into()));
            Ok(())
        }
        outcome => outcome,
    }
}
