//! A grid of streets round blocks of two by two lots, most of which have a house.

use glam::{Vec2, Vec3};
use serde::Deserialize;

use super::{CLEARANCE, Ground, cells, from_corner, square};
use crate::dataset::level::{Level, plan};
use crate::dataset::random::Random;
use crate::dataset::values::{Number, Spread};

/// The least distance from a house to the edge of its lot. It is over `CLEARANCE`, so only a spot's own lot matters.
const VERGE: f32 = 0.5;
/// Two walls with doorways, four without, and the roof.
const MOST_TRIANGLES_A_HOUSE: f32 = 24.0;

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(in crate::dataset) struct Town {
    lot: Number<6, 100>,
    street: Number<2, 100>,
    built: Number<0, 1>,
    height: Spread<3, 500>,
}

impl Default for Town {
    fn default() -> Self {
        Self { lot: Number(16.0), street: Number(8.0), built: Number(0.9), height: Spread(4.0, 20.0) }
    }
}

#[derive(Debug)]
pub(super) struct Streets {
    side: f32,
    /// Where each column, and each row, of lots begins, from the town's corner.
    starts: Vec<f32>,
    /// The outline of each lot's house, which is empty if it has none.
    houses: Vec<Vec<Vec2>>,
}

impl Town {
    fn starts(&self, side: f32) -> impl Iterator<Item = f32> {
        let (lot, street) = (self.lot.0, self.street.0);
        let start = move |index: u32| index as f32 * lot + ((index / 2) as f32 + 0.5) * street;
        (0..=u32::from(u16::MAX)).map(start).take_while(move |start| start + lot <= side)
    }

    pub(super) fn most_triangles(&self, side: f32) -> f32 {
        let across = self.starts(side).count() as f32;
        across * across * MOST_TRIANGLES_A_HOUSE + 2.0
    }

    pub(super) fn build(&self, side: f32, random: &Random, level: &mut Level) -> Streets {
        level.slab(&square(side), 0.0);
        let starts: Vec<f32> = self.starts(side).collect();
        let houses = cells(starts.len()).map(|[column, row]| {
            let random = &mut random.fork(column).fork(row);
            if random.between(0.0, 1.0) >= self.built.0 {
                return Vec::new();
            }
            let centre = Vec2::new(starts[column], starts[row]) + (self.lot.0 - side) / 2.0;
            let outline = footprint(centre, self.lot.0 / 2.0 - VERGE, random);
            raise(&outline, self.height.draw(random), level);
            outline
        });
        Streets { side, houses: houses.collect(), starts }
    }
}

/// A turned rectangle within `reach` of `centre` on both axes. Its first corner may be cut off or notched.
fn footprint(centre: Vec2, reach: f32, random: &mut Random) -> Vec<Vec2> {
    let [x, y] = [(); 2].map(|()| random.between(0.6, 1.0));
    let [cut_x, cut_y] = [x, y].map(|half| half * random.between(-0.2, 0.6));
    let first_corner: &[[f32; 2]] = match random.below(3) {
        0 => &[[x, y]],
        1 => &[[cut_x, y], [x, cut_y]],
        _ => &[[cut_x, cut_y], [cut_x, y], [x, cut_y]],
    };
    // The outline starts at the notch, from which the whole roof can be seen, and ends back at the cut.
    let (head, tail) = first_corner.split_at((first_corner.len() - 1).max(1));
    let whole_corners = [[-x, y], [-x, -y], [x, -y]];

    let quarter = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y][random.below(4)];
    let turn = quarter.rotate(Vec2::new(1.0, random.between(-0.4, 0.4)));
    let turned = || head.iter().chain(&whole_corners).chain(tail).map(|&corner| turn.rotate(corner.into()));
    let extent = turned().fold(0.0, |extent, corner| corner.abs().max_element().max(extent));
    let scale = reach * random.between(0.8, 1.0) / extent;
    turned().map(|corner| centre + corner * scale).collect()
}

/// Walls and a flat roof, with doorways in the two walls that no cut shortens.
fn raise(outline: &[Vec2], height: f32, level: &mut Level) {
    let first_whole = if outline.len() == 6 { 2 } else { 1 };
    for (index, [from, to]) in edges(outline).enumerate() {
        if (first_whole..first_whole + 2).contains(&index) {
            level.wall_with_doorway(from, to, [0.0, height]);
        } else {
            level.wall(from, to, [0.0, height]);
        }
    }
    level.slab(outline, height);
}

fn edges(outline: &[Vec2]) -> impl Iterator<Item = [Vec2; 2]> {
    outline.iter().zip(outline.iter().cycle().skip(1)).map(|(&from, &to)| [from, to])
}

impl Ground for Streets {
    fn footing(&self, spot: Vec3) -> Option<Vec3> {
        let lot = |along: f32| self.starts.partition_point(|&start| start <= along).checked_sub(1);
        let [Some(column), Some(row)] = from_corner(spot, self.side).to_array().map(lot) else { return Some(spot) };
        let mut is_inside = false;
        for [from, to] in edges(&self.houses[row * self.starts.len() + column]) {
            let (wall, offset) = (to - from, plan(spot) - from);
            let nearest = wall * (offset.dot(wall) / wall.length_squared()).clamp(0.0, 1.0);
            if offset.distance(nearest) < CLEARANCE {
                return None;
            }
            is_inside ^= (from.y > spot.z) != (to.y > spot.z) && offset.x < wall.x * offset.y / wall.y;
        }
        (!is_inside).then_some(spot)
    }
}
