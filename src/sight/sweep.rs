//! Takes every observer through the stages, a block of neighbours at a time, on every thread.

use std::ops::Range;

use super::Subjects;
use super::bodies::{Bodies, Crowd};
use super::cone::{FAR, Lens, Verdicts};
use super::neighbourhood::Neighbourhood;
use super::rays::Rays;
use super::select::Selection;
use super::trace::Hint;
use super::walls::Walls;
use crate::base::parallel::Tasks;
use crate::base::{Axis, Grouped};
use crate::index::{Block, Cloud};
use crate::input::{Observer, Sight};
use crate::lanes::{Lanes, ROW, Supported};
use crate::results::{Lists, Stats, Stopwatch, Writer};
use crate::scene::Obstacles;

/// Bounds the hints at 32 MB, shared evenly among the observers.
const MOST_HINTS: usize = 1 << 22;

/// What a sweep is for.
#[derive(Clone, Copy)]
pub(super) enum Pass<'a> {
    /// The visible points of the marked observers, whose eyes others share.
    Lend(&'a [bool]),
    /// The final lists.
    List {
        /// The result of the lending pass, with the marks that it ran on.
        lent: (&'a Lists<u32>, &'a [bool]),
        /// For each observer, the eyes that it shares and the targets that it detects.
        shared: &'a Grouped,
        detections: &'a Grouped,
    },
}

/// A sight frame that is checked and indexed.
#[derive(Clone, Copy)]
pub(crate) struct Frame<'a> {
    pub sight: &'a Sight<'a>,
    pub subjects: &'a Subjects,
    pub eyes: &'a Cloud,
    pub obstacles: [&'a Obstacles; 2],
    pub up: Axis,
    pub backend: Supported,
    pub pair_limit: u64,
    pub timed: bool,
}

/// All that a sweep's threads read.
pub(super) struct Sweep<'a, 'w> {
    pub frame: &'a Frame<'a>,
    pub pass: Pass<'a>,
    /// Whether to look with the hold cones.
    pub widened: bool,
    /// Each observer's hints from the last sweep, and where to leave them for the next.
    pub hints: &'a Lists<Hint>,
    pub next_hints: Option<&'a Writer<'w, Hint>>,
}

/// One thread's scratch.
#[derive(Debug, Default)]
pub(super) struct Looker {
    /// A block of observers, and for each its lens and where its blocks are listed in the neighbourhood.
    group: Vec<Observer>,
    lenses: [Lens; ROW],
    touched: [Range<usize>; ROW],
    neighbourhood: Neighbourhood,
    verdicts: Verdicts,
    rays: Rays,
    walls: Walls,
    bodies: Bodies,
    selection: Selection,
    pub stats: Stats,
}

impl Looker {
    /// Hands `report` each observer's index and list, until the tasks run out or it returns false. `expect` is told
    /// of each a little earlier.
    pub fn sweep<L: Lanes>(
        &mut self,
        sweep: &Sweep,
        tasks: &Tasks,
        expect: impl Fn(usize),
        mut report: impl FnMut(usize, &[u32]) -> bool,
    ) {
        let Frame { sight, subjects, eyes, timed, .. } = *sweep.frame;
        let (selects, mut watch) = (Selection::is_needed(sight), Stopwatch::new(timed));
        let (mut hints, most_hints) = (sweep.next_hints.map(Writer::pen), MOST_HINTS / sight.observers.len().max(1));
        for task in tasks.iter() {
            // The rows are scattered over the host's arrays and the results.
            let (block, next) = (&eyes.blocks[task], eyes.blocks.get(task + 1));
            next.inspect(|next| sight.observers.prefetch(&*next.index));
            block.index.iter().for_each(|&row| expect(row as usize));
            if let Some(next_hints) = sweep.next_hints {
                block.index.iter().for_each(|&row| sweep.hints.prefetch(row as usize));
                block.index.iter().for_each(|&row| next_hints.prefetch(row as usize));
            }
            self.load_group::<L>(sweep, block);
            for (member, row) in block.members().map(|(member, row)| (member, row as usize)) {
                let looks = match sweep.pass {
                    Pass::Lend(lends) => lends[row],
                    Pass::List { lent: (_, lends), .. } => lends.get(row) != Some(&true),
                };
                self.rays.len = 0;
                self.walls.tracing.hints.clear();
                if looks && self.group[member].enabled {
                    self.look::<L>(sweep, member, row, &mut watch);
                }
                if let Some(pen) = &mut hints {
                    let learnt = &self.walls.tracing.hints;
                    pen.write(row, [&learnt[..learnt.len().min(most_hints)]]);
                }

                let (observer, mut list) = (&self.group[member], self.rays.points());
                if let Pass::List { lent: (lent, _), shared, detections } = sweep.pass
                    && selects
                    && observer.enabled
                {
                    let own = if looks { list } else { lent.get(row) };
                    let lent = shared.get(row).iter().map(|&eye| lent.get(eye as usize));
                    list = self.selection.select(
                        (sight, subjects),
                        (row as u32, observer),
                        own,
                        lent,
                        detections.get(row),
                    );
                }
                if !report(row, list) {
                    return;
                }
                watch.lap(&mut self.stats.select);
            }
        }
    }

