//! A picture or an animation of the view.

use egui::{DragValue, Ui};
use lifescope_core::text::grouped;

use crate::ui::files::Purpose;
use crate::ui::gui::Gui;
use crate::ui::intent::Intent;
use crate::ui::{look, widgets};

/// A GIF's header cannot describe more.
const LONGEST_SIDE: u32 = 65_535;

pub struct ExportForm {
    animated: bool,
    /// The picture's size as a multiple of the view's, or `None` once a size has been typed.
    scale: Option<f64>,
    size: [u32; 2],
    frames: u32,
    every: u64,
    frames_per_second: f64,
}

impl Default for ExportForm {
    fn default() -> Self {
        Self { animated: false, scale: Some(1.0), size: [1; 2], frames: 60, every: 1, frames_per_second: 20.0 }
    }
}

impl ExportForm {
    pub(super) fn show(&mut self, ui: &mut Ui, gui: &mut Gui) {
        let kinds = [(false, "Picture"), (true, "Animation")];
        self.animated = widgets::segments(ui, ui.available_width(), self.animated, &kinds).unwrap_or(self.animated);
        widgets::note(ui, "What the view shows, in the same colours.");
        ui.add_space(4.0);
        let scales = [(Some(0.5), "½×"), (Some(1.0), "1×"), (Some(2.0), "2×"), (Some(4.0), "4×")];
        let picked =
            widgets::labelled(ui, "Scale", |ui| widgets::segments(ui, ui.available_width(), self.scale, &scales));
        self.scale = picked.unwrap_or(self.scale);
        if let Some(scale) = self.scale {
            self.size = gui.tab.camera().size.map(|side| ((f64::from(side) * scale) as u32).clamp(1, LONGEST_SIDE));
        }
        if widgets::labelled(ui, "Pixels", |ui| widgets::size(ui, &mut self.size, 1..=LONGEST_SIDE)) {
            self.scale = None;
        }
        if self.animated {
            self.film(ui);
        }
        let Self { size, frames, every, frames_per_second, .. } = *self;
        let (label, purpose) = match self.animated {
            true => ("Save a GIF…", Purpose::Gif { size, frames, every, frames_per_second }),
            false => ("Save a PNG…", Purpose::Png { size }),
        };
        if widgets::submit(ui, label, true).clicked() {
            gui.ask(Intent::Choose(purpose));
        }
    }

    fn film(&mut self, ui: &mut Ui) {
        let mut number = |label, value: DragValue| {
            widgets::labelled(ui, label, |ui| ui.add_sized([ui.available_width(), look::CONTROL], value));
        };
        number("Frames", DragValue::new(&mut self.frames).range(1..=10_000));
        number("Step", DragValue::new(&mut self.every).range(1..=1_u64 << 40).speed(0.2).suffix(" gen a frame"));
        number(
            "Speed",
            DragValue::new(&mut self.frames_per_second)
                .range(1..=50)
                .speed(0.2)
                .max_decimals(0)
                .suffix(" frames a second"),
        );
        let (generations, seconds) =
            (u64::from(self.frames) * self.every, f64::from(self.frames) / self.frames_per_second);
        widgets::note(
            ui,
            &format!("{} generations in {seconds:.1} seconds. The universe stays where it is.", grouped(&generations)),
        );
    }
}
