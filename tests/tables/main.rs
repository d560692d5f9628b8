//! The readers of agents, noises and recordings.
#![cfg(feature = "io")]

mod agents;
mod dialects;
mod fuzz;
mod headings;
mod memory;
mod noises;
mod recordings;
mod sqlite;

use crowdsense::io::FileError;
use crowdsense::io::recording::{Frame, Recording, RecordingOptions};
use crowdsense::io::table::AgentTable;
use tempfile::NamedTempFile;

fn file(content: impl AsRef<[u8]>) -> NamedTempFile {
    let file = NamedTempFile::new().unwrap();
    std::fs::write(&file, content).unwrap();
    file
}

fn agents(content: impl AsRef<[u8]>) -> Result<AgentTable, FileError> {
    AgentTable::read(file(content))
}

fn frames_with(content: impl AsRef<[u8]>, options: &RecordingOptions) -> Result<Vec<Frame>, FileError> {
    Recording::open(file(content).path(), options)?.collect()
}

fn frames(content: impl AsRef<[u8]>) -> Result<Vec<Frame>, FileError> {
    frames_with(content, &RecordingOptions::new())
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(result: Result<T, FileError>, line: impl Into<Option<u64>>, cause: &str) {
    let error = result.expect_err(cause);
    assert!(error.to_string().contains(cause), "{error} does not say {cause}");
    assert_eq!(error.line(), line.into(), "{error}");
}
