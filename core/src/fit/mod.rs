//! Finds the places, orientations and phases, near where a stamp is held, in which it does what is wanted.
//!
//! The universe is run once without the stamp, into a `Film`. A trial then follows only the cells that the stamp
//! makes different. That is exact, even with a gun far away, and costs little more than running the stamp alone.

mod film;
mod goal;
mod pose;
#[cfg(test)]
mod tests;
mod trial;

use std::sync::OnceLock;

use rustc_hash::FxHashSet;

use self::film::Film;
pub use self::goal::Goal;
use self::pose::Pose;
use self::trial::{Meeting, Trial};
use crate::census::{Census, Classifier, Grid, share};
use crate::life::{Cells, EngineError, Pattern, Point, Rect, Symmetry, Topology};
use crate::progress::Progress;
use crate::session::Placement;

/// The longest side of a stamp.
const LARGEST_STAMP: u64 = 256;
/// A stamp is moved by about half its size, but within these limits.
const SHIFTS: [u64; 2] = [8, 16];
/// No further shift is tried once there are so many clean fits, or once there is one and so many generations have been run.
const ENOUGH_FITS: usize = 12;
const ENOUGH_EFFORT: u64 = 100_000;
const MEMORY: u64 = 256 << 20;

#[derive(Clone, Debug, PartialEq)]
pub struct Fit {
    pub placement: Placement,
    /// The generations that the stamp must be advanced by.
    pub generations: u64,
    /// The name or the apgcode of each object that is left, if that was the goal.
    pub leaves: Vec<String>,
    /// The cells of each spaceship that must be erased to make room.
    pub erases: Vec<Vec<Point>>,
}

fn longest_shift(held: &Placement) -> u64 {
    (held.to.longer_side() / 2 + 4).clamp(SHIFTS[0], SHIFTS[1])
}

/// All the cells that a stamp can be moved onto, however it is turned.
pub fn search_area(held: &Placement) -> Rect {
    let turned = held.then(Symmetry::Clockwise, [0, 0]).map_or(held.to, |turned| turned.to);
    held.to.union(&turned).grown(longest_shift(held) + 1)
}

/// The part of a universe that [`find`] must be given.
pub fn needed_area(held: &Placement, topology: Topology) -> Rect {
    let needed = Film::needed_area(search_area(held));
    let is_clear_of_seams = matches!(topology, Topology::Plane { .. }) || topology.area().encloses(&needed);
    needed.intersection(&topology.area()).filter(|_| is_clear_of_seams).unwrap_or(Rect::EVERYWHERE)
}

/// The fits of a stamp whose cells are in the states of the pattern's rule. The best come first.
pub fn find(
    pattern: &Pattern,
    stamp: &Cells,
    held: &Placement,
    goal: &Goal,
    progress: &Progress,
) -> Result<Vec<Fit>, EngineError> {
    let stamp = &stamp.map_states(|state| pattern.rule.automaton().is_alive(state).into());
    let pattern =
        &Pattern { cells: pattern.plain_cells(), rule: pattern.rule.without_annotations(), ..pattern.clone() };
    if pattern.rule.states() > 2 || Census::check(pattern).is_err() {
        return Err(EngineError::Unsupported(
            "it needs cells that are only alive or dead, under a rule of the nearest neighbours".into(),
        ));
    }
    if stamp.bounds().is_some_and(|bounds| bounds.union(&held.from).longer_side() > LARGEST_STAMP) {
        return Err(EngineError::TooLarge(format!("the stamp is over {LARGEST_STAMP} cells across")));
    }
    if !Rect::EVERYWHERE.encloses(&Film::needed_area(search_area(held))) {
        return Err(EngineError::CoordinateLimit);
    }
    let grid = &Grid::new(pattern, MEMORY)?;
    let poses = Pose::all(stamp, held, pattern, grid)?;
    if goal.needs_survival() && poses.iter().any(|pose| !pose.is_stationary()) {
        return Err(EngineError::Unsupported("only a still life or an oscillator can stay to meet a stream".into()));
    }
    let film = &Film::shoot(pattern, grid, search_area(held), progress)?;

    let (mut fits, mut seen, mut effort, longest) = (Vec::new(), FxHashSet::default(), 0, longest_shift(held));
    for distance in 0..=longest {
        let percentages = [distance, distance + 1].map(|distance| 100 * distance.pow(2) / (longest + 1).pow(2));
        let trials = trials_at(distance, &poses, film, goal);
        let meetings = each(&trials, grid, progress, [percentages[0]; 2], |trial, _| trial.meeting(goal))?;
        // A glider that starts further back on its lane makes the same collision with a still life.
        let is_new = |(trial, meeting): &(&Trial, Meeting)| seen.insert(trial.scene_of(meeting));
        let met = trials.iter().zip(meetings).filter_map(|(trial, meeting)| Some((trial, meeting?)));
        let met = Vec::from_iter(met.filter(is_new));
        let follow =
            |(trial, meeting): &(&Trial, Meeting), classifier: &mut Classifier| trial.follow(meeting, goal, classifier);
        for ((trial, _), (generations, leaves)) in met.iter().zip(each(&met, grid, progress, percentages, follow)?) {
            effort += generations;
            let (placement, generations) = (trial.placement, trial.pose.phase);
            // Room is made only where it must be.
            let is_known =
                fits.last().is_some_and(|last: &Fit| (last.placement, last.generations) == (placement, generations));
            let erases = trial.erased.iter().map(|ship| ship.cells().collect()).collect();
            fits.extend(leaves.filter(|_| !is_known).map(|leaves| Fit { placement, generations, leaves, erases }));
        }
        if are_enough(&fits, goal, effort) {
            break;
        }
    }
    Ok(in_order(fits))
}

