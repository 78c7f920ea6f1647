use std::fs;

use lifescope_core::session::StampMode;

use super::*;
use crate::theme::ColourMode;

fn with_file(name: &str, text: &str) -> (tempfile::TempDir, Storage) {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("themes")).unwrap();
    fs::write(folder.path().join(name), text).unwrap();
    let store = Storage::in_folder(folder.path());
    (folder, store)
}

#[test]
fn version_1_settings_open() {
    let (_folder, store) = with_file(SETTINGS_FILE, include_str!("../../../tests/fixtures/settings-v1.toml"));
    let (settings, style) = (store.settings(), store.style());
    assert_eq!((style.theme.name.as_str(), style.mode), ("Paper", ColourMode::Age));
    assert_eq!(
        [style.grid_lines, style.true_colours, settings.minimap, settings.magnifier],
        [false, true, false, true]
    );
    assert_eq!((settings.stamp_mode, settings.window_size, settings.history_mib), (StampMode::Xor, [1000, 700], 64));
    assert_eq!([settings.panels.len(), settings.recent.len(), settings.library_folders.len()], [1, 2, 1]);
}

#[test]
fn settings_are_remembered() {
    let folder = tempfile::tempdir().unwrap();
    let mut store = Storage::in_folder(&folder.path().join("new"));
    store.start(&(Arc::new(|| {}) as Wake));
    store.change(|settings| settings.set(Setting::WindowSize([900, 1])));
    store.change(|settings| {
        (0..20).chain([15]).for_each(|number| settings.note_recent(Path::new(&format!("{number}.rle"))))
    });
    let expected = store.settings().clone();
    drop(store);
    assert_eq!(Storage::in_folder(&folder.path().join("new")).settings(), &expected);
    assert_eq!((expected.window_size, expected.recent.len()), ([900, 320], 12));
    assert!(expected.recent[0].ends_with("15.rle") && expected.recent[0].is_absolute());
}

#[test]
fn damaged_or_newer_settings_are_set_aside_with_a_message() {
    for (text, cause) in [("version = 1\nminimap = 7", "line 2"), ("version = 2", "needs a newer lifescope")] {
        let (folder, store) = with_file(SETTINGS_FILE, text);
        assert_eq!(store.settings(), &Settings::default());
        assert!(store.problems[0].contains(cause) && store.problems[0].contains("settings.toml.damaged-1"));
        assert_eq!(fs::read_to_string(folder.path().join("settings.toml.damaged-1")).unwrap(), text);
        assert!(Storage::in_folder(folder.path()).problems.is_empty());
    }
}

#[test]
fn a_users_theme_joins_the_others_and_a_bad_one_is_named() {
    let text = include_str!("../../../tests/fixtures/theme-v1.toml");
    let name = Theme::parse(text).unwrap().name;
    let (_folder, mut store) = with_file("themes/mine.toml", &text.replace(&name, "Mine"));
    store.change(|settings| settings.set(Setting::Theme("Mine".into())));
    assert_eq!((store.style().theme.name.as_str(), store.themes().len()), ("Mine", Theme::built_in().len() + 1));
    let (_folder, store) = with_file("themes/bad.toml", "version = 1\nname = 3");
    assert!(store.problems[0].contains("bad.toml: line 2"), "{:?}", store.problems);
}
