//! Drops the rays that occluders block.

use glam::Vec3;

use super::rays::{DOUBT, Rays, Span};
use crate::index::{Query, Walk};
use crate::input::Observer;
use crate::lanes::{Lanes, ROW, Vector, make_room, ones};
use crate::scene::Obstacles;
use crate::scene::shadow::{Facets, ShadowRows};
use crate::scene::stream::{MOST_RAYS, Ray, Stream};

#[derive(Debug, Default)]
pub(super) struct Walls {
    walk: Walk,
    stream: Stream,
    rows: Vec<ShadowRows>,
    /// Where in `rows` the shadows to test are.
    chosen: Vec<u32>,
    batch: Vec<Ray>,
}

impl Walls {
    pub fn occlude<L: Lanes>(
        &mut self,
        obstacles: &Obstacles,
        observer: &Observer,
        points: &[[f32; 3]],
        rays: &mut Rays,
    ) {
        L::enter(
            #[inline(always)]
            || {
                let (eye, span) = (Vec3::from(observer.cone.eye), rays.begin::<L>());
                if let Some(count) = self.cast_all::<L>(obstacles, eye, observer.mask, &span, rays.len) {
                    self.shade::<L>(count, rays);
                } else {
                    self.trace::<L>(obstacles, eye, observer.mask, &span, rays);
                }
                rays.finish::<L>(|point| {
                    let mut blocked = false;
                    let mut found = |piece: &crate::scene::Piece, _| blocked |= piece.layers & observer.mask != 0;
                    obstacles.crossings::<L>(observer.cone.eye, points[point as usize], &mut self.stream, &mut found);
                    blocked
                });
            },
        );
    }

    #[inline(always)]
    fn cast_all<L: Lanes>(
        &mut self,
        obstacles: &Obstacles,
        eye: Vec3,
        mask: u32,
        span: &Span,
        rays: usize,
    ) -> Option<usize> {
        let query = Query::new(eye + span.center, span.half);
        let leaves = obstacles.tree.overlapping_at_most::<L>(&query, (16 + rays / 2).min(64), &mut self.walk)?;
        self.rows.resize(64, ShadowRows::default());
        make_room(&mut self.chosen, 64 * ROW);
        let mut count = 0;
        for (row, &leaf) in leaves.iter().enumerate() {
            let leaf = &obstacles.leaves[leaf as usize];
            for at in L::steps(ROW) {
                let near = leaf.boxes.overlap::<L>(at, &query) & leaf.facets.on_layers::<L>(at, mask);
                if near != 0 {
                    let shadows = leaf.facets.cast::<L>(at, eye, span.longest);
                    shadows.store(&mut self.rows[row], at);
                    let reaching = near & shadows.may_reach(Vector::splat(span.center), Vector::splat(span.half));
                    count += L::count_from(row * ROW + at).append_ints(reaching, &mut self.chosen[count..]);
                }
            }
        }
        Some(count)
    }

    #[inline(always)]
    fn shade<L: Lanes>(&self, count: usize, rays: &mut Rays) {
        for &place in &self.chosen[..count] {
            let shadow = self.rows[place as usize / ROW].splat::<L>(place as usize % ROW);
            for at in L::steps(rays.len) {
                shadow.depth(rays.load(at)).max(L::load(&rays.depths[at..])).store(&mut rays.depths[at..]);
            }
        }
    }

    #[inline(always)]
    fn trace<L: Lanes>(&mut self, obstacles: &Obstacles, eye: Vec3, mask: u32, span: &Span, rays: &mut Rays) {
        for first in (0..rays.len).step_by(MOST_RAYS) {
            self.batch.clear();
            self.batch.extend((first..rays.len.min(first + MOST_RAYS)).map(|ray| Ray::new(rays.offset(ray))));
            for (ray, leaf) in self.stream.leaves_met::<L>(&obstacles.tree, eye, &self.batch) {
                let (ray, facets): (_, &Facets) = (first + ray, &obstacles.leaves[leaf].facets);
                for at in L::steps(ROW) {
                    let depth = facets.cast::<L>(at, eye, span.longest).depth(Vector::splat(rays.offset(ray)));
                    let maybe = facets.on_layers::<L>(at, mask) & L::bits(L::splat(-DOUBT).le(depth));
                    if maybe != 0 {
                        let surely = maybe & L::bits(L::splat(DOUBT).lt(depth));
                        rays.depths[ray] =
                            rays.depths[ray].max(if ones(surely).next().is_some() { f32::MAX } else { 0.0 });
                    }
                }
            }
        }
    }
}
