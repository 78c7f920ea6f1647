//! The controls, driven as a user would drive them, on a real viewer.

mod building;

use egui::{Event, Key, Modifiers, Role, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::{NodeT, Queryable};
use lifescope_core::life::{Point, Rule};

use super::*;
use crate::theme::ColourMode;
use crate::viewer::{Speed, Tool};

/// Stands in for the window.
struct Desk {
    viewer: Viewer,
    interface: Interface,
    attached: bool,
    /// What was asked of the window, other than actions and files.
    asked: Vec<Output>,
}

impl Desk {
    fn frame(&mut self, ui: &mut Ui) {
        if !std::mem::replace(&mut self.attached, true) {
            return self.interface.attach(ui.ctx());
        }
        for output in self.interface.controls(ui, &self.viewer) {
            match output {
                Output::Act(action) => self.viewer.apply(action),
                Output::ChooseFile(request) => self.interface.choose_file(request),
                other => self.asked.push(other),
            }
        }
        self.viewer.settle();
        self.interface.picture(ui, &self.viewer);
    }
}

struct User(Harness<'static, Desk>);

impl User {
    fn new() -> Self {
        Self::with_window([1280.0, 1000.0])
    }

    fn with_window(size: [f32; 2]) -> Self {
        let viewer = Viewer::for_tests();
        let desk = Desk { interface: Interface::new(&viewer, true), viewer, attached: false, asked: Vec::new() };
        let mut user =
            Self(Harness::builder().with_size(size).build_ui_state(|ui, desk: &mut Desk| desk.frame(ui), desk));
        user.wait();
        user
    }

    fn wait(&mut self) {
        self.0.run_steps(4);
    }

    fn viewer(&self) -> &Viewer {
        &self.0.state().viewer
    }

    fn act(&mut self, action: TabAction) {
        self.0.state_mut().viewer.send(action);
        self.wait();
    }

    fn open(&mut self, name: &'static str) {
        self.act(TabAction::Open(Item::BuiltIn(name)));
    }

    #[track_caller]
    fn click(&mut self, label: &str) {
        self.0.get_by_label(label).click();
        self.wait();
    }

    fn press(&mut self, key: Key) {
        self.chord(Modifiers::NONE, key);
    }

    fn chord(&mut self, modifiers: Modifiers, key: Key) {
        self.0.key_press_modifiers(modifiers, key);
        self.wait();
    }

    fn type_text(&mut self, text: &str) {
        self.0.event(Event::Text(text.into()));
        self.wait();
    }

    /// Types into the focused field, then presses Enter.
    fn enter(&mut self, text: &str) {
        self.type_text(text);
        self.press(Key::Enter);
    }

    fn sees(&self, text: &str) -> bool {
        self.0.query_all_by_label_contains(text).next().is_some()
    }

    fn rule(&self) -> String {
        self.viewer().active().status().rule.to_string()
    }

    fn population(&self) -> String {
        self.viewer().active().status().population.to_string()
    }
}

#[test]
fn the_bar_steps_rewinds_and_sets_the_speed() {
    let mut user = User::new();
    user.open("r-pentomino");
    for label in ["Step", "Step", "Step", "Step back"] {
        user.click(label);
    }
    assert!(user.sees("Generation  2") && user.sees("Population  7"));
    user.click("Back to the start");
    assert_eq!(user.viewer().active().status().generation, 0);
    user.click("Speed");
    user.click(&Speed::FLAT_OUT.to_string());
    assert_eq!(user.viewer().active().speed(), Speed::FLAT_OUT);
}

#[test]
fn space_steps_after_a_click_but_presses_a_button_reached_by_tab() {
    let mut user = User::new();
    user.click("Draw");
    user.press(Key::Space);
    assert_eq!(user.viewer().active().status().generation, 1);
    let reached = (0..40).any(|_| {
        user.press(Key::Tab);
        user.0.get_by_label("Erase").is_focused()
    });
    assert!(reached);
    user.press(Key::Space);
    assert_eq!((user.viewer().active().editor().tool(), user.viewer().active().status().generation), (Tool::Erase, 1));
    user.press(Key::Escape);
    user.press(Key::Space);
    assert_eq!(user.viewer().active().status().generation, 2);
}

#[test]
fn the_menu_works_from_the_keyboard() {
    let mut user = User::new();
    user.open("glider");
    for key in [Key::Tab, Key::Enter, Key::ArrowDown, Key::ArrowRight] {
        user.press(key);
    }
    assert!(user.0.get_by_label_contains("New empty universe").is_focused());
    user.press(Key::Enter);
    assert_eq!((user.population().as_str(), user.viewer().active().is_running()), ("0", false));
}

#[test]
fn a_press_on_the_minimap_moves_the_view_there_and_draws_nothing() {
    let mut user = User::new();
    user.open("glider");
    user.press(Key::F2);
    let before = user.viewer().active().camera().centre;
    let corner = user.0.state().interface.view.rect().max - vec2(20.0, 20.0);
    user.0.drag_at(corner);
    user.0.drop_at(corner);
    user.wait();
    let [right, down] = user.viewer().active().camera().centre.offset_from(before);
    assert!(right > 1.0 && down > 1.0, "moved by {right}, {down}");
    assert_eq!(user.population(), "5");
}

#[test]
fn a_typed_rule_is_checked_at_once_and_keeps_the_edges() {
    let mut user = User::new();
    user.act(TabAction::SetRule("B3/S23:T40,30".parse().unwrap()));
    user.press(Key::R);
    user.enter("HighLfe");
    let error = Rule::parse_on("HighLfe", Default::default(), user.viewer().finder()).unwrap_err();
    assert!(user.sees(&error.to_string()));
    assert_eq!(user.rule(), "B3/S23:T40,30");
    user.chord(Modifiers::COMMAND, Key::A);
    user.enter("highlife");
    assert_eq!(user.rule(), "B36/S23:T40,30");
    assert!(
        !user.viewer().active().is_running() && user.viewer().active().editor().selection().is_none(),
        "keys leaked out of the field"
    );
}

#[test]
fn counts_edges_and_the_catalogue_change_the_rule() {
    let mut user = User::new();
    user.click("Rule and edges…");
    user.click("Birth on 8");
    user.click("Survival on 2");
    assert_eq!(user.rule(), "B38/S3");
    user.0.get_by_role(Role::ComboBox).click();
    user.wait();
    user.click("Klein bottle");
    user.click("Change the edges");
    assert_eq!(user.rule(), "B38/S3:K1024*,1024");
    user.0.get_all_by_role(Role::TextInput).next_back().unwrap().focus();
    user.wait();
    user.type_text("seeds");
    user.click("Seeds");
    assert_eq!(user.rule(), "B2/S:K1024*,1024");
}

#[test]
fn the_soup_panel_makes_the_soup_that_its_seed_names() {
    let mut user = User::new();
    user.click("New soup…");
    user.click("256");
    user.0.get_by_role(Role::TextInput).focus();
    user.wait();
    user.type_text("7x");
    assert!(user.sees("A seed is a whole number"));
    user.press(Key::Backspace);
    user.click("Create soup");
    let expected =
        lifescope_core::life::Soup::new(256, 256, user.viewer().active().soup_recipe().density, 7).cells().unwrap();
    assert_eq!(user.population(), expected.population().to_string());
}

#[test]
fn the_library_is_searched_opened_and_stamped_from() {
    let mut user = User::new();
    user.chord(Modifiers::COMMAND, Key::L);
    user.enter("pulsar");
    assert_eq!(user.population(), "48");
    assert!(!user.sees("Glider"));
    let name = user.viewer().active().status().document.name.clone();
    user.click(&format!("Stamp into this universe: {name}"));
    user.click("Xor");
    assert!(user.viewer().active().editor().has_stamp());
    assert_eq!(user.viewer().settings().stamp_mode, lifescope_core::session::StampMode::Xor);
    user.click("Drop the stamp");
    assert!(!user.viewer().active().editor().has_stamp());
}

#[test]
fn go_to_jumps_and_the_timeline_scrubs_back() {
    let mut user = User::new();
    user.open("r-pentomino");
    user.chord(Modifiers::COMMAND, Key::G);
    user.enter("1,000");
    assert_eq!(user.viewer().active().status().generation, 1000);
    user.click("Timeline");
    assert!(user.viewer().active().status().generation.abs_diff(500) <= 1);
    user.0.get_by_label("Timeline").focus();
    user.wait();
    user.press(Key::Home);
    user.press(Key::ArrowRight);
    assert_eq!(user.viewer().active().status().generation, 20);

    user.0.get_by_role_and_label(Role::TextInput, "Column x").focus();
    user.wait();
    user.enter("-2^40");
    assert_eq!(user.viewer().active().camera().centre.cell, Point::new(-1 << 40, 0));
}

#[test]
fn a_click_on_a_panel_or_a_floating_card_draws_nothing() {
    let mut user = User::new();
    user.press(Key::F2);
    user.click("3");
    user.click("Appearance…");
    user.click("Age");
    user.click("Paper");
    assert_eq!((user.viewer().style().mode, user.0.ctx.global_style().visuals.dark_mode), (ColourMode::Age, false));
    assert_eq!(user.population(), "0");
    let middle = user.0.state().interface.view.rect().center();
    user.0.drag_at(middle);
    user.0.drop_at(middle);
    user.wait();
    assert_eq!(user.population(), "9");
}

#[test]
fn the_selection_s_buttons_identify_and_clear_it() {
    let mut user = User::new();
    user.open("glider");
    user.chord(Modifiers::COMMAND, Key::A);
    user.click("Identify");
    assert!(user.sees("c/4"));
    user.click("Clear");
    assert_eq!(user.population(), "0");
    user.click("Undo");
    assert_eq!(user.population(), "5");
}

#[test]
fn the_chooser_asks_before_replacing_a_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mine.rle");
    std::fs::write(&path, "precious").unwrap();
    let mut user = User::new();
    user.open("glider");
    user.chord(Modifiers::COMMAND, Key::S);
    user.enter(folder.path().join("mine").to_str().unwrap());
    assert!(user.sees("mine.rle already exists"));
    assert_eq!(std::fs::read_to_string(&path).unwrap(), "precious");
    user.click("Replace");
    assert!(std::fs::read_to_string(&path).unwrap().contains("x = 3, y = 3"));
    user.act(TabAction::Step);
    user.chord(Modifiers::COMMAND, Key::S);
    assert!(user.sees("holds generation 0, and this is generation 1"));
    user.click("Replace it with generation 1");
    assert!(std::fs::read_to_string(&path).unwrap().contains("Gen=1") && !user.sees("already exists"));

    user.act(TabAction::NewEmpty);
    user.chord(Modifiers::COMMAND, Key::O);
    user.enter(path.to_str().unwrap());
    assert_eq!(user.population(), "5");
}

#[test]
fn the_export_panel_writes_a_picture_of_the_chosen_size() {
    let folder = tempfile::tempdir().unwrap();
    let mut user = User::new();
    user.open("glider");
    for label in ["Export a picture or film…", "½×", "Save a PNG…"] {
        user.click(label);
    }
    user.enter(folder.path().join("shot").to_str().unwrap());
    let (width, height) = image::image_dimensions(folder.path().join("shot.png")).unwrap();
    assert_eq!([width, height], user.viewer().active().camera().size.map(|side| side / 2));
}

#[test]
fn an_archive_of_several_patterns_offers_a_choice() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("two.zip");
    let mut archive = zip::ZipWriter::new(std::fs::File::create(&path).unwrap());
    for (name, text) in [("blinker.rle", "x = 3, y = 1\n3o!"), ("block.rle", "x = 2, y = 2\n2o$2o!")] {
        archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        std::io::Write::write_all(&mut archive, text.as_bytes()).unwrap();
    }
    archive.finish().unwrap();
    let mut user = User::new();
    user.act(TabAction::OpenPaths(vec![path]));
    user.click("block.rle");
    assert_eq!(user.population(), "4");
}

