//! Adds, places, switches and removes a scene's movable occluders.

use std::sync::Arc;

use super::build::{BuildMode, build, build_ground};
use super::heightfield::Heightfield;
use super::mesh::{Instance, Mesh};
use super::surfaces::{material, within};
use super::{Occluder, OccluderId, Placement, Primitive, Scene, Shape};
use crate::base::{EXTENT, Error, Origin};
use crate::index::{Region, Transform};
use crate::input::check::{self, Position};
use crate::lanes::with_default_float_mode;

#[derive(Clone, Debug, Default)]
pub(super) struct Movable {
    pub instance: Instance,
    /// The origin of its mesh, so that it keeps its precision wherever it was modelled.
    pub anchor: Origin,
    pub placement: Placement,
    pub enabled: bool,
    /// None if it is in every world.
    pub world: Option<u32>,
    /// A fixed heightfield is an instance too, but one that the host cannot change.
    pub is_fixed: bool,
}

impl Scene {
    /// Adds an occluder that can be moved, switched off and removed. Its own BVH is built once, on the calling thread,
    /// and no other is rebuilt.
    ///
    /// # Errors
    /// As for [`Scene::new`].
    pub fn add(&mut self, occluder: Occluder) -> Result<OccluderId, Error> {
        with_default_float_mode(|| {
            let movable = self.movable(&occluder, None, false)?;
            Ok(self.insert(OccluderId(self.next_id), movable))
        })
    }

    /// Adds a copy of a movable occluder as it was added: switched on, in every world, and not yet placed. The two share
    /// their triangles and their BVH, so a copy costs the same whatever its size.
    ///
    /// # Errors
    /// If there is no such movable occluder.
    pub fn add_copy(&mut self, occluder: OccluderId) -> Result<OccluderId, Error> {
        let Movable { instance, anchor, .. } = &self.movables[self.slot(occluder)?];
        let (mesh, anchor) = (instance.mesh.clone(), *anchor);
        with_default_float_mode(|| {
            let movable = self.instance_of(mesh, anchor, Placement::default(), None)?;
            Ok(self.insert(OccluderId(self.next_id), movable))
        })
    }

    /// Puts a movable occluder somewhere, relative to how it was added.
    ///
    /// # Errors
    /// If there is no such movable occluder, or a corner would not be finite and within 1e9.
    pub fn place(&mut self, occluder: OccluderId, placement: Placement) -> Result<(), Error> {
        with_default_float_mode(|| {
            let slot = self.slot(occluder)?;
            let transform = self.checked_transform(&self.movables[slot], placement, ("placement", None))?;
            self.set_placement(slot, placement, transform);
            Ok(())
        })
    }

    /// Puts a movable occluder in one [world](crate::Observers::with_world), or with `None` in every world, which is
    /// where it starts.
    ///
    /// # Errors
    /// If there is no such movable occluder.
    pub fn set_world(&mut self, occluder: OccluderId, world: Option<u32>) -> Result<(), Error> {
        with_default_float_mode(|| self.slot(occluder).map(|slot| self.move_to_world(slot, world)))
    }

    /// Switches a movable occluder on or off, for both sight and sound.
    ///
    /// # Errors
    /// If there is no such movable occluder.
    pub fn set_enabled(&mut self, occluder: OccluderId, enabled: bool) -> Result<(), Error> {
        with_default_float_mode(|| self.slot(occluder).map(|slot| self.switch(slot, enabled)))
    }

    /// Takes a movable occluder out for good.
    ///
    /// # Errors
    /// If there is no such movable occluder.
    pub fn remove(&mut self, occluder: OccluderId) -> Result<(), Error> {
        with_default_float_mode(|| self.slot(occluder).map(|_| self.take_out(occluder)))
    }

    /// The number of its movable occluders.
    pub fn movable_count(&self) -> usize {
        self.slots.len() - self.fixed_fields
    }

    /// Leaves out the ids below `next`, so that a host can rebuild a scene from records of its own, with the same ids.
    ///
    /// # Errors
    /// If a higher id has been used.
    pub fn skip_ids_to(&mut self, next: OccluderId) -> Result<(), Error> {
        if !(self.next_id..1 << 63).contains(&next.0) {
            return Err(Error::bad("next", None, next.0, "above every id that has been used, and below 2^63"));
        }
        self.next_id = next.0;
        Ok(())
    }

    fn slot(&self, id: OccluderId) -> Result<usize, Error> {
        self.named_slot(id, "occluder", None)
    }

    pub(super) fn named_slot(&self, id: OccluderId, field: &'static str, row: Option<usize>) -> Result<usize, Error> {
        let slot = self.slots.get(&id).map(|&slot| slot as usize).filter(|&slot| !self.movables[slot].is_fixed);
        slot.ok_or_else(|| {
            Error::bad(
                field,
                row,
                id.0,
                "one that was added and not removed: those that a scene is built with are fixed",
            )
        })
    }

