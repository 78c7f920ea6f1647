//! Asks for the name of a stamp that is to be kept.

use egui::Context;

use crate::ui::gui::Gui;
use crate::ui::widgets;
use crate::viewer::TabAction;

/// Returns whether it is still open.
pub fn show(context: &Context, name: &mut String, gui: &mut Gui) -> bool {
    let dialog = widgets::dialog(context, "stamp name", 360.0, |ui| {
        let subject = if gui.tab.editor().selection().is_some() { "The selection" } else { "The whole pattern" };
        widgets::explain(ui, "Keep as a stamp", &format!("{subject} goes into the library, under Your stamps."));
        let field = widgets::field(ui, name, "Its name").accessible_name("Name of the stamp");
        let is_entered = widgets::entered(&field);
        widgets::focus_by_default(&field);
        let is_kept = widgets::submit(ui, "Keep it", true).clicked() || is_entered;
        if is_kept {
            gui.act(TabAction::KeepStamp(name.clone()));
        }
        is_kept
    });
    !dialog.inner && !dialog.should_close()
}
