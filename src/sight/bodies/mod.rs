//! Drops the rays that bodies block. The bodies in the rays' [`Wedge`] are gathered once. Their [`Rings`] drop most
//! rays cheaply, and the rest get the full capsule test.

mod capsule;
mod nearby;
mod rings;
mod wedge;

use glam::Vec2;

use self::capsule::Batch;
use self::nearby::Nearby;
use self::rings::Rings;
use self::wedge::Wedge;
use super::Subjects;
use super::rays::{Marks, Rays};
use super::subjects::upright;
use crate::base::{Aabb, Axis, Scratch};
use crate::index::{BATCH, split};
use crate::input::{Observer, Targets};
use crate::lanes::{Lanes, ROW, make_room, ones};

/// With more rows of bodies than this, each batch of rays gathers those in a wedge of its own.
const FEW_ROWS: usize = 16;

/// About the most bodies that are worth gathering for the rings.
const RING_BODIES: f32 = 1024.0;

/// What a frame knows of its bodies.
pub(super) struct Crowd<'a> {
    pub subjects: &'a Subjects,
    pub targets: &'a Targets<'a>,
    pub up: Axis,
}

#[derive(Debug, Default)]
pub(super) struct Bodies {
    nearby: Nearby,
    rings: Rings,
    batch: Batch,
    /// Each ray and row of bodies to test in full, and the bodies that it cuts.
    tests: Scratch<u32>,
    cuts: Scratch<Marks>,
}

impl Bodies {
    /// Gets ready for a group of observers whose eyes are in this box, and whose range is at most `reach`.
    #[inline(always)]
    pub fn approach<L: Lanes>(&mut self, subjects: &Subjects, up: Axis, eyes: Aabb, reach: f32) {
        self.nearby.approach::<L>(subjects, Aabb { min: upright(up, eyes.min), max: upright(up, eyes.max) }, reach);
    }

    pub fn occlude<L: Lanes>(&mut self, crowd: &Crowd, observer: &Observer, rays: &mut Rays) {
        L::enter(
            #[inline(always)]
            || {
                // No later stage reads the offsets, so they can be turned upright like the capsules.
                match crowd.up {
                    Axis::X => rays.offsets.rotate_left(1),
                    Axis::Y => rays.offsets.swap(1, 2),
                    Axis::Z => (),
                }
                let [eye, forward] = [observer.cone.eye, observer.cone.forward].map(|v| upright(crowd.up, v.into()));
                rays.prepare();
                let wedge = Wedge::around::<L>(eye, forward.truncate(), rays, 0..rays.len);
                // There are about as many bodies as rays, and the rings have little use for the far ones.
                let share = (RING_BODIES / rays.len as f32).min(1.0);
                let wedge = wedge.shortened(share.sqrt());
                self.nearby.gather::<L>(crowd.subjects, &wedge, observer.identity);
                self.rings.thin_out::<L>(self.nearby.rows(), wedge.radius, crowd.subjects.point_spread, rays);

                let narrows = share < 1.0 || (self.nearby.rows().len() > FEW_ROWS && rays.len > BATCH);
                if narrows && rays.len > 0 {
                    rays.prepare();
                }
                for first in (0..rays.len).step_by(BATCH) {
                    let count = (rays.len - first).min(BATCH);
                    if narrows {
                        let [x, y, _] = rays.columns(first + count).offsets.map(|column| column[first + count / 2]);
                        let wedge = Wedge::around::<L>(eye, Vec2::new(x, y), rays, first..first + count);
                        self.nearby.gather::<L>(crowd.subjects, &wedge, observer.identity);
                    }
                    self.batch.load::<L>(crowd.targets, rays, first, count);
                    let blocked = self.test_batch::<L>(crowd, observer, &rays.points()[first..]);
                    rays.columns(first + count).mark_batch(first, count, 0, blocked);
                }
                rays.drop_blocked::<L>(false);
            },
        );
    }

    /// A bit for each ray of the batch that cuts a body. The scalar rule decides those in doubt.
    #[inline(always)]
    fn test_batch<L: Lanes>(&mut self, crowd: &Crowd, observer: &Observer, points: &[u32]) -> u64 {
        let (Self { nearby, batch, tests, cuts, .. }, Crowd { subjects, targets, up }) = (self, crowd);
        let (rows, mut len, mut blocked) = (nearby.rows(), 0, 0);
        for (row, bodies) in rows.iter().enumerate() {
            make_room(tests, len + BATCH);
            let passing = batch.passing_over::<L>(bodies);
            for at in L::steps(points.len().min(BATCH)) {
                len += L::count_from(row * BATCH + at)
                    .append_ints((passing >> at) as u32 & L::filled(ROW), &mut tests[len..]);
            }
        }
        make_room(cuts, len);
        let (tests, cuts) = (&tests[..len], &mut cuts[..len]);
        for (&test, cuts) in tests.iter().zip(&mut *cuts) {
            let (ray, row) = split(test);
            *cuts = batch.cuts::<L>(ray, &rows[row]);
        }
        for (&test, cuts) in tests.iter().zip(cuts) {
            let (ray, row) = split(test);
            blocked |= u64::from(cuts.surely != 0) << ray;
            for lane in ones(cuts.doubts()) {
                let (body, to) = (targets.body(rows[row].owner[lane]), subjects.cloud.positions[points[ray] as usize]);
                blocked |= u64::from(body.depth(*up, observer.cone.eye, to).is_some()) << ray;
            }
        }
        blocked
    }
}
