//! A pen font for ASCII, so that a PNG needs no font file and is the same on every machine.

use tiny_skia::{Path, PathBuilder};

use super::TEXT_SIZE;
use crate::picture::plane::Xy;

/// The glyphs from the space to the tilde. Spaces part a glyph's strokes. A point is two digits, x and then y, where
/// capitals reach from y = 0 down to the baseline at 7. A point after `~` is the control point of a curve.
#[rustfmt::skip]
const GLYPHS: [&str; 95] = [
    "", "0005 0707", "0002 2022", "2017 4037 0252 0555", "41~4020~0002~0323~4345~4727~0706 2028",
    "5007 0010110100 4656574746", "57~0301~0020~3031~3213~0405~0727~4754", "0002", "20~0204~0628", "00~2224~2608",
    "2125 0244 0442", "2226 0444", "1708", "0434", "0707", "3007", "20~000304~0727~474443~4020", "012027 0747",
    "01~1020~4042~4324~060747", "01~1020~4042~4323 23~4345~4727~1706", "37300545", "401003~4245~4727~1706",
    "30~000405~0727~4745~4323~0305", "004017", "23~0302~0020~4042~4323~0305~0727~4745~4323",
    "17~474342~4020~0002~0424~4442", "0303 0707", "1313 1708", "420446", "0343 0545", "024406",
    "01~1020~4042~4323 2325 2727", "43~2325~2646 4346~6664~6131~0104~0848", "073067 1555",
    "070020~4042~4323 0323~4345~472707", "51~4030~000304~0737~4756", "070020~505354~572707", "40000747 0333",
    "400007 0333", "51~4030~000304~0737~575434", "0007 5057 0353", "0007", "3035~3717~0706", "0007 4004 1347",
    "000747", "0700366067", "07005750", "30~000304~0737~676463~6030", "070020~4042~442404",
    "30~000304~0737~676463~6030 4568", "070020~4042~442404 2447", "41~4020~0002~0323~4345~4727~0706", "0040 2027",
    "0005~072737~575550", "003760", "0027416780", "0057 5007", "002440 2427", "00400747", "20000828", "0037",
    "00202808", "022042", "0848", "0011", "1222~424447 4424~0406~0727~3746", "0007 04~0222~424445~4727~0705",
    "43~3222~020405~0727~3746", "4047 44~4222~020405~0727~4745", "0444~4222~020405~0727~3746", "30~101217 0232",
    "4247~492919 44~4222~020405~0727~4745", "0007 04~0222~424447", "0207 0000", "1218~1909 1010", "0007 3205 1437",
    "0007", "0207 04~0222~323437 34~3252~626467", "0207 04~0222~424447", "22~020405~0727~474544~4222",
    "0209 04~0222~424445~4727~0705", "4249 44~4222~020405~0727~4745", "0207 04~0232",
    "43~3222~0203~0424~4446~4727~1706", "1015~1737 0232", "0205~0727~4745 4247", "022742", "0217335762", "0247 4207",
    "0227 4227~1909", "02420747", "20~101113~1404~141517~1828", "0008", "00~101113~1424~141517~1808", "04~1224~3644",
];

/// Stands for every other character.
const BOX: &str = "0141470701";
const BASELINE: f64 = 7.0;
/// One step of the glyphs' grid, in the sheet's units.
const STEP: Xy = Xy::new(TEXT_SIZE * 0.088, TEXT_SIZE * 0.1);
/// The steps between two glyphs.
const GAP: f64 = 2.2;
/// The width of the pen.
pub(super) const WEIGHT: f64 = TEXT_SIZE * 0.09;

fn glyph(character: char) -> &'static str {
    (character as usize).checked_sub(' ' as usize).and_then(|index| GLYPHS.get(index)).unwrap_or(&BOX)
}

/// A stroke's points, each with whether it is a control point.
fn points(stroke: &str) -> impl Iterator<Item = (Xy, bool)> {
    stroke.split('~').enumerate().flat_map(|(run, digits)| {
        let pairs = digits.as_bytes().as_chunks::<2>().0.iter().enumerate();
        pairs.map(move |(index, pair)| (Xy::from(pair.map(|digit| f64::from(digit - b'0'))), run > 0 && index == 0))
    })
}

fn advance(glyph: &str) -> f64 {
    let width = glyph.split(' ').flat_map(points).map(|(point, _)| point.x).reduce(f64::max);
    (width.unwrap_or(1.6) + GAP) * STEP.x
}

pub(in crate::picture) fn text_width(text: &str) -> f64 {
    text.chars().map(glyph).map(advance).sum()
}

/// The pen's path for a line of text, from the left end of its baseline.
pub(super) fn strokes(text: &str, start: Xy) -> Option<Path> {
    let mut path = PathBuilder::new();
    let mut corner = start + Xy::new(GAP / 2.0, -BASELINE) * STEP;
    for glyph in text.chars().map(glyph) {
        for stroke in glyph.split(' ') {
            let mut control = None;
            for (index, (point, is_control)) in points(stroke).enumerate() {
                let point = (corner + point * STEP).as_vec2();
                match control.take() {
                    _ if index == 0 => path.move_to(point.x, point.y),
                    _ if is_control => control = Some(point),
                    Some(control) => path.quad_to(control.x, control.y, point.x, point.y),
                    None => path.line_to(point.x, point.y),
                }
            }
        }
        corner.x += advance(glyph);
    }
    path.finish()
}
