//! Sends a batch of rays from one eye down a tree, each against a whole row of boxes at a time.

use glam::Vec3;

use crate::index::{BoxTree, CHILD_SHIFT, Walk};
use crate::lanes::{Lanes, ROW, Vector, make_room};

/// The most rays in a batch: their numbers must fit under a child's index.
pub(crate) const MOST_RAYS: usize = 1 << CHILD_SHIFT;

/// Covers the rounding of where a segment enters and leaves a box, as shares of its length.
const SLACK: f32 = 2e-6;

/// A segment from the eye, as the box test wants it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Ray {
    inverse: Vec3,
}

impl Ray {
    #[inline(always)]
    pub fn new(offset: Vec3) -> Self {
        // A finite inverse keeps NaN out of the box test.
        Self { inverse: offset.abs().max(Vec3::splat(1e-20)).copysign(offset).recip() }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Stream(Walk);

impl Stream {
    /// Each ray and leaf whose box it meets.
    #[inline(always)]
    pub fn leaves_met<L: Lanes>(
        &mut self,
        tree: &BoxTree,
        eye: Vec3,
        rays: &[Ray],
    ) -> impl Iterator<Item = (usize, usize)> + use<'_, L> {
        let split = |entry: u32| (entry as usize % MOST_RAYS, (entry >> CHILD_SHIFT) as usize);
        let walk = &mut self.0;
        let (mut visited, mut nodes, mut leaves) = (0, 0, 0);
        if let Some(root) = tree.root() {
            nodes = rays.len();
            make_room(&mut walk.nodes, nodes);
            walk.nodes[..nodes].iter_mut().zip(0..).for_each(|(entry, ray)| *entry = root | ray);
        }
        let eye = Vector::<L>::splat(eye);
        while visited < nodes {
            let (ray, node) = split(walk.nodes[visited]);
            let (inverse, node) = (Vector::<L>::splat(rays[ray].inverse), &tree.nodes[node]);
            visited += 1;
            make_room(&mut walk.nodes, nodes + ROW);
            make_room(&mut walk.leaves, leaves + ROW);
            for at in L::steps(ROW) {
                let middle = (Vector::load(&node.boxes.center, at) - eye) * inverse;
                let spread = Vector::load(&node.boxes.half, at) * inverse.abs();
                let (near, far) = (middle - spread, middle + spread);
                let enter = near.x.max(near.y).max(near.z.max(L::splat(0.0)));
                let leave = far.x.min(far.y).min(far.z.min(L::splat(1.0)));
                let hits = L::bits(enter.le(leave + L::splat(SLACK)));
                let children = L::load_ints(&node.children[at..]).xor(L::splat_int(ray as u32));
                nodes += children.append_ints(hits & node.inner >> at, &mut walk.nodes[nodes..]);
                leaves += children.append_ints(hits & node.leaves >> at, &mut walk.leaves[leaves..]);
            }
        }
        walk.leaves[..leaves].iter().copied().map(split)
    }
}
