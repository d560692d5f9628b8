//! GeoJSON footprints: polygons are solids and lines are walls.

mod crs;
mod heights;

use geojson::feature::Id;
use geojson::{Feature, GeoJson, GeometryValue, Position};
use glam::DVec2;

use crate::io::level::draft::{Draft, polygon_area};
use crate::io::level::fault::{Fault, refuse};
use crate::io::level::part::Outline;
use crate::io::projection::{Projection, REACH, is_place, wrapped};
use heights::Heights;

/// The properties whose values name a feature, beside its id.
const NAMING: [&str; 6] = ["id", "name", "building", "barrier", "material", "building:material"];

pub(super) fn parse(text: &str) -> Result<Draft, Fault> {
    let (crs, features) = match serde_json::from_str(text).map_err(|error| Fault::json("GeoJSON", &error))? {
        GeoJson::FeatureCollection(collection) => (crs::name(&collection.foreign_members), collection.features),
        GeoJson::Feature(feature) => (crs::name(&feature.foreign_members), vec![feature]),
        GeoJson::Geometry(geometry) => (crs::name(&geometry.foreign_members), vec![geometry.into()]),
    };
    let mut draft = Draft::default();
    let mut heights = Heights::default();
    for (number, feature) in (1..).zip(&features) {
        let mut outlines = Vec::new();
        if let Some(geometry) = &feature.geometry {
            collect(&geometry.value, &mut outlines).map_err(|fault| fault.within(format!("feature {number}")))?;
        }
        let (bottom, top) = heights.of(feature);
        let names: Vec<_> = names(feature).filter_map(|name| draft.name(&name)).collect();
        let part = draft.part(&names);
        outlines.into_iter().try_for_each(|outline| draft.add_outline(part, Outline { bottom, top, ..outline }))?;
    }
    draft.warnings.extend(heights.warning());
    project(&mut draft)?;
    if let Some(crs) = crs.filter(|_| draft.projection.is_none()) {
        draft.warnings.extend(crs::check_metres(&crs)?);
    }
    let solids = draft.parts.iter().flat_map(|part| &part.outlines).filter(|outline| outline.is_solid);
    draft.plan_area = solids.fold(0.0, |area, solid| area + polygon_area(&solid.lines));
    Ok(draft)
}

/// The value of a property, whose key may be in any letter case, as text.
fn property(feature: &Feature, key: &str) -> Option<String> {
    let (_, value) =
        feature.properties_iter().find(|(other, value)| other.eq_ignore_ascii_case(key) && !value.is_null())?;
    Some(value.as_str().map_or_else(|| value.to_string(), Into::into)).filter(|text| !text.trim().is_empty())
}

fn names(feature: &Feature) -> impl Iterator<Item = String> {
    let id = feature.id.iter().map(|id| match id {
        Id::String(text) => text.clone(),
        Id::Number(number) => number.to_string(),
    });
    // OpenStreetMap's "building=yes" gives no kind, so the key is the name.
    id.chain(
        NAMING
            .into_iter()
            .filter_map(|key| property(feature, key).map(|value| if value == "yes" { key.into() } else { value })),
    )
}

fn collect(geometry: &GeometryValue, outlines: &mut Vec<Outline>) -> Result<(), Fault> {
    let solid =
        |rings: &[Vec<Position>]| rings.iter().map(|ring| points(ring)).collect::<Result<_, _>>().map(Outline::solid);
    match geometry {
        GeometryValue::Point { .. } | GeometryValue::MultiPoint { .. } => {}
        GeometryValue::LineString { coordinates } => outlines.push(Outline::wall(points(coordinates)?)),
        GeometryValue::Polygon { coordinates } => outlines.push(solid(coordinates)?),
        GeometryValue::MultiLineString { coordinates } => {
            for line in coordinates {
                outlines.push(Outline::wall(points(line)?));
            }
        }
        GeometryValue::MultiPolygon { coordinates } => {
            for rings in coordinates {
                outlines.push(solid(rings)?);
            }
        }
        GeometryValue::GeometryCollection { geometries } => {
            for member in geometries {
                collect(&member.value, outlines)?;
            }
        }
    }
    Ok(())
}

fn points(line: &[Position]) -> Result<Vec<DVec2>, Fault> {
    let point = |position: &Position| match *position.as_slice() {
        [x, y, ..] => Ok(DVec2::new(x, y)),
        _ => Err("a position needs two numbers".into()),
    };
    line.iter().map(point).collect()
}

/// Turns degrees into metres, and leaves a file that is in metres as it is.
fn project(draft: &mut Draft) -> Result<(), Fault> {
    /// No wall is half a degree long, and every plan in metres has one of half a metre.
    const LONGEST_WALL: f64 = 0.5;
    let lines = || draft.parts.iter().flat_map(|part| &part.outlines).flat_map(|outline| &outline.lines);
    let points = || lines().flatten().copied();
    if !points().all(is_place) {
        return Ok(());
    }
    if lines().flat_map(|line| line.windows(2)).any(|wall| wrapped(wall[1] - wall[0]).length() >= LONGEST_WALL) {
        draft
            .warnings
            .push("the coordinates are read as metres: as degrees, a wall would be half a degree long".into());
        return Ok(());
    }
    let Some(projection) = Projection::around(points()) else { return Ok(()) };
    let outlines = draft.parts.iter_mut().flat_map(|part| &mut part.outlines);
    for point in outlines.flat_map(|outline| &mut outline.lines).flatten() {
        let Some(metres) = projection.to_metres(*point) else {
            refuse!("the place {point} passes the limit of {} km from the level's centre", REACH / 1000.0);
        };
        *point = metres;
    }
    draft.projection = Some(projection);
    Ok(())
}
