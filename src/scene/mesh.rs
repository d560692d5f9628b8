//! Surfaces under a BVH: the scene's fixed part, or the mesh that a movable occluder shares with its copies.

use glam::Vec3;

use super::OccluderId;
use super::edges::EdgeCache;
use super::facets::{Facets, SurfaceFilter};
use super::heightfield::Heightfield;
use crate::index::{BoxLanes, Bvh, Node, Region, Slabs, Transform};
use crate::lanes::portable::Portable;
use crate::lanes::{Lanes, Vector};
use crate::rules::sound::{Transmission, Unstated};
use crate::rules::{Crossing, Surface};

/// A surface, with what it has from its occluder.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Primitive {
    pub surface: Surface,
    pub occluder: OccluderId,
    pub layers: u32,
    pub transmission: Transmission,
    pub transparency: f32,
    /// Zero unless it was placed.
    pub edge_tolerance: f32,
}

impl Primitive {
    pub fn crossing(&self, from: [f32; 3], to: [f32; 3]) -> Option<Crossing> {
        self.surface.crossing(from, to, self.edge_tolerance)
    }

    /// Where a transform puts it.
    #[inline]
    pub(super) fn placed(mut self, transform: Option<&Transform>) -> Self {
        if let Some(transform) = transform {
            let corners = self.surface.corners_mut();
            let magnitude = corners.iter().fold(Vec3::ZERO, |most, &corner| most.max(Vec3::from(corner).abs()));
            corners.iter_mut().for_each(|corner| *corner = transform.apply(*corner));
            self.edge_tolerance = transform.edge_tolerance(magnitude);
        }
        self
    }

    /// The layers on which it blocks sight.
    pub fn opaque_layers(&self) -> u32 {
        if self.transparency > 0.0 { 0 } else { self.layers }
    }

    /// Whether a query meets it.
    pub fn passes(&self, filter: SurfaceFilter) -> bool {
        match filter {
            SurfaceFilter::Opaque(mask) => self.opaque_layers() & mask != 0,
            SurfaceFilter::Transparent(mask) => self.transparency > 0.0 && self.layers & mask != 0,
            SurfaceFilter::Any(mask) => self.layers & mask != 0,
            SurfaceFilter::Sound(unstated) => self.transmission.muffles(unstated),
        }
    }

    /// The share that it lets through, of sound or else of light.
    pub fn share(&self, filter: SurfaceFilter) -> f32 {
        if let SurfaceFilter::Sound(unstated) = filter { self.transmission.share(unstated) } else { self.transparency }
    }
}

#[derive(Debug, Default)]
pub(super) struct Mesh {
    pub nodes: Vec<Node>,
    pub slabs: Vec<Slabs>,
    pub leaves: Vec<Facets>,
    pub primitives: Vec<Primitive>,
    /// If there is one, it makes the leaves and the primitives, and none is stored.
    pub field: Option<Box<Heightfield>>,
    pub has: Features,
    pub edges: EdgeCache,
}

/// Whether a mesh has surfaces of each kind, as 0 or 1, or how many meshes do.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Features {
    /// Surfaces that muffle, by what is [`Unstated`].
    pub muffling: [i32; 2],
    pub transparency: i32,
    /// Surfaces that end at some height.
    pub heights: i32,
}

impl Features {
    pub fn of(primitives: &[Primitive]) -> Self {
        let any = |test: &dyn Fn(&Primitive) -> bool| i32::from(primitives.iter().any(test));
        Self {
            muffling: [Unstated::Passes, Unstated::Silences]
                .map(|unstated| any(&|it| it.transmission.muffles(unstated))),
            transparency: any(&|it| it.transparency > 0.0),
            heights: any(&|it| !it.surface.is_endless()),
        }
    }

    /// Counts a mesh's features so many times more.
    pub fn add(&mut self, other: Self, times: i32) {
        (0..2).for_each(|unstated| self.muffling[unstated] += times * other.muffling[unstated]);
        self.transparency += times * other.transparency;
        self.heights += times * other.heights;
    }
}

