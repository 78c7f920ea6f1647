//! What the window may read.

use std::sync::Arc;

use num_bigint::BigUint;

use super::library_index::LibraryIndex;
use super::placement::Placement;
use super::source::Playlist;
use super::tab::{CameraControl, Editor, saving};
use super::tasks::{Kind, Task};
use super::{
    Counted, Ghost, Inset, Marks, Notice, Question, Scene, Settings, SoupRecipe, Speed, Status, TimelineId, Viewer,
};
use crate::camera::Camera;
use crate::gpu::Picture;
use crate::life::{Finder, Point, Rect};
use crate::theme::{Style, Theme};

impl Viewer {
    /// Exact when paused, and refreshed about once a second while running.
    pub fn title(&self) -> &str {
        self.tab.title()
    }

    pub fn status(&self) -> &Status {
        self.tab.simulation.status()
    }

    /// It changes when the universe is replaced, or another tab is in view.
    pub fn timeline(&self) -> Option<TimelineId> {
        self.tab.simulation.timeline()
    }

    /// What the user has asked for. The status says what has come of it so far.
    pub fn is_running(&self) -> bool {
        self.tab.simulation.is_running()
    }

    pub fn speed(&self) -> Speed {
        self.tab.simulation.speed()
    }

    pub fn camera(&self) -> Camera {
        self.tab.camera.camera()
    }

    pub fn camera_control(&self) -> &CameraControl {
        &self.tab.camera
    }

    pub fn editor(&self) -> &Editor {
        &self.tab.editor
    }

    pub fn style(&self) -> Style {
        self.tab.style(&self.shared.store)
    }

    pub fn picture(&self) -> Option<&Picture> {
        self.tab.simulation.pictures().map(|pictures| &pictures.main)
    }

    /// Its picture also stands in where the main one does not reach, as during a pan.
    pub fn minimap(&self) -> Option<&Inset> {
        self.tab.simulation.pictures()?.minimap.as_ref().filter(|_| self.settings().minimap)
    }

    /// There is one while it is switched on, the view is zoomed out, and the pointer is in the view.
    pub fn magnifier(&self) -> Option<Inset> {
        self.tab.magnifier_camera(self.settings()).and(self.tab.simulation.pictures()?.magnifier.clone())
    }

    pub fn pointer_cell(&self) -> Option<Point> {
        self.editor().pointer().map(|pixel| self.camera().cell_at(pixel))
    }

    /// The state of the cell under the pointer, if the rule has more than two and single cells can be seen.
    pub fn pointer_state(&self) -> Option<u8> {
        self.pointer_cell().and(self.status().probed_state)
    }

    pub fn finder(&self) -> &Finder {
        &self.shared.finder
    }

    /// The cells that a click would draw on.
    pub fn brush_area(&self) -> Option<Rect> {
        self.editor().brush_area(self.pointer_cell()?)?.intersection(&self.status().grid())
    }

    /// The stamp, or the selection while it is dragged.
    pub fn ghost(&self) -> Option<Ghost> {
        self.editor().ghost(&self.tab.camera, &self.status().rule)
    }

    /// What the region around the stamp or the floating selection would become.
    pub fn preview(&self) -> Option<Ghost> {
        let outline = self.tab.preview.outline.as_ref()?;
        Some(outline.ghost(&Placement::at_rest(outline.area), &self.camera(), &self.status().rule))
    }

    pub fn selected_population(&self) -> Option<&BigUint> {
        let (area, population) = self.status().selected_population.as_ref()?;
        (self.editor().selection() == Some(*area)).then_some(population)
    }

    /// Those that this machine can show.
    pub fn scenes(&self) -> impl Iterator<Item = Scene> {
        Scene::OFFERED
            .into_iter()
            .filter(|scene| scene.content(&self.outfit.soup, self.outfit.options.memory).is_some())
    }

    /// Oldest first.
    pub fn notices(&self) -> impl Iterator<Item = &Notice> {
        self.shared.notices.iter()
    }

    /// Those that have taken long enough to be worth showing.
    pub fn tasks(&self) -> impl Iterator<Item = &Task> {
        self.shared.tasks.shown(self.now)
    }

    pub fn question(&self) -> Option<&Question> {
        self.questions.shown()
    }

    pub fn census(&self) -> Option<&Counted> {
        self.tab.findings.counted()
    }

    pub fn is_counting(&self) -> bool {
        self.shared.tasks.has(Kind::Census)
    }

    pub fn marks(&self) -> Option<&Marks> {
        self.tab.findings.marks()
    }

    pub fn playlist(&self) -> Option<&Playlist> {
        self.tab.file.playlist()
    }

    /// Generations and populations.
    pub fn population_graph(&self) -> &[[f64; 2]] {
        self.tab.graph().points()
    }

    /// The last soup's, without its seed, or the default.
    pub fn soup_recipe(&self) -> &SoupRecipe {
        self.tab.file.soup_recipe()
    }

    pub fn suggested_file_name(&self, suffix: &str) -> String {
        saving::suggested_file_name(&self.status().document, suffix)
    }

    pub fn settings(&self) -> &Settings {
        self.shared.store.settings()
    }

    pub fn themes(&self) -> &[Arc<Theme>] {
        self.shared.store.themes()
    }

    pub fn library(&self) -> &LibraryIndex {
        &self.library
    }
}
