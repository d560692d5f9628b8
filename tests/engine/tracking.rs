//! The tracker, against a plain model and on cases that can be worked out by hand.

use std::collections::{BTreeMap, HashMap};

use crowdsense::EventKind::{self, Forgotten, Gained, Lost};
use crowdsense::{
    Awareness, Axis, Engine, Fov, Hearings, Listeners, Noises, Observers, Occluder, Scene, Sight, Sightings, Targets,
    Tracker,
};
use fastrand::Rng;

use crate::bad_values::check;
use crate::random::{many, pick};
use crate::rig::{POOLS, all_round, list};

const RISE: f32 = 0.9;
const DECAY: f32 = 0.2;
const HALF_DISTANCE: f32 = 4.0;

fn aware(memory: f64) -> Tracker {
    Tracker::new(memory).unwrap().with_awareness(Awareness::new(RISE, DECAY, HALF_DISTANCE).unwrap())
}

fn see(scene: &Scene, sight: &Sight) -> Sightings {
    let mut sightings = Sightings::new();
    Engine::new().see(scene, sight, &mut sightings).unwrap();
    sightings
}

fn events(tracker: &Tracker) -> Vec<(EventKind, u64, u64)> {
    tracker.events().map(|event| (event.kind, event.observer, event.target)).collect()
}

/// The events of one tick in which observer 0, at zero, looks at targets with these ids.
fn tick(
    tracker: &mut Tracker,
    time: f64,
    scene: &Scene,
    eye: Observers,
    targets: &[(u64, [f32; 3])],
) -> Vec<(EventKind, u64, u64)> {
    let (ids, positions): (Vec<_>, Vec<_>) = targets.iter().copied().unzip();
    let sight = Sight::new(eye, Targets::new(&positions).with_id(&ids)).with_details(true);
    tracker.see(time, &sight, &see(scene, &sight)).unwrap();
    events(tracker)
}

/// An observer's id and a target's.
type Pair = (u64, u64);

/// A pair's position, distance and exposure.
type InSight = HashMap<Pair, ([f32; 3], f32, f32)>;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Known {
    visible: bool,
    position: [f32; 3],
    time: f64,
    awareness: f32,
}

#[derive(Default)]
struct Model {
    memory: f64,
    time: Option<f64>,
    known: HashMap<Pair, Known>,
}

impl Model {
    /// Each pair's events, in order. `wide` is what the hold cones see.
    fn tick(
        &mut self,
        time: f64,
        observers: &[u64],
        mut now: InSight,
        wide: InSight,
    ) -> BTreeMap<Pair, Vec<EventKind>> {
        let (seconds, mut events) =
            ((time - self.time.replace(time).unwrap_or(time)) as f32, BTreeMap::<_, Vec<_>>::new());
        for (pair, held) in wide.into_iter().filter(|(pair, _)| self.known.get(pair).is_some_and(|known| known.visible))
        {
            now.entry(pair).or_insert(held);
        }
        self.known.retain(|pair, known| {
            if now.contains_key(pair) {
                return true;
            }
            let lost = std::mem::take(&mut known.visible).then_some(Lost);
            let remembers = observers.contains(&pair.0) && time - known.time <= self.memory;
            lost.into_iter()
                .chain((!remembers).then_some(Forgotten))
                .for_each(|kind| events.entry(*pair).or_default().push(kind));
            known.awareness = (known.awareness - DECAY * seconds).max(0.0);
            remembers
        });
        for (pair, (position, distance, exposure)) in now {
            let known = self.known.entry(pair).or_default();
            if !known.visible {
                events.insert(pair, vec![Gained]);
            }
            let awareness = (known.awareness + seconds * RISE * exposure / (1.0 + distance / HALF_DISTANCE)).min(1.0);
            *known = Known { visible: true, position, time, awareness };
        }
        events
    }
}

/// Now and then some of the agents leave, others come or return, or all change places.
fn churn(rng: &mut Rng, present: &mut Vec<usize>, population: usize) {
    match rng.u8(..12) {
        0 | 1 => rng.shuffle(present),
        2 | 3 => present.retain(|_| rng.u8(..8) > 0),
        4..=7 => present.extend(Vec::from_iter((0..population).filter(|agent| !present.contains(agent) && rng.bool()))),
        8 if population < 100 => present.clear(),
        _ => (),
    }
}

