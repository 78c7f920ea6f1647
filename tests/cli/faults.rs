//! Each fault is really provoked.

use std::fs::{self, File, Permissions};
use std::io::{BufRead, BufReader};
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::process::{Command, Stdio};
use std::time::Duration;

use crate::{Finished, Folder, GLIDER};

/// Rule 30 never settles, so this run would outlast any test.
const ENDLESS: &str = "run glider.rle --rule W30 -g 1e15";

#[track_caller]
fn assert_untouched(folder: &Folder) {
    assert_eq!((folder.names(), folder.read("glider.rle")), (vec!["glider.rle".into()], GLIDER.into()));
}

#[test]
fn running_out_of_space_in_a_save_keeps_the_old_file() {
    let folder = Folder::new();
    let mut limited = folder.wrapped("prlimit --fsize=100000", "run - -g 0 -o glider.rle");
    let large = Folder::new();
    large.write("large.rle", "ob".repeat(100_000) + "!");
    limited.stdin(File::open(large.path("large.rle")).unwrap());
    Finished::from(limited).assert_failed_with("cannot write glider.rle: File too large");
    assert_untouched(&folder);
}

#[test]
fn a_full_disk_is_reported() {
    let folder = Folder::new();
    symlink("/dev/full", folder.path("full.rle")).unwrap();
    Finished::from(folder.command("run glider.rle -g 0 -o full.rle")).assert_failed_with("No space left");
    let mut printing = folder.command("info glider.rle");
    printing.stdout(File::create("/dev/full").unwrap());
    Finished::from(printing).assert_failed_with("cannot write to standard output: No space left");
}

#[test]
fn a_read_only_folder_is_refused_before_the_run() {
    let folder = Folder::new();
    let is_root = fs::metadata(folder.path("")).unwrap().uid() == 0;
    let without_privilege = if is_root { "setpriv --bounding-set=-dac_override --inh-caps=-dac_override" } else { "" };
    fs::set_permissions(folder.path(""), Permissions::from_mode(0o555)).unwrap();
    let finished = Finished::from(folder.wrapped(without_privilege, &format!("{ENDLESS} -o glider.rle")));
    fs::set_permissions(folder.path(""), Permissions::from_mode(0o755)).unwrap();
    finished.assert_failed_with("cannot write glider.rle: Permission denied");
    assert_untouched(&folder);
}

#[test]
fn an_unknown_suffix_is_refused_before_the_run() {
    Finished::from(Folder::new().command(&format!("{ENDLESS} -o out.doc"))).assert_failed_with("use .rle, .mc");
}

#[test]
fn the_memory_budget_stops_a_run_and_keeps_the_old_file() {
    let folder = Folder::new();
    let run = folder.command("run glider.rle --rule Seeds -g 1e6 --engine gpu --memory 1MiB -o glider.rle");
    let finished = Finished::from(run);
    finished.assert_failed_with("memory budget");
    finished.assert_failed_with("stopped at generation");
    assert_untouched(&folder);
}

