//! An opening in a wall, and the door that fits it.

use glam::Vec3;

use crate::{Axis, Occluder, Placement};

pub(super) const DOOR_WIDTH: f32 = 1.2;
pub(super) const DOOR_HEIGHT: f32 = 2.1;

/// An empty opening in a wall, 1.2 m wide and 2.1 m high, in which a host can hang a door.
///
/// ```
/// let town = crowdsense::dataset::Dataset::named("town-1k")?.generate();
/// let (mut scene, doorway) = (town.scene(), town.doorways()[0]);
/// let door = scene.add(doorway.door())?;
/// scene.place(door, doorway.opened_degrees(45.0))?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Doorway {
    pub(super) hinge: Vec3,
    pub(super) latch: Vec3,
}

impl Doorway {
    /// The feet of its two posts, the hinge's first.
    pub fn posts(&self) -> [[f32; 3]; 2] {
        [self.hinge.into(), self.latch.into()]
    }

    /// A door that shuts it, for [`Scene::add`](crate::Scene::add).
    pub fn door(&self) -> Occluder {
        let Self { hinge, latch } = *self;
        let up = Vec3::Y * DOOR_HEIGHT;
        Occluder::mesh([hinge, latch, latch + up, hinge + up], [[0, 1, 2], [0, 2, 3]])
    }

    /// Where that door stands once swung on its hinge, for [`Scene::place`](crate::Scene::place). In a town a positive
    /// angle opens it outwards.
    pub fn opened_degrees(&self, degrees: f32) -> Placement {
        Placement::default().moved(-self.hinge).turned_degrees(Axis::Y, degrees).moved(self.hinge)
    }
}
