//! Makes a route of the stops that the search has found.
//!
//! The legs that were traced show that sound gets through, and that the shortest way is no longer than they are. So the
//! taut route's own legs need tracing only if it is much shorter. One that is blocked has **snagged** on an edge. It is
//! let back until it is clear, and then pulled again with a bend at that edge.

use glam::DVec3;

use super::pieces::Pieces;
use super::{Goal, Start, Stop};
use crate::base::{Aabb, Scratch, wide};
use crate::hearing::legs::Legs;
use crate::lanes::Lanes;
use crate::results::Turn;
use crate::rules::edge::{Edge, inset};
use crate::rules::route::{self, Bend};

/// The ends of a taut leg that is blocked are let back by this share of the way to where they were traced. After so many
/// tries the route is taken as it was traced.
const LET_BACK: f64 = 0.3;
const TRIES: usize = 12;

/// The most bends that are added to a route.
const MOST_SNAGS: usize = 5;

/// How a route goes round an edge.
#[derive(Clone, Copy, Debug)]
pub(super) struct Corner {
    pub edge: u32,
    /// The sides of its vias: the one before, and the one after.
    pub sides: [u8; 2],
    /// What the leg to it lets through, and the way between its vias.
    pub leg: f32,
    pub round: f32,
}

#[derive(Debug, Default)]
pub(super) struct Taut {
    corners: Scratch<Corner>,
    /// The shortest route that is known to get through, and the one on trial.
    sure: Scratch<Bend>,
    trial: Scratch<Bend>,
    turns: Scratch<Turn>,
}

/// Traces the legs of routes between two ends.
struct Tracer<'a> {
    start: &'a Start<'a>,
    legs: &'a mut Legs,
    pieces: &'a Pieces,
    ends: [DVec3; 2],
    /// What the last leg must let through.
    last_leg: f32,
}

impl Taut {
    /// What a route's share is multiplied by, for the way in which its noise sets out once it is taut.
    #[inline]
    pub fn gain(&mut self, (start, goal): (&Start, &Goal), edges: &[Edge], (stops, last): (&[Stop], u32)) -> f32 {
        let Some(directivity) = start.directivity.or(goal.directivity) else { return 1.0 };
        self.slide([start.position.as_dvec3(), wide(goal.position)], edges, (stops, last));
        let (noise, bend) = match start.directivity {
            Some(_) => (start.position.into(), self.trial[0]),
            None => (goal.position, self.trial[self.trial.len() - 1]),
        };
        let Stop { transmission, share, .. } = stops[last as usize];
        directivity.gain(noise, bend.point().as_vec3().into()) * transmission / share
    }

    /// The length and the legs of the route by a last stop to a goal, whose leg lets so much through.
    pub fn pull<L: Lanes>(
        &mut self,
        (start, legs): (&Start, &mut Legs),
        pieces: &Pieces,
        last: (&[Stop], u32),
        (goal, last_leg): (&Goal, f32),
    ) -> (f64, &[Turn]) {
        let (ends, trusted) = ([start.position.as_dvec3(), wide(goal.position)], goal.trusted());
        let (tracer, taut) =
            (&mut Tracer { start, legs, pieces, ends, last_leg }, self.slide(ends, &pieces.edges, last));
        let traced = route::length(ends, &self.sure);
        let mut length = if traced <= trusted * taut { taut } else { self.let_back::<L>(tracer, traced / trusted) };
        if length > traced {
            length = traced;
            self.trial.clone_from(&self.sure);
        }
        self.note_turns(tracer);
        if length > taut * trusted.sqrt() {
            length = self.unsnag::<L>(tracer, length);
        }
        (length, &self.turns)
    }

    /// Lists the stops up to the last of a route, and puts it on trial, taut. Returns its length.
    fn slide(&mut self, ends: [DVec3; 2], edges: &[Edge], (stops, last): (&[Stop], u32)) -> f64 {
        let Self { corners, sure, trial, .. } = self;
        corners.clear();
        sure.clear();
        for stop in std::iter::successors(stops.get(last as usize), |stop| stops.get(stop.before as usize)) {
            let edge = &edges[stop.corner.edge as usize];
            corners.push(stop.corner);
            sure.push(Bend::new(edge, edge.span, stop.along));
        }
        corners.reverse();
        sure.reverse();
        trial.clone_from(sure);
        route::pull_taut(ends, trial)
    }

