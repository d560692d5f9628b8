//! Routes from one start to many goals, by Dijkstra's search over the pieces of the edges within reach.
//!
//! A route goes on from an edge only into that edge's shadow, and only to an edge that it would go round. Every leg is
//! traced, between one point of each piece, so doors are like any other surface. Lengths are those of the route once
//! its last bends have slid, and the routes that may win are then [pulled taut](taut) from end to end.
//!
//! A longer route may be the stronger if it crosses less. So a piece keeps each route that lets more through than all
//! the earlier ones. Nothing that decides is fused, so every back end finds the same routes.

mod front;
mod goals;
mod pieces;
mod taut;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::Vec3;

use self::front::Front;
pub(super) use self::goals::Goal;
use self::goals::{Ending, Goals};
use self::pieces::{Piece, Pieces, Reached};
use self::taut::{Corner, Taut};
use super::legs::{Legs, Walls};
use crate::base::{Axis, Cancellation, Error, NOBODY, Scratch};
use crate::lanes::{Lanes, ROW};
use crate::results::Turn;
use crate::rules::Crossing;
use crate::rules::edge::Edge;
use crate::rules::loudness::Directivity;
use crate::rules::route::Bend;
use crate::rules::sound::{self, Unstated};
use crate::scene::Primitive;

/// A leaf that is hinged on an edge counts as shut within this many radians.
const LEAST_AJAR: f32 = 0.0025;

/// Where a search starts.
pub(super) struct Start<'a> {
    pub position: Vec3,
    pub up: Axis,
    pub by_level: bool,
    pub directivity: Option<Directivity>,
    pub walls: Walls<'a>,
}

/// A route as far as a piece.
#[derive(Clone, Copy, Debug)]
struct Stop {
    corner: Corner,
    /// It slides within the piece.
    bend: Bend,
    /// Where along the edge its legs were tested, and the length of those from the start on.
    along: f32,
    traced: f32,
    /// What the route lets through, and that times the gain of the way in which it sets out.
    transmission: f32,
    share: f32,
    /// Whether it and all before it are at upright edges.
    is_exact: bool,
    /// The stop before it, or `NOBODY`.
    before: u32,
}

#[derive(Debug, Default)]
pub(super) struct Search {
    goals: Goals,
    pieces: Pieces,
    queue: BinaryHeap<Reverse<Reached>>,
    stops: Scratch<Stop>,
    /// The surfaces at a stop.
    near: Scratch<Primitive>,
    crossings: Scratch<(Crossing, f32)>,
    taut: Taut,
}

impl Search {
    #[inline]
    pub fn clear(&mut self) {
        self.goals.clear();
    }

    #[inline(always)]
    pub fn add(&mut self, goal: Goal) {
        self.goals.push(goal);
    }

    pub fn has_goals(&self) -> bool {
        self.goal_count() > 0
    }

    pub fn goal_count(&self) -> usize {
        self.goals.all.len()
    }

    /// A goal's slot, and what its straight line lets through.
    pub fn goal(&self, goal: usize) -> (u32, f32) {
        (self.goals.all[goal].slot, self.goals.all[goal].straight[0])
    }

    pub fn run<L: Lanes>(&mut self, start: &Start, legs: &mut Legs, until: &Cancellation) -> Result<(), Error> {
        self.goals.index(start.by_level);
        self.pieces.gather::<L>(start, &self.goals, until)?;
        self.stops.clear();
        self.queue.clear();
        self.queue.reserve(1024);
        self.go_on::<L>(start, legs, &Front::start(start.position, self.goals.reach), NOBODY);
        let mut kept = 0;
        while let Some(Reverse(reached)) = self.queue.pop().filter(|_| !until.is_cancelled()) {
            if self.pieces.is_wanted(&reached) {
                self.settle::<L>(start, legs, &reached);
            }
            if self.queue.len() > 2 * kept + 256 {
                self.queue.retain(|Reverse(reached)| !self.pieces.is_beaten(reached));
                kept = self.queue.len();
            }
        }
        self.goals.endings.sort_unstable();
        until.check()
    }

    /// The ways to the goals that may beat their straight lines, by goal and then with the most hopeful first.
    pub fn ending(&self, nth: usize) -> Option<Ending> {
        self.goals.endings.get(nth).copied()
    }

    /// The route that ends so: its length, and its legs from the start on.
    pub fn route<L: Lanes>(&mut self, start: &Start, legs: &mut Legs, ending: Ending) -> (f64, &[Turn]) {
        let end = (&self.goals.all[ending.goal as usize], ending.leg());
        self.taut.pull::<L>((start, legs), &self.pieces, (&self.stops, ending.stop), end)
    }

