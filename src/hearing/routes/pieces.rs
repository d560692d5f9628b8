//! The pieces of the edges within a search's reach, and the routes that each has.

use std::ops::ControlFlow;

use glam::Vec3;

use super::Start;
use super::front::Front;
use super::goals::{BETTER, Goals};
use crate::base::{Aabb, Cancellation, Error, FAR, NOBODY, Scratch};
use crate::hearing::legs::{Beam, Legs, Walls, screen};
use crate::index::{BlockForest, Partition, Region};
use crate::lanes::{Lanes, ROW, Row, Vector, kernel};
use crate::rules::edge::{self, CLEARANCE, Edge};

/// The most edges within one search's reach. Each may cost a look at all the others.
const MOST_EDGES: usize = 1 << 18;

/// A later route to a piece is kept only if it lets this many times as much through. That bounds their number.
const STRONGER: f32 = 1.03;

/// A route to a piece that is yet to become a stop. The bits of numbers that are not negative sort as the numbers do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Reached {
    key: u32,
    /// It orders equals by their places, since the order of the pieces depends on the scene's history.
    place: u32,
    pub before: u32,
    pub piece: u32,
    /// The face that it gets to.
    pub side: u8,
    values: [u32; 2],
}

impl Reached {
    /// What its last leg lets through.
    pub fn leg(&self) -> f32 {
        f32::from_bits(self.values[0])
    }

    pub fn share(&self) -> f32 {
        f32::from_bits(self.values[1])
    }
}

#[derive(Clone, Copy, Debug, Default)]
struct PieceRows {
    /// A bit for each that a later route may still be of use to.
    open: u32,
    point: [Row; 3],
    normals: [[Row; 3]; 2],
    clearance: Row,
    axis: [Row; 3],
    vias: [[Row; 3]; 2],
    /// For each side, the least key that is queued, or zero once a route is settled. And the share that a route with a
    /// higher key must beat.
    keys: [Row; 2],
    shares: [Row; 2],
    /// Of the route whose last leg is being traced: its least and its likely length, and a bit for each on the second side.
    lengths: [Row; 2],
    sides: u32,
}

/// A step of pieces, as a route from one stop comes to them.
struct Approach<L: Lanes> {
    point: Vector<L>,
    /// A route goes round an edge if it sees only one of its faces.
    goes_round: L::Mask,
    /// The side that it comes to, and what it must beat there.
    is_second: L::Mask,
    key: L,
    share: L,
}

