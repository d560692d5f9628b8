//! Paints a sheet and writes it as PNG.

use tiny_skia::{
    ColorU8, FillRule, LineCap, LineJoin, Paint, Path, PathBuilder, Pixmap, PixmapPaint, Stroke, Transform,
};

use super::{Colour, Ink, Layer, Shape, Sheet, font};

impl Sheet {
    pub fn to_png(&self) -> Vec<u8> {
        let mut pixmap = blank(self.pixels);
        let scale = Transform::from_scale(self.pixels_per_unit as f32, self.pixels_per_unit as f32);
        for layer in &self.layers {
            match layer {
                Layer::Shapes { ink, shapes, .. } => {
                    shapes.iter().filter_map(outline).for_each(|path| paint(&mut pixmap, &path, *ink, scale));
                }
                Layer::Text { colour, start, text, .. } => {
                    if let Some(path) = font::strokes(text, *start) {
                        paint(&mut pixmap, &path, Ink::Stroke(*colour, font::WEIGHT), scale);
                    }
                }
                Layer::Cells { area, columns, colours } => {
                    let image = cells(*columns, colours);
                    let (corner, size) = (area.min.as_vec2(), area.size().as_vec2());
                    let place = scale
                        .pre_translate(corner.x, corner.y)
                        .pre_scale(size.x / image.width() as f32, size.y / image.height() as f32);
                    pixmap.draw_pixmap(0, 0, image.as_ref(), &PixmapPaint::default(), place, None);
                }
            }
        }
        encode(&pixmap)
    }
}

/// One pixel for each cell.
pub(super) fn cells(columns: usize, colours: &[Colour]) -> Pixmap {
    let mut image = blank([columns as u32, (colours.len() / columns) as u32]);
    for (pixel, &Colour([red, green, blue, alpha])) in image.pixels_mut().iter_mut().zip(colours) {
        *pixel = ColorU8::from_rgba(red, green, blue, alpha).premultiply();
    }
    image
}

pub(super) fn encode(pixmap: &Pixmap) -> Vec<u8> {
    pixmap.encode_png().expect("writing to memory cannot fail")
}

fn blank([width, height]: [u32; 2]) -> Pixmap {
    Pixmap::new(width, height).expect("a picture's size is checked when it is made")
}

fn outline(shape: &Shape) -> Option<Path> {
    match shape {
        Shape::Circle(centre, radius) => PathBuilder::from_circle(centre.x as f32, centre.y as f32, *radius as f32),
        Shape::Path(points) => {
            let (first, rest) = points.split_first()?;
            let mut path = PathBuilder::new();
            path.move_to(first.x as f32, first.y as f32);
            rest.iter().for_each(|point| path.line_to(point.x as f32, point.y as f32));
            path.finish()
        }
    }
}

fn paint(pixmap: &mut Pixmap, path: &Path, ink: Ink, scale: Transform) {
    let (Ink::Fill(Colour([red, green, blue, alpha])) | Ink::Stroke(Colour([red, green, blue, alpha]), _)) = ink;
    let mut paint = Paint::default();
    paint.set_color_rgba8(red, green, blue, alpha);
    match ink {
        Ink::Fill(_) => pixmap.fill_path(path, &paint, FillRule::Winding, scale, None),
        Ink::Stroke(_, width) => {
            let pen = Stroke {
                width: width as f32,
                line_cap: LineCap::Round,
                line_join: LineJoin::Round,
                ..Stroke::default()
            };
            pixmap.stroke_path(path, &paint, &pen, scale, None);
        }
    }
}
