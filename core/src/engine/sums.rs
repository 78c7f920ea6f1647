//! A wide rule's count as a few lookups in running sums, and the tests that a count must pass.
//!
//! With sums along each row, a run of equal weights is the difference of two sums, so only the neighbourhood's outline
//! needs taps. Where those lie in a straight line, the row sums are summed again along it, and two taps replace the
//! line. A square takes four, a diamond eight, and a circle about three for each cell of its range. Sums may wrap.

use rustc_hash::FxHashMap;

use crate::life::WideRule;

/// A direction along which the row sums are summed again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Line {
    Down,
    DownRight,
    DownLeft,
    Across,
}

impl Line {
    pub fn step(self) -> [i32; 2] {
        [[0, 1], [1, 1], [-1, 1], [1, 0]][self as usize]
    }
}

/// A term of the count: the sum up to and including the cell at this offset.
#[derive(Clone, Copy, Debug)]
pub struct Tap {
    /// None for the row sums themselves.
    pub line: Option<Line>,
    /// The column, from two cells before the neighbourhood's reach to one after it.
    pub dx: i32,
    /// The row, from one above the neighbourhood's reach.
    pub dy: i32,
    pub weight: i32,
}

/// What a kernel adds to the weight of the centre, so that it is no hole in its row.
fn filling(rule: &WideRule) -> i32 {
    let [west, centre, east] = [-1, 0, 1].map(|dx| rule.stencil.weight(dx, 0));
    if west == east { west - centre } else { 0 }
}

/// Adds up those at the same place, and drops those that cancel.
pub fn merged(taps: impl IntoIterator<Item = Tap>) -> Vec<Tap> {
    let mut weights = FxHashMap::<_, i32>::default();
    taps.into_iter().for_each(|tap| *weights.entry((tap.line, tap.dy, tap.dx)).or_default() += tap.weight);
    let mut taps: Vec<_> = weights.into_iter().map(|((line, dy, dx), weight)| Tap { line, dx, dy, weight }).collect();
    taps.retain(|tap| tap.weight != 0);
    taps.sort_unstable_by_key(|tap| (tap.line, tap.dy, tap.dx));
    taps
}

/// The taps of the cells whose x + y is even, and in a triangular rule those of the others. A straight run of at least
/// `shortest` taps along one of `lines` is replaced, if that saves more than the `line_cost` of its sums.
pub fn taps(rule: &WideRule, lines: &[Line], shortest: usize, line_cost: usize) -> Vec<Vec<Tap>> {
    let ([across, down], filling) = (rule.stencil.reach(), filling(rule));
    let for_cells = |flip: i32| {
        let weight = |dx, dy: i32| rule.stencil.weight(dx, dy * flip) + if (dx, dy) == (0, 0) { filling } else { 0 };
        let places = (-down..=down).flat_map(|dy| (-across - 1..=across).map(move |dx| (dx, dy)));
        let outline = places.map(|(dx, dy)| Tap { line: None, dx, dy, weight: weight(dx, dy) - weight(dx + 1, dy) });
        let outline: Vec<_> = outline.filter(|tap| tap.weight != 0).collect();
        let all = along_lines(&outline, lines, shortest);
        let saving =
            |line| all.iter().filter(|(tap, _)| tap.line == Some(line)).map(|&(_, saved)| saved).sum::<usize>();
        let useful: Vec<_> = lines.iter().copied().filter(|&line| saving(line) > line_cost).collect();
        merged(along_lines(&outline, &useful, shortest).into_iter().map(|(tap, _)| tap))
    };
    [1, -1].into_iter().take(1 + usize::from(rule.stencil.is_triangular())).map(for_cells).collect()
}

