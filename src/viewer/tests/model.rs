//! Random edits, steps, rewinds, undos and redos, against a model that keeps whole copies of everything.

use fastrand::Rng;

use super::*;
use crate::engine::EngineKind;
use crate::life::Soup;
use crate::viewer::{SoupRecipe, StampMode, Turn};

const RULES: [&str; 5] = ["B3/S23", "B36/S23", "B3/S23:T30,26", "345/2/4", "B3/S23:P24,28"];
/// Not symmetrical in any way. It is 4 cells wide and 3 high.
const STAMP: (&str, [(i64, i64); 5]) = ("x = 4, y = 3\n2obo$o$2bo!", [(0, 0), (1, 0), (3, 0), (0, 1), (2, 2)]);

#[derive(Clone)]
struct Run {
    /// The start, and the state after each change, with their generations.
    states: Vec<(u64, CellMap, Rule)>,
    generation: u64,
}

impl Run {
    fn state(&self) -> (CellMap, Rule) {
        let (since, grid, rule) = self.states.iter().rfind(|(since, ..)| *since <= self.generation).unwrap();
        (evolved(grid, rule, *since..self.generation), rule.clone())
    }
}

struct Model {
    run: Run,
    /// Each with whether only the generation changed after it.
    undo: Vec<(Run, bool)>,
    redo: Vec<(Run, bool)>,
}

impl Model {
    fn note(&mut self) {
        self.undo.push((self.run.clone(), false));
        self.redo.clear();
    }

    fn go_to(&mut self, generation: u64) {
        if !self.undo.last().is_some_and(|(_, moved)| *moved) {
            self.undo.push((self.run.clone(), true));
        }
        self.run.generation = generation;
    }

    fn change(&mut self, change: impl FnOnce(&mut CellMap, &mut Rule)) {
        self.note();
        let ((mut grid, mut rule), generation) = (self.run.state(), self.run.generation);
        change(&mut grid, &mut rule);
        grid.retain(|cell, _| rule.topology().area().contains(*cell));
        grid.values_mut().filter(|state| u16::from(**state) >= rule.states()).for_each(|state| *state = 1);
        self.run.states.retain(|(since, ..)| *since <= generation);
        self.run.states.push((generation, grid, rule));
    }

    fn reset(&mut self) {
        if self.run.generation > 0 || self.run.states.iter().any(|(since, ..)| *since > 0) {
            self.note();
            self.run.states.retain(|(since, ..)| *since == 0);
            self.run.generation = 0;
        }
    }

    fn take_back(&mut self, undo: bool) {
        let (from, to) = if undo { (&mut self.undo, &mut self.redo) } else { (&mut self.redo, &mut self.undo) };
        while let Some((run, moved)) = from.pop() {
            if !moved || run.generation != self.run.generation {
                return to.push((std::mem::replace(&mut self.run, run), moved));
            }
        }
    }
}

/// Inside every grid.
fn cell(rng: &mut Rng) -> (i64, i64) {
    (rng.i64(-6..6), rng.i64(-6..6))
}

fn select(viewer: &mut Viewer, rng: &mut Rng) -> Rect {
    let (left, top) = (rng.i64(-7..0), rng.i64(-7..0));
    let (right, bottom) = (left + rng.i64(1..8), top + rng.i64(1..8));
    viewer.select((right, top), (left, bottom));
    Rect { left, top, right, bottom }
}

fn relocate(grid: &mut CellMap, area: Rect, to: impl Fn(i64, i64) -> (i64, i64)) {
    let lifted: Vec<_> = grid.extract_if(.., |cell, _| area.contains(*cell)).collect();
    for (cell, state) in lifted {
        let (x, y) = to(cell.x - area.left, cell.y - area.top);
        grid.insert(Point::new(area.left + x, area.top + y), state);
    }
}

fn stroke(viewer: &mut Viewer, model: &mut Model, rng: &mut Rng) {
    let ((x, y), dx, dy, length) = (cell(rng), rng.i64(-1..=1), rng.i64(-1..=1), rng.i64(0..5));
    let (radius, state) = (rng.i64(0..2), rng.u8(0..model.run.state().1.states() as u8));
    viewer.apply(Action::SetBrush(2 * radius as u32 + 1));
    viewer.apply(Action::SetDrawState(state));
    viewer.drag(Tool::Draw, &[0, length / 2, length].map(|step| (x + dx * step, y + dy * step)));
    model.change(|grid, _| {
        for step in 0..=length {
            for (i, j) in (-radius..=radius).flat_map(|i| (-radius..=radius).map(move |j| (i, j))) {
                grid.insert(Point::new(x + dx * step + i, y + dy * step + j), state);
            }
        }
        grid.retain(|_, state| *state != 0);
    });
}

