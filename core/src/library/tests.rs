use std::time::Duration;

use super::*;
use crate::engine::Engine;
use crate::hashlife::HashLife;
use crate::identify::{Kind, identify};
use crate::life::{Cells, Edit, Rect, Start};

fn run(pattern: &Pattern, generations: u64) -> HashLife {
    let mut engine = HashLife::new(&pattern.rule, 1 << 30).unwrap();
    engine.restore(&Start::Pattern(pattern.clone())).unwrap();
    assert_eq!(engine.work(generations, Duration::MAX), Ok(generations));
    engine
}

/// The populations of `count` generations, starting at `first`.
fn populations(pattern: &Pattern, first: u64, count: u64) -> Vec<i64> {
    let mut engine = run(pattern, first);
    let next = |_| {
        let population = engine.summary().unwrap().population.try_into().unwrap();
        engine.work(1, Duration::MAX).unwrap();
        population
    };
    (0..count).map(next).collect()
}

/// What the population gains over `period` generations, if that is always the same.
fn steady_gain(populations: &[i64], period: u64) -> Option<i64> {
    let mut gains = populations.iter().zip(&populations[period as usize..]).map(|(before, after)| after - before);
    gains.next().filter(|&first| gains.all(|gain| gain == first))
}

impl Signal {
    fn cells(&self, part: &Pattern) -> Cells {
        let cells = Pattern::from_bytes(format!("x = 0, y = 0\n{}", self.rle)).unwrap().cells;
        let (own, corner) = (cells.bounds().unwrap(), part.bounds().unwrap().top_left().moved(self.at));
        cells.translated(corner.x - own.left, corner.y - own.top).unwrap()
    }
}

/// What is left beside a part, long after it has been given a signal at each of these times. None if it is damaged.
fn output(part: &Pattern, input: &Signal, times: &[u64]) -> Option<Cells> {
    // This is a multiple of every part's period.
    const END: u64 = 960;
    let mut engine = run(part, 0);
    for (&time, next) in times.iter().zip(times[1..].iter().chain([&END])) {
        engine.edit(&Edit::Over(input.cells(part))).unwrap();
        assert_eq!(engine.work(next - time, Duration::MAX), Ok(next - time));
    }
    let all = engine.cells(Rect::EVERYWHERE).unwrap();
    (all.edited(&Edit::Over(part.cells.clone())) == all).then(|| all.edited(&Edit::Erase(part.cells.clone())))
}

