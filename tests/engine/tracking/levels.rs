//! Observers' own rates, events at levels and for hearings, and summaries by row.

use std::collections::BTreeSet;

use crowdsense::EventKind::{Fell, Heard, Rose};
use crowdsense::{Fov, Listeners, Noises, Observers, Perception, Scene, Schedule, Sight, Targets, Tracker};
use fastrand::Rng;
use glam::Vec2;

use super::{HALF_DISTANCE, aware};
use crate::random::{many, pick};
use crate::rig::{POOLS, all_round};

#[test]
fn a_drowsy_guard_passes_each_level_later_and_falls_sooner() {
    let mut perception = Perception::new().with_tracker(aware(99.0).with_levels(&[0.35, 1.0]).unwrap());
    let guards = all_round(&[[0.0_f32; 3]; 2]).with_rise(&[None, Some(0.3)]).with_decay(&[None, Some(1.0)]);
    let mut events = Vec::new();
    for time in 0..10_u8 {
        // At the half distance they rise by 0.45 and 0.15 a second, and then they fall by 0.2 and 1.
        let sight = Sight::new(guards.with_enabled(time <= 4), Targets::new([HALF_DISTANCE, 0.0, 0.0]));
        perception.tick(time.into(), &Scene::default(), &sight, None).unwrap();
        let at_levels = perception.tracker().events().filter(|event| matches!(event.kind, Rose | Fell));
        events.extend(at_levels.map(|event| (time, event.observer, event.kind, event.index)));
    }
    let falls = [(5, 0, Fell, 1), (5, 1, Fell, 0), (8, 0, Fell, 0)];
    assert_eq!(events, [[(1, 0, Rose, 0), (3, 0, Rose, 1), (3, 1, Rose, 0)], falls].concat());
}

#[test]
fn events_and_summaries_follow_the_contacts() {
    const LEVELS: [f32; 3] = [0.1, 0.3, 1.0];
    let mut passed = 0;
    for seed in 0..12 {
        let (rng, len) = (&mut Rng::with_seed(seed), if seed == 0 { 5000 } else { 50 });
        let tracker = aware(pick(rng, &[0.0, 0.6, 9.0])).with_levels(&LEVELS).unwrap();
        let (mut perception, side) = (Perception::new().with_tracker(tracker), (len as f32).sqrt() * 1.5);
        *perception.schedule_mut() = (seed % 2 == 1).then(|| Schedule::new(20));
        let (mut places, categories) =
            (many(rng, len, |rng| side * Vec2::new(rng.f32(), rng.f32())), many(rng, len, |rng| rng.u32(1..4)));
        let (rates, mut above) = (many(rng, len, |rng| rng.bool().then(|| 3.0 * rng.f32())), BTreeSet::new());
        for tick in 0..if seed == 0 { 5 } else { 40 } {
            places.iter_mut().for_each(|place| *place += Vec2::new(rng.f32(), rng.f32()) - 0.5);
            // Those who leave a sleeper's sight are reported only when it wakes, so with a schedule all stay.
            let present = many(rng, len, |rng| seed % 2 == 1 || rng.u8(..30) > 0);
            let eyes = Observers::new(&places, [1.0, 0.0], Fov::full_degrees(200.0), 3.0).with_present(&present);
            let sight = Sight::crowd(eyes.with_rise(&rates).with_decay(&rates));
            let sight = sight.with_targets(Targets::of_crowd().with_category(&categories));
            POOLS[tick % 3].install(|| perception.tick(tick as f64 / 4.0, &Scene::default(), &sight, None)).unwrap();
            if tick % 7 == 3 {
                let mut bytes = Vec::new();
                perception.save(&mut bytes).unwrap();
                perception = Perception::load(&bytes[..]).unwrap();
            }

            let tracker = perception.tracker();
            for event in tracker.events().filter(|event| matches!(event.kind, Rose | Fell)) {
                let key = (event.observer, event.target, event.index);
                assert!(
                    if event.kind == Rose { above.insert(key) } else { above.remove(&key) },
                    "seed {seed}: {event:?}"
                );
                passed += 1;
            }
            let levels = |(id, it): (u64, crowdsense::Contact)| {
                (0..)
                    .zip(LEVELS)
                    .filter(move |&(_, level)| it.awareness >= level)
                    .map(move |(index, _)| (id, it.target, index))
            };
            assert!(above == tracker.all_contacts().flat_map(levels).collect(), "seed {seed}, tick {tick}");

            let (wanted, least, mut summaries) =
                (many(rng, len, |rng| rng.u32(..4)), pick(rng, &[0.0, 0.2]), Vec::new());
            POOLS[1].install(|| tracker.summarize(&wanted, least, &mut summaries)).unwrap();
            for (row, summary) in summaries.into_iter().enumerate() {
                let contacts = tracker.contacts(row as u64).filter(|it| it.awareness >= least);
                let contacts = contacts.filter(|it| categories[it.target as usize] & wanted[row] != 0);
                let apart = |position| places[row].distance_squared(glam::Vec3::from(position).truncate());
                let nearest = contacts.clone().min_by_key(|it| (apart(it.position).to_bits(), it.target));
                let most = contacts.clone().min_by_key(|it| (!it.awareness.to_bits(), it.target));
                let nearest = nearest.map_or(Tracker::NO_ID, |it| it.target);
                let expected = (
                    contacts.count() as u32,
                    nearest,
                    most.map_or((Tracker::NO_ID, 0.0), |it| (it.target, it.awareness)),
                );
                assert_eq!(
                    (summary.count, summary.nearest, (summary.most_aware, summary.awareness)),
                    expected,
                    "seed {seed}"
                );
            }
        }
    }
    assert!(passed > 10_000, "{passed}");
}

