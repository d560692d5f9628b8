//! A set of surfaces in a tree, laid out for the kernels.

use glam::Vec3;

use super::shadow::Facets;
use super::stream::{Ray, Stream};
use super::{OccluderId, build};
use crate::base::parallel;
use crate::index::{BoxTree, Boxes};
use crate::lanes::{Lanes, ROW, ones};
use crate::rules::Surface;

/// A surface, with what it has from its occluder.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Piece {
    pub surface: Surface,
    pub occluder: OccluderId,
    pub layers: u32,
    pub transmission: f32,
}

/// Up to a row of pieces.
#[derive(Clone, Debug, Default)]
pub(crate) struct Leaf {
    pub facets: Facets,
    pub boxes: Boxes,
}

#[derive(Debug, Default)]
pub(crate) struct Obstacles {
    pub tree: BoxTree,
    pub leaves: Vec<Leaf>,
    /// The indices of each leaf's pieces.
    members: Vec<build::Members>,
    pieces: Vec<Piece>,
    /// Whether any piece lets less than all sound through.
    pub muffles: bool,
}

impl Obstacles {
    pub fn new(mut pieces: Vec<Piece>) -> Self {
        pieces.retain(|piece| piece.surface.facet().is_some());
        let (tree, members) = build::build(&pieces);
        let mut leaves = vec![Leaf::default(); members.len()];
        parallel::update(&mut leaves, 8 * ROW, |index, leaf| {
            for (lane, &piece) in members[index].iter().enumerate() {
                let Piece { surface, layers, .. } = pieces[piece as usize];
                leaf.boxes.set(lane, surface.bounds());
                surface.facet().inspect(|facet| leaf.facets.set(lane, facet, layers));
            }
        });
        Self { tree, leaves, members, muffles: pieces.iter().any(|piece| piece.transmission < 1.0), pieces }
    }

    pub fn is_empty(&self) -> bool {
        self.pieces.is_empty()
    }

    pub fn all(&self) -> &[Piece] {
        &self.pieces
    }

    /// The pieces of a leaf.
    pub fn pieces(&self, leaf: usize) -> impl Iterator<Item = &Piece> {
        self.members[leaf].iter().map(|&piece| &self.pieces[piece as usize])
    }

    /// Calls `found` with each piece that the segment crosses, and how far along it does, in no fixed order.
    pub fn crossings<L: Lanes>(
        &self,
        from: [f32; 3],
        to: [f32; 3],
        stream: &mut Stream,
        found: &mut dyn FnMut(&Piece, f64),
    ) {
        L::enter(
            #[inline(always)]
            || {
                let (eye, offset) = (Vec3::from(from), Vec3::from(to) - Vec3::from(from));
                for (_, leaf) in stream.leaves_met::<L>(&self.tree, eye, &[Ray::new(offset)]) {
                    let members = &self.members[leaf];
                    for at in L::steps(members.len()) {
                        let shadows = self.leaves[leaf].facets.cast::<L>(at, eye, offset.length());
                        let depth = shadows.depth(crate::lanes::Vector::splat(offset));
                        for lane in ones(L::bits(L::splat(-1.0).le(depth)) & L::filled(members.len() - at)) {
                            let piece = &self.pieces[members[at + lane] as usize];
                            if let Some(along) = piece.surface.crossing(from, to) {
                                found(piece, along);
                            }
                        }
                    }
                }
            },
        );
    }
}
