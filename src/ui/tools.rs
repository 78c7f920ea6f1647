//! The rail of tools on the left, and the options of the tool, selection or stamp in use.

use egui::{Align2, Area, Context, DragValue, Id, Label, Panel, Rect, Ui, vec2};
use lifescope_core::fit::Goal;
use lifescope_core::session::{MAX_BRUSH, StampMode};
use lifescope_core::text::{excerpt, grouped};

use super::commands::*;
use super::gui::Gui;
use super::look::{self, GUTTER};
use super::widgets::{self, Flat};
use super::{icons, palette, status};
use crate::viewer::{Action, LONGEST_PREVIEW, Setting, TabAction, Tool};

/// What a collision can be asked to leave, beside whatever was last identified.
const COMMON_OBJECTS: [&str; 9] = ["block", "beehive", "blinker", "loaf", "boat", "ship", "tub", "pond", "glider"];

pub fn rail(ui: &mut Ui, gui: &mut Gui) {
    Panel::left("tools").resizable(false).exact_size(44.0).frame(look::dock(ui.visuals(), 7, 7)).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        buttons(ui, gui, &[PAN, DRAW, ERASE, SELECT, RULER, ZOOM_BOX]);
        widgets::divider(ui);
        buttons(ui, gui, &[UNDO, REDO]);
        let camera = [SPLIT, BUSIEST, FOLLOW, ZOOM_IN, ZOOM_OUT, FIT];
        let fitting = camera.len().min((ui.available_height() / 32.0) as usize);
        ui.add_space((ui.available_height() + 2.0 - 32.0 * fitting as f32).max(0.0));
        buttons(ui, gui, &camera[camera.len() - fitting..]);
    });
}

fn buttons(ui: &mut Ui, gui: &mut Gui, commands: &[Command]) {
    commands.iter().for_each(|command| gui.icon(ui, command));
}

/// Returns whether there were any options to show.
pub fn options(context: &Context, view: Rect, gui: &mut Gui) -> bool {
    let viewer = gui.viewer;
    let (name, contents): (_, fn(&mut Ui, &mut Gui, bool)) = if viewer.active().editor().has_stamp() {
        ("stamp", stamp)
    } else if viewer.active().editor().tool().paints() {
        ("brush", brush)
    } else if matches!(viewer.active().editor().tool(), Tool::Label | Tool::Arrow) {
        ("note", note)
    } else if viewer.active().editor().is_floating() {
        ("floating", floating)
    } else if viewer.active().editor().selection().is_some() {
        ("selection", selection)
    } else {
        return false;
    };
    let area = Area::new(Id::unique(name)).pivot(Align2::CENTER_TOP).fixed_pos(view.center_top() + vec2(0.0, GUTTER));
    area.show(context, |ui| {
        look::card(ui.visuals()).show(ui, |ui| {
            ui.spacing_mut().item_spacing.x = 1.0;
            ui.spacing_mut().interact_size.y = 30.0;
            ui.horizontal(|ui| contents(ui, gui, view.width() > 800.0));
            if name == "stamp" {
                ui.horizontal(|ui| fitting(ui, gui));
            }
        });
    });
    true
}

fn caption(ui: &mut Ui, text: &str) {
    ui.add_space(8.0);
    ui.weak(text);
    ui.add_space(6.0);
}

const TURNS: [Command; 4] = [ROTATE_LEFT, ROTATE_RIGHT, FLIP_ACROSS, FLIP_DOWN];

fn stamp(ui: &mut Ui, gui: &mut Gui, roomy: bool) {
    adjustments(ui, gui, roomy);
    let modes = [(StampMode::Or, "Or"), (StampMode::Copy, "Copy"), (StampMode::Xor, "Xor")];
    if let Some(mode) =
        widgets::segments(ui, if roomy { 150.0 } else { 120.0 }, gui.viewer.settings().stamp_mode, &modes)
    {
        gui.act(Action::SetStampMode(mode));
    }
    widgets::divider(ui);
    if ui.add(Flat::new(icons::CLOSE, "Drop the stamp")).on_hover_text("Drop the stamp (Esc)").clicked() {
        gui.act(TabAction::LetGo);
    }
}

/// The goal, and the way through the fits that reach it.
fn fitting(ui: &mut Ui, gui: &mut Gui) {
    let (tab, mut goal) = (gui.tab, gui.tab.editor().goal().clone());
    gui.flat(ui, &NEXT_FIT, Some(if tab.fits().is_some() { "Next fit" } else { NEXT_FIT.label }));
    ui.add_space(4.0);
    ui.spacing_mut().interact_size.y = look::CONTROL;
    widgets::drop_down(ui, "Goal", &goal.to_string(), 150.0, |ui| {
        let objects = COMMON_OBJECTS.map(|name| Goal::Leaves(name.into()));
        let identified = tab.identified().and_then(|found| found.identity.name().or(found.identity.apgcode.as_deref()));
        let identified = identified.filter(|name| !COMMON_OBJECTS.contains(name)).map(|name| Goal::Leaves(name.into()));
        for choice in [Goal::Eats, Goal::Turns, Goal::Vanishes].into_iter().chain(identified).chain(objects) {
            ui.selectable_value(&mut goal, choice.clone(), excerpt(&choice.to_string(), 40));
        }
    });
    if goal != *tab.editor().goal() {
        gui.act(TabAction::SetGoal(goal));
    }
    let Some(fits) = tab.fits() else {
        caption(ui, "Click to stamp, or fit it with");
        return widgets::keycap(ui, &gui.keymap.shortcut(&NEXT_FIT));
    };
    let [place, count] = fits.place();
    let leaves = match (&fits.current().leaves[..], fits.current().erases.len()) {
        ([], 0) => String::new(),
        ([], ships) => format!(": erases {ships} ship{}", if ships == 1 { "" } else { "s" }),
        (objects, _) => format!(": {}", excerpt(&objects.join(", "), 36)),
    };
    caption(ui, &format!("{place} of {count}{leaves}. Click to stamp"));
}

