//! The cone kernel: which blocks an observer's cone may touch, and which of their points are inside it.
//!
//! With `d` the offset from the eye and `f` the unit forward, a point is within the half angle when
//! `dot(f, d) * |dot(f, d)| >= cos * |cos| * dot(d, d)`: no arc cosine, and no square root.

use glam::Vec3;

use super::Subjects;
use super::rays::Rays;
use crate::base::{Aabb, EXTENT, wide};
use crate::index::{Query, Walk};
use crate::input::Observer;
use crate::lanes::{Lanes, ROW, Row, Vector, make_room, ones};
use crate::rules::{AT_EYE, Cone, Fov};

/// More than the relative error of either side of the cone's inequalities. Points nearer to a bound than this are left
/// to the scalar rule.
const ERROR: f32 = 2e-6;

/// Farther than any two points can be apart, and finite when squared.
const FAR: f32 = 4.0 * EXTENT;

/// A cone in the kernel's terms.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Lens {
    forward: Vec3,
    sin: f32,
    cos: f32,
    /// How far the most conspicuous target is seen.
    pub reach: f32,
}

impl Lens {
    #[inline(always)]
    pub fn new(cone: &Cone, highest_factor: f32) -> Self {
        let (sin, cos) = cone.fov.half_sin_cos();
        let (forward, reach) = (wide(cone.forward).normalize().as_vec3(), cone.range_for(highest_factor).min(FAR));
        Self { forward, sin: sin as f32, cos: cos as f32, reach }
    }
}

/// A row of blocks, each in its ball.
#[derive(Clone, Copy, Debug, Default)]
struct Balls {
    center: [Row; 3],
    radius: Row,
    block: Row<u32>,
}

/// The blocks of points that are within reach of a group of observers.
#[derive(Debug, Default)]
pub(super) struct Neighbourhood {
    balls: Vec<Balls>,
    len: usize,
    /// The blocks that one observer's cone may touch.
    touched: Vec<u32>,
    walk: Walk,
}

impl Neighbourhood {
    #[inline(always)]
    pub fn gather<L: Lanes>(&mut self, subjects: &Subjects, eyes: Aabb, reach: f32) {
        let blocks = subjects.points.tree.overlapping::<L>(&Query::near(eyes, reach), &mut self.walk);
        self.len = blocks.len();
        make_room(&mut self.touched, self.len);
        self.balls.resize(self.touched.len().div_ceil(ROW), Balls::default());
        for (blocks, balls) in blocks.chunks(ROW).zip(&mut self.balls) {
            for (lane, &block) in blocks.iter().enumerate() {
                let [x, y, z, radius] = subjects.points.balls[block as usize].to_array();
                (balls.center[0][lane], balls.center[1][lane], balls.center[2][lane]) = (x, y, z);
                (balls.radius[lane], balls.block[lane]) = (radius, block);
            }
        }
    }

    /// The blocks whose ball the cone may touch.
    #[inline(always)]
    fn touched<L: Lanes>(&mut self, cone: &Cone, lens: &Lens) -> &[u32] {
        let (eye, forward) = (Vector::<L>::splat(cone.eye), Vector::<L>::splat(lens.forward));
        // Passing over blocks that are all at the eye keeps a crowd on one spot quick.
        let least = if cone.near >= AT_EYE {
            cone.near.min(FAR)
        } else if cone.needs_direction() {
            AT_EYE
        } else {
            0.0
        };
        let mut len = 0;
        for at in L::steps(self.len) {
            let (balls, lane) = (&self.balls[at / ROW], at % ROW);
            let (offset, radius) = (Vector::load(&balls.center, lane) - eye, L::load(&balls.radius[lane..]));
            let (squared, along) = (offset.dot(offset), offset.dot(forward));
            let distance = squared.sqrt();
            // The second root loses half its digits near the axis.
            let radius = distance.mul_add(L::splat(2e-3), radius);
            let across = along.neg_mul_add(along, squared).max(L::splat(0.0)).sqrt();
            let mut outside = along.neg_mul_add(L::splat(lens.sin), across * L::splat(lens.cos));
            if lens.cos > 0.0 {
                outside = outside.max(L::splat(0.0) - along);
            }
            let outside = outside.min(distance - L::splat(cone.proximity)).max(distance - L::splat(lens.reach));
            let touched = L::bits(outside.le(radius) & L::splat(least * 0.99).le(distance + radius));
            let blocks = L::load_ints(&balls.block[lane..]);
            len += blocks.append_ints(touched & L::filled(self.len - at), &mut self.touched[len..]);
        }
        &self.touched[..len]
    }

