//! Random actions, sensible or not, sent without waiting for one another.

use std::fs;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU32, Ordering::SeqCst};

use fastrand::Rng;

use super::*;
use crate::engine::EngineKind;
use crate::gpu::AdapterChoice;
use crate::theme::ColourMode;
use crate::viewer::{Figure, Setting, SoupRecipe, Speed, StampMode, Turn};

const RULES: [&str; 9] = [
    "R2,C3,S5-9,B7-8:T64,50",
    "WireWorld",
    "B3/S23",
    "B3/S23:T70,50",
    "B3/S23:K40*,30",
    "345/2/4:T64,64",
    "B2/S34H:P90,60",
    "LifeHistory",
    "B0123478/S01234678",
];

static PANICS: AtomicU32 = AtomicU32::new(0);

/// The viewer's threads survive their panics, so they are counted where they start.
fn count_panics() {
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        let ours = matches!(std::thread::current().name(), Some("simulation" | "task" | "store"));
        PANICS.fetch_add(u32::from(ours && panic.payload_as_str() != Some("provoked")), SeqCst);
        report(panic);
    }));
}

fn pick<T: Clone>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())].clone()
}

/// Mostly from `usual`.
fn number(rng: &mut Rng, usual: std::ops::Range<f64>) -> f64 {
    match rng.usize(..30) {
        0 => pick(rng, &[0.0, -1.0, 1e-300, 1e300, -1e300, f64::NAN, f64::INFINITY]),
        _ => usual.start + rng.f64() * (usual.end - usual.start),
    }
}

fn whole(rng: &mut Rng) -> i64 {
    if rng.usize(..12) == 0 { pick(rng, &[i64::MIN, i64::MAX, 1 << 62, -(1 << 62), 1 << 40]) } else { rng.i64(-30..30) }
}

fn random_action(rng: &mut Rng, viewer: &Viewer, files: &[PathBuf], out: &Path) -> Action {
    let pixel = [number(rng, -10.0..170.0), number(rng, -10.0..130.0)];
    let (rule, on) = (pick(rng, &RULES).parse::<Rule>().unwrap(), rng.bool());
    let items = [
        Item::Text(GLIDER.into()),
        Item::Text("nonsense".into()),
        Item::BuiltIn("glider"),
        Item::File(pick(rng, files)),
    ];
    let item = pick(rng, &items);
    let saved = out.join(pick(rng, &["a.rle", "b.mc", "c.cells.gz", "d.unknown", "missing/e.rle"]));
    let size = [rng.u32(..40), rng.u32(..40)];
    let tool = pick(rng, &[Tool::Pan, Tool::Draw, Tool::Erase, Tool::Select, Tool::Select, Tool::Zoom]);
    let plain = [
        Action::ToggleRun,
        Action::Step,
        Action::StepBack,
        Action::Reset,
        Action::Undo,
        Action::Undo,
        Action::Redo,
        Action::Faster,
        Action::Slower,
        Action::NewEmpty,
        Action::NextFile,
        Action::PreviousFile,
        Action::Fit,
        Action::FitSelection,
        Action::ToggleKeepFitting,
        Action::GoToBusiest,
        Action::ToggleFollow,
        Action::PointerLeft,
        Action::SelectAll,
        Action::Deselect,
        Action::Copy,
        Action::Cut,
        Action::ClearSelection,
        Action::CropToSelection,
        Action::Identify,
        Action::LandStamp,
        Action::StampIntoPrevious,
        Action::LetGo,
        Action::StopTracking,
        Action::Close,
        Action::UseOfferedRule,
        Action::MoveSelection([1, 0]),
        Action::Scrub(5),
        Action::NewTab,
        Action::CloseTab(rng.usize(..3)),
        Action::CycleTabs(-1),
        Action::Advance(1),
        Action::Advance(-1),
        Action::ShrinkSelection,
        Action::CopyAsPost,
        Action::LongStep,
        Action::SetSpeed(Speed::default().with_step(Some(3))),
        Action::SetTool(Tool::Fill),
        Action::SetTool(Tool::Figure(Figure::Rectangle)),
        Action::TakeCensus,
        Action::MarkKind("xs4_33".into()),
        Action::FindCopies,
        Action::NextMark,
        Action::ShowBirth,
        Action::Answer(Answer::SaveAll(Some(out.into()))),
    ];
    match rng.usize(..116) {
        0..32 | 100.. => pick(rng, &plain),
        32..40 => Action::Press(
            Pixel(pixel),
            pick(rng, &[Button::Primary, Button::Primary, Button::Secondary, Button::Middle]),
        ),
        40..48 => Action::PointerMoved(Pixel(pixel)),
        48..54 => Action::Release(Pixel(pixel)),
        54..58 => Action::SetTool(tool),
        58..61 => Action::GoToGeneration(if rng.usize(..10) == 0 { u64::MAX } else { rng.u64(..60) }),
        61 => Action::SetSpeed(Speed::from_notch(rng.u8(..10))),
        62..64 => Action::NewSoup(SoupRecipe {
            symmetry: Default::default(),
            size,
            density: number(rng, 0.0..1.0),
            seed: Some(rng.u64(..)),
            rule,
        }),
        64..67 => Action::SetRule(rule),
        // Each reversal is another kernel to compile.
        67 if viewer.status().rule.automaton().to_string() == "B3/S23" => Action::ReverseRule,
        68 => {
            Action::PinEngine(pick(rng, &[EngineKind::Auto, EngineKind::Auto, EngineKind::Gpu, EngineKind::HashLife]))
        }
        69 => Action::Open(item),
        70..72 => Action::OpenPaths((0..rng.usize(..3)).map(|_| pick(rng, files)).collect()),
        72 => Action::GoToFile(rng.usize(..9)),
        73 if on => Action::Save(saved),
        73 => Action::SaveSelection(saved),
        74 => match rng.usize(..3) {
            0 => Action::ExportPopulation(out.join("population.csv")),
            1 => Action::ExportPng { path: out.join("view.png"), size },
            _ => {
                let (frames, every, frames_per_second) = (rng.u32(..3), rng.u64(..3), number(rng, 1.0..50.0));
                Action::ExportGif { path: out.join("view.gif"), size, frames, every, frames_per_second }
            }
        },
        75..77 => {
            Action::Resize { size: pick(rng, &[[160, 120], [161, 97], [1, 1], [0, 50]]), scale: number(rng, 1.0..2.0) }
        }
        77 => Action::Pan(pixel),
        78 => Action::Nudge([rng.i8(..), rng.i8(-1..2)]),
        79 => Action::ZoomBy(number(rng, 0.3..3.0)),
        80 => Action::Pinch(number(rng, 0.3..3.0)),
        81..83 => Action::SetZoom(number(rng, 1.0..8.0)),
        83 => Action::GoTo(Point::new(whole(rng), whole(rng))),
        84 => Action::LookAt(Point::new(whole(rng), whole(rng)).into()),
        85 => Action::SetBrush(pick(rng, &[0, 1, 2, 5, u32::MAX])),
        86 => Action::SetDrawState(pick(rng, &[0, 1, 1, 2, 6, 255])),
        87 if viewer
            .editor()
            .selection()
            .is_some_and(|area| !(600..1 << 24).contains(&area.width().max(area.height()))) =>
        {
            Action::FillSelection(number(rng, 0.0..1.0))
        }
        88 => Action::MoveSelection([whole(rng), whole(rng)]),
        89..91 => {
            Action::Turn(pick(rng, &[Turn::Clockwise, Turn::Anticlockwise, Turn::FlipLeftRight, Turn::FlipTopBottom]))
        }
        91..93 => Action::Stamp(item),
        93 => Action::SetStampMode(pick(rng, &[StampMode::Or, StampMode::Copy, StampMode::Xor])),
        94 => Action::WantThumbnails(items.to_vec()),
        95..97 => {
            let mode = Setting::ColourMode(pick(rng, &[ColourMode::Plain, ColourMode::Activity, ColourMode::Age]));
            let budget = Setting::HistoryMib(rng.u64(..3));
            Action::Set(pick(
                rng,
                &[mode, budget, Setting::Minimap(on), Setting::Magnifier(on), Setting::TrueColours(on)],
            ))
        }
        97 => Action::CancelTask(rng.u64(..2000)),
        _ => Action::Answer(pick(
            rng,
            &[Answer::Cancel, Answer::Discard, Answer::Recover, Answer::Entry(1), Answer::Save(saved)],
        )),
    }
}