fn trials_at<'a>(distance: u64, poses: &'a [Pose], film: &'a Film, goal: &Goal) -> Vec<Trial<'a>> {
    let trials = poses.iter().flat_map(|pose| ring(distance as i64).filter_map(|shift| Trial::new(film, pose, shift)));
    let with_variant = |trial: Trial<'a>| {
        let roomy = goal.needs_survival().then(|| trial.with_room_made()).flatten();
        std::iter::once(trial).chain(roomy)
    };
    trials.flat_map(with_variant).collect()
}

/// Only clean fits count. A reflector can turn a stream either way, so its mirror image is worth waiting longer for.
fn are_enough(fits: &[Fit], goal: &Goal, effort: u64) -> bool {
    let clean = Vec::from_iter(fits.iter().filter(|fit| fit.leaves.len() <= 1).map(|fit| fit.placement.symmetry));
    let Some(first) = clean.first() else { return false };
    let lacks_mirror_image = *goal == Goal::Turns && clean.iter().all(|symmetry| symmetry == first);
    if lacks_mirror_image { effort >= 4 * ENOUGH_EFFORT } else { clean.len() >= ENOUGH_FITS || effort >= ENOUGH_EFFORT }
}

/// Those that leave and erase least come first. Then the orientations take turns, each with its nearest fit first.
fn in_order(nearest_first: Vec<Fit>) -> Vec<Fit> {
    let mut counts = [0; Symmetry::ALL.len()];
    let with_rank = |fit: Fit| {
        let count = &mut counts[fit.placement.symmetry as usize];
        *count += 1;
        ((fit.leaves.len(), fit.erases.len(), *count), fit)
    };
    let mut ranked = Vec::from_iter(nearest_first.into_iter().map(with_rank));
    ranked.sort_by_key(|(rank, _)| *rank);
    ranked.into_iter().map(|(_, fit)| fit).collect()
}

/// The shifts that go exactly this far along one axis, and no further along the other.
fn ring(distance: i64) -> impl Iterator<Item = [i64; 2]> {
    let square = (-distance..=distance).flat_map(move |dy| (-distance..=distance).map(move |dx| [dx, dy]));
    square.filter(move |[dx, dy]| dx.abs().max(dy.abs()) == distance)
}

/// The result of each job, in order, worked out on all cores.
fn each<Job: Sync, Done: Send + Sync>(
    jobs: &[Job],
    grid: &Grid,
    progress: &Progress,
    percentages: [u64; 2],
    work: impl Fn(&Job, &mut Classifier) -> Done + Sync,
) -> Result<Vec<Done>, EngineError> {
    let slots = Vec::from_iter(jobs.iter().map(|job| (job, OnceLock::new())));
    share(
        &slots,
        progress,
        percentages,
        || Classifier::new(grid),
        |classifier, (job, slot)| {
            slot.get_or_init(|| work(job, classifier));
            Ok(())
        },
    )?;
    Ok(slots.into_iter().filter_map(|(_, slot)| slot.into_inner()).collect())
}
