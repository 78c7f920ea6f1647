//! The wall of rules, which fills the window while it is open.

mod bar;
mod tiles;

use egui::{Event, Key, Panel, Popup, Ui};
use lifescope_core::survey::Trial;

use super::gui::Gui;
use super::{commands, look, widgets};
use crate::viewer::{WALL_SIZES, Wall, WallAction, WallKind};

const HINTS: [(&str, &str); 4] =
    [("Click", "its neighbours"), ("Backspace", "back"), ("Enter", "open in a tab"), ("Esc", "close")];

/// With `has_keys` false, a dialog has the keyboard.
pub fn show(ui: &mut Ui, gui: &mut Gui, wall: &Wall, has_keys: bool) {
    let sight = wall.sight();
    let is_free = has_keys && !Popup::is_any_open(ui.ctx());
    bar::show(ui, gui, wall, &sight);
    Panel::bottom("wall-filters").frame(look::dock(ui.visuals(), 7, 4)).show(ui, |ui| {
        ui.horizontal(|ui| {
            bar::filters(ui, gui, wall, &sight);
            widgets::trailing(ui, hints);
        });
    });
    let pointed_at = tiles::show(ui, gui, wall, &sight).and_then(|tile| sight.trials.get(tile));
    // After a click the pointer is over another tile, but Enter is meant for the one that was clicked.
    let middle = sight.trials.first().filter(|_| wall.page.kind == WallKind::Neighbours);
    if is_free {
        keys(ui, gui, wall, middle.or(pointed_at));
    }
}

fn hints(ui: &mut Ui) {
    const WIDEST: f32 = 150.0;
    let fitting = ((ui.available_width() / WIDEST) as usize).min(HINTS.len());
    for (key, meaning) in HINTS[..fitting].iter().rev() {
        ui.add_space(10.0);
        ui.weak(*meaning);
        widgets::keycap(ui, key);
    }
}

fn keys(ui: &Ui, gui: &mut Gui, wall: &Wall, chosen: Option<&Trial>) {
    let is_on_control = ui.memory(|memory| memory.focused().is_some());
    for event in ui.input(|input| input.events.clone()) {
        let command = gui.keymap.bound_to(&event).map(|(command, _)| command);
        let is = |wanted: &commands::Command| command == Some(wanted);
        match event {
            Event::Key { repeat: true, .. } => {}
            Event::Key { key: Key::Escape, pressed: true, .. } => gui.act(WallAction::Toggle),
            Event::Key { key: Key::Backspace, pressed: true, .. } => gui.act(WallAction::Back),
            Event::Key { key: Key::Space, pressed: true, .. } if !is_on_control => gui.act(WallAction::TogglePause),
            Event::Key { key: Key::Enter, pressed: true, .. } if !is_on_control => {
                chosen.into_iter().for_each(|trial| gui.act(WallAction::Open(trial.clone())));
            }
            _ if is(&commands::FASTER) => gui.act(WallAction::ShiftSpeed(1)),
            _ if is(&commands::SLOWER) => gui.act(WallAction::ShiftSpeed(-1)),
            _ if is(&commands::ZOOM_IN) && wall.page.size > 0 => gui.act(WallAction::Resize(wall.page.size - 1)),
            _ if is(&commands::ZOOM_OUT) && wall.page.size + 1 < WALL_SIZES.len() => {
                gui.act(WallAction::Resize(wall.page.size + 1))
            }
            _ => {
                let passed_on = [commands::WALL, commands::RESEED, commands::FULL_SCREEN, commands::QUIT];
                passed_on.iter().filter(|command| is(command)).for_each(|command| gui.run(command));
            }
        }
    }
}
