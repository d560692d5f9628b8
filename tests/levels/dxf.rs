use crowdsense::{Origin, Shape};

use crate::*;

/// A file from pairs of a code and a value, all parted by spaces.
fn drawing(unit: u8, blocks: &str, entities: &str) -> String {
    let header = format!("0 SECTION 2 HEADER 9 $ACADVER 1 AC1015 9 $INSUNITS 70 {unit} 0 ENDSEC");
    let words = format!("{header} 0 SECTION 2 BLOCKS {blocks} 0 ENDSEC 0 SECTION 2 ENTITIES {entities} 0 ENDSEC 0 EOF");
    words.split_whitespace().map(|word| format!("{word}\r\n")).collect()
}

/// In millimetres: a room of 8 by 6, a round column, and a desk that is turned to stand along y at x = 6.
pub fn sample() -> String {
    let desk = "0 BLOCK 2 Desk 10 100 20 0 0 LINE 8 0 10 100 20 0 11 1100 21 0 0 ENDBLK";
    let room = "0 LWPOLYLINE 8 Walls 90 4 70 1 10 0 20 0 10 8000 20 0 10 8000 20 6000 10 0 20 6000";
    let inside = "0 CIRCLE 8 Columns 10 2000 20 2000 40 500 0 INSERT 8 Desks 2 DESK 10 6000 20 1000 41 2 50 90";
    drawing(4, desk, &format!("{room} {inside} 0 TEXT 8 Notes 10 0 20 0 1 Hall 0 LINE 67 1 8 Frame 11 99000 21 0"))
}

fn corners(level: &Level) -> Vec<[f64; 2]> {
    let corners =
        |shape: &Shape| if let Shape::Wall { points, .. } = shape { points.clone() } else { panic!("not a wall") };
    level.occluders(Origin::default()).iter().flat_map(|occluder| corners(occluder.shape())).collect()
}

#[test]
fn layers_are_parts_and_lengths_are_in_the_files_unit() {
    let level = read("plan.DXF", sample());
    assert_eq!(
        (part_names(&level), level.bounds()),
        (["Walls", "Columns", "Desks"].map(String::from).into(), [[0.0; 3], [8.0, 6.0, 0.0]])
    );
    let across = |y: f64, [from, to]: [f64; 2]| is_clear(&level, [[from, y, 1.0], [to, y, 1.0]]);
    assert_eq!([2.49, 2.51].map(|y| across(y, [1.0, 3.0])), [false, true]);
    assert_eq!([0.99, 1.01, 2.99, 3.01].map(|y| across(y, [5.0, 7.0])), [true, false, false, true]);
    assert!(!across(5.0, [-1.0, 1.0]) && level.warnings().is_empty());
}

#[test]
fn arcs_run_anticlockwise_unless_they_are_mirrored() {
    for (entity, middle) in [
        ("0 ARC 10 0 20 0 40 1 50 270 51 90", [1.0, 0.0]),
        ("0 ARC 10 0 20 0 40 1 50 270 51 90 210 0 220 0 230 -1", [-1.0, 0.0]),
        ("0 LWPOLYLINE 90 2 10 0 20 -1 42 1 10 0 20 1", [1.0, 0.0]),
        ("0 LWPOLYLINE 90 2 10 0 20 -1 42 -1 10 0 20 1", [-1.0, 0.0]),
    ] {
        let corners = corners(&read("a.dxf", drawing(6, "", entity)));
        corners.iter().for_each(|[x, y]| assert_near(x.hypot(*y), 1.0, 1e-9));
        let [x, y] = corners[corners.len() / 2];
        assert!((x - middle[0]).hypot(y - middle[1]) < 0.1, "{entity}: {corners:?}");
    }
}

#[test]
fn what_is_left_out_or_doubtful_is_said() {
    let level = read("a.dxf", drawing(0, "", "0 LINE 10 0 20 0 11 9000 21 0 0 SPLINE 71 3"));
    assert_warns(&level, "1 splines");
    assert_warns(&level, "set the scale to 0.001");
}

#[test]
fn blocks_that_never_end_are_refused() {
    assert_refused("a.dxf", drawing(6, "0 BLOCK 2 A 0 INSERT 2 A 0 ENDBLK", "0 INSERT 2 A"), "inside itself");
    let nest = |name, inner| format!("0 BLOCK 2 {name} 0 INSERT 2 {inner} 70 30000 71 30000 0 ENDBLK");
    let blocks = format!("0 BLOCK 2 A 0 LINE 11 1 0 ENDBLK {} {}", nest("B", "A"), nest("C", "B"));
    assert_refused("a.dxf", drawing(6, &blocks, "0 INSERT 2 C"), "pass the limit");
    assert_refused("a.dxf", drawing(6, "", "0 INSERT 2 Door"), "not defined");
    assert_refused("a.dxf", "id,x,y\n1,2,3\n", "not valid DXF");
}

/// In code page 1251. The layer "Cold" is frozen, and there is a hatch.
const LAYERED: &str = "0 SECTION 2 HEADER 9 $ACADVER 1 AC1015 9 $DWGCODEPAGE 3 ANSI_1251 0 ENDSEC \
    0 SECTION 2 TABLES 0 TABLE 2 LAYER 0 LAYER 2 \u{c4}\u{ee}\u{ec} 70 0 0 LAYER 2 Cold 70 1 0 ENDTAB 0 ENDSEC \
    0 SECTION 2 BLOCKS 0 BLOCK 2 B 0 LINE 8 Warm 11 5 0 ENDBLK 0 ENDSEC 0 SECTION 2 ENTITIES \
    0 LINE 8 \u{c4}\u{ee}\u{ec} 11 1 0 LINE 8 COLD 11 2 0 INSERT 8 Cold 2 B 0 HATCH 8 Fill 0 MESH 67 1 0 ENDSEC 0 EOF";

#[test]
fn frozen_layers_hatches_and_code_pages_in_text_and_in_binary() {
    let (mut text, mut binary) = (Vec::new(), b"AutoCAD Binary DXF\r\n\x1a\0".to_vec());
    for &[code, value] in Vec::from_iter(LAYERED.split_whitespace()).as_chunks().0 {
        let (number, bytes) = (code.parse::<i16>().unwrap(), Vec::from_iter(value.chars().map(|letter| letter as u8)));
        text.extend([code.as_bytes(), b"\n", &bytes, b"\n"].concat());
        binary.extend(number.to_le_bytes());
        match number {
            11 => binary.extend(value.parse::<f64>().unwrap().to_le_bytes()),
            67 | 70 => binary.extend(value.parse::<i16>().unwrap().to_le_bytes()),
            _ => binary.extend([&bytes[..], &[0]].concat()),
        }
    }
    for level in [text, binary].map(|bytes| read("a.dxf", bytes)) {
        assert_eq!((part_names(&level), level.walls()), (vec!["Дом".to_owned()], 1));
        assert_warns(&level, "2 entities are invisible or on layers that are off or frozen");
        assert_warns(&level, "kinds \"HATCH\" are");
    }
}

#[test]
fn a_whole_turn_may_be_rounded_and_other_slips_are_named() {
    for end in ["6.28", "6.2832", "6.28319"] {
        assert_eq!(read("a.dxf", drawing(6, "", &format!("0 ELLIPSE 11 2 21 0 40 0.5 41 0 42 {end}"))).walls(), 72);
    }
    assert_refused("a.dxf", drawing(6, "", "0 LINE 11 2,5"), "decimal comma");
    assert_refused("a.dxf", drawing(6, "", "0 HATCH"), "HATCH");
    assert_refused("a.dxf", "AC1032\0\0", "DWG");
}
