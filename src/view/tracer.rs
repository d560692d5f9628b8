//! Finds one observer's spokes from the walls and bodies near it.

use glam::Vec3;

use super::ViewOptions;
use super::blocker::Blocker;
use super::horizon::Horizon;
use super::plane::Plane;
use super::spokes::{Spoke, Spokes};
use crate::base::{Aabb, Axis};
use crate::index::{BlockTree, BoxTree, Cloud, Query, Walk};
use crate::input::{Observer, Targets};
use crate::lanes::{Supported, dispatch};
use crate::scene::Obstacles;

/// The search goes out in rounds, each so many times as far as the last. These two affect only the speed.
const FIRST_REACH: f64 = 4.0;
const GROWTH: f64 = 2.0;

/// The targets' bodies, in a tree.
#[derive(Debug, Default)]
pub(super) struct Bodies {
    cloud: Cloud,
    blocks: BlockTree,
}

impl Bodies {
    pub fn index(&mut self, targets: &Targets, up: Axis) {
        self.cloud.pack(&targets.position);
        let bounds = |target: u32| {
            let body = targets.body(target);
            let spine = body.spine.map(|end| Vec3::from(body.position) + Vec3::from(up.join([0.0; 2], end)));
            Aabb::around(spine).grown(Vec3::splat(body.radius))
        };
        self.blocks.fit(self.cloud.blocks.len(), |block| {
            self.cloud.blocks[block].members().fold(Aabb::EMPTY, |sum, (_, target)| sum.union(bounds(target)))
        });
    }
}

/// What every view of a batch is traced against.
pub(super) struct Surroundings<'a> {
    pub obstacles: [&'a Obstacles; 2],
    pub bodies: Option<(&'a Bodies, &'a Targets<'a>)>,
    pub ticks: &'a [f64],
    pub options: &'a ViewOptions<'a>,
}

/// One thread's scratch.
#[derive(Debug, Default)]
pub(super) struct Tracer {
    horizon: Horizon,
    search: Search,
    blockers: Vec<Blocker>,
    spokes: Vec<Spoke>,
}

impl Tracer {
    /// An observer's spokes from right to left; none if it sees nothing of the plane.
    pub fn trace(&mut self, around: &Surroundings, observer: &Observer, plane: &Plane) -> &[Spoke] {
        self.horizon.spans.clear();
        self.horizon.spans.extend(plane.open_spans().filter(|_| observer.enabled));
        // The horizon is final wherever it is within `settled`, so what lies behind it there is never fetched.
        let mut settled = 0.0;
        while self.search.aim(&self.horizon, plane, settled) {
            self.gather(around, observer, plane, settled);
            self.blockers.iter().for_each(|blocker| self.horizon.block(blocker));
            settled = next_reach(settled);
        }
        self.horizon.tidy();

        self.spokes.clear();
        let (horizon, near) = (&self.horizon.spans, f64::from(plane.cone.near));
        let mut spokes = Spokes { ticks: around.ticks, near, spokes: &mut self.spokes };
        if around.options.exact {
            spokes.at_corners(horizon, around.options.ground.is_some());
        } else {
            plane.open_spans().for_each(|sector| spokes.at_ticks(horizon, &sector));
        }
        if self.spokes.iter().any(|spoke| spoke.inner < spoke.outer) { &self.spokes } else { &[] }
    }

    /// Fetches this round's blockers, nearest first.
    fn gather(&mut self, around: &Surroundings, observer: &Observer, plane: &Plane, settled: f64) {
        let Self { search, blockers, .. } = self;
        blockers.clear();
        for obstacles in around.obstacles {
            let pieces = search.leaves(&obstacles.tree).map(|leaf| &obstacles.pieces[leaf]);
            let pieces = pieces.filter(|piece| piece.layers & observer.mask != 0);
            blockers.extend(pieces.filter_map(|piece| plane.wall(&piece.surface)));
        }
        if let Some((bodies, targets)) = around.bodies {
            let members = search.leaves(&bodies.blocks.tree).flat_map(|block| bodies.cloud.blocks[block].members());
            let others = members.filter(|&(_, target)| target != observer.identity);
            blockers.extend(others.filter_map(|(_, target)| plane.disc(&targets.body(target))));
        }
        blockers.retain(|blocker| blocker.farthest >= settled && blocker.nearest <= next_reach(settled));
        blockers.sort_by(|a, b| a.nearest.total_cmp(&b.nearest));
    }
}

fn next_reach(settled: f64) -> f64 {
    (settled * GROWTH).max(FIRST_REACH)
}

/// A search of the wedges that are still open.
#[derive(Debug, Default)]
struct Search {
    wedges: Vec<Aabb>,
    leaves: Vec<u32>,
    walk: Walk,
}

impl Search {
    /// Aims at where the horizon lies beyond `settled`, and tells whether it does anywhere.
    fn aim(&mut self, horizon: &Horizon, plane: &Plane, settled: f64) -> bool {
        let runs = horizon.spans.chunk_by(|a, b| (a.farthest > settled) == (b.farthest > settled));
        self.wedges.clear();
        self.wedges.extend(runs.filter(|run| run[0].farthest > settled).map(|run| {
            let farthest = run.iter().fold(0.0, |farthest, span| span.farthest.max(farthest));
            plane.wedge_bounds(run[0].from, run[run.len() - 1].to, [settled, farthest.min(next_reach(settled))])
        }));
        !self.wedges.is_empty()
    }

    /// The leaves that reach into any wedge, each once.
    fn leaves(&mut self, tree: &BoxTree) -> impl Iterator<Item = usize> {
        self.leaves.clear();
        for &wedge in &self.wedges {
            let query = Query::near(wedge, 0.0);
            dispatch!(Supported::default(), L => {
                self.leaves.extend_from_slice(tree.overlapping::<L>(&query, &mut self.walk))
            });
        }
        self.leaves.sort_unstable();
        self.leaves.dedup();
        self.leaves.iter().map(|&leaf| leaf as usize)
    }
}
