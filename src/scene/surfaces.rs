//! Checks an occluder and breaks it into flat surfaces.

use super::heightfield::Heightfield;
use super::{Occluder, OccluderId, Placement, Primitive, Shape, hull, round};
use crate::base::{Axis, EXTENT, Error, Origin};
use crate::input::check::{self, Below, Position, Rule, Share, Size};
use crate::rules::Surface;
use crate::rules::sound::Transmission;

/// Checks all of an occluder but its shape, and gives what each of its surfaces has from it. `index` is its place among
/// several, for errors.
pub(super) fn material(occluder: &Occluder, id: OccluderId, index: Option<usize>) -> Result<Primitive, Error> {
    check::value("occluder.transmission", index, occluder.transmission().unwrap_or(0.0), &Share)?;
    let transparency = check::value("occluder.transparency", index, occluder.transparency(), &Share)?;
    let columns = occluder.placement().to_columns_f64();
    if !columns.as_flattened().iter().all(|value| value.is_finite()) {
        return Err(Error::bad("occluder.placement", index, columns, "finite"));
    }
    if let Some(heights) =
        occluder.heights().filter(|_| !matches!(occluder.shape(), Shape::Wall { .. } | Shape::Polygon { .. }))
    {
        return Err(Error::bad(
            "occluder.heights",
            index,
            heights,
            "left out, since only walls and polygons take heights",
        ));
    }
    let (surface, transmission) = (Surface::Triangle([[0.0; 3]; 3]), Transmission::new(occluder.transmission()));
    Ok(Primitive { surface, occluder: id, layers: occluder.layers(), transmission, transparency, edge_tolerance: 0.0 })
}

/// Errors in a shape give the row within it, so the occluder is named beside the value.
pub(super) fn within(index: Option<usize>) -> impl Fn(Error) -> Error {
    move |error| index.into_iter().fold(error, |error, index| error.beside(format_args!("in occluder {index}")))
}

/// The surfaces of an occluder, relative to an origin.
pub(crate) fn surfaces(
    occluder: &Occluder,
    (origin, up): (Origin, Axis),
    index: Option<usize>,
) -> Result<Vec<Surface>, Error> {
    let material = material(occluder, OccluderId(0), index)?;
    let (placement, zero) = (occluder.placement(), up.split(origin.point()).1);
    let is_placed = placement != Placement::default();
    if let Some([bottom, top]) = occluder.heights().map(|heights| heights.map(|height| (height - zero) as f32))
        && !(-EXTENT <= bottom && bottom <= top && top <= EXTENT)
    {
        return Err(Error::bad("occluder.heights", index, [bottom, top], "the bottom, then the top, within 1e9"));
    }
    let mut cutter = Cutter { origin, up, placement, heights: occluder.heights(), surfaces: Vec::new() };
    cutter.cut(occluder.shape(), material).map_err(within(index))?;
    // Whatever was given is within bounds, but a radius or a placement may take it further.
    let mut corners = cutter.surfaces.iter().flat_map(Surface::corners);
    let field = if is_placed { "occluder.placement" } else { "occluder.radius" };
    corners.try_for_each(|&corner| check::value(field, index, corner, &Position).map(drop))?;
    Ok(cutter.surfaces)
}

struct Cutter {
    origin: Origin,
    up: Axis,
    placement: Placement,
    heights: Option<[f64; 2]>,
    surfaces: Vec<Surface>,
}

