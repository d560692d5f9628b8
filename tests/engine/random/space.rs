//! Where a random frame takes place.

use crowdsense::{Axis, Fov};
use fastrand::Rng;

use super::pick;

pub const AXES: [Axis; 3] = [Axis::X, Axis::Y, Axis::Z];

/// A box in which things are strewn. Lengths are in units, of which a person is about two tall.
#[derive(Clone, Copy, Debug)]
pub struct Space {
    pub up: Axis,
    pub is_2d: bool,
    pub width: f32,
    pub height: f32,
    /// A usual range.
    pub reach: f32,
    pub unit: f32,
    pub center: [f32; 3],
    /// Whether lengths are whole or half units, so that many points land exactly on a bound, an edge or each other.
    pub lattice: bool,
    /// The share of points that lie far outside, and of ranges that are far longer than usual.
    pub outliers: f32,
}

impl Space {
    /// In metres round zero: 2D or 3D, flat or deep, with any axis up.
    pub fn plain(rng: &mut Rng, width: f32) -> Self {
        let is_2d = rng.u8(..4) == 0;
        let up = if is_2d { Axis::Z } else { pick(rng, &AXES) };
        let height = pick(rng, &[0.0, 2.0, 2.0, width.min(12.0)]);
        Self { up, is_2d, width, height, reach: 6.0, unit: 1.0, center: [0.0; 3], lattice: false, outliers: 0.0 }
    }

    /// Perhaps on a lattice, far from zero, tiny, huge or with outliers.
    pub fn any(rng: &mut Rng, width: f32) -> Self {
        let unit = 2_f32.powi(pick(rng, &[0, 0, 0, 0, 0, 0, -60, -20, -12, -7, 7, 14, 21]));
        let far = (unit * pick(rng, &[0.0, 0.0, 0.0, 1e3, 1e5, 4e6])).min(5e8);
        let center = [(); 3].map(|()| far * pick(rng, &[-1.0, 0.0, 1.0]));
        Self { unit, center, lattice: rng.bool(), outliers: pick(rng, &[0.0, 0.0, 0.05]), ..Self::plain(rng, width) }
    }

    /// From `low` to `high` units.
    pub fn between(&self, rng: &mut Rng, low: f32, high: f32) -> f32 {
        let (units, steps) = (low + (high - low) * rng.f32(), if high - low < 4.0 { 2.0 } else { 1.0 });
        self.unit * if self.lattice { (units * steps).round() / steps } else { units }
    }

    pub fn point(&self, rng: &mut Rng) -> [f32; 3] {
        let stretch = if rng.f32() < self.outliers { pick(rng, &[30.0, 1e4, 1e9]) } else { 1.0 };
        let [a, b, height] =
            [self.width, self.width, self.height].map(|size| self.between(rng, -size / 2.0, size / 2.0));
        self.moved(self.center, self.up.join([a * stretch, b], height))
    }

    /// A point within `units` of another along each axis.
    pub fn around(&self, rng: &mut Rng, point: [f32; 3], units: f32) -> [f32; 3] {
        [0, 1, 2].map(|axis| (point[axis] + self.between(rng, -units, units)).clamp(-1e9, 1e9))
    }

    /// The point, in the plane if the space is one.
    pub fn flatten(&self, [x, y, z]: [f32; 3]) -> [f32; 3] {
        [x, y, if self.is_2d { 0.0 } else { z }]
    }

    fn moved(&self, point: [f32; 3], by: [f32; 3]) -> [f32; 3] {
        self.flatten([0, 1, 2].map(|axis| (point[axis] + by[axis]).clamp(-1e9, 1e9)))
    }

    pub fn forward(&self, rng: &mut Rng) -> [f32; 3] {
        let length = pick(rng, &[1.0, 1.0, 1.0, 7.0, 1e-42, 1e38]);
        let mut part = || length * if self.lattice { rng.i8(-1..=1).into() } else { rng.f32() * 2.0 - 1.0 };
        std::iter::repeat_with(|| self.flatten([part(), part(), part()])).find(|&forward| forward != [0.0; 3]).unwrap()
    }

    pub fn fov(&self, rng: &mut Rng) -> Fov {
        let round = pick(rng, &[0.0, 0.01, 60.0, 90.0, 90.0, 120.0, 180.0, 180.0, 240.0, 270.0, 359.99, 360.0, 360.0]);
        Fov::full_degrees(if self.lattice || rng.bool() { round } else { rng.f32() * 360.0 })
    }

    pub fn range(&self, rng: &mut Rng) -> f32 {
        if rng.f32() < self.outliers {
            pick(rng, &[f32::INFINITY, f32::MAX, 5e3 * self.unit, 0.0])
        } else {
            self.between(rng, 0.0, 2.0 * self.reach)
        }
    }
}
