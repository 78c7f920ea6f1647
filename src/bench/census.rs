//! The census of a soup's ash, from start to exit, beside that soup's first generations on the GPU.

use std::ffi::OsString;

use lifescope_core::life::Start;
use lifescope_core::universe::{Options, Universe};

use super::stepping::{STANDARD, SoupRun};
use super::{Bench, BenchError, Row, child};

const ASH_GENERATION: u64 = 20_000;

impl Bench<'_> {
    pub(super) fn census(&mut self) -> Result<(), BenchError> {
        for side in [4096, 8192] {
            let (run, size) = (SoupRun { size: [side; 2], ..STANDARD }, format!("{side}x{side}"));
            let options = Options { gpu: Some(self.gpu.clone()), ..Options::default() };
            let mut universe = Universe::start(&Start::Soup { soup: run.soup(), rule: run.on("T")? }, &options)?;
            universe.advance_watched(ASH_GENERATION, &self.progress)?;
            let file = self.saved("ash.rle", &universe.snapshot()?)?;
            let (seconds, counted) = self.best(|| child::run(self.lifescope("census")?.arg(&file)))?;
            let (peer, _) = self.on_engine(&["--soup", &size, "--seed", "1"].map(OsString::from), 2000, "gpu")?;
            let row = Row::new(format!("Census of a {size} soup at generation {ASH_GENERATION}"), Some(seconds));
            self.add(
                row.with("peak_bytes", counted.peak_bytes).against("its first 2000 generations on the GPU", Some(peer)),
            );
        }
        Ok(())
    }
}
