//! A wide rule as `shaders/wide.wgsl` takes it: a few constants in the source, and everything else in a buffer, so that
//! changing the counts or the range seldom compiles anything.

use lifescope_core::engine::sums::{self, Line, Tap, Test};
use lifescope_core::life::WideRule;

const SHADER: &str =
    concat!(include_str!("../../../shaders/wide.wgsl"), "\n", include_str!("../../../shaders/wide_small.wgsl"));

/// A tap into line sums costs about this many into the row sums, and making a line's sums costs `LINE_COST`.
const LINE_TAP_COST: usize = 4;
const LINE_COST: usize = 16;

/// Mesa's software driver ends all loops after 65,535 turns in all, so longer lists are unrolled.
const MOST_TURNS: usize = 50_000;

/// The numbers before `numbers` in `WideRule` of the shader.
const HEADER: usize = 27;

pub struct Program {
    /// Without the prelude.
    pub source: String,
    pub data: Vec<u32>,
    pub reach: [i64; 2],
    pub lines: Vec<Line>,
    /// The bits of what a state counts for.
    pub value_bits: u32,
    pub strip_rows: u32,
    /// The work of one strip, in taps.
    pub strip_cost: usize,
    /// The same cells step differently at odd and even generations.
    pub strobes: bool,
}

impl Program {
    /// A software driver gets taller strips, as it needs few invocations.
    pub fn new(rule: &WideRule, is_software: bool) -> Self {
        let values: Vec<_> = (0..rule.states).map(|state| rule.stencil.value(state as u8)).collect();
        let value_bits = values.iter().fold(1, |all, value| all | value).ilog2() + 1;
        let wanted = if value_bits == 1 { &[Line::DownRight, Line::DownLeft, Line::Across][..] } else { &[] };
        let all = sums::taps(rule, wanted, 3 * LINE_TAP_COST, LINE_COST);
        let lines = sums::lines_of(&all);

        // The rows of each bit of the values follow each other, and so do those of each line.
        let words = |tap: &Tap| -> Vec<u32> {
            let pair = |row: i32, weight: i32| [tap.dx as u32 & 0xffff | (row as u32) << 16, weight as u32];
            match lines.iter().position(|&line| Some(line) == tap.line) {
                Some(line) => pair(tap.dy * lines.len() as i32 + line as i32, tap.weight).into(),
                None => (0..value_bits as i32)
                    .flat_map(|bit| pair(tap.dy * value_bits as i32 + bit, tap.weight << bit))
                    .collect(),
            }
        };
        let listed = |parity: usize, on_lines: bool| -> Vec<u32> {
            all.get(parity).into_iter().flatten().filter(|tap| tap.line.is_some() == on_lines).flat_map(words).collect()
        };
        let (row_taps, line_taps) =
            ([0, 1].map(|parity| listed(parity, false)), [0, 1].map(|parity| listed(parity, true)));
        let differences = |&tap: &Tap| [tap, Tap { dy: tap.dy - 1, weight: -tap.weight, ..tap }];
        let sliding = sums::merged(all[0].iter().filter(|tap| tap.line.is_none()).flat_map(differences));
        let counts_only_state_1 = values.iter().enumerate().all(|(state, &value)| value == u8::from(state == 1));
        let small_reach = small_rectangle(rule, &sliding).filter(|_| counts_only_state_1 && lines.is_empty());
        let (is_small_rectangle, [small_across, small_down]) = (small_reach.is_some(), small_reach.unwrap_or([0; 2]));
        let sliding: Vec<_> = sliding.iter().flat_map(words).collect();

        let [first, next, on_lines] = [&row_taps[0], &sliding, &line_taps[0]].map(|words| words.len() / 2);
        let tests = Test::all(rule);
        let spans_of = |tests: &[Test; 2]| tests.iter().map(|test| test.spans.len()).sum::<usize>();
        let spans = spans_of(&tests[0]).max(spans_of(&tests[1]));
        let each_row = on_lines * LINE_TAP_COST + spans.min(2 * Test::MANY_SPANS) + 1;
        let is_rectangle = !rule.stencil.is_triangular()
            && sliding.iter().skip(1).step_by(2).map(|&weight| weight as i32).eq([1, -1, -1, 1]);
        let strip_rows = match first / (next + each_row) {
            _ if rule.stencil.is_triangular() || first <= next => 1,
            ratio if is_software => ((ratio + 1).next_power_of_two() * 16).min(if is_rectangle { 1024 } else { 256 }),
            ratio => ((ratio + 1).next_power_of_two() * 2).min(256),
        };
        let strip_cost = (first + each_row) * all.len() + (strip_rows - 1) * (next + each_row);

        let has_tables = spans >= 2 * Test::MANY_SPANS;
        let mut data = vec![0; HEADER];
        let mut append = |numbers: &[u32]| {
            data.extend_from_slice(numbers);
            [data.len() - numbers.len(), data.len()].map(|at| (at - HEADER) as u32)
        };
        let mut header = Vec::new();
        for test in tests.as_flattened() {
            let (first_sum, numbers) = if has_tables { test.table() } else { (0, test.spans.concat()) };
            header.extend(append(&numbers).into_iter().chain([first_sum, if test.is_inverted { !0 } else { 0 }]));
        }
        header.extend(row_taps.iter().chain(&line_taps).chain([&sliding]).flat_map(|taps| append(taps)));
        header.push(strip_rows as u32);
        data[..HEADER].copy_from_slice(&header);
        // The shader reads four sliding taps, whether or not there are so many.
        data.extend([0; 8]);

        let constants = format!(
            "const STATES = {}u;\nconst VALUE_BITS = {value_bits}u;\nconst LINES = {}u;\nconst HAS_TABLES = {has_tables};\n\
             const HAS_ONE_SPAN = {};\nconst IS_RECTANGLE = {is_rectangle};\nconst IS_TRIANGULAR = {};\n\
             const IS_SMALL_RECTANGLE = {is_small_rectangle};\n\
             const SMALL_REACH = vec2u({small_across}u, {small_down}u);\n",
            rule.states,
            lines.len(),
            tests.as_flattened().iter().all(|test| test.spans.len() == 1),
            rule.stencil.is_triangular()
        );
        let unrolled = |name: &str, taps: usize| {
            let times = (2 * taps).div_ceil(MOST_TURNS).max(1);
            let calls: String =
                (0..times).map(|call| format!("        {name}(index + {}u, taps.end);\n", 2 * call)).collect();
            let head = format!("for (var index = taps.start; index < taps.end; index += {}u)", 2 * times);
            format!("fn {name}s(taps: List) {{\n    {head} {{\n{calls}    }}\n}}\n")
        };
        let add_row_taps = unrolled("add_row_tap", first * all.len() + (strip_rows - 1) * next);
        let add_line_taps = unrolled("add_line_tap", on_lines * all.len() * strip_rows);
        Self {
            source: [&constants, SHADER, &counted(&values, value_bits), &add_row_taps, &add_line_taps].join("\n"),
            data,
            reach: rule.stencil.reach().map(i64::from),
            lines,
            value_bits,
            strip_rows: strip_rows as u32,
            strip_cost,
            strobes: rule.flashes() || rule.odd_counts.is_some(),
        }
    }
}

