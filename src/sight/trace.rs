//! Occlusion by many surfaces: each ray goes down the tree, unless the surface that last blocked it still does.

use super::rays::Rays;
use crate::base::Scratch;
use crate::index::{BATCH, CHILD_SHIFT, split};
use crate::lanes::{Lanes, Row, Vector, ones};
use crate::scene::shadow::{DOUBT, Light, Shadows};
use crate::scene::{Obstacles, Tracer};

/// A visibility point, and a fixed piece that hid it from an observer. It is only ever a first guess, so it does no
/// harm when the crowd or the scene has changed.
pub(super) type Hint = [u32; 2];

/// The size of a thread's table of guesses.
const GUESSES: usize = 1 << 14;

#[derive(Debug, Default)]
pub(super) struct Tracing {
    /// By point, the piece that last hid it: from this observer if it has a hint, else from a neighbour.
    guesses: Scratch<u32>,
    /// What hid points from the latest observer.
    pub hints: Scratch<Hint>,
    batch: Batch,
}

impl Tracing {
    /// Marks the rays that any piece blocks. Without `hints` it neither guesses nor leaves any. With them it also
    /// drops rays and their marks, so it must be the first to mark them.
    pub fn trace<L: Lanes>(
        &mut self,
        obstacles: &Obstacles,
        light: &Light,
        hints: Option<&[Hint]>,
        Tracer { segments, walk }: &mut Tracer,
        rays: &mut Rays,
    ) {
        L::enter(
            #[inline(always)]
            || {
                if let Some(hints) = hints {
                    self.guesses.resize(GUESSES, 0);
                    hints.iter().for_each(|&[point, piece]| self.guesses[point as usize % GUESSES] = piece);
                    let (last, mut entries) = (obstacles.records.len() as u32 - 1, [0; BATCH]);
                    for first in (0..rays.len).step_by(BATCH) {
                        let count = self.batch.load(rays, first);
                        for ((entry, &point), ray) in entries.iter_mut().zip(&rays.points()[first..]).zip(0..) {
                            *entry = self.guesses[point as usize % GUESSES].min(last) << CHILD_SHIFT | ray;
                        }
                        self.batch.test::<L>(obstacles, &entries, count, light);
                        self.finish_batch::<L>(rays, first, count, true);
                    }
                    rays.drop_blocked::<L>(true);
                }
                for first in (0..rays.len).step_by(BATCH) {
                    let count = self.batch.load(rays, first);
                    rays.aim::<L>(first, count, light.eye, segments);
                    let (met, len) = obstacles.tree.walk::<L>(segments, count, usize::MAX, walk).unwrap_or_default();
                    self.batch.test::<L>(obstacles, met, len, light);
                    self.finish_batch::<L>(rays, first, count, hints.is_some());
                }
            },
        );
    }

    /// Marks a batch's rays, and notes what blocked them.
    #[inline(always)]
    fn finish_batch<L: Lanes>(&mut self, rays: &mut Rays, first: usize, count: usize, learns: bool) {
        let (mut rays, Batch { depths, deepest, .. }) = (rays.columns(first + count), &self.batch);
        let (mut maybe, mut blocked) = (0, 0);
        for at in L::steps(BATCH) {
            maybe |= u64::from(L::bits(L::splat(-DOUBT).le(L::load(&depths[at..])))) << at;
            blocked |= u64::from(L::bits(L::splat(DOUBT).lt(L::load(&depths[at..])))) << at;
        }
        rays.mark_batch(first, count, maybe, blocked);
        for ray in ones(blocked).filter(|_| learns) {
            let (point, piece) = (rays.points[first + ray], deepest[ray]);
            self.guesses[point as usize % GUESSES] = piece;
            self.hints.push([point, piece]);
        }
    }
}

/// Up to [`BATCH`] rays, and the deepest shadow on each. That is likely the widest too, and so the best guess.
#[derive(Debug)]
struct Batch {
    offsets: [Row; BATCH],
    depths: [f32; BATCH],
    deepest: [u32; BATCH],
}

impl Default for Batch {
    fn default() -> Self {
        Self { offsets: [Row::default(); BATCH], depths: [0.0; BATCH], deepest: [0; BATCH] }
    }
}

impl Batch {
    /// Takes the rays from `first` on, and returns how many.
    #[inline(always)]
    fn load(&mut self, rays: &mut Rays, first: usize) -> usize {
        let count = (rays.len - first).min(BATCH);
        let [x, y, z] = rays.columns(first + count).offsets.map(|column| &column[first..first + count]);
        for (ray, record) in self.offsets[..count].iter_mut().enumerate() {
            record[..3].copy_from_slice(&[x[ray], y[ray], z[ray]]);
        }
        self.depths.fill(f32::MIN);
        count
    }

    /// Tests the ray and the piece of each of the first `len` entries, one pair in each lane.
    #[inline(always)]
    fn test<L: Lanes>(&mut self, obstacles: &Obstacles, entries: &[u32], len: usize, light: &Light) {
        for at in L::steps(len) {
            let (entries, mut depths) = (&entries[at..at + L::WIDTH], Row::default());
            let (shadows, casts) =
                Shadows::cast(&L::gather(&obstacles.records, entries, |entry| split(entry).1), light);
            let depth = shadows.depth(Vector::of(&L::gather(&self.offsets, entries, |entry| split(entry).0), 0));
            depth.store(&mut *depths);
            for lane in ones(casts & L::bits(L::splat(-DOUBT).le(depth)) & L::filled(len - at)) {
                let (ray, piece) = split(entries[lane]);
                let (found, known) = ((depths[lane], piece as u32), (self.depths[ray], self.deepest[ray]));
                (self.depths[ray], self.deepest[ray]) =
                    std::hint::select_unpredictable(found.0 > known.0, found, known);
            }
        }
    }
}
