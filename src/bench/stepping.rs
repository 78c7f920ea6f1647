//! Workloads for the GPU engine alone. Loading and compiling are not timed.

use std::time::{Duration, Instant};

use lifescope_core::engine::Engine;
use lifescope_core::life::{Cells, CellsBuilder, Edit, EngineError, Pattern, Point, Rule, Soup, Start};

use super::{Bench, BenchError, Row};
use crate::gpu::{GpuEngine, Tuning};

const QUICKLIFE: &str = "bgolly QuickLife on the plane";
const GLIDER: [(i64, i64); 5] = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];

/// A soup of density 0.5, and how it is run.
#[derive(Clone, Copy)]
pub struct SoupRun<'a> {
    pub rule: &'a str,
    pub size: [u32; 2],
    pub generations: u64,
    /// Generations asked for at a time.
    pub step: u64,
}

pub const STANDARD: SoupRun = SoupRun { rule: "B3/S23", size: [4096; 2], generations: 1024, step: u64::MAX };

impl SoupRun<'_> {
    pub fn soup(&self) -> Soup {
        Soup::new(self.size[0], self.size[1], 0.5, 1)
    }

    pub fn pattern(&self) -> Result<Pattern, BenchError> {
        Ok(Pattern { cells: self.soup().cells()?, rule: self.on("")?, ..Pattern::default() })
    }

    /// `grid` is `T` or `P` for one of the soup's size, or empty for the plane.
    pub fn on(&self, grid: &str) -> Result<Rule, BenchError> {
        let suffix = if grid.is_empty() { String::new() } else { format!(":{grid}{},{}", self.size[0], self.size[1]) };
        format!("{}{suffix}", self.rule).parse().map_err(|error| BenchError::Failed(format!("{error}")))
    }

    fn cell_updates(&self) -> f64 {
        f64::from(self.size[0]) * f64::from(self.size[1]) * self.generations as f64
    }
}

fn glider(x: i64, y: i64) -> Cells {
    GLIDER.into_iter().map(|(dx, dy)| (Point::new(x + dx, y + dy), 1)).collect()
}

