//! What the selection, or the whole pattern, has been found to be.

use std::collections::BTreeMap;
use std::sync::Arc;

use lifescope_core::identify::{Identity, Measures, constituents, identify};
use lifescope_core::life::{Point, Rect};
use lifescope_core::progress::Progress;
use lifescope_core::session::requests::Reading;

use super::Tab;
use crate::viewer::tasks::Kind;

/// The most squares along a side of the map, and the most cells that one is made of.
const MAP_SIDE: u64 = 140;
const MOST_MAPPED: usize = 1 << 20;
/// The most kinds of object that are listed.
const MOST_PARTS: usize = 8;

pub struct Identified {
    pub identity: Identity,
    /// Its periods of cells have gone into the map.
    pub measures: Measures,
    /// The objects that it is made of, if there are several.
    pub parts: Option<String>,
    pub map: PeriodMap,
    pub selection: Option<Rect>,
    pub generation: u64,
}

/// A picture in which a square stands for one cell or more.
pub struct PeriodMap {
    /// Columns and rows.
    pub size: [u32; 2],
    /// The longest period in each square that is not empty. It is None if the cells have no periods.
    pub squares: BTreeMap<[u32; 2], Option<u64>>,
}

impl PeriodMap {
    fn new(cells: Vec<(Point, Option<u64>)>) -> Self {
        let bounds = cells.iter().map(|&(cell, _)| Rect::spanning(cell, cell)).reduce(|all, more| all.union(&more));
        let bounds = bounds.unwrap_or(Rect::centred(1, 1));
        let side = bounds.longer_side().div_ceil(MAP_SIDE);
        let mut squares = BTreeMap::new();
        for (cell, period) in cells {
            let square = [cell.x.abs_diff(bounds.left), cell.y.abs_diff(bounds.top)].map(|cells| (cells / side) as u32);
            squares.entry(square).and_modify(|longest| *longest = period.max(*longest)).or_insert(period);
        }
        Self { size: [bounds.width(), bounds.height()].map(|cells| cells.div_ceil(side) as u32), squares }
    }
}

impl Tab {
    pub fn identified(&self) -> Option<&Identified> {
        self.identified.as_deref()
    }

    pub fn is_identifying(&self) -> bool {
        self.tasks.has(Kind::Identify)
    }

    pub(super) fn identify(&mut self) {
        let (selection, timeline) = (self.editor.selection(), self.timeline());
        let examine = move |Reading { pattern, .. }, progress: &Progress| {
            let cannot = |error| format!("Cannot identify it: {error}.");
            let identity = identify(&pattern, progress).map_err(cannot)?;
            let mut measures = Measures::of(&pattern, &identity, progress).map_err(cannot)?;
            // In what repeats or grows steadily, cells that have not settled are only its working parts.
            let parts = constituents(&pattern, progress)
                .filter(|census| identity.period.is_none() || census.unsettled_cells() == 0);
            let mut cells = Vec::from_iter(measures.cell_periods.drain(..).map(|(cell, period)| (cell, Some(period))));
            if cells.is_empty() && pattern.population() <= MOST_MAPPED.into() {
                cells.extend(pattern.plain_cells().iter().map(|(cell, _)| (cell, None)));
            }
            let (parts, map) = (parts.map(|census| census.list(MOST_PARTS)), PeriodMap::new(cells));
            Ok(Identified { identity, measures, parts, map, selection, generation: pattern.generation })
        };
        self.start_on_selection(selection, (Kind::Identify, "Identifying"), examine, move |tab, _, identified| {
            if tab.timeline() == timeline {
                tab.identified = Some(Arc::new(identified));
            }
        });
    }
}