#[test]
fn the_pattern_panel_shows_the_author_and_comments() {
    let mut user = User::new();
    user.act(TabAction::Open(Item::Text("#N Dot\n#O Somebody\n#C Soon gone\nx = 1, y = 1\no!".into())));
    user.press(Key::I);
    assert!(user.sees("Somebody") && user.sees("Soon gone"));
    user.press(Key::Space);
    assert!(user.sees("Died out"));
    user.press(Key::Escape);
    assert!(!user.sees("Somebody"));
}

#[test]
fn editing_the_description_starts_in_the_name() {
    let mut user = User::new();
    user.press(Key::I);
    user.click("Edit");
    user.press(Key::G);
    user.type_text("g");
    assert_eq!(
        (user.viewer().active().status().document.name.as_str(), user.0.state().interface.layout.graph),
        ("g", false)
    );
}

#[test]
fn help_lists_every_command_with_a_key_and_holds_other_keys_back() {
    // As the window is on a screen of 1280 by 800.
    let mut user = User::with_window([1248.0, 680.0]);
    user.press(Key::F1);
    let mut commands = commands::all().filter(|command| !command.keys.is_empty());
    while let Some(command) = commands.next() {
        let (text, following) = command.summary.unwrap_or((command.label.trim_end_matches('…'), 0));
        commands.by_ref().take(following).for_each(drop);
        let rows: Vec<_> =
            user.0.query_all_by_role(Role::Label).filter(|label| label.value().as_deref() == Some(text)).collect();
        assert!(!rows.is_empty() && rows.iter().all(|row| row.rect().bottom() < 680.0 - 30.0), "{text}");
    }
    user.press(Key::Space);
    assert_eq!(user.viewer().active().status().generation, 0);
    user.press(Key::F1);
    assert!(!user.sees("Keys and gestures"));
}

