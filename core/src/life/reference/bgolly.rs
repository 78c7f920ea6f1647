//! Runs Golly's command-line program, as an oracle for tests. Its RLE is handled here, apart from our own readers.

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use super::CellMap;
use crate::life::{Point, Rule};

/// What bgolly holds after a run.
#[derive(Debug)]
pub struct Outcome {
    pub grid: CellMap,
    pub rule: String,
    pub generation: u64,
}

/// Golly's `Rules` folder, beside the `bgolly` on the search path.
pub fn rules_folder() -> PathBuf {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let program = std::env::split_paths(&path).map(|folder| folder.join("bgolly")).find(|program| program.exists());
    let program = program.expect("tests need bgolly, from the golly package").canonicalize().unwrap();
    program.ancestors().nth(2).unwrap().join("share/golly/Rules/")
}

/// Loads a file that holds `rule`, and steps it.
pub fn run(file: &[u8], rule: &Rule, steps: u64) -> Outcome {
    let folder = tempfile::tempdir().unwrap();
    let (input, output) = (folder.path().join("input"), folder.path().join("output.rle"));
    fs::write(&input, file).unwrap();
    let algorithm = match rule.automaton().golly_algorithm() {
        "QuickLife" if file.starts_with(b"[M2]") => "HashLife",
        algorithm => algorithm,
    };
    // Ours is given to it, unless it is to be compared with Golly's of that name.
    let mut rules = rules_folder();
    if let Some(own) = rule.file().filter(|own| !rules.join(&own.file_name).exists()) {
        rules = folder.path().join("");
        fs::write(rules.join(&own.file_name), &own.text).unwrap();
    }
    let bgolly = || {
        let mut command = Command::new("bgolly");
        command.args(["-a", algorithm, "-s"]).arg(&rules).stdout(Stdio::piped()).stderr(Stdio::null());
        command
    };

    // Saved RLE has no position or generation, so those take a run of their own.
    let mut script = bgolly().args(["--exec", "-"]).arg(&input).stdin(Stdio::piped()).spawn().unwrap();
    let commands = "step 1\n".repeat(steps as usize) + "show\nedges\n";
    script.stdin.take().unwrap().write_all(commands.as_bytes()).unwrap();
    let printed = String::from_utf8(script.wait_with_output().unwrap().stdout).unwrap().replace(',', "");
    let numbers = |line: &str| line.split([' ', ':']).filter_map(|word| word.parse().ok()).collect::<Vec<i64>>();
    let lines: Vec<_> = printed.lines().map(numbers).filter(|numbers| !numbers.is_empty()).collect();
    let [.., shown, edges] = &lines[..] else { panic!("bgolly said: {printed}") };
    let generation = shown[0] as u64;

    bgolly()
        .args(["-q", "-q", "-i", "1", "-m", &generation.to_string(), "-o"])
        .args([&output, &input])
        .output()
        .unwrap();
    let saved = fs::read_to_string(&output).unwrap_or_else(|_| panic!("bgolly said: {printed}"));
    let (header, data) = saved.split_once('\n').unwrap();
    let rule = header.split_once("rule = ").unwrap().1.to_owned();
    Outcome { grid: decode(data, Point::new(edges[0], edges[1])), rule, generation }
}

fn decode(data: &str, corner: Point) -> CellMap {
    let (mut grid, mut at, mut count, mut high) = (CellMap::new(), corner, 0, 0);
    for symbol in data.bytes() {
        let state = match symbol {
            b'0'..=b'9' => {
                count = count * 10 + i64::from(symbol - b'0');
                continue;
            }
            b'p'..=b'y' => {
                high = 24 * (symbol - b'o');
                continue;
            }
            b'$' => {
                at = Point::new(corner.x, at.y + std::mem::take(&mut count).max(1));
                continue;
            }
            b'b' | b'.' => 0,
            b'o' => 1,
            b'A'..=b'X' => std::mem::take(&mut high) + (symbol - b'A' + 1),
            _ => continue,
        };
        let end = at.x + std::mem::take(&mut count).max(1);
        if state != 0 {
            grid.extend((at.x..end).map(|x| (Point::new(x, at.y), state)));
        }
        at.x = end;
    }
    grid
}

/// RLE with one symbol a cell.
pub fn encode(grid: &CellMap, rule: &str, generation: u64) -> String {
    let span = |along: fn(&Point) -> i64| {
        grid.keys().map(along).min().unwrap_or(0)..=grid.keys().map(along).max().unwrap_or(0)
    };
    let (columns, rows) = (span(|cell| cell.x), span(|cell| cell.y));
    let mut text = format!("#CXRLE Pos={},{} Gen={generation}\n", columns.start(), rows.start());
    text += &format!("x = 0, y = 0, rule = {rule}\n");
    for y in rows {
        for x in columns.clone() {
            match grid.get(&Point::new(x, y)).map(|state| ((state - 1) / 24, (state - 1) % 24)) {
                None => text.push('.'),
                Some((0, low)) => text.push(char::from(b'A' + low)),
                Some((high, low)) => text.extend([char::from(b'o' + high), char::from(b'A' + low)]),
            }
        }
        text += "$\n";
    }
    text + "!\n"
}
