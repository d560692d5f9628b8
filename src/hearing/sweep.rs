//! The hearing kernel, over a block of neighbouring listeners at a time.
//!
//! It fuses nothing, so every back end computes the very `f32` values of [`sound`].

use super::Sounds;
use crate::base::parallel::Tasks;
use crate::base::{Aabb, Scratch};
use crate::index::{Cloud, Query, Walk};
use crate::input::Listeners;
use crate::lanes::{Lanes, ROW, Row, Vector, make_room, ones};
use crate::results::{Noise, Stats, Stopwatch};
use crate::rules::sound;
use crate::scene::{Obstacles, Piece, Tracer};

/// All that a sweep's threads read.
pub(crate) struct Sweep<'a> {
    pub listeners: &'a Listeners<'a>,
    pub ears: &'a Cloud,
    pub sounds: &'a Sounds,
    pub noises: &'a [Noise],
    pub obstacles: [&'a Obstacles; 2],
    pub timed: bool,
}

/// A row of noises that a group may hear.
#[derive(Clone, Copy, Debug, Default)]
struct Nearby {
    position: [Row; 3],
    radius: Row,
    kind: Row<u32>,
    source: Row<u32>,
    index: Row<u32>,
}

/// One thread's scratch.
#[derive(Debug, Default)]
pub(crate) struct Ear {
    walk: Walk,
    nearby: Scratch<Nearby>,
    heard: Scratch<u32>,
    strengths: Scratch<f32>,
    tracer: Tracer,
    crossings: Scratch<(f64, f32)>,
    pub stats: Stats,
}

impl Ear {
    /// Hands `report` each listener's index, noises and strengths, until the tasks run out or it returns false.
    /// `expect` is told of each a little earlier.
    pub fn sweep<L: Lanes>(
        &mut self,
        sweep: &Sweep,
        tasks: &Tasks,
        expect: impl Fn(usize),
        mut report: impl FnMut(usize, &[u32], &[f32]) -> bool,
    ) {
        L::enter(
            #[inline(always)]
            || {
                let muffles = sweep.obstacles.iter().any(|obstacles| obstacles.muffles);
                let mut watch = Stopwatch::new(sweep.timed);
                for task in tasks.iter() {
                    if let Some(next) = sweep.ears.blocks.get(task + 1) {
                        sweep.listeners.radius.prefetch(&*next.index);
                        next.index.iter().for_each(|&row| expect(row as usize));
                    }
                    let (group, mut radii) = (&sweep.ears.blocks[task], [0.0; ROW]);
                    group.members().for_each(|(lane, row)| radii[lane] = sweep.listeners.radius.get(row as usize));
                    let nearby = self.gather::<L>(sweep, group.bounds(), radii.into_iter().fold(0.0, f32::max));
                    for (lane, row) in group.members() {
                        let (position, filter) = (group.at(lane), sweep.listeners.filter.get(row as usize));
                        let mut len = self.within_reach::<L>(nearby, row, position, radii[lane], filter);
                        self.stats.candidates += nearby as u64;
                        self.stats.in_cone += len as u64;
                        watch.lap(&mut self.stats.cone);
                        if muffles {
                            len = self.muffle::<L>(sweep, len, position, radii[lane]);
                            watch.lap(&mut self.stats.occlusion);
                        }
                        if !report(row as usize, &self.heard[..len], &self.strengths[..len]) {
                            return;
                        }
                        watch.lap(&mut self.stats.select);
                    }
                }
            },
        );
    }

    /// Copies the noises that may reach a listener of this radius within `bounds`, and returns how many there are.
    #[inline(always)]
    fn gather<L: Lanes>(&mut self, sweep: &Sweep, bounds: Aabb, radius: f32) -> usize {
        let Sounds { cloud, reaches, radii } = sweep.sounds;
        let blocks = reaches.tree.overlapping::<L>(&Query::near(bounds, radius), &mut self.walk);
        make_room(&mut self.heard, blocks.len() * ROW);
        make_room(&mut self.strengths, blocks.len() * ROW);
        self.nearby.resize(self.heard.len() / ROW, Nearby::default());
        let mut len = 0;
        for &index in blocks {
            let block = &cloud.blocks[index as usize];
            for at in L::steps(ROW) {
                let position = Vector::<L>::load(&block.position, at);
                let gap = position - position.max(Vector::splat(bounds.min)).min(Vector::splat(bounds.max));
                let reach = (L::load(&radii[index as usize][at..]) + L::splat(radius)) * L::splat(1.0 + 1e-5);
                for lane in ones(L::bits(gap.dot(gap).le(reach.mul_add(reach, L::splat(f32::MIN_POSITIVE))))) {
                    let (index, nearby, place) = (block.index[at + lane], &mut self.nearby[len / ROW], len % ROW);
                    let Noise { position, radius, kind, source } = sweep.noises[index as usize];
                    (0..3).for_each(|axis| nearby.position[axis][place] = position[axis]);
                    (nearby.radius[place], nearby.kind[place]) = (radius, kind);
                    (nearby.source[place], nearby.index[place]) = (source, index);
                    len += 1;
                }
            }
        }
        len
    }

    /// Lists the gathered noises that a listener hears in the open, and returns how many there are.
    #[inline(always)]
    fn within_reach<L: Lanes>(
        &mut self,
        nearby: usize,
        row: u32,
        position: [f32; 3],
        radius: f32,
        filter: u32,
    ) -> usize {
        let mut len = 0;
        for at in L::steps(nearby) {
            let (noises, lane) = (&self.nearby[at / ROW], at % ROW);
            let Vector { x, y, z } = Vector::<L>::load(&noises.position, lane) - Vector::splat(position);
            let (distance, reach) =
                ((x * x + y * y + z * z).sqrt(), L::splat(radius) + L::load(&noises.radius[lane..]));
            let noticed = L::load_ints(&noises.kind[lane..]).shares_bits(filter)
                & L::load_ints(&noises.source[lane..]).differs(L::splat_int(row));
            let heard = L::bits(distance.le(reach) & noticed) & L::filled(nearby - at);
            let strength = L::splat(1.0) - distance / reach.max(L::splat(sound::LEAST_REACH));
            strength.pack(heard, &mut self.strengths[len..]);
            len += L::load_ints(&noises.index[lane..]).append_ints(heard, &mut self.heard[len..]);
        }
        len
    }

    /// Weakens the first `len` noises by the surfaces between them and the listener, and returns how many are left.
    #[inline(never)]
    fn muffle<L: Lanes>(&mut self, sweep: &Sweep, len: usize, position: [f32; 3], radius: f32) -> usize {
        let mut kept = 0;
        for at in 0..len {
            let noise = &sweep.noises[self.heard[at] as usize];
            self.crossings.clear();
            let mut found = |piece: &Piece, along| {
                self.crossings.extend((piece.transmission < 1.0).then_some((along, piece.transmission)));
            };
            for obstacles in sweep.obstacles.iter().filter(|obstacles| obstacles.muffles) {
                obstacles.crossings::<L>(position, noise.position, &mut self.tracer, &mut found);
            }
            let distance = sound::distance(position, noise.position);
            let transmission = sound::transmission(&mut self.crossings, distance);
            if let Some(strength) = sound::strength(distance, radius + noise.radius, transmission) {
                (self.heard[kept], self.strengths[kept]) = (self.heard[at], strength);
                kept += 1;
            }
        }
        kept
    }
}
