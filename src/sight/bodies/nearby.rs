//! The bodies in a wedge, packed into full rows, with all that depends on the eye alone worked out once.

use bytemuck::cast_slice_mut;
use wide::f32x16;

use super::wedge::Wedge;
use crate::base::{Aabb, Scratch};
use crate::index::{BlockTree, BoxTree, Query, Walk};
use crate::lanes::{Lanes, ROW, Row, Vector, make_room};
use crate::sight::Subjects;

/// A row of bodies, relative to the eye. Lanes without one hold NaN.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Standing {
    pub plan: [Row; 2],
    pub spine: [Row; 2],
    /// The squares of the radius less and plus its error.
    pub inner: Row,
    pub outer: Row,
    pub owner: Row<u32>,
    /// In plan, the length of the tangents from the eye and the distance to the near side, both rounded down.
    pub tangent: Row,
    pub nearest: Row,
    /// The centre of the ball in it that is nearest to eye level, divided by the length of that ball's tangents. A
    /// direction whose dot product with this is above 1 passes through the ball.
    pub ball: [Row; 3],
    /// The square of the distance to that ball's centre.
    pub ball_distance: Row,
}

#[derive(Debug, Default)]
pub(super) struct Nearby {
    rows: Scratch<Standing>,
    len: usize,
    /// The seven fields of the capsules, while they are packed.
    columns: [Scratch<f32x16>; 7],
    /// The blocks of bodies round a group of eyes, and how far from them that list holds.
    shortlist: BoxTree,
    shortlisted: f32,
    walk: Walk,
}

impl Nearby {
    #[inline(always)]
    pub fn rows(&self) -> &[Standing] {
        &self.rows[..self.len.div_ceil(ROW)]
    }

    /// Gets ready for a group of eyes in this box, whose rays are seldom longer than `reach`.
    #[inline(always)]
    pub fn approach<L: Lanes>(&mut self, subjects: &Subjects, eyes: Aabb, reach: f32) {
        self.shortlisted = -1.0;
        if let Some((blocks, len)) =
            subjects.bodies.tree.walk::<L>(&Query::near(eyes, reach), 1, BlockTree::FEW_BLOCKS, &mut self.walk)
        {
            subjects.bodies.shortlist(&blocks[..len], &mut self.shortlist);
            self.shortlisted = reach;
        }
    }

    /// Finds the bodies that may reach into a wedge, but for that of the target `identity`.
    pub fn gather<L: Lanes>(&mut self, subjects: &Subjects, wedge: &Wedge, identity: u32) {
        L::enter(
            #[inline(always)]
            || {
                let tree = if wedge.reach() <= self.shortlisted { &self.shortlist } else { &subjects.bodies.tree };
                let blocks = tree.overlapping::<L>(wedge, &mut self.walk);
                self.columns.iter_mut().for_each(|column| make_room(column, blocks.len()));
                let room = (blocks.len() + 1) * ROW;
                let mut columns = self.columns.each_mut().map(
                    #[inline(always)]
                    |column| &mut cast_slice_mut::<_, f32>(column)[..room],
                );
                let (eye, mut len) = (Vector::<L>::splat(wedge.eye), 0);
                for capsules in blocks.iter().map(|&block| &subjects.capsules[block as usize]) {
                    for at in L::steps(ROW) {
                        let Vector { x, y, z } = Vector::load(&capsules.position, at) - eye;
                        let (low, high) =
                            (z + L::load(&capsules.spine[0][at..]), z + L::load(&capsules.spine[1][at..]));
                        let (inner, outer) =
                            (L::load(&capsules.inner_radius[at..]), L::load(&capsules.outer_radius[at..]));
                        let owner = L::load_ints(&capsules.owner[at..]);
                        let kept = wedge.touches([x, y], outer, [low - outer, high + outer])
                            & L::bits(owner.differs(L::splat_int(identity)));
                        for (field, column) in [x, y, low, high, inner, outer, owner].into_iter().zip(&mut columns) {
                            field.pack(kept, &mut column[len..len + L::WIDTH]);
                        }
                        len += kept.count_ones() as usize;
                    }
                }
                columns[0][len..len + ROW].fill(f32::NAN);

                self.len = len;
                make_room(&mut self.rows, len.div_ceil(ROW));
                for (row, standing) in self.rows[..len.div_ceil(ROW)].iter_mut().enumerate() {
                    for at in L::steps(ROW) {
                        let mut fields = [L::splat(0.0); 7];
                        for (field, column) in fields.iter_mut().zip(&columns) {
                            *field = L::load(&column[row * ROW + at..][..L::WIDTH]);
                        }
                        standing.set(at, fields, L::splat(wedge.error));
                    }
                }
            },
        );
    }
}

impl Standing {
    #[inline(always)]
    fn set<L: Lanes>(&mut self, at: usize, [x, y, low, high, inner, outer, owner]: [L; 7], error: L) {
        let (inner, outer, zero) = ((inner - error).max(L::splat(0.0)), outer + error, L::splat(0.0));
        x.store(&mut self.plan[0][at..]);
        y.store(&mut self.plan[1][at..]);
        low.store(&mut self.spine[0][at..]);
        high.store(&mut self.spine[1][at..]);
        (inner * inner).store(&mut self.inner[at..]);
        (outer * outer).store(&mut self.outer[at..]);
        owner.store(cast_slice_mut(&mut self.owner[at..]));

        // Tangents are rounded by more than any error here or in a direction.
        let in_plan = x.mul_add(x, y * y);
        let tangent = outer.neg_mul_add(outer, in_plan * L::splat(1.0 - 1e-5));
        L::select(zero.lt(tangent), tangent.abs().sqrt(), L::splat(f32::MIN)).store(&mut self.tangent[at..]);
        (in_plan.sqrt() - outer).store(&mut self.nearest[at..]);

        // If the eye is in the ball, every ray is blocked, so any tangent will do.
        let center = Vector { x, y, z: zero.clamp(low, high) };
        let squared = center.z.mul_add(center.z, in_plan);
        let tangent = inner.neg_mul_add(inner, squared * L::splat(1.0 + 1e-5)).max(squared * L::splat(1e-5));
        center.scale(L::splat(1.0) / tangent.sqrt()).store(&mut self.ball, at);
        squared.store(&mut self.ball_distance[at..]);
    }
}
