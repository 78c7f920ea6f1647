//! The GPU engine beside the others, behind a `Universe`.

mod haste;
mod search;
mod universe;
mod wall;
mod wide_rules;

use std::time::Duration;

use lifescope_core::engine::EngineKind;
use lifescope_core::life::{Cells, Edit, EngineError, Pattern, Point, Rect, Rule, Soup, Start, reference};
use lifescope_core::universe::{Options, Universe};

use super::Gpu;

fn options(engine: EngineKind) -> Options {
    Options { engine, gpu: Some(Gpu::for_tests()), ..Options::default() }
}

fn cells(universe: &mut Universe) -> Cells {
    universe.cells(Rect::EVERYWHERE).unwrap()
}
