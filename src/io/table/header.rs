//! Finding columns by name.

use std::path::{Path, PathBuf};

use crate::io::FileError;

/// The names that one column goes by, in lower case. The first is the one in messages, and earlier ones win.
pub(in crate::io) type Names = &'static [&'static str];

/// A column that a header has.
#[derive(Clone, Copy, Debug)]
pub(in crate::io) struct Column {
    pub index: usize,
    pub name: &'static str,
}

/// A header cell such as `Pos X (cm)`, `pos_x/cm` or `posX_cm`, as a name and a unit.
pub(super) struct Label {
    name: String,
    unit: String,
}

impl Label {
    pub fn new(cell: &str) -> Self {
        let cell = cell.trim_matches(|symbol: char| symbol.is_whitespace() || "#\"'".contains(symbol)).to_lowercase();
        let suffix = || cell.rsplit_once('_').filter(|(_, unit)| ["m", "cm", "mm", "s", "ms", "deg"].contains(unit));
        let (name, unit) = cell.split_once(['/', '(', '[']).or_else(suffix).unwrap_or((&cell, ""));
        Self { name: letters(name).collect(), unit: unit.trim_end_matches([')', ']']).trim().to_owned() }
    }

    pub fn is(&self, name: &str) -> bool {
        self.name.chars().eq(letters(name))
    }
}

fn letters(name: &str) -> impl Iterator<Item = char> {
    name.chars().filter(|&symbol| !symbol.is_whitespace() && !matches!(symbol, '_' | '-' | '.'))
}

/// The names of a table's columns.
pub(in crate::io) struct Header {
    path: PathBuf,
    line: Option<u64>,
    labels: Vec<Label>,
}

impl Header {
    /// `line` is `None` for names that do not come from the file.
    pub fn new(path: &Path, line: Option<u64>, cells: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let labels = cells.into_iter().map(|cell| Label::new(cell.as_ref())).collect();
        Self { path: path.to_owned(), line, labels }
    }

    pub fn find(&self, names: Names) -> Result<Option<Column>, FileError> {
        for &name in names {
            let mut matches = (0..self.labels.len()).filter(|&index| self.labels[index].is(name));
            match (matches.next(), matches.next()) {
                (Some(index), None) => return Ok(Some(Column { index, name })),
                (Some(_), Some(_)) => return Err(self.error(format!("the column `{name}` is repeated"))),
                (None, _) => {}
            }
        }
        Ok(None)
    }

    pub fn require(&self, names: Names) -> Result<Column, FileError> {
        self.find(names)?.ok_or_else(|| self.error(format!("the column `{}` is missing", names[0])))
    }

    /// Two columns that make sense only together.
    pub fn find_pair(&self, [first, second]: [Names; 2]) -> Result<Option<[Column; 2]>, FileError> {
        match (self.find(first)?, self.find(second)?) {
            (Some(first), Some(second)) => Ok(Some([first, second])),
            (None, None) => Ok(None),
            (Some(found), None) => Err(self.lacks(second, found)),
            (None, Some(found)) => Err(self.lacks(first, found)),
        }
    }

    pub fn lacks(&self, missing: Names, found: Column) -> FileError {
        self.error(format!("the column `{}` is missing, and `{}` needs it", missing[0], found.name))
    }

    /// The unit written after the column's name, or nothing.
    pub fn unit(&self, column: Column) -> &str {
        &self.labels[column.index].unit
    }

    pub fn error(&self, cause: String) -> FileError {
        let error = FileError::new(&self.path, cause);
        match self.line {
            Some(line) => error.at_line(line),
            None => error,
        }
    }
}
