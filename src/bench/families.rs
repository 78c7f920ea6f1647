//! The families with blocks, triangles or two halves beside Life, and the wall of rules.

use std::time::Instant;

use lifescope_core::engine::EngineKind;
use lifescope_core::engine::wall_card::{TileOrder, WallCard};
use lifescope_core::life::{Rule, Start};
use lifescope_core::survey::{DEFAULT_SEED, Survey, Trial};
use lifescope_core::universe::{Options, Universe};

use super::stepping::{STANDARD, SoupRun};
use super::{Bench, BenchError, Row};
use crate::gpu::WallKernel;

const RULES: [&str; 6] = ["BBM", "Critters", "Jelly", "B36/S01458|B257/S15", "PCA_4", "B4/S345L"];
/// The wall is timed while its soups are young, which is when they cost most to watch.
const WALL_GENERATIONS: u64 = 512;

impl Bench<'_> {
    pub(super) fn families(&mut self) -> Result<(), BenchError> {
        for engine in [EngineKind::Gpu, EngineKind::Cpu] {
            let life = self.seconds_on(engine, STANDARD)?;
            for rule in RULES {
                let seconds = self.seconds_on(engine, SoupRun { rule, ..STANDARD })?;
                let row = Row::new(format!("4096x4096 {rule} soup, torus, 1024 generations, {engine}"), Some(seconds));
                self.add(row.against("Life on that engine", Some(life)));
            }
        }
        [("Life", 64), ("Life", 256), ("Bosco", 64)].into_iter().try_for_each(|(rule, tiles)| self.wall(rule, tiles))
    }

    /// Only the first try has kernels to compile, and the best counts.
    fn seconds_on(&self, engine: EngineKind, run: SoupRun) -> Result<f64, BenchError> {
        let options = Options { engine, gpu: Some(self.gpu.clone()), ..Options::default() };
        let timed = || {
            let start = Start::Soup { soup: run.soup(), rule: run.on("T")? };
            let mut universe = Universe::start(&start, &options)?;
            let began = Instant::now();
            universe.advance_watched(run.generations, &self.progress)?;
            universe.finish()?;
            Ok((began.elapsed().as_secs_f64(), ()))
        };
        Ok(self.best(timed)?.0)
    }

    fn wall(&mut self, name: &str, tiles: usize) -> Result<(), BenchError> {
        let rule: Rule = SoupRun { rule: name, ..STANDARD }.on("")?;
        let open_card =
            |orders: &[TileOrder]| Ok(Some(Box::new(WallKernel::new(&self.gpu, orders)?) as Box<dyn WallCard>));
        let timed = || {
            let began = Instant::now();
            let trials = Trial::of(&rule, None).map_err(BenchError::Failed)?.with_surroundings(tiles);
            let mut survey = Survey::new(trials, DEFAULT_SEED, open_card)?;
            let first = began.elapsed().as_secs_f64();
            (0..WALL_GENERATIONS).try_for_each(|_| survey.advance(1).map(drop))?;
            Ok((began.elapsed().as_secs_f64() - first, first))
        };
        let (seconds, first) = self.best(timed)?;
        let row =
            Row::new(format!("A wall of {tiles} rules around {name}, {WALL_GENERATIONS} generations"), Some(seconds));
        self.add(
            row.with("seconds_to_lay_out", first)
                .with("generations_a_second", (WALL_GENERATIONS as f64 / seconds).round() as u64),
        );
        Ok(())
    }
}
