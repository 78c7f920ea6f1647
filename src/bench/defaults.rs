//! What a user gets: `lifescope run` with no options, from start to exit, against bgolly's best algorithm.

use std::ffi::OsString;

use super::stepping::STANDARD;
use super::{Bench, BenchError, Row};

/// Files of Golly's collection that are small, thin or bounded, with the algorithm that is Golly's best for each.
const SMALL: [(&str, u64, &str); 4] = [
    ("Life-Like/p168-knightship.rle", 1_000_000, "QuickLife"),
    ("Life/Bounded-Grids/torus.rle", 20_000, "RuleLoader"),
    ("Generations/Steeplechase.mcl", 1 << 18, "Generations"),
    ("HashLife/hexadecimal.mc.gz", 8192, "HashLife"),
];

impl Bench<'_> {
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
