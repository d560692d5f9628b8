//! Occluders of every kind, fixed and movable.

use crowdsense::{Axis, Fov, Observers, Occluder, Placement, Scene, Sight, Targets};

use crate::random::AXES;
use crate::rig::{Rig, all_round};

#[test]
fn triangles_without_area_block_nothing_and_repeated_ones_block_as_one() {
    let (mut rig, corners) = (Rig::new(), [[-1.0, -1.0, 0.0], [1.0, 1.0, 0.0], [0.0; 3], [1.0, -1.0, 0.0]]);
    let flat = Occluder::mesh(corners, [[0, 1, 2], [2, 2, 2], [0, 0, 1]]);
    let nothing = [
        flat,
        Occluder::wall([[0.0; 2]; 2]),
        Occluder::wall([[0.0; 2]; 0]),
        Occluder::polygon([[[0.0; 2]; 0]]).with_heights(0.0, 1.0),
    ];
    assert!(rig.is_clear(&Scene::new(Axis::Y, nothing).unwrap(), [0.0, 0.0, -1.0], [0.0, 0.0, 1.0]));

    let repeated = Scene::new(Axis::Y, [Occluder::mesh(corners, [[0, 1, 3]; 5000])]).unwrap();
    assert!(!rig.is_clear(&repeated, [0.5, 0.0, -1.0], [0.5, 0.0, 1.0]));
    assert!(rig.is_clear(&repeated, [-0.5, 0.0, -1.0], [-0.5, 0.0, 1.0]));
}

#[test]
fn walls_whose_sizes_grow_geometrically_make_a_sound_tree() {
    let places = Vec::from_iter((0..60).map(|n| 0.01 * 1.5_f32.powi(n)));
    let walls = places.iter().map(|&x| Occluder::wall([[x, -x], [x, x]]).with_heights(-x, x));
    let eyes = Vec::from_iter(places.iter().flat_map(|x| [[x * 1.05, 0.0, 0.0], [x * 1.15, 0.0, 0.0]]));
    let (mut rig, scene) = (Rig::new(), Scene::new(Axis::Z, walls).unwrap());
    let sightings = rig.see("funnel", &scene, &Sight::crowd(all_round(&eyes)));
    assert!(sightings.iter().zip(0..).all(|(list, row)| list == [row ^ 1]));
}

#[test]
fn a_wall_blocks_between_its_heights_or_at_any() {
    let mut rig = Rig::new();
    for up in AXES {
        let wall = Occluder::wall([[1.0, -1.0], [1.0, 1.0]]);
        let [endless, low] = [wall.clone(), wall.with_heights(1.0, 2.0)].map(|wall| Scene::new(up, [wall]).unwrap());
        for height in [-1e9, 0.999, 1.0, 1.5, 2.0, 2.001, 1e9] {
            let [from, to] = [0.0, 2.0].map(|a| up.join([a, 0.0], height));
            assert!(!rig.is_clear(&endless, from, to), "{up:?} up, at {height}");
            assert_eq!(rig.is_clear(&low, from, to), !(1.0..=2.0).contains(&height), "{up:?} up, at {height}");
        }
    }
}

#[test]
fn a_courtyard_is_open_to_the_sky() {
    let (mut rig, square) = (Rig::new(), |half: f32| [[-half, -half], [half, -half], [half, half], [-half, half]]);
    for up in AXES {
        let scene = Scene::new(up, [Occluder::polygon([square(4.0), square(1.0)]).with_heights(0.0, 3.0)]).unwrap();
        assert!(rig.is_clear(&scene, up.join([0.5, 0.0], 9.0), up.join([0.0, 0.5], -9.0)));
        for (outside, inside) in
            [([2.0, 0.0, 9.0], [2.0, 0.0]), ([2.0, 0.0, -9.0], [2.0, 0.0]), ([0.0, 0.0, 1.0], [-2.0, 0.0])]
        {
            assert!(!rig.is_clear(&scene, up.join([outside[0], outside[1]], outside[2]), up.join(inside, 1.0)));
        }
    }
}

#[test]
fn a_door_swings_switches_off_and_goes_while_a_clone_keeps_it() {
    let (mut rig, [from, to]) = (Rig::new(), [[4.5, -1.0, 1.0], [4.5, 1.0, 1.0]]);
    let mut scene = Scene::new(Axis::Z, [Occluder::wall([[0.0, 0.0], [4.0, 0.0]])]).unwrap();
    let door = scene.add(Occluder::wall([[0.0, 0.0], [1.0, 0.0]]).with_heights(0.0, 2.0)).unwrap();
    let swung = |degrees| Placement::default().turned_degrees(Axis::Z, degrees).moved([4.0, 0.0, 0.0]);
    assert!(rig.is_clear(&scene, from, to));
    for (degrees, clear) in [(0.0, false), (59.0, false), (61.0, true), (360.0, false)] {
        scene.place(door, swung(degrees)).unwrap();
        assert_eq!(rig.is_clear(&scene, from, to), clear, "at {degrees} degrees");
    }
    let clone = scene.clone();
    for enabled in [false, true] {
        scene.set_enabled(door, enabled).unwrap();
        assert_eq!(rig.is_clear(&scene, from, to), !enabled);
    }
    scene.remove(door).unwrap();
    assert!(rig.is_clear(&scene, from, to) && !rig.is_clear(&clone, from, to));
    assert_eq!([door, scene.add(Occluder::cuboid([9.0; 3], [10.0; 3])).unwrap()].map(u64::from), [1, 2]);
    assert!(rig.is_clear(&scene, from, to));
}

#[test]
fn a_turn_is_anticlockwise_about_each_axis() {
    for (axis, from, to) in [(Axis::X, 1, 2), (Axis::Y, 2, 0), (Axis::Z, 0, 1)] {
        for degrees in [-400.0_f32, -90.0, 0.0, 30.0, 180.0, 275.0] {
            let turned = Placement::default().turned_degrees(axis, degrees).to_columns()[from];
            let (sin, cos) = degrees.to_radians().sin_cos();
            assert!((turned[from] - cos).abs() + (turned[to] - sin).abs() < 2e-6, "{degrees} about {axis:?}");
        }
    }
}

#[test]
fn a_mask_picks_the_layers_that_block() {
    let wall = |x: f32, layers| Occluder::wall([[x, -1.0], [x, 1.0]]).with_layers(layers);
    let scene = Scene::new(Axis::Z, [wall(3.0, 0b01), wall(1.0, 0b10)]).unwrap();
    let observers = Observers::new(&[[0.0_f32; 2]; 3], [1.0, 0.0], Fov::ALL_ROUND, 9.0).with_mask(&[0b11_u32, 0b01, 0]);
    let sight = Sight::new(observers, Targets::new(&[[2.0_f32, 0.0], [4.0, 0.0]]));
    assert_eq!(Rig::new().lists(&scene, sight), [&[][..], &[0], &[0, 1]]);

    let hit = |mask| {
        scene
            .first_hit([-1.0, 0.0], [7.0, 0.0], mask)
            .unwrap()
            .map(|hit| (hit.occluder.into(), hit.point, hit.distance))
    };
    assert_eq!([0b11, 0b01, 0].map(hit), [Some((1_u64, [1.0, 0.0, 0.0], 2.0)), Some((0, [3.0, 0.0, 0.0], 4.0)), None]);
}
