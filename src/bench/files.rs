//! How fast files load. Both programs are timed from start to exit.

use std::path::Path;

use super::stepping::{STANDARD, SoupRun};
use super::{Bench, BenchError, Row, child};

impl Bench<'_> {
    fn load_row(&self, name: &str, file: &Path, engine: &str, algorithm: &str) -> Result<Row, BenchError> {
        let (seconds, _) =
            self.best(|| child::run(self.lifescope("run")?.arg(file).args(["-g", "0", "--engine", engine])))?;
        let peer = self.golly.as_ref().map(|golly| self.best(|| golly.run(algorithm, file, 0))).transpose()?;
        let row = Row::new(format!("loading {name}"), Some(seconds)).with("file_bytes", file.metadata()?.len());
        Ok(row.against(&format!("bgolly {algorithm}"), peer.map(|(seconds, _)| seconds)))
    }

    pub(super) fn files(&mut self) -> Result<(), BenchError> {
        for size in [STANDARD.size, [4096, 40_960]] {
            let file = self.saved("soup.rle", &SoupRun { size, ..STANDARD }.pattern()?)?;
            self.add(self.load_row(&format!("a {}x{} soup as RLE", size[0], size[1]), &file, "auto", "QuickLife")?);
        }
        if let Some(file) = self.golly.as_ref().and_then(|golly| golly.pattern("HashLife/metapixel-p216-gun.mc.gz")) {
            self.add(self.load_row("metapixel-p216-gun.mc.gz", &file, "hashlife", "HashLife")?);
        }
        Ok(())
    }
}
