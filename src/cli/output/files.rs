//! Outputs that are replaced whole or not at all.

use std::cell::Cell;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, Result, bail, ensure};
use tempfile::TempPath;

use super::Report;
use crate::flags::Usage;

const STDOUT_NAMES: [&str; 3] = ["-", "/dev/stdout", "/dev/fd/1"];
const BUFFER_BYTES: usize = 1 << 18;

/// A command's outputs. Files are written beside their destinations, and take their places in [`Outputs::commit`].
#[derive(Default)]
pub struct Outputs {
    /// The files in use, by their real paths, and what each one is.
    claims: Vec<(PathBuf, String)>,
    /// Each draft and its destination.
    drafts: Vec<(TempPath, PathBuf)>,
    /// How many outputs still have a reader.
    wanted: Rc<Cell<usize>>,
}

impl Outputs {
    /// No outputs yet, and none may be one of `inputs`.
    pub fn sparing<'a>(inputs: impl IntoIterator<Item = Option<&'a Path>>) -> Self {
        let files = inputs.into_iter().flatten().filter_map(|path| path.canonicalize().ok());
        Self { claims: files.map(|path| (path, "an input".into())).collect(), ..Self::default() }
    }

    pub fn open_if(&mut self, flag: &str, path: Option<&Path>) -> Result<Option<Output>> {
        path.map(|path| self.open(flag, path)).transpose()
    }

    /// Opens what `flag` names. It comes before the work, so that a bad path costs no wait.
    pub fn open(&mut self, flag: &str, path: &Path) -> Result<Output> {
        let stream = self.stream(flag, path).with_context(|| format!("cannot write {}", path.display()))?;
        self.wanted.set(self.wanted.get() + 1);
        let sink = Sink { stream: Some(stream), path: path.to_owned(), wanted: self.wanted.clone() };
        Ok(Output(BufWriter::with_capacity(BUFFER_BYTES, sink)))
    }

    /// Puts the files in place once all are written, and starts a report that keeps out of the outputs' way.
    pub fn commit(self, outputs: impl IntoIterator<Item = Option<Output>>) -> Result<Report> {
        outputs.into_iter().flatten().try_for_each(|mut output| output.0.flush())?;
        for (draft, path) in self.drafts {
            draft
                .persist(&path)
                .map_err(io::Error::from)
                .with_context(|| format!("cannot write {}", path.display()))?;
        }
        let stdout_is_taken = self.claims.iter().any(|(path, _)| path == "-");
        Ok(if stdout_is_taken { Report::on_stderr() } else { Report::on_stdout() })
    }

    fn stream(&mut self, flag: &str, path: &Path) -> Result<Box<dyn Write>> {
        if STDOUT_NAMES.iter().any(|name| path == *name) {
            self.claim(flag, "-".into())?;
            return Ok(Box::new(io::stdout()));
        }
        if path == "/dev/stderr" {
            return Ok(Box::new(io::stderr()));
        }
        let existing = path.metadata().ok();
        if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
            if path != "/dev/null" {
                self.claim(flag, path.canonicalize().unwrap_or(path.to_owned()))?;
            }
            return Ok(Box::new(File::options().write(true).open(path)?));
        }
        let (folder, real) = resolve(path)?;
        self.claim(flag, real.clone())?;
        // Made as any file is, since a temporary file's own permissions are private.
        let draft = tempfile::Builder::new().prefix(".crowdsense-").make_in(folder, |path| File::create_new(path))?;
        let (file, draft) = draft.into_parts();
        if let Some(existing) = existing {
            ensure!(!existing.permissions().readonly(), "it is read-only");
            file.set_permissions(existing.permissions())?;
        }
        self.drafts.push((draft, real));
        Ok(Box::new(file))
    }

    fn claim(&mut self, flag: &str, real: PathBuf) -> Result<()> {
        if let Some((_, owner)) = self.claims.iter().find(|(claimed, _)| *claimed == real) {
            bail!(Usage(format!("it is also {owner}, so give {flag} a place of its own")));
        }
        self.claims.push((real, format!("the output of {flag}")));
        Ok(())
    }
}

/// The real folder and path of a file that need not exist yet. A link is written through, not replaced.
fn resolve(path: &Path) -> Result<(PathBuf, PathBuf)> {
    const MOST_LINKS: usize = 40;
    ensure!(!path.to_string_lossy().ends_with(std::path::is_separator), "it names a folder");
    let mut path = std::path::absolute(path)?;
    for _ in 0..MOST_LINKS {
        let (folder, name) = path.parent().zip(path.file_name()).context("it names a folder")?;
        let folder = folder.canonicalize()?;
        match fs::read_link(&path) {
            Ok(target) => path = folder.join(target),
            Err(_) => return Ok((folder.clone(), folder.join(name))),
        }
    }
    bail!("its links go round in a circle")
}

/// One open output, whose errors name it.
pub struct Output(BufWriter<Sink>);

impl Output {
    /// Writes cells that are quoted already as a CSV row.
    #[inline]
    pub fn row<'a>(&mut self, cells: impl IntoIterator<Item = &'a [u8]>) -> io::Result<()> {
        for (index, cell) in cells.into_iter().enumerate() {
            if index > 0 {
                self.0.write_all(b",")?;
            }
            self.0.write_all(cell)?;
        }
        self.0.write_all(b"\n")
    }
}

impl Write for Output {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

struct Sink {
    /// None once its reader has gone.
    stream: Option<Box<dyn Write>>,
    path: PathBuf,
    wanted: Rc<Cell<usize>>,
}

impl Sink {
    /// A closed pipe ends the command only if no other output is waiting to be finished.
    fn attempt(&mut self, act: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
        match self.stream.as_mut().map_or(Ok(()), |stream| act(stream)) {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe && self.wanted.get() > 1 => {
                self.wanted.set(self.wanted.get() - 1);
                self.stream = None;
                Ok(())
            }
            Err(error) => Err(io::Error::new(error.kind(), format!("cannot write {}: {error}", self.path.display()))),
            Ok(()) => Ok(()),
        }
    }
}

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.attempt(|stream| stream.write_all(bytes)).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.attempt(|stream| stream.flush())
    }
}
