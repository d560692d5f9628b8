//! The lines that a drawing's entities trace.

use std::f64::consts::TAU;

use dxf::entities::EntityType;
use dxf::{Point, Vector};
use glam::{DAffine3, DMat3, DVec2, DVec3};

/// The sides of a whole circle, which then lie within 0.1% of its radius.
const SIDES: f64 = 72.0;

pub(super) fn point(point: &Point) -> DVec3 {
    DVec3::new(point.x, point.y, point.z)
}

fn vector(vector: &Vector) -> DVec3 {
    DVec3::new(vector.x, vector.y, vector.z)
}

/// The axes of an entity that lies in a plane, by the format's "arbitrary axis" rule. Mirrored ones have a normal that
/// points down.
pub(super) fn axes(normal: &Vector) -> DAffine3 {
    let z = vector(normal).normalize_or(DVec3::Z);
    let x = if z.x.abs().max(z.y.abs()) < 1.0 / 64.0 { DVec3::Y } else { DVec3::Z }.cross(z).normalize();
    DAffine3::from_mat3(DMat3::from_cols(x, z.cross(x), z))
}

/// The corners of an entity, or None if it is no line or curve that is read.
pub(super) fn trace(entity: &EntityType) -> Option<Vec<DVec3>> {
    let round = |center: &Point, radius: f64, normal: &Vector, angles| {
        let axes = axes(normal);
        arc(axes.transform_point3(point(center)), [axes.x_axis * radius, axes.y_axis * radius], angles)
    };
    Some(match entity {
        EntityType::Line(line) => vec![point(&line.p1), point(&line.p2)],
        EntityType::Circle(it) => round(&it.center, it.radius, &it.normal, [0.0, TAU]),
        EntityType::Arc(it) => {
            round(&it.center, it.radius, &it.normal, [it.start_angle, it.end_angle].map(f64::to_radians))
        }
        EntityType::Ellipse(it) => {
            let major = vector(&it.major_axis);
            let minor = axes(&it.normal).z_axis.cross(major) * it.minor_axis_ratio;
            arc(point(&it.center), [major, minor], [it.start_parameter, it.end_parameter])
        }
        EntityType::LwPolyline(it) => {
            let vertices = it.vertices.iter().map(|vertex| (DVec2::new(vertex.x, vertex.y), vertex.bulge));
            polyline(vertices.collect(), it.is_closed(), axes(&it.extrusion_direction))
        }
        EntityType::Polyline(it) if !it.is_polyface_mesh() && !it.is_3d_polygon_mesh() => {
            let vertices = it.vertices().filter(|vertex| !vertex.is_spline_frame_control_point());
            let vertices = vertices.map(|vertex| (point(&vertex.location).truncate(), vertex.bulge));
            polyline(
                vertices.collect(),
                it.is_closed(),
                if it.is_3d_polyline() { DAffine3::IDENTITY } else { axes(&it.normal) },
            )
        }
        _ => return None,
    })
}

/// From one angle to another, turning from the first radius towards the second.
fn arc(center: DVec3, [first, second]: [DVec3; 2], [from, to]: [f64; 2]) -> Vec<DVec3> {
    // A whole turn is often written to few digits.
    let (turn, is_whole) = ((to - from).rem_euclid(TAU), (to - from - TAU).abs() < 5e-3);
    let turn = if is_whole || !(1e-6..TAU - 1e-6).contains(&turn) { TAU } else { turn };
    let point = |angle: f64| center + first * libm::cos(from + angle) + second * libm::sin(from + angle);
    steps(turn).chain([turn % TAU]).map(point).collect()
}

/// The angles of the corners of an arc, from zero and without its end.
fn steps(turn: f64) -> impl Iterator<Item = f64> {
    let sides = (turn.abs() / TAU * SIDES).ceil().max(1.0);
    (0..sides as usize).map(move |side| turn * side as f64 / sides)
}

/// Each vertex has the bulge of the side that follows it: the tangent of a quarter of the angle that it turns through.
fn polyline(mut vertices: Vec<(DVec2, f64)>, is_closed: bool, axes: DAffine3) -> Vec<DVec3> {
    vertices.extend(vertices.first().copied().filter(|_| is_closed));
    let mut corners = Vec::new();
    for &[(from, bulge), (to, _)] in vertices.array_windows() {
        let center = from.midpoint(to) + (to - from).perp() * (1.0 / bulge - bulge) / 4.0;
        let turned = |angle: f64| center + DVec2::new(libm::cos(angle), libm::sin(angle)).rotate(from - center);
        corners.push(from);
        corners.extend(steps(4.0 * libm::atan(bulge)).skip(1).map(turned));
    }
    corners.extend(vertices.last().map(|last| last.0));
    corners.into_iter().map(|corner| axes.transform_point3(corner.extend(0.0))).collect()
}
