//! The ray queries: any hit and all hits, and beside this file closest hit. Each is one traversal with a collector of
//! its own.

use std::ops::ControlFlow;

use super::mesh::Instance;
use super::shadow::{Shadow, Shadows, hides};
use super::{Leaf, LeafId, Primitive, Scene, SurfaceFilter};
use crate::base::{Aabb, Image};
use crate::index::{Bvh, Packet, Region, SearchBox, Transform};
use crate::lanes::{Lanes, kernel, ones};
use crate::rules::Crossing;

/// A facet that some rays of a packet may hit.
pub(crate) struct FacetHits<'a> {
    pub leaf: Leaf<'a>,
    pub lane: usize,
    /// Its leaf's shadows, from the packet's origin.
    pub shadows: &'a Shadows,
    /// The active rays that may hit it, and those of them that surely do.
    pub maybe: u64,
    pub surely: u64,
}

impl FacetHits<'_> {
    /// Where a ray crosses it, by the scalar rule.
    pub fn crossings(&self, packet: &Packet, ray: usize) -> impl Iterator<Item = (Primitive, Crossing)> + use<'_> {
        let (from, to) = (packet.origin.to_array(), packet.end(ray));
        self.leaf.primitives(self.lane).filter_map(move |primitive| Some((primitive, primitive.crossing(from, to)?)))
    }
}

/// What a ray in one world can meet: the scene's fixed part, and the instances that are in every world or in that one.
#[derive(Clone, Copy)]
pub(crate) struct WorldScene<'a> {
    pub(super) scene: &'a Scene,
    instances: [Bvh<'a>; 2],
    /// Its [bounds](Self::bounds), if the scene wraps.
    repeated: Option<Aabb>,
}

impl<'a> WorldScene<'a> {
    #[inline]
    pub(super) fn new(scene: &'a Scene, world: u32) -> Self {
        let this =
            Self { scene, instances: [scene.instances.bvh(None), scene.instances.bvh(Some(world))], repeated: None };
        Self { repeated: scene.wrapping().wraps().then(|| this.bounds()), ..this }
    }