fn stamp(viewer: &mut Viewer, model: &mut Model, rng: &mut Rng) {
    let (mode, flipped) = ([StampMode::Or, StampMode::Copy, StampMode::Xor][rng.usize(..3)], rng.bool());
    viewer.act([Action::SetStampMode(mode), Action::Stamp(Item::Text(STAMP.0.into()))]);
    viewer.act(flipped.then_some(Action::Turn(Turn::FlipLeftRight)));
    let (x, y) = cell(rng);
    viewer.click((x, y));
    model.change(|grid, _| {
        let area = Rect { left: x - 2, top: y - 1, right: x + 1, bottom: y + 1 };
        grid.retain(|cell, _| mode != StampMode::Copy || !area.contains(*cell));
        for (i, j) in STAMP.1 {
            let cell = Point::new(area.left + if flipped { 3 - i } else { i }, area.top + j);
            if grid.insert(cell, 1).is_some() && mode == StampMode::Xor {
                grid.remove(&cell);
            }
        }
    });
}

fn change_selection(viewer: &mut Viewer, model: &mut Model, rng: &mut Rng) {
    let area = select(viewer, rng);
    let (width, height, shift) = (area.width() as i64, area.height() as i64, [rng.i64(-3..4), rng.i64(-3..4)]);
    let choice = rng.usize(..6);
    model.change(|grid, _| match choice {
        0 => grid.retain(|cell, _| !area.contains(*cell)),
        1 => grid.retain(|cell, _| area.contains(*cell)),
        2 => relocate(grid, area, |x, y| (x + shift[0], y + shift[1])),
        3 => relocate(grid, area, |x, y| (x, height - 1 - y)),
        4 => relocate(grid, area, |x, y| (height - 1 - y + (width - height) / 2, x + (height - width) / 2)),
        _ => grid.extend((0..width * height).map(|n| (Point::new(area.left + n % width, area.top + n / width), 1))),
    });
    let actions = [
        Action::ClearSelection,
        Action::CropToSelection,
        Action::MoveSelection(shift),
        Action::Turn(Turn::FlipTopBottom),
        Action::Turn(Turn::Clockwise),
        Action::FillSelection(1.0),
    ];
    viewer.apply(actions[choice].clone());
}

fn do_something(viewer: &mut Viewer, model: &mut Model, rng: &mut Rng, rules: &[&str]) {
    let (generation, rule) = (model.run.generation, rules[rng.usize(..rules.len())].parse::<Rule>().unwrap());
    let mut go_to = |action, generation| {
        viewer.apply(action);
        model.go_to(generation);
    };
    match rng.usize(..32) {
        0..3 => go_to(Action::Step, generation + 1),
        3..6 => go_to(Action::StepBack, generation.saturating_sub(1)),
        6..10 => {
            let generation = rng.u64(..(generation + 30).min(70));
            go_to(Action::GoToGeneration(generation), generation);
        }
        10..14 => stroke(viewer, model, rng),
        14..16 => stamp(viewer, model, rng),
        16..19 => change_selection(viewer, model, rng),
        19..24 => (0..rng.usize(1..3)).for_each(|_| {
            viewer.apply(Action::Undo);
            model.take_back(true);
        }),
        24..27 => {
            viewer.apply(Action::Redo);
            model.take_back(false);
        }
        27..29 if rule != model.run.state().1 => {
            viewer.apply(Action::SetRule(rule.clone()));
            model.change(|_, old| *old = rule);
        }
        29 => {
            viewer.apply(Action::Reset);
            model.reset();
        }
        30 => {
            let seed = rng.u64(..);
            viewer.act([Action::NewSoup(SoupRecipe {
                size: [12, 12],
                density: 0.4,
                seed: Some(seed),
                rule: rule.clone(),
            })]);
            let grid = Soup::new(12, 12, 0.4, seed).cells().unwrap().iter().collect();
            model.note();
            model.run = Run { states: vec![(0, grid, rule)], generation: 0 };
        }
        _ => {}
    }
}

fn agree(engine: EngineKind, rules: &[&str], seeds: std::ops::Range<u64>) {
    for seed in seeds {
        let mut viewer = Viewer::settled(Setup { options: Options { engine, ..Options::default() }, ..setup() });
        viewer.apply(Action::Resize { size: [0, 0], scale: 1.0 });
        let run = Run { states: vec![(0, CellMap::new(), Rule::default())], generation: 0 };
        let (mut model, mut rng) = (Model { run, undo: Vec::new(), redo: Vec::new() }, Rng::with_seed(seed));
        for turn in 0..150 {
            do_something(&mut viewer, &mut model, &mut rng, rules);
            if rng.usize(..4) == 0 {
                viewer.checkpoint();
            }
            viewer.settle();
            let ((grid, rule), status) = (model.run.state(), viewer.status());
            let seen = (status.generation, &status.rule, status.population.clone());
            assert_eq!(seen, (model.run.generation, &rule, grid.len().into()), "seed {seed}, turn {turn}");
            assert_eq!(viewer.cells(), grid, "seed {seed}, turn {turn}");
        }
    }
}

#[test]
fn edits_rewinds_and_undos_on_the_gpu_match_a_naive_model() {
    agree(EngineKind::Gpu, &RULES, 0..6);
}

#[test]
fn edits_rewinds_and_undos_on_hashlife_match_a_naive_model() {
    agree(EngineKind::HashLife, &[RULES[0], RULES[1], RULES[3]], 10..20);
}

#[test]
fn edits_rewinds_and_undos_on_the_cpu_and_under_auto_match_a_naive_model() {
    agree(EngineKind::Cpu, &RULES, 20..26);
    agree(EngineKind::Auto, &RULES, 30..33);
}
