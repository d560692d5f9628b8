//! Those who listen, and what they may hear.

use super::check::{self, Below, Position, RowSet};
use super::set::{Field, set};
use super::{Column, Datum, IntoPoints, Members, Points, Set};
use crate::base::Error;
use crate::rules::loudness::{Acuity, Directivity, Loudness};
use crate::rules::sound::Unstated;

set! {
    /// The ears of a frame.
    Listeners, named ["listeners"] {}

    /// A noise reaches it as far as their two radii together.
    radius: Column<'a, f32> = 0.0, Reach;
    /// The [kinds](Noises::with_kind) of noise that it notices, one bit each; all by default. With 0 it is deaf.
    filter: Column<'a, u32> = u32::MAX, Any, with_filter;
    /// The least that it hears of a noise with a [level](Noises::with_level), in decibels; 0 by default.
    threshold: Column<'a, f32> = 0.0, Decibels, with_threshold;
    /// It does not hear a noise with a level that is more than so many decibels below the summed power of the others
    /// that reach its threshold, whatever their kind. Infinite by default. With -15, a noise must be 15 dB above them.
    masking: Column<'a, f32> = f32::INFINITY, Margin, with_masking;
    /// The listener that stands for it as a noise's [source](Noises::with_source); itself by default. Give all the ears
    /// of one person the same, and none of them hears that person's noises.
    identity: Column<'a, Option<u32>> = None, Any, with_identity;
    /// Whether the row is in use; true by default. If not, it hears nothing, its other values may be anything, and a
    /// [`Tracker`](crate::Tracker) treats it as removed.
    present: Column<'a, bool> = true, Any, with_present;
    /// The [world](crate::Observers::with_world) that it is in; 0 by default. It hears only that world's noises.
    world: Column<'a, u32> = 0, Any, with_world;
    /// Its stable id, by which a [`Tracker`](crate::Tracker) knows it from tick to tick; its index by default.
    id: Column<'a, u64> = 0, Any, with_id;
}

impl<'a> Listeners<'a> {
    /// Listeners at `position`, in 2D or 3D. A noise reaches one as far as their two radii together.
    pub fn new<P>(position: impl IntoPoints<'a, P>, radius: impl Into<Column<'a, f32>>) -> Self {
        Self { radius: Field::set(radius), ..Self::at(Points::new(position)) }
    }

    /// The number of listeners.
    pub fn len(&self) -> usize {
        self.position.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    #[inline]
    pub(crate) fn acuity(&self, row: usize) -> Acuity {
        Acuity { radius: self.radius.get(row), threshold: self.threshold.get(row) }
    }

    pub(crate) fn in_datum(self, datum: Datum) -> Self {
        Self { position: self.position.in_datum(datum), ..self }
    }

    pub(crate) fn members(&self) -> Members<'a> {
        Members { position: self.position, world: self.world.given(), present: self.present.given() }
    }

    /// The source whose noises are a row's own.
    #[inline(always)]
    pub(crate) fn person(&self, row: usize) -> u32 {
        self.identity.get(row).unwrap_or(row as u32)
    }

    /// `checked` are rows whose positions have passed, and which these may be.
    pub(crate) fn check(&self, noises: &Noises, checked: Option<&Members>) -> Result<(), Error> {
        let rows = RowSet::new("listeners.present", self.len(), self.present.given())?;
        if !checked.is_some_and(|checked| checked.is(&self.members())) {
            check::points("listeners.position", &self.position, rows, &Position)?;
        }
        self.check_columns(0, rows)?;
        check::column("listeners.identity", &self.identity, rows, &Below(self.len()))?;
        let rows = RowSet::new("noises.present", noises.len(), noises.present.given())?;
        check::points("noises.position", &noises.position, rows, &Position)?;
        noises.check_columns(0, rows)?;
        noises.forward.given().map_or(Ok(()), |it| check::same_dimension("noises.forward", &it, &noises.position))?;
        check::column("noises.source", &noises.source, rows, &Below(self.len()))
    }
}

