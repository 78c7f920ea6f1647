//! What a user gets: `lifescope run` with no options, from start to exit, against bgolly's best algorithm.

use std::ffi::OsString;

use lifescope_core::life::Pattern;

use super::stepping::{STANDARD, SoupRun};
use super::{Bench, BenchError, Row};

/// Files of Golly's collection that are small, thin or bounded, with the algorithm that is Golly's best for each.
const SMALL: [(&str, u64, &str); 4] = [
    ("Life-Like/p168-knightship.rle", 1_000_000, "QuickLife"),
    ("Life/Bounded-Grids/torus.rle", 20_000, "RuleLoader"),
    ("Generations/Steeplechase.mcl", 1 << 18, "Generations"),
    ("HashLife/hexadecimal.mc.gz", 8192, "HashLife"),
];

/// All but the first are majority votes.
const WIDE: [(&str, u64); 4] = [
    ("R5,C0,M1,S34..58,B34..45,NM", 256),
    ("R100,C0,M1,S20201..40401,B20201..40401,NM", 256),
    ("R100,C0,M1,S10101..20201,B10101..20201,NN", 16),
    ("R20,C0,M1,S657..1313,B657..1313,NC", 16),
];

impl Bench<'_> {
    /// Wide rules, likewise from start to exit, and on the GPU engine too.
    pub(super) fn ranges(&mut self) -> Result<(), BenchError> {
        for (rule, generations) in WIDE {
            let run = SoupRun { rule, size: [2048; 2], ..STANDARD };
            let file = self.saved("soup.rle", &Pattern { rule: run.on("T")?, ..run.pattern()? })?;
            let peer = self.golly.as_ref().map(|golly| self.best(|| golly.run("Larger than Life", &file, generations)));
            let peer = peer.transpose()?.map(|(seconds, _)| seconds);
            for engine in ["auto", "gpu"] {
                let (seconds, _) = self.on_engine(&[file.clone().into()], generations, engine)?;
                let row = Row::new(
                    format!("2048x2048 {rule} soup, torus, {generations} generations, {engine}"),
                    Some(seconds),
                );
                self.add(row.against("bgolly", peer));
            }
        }
        Ok(())
    }

    pub(super) fn defaults(&mut self) -> Result<(), BenchError> {
        let file = self.saved("soup.rle", &STANDARD.pattern()?)?;
        let both = |generations: u64| -> Result<_, BenchError> {
            let peer = self.golly.as_ref().map(|golly| self.best(|| golly.run("QuickLife", &file, generations)));
            Ok((
                self.on_engine(&[file.clone().into()], generations, "auto")?.0,
                peer.transpose()?.map(|(seconds, _)| seconds),
            ))
        };
        let (loading, peer_loading) = both(0)?;
        for (generations, (seconds, peer)) in [(1024, both(1024)?), (8192, both(8192)?)] {
            let name = format!("4096x4096 Life soup as RLE, plane, {generations} generations");
            self.add(Row::new(&name, Some(seconds)).against("bgolly QuickLife", peer));
            let row = Row::new(format!("{name}, load times taken out"), Some(seconds - loading));
            self.add(row.against("bgolly QuickLife", peer.zip(peer_loading).map(|(whole, loading)| whole - loading)));
            if generations == 1024 {
                let (seconds, _) = self.on_engine(&["--soup", "4096x4096"].map(OsString::from), generations, "gpu")?;
                let row = Row::new("4096x4096 Life soup, torus, 1024 generations, gpu", Some(seconds));
                self.add(row.against("bgolly QuickLife on the plane", peer));
            }
        }

        for (name, generations, algorithm) in SMALL {
            let Some((golly, file)) = self.golly.as_ref().and_then(|golly| Some((golly, golly.pattern(name)?))) else {
                continue;
            };
            let (peer, _) = self.best(|| golly.run(algorithm, &file, generations))?;
            let row = Row::new(
                format!("{name} to {generations}"),
                Some(self.on_engine(&[file.into()], generations, "auto")?.0),
            );
            self.add(row.against(&format!("bgolly {algorithm}"), Some(peer)));
        }

        for (name, rule, generations, engine) in [
            ("pulsar", "B3/S23:T300,200", 1_000_000_000_000_000, "auto"),
            ("glider", "B3/S23:T31,20", 1_000_000_000_000_000, "auto"),
            ("glider", "B3/S23", 10_000_000, "cpu"),
        ] {
            let (seconds, _) = self.on_engine(&[name, "--rule", rule].map(OsString::from), generations, engine)?;
            self.add(Row::new(format!("{name} in {rule} to {generations}, {engine}"), Some(seconds)));
        }
        Ok(())
    }
}
