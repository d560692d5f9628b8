//! The occlusion kernel: the shadow that a surface casts from an eye, as four planes.
//!
//! This is [`Surface::crossing`](crate::rules::Surface::crossing) in lanes, with everything that depends on the eye
//! alone worked out once. Depths are in units of their own worst rounding error: above 1 a ray is surely blocked, below
//! -1 surely not, and in between the scalar rule decides.

use glam::Vec3;

use crate::lanes::{Lanes, ROW, Row, Vector};
use crate::rules::Facet;

/// Bounds on the relative error of the edge tests and of the plane test: 20 and 10 roundings.
const EDGE_ERROR: f32 = 10.0 * f32::EPSILON;
const PLANE_ERROR: f32 = 5.0 * f32::EPSILON;

/// A depth above this is surely blocked, and one below its negative surely clear.
pub(crate) const DOUBT: f32 = 1.0;

/// A facet on one cache line, as [`Shadows::cast`] reads it.
pub(super) fn record(facet: &Facet, layers: u32) -> Row {
    let vectors = [facet.corner, facet.edges[0], facet.edges[1], facet.normal].map(|v| v.as_vec3().to_array());
    let mut record = Row::default();
    record[..12].copy_from_slice(vectors.as_flattened());
    record[12..15].copy_from_slice(&[facet.tolerance as f32, facet.thinness() as f32, f32::from_bits(layers)]);
    record
}

/// Where shadows are cast from.
#[derive(Clone, Copy)]
pub(crate) struct Light {
    pub eye: Vec3,
    /// The layers that cast shadows.
    pub mask: u32,
    /// The length of the longest ray that will be tested.
    pub longest: f32,
    /// How far the rays reach along each axis, either way.
    pub extent: Vec3,
}

/// A shadow in each lane.
#[derive(Clone, Copy)]
pub(crate) struct Shadows<L> {
    /// The planes through the eye and two edges. The normal less both is the plane through the third.
    sides: [Vector<L>; 2],
    normal: Vector<L>,
    /// Turn a ray's length along the normal into how far it ends beyond the surface.
    beyond_scale: L,
    beyond_offset: L,
}

impl<L: Lanes> Shadows<L> {
    /// The shadows of the facets whose [records](record) are in the lanes, and a bit for each that casts one.
    #[inline(always)]
    pub fn cast(fields: &[L; ROW], light: &Light) -> (Self, u32) {
        let [corner, first_edge, second_edge, normal] =
            [Vector::of(fields, 0), Vector::of(fields, 3), Vector::of(fields, 6), Vector::of(fields, 9)];
        let [tolerance, thinness, layers] = [fields[12], fields[13], fields[14]];
        let (zero, one, longest) = (L::splat(0.0), L::splat(1.0), L::splat(light.longest.max(1e-6)));
        let offset = corner - Vector::splat(light.eye);
        let (height, size) = (normal.dot(offset), offset.abs());

        let height_error = (normal.abs().dot(size) + tolerance) * L::splat(PLANE_ERROR);
        let plane_error = normal.abs().dot(Vector::splat(light.extent)).mul_add(L::splat(PLANE_ERROR), height_error);
        let edge_error = (size.x + size.y + size.z).mul_add(thinness, one) * (longest * L::splat(EDGE_ERROR));

        // An eye that lies on the surface sees past it. Where that is in doubt, every ray is: all its depths are zero.
        let clearance = height.abs() - tolerance;
        let surely_off = height_error.lt(clearance);
        let casts = zero.le(clearance + height_error) & layers.shares_bits(light.mask);
        let per_edge_error = L::select(surely_off, one / edge_error, zero).xor(height.sign_bit());
        let per_plane_error = L::select(surely_off, one / plane_error, zero);
        let shadows = Self {
            sides: [second_edge.cross(offset).scale(per_edge_error), offset.cross(first_edge).scale(per_edge_error)],
            normal: normal.scale(per_edge_error),
            beyond_scale: edge_error * per_plane_error,
            beyond_offset: (height.abs() + tolerance).neg_mul_add(per_plane_error, zero),
        };
        (shadows, L::bits(casts))
    }

    /// How deep in shadow a point at this offset from the eye is.
    #[inline(always)]
    pub fn depth(&self, ray: Vector<L>) -> L {
        let (u, v, whole) = (self.sides[0].dot(ray), self.sides[1].dot(ray), self.normal.dot(ray));
        u.min(v).min((whole - u - v).min(whole.mul_add(self.beyond_scale, self.beyond_offset)))
    }

    /// A bit for each shadow that may reach into the box of this centre and half size, relative to the eye.
    #[inline(always)]
    pub fn may_reach(&self, center: Vector<L>, half: Vector<L>) -> u32 {
        let [first, second] = self.sides;
        let third = self.normal - first - second;
        let sides = first.most(center, half).min(second.most(center, half)).min(third.most(center, half));
        let beyond = self.normal.most(center, half).mul_add(self.beyond_scale, self.beyond_offset);
        // The box and these sums round too, so they get a wider berth than a ray.
        L::bits(L::splat(-4.0).le(sides.min(beyond)))
    }

    #[inline(always)]
    pub fn store(&self, rows: &mut ShadowRows, at: usize) {
        self.sides[0].store(&mut rows.sides[0], at);
        self.sides[1].store(&mut rows.sides[1], at);
        self.normal.store(&mut rows.normal, at);
        self.beyond_scale.store(&mut rows.beyond_scale[at..]);
        self.beyond_offset.store(&mut rows.beyond_offset[at..]);
    }
}

/// Stored [`Shadows`], to be taken one at a time.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ShadowRows {
    sides: [[Row; 3]; 2],
    normal: [Row; 3],
    beyond_scale: Row,
    beyond_offset: Row,
}

impl ShadowRows {
    /// One of the shadows, in every lane.
    #[inline(always)]
    pub fn splat<L: Lanes>(&self, lane: usize) -> Shadows<L> {
        Shadows {
            sides: [Vector::splat_lane(&self.sides[0], lane), Vector::splat_lane(&self.sides[1], lane)],
            normal: Vector::splat_lane(&self.normal, lane),
            beyond_scale: L::splat(self.beyond_scale[lane]),
            beyond_offset: L::splat(self.beyond_offset[lane]),
        }
    }
}
