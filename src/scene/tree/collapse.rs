//! Collapses a binary tree to a row of children a node, choosing the nodes whose areas have the least sum.

use super::binary::Binary;
use crate::base::Aabb;
use crate::index::{BoxTree, Node};
use crate::lanes::ROW;

/// For a branch, the least area of the nodes in and under it when it may fill 1, 2 and up to `ROW` lanes of a node.
#[derive(Clone, Copy)]
struct Costs {
    by_lanes: [f32; ROW],
    /// Its leaves, up to `ROW`: more lanes than that are no use to it.
    useful: usize,
}

const LEAF: Costs = Costs { by_lanes: [0.0; ROW], useful: 1 };

/// For a fork that may fill 1, 2 and up to `ROW` lanes, how many of them go to its first child: none if it is best
/// made a node.
type Shares = [u8; ROW];

pub(super) fn collapse(binary: &Binary, leaf_bounds: impl Fn(usize) -> Aabb) -> BoxTree {
    let shares = choose_shares(binary);

    // Each node's branches, from the root down. A branch that is a node knows its place in this list.
    let (mut families, mut members) = (vec![(binary.root, 0..0)], Vec::new());
    let (mut next, mut stack) = (0, Vec::new());
    while let Some(&(head, _)) = families.get(next) {
        let start = members.len();
        stack.push((head, ROW));
        while let Some((branch, lanes)) = stack.pop() {
            let share = usize::from(shares[branch as usize][lanes - 1]);
            if share > 0 {
                let [first, second] = binary[branch].children;
                stack.extend([(first, share), (second, lanes - share)]);
            } else {
                members.push((branch, families.len()));
                families.extend(binary[branch].leaf().is_none().then_some((branch, 0..0)));
            }
        }
        families[next].1 = start..members.len();
        next += 1;
    }

    let (mut nodes, mut bounds) = (Vec::with_capacity(families.len()), Vec::with_capacity(families.len()));
    for (_, family) in families.iter().rev() {
        let (mut node, mut all) = (Node::default(), Aabb::EMPTY);
        for (lane, &(branch, place)) in members[family.clone()].iter().enumerate() {
            let leaf = binary[branch].leaf();
            let child = leaf.unwrap_or_else(|| families.len() - 1 - place);
            let of_child = if leaf.is_some() { leaf_bounds(child) } else { bounds[child] };
            node.set(lane, of_child, child, leaf.is_some());
            all = all.union(of_child);
        }
        nodes.push(node);
        bounds.push(all);
    }
    let mut tree = BoxTree { nodes, ..BoxTree::default() };
    tree.root_at_end();
    tree
}

fn choose_shares(binary: &Binary) -> Vec<Shares> {
    // Forks come after their children, so those children's costs are the latest on the stack.
    let (mut shares, mut stack) = (vec![[0; ROW]; binary.branches.len()], Vec::new());
    for fork in binary.forks().into_iter().rev() {
        let mut costs_of = |child: u32| binary[child].leaf().map_or_else(|| stack.pop(), |_| None).unwrap_or(LEAF);
        let [first, second] = binary[fork].children;
        let (second, first) = (costs_of(second), costs_of(first));

        let (mut by_lanes, shares) = ([f32::INFINITY; ROW], &mut shares[fork as usize]);
        for share in 1..=first.useful.min(ROW - 1) {
            for lanes in share + 1..=ROW {
                let cost = first.by_lanes[share - 1] + second.by_lanes[lanes - share - 1];
                if cost < by_lanes[lanes - 1] {
                    (by_lanes[lanes - 1], shares[lanes - 1]) = (cost, share as u8);
                }
            }
        }
        let as_node = binary[fork].bounds.area() + by_lanes[ROW - 1];
        for (cost, share) in by_lanes.iter_mut().zip(shares).take(ROW - 1) {
            if as_node < *cost {
                (*cost, *share) = (as_node, 0);
            }
        }
        stack.push(Costs { by_lanes, useful: (first.useful + second.useful).min(ROW) });
    }
    shares
}
