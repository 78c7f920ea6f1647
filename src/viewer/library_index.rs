//! The library: patterns and scripts that are built in, the user's or Golly's, with thumbnails made as they are wanted.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use lifescope_core::formats::ReadOptions;
use lifescope_core::library;
use lifescope_core::life::{Cells, Rect, Region};
use lifescope_core::progress::Progress;
use lifescope_core::session::file_name;
use lifescope_core::text::printable;
use lifescope_scripting::EXAMPLES;
use rustc_hash::FxHashSet;

use super::folders::{in_golly, pattern_files, script_files};
use super::source::Item;

/// Larger files are not worth reading for a thumbnail.
const LARGEST_FILE: u64 = 4 << 20;
const MOST_THUMBNAILS: usize = 4000;
/// Pixels a cell.
const CLOSEST: usize = 8;

/// The category of the stamps that the user has kept.
pub const OWN_STAMPS: &str = "Your stamps";

/// A row of the library.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Listing {
    pub item: Item,
    pub name: String,
    /// A built-in category, or a folder's path from its library folder, such as "Golly/Life/Guns".
    pub category: String,
    /// Empty for files.
    pub description: String,
}

/// A small picture of a pattern, to tint with the theme. A pattern that cannot be read has a blank one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Thumbnail {
    /// `Thumbnail::SIDE` rows of as many bytes, from 0 for empty to 255.
    pub coverage: Vec<u8>,
}

impl Thumbnail {
    pub const SIDE: usize = 64;

    pub fn of(cells: &Cells) -> Self {
        Self::within(cells, cells.bounds().unwrap_or(Rect::centred(1, 1)))
    }

    pub fn within(cells: &Cells, bounds: Rect) -> Self {
        const SIDE: usize = Thumbnail::SIDE;
        let mut coverage = vec![0; SIDE * SIDE];
        let region = Region::covering(bounds, cells.anchor(), 0, SIDE as u32);
        let (values, width, height) = (cells.samples(&region).values, region.width as usize, region.height as usize);
        let zoom = (SIDE / width.max(height)).min(CLOSEST);
        let (left, top) = ((SIDE - width * zoom) / 2, (SIDE - height * zoom) / 2);
        let densest = values.iter().copied().fold(1.0, f32::max);
        // Large cells get a gap, so that they can be counted.
        let filled = if zoom >= 4 { zoom - 1 } else { zoom };
        for (index, &value) in values.iter().enumerate().filter(|(_, value)| **value > 0.0) {
            let shade = if region.level == 0 { 255 } else { (80.0 + 175.0 * (value / densest).sqrt()) as u8 };
            for row in 0..filled {
                let start = (top + index / width * zoom + row) * SIDE + left + index % width * zoom;
                coverage[start..start + filled].fill(shade);
            }
        }
        Thumbnail { coverage }
    }

    pub(super) fn of_item(item: &Item, options: &ReadOptions, progress: &Progress) -> Self {
        let large = item.path().is_some_and(|path| path.metadata().is_ok_and(|file| file.len() > LARGEST_FILE));
        let loaded = (!large).then(|| item.read(options, progress).ok()).flatten();
        Self::of(&loaded.map(|loaded| loaded.pattern.cells).unwrap_or_default())
    }
}

/// Each with its text in lower case.
pub type Listings = Vec<(Listing, String)>;

pub struct LibraryIndex {
    listings: Listings,
    thumbnails: HashMap<Item, Arc<Thumbnail>>,
    /// The next comes last.
    wanted: Vec<Item>,
    drawing: bool,
    scans: u64,
}

impl Default for LibraryIndex {
    fn default() -> Self {
        let listings = built_in().map(searchable).collect();
        Self { listings, thumbnails: HashMap::new(), wanted: Vec::new(), drawing: false, scans: 0 }
    }
}

impl LibraryIndex {
    /// The listings that hold every word of `search`: the user's stamps and the built-in ones first, and grouped by category.
    pub fn search(&self, search: &str) -> Vec<&Listing> {
        let search = search.to_lowercase();
        let found = self.listings.iter().filter(|(_, text)| search.split_whitespace().all(|word| text.contains(word)));
        found.map(|(listing, _)| listing).collect()
    }

    /// Ask for a missing one with `Action::WantThumbnails`.
    pub fn thumbnail(&self, item: &Item) -> Option<&Arc<Thumbnail>> {
        self.thumbnails.get(item)
    }

    pub(super) fn next_scan(&mut self) -> u64 {
        self.scans += 1;
        self.scans
    }

