use crowdsense::dataset::Dataset;

use crate::{every, generate, seen};

#[test]
fn a_name_may_give_a_size() {
    for (name, agents) in [("plaza", 100_000), ("town-250", 250), (" Town-10K", 10_000), ("flock-2m", 2_000_000)] {
        assert_eq!(Dataset::named(name).unwrap().agents(), agents);
    }
    for name in Dataset::names() {
        assert!(!Dataset::named(&format!("{name}-1m")).unwrap().about().is_empty());
    }
}

#[test]
fn bad_names_and_sizes_are_refused() {
    for (name, cause) in [
        ("city", "plaza, town"),
        ("town-", "town-10k"),
        ("town-1.5k", "whole number"),
        ("town--1", "whole number"),
        ("plaza-11m", "at most 10000000 agents"),
        ("plaza-99999999999999999999999m", "at most 10000000 agents"),
        ("terrain-10m", "20000000 triangles"),
    ] {
        let error = Dataset::named(name).unwrap_err().to_string();
        assert!(error.contains(cause), "{name}: {error}");
    }
    let error = Dataset::parse("agents = 100000\ndensity = 0.0001\n[place.plaza]").unwrap_err();
    assert!(error.to_string().contains("31623 m wide"), "{error}");
}

#[test]
fn a_bad_description_names_its_line_and_cause() {
    for (rest, line, cause) in [
        ("[place.town]\nlot = 1", 4, "1 is not between 6 and 100"),
        ("[place.town]\nlots = 10", 4, "lots"),
        ("[place.plaza]\nlot = 10", 4, "lot"),
        ("[place.moon]", 3, "terrain"),
        ("[place.plaza]\n[crowd]\nfov = 400", 5, "400 is not between 0 and 360"),
        ("[place.plaza]\n[crowd]\nrange = nan", 5, "NaN"),
        ("[place.plaza]\n[crowd]\neyes = [2, 1]", 5, "2 must come after 1"),
        ("[place.plaza]\n[crowd]\neyes = 'tall'", 5, "[least, most]"),
        ("[place.plaza]\n[crowd]\neyes = [1, 2, 3]", 5, "[least, most]"),
        ("", 1, "place"),
    ] {
        let error = Dataset::parse(&format!("agents = 10\ndensity = 1\n{rest}")).unwrap_err();
        assert!(error.line() == Some(line) && error.to_string().contains(cause), "{rest}: {error}");
    }
}

#[test]
fn a_description_of_ones_own_sets_the_columns() {
    let toml = "\u{feff}agents = 400\r\ndensity = 4\r\n[place.plaza]\r\n[crowd]\r\nrange = [2, 3]\r\neyes = 1\r\n\
                [noises]\r\nshare = 0.25";
    let own = Dataset::parse(toml).unwrap().generate();
    assert_eq!((own.len(), own.side(), own.noises().len()), (400, 10.0, 100));
    assert!(own.positions().iter().all(|position| position[1] == 1.0));
    assert!(own.ranges().iter().all(|range| (2.0..=3.0).contains(range)));
    assert!((own.ranges().iter().sum::<f32>() / 400.0 - 2.5).abs() < 0.05);
}

#[test]
fn the_smallest_crowds_work() {
    for agents in 0..4 {
        for (name, mut scenario) in every(agents) {
            scenario.step(1.0).unwrap();
            assert_eq!(scenario.len(), agents, "{name}");
            assert!(seen(&scenario.scene(), &scenario.sight()).len() <= agents * agents.saturating_sub(1));
        }
    }
}

#[test]
fn a_bad_step_moves_nobody() {
    let mut plaza = generate("plaza-10");
    for seconds in [-1.0, 61.0, f32::NAN] {
        assert!(plaza.step(seconds).unwrap_err().to_string().contains("0 to 60 seconds"));
    }
    assert_eq!(plaza.positions(), generate("plaza-10").positions());
}
