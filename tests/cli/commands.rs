use std::fs::File;
use std::io::Write;

use serde_json::{Value, json};

use crate::{Finished, Folder, GLIDER};

fn essence(report: &Value) -> Value {
    json!([report["generation"], report["population"], report["bounds"], report["rule"]])
}

#[test]
fn the_r_pentomino_settles_alike_on_every_engine() {
    let folder = Folder::new();
    folder.write("r.rle", "b2o$2o$bo!");
    for engine in ["gpu", "hashlife", "auto"] {
        let report = folder.json(&format!("run --engine {engine} r.rle -g 1103"));
        assert_eq!(essence(&report), json!([1103, 116, [-240, -258, 260, 266], "B3/S23"]));
        assert!(engine == "auto" || report["engine"] == engine, "{report}");
        assert!(report["step_seconds"].as_f64().unwrap() > 0.0);
    }
}

#[test]
fn a_saved_run_carries_on_where_it_stopped() {
    let folder = Folder::new();
    folder.json("run glider.rle -g 8 -o later.rle");
    assert_eq!(folder.read("later.rle"), format!("#CXRLE Pos=2,2 Gen=8\n{GLIDER}"));
    assert_eq!(essence(&folder.json("run later.rle -g 4")), json!([12, 5, [3, 3, 5, 5], "B3/S23"]));
}

#[test]
fn a_source_may_be_standard_input_a_name_or_an_apgcode() {
    let folder = Folder::new();
    let mut piped = folder.command("run - -g 0 --json");
    piped.stdin(File::open(folder.path("glider.rle")).unwrap());
    assert_eq!(Finished::from(piped).json()["population"], 5);
    assert_eq!(folder.json("run Gosper-Glider-Gun -g 0")["population"], 36);
    assert_eq!(essence(&folder.json("run xs4_33 -g 0 --rule highlife")), json!([0, 4, [0, 0, 1, 1], "B36/S23"]));
    assert_eq!(folder.json("run glider -g 0 --rule Life:T9,9")["bounds"], json!([-1, -1, 1, 1]));
    Finished::from(folder.command("run glidr -g 0")).assert_failed_with("did you mean the built-in pattern \"Glider\"");
}

#[test]
fn a_soup_is_a_torus_unless_the_rule_names_a_grid() {
    let folder = Folder::new();
    let full = "run --soup 9x6 --density 1 -g 0";
    assert_eq!(essence(&folder.json(full)), json!([0, 54, [-4, -3, 4, 2], "B3/S23:T9,6"]));
    assert_eq!(folder.json(&format!("{full} --rule Seeds"))["rule"], "B2/S:T9,6");
    let on = |engine| {
        essence(&folder.json(&format!("run --soup 50x40 --seed 7 --rule B3/S23:P0,0 -g 20 --engine {engine}")))
    };
    assert_eq!(on("gpu"), on("hashlife"));
}

#[test]
fn integers_in_json_are_exact_beyond_64_bits() {
    let folder = Folder::new();
    let nodes: String = (4..=40).map(|level| format!("{level} {0} {0} {0} {0}\n", level - 3)).collect();
    folder.write("solid.mc", format!("[M2]\n{}\n{nodes}", "********$".repeat(8)));
    assert_eq!(folder.json("info solid.mc")["population"].to_string(), (1u128 << 80).to_string());
}

#[test]
fn the_population_csv_has_the_first_and_last_generations() {
    let folder = Folder::new();
    folder.write("r.rle", "b2o$2o$bo!");
    folder.json("run r.rle -g 5 --population-csv counts.csv --every 2");
    assert_eq!(folder.read("counts.csv"), "generation,population\n0,5\n2,7\n4,8\n5,9\n");
}

#[test]
fn info_reads_on_past_a_bad_file() {
    let folder = Folder::new();
    folder.write("bad.rle", "x = 1, y = 1\n?!");
    let finished = Finished::from(folder.without_driver("info bad.rle glider.rle --json"));
    assert!(finished.status == Some(1) && finished.stderr.starts_with("error: bad.rle: line 2: "), "{finished:?}");
    let expected = json!({"file": "glider.rle", "format": "RLE", "name": "Glider", "author": "Richard Guy",
        "comments": ["The smallest spaceship."], "rule": "B3/S23", "generation": 0, "population": 5, "bounds": [0, 0, 2, 2]});
    assert_eq!(serde_json::from_str::<Value>(&finished.stdout).unwrap(), expected);
}

