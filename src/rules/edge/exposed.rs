//! Finds the edges of loose surfaces, which may overlap, cross, or meet anywhere along a side.
//!
//! Each side of a surface is cut wherever another surface starts or stops touching it. A stretch is an edge if the faces
//! that leave it, and muffle at least as much, all lie within half a turn.

use std::f64::consts::PI;

use glam::{DVec3, Vec3};

use super::{CLEARANCE, Edge, touch};
use crate::base::{Aabb, EXTENT, wide};
use crate::rules::Surface;

/// Faces whose directions differ by less than this many radians lie on each other, and two that turn by less are flat.
const SAME_WAY: f64 = 1e-4;

/// A surface whose plane is steeper than this to a side can only cross it.
const CROSSING: f64 = 0.02;

/// The shortest edge, and the narrowest face that counts at another's, in units of [`touch`].
const SHORTEST: f64 = 8.0;
const NARROWEST: f64 = 1.5;

/// A surface that muffles.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Face {
    pub surface: Surface,
    pub transmission: f32,
    /// Of the faces that share an edge, it belongs to the one with the lowest.
    pub rank: usize,
}

/// Hands a function at least the faces whose bounds meet a box.
type Nearby<'a> = &'a dyn Fn(Aabb, &mut dyn FnMut(Face));

/// A side of a surface.
#[derive(Clone, Copy)]
struct Side {
    origin: DVec3,
    axis: DVec3,
    span: [f64; 2],
    /// The unit vector across it into the surface.
    inward: DVec3,
}

impl Side {
    fn all(surface: &Surface) -> impl Iterator<Item = Self> + Clone {
        let side = |origin: DVec3, axis: DVec3, span, other: DVec3| Self {
            origin,
            axis,
            span,
            inward: (other - origin).reject_from_normalized(axis).normalize(),
        };
        let sides = match *surface {
            Surface::Triangle(corners) => [0, 1, 2].map(|first| {
                let [from, to, other] = [0, 1, 2].map(|step| wide(corners[(first + step) % 3]));
                Some(side(from, (to - from).normalize(), [0.0, from.distance(to)], other))
            }),
            Surface::Strip([a, b], up) => {
                let (axis, span) = (up.join([0.0; 2], 1.0).into(), [-EXTENT, EXTENT].map(f64::from));
                [Some(side(wide(a), axis, span, wide(b))), Some(side(wide(b), axis, span, wide(a))), None]
            }
        };
        sides.into_iter().flatten()
    }

    fn at(&self, along: f64) -> DVec3 {
        self.origin + self.axis * along
    }

    /// The angle about it, anticlockwise, from one direction to another.
    fn turn(&self, from: DVec3, to: DVec3) -> f64 {
        libm::atan2(from.cross(to).dot(self.axis), from.dot(to))
    }
}

/// A face that leaves a stretch of a side in one direction, or with none that crosses it.
#[derive(Clone, Copy, Debug)]
struct Contact {
    span: [f64; 2],
    way: Option<DVec3>,
    /// From the side's own face.
    turn: f64,
    transmission: f32,
    rank: usize,
    touch: f64,
}

/// Scratch for finding edges.
#[derive(Debug, Default)]
pub(crate) struct Contacts {
    contacts: Vec<Contact>,
    stops: Vec<f64>,
}

impl Contacts {
    /// Appends the edges that belong to a face.
    pub fn find_edges(&mut self, own: &Face, nearby: Nearby, edges: &mut Vec<Edge>) {
        let Some(support) = own.surface.support() else { return };
        for side in Side::all(&own.surface) {
            let ends = if own.surface.is_endless() { [side.origin; 2] } else { side.span.map(|end| side.at(end)) };
            let touch = touch(ends[0].abs().max(ends[1].abs()).max_element()).max(3.0 * support.tolerance);
            // Most sides are closed by one neighbour from end to end, which a small box finds.
            self.gather((own, &side, touch), [side.span[0].midpoint(side.span[1]); 2], nearby);
            if self.opening(own, &side, [side.span[0] + touch, side.span[1] - touch], false).is_some() {
                self.gather((own, &side, touch), side.span, nearby);
                self.sweep((own, &side, touch), edges);
            }
        }
    }

    /// Lists the contacts of the faces near a part of a side. Those that let more through than its own do not count.
    fn gather(&mut self, (own, side, touch): (&Face, &Side, f64), span: [f64; 2], nearby: Nearby) {
        let Face { transmission, rank, .. } = *own;
        self.contacts.clear();
        self.contacts.push(Contact { span: side.span, way: Some(side.inward), turn: 0.0, transmission, rank, touch });
        let around = Aabb::around(span.map(|end| side.at(end).as_vec3())).grown(Vec3::splat(2.0 * touch as f32));
        nearby(around, &mut |face| {
            if face.transmission <= transmission && face.rank != rank && face.surface.bounds().meets(around) {
                add_contacts(side, touch, &face, &mut self.contacts);
            }
        });
        self.contacts[1..].sort_unstable_by(|a, b| a.rank.cmp(&b.rank).then(a.turn.total_cmp(&b.turn)));
    }

