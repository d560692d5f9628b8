//! Users' text as CSV cells.

use std::borrow::Cow;
use std::ops::Index;

use anyhow::Result;

/// Texts that are quoted once, so that each of their millions of rows is a plain copy.
pub struct Cells {
    /// One record for each text.
    records: Vec<u8>,
    starts: Vec<usize>,
}

impl Cells {
    pub fn new(texts: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self> {
        let (mut writer, mut starts) = (csv::Writer::from_writer(Vec::new()), vec![0]);
        for text in texts {
            writer.write_record([inert(text.as_ref()).as_bytes()])?;
            writer.flush()?;
            starts.push(writer.get_ref().len());
        }
        Ok(Self { records: writer.into_inner()?, starts })
    }
}

impl Index<usize> for Cells {
    type Output = [u8];

    #[inline]
    fn index(&self, row: usize) -> &[u8] {
        match &self.records[self.starts[row]..self.starts[row + 1] - 1] {
            // An empty cell is quoted only because it was alone in its record.
            b"\"\"" => b"",
            cell => cell,
        }
    }
}

/// Puts an apostrophe before text that a spreadsheet would run as a formula. Text that looks as if it had been given
/// one gets another, so that distinct ids stay distinct.
fn inert(text: &str) -> Cow<'_, str> {
    let bare = text.trim_start_matches('\'');
    let is_number = || bare.parse::<f64>().is_ok_and(f64::is_finite);
    if bare.starts_with(['=', '+', '-', '@', '\t', '\r']) && !is_number() {
        format!("'{text}").into()
    } else {
        text.into()
    }
}
