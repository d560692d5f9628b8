//! The edges at which sound bends.
//!
//! A route is measured from edge to edge, but its legs are tested between **vias**, which are a little clear of the
//! faces. So a leg never lies in a face's plane nor ends on one, where [`Surface::crossing`](super::Surface::crossing)
//! would let it through.

mod exposed;

use glam::{Mat3, Vec3};

pub(crate) use self::exposed::{Contacts, Face};
use super::side::NEAR_A_NOISE;
use super::{CORNER_ROUNDING, ON_SURFACE};
use crate::base::{Aabb, Axis, EXTENT};

/// How far a via keeps from its faces, in units of [`touch`].
pub(crate) const CLEARANCE: f32 = 4.0;

/// An edge is sharp if the cosine between its faces' normals is no more than this: they meet at 60 degrees or less.
const SHARP: f32 = -0.5;

/// An edge is upright if it rises by more than this share of its length.
const UPRIGHT: f32 = 0.9999;

/// An edge is searched in pieces, as each may be hidden from another place. They are no longer than this, or than this
/// share of their distance from where the search starts.
const PIECE: f32 = 1.1;
const PIECE_SHARE: f32 = 0.15;

/// The distance within which two things touch, if their coordinates are up to this size.
fn touch(magnitude: f64) -> f64 {
    1e-4 + 3.0 * ON_SURFACE + 6.0 * CORNER_ROUNDING * magnitude
}

/// A straight stretch along which more than half a turn is open.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Edge {
    pub origin: Vec3,
    /// A unit vector.
    pub axis: Vec3,
    /// Where it starts and ends along the axis. That of an endless wall reaches to [`EXTENT`].
    pub span: [f32; 2],
    /// The unit normals of its two outermost faces. It is open from the first, anticlockwise, to the second.
    pub normals: [Vec3; 2],
    /// From a point of it to the via on the side of each face. They differ only if it is sharp.
    pub offsets: [Vec3; 2],
    pub clearance: f32,
}

impl Edge {
    /// `faces` are the unit vectors, across the axis, in which the two faces leave it.
    fn new(origin: Vec3, axis: Vec3, span: [f32; 2], faces: [Vec3; 2], clearance: f32) -> Self {
        let normals = [axis.cross(faces[0]), faces[1].cross(axis)];
        // Each via keeps off the planes of both faces, beyond the edge too. It also avoids the round bearings from the
        // edge, at which another face may lie.
        let cosine = normals[0].dot(normals[1]);
        let offsets = if cosine > SHARP {
            [(normals[0] + normals[1]) / (1.0 + cosine) + 0.17 * normals[0]; 2]
        } else {
            [0, 1].map(|side| normals[side] - 0.85 * cosine * cosine * faces[side])
        };
        Self { origin, axis, span, normals, offsets: offsets.map(|offset| offset * clearance), clearance }
    }

    #[inline]
    pub fn at(&self, along: f32) -> Vec3 {
        self.origin + self.axis * along
    }

    #[inline]
    pub fn via(&self, along: f32, side: usize) -> [f32; 3] {
        (self.at(along) + self.offsets[side]).into()
    }

    /// The unit vector, across the axis, in which a face leaves it.
    #[inline]
    pub fn face(&self, side: usize) -> Vec3 {
        if side == 0 { self.normals[0].cross(self.axis) } else { self.axis.cross(self.normals[1]) }
    }

    #[inline]
    pub fn is_endless(&self) -> bool {
        self.span[1] - self.span[0] > EXTENT / 2.0
    }

    #[inline]
    pub fn is_upright(&self, up: Axis) -> bool {
        up.split(self.axis.to_array()).1.abs() > UPRIGHT
    }

    /// Whether it lies on the ground, as the foot of a wall does that has no floor. Sound does not go under that.
    #[inline]
    pub fn is_on(&self, ground: Option<f32>, up: Axis) -> bool {
        let is_at = |ground: f32, end: f32| {
            (-NEAR_A_NOISE as f32..=self.clearance).contains(&(up.split(self.at(end).to_array()).1 - ground))
        };
        ground.is_some_and(|ground| is_at(ground, self.span[0]) && is_at(ground, self.span[1]))
    }

    /// The distance from a point to a part of it.
    #[inline]
    pub fn distance(&self, [start, end]: [f32; 2], point: Vec3) -> f32 {
        self.at((point - self.origin).dot(self.axis).max(start).min(end)).distance(point)
    }

    /// A box round a part of it, and its vias.
    #[inline]
    pub fn bounds(&self, span: [f32; 2]) -> Aabb {
        Aabb::around(span.map(|end| self.at(end))).grown(Vec3::splat(3.0 * self.clearance))
    }

    /// Calls `found` with each piece of a part of it that is within reach of a point.
    pub fn pieces(&self, span @ [start, end]: [f32; 2], (point, reach): (Vec3, f32), found: &mut impl FnMut([f32; 2])) {
        let (distance, middle) = (self.distance(span, point), start.midpoint(end));
        if distance > reach {
        } else if self.is_endless() || end - start <= piece_length(distance).max(256.0 * self.clearance) {
            found(span);
        } else {
            self.pieces([start, middle], (point, reach), found);
            self.pieces([middle, end], (point, reach), found);
        }
    }

    /// Where along a piece its legs are tested. On an upright edge that is level with the start if it can be, so that a
    /// flat plan's routes are exact. Else it is the middle, which is never far from where a route bends.
    #[inline]
    pub fn spot(&self, span: [f32; 2], start: Vec3, up: Axis) -> f32 {
        let ([low, high], level) = (inset(span), (start - self.origin).dot(self.axis));
        let is_level = self.is_endless() || self.is_upright(up) && span[0] <= level && level <= span[1];
        if is_level { level.max(low).min(high) } else { span[0].midpoint(span[1]) }
    }

    /// It where a placement puts it. `origin` is its own, once placed, and no length grows by more than `stretch`. None
    /// if it is squashed flat.
    pub fn placed(&self, (matrix, stretch): (&Mat3, f32), origin: Vec3) -> Option<Self> {
        let stretched = *matrix * self.axis;
        let (axis, length) = (stretched.try_normalize()?, stretched.length());
        let [first, second] =
            [0, 1].map(|side| (*matrix * self.face(side)).reject_from_normalized(axis).try_normalize());
        let faces = if matrix.determinant() < 0.0 { [second?, first?] } else { [first?, second?] };
        let span = self.span.map(|end| (end * length).clamp(-EXTENT, EXTENT));
        let magnitude = origin.abs().max_element() + if self.is_endless() { 0.0 } else { span[1].abs() };
        let clearance = (CLEARANCE * touch(magnitude.into()) as f32).max(self.clearance * stretch.min(1.0));
        Some(Self::new(origin, axis, span, faces, clearance))
    }
}

/// How long a piece may be at this distance from where a search starts.
#[inline]
pub(crate) fn piece_length(distance: f32) -> f32 {
    PIECE.max(PIECE_SHARE * distance)
}

/// Whether something at a height is on or over the ground. Feet and walls may sink in a little.
pub(crate) fn is_over(ground: f32, height: f32) -> bool {
    height >= ground - NEAR_A_NOISE as f32
}

/// The part of a span in which legs are tested. It keeps off the ends, where other faces meet.
#[inline]
pub(crate) fn inset([start, end]: [f32; 2]) -> [f32; 2] {
    let by = (0.1 * (end - start)).min(0.05);
    [start + by, end - by]
}
