//! What a universe is made of: rules, topologies, coordinates and cells, and the naive step that defines them.

mod cells;
pub mod circuit;
mod edit;
mod engine_error;
mod geometry;
mod pattern;
pub mod reference;
mod rule;
mod samples;
mod soup;
mod start;
mod symmetric_soup;
mod topology;

pub use cells::{BLOCK_LEVEL, Block, Cells, CellsBuilder, MacroNode, Symmetry, planes_for, tree};
pub use circuit::Effort;
pub use edit::Edit;
pub use engine_error::EngineError;
pub use geometry::{COORDINATE_LIMIT, GENERATION_LIMIT, Point, Rect};
pub use pattern::{About, Pattern};
pub use rule::{
    Automaton, Circuits, Counts, DecisionTree, Finder, FlatTree, Icons, Ink, Logic, MOST_RULE_BYTES, Origin,
    RULE_SUFFIXES, Rule, RuleError, RuleText, SHAPES, Stencil, Transition, WideRule, catalogue, search_catalogue,
};
pub use samples::{Region, Sampler, Samples, StateColours, Tint};
pub use soup::Soup;
pub use start::Start;
pub use symmetric_soup::SoupSymmetry;
pub use topology::Topology;
