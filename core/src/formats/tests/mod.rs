mod bad_input;
mod containers;
mod reading;
mod writing;

use super::*;
use crate::life::reference::CellMap;
use crate::life::{Cells, Point};

fn read_with(bytes: impl AsRef<[u8]>, options: &ReadOptions) -> Result<Loaded, ReadError> {
    read_bytes(bytes.as_ref(), "sample", options, &Progress::default())
}

#[track_caller]
fn read(bytes: impl AsRef<[u8]>) -> Loaded {
    let shown = String::from_utf8_lossy(bytes.as_ref()).into_owned();
    read_with(bytes, &ReadOptions::default()).unwrap_or_else(|error| panic!("{error}, in {shown:?}"))
}

#[track_caller]
fn refusal(bytes: impl AsRef<[u8]>) -> String {
    let shown = crate::text::excerpt(&String::from_utf8_lossy(bytes.as_ref()), 200);
    read_with(bytes, &ReadOptions::default()).expect_err(&shown).to_string()
}

fn live(cells: &[(i64, i64)]) -> Cells {
    cells.iter().map(|&(x, y)| (Point::new(x, y), 1)).collect()
}

fn glider() -> Cells {
    live(&[(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)])
}

fn grid(pattern: &Pattern) -> CellMap {
    pattern.cells.iter().collect()
}

const GLIDER: &str = "#N Glider\nx = 3, y = 3, rule = B36/S23\nbo$2bo$\n3o!\n";