set! {
    /// The noises of a frame.
    Noises, named ["noises"] {
        /// None leaves it to each noise.
        routes: Option<bool> = None;
    }

    /// It reaches a listener as far as their two radii together. It may be infinite.
    radius: Column<'a, f32> = 0.0, Reach;
    /// Its kind, as one or more bits; 1 by default. A listener notices it if its [filter](Listeners::with_filter)
    /// shares a bit.
    kind: Column<'a, u32> = 1, Any, with_kind;
    /// The listener who made it, if any. Nobody hears their own noise.
    source: Column<'a, Option<u32>> = None, Any, with_source;
    /// The way that it faces, at any length. Within 3 cm of a surface that muffles, it sounds on that side, or else on
    /// that of its source. Zero, the default, is no direction.
    forward: Points<'a> = [0.0; 3], Finite;
    /// How much weaker it is straight behind than along its [forward](Self::with_forward), from 0 to 1. The default is 0.
    /// Its reach, or its pressure, is multiplied by `1 - directivity * (1 - cosine) / 2`.
    directivity: Column<'a, f32> = 0.0, Share, with_directivity;
    /// Its level, in decibels at 1 m, if it has one. Then neither its radius nor a listener's counts: it is heard where
    /// it reaches a listener's [threshold](Listeners::with_threshold).
    level: Column<'a, Option<f32>> = None, Level, with_level;
    /// Its frequency in hertz, if it has one. A noise with a level then loses more on a route that bends.
    frequency: Column<'a, Option<f32>> = None, Frequency, with_frequency;
    /// Whether the row is a noise at all; true by default. If not, its other values may be anything.
    present: Column<'a, bool> = true, Any, with_present;
    /// The [world](crate::Observers::with_world) that it is made in; 0 by default.
    world: Column<'a, u32> = 0, Any, with_world;
}

impl<'a> Noises<'a> {
    /// Noises at `position`, in 2D or 3D. `radius` may be infinite.
    pub fn new<P>(position: impl IntoPoints<'a, P>, radius: impl Into<Column<'a, f32>>) -> Self {
        Self { radius: Field::set(radius), ..Self::at(Points::new(position)) }
    }

    /// The way that each faces, at any length. Within 3 cm of a surface that muffles, it sounds on that side, or else on
    /// that of its [source](Self::with_source). Zero, the default, is no direction.
    pub fn with_forward<V>(self, forward: impl IntoPoints<'a, V>) -> Self {
        Self { forward: Field::set(Points::new(forward)), ..self }
    }

    /// Whether they all also travel along routes, round the edges of the occluders, or none does. By default
    /// those with a [level](Self::with_level) do.
    pub fn with_routes(self, routes: bool) -> Self {
        Self { routes: Some(routes), ..self }
    }

    /// The number of noises.
    pub fn len(&self) -> usize {
        self.position.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Where one noise is made. In 2D, z is zero.
    ///
    /// # Panics
    /// If there is no such noise, here and in [`Noises::radius`].
    pub fn position(&self, noise: usize) -> [f32; 3] {
        self.position.get(noise)
    }

    /// One noise's radius.
    pub fn radius(&self, noise: usize) -> f32 {
        self.radius.get(noise)
    }

    pub(crate) fn in_datum(self, datum: Datum) -> Self {
        Self { position: self.position.in_datum(datum), ..self }
    }

    pub(crate) fn members(&self) -> Members<'a> {
        Members { position: self.position, world: self.world.given(), present: self.present.given() }
    }

    #[inline]
    pub(crate) fn loudness(&self, noise: usize) -> Loudness {
        match self.level.get(noise) {
            Some(level) => Loudness::Level { level, frequency: self.frequency.get(noise) },
            None => Loudness::Radius(self.radius.get(noise)),
        }
    }

    /// None if it is the same all round.
    #[inline]
    pub(crate) fn directivity_of(&self, noise: usize) -> Option<Directivity> {
        let share = self.directivity.given()?.get(noise);
        Some(Directivity { forward: self.forward.get(noise), share }).filter(|it| share > 0.0 && it.forward != [0.0; 3])
    }

    /// Whether the noises with a level take routes, or those without.
    #[inline]
    pub(crate) fn takes_routes_when(&self, has_level: bool) -> bool {
        self.routes.unwrap_or(has_level)
    }

    /// What the surfaces without a stated transmission do to a noise.
    #[inline]
    pub(crate) fn unstated(&self, noise: usize) -> Unstated {
        self.unstated_when(self.level.get(noise).is_some())
    }

    #[inline]
    pub(crate) fn unstated_when(&self, has_level: bool) -> Unstated {
        if self.routes == Some(true) || has_level { Unstated::Silences } else { Unstated::Passes }
    }

    /// Whether their hearings have lengths and origins.
    pub(crate) fn has_lengths(&self) -> bool {
        self.routes == Some(true) || self.level.is_given()
    }
}
