//! Writes the parts of `shaders/table_step.wgsl` that depend on the rule, and says whether an adapter can run it.

use bytesize::ByteSize;
use lifescope_core::life::{EngineError, TableMatcher};
use lifescope_core::tiles::Edges;

use super::{KernelSpec, PING_PONG, STRIPS, each, function};
use crate::gpu::device::Gpu;

const STEP: &str = include_str!("../../../../shaders/table_step.wgsl");

/// A software driver ends an invocation's loops after 65,535 turns in all. A lane has two cells, and some short loops.
const MOST_TURNS_IN_SOFTWARE: usize = 32_000;

/// What the kernel's buffer holds.
pub fn table_words(matcher: &TableMatcher) -> Vec<u32> {
    [&matcher.accepted[..], &matcher.results].concat()
}

pub fn check(matcher: &TableMatcher, gpu: &Gpu) -> Result<(), EngineError> {
    let refuse = |cause: String| Err(EngineError::Unsupported(format!("the rule's table {cause}; use another engine")));
    let bytes = 4 * (matcher.accepted.len() + matcher.results.len()) as u64;
    let most_bytes = gpu.device.limits().max_storage_buffer_binding_size;
    if bytes > most_bytes {
        return refuse(format!("takes {}, and this adapter's buffers hold {}", ByteSize(bytes), ByteSize(most_bytes)));
    }
    if gpu.is_emulated() && matcher.words() + matcher.most_candidates > MOST_TURNS_IN_SOFTWARE {
        return refuse("has too many transitions for a software graphics driver".into());
    }
    Ok(())
}

pub fn wgsl(spec: &KernelSpec, matcher: &TableMatcher) -> String {
    let ring = |neighbour: &dyn Fn(usize) -> String| {
        let state = |entry: usize| matcher.places.get(entry).map_or("STATES".into(), |&place| neighbour(place));
        let four = |first: usize| each(4, |at| state(first + at), ", ");
        format!("Ring(vec4u({}), vec4u({}))", four(1), four(5))
    };
    let load = |place: usize| format!("state_at(cell + vec2i({}, {}))", place as i32 % 3 - 1, place as i32 / 3 - 1);
    [
        format!("const WALLED = {};", spec.edges == Edges::Walled),
        format!("const TRIMMED = {};", spec.edges == Edges::Trimmed),
        format!("const WAKE_DISTANCE = {}u;", spec.wake_distance()),
        format!("const STATES = {}u;", matcher.states),
        format!("const WORDS = {}u;", matcher.words()),
        format!("const ANY_ORDER = {};", matcher.is_any_order),
        format!("const IN_EMPTY_SPACE = {}u;", matcher.in_empty_space),
        format!("const EMPTY_RING = {};\n", ring(&|_| "0u".into())),
        PING_PONG.into(),
        STRIPS.into(),
        STEP.into(),
        function("neighbours_of(cell: vec2i) -> Ring", &[format!("return {};", ring(&load))]),
    ]
    .join("\n")
}
