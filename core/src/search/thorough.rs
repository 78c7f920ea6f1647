//! Runs any soup on the general engines, until it settles or can be named by its growth.
//!
//! Every limit here is a count of generations or cells, so the result is the same on any engine and machine.

use super::growth::{self, PATHOLOGICAL, REPLICATOR};
use super::remains::{Remains, populations};
use crate::census::{Census, Course, Places, Sighting, all_escape};
use crate::identify;
use crate::life::{Cells, Edit, EngineError, Pattern, Rect};
use crate::progress::Progress;
use crate::universe::{Options, Universe};

/// The population is sampled this often.
const BETWEEN_SAMPLES: u64 = 64;
/// The soup is examined at this generation, and then whenever its age has doubled.
const FIRST_LOOK: u64 = 2048;
const FIRST_LOOK_FOR_GROWTH: u64 = 16_384;
/// It is given up at this age, or when its populations over all generations add up to this.
const MOST_GENERATIONS: u64 = 1 << 17;
const MOST_CELL_GENERATIONS: u64 = 1 << 30;
const CENSUS_MEMORY: u64 = 64 << 20;

/// No engine of linear growth is looked for among more unsettled cells than this.
const MOST_GROWING_CELLS: u64 = 2000;
/// What lies this near to unsettled cells is run with them, since an engine may need its own debris.
const SURROUNDINGS: u64 = 40;
/// An engine runs alone for each of these in turn. The first quarter is left for its surroundings to settle in.
const TRIAL_GENERATIONS: [u64; 2] = [2048, 20_000];

pub fn run(soup: &Pattern, options: &Options, progress: &Progress) -> Result<Remains, EngineError> {
    let (mut universe, mut samples, mut cell_generations) = (Universe::new(soup, options)?, Vec::new(), 0);
    while universe.generation() < MOST_GENERATIONS && cell_generations < MOST_CELL_GENERATIONS {
        universe.advance_watched(BETWEEN_SAMPLES, &progress.part())?;
        let population = u64::try_from(universe.summary()?.population).unwrap_or(u64::MAX);
        samples.push(population);
        cell_generations += population * BETWEEN_SAMPLES;

        let generation = universe.generation();
        let remains = match () {
            () if generation < FIRST_LOOK || !generation.is_power_of_two() => None,
            () if seems_settled(&samples) => settled(&universe.snapshot()?, progress)?,
            () if generation >= FIRST_LOOK_FOR_GROWTH && seems_linear(&samples) => {
                with_engines(&universe.snapshot()?, progress)?
            }
            () => None,
        };
        if let Some(remains) = remains {
            return Ok(remains);
        }
    }
    given_up(&mut universe, &samples, progress)
}

/// Whether the last quarter of the samples repeat, which is far quicker to see than a census is to take.
fn seems_settled(samples: &[u64]) -> bool {
    let first = samples.len() * 3 / 4;
    (1..=first).any(|lag| (first..samples.len()).all(|index| samples[index] == samples[index - lag]))
}

/// Whether the population has risen about as much in the last quarter as in the one before.
fn seems_linear(samples: &[u64]) -> bool {
    let sums = Vec::from_iter(samples.chunks(samples.len() / 4).map(|quarter| quarter.iter().sum::<u64>() as f64));
    let (before, last) = (sums[2] - sums[1], sums[3] - sums[2]);
    last > 0.0 && (last - before).abs() < last / 10.0
}

fn census_of(pattern: &Pattern, progress: &Progress) -> Result<Census, EngineError> {
    Census::take(pattern, &Places::First(usize::MAX), CENSUS_MEMORY, &progress.part())
}

fn census_beside_growth(pattern: &Pattern, progress: &Progress) -> Result<Census, EngineError> {
    Census::beside_growth(pattern, &Places::First(usize::MAX), CENSUS_MEMORY, &progress.part())
}

fn sightings(census: &Census) -> impl Iterator<Item = &Sighting> {
    census.objects().iter().flat_map(|kind| &kind.sightings)
}

