//! Who sees whom and who hears what, every tick, for large crowds.

#[cfg(feature = "io")]
pub mod io;
mod scene;
mod space;

pub use scene::{Occluder, Shape};
pub use space::{Axis, Origin};