#[test]
fn the_clipboard_serves_a_focused_field_and_otherwise_the_universe() {
    let mut user = User::new();
    user.chord(Modifiers::COMMAND, Key::V);
    user.press(Key::R);
    user.chord(Modifiers::COMMAND, Key::V);
    assert_eq!(user.0.state().asked, [ClipboardUse::Stamp, ClipboardUse::Type].map(Output::ReadClipboard));
    user.0.state_mut().interface.paste(ClipboardUse::Type, "B2/S".into());
    user.wait();
    user.press(Key::Enter);
    assert_eq!(user.rule(), "B2/S");

    (0..2).for_each(|_| user.press(Key::R));
    user.0.state_mut().interface.paste(ClipboardUse::Type, "#C rule = none\nx = 3, y = 1, rule = B36/S23\n3o!".into());
    user.wait();
    user.press(Key::Enter);
    assert_eq!(user.rule(), "B36/S23");
}

#[test]
fn no_control_is_cut_off_or_covered_from_800_by_600_to_4k() {
    for size in [[800.0, 600.0], [3840.0, 2160.0]] {
        let mut user = User::with_window(size);
        user.open("glider");
        user.act(TabAction::SetRule("B3-cnqy5cek/S2-ci3-ay4ceinrtz5-aiqy6-ak7c8".parse().unwrap()));
        user.act(TabAction::SelectAll);
        user.press(Key::G);
        let window = egui::Rect::from_min_size(egui::Pos2::ZERO, vec2(size[0], size[1]));
        for side in intent::Side::ALL {
            user.0.state_mut().interface.layout.side = Some(side);
            user.0.state_mut().interface.panels.opened(false);
            user.wait();
            let view = user.0.state().interface.view.rect();
            assert!(view.width() >= 400.0 && view.height() >= 280.0, "{side:?} leaves only {view:?}");
            for button in user.0.get_all_by_role(Role::Button) {
                let (name, rect) = (button.accesskit_node().label(), button.rect());
                assert!(
                    window.x_range().contains(rect.left()) && window.x_range().contains(rect.right()),
                    "{name:?} in {side:?}"
                );
                assert!(view.contains_rect(rect) || !view.shrink(1.0).intersects(rect), "{name:?} straddles the view");
            }
            assert!(user.sees("Help"), "the bar has dropped a button");
        }
    }
}

