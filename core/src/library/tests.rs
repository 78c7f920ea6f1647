use std::time::Duration;

use super::*;
use crate::engine::Engine;
use crate::hashlife::HashLife;
use crate::identify::{Kind, identify};
use crate::life::{Edit, Rect, Start};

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
