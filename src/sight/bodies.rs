//! Drops the rays that bodies block.
//!
//! In a crowd, the nearest bodies stop most rays. So the ball inside each of those casts its shadow first, which is
//! cheap, ring by ring. Only the rays that are left go down the bodies' tree to the full test.

use glam::Vec3;

use super::Subjects;
use super::rays::{BLOCKED, Rays, Span};
use super::subjects::{Capsules, upright};
use crate::base::{Axis, Scratch};
use crate::index::{BATCH, Query, Walk, split};
use crate::input::{Observer, Targets};
use crate::lanes::{Lanes, ROW, Vector, make_room, ones};
use crate::scene::Tracer;

/// More than the error of a gap between a ray and a spine, as a share of the sizes involved.
const ERROR: f32 = 2e-6;

/// About how many bodies the first ring should hold.
const FIRST_RING: f32 = 8.0;

/// So few rays cost less to trace than to shade by another ring.
const FEW_RAYS: usize = 24;

/// What a frame knows of its bodies.
pub(super) struct Crowd<'a> {
    pub subjects: &'a Subjects,
    pub targets: &'a Targets<'a>,
    pub up: Axis,
}

#[derive(Debug, Default)]
pub(super) struct Bodies {
    tracer: Tracer,
    balls: Balls,
}

impl Bodies {
    pub fn occlude<L: Lanes>(&mut self, crowd: &Crowd, observer: &Observer, rays: &mut Rays) {
        L::enter(
            #[inline(always)]
            || {
                // No later stage reads the offsets, so they can be turned upright like the capsules.
                match crowd.up {
                    Axis::X => rays.offsets.rotate_left(1),
                    Axis::Y => rays.offsets.swap(1, 2),
                    Axis::Z => (),
                }
                let (eye, span) = (upright(crowd.up, observer.cone.eye.into()), rays.begin::<L>());

                // There are about as many bodies as rays.
                let mut ring = [0.0, span.longest * (FIRST_RING / rays.len as f32).sqrt()];
                while rays.len > FEW_RAYS && ring[0] < span.longest {
                    let before = rays.len;
                    self.balls.gather::<L>(crowd.subjects, observer.identity, eye, &span, ring, &mut self.tracer.walk);
                    self.balls.shade::<L>(crowd.targets, rays);
                    rays.drop_blocked::<L>();
                    ring = [ring[1], 2.0 * ring[1]];
                    if rays.len > before - before / 8 && self.balls.len > ROW {
                        break;
                    }
                }
                self.trace::<L>(crowd, observer, eye, span.longest, rays);
                rays.drop_blocked::<L>();
            },
        );
    }

    #[inline(always)]
    fn trace<L: Lanes>(&mut self, crowd: &Crowd, observer: &Observer, eye: Vec3, longest: f32, rays: &mut Rays) {
        let (Crowd { subjects, targets, up }, Tracer { segments, walk }) = (crowd, &mut self.tracer);
        for first in (0..rays.len).step_by(BATCH) {
            let count = (rays.len - first).min(BATCH);
            rays.aim::<L>(first, count, eye, segments);
            let rays = rays.columns(first + count);
            let (met, len) = subjects.bodies.tree.walk::<L>(segments, count, usize::MAX, walk).unwrap_or_default();
            for (ray, block) in met[..len].iter().map(|&entry| split(entry)) {
                let (ray, capsules) = (first + ray, &subjects.capsules[block]);
                let (point, offset) = (rays.points[ray], rays.offset(ray));
                for at in L::steps(ROW) {
                    let owners = L::load_ints(&capsules.owner[at..]);
                    let others = owners.differs(L::splat_int(observer.identity))
                        & owners.differs(L::splat_int(targets.owner(point)));
                    let (maybe, surely) = cuts::<L>(capsules, at, eye, offset, longest);
                    let (maybe, surely) = (L::bits(maybe & others), L::bits(surely & others));
                    let mut blocked = surely != 0;
                    if maybe != surely {
                        let (from, to) = (observer.cone.eye, subjects.cloud.positions[point as usize]);
                        blocked = ones(maybe)
                            .any(|lane| targets.body(capsules.owner[at + lane]).depth(*up, from, to).is_some());
                    }
                    rays.depths[ray] = std::hint::select_unpredictable(blocked, BLOCKED, rays.depths[ray]);
                }
            }
        }
    }
}

/// [`Body::depth`](crate::rules::Body::depth) in lanes: which of the capsules from `at` on a ray may cut, and which it
/// surely does.
#[inline(always)]
fn cuts<L: Lanes>(capsules: &Capsules, at: usize, eye: Vec3, offset: Vec3, longest: f32) -> (L::Mask, L::Mask) {
    let (center, ray) = (Vector::<L>::load(&capsules.position, at) - Vector::splat(eye), Vector::<L>::splat(offset));
    let (below, above) = (L::load(&capsules.spine[0][at..]), L::load(&capsules.spine[1][at..]));
    let (low, high, radius) = (center.z + below, center.z + above, L::load(&capsules.radius[at..]));
    let (in_plan, whole) = (offset.truncate().length_squared(), offset.length_squared());

    let toward = center.x.mul_add(ray.x, center.y * ray.y);
    let height = (toward * L::splat(offset.z / in_plan.max(1e-28))).clamp(low, high);
    let along =
        (height.mul_add(ray.z, toward) * L::splat(whole.max(1e-28).recip())).clamp(L::splat(0.0), L::splat(1.0));
    let nearest = ray.scale(along);
    let gap = Vector { z: nearest.z.clamp(low, high), ..center } - nearest;

    let error = (below.abs() + above.abs() + radius + L::splat(longest)).mul_add(L::splat(ERROR), L::splat(1e-13));
    let (gap, inner, outer) = (gap.dot(gap), radius - error, radius + error);
    // A ray of no length is never blocked, which is left to the scalar rule.
    (gap.le(outer * outer), gap.lt(inner * inner.abs()) & L::splat(0.0).lt(L::splat(whole)))
}

