//! The engine: runs a frame's stages in order, and keeps their scratch.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use crate::base::parallel::{self, Workers};
use crate::base::{Error, whole_or_reset};
use crate::hearing::{self, Ear, Sounds};
use crate::index::Cloud;
use crate::input::{Listeners, Noises, Sight};
use crate::lanes::{Backend, Supported, dispatch};
use crate::results::{Hearings, Quota, Sightings, Stats, Stopwatch};
use crate::scene::Scene;
use crate::sight::{Frame, Output, Subjects, Sweeps};

/// Answers a frame's questions, in the caller's rayon pool. It holds only scratch, so a result depends on the frame's
/// inputs alone. Keep one from tick to tick, and a steady frame on one thread allocates nothing.
///
/// A panic in a [predicate](Sight::with_predicate) or a [column's function](crate::Column::from_fn) passes on to the
/// caller. The engine stays usable, and the results are either as they were or as new, with no lists.
#[derive(Default)]
pub struct Engine {
    settings: Settings,
    stats: Stats,
    workspace: Workspace,
    counts: Vec<AtomicU32>,
}

#[derive(Default)]
struct Workspace {
    subjects: Subjects,
    /// The observers or the listeners, where they are not at the targets' points.
    others: Cloud,
    sweeps: Sweeps,
    sounds: Sounds,
    ears: Workers<Ear>,
}

#[derive(Clone, Copy, Debug)]
struct Settings {
    backend: Supported,
    pair_limit: u64,
    stats: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self { backend: Supported::default(), pair_limit: Engine::DEFAULT_PAIR_LIMIT, stats: false }
    }
}

impl Engine {
    /// The pair limit of a new engine. So many plain sightings take 1.2 GB.
    pub const DEFAULT_PAIR_LIMIT: u64 = 300_000_000;

    /// An engine on the fastest back end that this processor runs.
    pub fn new() -> Self {
        Self::default()
    }

    /// Forces a back end.
    ///
    /// # Errors
    /// If it is not [available](Backend::available).
    pub fn with_backend(mut self, backend: Backend) -> Result<Self, Error> {
        let unsupported = || Error::bad("backend", None, format_args!("{backend}"), "one that this processor runs");
        self.settings.backend = Supported::new(backend).ok_or_else(unsupported)?;
        Ok(self)
    }

    /// The most pairs that a frame may store. One that has more fails with [`Error::PairLimit`].
    #[must_use]
    pub fn with_pair_limit(mut self, pair_limit: u64) -> Self {
        self.settings.pair_limit = pair_limit;
        self
    }

    /// Whether to gather [stats](Self::stats). Reading the clock for each observer slows a frame.
    #[must_use]
    pub fn with_stats(mut self, stats: bool) -> Self {
        self.settings.stats = stats;
        self
    }

    /// The back end in use.
    pub fn backend(&self) -> Backend {
        self.settings.backend.get()
    }

    /// The counts and times of the last frame that succeeded, if the engine [gathers them](Self::with_stats).
    pub fn stats(&self) -> Option<Stats> {
        self.settings.stats.then_some(self.stats)
    }

    /// Finds who sees whom, and writes it over `sightings`.
    ///
    /// # Errors
    /// For a bad value or length, which leaves `sightings` as they were, and at the pair limit, which empties them.
    pub fn see(&mut self, scene: &Scene, sight: &Sight, sightings: &mut Sightings) -> Result<(), Error> {
        self.look(scene, sight, |frame, sweeps| {
            whole_or_reset(sightings, |sightings| {
                let Sightings { lists, held, holds, details, target_count, sweep_order } = sightings;
                (*holds, *details, *target_count) = (sight.observers.holds(), sight.details, sight.targets.len());
                sweep_order.clear();
                frame.eyes.blocks.iter().for_each(|block| sweep_order.extend_from_slice(&*block.index));
                sweep_order.truncate(sight.observers.len());

                let columns = if sight.details { 3 } else { 1 };
                let held_pairs =
                    if *holds { sweeps.run(frame, true, Output::Lists { lists: held, columns }) } else { Ok(0) };
                let pairs = held_pairs.and_then(|_| sweeps.run(frame, false, Output::Lists { lists, columns }));
                if pairs.is_err() {
                    lists.release(sight.observers.len());
                    held.release(sight.observers.len());
                }
                pairs
            })
        })
    }

