//! Well-known text, as a walkable area: every ring and every line is a wall.

use glam::DVec2;
use wkt::Wkt;
use wkt::types::{LineString, Polygon};

use crate::io::level::draft::{Draft, polygon_area};
use crate::io::level::fault::{Fault, refuse};
use crate::io::level::limits;
use crate::io::level::part::{Outline, closed};

pub(in crate::io::level) fn parse(text: &str) -> Result<Draft, Fault> {
    let mut draft = Draft::default();
    let mut rest = text;
    loop {
        rest = rest.trim_start_matches(|c: char| c.is_whitespace() || ",;\"\u{feff}".contains(c));
        if rest.is_empty() {
            return Ok(draft);
        }
        let start = text.len() - rest.len();
        rest = read_first(&mut draft, rest).map_err(|fault| fault.at_line(1 + text[..start].matches('\n').count()))?;
    }
}

/// Reads one geometry, or PostGIS's `SRID=n;` before one, and returns the text after it.
fn read_first<'a>(draft: &mut Draft, text: &'a str) -> Result<&'a str, Fault> {
    if starts_with_word(text.as_bytes(), "SRID=") {
        return Ok(text.split_once(';').ok_or("a semicolon must follow the SRID")?.1);
    }
    let (geometry, rest) = text.split_at(first_length(text)?);
    add(draft, &geometry.parse().map_err(|cause| format!("not valid WKT: {cause}"))?)?;
    Ok(rest)
}

/// Where the first geometry ends. The parser would ignore any that follow, and it recurses without a limit.
fn first_length(text: &str) -> Result<usize, Fault> {
    let mut depth = 0;
    for (at, byte) in text.bytes().enumerate() {
        match (byte, depth) {
            (b'(', limits::DEPTH) => refuse!("brackets nest deeper than the limit of {}", limits::DEPTH),
            (b'(', _) => depth += 1,
            (b')', ..=1) => return Ok(at + 1),
            (b')', _) => depth -= 1,
            (_, 0) if starts_with_word(&text.as_bytes()[at..], "EMPTY") => return Ok(at + "EMPTY".len()),
            _ => {}
        }
    }
    if depth > 0 {
        refuse!("it is truncated: a bracket is not closed");
    }
    Ok(text.len())
}

fn starts_with_word(text: &[u8], word: &str) -> bool {
    text.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word.as_bytes()))
}

fn add(draft: &mut Draft, geometry: &Wkt<f64>) -> Result<(), Fault> {
    match geometry {
        Wkt::Point(_) | Wkt::MultiPoint(_) => Ok(()),
        Wkt::LineString(line) => add_wall(draft, "line", points(line)),
        Wkt::MultiLineString(lines) => {
            lines.line_strings().iter().try_for_each(|line| add_wall(draft, "line", points(line)))
        }
        Wkt::Polygon(polygon) => add_polygon(draft, polygon),
        Wkt::MultiPolygon(polygons) => polygons.polygons().iter().try_for_each(|polygon| add_polygon(draft, polygon)),
        Wkt::GeometryCollection(members) => members.geometries().iter().try_for_each(|member| add(draft, member)),
    }
}

fn add_polygon(draft: &mut Draft, polygon: &Polygon<f64>) -> Result<(), Fault> {
    let rings: Vec<_> = polygon.rings().iter().map(points).map(closed).collect();
    draft.plan_area += polygon_area(&rings);
    let names = ["boundary"].into_iter().chain(std::iter::repeat("obstacle"));
    names.zip(rings).try_for_each(|(name, ring)| add_wall(draft, name, ring))
}

fn add_wall(draft: &mut Draft, name: &str, points: Vec<DVec2>) -> Result<(), Fault> {
    let part = draft.part_named(name);
    draft.add_outline(part, Outline::wall(points))
}

fn points(line: &LineString<f64>) -> Vec<DVec2> {
    line.coords().iter().map(|point| DVec2::new(point.x, point.y)).collect()
}
