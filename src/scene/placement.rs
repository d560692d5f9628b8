//! Where a movable occluder stands.

use glam::{DAffine3, DMat3, DQuat};

use crate::base::{Axis, wide};
use crate::rules::Fov;

/// An affine map from an occluder's own coordinates to the scene's. The default leaves it where it is.
///
/// ```
/// use crowdsense::{Axis, Placement};
///
/// // A door leaf modelled with its hinge at zero: swung open, then hung in its frame.
/// let open = Placement::default().turned_degrees(Axis::Z, 90.0).moved([4.0, 2.0, 0.0]);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[must_use]
pub struct Placement(DAffine3);

impl Placement {
    /// The map that takes the x, y and z axes to the first three columns, and zero to the fourth. This is what glam's
    /// `Affine3A::to_cols_array_2d` gives.
    pub fn from_columns(columns: [[f32; 3]; 4]) -> Self {
        let [x, y, z, translation] = columns.map(wide);
        Self(DAffine3::from_cols(x, y, z, translation))
    }

    /// Followed by a move.
    pub fn moved(self, by: impl Into<[f32; 3]>) -> Self {
        Self(DAffine3::from_translation(wide(by.into())) * self.0)
    }

    /// Followed by a turn about an axis through zero, anticlockwise when the axis points at the viewer.
    pub fn turned_degrees(self, axis: Axis, degrees: f32) -> Self {
        // A quaternion takes the half angle, which a field of view computes alike on every platform.
        let (sin, cos) = Fov::full_degrees(degrees.rem_euclid(360.0)).half_sin_cos();
        let [x, y, z] = axis.join([0.0; 2], sin);
        Self(DAffine3::from_mat3(DMat3::from_quat(DQuat::from_xyzw(x, y, z, cos).normalize())) * self.0)
    }

    /// The columns of the map: see [`Placement::from_columns`].
    pub fn to_columns(self) -> [[f32; 3]; 4] {
        self.0.to_cols_array_2d().map(|column| column.map(|value| value as f32))
    }
}

/// Applies the columns of a placement to a point.
pub(super) fn apply([x, y, z, translation]: [[f32; 3]; 4], point: [f32; 3]) -> [f32; 3] {
    let point = wide(point);
    (wide(x) * point.x + wide(y) * point.y + wide(z) * point.z + wide(translation)).as_vec3().into()
}
