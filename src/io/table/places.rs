//! What agents and noises have in common: an id and a position on each row.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::{Column, Head, Header, Names, Rows, Texts};
use crate::io::FileError;

const ID: Names = &["id"];
const X: Names = &["x", "lon", "longitude", "lng"];
const Y: Names = &["y", "lat", "latitude"];
pub(super) const Z: Names = &["z"];

#[derive(Clone, Debug)]
pub(super) struct Places {
    pub path: PathBuf,
    pub ids: Texts,
    pub positions: Vec<[f64; 3]>,
    pub lines: Vec<u64>,
    id: Column,
    plan: [Column; 2],
    z: Option<Column>,
}

impl Places {
    /// Opens a table that has the `others` columns too. `example` is a header to show if it has none.
    pub fn open(path: &Path, others: &[Names], example: &str) -> Result<(Self, Header, Rows), FileError> {
        let head = Head::open(path)?;
        let known = [&[ID, X, Y, Z], others].concat();
        let start = head.find_header(&known);
        let start = start.ok_or_else(|| FileError::new(path, format!("there is no header row such as `{example}`")))?;
        let (header, rows) = head.with_header(start)?;
        for &names in &known {
            let Some(column) = header.find(names)? else { continue };
            let unit = header.unit(column);
            if !["", "m", "metres", "meters", "deg", "degrees", "°"].contains(&unit) {
                return Err(header.error(format!("`{}` is in {unit:?}; give metres and degrees", column.name)));
            }
        }
        let places = Self {
            path: path.to_owned(),
            ids: Texts::default(),
            positions: Vec::new(),
            lines: Vec::new(),
            id: header.require(ID)?,
            plan: [header.require(X)?, header.require(Y)?],
            z: header.find(Z)?,
        };
        Ok((places, header, rows))
    }

    pub fn push(&mut self, row: &mut Rows) -> Result<(), FileError> {
        self.ids.push(row.id(self.id)?);
        let [x, y] = self.plan;
        self.positions.push([row.coordinate(x)?, row.coordinate(y)?, self.z.map_or(Ok(0.0), |z| row.coordinate(z))?]);
        self.lines.push(row.line());
        Ok(())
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
                return Err(self.error(row, format!("the id {id:?} is repeated from line {}", self.lines[first])));
            }
        }
        Ok(rows)
    }

    pub fn error(&self, row: usize, cause: String) -> FileError {
        FileError::new(&self.path, cause).at_line(self.lines[row])
    }
}
