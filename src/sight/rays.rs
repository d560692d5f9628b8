//! One observer's sight lines, as they pass from stage to stage.

use bytemuck::{cast_slice, cast_slice_mut};
use glam::Vec3;
use wide::f32x16;

use crate::base::Scratch;
use crate::index::Segments;
use crate::lanes::{Lanes, ROW, Vector};

/// A ray whose depth is above this is surely blocked, and below its negative surely clear.
pub(super) const DOUBT: f32 = 1.0;

/// The depth of a ray that nothing has come near, and of one that is known to be blocked.
pub(super) const CLEAR: f32 = f32::MIN;
pub(super) const BLOCKED: f32 = f32::MAX;

#[derive(Debug, Default)]
pub(super) struct Rays {
    pub len: usize,
    /// See [`Columns`]. They are held in a type that starts them on a cache line.
    points: Scratch<f32x16>,
    pub offsets: [Scratch<f32x16>; 3],
    depths: Scratch<f32x16>,
}

/// The columns of [`Rays`], cut to one length so that a loop over them checks its bounds once.
pub(super) struct Columns<'a> {
    /// The visibility point that each leads to, by its index and by its offset from the eye.
    pub points: &'a mut [u32],
    pub offsets: [&'a mut [f32]; 3],
    /// How deep in the deepest shadow each has been found so far, in units of the rounding error.
    pub depths: &'a mut [f32],
}

impl Columns<'_> {
    #[inline(always)]
    pub fn load<L: Lanes>(&self, at: usize) -> Vector<L> {
        let ([x, y, z], end) = (&self.offsets, at + L::WIDTH);
        Vector { x: L::load(&x[at..end]), y: L::load(&y[at..end]), z: L::load(&z[at..end]) }
    }

    #[inline(always)]
    pub fn offset(&self, ray: usize) -> Vec3 {
        Vec3::new(self.offsets[0][ray], self.offsets[1][ray], self.offsets[2][ray])
    }

    /// Packs the offsets whose bit is set into the places from `at` on.
    #[inline(always)]
    pub fn pack_offsets<L: Lanes>(&mut self, at: usize, offset: Vector<L>, bits: u32) {
        let ([x, y, z], end) = (&mut self.offsets, at + L::WIDTH);
        offset.x.pack(bits, &mut x[at..end]);
        offset.y.pack(bits, &mut y[at..end]);
        offset.z.pack(bits, &mut z[at..end]);
    }
}

/// The box round an observer's rays, relative to its eye.
pub(super) struct Span {
    pub center: Vec3,
    pub half: Vec3,
    pub longest: f32,
}

impl Rays {
    #[inline(always)]
    pub fn make_room(&mut self, len: usize) {
        if self.points.len() * ROW < len + 2 * ROW {
            for column in self.offsets.iter_mut().chain([&mut self.points, &mut self.depths]) {
                column.resize(2 * len / ROW + ROW, f32x16::ZERO);
            }
        }
    }

    /// The visibility points that the rays lead to.
    #[inline(always)]
    pub fn points(&self) -> &[u32] {
        &cast_slice(&self.points)[..self.len]
    }

    /// The columns for `len` rays and a row more.
    #[inline(always)]
    pub fn columns(&mut self, len: usize) -> Columns<'_> {
        #[inline(always)]
        fn cut<T: bytemuck::Pod>(column: &mut [f32x16], len: usize) -> &mut [T] {
            &mut cast_slice_mut(column)[..len + ROW]
        }
        let [x, y, z] = &mut self.offsets;
        let offsets = [cut(x, len), cut(y, len), cut(z, len)];
        Columns { points: cut(&mut self.points, len), offsets, depths: cut(&mut self.depths, len) }
    }

    /// Readies the rays for the stages that may block them, and measures them.
    #[inline(always)]
    pub fn begin<L: Lanes>(&mut self) -> Span {
        let (len, zero) = (self.len, L::splat(0.0));
        let mut rays = self.columns(len);
        // The lanes past the last ray hold junk: make it rays of no length.
        rays.offsets.iter_mut().for_each(|offsets| offsets[len..].fill(0.0));
        let (mut min, mut max, mut longest) = (Vector::<L>::splat(Vec3::ZERO), Vector::splat(Vec3::ZERO), zero);
        for at in L::steps(len) {
            let offset = rays.load::<L>(at);
            (min, max, longest) = (min.min(offset), max.max(offset), longest.max(offset.dot(offset)));
            L::splat(CLEAR).store(&mut rays.depths[at..]);
        }
        let min = Vec3::new(min.x.lowest(), min.y.lowest(), min.z.lowest());
        let max = Vec3::new(max.x.highest(), max.y.highest(), max.z.highest());
        Span { center: (min + max) * 0.5, half: (max - min) * 0.5, longest: longest.highest().sqrt() }
    }

    /// Makes a batch of segments of `count` rays from `first` on.
    #[inline(always)]
    pub fn aim<L: Lanes>(&mut self, first: usize, count: usize, eye: Vec3, segments: &mut Segments) {
        let rays = self.columns(first + count);
        for at in L::steps(count) {
            segments.set::<L>(at, eye, rays.load(first + at));
        }
    }

    /// Drops the surely blocked rays, keeping the order. Says whether any that is left is in doubt.
    #[inline(always)]
    pub fn drop_blocked<L: Lanes>(&mut self) -> bool {
        let (count, mut len, mut doubts) = (self.len, 0, 0);
        let mut rays = self.columns(count);
        for at in L::steps(count) {
            let (depth, offset) = (L::load(&rays.depths[at..]), rays.load::<L>(at));
            let kept = L::bits(depth.le(L::splat(DOUBT))) & L::filled(count - at);
            doubts |= kept & L::bits(L::splat(-DOUBT).le(depth));
            depth.pack(kept, &mut rays.depths[len..]);
            rays.pack_offsets(len, offset, kept);
            len += L::load_ints(&rays.points[at..]).append_ints(kept, &mut rays.points[len..]);
        }
        self.len = len;
        doubts != 0
    }
}
