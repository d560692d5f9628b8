//! A cheap first pass for bodies. In a crowd the nearest stop most rays, so the ball inside each of them casts its
//! shadow, ring by ring, on the rays that end beyond its ring. It only ever finds rays that are surely blocked.

use glam::Vec3;

use super::Subjects;
use super::rays::{Rays, Span};
use super::subjects::BODY_ERROR;
use crate::base::Scratch;
use crate::index::{BoxTree, Query, Walk};
use crate::lanes::{Lanes, ROW, Vector, make_room};

/// About how many bodies the first ring should hold, and how much wider each ring is than the last.
const FIRST_RING: f32 = 6.0;
const GROWTH: f32 = 1.8;

/// So few rays cost less to test in full than to shade by another ring.
const FEW_RAYS: usize = ROW;

/// The observer, in the capsules' frame: plan coordinates, then height.
pub(super) struct Viewpoint {
    pub eye: Vec3,
    pub identity: u32,
    pub span: Span,
}

impl Viewpoint {
    /// The error that the rays' length brings to the gap between a ray and a spine.
    #[inline(always)]
    pub fn error(&self) -> f32 {
        self.span.longest * BODY_ERROR + 1e-13
    }
}

#[derive(Debug, Default)]
pub(super) struct Rings {
    /// Each ball's centre, relative to the eye and divided by the length of its tangents. A direction whose dot
    /// product with that is above 1 passes through the ball.
    balls: [Scratch<f32>; 3],
    len: usize,
    walk: Walk,
}

impl Rings {
    /// Drops rays by the bodies of `nearby`.
    pub fn thin_out<L: Lanes>(&mut self, subjects: &Subjects, nearby: &BoxTree, from: &Viewpoint, rays: &mut Rays) {
        L::enter(
            #[inline(always)]
            || {
                // There are about as many bodies as rays.
                let mut ring = [0.0, from.span.longest * (FIRST_RING / rays.len as f32).sqrt()];
                while rays.len > FEW_RAYS && ring[1] < from.span.longest {
                    let before = rays.len;
                    self.gather::<L>(subjects, nearby, from, ring);
                    // A ray that ends beyond this cannot lead to the owner of a body in the ring.
                    self.shade::<L>((ring[1] + subjects.point_spread) * 1.001, rays);
                    rays.drop_blocked::<L>(true);
                    ring = [ring[1], GROWTH * ring[1]];
                    if rays.len > before - before / 8 && self.len > ROW {
                        break;
                    }
                }
            },
        );
    }

    /// The ball nearest to eye level in each body that stands between these two distances, and among the rays.
    #[inline(always)]
    fn gather<L: Lanes>(&mut self, subjects: &Subjects, nearby: &BoxTree, from: &Viewpoint, [inner, outer]: [f32; 2]) {
        let (min, max) = (
            (from.span.center - from.span.half).max(Vec3::splat(-outer)),
            (from.span.center + from.span.half).min(Vec3::splat(outer)),
        );
        let (middle, half) = ((min + max) * 0.5, (max - min) * 0.5);
        let blocks = nearby.overlapping::<L>(&Query::new(from.eye + middle, half), &mut self.walk);
        self.balls.iter_mut().for_each(|column| make_room(column, blocks.len() * ROW));
        let ([x, y, z], room) = (&mut self.balls, (blocks.len() + 1) * ROW);
        let (x, y, z) = (&mut x[..room], &mut y[..room], &mut z[..room]);

        let (zero, mut len) = (L::splat(0.0), 0);
        for capsules in blocks.iter().map(|&block| &subjects.capsules[block as usize]) {
            for at in L::steps(ROW) {
                let position = Vector::<L>::load(&capsules.position, at) - Vector::splat(from.eye);
                let (below, above) = (L::load(&capsules.spine[0][at..]), L::load(&capsules.spine[1][at..]));
                let center = Vector { z: zero.clamp(position.z + below, position.z + above), ..position };
                let (radius, squared) = (L::load(&capsules.inner_radius[at..]), center.dot(center));

                let apart = (center - Vector::splat(middle)).abs();
                let among = (apart.x - L::splat(half.x)).max(apart.y - L::splat(half.y)).lt(radius);
                let in_ring = L::splat(inner * inner + 1e-20).le(squared) & squared.lt(L::splat(outer * outer));
                let others = L::load_ints(&capsules.owner[at..]).differs(L::splat_int(from.identity));
                let kept = L::bits(among & in_ring & others);

                // The tangent is rounded up by more than any error here or in a direction. If the eye is in the ball,
                // every ray is blocked, so any value will do.
                let tangent = radius.neg_mul_add(radius, squared * L::splat(1.0 + 1e-5)).max(squared * L::splat(1e-5));
                let ball = center.scale(L::splat(1.0) / tangent.sqrt());
                ball.x.pack(kept, &mut x[len..len + L::WIDTH]);
                ball.y.pack(kept, &mut y[len..len + L::WIDTH]);
                ball.z.pack(kept, &mut z[len..len + L::WIDTH]);
                len += kept.count_ones() as usize;
            }
        }
        // Balls that hide nothing fill the last four.
        [x, y, z].into_iter().for_each(|column| column[len..len + 4].fill(0.0));
        self.len = len;
    }

    /// Marks the rays that pass through a ball and end beyond this distance in plan.
    #[inline(always)]
    fn shade<L: Lanes>(&self, beyond: f32, rays: &mut Rays) {
        let (count, len) = (rays.len, self.len.next_multiple_of(4));
        let [x, y, z] = &self.balls;
        let ([x, y, z], rays) = ([x, y, z].map(|column| column[..len].as_chunks::<4>().0), rays.columns(count));
        for at in L::steps(count) {
            let (ray, mut deepest) = (rays.load::<L>(at), [L::splat(0.0); 4]);
            for ((x, y), z) in x.iter().zip(y).zip(z) {
                for ball in 0..4 {
                    deepest[ball] = deepest[ball].max(ray.dot(Vector::splat([x[ball], y[ball], z[ball]])));
                }
            }
            let (deepest, in_plan) =
                (deepest[0].max(deepest[1]).max(deepest[2].max(deepest[3])), ray.x.mul_add(ray.x, ray.y * ray.y));
            let blocked = ray.z.mul_add(ray.z, in_plan).lt(deepest * deepest) & L::splat(beyond * beyond).lt(in_plan);
            rays.blocked[at / ROW].add(at % ROW, 0, L::bits(blocked));
        }
    }
}
