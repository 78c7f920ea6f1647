//! Follows one pose in one place, and judges what comes of it.

use super::film::{FOLLOW, Film, LONGEST_PERIOD, WAIT};
use super::goal::Goal;
use super::pose::{INFLUENCE, Pose};
use crate::census::{Bitmap, Classifier, Sighting, name_of};
use crate::life::{Rect, Symmetry};
use crate::session::Placement;

/// A stamp that has been this near to something for so many generations, with no effect, is not waited for any longer.
const MOST_NEAR_MISSES: u64 = 100;
/// A stamp that is to survive must be nearly whole again within so many generations.
const RECOVERY: u64 = 72;
/// An eater must not have the same cell wrong three times running, this many generations apart.
const STUCK: u64 = 8;
/// Whether it has survived is judged over the last so many.
const JUDGED: u64 = 64;
/// Sparks reach this much further than the stamp's influence.
const SPARKS: u64 = 2;
/// How far an object may reach beyond what has changed.
const LARGEST_OBJECT: u64 = 24;

#[derive(Clone)]
pub struct Trial<'a> {
    film: &'a Film<'a>,
    pub pose: &'a Pose,
    shift: [i64; 2],
    pub placement: Placement,
    /// The spaceships that are erased to make room for the stamp.
    pub erased: Vec<&'a Sighting>,
}

/// The last time at which the stamp and the universe are each as they would be alone.
pub struct Meeting(u64);

/// What has been seen of a stamp that is to survive, in the generations that are judged.
#[derive(Default)]
struct Record {
    /// The cells that have been wrong all along.
    always_wrong: Option<Bitmap>,
    /// Whether at some time nothing but spaceships was missing from the universe, and more than were erased.
    has_taken_ships: bool,
    /// Whether at some time what had come out of the stamp was as the goal would have it.
    has_right_output: bool,
}

impl<'a> Trial<'a> {
    /// None if the stamp is off the grid there, or is sure to meet nothing.
    pub fn new(film: &'a Film<'a>, pose: &'a Pose, shift: [i64; 2]) -> Option<Self> {
        let placement = pose.placement.then(Symmetry::Identity, shift)?;
        let may_meet = !pose.is_stationary() || pose.envelope.meets(shift, &film.trail);
        (may_meet && placement.lands_within(film.grid.topology.area())).then_some(Self {
            film,
            pose,
            shift,
            placement,
            erased: Vec::new(),
        })
    }

    /// The same without the spaceships that are in the stamp's way, if any are. A dense stream has no gap that is wide enough.
    pub fn with_room_made(&self) -> Option<Self> {
        let zone = self.zone();
        let erased = Vec::from_iter(self.film.ships.iter().filter(|ship| ship.cells().any(|cell| zone.contains(cell))));
        (!erased.is_empty()).then(|| Self { erased, ..self.clone() })
    }

    /// How the universe differs from the film while the stamp has had no effect. Ships are erased only at time 0.
    fn first_difference(&self, time: u64) -> Bitmap {
        let stamp = self.stamp(time);
        match Bitmap::of(&Vec::from_iter(self.erased.iter().flat_map(|ship| ship.cells()))) {
            Some(ships) => stamp.framed(stamp.area.union(&ships.area)).combined(&ships, |stamp, ships| stamp ^ ships),
            None => stamp,
        }
    }

    fn stamp(&self, time: u64) -> Bitmap {
        self.pose.cells(time, self.shift)
    }

    pub fn meeting(&self, goal: &Goal) -> Option<Meeting> {
        let is_near = |time: &u64| self.pose.is_near(*time, self.shift, self.film.frame(*time));
        // An eater may start against a glider, but a collision must start with the two apart.
        let is_crowded = if goal.needs_survival() {
            let stamp = self.stamp(0);
            self.film
                .with_difference(&self.first_difference(0), 0, stamp.area)
                .combined(&stamp, |now, stamp| now & stamp)
                != stamp
        } else {
            is_near(&0)
        };
        let has_effect = |&time: &u64| self.film.next_difference(&self.stamp(time), time) != Some(self.stamp(time + 1));
        match (is_crowded, self.pose.repeats() && self.erased.is_empty()) {
            (true, _) => None,
            (_, false) => Some(Meeting(0)),
            (_, true) => (0..WAIT).filter(is_near).take(MOST_NEAR_MISSES as usize).find(has_effect).map(Meeting),
        }
    }

    /// The stamp and its surroundings as they meet. Two trials with the same scene end alike.
    pub fn scene_of(&self, &Meeting(time): &Meeting) -> [Bitmap; 2] {
        let difference = self.first_difference(time);
        [self.film.frame(time).framed(difference.area.grown(LARGEST_OBJECT)), difference]
    }

