//! What floats over the view to tell the user something: notices, progress, the file list, the hint, the drop target.

use std::time::Duration;

use egui::{Align2, Area, Context, Id, Label, LayerId, Margin, Order, ProgressBar, Rect, Stroke, StrokeKind, Ui, vec2};
use lifescope_core::text::grouped;

use super::gui::Gui;
use super::intent::Side;
use super::look::{self, GUTTER};
use super::widgets::{self, Flat};
use super::{commands, files, icons, status};
use crate::viewer::{Action, Marks, Notice, Offer, Playlist, Severity, TabAction, Task};

/// Progress is reported without a wake-up, so its bar is redrawn at this interval.
const PROGRESS_INTERVAL: Duration = Duration::from_millis(150);
/// More notices than this would bury the universe; older ones show as newer ones go.
const MOST_NOTICES: usize = 3;

/// Stacks the messages in the bottom left corner of `room`.
pub fn show(context: &Context, room: Rect, gui: &mut Gui) {
    let (viewer, has_controls) = (gui.viewer, !gui.layout.full_screen && gui.viewer.wall().is_none());
    let width = (room.width() - 2.0 * GUTTER).clamp(200.0, 560.0);
    let mut corner = room.left_bottom() + vec2(GUTTER, -GUTTER);
    let mut card = |id: Id, contents: &mut dyn FnMut(&mut Ui)| {
        let area = Area::new(id).pivot(Align2::LEFT_BOTTOM).fixed_pos(corner).default_width(width);
        let shown = area.show(context, |ui| {
            ui.set_max_width(width);
            look::card(ui.visuals()).inner_margin(Margin { left: 12, ..Margin::same(3) }).show(ui, |ui| {
                ui.spacing_mut().interact_size.y = 30.0;
                ui.spacing_mut().item_spacing.x = 8.0;
                ui.horizontal(|ui| contents(ui));
            });
        });
        corner.y -= shown.response.rect.height() + 6.0;
    };
    if let Some(list) = viewer.active().playlist().filter(|_| has_controls) {
        card(Id::unique("playlist"), &mut |ui| playlist(ui, list, gui));
    }
    if let Some(marked) = viewer.active().marks().filter(|_| has_controls) {
        card(Id::unique("marks"), &mut |ui| marks(ui, marked, gui));
    }
    for running in viewer.tasks() {
        card(Id::unique(("task", running.id)), &mut |ui| task(ui, running, gui));
        context.request_repaint_after(PROGRESS_INTERVAL);
    }
    let notices: Vec<_> = viewer.notices().collect();
    for shown in notices.into_iter().rev().take(MOST_NOTICES) {
        card(Id::unique(("notice", shown.id)), &mut |ui| notice(ui, shown, gui));
    }
}

/// Text that leaves `reserved` points of its row for buttons.
fn text(ui: &mut Ui, label: Label, reserved: f32) {
    ui.scope(|ui| {
        ui.set_max_width((ui.available_width() - reserved).max(60.0));
        ui.add(label);
    });
}

fn playlist(ui: &mut Ui, list: &Playlist, gui: &mut Gui) {
    ui.weak(format!("{} of {}", grouped(&(list.current + 1)), grouped(&list.files.len())));
    let name = list.files.get(list.current).map(|path| files::name_of(path)).unwrap_or_default();
    ui.spacing_mut().item_spacing.x = 0.0;
    gui.icon(ui, &commands::PREVIOUS_FILE);
    gui.icon(ui, &commands::NEXT_FILE);
    if ui.add(Flat::new(&[], "List the files").caption(Some(&name))).on_hover_text("List the files").clicked() {
        gui.run(&commands::FILES);
    }
}

fn marks(ui: &mut Ui, marks: &Marks, gui: &mut Gui) {
    text(ui, Label::new(&marks.label).truncate(), 340.0);
    let count = status::count(&marks.count);
    let place = marks
        .current
        .map_or_else(|| format!("{count} found"), |current| format!("{} of {count}", grouped(&(current + 1))));
    ui.weak(if marks.count > marks.marked() as u128 {
        format!("{place}, {} ringed", grouped(&marks.marked()))
    } else {
        place
    });
    ui.spacing_mut().item_spacing.x = 0.0;
    gui.icon(ui, &commands::PREVIOUS_MARK);
    gui.icon(ui, &commands::NEXT_MARK);
    if marks.apgcode().is_some() {
        gui.flat(ui, &commands::SHOW_BIRTH, Some(commands::SHOW_BIRTH.label));
    }
    if ui.add(Flat::new(icons::CLOSE, "Remove the rings")).on_hover_text("Remove the rings (Esc)").clicked() {
        gui.act(TabAction::Unmark);
    }
}

