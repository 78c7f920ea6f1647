//! What a universe is made of: rules, topologies, coordinates and cells, and the naive step that defines them.

mod catagolue_soup;
mod cells;
pub mod circuit;
mod engine_error;
mod geometry;
mod hex_symmetry;
mod pattern;
pub mod reference;
mod rule;
mod soup;
mod start;
mod symmetric_soup;
mod textured_soup;
mod topology;

pub use catagolue_soup::{CatagolueSymmetry, SoupImage, SquarePart};
pub use cells::{
    BLOCK_LEVEL, Block, Cells, CellsBuilder, Difference, Edit, MacroNode, Region, Sampler, Samples, StateColours,
    Symmetry, Tint, planes_for, tree,
};
pub use circuit::Optimisation;
pub use engine_error::EngineError;
pub use geometry::{COORDINATE_LIMIT, GENERATION_LIMIT, Point, Rect};
pub use hex_symmetry::HexSymmetry;
pub use pattern::{About, Pattern, ScriptAnchor};
pub use rule::{
    Automaton, Circuits, Counting, Counts, DecisionTree, Finder, FlatTree, Form, Formulas, INDEX_DIGITS, Icons, Ink,
    Lattice, Logic, MOST_RULE_BYTES, NamedRule, Neighbour, Origin, Phase, Properties, RULE_SUFFIXES, Reading, Rule,
    RuleData, RuleError, RuleText, SHAPES, Stencil, TableMatcher, Tap, Transition, TruthTable, WideRule, catalogue,
    decayed, hex_orientations, hex_symmetries, search_catalogue,
};
pub use soup::Soup;
pub use start::Start;
pub use symmetric_soup::SoupSymmetry;
pub use textured_soup::{DensityMap, SoupTexture};
pub use topology::Topology;
