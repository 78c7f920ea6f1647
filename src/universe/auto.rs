//! Chooses between the engines.

use std::time::Duration;

use super::{Backend, Engine, Options, Start, Universe, build};
use crate::hashlife::HashLife;
use crate::life::EngineError;

/// The first engine for `start`, or the other if that one cannot take it.
pub fn first_backend(start: &Start, options: &mut Options, notices: &mut Vec<String>) -> Result<Backend, EngineError> {
    build(Engine::Gpu, start, options).or_else(|error| {
        HashLife::supports(start.rule()).map_err(|_| error.clone())?;
        if matches!(error, EngineError::NoAdapter(_)) {
            notices.push(format!("using HashLife on the CPU, because {error}"));
        }
        build(Engine::HashLife, start, options).map_err(|_| error)
    })
}

impl Universe {
    pub(super) fn work_on_either(&mut self, generations: u64, slice: Duration) -> Result<u64, EngineError> {
        self.backend.work(generations, slice)
    }
}
