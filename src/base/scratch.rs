//! A thread's working memory.

use std::ops::{Deref, DerefMut};

/// A `Vec` that starts with room for an ordinary neighbourhood. One that started empty would keep meeting new highs,
/// and allocating, long after the first frame.
#[derive(Debug)]
pub(crate) struct Scratch<T>(Vec<T>);

impl<T> Default for Scratch<T> {
    fn default() -> Self {
        Self(Vec::with_capacity((1 << 15) / size_of::<T>()))
    }
}

impl<T> Deref for Scratch<T> {
    type Target = Vec<T>;

    #[inline(always)]
    fn deref(&self) -> &Vec<T> {
        &self.0
    }
}

impl<T> DerefMut for Scratch<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Vec<T> {
        &mut self.0
    }
}