    /// Appends the stretches that are edges.
    fn sweep(&mut self, (own, side, touch): (&Face, &Side, f64), edges: &mut Vec<Edge>) {
        self.stops.clear();
        self.stops.extend(self.contacts.iter().flat_map(|it| it.span).map(|at| at.clamp(side.span[0], side.span[1])));
        self.stops.sort_unstable_by(f64::total_cmp);
        let mut last: Option<(f64, [DVec3; 2])> = None;
        for &[start, end] in self.stops.array_windows().filter(|[start, end]| end - start > SHORTEST * touch) {
            let Some((faces, touch)) = self.opening(own, side, [start.midpoint(end); 2], true) else {
                last = None;
                continue;
            };
            let goes_on = last.replace((end, faces)).is_some_and(|(ended, before)| {
                let is_cut = self.contacts.iter().any(|it| it.way.is_none() && (ended..=start).contains(&it.span[0]));
                !is_cut && (0..2).all(|face| before[face].distance(faces[face]) < SAME_WAY)
            });
            match edges.last_mut() {
                Some(edge) if goes_on => edge.span[1] = end as f32,
                _ => {
                    let (span, faces) = ([start as f32, end as f32], faces.map(|face| face.as_vec3()));
                    let clearance = CLEARANCE * touch as f32;
                    edges.push(Edge::new(side.origin.as_vec3(), side.axis.as_vec3(), span, faces, clearance));
                }
            }
        }
    }

    /// If the contacts that cover a span leave an edge there, its two outermost faces, and what touches them. With
    /// `is_owned` there is none unless it belongs to this face.
    fn opening(&self, own: &Face, side: &Side, [start, end]: [f64; 2], is_owned: bool) -> Option<([DVec3; 2], f64)> {
        let faces = self.contacts.iter().filter(|it| it.way.is_some() && it.span[0] <= start && end <= it.span[1]);
        let first = faces.clone().max_by(|a, b| a.turn.total_cmp(&b.turn))?;
        let last = faces.clone().min_by(|a, b| a.turn.total_cmp(&b.turn))?;
        let is_outermost = first.turn.min(-last.turn) < SAME_WAY;
        let [first, last] = if first.turn - last.turn < PI - SAME_WAY && is_outermost {
            [first, last]
        } else {
            // A face that lets sound through is still worth going round where it ends against others that do.
            let mut soundproof = faces.clone().filter(|it| it.transmission == 0.0).filter_map(|it| it.way);
            let turns =
                soundproof.next().into_iter().flat_map(|any| soundproof.clone().map(move |it| side.turn(any, it)));
            let (least, most) = turns.fold((0.0, 0.0), |(least, most), turn| (turn.min(least), turn.max(most)));
            let goes_on = first.turn.max(-last.turn) > PI - SAME_WAY;
            (own.transmission > 0.0 && !goes_on && most - least < PI - SAME_WAY).then_some([&self.contacts[0]; 2])?
        };
        let is_rival = |it: &Contact| {
            let is_outermost = (it.turn - first.turn).abs().min((it.turn - last.turn).abs()) < SAME_WAY;
            is_outermost && it.transmission == own.transmission && it.rank < own.rank
        };
        let touch = first.touch.max(last.touch);
        (!is_owned || !faces.clone().any(is_rival)).then_some(([first.way?, last.way?], touch))
    }
}

fn add_contacts(side: &Side, touch: f64, face: &Face, contacts: &mut Vec<Contact>) {
    let (Face { surface, transmission, rank }, Some(support)) = (*face, face.surface.support()) else { return };
    let touch = touch.max(3.0 * support.tolerance);
    // Both sides of so narrow a face touch the same things, so it leaves in no one direction.
    if surface.width() <= NARROWEST * touch {
        return;
    }
    let mut add = |span: [f64; 2], way: Option<DVec3>| {
        let turn = way.map_or(0.0, |way| side.turn(side.inward, way));
        contacts.push(Contact { span, way, turn, transmission, rank, touch });
    };
    let (height, slope) = (support.normal.dot(side.origin - support.corner), support.normal.dot(side.axis));
    if slope.abs() > CROSSING {
        let along = -height / slope;
        if side.span[0] < along && along < side.span[1] && surface.distance(&support, side.at(along)) <= touch {
            add([along; 2], None);
        }
        return;
    }

    let (bounds, across) = (Side::all(&surface), support.normal.cross(side.axis).normalize());
    for bound in bounds.clone() {
        let ends = bound.span.map(|end| bound.at(end) - side.origin);
        if ends.iter().all(|end| end.cross(side.axis).length_squared() <= touch * touch) {
            let [a, b] = ends.map(|end| end.dot(side.axis));
            if (a - b).abs() > 2.0 * touch {
                return add([a.min(b), a.max(b)], Some(across * across.dot(bound.inward).signum()));
            }
        }
    }
    // Else it leaves each way wherever it holds a line that is a little to that side.
    for way in [across, -across] {
        let start = side.origin + way * (2.0 * touch);
        let inside = bounds.clone().map(|it| (it.inward.dot(start - it.origin), it.inward.dot(side.axis)));
        let [mut low, mut high] = side.span;
        for (depth, rate) in inside.chain([(touch - height, -slope), (touch + height, slope)]) {
            match rate {
                0.0 if depth < 0.0 => high = f64::NEG_INFINITY,
                0.0 => (),
                ..0.0 => high = high.min(-depth / rate),
                _ => low = low.max(-depth / rate),
            }
        }
        if low < high {
            add([low, high], Some(way));
        }
    }
}
