//! The numbered lines of a text file.

use std::collections::VecDeque;
use std::io::{self, BufRead, Read};

const LONGEST_LINE: usize = 1 << 20;

/// Hands the CSV parser one line at a time, each ending in a line feed. The parser's own count goes astray on blank
/// lines and carriage returns; this one does not.
pub(super) struct Lines {
    text: Box<dyn BufRead + Send>,
    after_return: bool,
    /// Lines that were looked at and are still to be handed out.
    pub ahead: VecDeque<Vec<u8>>,
    /// The number of the last line handed out.
    pub number: u64,
    /// Whether tabs are spaces, and every line that starts with `#` is a comment.
    pub free_form: bool,
    /// Whether the parser has asked for more than there is.
    pub exhausted: bool,
    current: Vec<u8>,
    handed_out: usize,
}

impl Lines {
    pub fn new(text: impl BufRead + Send + 'static) -> Self {
        Self {
            text: Box::new(text),
            after_return: false,
            ahead: VecDeque::new(),
            number: 0,
            free_form: false,
            exhausted: false,
            current: Vec::new(),
            handed_out: 0,
        }
    }

    /// Appends the file's next line, without its ending, to the empty `line`. False at the end of the file.
    pub fn fetch(&mut self, line: &mut Vec<u8>) -> io::Result<bool> {
        loop {
            let bytes = self.text.fill_buf()?;
            let Some(&first) = bytes.first() else { return Ok(!line.is_empty()) };
            if std::mem::take(&mut self.after_return) && first == b'\n' {
                self.text.consume(1);
                continue;
            }
            let end = bytes.iter().position(|byte| matches!(byte, b'\n' | b'\r'));
            let length = end.unwrap_or(bytes.len());
            line.extend_from_slice(&bytes[..length]);
            self.after_return = bytes.get(length) == Some(&b'\r');
            self.text.consume(length + usize::from(end.is_some()));
            if line.len() > LONGEST_LINE {
                return Err(io::Error::new(io::ErrorKind::InvalidData, "the line is longer than the limit of 1 MiB"));
            }
            if end.is_some() {
                return Ok(true);
            }
        }
    }

    fn advance(&mut self) -> io::Result<()> {
        let mut line = std::mem::take(&mut self.current);
        line.clear();
        self.handed_out = 0;
        if let Some(next) = self.ahead.pop_front() {
            line = next;
        } else if !self.fetch(&mut line)? {
            self.exhausted = true;
            return Ok(());
        }
        if self.free_form {
            if is_comment(&line) {
                line.clear();
            }
            line.iter_mut().filter(|byte| **byte == b'\t').for_each(|byte| *byte = b' ');
        }
        line.push(b'\n');
        self.current = line;
        self.number += 1;
        Ok(())
    }
}

impl Read for Lines {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.handed_out == self.current.len() {
            self.advance()?;
        }
        let count = (&self.current[self.handed_out..]).read(buffer)?;
        self.handed_out += count;
        Ok(count)
    }
}

/// Whether a line starts with a `#` that is not a spreadsheet's mark of a failed formula.
pub(super) fn is_comment(line: &[u8]) -> bool {
    const FAILURES: [&str; 7] = ["DIV/0!", "N/A", "NAME?", "NULL!", "NUM!", "REF!", "VALUE!"];
    let rest = line.trim_ascii_start().strip_prefix(b"#");
    rest.is_some_and(|rest| !FAILURES.iter().any(|failure| rest.starts_with(failure.as_bytes())))
}
