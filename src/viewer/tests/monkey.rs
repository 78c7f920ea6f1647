//! Random actions, sensible or not, sent without waiting for one another.

use std::fs;
use std::path::PathBuf;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::SeqCst;

use fastrand::Rng;
use lifescope_core::engine::EngineKind;
use lifescope_core::fit::Goal;
use lifescope_core::life::Symmetry;
use lifescope_core::session::{Figure, StampMode};
use lifescope_core::tour::ScriptEdit;

use super::*;
use crate::export::Format;
use crate::gpu::AdapterChoice;
use crate::theme::ColourMode;
use crate::viewer::{ExportOrder, Link, Setting, SoupRecipe, Speed, Subject, Texture, Viewpoint};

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
        let ours = matches!(std::thread::current().name(), Some("simulation" | "task" | "storage"));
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
        TabAction::ToggleRun,
        TabAction::Step,
        TabAction::StepBack,
        TabAction::Reset,
        TabAction::Undo,
        TabAction::Undo,
        TabAction::Redo,
        TabAction::Faster,
        TabAction::Slower,
        TabAction::NewEmpty,
        TabAction::NextFile,
        TabAction::PreviousFile,
        TabAction::Fit,
        TabAction::FitSelection,
        TabAction::ToggleKeepFitting,
        TabAction::GoToBusiest,
        TabAction::ToggleFollow,
        TabAction::PointerLeft,
        TabAction::SelectAll,
        TabAction::Deselect,
        TabAction::Copy,
        TabAction::Cut,
        TabAction::ClearSelection,
        TabAction::CropToSelection,
        TabAction::Identify,
        TabAction::LandStamp,
        TabAction::StepFit(1),
        TabAction::SetGoal(pick(rng, &[Goal::Eats, Goal::Vanishes])),
        TabAction::InvertSelection,
        TabAction::TileSelection,
        TabAction::AdvanceOutside,
        TabAction::SetTool(Tool::Ruler),
        TabAction::KeepStamp("../a".into()),
        TabAction::RunBackwards,
        TabAction::StampIntoPrevious,
        TabAction::LetGo,
        TabAction::StopTracking,
        TabAction::UseOfferedRule,
        TabAction::MoveSelection([1, 0]),
        TabAction::Scrub(5),
        TabAction::Advance(1),
        TabAction::Advance(-1),
        TabAction::ShrinkSelection,
        TabAction::CopyAsPost,
        TabAction::LongStep,
        TabAction::SetSpeed(Speed::default().with_step(Some(3))),
        TabAction::SetTool(Tool::Fill),
        TabAction::SetTool(Tool::Figure(Figure::Rectangle)),
        TabAction::TakeCensus,
        TabAction::MarkKind("xs4_33".into()),
        TabAction::FindCopies,
        TabAction::NextMark,
        TabAction::ShowBirth,
        TabAction::Compare,
        TabAction::ToggleSpeedByZoom,
        TabAction::ToggleTour,
        TabAction::AddBookmark("A \" ]] view".into()),
        TabAction::NextBookmark,
        TabAction::GoToNote(0),
        TabAction::HoldLabel("#G".into()),
        TabAction::SetTool(Tool::Arrow),
        TabAction::EditScript(pick(
            rng,
            &[ScriptEdit::MakeTour, ScriptEdit::RaiseBookmark(1), ScriptEdit::RemoveNote(0)],
        )),
    ];
    let some_tab = viewer.id(rng.usize(..viewer.tabs().len()));
    let some_pane = viewer.panes[rng.usize(..viewer.pane_count())].id;
    let textures =
        [Texture::Even, Texture::Even, Texture::Noise, Texture::Gradient, Texture::Picture(pick(rng, files))];
    let on_app = [
        Action::Close,
        Action::NewTab,
        Action::CloseTab(some_tab),
        Action::CloseTab(viewer.active().id()),
        Action::CycleTabs(-1),
        Action::Split,
        Action::ClosePane(some_pane),
        Action::ClosePane(viewer.focused),
        Action::FocusPane(some_pane),
        Action::SetLink(pick(rng, &[Link::Cameras, Link::Clocks, Link::Difference]), on),
        Action::Answer(Answer::SaveAll(Some(out.into()))),
    ];
    let action = match rng.usize(..119) {
        110.. => return pick(rng, &on_app),
        0..32 | 100..110 => pick(rng, &plain),
        32..40 => TabAction::Press(
            Pixel(pixel),
            pick(rng, &[Button::Primary, Button::Primary, Button::Shifted, Button::Secondary, Button::Middle]),
        ),
        40..48 => TabAction::PointerMoved(Pixel(pixel)),
        48..54 => TabAction::Release(Pixel(pixel)),
        54..58 => TabAction::SetTool(tool),
        58..61 => TabAction::GoToGeneration(if rng.usize(..10) == 0 { u64::MAX } else { rng.u64(..60) }),
        61 => TabAction::SetSpeed(Speed::from_notch(rng.u8(..10))),
        62..64 => TabAction::NewSoup(SoupRecipe {
            symmetry: Default::default(),
            texture: pick(rng, &textures),
            size,
            density: number(rng, 0.0..1.0),
            seed: Some(rng.u64(..)),
            rule,
        }),
        64..67 => TabAction::SetRule(rule),
        // Each reversal is another kernel to compile.
        67 if viewer.status().rule.automaton().to_string() == "B3/S23" => TabAction::ReverseRule,
        68 => TabAction::PinEngine(pick(
            rng,
            &[EngineKind::Auto, EngineKind::Auto, EngineKind::Gpu, EngineKind::HashLife],
        )),
        69 => TabAction::Open(item),
        70..72 => TabAction::OpenPaths((0..rng.usize(..3)).map(|_| pick(rng, files)).collect()),
        72 => TabAction::GoToFile(rng.usize(..9)),
        73 if on => TabAction::Save(saved),
        73 => TabAction::SaveSelection(saved),
        74 if rng.usize(..3) == 0 => TabAction::ExportPopulation(out.join("population.csv")),
        74 => {
            let (format, name) = pick(rng, &[(Format::Png, "view.png"), (Format::Gif, "view.gif")]);
            let subject =
                pick(rng, &[Subject::View, Subject::Flight([Viewpoint::WholePattern, Viewpoint::Bookmark(0)])]);
            let (frames, every, frames_per_second) = (rng.u32(..3), rng.u64(..3), number(rng, 1.0..50.0));
            let order = ExportOrder {
                format,
                size,
                is_cropped: on,
                shows_generation: rng.bool(),
                subject,
                frames,
                every,
                frames_per_second,
            };
            TabAction::Export(out.join(name), order)
        }
        75..77 => {
            let size = pick(rng, &[[160, 120], [161, 97], [1, 1], [0, 50]]);
            return Action::ResizePane(
                some_pane,
                Resize { size, scale: number(rng, 1.0..2.0), shift: on.then_some(pixel) },
            );
        }
        77 => TabAction::Pan(pixel),
        78 => TabAction::Nudge([rng.i8(..), rng.i8(-1..2)]),
        79 => TabAction::ZoomBy(number(rng, 0.3..3.0)),
        80 => TabAction::Pinch(number(rng, 0.3..3.0)),
        81..83 => TabAction::SetZoom(number(rng, 1.0..8.0)),
        83 => TabAction::GoTo(Point::new(whole(rng), whole(rng))),
        84 => TabAction::LookAt(Point::new(whole(rng), whole(rng)).into()),
        85 => TabAction::SetBrush(pick(rng, &[0, 1, 2, 5, u32::MAX])),
        86 => TabAction::SetDrawState(pick(rng, &[0, 1, 1, 2, 6, 255])),
        87 if viewer
            .editor()
            .selection()
            .is_some_and(|area| !(600..1 << 24).contains(&area.width().max(area.height()))) =>
        {
            TabAction::FillSelection(number(rng, 0.0..1.0))
        }
        88 => TabAction::MoveSelection([whole(rng), whole(rng)]),
        89..91 => TabAction::Turn(pick(
            rng,
            &[Symmetry::Clockwise, Symmetry::Anticlockwise, Symmetry::FlipX, Symmetry::FlipY],
        )),
        91..93 => TabAction::Stamp(item),
        93 => return Action::SetStampMode(pick(rng, &[StampMode::Or, StampMode::Copy, StampMode::Xor])),
        94 => return Action::WantThumbnails(items.to_vec()),
        95..97 => {
            let mode = Setting::ColourMode(pick(rng, &ColourMode::ALL));
            let budget = Setting::HistoryMib(rng.u64(..3));
            return Action::Set(pick(
                rng,
                &[mode, budget, Setting::Minimap(on), Setting::Magnifier(on), Setting::TrueColours(on)],
            ));
        }
        97 if let Some(task) = viewer.tasks().next() => return Action::CancelTask(task.id),
        _ => {
            return Action::Answer(pick(
                rng,
                &[Answer::Cancel, Answer::Discard, Answer::Recover, Answer::Entry(1), Answer::Save(saved)],
            ));
        }
    };
    // A few are for a tab that is hidden.
    Action::Tab(if rng.u8(..20) == 0 { some_tab } else { viewer.active().id() }, action)
}