    /// Whether nothing in it can block a ray.
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.scene.instance(None).mesh.bvh().is_empty() && self.instances.iter().all(Bvh::is_empty)
    }

    /// A box round everything in it.
    pub fn bounds(&self) -> Aabb {
        let trees = self.instances.into_iter().chain([self.scene.instance(None).mesh.bvh()]);
        trees.filter_map(|bvh| Some(bvh.nodes[bvh.root? as usize].region().aabb())).fold(Aabb::EMPTY, Aabb::union)
    }

    /// Ends each active ray that a surface blocks. `blocker` is told of the facets that did.
    #[inline(always)]
    pub fn any_hit<L: Lanes>(&self, packet: &mut Packet, filter: SurfaceFilter, mut blocker: impl FnMut(&FacetHits)) {
        self.trace::<L>(packet, filter, &mut |packet, facet| {
            packet.active &= !facet.surely;
            for ray in ones(facet.maybe & packet.active) {
                packet.active ^= u64::from(facet.crossings(packet, ray).next().is_some()) << ray;
            }
            if facet.surely != 0 {
                blocker(facet);
            }
        });
    }

    /// Calls `found` with every crossing of each active ray, in no fixed order.
    pub fn all_hits<L: Lanes>(
        &self,
        packet: &mut Packet,
        filter: SurfaceFilter,
        mut found: impl FnMut(usize, &Primitive, Crossing),
    ) {
        self.trace::<L>(packet, filter, &mut |packet, facet| {
            for ray in ones(facet.maybe) {
                facet.crossings(packet, ray).for_each(|(primitive, crossing)| found(ray, &primitive, crossing));
            }
        });
    }

    /// Hands `collect` each facet that an active ray may hit, roughly nearest first. It may end or shorten rays.
    pub fn trace<L: Lanes>(
        &self,
        packet: &mut Packet,
        filter: SurfaceFilter,
        collect: &mut dyn FnMut(&mut Packet, &FacetHits),
    ) {
        let mut shadows = Shadows::default();
        self.trace_leaves::<L>(packet, filter, &mut |packet, leaf, rays| {
            test_leaf::<L>(self.leaf(leaf), filter, packet, rays, &mut shadows, collect);
        });
    }

    /// Hands `test` each leaf that active rays reach, and those rays, roughly nearest first.
    pub(super) fn trace_leaves<L: Lanes>(
        &self,
        packet: &mut Packet,
        filter: SurfaceFilter,
        test: &mut impl FnMut(&mut Packet, LeafId, u64),
    ) {
        let region = Region { center: packet.origin + packet.region.center, ..packet.region };
        let _ = self.each_image(region, |image, shift| {
            let mut trace_instance = |packet: &mut Packet, slot: Option<u32>, rays: u64| {
                let (instance, mut spare) = (self.scene.instance(slot), None);
                let mut test =
                    |packet: &mut Packet, index, rays| test(packet, LeafId { slot, index: index as u32, image }, rays);
                match instance.mesh.may_pass(filter) {
                    false => (),
                    true if is_one_leaf(slot, instance) => test(packet, 0, rays),
                    true => {
                        instance.mesh.bvh().trace::<L>(placed(instance, shift, &mut spare), packet, rays, &mut test)
                    }
                }
            };
            trace_instance(packet, None, packet.active);
            for instances in &self.instances {
                instances.trace::<L>(shift, packet, packet.active, &mut |packet, slot, rays| {
                    trace_instance(packet, Some(slot as u32), rays);
                });
            }
            if packet.active == 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
    }

    /// Calls `found` with each leaf that overlaps a region, until it breaks.
    pub fn overlapping<L: Lanes>(
        &self,
        region: SearchBox,
        found: &mut dyn FnMut(LeafId) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        self.each_image(region.region, |image, shift| {
            let mut search = |slot: Option<u32>| {
                let (instance, mut spare) = (self.scene.instance(slot), None);
                let mut found = |index: usize| found(LeafId { slot, index: index as u32, image });
                if is_one_leaf(slot, instance) {
                    return found(0);
                }
                instance.mesh.bvh().overlapping::<L>(placed(instance, shift, &mut spare), region, found)
            };
            search(None)?;
            self.instances
                .iter()
                .try_for_each(|bvh| bvh.overlapping::<L>(shift, region, |slot| search(Some(slot as u32))))
        })
    }

    /// Visits the scene itself and then, if it wraps, each other image that may meet a region, with the shift to that.
    #[inline(always)]
    fn each_image(
        &self,
        region: Region,
        mut visit: impl FnMut(Image, Option<&Transform>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        visit([0; 3], None)?;
        let (Some(bounds), wrap) = (self.repeated, self.scene.wrapping()) else { return ControlFlow::Continue(()) };
        let mut others = wrap.images(bounds, region.aabb()).filter(|&image| image != [0; 3]);
        others.try_for_each(|image| visit(image, Some(&Transform::shifted(None, wrap.offset(image)))))
    }

    #[inline(always)]
    pub fn leaf(&self, id: LeafId) -> Leaf<'a> {
        Leaf::new(id, self.scene.instance(id.slot), self.scene.wrapping())
    }
}

/// Whether the top-level BVH has already tested the box of an instance's only leaf.
#[inline(always)]
fn is_one_leaf(slot: Option<u32>, instance: &Instance) -> bool {
    slot.is_some() && instance.mesh.leaves.len() == 1
}

/// An instance's transform in an image of the scene, which is written to `spare` if it is not its own.
#[inline(always)]
fn placed<'a>(
    instance: &'a Instance,
    shift: Option<&Transform>,
    spare: &'a mut Option<Transform>,
) -> Option<&'a Transform> {
    let Some(shift) = shift else { return instance.transform.as_ref() };
    Some(spare.insert(Transform::shifted(instance.transform.as_ref(), shift.translation)))
}

#[inline(always)]
fn test_leaf<L: Lanes>(
    leaf: Leaf,
    filter: SurfaceFilter,
    packet: &mut Packet,
    rays: u64,
    shadows: &mut Shadows,
    collect: &mut dyn FnMut(&mut Packet, &FacetHits),
) {
    kernel!(L, || {
        let lanes = leaf.placed::<L>(&mut None).cast::<L>(filter, packet.origin, packet.region, |_| u32::MAX, shadows);
        if lanes == 0 {
            return;
        }
        let hits = &mut Default::default();
        packet.test(
            rays,
            shadows,
            lanes,
            hits,
            #[inline(always)]
            |shadow: &[L; _], ray| hides(Shadow::of(shadow).depths(ray.offset), ray.size),
        );
        let [maybe, surely] = &*hits;
        for lane in ones(maybe.lanes) {
            let (maybe, surely) = (maybe.get(lane) & packet.active, surely.get(lane) & packet.active);
            if maybe != 0 {
                collect(packet, &FacetHits { leaf, lane, shadows, maybe, surely });
            }
        }
    },);
}
