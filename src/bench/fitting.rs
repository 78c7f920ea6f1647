//! How long a stamp takes to be made to fit.

use std::time::Instant;

use lifescope_core::fit::{self, Goal};
use lifescope_core::library;
use lifescope_core::life::{Pattern, Point, Symmetry};
use lifescope_core::session::Placement;
use lifescope_core::universe::scratch;

use super::{Bench, BenchError, Row};

impl Bench<'_> {
    pub(super) fn fitting(&mut self) -> Result<(), BenchError> {
        // Each stamp is held a little off the path of the stream, counted from the top left corner of what sends it.
        for (source, generation, stamp, offset, goal) in [
            ("Gosper glider gun", 307, "Eater 1", [52, 36], Goal::Eats),
            ("Gosper glider gun", 307, "Buckaroo", [52, 36], Goal::Turns),
            ("Gosper glider gun", 0, "Eater 1", [52, 36], Goal::Eats),
            ("Gosper glider gun", 0, "Buckaroo", [52, 36], Goal::Turns),
            ("Gosper glider gun", 0, "Snark", [52, 36], Goal::Turns),
            ("Glider", 0, "Snark", [40, 38], Goal::Turns),
            ("Glider", 0, "Glider", [20, 18], Goal::Leaves("beehive".into())),
        ] {
            let ((pattern, corner), (part, _)) = (built_in(source)?, built_in(stamp)?);
            let pattern = scratch::advanced(&pattern, generation)?;
            let held =
                part.bounds().and_then(|area| Placement::centred_on(area, Symmetry::Identity, corner.moved(offset)));
            let held = held.ok_or_else(|| BenchError::Failed(format!("{stamp} is empty")))?;
            let (seconds, fits) = self.best(|| {
                let began = Instant::now();
                let fits = fit::find(&pattern, &part.cells, &held, &goal, &self.progress)?;
                Ok((began.elapsed().as_secs_f64(), fits.len()))
            })?;
            self.add(
                Row::new(format!("{goal}: {stamp} against {source} at generation {generation}"), Some(seconds))
                    .with("fits", fits),
            );
        }
        Ok(())
    }
}

/// With its top left corner.
fn built_in(name: &str) -> Result<(Pattern, Point), BenchError> {
    let pattern = library::find(name).ok_or_else(|| BenchError::Failed(format!("there is no {name}")))?.pattern();
    let corner = pattern.bounds().map_or_else(Point::default, |bounds| bounds.top_left());
    Ok((pattern, corner))
}