    /// Counts how many targets each observer sees, and writes that over `counts`. No pair is stored, so there may be
    /// any number of them.
    ///
    /// # Errors
    /// For a bad value or length, or if the [shared](Sight::with_shared) eyes alone pass the pair limit. `counts` is
    /// left as it was.
    pub fn count(&mut self, scene: &Scene, sight: &Sight, counts: &mut Vec<u32>) -> Result<(), Error> {
        let mut shared_counts = std::mem::take(&mut self.counts);
        let result = self.look(scene, &sight.with_details(false), |frame, sweeps| {
            shared_counts.resize_with(sight.observers.len(), AtomicU32::default);
            sweeps.run(frame, false, Output::Counts(&shared_counts))?;
            counts.clear();
            counts.extend(shared_counts.iter().map(|count| count.load(Relaxed)));
            Ok(counts.iter().copied().map(u64::from).sum())
        });
        self.counts = shared_counts;
        result
    }

    /// Finds who hears what, and writes it over `hearings`. It is quickest after [`Engine::see`] on the same crowd,
    /// whose broad phase it then reuses.
    ///
    /// # Errors
    /// For a bad value or length, which leaves `hearings` as they were, and at the pair limit, which empties them.
    pub fn hear(
        &mut self,
        scene: &Scene,
        listeners: &Listeners,
        noises: &Noises,
        hearings: &mut Hearings,
    ) -> Result<(), Error> {
        parallel::in_pool(listeners.len(), || {
            let Settings { backend, pair_limit, stats: timed } = self.settings;
            let (mut stats, mut watch) = (Stats::default(), Stopwatch::new(timed));
            listeners.check(noises)?;
            scene.check_fits(&listeners.position)?;
            watch.lap(&mut stats.check);

            stats.pairs = whole_or_reset(&mut self.workspace, |workspace| {
                whole_or_reset(hearings, |hearings| {
                    let Workspace { subjects, others, sounds, ears: workers, .. } = workspace;
                    sounds.index(noises, &mut hearings.noises);
                    let ears = subjects.cloud.or_pack(&listeners.position, others);
                    let (noises, obstacles) = (&hearings.noises, scene.obstacles());
                    let sweep = hearing::Sweep { listeners, ears, sounds, noises, obstacles, timed };
                    watch.lap(&mut stats.index);

                    let (quota, writer) = (Quota::new(pair_limit), hearings.lists.rewrite(listeners.len()));
                    workers.run(ears.blocks.len(), |ear, tasks| {
                        let (mut pen, mut tab) = (writer.pen(), quota.tab());
                        let expect = |row| writer.prefetch(row);
                        dispatch!(backend, L => ear.sweep::<L>(&sweep, tasks, expect, |row, noises, strengths| {
                            pen.write(row, [noises, bytemuck::cast_slice(strengths)]);
                            tab.add(noises.len())
                        }));
                    });
                    drop(writer);
                    workers.iter_mut().for_each(|ear| stats.absorb(std::mem::take(&mut ear.stats)));
                    quota.finish().inspect_err(|_| hearings.lists.release(listeners.len()))
                })
            })?;
            watch.lap(&mut stats.sweep);
            self.stats = stats;
            Ok(())
        })
    }

    /// Checks and indexes a sight frame, and has `run` sweep it and return its number of pairs.
    fn look(
        &mut self,
        scene: &Scene,
        sight: &Sight,
        run: impl FnOnce(&Frame, &mut Sweeps) -> Result<u64, Error> + Send,
    ) -> Result<(), Error> {
        parallel::in_pool(sight.observers.len().max(sight.targets.len()), || {
            let Self { settings, workspace, .. } = self;
            let (mut stats, mut watch) = (Stats::default(), Stopwatch::new(settings.stats));
            sight.check()?;
            scene.check_fits(&sight.observers.position)?;
            watch.lap(&mut stats.check);

            stats.pairs = whole_or_reset(workspace, |Workspace { subjects, others, sweeps, .. }| {
                subjects.index(&sight.targets, sight.targets.has_traits() || sight.observers.filters(), scene.up());
                let eyes = subjects.cloud.or_pack(&sight.observers.position, others);
                let (Settings { backend, pair_limit, stats: timed }, obstacles) = (*settings, scene.obstacles());
                let frame = Frame { sight, subjects, eyes, obstacles, up: scene.up(), backend, pair_limit, timed };
                sweeps.prepare(sight);
                watch.lap(&mut stats.index);

                let pairs = run(&frame, sweeps);
                sweeps.collect_stats(&mut stats);
                pairs
            })?;
            watch.lap(&mut stats.sweep);
            self.stats = stats;
            Ok(())
        })
    }
}

/// A clone has the same settings, and scratch of its own.
impl Clone for Engine {
    fn clone(&self) -> Self {
        Self { settings: self.settings, stats: self.stats, ..Self::default() }
    }
}

impl std::fmt::Debug for Engine {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Engine").field("settings", &self.settings).finish_non_exhaustive()
    }
}
