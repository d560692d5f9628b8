//! Takes each source to the parties that it reaches: by the straight line, and by routes where that is muffled.

use std::ops::ControlFlow;

use glam::Vec3;

use super::arrivals::{Arrival, Found};
use super::legs::{Beam, Legs, Walls};
use super::parties::Pairs;
use super::routes::{Goal, Search, Start};
use super::sources::Source;
use super::{Focus, Frame};
use crate::base::{Cancellation, Error, NOBODY, Scratch, parallel};
use crate::driver::{Emit, Sweep};
use crate::lanes::{Lanes, ROW, Row, kernel, ones};
use crate::results::{Meter, Turn};
use crate::rules::loudness::{Directivity, Loudness, Passage, length};
use crate::scene::SurfaceFilter;

pub(super) struct Spread<'a> {
    pub frame: Frame<'a>,
    pub sources: &'a [Source],
    pub focus: Option<Focus<'a>>,
}

#[derive(Debug, Default)]
pub(super) struct SpreadScratch {
    found: Found,
    legs: Legs,
    /// The blocks that may be within reach, and for every block what the straight lines let through. That is zero
    /// between searches.
    blocks: Scratch<usize>,
    shares: Vec<Row>,
    search: Search,
}

impl Sweep for Spread<'_> {
    type Scratch = SpreadScratch;
    type Output<'a> = Result<&'a Found, &'a Error>;

    fn groups(&self) -> usize {
        self.sources.len()
    }

    /// One search for routes may take longer than all the rest of a frame.
    fn grain(&self) -> usize {
        if self.frame.noises.has_lengths() { 1 } else { parallel::FEWEST_TASKS }
    }

    fn run<L: Lanes>(
        &self,
        group: usize,
        scratch: &mut SpreadScratch,
        meter: &mut Meter,
        mut emit: impl Emit<Self>,
    ) -> ControlFlow<()> {
        let (frame, source) = (&self.frame, &self.sources[group]);
        let (blocks, block) = (frame.blocks[usize::from(!source.is_listener)], source.slot as usize / ROW);
        let (lane, world) = (source.slot as usize % ROW, blocks.world_of(block));
        let (row, position) = (source.row, blocks.blocks[block].at(lane).into());
        scratch.found.start(group);
        let mut spread = |by_level| Wave { frame, source, row, position, world, by_level }.spread::<L>(scratch, meter);
        let outcome = match self.focus {
            Some((listener, _)) if source.is_listener && row != listener => Ok(()),
            Some((_, is_wanted)) if !source.is_listener && !is_wanted(row as usize) => Ok(()),
            // Noises with a level and without meet other walls, so a listener searches for each sort in turn.
            _ if source.is_listener && frame.noises.level.is_given() => spread(false).and_then(|()| spread(true)),
            _ => spread(!source.is_listener && source.party.power.gain > 0.0),
        };
        emit(group, outcome.as_ref().map(|()| &scratch.found))
    }
}

/// One search from one source. Its **targets** are the other side's parties.
struct Wave<'a> {
    frame: &'a Frame<'a>,
    source: &'a Source,
    row: u32,
    position: Vec3,
    world: u32,
    by_level: bool,
}

