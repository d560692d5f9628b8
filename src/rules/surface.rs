//! When a surface lies across a segment.

use glam::{DVec3, Vec3};

use crate::base::{Aabb, Axis, EXTENT, wide};

/// A point this near a surface's plane lies on it, and so does one within the rounding of the surface's corners.
const ON_SURFACE: f64 = 1e-5;
const CORNER_ROUNDING: f64 = 2.0 * f32::EPSILON as f64;

/// Edges are widened by this share of the terms that place them. It is far above `f64` rounding, so neighbours
/// overlap and nothing leaks between them, and far below anything that `f32` can express.
const SEAM: f64 = 1e-11;

/// A triangle thinner than this share of its length has no area. Its neighbours' seams cover it.
const SLIVER: f64 = 1e-13;

/// A flat piece of an occluder.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Surface {
    Triangle([[f32; 3]; 3]),
    /// The wall between two points at height zero, without end in either direction along an axis.
    Strip([[f32; 3]; 2], Axis),
}

/// A surface in the terms of the crossing test. The kernels hold the same terms, rounded to `f32`.
pub(crate) struct Facet {
    pub corner: DVec3,
    /// The two edges from the corner, divided by the length of their cross product.
    pub edges: [DVec3; 2],
    pub normal: DVec3,
    /// How near its plane a point lies on it.
    pub tolerance: f64,
}

impl Facet {
    /// By how much the edge tests magnify an error in the corner's offset.
    pub fn thinness(&self) -> f64 {
        self.edges[0].length() + self.edges[1].length()
    }
}

impl Surface {
    pub fn corners(&self) -> &[[f32; 3]] {
        match self {
            Self::Triangle(corners) => corners,
            Self::Strip(ends, _) => ends,
        }
    }

    pub fn is_endless(&self) -> bool {
        matches!(self, Self::Strip(..))
    }

    /// A box that holds every crossing.
    pub fn bounds(&self) -> Aabb {
        let reach = match self {
            Self::Triangle(_) => Vec3::splat(1e-6),
            Self::Strip(_, up) => up.join([1e-6; 2], EXTENT).into(),
        };
        Aabb::around(self.corners().iter().copied()).grown(reach)
    }

    /// None if the surface has no area.
    pub fn facet(&self) -> Option<Facet> {
        let corner = wide(self.corners()[0]);
        let first = wide(self.corners()[1]) - corner;
        let (cross, edges) = match *self {
            Self::Triangle([.., last]) => (first.cross(wide(last) - corner), [first, wide(last) - corner]),
            Self::Strip(_, up) => {
                // With these edges the first two tests of a triangle both bound one end, and the third the other.
                let up = DVec3::from(up.join([0.0; 2], 1.0));
                (first.cross(up), [up * -0.5, up * 0.5])
            }
        };
        let (area, length) = (cross.length(), edges[0].length().max(edges[1].length()));
        (area > length * (length * SLIVER).max(1e-15)).then(|| {
            let magnitude = self.corners().iter().fold(DVec3::ZERO, |most, &corner| most.max(wide(corner).abs()));
            let normal = cross / area;
            let tolerance = ON_SURFACE + CORNER_ROUNDING * normal.abs().dot(magnitude);
            Facet { corner, edges: edges.map(|edge| edge / area), normal, tolerance }
        })
    }

    /// How far along the segment, from 0 to 1, it passes through the surface. Edges and corners count; ends that lie
    /// on the surface do not. Swapping the ends never changes whether it does.
    pub fn crossing(&self, from: [f32; 3], to: [f32; 3]) -> Option<f64> {
        let facet = self.facet()?;
        let [from, to] = [from, to].map(wide);
        let [before, after] = [from, to].map(|end| facet.normal.dot(facet.corner - end));
        if before.min(after) >= -facet.tolerance || before.max(after) <= facet.tolerance {
            return None;
        }

        // Whichever way it is asked, work from the same end.
        let rank = |end: DVec3| (end.distance_squared(facet.corner), end.to_array());
        let (start, end, height) = if rank(from) < rank(to) { (from, to, before) } else { (to, from, after) };
        let (offset, ray) = (facet.corner - start, end - start);
        let outward = ray * height.signum();
        let (u, v) = (outward.dot(facet.edges[1].cross(offset)), outward.dot(offset.cross(facet.edges[0])));
        let whole = outward.dot(facet.normal);
        let seam = SEAM * (facet.thinness() * offset.length() + 1.0) * ray.length();
        let inside = u.min(v).min(whole - u - v) >= -seam;

        // Widened edges meet far beyond a needle's tip, and the trees only look within the bounds.
        let (point, bounds) = (start + ray * (height.abs() / whole), self.bounds());
        let bounded = point.cmpge(bounds.min.as_dvec3()).all() && point.cmple(bounds.max.as_dvec3()).all();
        (inside && bounded).then(|| before / (before - after))
    }
}
