//! The broad phase of sight: the blocks of points that a group of observers can reach, and those each cone may touch.

use super::Subjects;
use super::cone::{FAR, Lens};
use crate::base::{Aabb, Scratch};
use crate::index::{Node, Probe, Query, Walk};
use crate::lanes::{Lanes, ROW, Row, Vector, make_room};
use crate::rules::{AT_EYE, Cone};

/// A row of blocks, each in its ball.
#[derive(Clone, Copy, Debug, Default)]
struct Balls {
    center: [Row; 3],
    radius: Row,
    /// The highest range factor in it, or 1 if that is more.
    factor: Row,
    block: Row<u32>,
}

/// All that a group can see: what is within its reach, and beyond it as far as range factors above 1 carry.
struct Reach<'a> {
    plain: Query,
    reach: f32,
    factors: &'a [Row],
}

impl Probe for Reach<'_> {
    #[inline(always)]
    fn meets<L: Lanes>(&self, _: usize, index: usize, node: &Node, at: usize) -> u32 {
        let Some(factors) = self.factors.get(index) else { return self.plain.overlaps::<L>(node, at, None) };
        let beyond = L::load(&factors[at..]).mul_add(L::splat(1.0 + 1e-6), L::splat(-1.0)) * L::splat(self.reach);
        self.plain.overlaps(node, at, Some(beyond))
    }
}

#[derive(Debug, Default)]
pub(super) struct Neighbourhood {
    balls: Scratch<Balls>,
    len: usize,
    /// The blocks that each of the group's cones may touch, one list after another.
    touched: Scratch<u32>,
    used: usize,
    walk: Walk,
}

impl Neighbourhood {
    /// Finds the blocks within reach of a group's eyes.
    #[inline(always)]
    pub fn gather<L: Lanes>(&mut self, subjects: &Subjects, eyes: Aabb, reach: f32) {
        let probe = Reach { plain: Query::near(eyes, reach), reach, factors: &subjects.node_factors };
        let blocks = subjects.points.tree.overlapping::<L>(&probe, &mut self.walk);
        (self.len, self.used) = (blocks.len(), 0);
        make_room(&mut self.touched, self.len * ROW);
        self.balls.resize(self.touched.len() / (ROW * ROW) + 1, Balls::default());
        for (blocks, balls) in blocks.chunks(ROW).zip(self.balls.iter_mut()) {
            for (lane, &block) in blocks.iter().enumerate() {
                let [x, y, z, radius] = subjects.points.balls[block as usize].to_array();
                (balls.center[0][lane], balls.center[1][lane], balls.center[2][lane]) = (x, y, z);
                (balls.radius[lane], balls.block[lane]) = (radius, block);
                balls.factor[lane] = subjects.block_factors.get(block as usize).copied().unwrap_or(1.0);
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
        // A distance too short to square comes out too long.
        let (proximity, reach) = (L::splat(cone.proximity + AT_EYE), L::splat(cone.range.clamp(AT_EYE, FAR)));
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
                let outside =
                    outside.min(distance - proximity).max(reach.neg_mul_add(L::load(&balls.factor[at..]), distance));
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