impl Wave<'_> {
    fn spread<L: Lanes>(&self, scratch: &mut SpreadScratch, meter: &mut Meter) -> Result<(), Error> {
        let (Frame { scene, noises, blocks, parties, .. }, side) = (self.frame, usize::from(self.source.is_listener));
        let part = blocks[side].parts.part_of(self.world);
        let Some(&power) = parties[side].powers.get(part) else { return Ok(()) };
        let (tree, first) = (&parties[side].tree(part), blocks[side].parts.range(part).start);
        let beam = &Beam::all_round(self.position, self.source.party.power.reach(power));
        let unstated = noises.unstated_when(self.by_level);
        let muffles = scene.muffles_when(unstated);
        let takes_routes = muffles && noises.takes_routes_when(self.by_level);
        let (world, filter) = (&scene.in_world(self.world), SurfaceFilter::Sound(unstated));
        let walls = Walls { scene: world, filter, from_listener: self.source.is_listener };

        let SpreadScratch { found, legs, blocks: near, shares, search } = scratch;
        near.clear();
        if muffles {
            shares.resize(shares.len().max(blocks[side].blocks.len()), Row::default());
            legs.start(self.position);
            legs.outwards::<L>(tree, beam, &mut |legs, leaf, leaves| {
                kernel!(L, || for block in ones(leaves).map(|lane| leaf + lane) {
                    let Pairs { lanes, mut distances, reaches } = self.pairs::<L>(first + block);
                    (0..ROW).for_each(|lane| distances[lane] *= 0.999 / reaches[lane].max(f32::MIN_POSITIVE));
                    let points = (&blocks[side].blocks[first + block].position, &distances);
                    legs.push::<L>(walls, points, (first + block, tree.region(block)), lanes);
                    near.push(first + block);
                });
            });
            legs.flush::<L>(walls);
            legs.found.iter().for_each(|&(slot, share)| shares[slot as usize / ROW][slot as usize % ROW] = share);
            meter.lap(|stats| &mut stats.occlusion);
        }
        if takes_routes || !muffles {
            near.clear();
            let _ = tree.bvh.search::<L>(
                #[inline(always)]
                |_, node, at| beam.meets(node.boxes.load::<L>(at)).0,
                #[inline(always)]
                |_, node, lanes| {
                    near.extend(ones(lanes).map(|lane| first + node.children[lane % ROW] as usize));
                    ControlFlow::Continue(())
                },
            );
        }

        search.clear();
        let is_plain = !self.source.is_listener && !self.by_level && self.directivity(self.row).is_none();
        kernel!(L, || {
            for &block in near.iter() {
                let (pairs, mut clear) = (self.pairs::<L>(block), 0);
                let shares = if muffles { std::mem::take(&mut shares[block]) } else { Row([1.0; ROW]) };
                let mut passed = 0;
                for at in L::steps(ROW) {
                    clear |= L::bits(L::splat(1.0).le(L::load(&shares[at..]))) << at & pairs.lanes;
                    passed |= L::bits(L::splat(0.0).lt(L::load(&shares[at..]))) << at & pairs.lanes;
                }
                meter.count(ROW, || pairs.lanes.count_ones() as usize);
                let (plain, open) =
                    (if is_plain { clear } else { 0 }, if takes_routes { pairs.lanes ^ clear } else { 0 });
                found.add_plain(block, self.source.slot, plain);
                for lane in ones(passed & !plain & !open).map(|lane| lane % ROW) {
                    let slot = (block * ROW + lane) as u32;
                    self.arrive(slot, (self.straight(slot, shares[lane]), NOBODY), found);
                }
                for lane in ones(open).map(|lane| lane % ROW) {
                    search.add(self.goal((block, lane), &pairs, shares[lane]));
                }
            }
        });
        meter.lap(|stats| &mut stats.cone);
        if search.has_goals() {
            self.go_round::<L>((walls, legs), search, found, &meter.cancellation)?;
            meter.lap(|stats| &mut stats.occlusion);
        }
        Ok(())
    }

    #[inline(always)]
    fn pairs<L: Lanes>(&self, block: usize) -> Pairs {
        let (Frame { blocks, parties, .. }, side) = (self.frame, usize::from(self.source.is_listener));
        parties[side].rows[block].pair::<L>(
            &blocks[side].blocks[block],
            (&self.source.party, self.position),
            self.by_level,
        )
    }

    /// A target's row and its position.
    #[inline(always)]
    fn target(&self, slot: u32) -> (u32, [f32; 3]) {
        let block = &self.frame.blocks[usize::from(self.source.is_listener)].blocks[slot as usize / ROW];
        (block.index[slot as usize % ROW], block.at(slot as usize % ROW))
    }

    /// Of the source and a target, the listener's and the noise's.
    #[inline(always)]
    fn sorted<T>(&self, source: T, target: T) -> [T; 2] {
        if self.source.is_listener { [source, target] } else { [target, source] }
    }

    #[inline(always)]
    fn directivity(&self, noise: u32) -> Option<Directivity> {
        self.frame.noises.directivity_of(noise as usize)
    }

    /// A target whose straight line lets only this share through.
    #[inline(always)]
    fn goal(&self, (block, lane): (usize, usize), pairs: &Pairs, share: f32) -> Goal {
        let slot = (block * ROW + lane) as u32;
        let (row, position) = self.target(slot);
        let [_, noise] = self.sorted(self.row, row);
        let directivity = self.directivity(noise);
        let frequency = self.frame.noises.frequency.get(noise as usize).filter(|_| self.by_level);
        let [ear, origin] = self.sorted(self.position.into(), position);
        let gain = directivity.map_or(1.0, |it| it.gain(origin, ear));
        let (apart, reach) = (pairs.distances[lane], pairs.reaches[lane]);
        Goal {
            slot,
            position,
            apart,
            reach,
            straight: [share, gain],
            frequency,
            directivity: directivity.filter(|_| self.source.is_listener),
        }
    }

    fn go_round<L: Lanes>(
        &self,
        (walls, legs): (Walls, &mut Legs),
        search: &mut Search,
        found: &mut Found,
        until: &Cancellation,
    ) -> Result<(), Error> {
        let directivity = if self.source.is_listener { None } else { self.directivity(self.row) };
        let start =
            &Start { position: self.position, up: self.frame.scene.up(), by_level: self.by_level, directivity, walls };
        search.run::<L>(start, legs, until)?;
        let mut next = 0;
        for goal in (0..search.goal_count()).take_while(|_| !until.is_cancelled()) {
            let ((slot, straight), first) = (search.goal(goal), found.turns.len());
            let (mut best, mut is_first) = ((straight > 0.0).then(|| (self.straight(slot, straight), NOBODY)), true);
            while let Some(ending) = search.ending(next).filter(|ending| ending.goal == goal as u32) {
                next += 1;
                let least = best.map_or(f64::INFINITY, |(passage, _)| self.loudness(slot).attenuation(passage));
                if !std::mem::take(&mut is_first) && least <= ending.least() {
                    continue;
                }
                let kept = found.turns.len();
                let passage = self.bent(slot, search.route::<L>(start, legs, ending), &mut found.turns);
                if self.loudness(slot).attenuation(passage) < least {
                    found.turns.drain(first..kept);
                    best = Some((passage, first as u32));
                } else {
                    found.turns.truncate(kept);
                }
            }
            if !best.is_some_and(|best| self.arrive(slot, best, found)) {
                found.turns.truncate(first);
            }
        }
        Ok(())
    }

    #[inline]
    fn loudness(&self, slot: u32) -> Loudness {
        self.frame.noises.loudness(self.sorted(self.row, self.target(slot).0)[1] as usize)
    }

    /// A passage with the gain of the way in which it sets out: to its first bend, or else to the listener.
    #[inline]
    fn aimed(&self, slot: u32, passage: Passage, bend: Option<[f32; 3]>) -> Passage {
        let (row, position) = self.target(slot);
        let ([_, noise], [ear, origin]) = (self.sorted(self.row, row), self.sorted(self.position.into(), position));
        passage.aimed(self.directivity(noise), origin, bend.unwrap_or(ear))
    }

    fn straight(&self, slot: u32, share: f32) -> Passage {
        self.aimed(slot, Passage::straight(self.target(slot).1, self.position.into(), share), None)
    }

    /// Appends a route's turns. They go from the listener back to the noise, each with what the leg that starts there
    /// lets through.
    fn bent(&self, slot: u32, (total, legs): (f64, &[Turn]), turns: &mut Vec<Turn>) -> Passage {
        let (first, bends) = (turns.len(), legs[1..].iter().map(|leg| leg.at));
        if self.source.is_listener {
            turns.extend(bends.chain([Turn::NOISE]).zip(legs).map(|(at, leg)| Turn { at, ..*leg }));
        } else {
            turns.extend(legs[1..].iter().rev().copied().chain([Turn { at: Turn::NOISE, ..legs[0] }]));
        }
        let (turns, apart) = (&turns[first..], length(self.position.into(), self.target(slot).1));
        let passage = Passage::bent(total, apart, turns.iter().map(|turn| f64::from(turn.transmission)).product());
        self.aimed(slot, passage, Some(turns[turns.len() - 2].at))
    }

    /// Notes what is heard by a passage, whose turns start there, and says whether anything is.
    #[inline]
    fn arrive(&self, slot: u32, (passage, route): (Passage, u32), found: &mut Found) -> bool {
        let [listener, _] = self.sorted(self.row, self.target(slot).0);
        let heard = self.loudness(slot).heard(self.frame.listeners.acuity(listener as usize), passage);
        let Some(reception) = heard else { return false };
        let [ear_slot, noise_slot] = self.sorted(self.source.slot, slot);
        found.add(ear_slot, noise_slot, Arrival { reception, length: passage.length as f32, route });
        true
    }
}
