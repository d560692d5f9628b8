//! Storeys of square rooms, with a doorway in every inner wall.

use glam::{Vec2, Vec3};
use serde::Deserialize;

use super::{CLEARANCE, Ground, cells, from_corner, square};
use crate::dataset::doorway::DOOR_WIDTH;
use crate::dataset::level::Level;
use crate::dataset::random::Random;
use crate::dataset::values::Number;

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(in crate::dataset) struct Building {
    storeys: Number<1, 1000>,
    storey_height: Number<3, 20>,
    room: Number<3, 1000>,
}

impl Default for Building {
    fn default() -> Self {
        Self { storeys: Number(20.0), storey_height: Number(3.0), room: Number(8.0) }
    }
}

#[derive(Debug)]
pub(super) struct Rooms {
    side: f32,
    room: f32,
    floors: Vec<f32>,
}

impl Building {
    pub(super) fn storeys(&self) -> usize {
        self.storeys.0.round() as usize
    }

    fn rooms_across(&self, side: f32) -> f32 {
        (side / self.room.0).round().max(1.0)
    }

    pub(super) fn most_triangles(&self, side: f32) -> f32 {
        let across = self.rooms_across(side);
        self.storeys() as f32 * (across * across * 12.0 + 12.0)
    }

    pub(super) fn build(&self, side: f32, level: &mut Level) -> Rooms {
        let (across, outline) = (self.rooms_across(side), square(side));
        let corner = |column: usize, row: usize| (Vec2::new(column as f32, row as f32) / across - 0.5) * side;
        let floor = |storey: usize| storey as f32 * self.storey_height.0;
        for storey in 0..self.storeys() {
            let heights = [floor(storey), floor(storey + 1)];
            level.slab(&outline, floor(storey));
            (0..4).for_each(|wall| level.wall(outline[wall], outline[(wall + 1) % 4], heights));
            for [line, room] in cells(across as usize).filter(|&[line, _]| line > 0) {
                level.wall_with_doorway(corner(line, room), corner(line, room + 1), heights);
                level.wall_with_doorway(corner(room, line), corner(room + 1, line), heights);
            }
        }
        level.slab(&outline, floor(self.storeys()));
        Rooms { side, room: side / across, floors: (0..self.storeys()).map(floor).collect() }
    }
}

impl Ground for Rooms {
    fn spot(&self, agent: usize, side: f32, random: &mut Random) -> Vec3 {
        random.within(self.axes() * (side / 2.0)).with_y(self.floors[agent % self.floors.len()])
    }

    fn footing(&self, spot: Vec3) -> Option<Vec3> {
        let in_rooms = from_corner(spot, self.side) / self.room;
        let off_centre = (in_rooms - in_rooms.floor() - 0.5).abs() * self.room;
        let is_clear = off_centre.max_element() <= self.room / 2.0 - CLEARANCE;
        let faces_doorway = off_centre.min_element() <= DOOR_WIDTH / 2.0 - CLEARANCE;
        let is_indoors = spot.x.abs().max(spot.z.abs()) <= self.side / 2.0 - CLEARANCE;
        (is_indoors && (is_clear || faces_doorway)).then_some(spot)
    }
}