    /// Goes round the edge that a route has reached, if that can be of use.
    fn settle<L: Lanes>(&mut self, start: &Start, legs: &mut Legs, reached: &Reached) {
        let Piece { edge: index, span, along, .. } = self.pieces.get(reached.piece);
        let (edge, side) = (self.pieces.edges[index as usize], usize::from(reached.side));
        let mut bend = Bend::new(&edge, span, along);
        let (mut last, via, transmission, traced) = match self.stops.get(reached.before as usize) {
            Some(stop) => {
                let via = self.pieces.edges[stop.corner.edge as usize].via(stop.along, stop.corner.sides[1].into());
                (stop.bend, via.into(), stop.transmission, stop.traced)
            }
            None => (Bend::start(start.position.as_dvec3()), start.position, 1.0, 0.0),
        };
        let traced = traced + last.point().distance(bend.point()) as f32;
        let [first, second] = last.ends().map(|end| end.as_vec3());
        last.slide_towards(bend.point());
        bend.follow(&last);
        let (transmission, share) = (transmission * reached.leg(), reached.share());
        let mut stop = Stop {
            corner: Corner { edge: index, sides: [reached.side; 2], leg: reached.leg(), round: 1.0 },
            bend,
            along,
            traced,
            transmission,
            share,
            is_exact: edge.is_upright(start.up) && self.stops.get(reached.before as usize).is_none_or(|it| it.is_exact),
            before: reached.before,
        };
        let mut front = Front::at(&edge, span, &stop, ([via, first, second], self.goals.reach));
        if !self.goals.may_gain::<L>(&front) {
            return self.pieces.settle(reached, share, true);
        }

        let Some((round, is_open_ahead)) = self.link::<L>(start, (&edge, along, side)) else { return };
        let is_dead_end = round == 0.0 && !is_open_ahead;
        self.pieces.settle(reached, if is_dead_end { f32::INFINITY } else { share }, round == 1.0);
        // Where a leaf stands between the two vias, what lies on this side of it is served from the first.
        if is_open_ahead {
            self.stops.push(stop);
            self.go_on::<L>(start, legs, &front, self.stops.len() as u32 - 1);
        }
        if round > 0.0 {
            (stop.corner.sides[1], stop.corner.round) = (1 - reached.side, round);
            (stop.transmission, stop.share) = (transmission * round, share * round);
            front.pass_round(edge.via(along, 1 - side).into(), round, self.goals.reach);
            self.stops.push(stop);
            self.go_on::<L>(start, legs, &front, self.stops.len() as u32 - 1);
        }
    }

    /// What the way between an edge's two vias lets through, and whether that is due to a leaf that bends away
    /// behind the edge. None if a via lies on a surface, which would let both of its legs through.
    fn link<L: Lanes>(&mut self, start: &Start, (edge, along, side): (&Edge, f32, usize)) -> Option<(f32, bool)> {
        let (Self { near, crossings, .. }, vias) = (self, [side, 1 - side].map(|side| edge.via(along, side)));
        start.walls.scene.touching::<L>(edge.bounds([along; 2]), vias, near);
        if near.is_empty() {
            return Some((1.0, false));
        }
        let count = if vias[0] == vias[1] { 1 } else { 2 };
        if near.iter().any(|near| vias[..count].iter().any(|&via| near.surface.holds(via, near.edge_tolerance))) {
            return None;
        }
        let mut transmission = |[from, to]: [[f32; 3]; 2]| {
            let crossed = |it: &Primitive| Some((it.crossing(from, to)?, it.transmission.share(Unstated::Silences)));
            crossings.clear();
            crossings.extend(near.iter().filter_map(crossed));
            sound::transmission(crossings)
        };
        let round = if count == 1 { 1.0 } else { transmission(vias) };
        let ahead = edge.at(along) - (edge.face(side) / LEAST_AJAR + edge.normals[side]) * edge.clearance;
        Some((round, round < 1.0 && transmission([vias[0], ahead.into()]) > round))
    }

    /// Traces the legs from a stop that may be of use, and takes in those that get through.
    fn go_on<L: Lanes>(&mut self, start: &Start, legs: &mut Legs, front: &Front, stop: u32) {
        let Self { goals, pieces, queue, stops, taut, .. } = self;
        legs.start(front.via);
        if stop != NOBODY {
            goals.aim::<L>(start, legs, front);
        }
        let first_piece = goals.all.len().div_ceil(ROW);
        pieces.aim::<L>((start.walls, legs), front, (first_piece, goals));
        legs.flush::<L>(start.walls);
        for &(tag, leg) in legs.found.iter() {
            match tag.checked_sub((first_piece * ROW) as u32) {
                None => {
                    let gain = taut.gain((start, &goals.all[tag as usize]), &pieces.edges, (stops, stop));
                    goals.arrive(tag, (front, stop), [leg, gain]);
                }
                Some(piece) => queue.extend(pieces.arrive((start, goals), piece, (front, stop), leg).map(Reverse)),
            }
        }
    }
}
