//! A hearing frame as the host describes it.

use std::mem::MaybeUninit;

use crate::column::{Column, Table, with_columns};
use crate::pointer::{choose, given, sized, unless_zero};
use crate::status::Result;

/// The ears of a frame. The columns after `radius` are optional.
#[repr(C)]
pub struct Listeners {
    size: usize,
    count: usize,
    /// The numbers in each point: 2 or 3. It has no default.
    dimensions: u32,
    /// Point: the ear.
    position: Column,
    /// float: a noise reaches it as far as their two radii together.
    radius: Column,
    /// uint32_t: the kinds of noise that it notices, one bit each; all by default.
    filter: Column,
    /// uint64_t: its stable id, by which a tracker knows it; its index by default.
    id: Column,
    /// uint32_t: its world, outside which it hears nothing; 0 by default.
    world: Column,
    /// float: the least that it hears of a noise with a level, in decibels; 0 by default.
    threshold: Column,
    /// float: it does not hear a noise that is more than so many decibels below the others together; infinite by default.
    masking: Column,
    /// bool: whether the row is in use; true by default. If not, its other values may be anything.
    present: Column,
    /// uint32_t: the listener that stands for it as a noise's source, for several ears of one person; itself by default.
    identity: Column,
}

/// Which noises also travel round the edges of the occluders that muffle.
#[repr(C)]
pub enum Routes {
    /// Those that have a level.
    Default = 0,
    All = 1,
    None = 2,
}

/// The noises of a frame. The columns after `radius` are optional.
#[repr(C)]
pub struct Noises {
    size: usize,
    count: usize,
    /// The numbers in each point: 2 or 3; by default as for the listeners.
    dimensions: u32,
    /// Point: where it is made.
    position: Column,
    /// float: it may be infinite. With a level it may be left out.
    radius: Column,
    /// uint32_t: its kind, as one or more bits; 1 by default.
    kind: Column,
    /// uint32_t: the listener who made it and so does not hear it, or CROWDSENSE_NOBODY, the default.
    source: Column,
    /// uint32_t: its world; 0 by default.
    world: Column,
    /// float: its level in decibels at 1 m, which then counts in place of the radii; or NaN, the default.
    level: Column,
    /// float: its frequency in hertz, with which a level loses more on a route that bends; or NaN, the default.
    frequency: Column,
    /// Point: the side on which it sounds if it is on a wall or a floor. With zero, the default, that is its source's.
    forward: Column,
    /// float: how much weaker it is straight behind than along its forward, from 0, the default, to 1.
    directivity: Column,
    /// bool: whether the row is a noise at all; true by default. If not, its other values may be anything.
    present: Column,
    routes: MaybeUninit<Routes>,
}

impl Listeners {
    pub(crate) fn read(&self) -> Result<cs::Listeners<'_>> {
        sized!("listeners", Some(self))?;
        let table = Table { name: "listeners", count: self.count, dimensions: self.dimensions };
        let (position, radius) = (table.points("position", &self.position)?, table.values("radius", &self.radius)?);
        with_columns!(cs::Listeners::new(position, radius), table, self: filter, id, world, threshold, masking, present, identity)
    }

    /// Lends the engine's form of the listeners and the noises to `borrow`.
    pub(crate) fn lend<R>(
        (listeners, noises): (Option<&Self>, Option<&Noises>),
        borrow: impl FnOnce(&cs::Listeners, &cs::Noises) -> Result<R>,
    ) -> Result<R> {
        let (listeners, noises) = (given("listeners", listeners)?, given("noises", noises)?);
        borrow(&listeners.read()?, &noises.read(listeners.dimensions)?)
    }
}

impl Noises {
    pub(crate) fn read(&self, dimensions: u32) -> Result<cs::Noises<'_>> {
        sized!("noises", Some(self))?;
        let dimensions = unless_zero(dimensions, self.dimensions, |_, own| own);
        let table = Table { name: "noises", count: self.count, dimensions };
        let has_radius = self.radius.is_given() || !self.level.is_given();
        let radius = if has_radius { table.values("radius", &self.radius)? } else { 0.0.into() };
        let noises = cs::Noises::new(table.points("position", &self.position)?, radius);
        let noises = choose!("noises.routes", self.routes,
            Routes::Default => noises,
            Routes::All => noises.with_routes(true),
            Routes::None => noises.with_routes(false),
        )?;
        with_columns!(noises, table, self: kind, source, world, level, frequency, forward, directivity, present)
    }
}
