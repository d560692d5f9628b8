//! Reading a whole file, and the numbers in it.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use glam::DVec3;

use super::fault::{Fault, quoted, refuse};
use super::limits;
use crate::io::text;

/// The file's size, if it is an ordinary file within the limit.
pub(super) fn size(path: &Path) -> Result<u64, Fault> {
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        refuse!("it is not an ordinary file");
    }
    limits::check_bytes(metadata.len())?;
    Ok(metadata.len())
}

/// The file's first `length` bytes, or all if it has fewer.
pub(super) fn bytes(path: &Path, length: u64) -> Result<Vec<u8>, Fault> {
    let mut bytes = Vec::with_capacity(size(path)?.min(length) as usize);
    File::open(path)?.take(length).read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub(super) fn text(path: &Path) -> Result<String, Fault> {
    let mut bytes = Vec::with_capacity(size(path)? as usize);
    let mut reader =
        text::open(path).map_err(|error| std::io::Error::from(error.io_kind().unwrap_or(std::io::ErrorKind::Other)))?;
    reader.read_to_end(&mut bytes)?;
    // The readers split at line feeds, so a lone carriage return becomes one.
    for at in 0..bytes.len() {
        if bytes[at] == b'\r' && bytes.get(at + 1) != Some(&b'\n') {
            bytes[at] = b'\n';
        }
    }
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// The next three words as a point.
pub(super) fn point<'a>(words: &mut impl Iterator<Item = &'a str>) -> Result<DVec3, Fault> {
    let mut number = || -> Result<f64, Fault> {
        let word = words.next().ok_or("a vertex needs three coordinates")?;
        match word.parse::<f64>() {
            Ok(number) if number.is_finite() => Ok(number),
            _ if word.contains(',') => refuse!("{} is not a number; this format takes no commas", quoted(word)),
            _ => refuse!("{} is not a finite number", quoted(word)),
        }
    };
    Ok(DVec3::new(number()?, number()?, number()?))
}
