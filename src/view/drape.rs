//! Drops fans on the ground.

use glam::Vec3;
use rayon::prelude::*;

use super::mesh::Mesh;
use crate::base::{Axis, EXTENT};
use crate::scene::Scene;

/// Puts each vertex `lift` over the first surface below it on a layer of `mask`.
pub(super) fn drape(mesh: &mut Mesh, scene: &Scene, up: Axis, mask: u32, lift: f32) {
    let ground_under = |point: [f32; 3]| {
        // Where a slope cuts the view, the rim lies on it, and a ray from there would pass through.
        let clearance = 0.01 + 1e-6 * Vec3::from(point).abs().max_element();
        let (plan, height) = up.split(point);
        scene.hit(up.join(plan, height + clearance), up.join(plan, -EXTENT), mask).map(|hit| up.split(hit.point).1)
    };
    let mut rest = &mut mesh.vertices[..];
    let fans = mesh.fans.iter().filter_map(|fan| Some((fan.eye, rest.split_off_mut(..fan.vertices.len())?)));
    fans.collect::<Vec<_>>().into_par_iter().for_each(|(eye, vertices)| {
        let underfoot = ground_under(eye).unwrap_or(up.split(eye).1);
        for vertex in vertices {
            *vertex = up.join(up.split(*vertex).0, ground_under(*vertex).unwrap_or(underfoot) + lift);
        }
    });
}
