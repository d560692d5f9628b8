//! What went wrong with a file, and where.

use std::fmt;
use std::path::{Path, PathBuf};

/// A file that could not be read. It prints as `path, line 7: cause`.
#[derive(Debug)]
pub struct FileError {
    path: PathBuf,
    line: Option<u64>,
    cause: Box<dyn std::error::Error + Send + Sync>,
}

impl FileError {
    pub(super) fn new(path: &Path, cause: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> Self {
        Self { path: path.to_owned(), line: None, cause: cause.into() }
    }

    pub(super) fn at_line(self, line: u64) -> Self {
        Self { line: Some(line), ..self }
    }

    /// The file at fault.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The line at fault, counted from 1, where the format has lines.
    pub fn line(&self) -> Option<u64> {
        self.line
    }

    /// The kind of the operating system's error, if the file could not be opened or read at all.
    pub fn io_kind(&self) -> Option<std::io::ErrorKind> {
        self.cause.downcast_ref::<std::io::Error>().map(std::io::Error::kind)
    }
}

impl fmt::Display for FileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "{}, line {line}: {}", self.path.display(), self.cause),
            None => write!(f, "{}: {}", self.path.display(), self.cause),
        }
    }
}

impl std::error::Error for FileError {}
