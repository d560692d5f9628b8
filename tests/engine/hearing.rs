//! Reach and muffling, on cases that can be worked out by hand.

use crowdsense::{Axis, Fov, Listeners, Noises, Observers, Occluder, Scene, Sight, Targets, reference};
use glam::Vec2;

use crate::rig::{Rig, heard};
use crate::turn::Turn;

/// The strength of a noise of radius 12 for a listener of radius 4, which must be the same with their places swapped.
fn strength(rig: &mut Rig, scene: &Scene, [a, b]: [[f32; 3]; 2]) -> Option<f32> {
    let [there, back] = [(a, b), (b, a)].map(|(ear, noise)| {
        let (listeners, noises) = (Listeners::new(ear, 4.0), Noises::new(noise, 12.0));
        let hearings = rig.hear("one noise", scene, &listeners, &noises);
        assert_eq!(*hearings, reference::hear(scene, &listeners, &noises).unwrap());
        hearings.strengths(0).first().copied()
    });
    assert_eq!(there, back);
    there
}

#[test]
fn strength_falls_from_one_to_zero_over_both_radii() {
    let mut rig = Rig::new();
    for turn in Turn::all() {
        for (distance, expected) in [(0.0, Some(1.0)), (4.0, Some(0.75)), (16.0, Some(0.0)), (16.000002, None)] {
            assert_eq!(strength(&mut rig, &Scene::default(), turn.each([[0.0; 3], [distance, 0.0, 0.0]])), expected);
        }
    }
    let noises = Noises::new(&[[0.0_f32, 0.0], [1e9, 0.0]], &[0.0, f32::INFINITY]);
    let hearings = rig.hear("no reach and any", &Scene::default(), &Listeners::new([0.0; 2], 0.0), &noises);
    assert_eq!(heard(hearings, 0), [(0, 1.0), (1, 1.0)]);
}

#[test]
fn every_wall_on_the_way_takes_its_share() {
    let mut rig = Rig::new();
    for turn in Turn::all() {
        let wall = |x: f32, share| turn.wall([[x, -1.0], [x, 1.0]]).with_transmission(share);
        for (door, behind, expected) in
            [(0.5, 0.0, None), (0.0, 0.5, None), (0.5, 0.5, Some(0.25)), (0.5, 0.25, None), (1.0, 1.0, Some(0.8125))]
        {
            let mut scene = turn.scene([wall(2.0, behind), wall(3.5, 0.0)]);
            scene.add(wall(1.0, door)).unwrap();
            assert_eq!(strength(&mut rig, &scene, turn.each([[0.0; 3], [3.0, 0.0, 0.0]])), expected, "{turn:?}");
        }
    }
}

#[test]
fn a_seam_muffles_once_and_a_box_twice() {
    let mut rig = Rig::new();
    for turn in Turn::all() {
        let quad = turn.quad([[1.0, -1.0, -1.0], [1.0, 1.0, -1.0], [1.0, 1.0, 1.0], [1.0, -1.0, 1.0]]);
        let corner = turn.wall([[2.0, -1.0], [1.0, 0.0], [2.0, 1.0]]);
        let cuboid = Occluder::cuboid(turn.of([0.5, -1.0, -1.0]), turn.of([1.5, 1.0, 1.0]));
        for (occluders, expected) in
            [(vec![quad.clone()], 0.75), (vec![corner], 0.75), (vec![quad; 40], 0.75), (vec![cuboid], 0.5)]
        {
            let scene = turn.scene(occluders.into_iter().map(|occluder| occluder.with_transmission(0.5)));
            assert_eq!(strength(&mut rig, &scene, turn.each([[0.0; 3], [2.0, 0.0, 0.0]])), Some(expected), "{turn:?}");
        }
    }
}

