//! When a surface lies across a segment.

use glam::{DVec2, DVec3, Vec2, Vec3};

use crate::base::{Aabb, Axis, EXTENT, wide};

/// A point this near a surface's plane lies on it, and so does one within the rounding of the surface's corners.
pub(crate) const ON_SURFACE: f64 = 1e-5;
pub(crate) const CORNER_ROUNDING: f64 = 2.0 * f32::EPSILON as f64;

/// Edges are widened by this share of the terms that place them. It is far above `f64` rounding, so neighbours
/// overlap and nothing leaks between them, and far below anything that `f32` can express.
const SEAM: f64 = 1e-11;

/// A triangle thinner than this share of its length has no area. Its neighbours' seams cover it.
const SLIVER: f64 = 1e-13;

/// How far past its corners a surface's bounds reach, besides their rounding.
pub(crate) const OVERHANG: f32 = 1e-6;

/// Where a segment passes through a surface, in shares of the segment's length.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Crossing {
    pub along: f64,
    /// How far the rounding of the coordinates, and of a placement, may have shifted it.
    pub spread: f64,
}

impl Crossing {
    /// Their order along the segment.
    pub fn order(&self, other: &Self) -> std::cmp::Ordering {
        self.along.total_cmp(&other.along).then(self.spread.total_cmp(&other.spread))
    }

    /// Whether it and the next one along the segment count as one: a seam, or surfaces that lie on each other.
    pub fn coincides(self, next: Self) -> bool {
        next.along - self.along <= self.spread + next.spread
    }
}

/// A flat part of an occluder.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Surface {
    Triangle([[f32; 3]; 3]),
    /// The wall between two points at height zero, without end in either direction along an axis.
    Strip([[f32; 3]; 2], Axis),
}

/// A surface's plane, and the frame of its barycentric coordinates. The kernel holds the same terms in `f32`.
pub(crate) struct Support {
    pub corner: DVec3,
    /// The two edges from the corner, divided by the length of their cross product.
    pub edges: [DVec3; 2],
    pub normal: DVec3,
    /// How near its plane a point lies on it.
    pub tolerance: f64,
}

