//! The cone kernel: which of a block's points are inside a cone.
//!
//! With `d` the offset from the eye and `f` the unit forward, a point is within the half angle when
//! `dot(f, d) * |dot(f, d)| >= cos * |cos| * dot(d, d)`: no arc cosine, and no square root.

use glam::Vec3;

use super::Subjects;
use super::rays::{Marks, Rays};
use crate::base::{EXTENT, Scratch, wide};
use crate::input::Observer;
use crate::lanes::{Lanes, ROW, Vector, make_room, ones};
use crate::rules::{AT_EYE, Cone, Fov};

/// More than the relative error of either side of the cone's inequalities. Points nearer to a bound than this are left
/// to the scalar rule.
const ERROR: f32 = 2e-6;

/// Farther than any two points can be apart, and finite when squared.
pub(super) const FAR: f32 = 4.0 * EXTENT;

/// A cone in the kernels' terms.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Lens {
    pub forward: Vec3,
    /// Of half the field of view.
    pub sin: f32,
    pub cos: f32,
}

impl Lens {
    #[inline(always)]
    pub fn new(cone: &Cone, (sin, cos): (f64, f64)) -> Self {
        Self { forward: wide(cone.forward).normalize().as_vec3(), sin: sin as f32, cos: cos as f32 }
    }
}

/// For each block tested, the points that are inside.
#[derive(Debug, Default)]
pub(super) struct Verdicts(Scratch<Marks>);

impl Verdicts {
    /// Fills `rays` with the points of these blocks that are in an observer's cone, with their offsets if asked.
    pub fn in_cone<L: Lanes>(
        &mut self,
        subjects: &Subjects,
        blocks: &[u32],
        (observer, lens): (&Observer, &Lens),
        with_offsets: bool,
        rays: &mut Rays,
    ) {
        L::enter(
            #[inline(always)]
            || {
                make_room(&mut self.0, blocks.len());
                let (verdicts, cone) = (&mut self.0[..blocks.len()], &observer.cone);
                let doubts = if subjects.traits.is_empty() && cone.near == 0.0 && cone.proximity == 0.0 {
                    test::<L, false>(subjects, blocks, observer, lens, verdicts)
                } else {
                    test::<L, true>(subjects, blocks, observer, lens, verdicts)
                };
                if doubts {
                    settle_doubts(subjects, blocks, cone, verdicts);
                }

                rays.make_room(blocks.len() * ROW);
                let (mut out, mut len, cloud) = (rays.columns(blocks.len() * ROW), 0, &subjects.cloud.blocks[..]);
                for (&block, &mut Marks { maybe: inside, .. }) in blocks.iter().zip(verdicts) {
                    let block = &cloud[block as usize];
                    for at in L::steps(ROW) {
                        let inside = u32::from(inside) >> at & L::filled(ROW);
                        if with_offsets {
                            out.pack_offsets(
                                len,
                                Vector::<L>::load(&block.position, at) - Vector::splat(cone.eye),
                                inside,
                            );
                        }
                        len +=
                            L::load_ints(&block.index[at..]).append_ints(inside, &mut out.points[len..len + L::WIDTH]);
                    }
                }
                rays.len = len;
            },
        );
    }
}

/// Writes each block's verdicts, and says whether any point is in doubt. Without `TRAITS` each point is a target with
/// no category or range factor, and the observer has no near range or proximity.
#[inline(always)]
fn test<L: Lanes, const TRAITS: bool>(
    subjects: &Subjects,
    blocks: &[u32],
    observer: &Observer,
    lens: &Lens,
    verdicts: &mut [Marks],
) -> bool {
    let (cone, cloud, identity) = (&observer.cone, &subjects.cloud.blocks[..], L::splat_int(observer.identity));
    let (eye, forward) = (Vector::<L>::splat(cone.eye), Vector::<L>::splat(lens.forward));
    let cos_squared = if cone.fov == Fov::ALL_ROUND { -2.0 } else { lens.cos * lens.cos.abs() };
    let angle = Bound { lower: L::splat(cos_squared - ERROR), upper: L::splat(cos_squared + ERROR) };
    let near = Bound::squared(L::splat(cone.near.min(FAR)));
    let proximity = Bound::squared(L::splat(cone.proximity.min(FAR)));
    let mut range = Bound::squared(L::splat(cone.range.min(FAR)));

    let mut doubts = 0;
    for (&index, verdict) in blocks.iter().zip(verdicts) {
        let (block, mut inside) = (&cloud[index as usize], Marks::default());
        for at in L::steps(ROW) {
            let offset = Vector::load(&block.position, at) - eye;
            let (squared, along) = (offset.dot(offset), offset.dot(forward));
            let signed = along * along.abs();
            let mut maybe = (angle.lower * squared).le(signed);
            let mut surely = (angle.upper * squared).lt(signed);
            let mut owners = L::load_ints(&block.index[at..]);
            if TRAITS {
                maybe = (maybe | squared.le(proximity.upper)) & near.lower.le(squared);
                surely = surely | squared.lt(proximity.lower);
                if let Some(traits) = subjects.traits.get(index as usize) {
                    maybe = maybe & L::load_ints(&traits.category[at..]).shares_bits(observer.filter);
                    owners = L::load_ints(&traits.owner[at..]);
                    let factor = L::load(&traits.range_factor[at..]);
                    let scaled = (factor * L::splat(cone.range)).min(L::splat(FAR));
                    range = Bound::squared(L::select(L::splat(0.0).lt(factor), scaled, factor));
                }
            }
            let maybe = L::bits(maybe & squared.le(range.upper) & owners.differs(identity));
            inside.add(at, maybe, L::bits(surely & squared.lt(range.lower) & near.upper.lt(squared)));
        }
        *verdict = inside;
        doubts |= inside.doubts();
    }
    doubts != 0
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

/// Takes out the doubtful points that the scalar rule puts outside the cone.
#[cold]
#[inline(never)]
fn settle_doubts(subjects: &Subjects, blocks: &[u32], cone: &Cone, verdicts: &mut [Marks]) {
    for (&index, inside) in blocks.iter().zip(verdicts) {
        for lane in ones(inside.doubts()) {
            let factor = subjects.traits.get(index as usize).map_or(1.0, |traits| traits.range_factor[lane]);
            if cone.miss(subjects.cloud.blocks[index as usize].at(lane), factor).is_some() {
                inside.maybe ^= 1 << lane;
            }
        }
    }
}
