//! Drops the rays that bodies block: first by [`Rings`], and then by the full test against the blocks that they pass.

use super::Subjects;
use super::rays::{Marks, Rays};
use super::rings::{Rings, Viewpoint};
use super::subjects::{Capsules, upright};
use crate::base::{Axis, Scratch};
use crate::index::{BATCH, BoxTree, Query, split};
use crate::input::{Observer, Targets};
use crate::lanes::{Lanes, ROW, Vector, make_room, ones};
use crate::scene::Tracer;

/// Up to this many blocks, a plain list of them is quicker to search than the crowd's tree.
const FEW_BLOCKS: usize = 4 * ROW;

/// What a frame knows of its bodies.
pub(super) struct Crowd<'a> {
    pub subjects: &'a Subjects,
    pub targets: &'a Targets<'a>,
    pub up: Axis,
}

#[derive(Debug, Default)]
pub(super) struct Bodies {
    tracer: Tracer,
    shortlist: BoxTree,
    rings: Rings,
    /// For each ray and block tested, the bodies that it cuts.
    cuts: Scratch<Marks>,
}

impl Bodies {
    pub fn occlude<L: Lanes>(&mut self, crowd: &Crowd, observer: &Observer, rays: &mut Rays) {
        L::enter(
            #[inline(always)]
            || {
                let (Self { tracer: Tracer { segments, walk }, shortlist, rings, cuts }, subjects) =
                    (self, crowd.subjects);
                // No later stage reads the offsets, so they can be turned upright like the capsules.
                match crowd.up {
                    Axis::X => rays.offsets.rotate_left(1),
                    Axis::Y => rays.offsets.swap(1, 2),
                    Axis::Z => (),
                }
                let (eye, span) = (upright(crowd.up, observer.cone.eye.into()), rays.measure::<L>());
                let query = Query::new(eye + span.center, span.half);
                let from = Viewpoint { eye, identity: observer.identity, span };

                let mut nearby = &subjects.bodies.tree;
                if let Some((blocks, len)) = nearby.walk::<L>(&query, 1, FEW_BLOCKS, walk) {
                    subjects.bodies.shortlist(&blocks[..len], shortlist);
                    nearby = shortlist;
                }
                rings.thin_out::<L>(subjects, nearby, &from, rays);

                for first in (0..rays.len).step_by(BATCH) {
                    let count = (rays.len - first).min(BATCH);
                    rays.aim::<L>(first, count, eye, segments);
                    let (met, len) = nearby.walk::<L>(segments, count, usize::MAX, walk).unwrap_or_default();
                    let (batch, mut kept) = (Batch::new::<L>(crowd.targets, rays, first, count), 0);
                    for at in 0..len {
                        let (ray, block) = split(met[at]);
                        met[kept] = met[at];
                        kept += usize::from(batch.passes_over::<L>(ray, &subjects.capsules[block], &from));
                    }
                    make_room(cuts, kept);
                    let (met, cuts) = (&met[..kept], &mut cuts[..kept]);
                    for (&entry, cuts) in met.iter().zip(&mut *cuts) {
                        let (ray, block) = split(entry);
                        *cuts = batch.cuts::<L>(ray, &subjects.capsules[block], &from);
                    }
                    settle(crowd, observer, met, cuts, first, rays);
                }
                rays.drop_blocked::<L>(false);
            },
        );
    }
}

/// Marks the rays of a batch that cut a body. The scalar rule decides those in doubt.
#[inline(always)]
fn settle(crowd: &Crowd, observer: &Observer, met: &[u32], cuts: &[Marks], first: usize, rays: &mut Rays) {
    let (Crowd { subjects, targets, up }, mut blocked) = (crowd, 0_u64);
    for (&entry, cuts) in met.iter().zip(cuts) {
        let (ray, block) = split(entry);
        blocked |= u64::from(cuts.surely != 0) << ray;
        for lane in ones(cuts.doubts()) {
            let (body, point) = (targets.body(subjects.capsules[block].owner[lane]), rays.points()[first + ray]);
            blocked |=
                u64::from(body.depth(*up, observer.cone.eye, subjects.cloud.positions[point as usize]).is_some())
                    << ray;
        }
    }
    let count = (rays.len - first).min(BATCH);
    rays.columns(first + count).mark_batch(first, count, 0, blocked);
}

/// What the capsule test needs of each ray of a batch.
struct Batch {
    offsets: [[f32; BATCH]; 3],
    /// The rise over the square of the length in plan, and one over the square of the length.
    slopes: [f32; BATCH],
    inverses: [f32; BATCH],
    /// The length in plan.
    runs: [f32; BATCH],
    /// The targets that they lead to.
    owners: [u32; BATCH],
}

