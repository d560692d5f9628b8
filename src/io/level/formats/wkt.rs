//! Well-known text, as a walkable area: the rim of its polygons and every line are walls.

use glam::DVec2;
use wkt::Wkt;
use wkt::types::{LineString, Polygon};

use crate::io::level::draft::{Draft, polygon_area};
use crate::io::level::fault::{Fault, quoted, refuse};
use crate::io::level::limits;
use crate::io::level::part::{Outline, closed};
use crate::io::level::union::{Rings, union};

pub(in crate::io::level) fn parse(text: &str) -> Result<Draft, Fault> {
    let mut plan = Plan::default();
    let mut rest = text;
    loop {
        rest = rest.trim_start_matches(|c: char| c.is_whitespace() || ",;\"\u{feff}".contains(c));
        if rest.is_empty() {
            return plan.into_draft();
        }
        let start = text.len() - rest.len();
        rest = read_first(&mut plan, rest).map_err(|fault| fault.at_line(1 + text[..start].matches('\n').count()))?;
    }
}

/// Reads one geometry, or PostGIS's `SRID=n;` before one, and returns the text after it.
fn read_first<'a>(plan: &mut Plan, text: &'a str) -> Result<&'a str, Fault> {
    if starts_with_word(text.as_bytes(), "SRID=") {
        return Ok(text.split_once(';').ok_or("a semicolon must follow the SRID")?.1);
    }
    let (geometry, rest) = text.split_at(first_length(text)?);
    plan.add(&geometry.parse().map_err(|cause| format!("not valid WKT: {cause}, in {}", quoted(geometry)))?);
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

#[derive(Default)]
struct Plan {
    polygons: Vec<Rings>,
    lines: Vec<Vec<DVec2>>,
}

impl Plan {
    fn add(&mut self, geometry: &Wkt<f64>) {
        match geometry {
            Wkt::Point(_) | Wkt::MultiPoint(_) => {}
            Wkt::LineString(line) => self.lines.push(points(line)),
            Wkt::MultiLineString(lines) => self.lines.extend(lines.line_strings().iter().map(points)),
            Wkt::Polygon(polygon) => self.polygons.extend(rings(polygon)),
            Wkt::MultiPolygon(polygons) => self.polygons.extend(polygons.polygons().iter().filter_map(rings)),
            Wkt::GeometryCollection(members) => members.geometries().iter().for_each(|member| self.add(member)),
        }
    }

    fn into_draft(self) -> Result<Draft, Fault> {
        let area = |polygons: &[Rings]| polygons.iter().fold(0.0, |area, rings| area + polygon_area(rings));
        let (apart, polygons) = (area(&self.polygons), union(self.polygons)?);
        let mut draft = Draft::default();
        draft.plan_area = area(&polygons);
        // A pillar written as a polygon of its own has just vanished.
        if apart > draft.plan_area * (1.0 + 1e-6) {
            draft.warnings.push("overlapping polygons make one walkable area; write an obstacle as a hole".into());
        }
        let names = || ["boundary"].into_iter().chain(std::iter::repeat("obstacle"));
        let rings = polygons.into_iter().flat_map(|rings| names().zip(rings));
        for (name, points) in rings.chain(self.lines.into_iter().map(|line| ("line", line))) {
            let part = draft.part_named(name);
            draft.add_outline(part, Outline::wall(points))?;
        }
        Ok(draft)
    }
}

/// Nothing for an empty polygon.
fn rings(polygon: &Polygon<f64>) -> Option<Rings> {
    (!polygon.rings().is_empty()).then(|| polygon.rings().iter().map(points).map(closed).collect())
}

fn points(line: &LineString<f64>) -> Vec<DVec2> {
    line.coords().iter().map(|point| DVec2::new(point.x, point.y)).collect()
}