fn remains_of<'a>(sightings: impl Iterator<Item = &'a Sighting>, growth: Vec<String>, settled_by: u64) -> Remains {
    Remains { objects: sightings.map(|found| found.object.clone()).collect(), growth, settled_by }
}

fn settled(pattern: &Pattern, progress: &Progress) -> Result<Option<Remains>, EngineError> {
    let census = Census::if_settled(pattern, &Places::First(usize::MAX), CENSUS_MEMORY, &progress.part())?;
    let census = census.filter(|census| all_escape(census, pattern));
    Ok(census.map(|census| remains_of(sightings(&census), Vec::new(), pattern.generation)))
}

/// None unless all that has not settled is engines of linear growth. What lies along their trails is not counted.
fn with_engines(pattern: &Pattern, progress: &Progress) -> Result<Option<Remains>, EngineError> {
    let census = census_beside_growth(pattern, progress)?;
    if !(1..=MOST_GROWING_CELLS).contains(&census.unsettled_cells()) {
        return Ok(None);
    }
    let cells_of = |is_wanted: &dyn Fn(&Sighting) -> bool| -> Cells {
        sightings(&census).filter(|found| is_wanted(found)).flat_map(Sighting::states).collect()
    };
    let unsettled = pattern.cells.edited(&Edit::Erase(cells_of(&|_| true)));
    let (mut names, mut trails) = (Vec::new(), Vec::new());
    for area in areas_around(&unsettled) {
        let cells = unsettled.clipped(area).edited(&Edit::Over(cells_of(&|found| area.contains(found.corner))));
        let Some((name, later)) = name_engine(&Pattern { cells, ..pattern.clone() })? else { return Ok(None) };
        names.push(name);
        trails.extend(Course::line_through(area, later));
    }
    let is_trail = |found: &&Sighting| trails.iter().any(|trail| trail.meets(&Course::at_rest(found.reach())));
    Ok(Some(remains_of(sightings(&census).filter(|found| !is_trail(found)), names, pattern.generation)))
}

/// The cells with their surroundings, as rectangles that do not overlap.
fn areas_around(cells: &Cells) -> Vec<Rect> {
    let mut areas: Vec<Rect> = Vec::new();
    for (cell, _) in cells.iter() {
        let mut area = Rect::spanning(cell, cell).grown(SURROUNDINGS);
        while let Some(place) = areas.iter().position(|other| other.intersection(&area).is_some()) {
            area = area.union(&areas.swap_remove(place));
        }
        areas.push(area);
    }
    areas
}

/// Its code, and the bounds that it has grown to alone.
fn name_engine(alone: &Pattern) -> Result<Option<(String, Rect)>, EngineError> {
    for generations in TRIAL_GENERATIONS {
        let (populations, later) = populations(alone.clone(), generations)?;
        if let Some(name) = identify::linear_name(&populations[populations.len() / 4..]) {
            return Ok(later.bounds().map(|bounds| (name, bounds)));
        }
        // A fire can grow far too large for the longer trial.
        if populations.last().is_some_and(|&population| population > 5 * MOST_GROWING_CELLS as i64) {
            break;
        }
    }
    Ok(None)
}

/// Objects are counted only beside growth that leaves no trail of its own.
fn given_up(universe: &mut Universe, samples: &[u64], progress: &Progress) -> Result<Remains, EngineError> {
    let (name, pattern) = (growth::name_by_power(samples), universe.snapshot()?);
    if ![PATHOLOGICAL, REPLICATOR].contains(&name) {
        return Ok(remains_of([].into_iter(), vec![name.into()], pattern.generation));
    }
    let census = if name == REPLICATOR { census_beside_growth } else { census_of }(&pattern, progress)?;
    let growth = Vec::from_iter((census.unsettled_cells() > 0).then(|| name.into()));
    Ok(remains_of(sightings(&census), growth, pattern.generation))
}
