//! A new random soup.

use egui::Ui;
use lifescope_core::life::{Rect, SoupSymmetry, Topology};
use lifescope_core::text::whole_number;

use super::edges::Edges;
use super::opened::Opened;
use crate::ui::gui::Gui;
use crate::ui::widgets::Scale;
use crate::ui::{commands, widgets};
use crate::viewer::{SoupRecipe, TabAction};

const SIZES: [([u32; 2], &str); 4] =
    [([256; 2], "256"), ([1024; 2], "1,024"), ([4096; 2], "4,096"), ([16_384; 2], "16,384")];

#[derive(Default)]
pub struct SoupForm {
    size: [u32; 2],
    percent: f64,
    seed: String,
    edges: Edges,
    symmetry: SoupSymmetry,
}

impl SoupForm {
    pub(super) fn show(&mut self, ui: &mut Ui, gui: &mut Gui, opened: Opened) {
        if opened != Opened::Earlier {
            let last = gui.tab.soup_recipe();
            (self.size, self.percent, self.edges) = (last.size, last.density * 100.0, Edges::of(last.rule.topology()));
            self.symmetry = last.symmetry;
        }
        self.size = widgets::segments(ui, ui.available_width(), self.size, &SIZES).unwrap_or(self.size);
        widgets::labelled(ui, "Size", |ui| widgets::size(ui, &mut self.size, 1..=Topology::MAX_SIDE));
        widgets::labelled(ui, "Density", |ui| widgets::slider(ui, &mut self.percent, 0.0..=100.0, Scale::Percent));
        let field = widgets::labelled(ui, "Seed", |ui| widgets::field(ui, &mut self.seed, "Random"));
        widgets::labelled(ui, "Edges", |ui| self.edges.choose(ui));
        widgets::labelled(ui, "Symmetry", |ui| {
            let name = |symmetry: SoupSymmetry| format!("{}: {}", symmetry.name, symmetry.description());
            widgets::drop_down(ui, "Symmetry", &name(self.symmetry), ui.available_width(), |ui| {
                for symmetry in SoupSymmetry::of_lattice(&gui.tab.status().rule) {
                    ui.selectable_value(&mut self.symmetry, symmetry, name(symmetry));
                }
            });
        });

        if self.symmetry.warning(&gui.tab.status().rule).is_some() {
            widgets::problem(ui, "This rule's lattice lacks that symmetry, which will be lost. The list has its own.");
        }
        let recipe = self.recipe(gui);
        if let Err(problem) = &recipe {
            widgets::problem(ui, problem);
        }
        let create = widgets::submit(ui, "Create soup", recipe.is_ok());
        if opened == Opened::ByKeyboard {
            create.request_focus();
        }
        if let (true, Ok(recipe)) = (create.clicked() || widgets::entered(&field), recipe) {
            gui.act(TabAction::NewSoup(recipe));
        }
        widgets::note(
            ui,
            "The same seed always gives the same cells. Undo brings back the universe that a soup replaces.",
        );
        widgets::section(ui, "Or start from nothing");
        gui.button(ui, &commands::NEW_EMPTY);
    }

    fn recipe(&self, gui: &Gui) -> Result<SoupRecipe, String> {
        let seed = match self.seed.trim() {
            "" => None,
            text => Some(
                whole_number(text)
                    .and_then(|seed| seed.try_into().ok())
                    .ok_or("A seed is a whole number, from 0 up.")?,
            ),
        };
        let rule = self.edges.around(&gui.tab.status().rule, self.size).map_err(|error| error.to_string())?;
        self.symmetry.area(Rect::centred(self.size[0], self.size[1]))?;
        Ok(SoupRecipe { size: self.size, density: self.percent / 100.0, seed, symmetry: self.symmetry, rule })
    }
}
