//! What the doctor finds. People are asked to send it to strangers, so it has no name, path, address or date.

use lifescope_core::life::{EngineError, Rule, Topology};
use serde::Serialize;

use crate::bench::Row;
use crate::gpu::{AdapterChoice, Gpu, Shape, Tuning, adapter};

const FORMAT_VERSION: u32 = 1;

pub enum Finding {
    Adapter(Box<AdapterFacts>),
    Check(Checked),
    Shapes(Shapes),
    LargestSoup(Vec<SoupTrial>),
    Workload(Row),
    Warning(String),
}

#[derive(Serialize)]
pub struct Report {
    format_version: u32,
    version: &'static str,
    os: &'static str,
    architecture: &'static str,
    threads: usize,
    /// False if it was cut short, by the time limit, a fault or a crash.
    pub is_complete: bool,
    adapter: Option<Box<AdapterFacts>>,
    checks: Vec<Checked>,
    shapes: Option<Shapes>,
    /// The side of the last of `soup_trials`, if it ran.
    largest_soup: Option<u32>,
    soup_trials: Vec<SoupTrial>,
    workloads: Vec<Row>,
    warnings: Vec<String>,
}

impl Report {
    pub fn new() -> Self {
        Self {
            format_version: FORMAT_VERSION,
            version: env!("CARGO_PKG_VERSION"),
            os: std::env::consts::OS,
            architecture: std::env::consts::ARCH,
            threads: lifescope_core::threads::budget(),
            is_complete: false,
            adapter: None,
            checks: Vec::new(),
            shapes: None,
            largest_soup: None,
            soup_trials: Vec::new(),
            workloads: Vec::new(),
            warnings: Vec::new(),
        }
    }

    pub fn add(&mut self, finding: Finding) {
        match finding {
            Finding::Adapter(facts) => self.adapter = Some(facts),
            Finding::Check(checked) => self.checks.push(checked),
            Finding::Shapes(shapes) => self.shapes = Some(shapes),
            Finding::LargestSoup(trials) => {
                self.largest_soup =
                    trials.last().filter(|trial| trial.verdict == Verdict::Right).map(|trial| trial.side);
                self.soup_trials = trials;
            }
            Finding::Workload(row) => self.workloads.push(row),
            Finding::Warning(text) => self.warnings.push(text),
        }
    }

    /// How many checks gave wrong cells or could not be made.
    pub fn failures(&self) -> usize {
        let checks = self.checks.iter().filter(|check| matches!(check.verdict, Verdict::Wrong | Verdict::Error(_)));
        checks.count() + self.soup_trials.iter().filter(|trial| trial.verdict == Verdict::Wrong).count()
    }
}

#[derive(Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case", tag = "result", content = "cause")]
pub enum Verdict {
    Right,
    Wrong,
    Error(String),
    /// Time ran out.
    NotRun,
}

impl Verdict {
    pub fn of(is_right: Result<bool, impl ToString>) -> Self {
        match is_right {
            Ok(true) => Self::Right,
            Ok(false) => Self::Wrong,
            Err(error) => Self::Error(error.to_string()),
        }
    }
}

#[derive(Serialize)]
pub struct Checked {
    /// A rule, or whatever else was checked.
    pub subject: String,
    pub shape: Option<String>,
    #[serde(flatten)]
    pub verdict: Verdict,
    /// Mostly those of compiling.
    pub seconds: f64,
}

#[derive(Serialize)]
pub struct SoupTrial {
    pub side: u32,
    #[serde(flatten)]
    pub verdict: Verdict,
    pub seconds: f64,
}

#[derive(Serialize)]
pub struct Shapes {
    pub small: String,
    pub huge: String,
    invocations: u32,
    pub never_used: Vec<String>,
}

impl Shapes {
    pub fn new(Tuning { small, huge, invocations }: Tuning, failed: &[Shape]) -> Self {
        let never_used = failed.iter().map(Shape::to_string).collect();
        Self { small: small.to_string(), huge: huge.to_string(), invocations, never_used }
    }
}

/// An adapter on one backend.
#[derive(PartialEq, Eq, Serialize)]
pub struct AdapterName {
    pub name: String,
    pub backend: String,
    pub kind: String,
    pub driver: String,
    /// The numbers of its maker and its model.
    pci_ids: [u32; 2],
}

impl From<&wgpu::AdapterInfo> for AdapterName {
    fn from(info: &wgpu::AdapterInfo) -> Self {
        Self {
            name: info.name.clone(),
            backend: info.backend.to_string(),
            kind: format!("{:?}", info.device_type),
            driver: format!("{} {}", info.driver, info.driver_info).trim().into(),
            pci_ids: [info.vendor, info.device],
        }
    }
}

#[derive(Serialize)]
pub struct AdapterFacts {
    #[serde(flatten)]
    pub own: AdapterName,
    pub is_software: bool,
    has_timestamps: bool,
    /// The least and the most lanes that run together.
    subgroup_sizes: [u32; 2],
    pub texture_side: u32,
    pub default_memory: u64,
    /// The sides of the largest grids that fit the default memory, and that the adapter can address.
    pub largest_grids: [u64; 2],
    /// Every adapter of the machine, best first.
    pub all: Vec<AdapterName>,
}

impl AdapterFacts {
    pub fn of(gpu: &Gpu, choice: &AdapterChoice) -> Result<Self, EngineError> {
        let torus = Rule::default().with_topology(Topology::torus(256, 256));
        let everything = adapter::ranked(&Gpu::instance(choice, None)?);
        Ok(Self {
            own: (&gpu.info).into(),
            is_software: gpu.is_software(),
            has_timestamps: gpu.has_timestamps(),
            subgroup_sizes: [gpu.info.subgroup_min_size, gpu.info.subgroup_max_size],
            texture_side: gpu.device.limits().max_texture_dimension_2d,
            default_memory: gpu.default_memory(),
            largest_grids: [gpu.default_memory(), u64::MAX].map(|budget| gpu.largest_soup(&torus, budget)),
            all: everything.iter().map(|adapter| (&adapter.get_info()).into()).collect(),
        })
    }
}
