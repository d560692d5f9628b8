//! Who hears what.

use super::{Lists, columns};
use crate::base::{NOBODY, Origin, narrow};
use crate::input::Noises;
use crate::lanes::{make_room, prefetch};
use crate::rules::loudness::Masking;

columns! {
    /// What one listener hears.
    Audible in AudibleColumns { noises: u32, strengths: f32, lengths: f32, apparent_origins: [f32; 3], received: f32, routes: u32 }
}

/// A leg of a route. A route's turns follow each other from the listener back to the noise.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Turn {
    /// Where the leg starts.
    pub at: [f32; 3],
    pub transmission: f32,
}

impl Turn {
    /// Stands for the noise's position, and so ends a route.
    pub const NOISE: [f32; 3] = [f32::NAN; 3];
}

impl AudibleColumns {
    /// Makes the columns that a frame has long enough for a kernel to write so many rows, and empties the others.
    pub fn make_room(&mut self, len: usize, has_lengths: bool, has_levels: bool) {
        fn prepare<T: Copy + Default>(column: &mut Vec<T>, len: usize, is_wanted: bool) {
            if is_wanted { make_room(column, len) } else { column.clear() }
        }
        prepare(&mut self.noises, len, true);
        prepare(&mut self.strengths, len, true);
        prepare(&mut self.lengths, len, has_lengths);
        prepare(&mut self.apparent_origins, len, has_lengths);
        prepare(&mut self.routes, len, has_lengths);
        prepare(&mut self.received, len, has_levels);
    }

    /// The first so many rows of a frame with levels are all that reach a listener. Moves to the front those that it
    /// notices and that the others do not mask, and returns how many they are.
    pub fn mask(&mut self, len: usize, masking: f32, noticed: impl Fn(u32) -> bool) -> usize {
        let (masking, mut kept) = (Masking::new(masking, self.received[..len].iter().copied()), 0);
        for row in 0..len {
            if noticed(self.noises[row]) && !masking.masks(self.received[row]) {
                (self.noises[kept], self.strengths[kept]) = (self.noises[row], self.strengths[row]);
                (self.lengths[kept], self.apparent_origins[kept]) = (self.lengths[row], self.apparent_origins[row]);
                (self.received[kept], self.routes[kept]) = (self.received[row], self.routes[row]);
                kept += 1;
            }
        }
        kept
    }
}

/// A noise as one listener hears it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Heard {
    /// The noise's index.
    pub noise: u32,
    /// From 1 at the noise down to 0 at the end of its reach.
    pub strength: f32,
    /// The noise's kind.
    pub kind: u32,
    /// The listener who made it, if any.
    pub source: Option<u32>,
    /// Where it sounds: where it was made, or [next to that](Noises::with_forward). In 2D, z is the scene's plan height.
    pub position: [f32; 3],
    /// The same in `f64`, for map coordinates.
    pub position_f64: [f64; 3],
    /// Where it seems to come from: the last bend of its [route](Noises::with_routes), or else its position.
    pub apparent_origin: [f32; 3],
    /// The same in `f64`.
    pub apparent_origin_f64: [f64; 3],
    /// The length of its route, in a frame with routes or levels.
    pub length: Option<f32>,
    /// The decibels that arrive, if it has a [level](Noises::with_level).
    pub received: Option<f32>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Noise {
    pub position: [f32; 3],
    pub radius: f32,
    pub kind: u32,
    pub source: u32,
}

impl Noise {
    pub fn read(noises: &Noises, row: usize) -> Self {
        let (position, radius) = (noises.position.get(row), noises.radius.get(row));
        Self { position, radius, kind: noises.kind.get(row), source: noises.source.get(row).unwrap_or(NOBODY) }
    }
}

/// Each listener's list of the noises that it hears. Keep one and pass it to every frame: its memory is reused, at
/// eight bytes a pair, or up to 32 with routes or levels.
///
/// Two hearings are equal when their lists are, order included.
#[derive(Clone, Default)]
pub struct Hearings {
    pub(crate) lists: Lists<AudibleColumns>,
    pub(crate) noises: Vec<Noise>,
    pub(crate) turns: Vec<Turn>,
    /// The scene's, which the noises and the routes count from.
    pub(crate) origin: Origin,
}

impl Hearings {
    /// No listeners, and no memory held yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// The number of listeners, each of whom has a list.
    pub fn listener_count(&self) -> usize {
        self.lists.rows()
    }

    /// The number of noises in the frame.
    pub fn noise_count(&self) -> usize {
        self.noises.len()
    }

    /// The length of all lists together.
    pub fn pair_count(&self) -> usize {
        self.lists.total()
    }

    /// The noises that a listener hears, as indices, in an order that depends on the noises alone.
    ///
    /// # Panics
    /// If there is no such listener, here and in the other methods that take one. Where there are no listeners at all, as
    /// after a tick without sounds, every row's list is empty.
    #[inline]
    pub fn noises(&self, listener: usize) -> &[u32] {
        self.list(listener).noises
    }

    /// The strength of each of a listener's [noises](Self::noises).
    #[inline]
    pub fn strengths(&self, listener: usize) -> &[f32] {
        self.list(listener).strengths
    }

