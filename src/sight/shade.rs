//! Occlusion by a few surfaces: each casts its shadow once, and whole rows of rays are tested against it.

use super::rays::{Columns, Rays};
use crate::base::Scratch;
use crate::index::split;
use crate::lanes::{Lanes, ROW, Row, Vector, make_room, ones};
use crate::scene::Obstacles;
use crate::scene::shadow::{DOUBT, Light, ShadowRows, Shadows};

/// From this many rows of rays on, it pays to pass over those whose box a shadow misses.
const MANY_ROWS: usize = 2;

/// How many shadows are cast before the rays are tested.
const GROUP: usize = u64::BITS as usize;

#[derive(Debug, Default)]
pub(super) struct Shader {
    shadows: [ShadowRows; GROUP / ROW],
    /// The centres and half sizes of the boxes round the rays' ends, a row of rays in each lane.
    boxes: Scratch<[[Row; 3]; 2]>,
    /// For each row of rays, a bit for each of the group's shadows that may reach it.
    reaching: Scratch<u64>,
}

impl Shader {
    /// Marks the rays that the pieces of the first `len` entries block.
    pub fn shade<L: Lanes>(
        &mut self,
        obstacles: &Obstacles,
        entries: &[u32],
        len: usize,
        light: &Light,
        rays: &mut Rays,
    ) {
        L::enter(
            #[inline(always)]
            || {
                let rows = rays.len.div_ceil(ROW);
                let culls = rows >= MANY_ROWS && len > 2;
                if culls {
                    self.measure::<L>(rays, rows);
                }
                make_room(&mut self.reaching, rows);
                let (mut rays, reaching, boxes) =
                    (rays.columns(rows * ROW), &mut self.reaching[..rows], &self.boxes[..]);
                for first in (0..len).step_by(GROUP) {
                    for at in L::steps((len - first).min(GROUP)) {
                        let records = L::gather(&obstacles.records, &entries[first + at..], |entry| split(entry).1);
                        let (shadows, casts) = Shadows::cast(&records, light);
                        let casts = casts & L::filled(len - first - at);
                        shadows.store(&mut self.shadows[at / ROW], at % ROW);
                        for (row, reaching) in reaching.iter_mut().enumerate() {
                            let mut bits = casts;
                            if culls {
                                let ([center, half], lane) = (&boxes[row / ROW], row % ROW);
                                bits &=
                                    shadows.may_reach(Vector::splat_lane(center, lane), Vector::splat_lane(half, lane));
                            }
                            *reaching |= u64::from(bits) << at;
                        }
                    }
                    for (row, reaching) in reaching.iter_mut().enumerate() {
                        mark::<L>(&self.shadows, std::mem::take(reaching), &mut rays, row);
                    }
                }
            },
        );
    }

    /// Finds the box round each row of rays. The rays come block by block, so those boxes are small.
    #[inline(always)]
    fn measure<L: Lanes>(&mut self, rays: &mut Rays, rows: usize) {
        if self.boxes.len() * ROW < rows {
            self.boxes.resize(2 * rows.div_ceil(ROW), Default::default());
        }
        let rays = rays.columns(rows * ROW);
        for at in L::steps(rows) {
            let entries: [u32; ROW] = std::array::from_fn(|lane| (at + lane).min(rows - 1) as u32);
            let [center, half] = &mut self.boxes[at / ROW];
            for (axis, offsets) in rays.offsets.iter().enumerate() {
                let across = L::gather(offsets.as_chunks::<ROW>().0, &entries, |row| row as usize);
                let (mut min, mut max) = (across[0], across[0]);
                for offset in across {
                    (min, max) = (min.min(offset), max.max(offset));
                }
                ((min + max) * L::splat(0.5)).store(&mut center[axis][at % ROW..]);
                ((max - min) * L::splat(0.5)).store(&mut half[axis][at % ROW..]);
            }
        }
    }
}

/// Marks the rays of a row that lie in one of the shadows whose bit is set.
#[inline(always)]
fn mark<L: Lanes>(shadows: &[ShadowRows; GROUP / ROW], bits: u64, rays: &mut Columns, row: usize) {
    // A row is at most two steps. Their depths stay in registers, since going through memory would chain the tests.
    let mut deepest = [L::splat(f32::MIN); 2];
    for shadow in ones(bits) {
        let shadow = shadows[shadow / ROW].splat::<L>(shadow % ROW);
        for (at, deepest) in L::steps(ROW).zip(&mut deepest) {
            let depth = shadow.depth(rays.load(row * ROW + at));
            *deepest = L::select(deepest.lt(depth), depth, *deepest);
        }
    }
    for (at, depth) in L::steps(ROW).zip(deepest) {
        rays.blocked[row].add(at, L::bits(L::splat(-DOUBT).le(depth)), L::bits(L::splat(DOUBT).lt(depth)));
    }
}