#[test]
fn ten_thousand_random_actions_cause_no_panic_and_no_driver_error() {
    let (folder, out, mut rng) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap(), Rng::with_seed(7));
    let texts = [
        R_PENTOMINO,
        "#C [[ ZOOM -3 X 1e30 GPS 20 AUTOSTART ]]\nx = 3, y = 1, rule = B3/S23:T70,50\n3o!",
        "#CXRLE Pos=4611686018427387890,0 Gen=9223372036854775800\nx = 3, y = 3\nbo$2bo$3o!",
        "x = 3, y = 3\nb?o",
        "",
    ];
    let mut files: Vec<_> = (0..=texts.len()).map(|number| folder.path().join(format!("{number}.rle"))).collect();
    files.iter().zip(texts).for_each(|(path, text)| fs::write(path, text).unwrap());
    files.push(folder.path().to_owned());
    // A device of its own, so that any error on it is this test's.
    let gpu = Gpu::headless(&AdapterChoice::default()).unwrap();
    let options = Options { memory: Some(32 << 20), ..Options::default() };
    let mut viewer =
        Viewer::settled(Setup { gpu: gpu.clone(), options, store: Store::in_folder(out.path()), ..setup() });
    viewer.apply(Action::Resize { size: [160, 120], scale: 1.0 });
    count_panics();
    for turn in 0..10_000 {
        let action = random_action(&mut rng, &viewer, &files, out.path());
        viewer.apply(action);
        viewer.update(Instant::now());
        if rng.usize(..8) == 0 {
            viewer.shared.tasks.cancel_all(crate::viewer::tasks::Kind::Inspect);
            viewer.settle();
        }
        if rng.usize(..1500) == 0 {
            recovered_from(left_by_a_kill(out.path()).path());
        }
        let outline = viewer.editor().selection().or(viewer.brush_area()).map(|area| viewer.camera().outline(area));
        let corners = outline.into_iter().chain(viewer.ghost().map(|ghost| ghost.outline)).flatten();
        assert!(corners.flat_map(|pixel| pixel.0).all(f64::is_finite), "turn {turn}");
        assert!(!viewer.said().contains("graphics"), "turn {turn}: {}", viewer.said());
        assert!(!viewer.take_requests().contains(&Request::NewGpu), "turn {turn}");
    }
    viewer.act([Action::PinEngine(EngineKind::Auto), Action::Undo, Action::Open(Item::Text(R_PENTOMINO.into()))]);
    viewer.act([Action::GoToGeneration(1103)]);
    assert_eq!(viewer.title(), "R · generation 1,103 · population 116 · paused — lifescope");
    assert_eq!((gpu.health(), PANICS.load(SeqCst)), (Ok(()), 0));
}
