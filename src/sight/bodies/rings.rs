//! A cheap first pass for bodies. In a crowd the nearest stop most rays, so the ball inside each of them casts its
//! shadow, ring by ring, on the rays that end beyond its ring. It only ever finds rays that are surely blocked.

use super::nearby::Standing;
use crate::base::Scratch;
use crate::lanes::{Lanes, ROW, Vector, make_room};
use crate::sight::rays::Rays;

/// About how many bodies the first ring should hold, and how much wider each ring is than the last.
const FIRST_RING: f32 = 6.0;
const GROWTH: f32 = 1.6;

/// So few rays cost less to test in full than to shade by another ring.
const FEW_RAYS: usize = ROW;

#[derive(Debug, Default)]
pub(super) struct Rings {
    /// The [balls](Standing::ball) of one ring.
    balls: [Scratch<f32>; 3],
    len: usize,
}

impl Rings {
    /// Drops rays, which end within `radius` in plan, and at most `spread` from their targets' bodies.
    pub fn thin_out<L: Lanes>(&mut self, bodies: &[Standing], radius: f32, spread: f32, rays: &mut Rays) {
        L::enter(
            #[inline(always)]
            || {
                let mut ring = [0.0, radius * (FIRST_RING / (bodies.len() * ROW) as f32).sqrt()];
                while rays.len > FEW_RAYS && ring[1] < radius {
                    let before = rays.len;
                    self.gather::<L>(bodies, ring);
                    // A ray that ends beyond this cannot lead to the owner of a body in the ring.
                    self.shade::<L>((ring[1] + spread) * 1.001, rays);
                    rays.drop_blocked::<L>(true);
                    ring = [ring[1], GROWTH * ring[1]];
                    // Thin or short bodies stop few rays, and the next ring would cost more still.
                    if rays.len > before - before / 8 && self.len > ROW {
                        break;
                    }
                }
            },
        );
    }

    /// Packs the balls between these two distances.
    #[inline(always)]
    fn gather<L: Lanes>(&mut self, bodies: &[Standing], [inner, outer]: [f32; 2]) {
        self.balls.iter_mut().for_each(|column| make_room(column, bodies.len() * ROW));
        let ([x, y, z], room) = (&mut self.balls, (bodies.len() + 1) * ROW);
        let (x, y, z, mut len) = (&mut x[..room], &mut y[..room], &mut z[..room], 0);
        for bodies in bodies {
            for at in L::steps(ROW) {
                let (ball, squared) = (Vector::<L>::load(&bodies.ball, at), L::load(&bodies.ball_distance[at..]));
                let kept = L::bits(L::splat(inner * inner + 1e-20).le(squared) & squared.lt(L::splat(outer * outer)));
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
