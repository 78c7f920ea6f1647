//! What the window may read of a tab.

use lifescope_core::camera::Camera;
use lifescope_core::life::{Point, Rect};
use lifescope_core::session::{Placement, TimelineId};
use num_bigint::BigUint;

use super::camera_control::CameraControl;
use super::preview::Outlook;
use super::trace::Trace;
use super::{Counted, Editor, Marks, Tab};
use crate::gpu::Picture;
use crate::viewer::simulation::{Inset, Status};
use crate::viewer::source::{Playlist, SoupRecipe};
use crate::viewer::speed::Speed;
use crate::viewer::stamp::Ghost;
use crate::viewer::storage::Settings;
use crate::viewer::tab_id::TabId;
use crate::viewer::tasks::Kind;

impl Tab {
    pub fn id(&self) -> TabId {
        self.id
    }

    /// Exact when paused, and refreshed about once a second while running.
    pub fn title(&self) -> &str {
        &self.title.0
    }

    pub fn status(&self) -> &Status {
        self.simulation.status()
    }

    /// It changes when the universe is replaced.
    pub fn timeline(&self) -> Option<TimelineId> {
        self.simulation.timeline()
    }

    /// What the user has asked for. The status says what has come of it so far.
    pub fn is_running(&self) -> bool {
        self.simulation.is_running()
    }

    pub fn speed(&self) -> Speed {
        self.simulation.speed()
    }

    pub fn camera(&self) -> Camera {
        self.camera.camera()
    }

    pub fn camera_control(&self) -> &CameraControl {
        &self.camera
    }

    pub fn editor(&self) -> &Editor {
        &self.editor
    }

    pub fn picture(&self) -> Option<&Picture> {
        self.picture_for(&self.camera)
    }

    /// The picture of one of its cameras.
    pub fn picture_for(&self, camera: &CameraControl) -> Option<&Picture> {
        self.simulation.pictures()?.of_pane(camera.pane)
    }

    /// Its picture also stands in where the main one does not reach, as during a pan.
    pub fn minimap(&self, settings: &Settings) -> Option<&Inset> {
        self.simulation.pictures()?.minimap.as_ref().filter(|_| settings.minimap)
    }

    /// There is one while it is switched on, the view is zoomed out, and the pointer is in the view.
    pub fn magnifier(&self, settings: &Settings) -> Option<Inset> {
        self.magnifier_camera(settings).and(self.simulation.pictures()?.magnifier.clone())
    }

    pub(super) fn magnifier_camera(&self, settings: &Settings) -> Option<Camera> {
        self.camera.magnifier(self.editor.pointer().filter(|_| settings.magnifier)?)
    }

    pub fn pointer_cell(&self) -> Option<Point> {
        self.editor.pointer().map(|pixel| self.camera().cell_at(pixel))
    }

    /// The state of the cell under the pointer, if the rule has more than two and single cells can be seen.
    pub fn pointer_state(&self) -> Option<u8> {
        self.pointer_cell().and(self.status().probed_state)
    }

    /// The cells that a click would draw on.
    pub fn brush_area(&self) -> Option<Rect> {
        self.editor.brush_area(self.pointer_cell()?)?.intersection(&self.status().grid())
    }

    /// The stamp, or the selection while it is dragged.
    pub fn ghost(&self) -> Option<Ghost> {
        self.editor.ghost(&self.camera, self.status())
    }

    /// What the region around the stamp or the floating selection would become: the cells that would have been born,
    /// and those that would be alive as they are now.
    pub fn preview(&self) -> Option<[Ghost; 2]> {
        let Outlook { born, kept } = self.preview.shown.as_deref()?;
        Some([born, kept].map(|part| part.ghost(&Placement::at_rest(part.area), &self.camera(), &self.status().rule)))
    }

    #[cfg(test)]
    pub fn preview_area(&self) -> Option<Rect> {
        self.preview.shown.as_ref().map(|outlook| outlook.born.area)
    }

    /// What is being drawn from far out, or has just been.
    pub fn trace(&self) -> Option<&Trace> {
        self.editor.trace().filter(|trace| self.editor.is_dragging() || trace.change(self.status()).is_some())
    }

    pub fn selected_population(&self) -> Option<&BigUint> {
        let (area, population) = self.status().selected_population.as_ref()?;
        (self.editor.selection() == Some(*area)).then_some(population)
    }

    pub fn census(&self) -> Option<&Counted> {
        self.counted.as_deref()
    }

    pub fn is_counting(&self) -> bool {
        self.tasks.has(Kind::Census)
    }

    pub fn marks(&self) -> Option<&Marks> {
        self.marks.as_ref()
    }

    pub fn playlist(&self) -> Option<&Playlist> {
        self.playlist.as_ref()
    }

    /// Generations and populations.
    pub fn population_graph(&self) -> &[[f64; 2]] {
        self.graph.points()
    }

    /// The recipe of the last soup, without its seed, or else the default.
    pub fn soup_recipe(&self) -> &SoupRecipe {
        &self.soup_recipe
    }
}
