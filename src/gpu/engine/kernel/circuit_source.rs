//! Writes the parts of `shaders/step.wgsl` and `team_step.wgsl` that depend on the rule and the shape.
//!
//! They are the rule's circuits, and loops over planes, words, stages and rows. Those are written out, because a
//! loop that a driver leaves rolled moves the kernel's state from registers to memory.

use lifescope_core::life::Circuits;
use lifescope_core::life::circuit::{Circuit, Operation};
use lifescope_core::tiles::Edges;

use super::{KernelSpec, each, function};

const ROWS: &str = concat!(
    include_str!("../../../../shaders/dispatch.wgsl"),
    "\n",
    include_str!("../../../../shaders/strip.wgsl"),
    "\n",
    include_str!("../../../../shaders/line.wgsl"),
    "\n",
    include_str!("../../../../shaders/rows.wgsl")
);
const STEP: &str = include_str!("../../../../shaders/step.wgsl");
const TEAM_STEP: &str = include_str!("../../../../shaders/team_step.wgsl");
const TOTALISTIC: &str = include_str!("../../../../shaders/totalistic.wgsl");
const ARRANGEMENT: &str = include_str!("../../../../shaders/arrangement.wgsl");

pub fn wgsl(spec: &KernelSpec, logic: &Circuits) -> String {
    let KernelSpec { edges, shape, .. } = spec;
    let derived = logic.states.as_ref().map(|states| &states.classify);
    let planes = logic.planes();
    let halves = if shape.width == 256 { &["west", "east"][..] } else { &["west"] };
    let mut words: Vec<_> =
        halves.iter().flat_map(|half| ["x", "y", "z", "w"].map(|word| format!("{half}.{word}"))).collect();
    words.push("ring".into());
    // Dealing a row and gathering it again costs as much as the shifts of two or three generations.
    let is_dealt = shape.width == 256 && shape.depth >= 6;
    let rows =
        Rows { logic, is_dealt, words, planes, lines: planes + derived.map_or(0, |circuit| circuit.outputs.len()) };

    let mut parts = vec![
        format!("const WIDE = {};", shape.width == 256),
        format!("const DEALT = {is_dealt};"),
        format!("const DEPTH: i32 = {};", shape.depth),
        format!("const STAGES: i32 = {};", spec.stages()),
        format!("const TURN_ROWS: i32 = {};", shape.turn_rows),
        format!("const WAKE_DISTANCE: u32 = {}u;", spec.wake_distance()),
        format!("const LINES: i32 = {};", rows.lines),
        format!("const WALLED = {};", *edges == Edges::Walled),
        format!("const TRIMMED = {};\n", *edges == Edges::Trimmed),
        ROWS.into(),
        if shape.is_team() { TEAM_STEP } else { STEP }.into(),
        if logic.phases[0].is_totalistic { TOTALISTIC } else { ARRANGEMENT }.into(),
        circuit("rule", logic.phases[0].lives()),
    ];
    parts.extend(derived.map(|derived| circuit("derive", derived)));
    parts.extend(logic.states.as_ref().map(|states| circuit("next_state", &states.next)));
    parts.extend([rows.complete(), rows.memory(), rows.next_row()]);
    parts.extend(if shape.is_team() { team_loops(spec) } else { vec![through_stages(spec), turn(spec)] });
    parts.join("\n")
}

fn circuit(name: &str, circuit: &Circuit) -> String {
    let first_gate = Circuit::FIRST_INPUT + circuit.inputs;
    let signal = |number: usize| match number {
        0 => "0u".to_owned(),
        1 => "0xffffffffu".to_owned(),
        _ if number < first_gate => format!("in{}", number - Circuit::FIRST_INPUT),
        _ => format!("gate{}", number - first_gate),
    };
    let mut body: Vec<_> = (first_gate..)
        .zip(&circuit.gates)
        .map(|(number, &(operation, a, b))| {
            let operator = match operation {
                Operation::And => "& ",
                Operation::Or => "| ",
                Operation::Xor => "^ ",
                Operation::AndNot => "& ~",
            };
            format!("let {} = {} {operator}{};", signal(number), signal(a), signal(b))
        })
        .collect();
    let outputs = circuit.outputs.len();
    body.push(format!("return array({});", each(outputs, |output| signal(circuit.outputs[output]), ", ")));
    let inputs = each(circuit.inputs, |input| format!("in{input}: u32"), ", ");
    function(&format!("{name}({inputs}) -> array<u32, {outputs}>"), &body)
}

struct Rows<'a> {
    logic: &'a Circuits,
    is_dealt: bool,
    /// The fields of a `Line`, in their order round the ring.
    words: Vec<String>,
    planes: usize,
    lines: usize,
}

