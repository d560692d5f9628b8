//! A batch of segments from one eye, to send down a tree.

use glam::Vec3;

use super::{BATCH, Node, Probe};
use crate::lanes::{Lanes, Vector};

/// Covers the rounding of where a segment enters and leaves a box, as shares of its length.
const SLACK: f32 = 2e-6;

#[derive(Debug)]
pub(crate) struct Segments {
    /// For each axis: the inverse of the offset, its size, and the eye times minus the inverse.
    terms: [[[f32; BATCH]; 3]; 3],
}

impl Default for Segments {
    fn default() -> Self {
        Self { terms: [[[0.0; BATCH]; 3]; 3] }
    }
}

impl Segments {
    /// Sets the segments from `at` on to these offsets from the eye.
    #[inline(always)]
    pub fn set<L: Lanes>(&mut self, at: usize, eye: Vec3, offset: Vector<L>) {
        for (axis, offset) in [offset.x, offset.y, offset.z].into_iter().enumerate() {
            // A finite inverse keeps NaN out of the box test.
            let size = L::splat(1.0) / offset.abs().max(L::splat(1e-20));
            let (inverse, [inverses, sizes, starts]) = (size.xor(offset.sign_bit()), &mut self.terms[axis]);
            inverse.store(&mut inverses[at..]);
            size.store(&mut sizes[at..]);
            (inverse * L::splat(-eye[axis])).store(&mut starts[at..]);
        }
    }
}

impl Probe for Segments {
    #[inline(always)]
    fn meets<L: Lanes>(&self, number: usize, _: usize, node: &Node, at: usize) -> u32 {
        let (mut enter, mut leave) = (L::splat(0.0), L::splat(1.0));
        for (axis, [inverses, sizes, starts]) in self.terms.iter().enumerate() {
            let middle =
                L::load(&node.center[axis][at..]).mul_add(L::splat(inverses[number]), L::splat(starts[number]));
            let (half, size) = (L::load(&node.half[axis][at..]), L::splat(sizes[number]));
            enter = enter.max(half.neg_mul_add(size, middle));
            leave = leave.min(half.mul_add(size, middle));
        }
        L::bits(enter.le(leave + L::splat(SLACK)))
    }
}