impl Support {
    /// By how much the edge tests magnify an error in the corner's offset.
    fn thinness(&self) -> f64 {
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

    pub fn corners_mut(&mut self) -> &mut [[f32; 3]] {
        match self {
            Self::Triangle(corners) => corners,
            Self::Strip(ends, _) => ends,
        }
    }

    pub fn is_endless(&self) -> bool {
        matches!(self, Self::Strip(..))
    }

    /// Its least extent within its plane.
    pub fn width(&self) -> f64 {
        match *self {
            Self::Triangle(corners) => {
                let [a, b, c] = corners.map(wide);
                (b - a).cross(c - a).length() / a.distance(b).max(b.distance(c)).max(c.distance(a))
            }
            Self::Strip([a, b], _) => wide(a).distance(wide(b)),
        }
    }

    /// A box that holds every crossing.
    pub fn bounds(&self) -> Aabb {
        let reach = match self {
            Self::Triangle(_) => Vec3::splat(OVERHANG),
            Self::Strip(_, up) => up.join([OVERHANG; 2], EXTENT).into(),
        };
        Aabb::around(self.corners().iter().copied()).grown(reach)
    }

    /// None if the surface has no area.
    pub fn support(&self) -> Option<Support> {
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
            Support { corner, edges: edges.map(|edge| edge / area), normal, tolerance }
        })
    }

    /// The [support](Self::support)'s corner and normal, to the bit, for a surface that is known to have an area.
    #[inline(always)]
    pub fn plane(&self) -> (DVec3, DVec3) {
        let corner = wide(self.corners()[0]);
        let cross = (wide(self.corners()[1]) - corner).cross(match *self {
            Self::Triangle([.., last]) => wide(last) - corner,
            Self::Strip(_, up) => up.join([0.0; 2], 1.0).into(),
        });
        (corner, cross / cross.length())
    }

    /// Where the segment passes through the surface. Edges and corners count, and so does passing within `edge_tolerance`
    /// of one. Ends that lie on the surface do not. Swapping the ends never changes whether it does.
    pub fn crossing(&self, from: [f32; 3], to: [f32; 3], edge_tolerance: f32) -> Option<Crossing> {
        self.crossing_on(&self.support()?, [from, to], edge_tolerance)
    }

    /// The same, given its support.
    #[inline]
    pub fn crossing_on(&self, support: &Support, [from, to]: [[f32; 3]; 2], edge_tolerance: f32) -> Option<Crossing> {
        let (from, to) = (wide(from), wide(to));
        let (before, after) = (support.normal.dot(support.corner - from), support.normal.dot(support.corner - to));
        if before.min(after) >= -support.tolerance || before.max(after) <= support.tolerance {
            return None;
        }

        // Whichever way it is asked, work from the same end.
        let rank = |end: DVec3| (end.distance_squared(support.corner), end.to_array());
        let (start, end, height) = if rank(from) < rank(to) { (from, to, before) } else { (to, from, after) };
        let (offset, ray) = (support.corner - start, end - start);
        let outward = ray * height.signum();
        let (u, v) = (outward.dot(support.edges[1].cross(offset)), outward.dot(offset.cross(support.edges[0])));
        let whole = outward.dot(support.normal);
        let seam = SEAM * (support.thinness() * offset.length() + 1.0) * ray.length();
        let inside = u.min(v).min(whole - u - v) >= -seam;

        // Widened edges meet far beyond a needle's tip, and the trees only look within the bounds.
        let (point, bounds) = (start + ray * (height.abs() / whole), self.bounds());
        let bounded = point.cmpge(bounds.min.as_dvec3()).all() && point.cmple(bounds.max.as_dvec3()).all();
        // A host that turns a level rounds each coordinate by the size of the largest, so the point's counts too.
        let rounding = support.tolerance - ON_SURFACE + CORNER_ROUNDING * point.abs().max_element();
        let spread = (rounding + f64::from(edge_tolerance)) / whole + SEAM;
        if inside && bounded {
            return Some(Crossing { along: before / (before - after), spread });
        }
        let along = (edge_tolerance > 0.0).then(|| self.grazes(start, ray, edge_tolerance.into()))??;
        Some(Crossing { along: if start == from { along } else { 1.0 - along }, spread })
    }

    /// Whether a point lies on it, so that it stops no segment that ends there.
    pub fn holds(&self, point: [f32; 3], edge_tolerance: f32) -> bool {
        self.support().is_some_and(|support| {
            support.normal.dot(wide(point) - support.corner).abs() <= support.tolerance
                && self.distance(&support, wide(point)) <= 2.0 * support.tolerance + f64::from(edge_tolerance)
        })
    }

    /// How far a point is from the nearest part of it. `support` is its own.
    pub fn distance(&self, support: &Support, point: DVec3) -> f64 {
        let from_edge = |point: DVec3, [from, to]: [DVec3; 2]| {
            let along = (point - from).dot(to - from) / from.distance_squared(to);
            point.distance(from + (to - from) * along.clamp(0.0, 1.0))
        };
        match *self {
            Self::Strip(ends, up) => {
                let plan = DVec3::from(up.join([1.0; 2], 0.0));
                from_edge(point * plan, ends.map(|end| wide(end) * plan))
            }
            Self::Triangle([a, b, c]) => {
                let edges = [[a, b], [b, c], [c, a]].map(|edge| edge.map(wide));
                if edges.iter().all(|&[from, to]| (to - from).cross(point - from).dot(support.normal) >= 0.0) {
                    return support.normal.dot(point - support.corner).abs();
                }
                edges.into_iter().map(|edge| from_edge(point, edge)).fold(f64::INFINITY, f64::min)
            }
        }
    }

    /// How far along `ray` it first passes within `tolerance` of an edge. This is measured in space and not in the
    /// surface's plane, since rounding also shifts a surface sideways from the one that it should meet.
    fn grazes(&self, start: DVec3, ray: DVec3, tolerance: f64) -> Option<f64> {
        let nearest = |ray: DVec3, corner: DVec3, edge: DVec3| {
            // Most rays pass far from the edge's whole line. The last term covers the rounding of one that is parallel.
            let (across, sizes) =
                (ray.cross(edge), ray.length_squared() * edge.length_squared() * corner.length_squared());
            if across.dot(corner).powi(2) > 4.0 * tolerance * tolerance * across.length_squared() + 1e-24 * sizes {
                return None;
            }
            let project = |point: DVec3, on: DVec3| (point.dot(on) / on.length_squared().max(1e-300)).clamp(0.0, 1.0);
            let on_edge = project(ray.cross(-corner), ray.cross(edge));
            let along = project(corner + edge * on_edge, ray);
            let gap = (ray * along).distance(corner + edge * project(ray * along - corner, edge));
            (gap <= tolerance).then_some(along)
        };
        let passes = match *self {
            Self::Triangle([a, b, c]) => {
                [[a, b], [b, c], [c, a]].map(|[from, to]| nearest(ray, wide(from) - start, wide(to) - wide(from)))
            }
            Self::Strip([a, b], up) => {
                let plan = DVec3::from(up.join([1.0; 2], 0.0));
                [a, b, b].map(|end| nearest(ray * plan, (wide(end) - start) * plan, DVec3::ZERO))
            }
        };
        passes.into_iter().flatten().reduce(f64::min)
    }

    /// The segment, in plan coordinates, that it has at a height. An edge that lies in the plane counts.
    pub fn cut(&self, up: Axis, height: f32) -> Option<[DVec2; 2]> {
        let split = |corner| {
            let (plan, level) = up.split(corner);
            (Vec2::from(plan).as_dvec2(), f64::from(level) - f64::from(height))
        };
        match *self {
            Self::Strip(ends, _) => Some(ends.map(|end| split(end).0)),
            Self::Triangle(corners) => {
                let mut corners = corners.map(split);
                corners.sort_unstable_by(|a, b| a.1.total_cmp(&b.1));
                let [low, middle, high] = corners;
                // Always from the lower end, so that two triangles agree to the bit on the edge that they share.
                let crossing = |(a, under): (DVec2, f64), (b, over): (DVec2, f64)| {
                    if over == 0.0 { b } else { a + (b - a) * (under / (under - over)) }
                };
                (low.1 <= 0.0 && high.1 >= 0.0 && low.1 < high.1).then(|| {
                    [crossing(low, high), if middle.1 >= 0.0 { crossing(low, middle) } else { crossing(middle, high) }]
                })
            }
        }
    }
}
