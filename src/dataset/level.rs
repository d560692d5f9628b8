//! The triangles and doorways of a place. Plan coordinates are x and z.

use glam::{Vec2, Vec3};

use super::doorway::{DOOR_HEIGHT, DOOR_WIDTH, Doorway};

#[derive(Debug, Default)]
pub(super) struct Level {
    pub vertices: Vec<[f32; 3]>,
    pub triangles: Vec<[u32; 3]>,
    pub doorways: Vec<Doorway>,
}

pub(super) fn raised(plan: Vec2, height: f32) -> Vec3 {
    Vec3::new(plan.x, height, plan.y)
}

pub(super) fn plan(point: Vec3) -> Vec2 {
    Vec2::new(point.x, point.z)
}

impl Level {
    /// A polygon, all of which can be seen from its first corner.
    fn fan(&mut self, corners: impl IntoIterator<Item = Vec3>) {
        let first = self.vertices.len() as u32;
        self.vertices.extend(corners.into_iter().map(|corner| corner.to_array()));
        self.triangles.extend((first + 2..self.vertices.len() as u32).map(|last| [first, last - 1, last]));
    }

    pub fn slab(&mut self, outline: &[Vec2], height: f32) {
        self.fan(outline.iter().map(|&corner| raised(corner, height)));
    }

    pub fn wall(&mut self, from: Vec2, to: Vec2, [bottom, top]: [f32; 2]) {
        self.fan([raised(from, bottom), raised(to, bottom), raised(to, top), raised(from, top)]);
    }

    /// A wall with a doorway in its middle: six triangles.
    pub fn wall_with_doorway(&mut self, from: Vec2, to: Vec2, [bottom, top]: [f32; 2]) {
        let (middle, half) = ((from + to) / 2.0, (to - from) * (DOOR_WIDTH / 2.0 / from.distance(to)));
        let (hinge, latch) = (middle - half, middle + half);
        self.wall(from, hinge, [bottom, top]);
        self.wall(hinge, latch, [bottom + DOOR_HEIGHT, top]);
        self.wall(latch, to, [bottom, top]);
        self.doorways.push(Doorway { hinge: raised(hinge, bottom), latch: raised(latch, bottom) });
    }
}
