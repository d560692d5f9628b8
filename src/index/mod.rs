//! The broad phase: points packed into tight blocks, and trees of boxes over blocks or surfaces.

mod box_tree;
mod cloud;
mod pack;

pub(crate) use box_tree::{BoxTree, Boxes, CHILD_SHIFT, Node, Query, Walk};
pub(crate) use cloud::{Block, BlockTree, Cloud};