fn follow_the_model(seed: u64, population: usize, ticks: usize) {
    let (rng, side, scene) = (&mut Rng::with_seed(seed), 2.0 * (population as f32).sqrt(), Scene::default());
    let (memory, one_crowd, holds, awareness) =
        (pick(rng, &[0.0, 0.5, 2.0, f64::INFINITY]), seed & 1 == 0, seed & 2 == 0, seed & 4 == 0);
    let mut trackers = POOLS.each_ref().map(|_| if awareness { aware(memory) } else { Tracker::new(memory).unwrap() });
    let (mut model, mut time, mut total) = (Model { memory, ..Model::default() }, -3.0, 0);
    let mut places = many(rng, population, |rng| [side * rng.f32(), side * rng.f32(), 0.0]);
    let (id_of, mut sets) =
        (|agent: usize| u64::MAX - 977 * agent as u64, [(); 2].map(|()| Vec::from_iter(0..population)));

    for tick in 0..ticks {
        time += pick(rng, &[0.0, 0.125, 0.25, 0.5]);
        places
            .iter_mut()
            .flat_map(|place| &mut place[..2])
            .for_each(|part| *part = (*part + rng.f32() - 0.5).clamp(0.0, side));
        sets.iter_mut().for_each(|present| churn(rng, present, population));
        let agents = [&sets[0], &sets[usize::from(!one_crowd)]];
        let [eyes, positions] = agents.map(|agents| Vec::from_iter(agents.iter().map(|&agent| places[agent])));
        let [observer_ids, target_ids] = agents.map(|agents| Vec::from_iter(agents.iter().copied().map(id_of)));
        let points = Vec::from_iter(positions.iter().flat_map(|&[x, y, _]| [[x, y, 0.5], [x, y, -1.5]]));
        let owners = Vec::from_iter((0..points.len() as u32).map(|point| point / 2));

        let targets = Targets::new(&positions).with_points(&points, &owners);
        let looking = |degrees, range| {
            Observers::new(&eyes, [1.0, 0.0, 0.0], Fov::full_degrees(degrees), range).with_id(&observer_ids)
        };
        let sight_of = |observers| {
            if one_crowd {
                Sight::crowd(observers).with_targets(targets)
            } else {
                Sight::new(observers, targets.with_id(&target_ids))
            }
        };
        let in_sight = |observers| {
            let sightings = see(&scene, &sight_of(observers).with_details(true));
            let seen = (0..eyes.len()).flat_map(|row| list(&sightings, row).into_iter().map(move |seen| (row, seen)));
            InSight::from_iter(seen.map(|(row, (target, details))| {
                let (target, (distance, exposure)) = (target as usize, details.unwrap());
                ((observer_ids[row], target_ids[target]), (positions[target], distance, exposure))
            }))
        };
        let plain = looking(140.0, 3.5);
        let wide = if holds { in_sight(looking(200.0, 4.5)) } else { InSight::new() };
        let expected = model.tick(time, &observer_ids, in_sight(plain), wide);

        let sight = sight_of(if holds { plain.with_hold(Fov::full_degrees(200.0), 4.5) } else { plain })
            .with_details(awareness);
        let sightings = see(&scene, &sight);
        POOLS
            .iter()
            .zip(&mut trackers)
            .for_each(|(pool, tracker)| pool.install(|| tracker.see(time, &sight, &sightings)).unwrap());
        let ([tracker, others @ ..], label, mut found) =
            (&trackers, format!("seed {seed}, tick {tick}"), BTreeMap::<_, Vec<_>>::new());
        assert!(others.iter().all(|other| other.events().eq(tracker.events())), "{label}");
        tracker.events().for_each(|event| found.entry((event.observer, event.target)).or_default().push(event.kind));
        assert_eq!(found, expected, "{label}");
        total += found.len();

        let mut contacts = 0;
        for (observer, contact) in
            (0..population).map(id_of).flat_map(|id| tracker.contacts(id).map(move |contact| (id, contact)))
        {
            let known = model.known[&(observer, contact.target)];
            assert_eq!(
                (contact.visible, contact.position, contact.time),
                (known.visible, known.position, known.time),
                "{label}"
            );
            assert!(
                (contact.awareness - if awareness { known.awareness } else { 0.0 }).abs() < 1e-4,
                "{label}: {contact:?}, {known:?}"
            );
            contacts += 1;
        }
        assert_eq!(contacts, model.known.len(), "{label}");
    }
    assert!(total > ticks, "seed {seed}: only {total} pairs changed");
}

#[test]
fn it_follows_the_model_as_agents_come_go_and_change_places() {
    (0..24).for_each(|seed| follow_the_model(seed, 24, 60));
}

#[test]
fn it_follows_the_model_on_many_threads() {
    follow_the_model(0, 600, 30);
}

