//! The capsule kernel: which of a row of bodies a ray cuts.

use super::nearby::Standing;
use crate::index::BATCH;
use crate::input::Targets;
use crate::lanes::{Lanes, ROW, Vector};
use crate::sight::rays::{Marks, Rays};

/// Up to [`BATCH`] rays, in the terms of the test.
#[derive(Debug)]
pub(super) struct Batch {
    len: usize,
    offsets: [[f32; BATCH]; 3],
    /// The rise over the square of the length in plan, and one over the square of the length.
    slopes: [f32; BATCH],
    inverses: [f32; BATCH],
    /// The direction and the length in plan.
    bearings: [[f32; BATCH]; 2],
    runs: [f32; BATCH],
    /// The targets that they lead to.
    owners: [u32; BATCH],
}

impl Default for Batch {
    fn default() -> Self {
        let zeros = [0.0; BATCH];
        Self {
            len: 0,
            offsets: [zeros; 3],
            slopes: zeros,
            inverses: zeros,
            bearings: [zeros; 2],
            runs: zeros,
            owners: [0; BATCH],
        }
    }
}

impl Batch {
    /// Takes `count` rays from `first` on.
    #[inline(always)]
    pub fn load<L: Lanes>(&mut self, targets: &Targets, rays: &mut Rays, first: usize, count: usize) {
        let (rays, tiny) = (rays.columns(first + count), L::splat(1e-28));
        for at in L::steps(count) {
            let Vector { x, y, z } = rays.load::<L>(first + at);
            let in_plan = x.mul_add(x, y * y);
            let run = in_plan.sqrt().max(L::splat(1e-15));
            (z / in_plan.max(tiny)).store(&mut self.slopes[at..]);
            (L::splat(1.0) / z.mul_add(z, in_plan).max(tiny)).store(&mut self.inverses[at..]);
            run.store(&mut self.runs[at..]);
            (x / run).store(&mut self.bearings[0][at..]);
            (y / run).store(&mut self.bearings[1][at..]);
            x.store(&mut self.offsets[0][at..]);
            y.store(&mut self.offsets[1][at..]);
            z.store(&mut self.offsets[2][at..]);
        }
        self.len = count;
        for (owner, &point) in self.owners.iter_mut().zip(&rays.points[first..first + count]) {
            *owner = targets.owner(point);
        }
    }

    /// A bit for each ray that may pass over one of these bodies in plan. Most do not, and this costs a fraction of the
    /// full test.
    #[inline(always)]
    pub fn passing_over<L: Lanes>(&self, bodies: &Standing) -> u64 {
        let mut passing = 0;
        for ray in (0..self.len.min(BATCH)).rev() {
            let (x, y, mut over) = (L::splat(self.bearings[0][ray]), L::splat(self.bearings[1][ray]), 0);
            for at in L::steps(ROW) {
                let along = L::load(&bodies.plan[0][at..]).mul_add(x, L::load(&bodies.plan[1][at..]) * y);
                let reached = L::load(&bodies.nearest[at..]).le(L::splat(self.runs[ray]));
                over |= L::bits(L::load(&bodies.tangent[at..]).le(along) & reached & self.others::<L>(ray, bodies, at));
            }
            passing = 2 * passing + u64::from(over != 0);
        }
        passing
    }

    /// The bodies that are not that of a ray's target.
    #[inline(always)]
    fn others<L: Lanes>(&self, ray: usize, bodies: &Standing, at: usize) -> L::Mask {
        L::load_ints(&bodies.owner[at..]).differs(L::splat_int(self.owners[ray]))
    }

    /// [`Body::depth`](crate::rules::Body::depth) in lanes.
    #[inline(always)]
    pub fn cuts<L: Lanes>(&self, ray: usize, bodies: &Standing) -> Marks {
        let [x, y, z] = &self.offsets;
        let (offset, mut cuts) = (Vector::<L>::splat([x[ray], y[ray], z[ray]]), Marks::default());
        for at in L::steps(ROW) {
            let (x, y) = (L::load(&bodies.plan[0][at..]), L::load(&bodies.plan[1][at..]));
            let (low, high) = (L::load(&bodies.spine[0][at..]), L::load(&bodies.spine[1][at..]));
            let toward = x.mul_add(offset.x, y * offset.y);
            let height = (toward * L::splat(self.slopes[ray])).clamp(low, high);
            let along =
                (height.mul_add(offset.z, toward) * L::splat(self.inverses[ray])).clamp(L::splat(0.0), L::splat(1.0));
            let z = along * offset.z;
            let gap = Vector {
                x: along.neg_mul_add(offset.x, x),
                y: along.neg_mul_add(offset.y, y),
                z: z.clamp(low, high) - z,
            };
            let (gap, others) = (gap.dot(gap), self.others::<L>(ray, bodies, at));
            let (outer, inner) = (L::load(&bodies.outer[at..]), L::load(&bodies.inner[at..]));
            cuts.add(at, L::bits(others & gap.le(outer)), L::bits(others & gap.lt(inner)));
        }
        // A ray of no length is never blocked, which is left to the scalar rule.
        Marks { surely: if self.inverses[ray] < 1e27 { cuts.surely } else { 0 }, ..cuts }
    }
}
