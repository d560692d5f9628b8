//! Builds the tree over a scene's pieces: binary with `bvh`, then collapsed to a row of children a node.

use bvh::aabb::Bounded;
use bvh::bounding_hierarchy::{BHShape, BoundingHierarchy};
use bvh::bvh::{Bvh, BvhNode};

use super::Piece;
use crate::base::Aabb;
use crate::index::{BoxTree, Node};
use crate::lanes::ROW;

pub(super) type Members = Vec<u32>;

struct Shape(Aabb);

impl Bounded<f32, 3> for Shape {
    fn aabb(&self) -> bvh::aabb::Aabb<f32, 3> {
        bvh::aabb::Aabb::with_bounds(self.0.min.to_array().into(), self.0.max.to_array().into())
    }
}

impl BHShape<f32, 3> for Shape {
    fn set_bh_node_index(&mut self, _: usize) {}

    fn bh_node_index(&self) -> usize {
        0
    }
}

#[derive(Clone, Copy, Default)]
struct Binary {
    bounds: Aabb,
    count: usize,
    children: [usize; 2],
}

pub(super) fn build(pieces: &[Piece]) -> (BoxTree, Vec<Members>) {
    let mut shapes: Vec<_> = pieces
        .iter()
        .map(|piece| Shape(Aabb::around(piece.surface.corners().iter().copied()).grown(glam::Vec3::splat(1e-2))))
        .collect();
    let bvh = Bvh::build_par(&mut shapes);
    let mut binary = vec![Binary::default(); bvh.nodes.len()];
    for (index, node) in bvh.nodes.iter().enumerate().rev() {
        binary[index] = match *node {
            BvhNode::Leaf { shape_index, .. } => {
                Binary { bounds: shapes[shape_index].0, count: 1, children: [shape_index; 2] }
            }
            BvhNode::Node { child_l_index: l, child_r_index: r, .. } => Binary {
                bounds: binary[l].bounds.union(binary[r].bounds),
                count: binary[l].count + binary[r].count,
                children: [l, r],
            },
        };
    }
    let (mut tree, mut members) = (BoxTree::default(), Vec::new());
    if !binary.is_empty() {
        collapse(pieces, &binary, 0, &mut tree, &mut members);
    }
    (tree, members)
}

fn collect(binary: &[Binary], at: usize, out: &mut Members) {
    if binary[at].count == 1 {
        out.push(binary[at].children[0] as u32)
    } else {
        binary[at].children.iter().for_each(|&c| collect(binary, c, out))
    }
}

fn collapse(pieces: &[Piece], binary: &[Binary], at: usize, tree: &mut BoxTree, members: &mut Vec<Members>) -> Aabb {
    let mut children = vec![at];
    while children.len() < ROW {
        let Some(i) = (0..children.len())
            .filter(|&i| binary[children[i]].count > ROW)
            .max_by(|&a, &b| binary[children[a]].bounds.area().total_cmp(&binary[children[b]].bounds.area()))
        else {
            break;
        };
        let opened = children.swap_remove(i);
        children.extend(binary[opened].children);
    }
    let (mut node, mut all) = (Node::default(), Aabb::EMPTY);
    for (lane, child) in children.into_iter().enumerate() {
        let bounds;
        if binary[child].count <= ROW {
            let mut m = Vec::new();
            collect(binary, child, &mut m);
            bounds = m.iter().fold(Aabb::EMPTY, |s, &p| s.union(pieces[p as usize].surface.bounds()));
            node.set(lane, bounds, members.len(), true);
            members.push(m);
        } else {
            bounds = collapse(pieces, binary, child, tree, members);
            node.set(lane, bounds, tree.nodes.len() - 1, false);
        }
        all = all.union(bounds);
    }
    tree.nodes.push(node);
    all
}
