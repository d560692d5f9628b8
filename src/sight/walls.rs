//! Drops the rays that occluders block. It picks its method for each observer, and both end in the same test.
//!
//! Where few surfaces are near the rays, each [shades](Shader) them. Where many are, the rays are [traced](Tracing).

use glam::Vec3;

use super::rays::Rays;
use super::shade::Shader;
use super::trace::{Hint, Tracing};
use crate::index::Query;
use crate::input::Observer;
use crate::lanes::{Lanes, ROW, ones};
use crate::scene::shadow::Light;
use crate::scene::{Obstacles, Piece, Tracer};

/// Up to this many surfaces, shading costs less than tracing. A few rays are worth fewer.
const FEW_SURFACES: usize = 128;

#[derive(Debug, Default)]
pub(super) struct Walls {
    tracer: Tracer,
    shader: Shader,
    pub tracing: Tracing,
}

impl Walls {
    /// `points` are the frame's visibility points, and `hints` fetches what blocked this observer's rays last time,
    /// which is far off in memory. The offsets of the rays that are left are kept only if asked.
    pub fn occlude<'a, L: Lanes>(
        &mut self,
        trees: [&Obstacles; 2],
        observer: &Observer,
        points: &[[f32; 3]],
        hints: impl Fn() -> &'a [Hint],
        (rays, with_offsets): (&mut Rays, bool),
    ) {
        L::enter(
            #[inline(always)]
            || {
                rays.prepare();
                let (eye, span) = (Vec3::from(observer.cone.eye), rays.measure::<L>());
                let light =
                    Light { eye, mask: observer.mask, longest: span.longest, extent: span.center.abs() + span.half };
                let query = Query::new(eye + span.center, span.half);
                let mut touched = false;
                for (obstacles, is_fixed) in trees.into_iter().zip([true, false]) {
                    let few = FEW_SURFACES.min(2 * ROW + 4 * rays.len);
                    match obstacles.tree.walk::<L>(&query, 1, few, &mut self.tracer.walk) {
                        Some((_, 0)) => continue,
                        Some((near, len)) => self.shader.shade::<L>(obstacles, near, len, &light, rays),
                        None => {
                            self.tracing.trace::<L>(obstacles, &light, is_fixed.then(&hints), &mut self.tracer, rays)
                        }
                    }
                    touched = true;
                }
                if touched {
                    self.settle_doubts::<L>(trees, observer, points, rays);
                    rays.drop_blocked::<L>(with_offsets);
                }
            },
        );
    }

    /// Asks the scalar rule about each ray in doubt.
    #[inline(always)]
    fn settle_doubts<L: Lanes>(
        &mut self,
        trees: [&Obstacles; 2],
        observer: &Observer,
        points: &[[f32; 3]],
        rays: &mut Rays,
    ) {
        let len = rays.len;
        let rays = rays.columns(len);
        for (row, marks) in rays.blocked[..len.div_ceil(ROW)].iter_mut().enumerate() {
            for lane in ones(marks.doubts()).filter(|lane| row * ROW + lane < len) {
                let to = points[rays.points[row * ROW + lane] as usize];
                let mut found = |piece: &Piece, _| marks.add(lane, 0, u32::from(piece.layers & observer.mask != 0));
                trees.iter().for_each(|tree| tree.crossings::<L>(observer.cone.eye, to, &mut self.tracer, &mut found));
            }
        }
    }
}
