//! A frame's targets, indexed for the sweep.

use glam::Vec3;

use crate::base::{Aabb, Axis, NOBODY, parallel};
use crate::index::{BlockTree, Cloud, split};
use crate::input::Targets;
use crate::lanes::{ROW, Row, ones};

/// More than the error of a gap between a ray and a spine, as a share of the sizes involved.
pub(super) const BODY_ERROR: f32 = 2e-6;

/// What a block's points have from their targets.
#[derive(Clone, Debug, Default)]
pub(super) struct Traits {
    pub owner: Row<u32>,
    pub category: Row<u32>,
    pub range_factor: Row,
}

/// A block's bodies, with the plan coordinates first and the height last. Lanes without a body hold NaN.
#[derive(Clone, Debug, Default)]
pub(super) struct Capsules {
    pub position: [Row; 3],
    pub spine: [Row; 2],
    /// The radius less and plus the error that the body's own size brings.
    pub inner_radius: Row,
    pub outer_radius: Row,
    pub owner: Row<u32>,
}

#[derive(Debug, Default)]
pub(crate) struct Subjects {
    /// The visibility points.
    pub cloud: Cloud,
    pub(super) points: BlockTree,
    /// For each block of points; empty unless a target or an observer needs them.
    pub(super) traits: Vec<Traits>,
    /// The highest range factor, or 1 if that is more, in each block and under each child of each node. They are
    /// empty without traits.
    pub(super) block_factors: Vec<f32>,
    pub(super) node_factors: Vec<Row>,
    /// How many points each target has; empty unless they were given.
    pub(super) point_counts: Vec<u32>,
    /// How far in plan a point is, at most, from its target's position.
    pub(super) point_spread: f32,
    /// The targets' positions, where they differ from the points.
    body_cloud: Cloud,
    pub(super) bodies: BlockTree,
    pub(super) capsules: Vec<Capsules>,
}

impl Subjects {
    pub fn index(&mut self, targets: &Targets, with_traits: bool, up: Axis) {
        self.cloud.pack(targets.points());
        let blocks = &self.cloud.blocks;
        self.points.fit(blocks.len(), |block| blocks[block].bounds());

        self.traits.resize_with(if with_traits { blocks.len() } else { 0 }, Traits::default);
        parallel::update(&mut self.traits, 4 * ROW, |block, traits| {
            traits.range_factor.fill(0.0);
            for (lane, point) in blocks[block].members() {
                let owner = targets.owner(point);
                traits.owner[lane] = owner;
                traits.category[lane] = targets.category(owner);
                traits.range_factor[lane] = targets.range_factor(owner);
            }
        });
        self.fit_factors();

        self.point_counts.clear();
        if targets.has_points() {
            self.point_counts.resize(targets.len(), 0);
            (0..targets.points().len()).for_each(|point| self.point_counts[targets.owner(point as u32) as usize] += 1);
        }
        if targets.has_bodies() {
            self.index_bodies(targets, up);
        }
    }

    fn fit_factors(&mut self) {
        let Self { traits, points, block_factors, node_factors, .. } = self;
        let highest = |factors: &Row| factors.iter().copied().fold(1.0, f32::max);
        block_factors.resize(traits.len(), 1.0);
        parallel::update(block_factors, ROW, |block, factor| *factor = highest(&traits[block].range_factor));
        node_factors.clear();
        // A node comes after its children.
        for node in points.tree.nodes.iter().filter(|_| !traits.is_empty()) {
            let mut factors = Row::default();
            ones(node.leaves).for_each(|lane| factors[lane] = block_factors[split(node.children[lane]).1]);
            ones(node.inner).for_each(|lane| factors[lane] = highest(&node_factors[split(node.children[lane]).1]));
            node_factors.push(factors);
        }
    }

    fn index_bodies(&mut self, targets: &Targets, up: Axis) {
        let spread = |points: std::ops::Range<usize>| {
            let offset = |point: usize| {
                Vec3::from(self.cloud.positions[point])
                    - Vec3::from(targets.position(targets.owner(point as u32) as usize))
            };
            points.map(|point| upright(up, offset(point)).truncate().length()).fold(0.0, f32::max)
        };
        let given = if targets.has_points() { self.cloud.positions.len() } else { 0 };
        self.point_spread = parallel::reduce(0..given, &spread, &f32::max);

        let blocks = &self.cloud.or_pack(&targets.position, &mut self.body_cloud).blocks;
        self.capsules.resize_with(blocks.len(), Capsules::default);
        parallel::update(&mut self.capsules, 4 * ROW, |block, capsules| {
            capsules.position[0].fill(f32::NAN);
            capsules.owner.fill(NOBODY);
            for (lane, target) in blocks[block].members() {
                let body = targets.body(target);
                let position = upright(up, body.position.into());
                if body.radius > 0.0 {
                    (0..3).for_each(|axis| capsules.position[axis][lane] = position[axis]);
                    [capsules.spine[0][lane], capsules.spine[1][lane]] = body.spine;
                    let error = (body.spine[0].abs() + body.spine[1].abs() + body.radius) * BODY_ERROR;
                    capsules.inner_radius[lane] = (body.radius - error).max(0.0);
                    (capsules.outer_radius[lane], capsules.owner[lane]) = (body.radius + error, target);
                }
            }
        });
        self.bodies.fit(blocks.len(), |block| {
            let Capsules { position, spine, outer_radius: radius, owner, .. } = &self.capsules[block];
            let bodies = (0..ROW).filter(|&lane| owner[lane] != NOBODY).map(|lane| {
                let [x, y, z] = position.each_ref().map(|row| row[lane]);
                let spine = Aabb { min: Vec3::new(x, y, z + spine[0][lane]), max: Vec3::new(x, y, z + spine[1][lane]) };
                spine.grown(Vec3::splat(radius[lane]))
            });
            bodies.reduce(Aabb::union).unwrap_or_else(|| Aabb::around([upright(up, blocks[block].at(0).into())]))
        });
    }
}

/// A vector with its plan coordinates first and its height last.
#[inline(always)]
pub(super) fn upright(up: Axis, vector: Vec3) -> Vec3 {
    let ([x, y], z) = up.split(vector.to_array());
    Vec3::new(x, y, z)
}
