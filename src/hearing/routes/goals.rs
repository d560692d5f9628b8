//! The targets of a search whose straight line is muffled, and the routes to them that may be the strongest.

use super::Start;
use super::front::Front;
use crate::base::{Aabb, Scratch};
use crate::hearing::legs::{Legs, screen};
use crate::index::{BlockForest, Partition};
use crate::lanes::{Lanes, ROW, Row, Vector, kernel};
use crate::rules::loudness::{self, Directivity};

/// A route must be stronger than another by this share to beat it, so that none bends at an edge that it only grazes.
pub(super) const BETTER: f32 = 1.0 - 1e-6;

/// Pulling a route taut may make it this much shorter than the search has it.
const SLACK: f32 = 1.02;

/// See [`Goal::trusted`]. With a frequency the loss depends on the detour, which is a small part of the length.
const TRUSTED: f32 = 1.01;
const TRUSTED_WITH_FREQUENCY: f64 = 1.0005;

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

impl Goal {
    /// A route to it is taken on trust if one that is known to get through is no more than this many times as long.
    pub fn trusted(&self) -> f64 {
        if self.frequency.is_some() { TRUSTED_WITH_FREQUENCY } else { TRUSTED.into() }
    }
}

/// The last leg of a route. A bend may be hidden where it would slide to, so the most hopeful need not be the best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::hearing) struct Ending {
    pub goal: u32,
    /// The bits of [`Self::least`] and of [`Self::leg`].
    least: u32,
    pub stop: u32,
    leg: u32,
}

impl Ending {
    /// Its attenuation if its bends are free to slide.
    pub fn least(self) -> f64 {
        f32::from_bits(self.least).into()
    }

    /// What it lets through.
    pub fn leg(self) -> f32 {
        f32::from_bits(self.leg)
    }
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
    /// The least and the most attenuation of the route whose last leg is being traced, if that is clear.
    pending: [Row; 2],
}

#[derive(Debug, Default)]
pub(super) struct Goals {
    pub all: Scratch<Goal>,
    pub endings: Scratch<Ending>,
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
        let Self { all, endings, rows, parts, tree, .. } = self;
        endings.clear();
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
                        let (point, bound) = (Vector::<L>::load(&rows.position, at), L::load(&rows.bound[at..]));
                        let length = front.length(point);
                        let mut both = [length, length.max(front.traced_length(point) * L::splat(1.0 / TRUSTED))];
                        for value in &mut both {
                            let mut attenuation = if start.by_level { value.max(L::splat(1.0)) } else { *value };
                            if has_frequency {
                                let [apart, frequency] = [&rows.apart, &rows.frequency].map(|row| &row[at..]);
                                attenuation =
                                    attenuation * loudness::bend_losses(*value - L::load(apart), L::load(frequency));
                            }
                            *value = attenuation / L::splat(front.share);
                        }
                        L::store_rows(both, &mut rows.pending, at);
                        let attenuation = both[0];
                        (attenuation / bound).store(&mut least[at..]);
                        lanes |= L::bits((attenuation * L::splat(front.handicap)).lt(bound)) << at;
                    }
                    legs.push::<L>(start.walls, (&rows.position, &least), (row, tree.region(row)), lanes & hopeful);
                }
            });
        });
    }

    /// Takes in a last leg that lets so much through, and the gain of its route.
    #[inline]
    pub fn arrive(&mut self, goal: u32, (front, stop): (&Front, u32), [leg, gain]: [f32; 2]) {
        let (rows, lane) = (&mut self.rows[goal as usize / ROW], goal as usize % ROW);
        let [least, most] = rows.pending.each_ref().map(|pending| pending[lane] / (leg * gain));
        if least < rows.bound[lane] {
            rows.bound[lane] = rows.bound[lane].min(most * BETTER);
            self.endings.push(Ending { goal, least: (least * front.handicap).to_bits(), stop, leg: leg.to_bits() });
        }
    }
}