#[test]
fn a_target_on_the_edge_of_the_range_does_not_flicker() {
    let (mut tracker, scene) = (Tracker::new(9.0).unwrap(), Scene::default());
    let eye = Observers::new([0.0; 3], [1.0, 0.0, 0.0], Fov::full_degrees(90.0), 80.0);
    let mut at = |eye, x, y| tick(&mut tracker, 0.0, &scene, eye, &[(7, [x, y, 0.0])]);
    let holding = eye.with_hold(Fov::full_degrees(180.0), 96.0);
    assert_eq!(at(holding, 80.1, 0.0), []);
    assert_eq!(
        Vec::from_iter([79.9, 80.1, 79.9, 80.1, 96.0].into_iter().flat_map(|x| at(holding, x, 0.0))),
        [(Gained, 0, 7)]
    );
    assert_eq!(at(holding, 0.0, 50.0), []);
    assert_eq!(at(holding, 96.1, 0.0), [(Lost, 0, 7)]);
    assert_eq!(at(holding, 90.0, 0.0), []);

    // A hold cone counts as at least the observer's own, in angle and in range alike.
    assert_eq!(at(holding, 70.0, 0.0), [(Gained, 0, 7)]);
    assert_eq!(at(eye.with_hold(Fov::full_degrees(0.0), 96.0), 80.0, 40.0), []);
    assert_eq!(at(eye.with_hold(Fov::ALL_ROUND, 0.0), -70.0, 0.0), []);
}

#[test]
fn a_lost_target_stays_lost_however_long_it_waits_in_the_hold_cone() {
    let (mut tracker, scene) = (Tracker::new(f64::INFINITY).unwrap(), Scene::default());
    let eye = Observers::new([0.0; 3], [1.0, 0.0, 0.0], Fov::ALL_ROUND, 5.0).with_hold(Fov::ALL_ROUND, 7.0);
    let events = [4.0, 8.0].map(|x| tick(&mut tracker, 0.0, &scene, eye, &[(0, [x, 0.0, 0.0])]));
    assert_eq!(events, [[(Gained, 0, 0)], [(Lost, 0, 0)]]);
    let sight = Sight::new(eye, Targets::new([6.0, 0.0, 0.0]));
    let sightings = see(&scene, &sight);
    // Long enough for a 16-bit counter to come round.
    for step in 0..70_000 {
        tracker.see(1.0, &sight, &sightings).unwrap();
        assert_eq!(tracker.contact(0, 0).map(|contact| contact.visible), Some(false), "step {step}");
    }
}

#[test]
fn a_newcomer_in_a_removed_targets_row_is_someone_else() {
    let (mut tracker, scene, eye) = (Tracker::new(9.0).unwrap(), Scene::default(), all_round([0.0; 3]));
    assert_eq!(tick(&mut tracker, 0.0, &scene, eye, &[(7, [1.0; 3])]), [(Gained, 0, 7)]);
    let events = tick(&mut tracker, 1.0, &scene, eye, &[(8, [1.0; 3])]);
    assert!(events.len() == 2 && events.contains(&(Lost, 0, 7)) && events.contains(&(Gained, 0, 8)), "{events:?}");
}

#[test]
fn memory_holds_where_a_target_was_last_seen_until_it_runs_out() {
    let (mut tracker, eye) = (Tracker::new(3.0).unwrap(), all_round([0.0; 3]));
    let scene = Scene::new(Axis::Z, [Occluder::wall([[1.0, 0.75], [1.0, 99.0]])]).unwrap();
    for (step, expected) in [Some(Gained), None, Some(Lost), None, None, Some(Forgotten), None].into_iter().enumerate()
    {
        let events = tick(&mut tracker, step as f64, &scene, eye, &[(7, [2.0, step as f32, 0.0])]);
        assert_eq!(events, Vec::from_iter(expected.map(|kind| (kind, 0, 7))), "step {step}");
        let contact = tracker.contact(0, 7).map(|contact| (contact.visible, contact.position, contact.time));
        assert_eq!(contact, (step < 5).then_some((step < 2, [2.0, step.min(1) as f32, 0.0], step.min(1) as f64)));
    }
}

#[test]
fn awareness_does_not_depend_on_the_tick_rate() {
    for rate in [1, 7, 60] {
        let (mut tracker, scene, eye) = (aware(99.0), Scene::default(), all_round([0.0; 3]));
        let mut next = 0;
        // At the half distance it rises by 0.45 a second. Out of sight it falls by 0.2.
        for (until, in_sight, expected) in
            [(1, true, 0.45), (3, false, 0.05), (4, true, 0.5), (7, true, 1.0), (8, false, 0.8), (14, false, 0.0)]
        {
            for n in std::mem::replace(&mut next, until * rate + 1)..next {
                tick(
                    &mut tracker,
                    n as f64 / rate as f64,
                    &scene,
                    eye.with_enabled(in_sight),
                    &[(7, [HALF_DISTANCE, 0.0, 0.0])],
                );
            }
            let awareness = tracker.contact(0, 7).unwrap().awareness;
            assert!((awareness - expected).abs() < 1e-4, "{awareness} after {until} s at {rate} ticks a second");
        }
    }
}

