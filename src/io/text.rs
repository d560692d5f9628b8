//! Opening a file as text.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::FileError;

/// The file's text as UTF-8, without a byte order mark.
pub(super) fn open(path: &Path) -> Result<impl BufRead + Send + use<>, FileError> {
    let file = File::open(path).map_err(|error| FileError::new(path, error))?;
    Ok(BufReader::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(file)))
}
