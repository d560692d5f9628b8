//! What every format is read into.

use std::fmt;
use std::path::Path;

use crate::io::FileError;

pub(super) type Samples = Box<dyn Iterator<Item = Result<Sample, FileError>> + Send>;

/// An open file.
pub(super) struct Source {
    /// In the file's order.
    pub samples: Samples,
    pub frame_rate: Option<f64>,
    pub geometry: Option<String>,
    /// Whether the header calls x and y longitude and latitude.
    pub is_geographic: bool,
}

/// One person in one frame.
pub(super) struct Sample {
    /// 0 where the format has no lines.
    pub line: u64,
    pub stamp: Stamp,
    pub person: Person,
    /// In metres, or with x and y in degrees.
    pub position: [f64; 3],
    /// Zero where the file gives none.
    pub heading: [f64; 2],
}

impl Sample {
    pub fn error(&self, path: &Path, cause: String) -> FileError {
        let error = FileError::new(path, cause);
        if self.line == 0 { error } else { error.at_line(self.line) }
    }
}

/// When a sample was taken.
#[derive(Clone, Copy)]
pub(super) enum Stamp {
    Frame(i64),
    Time(f64),
    Both(i64, f64),
}

impl Stamp {
    pub fn frame(self) -> Option<i64> {
        match self {
            Stamp::Frame(frame) | Stamp::Both(frame, _) => Some(frame),
            Stamp::Time(_) => None,
        }
    }

    pub fn time(self) -> Option<f64> {
        match self {
            Stamp::Time(time) | Stamp::Both(_, time) => Some(time),
            Stamp::Frame(_) => None,
        }
    }

    /// What orders the frames, and is equal within one.
    pub fn key(self) -> f64 {
        self.frame().map(|frame| frame as f64).or(self.time()).unwrap_or_default()
    }
}

/// A person's id. Most files number people, which needs no allocation.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Person {
    Number(u64),
    Name(Box<str>),
}

const NAMED: u64 = 1 << 63;

impl Person {
    pub fn new(text: &str) -> Self {
        let plain = text == "0" || !text.starts_with(['0', '+']);
        match text.parse() {
            Ok(number) if plain && number < NAMED => Person::Number(number),
            _ => Person::Name(text.into()),
        }
    }

    /// A name's id is its FNV-1a hash, so that it stays the same with no table of everyone who has passed.
    pub fn id(&self) -> u64 {
        let mix = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        match self {
            Person::Number(number) => *number,
            Person::Name(name) => NAMED | name.bytes().fold(0xcbf2_9ce4_8422_2325, mix),
        }
    }
}

impl fmt::Display for Person {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Person::Number(number) => number.fmt(f),
            Person::Name(name) => name.fmt(f),
        }
    }
}
