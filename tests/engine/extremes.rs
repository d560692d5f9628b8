//! Valid input at the far ends of what `f32` and the trees can hold.

use crowdsense::{Axis, Fov, Listeners, Noises, Observers, Occluder, Scene, Sight, Targets};

use crate::rig::{Rig, all_round};

#[test]
fn a_range_too_short_to_square_still_reaches_its_end() {
    for range in [1e-30, 3e-23, 5e-23, 1e-22, 1e-21] {
        let observer = Observers::new([0.0; 3], [1.0, 0.0, 0.0], Fov::ALL_ROUND, range);
        assert_eq!(Rig::new().lists(&Scene::default(), Sight::new(observer, Targets::new([range, 0.0, 0.0]))), [[0]]);
    }
}

#[test]
fn a_noise_too_near_to_square_is_at_the_ear() {
    let (listeners, noises) = (Listeners::new([0.0; 3], 0.0), Noises::new([1e-24, 0.0, 0.0], 0.0));
    assert_eq!(Rig::new().hear("at the ear", &Scene::default(), &listeners, &noises).strengths(0), [1.0]);
}

#[test]
fn a_speck_by_the_eye_hides_points_at_the_end_of_the_world() {
    let mut points = vec![[-1e-6, -7e-7, 0.0]];
    points.extend((0..100).map(|n| [-9e8 + n as f32 * 3e4, -6.3e8 + n as f32 * 5e4, 0.0]));
    let mut radii = vec![0.0; points.len()];
    radii[0] = 1e-8;
    let sight = Sight::new(all_round([0.0; 3]), Targets::new(&points).with_body(&radii, &radii, &radii));
    assert_eq!(Rig::new().lists(&Scene::new(Axis::Z, []).unwrap(), sight), [[0]]);
}

fn triangle(corners: [[f32; 3]; 3]) -> Scene {
    Scene::new(Axis::Z, [Occluder::mesh(corners, [[0, 1, 2]])]).unwrap()
}

#[test]
fn a_needle_blocks_nothing_beyond_its_tip() {
    let (mut rig, scene) = (Rig::new(), triangle([[0.0; 3], [1.0, 0.0, 0.0], [1.0, 1e-12, 0.0]]));
    for (x, clear) in [(0.5, false), (-0.5, true)] {
        assert_eq!(rig.is_clear(&scene, [x, 0.0, 1.0], [x, 0.0, -1.0]), clear);
    }
}

#[test]
fn an_edge_is_as_sharp_from_the_far_end_of_a_long_ray() {
    let (mut rig, scene) = (Rig::new(), triangle([[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]]));
    for (y, clear) in [(0.5, false), (0.500001, true)] {
        assert_eq!(rig.is_clear(&scene, [0.5, y, -1e8], [0.5, y, 1.0]), clear);
    }
}

#[test]
fn a_hundred_thousand_identical_or_nested_triangles_block_as_one() {
    let (mut rig, points) = (Rig::new(), [[0.1, 0.1, 1.0], [0.1, 0.1, -0.5], [-9.0, 0.1, 1.0]]);
    for growth in [1.0_f64, 1.0002] {
        let sizes = (0..100_000).map(|n| growth.powi(n) as f32);
        let corners = sizes.flat_map(|size| [[0.0; 3], [size, 0.0, 0.0], [0.0, size, 0.0]]);
        let mesh = Occluder::mesh(corners, (0..100_000).map(|n| [3 * n, 3 * n + 1, 3 * n + 2]));
        let sight = Sight::new(all_round([0.1, 0.1, -1.0]), Targets::new(&points));
        assert_eq!(rig.lists(&Scene::new(Axis::Z, [mesh]).unwrap(), sight), [[1, 2]]);
    }
}
