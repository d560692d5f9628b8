//! Routes under lintels, over walls and up stairs, against closed forms. Z is up.

use crowdsense::{Axis, Heard, Listeners, Noises, Occluder, Placement, Scene, reference};
use fastrand::Rng;
use glam::{Quat, Vec3};

use super::{assert_near, soundproof};
use crate::random::many;
use crate::rig::Rig;

fn ground() -> Occluder {
    Occluder::cuboid([-99.0, -99.0, -1.0], [99.0, 99.0, 0.0])
}

/// What is heard of a shout, which must be as long both ways.
fn shout(scene: &Scene, noise: [f32; 3], ear: [f32; 3]) -> Option<Heard> {
    let [there, back] = [[noise, ear], [ear, noise]].map(|[noise, ear]| {
        let (listeners, noises) = (Listeners::new(ear, 0.0), Noises::new(noise, 100.0).with_routes(true));
        Rig::new().hear("a shout", scene, &listeners, &noises).heard(0).next()
    });
    assert_near(there.map_or(0.0, |heard| heard.strength), back.map_or(0.0, |heard| heard.strength));
    there
}

fn length(scene: &Scene, noise: [f32; 3], ear: [f32; 3]) -> f32 {
    let length = shout(scene, noise, ear).and_then(|heard| heard.length).expect("it is heard");
    let plain =
        reference::hear(scene, &Listeners::new(ear, 0.0), &Noises::new(noise, 100.0).with_routes(true)).unwrap();
    assert!((plain.lengths(0)[0] / length - 1.0).abs() < 0.03, "the reference has {plain:?}, and not {length}");
    length
}

#[test]
fn a_stone_is_heard_over_a_wall_at_the_point_where_the_way_is_shortest() {
    let scene = soundproof([ground(), Occluder::wall([[0.0, -90.0], [0.0, 90.0]]).with_heights(0.0, 3.1)]);
    // Unfolded about the top, the two are 5 and 2.5 from it.
    let heard = shout(&scene, [-4.0, 0.0, 0.1], [2.0, 18.0, 1.6]).unwrap();
    assert_near(heard.length.unwrap(), 19.5);
    assert!(Vec3::from(heard.apparent_origin).distance(Vec3::new(0.0, 12.0, 3.1)) < 1e-4, "{heard:?}");
}

#[test]
fn a_listener_who_is_only_just_in_a_shadow_hears() {
    let scene = soundproof([ground(), Occluder::wall([[0.0, -9.0], [0.0, 9.0]]).with_heights(0.0, 2.0)]);
    for depth in [1e-5, 1e-4, 1e-3] {
        assert_near(length(&scene, [-1.0, 0.0, 2.0], [1.0, 0.0, 2.0 - depth]), 2.0);
    }
}

#[test]
fn a_bend_does_not_slide_along_a_wall_to_behind_a_screen() {
    let (mut rig, rng) = (Rig::new(), &mut Rng::with_seed(1));
    for _ in 0..300 {
        let (gap, half) = (0.01 + 0.3 * rng.f32(), 2.0 + 4.0 * rng.f32());
        let wall = Occluder::wall([[0.0, -30.0], [0.0, 30.0]]).with_heights(0.0, 1.5 + rng.f32());
        let screen = Occluder::wall([[-gap, -half], [-gap, half]]).with_heights(0.0, 30.0);
        let (listeners, noises) = (Listeners::new([4.0, 0.0, 1.0], 0.0), Noises::new([-4.0, 0.0, 1.0], 50.0));
        let hearings =
            rig.hear("a screen", &soundproof([ground(), wall, screen]), &listeners, &noises.with_routes(true));
        // Even in plan, it must go round an end of the screen.
        let (length, least) = (hearings.lengths(0)[0], half.hypot(4.0 - gap) + half.hypot(4.0 + gap));
        assert!((0.98 * least..1.15 * least).contains(&length), "{length} against {least}, {gap} and {half}");
    }
}

