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
    assert_refused("a.wkt", "LINESTRING (0 0, 1 1) junk", "in \"junk\"");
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
