//! DXF drawings, as plans: each line or curve in model space is a wall, and each layer a part.

mod curves;
mod survey;

use std::collections::{HashMap, HashSet};
use std::path::Path;

use dxf::entities::{Entity, EntityType, Insert};
use dxf::enums::{AcadVersion, Units};
use dxf::{Block, Drawing, DxfError};
use encoding_rs::{Encoding, UTF_8};
use glam::{DAffine3, DVec3};

use self::curves::{axes, point, trace};
use self::survey::Survey;
use crate::io::level::draft::Draft;
use crate::io::level::fault::{Fault, quoted, refuse};
use crate::io::level::options::LevelOptions;
use crate::io::level::part::Outline;
use crate::io::level::{limits, polygons, source};

/// In a block, what is on this layer takes that of the insert.
const INHERITS: &str = "0";

/// A drawing with no unit that is wider than this is more likely in millimetres than in metres.
const WIDEST_IN_METRES: f64 = 2000.0;

pub(super) fn read(path: &Path, options: &LevelOptions) -> Result<Draft, Fault> {
    let bytes = source::bytes(path, u64::MAX)?;
    let Survey { is_binary, encoding, frozen, dropped, has_clipping } = Survey::of(&bytes)?;
    let drawing = Drawing::load_with_encoding(&mut &bytes[..], encoding).map_err(|error| match error {
        DxfError::MalformedString => {
            "a text in it is not in the encoding of its version, which is UTF-8 from 2007 on".into()
        }
        other => format!("not valid DXF: {other}"),
    })?;
    let frozen = drawing.layers().zip(frozen).filter(|&(_, is_frozen)| is_frozen);
    let mut reader = Reader {
        blocks: drawing.blocks().map(|block| (block.name.to_uppercase(), block)).collect(),
        off: drawing.layers().filter(|layer| !layer.is_layer_on).map(|layer| layer.name.to_uppercase()).collect(),
        frozen: frozen.map(|(layer, _)| layer.name.to_uppercase()).collect(),
        undecoded: is_binary.then_some(if drawing.header.version < AcadVersion::R2007 { encoding } else { UTF_8 }),
        ..Reader::default()
    };
    let entities = Vec::from_iter(drawing.entities().filter(|entity| !entity.common.is_in_paper_space));
    entities.iter().try_fold(0, |size: u64, entity| reader.grow(size, entity, 0))?;
    entities.iter().try_for_each(|entity| reader.add(entity, (&DAffine3::IDENTITY, INHERITS)))?;

    let Reader { mut draft, hidden, unread, .. } = reader;
    draft.unit = metres(drawing.header.default_drawing_units);
    let [min, max] = polygons::bounds(draft.parts.iter().flat_map(|part| &part.outlines).flat_map(|it| &it.lines[0]));
    let width = (max - min).max_element();
    let warnings = [
        (hidden > 0)
            .then(|| format!("{hidden} entities are invisible or on layers that are off or frozen, and are left out")),
        (unread > 0).then(|| {
            format!(
                "{unread} splines, multilines, solids, meshes or outside references are left out: turn them into lines"
            )
        }),
        (!dropped.is_empty()).then(|| {
            format!("entities of the kinds {} are left out: turn them into lines", Vec::from_iter(dropped).join(", "))
        }),
        has_clipping.then(|| "blocks that are clipped are read whole".into()),
        (options.scale.or(draft.unit).is_none() && width > WIDEST_IN_METRES).then(|| {
            format!("it states no unit, so it is read as {width:.0} m wide; for millimetres, set the scale to 0.001")
        }),
    ];
    draft.warnings.extend(warnings.into_iter().flatten());
    Ok(draft)
}

#[derive(Default)]
struct Reader<'a> {
    /// Names are in any letter case, and are kept in capitals.
    blocks: HashMap<String, &'a Block>,
    off: HashSet<String>,
    frozen: HashSet<String>,
    /// The encoding of names, if the crate has taken each of their bytes for a letter.
    undecoded: Option<&'static Encoding>,
    /// How many walls and other entities each block comes to.
    sizes: HashMap<&'a str, u64>,
    draft: Draft,
    hidden: usize,
    unread: usize,
}

impl<'a> Reader<'a> {
    /// Adds an entity's size to another. Blocks within blocks multiply, so this is checked before any is placed.
    fn grow(&mut self, size: u64, entity: &Entity, depth: usize) -> Result<u64, Fault> {
        let own = match &entity.specific {
            EntityType::Insert(insert) if depth > limits::DEPTH => {
                refuse!(
                    "the block {} is inside itself, or inside more than {} others",
                    quoted(&insert.name),
                    limits::DEPTH
                )
            }
            EntityType::Insert(insert) => {
                let block = self.block(insert)?;
                let each = match self.sizes.get(&*block.name) {
                    Some(&each) => each,
                    None => block.entities.iter().try_fold(1, |size, entity| self.grow(size, entity, depth + 1))?,
                };
                self.sizes.insert(&block.name, each);
                each * u64::from(copies(insert.column_count)) * u64::from(copies(insert.row_count))
            }
            other => trace(other).map_or(1, |corners| corners.len().max(2) as u64 - 1),
        };
        limits::check_elements(size + own).map(|()| size + own)
    }