#[test]
fn a_bend_does_not_slide_down_a_jamb_into_a_gate() {
    let wall = Occluder::wall([[0.0, 0.0], [0.0, 30.0]]).with_heights(0.0, 30.0);
    let gate = Occluder::wall([[0.0, -30.0], [0.0, 0.0]]).with_heights(0.0, 2.0).with_transmission(0.1);
    let (scene, ear) = (Scene::new(Axis::Z, [wall, gate]).unwrap(), Listeners::new([4.0, 3.0, 1.0], 0.0));
    let horn = Noises::new([-4.0, 3.0, 1.0], 0.0).with_level(Some(80.0)).with_frequency(Some(500.0));
    let length = Rig::new().hear("a gate", &scene, &ear, &horn).lengths(0)[0];
    assert!((1.0..1.01).contains(&(length / (2.0 * 5.0_f32.hypot(1.0)) + 1e-5)), "{length}");
}

#[test]
fn a_wall_stands_on_the_ground_unless_something_is_below_that() {
    let wall = || Occluder::wall([[0.0, -30.0], [0.0, 3.0]]).with_heights(0.0, 9.0);
    let (noise, ear) = ([-4.0, 0.0, 0.5], [4.0, 0.0, 0.5]);
    assert_near(length(&soundproof([wall()]), noise, ear), 10.0);
    let cellar = Occluder::cuboid([50.0, 0.0, -3.0], [51.0, 1.0, 0.0]);
    assert_near(length(&soundproof([wall(), cellar]), noise, ear), 65.0_f32.sqrt());
}

#[test]
fn a_ceiling_alarm_is_heard_under_a_lintel_until_the_door_is_shut() {
    let wall = |ends: [f32; 2], bottom: f32| Occluder::wall(ends.map(|y| [0.0, y])).with_heights(bottom, 3.0);
    let rooms = Occluder::cuboid([-6.0, -3.0, 0.0], [6.0, 3.0, 3.0]);
    let mut scene = soundproof([rooms, wall([-3.0, -0.5], 0.0), wall([0.5, 3.0], 0.0), wall([-0.5, 0.5], 2.0)]);
    let (alarm, ear) = ([-1.2, 0.0, 2.9], [4.0, 0.0, 2.0]);
    assert_near(length(&scene, alarm, ear), 5.5);

    let door = scene.add(wall([-0.5, 0.5], 0.0).with_heights(0.0, 2.0).with_transmission(0.5)).unwrap();
    assert_near(shout(&scene, alarm, ear).unwrap().strength, 1.0 - 5.5 / 50.0);
    scene.remove(door).unwrap();
    scene.add(wall([-0.5, 0.5], 0.0).with_heights(0.0, 2.0)).unwrap();
    assert_eq!(shout(&scene, alarm, ear), None);
}

#[test]
fn sound_goes_over_a_truck_wherever_that_is_put() {
    let mut scene = soundproof([ground()]);
    let truck = scene.add(Occluder::cuboid([-1.0, -9.0, 0.0], [1.0, 9.0, 1.0])).unwrap();
    for (x, sign) in [(0.0, 1.0), (7.0, -1.0)] {
        // It is stretched to a height of 4, and the second time mirrored.
        let columns = [[sign, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 4.0], [x, 0.0, 0.0]];
        scene.place(truck, Placement::from_columns(columns)).unwrap();
        assert_near(length(&scene, [x - 5.0, -2.5, 1.0], [x + 5.0, 2.5, 1.0]), 13.0);
    }
}

#[test]
fn sound_goes_round_the_rim_of_an_upper_floor() {
    let floor = Occluder::cuboid([-50.0, 4.5, -50.0], [4.0, 5.0, 50.0]);
    let scene = Scene::new(Axis::Y, [floor]).unwrap();
    assert_near(length(&scene, [0.0, 1.5, 0.0], [0.0, 8.0, 0.0]), 10.5);
}

