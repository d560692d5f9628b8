//! The sight pipeline. For each observer in turn: cone, walls, bodies, select.

mod bodies;
mod cone;
mod neighbourhood;
mod passes;
mod rays;
mod select;
mod shade;
mod subjects;
mod sweep;
mod trace;
mod walls;

pub(crate) use passes::{Output, Sweeps};
pub(crate) use subjects::Subjects;
pub(crate) use sweep::Frame;
