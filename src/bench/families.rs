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
        let (life_on_gpu, life_on_cpu) = (self.soup_row(STANDARD, "T")?.seconds, self.seconds_on_cpu(STANDARD)?);
        for rule in RULES {
            let run = SoupRun { rule, ..STANDARD };
            self.add(self.soup_row(run, "T")?.against("Life on the GPU", life_on_gpu));
            let row = Row::new("The same on the CPU", Some(self.seconds_on_cpu(run)?));
            self.add(row.against("Life on the CPU", Some(life_on_cpu)));
        }
        [("Life", 64), ("Life", 256), ("Bosco", 64)].into_iter().try_for_each(|(rule, tiles)| self.wall(rule, tiles))
    }

    fn seconds_on_cpu(&self, run: SoupRun) -> Result<f64, BenchError> {
        let timed = || {
            let start = Start::Soup { soup: run.soup(), rule: run.on("T")? };
            let mut universe = Universe::start(&start, &Options::default().with_engine(EngineKind::Cpu))?;
            let began = Instant::now();
            universe.advance_watched(run.generations, &self.progress)?;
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