#[test]
fn a_zip_of_several_patterns_lists_them_and_takes_an_entry() {
    let folder = Folder::new();
    let mut zip = zip::ZipWriter::new(File::create(folder.path("two.zip")).unwrap());
    for (name, text) in [("a.rle", GLIDER), ("b.rle", "3o!")] {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap();
    let listed = Finished::from(folder.command("run two.zip -g 0"));
    listed.assert_failed_with("--entry");
    assert!(listed.stderr.ends_with("\n  a.rle\n  b.rle\n"), "{listed:?}");
    assert_eq!(folder.json("run --entry b.rle two.zip -g 0")["population"], 3);
}

#[test]
fn identify_names_a_glider() {
    let found = Folder::new().json("identify glider.rle");
    let fields = ["kind", "period", "displacement", "apgcode"].map(|field| found[field].clone());
    assert_eq!(json!(fields), json!(["spaceship", 4, [1, 1], "xq4_153"]));
}

#[test]
fn warnings_go_to_standard_error() {
    let finished = Finished::from(Folder::new().command("run glider.rle -g 0 --rule HighLife -o out.cells --json"));
    assert!(finished.stderr.starts_with("warning: plaintext does not keep the rule"), "{finished:?}");
    assert_eq!(finished.json()["rule"], "B36/S23");
}

#[test]
fn bad_usage_exits_2_and_bad_input_exits_1() {
    let folder = Folder::new();
    for arguments in [
        "run -g 1",
        "run glider.rle",
        "run glider.rle -g ten",
        "run glider.rle --soup 9x9 -g 1",
        "run glider.rle --seed 3 -g 1",
        "run --soup 0x9 -g 1",
        "run glider.rle -g 1 --memory lots",
        "info",
        "--no-such-option",
    ] {
        assert_eq!(Finished::from(folder.command(arguments)).status, Some(2), "{arguments}");
    }
    for (arguments, words) in [
        ("run missing.rle -g 1", "missing.rle: No such file"),
        ("missing.rle", "missing.rle: No such file"),
        ("run glider.rle -g 1 --rule B39/S23", "rule \"B39/S23\""),
        ("run --soup 9x9 -g 1 --engine hashlife", "HashLife"),
    ] {
        Finished::from(folder.command(arguments)).assert_failed_with(words);
    }
}

#[test]
fn the_manual_the_completions_and_the_lists_are_printed() {
    let folder = Folder::new();
    for (arguments, words) in [
        ("man", "\\-\\-population\\-csv"),
        ("completions bash", "--population-csv"),
        ("list", "Gosper glider gun"),
        ("list rules", "B3678/S34678"),
    ] {
        assert!(Finished::from(folder.command(arguments)).succeeded().stdout.contains(words), "{arguments}");
    }
}

#[test]
fn identify_knows_a_gun_and_measures_what_repeats() {
    let folder = Folder::new();
    let fields = |name: &str, fields: &[&str]| {
        let report = folder.json(&format!("identify {name}"));
        Value::from_iter(fields.iter().map(|&field| report[field].clone()))
    };
    assert_eq!(fields("gosper-gun", &["kind", "period", "displacement"]), json!(["gun", 30, [0, 0]]));
    assert_eq!(fields("blinker", &["heat", "volatility", "min_rule"]), json!([4.0, 0.8, "B3i/S2i"]));
    assert_eq!(fields("diehard", &["kind", "heat", "max_rule"]), json!(["dies", null, null]));
}

#[test]
fn a_survey_gives_each_neighbour_of_a_rule_a_fate() {
    let finished = Finished::from(Folder::new().command("survey --rule B3/S23 --json"));
    let rows = Vec::from_iter(finished.stdout.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()));
    let fate_of = |rule: &str| rows.iter().find(|row| row["rule"] == rule).unwrap()["fate"].clone();
    assert_eq!((rows.len(), &rows[0]["rule"]), (18, &json!("B3/S23")));
    assert!(rows[0]["spaceships"].as_array().unwrap().contains(&json!("xq4_153")));
    assert_eq!(["B23/S23", "B3/S3"].map(fate_of), ["explodes", "settles"]);
}
