use super::reading::solid_macrocell;
use super::*;

#[test]
fn a_refusal_gives_the_file_the_line_and_the_cause() {
    for (text, expected) in [
        (" \n\n", "it is empty"),
        ("Dear all, the boat looks good.\n***\nBob", "no pattern was found"),
        ("*****\nRead me first", "no pattern was found"),
        ("! only a comment", "no pattern was found"),
        ("<!DOCTYPE html>\n<pre>x = 1, y = 1\no!</pre>", "line 1: this is a web page"),
        ("local g = golly()\ng.putcells(g.parse([[\nbo$2bo$3o!\n]]))", "line 1: this is a Golly script"),
        ("\x01\x02\x03", "this is binary data"),
        ("#C\nx = 1, y = 1, rule = B39/S23\no!", "line 2: rule \"B39/S23\""),
        ("x = 1, y = 1, rule = B3 / S29\no!", "line 1: rule \"B3 / S29\""),
        ("x = 3, y = 3\n", "line 1: no cells follow the header"),
        ("x = 3, y = 1\r\no$\r\nACA!", "line 3: state 3 is too high"),
        ("x = 3, y = 1\n  2o?o!", "line 2: '?' in column 5"),
        ("x = 1, y = 1, rule = /2/256\nyX!", "line 2: state 264"),
        ("x = 1, y = 1\n99999999999999999999999o!", "line 2: a count reaches past"),
        ("x = 1, y = 1\n4611686018427387905bo!", "line 2: there are cells past the coordinate limit"),
        ("bo$2b?o$\n3o$2o!", "line 1: \"bo$2b?o$\" looks like damaged RLE"),
        ("#CXRLE Pos=4611686018427387905,0\no!", "line 1: the coordinate 4611686018427387905"),
        ("#CXRLE Pos=3\no!", "line 1: the position"),
        ("#CXRLE Gen=9223372036854775809\no!", "line 1: the generation"),
        ("!\n..O.?.\n.OO\n", "line 2: \"..O.?.\" looks like a damaged row"),
        ("!\n.OO\nsome words\n.OO\n", "line 3: expected a row"),
        ("#Life 1.06\n0 0\n1\n", "line 3: expected a cell's x and y"),
        ("#Life 1.05\n#P 1\n*\n", "line 2: #P needs two numbers"),
        ("[M2]\n*$\n4 2 0 0 0", "line 3: node 2 is not defined"),
        ("[M2]\n*$\n9 1 0 0 0", "line 3: node 1 has level 3"),
        ("[M2]\n*$\n4 1 0", "line 3: expected a leaf"),
        ("[M2]\n*********$", "line 2: a leaf has more than 8×8"),
        ("[M2]\n1 0 0 0 2", "line 2: state 2 is too high"),
        (&solid_macrocell(200), "line 199: the pattern has cells past the coordinate limit"),
        (
            "#MCell\n#GAME Weighted Life\n#RULE NW3,NN2\n#L A",
            "line 3: rule \"MCell Weighted Life NW3,NN2\": lifescope does not run",
        ),
        ("#MCell\n#BOARD big\n#L A", "line 2: the board"),
        (&format!("#C {}\no!", "a".repeat(33 << 20)), "no pattern starts within the limit of 32.0 MiB"),
        ("xs5_33", "line 1: the apgcode promises 5 cells but holds 4"),
        (&format!("#C {}\no!", "a".repeat(17 << 20)), "line 1: the comments pass the limit"),
    ] {
        let message = refusal(text);
        assert!(message.starts_with(&format!("sample: {expected}")), "{message}");
    }
}

#[test]
fn control_characters_do_not_reach_a_message() {
    let message = refusal("x = 1, y = 1, rule = \x1b[2J\x07\no!");
    assert!(message.contains("[2J") && !message.contains(char::is_control), "{message:?}");
}

#[test]
fn a_cancelled_load_says_so() {
    let progress = Progress::default();
    progress.cancel();
    assert!(read_bytes(GLIDER.as_bytes(), "", &ReadOptions::default(), &progress).unwrap_err().is_cancelled());
}

#[test]
fn an_oversized_file_is_refused_unread() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(limits::FILE_BYTES + 1).unwrap();
    assert!(Pattern::load(file.path()).unwrap_err().to_string().contains("larger than the limit of 2.0 GiB"));
}
