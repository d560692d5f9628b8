//! The sweeps that make a frame's lists, and what they keep from one frame to the next.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::sweep::{Frame, Looker, Pass, Sweep};
use super::trace::Hint;
use crate::base::parallel::Workers;
use crate::base::{Error, Grouped};
use crate::input::Sight;
use crate::lanes::{ROW, dispatch, prefetch};
use crate::results::{Lists, Quota, Stats};

/// Where a sweep's lists go.
pub(crate) enum Output<'a> {
    /// Stored, with this many values for each pair.
    Lists { lists: &'a mut Lists<u32>, columns: usize },
    /// Only their lengths.
    Counts(&'a [AtomicU32]),
}

#[derive(Default)]
pub(crate) struct Sweeps {
    lookers: Workers<Looker>,
    /// For each observer, the eyes that it shares and the targets that it detects.
    shared: Grouped,
    detections: Grouped,
    /// Whether others share an observer's eye, and if so the points that it sees.
    lends: Vec<bool>,
    lent: Lists<u32>,
    /// The last sweep's hints, and room for the next's.
    hints: [Lists<Hint>; 2],
}

impl Sweeps {
    pub fn prepare(&mut self, sight: &Sight) {
        let observers = sight.observers.len();
        self.shared.fill_sparse(observers, sight.shared);
        self.detections.fill_sparse(observers, sight.detections);
        self.lends.clear();
        self.lends.resize(self.shared.keys(), false);
        sight.shared.iter().for_each(|&[_, eye]| self.lends[eye as usize] = true);
    }

    /// Makes every observer's list, with the plain or the widened cones, and returns the number of pairs stored.
    pub fn run(&mut self, frame: &Frame, widened: bool, output: Output) -> Result<u64, Error> {
        let Self { lookers, shared, detections, lends, lent, hints: [hints, next_hints] } = self;
        if !lends.is_empty() {
            let lending = Sweep { frame, pass: Pass::Lend(lends), widened, hints, next_hints: None };
            sweep(&lending, lookers, Output::Lists { lists: lent, columns: 1 })?;
        }

        let pass = Pass::List { lent: (lent, lends), shared, detections };
        let writer = (!frame.obstacles[0].is_empty()).then(|| next_hints.rewrite(frame.sight.observers.len()));
        let pairs = sweep(&Sweep { frame, pass, widened, hints, next_hints: writer.as_ref() }, lookers, output)?;
        if writer.map(drop).is_some() {
            std::mem::swap(hints, next_hints);
            next_hints.reserve_like(hints);
        }
        Ok(pairs)
    }

    /// Adds the threads' stats since the last call.
    pub fn collect_stats(&mut self, stats: &mut Stats) {
        self.lookers.iter_mut().for_each(|looker| stats.absorb(std::mem::take(&mut looker.stats)));
    }
}

fn sweep(sweep: &Sweep, lookers: &mut Workers<Looker>, output: Output) -> Result<u64, Error> {
    let Frame { sight, backend, pair_limit, .. } = *sweep.frame;
    let (rows, quota) = (sight.observers.len(), Quota::new(pair_limit));
    match output {
        Output::Lists { lists, columns } => {
            let writer = lists.rewrite(rows);
            lookers.run(rows.div_ceil(ROW), |looker, tasks| {
                let (mut pen, mut tab) = (writer.pen(), quota.tab());
                dispatch!(backend, L => looker.sweep::<L>(sweep, tasks, |row| writer.prefetch(row), |row, list| {
                    pen.write(row, [list]);
                    tab.add(if columns == 1 { list.len() } else { list.len() / columns })
                }));
            });
        }
        Output::Counts(counts) => lookers.run(rows.div_ceil(ROW), |looker, tasks| {
            dispatch!(backend, L => looker.sweep::<L>(sweep, tasks, |row| prefetch(counts.get(row)), |row, list| {
                counts[row].store(list.len() as u32, Relaxed);
                true
            }));
        }),
    }
    quota.finish()
}
