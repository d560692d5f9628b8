//! Builds the tree over a scene's pieces: binary with `bvh`, improved, then collapsed to a row of children a node.

mod binary;
mod collapse;
mod reinsert;

use glam::Vec3;

use self::binary::Binary;
use super::Piece;
use crate::base::Aabb;
use crate::index::BoxTree;

pub(super) fn build(pieces: &[Piece], improve: bool) -> BoxTree {
    // The tree is shaped by the corners alone, since the endless height of a wall would swamp every other size. They
    // get a little thickness, so that no box is without area.
    let shape = |piece: &Piece| {
        let corners = Aabb::around(piece.surface.corners().iter().copied());
        corners.grown(Vec3::splat(corners.size().max_element() * if piece.surface.is_endless() { 0.5 } else { 1e-3 }))
    };
    let Some(mut binary) = Binary::new(pieces.iter().map(shape)) else { return BoxTree::default() };
    if improve {
        reinsert::improve(&mut binary);
    }
    collapse::collapse(&binary, |piece| pieces[piece].surface.bounds())
}