#[test]
fn hearings_are_events_on_request() {
    let places = [[0.0_f32; 3], [1.0, 0.0, 0.0], [50.0, 0.0, 0.0]];
    let (sight, ears) =
        (Sight::crowd(all_round(&places).with_enabled(false)), Listeners::new(&places, 0.0).with_id(&[7_u64, 8, 9]));
    let noises = Noises::new(&places[1..], 5.0).with_source(&[Some(1), None]);
    for (asked, expected) in [(false, &[][..]), (true, &[(Heard, 7, 8, 0), (Heard, 9, Tracker::NO_ID, 1)])] {
        let mut perception = Perception::new().with_tracker(Tracker::default().with_heard_events(asked));
        perception.tick(0.0, &Scene::default(), &sight, Some((&ears, &noises))).unwrap();
        assert_eq!(
            Vec::from_iter(perception.tracker().events().map(|it| (it.kind, it.observer, it.target, it.index))),
            expected
        );
        perception.tick(1.0, &Scene::default(), &sight, None).unwrap();
        assert_eq!((perception.tracker().events().count(), perception.hearings().noises(0)), (0, &[][..]));
    }
}

#[test]
fn levels_that_cannot_be_are_refused() {
    for levels in [&[0.0][..], &[0.5, 0.5], &[1.5], &[f32::NAN], &[0.5; 17]] {
        assert!(aware(1.0).with_levels(levels).unwrap_err().to_string().starts_with("levels"));
    }
    assert!(Tracker::default().with_levels(&[0.5]).unwrap_err().to_string().starts_with("awareness"));
}

#[test]
fn crossings_come_in_one_order_on_every_back_end() {
    let row = Vec::from_iter((0..60_u8).map(|place| [1.0 + f32::from(place % 20), f32::from(place / 20)]));
    let events = crowdsense::Backend::available().map(|backend| {
        let engine = crowdsense::Engine::new().with_backend(backend).unwrap();
        let mut perception =
            Perception::new().with_engine(engine).with_tracker(aware(0.0).with_levels(&[0.01]).unwrap());
        [(0.0, 0.0), (1.0, 99.0), (99.0, 0.0)].map(|(time, range)| {
            let sight = Sight::new(Observers::new([0.0; 2], [1.0, 0.0], Fov::ALL_ROUND, range), Targets::new(&row));
            perception.tick(time, &Scene::default(), &sight, None).unwrap();
            Vec::from_iter(perception.tracker().events().map(|event| event.kind))
        })
    });
    for [_, coming, going] in events {
        assert_eq!(coming, [[crowdsense::EventKind::Gained; 60], [Rose; 60]].concat());
        assert_eq!(going[..61], [&[Fell; 60][..], &[crowdsense::EventKind::Lost]].concat());
    }
}

#[test]
fn a_summary_of_many_contacts_wraps_breaks_ties_and_drops_those_who_left_a_sleeper() {
    let (mut scene, mut perception, mut summaries) =
        (Scene::default(), Perception::new().with_tracker(aware(9.0)), Vec::new());
    scene.set_wrap(crowdsense::Axis::X, [0.0, 500.0]).unwrap();
    // The first of the row is 3 from the eye, across the seam, and all come to be fully aware of.
    let row = Vec::from_iter((0..200_u8).map(|x| [1.0 + f32::from(x), 0.0]));
    for first_id in [0, 77, 150] {
        let (ids, start) =
            (Vec::from_iter((0..200).map(|place| (place + first_id) % 200)), perception.time().unwrap_or(0.0));
        let ticks = [(1e3, 0, (200, 3.0)), (2e3, 0, (200, 3.0)), (2e3, 1, (199, 4.0))];
        for (time, gone, (count, distance)) in ticks {
            let eye = Observers::new([498.0, 0.0], [1.0, 0.0], Fov::ALL_ROUND, 240.0).with_awake(gone == 0);
            let sight = Sight::new(eye, Targets::new(&row[gone..]).with_id(&ids[gone..]));
            perception.tick(start + time, &scene, &sight, None).unwrap();
            perception.tracker().summarize(u32::MAX, 0.0, &mut summaries).unwrap();
            assert_eq!((summaries[0].count, summaries[0].distance, summaries[0].nearest), (count, distance, ids[gone]));
            if time > 1e3 {
                assert_eq!(
                    (summaries[0].awareness, summaries[0].most_aware),
                    (1.0, *ids[gone..].iter().min().unwrap())
                );
            }
        }
    }
}

#[test]
fn of_equals_a_summary_names_the_lowest_id() {
    for lowest in [0, 70, 199] {
        let ids = Vec::from_iter((0..200_u64).map(|row| if row == lowest { 3 } else { 10 + row }));
        let targets = [[1.0_f32, 0.0, 0.0]; 200];
        let sight = Sight::new(all_round([0.0; 3]), Targets::new(&targets).with_id(&ids));
        let (mut perception, mut summaries) = (Perception::new().with_tracker(aware(9.0)), Vec::new());
        (0..2_u8).for_each(|time| perception.tick(time.into(), &Scene::default(), &sight, None).unwrap());
        perception.tracker().summarize(u32::MAX, 0.0, &mut summaries).unwrap();
        assert_eq!((summaries[0].count, summaries[0].nearest, summaries[0].most_aware), (200, 3, 3));
    }
}