impl Mesh {
    /// Whether a query may meet any of its surfaces.
    #[inline(always)]
    pub fn may_pass(&self, filter: SurfaceFilter) -> bool {
        match filter {
            SurfaceFilter::Sound(unstated) => self.has.muffling[unstated as usize] > 0,
            SurfaceFilter::Transparent(_) => self.has.transparency > 0,
            SurfaceFilter::Opaque(_) | SurfaceFilter::Any(_) => true,
        }
    }

    #[inline(always)]
    pub fn bvh(&self) -> Bvh<'_> {
        Bvh::rooted_at_last(&self.nodes, &self.slabs)
    }

    pub fn leaf_count(&self) -> usize {
        self.field.as_ref().map_or(self.leaves.len(), |field| field.tiles().iter().product())
    }

    /// A leaf's facets. A heightfield's are written to `spare`.
    #[inline(always)]
    pub fn facets<'a, L: Lanes>(&'a self, leaf: usize, spare: &'a mut Option<Facets>) -> &'a Facets {
        let Some(field) = &self.field else { return &self.leaves[leaf] };
        let facets = spare.insert(Facets::default());
        field.fill::<L>(leaf, facets);
        facets
    }

    #[inline(always)]
    pub fn primitive(&self, index: usize) -> Primitive {
        self.field.as_ref().map_or_else(|| self.primitives[index], |field| field.primitive(index))
    }
}

/// A mesh where it stands.
#[derive(Clone, Debug, Default)]
pub(super) struct Instance {
    pub mesh: std::sync::Arc<Mesh>,
    /// None for the fixed part, whose primitives name their own occluders.
    pub occluder: Option<OccluderId>,
    /// None if it stands as it was given.
    pub transform: Option<Transform>,
    /// A mesh of one leaf, such as a door, costs less to place once than each time that it is met.
    pub placed: Option<Box<Facets>>,
}

impl Instance {
    /// Gives it a transform.
    pub fn place(&mut self, transform: Option<Transform>) {
        self.transform = transform;
        if let (Some(transform), [own]) = (&transform, &self.mesh.leaves[..]) {
            let placed = self.placed.get_or_insert_default();
            own.clone_into(placed);
            placed.place::<Portable>(transform);
        }
    }

    /// A leaf's facets where they stand, if those are stored.
    #[inline(always)]
    pub fn standing(&self, leaf: usize) -> Option<&Facets> {
        if self.transform.is_some() { self.placed.as_deref() } else { self.mesh.leaves.get(leaf) }
    }

    /// Its transform, followed by a shift to one of its images if there is any.
    #[inline(always)]
    pub fn shifted(&self, by: Vec3) -> Option<Transform> {
        if by == Vec3::ZERO { self.transform } else { Some(Transform::shifted(self.transform.as_ref(), by)) }
    }

    /// The box round it, unless it has no surfaces.
    pub fn region(&self) -> Option<Region> {
        let local = self.mesh.nodes.last()?.region();
        let Some(transform) = &self.transform else { return Some(local) };
        let BoxLanes { center, half } = transform.bounds(BoxLanes::<Portable>::splat(local));
        let first = |Vector { x, y, z }: Vector<Portable>| Vec3::from([x, y, z].map(Portable::first));
        Some(Region { center: first(center), half: first(half) })
    }

    /// Its primitives in the scene's coordinates, shifted to one of its images.
    pub fn primitives(&self, by: Vec3) -> impl Iterator<Item = Primitive> {
        let (made, transform) = (self.mesh.field.iter().flat_map(|field| field.primitives()), self.shifted(by));
        let all = self.mesh.primitives.iter().copied().chain(made);
        all.map(move |it| Primitive { occluder: self.occluder.unwrap_or(it.occluder), ..it.placed(transform.as_ref()) })
    }
}
