//! `run`, and the flags that describe a world.

use crate::{Folder, ROW, WALL};

#[test]
fn pairs_come_in_the_agents_order() {
    let folder = Folder::with(&[("a.csv", ROW)]);
    assert_eq!(folder.stdout("run --agents a.csv --seen -"), "observer,target\nc,b\nc,a\na,b\n");
    assert_eq!(folder.rows("run --agents a.csv --seen - --details"), "c,b,4,1 c,a,2,1 a,b,2,1");
    assert_eq!(folder.rows("run --agents a.csv --seen - --nearest 1"), "c,a a,b");
}

#[test]
fn the_pair_limit_names_flags_that_get_round_it() {
    let folder = Folder::with(&[("a.csv", ROW)]);
    folder.says(1, "run --agents a.csv --pair-limit 2", "--counts");
    folder.says(1, "run --agents a.csv --memory-limit 1", "raise --memory-limit");
    folder.says(
        1,
        "run --agents a.csv --pair-limit 1 --nearest 2 --counts c.csv --seen -",
        "lower --nearest, leave out --seen",
    );
    assert_eq!(folder.rows("run --agents a.csv --pair-limit 2 --counts -"), "c,2 b,0 a,1");
}

#[test]
fn a_2d_crowd_looks_from_eye_height() {
    let folder = Folder::with(&[("a.csv", ROW), ("w.wkt", WALL)]);
    let seen = |flags: &str| folder.rows(&format!("run --agents a.csv --level w.wkt --seen - {flags}"));
    for blocking in ["", "--wall-height 2", "--wall-height 1 --eye-height 0.5", "--layer line=2 --mask 0b10"] {
        assert_eq!(seen(blocking), "a,b", "{blocking}");
    }
    for open in ["--wall-height 1", "--layer line=2 --mask 1"] {
        assert_eq!(seen(open), "c,b c,a a,b", "{open}");
    }
    folder.says(0, "run --agents a.csv --level w.wkt --scale 0.01", "wholly outside");
}

#[test]
fn a_2d_crowd_in_a_mesh_is_right_or_refused() {
    let folder = Folder::with(&[("a.csv", ROW), ("w.obj", "v 1 -1 0\nv 1 1 0\nv 1 1 1\nv 1 -1 1\nf 1 2 3 4\n")]);
    folder.says(1, "run --agents a.csv --level w.obj", "--up z");
    folder.says(1, "run --agents a.csv --level w.obj --up z", "--eye-height");
    assert_eq!(folder.rows("run --agents a.csv --level w.obj --up z --eye-height 0.5 --seen -"), "a,b");
}

#[test]
fn a_wall_blocks_far_from_the_origin() {
    let agents = "id,x,y,fx,fy,fov,range\na,0,5000000,0,1,90,9\nb,0,5000000.2,0,1,90,9\n";
    let folder = Folder::with(&[("a.csv", agents), ("w.wkt", "LINESTRING (-1 5000000.1, 1 5000000.1)")]);
    assert_eq!(folder.rows("run --agents a.csv --seen -"), "a,b");
    assert_eq!(folder.rows("run --agents a.csv --level w.wkt --seen -"), "");
}

#[test]
fn degrees_become_metres_in_a_geographic_level() {
    // On the equator, 0.0001 degrees are 11.1 m.
    let agents = "id,lon,lat,fx,fy,fov,range\na,0,0,1,0,360,12\nb,0.0001,0,1,0,360,11\nc,-0.0001,0,1,0,360,12\n";
    let wall = r#"{"type":"LineString","coordinates":[[-0.00005,-0.0001],[-0.00005,0.0001]]}"#;
    let folder = Folder::with(&[("a.csv", agents), ("w.geojson", wall)]);
    assert_eq!(folder.rows("run --agents a.csv --level w.geojson --seen -"), "a,b");
    folder.says(1, "run --agents a.csv", "longitude and latitude need");
}

#[test]
fn noises_are_muffled_and_not_heard_by_their_source() {
    let folder =
        Folder::with(&[("a.csv", ROW), ("w.wkt", WALL), ("n.csv", "id,x,y,radius,kind,source\nn,4,0,8,step,b\n")]);
    let run = "run --agents a.csv --noises n.csv --heard -";
    assert_eq!(folder.rows(&format!("{run} --details")), "c,n,0.5,step,b a,n,0.75,step,b");
    assert_eq!(folder.stdout(&format!("{run} --level w.wkt --transmission line=0.4")), "listener,noise\na,n\n");
    folder.says(2, "run --agents a.csv --heard -", "--noises");
}

#[test]
fn the_engines_errors_name_the_line() {
    let agents = "id,x,y,fx,fy,fov,range\na,9e8,0,1,0,90,1\nb,9e8,1,1,0,90,1\n\nc,-9e8,0,1,0,90,1\n";
    Folder::with(&[("a.csv", agents)]).says(1, "run --agents a.csv", "a.csv, line 5");
}

