//! Counts of each kind of object, with the first few places of each.

use rustc_hash::FxHashMap;

use super::object::Sighting;
use super::{ObjectCount, Places};

pub struct Tally<'a> {
    places: &'a Places,
    kinds: FxHashMap<String, ObjectCount>,
    pub cells: u64,
    /// How many places it keeps under [`Places::Spaceships`], which sets no limit.
    pub ships_kept: usize,
}

impl<'a> Tally<'a> {
    pub fn new(places: &'a Places) -> Self {
        Self { places, kinds: FxHashMap::default(), cells: 0, ships_kept: 0 }
    }

    pub fn add(&mut self, sighting: Sighting) {
        let (object, most) = (&sighting.object, self.places.most(&sighting.object));
        self.cells += object.cells.population();
        let kind = match self.kinds.get_mut(&object.kind.apgcode) {
            Some(kind) => kind,
            None => (self.kinds.entry(object.kind.apgcode.clone())).or_insert(ObjectCount {
                example: object.clone(),
                count: 0,
                sightings: Vec::new(),
            }),
        };
        kind.count += 1;
        self.ships_kept += usize::from(most == usize::MAX);
        kind.sightings.push(sighting);
        if kind.sightings.len() > most.saturating_mul(4) {
            keep_first(&mut kind.sightings, most);
        }
    }

    pub fn merged(mut self, other: Self) -> Self {
        self.cells += other.cells;
        for (apgcode, mut kind) in other.kinds {
            if let Some(own) = self.kinds.remove(&apgcode) {
                kind.count += own.count;
                kind.sightings.extend(own.sightings);
            }
            self.kinds.insert(apgcode, kind);
        }
        self
    }

    /// Lists the kinds, the commonest first.
    pub fn finish(self) -> Vec<ObjectCount> {
        let mut kinds = Vec::from_iter(self.kinds.into_values());
        for kind in &mut kinds {
            keep_first(&mut kind.sightings, self.places.most(&kind.example));
            kind.sightings.sort_unstable_by_key(reading_order);
        }
        kinds.sort_unstable_by(|a, b| b.count.cmp(&a.count).then_with(|| a.apgcode().cmp(b.apgcode())));
        kinds
    }
}

fn reading_order(sighting: &Sighting) -> (i64, i64) {
    (sighting.corner.y, sighting.corner.x)
}

fn keep_first(sightings: &mut Vec<Sighting>, most: usize) {
    if sightings.len() > most {
        sightings.select_nth_unstable_by_key(most, reading_order);
        sightings.truncate(most);
    }
}