    /// Reads a block of observers and finds the blocks of points that each may see. Doing this for all of them at once
    /// lets the processor overlap the work.
    fn load_group<L: Lanes>(&mut self, sweep: &Sweep, block: &Block) {
        L::enter(
            #[inline(always)]
            || {
                let (Self { group, lenses, touched, neighbourhood, bodies, .. }, Frame { sight, subjects, up, .. }) =
                    (self, sweep.frame);
                group.clear();
                for (lane, row) in block.members() {
                    group.push(Observer::at(block.at(lane), sight.default_identity(row)));
                }
                sight.observers.read(&*block.index, group);
                if sweep.widened {
                    block.members().for_each(|(lane, row)| sight.observers.widen(row as usize, &mut group[lane].cone));
                }

                let (mut reach, mut fov) = (0.0, group[0].cone.fov);
                let mut half_angle = fov.half_sin_cos();
                for (observer, lens) in group.iter().zip(&mut *lenses) {
                    if observer.cone.fov != fov {
                        (fov, half_angle) = (observer.cone.fov, observer.cone.fov.half_sin_cos());
                    }
                    *lens = Lens::new(&observer.cone, half_angle);
                    reach = if observer.enabled && observer.cone.range > reach { observer.cone.range } else { reach };
                }
                let (eyes, reach) = (block.bounds(), reach.min(FAR));
                neighbourhood.gather::<L>(subjects, eyes, reach);
                if sight.targets.has_bodies() {
                    bodies.approach::<L>(subjects, *up, eyes, reach);
                }
                for ((observer, lens), touched) in group.iter().zip(&*lenses).zip(touched) {
                    *touched = neighbourhood.cull::<L>(&observer.cone, lens);
                }
            },
        );
    }

    /// Leaves in `rays` the points that a member of the group sees.
    #[inline(always)]
    fn look<L: Lanes>(&mut self, sweep: &Sweep, member: usize, row: usize, watch: &mut Stopwatch) {
        let Self { group, lenses, touched, neighbourhood, verdicts, rays, walls, bodies, stats, .. } = self;
        let (Frame { sight, subjects, obstacles, up, .. }, observer) = (*sweep.frame, &group[member]);
        let (has_walls, has_bodies) = (obstacles.iter().any(|tree| !tree.is_empty()), sight.targets.has_bodies());
        let blocks = neighbourhood.touched(touched[member].clone());
        verdicts.in_cone::<L>(subjects, blocks, (observer, &lenses[member]), has_walls || has_bodies, rays);
        stats.candidates += (blocks.len() * ROW) as u64;
        stats.in_cone += rays.len as u64;
        watch.lap(&mut stats.cone);

        if has_walls && rays.len > 0 {
            walls.occlude::<L>(
                obstacles,
                observer,
                &subjects.cloud.positions,
                || sweep.hints.get_or_empty(row),
                (rays, has_bodies),
            );
            watch.lap(&mut stats.occlusion);
        }
        if has_bodies && rays.len > 0 {
            bodies.occlude::<L>(&Crowd { subjects, targets: &sight.targets, up }, observer, rays);
            watch.lap(&mut stats.bodies);
        }
    }
}
