//! Traces legs from one point to rows of targets, nearest first. The soundproof facets that stop the first legs cast
//! shadows, in which later targets need no ray. So what is shut in costs little, however loud it is.

use glam::Vec3;

use crate::base::{Scratch, rounding};
use crate::index::{BlockBvh, BoxLanes, PACKET, Packet, Region, least_lane};
use crate::lanes::{Lanes, ROW, Row, Vector, kernel, ones};
use crate::scene::{OccluderCache, SurfaceFilter, Transmissions, WorldScene};

/// A facet's shadow is kept if it stops this many rays of a packet.
const WORTH_CACHING: u32 = 3;

/// Where legs may go: within a distance, and inside two planes through their start.
#[derive(Clone, Copy, Debug)]
pub(super) struct Beam {
    pub origin: Vec3,
    pub reach: f32,
    /// Unit normals, or zero.
    pub sides: [Vec3; 2],
    /// How far outside them a point may be, besides the [spread](Self::SPREAD).
    pub margin: f32,
}

impl Beam {
    /// The share of a distance that covers the rounding of a direction.
    pub const SPREAD: f32 = 1e-4;

    pub fn all_round(origin: Vec3, reach: f32) -> Self {
        Self { origin, reach, sides: [Vec3::ZERO; 2], margin: 0.0 }
    }

    /// A bit for each box that may reach into it, and the squares of their distances.
    #[inline(always)]
    pub fn meets<L: Lanes>(&self, boxes: BoxLanes<L>) -> (u32, L) {
        let bounds @ BoxLanes { center, half } = boxes.relative_to(self.origin);
        let (squared, reach) = (bounds.nearest_squared(), self.reach * (1.0 + rounding::DISTANCE) + rounding::TINY);
        let mut is_inside = squared.le(L::splat(reach * reach));
        let margin = (center.abs() + half).sum().mul_add(L::splat(-2.0 * Self::SPREAD), L::splat(-self.margin));
        for side in self.sides {
            is_inside = is_inside & margin.le(Vector::splat(side.abs()).dot_add(half, Vector::splat(side).dot(center)));
        }
        (L::bits(is_inside), squared)
    }
}

/// The surfaces that legs meet.
#[derive(Clone, Copy)]
pub(super) struct Walls<'a> {
    pub scene: &'a WorldScene<'a>,
    pub filter: SurfaceFilter,
    /// Whether the legs start at the listener's end. The rule counts from there.
    pub from_listener: bool,
}

/// Is given the first of a node's leaves, and a bit for each that is wanted.
type Aim<'a> = &'a mut dyn FnMut(&mut Legs, usize, u32);

#[derive(Debug, Default)]
pub(super) struct Legs {
    packet: Packet,
    transmissions: Transmissions,
    cache: Box<OccluderCache<4>>,
    /// The tag and the transmission of each leg that lets enough through, in no fixed order.
    pub found: Scratch<(u32, f32)>,
}

impl Legs {
    #[inline(always)]
    pub fn start(&mut self, origin: Vec3) {
        self.packet.start(origin);
        self.cache.start(origin);
        self.found.clear();
    }

    /// Calls `aim` with the leaves that may be in a beam and not in a shadow, so that it can [push](Self::push) legs.
    #[inline(always)]
    pub fn outwards<L: Lanes>(&mut self, tree: &BlockBvh, beam: &Beam, aim: Aim) {
        tree.bvh.root.into_iter().for_each(|root| self.visit::<L>(tree, root as usize, beam, aim));
    }

    fn visit<L: Lanes>(&mut self, tree: &BlockBvh, index: usize, beam: &Beam, aim: Aim) {
        kernel!(L, || {
            let (node, mut lanes, mut distances, mut tested) = (&tree.bvh.nodes[index], 0, Row::default(), 0);
            for at in L::steps(ROW) {
                let (inside, squared) = beam.meets(node.boxes.load::<L>(at));
                squared.store(&mut distances[at..]);
                lanes |= inside << at & node.used;
            }
            while lanes != 0 {
                if tested < self.cache.end() {
                    lanes = self.cache.unhidden_boxes::<L>(tested, tree.children(index), lanes);
                    tested = self.cache.end();
                } else if node.leaves != 0 {
                    return aim(self, index * ROW, lanes);
                } else {
                    let lane = least_lane::<L>(&distances, lanes);
                    lanes ^= 1 << lane;
                    self.visit::<L>(tree, node.children[lane] as usize, beam, aim);
                }
            }
        });
    }

    /// Adds a leg to each of some of a row of points, which lie in a region. Its tag is 16 times the row's number plus
    /// its lane, and it is of no use if it lets less than `least` through.
    #[inline(always)]
    pub fn push<L: Lanes>(
        &mut self,
        walls: Walls,
        (points, least): (&[Row; 3], &Row),
        (row, region): (usize, Region),
        mut lanes: u32,
    ) {
        if lanes != 0 && self.cache.end() > 0 {
            lanes &= !self.cache.hidden_points::<L>(points, region);
        }
        while lanes != 0 {
            lanes = self.packet.push_row::<L>(points, &Row(bytemuck::cast(least.0)), lanes, row * ROW);
            if self.packet.len == PACKET {
                self.flush::<L>(walls);
            }
        }
    }

    /// Traces the legs that are waiting.
    pub fn flush<L: Lanes>(&mut self, Walls { scene, filter, from_listener }: Walls) {
        let Self { packet, transmissions, cache, found } = self;
        if packet.len == 0 {
            return;
        }
        packet.prepare::<L>();
        let least = |packet: &Packet, ray: usize| f32::from_bits(packet.target(ray));
        let shares = transmissions.trace::<L>(scene, packet, (filter, !from_listener), |packet, facet, share| {
            if share > 0.0 {
                return ones(facet.surely)
                    .for_each(|ray| packet.active &= !(u64::from(share < least(packet, ray)) << ray));
            }
            packet.active &= !facet.surely;
            if facet.surely.count_ones() >= WORTH_CACHING {
                cache.push(facet.shadows, facet.lane);
            }
        });
        for (ray, share) in ones(packet.active).map(|ray| (ray, shares[ray % PACKET])) {
            if share > 0.0 && share >= least(packet, ray) {
                found.push((packet.tag(ray) as u32, share));
            }
        }
        packet.len = 0;
    }

    /// What one leg lets through.
    pub fn transmission<L: Lanes>(&mut self, walls: Walls, [from, to]: [[f32; 3]; 2]) -> f32 {
        self.start(from.into());
        let point = to.map(|at| Row([at; ROW]));
        kernel!(L, || self.packet.push_row::<L>(&point, &Row::default(), 1, 0));
        self.flush::<L>(walls);
        self.found.first().map_or(0.0, |leg| leg.1)
    }
}

/// The leaves in which `test` gives a bit for some lane, each with its bits. They are tested side by side, since a branch
/// after each would wait for it.
#[inline(always)]
pub(super) fn screen<L: Lanes>(
    first: usize,
    leaves: u32,
    test: impl Fn(usize, usize) -> u32,
) -> std::iter::Take<std::array::IntoIter<(usize, u32), ROW>> {
    let (mut passed, mut len) = ([(0, 0); ROW], 0);
    for leaf in ones(leaves).map(|lane| first + lane) {
        let mut lanes = 0;
        for at in L::steps(ROW) {
            lanes |= test(leaf, at) << at;
        }
        (passed[len % ROW], len) = ((leaf, lanes), len + usize::from(lanes != 0));
    }
    passed.into_iter().take(len)
}
