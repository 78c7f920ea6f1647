//! What belongs to the app, and every tab may use.

use std::sync::Arc;
use std::time::Instant;

use lifescope_core::formats::ReadOptions;
use lifescope_core::life::Finder;

use super::notices::{Notice, Notices};
use super::scenes::{Content, Scene};
use super::source::SoupRecipe;
use super::storage::{Autosaves, Settings, Storage};
use super::write_order::WriteOrder;
use crate::theme::{Style, Theme};

pub struct Shared {
    storage: Storage,
    notices: Notices,
    write_order: WriteOrder,
    finder: Finder,
    /// The soup that this machine runs smoothly.
    usual_soup: SoupRecipe,
    /// The memory budget, if the user has set one.
    memory: Option<u64>,
}

impl Shared {
    pub fn new(storage: Storage, finder: Finder, usual_soup: SoupRecipe, memory: Option<u64>) -> Self {
        Self { storage, notices: Notices::default(), write_order: WriteOrder::default(), finder, usual_soup, memory }
    }

    /// Brings the notices up to date, and says when the next one expires.
    pub fn update(&mut self, now: Instant) -> Option<Instant> {
        self.storage.tell_problems(&mut self.notices);
        self.notices.expire(now)
    }

    pub fn stamps_folder(&self) -> Option<std::path::PathBuf> {
        self.storage.stamps_folder()
    }

    pub fn notices(&mut self) -> &mut Notices {
        &mut self.notices
    }

    pub fn shown_notices(&self) -> impl Iterator<Item = &Notice> {
        self.notices.iter()
    }

    pub fn settings(&self) -> &Settings {
        self.storage.settings()
    }

    pub fn change_settings(&mut self, change: impl FnOnce(&mut Settings)) {
        self.storage.change(change);
    }

    pub fn style(&self) -> Style {
        self.storage.style()
    }

    pub fn themes(&self) -> &[Arc<Theme>] {
        self.storage.themes()
    }

    pub fn write_order(&mut self) -> &mut WriteOrder {
        &mut self.write_order
    }

    pub fn autosaves(&self) -> Autosaves {
        self.storage.autosaves()
    }

    pub fn finder(&self) -> &Finder {
        &self.finder
    }

    pub fn read_options(&self) -> ReadOptions {
        ReadOptions { finder: self.finder.clone(), ..ReadOptions::default() }
    }

    pub fn usual_soup(&self) -> &SoupRecipe {
        &self.usual_soup
    }

    /// None if this machine cannot show the scene.
    pub fn content_of(&self, scene: Scene) -> Option<Content> {
        scene.content(&self.usual_soup, self.memory)
    }
}
