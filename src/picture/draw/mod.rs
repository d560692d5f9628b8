//! One list of shapes, and the two formats that it is written in.

mod clip;
mod font;
mod png;
mod svg;

pub(super) use font::text_width;

use super::plane::{Rect, Xy};

/// Red, green, blue and opacity.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Colour(pub [u8; 4]);

impl Colour {
    pub const fn hex(rgb: u32) -> Self {
        let [_, red, green, blue] = rgb.to_be_bytes();
        Self([red, green, blue, u8::MAX])
    }

    pub const fn with_opacity(self, opacity: f64) -> Self {
        let [red, green, blue, _] = self.0;
        Self([red, green, blue, (opacity * 255.0) as u8])
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Ink {
    Fill(Colour),
    /// A colour and a width.
    Stroke(Colour, f64),
}

/// Geometry on the sheet, whose y runs downwards.
#[derive(Clone, Debug)]
enum Shape {
    Path(Vec<Xy>),
    Circle(Xy, f64),
}

#[derive(Clone, Debug)]
enum Layer {
    /// Shapes in one ink. The role is their class in SVG.
    Shapes { role: &'static str, ink: Ink, shapes: Vec<Shape> },
    /// One line, from the left end of its baseline.
    Text { role: &'static str, colour: Colour, start: Xy, text: String },
    /// Rows of cells that fill an area.
    Cells { area: Rect, columns: usize, colours: Vec<Colour> },
}

/// The size of all text, in the sheet's units.
const TEXT_SIZE: f64 = 12.0;

/// Layers from the bottom up. What is added is clipped to the sheet, so that far geometry costs nothing.
#[derive(Clone, Debug)]
pub(super) struct Sheet {
    pixels: [u32; 2],
    pixels_per_unit: f64,
    layers: Vec<Layer>,
}

impl Sheet {
    pub fn new(pixels: [u32; 2], pixels_per_unit: f64) -> Self {
        Self { pixels, pixels_per_unit, layers: Vec::new() }
    }

    pub fn pixels(&self) -> [u32; 2] {
        self.pixels
    }

    pub fn size(&self) -> Xy {
        Xy::from(self.pixels.map(f64::from)) / self.pixels_per_unit
    }

    /// Adds polygons if the ink fills, and open lines if it strokes.
    pub fn paths(&mut self, role: &'static str, ink: Ink, paths: impl IntoIterator<Item = impl AsRef<[Xy]>>) {
        let bounds = self.bleed();
        let clipped = paths.into_iter().flat_map(|path| match ink {
            Ink::Fill(_) => vec![clip::polygon(path.as_ref(), bounds)],
            Ink::Stroke(..) => clip::line(path.as_ref(), bounds),
        });
        self.shapes(role, ink, clipped.filter(|path| path.len() > 1).map(Shape::Path).collect());
    }

    pub fn circles(&mut self, role: &'static str, ink: Ink, circles: impl IntoIterator<Item = (Xy, f64)>) {
        let bounds = self.bleed();
        let shown = circles
            .into_iter()
            .filter(|&(centre, radius)| radius.is_finite() && bounds.distance(centre) <= radius && radius > 0.0);
        self.shapes(role, ink, shown.map(|(centre, radius)| Shape::Circle(centre, radius)).collect());
    }

    pub fn rectangle(&mut self, role: &'static str, colour: Colour, area: Rect) {
        self.paths(role, Ink::Fill(colour), [area.corners()]);
    }

    pub fn text(&mut self, role: &'static str, colour: Colour, start: Xy, text: &str) {
        self.layers.push(Layer::Text { role, colour, start, text: printable(text) });
    }

    pub fn cells(&mut self, area: Rect, columns: usize, colours: Vec<Colour>) {
        self.layers.push(Layer::Cells { area, columns, colours });
    }

    fn shapes(&mut self, role: &'static str, ink: Ink, shapes: Vec<Shape>) {
        if !shapes.is_empty() {
            self.layers.push(Layer::Shapes { role, ink, shapes });
        }
    }

    /// The sheet with a margin, in which cut edges lie unseen.
    fn bleed(&self) -> Rect {
        Rect { min: Xy::ZERO, max: self.size() }.grown(4.0)
    }
}

/// Replaces the characters that XML cannot hold, or that would break the line.
pub(super) fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), "\u{fffd}")
}