    /// The transform that places a movable. Errors name this field and row.
    pub(super) fn checked_transform(
        &self,
        Movable { instance: before, anchor, .. }: &Movable,
        placement: Placement,
        (field, row): (&'static str, Option<usize>),
    ) -> Result<Option<Transform>, Error> {
        let endless = before.mesh.primitives.first().is_some_and(|first| first.surface.is_endless()).then_some(self.up);
        let own = before.mesh.field.as_ref().map(|field| field.placement).unwrap_or_default();
        let transform = own.then(placement).between(*anchor, self.origin()).transform(endless);
        let placed = Instance { mesh: before.mesh.clone(), occluder: None, transform, placed: None };
        // Only a mesh whose box comes near the limit has its corners checked one by one.
        let is_well_within = |Region { center, half }: Region| {
            let ([a, b], height) = self.up.split((center.abs() + half).to_array());
            a < EXTENT && b < EXTENT && (endless.is_some() || height < EXTENT)
        };
        if placed.transform != before.transform && !placed.region().is_none_or(is_well_within) {
            for Primitive { surface, .. } in placed.primitives(glam::Vec3::ZERO) {
                surface.corners().iter().try_for_each(|&c| check::value(field, row, c, &Position).map(drop))?;
            }
        }
        Ok(transform)
    }

    pub(super) fn set_placement(&mut self, slot: usize, placement: Placement, transform: Option<Transform>) {
        self.movables[slot].placement = placement;
        if self.movables[slot].instance.transform != transform {
            self.movables[slot].instance.place(transform);
            self.reinsert(slot);
        }
    }

    pub(super) fn switch(&mut self, slot: usize, enabled: bool) {
        if std::mem::replace(&mut self.movables[slot].enabled, enabled) != enabled {
            self.reinsert(slot);
        }
    }

    pub(super) fn move_to_world(&mut self, slot: usize, world: Option<u32>) {
        let (id, before) =
            (self.movables[slot].instance.occluder, std::mem::replace(&mut self.movables[slot].world, world));
        self.instances.remove(before, slot as u32);
        before.zip(id).inspect(|key| _ = self.owned.remove(key));
        self.owned.extend(world.zip(id));
        self.reinsert(slot);
    }

    /// Does nothing if it is gone already.
    pub(super) fn take_out(&mut self, id: OccluderId) {
        let Some(slot) = self.slots.remove(&id) else { return };
        let Movable { instance, world, .. } = std::mem::take(&mut self.movables[slot as usize]);
        self.has.add(instance.mesh.has, -1);
        self.instances.remove(world, slot);
        world.inspect(|&world| _ = self.owned.remove(&(world, id)));
        self.free_slots.push(slot);
    }

    /// Checks and builds an occluder. `index` is its place among several, for errors.
    pub(super) fn movable(&self, occluder: &Occluder, index: Option<usize>, is_fixed: bool) -> Result<Movable, Error> {
        let mode = if is_fixed { BuildMode::Parallel } else { BuildMode::Serial };
        let (material, placement) = (material(occluder, OccluderId(0), index)?, occluder.placement());
        let may_be_far = occluder.may_be_far() || self.origin() != Origin::default();
        let anchor = match occluder.shape() {
            // Its corners are then rounded as those of the fixed part are.
            Shape::Heightfield { .. } if is_fixed && placement == Placement::default() => self.origin(),
            Shape::Heightfield { .. } => Origin::near(occluder.own_corners(self.up)),
            _ => Origin::near(occluder.corners(self.up).filter(|_| may_be_far)),
        };
        let mesh = match Heightfield::new(occluder.shape(), (anchor, self.up), material).map_err(within(index))? {
            Some(field) => build_ground(field.placed(placement), mode),
            None => {
                let mut primitives = Vec::new();
                self.add_primitives((occluder, anchor), index, &mut primitives)?;
                build(primitives, mode)
            }
        };
        Ok(Movable { is_fixed, ..self.instance_of(Arc::new(mesh), anchor, Placement::default(), index)? })
    }

    /// It is switched on, and in every world.
    pub(super) fn instance_of(
        &self,
        mesh: Arc<Mesh>,
        anchor: Origin,
        placement: Placement,
        index: Option<usize>,
    ) -> Result<Movable, Error> {
        let instance = Instance { mesh, occluder: None, transform: None, placed: None };
        let mut movable = Movable { instance, anchor, placement, enabled: true, world: None, is_fixed: false };
        movable.instance.place(self.checked_transform(&movable, placement, ("occluder", index))?);
        Ok(movable)
    }

    /// The id must not be in use. Later ones go on from it.
    pub(super) fn insert(&mut self, id: OccluderId, mut movable: Movable) -> OccluderId {
        movable.instance.occluder = Some(id);
        self.has.add(movable.instance.mesh.has, 1);
        self.owned.extend(movable.world.map(|world| (world, id)));
        self.fixed_fields += usize::from(movable.is_fixed);
        let slot = self.free_slots.pop().unwrap_or(self.movables.len() as u32);
        match self.movables.get_mut(slot as usize) {
            Some(free) => *free = movable,
            None => self.movables.push(movable),
        }
        self.instances.reserve(self.movables.len());
        self.slots.insert(id, slot);
        self.reinsert(slot as usize);
        self.next_id = self.next_id.max(id.0 + 1);
        id
    }

    /// Brings the top-level BVH up to date with one movable.
    fn reinsert(&mut self, slot: usize) {
        let Movable { instance, enabled, world, .. } = &self.movables[slot];
        self.instances.remove(*world, slot as u32);
        if let Some(region) = instance.region().filter(|_| *enabled) {
            self.instances.insert(*world, slot as u32, region);
        }
    }
}
