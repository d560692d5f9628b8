//! What stands in the way of sight and sound.

mod occluder;

pub use occluder::{Occluder, Shape};
