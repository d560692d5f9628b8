//! The sight pipeline. For each observer in turn: cone, walls, bodies, select.

mod bodies;
mod cone;
mod rays;
mod select;
mod subjects;
mod sweep;
mod walls;

pub(crate) use subjects::Subjects;
pub(crate) use sweep::{Looker, Pass, Sweep};
