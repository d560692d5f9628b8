//! Routes round edges that lie close together, as those of real walls, panes and pillars do. Z is up.

use crowdsense::{Axis, Listeners, Noises, Occluder, Placement, Scene};
use fastrand::Rng;
use glam::{Vec2, Vec3, vec2, vec3};

use super::soundproof;
use crate::random::many;
use crate::rig::Rig;

/// Every ear must hear by a route whose length is within a share of what is expected.
#[track_caller]
fn check(scene: &Scene, noise: Vec3, ears: &[Vec3], (expected, within): (impl Fn(Vec3) -> f32, f32)) {
    let (mut rig, noises) = (Rig::new(), Noises::new(noise.to_array(), 60.0).with_routes(true));
    let hearings = rig.hear("thick walls", scene, &Listeners::new(&ears, 0.0), &noises);
    for (row, &ear) in ears.iter().enumerate() {
        let (length, expected) = (hearings.lengths(row).first(), expected(ear));
        let is_right = length.is_some_and(|length| (length / expected - 1.0).abs() <= within);
        assert!(is_right, "from {noise} to {ear} is {length:?}, and not {expected}");
    }
}

#[test]
fn no_wedge_is_silent_behind_the_end_or_the_top_of_a_wall() {
    for (x, thickness) in [(0.0, 0.002), (0.0, 0.1), (200.0, 0.04), (900.0, 0.01), (900.0, 0.1)] {
        // The ears lie just past the plane of its end, at ever steeper slopes.
        let slopes = (0..200).map(|step| 1e-4 * 1.05_f32.powi(step));
        let ears = Vec::from_iter(slopes.map(|slope| vec3(x - 8.0, -8.0 * slope, 1.5)));
        let wall = Occluder::cuboid([x, -50.0, -50.0], [x + thickness, 0.0, 50.0]);
        let expected = |ear: Vec3| 2.0_f32.sqrt() + thickness + (ear.x - x).hypot(ear.y);
        check(&soundproof([wall]), vec3(x + thickness + 1.0, -1.0, 1.5), &ears, (expected, 1e-3));

        let pane = Occluder::cuboid([x, -50.0, 0.0], [x + thickness, 50.0, 2.0]);
        let ears = Vec::from_iter((1..40_u8).map(|step| vec3(x - f32::from(step), 0.0, 1.5)));
        let expected = |ear: Vec3| 2.0_f32.hypot(0.5) + thickness + (ear.x - x).hypot(0.5);
        check(&soundproof([pane]), vec3(x + thickness + 2.0, 0.0, 1.5), &ears, (expected, 1e-3));
    }
}

#[test]
fn a_slender_pillar_silences_nobody() {
    const RADIUS: f32 = 0.2;
    let rng = &mut Rng::with_seed(1);
    for middle in [Vec3::ZERO, Vec3::X * 900.0].repeat(8) {
        let corners = (0..64_u8).map(|step| Vec2::from_angle(f32::from(step) * std::f32::consts::TAU / 64.0));
        let scene = soundproof([Occluder::polygon([corners.map(|corner| corner * RADIUS + middle.truncate())])]);
        let noise = Vec2::from_angle(7.0 * rng.f32()) * (0.5 + 4.0 * rng.f32());
        let behind = |rng: &mut Rng| -noise.normalize().rotate(vec2(0.5 + 4.0 * rng.f32(), 0.3 * rng.f32() - 0.15));
        // Two tangents, and the arc between them.
        let expected = |ear: Vec3| {
            let ends = [noise, (ear - middle).truncate()];
            let turn =
                noise.angle_to(ends[1]).abs() - ends.map(|end| (RADIUS / end.length()).acos()).iter().sum::<f32>();
            RADIUS * turn + ends.map(|end| (end.length_squared() - RADIUS * RADIUS).sqrt()).iter().sum::<f32>()
        };
        let ears = many(rng, 60, |rng| middle + behind(rng).extend(0.0));
        check(&scene, middle + noise.extend(0.0), &ears, (expected, 5e-3));
    }
}

