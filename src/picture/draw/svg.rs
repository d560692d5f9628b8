//! Writes a sheet as SVG.

use std::fmt::{self, Write};

use base64::prelude::{BASE64_STANDARD, Engine};

use super::{Colour, Ink, Layer, Shape, Sheet, TEXT_SIZE, png, text_width};

impl Sheet {
    pub fn to_svg(&self) -> String {
        fmt::from_fn(|out| self.write_svg(out)).to_string()
    }

    fn write_svg(&self, out: &mut impl Write) -> fmt::Result {
        let ([width, height], size) = (self.pixels, self.size());
        write!(out, r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" "#)?;
        write!(out, r#"viewBox="0 0 {:.2} {:.2}" stroke-linecap="round" stroke-linejoin="round" "#, size.x, size.y)?;
        writeln!(out, r#"font-family="Helvetica, Arial, sans-serif" font-size="{TEXT_SIZE}">"#)?;
        self.layers.iter().try_for_each(|layer| write_layer(out, layer))?;
        writeln!(out, "</svg>")
    }
}

fn write_layer(out: &mut impl Write, layer: &Layer) -> fmt::Result {
    match layer {
        Layer::Shapes { role, ink, shapes } => {
            write!(out, r#"<g class="{role}" "#)?;
            match *ink {
                Ink::Fill(colour) => writeln!(out, "{}>", paint("fill", colour))?,
                Ink::Stroke(colour, width) => {
                    writeln!(out, r#"fill="none" {} stroke-width="{width:.2}">"#, paint("stroke", colour))?;
                }
            }
            shapes.iter().try_for_each(|shape| write_shape(out, shape))?;
            writeln!(out, "</g>")
        }
        Layer::Text { role, colour, start, text } => {
            write!(out, r#"<text class="{role}" x="{:.1}" y="{:.1}" {}"#, start.x, start.y, paint("fill", *colour))?;
            // A stated length keeps the layout in whichever font the viewer has. Only that of ASCII is known.
            if text.is_ascii() {
                write!(out, r#" textLength="{:.1}" lengthAdjust="spacingAndGlyphs""#, text_width(text))?;
            }
            writeln!(out, ">{}</text>", text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;"))
        }
        Layer::Cells { area, columns, colours } => {
            let (corner, size) = (area.min, area.size());
            let image = BASE64_STANDARD.encode(png::encode(&png::cells(*columns, colours)));
            write!(out, r#"<image x="{}" y="{}" width="{}" height="{}" "#, corner.x, corner.y, size.x, size.y)?;
            writeln!(out, r#"preserveAspectRatio="none" href="data:image/png;base64,{image}"/>"#)
        }
    }
}

fn write_shape(out: &mut impl Write, shape: &Shape) -> fmt::Result {
    match shape {
        Shape::Path(points) => {
            write!(out, r#"<path d="M"#)?;
            points.iter().try_for_each(|point| write!(out, " {:.1},{:.1}", point.x, point.y))?;
            writeln!(out, r#""/>"#)
        }
        Shape::Circle(centre, radius) => {
            writeln!(out, r#"<circle cx="{:.1}" cy="{:.1}" r="{radius:.1}"/>"#, centre.x, centre.y)
        }
    }
}

fn paint(property: &str, Colour([red, green, blue, alpha]): Colour) -> String {
    let opacity = f64::from(alpha) / 255.0;
    format!(r##"{property}="#{red:02x}{green:02x}{blue:02x}" {property}-opacity="{opacity:.2}""##)
}