fn note(ui: &mut Ui, gui: &mut Gui, _roomy: bool) {
    let is_label = gui.tab.editor().tool() == Tool::Label;
    caption(ui, if is_label { "Click where the label goes" } else { "Drag from the arrow's tail to its head" });
    if ui.add(Flat::new(icons::CLOSE, "Drop the note")).on_hover_text("Drop the note (Esc)").clicked() {
        gui.act(TabAction::SetTool(Tool::Pan));
    }
}

fn floating(ui: &mut Ui, gui: &mut Gui, roomy: bool) {
    adjustments(ui, gui, roomy);
    gui.flat(ui, &LAND_STAMP, Some(LAND_STAMP.label));
    gui.icon(ui, &UNDO);
}

/// The turns, the phase and the preview of what is held.
fn adjustments(ui: &mut Ui, gui: &mut Gui, roomy: bool) {
    buttons(ui, gui, &TURNS[if roomy { 0..4 } else { 1..3 }]);
    widgets::divider(ui);
    gui.icon(ui, &RETREAT);
    ui.add_sized([34.0, look::CONTROL], Label::new(format!("+{}", gui.tab.editor().phase())));
    gui.icon(ui, &ADVANCE);
    widgets::divider(ui);
    if roomy {
        ui.add_space(4.0);
        ui.colored_label(ui.visuals().warn_fg_color, "Preview");
        ui.add_space(6.0);
    }
    let mut ahead = gui.viewer.settings().preview_generations;
    let text = |ahead: f64, _| if ahead == 0.0 { "off".into() } else { format!("+{ahead}") };
    let value = DragValue::new(&mut ahead).range(0..=LONGEST_PREVIEW).speed(1.0).custom_formatter(text);
    let value = ui.add_sized([56.0, look::CONTROL], value).accessible_name("Preview");
    if value
        .on_hover_text("Shows the region this many generations after landing. Drag or type; 0 turns it off")
        .changed()
    {
        gui.set(Setting::PreviewGenerations(ahead));
    }
    ui.add_space(3.0);
    widgets::divider(ui);
}

fn selection(ui: &mut Ui, gui: &mut Gui, roomy: bool) {
    if let Some(area) = gui.tab.editor().selection() {
        let cells = gui.tab.selected_population().map(|cells| format!(" · {} alive", status::count(cells)));
        caption(ui, &format!("{} × {}{}", grouped(&area.width()), grouped(&area.height()), cells.unwrap_or_default()));
        gui.icon(ui, &SHRINK);
        widgets::divider(ui);
    }
    if !roomy {
        return buttons(ui, gui, &[COPY, CLEAR, ROTATE_RIGHT, FLIP_ACROSS, ADVANCE, DESELECT]);
    }
    buttons(ui, gui, &[CUT, COPY, CLEAR, CROP, FILL]);
    widgets::divider(ui);
    buttons(ui, gui, &TURNS);
    gui.icon(ui, &ADVANCE);
    widgets::divider(ui);
    buttons(ui, gui, &[IDENTIFY, FIND_COPIES, SAVE_SELECTION, DESELECT]);
}

fn brush(ui: &mut Ui, gui: &mut Gui, _roomy: bool) {
    let viewer = gui.viewer;
    buttons(ui, gui, &[DRAW, LINE, RECTANGLE, FLOOD_FILL]);
    widgets::divider(ui);
    caption(ui, "Brush");
    let mut side = viewer.active().editor().brush();
    let picked = widgets::segments(ui, 120.0, side, &[(1, "1"), (3, "3"), (8, "8"), (32, "32")]);
    ui.add_space(5.0);
    let value = DragValue::new(&mut side).range(1..=MAX_BRUSH).speed(0.2);
    let typed = ui
        .add_sized([48.0, look::CONTROL], value)
        .accessible_name("Brush size")
        .on_hover_text("The brush's side, in cells");
    if typed.changed() || picked.is_some() {
        gui.act(TabAction::SetBrush(picked.unwrap_or(side)));
    }
    if viewer.active().editor().tool() != Tool::Erase && viewer.active().status().rule.states() > 2 {
        widgets::divider(ui);
        palette::show(ui, gui);
        gui.icon(ui, &PICK);
    }
}
