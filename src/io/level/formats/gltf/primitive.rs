//! The triangles of a mesh primitive: a list, a strip or a fan.

use std::borrow::Cow;

use glam::DVec3;
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked::Valid;

use super::accessor::Accessor;
use super::document::{Document, undecodable};
use crate::io::level::fault::{Fault, refuse};
use crate::io::level::part::compact;

/// A primitive that has triangles, not yet decoded.
pub(super) struct Surface<'a> {
    pub triangles: usize,
    pub material: Option<usize>,
    mode: Mode,
    positions: Accessor<'a, 3>,
    indices: Option<Accessor<'a, 1>>,
}

impl<'a> Surface<'a> {
    pub fn new(document: &Document, buffers: &'a [Cow<[u8]>], json: &Primitive) -> Result<Option<Self>, Fault> {
        let Valid(mode) = json.mode else { refuse!("a primitive's mode is unknown") };
        let (Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan, Some(positions)) =
            (mode, json.attributes.get(&Valid(Semantic::Positions)))
        else {
            return Ok(None);
        };
        let positions = Accessor::new(document, buffers, positions.value())?;
        let indices = json.indices.map(|indices| Accessor::new(document, buffers, indices.value())).transpose()?;
        if !positions.has_data() || indices.as_ref().is_some_and(|indices| !indices.has_data()) {
            let mut extensions = json.extensions.iter().flat_map(|extensions| extensions.others.keys());
            let compression = extensions.find(|name| name.contains("compression"));
            return Err(
                compression.map_or("a primitive's positions or indices have no data".into(), |name| undecodable(name))
            );
        }
        let corners = indices.as_ref().map_or(positions.count, |indices| indices.count);
        if mode == Mode::Triangles && !corners.is_multiple_of(3) {
            refuse!("a list of triangles has {corners} corners, which is no multiple of 3");
        }
        let triangles = if mode == Mode::Triangles { corners / 3 } else { corners.saturating_sub(2) };
        let material = json.material.map(|material| material.value());
        Ok((triangles > 0).then_some(Self { triangles, material, mode, positions, indices }))
    }

    /// The vertices in use, and triangles of indices into them.
    pub fn decode(&self) -> Result<(Vec<DVec3>, Vec<[u32; 3]>), Fault> {
        let vertex = |corner: usize| -> Result<u32, Fault> {
            let index = self.indices.as_ref().map_or(corner as f64, |indices| indices.get(corner)[0]);
            if !(0.0..self.positions.count as f64).contains(&index) {
                refuse!("vertex {index} is out of range: the primitive has {}", self.positions.count);
            }
            Ok(index as u32)
        };
        let triangle = |at: usize| {
            let [a, b, c] = match self.mode {
                Mode::TriangleStrip => [at, at + 1, at + 2],
                Mode::TriangleFan => [0, at + 1, at + 2],
                _ => [3 * at, 3 * at + 1, 3 * at + 2],
            };
            Ok([vertex(a)?, vertex(b)?, vertex(c)?])
        };
        let (used, triangles) = compact(&(0..self.triangles).map(triangle).collect::<Result<Vec<_>, Fault>>()?);
        Ok((used.into_iter().map(|vertex| self.positions.get(vertex as usize).into()).collect(), triangles))
    }
}
