//! Picture files.

use std::io::Write;
use std::path::Path;

use anyhow::{Result, bail};
use crowdsense::picture::{Picture, Player, Snapshot};

use super::Output;
use crate::flags::Usage;

#[derive(Clone, Copy, PartialEq)]
pub enum PictureFormat {
    Svg,
    Png,
    Html,
}

impl PictureFormat {
    /// The format that the extension names. A path without one, such as `-`, gets SVG.
    pub fn of(path: &Path) -> Result<Self> {
        match path.extension().map(|extension| extension.to_string_lossy().to_lowercase()).as_deref() {
            Some("svg") | None => Ok(Self::Svg),
            Some("png") => Ok(Self::Png),
            Some("html" | "htm") => Ok(Self::Html),
            Some(_) => bail!(Usage(format!("{}: a picture's name ends in .svg, .png or .html", path.display()))),
        }
    }

    /// Writes what `draw` makes of the snapshot, or else a page of that one frame with the `player`'s settings.
    pub fn write(
        self,
        out: &mut Output,
        snapshot: &Snapshot,
        mut player: Player,
        draw: impl FnOnce(&Snapshot) -> Result<Picture>,
    ) -> Result<()> {
        let bytes = match self {
            Self::Svg => draw(snapshot)?.to_svg().into_bytes(),
            Self::Png => draw(snapshot)?.to_png(),
            Self::Html => player.push(0.0, snapshot).map(|()| player.to_html().into_bytes())?,
        };
        Ok(out.write_all(&bytes)?)
    }
}
