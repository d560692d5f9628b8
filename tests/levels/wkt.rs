use crowdsense::{Axis, Occluder, Origin};

use crate::*;

pub const SAMPLE: &str = "SRID=25832;GeometryCollection (POLYGON ((0 0, 10 0, 10 6, 0 6, 0 0), (4 2, 6 2, 6 4, 4 4, 4 2)),\n\
    POINT (99 99), MULTILINESTRING ((1 1, 2 1), (1 2, 2 2, 2 3)))\nPOLYGON EMPTY\nmultipolygon Z (((20 0 1, 22 0 1, 20 2 1)))\n";

#[test]
fn reads_every_geometry_in_the_text() {
    let level = read("a.wkt", SAMPLE);
    assert_eq!((level.is_plan(), level.up(), level.triangles()), (true, Axis::Z, 0));
    assert_eq!((level.walls(), level.area()), (4 + 4 + 3 + 3, 60.0 - 4.0 + 2.0));
    assert_eq!(level.bounds(), [[0.0; 3], [22.0, 6.0, 0.0]]);
    let names: Vec<_> = (0..).map_while(|occluder| level.part_of(occluder)).map(ToString::to_string).collect();
    assert_eq!(names, ["boundary", "boundary", "obstacle", "line", "line"]);
    assert_eq!(level.occluders(level.origin()).len(), names.len());
}

#[test]
fn a_walkable_area_has_walls_and_no_roof() {
    let walls = |options| {
        Level::from_wkt("POLYGON ((0 0, 2 0, 0 2, 0 0))", "text", &options).unwrap().occluders(Origin::default())
    };
    let wall = Occluder::wall([[0.0, 0.0], [2.0, 0.0], [0.0, 2.0], [0.0, 0.0]]);
    assert_eq!(walls(LevelOptions::new()), std::slice::from_ref(&wall));
    assert_eq!(walls(LevelOptions::new().with_wall_height(1.5)), [wall.with_heights(0.0, 1.5)]);
}

#[test]
fn bad_text_is_refused() {
    assert_refused("a.wkt", "POINT (0 0)\nPOLYGON ((0 0, 1 0, 1", "line 2: it is truncated");
    assert_refused("a.wkt", "LINESTRING (0 0, 1 nan)", "line 1: not valid WKT");
    assert_refused("a.wkt", "LINESTRING (0 0, 1 +nan)", "not finite");
    assert_refused("a.wkt", "LINESTRING (0 0, 1 1) junk", "not \"junk\"");
    assert_refused("a.wkt", "GEOMETRYCOLLECTION (".repeat(100_000), "limit of 128");
    assert_refused("a.wkt", "POLYGON EMPTY", "no walls");
}

#[test]
fn polygons_make_one_walkable_area() {
    // A room with a pillar, and a passage that is wound the other way and meets the middle of the room's side.
    let room = "POLYGON ((0 0, 10 0, 10 6, 0 6, 0 0), (4 2, 6 2, 6 4, 4 4, 4 2))";
    for (start, overlaps) in [(10, false), (8, true)] {
        let level = read("a.wkt", format!("{room} POLYGON (({start} 2, {start} 3, 15 3, 15 2, {start} 2))"));
        assert_eq!((level.walls(), level.area()), (8 + 4, 60.0 - 4.0 + 5.0));
        assert_eq!(part_names(&level), ["boundary", "obstacle"]);
        assert_eq!(level.warnings().len(), usize::from(overlaps));
    }
    assert_refused("a.wkt", format!("{room} POLYGON ((0 0, 1 0, 1 +nan, 0 0))"), "not finite");
}

#[test]
fn dialects_and_further_types_are_read() {
    for text in [
        "SRID=25832;POLYGON((0 0 1,4 0 1,0 3 1,0 0 1))",
        "srid=0; POLYGON((0 0 1 7,4 0 1 8,0 3 1 9,0 0 1 7))",
        "POLYGONM((0 0 7,4 0 8,0 3 9,0 0 7))",
        "GEOMETRYCOLLECTION M (MULTIPOINT (1 1 1, (2 2 2), EMPTY), MULTIPOLYGON (EMPTY, ((0 0 7, 4e0 0 8, 0 3 9))))",
        "MULTISURFACE (CURVEPOLYGON (COMPOUNDCURVE ((0 0, 4 0), LINESTRING (4 0, 0 3, 0 0))))",
        "TIN (((0 0, 2 0, 0 3, 0 0)), ((2 0, 4 0, 0 3, 2 0)))",
        "TRIANGLE ((0 0, 4 0, 0 3, 0 0))",
    ] {
        let level = read("a.wkt", text);
        assert_eq!((level.area(), level.walls(), level.warnings()), (6.0, 3, &[][..]), "{text}");
    }
    assert_eq!(read("a.wkt", "LINEARRING (0 0, 4 0, 0 3, 0 0) MULTICURVE ((5 5, 6 6))").walls(), 4);
    assert_warns(&read("a.wkt", "LINESTRING (0 0 0, 1 0 0) LINESTRING (0 0 3, 0 1 3)"), "from 0 to 3");
    assert_refused("a.wkt", "CURVEPOLYGON (CIRCULARSTRING (0 0, 1 1, 0 0))", "not supported");
}

