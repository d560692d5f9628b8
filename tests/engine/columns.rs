//! The forms that input and output take.

use crowdsense::{
    Backend, Column, Engine, Error, Fov, Hearings, Listeners, Noises, Observers, Scene, Sight, Sightings, Targets,
    Tracker, Watchers,
};
use fastrand::Rng;
use glam::{Vec2, Vec3, Vec3A};

use crate::random::{Crowd, Space};
use crate::rig::Rig;

#[test]
fn every_form_of_column_gives_the_same_frame() {
    let (mut rig, fov) = (Rig::new(), Fov::full_degrees(90.0));
    let mut check =
        |observers| assert_eq!(rig.lists(&Scene::default(), Sight::crowd(observers)), [&[1][..], &[2], &[]]);
    let array = [[0.0_f32; 3], [2.0, 1.0, 0.0], [4.0, 0.0, 0.0]];
    let (vec, glam, aligned) = (array.to_vec(), array.map(Vec3::from).to_vec(), array.map(Vec3A::from));
    let (glam_slice, tuples, read) = (&glam[..], array.map(<(f32, f32, f32)>::from), |row: usize| array[row]);
    let forms: [Column<[f32; 3]>; 8] = [
        (&array).into(),
        array[..].into(),
        (&vec).into(),
        (&glam).into(),
        (&aligned).into(),
        (&glam_slice).into(),
        (&tuples).into(),
        Column::from_fn(3, &read),
    ];
    forms.into_iter().for_each(|eyes| check(Observers::new(eyes, [1.0, 0.0, 0.0], fov, 3.0)));

    let (plane, forwards, fovs) = (array.map(|[x, y, _]| Vec2::new(x, y)), vec![Vec2::X; 3], [fov; 3]);
    check(Observers::new(&plane, &forwards, &fovs, &[3_u8; 3]));
    check(Observers::new(&glam, &[Vec3::X; 3], &fovs[..], Column::from_fn(3, &|_| 3.0)));
}

#[test]
fn inverting_lists_each_targets_observers_by_index() {
    let (mut rig, mut watchers) = (Rig::new(), Watchers::new());
    for (seed, sizes) in [[60, 90], [90, 20], [0, 5], [5, 0], [40, 40]].into_iter().enumerate() {
        let rng = &mut Rng::with_seed(seed as u64);
        let space = Space::plain(rng, 12.0);
        let crowd = Crowd::new(rng, &space, sizes, 0.1);
        let sightings = rig.see("invert", &Scene::default(), &crowd.sight().with_details(seed % 2 == 0));
        sightings.invert(&mut watchers);
        assert_eq!(watchers.target_count(), sizes[1]);
        for target in 0..sizes[1] {
            let expected = sightings.pairs().filter(|pair| pair[1] == target as u32).map(|pair| pair[0]);
            assert_eq!(watchers.observers(target), Vec::from_iter(expected));
        }
    }
}

#[test]
fn an_engine_starts_on_the_fastest_back_end_and_takes_any_that_is_available() {
    assert_eq!(Some(Engine::new().backend()), Backend::available().last());
    for backend in [Backend::Portable, Backend::Avx2, Backend::Avx512] {
        let chosen = Engine::new().with_backend(backend).ok().map(|engine| engine.backend());
        assert_eq!(chosen, Backend::available().find(|&available| available == backend));
    }
}

const _: () = {
    const fn crosses_threads<T: Send + Sync>() {}
    crosses_threads::<(Engine, Scene, Tracker, Error)>();
    crosses_threads::<(Sight, Targets, Listeners, Noises, Sightings, Hearings, Watchers)>();
};