/// A linked clock can send a universe towards a generation that it would never reach.
fn is_settled_without_long_jumps(viewer: &mut Viewer) -> bool {
    let far_off = viewer.tabs.iter_mut().filter(|tab| tab.status().target > Some(1 << 40));
    far_off.for_each(|tab| tab.simulation().hold_still());
    viewer.is_settled()
}

#[test]
fn ten_thousand_random_actions_cause_no_panic_and_no_driver_error() {
    let (folder, out, mut rng) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap(), Rng::with_seed(7));
    let texts = [
        R_PENTOMINO,
        "#C [[ ZOOM -3 X 1e30 GPS 20 AUTOSTART ]]\nx = 3, y = 1, rule = B3/S23:T70,50\n3o!",
        "#CXRLE Pos=4611686018427387890,0 Gen=9223372036854775800\nx = 3, y = 3\nbo$2bo$3o!",
        "#C [[ RLE g bo$2bo$3o! PASTET EVERY 7 PASTE g 9 9 TRACK 0.25 0.25 T 9 ZOOM 2 PAUSE 0.1 LOOP 20 ]]\nx = 3, y = 1\n3o!",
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
        Viewer::settled(Setup { gpu: gpu.clone(), options, storage: Storage::in_folder(out.path()), ..setup() });
    viewer.send(Resized([160, 120], 1.0));
    count_panics();
    for turn in 0..10_000 {
        let action = random_action(&mut rng, &viewer, &files, out.path());
        viewer.send(action);
        viewer.update(Instant::now());
        if rng.usize(..8) == 0 {
            viewer.active().tasks().cancel_all(crate::viewer::tasks::Kind::Inspect);
            viewer.wait_until(is_settled_without_long_jumps);
        }
        if rng.usize(..1500) == 0 {
            recovered_from(left_by_a_kill(out.path()).path());
        }
        let outline =
            viewer.editor().selection().or(viewer.active().brush_area()).map(|area| viewer.camera().outline(area));
        let corners = outline.into_iter().chain(viewer.active().ghost().map(|ghost| ghost.outline)).flatten();
        assert!(corners.flat_map(|pixel| pixel.0).all(f64::is_finite), "turn {turn}");
        assert!(!viewer.said().contains("graphics"), "turn {turn}: {}", viewer.said());
        assert!(!viewer.take_requests().contains(&Request::NewGpu), "turn {turn}");
    }
    viewer.wait_until(is_settled_without_long_jumps);
    viewer.act([Action::SetLink(Link::Clocks, false)]);
    // With every tab in use, there might be none for the pattern to open in.
    viewer.remove_tab(viewer.active().id());
    viewer.act([
        TabAction::PinEngine(EngineKind::Auto),
        TabAction::Undo,
        TabAction::Open(Item::Text(R_PENTOMINO.into())),
    ]);
    viewer.act([TabAction::GoToGeneration(1103)]);
    assert_eq!(viewer.title(), "R · generation 1,103 · population 116 · paused — lifescope", "{}", viewer.said());
    assert_eq!((gpu.health(), PANICS.load(SeqCst)), (Ok(()), 0));
}
