//! The engine, through its public API.

mod agreement;
mod random;
mod rig;
