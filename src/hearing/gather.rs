//! Makes each listener's list of what has arrived, a block of neighbours at a time.

use std::ops::ControlFlow;

use super::Frame;
use super::arrivals::{Arrival, ArrivalTable, Run};
use crate::base::{FAR, NOBODY, Scratch, narrow, rounding};
use crate::driver::{Emit, Sweep};
use crate::index::{Block, Region};
use crate::lanes::{Lanes, PackedList, ROW, Row, Vector, kernel, make_room, ones};
use crate::results::{Audible, AudibleColumns, Columns, Meter, Noise, Turn};
use crate::rules::sound;

pub(super) struct Gather<'a> {
    pub frame: Frame<'a>,
    /// With the [ranks](super::sources::Sources::ranks) of the noises. None if they were not spread.
    pub arrivals: Option<(&'a ArrivalTable, &'a [u32])>,
    pub turns: &'a [Turn],
}

/// A row of a block's runs, with their noises.
#[derive(Clone, Copy, Debug, Default)]
struct RunRows {
    position: [Row; 3],
    radius: Row,
    noise: Row<u32>,
    kind: Row<u32>,
    source: Row<u32>,
    /// A bit for each listener that it has reached, or may reach if it was not spread.
    listeners: Row<u32>,
}

/// An [`Arrival`] in the form of the results.
#[derive(Clone, Copy, Debug, Default)]
struct Entry {
    /// Its run's place.
    run: u32,
    strength: f32,
    received: f32,
    length: f32,
    origin: [f32; 3],
    route: u32,
}

#[derive(Debug, Default)]
pub(super) struct GatherScratch {
    sorted: Scratch<Run>,
    rows: Vec<RunRows>,
    /// For each run, its noise's position in the host's coordinates. For each listener, what is not plain.
    origins: Scratch<[f32; 3]>,
    entries: [PackedList<Entry>; ROW],
    /// One listener's list, and the place of the run of each item.
    heard: AudibleColumns,
    places: Vec<u32>,
}

impl Sweep for Gather<'_> {
    type Scratch = GatherScratch;
    type Output<'a> = Audible<'a>;

    fn groups(&self) -> usize {
        self.frame.blocks[0].groups()
    }

    fn scattered_rows(&self, group: usize) -> &[u32] {
        self.frame.blocks[0].blocks.get(group).map_or(&[], Block::rows)
    }

    fn run<L: Lanes>(
        &self,
        group: usize,
        scratch: &mut GatherScratch,
        meter: &mut Meter,
        mut emit: impl Emit<Self>,
    ) -> ControlFlow<()> {
        let Frame { listeners, noises, table, blocks, .. } = self.frame;
        if let Some(rows) = blocks[0].left_out(group) {
            return rows.iter().try_for_each(|&row| emit(row as usize, Audible::default()));
        }
        let (block, has_lengths) = (&blocks[0].blocks[group], noises.has_lengths());
        blocks[0].blocks.get(group + 1).inspect(|next| listeners.radius.prefetch(&*next.index));
        let mut radii = [0.0; ROW];
        block.members().for_each(|(lane, row)| radii[lane] = listeners.radius.get(row as usize));
        scratch.entries.iter_mut().for_each(|entries| entries.len = 0);
        let runs = match self.arrivals {
            Some(arrivals) => self.load(group, arrivals, scratch),
            None => self.find::<L>(group, radii.into_iter().fold(0.0, f32::max), scratch),
        };
        let GatherScratch { rows, origins, entries, heard, places, .. } = scratch;
        make_room(places, runs);
        heard.make_room(runs, has_lengths, noises.level.is_given());
        origins.clear();
        origins.extend(
            (0..if has_lengths { runs } else { 0 })
                .map(|run| self.to_world(table[rows[run / ROW].noise[run % ROW] as usize].position)),
        );
        kernel!(L, || {
            for (lane, row) in block.members() {
                let (ear, radius) = (Vector::<L>::splat(block.at(lane)), L::splat(radii[lane % ROW]));
                let (mut len, entries, filter) = (0, &entries[lane % ROW], listeners.filter.get(row as usize));
                let person = L::splat_int(listeners.person(row as usize));
                // This fuses nothing, so every back end has the very `f32` values of the rule.
                for first in L::steps(runs) {
                    let (rows, at) = (&rows[first / ROW], first % ROW);
                    let (offset, reach) =
                        (Vector::load(&rows.position, at) - ear, radius + L::load(&rows.radius[at..]));
                    let distance = offset.exact_dot(offset).sqrt();
                    let mut is_heard = L::load_ints(&rows.listeners[at..]).shares_bits(1 << lane);
                    if self.arrivals.is_none() {
                        let is_other = L::load_ints(&rows.source[at..]).differs(person);
                        is_heard = is_heard
                            & distance.le(reach)
                            & L::load_ints(&rows.kind[at..]).shares_bits(filter)
                            & is_other;
                    }
                    let lanes = L::bits(is_heard) & L::filled(runs - first);
                    let strength = L::splat(1.0) - distance / reach.max(L::splat(sound::LEAST_REACH));
                    strength.pack(lanes, &mut heard.strengths[len..]);
                    if has_lengths {
                        distance.pack(lanes, &mut heard.lengths[len..]);
                        L::splat_int(NOBODY).store_ints(&mut heard.routes[len..]);
                    }
                    L::count_from(first).append_ints(lanes, &mut places[len..]);
                    len += L::load_ints(&rows.noise[at..]).append_ints(lanes, &mut heard.noises[len..]);
                }
                if has_lengths {
                    let places = heard.apparent_origins.iter_mut().zip(&places[..len]);
                    places.for_each(|(origin, &run)| *origin = origins[run as usize]);
                    heard.received.iter_mut().take(len).for_each(|received| *received = f32::NAN);
                }
                let mut place = 0;
                for entry in entries.iter() {
                    place += places[place..len].iter().take_while(|&&run| run < entry.run).count();
                    heard.strengths[place] = entry.strength;
                    if has_lengths {
                        (heard.lengths[place], heard.apparent_origins[place]) = (entry.length, entry.origin);
                        heard.routes[place] = entry.route;
                        heard.received.get_mut(place).into_iter().for_each(|received| *received = entry.received);
                    }
                }
                if noises.level.is_given() && listeners.masking.is_given() {
                    let masking = listeners.masking.get(row as usize);
                    len = heard.mask(len, masking, |noise| table[noise as usize].kind & filter != 0);
                }
                if self.arrivals.is_none() {
                    meter.count(runs, || len);
                }
                emit(row as usize, heard.list(0..len))?;
            }
            meter.lap(|stats| &mut stats.select);
            ControlFlow::Continue(())
        })
    }
}

