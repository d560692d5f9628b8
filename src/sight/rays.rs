//! One observer's sight lines, as they pass from stage to stage.

use bytemuck::{cast_slice, cast_slice_mut};
use glam::Vec3;
use wide::f32x16;

use crate::base::Scratch;
use crate::index::Segments;
use crate::lanes::{Lanes, ROW, Vector};

/// For a row of lanes, a bit for each that may pass a test, and one for each that surely does.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Marks {
    pub maybe: u16,
    pub surely: u16,
}

impl Marks {
    /// Marks lanes from `at` on.
    #[inline(always)]
    pub fn add(&mut self, at: usize, maybe: u32, surely: u32) {
        self.maybe |= (maybe << at) as u16;
        self.surely |= (surely << at) as u16;
    }

    #[inline(always)]
    pub fn doubts(self) -> u16 {
        self.maybe & !self.surely
    }
}

#[derive(Debug, Default)]
pub(super) struct Rays {
    pub len: usize,
    /// See [`Columns`]. They are held in a type that starts them on a cache line.
    points: Scratch<f32x16>,
    pub offsets: [Scratch<f32x16>; 3],
    blocked: Scratch<Marks>,
}

/// The columns of [`Rays`], cut to one length so that a loop over them checks its bounds once.
pub(super) struct Columns<'a> {
    /// The visibility point that each leads to, by its index and by its offset from the eye.
    pub points: &'a mut [u32],
    pub offsets: [&'a mut [f32]; 3],
    /// Which of each row of rays have been found blocked.
    pub blocked: &'a mut [Marks],
}

impl Columns<'_> {
    #[inline(always)]
    pub fn load<L: Lanes>(&self, at: usize) -> Vector<L> {
        let ([x, y, z], end) = (&self.offsets, at + L::WIDTH);
        Vector { x: L::load(&x[at..end]), y: L::load(&y[at..end]), z: L::load(&z[at..end]) }
    }

    /// Packs the offsets whose bit is set into the places from `at` on.
    #[inline(always)]
    pub fn pack_offsets<L: Lanes>(&mut self, at: usize, offset: Vector<L>, bits: u32) {
        let ([x, y, z], end) = (&mut self.offsets, at + L::WIDTH);
        offset.x.pack(bits, &mut x[at..end]);
        offset.y.pack(bits, &mut y[at..end]);
        offset.z.pack(bits, &mut z[at..end]);
    }

    /// Marks `count` rays from `first` on, which starts a row, with a bit each.
    #[inline(always)]
    pub fn mark_batch(&mut self, first: usize, count: usize, maybe: u64, surely: u64) {
        for (row, marks) in self.blocked[first / ROW..][..count.div_ceil(ROW)].iter_mut().enumerate() {
            marks.add(0, (maybe >> (row * ROW)) as u32, (surely >> (row * ROW)) as u32);
        }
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
            let rows = 2 * len / ROW + ROW;
            self.offsets.iter_mut().chain([&mut self.points]).for_each(|column| column.resize(rows, f32x16::ZERO));
            self.blocked.resize(rows, Marks::default());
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
        Columns { points: cut(&mut self.points, len), offsets, blocked: &mut self.blocked }
    }

    /// Readies the rays for a stage that may block them.
    #[inline(always)]
    pub fn prepare(&mut self) {
        let len = self.len;
        let mut rays = self.columns(len);
        rays.blocked[..len.div_ceil(ROW)].fill(Marks::default());
        // The lanes past the last ray hold junk: make them copies of the last, which widens no bound.
        for offsets in &mut rays.offsets {
            let last = offsets[len - 1];
            offsets[len..].fill(last);
        }
    }

    /// Measures rays that are [prepared](Self::prepare).
    #[inline(always)]
    pub fn measure<L: Lanes>(&mut self) -> Span {
        let (len, zero) = (self.len, L::splat(0.0));
        let rays = self.columns(len);
        let (mut min, mut max, mut longest) = (Vector::<L>::splat(Vec3::ZERO), Vector::splat(Vec3::ZERO), zero);
        for at in L::steps(len) {
            let offset = rays.load::<L>(at);
            (min, max, longest) = (min.min(offset), max.max(offset), longest.max(offset.dot(offset)));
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

    /// Drops the surely blocked rays, keeping the order, and clears every mark. The offsets are kept only if asked.
    #[inline(always)]
    pub fn drop_blocked<L: Lanes>(&mut self, with_offsets: bool) {
        let (count, mut len) = (self.len, 0);
        let mut rays = self.columns(count);
        for row in 0..count.div_ceil(ROW) {
            let clear = u32::from(!std::mem::take(&mut rays.blocked[row]).surely);
            for at in L::steps(ROW) {
                let (kept, at) = (clear >> at & L::filled(count.saturating_sub(row * ROW + at)), row * ROW + at);
                if with_offsets {
                    rays.pack_offsets(len, rays.load::<L>(at), kept);
                }
                len += L::load_ints(&rays.points[at..]).append_ints(kept, &mut rays.points[len..]);
            }
        }
        self.len = len;
    }
}
