//! The measurements that are written beside what is held, a ruler, and a spaceship under the pointer.

use lifescope_core::identify::Lane;
use lifescope_core::life::{Point, Rect};
use lifescope_core::progress::Progress;
use lifescope_core::session::StateId;
use lifescope_core::session::requests::Read;
use lifescope_core::text::grouped;

use super::Tab;
use crate::viewer::tasks::Kind;

/// The pointer is on a ship from this many points away, or from one cell.
const REACH: f64 = 6.0;
/// Cells this far from the pointer are read, to find a ship in.
const LARGEST_SHIP: u64 = 48;

/// Some lines of text, and the cells that they are about.
#[derive(Debug)]
pub struct Readout {
    pub area: Rect,
    pub text: String,
}

/// The cell under the pointer, and the two ends of the ruler.
type Places = [Option<Point>; 3];

#[derive(Default)]
pub struct Lanes {
    /// That of the ship at each of the places.
    found: [Option<Lane>; 3],
    /// What was last looked at, with the tip and the generation.
    asked: Option<(Places, Option<StateId>, u64)>,
}

impl Tab {
    /// One look is taken at a time, so that a quick pointer skips places instead of queueing them.
    pub(super) fn update_lanes(&mut self) {
        let (editor, status, zoom) = (&self.editor, self.simulation.status(), self.camera().zoom / self.camera.scale());
        let is_idle = !(editor.is_dragging() || editor.has_stamp() || editor.is_floating() || editor.tool().paints());
        let [tail, head] = editor.ruler().map_or([None; 2], |ends| ends.map(Some));
        let places = [self.pointer_cell().filter(|_| is_idle && zoom >= 1.0), tail, head];
        let wanted = Some((places, status.tip, status.generation));
        if status.is_moving() || places == [None; 3] {
            self.lanes = Lanes::default();
        } else if self.lanes.asked != wanted && !self.tasks.has(Kind::Lanes) {
            self.lanes.asked = wanted;
            self.find_lanes(places, (REACH / zoom).clamp(1.0, REACH) as u64);
        }
    }

    fn find_lanes(&mut self, places: Places, reach: u64) {
        let (progress, grid) = (Progress::default(), self.status().grid());
        let mut read = |cell: Point| {
            let area = Rect::spanning(cell, cell).grown(LARGEST_SHIP).intersection(&grid)?;
            Some((cell, self.simulation.submit(Read::new(area), &progress)))
        };
        let readings = places.map(|place| place.and_then(&mut read));
        let find = move |_: &_| {
            Ok(readings.map(|reading| reading.and_then(|(cell, read)| Lane::near(&read().ok()?.pattern, cell, reach))))
        };
        self.tasks.start_watched(progress, (Kind::Lanes, ""), find, |tab, _, found| {
            if tab.lanes.asked.is_some() {
                tab.lanes.found = found;
            }
        });
    }

    pub fn readouts(&self) -> Vec<Readout> {
        let [pointed_at, _, at_head] = &self.lanes.found;
        let ship = pointed_at.as_ref().filter(|lane| Some(*lane) != at_head.as_ref());
        let ship = ship.map(|lane| Readout { area: lane.area, text: describe(lane) });
        [self.readout_of_held(), self.readout_of_ruler(), self.readout_of_trace(), ship].into_iter().flatten().collect()
    }

    fn readout_of_held(&self) -> Option<Readout> {
        let placement = self.editor.placement(&self.camera, self.status())?;
        let corner = placement.to.top_left();
        let place = match self.editor.selection() {
            _ if !self.editor.has_stamp() => format!("Moved by {}", offset(placement.from.top_left(), corner)),
            Some(selection) => format!("{} from the selection", offset(selection.top_left(), corner)),
            None => format!("At {}, {}", signed(corner.x.into(), ""), signed(corner.y.into(), "")),
        };
        let text = match self.editor.phase() {
            0 => place,
            phase => format!("{place} · advanced by {}", grouped(&phase)),
        };
        Some(Readout { area: placement.to, text })
    }

    fn readout_of_ruler(&self) -> Option<Readout> {
        let [tail, head] = self.editor.ruler()?;
        let (area, [_, first, second]) = (Rect::spanning(tail, head), &self.lanes.found);
        let length = ((area.width() - 1) as f64).hypot((area.height() - 1) as f64);
        let (width, height) = (grouped(&area.width()), grouped(&area.height()));
        let mut lines = vec![format!("{} · {length:.1} long · spans {width} × {height}", offset(tail, head))];
        lines.extend([first, second].into_iter().flatten().map(describe));
        lines.dedup();
        if let Some((first, second)) = first.as_ref().zip(second.as_ref()).filter(|(first, second)| first != second) {
            let lanes =
                first.is_parallel_to(second).then(|| format!("lane {} · ", signed(second.number - first.number, "+")));
            lines.push(format!(
                "Difference: {}timing {}",
                lanes.unwrap_or_default(),
                generations(second.timing - first.timing, "+")
            ));
        }
        Some(Readout { area, text: lines.join("\n") })
    }

    fn readout_of_trace(&self) -> Option<Readout> {
        let trace = self.trace()?;
        let (count, verb) = trace.change(self.status())?;
        let noun = if count == 1_u8.into() { "cell" } else { "cells" };
        Some(Readout { area: trace.area()?, text: format!("{} {noun} {verb}", grouped(&count)) })
    }
}

fn describe(lane: &Lane) -> String {
    format!("{} · lane {} · timing {}", lane.title(), signed(lane.number, ""), generations(lane.timing, ""))
}

fn offset(from: Point, to: Point) -> String {
    let along = |from: i64, to: i64| signed(i128::from(to) - i128::from(from), "+");
    format!("{}, {}", along(from.x, to.x), along(from.y, to.y))
}

/// `plus` is written before a number above 0.
fn signed(number: i128, plus: &str) -> String {
    format!("{}{}", ["−", "", plus][(number.signum() + 1) as usize], grouped(&number.unsigned_abs()))
}

/// A ship that moves several cells in a period is level with the origin between two generations.
fn generations(count: f64, plus: &str) -> String {
    if count.fract() == 0.0 {
        signed(count as i128, plus)
    } else {
        format!("{count:+.2}").replace('-', "−").replace('+', plus)
    }
}
