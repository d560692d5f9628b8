//! What agents, noises and targets have in common: on each row an id, a position, perhaps a world, and some
//! of the declared columns.

use std::collections::HashMap;
use std::path::PathBuf;

use super::declared::{Declared, Z, read_switch, with_z_up};
use super::{Column, Head, Header, Names, Rows, Texts};
use crate::io::FileError;
use crate::{Axis, Error, Points, Set, Values};

const ID: Names = &["id"];
pub(super) const X: Names = &["x", "lon", "longitude", "lng"];
pub(super) const Y: Names = &["y", "lat", "latitude"];
const WORLD: Names = &["world"];
const PRESENT: Names = &["present"];

#[derive(Clone, Debug)]
pub(super) struct Places {
    pub path: PathBuf,
    pub ids: Texts,
    pub positions: Vec<[f64; 3]>,
    pub lines: Vec<u64>,
    id: Column,
    plan: [Column; 2],
    z: Option<Column>,
    present: Option<Column>,
    worlds: Option<(Column, Vec<u32>)>,
    /// Those that the file has.
    declared: Vec<Declared>,
}

impl Places {
    /// Starts on a table that may have the `declared` columns and the `others`. `example` is a header to show if it
    /// has none.
    pub fn under(
        head: Head,
        declared: Vec<Declared>,
        others: &[Names],
        example: &str,
    ) -> Result<(Self, Header, Rows), FileError> {
        let path = head.path.clone();
        let mut known = [&[ID, X, Y, Z, WORLD, PRESENT], others].concat();
        known.extend(declared.iter().flat_map(Declared::spellings));
        let (header, rows) = head.into_table(&known, example)?;
        for &names in &known {
            let Some(column) = header.find(names)? else { continue };
            let unit = header.unit(column);
            let (units, wanted) = units(names[0]);
            if !units.contains(&unit) {
                return Err(header.error(format!("`{}` is in {unit:?}; give {wanted}", column.name)));
            }
        }
        let mut places = Self {
            path,
            ids: Texts::default(),
            positions: Vec::new(),
            lines: Vec::new(),
            id: header.require(ID)?,
            plan: [header.require(X)?, header.require(Y)?],
            z: header.find(Z)?,
            present: header.find(PRESENT)?,
            worlds: header.find(WORLD)?.map(|column| (column, Vec::new())),
            declared: Vec::new(),
        };
        for column in declared {
            places.declared.extend(column.find(&header)?);
        }
        Ok((places, header, rows))
    }

    /// Goes on to the next row that is present, and says whether there is one.
    pub fn advance(&self, rows: &mut Rows) -> Result<bool, FileError> {
        while rows.advance()? {
            let stated = self.present.filter(|&column| !rows.is_blank(column));
            if stated.map_or(Ok(true), |column| read_switch(rows, column))? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    pub fn push(&mut self, row: &mut Rows) -> Result<(), FileError> {
        self.ids.push(row.id(self.id)?);
        let [x, y] = self.plan;
        self.positions.push([row.coordinate(x)?, row.coordinate(y)?, self.z.map_or(Ok(0.0), |z| row.coordinate(z))?]);
        if let Some((column, worlds)) = &mut self.worlds {
            worlds.push(read_world(row, *column)?);
        }
        self.lines.push(row.line());
        self.declared.iter_mut().try_for_each(|column| column.push(row))
    }

    /// The declared columns that the file has, each with its set's name and its own.
    pub fn columns(&self) -> impl Iterator<Item = (&'static str, &'static str, Values<'_>)> {
        self.declared.iter().map(|column| (column.set, column.name(), column.values()))
    }

    pub fn column(&self, name: &str) -> Option<Values<'_>> {
        self.declared.iter().find(|column| column.name() == name).map(Declared::values)
    }

    /// A set at `position`, with the file's columns.
    pub fn set<'a, S: Set<'a>>(&'a self, position: Points<'a>) -> S {
        let world = self.worlds().map(|worlds| (S::NAME, "world", Values::Integers(worlds.into())));
        let mut own = self.columns().chain(world).filter(|&(set, ..)| set == S::NAME);
        let set = own.try_fold(S::at(position), |set, (_, name, values)| set.with_column(name, values));
        set.expect("a table's columns have their declared names and types")
    }

    /// The core's objection to a value, with the file's line and its name for the column.
    pub fn blame(&self, error: Error) -> FileError {
        let Error::BadValue { field, index: Some(row), value, expected, .. } = &error else {
            return FileError::new(&self.path, error);
        };
        let (set, name) = field.split_once('.').unwrap_or(("", field));
        let column = self.declared.iter().find(|column| (column.set, column.name()) == (set, name));
        let label = column.map_or(name.into(), Declared::label);
        self.error(*row, format!("`{label}` is {value}, but must be {expected}"))
    }

    /// Puts the heights last, if they were along `up`.
    pub fn turn_z_up(&mut self, up: Axis) {
        self.positions.iter_mut().for_each(|position| *position = with_z_up(up, *position));
        self.declared.iter_mut().for_each(|column| column.turn_z_up(up));
    }

    pub fn worlds(&self) -> Option<&[u32]> {
        self.worlds.as_ref().map(|(_, worlds)| worlds.as_slice())
    }

    pub fn is_2d(&self) -> bool {
        self.z.is_none()
    }

    pub fn is_geographic(&self) -> bool {
        self.plan[0].name != X[0] && self.plan[1].name != Y[0]
    }

    /// The row of each id, or an error if one is repeated.
    pub fn rows_by_id(&self) -> Result<HashMap<&str, usize>, FileError> {
        let mut rows = HashMap::with_capacity(self.lines.len());
        for (row, id) in self.ids.iter().enumerate() {
            if let Some(first) = rows.insert(id, row) {
                let is_across_worlds = self.worlds().is_some_and(|worlds| worlds[first] != worlds[row]);
                let hint = if is_across_worlds { "; ids must differ between worlds too" } else { "" };
                let line = self.lines[first];
                return Err(self.error(row, format!("the id {id:?} is repeated from line {line}{hint}")));
            }
        }
        Ok(rows)
    }

    pub fn error(&self, row: usize, cause: String) -> FileError {
        FileError::new(&self.path, cause).at_line(self.lines[row])
    }
}

/// The units that a column may state, and how to ask for them.
fn units(name: &str) -> (&'static [&'static str], &'static str) {
    match name {
        // The brackets round a unit are trimmed, and with them the last of `dB(A)`.
        "level" | "threshold" | "masking" => (&["", "db", "dba", "db(a", "db spl"], "decibels"),
        "frequency" => (&["", "hz"], "hertz"),
        _ => (&["", "m", "metres", "meters", "deg", "degrees", "°"], "metres and degrees"),
    }
}

fn read_world(row: &mut Rows, column: Column) -> Result<u32, FileError> {
    let value = if row.is_blank(column) { 0.0 } else { row.number(column)? };
    let world = Some(value as u32).filter(|&world| f64::from(world) == value);
    world.ok_or_else(|| row.reject(column, "is not a whole number from 0 to 4294967295"))
}
