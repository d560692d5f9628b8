//! The top of a file: where its table starts, and what separates the cells.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use super::header::{Header, Label, Names};
use super::lines::{Lines, is_comment};
use super::number;
use super::rows::Rows;
use crate::io::{FileError, text};

/// The table starts within this many lines. Above it, PeTrack may write a comment for each person.
const HEAD_LINES: usize = 2000;
/// A space stands for any run of spaces and tabs.
const SEPARATORS: [u8; 5] = *b";,\t| ";

/// A file whose first lines have been read.
pub(in crate::io) struct Head {
    path: PathBuf,
    lines: Lines,
}

/// The first line of a table, counted from 0, and its separator.
#[derive(Clone, Copy)]
pub(in crate::io) struct Start {
    index: usize,
    separator: u8,
}

impl Head {
    pub fn open(path: &Path) -> Result<Self, FileError> {
        let mut lines = Lines::new(text::open(path)?);
        for _ in 0..HEAD_LINES {
            let mut line = Vec::new();
            if !lines.fetch(&mut line).map_err(|error| FileError::new(path, error))? {
                break;
            }
            lines.ahead.push_back(line);
        }
        if lines.ahead.front().is_some_and(|line| line.contains(&0)) {
            return Err(FileError::new(path, "this is not a text file; save the table as CSV in UTF-8"));
        }
        Ok(Self { path: path.to_owned(), lines })
    }

    /// The titles and comments above the table.
    pub fn notes(&self, start: Start) -> impl Iterator<Item = Cow<'_, str>> {
        let lines = self.lines.ahead.iter().enumerate();
        let notes = lines.take_while(move |(index, line)| *index <= start.index || line.is_empty() || is_comment(line));
        notes.filter(move |(index, _)| *index != start.index).map(|(_, line)| String::from_utf8_lossy(line))
    }

    /// The first line that names the most of the `known` columns.
    pub fn find_header(&self, known: &[Names]) -> Option<Start> {
        let mut best = None;
        let mut most = 1;
        for start in self.starts() {
            let line = &self.lines.ahead[start.index];
            let words = cells(line, start.separator).filter(|cell| number::parse(cell).is_none());
            let labels: Vec<_> = words.map(|cell| Label::new(&cell)).collect();
            let is_named = |names: &&Names| names.iter().any(|name| labels.iter().any(|label| label.is(name)));
            let count = known.iter().filter(is_named).count();
            // Comments mention columns in passing, so it takes more to make one the header.
            if count > most && (count >= 4 || !is_comment(line)) {
                (best, most) = (Some(start), count);
            }
            if most >= 4 && self.is_data(start) {
                break;
            }
        }
        best
    }

    /// The first line that holds data.
    pub fn find_data(&self) -> Option<Start> {
        self.starts().find(|&start| self.is_data(start))
    }

    /// The header at `start` and the rows under it.
    pub fn with_header(mut self, mut start: Start) -> Result<(Header, Rows), FileError> {
        let number = start.index as u64 + 1;
        if let Some(index) = (0..start.index).find(|&index| self.is_data(Start { index, ..start })) {
            let cause = format!("this row of data is above the header, which is on line {number}");
            return Err(FileError::new(&self.path, cause).at_line(index as u64 + 1));
        }
        let line = &mut self.lines.ahead[start.index];
        if is_comment(line) {
            // `#,id,x` names a column of row numbers; `# columns: id x` is a comment, spaced in its own way.
            let spaced = start.separator.is_ascii_whitespace();
            if spaced && !line.starts_with(b"#\t") {
                let lead = line.iter().rposition(|byte| matches!(byte, b'#' | b':')).map_or(0, |end| end + 1);
                line.drain(..lead);
                start.separator = b' ';
            } else if let Some(mark) = line.iter_mut().find(|byte| **byte == b'#') {
                *mark = b'_';
            }
        }
        let mut rows = self.without_header(start);
        let header = rows.read_header()?;
        Ok((header, rows))
    }

    /// The rows from `start` on.
    pub fn without_header(mut self, start: Start) -> Rows {
        self.lines.ahead.drain(..start.index);
        self.lines.number = start.index as u64;
        self.lines.free_form = start.separator == b' ';
        Rows::new(self.path, self.lines, start.separator)
    }

    fn starts(&self) -> impl Iterator<Item = Start> {
        let starts =
            (0..self.lines.ahead.len()).flat_map(|index| SEPARATORS.map(|separator| Start { index, separator }));
        starts.filter(|start| start.separator == b' ' || self.lines.ahead[start.index].contains(&start.separator))
    }

    fn is_data(&self, start: Start) -> bool {
        let line = &self.lines.ahead[start.index];
        let numeric: Vec<_> =
            cells(line, start.separator).take(10).map(|cell| number::parse(&cell).is_some()).collect();
        let count = numeric.iter().filter(|&&is_number| is_number).count();
        !is_comment(line) && (numeric.starts_with(&[true, true]) || (count >= 3 && 2 * count >= numeric.len()))
    }
}

/// A rough split, good enough to tell a header from a title or from data.
fn cells(line: &[u8], separator: u8) -> impl Iterator<Item = Cow<'_, str>> {
    line.split(move |&byte| byte == separator || (separator == b' ' && byte == b'\t'))
        .map(|cell| cell.trim_ascii())
        .map(|cell| cell.strip_prefix(b"\"").and_then(|cell| cell.strip_suffix(b"\"")).unwrap_or(cell))
        .filter(|cell| !cell.is_empty())
        .map(String::from_utf8_lossy)
}
