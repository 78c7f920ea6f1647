//! The palette, changing keys, the right button, many tabs, and where files are saved.

use super::*;

#[test]
fn the_palette_finds_commands_rules_and_patterns() {
    let mut user = User::new();
    let mut find = |text: &str, modifiers| {
        user.chord(Modifiers::COMMAND, Key::K);
        user.type_text(text);
        user.chord(modifiers, Key::Enter);
    };
    for text in ["gosper", "step", "highlife"] {
        find(text, Modifiers::NONE);
    }
    find("snark", Modifiers::SHIFT);
    let tab = user.viewer().active();
    assert_eq!((tab.status().generation, user.rule(), tab.editor().has_stamp()), (1, "B36/S23".into(), true));
    assert!(!tab.is_running());
}

#[test]
fn a_key_is_changed_in_the_panel_and_a_clash_is_named() {
    let mut user = User::new();
    user.chord(Modifiers::COMMAND, Key::K);
    user.enter("change keys");
    user.click("Key of New tab");
    user.press(Key::Space);
    assert!(user.sees("Space is a key of “Step”."));
    user.click("Take it over");
    user.press(Key::Space);
    assert_eq!((user.viewer().tabs().len(), user.viewer().notices().count()), (2, 0));

    user.click("Take back all my changes");
    user.click("Golly's keys");
    for key in [Key::Tab, Key::Tab, Key::Space] {
        user.press(key);
    }
    assert_eq!(user.viewer().active().status().generation, 3);
}

#[test]
fn the_right_button_opens_a_menu_for_the_selection() {
    let mut user = User::new();
    user.open("glider");
    user.chord(Modifiers::COMMAND, Key::A);
    let (pos, button) = (egui::pos2(640.0, 400.0), egui::PointerButton::Secondary);
    user.0.hover_at(pos);
    user.wait();
    for pressed in [true, false] {
        user.0.event(Event::PointerButton { pos, button, pressed, modifiers: Modifiers::NONE });
    }
    user.wait();
    user.0.get_by_label_contains("Invert").click();
    user.wait();
    assert!(user.population() == "4" && !user.sees("Invert"));
}

#[test]
fn thirty_tabs_stay_readable_and_are_all_in_a_list() {
    let mut user = User::new();
    (1..30).for_each(|_| user.chord(Modifiers::COMMAND, Key::T));
    let shown = Vec::from_iter(user.0.query_all_by_role(Role::Tab).map(|tab| tab.rect().width()));
    assert!(shown.len() > 5 && shown.iter().all(|&width| width >= 120.0), "{shown:?}");
    let before = user.0.query_all_by_role(Role::Button).count();
    user.click("All tabs");
    assert_eq!(user.0.query_all_by_role(Role::Button).count(), before + 30);
}

#[test]
fn a_new_file_is_offered_where_the_last_was_saved_and_not_where_one_was_opened() {
    let (mut user, [opened, saved]) = (User::new(), [(); 2].map(|()| tempfile::tempdir().unwrap()));
    std::fs::write(opened.path().join("a.rle"), "o!").unwrap();
    user.act(TabAction::Save(saved.path().join("b.rle")));
    user.act(TabAction::Open(Item::File(opened.path().join("a.rle"))));
    user.act(TabAction::NewEmpty);
    let folder = |purpose| FileRequest::new(purpose, user.viewer()).folder;
    assert_eq!([files::Purpose::Save, files::Purpose::Open].map(folder), [saved.path(), opened.path()]);
}