    /// Lets the route on trial back until it is clear, or long `enough` to trust. Returns its length.
    fn let_back<L: Lanes>(&mut self, tracer: &mut Tracer, enough: f64) -> f64 {
        let mut first = 0;
        for _ in 0..TRIES {
            let length = route::length(tracer.ends, &self.trial);
            let blocked = (length < enough).then(|| tracer.blocked::<L>(&self.corners, &self.trial, first));
            let Some(leg) = blocked.flatten() else { return length };
            first = leg.saturating_sub(1);
            let moved = self.trial.iter_mut().zip(self.sure.iter()).skip(first).take(2);
            moved.for_each(|(trial, sure)| trial.along += (sure.along - trial.along) * LET_BACK);
        }
        f64::INFINITY
    }

    /// Adds bends to the route on trial where it snags. If that leaves it clear and shorter than this, it is the new route.
    fn unsnag<L: Lanes>(&mut self, tracer: &mut Tracer, length: f64) -> f64 {
        self.sure.clone_from(&self.trial);
        for _ in 0..=MOST_SNAGS {
            let Self { corners, sure, trial, .. } = self;
            trial.clone_from(sure);
            let shorter = route::pull_taut(tracer.ends, trial);
            if shorter >= length {
                break;
            }
            let Some(leg) = tracer.blocked::<L>(corners, trial, 0) else {
                self.note_turns(tracer);
                return shorter;
            };
            let Some((corner, bend)) = tracer.snag::<L>(corners, [sure, trial], leg) else { break };
            corners.insert(leg, corner);
            sure.insert(leg, bend);
        }
        length
    }

    /// Takes the route on trial.
    fn note_turns(&mut self, tracer: &Tracer) {
        let starts = [tracer.ends[0]].into_iter().chain(self.trial.iter().map(Bend::point));
        let shares = self.corners.iter().map(|corner| corner.leg * corner.round).chain([tracer.last_leg]);
        self.turns.clear();
        self.turns.extend(starts.zip(shares).map(|(at, transmission)| Turn { at: at.as_vec3().into(), transmission }));
    }
}

impl Tracer<'_> {
    /// The first leg, from `first` on, that lets less through than it should, or whose corner does.
    fn blocked<L: Lanes>(&mut self, corners: &[Corner], bends: &[Bend], first: usize) -> Option<usize> {
        let via = |place: usize, side: usize| {
            let edge = &self.pieces.edges[corners[place].edge as usize];
            let [low, high] = inset(edge.span);
            edge.via((bends[place].along as f32).max(low).min(high), corners[place].sides[side].into())
        };
        let mut fails = |ends: [_; 2], least: f32| {
            ends[0] != ends[1] && self.legs.transmission::<L>(self.start.walls, ends) < 0.999 * least
        };
        let [start, end] = self.ends.map(|end| end.as_vec3().into());
        (first..=corners.len()).find(|&leg| {
            let from = leg.checked_sub(1).map_or(start, |last| via(last, 1));
            match corners.get(leg) {
                Some(corner) => {
                    fails([from, via(leg, 0)], corner.leg) || fails([via(leg, 0), via(leg, 1)], corner.round)
                }
                None => fails([from, end], self.last_leg),
            }
        })
    }

    /// The first edge that a leg meets as it moves from its place in one route to that in another.
    fn snag<L: Lanes>(&self, corners: &[Corner], routes: [&[Bend]; 2], leg: usize) -> Option<(Corner, Bend)> {
        let places = [leg.wrapping_sub(1), leg];
        let moves = routes.map(|bends| [0, 1].map(|end| bends.get(places[end]).map_or(self.ends[end], Bend::point)));
        let (own, mut first) = (places.map(|place| corners.get(place).map(|corner| corner.edge)), None);
        let swept = Aabb::around(moves.as_flattened().iter().map(|end| end.as_vec3()));
        self.pieces.edges_at::<L>((swept, self.start.position), |index| {
            let met = route::meeting(&self.pieces.edges[index as usize], moves).filter(|_| !own.contains(&Some(index)));
            first = first.into_iter().chain(met.map(|met| (met.map(f64::to_bits), index))).min();
        });
        let (along, index) = first.map(|([_, along], index)| (f64::from_bits(along) as f32, index))?;
        let edge = &self.pieces.edges[index as usize];
        let back = moves[0][0].as_vec3() - edge.at(along);
        let side = u8::from(back.dot(edge.normals[0]) < back.dot(edge.normals[1]));
        Some((Corner { edge: index, sides: [side, 1 - side], leg: 1.0, round: 1.0 }, Bend::new(edge, edge.span, along)))
    }
}