impl Batch {
    #[inline(always)]
    fn new<L: Lanes>(targets: &Targets, rays: &mut Rays, first: usize, count: usize) -> Self {
        let mut batch = Self {
            offsets: [[0.0; BATCH]; 3],
            slopes: [0.0; BATCH],
            inverses: [0.0; BATCH],
            runs: [0.0; BATCH],
            owners: [0; BATCH],
        };
        let (rays, tiny) = (rays.columns(first + count), L::splat(1e-28));
        for at in L::steps(count) {
            let Vector { x, y, z } = rays.load::<L>(first + at);
            let in_plan = x.mul_add(x, y * y);
            (z / in_plan.max(tiny)).store(&mut batch.slopes[at..]);
            (L::splat(1.0) / z.mul_add(z, in_plan).max(tiny)).store(&mut batch.inverses[at..]);
            (in_plan.sqrt() + L::splat(1e-15)).store(&mut batch.runs[at..]);
            x.store(&mut batch.offsets[0][at..]);
            y.store(&mut batch.offsets[1][at..]);
            z.store(&mut batch.offsets[2][at..]);
        }
        batch
            .owners
            .iter_mut()
            .zip(&rays.points[first..first + count])
            .for_each(|(owner, &point)| *owner = targets.owner(point));
        batch
    }

    /// Whether a ray may pass over any of the capsules in plan. Most do not, and this costs a third of the full test.
    #[inline(always)]
    fn passes_over<L: Lanes>(&self, ray: usize, capsules: &Capsules, from: &Viewpoint) -> bool {
        let ([x, y, _], run) = (&self.offsets, L::splat(self.runs[ray]));
        let (x, y, half) = (L::splat(x[ray]), L::splat(y[ray]), run * run * L::splat(0.5));
        let mut over = 0;
        for at in L::steps(ROW) {
            let center = Vector::<L>::load(&capsules.position, at) - Vector::splat(from.eye);
            let reach = (L::load(&capsules.outer_radius[at..]) + L::splat(from.error())) * run;
            let across = center.x.neg_mul_add(y, center.y * x).abs();
            let along = center.x.neg_mul_add(x, center.y.neg_mul_add(y, half)).abs();
            over |= L::bits(across.le(reach) & along.le(half + reach) & self.others::<L>(ray, capsules, at, from));
        }
        over != 0
    }

    /// The capsules that belong to neither end of a ray.
    #[inline(always)]
    fn others<L: Lanes>(&self, ray: usize, capsules: &Capsules, at: usize, from: &Viewpoint) -> L::Mask {
        let owners = L::load_ints(&capsules.owner[at..]);
        owners.differs(L::splat_int(from.identity)) & owners.differs(L::splat_int(self.owners[ray]))
    }

    /// [`Body::depth`](crate::rules::Body::depth) in lanes: the capsules that a ray cuts.
    #[inline(always)]
    fn cuts<L: Lanes>(&self, ray: usize, capsules: &Capsules, from: &Viewpoint) -> Marks {
        let [x, y, z] = &self.offsets;
        let (offset, error) = (Vector::<L>::splat([x[ray], y[ray], z[ray]]), L::splat(from.error()));
        let mut cuts = Marks::default();
        for at in L::steps(ROW) {
            let center = Vector::<L>::load(&capsules.position, at) - Vector::splat(from.eye);
            let (low, high) =
                (center.z + L::load(&capsules.spine[0][at..]), center.z + L::load(&capsules.spine[1][at..]));
            let toward = center.x.mul_add(offset.x, center.y * offset.y);
            let height = (toward * L::splat(self.slopes[ray])).clamp(low, high);
            let along =
                (height.mul_add(offset.z, toward) * L::splat(self.inverses[ray])).clamp(L::splat(0.0), L::splat(1.0));
            let (x, y, z) =
                (along.neg_mul_add(offset.x, center.x), along.neg_mul_add(offset.y, center.y), along * offset.z);
            let gap = Vector { x, y, z: z.clamp(low, high) - z };
            let (gap, others) = (gap.dot(gap), self.others::<L>(ray, capsules, at, from));

            let (outer, inner) =
                (L::load(&capsules.outer_radius[at..]) + error, L::load(&capsules.inner_radius[at..]) - error);
            cuts.add(at, L::bits(others & gap.le(outer * outer)), L::bits(others & gap.lt(inner * inner.abs())));
        }
        // A ray of no length is never blocked, which is left to the scalar rule.
        Marks { surely: if self.inverses[ray] < 1e27 { cuts.surely } else { 0 }, ..cuts }
    }
}
