//! A leaf of a mesh, where it stands.

use glam::{DVec3, Vec3};

use super::facets::{Facets, SurfaceFilter};
use super::mesh::Instance;
use super::{OccluderId, Primitive};
use crate::base::{Image, NOBODY, Wrap};
use crate::index::Region;
use crate::lanes::{Lanes, ROW, kernel, prefetch_at};
use crate::rules::sound::Transmission;

/// Names a leaf until the scene changes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct LeafId {
    /// None for the fixed part.
    pub(super) slot: Option<u32>,
    pub(super) index: u32,
    pub(super) image: Image,
}

#[derive(Clone, Copy)]
pub(crate) struct Leaf<'a> {
    pub id: LeafId,
    instance: &'a Instance,
    wrap: &'a Wrap,
    /// None in a heightfield.
    stored: Option<&'a Facets>,
}

impl<'a> Leaf<'a> {
    #[inline(always)]
    pub(super) fn new(id: LeafId, instance: &'a Instance, wrap: &'a Wrap) -> Self {
        Self { id, instance, wrap, stored: instance.mesh.leaves.get(id.index as usize) }
    }

    /// Its stored facets, if they stand as they are.
    #[inline(always)]
    fn plain(&self) -> Option<&'a Facets> {
        self.stored.filter(|_| self.instance.transform.is_none() && self.id.image == [0; 3])
    }

    /// Its facets where they stand, if those are stored.
    #[inline(always)]
    fn standing(&self) -> Option<&'a Facets> {
        self.instance.standing(self.id.index as usize).filter(|_| self.id.image == [0; 3])
    }

    #[inline(always)]
    fn shift(&self) -> Vec3 {
        self.wrap.offset(self.id.image)
    }

    /// The index of the first or the second primitive of the facet in a lane, or `NOBODY`.
    #[inline(always)]
    fn index(&self, lane: usize, half: usize) -> usize {
        let made = if half == 0 { self.id.index as usize * ROW + lane } else { NOBODY as usize };
        self.stored.map_or(made, |facets| facets.primitive(lane, half))
    }

    fn primitive(&self, index: usize) -> Primitive {
        let own = self.instance.mesh.primitive(index);
        let placed =
            if self.plain().is_some() { own } else { own.placed(self.instance.shifted(self.shift()).as_ref()) };
        Primitive { occluder: self.instance.occluder.unwrap_or(own.occluder), ..placed }
    }

    /// The one or two primitives of the facet in a lane.
    pub fn primitives(&self, lane: usize) -> impl Iterator<Item = Primitive> {
        let indices = [0, 1].map(|half| self.index(lane, half)).into_iter();
        indices.filter(|&index| index != NOBODY as usize).map(|index| self.primitive(index))
    }

    /// Gets ready to read the primitives of the facet in a lane.
    #[inline(always)]
    pub fn prefetch(&self, lane: usize) {
        if let (Some(facets), first) = (self.stored, self.instance.mesh.primitives.as_ptr()) {
            (0..2).for_each(|half| prefetch_at(first.wrapping_add(facets.primitive(lane, half))));
        }
    }

    /// The occluder and the [plane](crate::rules::Surface::plane) of the first or the second primitive of the facet in a lane.
    #[inline(always)]
    pub fn plane(&self, lane: usize, half: usize) -> (OccluderId, (DVec3, DVec3)) {
        let Some(facets) = self.plain() else {
            let Primitive { occluder, surface, .. } = self.primitive(self.index(lane, half));
            return (occluder, surface.plane());
        };
        let own = &self.instance.mesh.primitives[facets.primitive(lane, half)];
        (self.instance.occluder.unwrap_or(own.occluder), own.surface.plane())
    }

    /// The facets where they stand. Those that must be made or moved are written to `spare`.
    #[inline(always)]
    pub(super) fn placed<'b, L: Lanes>(&'b self, spare: &'b mut Option<Facets>) -> &'b Facets {
        self.standing().unwrap_or_else(|| self.place::<L>(spare))
    }

    fn place<'b, L: Lanes>(&self, spare: &'b mut Option<Facets>) -> &'b Facets {
        kernel!(L, || {
            let facets = match self.stored {
                Some(stored) => spare.insert(stored.clone()),
                None => spare.insert(Facets::default()),
            };
            if let Some(field) = &self.instance.mesh.field {
                field.fill::<L>(self.id.index as usize, facets);
            }
            if let Some(transform) = &self.instance.shifted(self.shift()) {
                facets.place::<L>(transform);
            }
            facets
        })
    }

    /// A bit for each opaque facet on a layer of `mask` whose box overlaps any of these regions.
    pub fn overlapping<L: Lanes>(&self, regions: &[Region], mask: u32) -> u32 {
        self.passing::<L>(regions, SurfaceFilter::Opaque(mask))
    }

    /// The same for the facets that pass a filter.
    #[inline(always)]
    pub(super) fn passing<L: Lanes>(&self, regions: &[Region], filter: SurfaceFilter) -> u32 {
        kernel!(L, || {
            let (mut spare, mut lanes) = (None, 0);
            let (facets, transform) = match self.standing() {
                Some(facets) => (facets, None),
                None => (
                    self.instance.mesh.facets::<L>(self.id.index as usize, &mut spare),
                    self.instance.shifted(self.shift()),
                ),
            };
            for at in L::steps_with(facets.used) {
                let boxes = facets.boxes.load::<L>(at);
                let boxes = if let Some(transform) = &transform { transform.bounds(boxes) } else { boxes };
                lanes |= (boxes.overlapping_any(regions) & L::bits(facets.blocks::<L>(at, filter))) << at;
            }
            lanes & facets.used
        })
    }

    /// The share that a facet lets through, of sound or else of light.
    #[inline(always)]
    pub fn share(&self, lane: usize, filter: SurfaceFilter) -> f32 {
        match (filter, self.stored) {
            (SurfaceFilter::Sound(unstated), Some(facets)) => Transmission(facets.transmission[lane]).share(unstated),
            _ => self.instance.mesh.primitive(self.index(lane, 0)).share(filter),
        }
    }
}