#[test]
fn an_eye_on_a_wall_sees_the_side_that_it_faces() {
    let agents = "id,x,y,fx,fy,fov,range\nwest,0,0,-1,0,90,9\ncamera,1,0,1,0,360,9\neast,2,0,1,0,90,9\n";
    let along = agents.replace("camera,1,0,1,0", "camera,1,0,0,1");
    let folder = Folder::with(&[("a.csv", agents), ("along.csv", &along), ("w.wkt", WALL)]);
    assert_eq!(folder.rows("run --agents a.csv --level w.wkt --seen -"), "camera,east");
    folder.says(0, "run --agents along.csv --level w.wkt", "warning: along.csv, line 3, id \"camera\"");
}

#[test]
fn the_engines_warnings_are_passed_on() {
    let walk = "time,id,x,y\n0,ann,0,0\n1,ann,1,0\n2,ann,2,0\n";
    let folder = Folder::with(&[("a.csv", &ROW.replace(",90,", ",1.5708,")), ("r.csv", walk)]);
    for command in ["run", "scan --rays 1 --out -", "picture --out -", "bench --frames 1"] {
        folder.says(0, &format!("{command} --agents a.csv"), "a.csv, line 2, id \"c\": observers.fov[0]");
    }
    for flags in ["", "--events -"] {
        let [_, warnings] = folder.exits(0, &format!("replay r.csv --fov 1.5708 {flags}"));
        assert_eq!(warnings.matches("looks like radians").count(), 1, "{warnings}");
    }
}

#[test]
fn flags_settle_what_a_map_leaves_in_doubt() {
    let agents = "id,x,y,fx,fy,fov,range\na,-0.1,0,1,0,90,1\nb,0.1,0,-1,0,90,1\n";
    let path = r#"{"type": "Feature", "properties": {"highway": "path"},
        "geometry": {"type": "LineString", "coordinates": [[0, -0.1], [0, 0.1]]}}"#;
    let folder = Folder::with(&[("a.csv", agents), ("m.geojson", path)]);
    let run = "run --agents a.csv --level m.geojson --seen -";
    folder.says(0, run, "--level-coordinates");
    assert_eq!(folder.rows(&format!("{run} --level-coordinates metres")), "a,b b,a");
    assert_eq!(folder.rows(&format!("{run} --level-coordinates metres --no-osm-rules")), "");
}

#[test]
fn a_corridor_wraps() {
    let folder =
        Folder::with(&[("a.csv", "id,x,y,fx,fy,fov,range\na,9,0,1,0,90,3\nb,11,0,1,0,90,3\nc,1.5,9,1,0,90,3\n")]);
    assert_eq!(folder.rows("run --agents a.csv --wrap x=0:10 --seen -"), "a,b");
    assert_eq!(folder.rows("run --agents a.csv --wrap x=0:10 --wrap y=0:10 --seen -"), "a,b a,c");
    folder.says(2, "run --agents a.csv --wrap x=0:10 --wrap x=0:20 --seen -", "twice");
    folder.says(2, "run --agents a.csv --wrap x=10 --seen -", "x=0:10");
}

#[test]
fn rows_of_a_silhouette_show_legs_under_a_shutter() {
    let header = "id,x,y,z,fx,fy,fz,fov,range,body_radius,body_below,body_above";
    let agents = format!("{header}\nguard,0,0,1.6,1,0,0,120,30,0,0,0\nthief,10,0,1.6,1,0,0,120,30,0.25,1.6,0.1\n");
    let folder = Folder::with(&[("a.csv", &agents), ("l.obj", "v 9 -5 1\nv 9 5 1\nv 9 5 4\nv 9 -5 4\nf 1 2 3 4\n")]);
    let words = "run --agents a.csv --level l.obj --up z --silhouette 3 --seen -";
    assert_eq!([folder.rows(words), folder.rows(&format!("{words} --silhouette-rows 5"))], ["", "guard,thief"]);
}

#[test]
fn a_row_that_is_not_present_is_left_out() {
    let folder = Folder::with(&[
        ("a.csv", "id,x,y,fx,fy,fov,range,Present\na,0,0,1,0,90,9,\nb,1,0,1,0,90,9,TRUE\nc,,,,,,,0\n"),
        ("n.csv", "id,x,y,radius,present\nbang,0,1,9,no\ntap,0,1,1,yes\n"),
    ]);
    assert_eq!(folder.rows("run --agents a.csv --seen -"), "a,b");
    assert_eq!(folder.rows("run --agents a.csv --noises n.csv --heard -"), "a,tap");
}

#[test]
fn nothing_is_buried_in_terrain_for_lack_of_a_height() {
    let folder = Folder::with(&[
        ("t.asc", "ncols 2\nnrows 2\nxllcenter 0\nyllcenter 0\ncellsize 10\n0 9\n0 9\n"),
        ("a.csv", "id,x,y,fx,fy,fov,range\na,8,1,0,1,90,9\n"),
        ("n.csv", "id,x,y,level\nhorn,5,15,80\n"),
    ]);
    folder.says(1, "run --agents a.csv --level t.asc", "is terrain");
    folder.says(1, "map --level t.asc --out m.csv", "--drape");
    folder.says(1, "map --level t.asc --noises n.csv --drape 1.6 --out m.csv", "is terrain");
    // The horn stands at the floor's height, 10 from its one spot.
    let row = folder.rows("map --level t.asc --noises n.csv --height 50 --spacing 10 --out -");
    assert_eq!(row.rsplit(',').next(), Some("60"));
}
