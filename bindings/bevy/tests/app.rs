//! The plugin in a headless app.

use std::f32::consts::FRAC_PI_2;
use std::time::Duration;

use bevy_app::{App, PostUpdate, TaskPoolPlugin};
use bevy_crowdsense::EventKind::{Fell, Forgotten, Gained, Lost, Rose};
use bevy_crowdsense::crowdsense::{Awareness, Perception, Tracker, WarningKind};
use bevy_crowdsense::*;
use bevy_ecs::prelude::*;
use bevy_math::{Vec3, vec3};
use bevy_time::common_conditions::on_timer;
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use bevy_transform::prelude::*;

/// A guard at the origin, and a thief 6 ahead of it. An update takes a quarter of a second.
fn watch() -> (App, Entity, Entity) {
    let mut app = App::new();
    app.add_plugins((TaskPoolPlugin::default(), TimePlugin, TransformPlugin, CrowdsensePlugin));
    app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(250)));
    let guard = app.world_mut().spawn((eyes(), Ears::default(), Body::default())).id();
    let thief = app.world_mut().spawn((Body::default(), Transform::from_xyz(0.0, 0.0, -6.0))).id();
    (app, guard, thief)
}

fn eyes() -> Eyes {
    Eyes::new(Fov::full_degrees(90.0), 10.0)
}

fn slab() -> Occluder {
    Occluder::cuboid([0.0, -1.0, -0.05], [2.0, 1.0, 0.05])
}

fn update<M: Message>(app: &mut App) -> Vec<M> {
    app.update();
    app.world_mut().resource_mut::<Messages<M>>().drain().collect()
}

fn changes(app: &mut App) -> Vec<EventKind> {
    update::<SightEvent>(app).iter().map(|sighting| sighting.kind).collect()
}

fn visible(app: &App, observer: Entity) -> Vec<Entity> {
    app.world().resource::<Senses>().visible(observer).collect()
}

#[test]
fn awareness_rises_by_bevys_clock_and_a_despawned_target_is_lost_and_forgotten() {
    let (mut app, guard, thief) = watch();
    let tracker = Tracker::new(0.6).unwrap().with_awareness(Awareness::new(1.0, 0.0, f32::INFINITY).unwrap());
    app.insert_resource(Senses::new(Perception::new().with_tracker(tracker.with_levels(&[0.4]).unwrap())));
    let [first] = update::<SightEvent>(&mut app)[..] else { panic!("one sighting") };
    assert_eq!((first.kind, first.observer, first.target, visible(&app, guard)), (Gained, guard, thief, vec![thief]));
    assert_eq!([changes(&mut app), changes(&mut app)], [vec![], vec![Rose]]);
    assert_eq!(app.world().resource::<Senses>().contact(guard, thief).unwrap().awareness, 0.5);

    app.world_mut().despawn(thief);
    assert_eq!([(); 3].map(|()| changes(&mut app)), [vec![Lost], vec![], vec![Fell, Forgotten]]);
}

#[test]
fn a_contact_outlasts_a_change_of_archetype_and_ends_with_its_observer() {
    let (mut app, guard, thief) = watch();
    assert_eq!(changes(&mut app), [Gained]);
    app.world_mut().entity_mut(guard).insert(Name::new("guard"));
    assert_eq!((changes(&mut app), visible(&app, guard)), (vec![], vec![thief]));
    app.world_mut().despawn(guard);
    assert_eq!(changes(&mut app), [Lost, Forgotten]);
}

