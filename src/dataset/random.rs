//! SplitMix64, kept here so that no dependency's update can change a dataset.

use glam::Vec3;

#[derive(Clone, Debug)]
pub(super) struct Random(pub u64);

impl Random {
    /// An independent stream for each key, which leaves this one as it is.
    pub fn fork(&self, key: usize) -> Self {
        Self(Self(self.0 ^ Self(key as u64).bits()).bits())
    }

    fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    pub fn below(&mut self, end: usize) -> usize {
        (self.bits() % end as u64) as usize
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * ((self.bits() >> 40) as f32 / (1 << 24) as f32)
    }

    /// A point in the box that reaches `half` from zero along each axis.
    pub fn within(&mut self, half: Vec3) -> Vec3 {
        half.to_array().map(|half| self.between(-half, half)).into()
    }

    /// A unit vector, evenly spread over the axes on which `axes` is 1.
    pub fn direction(&mut self, axes: Vec3) -> Vec3 {
        loop {
            let point = self.within(axes);
            if (0.01..=1.0).contains(&point.length_squared()) {
                return point / point.length();
            }
        }
    }
}
