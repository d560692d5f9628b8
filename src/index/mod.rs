//! The broad phase: points packed into tight blocks, and trees of boxes over blocks or surfaces.

mod box_tree;
mod cloud;
mod pack;
mod segments;

pub(crate) use box_tree::{BATCH, BoxTree, CHILD_SHIFT, Node, Probe, Query, Walk, split};
pub(crate) use cloud::{Block, BlockTree, Cloud};
pub(crate) use segments::Segments;