#[test]
fn a_door_follows_its_parent_its_shape_and_a_new_level_until_it_is_despawned() {
    let (mut app, ..) = watch();
    let hinge = app.world_mut().spawn(Transform::from_xyz(-1.0, 0.0, -3.0)).id();
    let door = app.world_mut().spawn((Occluding(slab()), ChildOf(hinge))).id();
    assert_eq!(changes(&mut app), []);
    for (turn, change) in [(FRAC_PI_2, Gained), (-FRAC_PI_2, Lost)] {
        app.world_mut().get_mut::<Transform>(hinge).unwrap().rotate_y(turn);
        assert_eq!(changes(&mut app), [change]);
    }
    app.insert_resource(Level::new([slab().with_layers(0)]).unwrap());
    assert_eq!(changes(&mut app), []);
    let level = app.world().resource::<Level>();
    let hit = level.first_hit([0.0, 0.0, -1.0], [0.0, 0.0, -6.0], u32::MAX).unwrap().unwrap();
    assert_eq!(level.entity_of(hit.occluder), Some(door));

    for (shape, change) in [(slab().with_transparency(1.0), Gained), (slab(), Lost)] {
        app.world_mut().entity_mut(door).insert(Occluding(shape));
        assert_eq!(changes(&mut app), [change]);
    }
    app.world_mut().despawn(hinge);
    assert_eq!(changes(&mut app), [Gained]);
}

#[test]
fn a_body_is_seen_by_its_points_blocks_with_its_capsule_and_may_hide() {
    let (mut app, guard, thief) = watch();
    let bulk = Body { radius: 0.3, below: 0.5, above: 0.5, hidden: true, ..Body::default() };
    app.world_mut().spawn((bulk, Transform::from_xyz(0.0, 0.0, -3.0)));
    assert_eq!(changes(&mut app), []);
    app.world_mut().get_mut::<Body>(thief).unwrap().points = vec![Vec3::ZERO, vec3(0.0, 0.6, 0.0)];
    assert_eq!(changes(&mut app), []);
    app.world_mut().get_mut::<Transform>(thief).unwrap().scale = Vec3::splat(2.0);
    assert_eq!((changes(&mut app), visible(&app, guard)), (vec![Gained], vec![thief]));
}

#[test]
fn a_head_neither_sees_nor_hears_its_own_body() {
    let (mut app, guard, thief) = watch();
    let behind = Transform::from_xyz(0.0, 0.0, -1.0).looking_to(Vec3::Z, Vec3::Y);
    let head = app.world_mut().spawn((eyes(), Ears::default(), behind, ChildOf(thief))).id();
    app.world_mut().spawn((Ears::default(), ChildOf(thief)));
    app.world_mut().write_message(Noise { source: Some(thief), ..Noise::new(vec3(0.0, 0.0, -6.0), 8.0) });
    let [heard] = update::<Heard>(&mut app)[..] else { panic!("one hearing") };
    assert_eq!((heard.listener, heard.strength, heard.noise.source), (guard, 0.25, Some(thief)));
    assert_eq!(visible(&app, head), [guard]);
    assert_eq!(update::<Heard>(&mut app), []);
    assert_eq!(app.world().resource::<Senses>().last_heard(guard).unwrap().strength, 0.25);
}

#[test]
fn a_noise_waits_for_a_rarer_tick_and_comes_round_a_corner() {
    let (mut app, ..) = watch();
    app.configure_sets(PostUpdate, Perceive.run_if(on_timer(Duration::from_secs(1))));
    app.insert_resource(Level::new([Occluder::wall([[-20.0, -3.0], [4.0, -3.0]])]).unwrap());
    app.world_mut().resource_mut::<Senses>().routes = Some(true);
    app.world_mut().write_message(Noise::new(vec3(0.0, 0.0, -6.0), 20.0));
    let [heard] = [(); 5].map(|()| update::<Heard>(&mut app)).concat()[..] else { panic!("one hearing") };
    assert!((heard.strength - 0.5).abs() < 1e-3 && heard.apparent_origin.distance(vec3(4.0, 0.0, -3.0)) < 0.01);
}

#[test]
fn bad_entities_do_not_stop_the_rest() {
    let (mut app, guard, thief) = watch();
    app.world_mut().spawn((eyes(), Transform::from_xyz(f32::NAN, 0.0, 0.0)));
    app.world_mut().spawn(Occluding(Occluder::sphere([0.0; 3], -1.0)));
    app.world_mut().spawn((Occluding(slab()), Transform::from_xyz(-1.0, f32::NAN, -3.0)));
    assert_eq!((changes(&mut app), visible(&app, guard)), (vec![Gained], vec![thief]));
    assert_eq!(app.world().resource::<Senses>().perception().warnings()[0].kind, WarningKind::BadRow);
}
