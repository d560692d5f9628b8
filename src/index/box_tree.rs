//! A tree whose nodes hold a row of boxes, tested in lanes.

use glam::Vec3;

use crate::base::Aabb;
use crate::lanes::{Lanes, ROW, Row, Vector, make_room};

/// A child's index is stored this far up, which leaves the low bits for the ray that visits it.
pub(crate) const CHILD_SHIFT: u32 = 8;

/// A box to search in, rounded outwards.
#[derive(Clone, Copy)]
pub(crate) struct Query {
    center: Vec3,
    half: Vec3,
}

impl Query {
    /// The box of this half size round `center`, which may itself be rounded. The size may be infinite.
    #[inline]
    pub fn new(center: Vec3, half: Vec3) -> Self {
        Self { center, half: half + (half + center.abs()) * 1e-6 }
    }

    /// Everything within `reach` of a box.
    #[inline]
    pub fn near(bounds: Aabb, reach: f32) -> Self {
        let (center, half) = bounds.centered();
        Self::new(center, half + reach)
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Boxes {
    pub center: [Row; 3],
    pub half: [Row; 3],
}

impl Boxes {
    #[inline]
    pub fn set(&mut self, lane: usize, bounds: Aabb) {
        let (center, half) = bounds.centered();
        for axis in 0..3 {
            self.center[axis][lane] = center[axis];
            self.half[axis][lane] = half[axis];
        }
    }

    /// A bit for each of the boxes from `at` on that overlaps the query.
    #[inline(always)]
    pub fn overlap<L: Lanes>(&self, at: usize, query: &Query) -> u32 {
        let apart = (Vector::<L>::load(&self.center, at) - Vector::splat(query.center)).abs();
        let reach = Vector::<L>::load(&self.half, at) + Vector::splat(query.half);
        L::bits(apart.x.le(reach.x) & apart.y.le(reach.y) & apart.z.le(reach.z))
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Node {
    pub boxes: Boxes,
    /// Indices of nodes or leaves, shifted by [`CHILD_SHIFT`].
    pub children: Row<u32>,
    /// A bit for each child that is a node, and one for each that is a leaf.
    pub inner: u32,
    pub leaves: u32,
}

impl Node {
    #[inline]
    pub fn set(&mut self, lane: usize, bounds: Aabb, child: usize, is_leaf: bool) {
        self.boxes.set(lane, bounds);
        self.children[lane] = (child as u32) << CHILD_SHIFT;
        *if is_leaf { &mut self.leaves } else { &mut self.inner } |= 1 << lane;
    }
}

/// The root is the last node. What a leaf's index means is up to the tree's owner.
#[derive(Clone, Debug, Default)]
pub(crate) struct BoxTree {
    pub nodes: Vec<Node>,
}

/// Scratch for a breadth-first walk. Children are packed into queues, so the walk has no branch to mispredict and no
/// limit on depth.
#[derive(Debug, Default)]
pub(crate) struct Walk {
    pub nodes: Vec<u32>,
    pub leaves: Vec<u32>,
}

impl BoxTree {
    /// The root, as a child entry.
    #[inline]
    pub fn root(&self) -> Option<u32> {
        self.nodes.len().checked_sub(1).map(|root| (root as u32) << CHILD_SHIFT)
    }

    /// The leaves that overlap the query, level by level; none if more than `most` nodes and leaves do.
    #[inline(always)]
    pub fn overlapping_at_most<'a, L: Lanes>(
        &self,
        query: &Query,
        most: usize,
        walk: &'a mut Walk,
    ) -> Option<&'a [u32]> {
        let Some(root) = self.root() else { return Some(&[]) };
        make_room(&mut walk.nodes, 1);
        walk.nodes[0] = root;
        let (mut visited, mut nodes, mut leaves) = (0, 1, 0);
        while visited < nodes {
            let node = &self.nodes[(walk.nodes[visited] >> CHILD_SHIFT) as usize];
            visited += 1;
            make_room(&mut walk.nodes, nodes + ROW);
            make_room(&mut walk.leaves, leaves + ROW);
            for at in L::steps(ROW) {
                let (hits, children) = (node.boxes.overlap::<L>(at, query), L::load_ints(&node.children[at..]));
                nodes += children.append_ints(hits & node.inner >> at, &mut walk.nodes[nodes..]);
                leaves += children.append_ints(hits & node.leaves >> at, &mut walk.leaves[leaves..]);
            }
            if nodes + leaves > most {
                return None;
            }
        }
        walk.leaves[..leaves].iter_mut().for_each(|leaf| *leaf >>= CHILD_SHIFT);
        Some(&walk.leaves[..leaves])
    }

    /// The leaves that overlap the query, level by level.
    #[inline(always)]
    pub fn overlapping<'a, L: Lanes>(&self, query: &Query, walk: &'a mut Walk) -> &'a [u32] {
        self.overlapping_at_most::<L>(query, usize::MAX, walk).unwrap_or_default()
    }
}
