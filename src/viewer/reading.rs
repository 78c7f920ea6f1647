//! What the window may read.

use std::sync::Arc;

use super::editing::{self, brush_at};
use super::pointer::Drag;
use super::{
    Ghost, Inset, Item, Listing, Notice, Pixel, Playlist, Question, Settings, SoupRecipe, Speed, Status, Task,
    Thumbnail, Tool, Viewer,
};
use crate::gpu::Picture;
use crate::life::{Point, Rect};
use crate::view::{Camera, Style, Theme};

impl Viewer {
    /// Exact when paused, and refreshed about once a second while running.
    pub fn title(&self) -> &str {
        &self.title
    }

    pub fn status(&self) -> &Status {
        &self.status
    }

    /// What the user has asked for. `status().moving` is what has come of it so far.
    pub fn is_running(&self) -> bool {
        self.running
    }

    pub fn speed(&self) -> Speed {
        self.speed
    }

    pub fn camera(&self) -> Camera {
        self.drifted(self.navigator.camera())
    }

    fn drifted(&self, camera: Camera) -> Camera {
        self.drift.map_or(camera, |drift| drift.carry(camera, self.shown_generation()))
    }

    pub fn style(&self) -> &Style {
        &self.style
    }

    pub fn picture(&self) -> Option<&Picture> {
        self.pictures.as_ref().map(|pictures| &pictures.main)
    }

    /// Stands in where the picture does not reach, as during a pan.
    pub fn backdrop(&self) -> Option<&Picture> {
        self.minimap().map(|inset| &inset.picture)
    }

    pub fn minimap(&self) -> Option<&Inset> {
        self.pictures.as_ref()?.minimap.as_ref().filter(|_| self.settings().minimap)
    }

    /// There is one while it is switched on, the view is zoomed out, and the pointer is in the view.
    pub fn magnifier(&self) -> Option<Inset> {
        self.magnifier_camera().and(self.pictures.as_ref()?.magnifier.clone())
    }

    pub fn is_keeping_fit(&self) -> bool {
        self.keep_fitting
    }

    pub fn is_following(&self) -> bool {
        self.drift.is_some()
    }

    pub fn pointer_cell(&self) -> Option<Point> {
        self.pointer.pixel.map(|pixel| self.camera().cell_at(pixel))
    }

    pub fn tool(&self) -> Tool {
        self.tool
    }

    pub fn brush(&self) -> u32 {
        self.brush
    }

    /// A state that the rule has.
    pub fn draw_state(&self) -> u8 {
        if u16::from(self.draw_state) < self.status.rule.states() { self.draw_state } else { 1 }
    }

    pub fn selection(&self) -> Option<Rect> {
        self.selection
    }

    /// The corners of `area` in view pixels, pulled in to near the view. On hexagons it is a parallelogram.
    pub fn outline(&self, area: Rect) -> [Pixel; 4] {
        editing::outline(area, &self.camera())
    }

    /// The cells that a click would draw on.
    pub fn brush_area(&self) -> Option<Rect> {
        let cell =
            self.pointer_cell().filter(|_| matches!(self.tool, Tool::Draw | Tool::Erase) && !self.has_stamp())?;
        brush_at(cell, self.brush).intersection(&self.grid())
    }

    /// Two opposite corners, while dragging with the zoom tool.
    pub fn zoom_box(&self) -> Option<[Pixel; 2]> {
        if let Some(Drag::Zoom { corners }) = self.pointer.drag { Some(corners) } else { None }
    }

    pub fn has_stamp(&self) -> bool {
        self.stamp.is_some()
    }

    /// The stamp, or the selection while it is dragged.
    pub fn ghost(&self) -> Option<Ghost> {
        let (stamp, placement) = match &self.pointer.drag {
            Some(Drag::Move { placement, ghost, .. }) => (ghost.as_deref(), (*placement)?),
            _ => (self.stamp.as_ref(), self.stamp_placement()?),
        };
        let bare = || Ghost { outline: self.outline(placement.to), squares: Vec::new(), side: 1.0 };
        Some(stamp.map_or_else(bare, |stamp| stamp.ghost(&placement, &self.camera())))
    }

    /// Oldest first.
    pub fn notices(&self) -> impl Iterator<Item = &Notice> {
        self.notices.iter()
    }

    /// Those that have taken long enough to be worth showing.
    pub fn tasks(&self) -> impl Iterator<Item = &Task> {
        self.tasks.shown(self.now)
    }

    pub fn question(&self) -> Option<&Question> {
        self.questions.last().map(|(question, _)| question)
    }

    pub fn playlist(&self) -> Option<&Playlist> {
        self.playlist.as_ref()
    }

    /// Generations and populations.
    pub fn population_graph(&self) -> &[[f64; 2]] {
        self.graph.points()
    }

    /// The last soup's, without its seed, or the default.
    pub fn soup_recipe(&self) -> &SoupRecipe {
        &self.soup_recipe
    }

    pub fn settings(&self) -> &Settings {
        self.store.settings()
    }

    pub fn themes(&self) -> &[Arc<Theme>] {
        self.store.themes()
    }

    /// The patterns that match every word of `search`: the built-in ones first, and grouped by category.
    pub fn library(&self, search: &str) -> Vec<&Listing> {
        self.shelf.search(search)
    }

    /// Ask for a missing one with `Action::WantThumbnails`.
    pub fn thumbnail(&self, item: &Item) -> Option<&Arc<Thumbnail>> {
        self.shelf.thumbnail(item)
    }
}