impl Gather<'_> {
    #[inline]
    fn to_world(&self, point: [f32; 3]) -> [f32; 3] {
        narrow(self.frame.scene.origin().to_world(point))
    }

    /// Lists the noises that may reach a block's listeners, whose radii are at most this. Returns how many there are.
    fn find<L: Lanes>(&self, group: usize, radius: f32, scratch: &mut GatherScratch) -> usize {
        let (Frame { blocks: [ears, noises], parties: [_, parties], .. }, mut len) = (self.frame, 0);
        let (part, bounds) = (noises.parts.part_of(ears.world_of(group)), ears.blocks[group].bounds());
        let (first, region) = (noises.parts.range(part).start, Region::from(bounds).widened(radius.min(FAR)));
        let _ = parties.tree(part).bvh.overlapping::<L>(
            None,
            region.into(),
            #[inline(always)]
            |block| {
                let (noises, radii) = (&noises.blocks[first + block], &parties.rows[first + block].radius);
                for at in L::steps(ROW) {
                    let position = Vector::<L>::load(&noises.position, at);
                    let gap = position - position.max(Vector::splat(bounds.min)).min(Vector::splat(bounds.max));
                    let reach = (L::load(&radii[at..]) + L::splat(radius)) * L::splat(1.0 + rounding::DISTANCE);
                    for lane in ones(L::bits(gap.dot(gap).le(reach.mul_add(reach, L::splat(f32::MIN_POSITIVE))))) {
                        self.put(&mut scratch.rows, len, (group, (first + block) * ROW + at + lane), u16::MAX);
                        len += 1;
                    }
                }
                ControlFlow::Continue(())
            },
        );
        len
    }

    /// Reads a block's runs, and returns how many there are.
    fn load(&self, group: usize, (arrivals, ranks): (&ArrivalTable, &[u32]), scratch: &mut GatherScratch) -> usize {
        let (GatherScratch { sorted, rows, entries, .. }, mut runs) = (scratch, arrivals.runs(group));
        if !ranks.is_empty() {
            sorted.clear();
            sorted.extend_from_slice(runs);
            sorted.sort_unstable_by_key(|run| ranks[run.noise as usize]);
            runs = sorted;
        }
        for (place, run) in runs.iter().enumerate() {
            let (noise, listeners) = self.put(rows, place, (group, run.noise as usize), run.plain | run.others);
            if run.others == 0 {
                continue;
            }
            let (arrivals, first_turn) = arrivals.arrivals(run);
            for (listener, &Arrival { reception, length, route }) in
                ones(run.others).zip(arrivals).filter(|(listener, _)| listeners >> listener & 1 == 1)
            {
                let route = if route == NOBODY { route } else { first_turn + route };
                let origin = self.to_world(self.turns.get(route as usize).map_or(noise.position, |turn| turn.at));
                let (strength, received) = (reception.strength, reception.received);
                entries[listener % ROW].push(Entry { run: place as u32, strength, received, length, origin, route });
            }
        }
        runs.len()
    }

    /// Writes the noise in a slot to a place among a block's runs. Returns it, and those of the `listeners` for whom it is
    /// the nearest image.
    #[inline(always)]
    fn put(
        &self,
        rows: &mut Vec<RunRows>,
        place: usize,
        (group, slot): (usize, usize),
        mut listeners: u16,
    ) -> (&Noise, u16) {
        let Frame { scene, table, blocks: [ears, noises], .. } = self.frame;
        let (block, ears, wrap) = (&noises.blocks[slot / ROW], &ears.blocks[group], scene.wrapping());
        let (row, noise) = (block.index[slot % ROW], &table[block.index[slot % ROW] as usize]);
        let position = if wrap.wraps() { block.at(slot % ROW) } else { noise.position };
        for (lane, _) in ears.members().take(if wrap.wraps() { ROW } else { 0 }) {
            listeners &= !(u16::from(wrap.nearest(ears.at(lane), noise.position) != position) << lane);
        }
        make_room(rows, place / ROW);
        let (rows, lane) = (&mut rows[place / ROW], place % ROW);
        (0..3).for_each(|axis| rows.position[axis][lane] = position[axis]);
        (rows.radius[lane], rows.noise[lane], rows.listeners[lane]) = (noise.radius, row, listeners.into());
        (rows.kind[lane], rows.source[lane]) = (noise.kind, noise.source);
        (noise, listeners)
    }
}
