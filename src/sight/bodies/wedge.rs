//! The space that some rays from one eye sweep: a sector in plan, between two heights.

use std::ops::Range;

use glam::{Vec2, Vec3};

use crate::index::{Node, Probe};
use crate::lanes::{Lanes, Vector};
use crate::sight::rays::Rays;
use crate::sight::subjects::BODY_ERROR;

/// In the capsules' frame: plan coordinates, then height.
pub(super) struct Wedge {
    pub eye: Vec3,
    /// The sector's middle, the sine and cosine of its half angle, and its radius.
    axis: Vec2,
    sin: f32,
    cos: f32,
    pub radius: f32,
    /// Over the eye.
    heights: [f32; 2],
    /// The error that the rays' length brings to the gap between a ray and a spine.
    pub error: f32,
}

impl Wedge {
    /// The wedge round these rays, which is narrowest if `axis` runs through their middle.
    #[inline(always)]
    pub fn around<L: Lanes>(eye: Vec3, axis: Vec2, rays: &mut Rays, range: Range<usize>) -> Self {
        let (axis, rays) = (axis.as_dvec2().normalize_or(glam::DVec2::X).as_vec2(), rays.columns(range.end));
        let (mut cos, [mut radius, mut low, mut high]) = (L::splat(1.0), [L::splat(0.0); 3]);
        for at in L::steps(range.len()) {
            let Vector { x, y, z } = rays.load::<L>(range.start + at);
            let run = x.mul_add(x, y * y).sqrt().max(L::splat(1e-15));
            cos = cos.min(x.mul_add(L::splat(axis.x), y * L::splat(axis.y)) / run);
            (radius, low, high) = (radius.max(run), low.min(z), high.max(z));
        }
        let (cos, radius, heights) =
            ((cos.lowest() - 1e-6).max(-1.0), radius.highest(), [low.lowest(), high.highest()]);
        let error = (radius + heights[1] - heights[0]) * BODY_ERROR + 1e-13;
        Self { eye, axis, sin: ((1.0 - cos) * (1.0 + cos)).sqrt(), cos, radius, heights, error }
    }

    /// The part of it within this share of its radius.
    #[inline(always)]
    pub fn shortened(self, share: f32) -> Self {
        Self { radius: self.radius * share, ..self }
    }

    /// How far it reaches from the eye along any axis.
    #[inline(always)]
    pub fn reach(&self) -> f32 {
        self.radius.max(-self.heights[0]).max(self.heights[1])
    }

    /// Which upright cylinders may reach into it. Their centres in plan and their heights are from the eye.
    #[inline(always)]
    pub fn touches<L: Lanes>(&self, [x, y]: [L; 2], radius: L, [low, high]: [L; 2]) -> u32 {
        let (axis_x, axis_y) = (L::splat(self.axis.x), L::splat(self.axis.y));
        let (along, across) = (x.mul_add(axis_x, y * axis_y), x.neg_mul_add(axis_y, y * axis_x).abs());
        let beside = along.neg_mul_add(L::splat(self.sin), across * L::splat(self.cos));
        // Behind a sector narrower than a half plane, the distance to its side is too low a bound.
        let behind = along * L::splat(if self.cos > 0.0 { -1.0 } else { 0.0 });
        let radius = radius.mul_add(L::splat(1.0 + BODY_ERROR), L::splat(self.error));
        let reach = radius + L::splat(self.radius);
        let in_plan = beside.max(behind).le(radius) & x.mul_add(x, y * y).le(reach * reach);
        let [lowest, highest] = [self.heights[0] - self.error, self.heights[1] + self.error];
        L::bits(in_plan & low.le(L::splat(highest)) & L::splat(lowest).le(high))
    }
}

impl Probe for Wedge {
    #[inline(always)]
    fn meets<L: Lanes>(&self, _: usize, _: usize, node: &Node, at: usize) -> u32 {
        let (center, half) =
            (Vector::<L>::load(&node.center, at) - Vector::splat(self.eye), Vector::<L>::load(&node.half, at));
        let radius = half.x.mul_add(half.x, half.y * half.y).sqrt();
        self.touches([center.x, center.y], radius, [center.z - half.z, center.z + half.z])
    }
}