impl PieceRows {
    #[inline(always)]
    fn approach<L: Lanes>(&self, front: &Front, at: usize) -> Approach<L> {
        let (point, Self { normals: [one, other], keys, shares, .. }) = (Vector::<L>::load(&self.point, at), self);
        let back = Vector::splat(front.via) - point;
        let [one, other] = [back.exact_dot(Vector::load(one, at)), back.exact_dot(Vector::load(other, at))];
        let margin = (L::load(&self.clearance[at..]) + L::splat(front.clearance)) * L::splat(3.0)
            + back.abs().sum() * L::splat(Beam::SPREAD);
        let (goes_round, is_second) =
            (one.min(other).le(margin) & (L::splat(0.0) - margin).le(one.max(other)), one.lt(other));
        let key = L::select(is_second, L::load(&keys[1][at..]), L::load(&keys[0][at..]));
        let share = L::select(is_second, L::load(&shares[1][at..]), L::load(&shares[0][at..]));
        Approach { point, goes_round, is_second, key, share }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Piece {
    pub edge: u32,
    pub span: [f32; 2],
    /// Where its legs are tested.
    pub along: f32,
    /// For each side, the greatest share of its stops.
    settled: [f32; 2],
}

#[derive(Debug, Default)]
pub(super) struct Pieces {
    pub edges: Scratch<Edge>,
    all: Scratch<Piece>,
    rows: Scratch<PieceRows>,
    bounds: Scratch<Aabb>,
    parts: Partition,
    tree: BlockForest,
}

impl Pieces {
    pub fn gather<L: Lanes>(&mut self, start: &Start, goals: &Goals, until: &Cancellation) -> Result<(), Error> {
        let Self { edges, all, rows, bounds, parts, tree } = self;
        let (within, mut hull) =
            ((start.position, goals.reach.min(FAR)), goals.extent().union(Aabb::around([start.position])));
        edges.clear();
        let search = start.walls.scene.edges_near::<L>(within, until, |edge| {
            edges.push(*edge);
            if edges.len() <= MOST_EDGES { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        until.check()?;
        if search.is_break() {
            return Err(Error::bad(
                "the reach of routes",
                None,
                goals.reach,
                "short enough to hold at most 262144 edges",
            ));
        }

        // No route leaves the box round all that has an end, so neither need an endless edge.
        if edges.iter().any(Edge::is_endless) {
            hull = edges
                .iter()
                .filter(|edge| !edge.is_endless())
                .fold(hull, |hull, edge| hull.union(edge.bounds(edge.span)));
        }
        all.clear();
        for (edge, index) in edges.iter().zip(0..) {
            let mut span = edge.span;
            if edge.is_endless() {
                let [a, b] = [hull.min - 1.0, hull.max + 1.0].map(|corner| (corner - edge.origin).dot(edge.axis));
                span = [span[0].max(a.min(b).min(span[1] - 1.0)), span[1].min(a.max(b).max(span[0] + 1.0))];
            }
            edge.pieces(span, within, &mut |span| {
                all.push(Piece {
                    edge: index,
                    span,
                    along: edge.spot(span, start.position, start.up),
                    settled: [0.0; 2],
                })
            });
        }

        rows.resize(all.len().div_ceil(ROW), PieceRows::default());
        bounds.clear();
        for (rows, pieces) in rows.iter_mut().zip(all.chunks(ROW)) {
            (rows.open, rows.keys, rows.shares) =
                ((1 << pieces.len()) - 1, [Row([f32::INFINITY; ROW]); 2], Default::default());
            let (mut around, mut clearance) = (Aabb::EMPTY, 0.0);
            for (lane, piece) in pieces.iter().enumerate().take(ROW) {
                let edge = &edges[piece.edge as usize];
                let set = |rows: &mut [Row; 3], vector: Vec3| (0..3).for_each(|axis| rows[axis][lane] = vector[axis]);
                let point = edge.at(piece.along);
                set(&mut rows.point, point);
                set(&mut rows.axis, edge.axis);
                for side in 0..2 {
                    set(&mut rows.normals[side], edge.normals[side]);
                    set(&mut rows.vias[side], point + edge.offsets[side]);
                }
                (rows.clearance[lane], around) = (edge.clearance, around.union(Aabb::around([point])));
                clearance = edge.clearance.max(clearance);
            }
            bounds.push(around.grown(Vec3::splat(3.0 * clearance)));
        }
        parts.fill((!rows.is_empty()).then_some((0, rows.len())).into_iter());
        tree.fit(parts, |row| bounds[row]);
        Ok(())
    }

    pub fn get(&self, piece: u32) -> Piece {
        self.all[piece as usize]
    }

    /// Calls `found` at least once with each edge that passes through a box, in a search that starts at a point.
    pub fn edges_at<L: Lanes>(&self, (around, start): (Aabb, Vec3), mut found: impl FnMut(u32)) {
        let farthest = (around.min - start).abs().max((around.max - start).abs()).length();
        let around = around.grown(Vec3::splat(edge::piece_length(farthest)));
        let _ = self.tree.tree(0).bvh.overlapping::<L>(None, Region::from(around).into(), |row| {
            for (lane, piece) in self.all[row * ROW..].iter().enumerate().take(ROW) {
                if around.meets(Aabb::around([self.rows[row].point.each_ref().map(|axis| axis[lane])])) {
                    found(piece.edge);
                }
            }
            ControlFlow::Continue(())
        });
    }

    pub fn is_wanted(&self, reached: &Reached) -> bool {
        reached.share() > self.all[reached.piece as usize].settled[usize::from(reached.side)] * STRONGER
    }

    /// Whether a route that is queued has since been beaten by one that lets as much through.
    pub fn is_beaten(&self, reached: &Reached) -> bool {
        let (rows, lane, side) =
            (&self.rows[reached.piece as usize / ROW], reached.piece as usize % ROW, usize::from(reached.side));
        rows.keys[side][lane] < f32::from_bits(reached.key) * BETTER && reached.share() <= rows.shares[side][lane]
    }

    /// Notes that a route is a stop with this share. Where the way round is clear, it also leaves nothing for those from the other side.
    pub fn settle(&mut self, reached: &Reached, share: f32, is_clear: bool) {
        let (piece, own) = (reached.piece as usize, usize::from(reached.side));
        for side in (0..2).filter(|&side| side == own || is_clear) {
            let (settled, rows) = (&mut self.all[piece].settled[side], &mut self.rows[piece / ROW]);
            *settled = settled.max(share);
            (rows.keys[side][piece % ROW], rows.shares[side][piece % ROW]) = (0.0, *settled * STRONGER);
        }
        let is_closed = self.all[piece].settled.iter().all(|share| share * STRONGER > 1.0);
        self.rows[piece / ROW].open &= !(u32::from(is_closed) << (piece % ROW));
    }

    /// Adds a leg to each piece that a route would go round, and that has none as good. Their rows count from `first`.
    pub fn aim<L: Lanes>(&mut self, (walls, legs): (Walls, &mut Legs), front: &Front, (first, goals): (usize, &Goals)) {
        let (rows, tree) = (&mut self.rows, &self.tree.tree(0));
        let per_length = front.handicap / if goals.has_frequency { 1.0 } else { front.share };
        let per_reach = 1.0 / (goals.reach * front.share);
        legs.outwards::<L>(tree, &front.beam, &mut |legs, leaf, leaves| {
            kernel!(L, || {
                let hopeful = screen::<L>(
                    leaf,
                    leaves,
                    #[inline(always)]
                    |row, at| {
                        let rows = &rows[row];
                        let Approach { point, goes_round, key, share, .. } = rows.approach::<L>(front, at);
                        let longest = L::splat(goals.reach * front.share);
                        let longest = L::select(
                            share.lt(L::splat(front.share)),
                            longest,
                            longest.min(key * L::splat(1.0 / per_length)),
                        );
                        L::bits(goes_round & front.holds(point) & front.may_beat(point, longest)) & rows.open >> at
                    },
                );
                for (row, hopeful) in hopeful {
                    let (rows, mut vias, mut least, mut lanes) =
                        (&mut rows[row], [Row::default(); 3], Row::default(), 0);
                    rows.sides = 0;
                    for at in L::steps(ROW) {
                        let Approach { point, is_second, key, share, .. } = rows.approach::<L>(front, at);
                        // An edge in line with the front's own is no bend.
                        let (offset, axis) = (Vector::splat(front.beam.origin) - point, Vector::load(&rows.axis, at));
                        let across = offset - axis.scale(offset.exact_dot(axis));
                        let (touch, length) =
                            (L::load(&rows.clearance[at..]) * L::splat(1.0 / CLEARANCE), front.length(point));
                        let likely = front.likely_length(point, length);
                        let is_nearer = (likely * L::splat(per_length)).lt(key);
                        let [in_reach, stronger] = [length * L::splat(per_reach), share * L::splat(1.0 / front.share)];
                        let needed = L::select(is_nearer, in_reach, in_reach.max(stronger));
                        lanes |= L::bits((touch * touch).lt(across.exact_dot(across)) & needed.lt(L::splat(1.0))) << at;

                        let [one, other] = [Vector::<L>::load(&rows.vias[0], at), Vector::load(&rows.vias[1], at)];
                        let Vector { x, y, z } = Vector::select(is_second, other, one);
                        L::store_rows([x, y, z], &mut vias, at);
                        needed.store(&mut least[at..]);
                        L::store_rows([length, likely], &mut rows.lengths, at);
                        rows.sides |= L::bits(is_second) << at;
                    }
                    legs.push::<L>(walls, (&vias, &least), (first + row, tree.region(row)), lanes & hopeful);
                }
            });
        });
    }

    /// The route whose last leg lets this much through, if the piece has none as good.
    #[inline]
    pub fn arrive(
        &mut self,
        (start, goals): (&Start, &Goals),
        piece: u32,
        (front, before): (&Front, u32),
        leg: f32,
    ) -> Option<Reached> {
        let (rows, lane) = (&mut self.rows[piece as usize / ROW], piece as usize % ROW);
        let ([length, likely], side) =
            (rows.lengths.each_ref().map(|row| row[lane]), (rows.sides >> lane & 1) as usize);
        let via = [0, 1, 2].map(|axis| rows.vias[side][axis][lane]);
        let gain = start.directivity.filter(|_| before == NOBODY).map_or(1.0, |it| it.gain(start.position.into(), via));
        let share = front.share * leg * gain;
        // The loss at a bend grows with the length, so then a shorter route is never beaten by a longer.
        let key = if goals.has_frequency { likely } else { likely / share };
        if length >= goals.reach * share {
            return None;
        } else if key < rows.keys[side][lane] {
            (rows.keys[side][lane], rows.shares[side][lane]) = (key * BETTER, share * STRONGER);
        } else if share <= rows.shares[side][lane] {
            return None;
        }
        // Nothing beats a clear straight line.
        let is_closed =
            before == NOBODY && share == 1.0 && rows.vias[0].iter().zip(&rows.vias[1]).all(|(a, b)| a[lane] == b[lane]);
        rows.open &= !(u32::from(is_closed) << lane);
        let place =
            via.iter().fold(0_u32, |mixed, at| (mixed ^ at.to_bits()).wrapping_mul(0x9E37_79B1).rotate_left(15));
        Some(Reached {
            key: key.to_bits(),
            place,
            before,
            piece,
            side: side as u8,
            values: [leg, share].map(f32::to_bits),
        })
    }
}
