//! The targets of a search whose straight line is muffled, and the strongest route to each so far.

use super::Start;
use super::front::Front;
use crate::base::{Aabb, NOBODY, Scratch};
use crate::hearing::legs::{Legs, screen};
use crate::index::{BlockForest, Partition};
use crate::lanes::{Lanes, ROW, Row, Vector, kernel};
use crate::rules::loudness::{self, Directivity};

/// A route must be stronger than another by this share to beat it, so that none bends at an edge that it only grazes.
pub(super) const BETTER: f32 = 1.0 - 1e-6;

/// Pulling a route taut may make it this much shorter than the search has it.
const SLACK: f32 = 1.02;

#[derive(Clone, Copy, Debug)]
pub(in crate::hearing) struct Goal {
    pub slot: u32,
    pub position: [f32; 3],
    /// Its distance from the start, and the most attenuation at which it hears or is heard.
    pub apart: f32,
    pub reach: f32,
    /// The transmission and the gain of the straight line.
    pub straight: [f32; 2],
    pub frequency: Option<f32>,
    /// Its own, if it is a noise.
    pub directivity: Option<Directivity>,
}

/// Spare lanes have a bound of zero.
#[derive(Clone, Copy, Debug, Default)]
struct GoalRows {
    position: [Row; 3],
    /// The attenuation that a route must be under to be of use.
    bound: Row,
    apart: Row,
    /// Zero for those that have none.
    frequency: Row,
    /// The attenuation of the route whose last leg is being traced, if that is clear.
    pending: Row,
}

#[derive(Debug, Default)]
pub(super) struct Goals {
    pub all: Scratch<Goal>,
    /// For each, its route's last stop or `NOBODY`, and what its last leg lets through.
    pub best: Scratch<(u32, f32)>,
    rows: Scratch<GoalRows>,
    parts: Partition,
    tree: BlockForest,
    /// The greatest bound, and whether any has a frequency.
    pub reach: f32,
    pub has_frequency: bool,
    /// The row in which a stop was last found to be of use.
    hopeful: usize,
}

impl Goals {
    pub fn clear(&mut self) {
        self.all.clear();
    }

    #[inline(always)]
    pub fn push(&mut self, goal: Goal) {
        self.all.push(goal);
    }

    pub fn index(&mut self, by_level: bool) {
        let Self { all, best, rows, parts, tree, .. } = self;
        best.clear();
        best.resize(all.len(), (NOBODY, 0.0));
        rows.resize(all.len().div_ceil(ROW), GoalRows::default());
        let (mut reach, mut has_frequency) = (0.0, false);
        for (rows, goals) in rows.iter_mut().zip(all.chunks(ROW)) {
            (rows.position, rows.bound) = (goals[0].position.map(|at| Row([at; ROW])), Row::default());
            for (lane, goal) in goals.iter().enumerate().take(ROW) {
                let straight =
                    if by_level { goal.apart.max(1.0) } else { goal.apart } / (goal.straight[0] * goal.straight[1]);
                let bound = if straight < goal.reach { straight * BETTER } else { goal.reach * SLACK };
                (0..3).for_each(|axis| rows.position[axis][lane] = goal.position[axis]);
                (rows.bound[lane], rows.apart[lane], rows.frequency[lane]) =
                    (bound, goal.apart, goal.frequency.unwrap_or(0.0));
                (reach, has_frequency) =
                    (if reach < bound { bound } else { reach }, has_frequency | goal.frequency.is_some());
            }
        }
        parts.fill([(0, rows.len())].into_iter());
        tree.fit(parts, |row| crate::index::bounds_of(&rows[row].position));
        (self.reach, self.has_frequency, self.hopeful) = (reach, has_frequency, 0);
    }

    pub fn extent(&self) -> Aabb {
        self.tree.tree(0).extent()
    }

    /// Whether a route by way of a front could be better than any goal's.
    pub fn may_gain<L: Lanes>(&mut self, front: &Front) -> bool {
        kernel!(L, || {
            let share = L::splat(front.share / front.handicap);
            for row in (self.hopeful..self.rows.len()).chain(0..self.hopeful) {
                for at in L::steps(ROW) {
                    let GoalRows { position, bound, .. } = &self.rows[row];
                    if L::bits(front.may_beat(Vector::<L>::load(position, at), L::load(&bound[at..]) * share)) != 0 {
                        self.hopeful = row;
                        return true;
                    }
                }
            }
            false
        })
    }

    /// Adds a leg to each goal whose route it may improve.
    pub fn aim<L: Lanes>(&mut self, start: &Start, legs: &mut Legs, front: &Front) {
        let (rows, has_frequency, tree) = (&mut self.rows, self.has_frequency, &self.tree.tree(0));
        legs.outwards::<L>(tree, &front.beam, &mut |legs, first, leaves| {
            kernel!(L, || {
                let share = L::splat(front.share / front.handicap);
                let hopeful = screen::<L>(
                    first,
                    leaves,
                    #[inline(always)]
                    |row, at| {
                        let point = Vector::<L>::load(&rows[row].position, at);
                        L::bits(front.holds(point) & front.may_beat(point, L::load(&rows[row].bound[at..]) * share))
                    },
                );
                for (row, hopeful) in hopeful {
                    let (rows, mut least, mut lanes) = (&mut rows[row], Row::default(), 0);
                    for at in L::steps(ROW) {
                        let length = front.length(Vector::<L>::load(&rows.position, at));
                        let mut attenuation = if start.by_level { length.max(L::splat(1.0)) } else { length };
                        if has_frequency {
                            let [apart, frequency] = [&rows.apart, &rows.frequency].map(|row| &row[at..]);
                            attenuation =
                                attenuation * loudness::bend_losses(length - L::load(apart), L::load(frequency));
                        }
                        let (attenuation, bound) = (attenuation / L::splat(front.share), L::load(&rows.bound[at..]));
                        attenuation.store(&mut rows.pending[at..]);
                        (attenuation / bound).store(&mut least[at..]);
                        lanes |= L::bits((attenuation * L::splat(front.handicap)).lt(bound)) << at;
                    }
                    legs.push::<L>(start.walls, (&rows.position, &least), (row, tree.region(row)), lanes & hopeful);
                }
            });
        });
    }

    /// Takes in a last leg that lets this much through.
    #[inline]
    pub fn arrive(&mut self, goal: usize, (front, stop): (&Front, u32), leg: f32) {
        let (Goal { position, directivity, .. }, rows) = (&self.all[goal], &mut self.rows[goal / ROW]);
        let gain = directivity.map_or(1.0, |it| it.gain(*position, front.beam.origin.into()));
        let attenuation = rows.pending[goal % ROW] / (leg * gain);
        if attenuation < rows.bound[goal % ROW] {
            (rows.bound[goal % ROW], self.best[goal]) = (attenuation * BETTER, (stop, leg));
        }
    }
}
