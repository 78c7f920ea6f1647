//! What the pattern is: its name, author, comments and measurements.

use egui::{Margin, RichText, TextEdit, Ui};
use lifescope_core::life::About;
use lifescope_core::session::TimelineId;
use lifescope_core::text::{grouped, printable};

use super::edges::Edges;
use super::opened::Opened;
use super::rule;
use crate::ui::gui::Gui;
use crate::ui::status::place;
use crate::ui::widgets::{self, fact};
use crate::ui::{commands, files, look};
use crate::viewer::TabAction;

/// Laying out more lines than this would slow every frame.
const MOST_COMMENTS: usize = 500;

#[derive(Default)]
pub struct Info {
    /// The name, author and comments while they are being edited, and the timeline that they belong to.
    draft: Option<([String; 3], Option<TimelineId>)>,
    focuses_name: bool,
}

impl Info {
    pub(super) fn show(&mut self, ui: &mut Ui, gui: &mut Gui, opened: Opened) {
        let (about, timeline) = (&gui.tab.status().document.about, gui.tab.timeline());
        self.draft.take_if(|(_, of)| *of != timeline || opened != Opened::Earlier);
        let Some(([name, author, comments], _)) = &mut self.draft else {
            if describe(ui, gui) {
                let lines: Vec<_> = about.comments.iter().map(|line| printable(line)).collect();
                let [name, author] = [&about.name, &about.author].map(|text| printable(text.as_deref().unwrap_or("")));
                self.draft = Some(([name, author, lines.join("\n")], timeline));
                self.focuses_name = true;
                ui.ctx().request_repaint();
            }
            return;
        };
        let name_field = widgets::labelled(ui, "Name", |ui| widgets::field(ui, name, "Untitled"));
        if std::mem::take(&mut self.focuses_name) {
            name_field.request_focus();
        }
        let mut changed = name_field.changed();
        changed |= widgets::labelled(ui, "Author", |ui| widgets::field(ui, author, "Who found it")).changed();
        let field = TextEdit::multiline(comments).hint_text("Comments").margin(Margin::symmetric(8, 6)).desired_rows(8);
        changed |= ui.add(field.desired_width(f32::INFINITY)).accessible_name("Comments").changed();
        if changed {
            let [name, author] =
                [name, author].map(|text| Some(text.trim().to_owned()).filter(|text| !text.is_empty()));
            gui.act(TabAction::Describe(About {
                name,
                author,
                comments: comments.trim_end().lines().map(str::to_owned).collect(),
                ..About::default()
            }));
        }
        if widgets::submit(ui, "Done", true).clicked() {
            self.draft = None;
        }
        widgets::note(ui, "They are saved with the pattern, and copied with a forum post.");
    }
}

/// Returns whether editing was asked for.
fn describe(ui: &mut Ui, gui: &mut Gui) -> bool {
    let status = gui.tab.status();
    let (document, topology) = (&status.document, status.rule.topology());
    ui.style_mut().interaction.selectable_labels = true;
    ui.label(RichText::new(&document.name).font(look::strong_font(18.0)).strong());
    if let Some(author) = &document.about.author {
        ui.weak(printable(author));
    }
    ui.add_space(4.0);
    fact(ui, "Rule", &rule::describe(&status.rule, status.rule.automaton().to_string()));
    let [width, height] = topology.size().map(|side| if side == 0 { "∞".into() } else { grouped(&side) });
    let edges = Edges::of(topology).name();
    fact(ui, "Grid", &if topology.is_unbounded() { edges.into() } else { format!("{edges}, {width} × {height}") });
    fact(ui, "Population", &grouped(&status.population));
    if let Some(bounds) = status.bounds {
        fact(ui, "Size", &format!("{} × {}", grouped(&bounds.width()), grouped(&bounds.height())));
        fact(ui, "Top left", &place(bounds.top_left()));
    }
    if let Some(path) = document.path() {
        fact(ui, "File", &files::shown(path));
    }
    ui.add_space(4.0);
    let buttons = ui.horizontal_wrapped(|ui| {
        let edits = ui.button("Edit").on_hover_text("Change the name, author and comments").clicked();
        [commands::IDENTIFY, commands::COPY, commands::COPY_AS_POST].iter().for_each(|command| gui.button(ui, command));
        edits
    });
    let comments = &document.about.comments;
    if !comments.is_empty() {
        widgets::section(ui, "Comments");
        let lines: Vec<_> = comments.iter().take(MOST_COMMENTS).map(|line| printable(line)).collect();
        ui.label(lines.join("\n"));
        if comments.len() > MOST_COMMENTS {
            widgets::note(ui, &format!("And {} more lines.", grouped(&(comments.len() - MOST_COMMENTS))));
        }
    }
    buttons.inner
}
