//! glTF 2.0, as JSON or GLB.

mod accessor;
mod buffers;
mod document;
mod nodes;
mod primitive;

use std::borrow::Cow;
use std::path::Path;

use gltf::Glb;

use crate::io::level::draft::Draft;
use crate::io::level::fault::{Fault, refuse};
use crate::io::level::{limits, source};
use document::{Document, item};
use nodes::{Instances, walk};
use primitive::Surface;

/// The magic word, the version and the length.
const GLB_HEADER: usize = 12;

pub(super) fn read(path: &Path) -> Result<Draft, Fault> {
    let bytes;
    let (document, own_buffer) = if source::bytes(path, 4)? == b"glTF" {
        bytes = source::bytes(path, u64::MAX)?;
        let glb = unpack(&bytes)?;
        (Document::parse(&glb.json)?, glb.bin)
    } else {
        (Document::parse(source::text(path)?.as_bytes())?, None)
    };
    let buffers = buffers::load(&document.buffers, path.parent().unwrap_or(path), own_buffer)?;
    let meshes = (0..).zip(&document.meshes).map(|(index, mesh)| {
        let surfaces = mesh.primitives.iter().filter_map(|json| Surface::new(&document, &buffers, json).transpose());
        surfaces.collect::<Result<Vec<_>, _>>().map_err(|fault| fault.within(format!("mesh {index}")))
    });
    let meshes = meshes.collect::<Result<Vec<_>, _>>()?;
    check_size(&document, &buffers, &meshes)?;
    place(&document, &buffers, &meshes)
}

fn unpack(bytes: &[u8]) -> Result<Glb<'_>, Fault> {
    let Some(&[.., a, b, c, d]) = bytes.first_chunk::<GLB_HEADER>() else {
        refuse!("it is truncated within its header")
    };
    let claimed = u32::from_le_bytes([a, b, c, d]) as usize;
    // The crate's own check of the length overflows below the header's size.
    if !(GLB_HEADER..=bytes.len()).contains(&claimed) {
        refuse!("it is truncated or damaged: the header claims {claimed} bytes, and it has {}", bytes.len());
    }
    Glb::from_slice(&bytes[..claimed]).map_err(|error| Fault::from(error).within("not valid GLB"))
}

/// Counts the triangles before any is made, since a small file can place a mesh any number of times.
fn check_size(document: &Document, buffers: &[Cow<[u8]>], meshes: &[Vec<Surface>]) -> Result<(), Fault> {
    let size = |mesh: &Vec<Surface>| mesh.iter().map(|surface| surface.triangles as u64).fold(0, u64::saturating_add);
    let sizes: Vec<_> = meshes.iter().map(size).collect();
    let mut total = 0_u64;
    walk(document, |node, _, _| {
        let Some(mesh) = node.mesh else { return Ok(()) };
        let copies = Instances::of(document, buffers, node)?.count as u64;
        total = total.saturating_add(item(&sizes, mesh, "mesh")?.saturating_mul(copies));
        limits::check_elements(total)
    })
}

fn place(document: &Document, buffers: &[Cow<[u8]>], meshes: &[Vec<Surface>]) -> Result<Draft, Fault> {
    let mut draft = Draft::default();
    let node_names: Vec<_> = document.nodes.iter().map(|node| draft.name(&node.name)).collect();
    let mesh_names: Vec<_> = document.meshes.iter().map(|mesh| draft.name(mesh.name.as_deref()?)).collect();
    let material_names: Vec<_> = document.materials.iter().map(|material| draft.name(&material.name)).collect();
    walk(document, |node, path, world| {
        let instances = Instances::of(document, buffers, node)?;
        let Some(mesh) = node.mesh.filter(|_| instances.count > 0) else { return Ok(()) };
        for surface in &meshes[mesh] {
            let material = surface.material.map(|material| item(&material_names, material, "material")).transpose()?;
            let names = path.iter().map(|&node| &node_names[node]).chain([&mesh_names[mesh]]).chain(material);
            let part = draft.part(names.flatten());
            let (vertices, triangles) = surface.decode()?;
            for transform in instances.transforms().map(|instance| world * instance) {
                let first = draft.vertices.len();
                draft.vertices.extend(vertices.iter().map(|&vertex| transform.transform_point3(vertex)));
                for triangle in &triangles {
                    draft.add_triangle(part, triangle.map(|corner| first + corner as usize))?;
                }
            }
        }
        Ok(())
    })?;
    Ok(draft)
}
