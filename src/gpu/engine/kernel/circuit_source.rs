//! Writes what the kernels for circuits share: the rule's gates, and the loops over a row's planes and words.
//!
//! Loops are written out, because one that a driver leaves rolled moves the kernel's state from registers to memory.

use lifescope_core::life::circuit::{Circuit, Operation};
use lifescope_core::tiles::Edges;

use super::{KernelSpec, PING_PONG, each, function};

const LINE: &str = include_str!("../../../../shaders/line.wgsl");
const ROWS: &str = include_str!("../../../../shaders/rows.wgsl");

/// The statements of a circuit's gates, whose names start with `prefix`, and the expressions of its outputs.
pub fn gates(circuit: &Circuit, inputs: &[String], prefix: &str) -> (Vec<String>, Vec<String>) {
    let mut signals = [&["0u".into(), "0xffffffffu".into()], &inputs[..circuit.inputs]].concat();
    let mut statements = Vec::new();
    for (number, &(operation, a, b)) in circuit.gates.iter().enumerate() {
        let operator = match operation {
            Operation::And => "& ",
            Operation::Or => "| ",
            Operation::Xor => "^ ",
            Operation::AndNot => "& ~",
        };
        statements.push(format!("let {prefix}{number} = {} {operator}{};", signals[a], signals[b]));
        signals.push(format!("{prefix}{number}"));
    }
    (statements, circuit.outputs.iter().map(|&output| signals[output].clone()).collect())
}

/// A circuit as a function.
pub fn circuit(name: &str, circuit: &Circuit) -> String {
    let inputs: Vec<_> = (0..circuit.inputs).map(|input| format!("in{input}")).collect();
    let (mut body, outputs) = gates(circuit, &inputs, "gate");
    body.push(format!("return array({});", outputs.join(", ")));
    function(&format!("{name}({}: u32) -> array<u32, {}>", inputs.join(": u32, "), outputs.len()), &body)
}

/// How one kernel holds a row.
pub struct Rows<'a> {
    pub spec: &'a KernelSpec,
    /// From a cell's planes, the lines that follow them.
    classify: Option<&'a Circuit>,
    pub is_dealt: bool,
    /// The fields of a `Line`, in their order round the ring.
    pub words: Vec<String>,
    pub planes: usize,
    /// The planes, and those that the rule derives from them.
    pub lines: usize,
}

impl<'a> Rows<'a> {
    pub fn new(spec: &'a KernelSpec, classify: Option<&'a Circuit>) -> Self {
        let halves = if spec.shape.width == 256 { &["west", "east"][..] } else { &["west"] };
        let words = halves.iter().flat_map(|half| ["x", "y", "z", "w"].map(|word| format!("{half}.{word}")));
        let (planes, derived) = (spec.logic.planes(), classify.map_or(0, |classify| classify.outputs.len()));
        Self {
            spec,
            classify,
            // Dealing a row and gathering it again costs as much as the shifts of two or three generations.
            is_dealt: spec.shape.width == 256 && spec.shape.compares_output(),
            words: words.chain(["ring".into()]).collect(),
            planes,
            lines: planes + derived,
        }
    }

    /// The start of the kernel: its constants, and how it loads, compares and stores rows.
    pub fn head(&self) -> Vec<String> {
        let KernelSpec { edges, shape, .. } = self.spec;
        let mut parts = vec![
            format!("const WIDE = {};", shape.width == 256),
            format!("const DEALT = {};", self.is_dealt),
            format!("const DEPTH: i32 = {};", shape.depth),
            format!("const TURN_ROWS: i32 = {};", shape.turn_rows),
            format!("const COMPARES_OUTPUT = {};", shape.compares_output()),
            format!("const WAKE_DISTANCE: u32 = {}u;", self.spec.wake_distance()),
            format!("const LINES: i32 = {};", self.lines),
            format!("const WALLED = {};", *edges == Edges::Walled),
            format!("const TRIMMED = {};\n", *edges == Edges::Trimmed),
            PING_PONG.into(),
            LINE.into(),
            ROWS.into(),
        ];
        parts.extend(self.classify.map(|classify| circuit("derive", classify)));
        parts.extend([self.complete(), self.memory()]);
        parts
    }

    /// A `Line` whose nth word is `word(n)`.
    pub fn line(&self, word: impl Fn(usize) -> String) -> String {
        let texel = |first: usize| format!("vec4u({})", each(4, |index| word(first + index), ", "));
        let east = if self.words.len() > 5 { texel(4) } else { "vec4u()".into() };
        format!("Line({}, {east}, {})", texel(0), word(self.words.len() - 1))
    }

    /// The cells just west of a word's, or just east. `of` names a word of the line, and may define it first.
    pub fn beside(&self, word: usize, is_east: bool, mut of: impl FnMut(usize) -> String) -> String {
        let (count, ring) = (self.words.len(), self.words.len() - 1);
        match (is_east, word) {
            (false, 0) if self.is_dealt => format!("west_of_first({}, {})", of(ring), of(7)),
            (true, 7) if self.is_dealt => format!("east_of_last({}, {})", of(0), of(ring)),
            (false, 1..8) if self.is_dealt => of(word - 1),
            (true, 0..7) if self.is_dealt => of(word + 1),
            (false, _) => format!("from_west({}, {})", of((word + count - 1) % count), of(word)),
            (true, _) => format!("from_east({}, {})", of(word), of((word + 1) % count)),
        }
    }

    /// The last statement of a stage, whose next row has these planes in each word.
    pub fn stage_result(&self, next: &[Vec<String>]) -> String {
        let plane = |plane: usize| format!("walled({}, y)", self.line(|word| next[word][plane].clone()));
        format!("return complete(array({}));", each(self.planes, plane, ", "))
    }

    fn planes_of(&self, row: &str, word: usize) -> String {
        each(self.planes, |plane| format!("{row}[{plane}].{}", self.words[word]), ", ")
    }

    /// Adds the derived lines to a row's planes.
    fn complete(&self) -> String {
        let mut body = Vec::new();
        if self.lines > self.planes {
            let derive = |word| format!("let derived{word} = derive({});", self.planes_of("planes", word));
            body.extend((0..self.words.len()).map(derive));
        }
        let line = |line: usize| match line.checked_sub(self.planes) {
            None => format!("planes[{line}]"),
            Some(output) => self.line(|word| format!("derived{word}[{output}]")),
        };
        body.push(format!("return Row({});", each(self.lines, line, ", ")));
        function("complete(planes: array<Line, PLANES>) -> Row", &body)
    }

    fn memory(&self) -> String {
        let loads = each(self.planes, |plane| format!("load_line(row_in_turn, {plane})"), ", ");
        let stores: Vec<_> = (0..self.planes).map(|plane| format!("store_line(row[{plane}], y, {plane});")).collect();
        let differences = each(self.planes, |plane| format!("difference(a[{plane}], b[{plane}], y)"), " | ");
        [
            function("load_row(row_in_turn: i32) -> Row", &[format!("return complete(array({loads}));")]),
            function("store_row(row: Row, y: i32)", &stores),
            function("differences(a: Row, b: Row, y: i32) -> vec3u", &[format!("return {differences};")]),
        ]
        .join("\n")
    }
}
