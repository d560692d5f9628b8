//! What spreads from one stop of a route, in the kernels' terms.

use glam::Vec3;

use super::Stop;
use crate::hearing::legs::Beam;
use crate::lanes::{Lanes, Vector};
use crate::rules::edge::Edge;

/// A route that need not be exact replaces another only if that is this many times as long. Most such gains are from one
/// piece of an edge to the next, which pulling taut makes anyway.
const WORTH_REPLACING: f32 = 1.005;

/// Its bends may be hidden where they would slide to, so it is ranked without this share of what sliding gains.
const DOUBT: f32 = 0.3;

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
    /// The length of the legs that were traced.
    traced: f32,
    pub share: f32,
    /// What its lengths are multiplied by, to be compared with those of other routes.
    pub handicap: f32,
    doubt: f32,
    pub clearance: f32,
}

impl Front {
    /// `reach` is the most attenuation that is of any use.
    pub fn start(position: Vec3, reach: f32) -> Self {
        let (beam, [along, away, before, shortest, traced, clearance]) = (Beam::all_round(position, reach), [0.0; 6]);
        Self {
            beam,
            via: position,
            axis: Vec3::X,
            span: [0.0; 2],
            along,
            away,
            before,
            shortest,
            traced,
            share: 1.0,
            handicap: 1.0,
            doubt: 0.0,
            clearance,
        }
    }

    /// It leaves from the via on the side of the last. `from` is that via, and the ends of its piece.
    pub fn at(edge: &Edge, span: [f32; 2], stop: &Stop, (from, reach): ([Vec3; 3], f32)) -> Self {
        let (Stop { mut bend, along, share, .. }, side) = (*stop, usize::from(stop.corner.sides[0]));
        let (origin, image, span) = (edge.at(along), bend.image, span.map(|end| end - along));
        let half = if edge.is_endless() { 0.0 } else { (span[1] - span[0]) / 2.0 };
        bend.slide_to(image.along);
        let mut front = Self {
            beam: Beam {
                origin,
                reach,
                sides: [grazing((edge, origin, side), from, half), edge.normals[1 - side]],
                margin: 4.0 * edge.clearance,
            },
            via: origin,
            axis: edge.axis,
            span,
            along: (image.along - f64::from(along)) as f32,
            away: image.away as f32,
            before: image.before as f32,
            shortest: bend.length() as f32,
            traced: stop.traced,
            share,
            handicap: if stop.is_exact { 1.0 } else { WORTH_REPLACING },
            doubt: if stop.is_exact { 0.0 } else { DOUBT },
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
        let (offset, Beam { sides, margin, .. }) = (point - Vector::splat(self.beam.origin), self.beam);
        let depth = offset.exact_dot(Vector::splat(sides[0])).min(offset.exact_dot(Vector::splat(sides[1])));
        L::splat(-margin).le(depth + offset.abs().sum() * L::splat(Beam::SPREAD))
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

    /// The same for the route that is traced, whose bends do not slide.
    #[inline(always)]
    pub fn traced_length<L: Lanes>(&self, point: Vector<L>) -> L {
        let offset = point - Vector::splat(self.beam.origin);
        L::splat(self.traced) + offset.exact_dot(offset).sqrt()
    }

    /// What routes to a piece are ranked by, given their [length](Self::length).
    #[inline(always)]
    pub fn likely_length<L: Lanes>(&self, point: Vector<L>, length: L) -> L {
        length + (self.traced_length(point) - length).max(L::splat(0.0)) * L::splat(self.doubt)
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

/// The plane at which an edge's shadow starts, for routes to one side of a point of it. It is the widest shadow from the
/// last via, from anywhere between the ends of that via's piece, and from up to `half` a piece aside, where routes to the
/// rest of this piece may come from. With any less, two stops could each leave a target to the other.
fn grazing((edge, point, side): (&Edge, Vec3, usize), [via, first, last]: [Vec3; 3], half: f32) -> Vec3 {
    let plane = |from: Vec3| edge.axis.cross(if side == 0 { point - from } else { from - point });
    let sees_face = |from: Vec3| edge.normals[side].dot(from - point) > 0.0;
    let widen = |widest: Vec3, from: Vec3| {
        let is_wider = plane(widest).dot(point - from) < 0.0 && plane(from).length() > 0.1 * edge.clearance;
        if is_wider && sees_face(widest) { from } else { widest }
    };
    let widest = widen(widen(via, first), last);
    let widest = widen(widest, widest + plane(widest).normalize_or_zero() * half);
    if widest == via || sees_face(widest) { plane(widest).normalize_or_zero() } else { -edge.normals[side] }
}