/// Longer runs are taken first. Each tap comes with the number that it saves.
fn along_lines(outline: &[Tap], lines: &[Line], shortest: usize) -> Vec<(Tap, usize)> {
    let mut left: FxHashMap<_, _> = outline.iter().map(|tap| ([tap.dx, tap.dy], tap.weight)).collect();
    let mut taps = Vec::new();
    for (least, &line) in
        [16, 4, 1].into_iter().flat_map(|times| lines.iter().map(move |line| (times * shortest, line)))
    {
        for &Tap { dx, dy, weight, .. } in outline {
            let at = |steps: i32| [dx + steps * line.step()[0], dy + steps * line.step()[1]];
            let is_left = |steps| left.get(&at(steps)) == Some(&weight);
            let length = if is_left(-1) { 0 } else { (0..).take_while(|&steps| is_left(steps)).count() };
            if length >= least {
                (0..length as i32).for_each(|steps| _ = left.remove(&at(steps)));
                let tap = |[dx, dy]: [i32; 2], weight| Tap { line: Some(line), dx, dy, weight };
                taps.extend([(tap(at(length as i32 - 1), weight), length - 2), (tap(at(-1), -weight), 0)]);
            }
        }
    }
    taps.extend(left.into_iter().map(|([dx, dy], weight)| (Tap { line: None, dx, dy, weight }, 0)));
    taps
}

/// The lines that any of the taps use, in order.
pub fn lines_of(taps: &[Vec<Tap>]) -> Vec<Line> {
    let mut lines: Vec<_> = taps.iter().flatten().filter_map(|tap| tap.line).collect();
    lines.sort_unstable();
    lines.dedup();
    lines
}

/// Whether a cell is in state 1 next, by the sum of its taps.
pub struct Test {
    /// The first sum of each, and how many more it holds.
    pub spans: Vec<[u32; 2]>,
    /// The sums in the spans are those that fail.
    pub is_inverted: bool,
}

impl Test {
    /// From this many spans, a [`table`](Self::table) is faster.
    pub const MANY_SPANS: usize = 8;

    /// For a stored state 0 and then 1, at even and then at odd generations.
    pub fn all(rule: &WideRule) -> [[Self; 2]; 2] {
        let test = |generation: u64, stored: u8| {
            let is_negative = rule.is_inverted_at(generation);
            let [birth, survival] = rule.counts_at(generation);
            let counts = if (stored == 1) == is_negative { birth } else { survival };
            let own = i64::from(filling(rule)) * i64::from(rule.stencil.value(stored));
            let span = |&[low, high]: &[u32; 2]| {
                let first = if is_negative { rule.stencil.total() - i64::from(high) } else { low.into() };
                [(first + own) as u32, high - low]
            };
            let mut spans: Vec<_> = counts.spans().iter().map(span).collect();
            spans.sort_unstable_by_key(|&[first, _]| first as i32);
            Self { spans, is_inverted: rule.is_inverted_at(generation ^ 1) }
        };
        [0, 1].map(|generation| [0, 1].map(|stored| test(generation, stored)))
    }

    /// The first sum, and a bit for each from there on. The last bit is clear.
    pub fn table(&self) -> (u32, Vec<u32>) {
        let start = self.spans.first().map_or(0, |span| span[0]);
        let bits = |&[first, more]: &[u32; 2]| {
            first.wrapping_sub(start) as usize..=(first.wrapping_sub(start) + more) as usize
        };
        let mut words = vec![0; self.spans.last().map_or(0, |span| bits(span).end() + 1) / 32 + 1];
        self.spans.iter().flat_map(bits).for_each(|bit| words[bit / 32] |= 1 << (bit % 32));
        (start, words)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::life::Rule;

    #[test]
    fn straight_edges_take_the_same_taps_at_any_range_and_curved_ones_follow_it() {
        let count = |letter: char, range: u32| {
            let rule: Rule = format!("R{range},C0,S1,B1,N{letter}").parse().unwrap();
            taps(rule.wide().unwrap(), &[Line::Down, Line::DownRight, Line::DownLeft, Line::Across], 3, 2)[0].len()
        };
        for (letter, most) in [('M', 4), ('N', 8), ('H', 8), ('*', 32)] {
            assert!(count(letter, 30) <= most && count(letter, 500) <= most, "{letter}");
        }
        assert!(count('C', 500) < 2000 && count('L', 250) < 20 && count('G', 50) < 450);
    }
}
