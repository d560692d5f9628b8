//! The edges of a scene's meshes. Each leaf's are found when a route first gets near, and kept with the mesh, so clones
//! and copies share them and moving a door changes none.

use std::ops::ControlFlow;
use std::sync::OnceLock;

use glam::Vec3;

use super::facets::Facets;
use super::mesh::Mesh;
use super::{LeafId, Primitive, Scene, SurfaceFilter, WorldScene};
use crate::base::parallel::{self, Workers};
use crate::base::{Aabb, Cancellation, Error};
use crate::index::Region;
use crate::lanes::portable::Portable;
use crate::lanes::{Lanes, ROW, kernel, ones};
use crate::rules::edge::{Contacts, Edge, Face};
use crate::rules::sound::Unstated;

const MUFFLING: SurfaceFilter = SurfaceFilter::Sound(Unstated::Silences);

/// For each leaf of a mesh.
pub(super) type EdgeCache = OnceLock<Box<[OnceLock<Box<[Edge]>>]>>;

impl Mesh {
    fn edges(&self, leaf: usize) -> &[Edge] {
        let leaves = self.edges.get_or_init(|| (0..self.leaf_count()).map(|_| OnceLock::new()).collect());
        leaves[leaf].get_or_init(|| {
            let (mut contacts, mut edges) = (Contacts::default(), Vec::new());
            let nearby = |around: Aabb, found: &mut dyn FnMut(Face)| {
                let region = Region::from(around);
                let _ = self.bvh().overlapping::<Portable>(None, region.into(), |leaf| {
                    let mut spare = None;
                    let facets = self.facets::<Portable>(leaf, &mut spare);
                    let near = Portable::steps(ROW)
                        .map(|at| facets.boxes.load::<Portable>(at).overlapping_any(&[region]) << at);
                    self.faces(facets, near.sum()).for_each(&mut *found);
                    ControlFlow::Continue(())
                });
            };
            self.faces(self.facets::<Portable>(leaf, &mut None), u32::MAX)
                .for_each(|face| contacts.find_edges(&face, &nearby, &mut edges));
            edges.into()
        })
    }

    /// The surfaces that muffle among some lanes of a leaf.
    fn faces(&self, facets: &Facets, lanes: u32) -> impl Iterator<Item = Face> {
        ones(lanes & facets.used).flat_map(|lane| facets.primitives(lane)).filter_map(|rank| {
            let Primitive { surface, transmission, .. } = self.primitive(rank);
            let transmission = transmission.share(Unstated::Silences);
            (transmission < 1.0).then_some(Face { surface, transmission, rank })
        })
    }
}

impl WorldScene<'_> {
    /// Calls `found` with each edge that a route from a point may bend at within reach, until it breaks.
    pub fn edges_near<L: Lanes>(
        &self,
        (point, reach): (Vec3, f32),
        until: &Cancellation,
        mut found: impl FnMut(&Edge) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let region = Region { center: point, half: Vec3::ZERO }.widened(reach);
        let ground = self.scene.ground_under(point.into());
        self.overlapping::<L>(region.into(), &mut |LeafId { slot, index, .. }| {
            let instance = self.scene.instance(slot);
            if until.is_cancelled() {
                return ControlFlow::Break(());
            }
            for edge in if instance.mesh.may_pass(MUFFLING) { instance.mesh.edges(index as usize) } else { &[] } {
                let placed = instance
                    .transform
                    .as_ref()
                    .map(|it| edge.placed((&it.matrix, it.stretch), it.apply(edge.origin.into()).into()));
                if let Some(edge) = placed.as_ref().map_or(Some(edge), Option::as_ref)
                    && edge.distance(edge.span, point) <= reach
                    && !edge.is_on(ground, self.scene.up())
                {
                    found(edge)?;
                }
            }
            ControlFlow::Continue(())
        })
    }

    /// Writes over `found` at least the surfaces in a box that muffle routes, and that a short segment touches.
    pub fn touching<L: Lanes>(&self, around: Aabb, ends: [[f32; 3]; 2], found: &mut Vec<Primitive>) {
        let region = Region::from(around);
        found.clear();
        let _ = self.overlapping::<L>(region.into(), &mut |leaf| {
            let leaf = self.leaf(leaf);
            let near = leaf.passing::<L>(&[region], MUFFLING);
            let touched = if near == 0 { 0 } else { kernel!(L, || leaf.placed::<L>(&mut None).may_touch::<L>(ends)) };
            found.extend(ones(near & touched).flat_map(|lane| leaf.primitives(lane)));
            ControlFlow::Continue(())
        });
    }
}

impl Scene {
    /// Finds all the edges that [routes](crate::Noises::with_routes) may bend at now, so that no frame has to. The scene's
    /// clones share them. [`Engine::prepare_routes`](crate::Engine::prepare_routes) can be cancelled.
    pub fn prepare_routes(&self) {
        let _ = self.prepare_routes_until(&Cancellation::default());
    }

    /// The edges that were found before a cancellation are kept.
    pub(crate) fn prepare_routes_until(&self, until: &Cancellation) -> Result<(), Error> {
        parallel::in_pool(usize::MAX, || {
            let meshes = self.movables.iter().map(|movable| &movable.instance.mesh).chain([&self.fixed.mesh]);
            for mesh in meshes {
                Workers::<()>::default().run((mesh.leaf_count(), parallel::FEWEST_TASKS), |(), leaves| {
                    leaves.iter().take_while(|_| !until.is_cancelled()).for_each(|leaf| _ = mesh.edges(leaf));
                });
            }
            until.check()
        })
    }
}
