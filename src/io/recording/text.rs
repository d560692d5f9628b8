//! Recordings in text: PeTrack, ETH/UCY and CSV differ only in how they name their columns.

use std::path::Path;

use super::column_order::{self, ADVICE};
use super::source::{Person, Sample, Source, Stamp};
use super::{RecordingOptions, Unit, notes};
use crate::io::FileError;
use crate::io::table::{Column, Head, Header, Names, Rows, parse_number};

const FRAME: Names =
    &["frame", "frame_id", "frame_number", "frame_no", "frame_nr", "frame_index", "fr", "step", "tick"];
const TIME: Names = &["time", "t", "timestamp", "seconds", "sim_time"];
const ID: Names = &[
    "id",
    "person_id",
    "pers_id",
    "ped_id",
    "pedestrian_id",
    "agent_id",
    "track_id",
    "person",
    "ped",
    "pedestrian",
    "agent",
    "track",
    "pid",
];
const X: Names = &["x", "pos_x", "position_x", "x_pos", "px"];
const Y: Names = &["y", "pos_y", "position_y", "y_pos", "py"];
const Z: Names = &["z", "pos_z", "position_z", "z_pos", "pz"];
const DEGREES: [Names; 2] = [&["lon", "longitude", "lng"], &["lat", "latitude"]];
const FACING: [Names; 2] = [
    &["fx", "forward_x", "heading_x", "ori_x", "orientation_x", "dir_x", "view_dir_x"],
    &["fy", "forward_y", "heading_y", "ori_y", "orientation_y", "dir_y", "view_dir_y"],
];
const VELOCITY: [Names; 2] = [&["vx", "vel_x", "velocity_x"], &["vy", "vel_y", "velocity_y"]];
const KNOWN: [Names; 12] =
    [FRAME, TIME, ID, X, Y, Z, DEGREES[0], DEGREES[1], FACING[0], FACING[1], VELOCITY[0], VELOCITY[1]];

/// A velocity under this many metres a second is noise, and gives no heading.
const LEAST_VELOCITY: f64 = 0.05;

pub(super) fn open(path: &Path, options: &RecordingOptions) -> Result<Source, FileError> {
    let head = Head::open(path)?;
    let titled = head.find_header(&KNOWN);
    let start = titled.or_else(|| head.find_data());
    let start = start.ok_or_else(|| FileError::new(path, "there is no header such as `frame,id,x,y`, and no data"))?;
    let notes: Vec<_> = head.notes(start).map(|note| note.to_lowercase()).collect();
    let frame_rate = notes::frame_rate(&notes);
    let mut unit = notes.iter().find_map(|note| notes::unit(note));

    let (header, mut rows) = match (titled, &options.columns) {
        (Some(_), None) => head.with_header(start)?,
        (Some(_), Some(names)) => {
            let (replaced, mut rows) = head.with_header(start)?;
            rows.forget_width();
            unit = replaced.find(X).ok().flatten().and_then(|x| replaced.unit(x).parse().ok()).or(unit);
            (Header::new(path, None, names), rows)
        }
        (None, Some(names)) => (Header::new(path, None, names), head.without_header(start)),
        (None, None) => {
            let names = column_order::infer(head.without_header(start))?.ok_or_else(|| {
                FileError::new(path, format!("there is no header, and the column order is ambiguous; {ADVICE}"))
            })?;
            (Header::new(path, None, names), Head::open(path)?.without_header(start))
        }
    };
    let layout = Layout::new(&header, options, unit, titled.is_none())?;
    let is_geographic = layout.is_geographic;
    let next = move || rows.advance().and_then(|found| found.then(|| layout.sample(&mut rows)).transpose()).transpose();
    Ok(Source { samples: Box::new(std::iter::from_fn(next)), frame_rate, geometry: None, is_geographic })
}

/// Where a sample's values are in a row.
struct Layout {
    frame: Option<Column>,
    /// With how many of its units make a second.
    time: Option<(Column, f64)>,
    id: Column,
    /// Whether the ids are numbers however they are written: tables without a header write 7 as `7.0e+00`.
    numeric_ids: bool,
    /// x, y and perhaps z, each with how many of its units make a metre.
    position: Vec<(Column, f64)>,
    is_geographic: bool,
    /// The pairs that may give a heading, each with the length under which it does not.
    headings: Vec<([Column; 2], f64)>,
}