    /// The length of the route of each of a listener's [noises](Self::noises). Empty unless the frame has
    /// [routes](Noises::with_routes) or [levels](Noises::with_level).
    #[inline]
    pub fn lengths(&self, listener: usize) -> &[f32] {
        self.list(listener).lengths
    }

    /// Where each of a listener's [noises](Self::noises) seems to come from: its route's last bend, or the noise
    /// itself. Empty unless the frame has routes or levels.
    #[inline]
    pub fn apparent_origins(&self, listener: usize) -> &[[f32; 3]] {
        self.list(listener).apparent_origins
    }

    /// The decibels that arrive of each of a listener's [noises](Self::noises), with NaN for those that have no level.
    /// Empty unless the frame has levels.
    #[inline]
    pub fn received(&self, listener: usize) -> &[f32] {
        self.list(listener).received
    }

    /// Each of a listener's [noises](Self::noises), with all that is known of it.
    pub fn heard(&self, listener: usize) -> impl ExactSizeIterator<Item = Heard> + Clone {
        let list = self.list(listener);
        self.expect_after(listener);
        (0..list.noises.len()).map(move |place| self.heard_at(list, place))
    }

    /// After a tick without sounds there are no lists, and nobody hears anything.
    #[inline]
    fn list(&self, listener: usize) -> Audible<'_> {
        if self.lists.rows() == 0 { Audible::default() } else { self.lists.get(listener) }
    }

    /// Listeners are mostly asked for in turn, and their lists lie scattered.
    #[inline]
    fn expect_after(&self, listener: usize) {
        if listener + 8 < self.listener_count() {
            let Audible { noises, strengths, routes, .. } = self.lists.get(listener + 8);
            for list in [noises, bytemuck::cast_slice(strengths), routes] {
                prefetch(list.first());
                prefetch(list.last());
            }
        }
    }

    /// The strongest of them, and among equals the one with the lowest index.
    #[inline]
    pub(crate) fn strongest(&self, listener: usize) -> Option<Heard> {
        self.expect_after(listener);
        // Strengths are never negative, so their bits sort as they do.
        let list @ Audible { noises, strengths, .. } = self.list(listener);
        let keys = noises.iter().zip(strengths).map(|(&noise, it)| u64::from(it.to_bits()) << 32 | u64::from(!noise));
        let strongest = !keys.max()? as u32;
        let place =
            noises.iter().zip(0..).fold(0, |found, (&noise, place)| if noise == strongest { place } else { found });
        Some(self.heard_at(list, place))
    }

    #[inline]
    fn heard_at(&self, list: Audible, place: usize) -> Heard {
        let noise = list.noises[place];
        let Noise { position, kind, source, .. } = self.noises[noise as usize];
        let bend = list.routes.get(place).and_then(|&route| Some(self.turns.get(route as usize)?.at));
        let [position, apparent_origin] = [position, bend.unwrap_or(position)].map(|at| self.origin.to_world(at));
        Heard {
            noise,
            strength: list.strengths[place],
            kind,
            source: (source != NOBODY).then_some(source),
            position: narrow(position),
            position_f64: position,
            apparent_origin: narrow(apparent_origin),
            apparent_origin_f64: apparent_origin,
            length: list.lengths.get(place).copied(),
            received: list.received.get(place).copied().filter(|received| !received.is_nan()),
        }
    }

    /// The legs of the noise at a place in a listener's list, from the last to the first. There are none if it is straight.
    pub(crate) fn turns(&self, listener: usize, place: usize) -> impl DoubleEndedIterator<Item = Turn> {
        let list = self.list(listener);
        let turns = list.routes.get(place).and_then(|&route| self.turns.get(route as usize..)).unwrap_or_default();
        let (len, noise) =
            (turns.iter().position(|turn| turn.at[0].is_nan()), self.noises[list.noises[place] as usize]);
        let turns = turns[..len.map_or(0, |bends| bends + 1)].iter();
        turns.map(move |&turn| if turn.at[0].is_nan() { Turn { at: noise.position, ..turn } } else { turn })
    }

    /// The points that it has passed: its bends from the last to the first, and then its position.
    #[cfg(feature = "pictures")]
    pub(crate) fn way_back(&self, listener: usize, place: usize) -> impl Iterator<Item = [f32; 3]> {
        let (turns, noise) = (self.turns(listener, place), self.noises[self.noises(listener)[place] as usize]);
        turns.rev().skip(1).map(|turn| turn.at).collect::<Vec<_>>().into_iter().rev().chain([noise.position])
    }

    /// Every `[listener, noise]` pair, in the listeners' order.
    pub fn pairs(&self) -> impl Iterator<Item = [u32; 2]> + Clone {
        (0..self.listener_count()).flat_map(|row| self.noises(row).iter().map(move |&noise| [row as u32, noise]))
    }
}

impl PartialEq for Hearings {
    fn eq(&self, other: &Self) -> bool {
        let rows = self.listener_count();
        rows == other.listener_count() && (0..rows).all(|row| self.heard(row).eq(other.heard(row)))
    }
}

impl std::fmt::Debug for Hearings {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_list().entries((0..self.listener_count()).map(|listener| self.noises(listener))).finish()
    }
}