#[test]
fn the_strongest_noise_is_remembered_by_the_listeners_id() {
    let (mut tracker, mut hearings) = (Tracker::new(2.0).unwrap(), Hearings::new());
    let mut hear = |time, ids: &[u64], noises: Noises| {
        let ears = Vec::from_iter(ids.iter().map(|&id| [id as f32, 0.0]));
        let listeners = Listeners::new(&ears, 0.0).with_id(ids);
        Engine::new().hear(&Scene::default(), &listeners, &noises, &mut hearings).unwrap();
        tracker.hear(time, &listeners, &hearings).unwrap();
        [0, 50].map(|id| {
            tracker.last_heard(id).map(|heard| (heard.position, heard.time, heard.kind, heard.strength, heard.source))
        })
    };
    let silence = Noises::new(&[[0.0_f32; 2]; 0], 0.0);
    let noises = Noises::new(&[[1.0_f32, 0.0], [0.0, 2.0], [3.0, 0.0]], &[2.0_f32, 8.0, 4.0]).with_kind(&[1_u32, 2, 4]);
    let loudest = Some(([0.0, 2.0, 0.0], 1.0, 2, 0.75, Some(50)));
    assert_eq!(hear(1.0, &[0, 50], noises.with_source(Some(1))), [loudest, None]);
    assert_eq!(hear(3.0, &[50, 9, 0], silence), [loudest, None]);
    assert_eq!(hear(3.5, &[50, 9, 0], silence), [None, None]);
    assert!(hear(4.0, &[0], noises)[0].is_some());
    assert_eq!(hear(4.0, &[0], Noises::new([3.0, 0.0], 4.0))[0], Some(([3.0, 0.0, 0.0], 4.0, 1, 0.25, None)));
    assert_eq!(hear(4.0, &[50], silence), [None, None]);
    assert_eq!(hear(4.0, &[0], silence), [None, None]);
}

#[test]
fn a_refused_tick_changes_nothing() {
    let (scene, eyes) = (Scene::default(), [[0.0_f32; 3], [1.0; 3], [2.0; 3]]);
    let crowd = |ids: &'static [u64]| Sight::crowd(all_round(&eyes).with_id(ids)).with_details(true);
    let ears = |ids: &'static [u64]| Listeners::new(&eyes, 9.0).with_id(ids);
    let (good, mut tracker, mut hearings) = (crowd(&[1, 2, 3]), aware(9.0), Hearings::new());
    let sightings = see(&scene, &good);
    Engine::new().hear(&scene, &ears(&[1, 2, 3]), &Noises::new([0.0; 3], 1.0), &mut hearings).unwrap();
    tracker.see(1.0, &good, &sightings).unwrap();
    tracker.hear(1.0, &ears(&[1, 2, 3]), &hearings).unwrap();
    let state = |tracker: &Tracker| {
        (events(tracker), [1, 2, 3, 4].map(|id| (Vec::from_iter(tracker.contacts(id)), tracker.last_heard(id))))
    };
    let before = state(&tracker);

    for time in [0.5, f64::NAN, f64::INFINITY] {
        check(tracker.see(time, &good, &sightings), "time");
        check(tracker.hear(time, &ears(&[1, 2, 3]), &hearings), "time");
    }
    check(tracker.see(5.0, &good, &Sightings::new()), "sightings.observers has");
    check(
        tracker.see(5.0, &good, &see(&scene, &Sight::new(all_round(&eyes), Targets::new([0.0; 3])))),
        "sightings.targets has",
    );
    check(tracker.see(5.0, &good, &see(&scene, &good.with_details(false))), "sight.details");
    check(tracker.see(5.0, &crowd(&[1, 2]), &sightings), "observers.id has");
    check(tracker.see(5.0, &crowd(&[4, 2, 4]), &sightings), "observers.id[2]");
    check(
        tracker.see(5.0, &crowd(&[4, 3, 2]).with_targets(Targets::new(&eyes).with_id(&[1_u64, 1, 2])), &sightings),
        "targets.id[1]",
    );
    check(tracker.hear(5.0, &ears(&[1, 2, 3]), &Hearings::new()), "hearings.listeners has");
    check(tracker.hear(5.0, &ears(&[4, 4, 1]), &hearings), "listeners.id[1]");
    assert_eq!(state(&tracker), before);

    tracker.see(1.0, &good, &sightings).unwrap();
    tracker.hear(1.0, &ears(&[1, 2, 3]), &hearings).unwrap();
    assert_eq!(state(&tracker), (vec![], before.1));
}