fn task(ui: &mut Ui, task: &Task, gui: &mut Gui) {
    text(ui, Label::new(&task.label).truncate(), 140.0);
    ui.add(
        ProgressBar::new(task.progress.fraction())
            .desired_width(90.0)
            .desired_height(5.0)
            .fill(look::accent(ui.visuals())),
    );
    if ui.add(Flat::new(icons::CLOSE, "Cancel")).on_hover_text("Cancel (Esc)").clicked() {
        gui.act(Action::CancelTask(task.id));
    }
}

fn notice(ui: &mut Ui, notice: &Notice, gui: &mut Gui) {
    let (icon, colour) = match notice.severity {
        Severity::Info => (icons::INFO, look::accent(ui.visuals())),
        Severity::Warning => (icons::WARNING, ui.visuals().warn_fg_color),
        Severity::Error => (icons::WARNING, ui.visuals().error_fg_color),
    };
    widgets::icon(ui, icon, colour);
    let reserved = if notice.offer.is_some() { 170.0 } else { 40.0 };
    egui::Frame::new().inner_margin(Margin::symmetric(0, 6)).show(ui, |ui| {
        ui.vertical(|ui| text(ui, Label::new(&notice.text).wrap().selectable(true), reserved));
    });
    if let Some(offer) = notice.offer {
        let (label, help, action) = match offer {
            Offer::StampIntoPrevious => (
                "Stamp it instead",
                "Go back to the previous universe, holding this pattern",
                TabAction::StampIntoPrevious,
            ),
            Offer::UseRule => {
                ("Use its rule", "Switch the whole universe to the pattern's rule", TabAction::UseOfferedRule)
            }
            Offer::Reseed => ("Reseed", "Start a new soup under this rule", TabAction::Reseed),
            Offer::Census => ("Take a census", "Count its objects, and find the rare ones", TabAction::TakeCensus),
        };
        if ui.button(label).on_hover_text(help).clicked() {
            gui.act(action);
            if offer == Offer::Census {
                gui.act(Action::DismissNotice(notice.id));
                if gui.layout.side != Some(Side::Census) {
                    gui.run(&commands::CENSUS);
                }
            }
        }
    }
    if ui.add(Flat::new(icons::CLOSE, "Dismiss")).clicked() {
        gui.act(Action::DismissNotice(notice.id));
    }
}

pub fn drop_target(context: &Context, view: Rect, takes_picture: bool) {
    let files = context.input(|input| input.raw.hovered_files.iter().map(|file| file.path.clone()).collect::<Vec<_>>());
    let text = match files.as_slice() {
        [] => return,
        [Some(path)] if takes_picture && files::is_picture(path) => {
            format!("Drop to make a soup of {}", files::name_of(path))
        }
        [Some(path)] => format!("Drop to open {}", files::name_of(path)),
        [None] => "Drop to open".into(),
        several => format!("Drop to flip through {} files", several.len()),
    };
    let visuals = &context.global_style().visuals;
    let (accent, painter) =
        (look::accent(visuals), context.layer_painter(LayerId::new(Order::Tooltip, Id::unique("drop"))));
    painter.rect_filled(view, 0, visuals.extreme_bg_color.gamma_multiply(0.88));
    painter.rect_stroke(view.shrink(2.0 * GUTTER), 14, Stroke::new(2.0, accent), StrokeKind::Inside);
    icons::paint(&painter, icons::SAVE, view.center() - vec2(0.0, 36.0), 44.0, accent);
    let galley =
        painter.layout(text, look::strong_font(18.0), visuals.strong_text_color(), view.width() - 8.0 * GUTTER);
    painter.galley(view.center() + vec2(-galley.size().x / 2.0, 8.0), galley, accent);
}