#[test]
fn a_key_in_the_first_frame_after_a_dialog_reaches_the_universe() {
    let mut user = User::new();
    user.open("glider");
    user.press(Key::F1);
    user.press(Key::Tab);
    for key in [Key::Escape, Key::Space] {
        let modifiers = Modifiers::NONE;
        let events =
            [true, false].map(|pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers });
        user.0.input_mut().events.extend(events);
        user.0.step();
    }
    assert_eq!(user.viewer().active().status().generation, 1);
}

#[test]
fn a_mac_s_delete_key_clears_a_selection_and_momentum_does_not_zoom() {
    let mut user = User::new();
    user.0.ctx.set_os(egui::os::OperatingSystem::Mac);
    user.open("glider");
    (0..2).for_each(|_| user.press(Key::Space));
    user.press(Key::Backspace);
    user.act(TabAction::SelectAll);
    user.press(Key::Backspace);
    assert_eq!((user.viewer().active().status().generation, user.viewer().active().status().bounds), (1, None));

    user.0.hover_at(egui::pos2(640.0, 500.0));
    let mut zoom_after = |source| {
        let (unit, phase, modifiers) = (egui::MouseWheelUnit::Point, egui::TouchPhase::Move, Modifiers::NONE);
        user.0.event(Event::MouseWheel { unit, delta: vec2(0.0, -60.0), phase, source, modifiers });
        user.wait();
        user.viewer().active().camera_control().camera().zoom
    };
    use egui::MouseWheelSource::{Momentum, Trackpad};
    let zooms = [Trackpad, Momentum, Trackpad].map(&mut zoom_after);
    assert!(zooms[0] == zooms[1] && zooms[2] < zooms[1], "{zooms:?}");
}