#[test]
fn every_pattern_does_what_its_description_says() {
    assert!(entries().len() >= 30);
    for entry in entries() {
        let (name, pattern) = (entry.name, &entry.pattern());
        let repeats = |kind, period| {
            let found = identify(pattern, &Progress::default()).unwrap();
            assert_eq!((found.kind, found.period, found.after), (kind, Some(period), 0), "{name}");
            found
        };
        match entry.record.behaviour {
            Behaviour::Still => drop(repeats(Kind::StillLife, 1)),
            Behaviour::Oscillator { period } => drop(repeats(Kind::Oscillator, period)),
            Behaviour::Spaceship { period, ref speed } => {
                assert_eq!(repeats(Kind::Spaceship, period).speed().as_ref(), Some(speed), "{name}");
            }
            Behaviour::Settles { generation, population } => {
                let counts = populations(pattern, generation - 1, 100);
                assert_eq!(counts[1], population as i64, "{name}");
                assert_eq!((steady_gain(&counts, 2), steady_gain(&counts[1..], 2)), (None, Some(0)), "{name}");
                assert_eq!(populations(pattern, generation + (1 << 30), 1), [population as i64], "{name}");
            }
            Behaviour::Growth { period, cells } => {
                let counts = populations(pattern, 1 << 15, 2 * period + 1);
                assert_eq!(steady_gain(&counts, period), Some(cells as i64), "{name}");
                let mut shorter = (1..period).filter(|&shorter| period.is_multiple_of(shorter));
                assert_eq!(shorter.find(|&shorter| steady_gain(&counts, shorter).is_some()), None, "{name}");
            }
            Behaviour::Quadratic { divisor } => {
                let ratio = populations(pattern, 1 << 20, 1)[0] as f64 * divisor as f64 / (1u64 << 40) as f64;
                assert!((ratio - 1.0).abs() < 0.001, "{name}: {ratio}");
            }
            Behaviour::Replicator { period } => {
                let later = run(pattern, period).cells(Rect::EVERYWHERE).unwrap();
                let (old, new) = (pattern.cells.bounds().unwrap(), later.bounds().unwrap());
                let first = pattern.cells.translated(new.left - old.left, new.top - old.top).unwrap();
                let second = pattern.cells.translated(new.right - old.right, new.bottom - old.bottom).unwrap();
                assert_ne!(first, second);
                assert_eq!(later, first.edited(&Edit::Over(second)), "{name}");
            }
            Behaviour::Eats { period, ref input } => {
                repeats(if period == 1 { Kind::StillLife } else { Kind::Oscillator }, period);
                assert_eq!(output(pattern, input, &[0]), Some(Cells::default()), "{name}");
            }
            Behaviour::Turns { degrees, period, spacing, ref input } => {
                repeats(if period == 1 { Kind::StillLife } else { Kind::Oscillator }, period);
                let heading =
                    |cells: Cells| identify(&Pattern { cells, ..Pattern::default() }, &Progress::default()).unwrap();
                let (before, after) =
                    (heading(input.cells(pattern)), heading(output(pattern, input, &[0]).expect(name)));
                let ([ax, ay], [bx, by]) = (before.displacement, after.displacement);
                assert_eq!(
                    (after.name(), ax * bx + ay * by),
                    (Some("glider"), if degrees == 90 { 0 } else { -2 }),
                    "{name}"
                );
                let passes_two =
                    |gap| output(pattern, input, &[0, gap]).is_some_and(|cells| cells.population() == 10_u8.into());
                assert!(passes_two(spacing) && !passes_two(spacing - period), "{name}");
            }
            Behaviour::Conducts { generations, ref input } => {
                repeats(Kind::StillLife, 1);
                let fed = Pattern { cells: pattern.cells.edited(&Edit::Over(input.cells(pattern))), ..pattern.clone() };
                let later = Pattern { cells: run(&fed, generations).cells(Rect::EVERYWHERE).unwrap(), ..fed };
                let herschel = find("Herschel").unwrap().pattern().cells;
                let copies = crate::census::find(&later, &herschel, 9, &Progress::default()).unwrap();
                let [place] = copies.areas[..] else { panic!("{name}: {:?}", copies.areas) };
                // Once the next conduit has taken the Herschel, only the glider that every Herschel sheds is left.
                let rest = Pattern { cells: later.cells.edited(&Edit::Clear(place)), ..later };
                let rest = run(&rest, 200).cells(Rect::EVERYWHERE).unwrap().edited(&Edit::Xor(pattern.cells.clone()));
                assert_eq!(rest.population(), 5_u8.into(), "{name}");
            }
            Behaviour::Offspring { generation } => {
                let later = run(pattern, generation).cells(Rect::EVERYWHERE).unwrap();
                let shift = later.bounds().unwrap().right - pattern.cells.bounds().unwrap().right;
                let copy = pattern.cells.translated(shift, 0).unwrap();
                assert_eq!(later.edited(&Edit::Over(copy)), later, "{name}");
                assert!(shift > 0 && later.population() * 2_u8 > pattern.cells.population() * 3_u8, "{name}");
            }
        }
    }
}

#[test]
fn every_name_finds_its_own_pattern_whatever_the_case_and_punctuation() {
    for entry in entries() {
        for name in entry.aliases.iter().map(String::as_str).chain([entry.name]) {
            let untidy = name.to_uppercase().replace(' ', "_").replace(['\'', '-'], "");
            assert_eq!(find(&untidy).map(|found| found.name), Some(entry.name));
        }
    }
    assert!(find("").is_none() && find("glider.rle").is_none());
}

#[test]
fn each_named_rule_has_a_soup_or_a_pattern_in_that_rule() {
    for named in crate::life::catalogue() {
        match &named.pattern {
            Some(name) => assert_eq!(find(name).map(|entry| entry.pattern().rule).as_ref(), Some(&named.rule)),
            None => assert!(named.density > 0.0, "{}", named.name),
        }
    }
}