impl Cutter {
    fn cut(&mut self, shape: &Shape, material: Primitive) -> Result<(), Error> {
        match shape {
            Shape::Mesh { vertices, triangles } => {
                self.check("occluder.vertices", vertices)?;
                if let Some(row) =
                    triangles.iter().position(|corners| !corners.iter().all(|&c| Below(vertices.len()).allows(c)))
                {
                    return Err(Error::bad("occluder.triangles", row, triangles[row], "the indices of three vertices"));
                }
                self.add(triangles.iter().map(|corners| corners.map(|corner| vertices[corner as usize])));
            }
            Shape::Wall { points } => {
                self.check_plan("occluder.points", points)?;
                points.array_windows().for_each(|&ends| self.extrude(ends));
            }
            Shape::Polygon { rings } => {
                self.check_plan("occluder.rings", rings.iter().flatten())?;
                for ring in rings {
                    ring.iter().zip(ring.iter().cycle().skip(1)).for_each(|(&from, &to)| self.extrude([from, to]));
                }
                if let (Some(heights), up) = (self.heights, self.up) {
                    self.add(triangulate(rings).flat_map(|corners| heights.map(|at| corners.map(|c| up.join(c, at)))));
                }
            }
            &Shape::Capsule { ends, radius } | &Shape::Cylinder { ends, radius } => {
                self.check("occluder.ends", &ends)?;
                check::value("occluder.radius", None, radius as f32, &Size)?;
                self.add(round::triangles(ends, radius, matches!(shape, Shape::Capsule { .. }), self.up));
            }
            Shape::ConvexHull { points } => {
                self.check("occluder.points", points)?;
                self.add(hull::triangles(points)?.into_iter().map(|corners| corners.map(|corner| points[corner])));
            }
            Shape::Heightfield { .. } => {
                let anchor = if self.placement == Placement::default() { self.origin } else { Origin::default() };
                if let Some(field) = Heightfield::new(shape, (anchor, self.up), material)? {
                    let corners = |it: Primitive| [0, 1, 2].map(|corner| anchor.to_world(it.surface.corners()[corner]));
                    self.add(field.primitives().map(corners));
                }
            }
        }
        Ok(())
    }

    fn local(&self, point: [f64; 3]) -> [f32; 3] {
        self.origin.to_local(self.placement.apply(point))
    }

    fn in_plan(&self, point: [f64; 2]) -> [f32; 2] {
        self.up.split(self.local(self.up.join(point, 0.0))).0
    }

    fn check(&self, field: &'static str, points: &[[f64; 3]]) -> Result<(), Error> {
        points
            .iter()
            .zip(0..)
            .try_for_each(|(&point, row)| check::value(field, row, self.local(point), &Position).map(drop))
    }

    fn check_plan<'a>(&self, field: &'static str, points: impl IntoIterator<Item = &'a [f64; 2]>) -> Result<(), Error> {
        let mut rows = points.into_iter().zip(0..);
        rows.try_for_each(|(&point, row)| check::value(field, row, self.in_plan(point), &Position).map(drop))
    }

    fn add(&mut self, triangles: impl IntoIterator<Item = [[f64; 3]; 3]>) {
        for corners in triangles {
            self.surfaces.push(Surface::Triangle(corners.map(|corner| self.local(corner))));
        }
    }

    fn extrude(&mut self, ends: [[f64; 2]; 2]) {
        let up = self.up;
        match self.heights.map(|heights| heights.map(|height| ends.map(|end| up.join(end, height)))) {
            Some([[a, b], [d, c]]) => self.add([[a, b, c], [a, c, d]]),
            None => self.surfaces.push(Surface::Strip(ends.map(|end| up.join(self.in_plan(end), 0.0)), up)),
        }
    }
}

fn triangulate(rings: &[Vec<[f64; 2]>]) -> impl Iterator<Item = [[f64; 2]; 3]> {
    let (mut corners, mut starts, mut triangles) = (Vec::<[f64; 2]>::new(), Vec::new(), Vec::new());
    for ring in rings.iter().filter(|ring| ring.len() >= 3) {
        starts.push(corners.len());
        corners.extend_from_slice(ring);
    }
    let holes = starts.get(1..).unwrap_or_default();
    let offsets = corners.iter().map(|corner| [0, 1].map(|axis| corner[axis] - corners[0][axis]));
    earcut::Earcut::new().earcut(offsets, holes, &mut triangles);
    (0..triangles.len() / 3).map(move |triangle| [0, 1, 2].map(|corner| corners[triangles[3 * triangle + corner]]))
}
