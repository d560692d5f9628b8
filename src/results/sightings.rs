//! Who sees whom.

use super::Lists;
use crate::base::Grouped;

/// Each observer's list of the targets that it sees, as indices. Keep one and pass it to every frame: its memory is
/// reused, at four bytes a pair, or twelve with details.
///
/// Two sightings are equal when their lists are, order and details included.
#[derive(Clone, Default)]
pub struct Sightings {
    /// Each list holds the targets, then with details the bits of their distances, then of their exposures.
    pub(crate) lists: Lists<u32>,
    /// The same for the hold cones, if `holds`.
    pub(crate) held: Lists<u32>,
    pub(crate) holds: bool,
    pub(crate) details: bool,
    pub(crate) target_count: usize,
    /// The observers with neighbours together, which is the fastest order in which to read the lists.
    pub(crate) sweep_order: Vec<u32>,
}

impl Sightings {
    /// No observers, and no memory held yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// The number of observers, each of whom has a list.
    pub fn observer_count(&self) -> usize {
        self.lists.rows()
    }

    /// The number of targets in the frame.
    pub fn target_count(&self) -> usize {
        self.target_count
    }

    /// The length of all lists together.
    pub fn pair_count(&self) -> usize {
        self.lists.total() / if self.details { 3 } else { 1 }
    }

    /// The targets that an observer sees.
    ///
    /// # Panics
    /// If there is no such observer, here and in the other methods that take one.
    #[inline]
    pub fn targets(&self, observer: usize) -> &[u32] {
        self.columns(&self.lists, observer).0
    }

    /// The distance from an observer's eye to the position of each of its [targets](Self::targets), if
    /// [details](crate::Sight::with_details) were asked for.
    #[inline]
    pub fn distances(&self, observer: usize) -> Option<&[f32]> {
        self.details.then_some(self.columns(&self.lists, observer).1)
    }

    /// The share of its visibility points that an observer sees of each of its [targets](Self::targets), if
    /// [details](crate::Sight::with_details) were asked for.
    #[inline]
    pub fn exposures(&self, observer: usize) -> Option<&[f32]> {
        self.details.then_some(self.columns(&self.lists, observer).2)
    }

    /// Every observer's list, in the observers' order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[u32]> + Clone {
        (0..self.observer_count()).map(|observer| self.targets(observer))
    }

    /// Every `[observer, target]` pair, in the observers' order.
    pub fn pairs(&self) -> impl Iterator<Item = [u32; 2]> + Clone {
        self.iter().zip(0..).flat_map(|(targets, observer)| targets.iter().map(move |&target| [observer, target]))
    }

    /// Answers the inverse question for every target: who sees it?
    pub fn invert(&self, watchers: &mut Watchers) {
        watchers.0.fill(self.target_count, self.pairs().map(|[observer, target]| [target, observer]));
    }

    /// A list's targets, distances and exposures. Without details the last two are empty.
    #[inline]
    pub(crate) fn columns<'a>(&self, lists: &'a Lists<u32>, observer: usize) -> (&'a [u32], &'a [f32], &'a [f32]) {
        let list = lists.get(observer);
        let (targets, details) = list.split_at(if self.details { list.len() / 3 } else { list.len() });
        let (distances, exposures) = bytemuck::cast_slice(details).split_at(details.len() / 2);
        (targets, distances, exposures)
    }
}

impl PartialEq for Sightings {
    fn eq(&self, other: &Self) -> bool {
        let shape = |of: &Self| (of.observer_count(), of.target_count, of.details);
        shape(self) == shape(other) && (0..self.observer_count()).all(|row| self.lists.get(row) == other.lists.get(row))
    }
}

impl Eq for Sightings {}

impl std::fmt::Debug for Sightings {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}

/// Each target's list of the observers that see it, filled by [`Sightings::invert`].
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Watchers(Grouped);

impl Watchers {
    /// No targets, and no memory held yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// The number of targets, each of whom has a list.
    pub fn target_count(&self) -> usize {
        self.0.keys()
    }

    /// The observers that see a target, by index.
    ///
    /// # Panics
    /// If there is no such target.
    pub fn observers(&self, target: usize) -> &[u32] {
        assert!(target < self.target_count(), "there is no target {target} among {}", self.target_count());
        self.0.get(target)
    }
}

impl std::fmt::Debug for Watchers {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_list().entries((0..self.target_count()).map(|target| self.observers(target))).finish()
    }
}