/// Balls that lie inside bodies, relative to the eye.
#[derive(Debug, Default)]
struct Balls {
    len: usize,
    centers: [Scratch<f32>; 3],
    /// The distance to the centre, and the length of the tangents: both rounded up.
    distances: Scratch<f32>,
    tangents: Scratch<f32>,
    owners: Scratch<u32>,
}

impl Balls {
    /// The ball nearest to eye level in each body that stands between these two distances, and among the rays.
    #[inline(always)]
    fn gather<L: Lanes>(
        &mut self,
        subjects: &Subjects,
        identity: u32,
        eye: Vec3,
        span: &Span,
        ring: [f32; 2],
        walk: &mut Walk,
    ) {
        let (min, max) =
            ((span.center - span.half).max(Vec3::splat(-ring[1])), (span.center + span.half).min(Vec3::splat(ring[1])));
        let (middle, half) = ((min + max) * 0.5, (max - min) * 0.5);
        let blocks = subjects.bodies.tree.overlapping::<L>(&Query::new(eye + middle, half), walk);
        let Self { centers: [x, y, z], distances, tangents, owners, .. } = self;
        for column in [&mut *x, y, z, distances, tangents] {
            make_room(column, blocks.len() * ROW);
        }
        make_room(owners, blocks.len() * ROW);

        let (zero, mut len) = (L::splat(0.0), 0);
        for capsules in blocks.iter().map(|&block| &subjects.capsules[block as usize]) {
            for at in L::steps(ROW) {
                let position = Vector::<L>::load(&capsules.position, at) - Vector::splat(eye);
                let (below, above) = (L::load(&capsules.spine[0][at..]), L::load(&capsules.spine[1][at..]));
                let center = Vector { z: zero.clamp(position.z + below, position.z + above), ..position };
                let error = (position.z.abs() + below.abs() + above.abs()) * L::splat(ERROR);
                let (radius, squared) = ((L::load(&capsules.radius[at..]) - error).max(zero), center.dot(center));

                let (apart, owner) = ((center - Vector::splat(middle)).abs(), L::load_ints(&capsules.owner[at..]));
                let among = (apart.x - L::splat(half.x)).max(apart.y - L::splat(half.y)).lt(radius);
                let in_ring = L::splat(ring[0] * ring[0] + 1e-20).le(squared) & squared.lt(L::splat(ring[1] * ring[1]));
                let kept = L::bits(among & in_ring & owner.differs(L::splat_int(identity)));

                let padded = squared * L::splat(1.0 + 1e-5);
                center.x.pack(kept, &mut x[len..]);
                center.y.pack(kept, &mut y[len..]);
                center.z.pack(kept, &mut z[len..]);
                padded.pack(kept, &mut distances[len..]);
                radius.neg_mul_add(radius, padded).pack(kept, &mut tangents[len..]);
                len += owner.append_ints(kept, &mut owners[len..]);
            }
        }
        for at in L::steps(len) {
            L::load(&tangents[at..]).max(zero).sqrt().store(&mut tangents[at..]);
        }
        self.len = len;
    }

    /// Marks the rays that surely pass through a ball.
    #[inline(always)]
    fn shade<L: Lanes>(&self, targets: &Targets, rays: &mut Rays) {
        let (len, count) = (self.len, rays.len);
        let [x, y, z] = &self.centers;
        let (x, y, z) = (&x[..len], &y[..len], &z[..len]);
        let (distances, tangents, owners) = (&self.distances[..len], &self.tangents[..len], &self.owners[..len]);
        let rays = rays.columns(count);
        for at in L::steps(count) {
            let (offset, mut ends) = (rays.load::<L>(at), L::load_ints(&rays.points[at..]));
            if targets.has_points() {
                ends = L::load_ints(&std::array::from_fn::<_, ROW, _>(|lane| {
                    targets.owner(rays.points[(at + lane).min(count - 1)])
                }));
            }
            let squared = offset.dot(offset);
            let (direction, mut depth) = (offset.scale(L::splat(1.0) / squared.sqrt()), L::load(&rays.depths[at..]));
            for ball in 0..len {
                let toward = L::splat(tangents[ball]).lt(direction.dot(Vector::splat([x[ball], y[ball], z[ball]])));
                let beyond = L::splat(distances[ball]).lt(squared) & ends.differs(L::splat_int(owners[ball]));
                depth = L::select(toward & beyond, L::splat(BLOCKED), depth);
            }
            depth.store(&mut rays.depths[at..]);
        }
    }
}
