//! The rules applied literally, a pair at a time: the scalar reference, and the explanation of one pair.

mod explain;
mod judge;
pub mod reference;
mod verdict;

pub use verdict::Verdict;
