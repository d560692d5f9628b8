//! Hills: a fine grid of heights, from octaves of value noise.

use glam::{Vec2, Vec3};
use serde::Deserialize;

use super::{Ground, cells, from_corner};
use crate::dataset::level::{Level, raised};
use crate::dataset::random::Random;
use crate::dataset::values::Number;

const OCTAVES: usize = 4;

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(in crate::dataset) struct Terrain {
    cell: Number<1, 100, 10>,
    hill_width: Number<1, 10_000>,
    hill_height: Number<0, 1000>,
}

impl Default for Terrain {
    fn default() -> Self {
        Self { cell: Number(1.0), hill_width: Number(12.0), hill_height: Number(20.0) }
    }
}

#[derive(Debug)]
pub(super) struct Hills {
    side: f32,
    /// The cells along a side, which has one more height.
    across: usize,
    heights: Vec<f32>,
}

impl Terrain {
    fn cells_across(&self, side: f32) -> f32 {
        (side / self.cell.0).ceil()
    }

    pub(super) fn most_triangles(&self, side: f32) -> f32 {
        2.0 * self.cells_across(side) * self.cells_across(side)
    }

    pub(super) fn build(&self, side: f32, random: &Random, level: &mut Level) -> Hills {
        let across = self.cells_across(side) as usize;
        for [column, row] in cells(across + 1) {
            let at = Vec2::new(column as f32, row as f32) / across as f32 * side;
            level.vertices.push(raised(at - side / 2.0, self.height(at, random)).into());
        }
        level.triangles.extend(cells(across).flat_map(|cell| {
            let [low, right, above, high] = corners(cell, across).map(|corner| corner as u32);
            [[low, high, right], [low, above, high]]
        }));
        Hills { side, across, heights: level.vertices.iter().map(|vertex| vertex[1]).collect() }
    }

    /// Each octave is half as wide and half as high as the last.
    fn height(&self, at: Vec2, random: &Random) -> f32 {
        let octave = |octave: usize| {
            let fineness = (1 << octave) as f32;
            noise(at * (fineness / self.hill_width.0), &random.fork(octave)) / (2.0 * fineness)
        };
        self.hill_height.0 * (0..OCTAVES).map(octave).sum::<f32>()
    }
}

/// From 0 to 1: random at whole coordinates, and smooth between them.
fn noise(at: Vec2, random: &Random) -> f32 {
    let (whole, part) = (at.floor(), at - at.floor());
    let eased = part * part * (3.0 - 2.0 * part);
    let value = |x: usize, y: usize| random.fork(whole.x as usize + x).fork(whole.y as usize + y).between(0.0, 1.0);
    let mix = |from: f32, to: f32, share: f32| from + (to - from) * share;
    mix(mix(value(0, 0), value(1, 0), eased.x), mix(value(0, 1), value(1, 1), eased.x), eased.y)
}

fn corners([column, row]: [usize; 2], across: usize) -> [usize; 4] {
    [0, 1, across + 1, across + 2].map(|offset| row * (across + 1) + column + offset)
}

impl Ground for Hills {
    fn footing(&self, spot: Vec3) -> Option<Vec3> {
        let at = from_corner(spot, self.side) / self.side * self.across as f32;
        let cell = at.to_array().map(|along| (along as usize).min(self.across - 1));
        let [low, right, above, high] = corners(cell, self.across).map(|corner| self.heights[corner]);
        let part = at - Vec2::from(cell.map(|index| index as f32));
        let middle = if part.x > part.y { right } else { above };
        Some(spot.with_y(low + (middle - low) * part.max_element() + (high - middle) * part.min_element()))
    }
}