    fn block(&self, insert: &Insert) -> Result<&'a Block, Fault> {
        let block = self.blocks.get(&insert.name.to_uppercase()).copied();
        block.ok_or_else(|| format!("the block {} is inserted, but not defined", quoted(&insert.name)).into())
    }

    /// Adds an entity of a block that is placed so, by an insert on this layer.
    fn add(&mut self, entity: &Entity, (placement, layer): (&DAffine3, &str)) -> Result<(), Fault> {
        let layer = if entity.common.layer == INHERITS { layer } else { &entity.common.layer };
        let capitals = layer.to_uppercase();
        // Freezing an insert's layer hides its whole block. Switching it off hides only what takes that layer.
        let is_shown = entity.common.is_visible && !self.frozen.contains(&capitals);
        match (&entity.specific, trace(&entity.specific)) {
            (EntityType::Insert(_), _) | (_, Some(_)) if !is_shown => self.hidden += 1,
            (EntityType::Insert(insert), _) => self.insert(insert, (placement, layer))?,
            (_, Some(_)) if self.off.contains(&capitals) => self.hidden += 1,
            (_, Some(corners)) => {
                let bytes = || Vec::from_iter(layer.chars().map(|letter| letter as u8));
                let name = self.undecoded.map(|encoding| encoding.decode(&bytes()).0.into_owned());
                let part = self.draft.part_named(name.as_deref().unwrap_or(layer));
                let plan = |corner| placement.transform_point3(corner).truncate();
                self.draft.add_outline(part, Outline::wall(corners.into_iter().map(plan).collect()))?;
            }
            (other, None) => self.unread += usize::from(may_be_a_wall(other)),
        }
        Ok(())
    }

    fn insert(&mut self, insert: &Insert, (placement, layer): (&DAffine3, &str)) -> Result<(), Fault> {
        let block = self.block(insert)?;
        self.unread += usize::from(block.entities.is_empty() && !block.xref_path_name.is_empty());
        let (sin, cos) = libm::sincos(insert.rotation.to_radians());
        let turn = DAffine3::from_cols(
            DVec3::new(cos, sin, 0.0),
            DVec3::new(-sin, cos, 0.0),
            DVec3::Z,
            point(&insert.location),
        );
        let scale =
            DAffine3::from_scale(DVec3::new(insert.x_scale_factor, insert.y_scale_factor, insert.z_scale_factor));
        let outer = *placement * axes(&insert.extrusion_direction) * turn;
        let inner = scale * DAffine3::from_translation(-point(&block.base_point));
        for column in 0..copies(insert.column_count) {
            for row in 0..copies(insert.row_count) {
                let step =
                    DVec3::new(f64::from(column) * insert.column_spacing, f64::from(row) * insert.row_spacing, 0.0);
                let placement = outer * DAffine3::from_translation(step) * inner;
                block.entities.iter().try_for_each(|entity| self.add(entity, (&placement, layer)))?;
            }
        }
        Ok(())
    }
}

fn copies(count: i16) -> u16 {
    count.max(1) as u16
}

/// Text, dimensions and the like are not.
fn may_be_a_wall(entity: &EntityType) -> bool {
    use EntityType::*;
    matches!(
        entity,
        Spline(_)
            | MLine(_)
            | Polyline(_)
            | Face3D(_)
            | Solid3D(_)
            | Solid(_)
            | Trace(_)
            | Region(_)
            | Body(_)
            | ProxyEntity(_)
    )
}

fn metres(unit: Units) -> Option<f64> {
    const SURVEY_FOOT: f64 = 1200.0 / 3937.0;
    Some(match unit {
        Units::Nanometers => 1e-9,
        Units::Microns => 1e-6,
        Units::Millimeters => 0.001,
        Units::Centimeters => 0.01,
        Units::Decimeters => 0.1,
        Units::Meters => 1.0,
        Units::Decameters => 10.0,
        Units::Hectometers => 100.0,
        Units::Kilometers => 1000.0,
        Units::Microinches => 0.0254e-6,
        Units::Mils => 0.0254e-3,
        Units::Inches => 0.0254,
        Units::Feet => 0.3048,
        Units::Yards => 0.9144,
        Units::Miles => 1609.344,
        Units::USSurveyInch => SURVEY_FOOT / 12.0,
        Units::USSurveyFeet => SURVEY_FOOT,
        Units::USSurveyYard => SURVEY_FOOT * 3.0,
        Units::USSurveyMile => SURVEY_FOOT * 5280.0,
        _ => return None,
    })
}