#[test]
fn opening_a_panel_leaves_every_cell_where_it_was() {
    let mut user = User::new();
    user.open("glider");
    let place = |user: &User| {
        let (camera, corner) = (user.viewer().active().camera(), user.0.state().interface.view.rect().min);
        let [x, y] = camera.pixel_of(Point::new(0, 0).into()).0;
        (corner + vec2(x as f32, y as f32), camera.zoom)
    };
    let before = place(&user);
    for key in [Key::V, Key::G, Key::V, Key::G] {
        user.press(key);
        assert_eq!(place(&user), before);
    }
}

#[test]
fn the_welcome_card_goes_when_it_starts_a_scene() {
    let mut user = User::new();
    user.click("Loops that breed");
    assert!(!user.sees("Drop a pattern file here"));
}

#[test]
fn a_click_in_another_pane_works_in_that_panes_tab() {
    let mut user = User::new();
    user.open("glider");
    user.chord(Modifiers::COMMAND, Key::D);
    user.act(TabAction::SetTool(Tool::Draw));
    let spot = user.0.state().interface.view.rect().left_center() + vec2(30.0, 0.0);
    for pressed in [true, false] {
        user.0.event(Event::PointerButton {
            pos: spot,
            button: egui::PointerButton::Primary,
            pressed,
            modifiers: Modifiers::NONE,
        });
    }
    user.wait();
    let populations = Vec::from_iter(user.viewer().panes().map(|pane| pane.tab.status().population.to_string()));
    assert_eq!(populations, ["6", "5"]);
    assert!(user.population() == "6" && user.sees("1 cell differs"));
    user.chord(Modifiers::SHIFT, Key::W);
    assert!(user.population() == "5" && !user.sees("Close this pane"));
}

#[test]
fn a_tour_is_made_of_bookmarks_in_the_panel_and_can_then_be_filmed() {
    let mut user = User::new();
    user.open("glider");
    user.click("Bookmarks and notes…");
    user.click("A name for this view");
    user.enter("Close up");
    user.act(TabAction::SetZoom(1.0));
    user.click("Bookmark");
    user.click("Move up: View 2");
    user.click("Make a tour of the bookmarks");
    let script = user.viewer().active().script();
    assert_eq!(
        Vec::from_iter(script.points.iter().filter_map(|point| point.caption.as_deref())),
        ["View 2", "Close up"]
    );
    assert!(user.viewer().active().is_touring());
    user.press(Key::Escape);
    assert!(!user.viewer().active().is_touring());

    user.chord(Modifiers::COMMAND, Key::E);
    user.click("MP4");
    user.0.get_by_role(Role::ComboBox).click();
    user.wait();
    user.click("The pattern's tour");
    assert!(user.sees("It lasts as long as the tour.") && !user.sees("Cannot export"));
}
