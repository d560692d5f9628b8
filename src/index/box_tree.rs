//! A tree whose nodes hold a row of boxes, tested in lanes.

use glam::Vec3;

use crate::base::{Aabb, Scratch};
use crate::lanes::{Lanes, ROW, Row, Vector, make_room};

/// A child's index is stored this far up, which leaves the low bits for the ray that visits it.
pub(crate) const CHILD_SHIFT: u32 = 6;

/// The most probes in a walk: their numbers must fit under a child's index.
pub(crate) const BATCH: usize = 1 << CHILD_SHIFT;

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
pub(crate) struct Node {
    pub center: [Row; 3],
    pub half: [Row; 3],
    /// Indices of nodes or leaves, shifted by [`CHILD_SHIFT`].
    pub children: Row<u32>,
    /// A bit for each child that is a node, and one for each that is a leaf.
    pub inner: u32,
    pub leaves: u32,
}

impl Node {
    #[inline]
    pub fn set(&mut self, lane: usize, bounds: Aabb, child: usize, is_leaf: bool) {
        // A ray's box test rounds by as much as the coordinates do, and no ray is quite parallel to an axis.
        let (center, half) = bounds.grown(Vec3::splat(1e-12)).centered();
        for axis in 0..3 {
            self.center[axis][lane] = center[axis];
            self.half[axis][lane] = half[axis];
        }
        self.children[lane] = (child as u32) << CHILD_SHIFT;
        *if is_leaf { &mut self.leaves } else { &mut self.inner } |= 1 << lane;
    }
}

/// What a leaf's index means is up to the tree's owner.
#[derive(Clone, Debug, Default)]
pub(crate) struct BoxTree {
    pub nodes: Vec<Node>,
    /// The nodes that a walk starts from: the root, or every node of a flat list.
    pub roots: std::ops::Range<u32>,
}

/// Scratch for a walk down a tree.
#[derive(Debug, Default)]
pub(crate) struct Walk {
    levels: [Scratch<u32>; 2],
    leaves: Scratch<u32>,
    /// For each entry of a level, a bit for each box that it meets.
    met: Scratch<u16>,
}

/// What walks down a tree: a box, or one of a batch of rays.
pub(crate) trait Probe {
    /// A bit for each box from `at` on, of the node with this index, that probe `number` meets.
    fn meets<L: Lanes>(&self, number: usize, index: usize, node: &Node, at: usize) -> u32;
}

impl Query {
    /// A bit for each of a node's boxes from `at` on that overlaps this one, once it is widened by that lane's margin.
    #[inline(always)]
    pub fn overlaps<L: Lanes>(&self, node: &Node, at: usize, margin: Option<L>) -> u32 {
        let apart = (Vector::<L>::load(&node.center, at) - Vector::splat(self.center)).abs();
        let mut reach = Vector::<L>::load(&node.half, at) + Vector::splat(self.half);
        if let Some(margin) = margin {
            reach = reach + Vector { x: margin, y: margin, z: margin };
        }
        L::bits(apart.x.le(reach.x) & apart.y.le(reach.y) & apart.z.le(reach.z))
    }
}

impl Probe for Query {
    #[inline(always)]
    fn meets<L: Lanes>(&self, _: usize, _: usize, node: &Node, at: usize) -> u32 {
        self.overlaps::<L>(node, at, None)
    }
}

/// The probe's number and the child's index in an entry of a walk.
#[inline(always)]
pub(crate) fn split(entry: u32) -> (usize, usize) {
    (entry as usize % (1 << CHILD_SHIFT), (entry >> CHILD_SHIFT) as usize)
}

impl BoxTree {
    /// Makes the last node the root.
    pub fn root_at_end(&mut self) {
        self.roots = self.nodes.len().saturating_sub(1) as u32..self.nodes.len() as u32;
    }

    /// Sends `count` probes down the tree, and returns an [entry](split) for each leaf that each meets, with a row of
    /// zeros after them. Gives up once more than `most` nodes or leaves are in hand.
    ///
    /// It goes a level at a time and packs the children that are met into queues, so it has no branch on them to
    /// mispredict, and no limit on depth.
    #[inline(always)]
    pub fn walk<'a, L: Lanes>(
        &self,
        probe: &impl Probe,
        count: usize,
        most: usize,
        walk: &'a mut Walk,
    ) -> Option<(&'a mut [u32], usize)> {
        let Walk { levels: [level, next], leaves, met } = walk;
        let (mut level, mut next, nodes) = (level, next, &self.nodes[..]);
        let (mut len, mut found) = (0, 0);
        make_room(level, self.roots.len() * BATCH);
        for root in self.roots.clone() {
            for at in L::steps(count) {
                let entries = L::count_from(at).xor(L::splat_int(root << CHILD_SHIFT));
                entries.store(bytemuck::cast_slice_mut(&mut level[len + at..]));
            }
            len += count;
        }
        while len > 0 {
            make_room(met, len);
            make_room(next, len * ROW);
            make_room(leaves, found + len * ROW);
            let (entries, met, queue, leaves) = (&level[..len], &mut met[..len], &mut next[..], &mut leaves[..]);
            // Testing and packing are loops of their own: the processor overlaps more rounds of a short loop.
            for (&entry, met) in entries.iter().zip(&mut *met) {
                let ((number, index), mut bits) = (split(entry), 0);
                for at in L::steps(ROW) {
                    bits |= probe.meets::<L>(number, index, &nodes[index], at) << at;
                }
                *met = bits as u16;
            }
            len = 0;
            for (&entry, &mut met) in entries.iter().zip(met) {
                let (number, index) = split(entry);
                let node = &nodes[index];
                let (inner, outer) = (u32::from(met) & node.inner, u32::from(met) & node.leaves);
                for at in L::steps(ROW) {
                    let children = L::load_ints(&node.children[at..]).xor(L::splat_int(number as u32));
                    len += children.append_ints(inner >> at & L::filled(ROW), &mut queue[len..len + L::WIDTH]);
                    found += children.append_ints(outer >> at & L::filled(ROW), &mut leaves[found..found + L::WIDTH]);
                }
            }
            if len + found > most {
                return None;
            }
            (level, next) = (next, level);
        }
        make_room(leaves, found);
        leaves[found..found + ROW].fill(0);
        Some((leaves, found))
    }

    /// The leaves that overlap the query, level by level.
    #[inline(always)]
    pub fn overlapping<'a, L: Lanes>(&self, query: &impl Probe, walk: &'a mut Walk) -> &'a [u32] {
        let (leaves, len) = self.walk::<L>(query, 1, usize::MAX, walk).unwrap_or_default();
        leaves[..len].iter_mut().for_each(|leaf| *leaf >>= CHILD_SHIFT);
        &leaves[..len]
    }
}