impl Bench<'_> {
    fn advance(&self, engine: &mut GpuEngine, generations: u64, step: u64) -> Result<f64, EngineError> {
        let (began, goal) = (Instant::now(), engine.generation() + generations);
        while engine.generation() < goal {
            if self.progress.is_cancelled() {
                return Err(EngineError::Cancelled);
            }
            engine.work(step.min(goal - engine.generation()), Duration::from_millis(100))?;
        }
        engine.finish()?;
        Ok(began.elapsed().as_secs_f64())
    }

    fn timed(
        &self,
        name: &str,
        generations: u64,
        step: u64,
        open: impl Fn() -> Result<GpuEngine, EngineError>,
    ) -> Result<Row, BenchError> {
        // The kernels are compiled in a first, short run.
        self.advance(&mut open()?.eager(), generations.min(64), step)?;
        let (seconds, (shape, traffic, busy)) = self.best(|| {
            let mut engine = open()?;
            let (seconds, busy) = self.gpu.timed(|| self.advance(&mut engine, generations, step))?;
            Ok((seconds?, (engine.shape_for(step), engine.traffic(), busy)))
        })?;
        Ok(Row::new(format!("{name}, {generations} generations"), Some(seconds))
            .with("shape", shape.to_string())
            .with("gpu_seconds", busy.map(|busy| busy.as_secs_f64()))
            .with("dispatches_per_generation", traffic.dispatches as f64 / generations as f64)
            .with("readbacks_per_generation", traffic.readbacks as f64 / generations as f64))
    }

    pub(super) fn soup_row(&self, run: SoupRun, grid: &str) -> Result<Row, BenchError> {
        let (rule, [width, height]) = (run.on(grid)?, run.size);
        let place = match grid {
            "T" => "torus",
            "P" => "dead edges",
            _ => "plane",
        };
        let pace = if run.step == 1 { ", one generation a pass" } else { "" };
        let name = format!("{width}x{height} {} soup, {place}{pace}", rule.name().unwrap_or(run.rule));
        let open = || GpuEngine::of_soup(&self.gpu, &run.soup(), &rule, self.gpu.default_memory());
        let row = self.timed(&name, run.generations, run.step, open)?;
        let rate = row.seconds.map(|seconds| run.cell_updates() / seconds);
        Ok(row.with("cell_updates_per_second", rate))
    }

    fn pattern_row(&self, name: &str, cells: &Cells, generations: u64) -> Result<Row, BenchError> {
        self.timed(name, generations, u64::MAX, || self.life_engine(cells))
    }

    fn life_engine(&self, cells: &Cells) -> Result<GpuEngine, EngineError> {
        let mut engine = GpuEngine::new(&self.gpu, &Rule::default(), self.gpu.default_memory())?;
        engine.restore(&Start::Pattern(Pattern { cells: cells.clone(), ..Pattern::default() }))?;
        Ok(engine)
    }

    /// Compares other runs with Life on a 4096² torus, per cell.
    fn beside_life(&mut self, runs: &[(SoupRun, &str)], peer: Option<f64>) -> Result<(), BenchError> {
        let life = self.soup_row(STANDARD, "T")?.against(QUICKLIFE, peer);
        self.add(life.clone());
        for &(run, grid) in runs {
            let same_work = life.seconds.map(|seconds| seconds * run.cell_updates() / STANDARD.cell_updates());
            self.add(self.soup_row(run, grid)?.against("Life on the 4096x4096 torus, per cell", same_work));
        }
        Ok(())
    }

    /// The workloads that need nothing but the adapter, the most telling first.
    pub fn adapter_alone(&mut self) -> Result<(), BenchError> {
        let sized = |side, generations| SoupRun { size: [side; 2], generations, ..STANDARD };
        let under = |rule, generations| SoupRun { rule, generations, ..STANDARD };
        let few = if self.gpu.is_software() { 64 } else { STANDARD.generations };
        let runs = [
            (STANDARD, "T"),
            (STANDARD, ""),
            (sized(1024, 1024), "T"),
            (sized(16_384, few), "T"),
            (sized(4096, 8192), ""),
            (sized(4001, 1024), "T"),
            (sized(4001, 1024), "P"),
            (SoupRun { step: 1, ..sized(4096, few) }, "T"),
            (under("Day & Night", 1024), "T"),
            (under("tlife", 1024), "T"),
            (under("Star Wars", few), "T"),
            (under("Serizawa", few / 8), "T"),
            (under("Bosco", few / 2), "T"),
        ];
        for (run, grid) in runs {
            self.add_unless_failed(run.rule, self.soup_row(run, grid))?;
        }
        let rule = STANDARD.on("T")?;
        for shape in Tuning::shapes_on(self.gpu.class()) {
            let open = || {
                let mut engine = GpuEngine::of_soup(&self.gpu, &STANDARD.soup(), &rule, self.gpu.default_memory())?;
                engine.force(Tuning::uniform(shape, self.gpu.tuning().invocations));
                Ok(engine)
            };
            let name = format!("4096x4096 Life soup, torus, in the shape {shape}");
            if !self.gpu.has_failed(shape) {
                self.add_unless_failed(&name, self.timed(&name, 960, u64::MAX, open))?;
            }
        }
        Ok(())
    }

    /// A workload that this adapter cannot run gets a row that says so.
    fn add_unless_failed(&mut self, name: &str, row: Result<Row, BenchError>) -> Result<(), BenchError> {
        match row {
            Err(BenchError::Engine(error @ (EngineError::Unsupported(_) | EngineError::TooLarge(_)))) => {
                self.add(Row::new(name, None).with("not_measured", error.to_string()));
            }
            row => self.add(row?),
        }
        Ok(())
    }

    pub(super) fn soups(&mut self) -> Result<(), BenchError> {
        let peer = self.golly_steps(&STANDARD.pattern()?, STANDARD.generations)?;
        let sized = |width, height, generations| SoupRun { size: [width, height], generations, ..STANDARD };
        let (awkward, huge) = (sized(4001, 3999, 1024), if self.gpu.is_software() { 256 } else { 1024 });
        let others = [
            (sized(1024, 1024, 1024), "T"),
            (awkward, "T"),
            (awkward, "P"),
            (sized(16_384, 16_384, huge), "T"),
            (sized(32_768, 32_768, huge / 4), "T"),
        ];
        self.beside_life(&others, peer)?;
        self.add(self.soup_row(SoupRun { step: 1, ..STANDARD }, "T")?.against(QUICKLIFE, peer));
        self.add(self.soup_row(STANDARD, "")?.against(QUICKLIFE, peer));
        Ok(())
    }

    pub(super) fn plane(&mut self) -> Result<(), BenchError> {
        let long = SoupRun { generations: 8192, ..STANDARD };
        self.add(self.soup_row(long, "")?.against(QUICKLIFE, self.golly_steps(&long.pattern()?, long.generations)?));

        if let Some(file) = self.golly.as_ref().and_then(|golly| golly.pattern("Life/Breeders/breeder.lif")) {
            let breeder = Pattern::load(file)?;
            let row = self.pattern_row("Golly's breeder.lif", &breeder.cells, 10_000)?;
            self.add(row.against(QUICKLIFE, self.golly_steps(&breeder, 10_000)?));
        }

        let soup = self.soup_row(SoupRun { size: [8192; 2], ..STANDARD }, "")?;
        let cells = blocks_and_blinkers().edited(&Edit::Over(glider(8200, 8200)));
        let row = self.pattern_row("8192x8192 of blocks and blinkers, and a glider", &cells, 1024)?;
        self.add(row.against("a soup of that size", soup.seconds));

        let mut engine = self.life_engine(&glider(0, 0))?;
        let (early, early_bytes) = (self.advance(&mut engine, 1024, u64::MAX)?, engine.bytes());
        let seconds = early + self.advance(&mut engine, 1_000_000 - 1024, u64::MAX)?;
        let row = Row::new("one glider, 1000000 generations", Some(seconds));
        self.add(row.with("bytes_at_generation_1024", early_bytes).with("bytes_at_the_end", engine.bytes()));
        Ok(())
    }

    pub(super) fn rules(&mut self) -> Result<(), BenchError> {
        let [highlife, day_and_night] = ["HighLife", "Day & Night"].map(|rule| SoupRun { rule, ..STANDARD });
        self.beside_life(&[(highlife, "T"), (day_and_night, "T")], None)?;
        // bgolly needs minutes for the standard soup under Star Wars.
        let star_wars = SoupRun { rule: "Star Wars", size: [512; 2], generations: 512, ..STANDARD };
        // One of Golly's rule files, under which a soup stays chaotic.
        let file = Some(SoupRun { rule: "Ed-rep", size: [2048; 2], generations: 32, ..STANDARD })
            .filter(|run| run.on("").is_ok());
        for run in [highlife, day_and_night, SoupRun { rule: "tlife", ..STANDARD }, star_wars].into_iter().chain(file) {
            let peer = self.golly_steps(&run.pattern()?, run.generations)?;
            self.add(self.soup_row(run, "")?.against("bgolly on the plane", peer));
        }
        Ok(())
    }
}

/// A block and a blinker in every 16x8 cells.
fn blocks_and_blinkers() -> Cells {
    let lines = [0, 0, 0b0110, 0b1_1100_0000_0110, 0, 0, 0, 0];
    let block = std::array::from_fn(|row| lines[row % 8] * 0x0001_0001_0001_0001);
    let mut builder = CellsBuilder::new(Point::default());
    (0..128 * 128).for_each(|index| builder.add_block(index % 128, index / 128, &[block]));
    builder.finish()
}