#[test]
fn an_interrupt_leaves_no_partial_file() {
    for signal in ["-INT", "-TERM"] {
        let folder = Folder::new();
        let mut command =
            folder.command("run glider.rle -g 1e15 --engine hashlife -o glider.rle --population-csv p.csv");
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let is_partial =
            |name: &String| name != "glider.rle" && fs::metadata(folder.path(name)).is_ok_and(|file| file.len() > 0);
        while !folder.names().iter().any(is_partial) {
            assert_eq!(child.try_wait().unwrap(), None);
            std::thread::sleep(Duration::from_millis(10));
        }
        let kill = format!("kill {signal} {}", child.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        Finished::from(child.wait_with_output().unwrap()).assert_failed_with("interrupted");
        assert_untouched(&folder);
    }
}

#[test]
fn a_closed_pipe_is_quiet() {
    let folder = Folder::new();
    for arguments in ["info glider.rle", "run glider.rle -g 0 --json", "identify glider.rle", "completions zsh", "man"]
    {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = folder.command(arguments);
        command.stdout(writer);
        assert_eq!(Finished::from(command).succeeded().stderr, "", "{arguments}");
    }
}

#[test]
fn a_run_that_cannot_be_saved_keeps_the_old_population_file() {
    let folder = Folder::new();
    folder.write("old.csv", "kept");
    let run = folder.command("run --soup 64 --rule 345/2/4 -g 20 -o x.cells --population-csv old.csv");
    Finished::from(run).assert_failed_with("states");
    assert_eq!(folder.read("old.csv"), "kept");
}

#[test]
fn a_bad_rule_is_not_blamed_on_the_pattern_s_name() {
    let Finished { stderr, .. } = Folder::new().command("run acorn -g 1 --rule Blorp").into();
    assert!(stderr.contains("Blorp") && !stderr.contains("built-in pattern"), "{stderr}");
}

#[test]
fn control_characters_do_not_reach_the_terminal() {
    let folder = Folder::new();
    let hostile = "a\x1b]0;title\x07\u{9b}2J\x7f\u{202e}z";
    folder.write("\x1bc.rle", format!("#N {hostile}\n#O {hostile}\n#C {hostile}\nx = 1, y = 1\no"));
    folder.write("rule.rle", format!("x = 1, y = 1, rule = {}\no!", hostile.replace(';', "")));
    for arguments in ["info \x1bc.rle", "info \x1bc.rle --json", "info rule.rle", "info \x1bc-missing"] {
        let Finished { stdout, stderr, .. } = folder.command(arguments).into();
        let printed = (stdout + &stderr).replace('\n', "");
        assert!(printed.len() > 30 && !printed.contains(|c: char| c.is_control() || c == '\u{202e}'), "{printed:?}");
    }
    assert_eq!(folder.json("info \x1bc.rle")["name"], hostile);
}

#[test]
fn with_no_driver_every_rule_and_grid_runs_on_the_cpu() {
    let folder = Folder::new();
    for (rule, engine) in [("Life", "hashlife"), ("B3/S23:K20*,20", "cpu")] {
        let run = Finished::from(folder.without_driver(&format!("run glider.rle -g 4 --json --rule {rule}")));
        assert_eq!(run.stderr, "");
        assert_eq!(run.json()["engine"], engine);
    }
    for arguments in ["run --soup 9x9 -g 0 -o soup.mc", "run soup.mc -g 1 -o soup.rle", "identify glider.rle"] {
        Finished::from(folder.without_driver(arguments)).succeeded();
    }
    Finished::from(folder.without_driver("run glider.rle -g 0 --engine gpu")).assert_failed_with("mesa-vulkan-drivers");
}

#[test]
fn an_unknown_adapter_is_refused() {
    let folder = Folder::new();
    let run = folder.command("run glider.rle -g 1 --engine gpu --adapter Voodoo");
    Finished::from(run).assert_failed_with("no usable adapter matches \"Voodoo\"");
    let warned = Finished::from(folder.command("run glider.rle -g 1 --adapter Voodoo")).succeeded().stderr;
    assert!(warned.starts_with("warning: using the CPU, because no usable adapter"), "{warned}");
}

#[test]
fn with_no_display_the_window_says_what_to_do() {
    Finished::from(Folder::new().command("glider.rle --paused")).assert_failed_with("no display");
}

#[test]
fn a_run_that_memory_slows_says_so_while_it_is_running() {
    let folder = Folder::new();
    let mut command =
        folder.command("run --soup 3000x3000 --rule B3/S23:P0,0 -g 2^60 --engine hashlife --memory 16MiB");
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let mut warning = String::new();
    BufReader::new(child.stderr.take().unwrap()).read_line(&mut warning).unwrap();
    // A warning that came only with the result would be followed by the exit at once.
    std::thread::sleep(Duration::from_millis(100));
    let is_running = child.try_wait().unwrap().is_none();
    child.kill().and_then(|()| child.wait()).unwrap();
    assert!(is_running && warning.starts_with("warning: memory is what slows this run"), "{warning}");
}