#[test]
fn listeners_hear_the_kinds_they_notice_but_not_themselves() {
    let listeners = Listeners::new(&[[0.0_f32; 2]; 3], 0.0).with_filter(&[0b11_u32, 0b10, 0]);
    let noises =
        Noises::new(&[[1.0_f32, 0.0], [0.0, 2.0]], 4.0).with_kind(&[0b01_u32, 0b10]).with_source(&[None, Some(0_u32)]);
    let mut rig = Rig::new();
    let hearings = rig.hear("kinds", &Scene::default(), &listeners, &noises);
    assert_eq!(Vec::from_iter(hearings.pairs()), [[0, 0], [1, 1]]);
    let records = [0, 1].map(|row| hearings.heard(row).next().map(|it| (it.strength, it.kind, it.source, it.position)));
    assert_eq!(records, [Some((0.75, 0b01, None, [1.0, 0.0, 0.0])), Some((0.5, 0b10, Some(0), [0.0, 2.0, 0.0]))]);
}

#[test]
fn walls_that_lie_on_each_other_count_once_in_any_unit_and_at_any_place() {
    let mut rig = Rig::new();
    for (unit, far, angle) in [1e-2, 1.0, 1e3, 1e5].into_iter().flat_map(|unit| {
        [(0.0, 0.2), (12.0, 0.2), (3e3, 1.1), (-5.0, std::f32::consts::FRAC_PI_2)]
            .map(|(far, angle)| (unit, far, angle))
    }) {
        let place = |x: f32, y: f32| ((Vec2::from_angle(angle).rotate(Vec2::new(x, y)) + far) * unit).to_array();
        let wall =
            |from, to, y| Occluder::wall([place(from, y), place(to, y)]).with_transmission(0.5).with_transparency(0.5);
        let [north, south] = [1.0, -1.0]
            .map(|side| Vec::from_iter((1..20).map(|n| place(2.0 + 0.25 * n as f32, side * (1 + n % 4) as f32))));
        for (gap, share) in [(0.0, 0.5), (0.02, 0.25)] {
            let scene = Scene::new(Axis::Z, [wall(0.0, 10.0, 0.0), wall(1.0, 8.0, gap)]).unwrap();
            let label = format!("a gap of {gap} in units of {unit}, at {far}");
            let eyes = Observers::new(&north, [1.0, 0.0], Fov::ALL_ROUND, f32::INFINITY);
            let sightings = rig.see(&label, &scene, &Sight::new(eyes, Targets::new(&south)).with_details(true));
            let exposures = Vec::from_iter((0..19).flat_map(|row| sightings.exposures(row).unwrap()));
            assert!(exposures.len() == 19 * 19 && exposures.iter().all(|&it| (it - share).abs() < 1e-5), "{label}");

            let hearings = rig.hear(&label, &scene, &Listeners::new(&north, 0.0), &Noises::new(south[0], 100.0 * unit));
            for (row, &ear) in north.iter().enumerate() {
                let expected = 1.0 - Vec2::from(ear).distance(south[0].into()) / (100.0 * unit * share);
                assert!((hearings.strengths(row)[0] - expected).abs() < 1e-5, "{label}");
            }
        }
    }
}

#[test]
fn the_two_faces_of_a_thin_pane_count_twice() {
    let pane = Occluder::cuboid([0.01, -1.0, -1.0], [0.01005, 1.0, 1.0]).with_transmission(0.5);
    let ends = [[-1.0, 0.0, 0.0], [1.0, 0.0, 0.0]];
    assert_eq!(strength(&mut Rig::new(), &Scene::new(Axis::Z, [pane]).unwrap(), ends), Some(0.5));
}

#[test]
fn no_ear_of_one_person_hears_that_persons_noise() {
    let ears = Listeners::new(&[[0.0_f32, 0.0]; 3], 0.0).with_identity(&[Some(1), None, None]);
    let muffled = Scene::new(Axis::Z, [Occluder::wall([[1.0, -1.0], [1.0, 1.0]]).with_transmission(0.5)]).unwrap();
    for scene in [Scene::default(), muffled] {
        let (mut rig, noise) = (Rig::new(), Noises::new([2.0, 0.0], 9.0).with_source(Some(1)));
        assert_eq!(Vec::from_iter(rig.hear("one person", &scene, &ears, &noise).pairs()), [[2, 0]]);
        assert_eq!(ears.explain(&scene, &noise, 0, 0).unwrap().audibility, crowdsense::Audibility::OwnNoise);
    }
}
