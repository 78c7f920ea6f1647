//! The library: built-in patterns, the user's folders and Golly's, with thumbnails made as they are wanted.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::editing::covering;
use super::folders::{golly_patterns, pattern_files};
use super::opening::{file_name, read};
use super::tasks::Kind;
use super::{Item, Listing, Thumbnail, Viewer};
use crate::formats::ReadOptions;
use crate::library;
use crate::life::Cells;
use crate::progress::Progress;
use crate::text::printable;

/// Larger files are not worth reading for a thumbnail.
const LARGEST_FILE: u64 = 4 << 20;
const MOST_THUMBNAILS: usize = 4000;
/// Pixels a cell.
const CLOSEST: usize = 8;

pub struct Shelf {
    /// Each with its text in lower case.
    listings: Vec<(Listing, String)>,
    thumbnails: HashMap<Item, Arc<Thumbnail>>,
    /// The next comes last.
    wanted: Vec<Item>,
    drawing: bool,
    scans: u64,
}

impl Shelf {
    pub fn new() -> Self {
        let listings = built_in().map(searchable).collect();
        Self { listings, thumbnails: HashMap::new(), wanted: Vec::new(), drawing: false, scans: 0 }
    }

    /// The listings that hold every word of `search`.
    pub fn search(&self, search: &str) -> Vec<&Listing> {
        let search = search.to_lowercase();
        let found = self.listings.iter().filter(|(_, text)| search.split_whitespace().all(|word| text.contains(word)));
        found.map(|(listing, _)| listing).collect()
    }

    pub fn thumbnail(&self, item: &Item) -> Option<&Arc<Thumbnail>> {
        self.thumbnails.get(item)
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
        description: entry.description.to_string(),
    })
}

fn listings_in(title: &str, folder: &Path, progress: &Progress) -> Vec<Listing> {
    let listing = |path: PathBuf| {
        let inner = path.parent().and_then(|parent| parent.strip_prefix(folder).ok()).into_iter().flatten();
        let category = inner.fold(title.to_owned(), |category, part| format!("{category}/{}", part.display()));
        let (name, category) = (printable(&file_name(&path)), printable(&category));
        Listing { item: Item::File(path), name, category, description: String::new() }
    };
    pattern_files(folder, progress).into_iter().map(listing).collect()
}

fn thumbnail_of(cells: &Cells) -> Thumbnail {
    const SIDE: usize = Thumbnail::SIDE;
    let mut coverage = vec![0; SIDE * SIDE];
    let Some(bounds) = cells.bounds() else { return Thumbnail { coverage } };
    let region = covering(cells, bounds, SIDE as u32);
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

impl Viewer {
    pub(super) fn scan_library(&mut self) {
        self.shelf.scans += 1;
        let (scan, folders) = (self.shelf.scans, self.settings().library_folders.clone());
        let list = move |progress: &Progress| {
            let own = folders.into_iter().map(|folder| (file_name(&folder), folder));
            let folders = own.chain(golly_patterns().map(|folder| ("Golly".into(), folder)));
            let files = folders.flat_map(|(title, folder)| listings_in(&title, &folder, progress));
            Ok(built_in().chain(files).map(searchable).collect())
        };
        self.spawn(Kind::Background, String::new(), list, move |viewer, listings| {
            if viewer.shelf.scans == scan {
                viewer.shelf.listings = listings;
            }
        });
    }

    pub(super) fn want_thumbnails(&mut self, mut items: Vec<Item>) {
        items.reverse();
        self.shelf.wanted = items;
        self.draw_next_thumbnail();
    }

    fn draw_next_thumbnail(&mut self) {
        let shelf = &mut self.shelf;
        shelf.wanted.retain(|item| !shelf.thumbnails.contains_key(item));
        let Some(item) = shelf.wanted.pop_if(|_| !shelf.drawing) else { return };
        shelf.drawing = true;
        let draw = move |progress: &Progress| {
            let large =
                matches!(&item, Item::File(path) if path.metadata().is_ok_and(|file| file.len() > LARGEST_FILE));
            let loaded = (!large).then(|| read(&item, &ReadOptions::default(), progress).ok()).flatten();
            Ok((thumbnail_of(&loaded.map(|loaded| loaded.pattern.cells).unwrap_or_default()), item))
        };
        self.spawn(Kind::Background, String::new(), draw, |viewer, (thumbnail, item)| {
            if viewer.shelf.thumbnails.len() >= MOST_THUMBNAILS {
                viewer.shelf.thumbnails.clear();
            }
            viewer.shelf.thumbnails.insert(item, Arc::new(thumbnail));
            viewer.shelf.drawing = false;
            viewer.draw_next_thumbnail();
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::life::{Point, Rect};

    #[test]
    fn a_thumbnail_shows_small_cells_whole_and_lone_cells_at_any_distance() {
        let lit = |cells: &Cells| thumbnail_of(cells).coverage.iter().filter(|&&shade| shade > 0).count();
        assert_eq!(lit(&Cells::filled(Rect::centred(3, 1), 1)), 3 * 7 * 7);
        assert_eq!(lit(&[(Rect::EVERYWHERE.top_left(), 1), (Point::new(1 << 62, 0), 1)].into_iter().collect()), 2);
    }
}
