//! Checks the kernel of the wall of rules: the card must give each tile the cells that the processor gives it.

use std::sync::Arc;
use std::time::Instant;

use lifescope_core::engine::wall_card::{TileOrder, WallCard};
use lifescope_core::life::EngineError;
use lifescope_core::survey::{DEFAULT_SEED, Survey, Trial};

use super::report::{Checked, Verdict};
use crate::gpu::{Gpu, WallKernel};

const GENERATIONS: u64 = 25;

pub fn check(gpu: &Arc<Gpu>) -> Checked {
    let (began, verdict) = (Instant::now(), Verdict::of(steps_alike(gpu)));
    Checked { subject: "a wall of rules".into(), shape: None, verdict, seconds: began.elapsed().as_secs_f64() }
}

fn steps_alike(gpu: &Arc<Gpu>) -> Result<bool, EngineError> {
    let open_card = |orders: &[TileOrder]| Ok(Some(Box::new(WallKernel::new(gpu, orders)?) as Box<dyn WallCard>));
    let mut on_card = Survey::new(Trial::of_catalogue(), DEFAULT_SEED, open_card)?;
    let mut on_processor = Survey::new(Trial::of_catalogue(), DEFAULT_SEED, |_| Ok(None))?;
    on_card.advance(GENERATIONS)?;
    on_processor.advance(GENERATIONS)?;
    Ok(on_card.cells()? == on_processor.cells()?)
}
