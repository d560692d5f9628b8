//! Bad values and jobs that are too large.

use crowdsense::view::ViewOptions;
use crowdsense::{Fov, Observers, Scene, Sight};

use crate::trace;

fn sight(range: f32) -> Sight<'static> {
    Sight::crowd(Observers::new([0.0, 0.0], [1.0, 0.0], Fov::full_degrees(90.0), range))
}

#[test]
fn a_refusal_names_its_cause_and_keeps_the_last_views() {
    let (scene, plain) = (Scene::default(), ViewOptions::new());
    let mut views = trace(&scene, &sight(5.0), plain);
    let before = views.vertices().to_vec();
    for (range, options, cause) in [
        (-1.0, plain, "observers.range[0] is -1.0"),
        (f32::INFINITY, plain, "max range"),
        (9.0, plain.with_max_range(f32::NAN), "views.max_range is NaN"),
        (9.0, plain.with_step_degrees(1e-6), "from 0.01 to 90 degrees"),
        (9.0, plain.with_step_degrees(f32::NAN), "views.step_degrees is NaN"),
        (9.0, plain.with_observers(&[0, 1]), "views.observers[1] is 1"),
        (9.0, plain.with_drape(1, 0.0, 0.0), "views.drape_spacing is 0.0"),
        (9.0, plain.with_drape(1, 1.0, f32::NAN), "views.drape_lift is NaN"),
        (1e9, plain.with_drape(1, 1e-30, 0.0), "vertex limit"),
    ] {
        let error = views.trace(&scene, &sight(range), &options).expect_err(cause).to_string();
        assert!(error.contains(cause), "{error} does not say {cause}");
        assert_eq!(views.vertices(), before);
    }
    assert!(scene.section(f32::NAN, 1).is_err());
}

#[test]
fn the_vertex_limit_is_inclusive() {
    let (scene, options) = (Scene::default(), ViewOptions::new().with_step_degrees(45.0).with_drape(1, 1.0, 0.0));
    // The apex, and five rings on each of three spokes.
    let mut views = trace(&scene, &sight(5.0), options.with_vertex_limit(16));
    assert_eq!(views.vertices().len(), 16);
    assert!(views.trace(&scene, &sight(5.0), &options.with_vertex_limit(15)).is_err());
}
