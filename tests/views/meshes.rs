//! The triangles, UVs and draping.

use crowdsense::view::{ViewOptions, Views};
use crowdsense::{Axis, Fov, Observers, Occluder, Scene, Sight, Targets};
use glam::{Vec2, Vec3};

use crate::{assert_close, trace};

/// Pillars on a grid, and a crowd among them.
fn colonnade(up: Axis) -> (Scene, Vec<[f32; 3]>) {
    let mut rng = fastrand::Rng::with_seed(1);
    let corners = (0..100).map(|index| [index / 10, index % 10].map(|step| step as f32 * 4.0));
    let pillars = corners.map(|[a, b]| Occluder::cuboid(up.join([a, b], 0.0), up.join([a + 1.0, b + 1.0], 3.0)));
    let eyes = (0..70).map(|_| up.join([rng.f32() * 40.0, rng.f32() * 40.0], 1.7)).collect();
    (Scene::new(up, pillars).unwrap(), eyes)
}

#[test]
fn triangles_face_up_and_cover_the_outline() {
    let plain = ViewOptions::new();
    for (up, near) in [(Axis::X, 0.0), (Axis::Y, 0.0), (Axis::Y, 1.5), (Axis::Z, 1.5)] {
        let (scene, eyes) = colonnade(up);
        let observers = Observers::new(&eyes, up.join([1.0, 2.0], 0.0), Fov::full_degrees(130.0), 9.0);
        let sight = Sight::crowd(observers.with_near(near).with_proximity(2.0));
        for options in [plain, plain.with_exact(false), plain.with_step_degrees(20.0).with_drape(0, 0.7, 0.0)] {
            let views = trace(&scene, &sight, options);
            for view in views.iter() {
                let triangles = &views.triangles()[view.triangle_range()];
                assert!(triangles.as_flattened().iter().all(|&at| view.vertex_range().contains(&(at as usize))));
                let areas = triangles.iter().map(|corners| {
                    let [a, b, c] = corners.map(|corner| Vec3::from(views.vertices()[corner as usize]));
                    up.split((b - a).cross(c - a).into()).1 / 2.0
                });
                assert_close(areas.inspect(|&area| assert!(area > -1e-4)).sum(), view.area());
            }
        }
    }
}

#[test]
fn a_stepped_fan_has_a_vertex_at_each_step() {
    let scene = Scene::new(Axis::Z, [Occluder::wall([[5.0, -1.0], [5.0, 1.0]])]).unwrap();
    let sight = Sight::crowd(Observers::new([0.0, 0.0], [1.0, 0.0], Fov::full_degrees(60.0), 10.0));
    let views = trace(&scene, &sight, ViewOptions::new().with_exact(false).with_step_degrees(10.0));
    assert_eq!((views.vertices().len(), views.triangles().len()), (8, 6));
    for (&[x, y, _], degrees) in views.vertices()[1..].iter().zip((-30..).step_by(10)) {
        let angle = (degrees as f32).to_radians();
        assert_close(y.atan2(x), angle);
        assert_close(x.hypot(y), if i32::abs(degrees) <= 10 { 5.0 / angle.cos() } else { 10.0 });
    }
}

#[test]
fn uvs_put_ahead_at_the_top_and_the_right_at_the_right() {
    // With y up, one who looks along -z has x to the right.
    let sight = Sight::crowd(Observers::new([3.0, 2.0, 1.0], [0.0, 0.0, -1.0], Fov::full_degrees(200.0), 99.0));
    let views = trace(&Scene::default(), &sight, ViewOptions::new().with_max_range(5.0));
    assert_eq!((views.vertices().len(), views.uvs().len()), (102, 102));
    for (&[x, y, z], &uv) in views.vertices().iter().zip(views.uvs()) {
        assert!(y == 2.0 && Vec2::from(uv).abs_diff_eq(Vec2::new(x - 3.0, 1.0 - z) / 10.0 + 0.5, 1e-6));
    }
}

#[test]
fn a_draped_fan_lies_on_the_slope_that_cuts_it() {
    // The ground is y = x / 4, and ends at z = 3. A table on another layer stands on it.
    let slope = [[-40.0, -10.0, -40.0], [40.0, 10.0, -40.0], [40.0, 10.0, 3.0], [-40.0, -10.0, 3.0]];
    let table = Occluder::cuboid([-4.0, -1.0, -2.0], [-2.0, 1.0, 2.0]).with_layers(0b10);
    let scene = Scene::new(Axis::Y, [Occluder::mesh(slope, [[0, 1, 2], [0, 2, 3]]), table]).unwrap();
    let sight = Sight::crowd(Observers::new([1.0, 2.0, 0.0], [1.0, 0.0, 0.0], Fov::ALL_ROUND, 12.0));
    let views = trace(&scene, &sight, ViewOptions::new().with_drape(0b01, 1.0, 0.1));
    for &[x, y, z] in views.vertices() {
        assert!(x < 8.0001 || z > 3.0);
        assert_close(y, if z <= 3.0 { x / 4.0 } else { 0.25 } + 0.1);
    }
    assert_eq!(views.vertices().iter().filter(|&&[x, _, z]| z == 0.0 && x > 1.0).count(), 7);
}

#[test]
fn threads_and_the_choice_of_observers_change_nothing() {
    let (scene, eyes) = colonnade(Axis::Y);
    let observers = Observers::new(&eyes, [1.0, 0.0, 0.0], Fov::ALL_ROUND, 30.0);
    let sight = Sight::crowd(observers).with_targets(Targets::new(&eyes).with_body(0.3, 1.7, 0.3));
    let options = ViewOptions::new().with_bodies(true);
    let [one, many]: [Views; 2] = [1, 5].map(|threads| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| trace(&scene, &sight, options))
    });
    assert_eq!((one.vertices(), one.uvs(), one.triangles()), (many.vertices(), many.uvs(), many.triangles()));

    let mut chosen = many;
    chosen.trace(&scene, &sight, &options.with_observers(&[69, 3, 69])).unwrap();
    assert_eq!(chosen.iter().map(|view| view.observer()).collect::<Vec<_>>(), [69, 3, 69]);
    for view in chosen.iter() {
        assert_eq!(view.outline(), one.get(view.observer() as usize).unwrap().outline());
    }
}
