//! The hearing pipeline. For each listener in turn: reach, then muffling.

mod sounds;
mod sweep;

pub(crate) use sounds::Sounds;
pub(crate) use sweep::{Ear, Sweep};
