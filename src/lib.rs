//! Who sees whom and who hears what, every tick, for large crowds.

mod base;
#[cfg(feature = "datasets")]
pub mod dataset;
mod engine;
mod hearing;
mod index;
mod input;
#[cfg(feature = "io")]
pub mod io;
mod lanes;
mod literal;
#[cfg(feature = "pictures")]
pub mod picture;
mod results;
mod rules;
mod scene;
mod sight;
mod tracker;
pub mod view;

pub use base::{Axis, Error, Origin};
pub use engine::Engine;
pub use input::{Column, Listeners, Noises, Observers, Order, Point, Sight, Targets};
pub use lanes::Backend;
pub use literal::{Verdict, reference};
pub use results::{Heard, Hearings, Sightings, Stats, Watchers};
pub use rules::{Cone, Fov};
pub use scene::{Hit, Occluder, OccluderId, Placement, Scene, Shape};
pub use tracker::{Awareness, Contact, Event, EventKind, LastHeard, Tracker};