#[test]
fn sound_creeps_round_a_column_and_a_dome() {
    const SIDES: u32 = 48;
    let on_circle = |step: u32| glam::Vec2::from_angle(step as f32 * std::f32::consts::TAU / SIDES as f32) * 3.0;
    let column = Occluder::polygon([(0..SIDES).map(on_circle)]);
    let on_ball = |corner: u32| {
        let (ring, way) = (on_circle(corner / SIDES), on_circle(corner % SIDES) / 3.0);
        (way * ring.y).extend(ring.x)
    };
    let quads = (0..SIDES * SIDES / 2).map(|at| [at, at / SIDES * SIDES + (at + 1) % SIDES]);
    let triangles = quads.flat_map(|[a, b]| [[a, b, b + SIDES], [a, b + SIDES, a + SIDES]]);
    let ball = Occluder::mesh((0..SIDES * (SIDES / 2 + 1)).map(on_ball), triangles);
    // Two tangents of 4, and the arc between them.
    let expected = 8.0 + 6.0 * 0.6_f32.asin();
    for (shape, within) in [(column, 0.002), (ball, 0.02)] {
        let (listeners, noises) = (Listeners::new([4.8, 1.4, 0.0], 0.0), Noises::new([-4.8, -1.4, 0.0], 20.0));
        let mut rig = Rig::new();
        let hearings = rig.hear("a curve", &soundproof([shape]), &listeners, &noises.with_routes(true));
        assert!((hearings.lengths(0)[0] / expected - 1.0).abs() < within, "{:?}", hearings.lengths(0));
    }
}

#[test]
fn a_route_may_cross_a_fixed_surface_and_bend_where_one_ends_against_another() {
    // A screen whose stem ends against its bar. The straight line crosses both.
    let screen = [[[-50.0, 0.0], [50.0, 0.0]], [[0.0, 0.0], [0.0, 50.0]]];
    let scene = Scene::new(Axis::Z, screen.map(|ends| Occluder::wall(ends).with_transmission(0.5))).unwrap();
    let heard = shout(&scene, [-3.0, 4.0, 0.0], [12.0, -5.0, 0.0]).unwrap();
    assert_near(heard.strength, 1.0 - 18.0 / 50.0);
}

#[test]
fn a_sealed_room_of_loose_panels_is_silent_however_it_is_turned() {
    let (mut rig, mut heard_outside) = (Rig::new(), 0);
    for seed in 0..24 {
        let rng = &mut Rng::with_seed(seed);
        let turn =
            if seed < 2 { Quat::IDENTITY } else { Quat::from_array([(); 4].map(|()| rng.f32() - 0.5)).normalize() };
        let place = |point: Vec3| turn * point + if seed % 2 == 0 { 0.0 } else { 300.0 };
        // Each of the six panels runs on past the others, so they cross and have free edges.
        let panels = (0..6).map(|face| {
            let [normal, a, b] = [0, 1, 2].map(|axis| Vec3::AXES[(face + axis) % 3]);
            let (middle, half) = (normal * if face < 3 { 2.0 } else { -2.0 }, 2.001 + rng.f32());
            let corners = [a + b, a - b, -a - b, b - a].map(|corner| place(middle + corner * half));
            Occluder::mesh(corners, [[0, 1, 2], [0, 2, 3]])
        });
        let scene = soundproof(Vec::from_iter(panels));
        let spot = |rng: &mut Rng, size: f32| Vec3::from([(); 3].map(|()| (2.0 * rng.f32() - 1.0) * size));
        let inside = many(rng, 20, |rng| place(spot(rng, 1.9)));
        let outside = many(rng, 20, |rng| place(spot(rng, 1.0).normalize() * 6.0));
        let points = [inside, outside].concat();
        let origins = points[16..24].to_vec();
        let noises = Noises::new(&origins, f32::INFINITY).with_routes(true);
        let hearings = rig.hear("a sealed room", &scene, &Listeners::new(&points, 0.0), &noises);
        for row in 0..40 {
            assert_eq!(hearings.noises(row), if row < 20 { [0, 1, 2, 3] } else { [4, 5, 6, 7] }, "seed {seed}");
            heard_outside += hearings.heard(row).filter(|heard| heard.apparent_origin != heard.position).count();
        }
    }
    assert!(heard_outside > 500);
}
