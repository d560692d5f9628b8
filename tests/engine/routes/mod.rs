//! Sound that goes round corners, and decibels.

mod cases;
mod decibels;
mod directions;
mod heights;
mod plans;
mod refusals;
mod scattered;
mod thick_walls;

use crowdsense::{Audibility, Axis, Heard, Hearings, Listeners, Noises, Occluder, Scene, reference};

use crate::rig::Rig;

fn soundproof(occluders: impl IntoIterator<Item = Occluder>) -> Scene {
    Scene::new(Axis::Z, occluders.into_iter().map(|occluder| occluder.with_transmission(0.0))).unwrap()
}

#[track_caller]
fn assert_near(found: f32, expected: f32) {
    assert!((found - expected).abs() <= 1e-4 * expected.abs().max(1.0), "{found} is not {expected}");
}

/// The hearings on which the reference agrees, as it does on a flat plan.
pub fn hear(rig: &mut Rig, label: &str, scene: &Scene, listeners: &Listeners, noises: &Noises) -> Hearings {
    let (hearings, expected) =
        (explained(rig, label, scene, listeners, noises), reference::hear(scene, listeners, noises));
    let expected = expected.unwrap();
    for row in 0..listeners.len() {
        assert_eq!(hearings.noises(row), expected.noises(row), "{label}: listener {row}");
        for (found, expected) in hearings.heard(row).zip(expected.heard(row)) {
            let values = |it: Heard| [it.strength, it.length.unwrap(), it.received.unwrap_or_default()];
            let is_near =
                values(found).iter().zip(values(expected)).all(|(a, b)| (a - b).abs() < 1e-4 + 1e-5 * b.abs());
            assert!(is_near, "{label}: listener {row} has {found:?}, and not {expected:?}");
        }
    }
    hearings
}

/// The hearings on which every back end and thread count agrees, and the explanations too.
pub fn explained(rig: &mut Rig, label: &str, scene: &Scene, listeners: &Listeners, noises: &Noises) -> Hearings {
    let hearings = rig.hear(label, scene, listeners, noises);
    for (row, noise) in (0..listeners.len().min(6)).flat_map(|row| (0..noises.len()).map(move |noise| (row, noise))) {
        let route = listeners.explain(scene, noises, row, noise).unwrap();
        let heard = hearings.heard(row).find(|heard| heard.noise as usize == noise);
        assert_eq!(route.audibility == Audibility::Heard, heard.is_some(), "{label}: {route}");
        // Each bend is rounded to its coordinates.
        let size = route.legs.iter().flat_map(|leg| leg.from).fold(0.0, |size, at| at.abs().max(size));
        let margin = 1e-4 * route.length + 4.0 * f32::EPSILON * size * route.legs.len() as f32;
        let total: f32 = route.legs.iter().map(|leg| leg.length).sum();
        assert!((total - route.length).abs() <= margin, "{label}: {route}");
        if let Some(Heard { strength, length, apparent_origin: origin, received, .. }) = heard {
            let explained = (route.strength, Some(route.length), route.legs.last().unwrap().from, route.received);
            assert_eq!(explained, (Some(strength), length, origin, received), "{label}");
        }
    }
    hearings.clone()
}

/// What a listener without a radius hears of one noise with routes and a radius of 100.
fn shout(scene: &Scene, noise: [f32; 2], ear: [f32; 2]) -> Option<Heard> {
    let (listeners, noises) = (Listeners::new(ear, 0.0), Noises::new(noise, 100.0).with_routes(true));
    hear(&mut Rig::new(), "a shout", scene, &listeners, &noises).heard(0).next()
}
