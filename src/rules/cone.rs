//! The view cone.

use super::{Fov, distance};
use crate::base::wide;

/// A point this near is at the eye. The square of anything less would vanish in `f32`.
pub(crate) const AT_EYE: f32 = 1e-15;

/// The angle, in radians, by which a point may be outside and still count as on the bound: one `f32` rounding.
const ON_THE_BOUND: f64 = f32::EPSILON as f64;

/// One observer's view cone, for one-off questions. It gives the same answers as the batch.
///
/// ```
/// use crowdsense::{Cone, Fov};
///
/// let cone = Cone::new([0.0, 0.0], [1.0, 0.0], Fov::full_degrees(90.0), 10.0)?;
/// assert!(cone.contains([5.0, 5.0]));
/// assert!(!cone.contains([5.0, 5.1]));
/// # Ok::<(), crowdsense::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cone {
    pub(crate) eye: [f32; 3],
    pub(crate) forward: [f32; 3],
    pub(crate) fov: Fov,
    pub(crate) range: f32,
    pub(crate) near: f32,
    pub(crate) proximity: f32,
}

/// The bound that a point is outside of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Miss {
    Range,
    Near,
    AtEye,
    Angle,
}

impl Cone {
    /// The range at which a target with this range factor is seen. A factor of zero beats an infinite range.
    #[inline]
    pub(crate) fn range_for(&self, factor: f32) -> f32 {
        if factor == 0.0 { 0.0 } else { self.range * factor }
    }

    /// Why `point`, of a target with this range factor, is outside the cone, if it is.
    #[inline]
    pub(crate) fn miss(&self, point: [f32; 3], factor: f32) -> Option<Miss> {
        let distance = distance(self.eye, point);
        if distance > self.range_for(factor) {
            Some(Miss::Range)
        } else if distance < self.near {
            Some(Miss::Near)
        } else if self.fov == Fov::ALL_ROUND || (self.proximity > 0.0 && distance <= self.proximity) {
            None
        } else if distance < AT_EYE {
            Some(Miss::AtEye)
        } else {
            (!self.faces(point)).then_some(Miss::Angle)
        }
    }

    /// Whether the angle from forward is at most half the field of view: sin(angle - half) <= 0.
    fn faces(&self, point: [f32; 3]) -> bool {
        let (across, along) = self.across_and_along(point);
        let (sin, cos) = self.fov.half_sin_cos();
        // That sine is zero again half a turn on, straight behind a narrow cone.
        let behind = along < 0.0 && cos > 0.5;
        !behind && across * cos - along * sin <= ON_THE_BOUND * (across * across + along * along).sqrt()
    }

    /// The sine and cosine of the point's angle from forward, times a common factor.
    pub(crate) fn across_and_along(&self, point: [f32; 3]) -> (f64, f64) {
        let (offset, forward) = (wide(point) - wide(self.eye), wide(self.forward));
        (offset.cross(forward).length(), offset.dot(forward))
    }

    /// Whether a point at the eye is outside for want of a direction.
    #[inline]
    pub(crate) fn needs_direction(&self) -> bool {
        self.fov != Fov::ALL_ROUND && self.proximity == 0.0
    }
}
