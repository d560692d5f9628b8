//! What spreads from one stop of a route, in the kernels' terms.

use glam::Vec3;

use super::Stop;
use crate::hearing::legs::Beam;
use crate::lanes::{Lanes, Vector};
use crate::rules::edge::Edge;

/// How far a beam may be widened past its edge's shadow, as a share of the distance.
const MOST_SPREAD: f32 = 0.2;

/// A route that need not be exact replaces another only if that is this many times as long. Most such gains are from one
/// piece of an edge to the next, which pulling taut makes anyway.
const WORTH_REPLACING: f32 = 1.005;

#[derive(Clone, Copy, Debug)]
pub(super) struct Front {
    /// It starts at the point of the piece where its legs are tested. Places along the axis count from there.
    pub beam: Beam,
    pub via: Vec3,
    axis: Vec3,
    span: [f32; 2],
    /// The fields of the route's [image](crate::rules::route::Image).
    along: f32,
    away: f32,
    before: f32,
    /// The least length of the route to any point of the piece.
    pub shortest: f32,
    pub share: f32,
    /// What its lengths are multiplied by, to be compared with those of other routes.
    pub handicap: f32,
    pub clearance: f32,
}

impl Front {
    /// `reach` is the most attenuation that is of any use.
    pub fn start(position: Vec3, reach: f32) -> Self {
        let (beam, [along, away, before, shortest, clearance]) = (Beam::all_round(position, reach), [0.0; 5]);
        Self {
            beam,
            via: position,
            axis: Vec3::X,
            span: [0.0; 2],
            along,
            away,
            before,
            shortest,
            share: 1.0,
            handicap: 1.0,
            clearance,
        }
    }

    /// Its beam is the edge's shadow from a point, and from anywhere along `sway` from that. Else two stops could each
    /// leave a target to the other. It leaves from the via on the side of that point.
    pub fn at(edge: &Edge, span: [f32; 2], stop: &Stop, ([from, sway], reach): ([Vec3; 2], f32)) -> Self {
        let (Stop { mut bend, along, share, .. }, side) = (*stop, usize::from(stop.sides[0]));
        let (origin, image, span) = (edge.at(along), bend.image, span.map(|end| end - along));
        let across = edge.axis.cross(if side == 0 { origin - from } else { from - origin });
        let (grazing, away) = across.normalize_and_length();
        let spreads = [(grazing.dot(sway).abs() / away).min(MOST_SPREAD) + Beam::SPREAD, Beam::SPREAD];
        bend.slide_to(image.along);
        let mut front = Self {
            beam: Beam {
                origin,
                reach,
                sides: [grazing, edge.normals[1 - side]],
                margin: 4.0 * edge.clearance,
                spreads,
            },
            via: origin,
            axis: edge.axis,
            span,
            along: (image.along - f64::from(along)) as f32,
            away: image.away as f32,
            before: image.before as f32,
            shortest: bend.length() as f32,
            share,
            handicap: if stop.is_exact { 1.0 } else { WORTH_REPLACING },
            clearance: edge.clearance,
        };
        front.pass_round(edge.via(along, side).into(), 1.0, reach);
        front
    }

    /// Has it leave from a via that it gets to with this transmission.
    pub fn pass_round(&mut self, via: Vec3, transmission: f32, reach: f32) {
        (self.via, self.share) = (via, self.share * transmission);
        // A bend may slide towards its target, which then gains no more than twice that.
        self.beam.reach = (reach * self.share - self.shortest).max(0.0) + self.span[1].max(-self.span[0]);
    }

    /// Whether each point is between the beam's sides.
    #[inline(always)]
    pub fn holds<L: Lanes>(&self, point: Vector<L>) -> L::Mask {
        let (offset, Beam { sides, spreads, margin, .. }) = (point - Vector::splat(self.beam.origin), self.beam);
        let first = offset.exact_dot(Vector::splat(sides[0])) + offset.abs().sum() * L::splat(spreads[0]);
        let second = offset.exact_dot(Vector::splat(sides[1])) + offset.abs().sum() * L::splat(spreads[1]);
        L::splat(-margin).le(first.min(second))
    }

    /// The length of the route on to each point.
    #[inline(always)]
    pub fn length<L: Lanes>(&self, point: Vector<L>) -> L {
        let (offset, axis) = (point - Vector::splat(self.beam.origin), Vector::splat(self.axis));
        let along = offset.exact_dot(axis);
        let across = offset - axis.scale(along);
        let away = across.exact_dot(across).sqrt();
        let (from, back) = (L::splat(self.along), L::splat(self.away));
        let bend = from + (along - from) * (back / (back + away).max(L::splat(f32::MIN_POSITIVE)));
        let bend = bend.clamp(L::splat(self.span[0]), L::splat(self.span[1]));
        let (first, second) = (bend - from, along - bend);
        L::splat(self.before) + (back * back + first * first).sqrt() + (away * away + second * second).sqrt()
    }

    /// Whether a route on to each point may be shorter than a length.
    #[inline(always)]
    pub fn may_beat<L: Lanes>(&self, point: Vector<L>, length: L) -> L::Mask {
        let offset = point - Vector::splat(self.beam.origin);
        let along = offset.exact_dot(Vector::splat(self.axis)).clamp(L::splat(self.span[0]), L::splat(self.span[1]));
        let gap = offset - Vector::splat(self.axis).scale(along);
        let left = length - L::splat(self.shortest);
        gap.exact_dot(gap).lt(left * left.abs())
    }
}
