//! What the pattern is: its name, author, comments and measurements.

use egui::{Label, RichText, Ui};

use super::edges::Edges;
use super::rule::describe;
use crate::text::{grouped, printable};
use crate::ui::gui::Gui;
use crate::ui::status::place;
use crate::ui::{commands, files, look, widgets};

/// Laying out more lines than this would slow every frame.
const MOST_COMMENTS: usize = 500;

pub fn show(ui: &mut Ui, gui: &mut Gui) {
    let status = gui.viewer.status();
    let (document, topology) = (&status.document, status.rule.topology());
    ui.style_mut().interaction.selectable_labels = true;
    ui.label(RichText::new(&document.name).font(look::strong_font(18.0)).strong());
    if let Some(author) = &document.about.author {
        ui.weak(printable(author));
    }
    ui.add_space(4.0);
    fact(ui, "Rule", &describe(&status.rule, status.rule.automaton().to_string()));
    let [width, height] = topology.size().map(|side| if side == 0 { "∞".into() } else { grouped(&side) });
    let edges = Edges::of(topology).name();
    fact(ui, "Grid", &if topology.is_unbounded() { edges.into() } else { format!("{edges}, {width} × {height}") });
    fact(ui, "Population", &grouped(&status.population));
    if let Some(bounds) = status.bounds {
        fact(ui, "Size", &format!("{} × {}", grouped(&bounds.width()), grouped(&bounds.height())));
        fact(ui, "Top left", &place(bounds.top_left()));
    }
    if let Some(path) = &document.path {
        fact(ui, "File", &files::shown(path));
    }
    ui.add_space(4.0);
    ui.horizontal(|ui| {
        gui.button(ui, &commands::IDENTIFY);
        gui.button(ui, &commands::COPY);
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
}

fn fact(ui: &mut Ui, name: &str, value: &str) {
    ui.horizontal_top(|ui| {
        ui.spacing_mut().interact_size.y = 18.0;
        let start = ui.cursor().left();
        ui.weak(name);
        ui.add_space((start + 84.0 - ui.cursor().left()).max(0.0));
        ui.add(Label::new(value).wrap());
    });
}