impl Layout {
    fn new(
        header: &Header,
        options: &RecordingOptions,
        unit: Option<Unit>,
        numeric_ids: bool,
    ) -> Result<Self, FileError> {
        let missing = |name: &str| header.error(format!("the column `{name}` is missing; {ADVICE}"));
        let require = |names: Names| header.find(names)?.ok_or_else(|| missing(names[0]));
        let (frame, time) = (header.find(FRAME)?, header.find(TIME)?);
        if frame.is_none() && time.is_none() {
            return Err(missing("frame` or `time"));
        }
        let time = match time.filter(|_| frame.is_none() || options.frame_rate.is_none()) {
            None => None,
            Some(time) => match header.unit(time) {
                "" | "s" | "sec" | "seconds" => Some((time, 1.0)),
                "ms" => Some((time, 1000.0)),
                other => return Err(header.error(format!("`{}` is in {other:?}, not in s or ms", time.name))),
            },
        };
        let degrees = if header.find(X)?.is_none() { header.find_pair(DEGREES)? } else { None };
        let mut position: Vec<_> = degrees.into_iter().flatten().map(|column| (column, 1.0)).collect();
        let lengths = if degrees.is_none() { vec![require(X)?, require(Y)?] } else { Vec::new() };
        // A column that states no unit has that of the one before it.
        let mut unit = options.unit.or(unit).unwrap_or(Unit::Metres);
        for column in lengths.into_iter().chain(header.find(Z)?) {
            if options.unit.is_none() && !header.unit(column).is_empty() {
                unit = header.unit(column).parse().map_err(|cause| header.error(cause))?;
            }
            position.push((column, unit.per_metre()));
        }
        let facing = header.find_pair(FACING)?.map(|pair| (pair, 0.0));
        let velocity = header.find_pair(VELOCITY)?.map(|pair| (pair, LEAST_VELOCITY * position[0].1));
        let headings = facing.into_iter().chain(velocity).collect();
        Ok(Self { frame, time, id: require(ID)?, numeric_ids, position, is_geographic: degrees.is_some(), headings })
    }

    fn sample(&self, row: &mut Rows) -> Result<Sample, FileError> {
        let frame = self.frame.map(|column| frame_number(row, column)).transpose()?;
        let time =
            self.time.map(|(column, per_second)| row.finite(column).map(|time| time / per_second)).transpose()?;
        let stamp = match (frame, time) {
            (Some(frame), Some(time)) => Stamp::Both(frame, time),
            (Some(frame), None) => Stamp::Frame(frame),
            (None, time) => Stamp::Time(time.unwrap_or_default()),
        };
        let mut position = [0.0; 3];
        for (value, &(column, per_metre)) in position.iter_mut().zip(&self.position) {
            *value = row.coordinate(column)? / per_metre;
        }
        Ok(Sample { line: row.line(), stamp, person: self.person(row)?, position, heading: self.heading(row)? })
    }

    fn person(&self, row: &Rows) -> Result<Person, FileError> {
        let text = row.id(self.id)?;
        // Data frames write a column of whole numbers as `7.0` once it has been through floats.
        let number =
            (self.numeric_ids || text.ends_with(".0") || text.ends_with(",0")).then(|| parse_number(text)).flatten();
        Ok(match number.filter(|number| number.fract() == 0.0 && (0.0..1e15).contains(number)) {
            Some(number) => Person::Number(number as u64),
            None => Person::new(text),
        })
    }

    fn heading(&self, row: &mut Rows) -> Result<[f64; 2], FileError> {
        for &([x, y], least) in &self.headings {
            // Velocities worked out from positions are missing at the ends of a track.
            let absent = |column| {
                row.text(column).is_ok_and(|text| ["", "NaN", "NA"].iter().any(|gap| text.eq_ignore_ascii_case(gap)))
            };
            if absent(x) && absent(y) {
                continue;
            }
            let heading = [row.coordinate(x)?, row.coordinate(y)?];
            if heading[0].hypot(heading[1]) > least {
                return Ok(heading);
            }
        }
        Ok([0.0; 2])
    }
}

fn frame_number(row: &mut Rows, column: Column) -> Result<i64, FileError> {
    let number = row.within(column, -1e15..=1e15, "is beyond the limit of 1e15")?;
    if number.fract() == 0.0 { Ok(number as i64) } else { Err(row.reject(column, "is not a whole number")) }
}
