use std::fs;

use fastrand::Rng;

use super::reading::solid_macrocell;
use super::*;
use crate::life::reference::{bgolly, random_grid, random_rule, random_topology, random_wide};
use crate::life::{About, Rect, Rule};

/// The file's bytes and the warnings.
fn written(pattern: &Pattern, suffix: &str) -> Result<(Vec<u8>, Vec<String>), WriteError> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(format!("pattern.{suffix}"));
    let warnings = write_file(pattern, &path, &Progress::default())?;
    Ok((fs::read(path).unwrap(), warnings))
}

fn random_pattern(rng: &mut Rng, rule: Rule, radius: i64) -> Pattern {
    let mut cells = CellMap::new();
    for _ in 0..rng.u8(..4) {
        let (left, top) = (rng.i64(-radius..=radius) - 20, rng.i64(-radius..=radius) - 8);
        let area = Rect { left, top, right: left + rng.i64(0..70), bottom: top + rng.i64(0..12) };
        cells.extend(random_grid(rng, &rule, area));
    }
    let mut some = |text: &str| rng.bool().then(|| text.to_owned());
    let comments = ["  x = 1, y = 1", "", "3o! #R 2/2", "[code] größe `"].into_iter().filter_map(&mut some).collect();
    let about = About { name: some("A name"), author: some("生命"), comments, script_anchor: None };
    Pattern { cells: cells.into_iter().collect(), rule, generation: rng.u64(..1 << 40) * rng.u64(..2), about }
}

#[test]
fn rle_and_macrocell_keep_everything() {
    let mut rng = Rng::with_seed(1);
    for suffix in ["rle", "mc", "RLE.gz", "mc.gz"].repeat(25) {
        let mut rule = if rng.u8(..5) == 0 { random_wide(&mut rng, 3) } else { random_rule(&mut rng) };
        let radius = [5, 5, 300, 1 << 62][rng.usize(..4)];
        if radius == 5 {
            rule = rule.with_topology(random_topology(&mut rng, 60));
        }
        let pattern = random_pattern(&mut rng, rule, radius);
        let Loaded { pattern: back, warnings, .. } = read(written(&pattern, suffix).unwrap().0);
        assert_eq!(
            (back.cells, back.rule, back.generation, back.about, warnings),
            (pattern.cells, pattern.rule, pattern.generation, pattern.about, vec![])
        );
    }
}

#[test]
fn plaintext_and_life_1_06_keep_cells_and_comments() {
    let mut rng = Rng::with_seed(2);
    for suffix in ["cells", "lif", "cells.gz", "lif.gz"].repeat(15) {
        let pattern = random_pattern(&mut rng, Rule::default(), 50);
        let (bytes, warnings) = written(&pattern, suffix).unwrap();
        let back = read(bytes).pattern;
        let corner =
            pattern.bounds().filter(|_| suffix.starts_with("cells")).map_or(Point::default(), |b| b.top_left());
        let placed = back.cells.translated(corner.x, corner.y).unwrap();
        assert_eq!((placed, back.about, warnings), (pattern.cells, pattern.about, vec![]), "{suffix}");
    }
}

#[test]
fn bgolly_reads_back_our_cells_position_and_generation() {
    let mut rng = Rng::with_seed(3);
    for suffix in ["rle", "mc"].repeat(20) {
        let drawn = crate::life::reference::random_rule_of_golly(&mut rng);
        // HashLife, which reads macrocell, refuses to strobe, and this bgolly knows one History rule.
        let rule = match () {
            () if drawn.automaton().golly_algorithm() == "Super" || drawn.automaton().annotates() => {
                "LifeHistory".parse().unwrap()
            }
            _ if drawn.properties().time_period > 1 && suffix == "mc" => "B3/S23:T70,30".parse().unwrap(),
            _ => drawn,
        };
        let mut pattern = random_pattern(&mut rng, rule, 30);
        pattern.about.comments.push("bo ".repeat(9000) + &"o".repeat(30_000));
        let theirs = bgolly::run(&written(&pattern, suffix).unwrap().0, &pattern.rule, 0);
        assert_eq!(
            (theirs.grid, theirs.generation),
            (grid(&pattern), pattern.generation),
            "{} as {suffix}",
            pattern.rule
        );
    }
}