/// A room, and a corridor that starts `gap` from its wall, turned and moved, and written with so many decimals.
fn room_and_corridor(random: &mut fastrand::Rng, gap: f64, decimals: usize, scale: f64) -> (Level, bool) {
    let (sin, cos) = (random.f64() * 6.3).sin_cos();
    let (shift, low) = (random.choice([0.0, 500_000.0]).unwrap(), random.choice([0.0, 1.3, 5.0]).unwrap());
    let at = |[x, y]: [f64; 2]| [x * cos - y * sin + shift, x * sin + y * cos + shift];
    let rectangle = |[left, right]: [f64; 2], [bottom, top]: [f64; 2]| {
        let corners = [[left, bottom], [right, bottom], [right, top], [left, top]].map(at);
        let corners = corners.map(|[x, y]| format!("{:.decimals$} {:.decimals$}", x / scale, y / scale));
        format!("POLYGON (({}))", corners.join(","))
    };
    let text = rectangle([0.0, 10.0], [0.0, 7.0]) + &rectangle([10.0 + gap, 25.0], [low, low + 2.0]);
    let level = Level::from_wkt(&text, "text", &LevelOptions::new().with_scale(scale)).unwrap();
    let is_open = is_clear(&level, [5.0, 20.0].map(|x| at([x, low + 1.0])).map(|[x, y]| [x, y, 0.0]));
    (level, is_open)
}

#[test]
fn polygons_that_touch_along_a_slanted_wall_are_joined() {
    let mut random = fastrand::Rng::with_seed(2);
    for (gap, decimals, scale) in
        [(0.0, 15, 1.0), (0.0, 5, 1.0), (9e-5, 9, 1.0), (-9e-5, 9, 1.0), (0.0, 2, 0.001)].repeat(40)
    {
        let (level, is_open) = room_and_corridor(&mut random, gap, decimals, scale);
        assert!(is_open && level.warnings().is_empty(), "{level:?}");
        assert_eq!(part_names(&level), ["boundary"]);
        assert_near(level.area(), 100.0, 0.01);
    }
}

#[test]
fn a_thicker_wall_stays() {
    let mut random = fastrand::Rng::with_seed(2);
    for gap in [2e-4, 0.01].repeat(20) {
        let (level, is_open) = room_and_corridor(&mut random, gap, 9, 1.0);
        assert_eq!((is_open, level.walls(), level.warnings().len()), (false, 8, usize::from(gap < 1e-3)));
    }
}

#[test]
fn courses_of_slanted_tiles_make_one_floor() {
    let corner = |x: f64, y: f64| {
        format!("{:.5} {:.5}", x * 0.3_f64.cos() - y * 0.3_f64.sin(), x * 0.3_f64.sin() + y * 0.3_f64.cos())
    };
    let tile = |at: u32| {
        let (x, y) = (f64::from(at % 30) + f64::from(at / 30 % 3) / 3.0, f64::from(at / 30));
        format!(
            "POLYGON (({},{},{},{}))",
            corner(x, y),
            corner(x + 1.0, y),
            corner(x + 1.0, y + 1.0),
            corner(x, y + 1.0)
        )
    };
    let level = read("a.wkt", (0..900).map(tile).collect::<String>());
    assert_eq!((level.occluders(level.origin()).len(), level.warnings()), (1, &[][..]));
    assert_near(level.area(), 900.0, 0.01);
}

#[test]
fn thousands_of_polygons_may_share_a_corner() {
    // The slices of a regular polygon with a radius of 100.
    const SLICES: u32 = 3000;
    let angle = std::f64::consts::TAU / f64::from(SLICES);
    let rim = |at: u32| {
        let (sin, cos) = (angle * f64::from(at % SLICES)).sin_cos();
        format!("{} {}", 100.0 * cos, 100.0 * sin)
    };
    let slices = (0..SLICES).map(|at| format!("POLYGON ((0 0, {}, {}, 0 0))", rim(at), rim(at + 1)));
    let level = read("a.wkt", slices.collect::<String>());
    assert_eq!(level.walls(), SLICES as usize);
    assert_near(level.area(), f64::from(SLICES) * 5000.0 * angle.sin(), 0.01);
}
