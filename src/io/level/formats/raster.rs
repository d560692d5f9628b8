//! Esri's ASCII rasters: a header, and then the height of each cell's centre, row by row from the north.

use std::collections::HashMap;

use glam::DVec2;

use crate::io::level::draft::Draft;
use crate::io::level::fault::{Fault, quoted, refuse};
use crate::io::level::ground::Ground;
use crate::io::level::limits;
use crate::io::level::options::{Coordinates, LevelOptions};

const KEYS: [&str; 10] =
    ["ncols", "nrows", "xllcorner", "yllcorner", "xllcenter", "yllcenter", "cellsize", "dx", "dy", "nodata_value"];

/// The height that stands for none, unless the header names another.
const NO_DATA: f64 = -9999.0;

pub(super) fn parse(text: &str, options: &LevelOptions) -> Result<Draft, Fault> {
    let lines = (1..).zip(text.lines());
    let mut words = lines.flat_map(|(line, text)| text.split_whitespace().map(move |word| (line, word))).peekable();
    let mut header = HashMap::new();
    while let Some(key) = words.peek().and_then(|(_, word)| KEYS.into_iter().find(|key| key.eq_ignore_ascii_case(word)))
    {
        header.insert(key, number(words.nth(1).ok_or("it is truncated: the header ends without a value")?)?);
    }
    if let Some(&(line, word)) = words
        .peek()
        .filter(|&&word| !header.is_empty() && number(word).is_err() && word.1.starts_with(char::is_alphabetic))
    {
        return Err(
            Fault::from(format!("{} is none of a header's keys: {}", quoted(word), KEYS.join(", "))).at_line(line)
        );
    }
    let value = |keys: [&str; 2]| match keys.into_iter().find_map(|key| header.get(key)) {
        Some(value) if value.is_finite() => Ok(*value),
        _ => Err(Fault::from(format!("an Esri raster starts with a header, and this has no number for `{}`", keys[0]))),
    };
    let (counts, cell_size) = (
        [value(["ncols"; 2])?, value(["nrows"; 2])?],
        DVec2::new(value(["cellsize", "dx"])?, value(["cellsize", "dy"])?),
    );
    if counts.iter().any(|&count| count < 2.0 || count.fract() != 0.0) || cell_size.min_element() <= 0.0 {
        refuse!("`ncols` and `nrows` must be whole numbers of at least 2, and `cellsize` must be above 0");
    }
    limits::check_heights(counts[0] * counts[1])?;
    let inset = |key: &str| if header.contains_key(key) { 0.5 } else { 0.0 };
    let corner = DVec2::new(value(["xllcorner", "xllcenter"])?, value(["yllcorner", "yllcenter"])?)
        + cell_size * DVec2::new(inset("xllcorner"), inset("yllcorner"));
    // Cells of some minutes of arc are no whole number of centimetres.
    let is_odd = cell_size.x < 0.2 && (100.0 * cell_size.x - (100.0 * cell_size.x).round()).abs() > 1e-6;
    let looks_like_degrees = (cell_size.x < 0.01 || is_odd) && corner.x.abs() <= 360.0 && corner.y.abs() <= 90.0;
    if options.coordinates.map_or(looks_like_degrees, |coordinates| coordinates == Coordinates::Degrees) {
        refuse!(
            "with cells of {}, it seems to be in degrees: project it to metres, as `gdalwarp -t_srs` does, or say that its \
             coordinates are metres",
            cell_size.x
        );
    }

    let ([columns, rows], no_data) =
        (counts.map(|count| count as usize), header.get("nodata_value").copied().unwrap_or(NO_DATA));
    // The header may be written to more digits than the cells are.
    let is_hole =
        |height: f64| height as f32 == no_data as f32 || no_data.abs() > 1e30 && (height / no_data - 1.0).abs() < 0.01;
    let height = |word| number(word).map(|height| if is_hole(height) { f32::NAN } else { height as f32 });
    let from_north: Vec<_> = words.map(height).collect::<Result<_, _>>()?;
    if from_north.len() != columns * rows {
        refuse!("it has {} heights, and its header says {columns} by {rows}", from_north.len());
    } else if from_north.iter().all(|height| height.is_nan()) {
        refuse!("none of its cells has any data");
    }
    let heights =
        (0..from_north.len()).map(|place| from_north[(rows - 1 - place % rows) * columns + place / rows]).collect();
    let mut draft = Draft::default();
    let part = draft.part_named("ground");
    draft.parts[part].ground = Some(Ground { corner, cell_size, counts: [columns, rows], heights });
    Ok(draft)
}

/// ArcGIS writes a decimal comma in some locales.
fn number((line, word): (usize, &str)) -> Result<f64, Fault> {
    let number = word.parse().or_else(|_| word.replacen(',', ".", 1).parse());
    number.map_err(|_| Fault::from(format!("{} is not a number", quoted(word))).at_line(line))
}
