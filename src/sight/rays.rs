//! One observer's sight lines, as they pass from stage to stage.

use glam::Vec3;

use crate::lanes::{Lanes, ROW, Vector, make_room};

/// A ray whose depth is above this is surely blocked, and below its negative surely clear.
pub(super) const DOUBT: f32 = 1.0;

/// The depth of a ray that nothing has come near.
pub(super) const CLEAR: f32 = f32::MIN;

#[derive(Debug, Default)]
pub(super) struct Rays {
    pub len: usize,
    /// The visibility point that each leads to, by its index and by its offset from the eye.
    pub points: Vec<u32>,
    pub offsets: [Vec<f32>; 3],
    /// How deep in the deepest shadow each has been found so far, in units of the rounding error.
    pub depths: Vec<f32>,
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
        make_room(&mut self.points, len);
        make_room(&mut self.depths, len);
        self.offsets.iter_mut().for_each(|offsets| make_room(offsets, len));
    }

    #[inline(always)]
    pub fn offset(&self, ray: usize) -> Vec3 {
        Vec3::new(self.offsets[0][ray], self.offsets[1][ray], self.offsets[2][ray])
    }

    #[inline(always)]
    pub fn load<L: Lanes>(&self, at: usize) -> Vector<L> {
        let [x, y, z] = &self.offsets;
        Vector { x: L::load(&x[at..]), y: L::load(&y[at..]), z: L::load(&z[at..]) }
    }

    /// Packs the offsets whose bit is set into the places from `at` on.
    #[inline(always)]
    pub fn pack_offsets<L: Lanes>(&mut self, at: usize, offset: Vector<L>, bits: u32) {
        let [x, y, z] = &mut self.offsets;
        offset.x.pack(bits, &mut x[at..]);
        offset.y.pack(bits, &mut y[at..]);
        offset.z.pack(bits, &mut z[at..]);
    }

    /// Readies the rays for a stage that may block them, and measures them.
    #[inline(always)]
    pub fn begin<L: Lanes>(&mut self) -> Span {
        // The lanes past the last ray hold junk: make it rays of no length.
        self.offsets.iter_mut().for_each(|offsets| offsets[self.len..][..ROW].fill(0.0));
        let (mut min, mut max, mut longest) =
            (Vector::<L>::splat(Vec3::ZERO), Vector::splat(Vec3::ZERO), L::splat(0.0));
        for at in L::steps(self.len) {
            let offset = self.load::<L>(at);
            (min, max, longest) = (min.min(offset), max.max(offset), longest.max(offset.dot(offset)));
            L::splat(CLEAR).store(&mut self.depths[at..]);
        }
        let min = Vec3::new(min.x.lowest(), min.y.lowest(), min.z.lowest());
        let max = Vec3::new(max.x.highest(), max.y.highest(), max.z.highest());
        Span { center: (min + max) * 0.5, half: (max - min) * 0.5, longest: longest.highest().sqrt() }
    }

    /// Drops the rays that are surely blocked, keeping the order. Says whether any that is left is in doubt.
    #[inline(always)]
    pub fn drop_blocked<L: Lanes>(&mut self) -> bool {
        let (mut len, mut doubts) = (0, 0);
        for at in L::steps(self.len) {
            let (depth, offset) = (L::load(&self.depths[at..]), self.load::<L>(at));
            let kept = L::bits(depth.le(L::splat(DOUBT))) & L::filled(self.len - at);
            doubts |= kept & L::bits(L::splat(-DOUBT).le(depth));
            depth.pack(kept, &mut self.depths[len..]);
            self.pack_offsets(len, offset, kept);
            len += L::load_ints(&self.points[at..]).append_ints(kept, &mut self.points[len..]);
        }
        self.len = len;
        doubts != 0
    }

    /// Drops every blocked ray. For those in doubt, `blocked` is asked with the ray's point.
    #[inline(always)]
    pub fn finish<L: Lanes>(&mut self, mut blocked: impl FnMut(u32) -> bool) {
        if self.drop_blocked::<L>() {
            for (depth, &point) in self.depths.iter_mut().zip(&self.points[..self.len]) {
                *depth = if *depth >= -DOUBT && blocked(point) { f32::MAX } else { CLEAR };
            }
            self.drop_blocked::<L>();
        }
    }
}
