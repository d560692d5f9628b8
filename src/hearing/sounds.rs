//! A frame's noises, indexed for the sweep.

use glam::Vec3;

use crate::base::{Aabb, EXTENT, parallel};
use crate::index::{BlockTree, Cloud};
use crate::input::Noises;
use crate::lanes::{ROW, Row};
use crate::results::Noise;

#[derive(Debug, Default)]
pub(crate) struct Sounds {
    pub(super) cloud: Cloud,
    /// Each block's box holds its noises' radii.
    pub(super) reaches: BlockTree,
    pub(super) radii: Vec<Row>,
}

impl Sounds {
    /// Indexes the noises, and lists them in `table`.
    pub fn index(&mut self, noises: &Noises, table: &mut Vec<Noise>) {
        self.cloud.pack(&noises.position);
        table.resize(noises.len(), Noise::default());
        parallel::update(table, 2, |row, noise| *noise = Noise::read(noises, row));

        let blocks = &self.cloud.blocks;
        self.radii.resize(blocks.len(), Row::default());
        parallel::update(&mut self.radii, ROW, |block, radii| {
            blocks[block].members().for_each(|(lane, noise)| radii[lane] = table[noise as usize].radius);
        });
        self.reaches.fit(blocks.len(), |block| {
            blocks[block].members().fold(Aabb::EMPTY, |sum, (_, noise)| {
                let Noise { position, radius, .. } = table[noise as usize];
                sum.union(Aabb::around([position]).grown(Vec3::splat(radius.min(4.0 * EXTENT))))
            })
        });
    }
}
