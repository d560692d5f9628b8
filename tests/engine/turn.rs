//! The 48 ways to swap and flip the axes, none of which rounds a coordinate.

use crowdsense::{Axis, Occluder, Scene};

use crate::random::AXES;

#[derive(Clone, Copy, Debug)]
pub struct Turn {
    /// The axis that each one comes from.
    sources: [usize; 3],
    signs: [f32; 3],
}

impl Turn {
    pub fn all() -> impl Iterator<Item = Self> {
        [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]].into_iter().flat_map(|sources| {
            (0..8).map(move |flips| Self {
                sources,
                signs: [1, 2, 4].map(|bit| if flips & bit == 0 { 1.0 } else { -1.0 }),
            })
        })
    }

    pub fn of(self, point: [f32; 3]) -> [f32; 3] {
        [0, 1, 2].map(|axis| point[self.sources[axis]] * self.signs[axis])
    }

    pub fn each<const N: usize>(self, points: [[f32; 3]; N]) -> [[f32; 3]; N] {
        points.map(|point| self.of(point))
    }

    /// Where z goes.
    pub fn up(self) -> Axis {
        AXES[self.sources.iter().position(|&source| source == 2).unwrap()]
    }

    /// A wall of any height, from corners in x and y.
    pub fn wall<const N: usize>(self, corners: [[f32; 2]; N]) -> Occluder {
        Occluder::wall(corners.map(|[x, y]| self.up().split(self.of([x, y, 0.0])).0))
    }

    /// Two triangles that meet on the diagonal from the first corner.
    pub fn quad(self, corners: [[f32; 3]; 4]) -> Occluder {
        Occluder::mesh(self.each(corners), [[0, 1, 2], [0, 2, 3]])
    }

    pub fn scene(self, occluders: impl IntoIterator<Item = Occluder>) -> Scene {
        Scene::new(self.up(), occluders).unwrap()
    }
}
