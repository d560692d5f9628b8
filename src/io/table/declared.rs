//! A table's share of the columns that the core declares. Their types, defaults and bounds are the core's.

use super::{Column, Header, Names, Rows};
use crate::io::FileError;
use crate::{Axis, ColumnInfo, Fov, Points, Set, Values};

pub(super) const Z: Names = &["z"];

/// What a header calls a column, or each part of a vector: its declared name, but for these.
fn spellings(set: &str, info: &'static ColumnInfo) -> Vec<Names> {
    match (set, info.name) {
        (_, "forward") => vec![&["fx"], &["fy"], &["fz"]],
        (_, "normal") => vec![&["fx", "nx", "normal_x"], &["fy", "ny", "normal_y"], &["fz", "nz", "normal_z"]],
        (_, "up") => vec![&["up_x"], &["up_y"], &["up_z"]],
        (_, "vertical_fov") => vec![&["vertical_fov", "vfov"]],
        ("listeners", "radius") => vec![&["hearing"]],
        _ => vec![std::slice::from_ref(&info.name)],
    }
}

/// One declared column that a table may have, and its values.
#[derive(Clone, Debug)]
pub(super) struct Declared {
    pub set: &'static str,
    info: &'static ColumnInfo,
    /// If so, the file must have it, and no cell of it may be blank.
    is_required: bool,
    /// Where the file has it, or each part of it.
    at: Vec<Column>,
    cells: Cells,
}

#[derive(Clone, Debug)]
enum Cells {
    Numbers(Vec<f32>),
    OptionalNumbers(Vec<Option<f32>>),
    Angles(Vec<Fov>),
    OptionalAngles(Vec<Option<Fov>>),
    Switches(Vec<bool>),
    Vectors(Vec<[f32; 3]>),
}

impl Declared {
    /// The columns of a set that a table must have, and those that it may. Any others in a file are the user's own.
    pub fn of<S: Set<'static>>(required: &[&str], optional: &[&str]) -> Vec<Self> {
        let declare = |info: &'static ColumnInfo| {
            let cells = match (info.default)() {
                Values::Numbers(_) => Cells::Numbers(Vec::new()),
                Values::OptionalNumbers(_) => Cells::OptionalNumbers(Vec::new()),
                Values::Angles(_) => Cells::Angles(Vec::new()),
                Values::OptionalAngles(_) => Cells::OptionalAngles(Vec::new()),
                Values::Switches(_) => Cells::Switches(Vec::new()),
                Values::Vectors(_) => Cells::Vectors(Vec::new()),
                _ => return None,
            };
            Some(Self { set: S::NAME, info, is_required: required.contains(&info.name), at: Vec::new(), cells })
        };
        let is_taken = |info: &&ColumnInfo| required.contains(&info.name) || optional.contains(&info.name);
        S::COLUMNS.iter().filter(is_taken).filter_map(declare).collect()
    }

    pub fn name(&self) -> &'static str {
        self.info.name
    }

    pub fn spellings(&self) -> Vec<Names> {
        spellings(self.set, self.info)
    }

    /// What the file calls it, such as `fx,fy`.
    pub fn label(&self) -> String {
        Vec::from_iter(self.at.iter().map(|column| column.name)).join(",")
    }

    /// None if the file does not have it.
    pub fn find(mut self, header: &Header) -> Result<Option<Self>, FileError> {
        let spellings = self.spellings();
        if self.is_required {
            header.require(spellings[0])?;
        }
        self.at = match spellings[..] {
            [x, y, z] => {
                let mut parts: Vec<_> = header.find_pair([x, y])?.into_iter().flatten().collect();
                // A direction has the axes of the positions, but the top of a flat crowd's view has all three.
                let partner = if parts.is_empty() || self.name() == "up" { x } else { Z };
                parts.extend(header.find_pair([partner, z])?.map(|[_, z]| z));
                parts
            }
            _ => header.find(spellings[0])?.into_iter().collect(),
        };
        Ok((!self.at.is_empty()).then_some(self))
    }

    pub fn push(&mut self, row: &mut Rows) -> Result<(), FileError> {
        let (column, may_be_blank) = (self.at[0], !self.is_required);
        let is_blank = may_be_blank && row.is_blank(column);
        let is_missing = may_be_blank && self.at.iter().all(|&column| row.is_missing(column));
        let mut number = || row.number(column).map(|value| value as f32);
        match &mut self.cells {
            Cells::Numbers(cells) => cells.push(match is_blank.then(self.info.default) {
                Some(Values::Numbers(default)) => default.get(0),
                _ => number()?,
            }),
            Cells::OptionalNumbers(cells) => cells.push((!is_blank).then(number).transpose()?),
            Cells::Angles(cells) => cells.push(Fov::full_degrees(number()?)),
            Cells::OptionalAngles(cells) => cells.push((!is_missing).then(number).transpose()?.map(Fov::full_degrees)),
            Cells::Switches(cells) => cells.push(match is_blank.then(self.info.default) {
                Some(Values::Switches(default)) => default.get(0),
                _ => read_switch(row, column)?,
            }),
            Cells::Vectors(cells) => cells.push(if is_missing { [0.0; 3] } else { read_direction(row, &self.at)? }),
        }
        Ok(())
    }

    pub fn values(&self) -> Values<'_> {
        match &self.cells {
            Cells::Numbers(cells) => Values::Numbers(cells[..].into()),
            Cells::OptionalNumbers(cells) => Values::OptionalNumbers(cells[..].into()),
            Cells::Angles(cells) => Values::Angles(cells[..].into()),
            Cells::OptionalAngles(cells) => Values::OptionalAngles(cells[..].into()),
            Cells::Switches(cells) => Values::Switches(cells[..].into()),
            Cells::Vectors(cells) => Values::Vectors(Points::new(&cells[..])),
        }
    }

    /// Puts a vector's height last, if that was along `up`.
    pub fn turn_z_up(&mut self, up: Axis) {
        if let Cells::Vectors(cells) = &mut self.cells {
            cells.iter_mut().for_each(|vector| *vector = with_z_up(up, *vector));
        }
    }
}

pub(super) fn with_z_up<T: Copy>(up: Axis, point: [T; 3]) -> [T; 3] {
    let (plan, height) = up.split(point);
    Axis::Z.join(plan, height)
}

pub(super) fn read_switch(row: &Rows, column: Column) -> Result<bool, FileError> {
    let text = row.text(column)?.to_lowercase();
    match (text.as_str(), super::parse_number(&text)) {
        ("false" | "no", _) | (_, Some(0.0)) => Ok(false),
        ("true" | "yes", _) | (_, Some(1.0)) => Ok(true),
        _ => Err(row.reject(column, "is neither 0 nor 1")),
    }
}

/// The vector in two or three columns, of which only the direction counts.
fn read_direction(row: &mut Rows, columns: &[Column]) -> Result<[f32; 3], FileError> {
    let mut vector = [0.0; 3];
    for (value, &column) in vector.iter_mut().zip(columns) {
        *value = row.finite(column)?;
    }
    // An extreme length would not survive as an `f32`.
    let largest = vector.iter().fold(0.0, |largest, value| value.abs().max(largest));
    let scale = if largest == 0.0 || (1e-9..=1e9).contains(&largest) { 1.0 } else { largest };
    Ok(vector.map(|value| (value / scale) as f32))
}