#[test]
fn routes_go_by_the_corners_of_a_deep_doorway() {
    const HEIGHT: f32 = 2.1;
    for (seed, [width, depth]) in [[1.2, 0.2], [3.0, 0.3], [0.9, 0.6]].into_iter().enumerate() {
        let scene = soundproof([
            Occluder::cuboid([-9.0, -9.0, 0.0], [9.0, 9.0, 4.0]),
            Occluder::cuboid([0.0, -9.0, 0.0], [depth, 0.0, 4.0]),
            Occluder::cuboid([0.0, width, 0.0], [depth, 9.0, 4.0]),
            Occluder::cuboid([0.0, 0.0, HEIGHT], [depth, width, 4.0]),
        ]);
        // The passage is convex, so a route is straight between its two mouths. Each is sampled on a grid.
        let steps = |most: f32| (0..=24_u8).map(move |step| most * f32::from(step) / 24.0);
        let mouth = |x: f32| Vec::from_iter(steps(width).flat_map(|y| steps(HEIGHT).map(move |z| vec3(x, y, z))));
        let (rng, mouths) = (&mut Rng::with_seed(seed as u64), [mouth(0.0), mouth(depth)]);
        let spot = |rng: &mut Rng| vec3(0.3 + 3.7 * rng.f32(), 9.0 * rng.f32() - 4.0, 0.2 + 3.6 * rng.f32());
        for noise in many(rng, 25, |rng| spot(rng) * vec3(-1.0, 1.0, 1.0)) {
            let through =
                |to: Vec3| mouths[0].iter().map(|at| at.distance(noise) + at.distance(to)).fold(f32::MAX, f32::min);
            let lengths = Vec::from_iter(mouths[1].iter().map(|&at| (at, through(at))));
            let expected =
                |ear: Vec3| lengths.iter().map(|(at, so_far)| so_far + at.distance(ear)).fold(f32::MAX, f32::min);
            check(&scene, noise, &many(rng, 100, |rng| spot(rng) + Vec3::X * depth), (expected, 0.02));
        }
    }
}

#[test]
fn a_movable_that_is_modelled_in_millimetres_has_the_routes_of_one_in_metres() {
    let mut scene = soundproof([]);
    for y in [-20_000.0, 100.0] {
        let wall = scene.add(Occluder::cuboid([0.0, y, -30_000.0], [300.0, y + 19_900.0, 30_000.0])).unwrap();
        scene.place(wall, Placement::default().scaled([0.001; 3])).unwrap();
    }
    let expected = |_| 3.0_f32.hypot(1.9) + 0.3 + 2.7_f32.hypot(1.9);
    check(&scene, vec3(-3.0, 2.0, 1.0), &[vec3(3.0, 2.0, 1.0)], (expected, 1e-4));
}

#[test]
fn a_sheet_or_a_bevel_that_is_too_fine_to_tell_from_an_edge_is_one() {
    for (x, fine) in [(0.0, 1e-4), (500.0, 5e-4), (900.0, 1e-3), (900.0, 1.8e-3)] {
        let (noise, ears) = (vec3(x - 2.0, 0.0, 1.0), [vec3(x + 2.0, 0.0, 1.0)]);
        let sheet = Occluder::cuboid([x, -2.0, -9.0], [x + fine, 2.0, 9.0]);
        check(&soundproof([sheet]), noise, &ears, (|_| 32.0_f32.sqrt(), 1e-3));
        let quarter = [vec2(0.5, 2.0 - fine), vec2(0.5 - fine, 2.0)];
        let half = [quarter[0], quarter[1], quarter[1] * vec2(-1.0, 1.0), quarter[0] * vec2(-1.0, 1.0)];
        let block = Occluder::polygon([[half, half.map(|it| -it)].concat().into_iter().map(|it| it + Vec2::X * x)]);
        check(&soundproof([block]), noise, &ears, (|_| 6.0, 1e-3));
    }
}

#[test]
fn sound_gets_round_a_door_that_is_only_just_ajar() {
    let mut scene =
        soundproof([Occluder::wall([[0.0, 0.0], [-9.0, 0.0], [-9.0, -9.0], [9.0, -9.0], [9.0, 0.0], [4.0, 0.0]])]);
    let gate = scene.add(Occluder::wall([[0.0, 0.0], [4.0, 0.0]])).unwrap();
    scene.place(gate, Placement::default().turned_degrees(Axis::Z, 0.3)).unwrap();
    // Out past its tip, and back along its outside to the hinge.
    check(&scene, vec3(1.0, -4.0, 0.0), &[vec3(-5.0, 0.01, 0.0)], (|_| 5.0 + 4.0 + 5.0, 5e-3));
}
