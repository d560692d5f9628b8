//! Takes every observer through the stages, a block of neighbours at a time, on every thread.

use super::Subjects;
use super::bodies::{Bodies, Crowd};
use super::cone::{Lens, Neighbourhood};
use super::rays::Rays;
use super::select::Selection;
use super::trace::Hint;
use super::walls::Walls;
use crate::base::parallel::Tasks;
use crate::base::{Axis, Grouped};
use crate::index::{Block, Cloud};
use crate::input::{Observer, Sight};
use crate::lanes::{Lanes, Supported};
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
    group: Vec<(u32, Observer, Lens)>,
    neighbourhood: Neighbourhood,
    rays: Rays,
    walls: Walls,
    bodies: Bodies,
    selection: Selection,
    pub stats: Stats,
}

impl Looker {
    /// Hands `report` each observer's index and list, until the tasks run out or it returns false.
    pub fn sweep<L: Lanes>(&mut self, sweep: &Sweep, tasks: &Tasks, report: &mut dyn FnMut(usize, &[u32]) -> bool) {
        let (selects, mut watch) = (Selection::is_needed(sweep.frame.sight), Stopwatch::new(sweep.frame.timed));
        let mut hints = sweep.next_hints.map(Writer::pen);
        let most_hints = MOST_HINTS / sweep.frame.sight.observers.len().max(1);
        for task in tasks.iter() {
            self.load_group::<L>(sweep, &sweep.frame.eyes.blocks[task]);
            for member in 0..self.group.len() {
                let row = self.group[member].0 as usize;
                let looks = match sweep.pass {
                    Pass::Lend(lends) => lends[row],
                    Pass::List { lent: (_, lends), .. } => lends.get(row) != Some(&true),
                };
                self.rays.len = 0;
                if looks && self.group[member].1.enabled {
                    self.look::<L>(sweep, member, &mut watch);
                }
                if let Some(pen) = &mut hints {
                    let learnt = &mut self.walls.tracing.hints;
                    pen.write(row, [&learnt[..learnt.len().min(most_hints)]]);
                }
                self.walls.tracing.hints.clear();

                let (observer, mut list) = (&self.group[member].1, self.rays.points());
                if let Pass::List { lent: (lent, _), shared, detections } = sweep.pass
                    && selects
                    && observer.enabled
                {
                    let own = if looks { list } else { lent.get(row) };
                    let lent = shared.get(row).iter().map(|&eye| lent.get(eye as usize));
                    let frame = (sweep.frame.sight, sweep.frame.subjects);
                    list = self.selection.select(frame, (row as u32, observer), own, lent, detections.get(row));
                }
                if !report(row, list) {
                    return;
                }
                watch.lap(&mut self.stats.select);
            }
        }
    }

    /// Reads a block of observers and finds the points within their reach.
    fn load_group<L: Lanes>(&mut self, sweep: &Sweep, block: &Block) {
        L::enter(
            #[inline(always)]
            || {
                self.group.clear();
                let read =
                    |(lane, row)| (row, sweep.frame.sight.observer_at(row as usize, block.at(lane)), Lens::default());
                self.group.extend(block.members().map(read));
                let mut reach = 0.0_f32;
                for (row, observer, lens) in &mut self.group {
                    if sweep.widened {
                        sweep.frame.sight.observers.widen(*row as usize, &mut observer.cone);
                    }
                    *lens = Lens::new(&observer.cone, sweep.frame.subjects.highest_factor);
                    reach = reach.max(if observer.enabled { lens.reach } else { 0.0 });
                }
                self.neighbourhood.gather::<L>(sweep.frame.subjects, block.bounds(), reach);
            },
        );
    }

    /// Leaves in `rays` the points that a member of the group sees.
    #[inline(always)]
    fn look<L: Lanes>(&mut self, sweep: &Sweep, member: usize, watch: &mut Stopwatch) {
        let Self { group, neighbourhood, rays, walls, bodies, stats, .. } = self;
        let (Frame { sight, subjects, obstacles, .. }, (row, observer, lens)) = (sweep.frame, &group[member]);
        let has_walls = obstacles.iter().any(|obstacles| !obstacles.is_empty());
        let offsets = has_walls || sight.targets.has_bodies();
        let traits = !subjects.traits.is_empty() || observer.cone.near > 0.0 || observer.cone.proximity > 0.0;
        let in_cone = match (offsets, traits) {
            (false, false) => Neighbourhood::in_cone::<L, false, false>,
            (false, true) => Neighbourhood::in_cone::<L, false, true>,
            (true, false) => Neighbourhood::in_cone::<L, true, false>,
            (true, true) => Neighbourhood::in_cone::<L, true, true>,
        };
        stats.candidates += in_cone(neighbourhood, subjects, observer, lens, rays) as u64;
        stats.in_cone += rays.len as u64;
        watch.lap(&mut stats.cone);

        if rays.len > 0 && has_walls {
            walls.occlude::<L>(
                *obstacles,
                observer,
                &subjects.cloud.positions,
                sweep.hints.get_or_empty(*row as usize),
                rays,
            );
            watch.lap(&mut stats.occlusion);
        }
        if rays.len > 0 && sight.targets.has_bodies() {
            bodies.occlude::<L>(&Crowd { subjects, targets: &sight.targets, up: sweep.frame.up }, observer, rays);
            watch.lap(&mut stats.bodies);
        }
    }
}
