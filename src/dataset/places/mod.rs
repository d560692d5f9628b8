//! The kinds of place. Each is a square round zero, with y up.

mod building;
mod open;
mod terrain;
mod town;

use std::fmt::Debug;
use std::sync::Arc;

use glam::{Vec2, Vec3};
use serde::Deserialize;

use super::level::{Level, plan};
use super::random::Random;

/// How far walkers keep from walls. A stride shorter than twice this cannot cross one.
pub(super) const CLEARANCE: f32 = 0.3;
/// The smallest side, which leaves room to stand between the walls.
const NARROWEST: f32 = 2.0;

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
pub(super) enum Place {
    Plaza {},
    Crush {},
    Flock {},
    Town(town::Town),
    Building(building::Building),
    Terrain(terrain::Terrain),
}

/// Where a crowd may be.
pub(super) trait Ground: Debug + Send + Sync {
    /// A spot to try an agent's feet on.
    fn spot(&self, _agent: usize, side: f32, random: &mut Random) -> Vec3 {
        random.within(self.axes() * (side / 2.0))
    }

    /// Where feet come to rest at a spot within the place, unless that is too near a wall.
    fn footing(&self, spot: Vec3) -> Option<Vec3> {
        Some(spot)
    }

    /// 1 for each axis along which agents look and move.
    fn axes(&self) -> Vec3 {
        Vec3::new(1.0, 0.0, 1.0)
    }
}

/// A place that is built.
#[derive(Clone, Debug)]
pub(super) struct Site {
    pub side: f32,
    pub level: Arc<Level>,
    pub ground: Arc<dyn Ground>,
}

impl Place {
    /// The width that holds so many agents at this density.
    pub fn side(&self, agents: usize, density: f32) -> f32 {
        let room = agents as f32 / density;
        let side = match self {
            Self::Flock {} => open::cube_root(room),
            Self::Building(building) => (room / building.storeys() as f32).sqrt(),
            _ => room.sqrt(),
        };
        side.max(NARROWEST)
    }

    pub fn most_triangles(&self, side: f32) -> f32 {
        match self {
            Self::Plaza {} | Self::Crush {} | Self::Flock {} => 0.0,
            Self::Town(town) => town.most_triangles(side),
            Self::Building(building) => building.most_triangles(side),
            Self::Terrain(terrain) => terrain.most_triangles(side),
        }
    }

    pub fn build(&self, agents: usize, density: f32, random: &Random) -> Site {
        let (side, mut level) = (self.side(agents, density), Level::default());
        let ground: Arc<dyn Ground> = match self {
            Self::Plaza {} => Arc::new(open::Plaza),
            Self::Crush {} => Arc::new(open::Crush::new(agents)),
            Self::Flock {} => Arc::new(open::Air),
            Self::Town(town) => Arc::new(town.build(side, random, &mut level)),
            Self::Building(building) => Arc::new(building.build(side, &mut level)),
            Self::Terrain(terrain) => Arc::new(terrain.build(side, random, &mut level)),
        };
        Site { side, level: Arc::new(level), ground }
    }
}

impl Site {
    /// Where feet come to rest at a spot, unless it is outside or too near a wall.
    pub fn footing(&self, spot: Vec3) -> Option<Vec3> {
        let is_inside = (spot * self.ground.axes()).abs().max_element() <= self.side / 2.0;
        is_inside.then(|| self.ground.footing(spot))?
    }

    /// A free spot for an agent's feet. The bounds on a description keep a fair share of every place free.
    pub fn free_spot(&self, agent: usize, random: &mut Random) -> Vec3 {
        loop {
            if let Some(feet) = self.footing(self.ground.spot(agent, self.side, random)) {
                return feet;
            }
        }
    }
}

/// The corners of a place.
fn square(side: f32) -> [Vec2; 4] {
    [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]].map(|corner| Vec2::from(corner) * (side / 2.0))
}

/// A spot's plan coordinates, measured from the place's lowest corner.
fn from_corner(spot: Vec3, side: f32) -> Vec2 {
    plan(spot) + side / 2.0
}

/// Every `[column, row]` of a square grid, row by row.
fn cells(across: usize) -> impl Iterator<Item = [usize; 2]> {
    (0..across).flat_map(move |row| (0..across).map(move |column| [column, row]))
}
