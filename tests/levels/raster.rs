use crate::*;

/// Cells of 10, with a peak in the north and no data in the south-east.
pub const SAMPLE: &str =
    "ncols 3\nnrows 3\nxllcorner 500000\nyllcorner 4000000\ncellsize 10\nNODATA_value -1\n0 20 0\n0 8 0\n0 0 -1\n";

fn ground_at(level: &Level, [x, y]: [f64; 2]) -> Option<f32> {
    let [from, to] = [100.0, -100.0].map(|z| [500_000.0 + x, 4_000_000.0 + y, z]);
    level.scene().unwrap().first_hit(from, to, u32::MAX).unwrap().map(|hit| (100.0 - hit.distance).round())
}

#[test]
fn heights_are_at_the_cells_centres_and_no_data_is_a_hole() {
    let centred =
        SAMPLE.replace("xllcorner 500000", "XLLCENTER 500005").replace("yllcorner 4000000", "YLLCENTER 4000005");
    for text in [SAMPLE.into(), centred.replace('\n', " \r\n\r\n"), SAMPLE.replace(" 8 ", "\t8,0\t")] {
        let level = read("dem.asc", text);
        let places = [[15.0, 24.99], [15.0, 15.0], [15.0, 20.0], [24.0, 6.0], [2.0, 15.0]];
        assert_eq!(places.map(|place| ground_at(&level, place)), [Some(20.0), Some(8.0), Some(14.0), None, None]);
    }
}

#[test]
fn a_raster_unlike_its_header_is_refused() {
    assert_refused("a.asc", SAMPLE.replace("nrows 3", "nrows 4"), "it has 9 heights");
    assert_refused("a.asc", SAMPLE.replace("nrows 3", "nrows 4e12"), "pass the limit");
    assert_refused("a.asc", SAMPLE.replace("20", "2O"), "line 7");
    assert_refused("a.asc", SAMPLE.replace("cellsize 10\n", ""), "cellsize");
    assert_refused("a.asc", "ncols 2 nrows 2 xllcorner 11 yllcorner 48 cellsize 0.0003 1 2 3 4", "degrees");
}

#[test]
fn what_lies_under_the_ground_is_not_answered_silently() {
    use crowdsense::{Axis, Engine, Fov, Observers, Origin, Sight, WarningKind, map::Floor};

    let (level, mut engine) = (read("dem.asc", SAMPLE), Engine::new());
    let floor = Floor::new(Axis::Z, [500_000.0, 4e6], [500_030.0, 4_000_030.0], 5.0, -1.0).unwrap();
    assert!(level.walkable(floor, Origin::default()).unwrap_err().to_string().contains("drape"));
    let flat = Sight::crowd(Observers::new([500_015.0, 4_000_015.0], [1.0, 0.0], Fov::ALL_ROUND, 9.0));
    engine.count(&level.scene().unwrap(), &flat, &mut Vec::new()).unwrap();
    assert_eq!(engine.warnings()[0].kind, WarningKind::NoPlanHeight);
}

#[test]
fn a_header_that_is_misspelt_rounded_or_in_minutes_of_arc() {
    assert_refused("a.asc", SAMPLE.replace("xllcorner", "xllcentre"), "\"xllcentre\" is none");
    assert_refused("a.asc", "ncols 2 nrows 2 xllcorner 8 yllcorner 47 cellsize 0.0166667 1 2 3 4", "degrees");
    let rounded = SAMPLE.replace("value -1", "value -3.4028234663852886e+38").replace("0 -1", "0 -3.40282e+38");
    assert_eq!(read("a.asc", rounded).triangles(), read("a.asc", SAMPLE).triangles());
}