    /// The generations that were run, and if the goal is reached, the objects that are left of a collision.
    pub fn follow(
        &self,
        &Meeting(start): &Meeting,
        goal: &Goal,
        classifier: &mut Classifier,
    ) -> (u64, Option<Vec<String>>) {
        // Objects are recognised only in the rule's phase that the film starts in.
        let end = start + FOLLOW - start % self.film.grid.stepper.cycle();
        let (mut difference, mut last_whole, mut record) = (self.first_difference(start), start, Record::default());
        let (mut wrong_once, mut wrong_twice) = (None, None);
        for time in start + 1..=end {
            let Some(next) = self.film.next_difference(&difference, time - 1) else { return (time - start, None) };
            difference = next;
            if !goal.needs_survival() {
                continue;
            }
            let stamp = self.stamp(time);
            let now = self.film.with_difference(&difference, time, stamp.area);
            let (size, lost) = (stamp.population(), now.combined(&stamp, |now, stamp| stamp & !now).population());
            // A busy reflector meets the next glider before it has quite got over the last.
            if lost <= size / 10 {
                last_whole = time;
            }
            if time > last_whole + RECOVERY || lost > (size / 2).max(8) {
                return (time - start, None);
            }
            // An eater's hook can hold one glider as a boat until the next removes it, which is not eating.
            if *goal == Goal::Eats && time.is_multiple_of(STUCK) {
                let wrong = self.wrong_cells(&difference, time);
                let still_wrong = |earlier: &Bitmap| earlier.clone().combined(&wrong, |earlier, now| earlier & now);
                if wrong_twice.as_ref().is_some_and(|cells| still_wrong(cells).population() > 0) {
                    return (time - start, None);
                }
                (wrong_twice, wrong_once) = (wrong_once.as_ref().map(still_wrong), Some(wrong));
            }
            if time > end - JUDGED && time.is_multiple_of(self.film.grid.stepper.cycle()) {
                self.observe(&difference, time, goal, &mut record, classifier);
            }
        }
        let leaves = match record {
            _ if !goal.needs_survival() => self.remains(&difference, end, goal, classifier),
            Record { always_wrong: Some(wrong), has_taken_ships: true, has_right_output: true } => {
                (wrong.population() == 0).then(Vec::new)
            }
            _ => None,
        };
        (FOLLOW, leaves)
    }

    /// The stamp's own surroundings.
    fn zone(&self) -> Rect {
        let envelope = self.pose.envelope.area;
        envelope.moved_to(envelope.top_left().moved(self.shift)).grown(SPARKS)
    }

    /// The cells of the zone that are the stamp's and dead, or nobody's and alive.
    fn wrong_cells(&self, difference: &Bitmap, time: u64) -> Bitmap {
        let added = difference.framed(self.zone()).combined(self.film.frame(time), |changed, film| changed & !film);
        added.combined(&self.stamp(time), |added, stamp| added ^ stamp)
    }

    fn observe(&self, difference: &Bitmap, time: u64, goal: &Goal, record: &mut Record, classifier: &mut Classifier) {
        let (film, zone, wrong) = (self.film.frame(time), self.zone(), self.wrong_cells(difference, time));
        let before = record.always_wrong.take().unwrap_or_else(|| wrong.clone());
        record.always_wrong = Some(before.combined(&wrong, |before, now| before & now));

        let outside = difference.clone().combined(&difference.framed(zone), |all, inside| all & !inside);
        let mut count_ships = |cells: Bitmap| {
            let objects = objects_of(&cells, classifier).unwrap_or_default();
            if objects.iter().all(|found| found.object.displacement != [0, 0]) { objects.len() } else { 0 }
        };
        let missing = outside.clone().combined(film, |changed, film| changed & film);
        record.has_taken_ships = record.has_taken_ships || count_ships(missing) > self.erased.len();
        let output = outside.combined(film, |changed, film| changed & !film);
        record.has_right_output = record.has_right_output
            || if *goal == Goal::Eats { output.population() == 0 } else { count_ships(output) > 0 };
    }

    /// The objects that a collision has left, if they are what is wanted.
    fn remains(&self, difference: &Bitmap, time: u64, goal: &Goal, classifier: &mut Classifier) -> Option<Vec<String>> {
        let area: Rect = difference.area.grown(LARGEST_OBJECT).intersection(&self.film.area)?;
        let all = self.film.with_difference(difference, time, area);
        // A new object may share cells with an old one, so whatever touches the difference counts as new.
        let touching = |cells: &Bitmap| all.clone().combined(&cells.spread(INFLUENCE), |all, near| all & near);
        let mut new = touching(difference);
        while let Some(more) = Some(touching(&new)).filter(|more| *more != new) {
            new = more;
        }
        let objects = objects_of(&new, classifier)?;
        let codes = Vec::from_iter(objects.iter().map(|found| found.object.kind.apgcode.as_str()));
        let is_wanted = match goal {
            Goal::Leaves(wanted) => codes
                .iter()
                .any(|code| code == wanted || name_of(code).is_some_and(|name| name.eq_ignore_ascii_case(wanted))),
            _ => codes.is_empty(),
        };
        let has_hit_something = self.pose.repeats() || difference.meets([0, 0], self.film.frame(time));
        (is_wanted && has_hit_something)
            .then(|| codes.iter().map(|code| name_of(code).unwrap_or(code).to_owned()).collect())
    }
}

/// None unless every cell belongs to an object.
fn objects_of(cells: &Bitmap, classifier: &mut Classifier) -> Option<Vec<Sighting>> {
    let objects = cells.trimmed().map_or_else(Vec::new, |cells| classifier.objects_among(&cells, LONGEST_PERIOD));
    let counted: usize = objects.iter().map(|found| found.cells().count()).sum();
    (counted as u64 == cells.population()).then_some(objects)
}
