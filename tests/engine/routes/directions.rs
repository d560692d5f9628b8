//! Noises that face one way.

use crowdsense::{Axis, Listeners, Noises, Occluder, Scene};

use super::{assert_near, hear, soundproof};
use crate::rig::Rig;

#[test]
fn a_noise_reaches_less_far_to_the_side_and_behind() {
    let ears = [[4.0, 0.0], [0.0, 4.0], [-4.0, 0.0], [-6.0, 0.0], [0.0, 0.0]];
    let noises = Noises::new([0.0, 0.0], 10.0).with_forward([3.0, 0.0]).with_directivity(0.5);
    let mut rig = Rig::new();
    let hearings = rig.hear("a voice", &Scene::default(), &Listeners::new(&ears, 0.0), &noises);
    let strengths = [Some(0.6), Some(1.0 - 4.0 / 7.5), Some(0.2), None, Some(1.0)];
    for (row, expected) in strengths.into_iter().enumerate() {
        assert_near(hearings.strengths(row).first().copied().unwrap_or(-1.0), expected.unwrap_or(-1.0));
    }
    let all_round =
        rig.hear("no forward", &Scene::default(), &Listeners::new(&ears, 0.0), &noises.with_forward([0.0; 2]));
    assert_eq!(all_round.pair_count(), 5);
}

#[test]
fn a_route_sets_out_by_the_way_that_the_noise_faces() {
    // The way by the south end is 10 long, and that by the north end 2 * sqrt(34).
    let scene = soundproof([Occluder::wall([[0.0, -4.0], [0.0, 5.0]])]);
    let (listeners, horn) = (Listeners::new([3.0, 0.0], 0.0), Noises::new([-3.0, 0.0], 0.0).with_level(Some(70.0)));
    let (horn, north) = (horn.with_directivity(1.0), 2.0 * 34.0_f32.sqrt());
    for (forward, length, cosine) in [([0.0, -1.0], 10.0, 0.8), ([0.0, 1.0], north, 10.0 / north)] {
        let horn = horn.with_forward(forward);
        let expected = 70.0 + 20.0 * ((1.0 + cosine) / 2.0 / length).log10();
        assert_near(hear(&mut Rig::new(), "a horn", &scene, &listeners, &horn).received(0)[0], expected);
        let route = listeners.explain(&scene, &horn, 0, 0).unwrap();
        assert_near(70.0 - route.legs.iter().map(|leg| leg.loss).sum::<f32>(), expected);

        // Among so many noises, the search starts at the listener.
        let places = [[-3.0_f32, 0.0]; 8];
        let horns = Noises::new(&places, 0.0).with_level(Some(70.0)).with_forward(forward).with_directivity(1.0);
        assert_near(hear(&mut Rig::new(), "horns", &scene, &listeners, &horns).received(0)[7], expected);
    }
}

#[test]
fn a_route_is_weighed_by_the_way_that_it_sets_out_once_it_is_taut() {
    // The noise faces away from the wall and down, so the way over the top is fainter than the way through.
    let wall = Occluder::wall([[0.0, -200.0], [0.0, 200.0]]).with_heights(0.0, 3.0).with_transmission(0.8);
    let (scene, ear) =
        (Scene::new(Axis::Z, [wall]).unwrap(), Listeners::new([1.0, 1.0, 1.5], 0.0).with_threshold(40.0));
    let horn = Noises::new([-2.0, 0.0, 1.5], 0.0).with_level(Some(80.0)).with_forward([-3.0, 0.0, -1.0]);
    let expected = 80.0 + 20.0 * (0.8 * (1.0 - 0.9) / 2.0 / 10.0_f32.sqrt()).log10();
    assert_near(Rig::new().hear("a horn", &scene, &ear, &horn.with_directivity(1.0)).received(0)[0], expected);
}
