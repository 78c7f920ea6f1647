//! Steps whole bands under a rule that is made of circuits.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u64x4};

use super::bands::{Around, Vectors, Window, Writer, column, finish, four, stored};
use super::formula_kernel;
use super::job::{Job, Pass};
use super::tiles::{BANDS, Inside, Plane};
use crate::engine::program::{Registers, add_three, conway_for_pair};
use crate::engine::stages::{Lives, Stages};

/// Fills in the derived planes of a tile.
pub fn derive(stages: &Stages, tile: &mut [Plane]) {
    let Some(classify) = &stages.classify else { return };
    let (planes, derived) = tile.split_at_mut(stages.planes);
    Registers::with(|registers| {
        for band in 0..BANDS {
            planes.iter().zip(0..).for_each(|(plane, register)| registers[register][0] = plane.0[band]);
            dispatch!(stages.level, simd => classify.run::<_, 1>(simd, registers));
            derived.iter_mut().zip(&classify.outputs).for_each(|(plane, &output)| plane.0[band] = registers[output][0]);
        }
    });
}

pub fn run(stages: &Stages, pass: Pass, jobs: &mut [Job], to: &mut [Plane], first_slot: usize) {
    if stages.is_plain_life() {
        return dispatch!(stages.level, simd => life(simd, pass, jobs, to, first_slot));
    }
    if let Lives::Gathered(inputs, blocks) = &stages.lives {
        return formula_kernel::run(stages, (inputs, blocks.as_ref()), pass, jobs, to, first_slot);
    }
    Registers::with(|registers| {
        dispatch!(stages.level, simd => {
            for job in jobs {
                let tile = &mut to[(job.slot() as usize - first_slot) * stages.stored_planes()..];
                any_rule(simd, stages, pass, job, tile, registers);
            }
        })
    });
}

#[inline(always)]
fn any_rule<S: Simd>(simd: S, stages: &Stages, pass: Pass, job: &mut Job, to: &mut [Plane], registers: &mut Registers) {
    let stride = stages.stored_planes();
    let plane = |plane: usize| Around { simd, planes: &pass.from[plane..], slots: &job.around, stride };
    let own = &pass.from[job.slot() as usize * stride..][..stages.counted_plane()];
    let (counted, first_plane) = (plane(stages.counted_plane()), stages.lives.registers() as u8);
    let first = usize::from(job.bands.start);
    let bands = first..job.bands.end.into();
    counted.walk(
        bands.clone(),
        #[inline(always)]
        |band, window| {
            let place = (band - first) % BANDS;
            match &stages.lives {
                Lives::Gathered(..) => unreachable!("a formula has a kernel of its own"),
                Lives::Life => registers[0][place] = stored(next_in_life(window)),
                Lives::Counted => {
                    let counts = count(window);
                    (0..5)
                        .for_each(|digit| registers[digit as u8][place] = stored(four!(|index| counts[index][digit])));
                }
                Lives::LookedUp(lookup) => {
                    let [nw, w, sw] = column(
                        window,
                        #[inline(always)]
                        |row| row[0],
                    );
                    let [ne, e, se] = column(
                        window,
                        #[inline(always)]
                        |row| row[2],
                    );
                    for index in 0..4 {
                        let lives = lookup.lives([nw[index], ne[index]], [w[index], e[index]], [sw[index], se[index]]);
                        registers[0][place][index] = lives.to_array();
                    }
                }
            }
            own.iter()
                .zip(first_plane..)
                .for_each(|(plane, register)| registers[register][place] = plane.0[band % BANDS]);
        },
    );
    if let Some(boundaries) = stages.boundary_plane() {
        plane(boundaries).walk(
            bands.clone(),
            #[inline(always)]
            |band, window| {
                let [above, level, below] = column(
                    window,
                    #[inline(always)]
                    |[west, own, east]| west | own | east,
                );
                let beside = four!(|index| above[index] | level[index] | below[index]);
                registers[first_plane + own.len() as u8][(band - first) % BANDS] = stored(beside);
            },
        );
    }
    finish(simd, stages, pass, job, to, registers);
}

#[inline(always)]
fn life<S: Simd>(simd: S, pass: Pass, jobs: &mut [Job], to: &mut [Plane], first_slot: usize) {
    for job in jobs {
        let around = Around { simd, planes: pass.from, slots: &job.around, stride: 1 };
        let (plane, bands) = (&mut to[job.slot() as usize - first_slot], job.bands.start.into()..job.bands.end.into());
        if pass.finds_changes || job.inside != Inside::WHOLE {
            let mut writer = Writer::new(simd, job.inside);
            around.walk(
                bands,
                #[inline(always)]
                |band, window| writer.write(plane, band, next_in_life(window)),
            );
            job.changes = writer.changes();
        } else {
            around.walk(
                bands,
                #[inline(always)]
                |band, window| plane.0[band % BANDS] = stored(next_in_life(window)),
            );
        }
    }
}

#[inline(always)]
fn next_in_life<S: Simd>(window: Window<S>) -> Vectors<S> {
    let [[ones_above, ones, ones_below], [twos_above, twos, twos_below]] = row_sums(window);
    let cells = four!(|index| window[index + 1][1]);
    let [first, second] = conway_for_pair(
        [(ones_above[0], twos_above[0]), (ones[0], twos[0]), (ones[1], twos[1]), (ones_below[1], twos_below[1])],
        [cells[0], cells[1]],
    );
    let [third, fourth] = conway_for_pair(
        [(ones_above[2], twos_above[2]), (ones[2], twos[2]), (ones[3], twos[3]), (ones_below[3], twos_below[3])],
        [cells[2], cells[3]],
    );
    [first, second, third, fourth]
}

/// The ones and the twos of each cell and the two beside it.
#[inline(always)]
fn row_sums<S: Simd>(window: Window<S>) -> [[Vectors<S>; 3]; 2] {
    let ones = column(
        window,
        #[inline(always)]
        |[west, own, east]| add_three(west, east, own).0,
    );
    let twos = column(
        window,
        #[inline(always)]
        |[west, own, east]| add_three(west, east, own).1,
    );
    [ones, twos]
}

/// For each vector: the number of neighbours, as digits worth 1, 2, 2 and 4, and then the cell.
#[inline(always)]
fn count<S: Simd>(window: Window<S>) -> [[u64x4<S>; 5]; 4] {
    let [[ones_above, _, ones_below], [twos_above, _, twos_below]] = row_sums(window);
    four!(|index| {
        let [west, alive, east] = window[index + 1];
        let (ones, twos) = add_three(ones_above[index], ones_below[index], west ^ east);
        let (other_twos, fours) = add_three(twos_above[index], twos_below[index], west & east);
        [ones, twos, other_twos, fours, alive]
    })
}

/// The cells of some bands that are set in a plane, or have a neighbour that is.
#[inline(always)]
pub fn beside_any<S: Simd>(simd: S, planes: &[Plane], stride: usize, job: &Job, has_corners: bool, near: &mut Plane) {
    let corners = if has_corners { !0 } else { 0 };
    Around { simd, planes, slots: &job.around, stride }.walk(
        job.bands.start.into()..job.bands.end.into(),
        #[inline(always)]
        |band, window| {
            let [above, _, below] = column(
                window,
                #[inline(always)]
                |[west, own, east]| (west | east) & corners | own,
            );
            near.0[band % BANDS] = stored(four!(|index| {
                let [west, own, east] = window[index + 1];
                above[index] | below[index] | west | own | east
            }));
        },
    );
}