    pub(super) fn scanned(&mut self, scan: u64, listings: Listings) {
        if scan == self.scans {
            self.listings = listings;
            // A new stamp may have taken the name of one that was removed.
            let items = FxHashSet::from_iter(self.listings.iter().map(|(listing, _)| &listing.item));
            self.thumbnails.retain(|item, _| items.contains(item));
        }
    }

    pub(super) fn want_thumbnails(&mut self, items: Vec<Item>) {
        self.wanted = items.into_iter().rev().collect();
    }

    /// The item to draw next, unless one is being drawn.
    pub(super) fn next_thumbnail(&mut self) -> Option<Item> {
        self.wanted.retain(|item| !self.thumbnails.contains_key(item));
        self.wanted.pop_if(|_| !std::mem::replace(&mut self.drawing, true))
    }

    pub(super) fn add_thumbnail(&mut self, item: Item, thumbnail: Thumbnail) {
        if self.thumbnails.len() >= MOST_THUMBNAILS {
            self.thumbnails.clear();
        }
        self.thumbnails.insert(item, Arc::new(thumbnail));
        self.drawing = false;
    }
}

fn searchable(listing: Listing) -> (Listing, String) {
    let text = format!("{} {} {}", listing.name, listing.category, listing.description).to_lowercase();
    (listing, text)
}

fn built_in() -> impl Iterator<Item = Listing> {
    library::entries().iter().map(|entry| Listing {
        item: Item::BuiltIn(entry.name),
        name: entry.name.to_string(),
        category: entry.category.to_string(),
        description: entry
            .discoverer()
            .map_or(entry.description.clone(), |name| format!("{} By {name}.", entry.description)),
    })
}

fn examples() -> impl Iterator<Item = Listing> {
    EXAMPLES.iter().map(|example| Listing {
        item: Item::BuiltIn(example.name),
        name: example.name.into(),
        category: "Scripts/Examples".into(),
        description: example.description().into(),
    })
}

fn listings_in(title: &str, folder: &Path, files: Vec<PathBuf>) -> Vec<Listing> {
    let listing = |path: PathBuf| {
        let inner = path.parent().and_then(|parent| parent.strip_prefix(folder).ok()).into_iter().flatten();
        let category = inner.fold(title.to_owned(), |category, part| format!("{category}/{}", part.display()));
        let (name, category) = (printable(&file_name(&path)), printable(&category));
        Listing { item: Item::File(path), name, category, description: String::new() }
    };
    files.into_iter().map(listing).collect()
}

fn own_stamps(folder: &Path, progress: &Progress) -> Vec<Listing> {
    let without_suffix = |listing: Listing| Listing { name: listing.name.trim_end_matches(".rle").into(), ..listing };
    listings_in(OWN_STAMPS, folder, pattern_files(folder, progress)).into_iter().map(without_suffix).collect()
}

pub fn scan(stamps: Option<PathBuf>, folders: Vec<PathBuf>, progress: &Progress) -> Listings {
    let stamps = stamps.into_iter().flat_map(|folder| own_stamps(&folder, progress));
    let own = || folders.iter().map(|folder| (file_name(folder), folder.clone()));
    let pattern_folders = own().chain(in_golly("Patterns").map(|folder| ("Golly".into(), folder)));
    let patterns =
        pattern_folders.flat_map(|(title, folder)| listings_in(&title, &folder, pattern_files(&folder, progress)));

    let installed = lifescope_core::folders::config().map(|config| ("Yours".into(), config.join("scripts")));
    let script_folders =
        installed.into_iter().chain(own()).chain(in_golly("Scripts").map(|folder| ("Golly".into(), folder)));
    let scripts = script_folders
        .flat_map(|(title, folder)| listings_in(&format!("Scripts/{title}"), &folder, script_files(&folder, progress)));
    stamps.chain(built_in()).chain(patterns).chain(examples()).chain(scripts).map(searchable).collect()
}

#[cfg(test)]
mod tests {
    use lifescope_core::life::{Point, Rect};

    use super::*;

    #[test]
    fn a_thumbnail_shows_small_cells_whole_and_lone_cells_at_any_distance() {
        let lit = |cells: &Cells| Thumbnail::of(cells).coverage.iter().filter(|&&shade| shade > 0).count();
        assert_eq!(lit(&Cells::filled(Rect::centred(3, 1), 1)), 3 * 7 * 7);
        assert_eq!(lit(&[(Rect::EVERYWHERE.top_left(), 1), (Point::new(1 << 62, 0), 1)].into_iter().collect()), 2);
    }
}
