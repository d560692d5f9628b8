//! Why a dataset was refused.

use std::fmt;

/// Why a name, a description, a size or a step was refused.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DatasetError {
    pub(super) line: Option<usize>,
    pub(super) cause: String,
}

impl DatasetError {
    pub(super) fn new(cause: String) -> Self {
        Self { line: None, cause }
    }

    /// The line of the description that is at fault, counted from 1.
    pub fn line(&self) -> Option<usize> {
        self.line
    }
}

impl fmt::Display for DatasetError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "line {line}: {}", self.cause),
            None => f.write_str(&self.cause),
        }
    }
}

impl std::error::Error for DatasetError {}