#[test]
fn rle_is_laid_out_as_golly_lays_it_out() {
    assert_eq!(to_rle(&read(GLIDER).pattern).unwrap(), "#N Glider\nx = 3, y = 3, rule = B36/S23\nbo$2bo$3o!\n");
    assert_eq!(
        written(&Pattern::default(), "rle").unwrap().0,
        b"#CXRLE Pos=0,0 Gen=0\nx = 0, y = 0, rule = B3/S23\n!\n"
    );
    let long = to_rle(&read(format!("{}o!", "o10b".repeat(20))).pattern).unwrap();
    assert_eq!(long.lines().skip(1).map(str::len).collect::<Vec<_>>(), [69, 13]);
}

#[test]
fn text_cannot_break_out_of_a_comment() {
    let hostile = "a\nx = 9, y = 9\r9o!\u{2028}OOO\x1b[2J\0".to_owned();
    let about = About {
        name: Some(hostile.clone()),
        author: Some(hostile.clone()),
        comments: vec![hostile],
        script_anchor: None,
    };
    let pattern = Pattern { cells: glider(), about, ..Pattern::default() };
    for suffix in ["rle", "mc", "cells", "lif"] {
        let (bytes, _) = written(&pattern, suffix).unwrap();
        assert!(bytes.iter().all(|&byte| byte >= b' ' || byte == b'\n'), "{suffix}");
        assert_eq!(read(bytes).pattern.cells, glider(), "{suffix}");
    }
}

#[test]
fn losing_states_is_refused_and_losing_the_rule_warns() {
    for suffix in ["cells", "lif"] {
        let states = read("x = 2, y = 1, rule = /2/3\nAB!").pattern;
        assert!(written(&states, suffix).unwrap_err().to_string().contains("no states above 1"));
        assert!(written(&read(GLIDER).pattern, suffix).unwrap().1[0].contains("does not keep the rule, B36/S23"));
    }
    assert!(written(&Pattern::default(), "gz").unwrap_err().to_string().contains("use .rle, .mc"));
}

#[test]
fn absurd_output_is_refused_with_a_pointer_to_macrocell() {
    let solid = read(solid_macrocell(40)).pattern;
    let striped = read(solid_macrocell(20).replace("**", "*.")).pattern;
    for (pattern, suffix) in [(&solid, "rle"), (&striped, "rle.gz"), (&solid, "cells"), (&solid, "lif")] {
        assert!(written(pattern, suffix).unwrap_err().to_string().contains("limit of 2.0 GiB; macrocell"));
    }
    assert_eq!(read(written(&solid, "mc").unwrap().0).pattern.cells, solid.cells);
}

#[test]
fn a_cancelled_save_keeps_the_old_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("kept.rle");
    read(GLIDER).pattern.save(&path).unwrap();
    let progress = Progress::default();
    progress.cancel();
    assert!(write_file(&Pattern::default(), &path, &progress).unwrap_err().to_string().ends_with("cancelled"));
    assert_eq!(Pattern::load(&path).unwrap().cells, glider());
}

#[test]
fn what_shrinks_like_a_bomb_still_opens_and_what_could_not_open_is_refused() {
    let corners = (0..17_000).map(|y| (Point::new(if y == 0 { 0 } else { 17_000 }, y), 1));
    let sparse = Pattern { cells: corners.collect(), ..Pattern::default() };
    assert_eq!(read(written(&sparse, "cells.gz").unwrap().0).pattern.cells, sparse.cells);

    let nodes: String = (4..8).map(|level| format!("{level} {} 0 0 0\n", level - 3)).collect();
    let copies: String = (8..19).map(|level| format!("{level} {0} {0} {0} {0}\n", level - 3)).collect();
    let scattered = read(format!("[M2]\n*$\n{nodes}{copies}")).pattern;
    assert!(written(&scattered, "rle").unwrap_err().to_string().contains("opening it again"));
}

#[test]
fn blocks_start_at_the_first_cell_of_a_file_that_gives_no_position() {
    let placed = read("#CXRLE Pos=3,-5\nx = 2, y = 1, rule = BBM\n2o!").pattern;
    let text = to_rle(&placed).unwrap();
    assert!(text.starts_with("#CXRLE Pos=2,-6 ") && text.ends_with("\n$b2o!\n"), "{text}");
    let centred = read("x = 3, y = 7, rule = BBM:T20,20\no!").pattern;
    assert_eq!(centred.bounds().unwrap().top_left(), Point::new(0, -2));
}
