//! What stands in the way of sight and sound.

mod hit;
mod obstacles;
mod occluder;
mod placement;
pub(crate) mod shadow;
mod surfaces;
mod tree;
mod world;

pub(crate) use hit::FirstHit;
pub use hit::Hit;
pub(crate) use obstacles::{Obstacles, Piece, Tracer};
pub use occluder::{Occluder, OccluderId, Shape};
pub use placement::Placement;
pub use world::Scene;
