//! The occlusion kernel: the shadow that a surface casts from an eye, as four planes.
//!
//! This is [`Surface::crossing`](crate::rules::Surface::crossing) in lanes, with everything that depends on the eye
//! alone worked out once. Depths are in units of their own worst rounding error: above 1 a ray is surely blocked, below
//! -1 surely not, and in between the scalar rule decides.

use glam::Vec3;

use crate::lanes::{Lanes, Row, Vector};
use crate::rules::Facet;

/// Bounds on the relative error of the edge tests and of the plane test: 20 and 10 roundings.
const EDGE_ERROR: f32 = 10.0 * f32::EPSILON;
const PLANE_ERROR: f32 = 5.0 * f32::EPSILON;

/// A row of [`Facet`]s. Spare lanes are on no layer.
#[derive(Clone, Debug, Default)]
pub(crate) struct Facets {
    corner: [Row; 3],
    edges: [[Row; 3]; 2],
    normal: [Row; 3],
    tolerance: Row,
    thinness: Row,
    pub layers: Row<u32>,
}

impl Facets {
    pub fn set(&mut self, lane: usize, facet: &Facet, layers: u32) {
        for axis in 0..3 {
            self.corner[axis][lane] = facet.corner[axis] as f32;
            self.edges[0][axis][lane] = facet.edges[0][axis] as f32;
            self.edges[1][axis][lane] = facet.edges[1][axis] as f32;
            self.normal[axis][lane] = facet.normal[axis] as f32;
        }
        self.tolerance[lane] = facet.tolerance as f32;
        self.thinness[lane] = facet.thinness() as f32;
        self.layers[lane] = layers;
    }

    #[inline]
    pub fn copy_lane(&mut self, lane: usize, other: &Self, other_lane: usize) {
        for axis in 0..3 {
            self.corner[axis][lane] = other.corner[axis][other_lane];
            self.edges[0][axis][lane] = other.edges[0][axis][other_lane];
            self.edges[1][axis][lane] = other.edges[1][axis][other_lane];
            self.normal[axis][lane] = other.normal[axis][other_lane];
        }
        self.tolerance[lane] = other.tolerance[other_lane];
        self.thinness[lane] = other.thinness[other_lane];
        self.layers[lane] = other.layers[other_lane];
    }

    /// A bit for each of the facets from `at` on that is on a layer of the mask.
    #[inline(always)]
    pub fn on_layers<L: Lanes>(&self, at: usize, mask: u32) -> u32 {
        L::bits(L::load_ints(&self.layers[at..]).shares_bits(mask))
    }

    /// The shadows of the facets from `at` on, for rays no longer than `longest`.
    #[inline(always)]
    pub fn cast<L: Lanes>(&self, at: usize, eye: Vec3, longest: f32) -> Shadows<L> {
        let (zero, one, longest) = (L::splat(0.0), L::splat(1.0), L::splat(longest.max(1e-6)));
        let (normal, tolerance) = (Vector::<L>::load(&self.normal, at), L::load(&self.tolerance[at..]));
        let offset = Vector::load(&self.corner, at) - Vector::splat(eye);
        let (height, size) = (normal.dot(offset), offset.abs());

        let height_error = normal.abs().dot(size).mul_add(L::splat(PLANE_ERROR), tolerance * L::splat(PLANE_ERROR));
        let plane_error = longest.mul_add(L::splat(PLANE_ERROR), height_error);
        let magnified = (size.x + size.y + size.z).mul_add(L::load(&self.thinness[at..]), one);
        let edge_error = magnified * (longest * L::splat(EDGE_ERROR));

        // An eye that lies on the surface sees past it. Where that is in doubt, every ray is: all its depths are zero.
        let clearance = height.abs() - tolerance;
        let surely_off = height_error.lt(clearance);
        let surely_on = (clearance + height_error).lt(zero);
        let per_edge_error = L::select(surely_off, one / edge_error, zero).xor(height.sign_bit());
        let per_plane_error = L::select(surely_off, one / plane_error, zero);
        Shadows {
            sides: [
                Vector::load(&self.edges[1], at).cross(offset).scale(per_edge_error),
                offset.cross(Vector::load(&self.edges[0], at)).scale(per_edge_error),
            ],
            normal: normal.scale(per_edge_error),
            beyond_scale: edge_error * per_plane_error,
            beyond_start: L::select(surely_on, L::splat(f32::MAX), (height.abs() + tolerance) * per_plane_error),
        }
    }
}

/// A shadow in each lane.
#[derive(Clone, Copy)]
pub(crate) struct Shadows<L> {
    /// The planes through the eye and two edges. The normal less both is the plane through the third.
    sides: [Vector<L>; 2],
    normal: Vector<L>,
    /// Turn a ray's length along the normal into how far it ends beyond the surface.
    beyond_scale: L,
    beyond_start: L,
}

impl<L: Lanes> Shadows<L> {
    /// How deep in shadow a point at this offset from the eye is.
    #[inline(always)]
    pub fn depth(&self, ray: Vector<L>) -> L {
        let (u, v, whole) = (self.sides[0].dot(ray), self.sides[1].dot(ray), self.normal.dot(ray));
        let before = whole.neg_mul_add(self.beyond_scale, self.beyond_start);
        u.min(v).min((whole - u - v).min(before.xor(L::splat(-0.0))))
    }

    /// A bit for each shadow that may reach into the box of this centre and half size, relative to the eye.
    #[inline(always)]
    pub fn may_reach(&self, center: Vector<L>, half: Vector<L>) -> u32 {
        let third = self.normal - self.sides[0] - self.sides[1];
        let u = self.sides[0].dot(center) + self.sides[0].abs().dot(half);
        let v = self.sides[1].dot(center) + self.sides[1].abs().dot(half);
        let w = third.dot(center) + third.abs().dot(half);
        let beyond = (self.normal.dot(center) + self.normal.abs().dot(half)) * self.beyond_scale - self.beyond_start;
        // These sums round too, so they get a wider berth than a ray's.
        L::bits(L::splat(-4.0).le(u.min(v).min(w.min(beyond))))
    }

    #[inline(always)]
    pub fn store(&self, rows: &mut ShadowRows, at: usize) {
        self.sides[0].store(&mut rows.sides[0], at);
        self.sides[1].store(&mut rows.sides[1], at);
        self.normal.store(&mut rows.normal, at);
        self.beyond_scale.store(&mut rows.beyond_scale[at..]);
        self.beyond_start.store(&mut rows.beyond_start[at..]);
    }
}

/// A row of stored [`Shadows`].
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ShadowRows {
    sides: [[Row; 3]; 2],
    normal: [Row; 3],
    beyond_scale: Row,
    beyond_start: Row,
}

impl ShadowRows {
    /// One of the shadows, in every lane.
    #[inline(always)]
    pub fn splat<L: Lanes>(&self, lane: usize) -> Shadows<L> {
        Shadows {
            sides: [Vector::splat_lane(&self.sides[0], lane), Vector::splat_lane(&self.sides[1], lane)],
            normal: Vector::splat_lane(&self.normal, lane),
            beyond_scale: L::splat(self.beyond_scale[lane]),
            beyond_start: L::splat(self.beyond_start[lane]),
        }
    }
}