    /// Fills `rays` with the points in an observer's cone, and returns how many were tested.
    ///
    /// Without `OFFSETS` only the points' indices are kept. Without `TRAITS` each point is a target with no category or
    /// range factor, and the observer has no near range or proximity.
    pub fn in_cone<L: Lanes, const OFFSETS: bool, const TRAITS: bool>(
        &mut self,
        subjects: &Subjects,
        observer: &Observer,
        lens: &Lens,
        rays: &mut Rays,
    ) -> usize {
        L::enter(
            #[inline(always)]
            || {
                let cone = &observer.cone;
                let blocks = self.touched::<L>(cone, lens);
                rays.make_room(blocks.len() * ROW);
                let (mut out, cloud) = (rays.columns(blocks.len() * ROW), &subjects.cloud.blocks[..]);

                let (eye, forward) = (Vector::<L>::splat(cone.eye), Vector::<L>::splat(lens.forward));
                let identity = L::splat_int(observer.identity);
                let cos_squared = if cone.fov == Fov::ALL_ROUND { -2.0 } else { lens.cos * lens.cos.abs() };
                let angle = Bound { lower: L::splat(cos_squared - ERROR), upper: L::splat(cos_squared + ERROR) };
                let near = Bound::squared(L::splat(cone.near.min(FAR)));
                let proximity = Bound::squared(L::splat(cone.proximity.min(FAR)));
                let mut range = Bound::squared(L::splat(cone.range.min(FAR)));

                let mut len = 0;
                for &index in blocks {
                    let block = &cloud[index as usize];
                    for at in L::steps(ROW) {
                        let (offset, points) =
                            (Vector::load(&block.position, at) - eye, L::load_ints(&block.index[at..]));
                        let (squared, along) = (offset.dot(offset), offset.dot(forward));
                        let signed = along * along.abs();
                        let mut maybe = (angle.lower * squared).le(signed);
                        let mut surely = (angle.upper * squared).lt(signed);
                        let (mut owners, mut factors) = (points, None);
                        if TRAITS {
                            maybe = (maybe | squared.le(proximity.upper)) & near.lower.le(squared);
                            surely = surely | squared.lt(proximity.lower);
                            if let Some(traits) = subjects.traits.get(index as usize) {
                                maybe = maybe & L::load_ints(&traits.category[at..]).shares_bits(observer.filter);
                                owners = L::load_ints(&traits.owner[at..]);
                                factors = Some(&traits.range_factor);
                                let factor = L::load(&traits.range_factor[at..]);
                                let scaled = if cone.range.is_finite() {
                                    (factor * L::splat(cone.range)).min(L::splat(FAR))
                                } else {
                                    L::select(L::splat(0.0).lt(factor), L::splat(FAR), factor)
                                };
                                range = Bound::squared(scaled);
                            }
                        }
                        let mut inside = L::bits(maybe & squared.le(range.upper) & owners.differs(identity));
                        let doubts = inside & !L::bits(surely & squared.lt(range.lower) & near.upper.lt(squared));
                        if doubts != 0 {
                            inside ^= misses(cone, block, factors, doubts << at) >> at;
                        }
                        if OFFSETS {
                            out.pack_offsets(len, offset, inside);
                        }
                        len += points.append_ints(inside, &mut out.points[len..len + L::WIDTH]);
                    }
                }
                rays.len = len;
                blocks.len() * ROW
            },
        )
    }
}

/// The two sides of a bound, between which a lane is in doubt.
#[derive(Clone, Copy)]
struct Bound<L> {
    lower: L,
    upper: L,
}

impl<L: Lanes> Bound<L> {
    #[inline(always)]
    fn squared(distance: L) -> Self {
        let (squared, tiny) = (distance * distance, L::splat(4.0 * AT_EYE * AT_EYE));
        Self { lower: squared * L::splat(1.0 - ERROR) - tiny, upper: squared * L::splat(1.0 + ERROR) + tiny }
    }
}

/// Which of a block's doubtful points the scalar rule puts outside the cone.
#[cold]
#[inline(never)]
fn misses(cone: &Cone, block: &crate::index::Block, factors: Option<&Row>, doubts: u32) -> u32 {
    let factor = |lane: usize| factors.map_or(1.0, |factors| factors[lane]);
    ones(doubts).filter(|&lane| cone.miss(block.at(lane), factor(lane)).is_some()).map(|lane| 1 << lane).sum()
}
