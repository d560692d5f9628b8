//! JuPedSim's SQLite output. Its schema versions differ only in what is optional here.

use std::error::Error;
use std::path::Path;

use rusqlite::{Connection, OpenFlags, OptionalExtension, Row};

use super::source::{Person, Sample, Source, Stamp};
use super::{RecordingOptions, Unit};
use crate::base::EXTENT;
use crate::io::FileError;

type Cause = Box<dyn Error + Send + Sync>;

pub(super) fn open(path: &Path, options: &RecordingOptions) -> Result<Source, FileError> {
    connect(path, options.unit.unwrap_or(Unit::Metres))
        .map_err(|cause| FileError::new(path, format!("this SQLite file is not a whole JuPedSim recording: {cause}")))
}

fn connect(path: &Path, unit: Unit) -> Result<Source, Cause> {
    let database = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
    let has = |table: &str, column: &str| {
        let query = "SELECT count(*) FROM sqlite_schema AS s, pragma_table_info(s.name) AS c \
                     WHERE s.type = 'table' AND s.name = ?1 AND c.name = ?2";
        database.query_row(query, [table, column], |row| row.get::<_, bool>(0))
    };
    if !has("trajectory_data", "frame")? {
        return Err("it has no table `trajectory_data` with a column `frame`".into());
    }
    let (mut frame_rate, mut geometry) = (None, None);
    if has("metadata", "value")? {
        let query = "SELECT CAST(value AS REAL) FROM metadata WHERE key = 'fps'";
        frame_rate = database.query_row(query, [], |row| row.get(0)).optional()?;
    }
    if has("geometry", "wkt")? {
        geometry = database.query_row("SELECT wkt FROM geometry ORDER BY rowid", [], |row| row.get(0)).optional()?;
    }
    let heading = if has("trajectory_data", "ori_x")? { "ori_x, ori_y" } else { "0, 0" };
    // In pages, because a running statement borrows its connection.
    let query = format!(
        "SELECT rowid, frame, id, pos_x, pos_y, {heading} FROM trajectory_data WHERE rowid > ?1 ORDER BY rowid LIMIT 4096"
    );
    database.prepare(&query)?;

    let (path, mut last) = (path.to_owned(), i64::MIN);
    let pages = std::iter::from_fn(move || match page(&database, &query, &mut last, unit) {
        Ok(samples) if samples.is_empty() => None,
        Ok(samples) => Some(samples.into_iter().map(Ok).collect()),
        Err(cause) => Some(vec![Err(FileError::new(&path, cause))]),
    });
    Ok(Source { samples: Box::new(pages.flatten()), frame_rate, geometry, is_geographic: false })
}

fn page(database: &Connection, query: &str, last: &mut i64, unit: Unit) -> Result<Vec<Sample>, Cause> {
    let mut statement = database.prepare(query)?;
    let mut rows = statement.query([*last])?;
    let mut samples = Vec::new();
    while let Some(row) = rows.next()? {
        let previous = std::mem::replace(last, row.get(0)?);
        if *last <= previous {
            return Err("the database is damaged: its rows are out of order".into());
        }
        samples.push(sample(row, unit).map_err(|cause| format!("row {last} of `trajectory_data`: {cause}"))?);
    }
    Ok(samples)
}

fn sample(row: &Row, unit: Unit) -> Result<Sample, Cause> {
    let value = |index, name: &str| -> Result<f64, Cause> {
        let value: f64 = row.get(index)?;
        if value.abs() <= f64::from(EXTENT) {
            Ok(value)
        } else {
            Err(format!("`{name}` is {value:e}, which is beyond the limit of 1e9 from zero").into())
        }
    };
    let id: i64 = row.get(2)?;
    Ok(Sample {
        line: 0,
        stamp: Stamp::Frame(row.get(1)?),
        person: u64::try_from(id).map_or_else(|_| Person::new(&id.to_string()), Person::Number),
        position: [value(3, "pos_x")? / unit.per_metre(), value(4, "pos_y")? / unit.per_metre(), 0.0],
        heading: [value(5, "ori_x")?, value(6, "ori_y")?],
    })
}