/// The reach of a rule that `shaders/wide_small.wgsl` can count. Its taps differ by `sliding` from one row to the next.
fn small_rectangle(rule: &WideRule, sliding: &[Tap]) -> Option<[i32; 2]> {
    const MOST_REACH: i32 = 5;
    const MOST_SUM: u32 = 127;
    let &Tap { dx: across, dy: down, .. } = sliding.last()?;
    let corners = [(-across - 1, -down - 1, 1), (across, -down - 1, -1), (-across - 1, down, -1), (across, down, 1)];
    let has_one_small_span =
        |test: &Test| matches!(test.spans[..], [[first, more]] if first.saturating_add(more) <= MOST_SUM);
    let is_small = sliding.iter().map(|tap| (tap.dx, tap.dy, tap.weight)).eq(corners)
        && !rule.stencil.is_triangular()
        && across.max(down) <= MOST_REACH
        && Test::all(rule).as_flattened().iter().all(has_one_small_span);
    is_small.then_some([across, down])
}

/// A function for the cells in which one bit of the state's value is set.
fn counted(values: &[u8], value_bits: u32) -> String {
    let term = |(state, &value): (usize, &u8)| match value_bits {
        1 => format!("in_state(cells, {state}u)"),
        _ => format!("(in_state(cells, {state}u) & vec4u(0u - (({value}u >> bit) & 1u)))"),
    };
    let terms = values.iter().enumerate().filter(|(_, value)| **value != 0).map(term);
    let statements: String = terms.map(|term| format!("    found |= {term};\n")).collect();
    format!(
        "fn counted(cells: Cells, bit: u32) -> vec4u {{\n    var found = vec4u(0u);\n{statements}    return found;\n}}\n"
    )
}
