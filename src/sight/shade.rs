//! Occlusion by a few surfaces: each casts its shadow once, and whole rows of rays are tested against it.

use super::rays::Rays;
use crate::base::Scratch;
use crate::index::split;
use crate::lanes::{Lanes, ROW, Row, Vector, make_room};
use crate::scene::Obstacles;
use crate::scene::shadow::{DOUBT, Light, ShadowRows, Shadows};

/// From this many rows of rays on, it pays to pass over those whose box a shadow misses.
const MANY_ROWS: usize = 4;

#[derive(Debug, Default)]
pub(super) struct Shader {
    shadows: ShadowRows,
    /// The centres and half sizes of the boxes round the rays' ends, a row of rays in each lane.
    boxes: Scratch<[[Row; 3]; 2]>,
    /// The tests to run: where a row of rays starts, plus a shadow's lane.
    tests: Scratch<u32>,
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
                make_room(&mut self.tests, rows * ROW);
                let (rays, tests, boxes) = (rays.columns(rows * ROW), &mut self.tests[..], &self.boxes[..]);
                for at in L::steps(len) {
                    let records = L::gather(&obstacles.records, &entries[at..], |entry| split(entry).1);
                    let (shadows, casts) = Shadows::cast(&records, light);
                    let (casts, mut count) = (casts & L::filled(len - at), 0);
                    shadows.store(&mut self.shadows);
                    for row in 0..rows {
                        let mut reaching = casts;
                        if culls {
                            let ([center, half], lane) = (&boxes[row / ROW], row % ROW);
                            reaching &=
                                shadows.may_reach(Vector::splat_lane(center, lane), Vector::splat_lane(half, lane));
                        }
                        count += L::count_from(row * ROW).append_ints(reaching, &mut tests[count..count + L::WIDTH]);
                    }
                    for &test in &tests[..count] {
                        let (first, shadow) = (test as usize / ROW * ROW, self.shadows.splat::<L>(test as usize % ROW));
                        for at in L::steps(ROW) {
                            let depth = shadow.depth(rays.load(first + at));
                            let (maybe, surely) = (L::splat(-DOUBT).le(depth), L::splat(DOUBT).lt(depth));
                            rays.blocked[first / ROW].add(at, L::bits(maybe), L::bits(surely));
                        }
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
