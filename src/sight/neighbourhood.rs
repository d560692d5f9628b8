//! The broad phase of sight: the blocks of points that a group of observers can reach, and those each cone may touch.

use super::Subjects;
use super::cone::{FAR, Lens};
use crate::base::Aabb;
use crate::index::{Query, Walk};
use crate::lanes::{Lanes, ROW, Row, Vector, make_room};
use crate::rules::{AT_EYE, Cone};

/// A row of blocks, each in its ball.
#[derive(Clone, Copy, Debug, Default)]
struct Balls {
    center: [Row; 3],
    radius: Row,
    block: Row<u32>,
}

#[derive(Debug, Default)]
pub(super) struct Neighbourhood {
    balls: Vec<Balls>,
    len: usize,
    /// The blocks that each of the group's cones may touch, one list after another.
    touched: Vec<u32>,
    used: usize,
    walk: Walk,
}

impl Neighbourhood {
    /// Finds the blocks within reach of a group's eyes.
    #[inline(always)]
    pub fn gather<L: Lanes>(&mut self, subjects: &Subjects, eyes: Aabb, reach: f32) {
        let blocks = subjects.points.tree.overlapping::<L>(&Query::near(eyes, reach), &mut self.walk);
        (self.len, self.used) = (blocks.len(), 0);
        make_room(&mut self.touched, self.len * ROW);
        self.balls.resize(self.touched.len() / (ROW * ROW) + 1, Balls::default());
        for (blocks, balls) in blocks.chunks(ROW).zip(&mut self.balls) {
            for (lane, &block) in blocks.iter().enumerate() {
                let [x, y, z, radius] = subjects.points.balls[block as usize].to_array();
                (balls.center[0][lane], balls.center[1][lane], balls.center[2][lane]) = (x, y, z);
                (balls.radius[lane], balls.block[lane]) = (radius, block);
            }
        }
    }

    /// Lists the blocks whose ball one of the group's cones may touch, and returns where that list is.
    #[inline(always)]
    pub fn cull<L: Lanes>(&mut self, cone: &Cone, lens: &Lens) -> std::ops::Range<usize> {
        let (eye, forward) = (Vector::<L>::splat(cone.eye), Vector::<L>::splat(lens.forward));
        // Passing over blocks that are all at the eye keeps a crowd on one spot quick.
        let at_eye = if cone.needs_direction() { AT_EYE } else { 0.0 };
        let least = L::splat(0.99 * if cone.near >= AT_EYE { cone.near.min(FAR) } else { at_eye });
        let (sin, cos) = (L::splat(lens.sin), L::splat(lens.cos));
        // Behind a cone narrower than a half space, the distance to its side is too low a bound.
        let backwards = L::splat(if lens.cos > 0.0 { -1.0 } else { 0.0 });
        let (proximity, reach) = (L::splat(cone.proximity), L::splat(lens.reach));
        let (start, count, touched) = (self.used, self.len, &mut self.touched[self.used..]);
        let mut len = 0;
        for (row, balls) in self.balls[..count.div_ceil(ROW)].iter().enumerate() {
            for at in L::steps(ROW) {
                let offset = Vector::load(&balls.center, at) - eye;
                let (squared, along) = (offset.dot(offset), offset.dot(forward));
                let (distance, across) = (squared.sqrt(), along.neg_mul_add(along, squared).abs().sqrt());
                // The second root loses half its digits near the axis.
                let radius = distance.mul_add(L::splat(2e-3), L::load(&balls.radius[at..]));
                let outside = along.neg_mul_add(sin, across * cos).max(along * backwards);
                let outside = outside.min(distance - proximity).max(distance - reach);
                let kept = L::bits(outside.le(radius) & least.le(distance + radius));
                let kept = kept & L::filled(count.saturating_sub(row * ROW + at));
                len += L::load_ints(&balls.block[at..]).append_ints(kept, &mut touched[len..len + L::WIDTH]);
            }
        }
        self.used += len;
        start..self.used
    }

    #[inline(always)]
    pub fn touched(&self, list: std::ops::Range<usize>) -> &[u32] {
        &self.touched[list]
    }
}
