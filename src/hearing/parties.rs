//! The listeners and the noises of a frame, in one form. The rules are the same whichever of a pair a search starts at.

use glam::Vec3;

use crate::base::{FAR, NOBODY, parallel, rounding};
use crate::index::{Block, BlockBvh, BlockForest, Blocks};
use crate::input::{Listeners, Noises};
use crate::lanes::{Lanes, ROW, Row, Vector};
use crate::rules::loudness::{Acuity, amplitude};

/// How far a listener hears, or a noise carries.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Power {
    pub radius: f32,
    /// A ratio of amplitudes. It is zero for a noise without a level.
    pub gain: f32,
}

impl Power {
    pub fn max(self, other: Self) -> Self {
        Self { radius: self.radius.max(other.radius), gain: self.gain.max(other.gain) }
    }

    /// A bound on the attenuation at which the two meet, if neither has more than this.
    #[inline]
    pub fn reach(self, other: Self) -> f32 {
        (self.gain * other.gain).max(self.radius + other.radius)
    }
}

/// A listener or a noise.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Party {
    pub power: Power,
    /// The noise's kind, or the listener's filter.
    kinds: u32,
    /// Whether it can mask, or be masked. Such a pair counts whatever its kinds.
    masks: bool,
    /// The row that stands for the listener, or the noise's source.
    person: u32,
}

impl Party {
    #[inline]
    pub fn listener((listeners, noises): (&Listeners, &Noises), row: usize) -> Self {
        let (radius, has_levels) = (listeners.radius.get(row), noises.level.is_given());
        let gain = if has_levels { amplitude(-listeners.threshold.get(row)) as f32 } else { 0.0 };
        let masks = has_levels && listeners.masking.get(row).is_finite();
        Self { power: Power { radius, gain }, kinds: listeners.filter.get(row), masks, person: listeners.person(row) }
    }

    #[inline]
    pub fn noise(noises: &Noises, row: usize) -> Self {
        let masks = noises.level.get(row).is_some();
        let power = match masks {
            true => Power { radius: 0.0, gain: noises.loudness(row).reach(Acuity::default()) as f32 },
            false => Power { radius: noises.radius.get(row), gain: 0.0 },
        };
        Self { power, kinds: noises.kind.get(row), masks, person: noises.source.get(row).unwrap_or(NOBODY) }
    }
}

/// The parties of a block.
#[derive(Clone, Debug, Default)]
pub(super) struct PartyRows {
    pub radius: Row,
    gain: Row,
    kinds: Row<u32>,
    masks: Row<u32>,
    person: Row<u32>,
}

/// How far each of a block's parties is from another, and how far the two reach.
#[derive(Default)]
pub(super) struct Pairs {
    /// A bit for each that is within reach, and matters.
    pub lanes: u32,
    pub distances: Row,
    pub reaches: Row,
}

impl PartyRows {
    #[inline]
    pub fn get(&self, lane: usize) -> Party {
        let power = Power { radius: self.radius[lane], gain: self.gain[lane] };
        Party { power, kinds: self.kinds[lane], masks: self.masks[lane] != 0, person: self.person[lane] }
    }

    /// Pairs them with one party, where the noise has a level or where it has none. It fuses nothing, so the distances
    /// and the reaches by radius are the very `f32` values of [`sound`](crate::rules::sound).
    #[inline(always)]
    pub fn pair<L: Lanes>(&self, block: &Block, (other, position): (&Party, Vec3), by_level: bool) -> Pairs {
        let mut pairs = Pairs::default();
        for at in L::steps(ROW) {
            let offset = Vector::<L>::load(&block.position, at) - Vector::splat(position);
            let (distance, gain) =
                (offset.exact_dot(offset).sqrt(), L::load(&self.gain[at..]) * L::splat(other.power.gain));
            let (reach, is_of_sort) = match by_level {
                true => (gain, L::splat(0.0).lt(gain)),
                false => (L::load(&self.radius[at..]) + L::splat(other.power.radius), gain.le(L::splat(0.0))),
            };
            let matters = L::load_ints(&self.kinds[at..]).shares_bits(other.kinds)
                | L::load_ints(&self.masks[at..]).shares_bits(other.masks.into());
            let is_other = L::load_ints(&self.person[at..]).differs(L::splat_int(other.person));
            pairs.lanes |= L::bits(distance.le(reach) & is_of_sort & matters & is_other) << at;
            distance.store(&mut pairs.distances[at..]);
            reach.store(&mut pairs.reaches[at..]);
        }
        pairs
    }
}

/// The listeners or the noises, beside their blocks. A **slot** is 16 times a block's index, plus a lane.
#[derive(Debug, Default)]
pub(super) struct Parties {
    pub rows: Vec<PartyRows>,
    trees: BlockForest,
    /// The most in each world.
    pub powers: Vec<Power>,
}

impl Parties {
    /// With `holds_radii`, the tree's boxes reach as far as the parties' radii.
    pub fn build(
        &mut self,
        Blocks { blocks, parts, .. }: &Blocks,
        holds_radii: bool,
        read: impl Fn(usize) -> Party + Sync,
    ) {
        self.rows.resize_with(blocks.len(), PartyRows::default);
        parallel::update(&mut self.rows, 2 * ROW, |block, rows| {
            (rows.radius, rows.gain) = Default::default();
            for (lane, row) in blocks[block].members() {
                let (Party { power, kinds, masks, person }, lane) = (read(row as usize), lane % ROW);
                (rows.radius[lane], rows.gain[lane]) = (power.radius, power.gain);
                (rows.kinds[lane], rows.masks[lane], rows.person[lane]) = (kinds, masks.into(), person);
            }
        });
        self.trees.fit(parts, |block| {
            let radii = self.rows[block].radius.iter().take_while(|_| holds_radii);
            blocks[block].bounds().grown(Vec3::splat(radii.fold(0.0, |most, &radius| radius.max(most)).min(FAR)))
        });
        self.powers.resize(parts.parts(), Power::default());
        (0..parts.parts()).for_each(|part| self.measure(part));
    }

    /// Brings a world's power up to date.
    pub fn measure(&mut self, part: usize) {
        let mut most = [Row::default(); 2];
        for rows in &self.rows[self.trees.parts().range(part)] {
            for (most, values) in most.iter_mut().zip([&rows.radius, &rows.gain]) {
                (0..ROW)
                    .for_each(|lane| most[lane] = if most[lane] < values[lane] { values[lane] } else { most[lane] });
            }
        }
        let [radius, gain] = most.map(|most| most.into_iter().fold(0.0, f32::max) * (1.0 + rounding::DISTANCE));
        self.powers[part] = Power { radius, gain };
    }

    #[inline]
    pub fn get(&self, slot: u32) -> Party {
        self.rows[slot as usize / ROW].get(slot as usize % ROW)
    }

    /// Takes one out of every pair.
    pub fn take(&mut self, slot: u32) -> Party {
        let (party, rows, lane) = (self.get(slot), &mut self.rows[slot as usize / ROW], slot as usize % ROW);
        (rows.radius[lane], rows.gain[lane]) = (f32::NAN, f32::NAN);
        party
    }

    #[inline]
    pub fn tree(&self, part: usize) -> BlockBvh<'_> {
        self.trees.tree(part)
    }
}