impl Rows<'_> {
    /// A `Line` whose nth word is `word(n)`.
    fn line(&self, word: impl Fn(usize) -> String) -> String {
        let texel = |first: usize| format!("vec4u({})", each(4, |index| word(first + index), ", "));
        let east = if self.words.len() > 5 { texel(4) } else { "vec4u()".into() };
        format!("Line({}, {east}, {})", texel(0), word(self.words.len() - 1))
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

    /// The words whose columns a word needs, and expressions for the columns west and east of its cells.
    fn beside(&self, word: usize) -> (Vec<usize>, [String; 2]) {
        let count = self.words.len();
        let (west, east) = ((word + count - 1) % count, (word + 1) % count);
        match word {
            0 if self.is_dealt => (vec![8, 7, 1], ["west_of_first(column8, column7)".into(), "column1".into()]),
            7 if self.is_dealt => (vec![6, 0, 8], ["column6".into(), "east_of_last(column0, column8)".into()]),
            1..7 if self.is_dealt => (vec![west, east], [west, east].map(|other| format!("column{other}"))),
            _ => (
                vec![west, word, east],
                [format!("from_west(column{west}, column{word})"), format!("from_east(column{word}, column{east})")],
            ),
        }
    }

    /// Row y of the next generation, from rows y - 1 to y + 1. `odd` is all ones at an odd generation.
    fn next_row(&self) -> String {
        let count = self.words.len();
        let counted = if self.lines > self.planes { self.planes } else { 0 };
        // The second phase is the first with live and dead exchanged.
        let invert = if self.logic.phases.len() == 2 { " ^ odd" } else { "" };
        let three = |line: usize, word: usize, suffix: &str| {
            ["above", "middle", "below"].map(|row| format!("{row}[{line}].{}{suffix}", self.words[word]))
        };
        let boundaries = |word| match self.logic.has_boundaries() {
            true => three(counted + 1, word, "").join(" | "),
            false => "0u".into(),
        };
        let cells = |word| three(counted, word, invert).join(", ");
        // Word by word, so that few values are live at a time.
        let (mut body, mut made) = (Vec::new(), Vec::new());
        for word in 0..count {
            let (needed, [west, east]) = self.beside(word);
            for column in needed {
                if !made.contains(&column) {
                    body.push(format!("let column{column} = column({}, {});", cells(column), boundaries(column)));
                    made.push(column);
                }
            }
            body.extend([format!("let west{word} = {west};"), format!("let east{word} = {east};")]);
            let (lives, planes) =
                (format!("lives(west{word}, {}, east{word})", cells(word)), self.planes_of("middle", word));
            let next = match self.logic.states {
                None => format!("array({lives}{invert})"),
                Some(_) if !self.logic.has_boundaries() => format!("next_state({planes}, {lives})"),
                Some(_) => {
                    format!("next_state({planes}, {lives}, west{word}.w | {} | east{word}.w)", boundaries(word))
                }
            };
            body.push(format!("let next{word} = {next};"));
        }
        let plane = |plane| format!("walled({}, y)", self.line(|word| format!("next{word}[{plane}]")));
        body.push(format!("return complete(array({}));", each(self.planes, plane, ", ")));
        function("next_row(above: Row, middle: Row, below: Row, y: i32, odd: u32) -> Row", &body)
    }
}

/// Hands row y to the first stage, and each stage's result to the next.
fn through_stages(spec: &KernelSpec) -> String {
    let period = spec.sleep_period();
    let mut body = vec![format!("let earlier = (*stages)[0].{};", if period == 2 { "above" } else { "middle" })];
    for stage in 0..spec.stages() {
        let (next, own) = (stage + 1, format!("(*stages)[{stage}]"));
        let odd = if stage % 2 == 0 { "slice.odd" } else { "~slice.odd" };
        body.push(format!("let row{next} = next_row({own}.above, {own}.middle, row{stage}, y - {next}, {odd});"));
        body.push(format!("{own} = Stage({own}.middle, row{stage});"));
        body.extend((next == period).then(|| format!("changed |= differences(earlier, row{period}, y - {period});")));
    }
    body.push(format!("if is_stored(y - DEPTH) {{ store_row(row{}, y - DEPTH); }}", spec.shape.depth));
    function("through_stages(stages: ptr<function, array<Stage, STAGES>>, row0: Row, y: i32)", &body)
}

fn turn(spec: &KernelSpec) -> String {
    let mut body = Vec::new();
    for row in 0..spec.shape.turn_rows {
        body.push(format!("through_stages(stages, load_row({row}), y + {row});"));
        // Changes are seen a period late, and strips and bands start at multiples of four.
        let period = spec.sleep_period();
        let ends_four = (row + 1) % spec.shape.turn_rows.min(4) == period % spec.shape.turn_rows.min(4);
        body.extend(ends_four.then(|| format!("file_changes(y + {row} - {period});")));
    }
    function("turn(stages: ptr<function, array<Stage, STAGES>>, y: i32)", &body)
}

fn team_loops(spec: &KernelSpec) -> Vec<String> {
    let count = spec.shape.turn_rows as usize;
    let over_rows = |name: &str, statement: &dyn Fn(String, String) -> String| {
        let body: Vec<_> = (0..count).map(|row| statement(format!("(*rows)[{row}]"), format!("top + {row}"))).collect();
        function(&format!("{name}(rows: ptr<function, Rows>, top: i32)"), &body)
    };
    let mut advance = vec!["let old0 = row_above(lane);".to_owned()];
    for row in 0..count {
        let below = if row + 1 < count { format!("(*rows)[{}]", row + 1) } else { "row_below(lane)".into() };
        advance.push(format!("let old{} = (*rows)[{row}];", row + 1));
        advance.push(format!("(*rows)[{row}] = next_row(old{row}, old{}, {below}, top + {row}, odd);", row + 1));
    }
    vec![
        format!("const TEAM_LANES = {}u;\nconst SLEEP_PERIOD = {};\n", spec.shape.lanes, spec.sleep_period()),
        over_rows("load_rows", &|row, y| format!("locate({y}); {row} = load_row(0);")),
        function("advance_rows(rows: ptr<function, Rows>, top: i32, lane: u32, odd: u32)", &advance),
        // The branches also keep a compiler from loading every row at once, into registers that are taken.
        over_rows("compare_rows", &|row, y| {
            format!(
                "if is_stored({y}) {{ locate({y}); changed = differences(load_row(0), {row}, {y}); file_changes({y}); }}"
            )
        }),
        over_rows("store_rows", &|row, y| format!("if is_stored({y}) {{ store_row({row}, {y}); }}")),
    ]
}
