//! The grammar of well-known text.
//!
//! The `wkt` crate refuses PostGIS's `SRID=n;` and its z without a `Z`, and QGIS's `MultiSurface` and `CurvePolygon`.
//! It also stops silently after the first geometry of a text.

use glam::DVec2;

use crate::io::level::crs::Crs;
use crate::io::level::fault::{Fault, quoted, refuse};
use crate::io::level::limits;
use crate::io::level::polygons::{Rings, closed};

/// Everything in a text.
#[derive(Default)]
pub(super) struct Geometries {
    pub polygons: Vec<Rings>,
    pub lines: Vec<Vec<DVec2>>,
    pub crs: Option<Crs>,
    /// The least and the greatest z, if any point has one.
    pub heights: Option<[f64; 2]>,
}

pub(super) fn parse(text: &str) -> Result<Geometries, Fault> {
    let mut parser = Parser { rest: text, depth: 0, has_measures: false, found: Geometries::default() };
    loop {
        parser.rest = parser.rest.trim_start_matches(|c: char| c.is_whitespace() || ",;\"\u{feff}".contains(c));
        if parser.rest.is_empty() {
            return Ok(parser.found);
        }
        let line = |parser: &Parser| 1 + text[..text.len() - parser.rest.len()].trim_end().matches('\n').count();
        parser.statement().map_err(|fault| fault.at_line(line(&parser)))?;
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Points,
    Line,
    Polygon,
    /// One line in pieces.
    Compound,
    Lines,
    Polygons,
    Collection,
}

impl Kind {
    fn named(name: &str) -> Option<Self> {
        Some(match name {
            "POINT" | "MULTIPOINT" => Self::Points,
            "LINESTRING" | "LINEARRING" => Self::Line,
            "POLYGON" | "TRIANGLE" | "CURVEPOLYGON" => Self::Polygon,
            "COMPOUNDCURVE" => Self::Compound,
            "MULTILINESTRING" | "MULTICURVE" => Self::Lines,
            "MULTIPOLYGON" | "MULTISURFACE" | "POLYHEDRALSURFACE" | "TIN" => Self::Polygons,
            "GEOMETRYCOLLECTION" | "GEOMCOLLECTION" => Self::Collection,
            _ => return None,
        })
    }
}

struct Parser<'a> {
    rest: &'a str,
    depth: usize,
    /// Whether a third number is a measure, rather than z.
    has_measures: bool,
    found: Geometries,
}

impl<'a> Parser<'a> {
    /// A geometry, or PostGIS's `SRID=n;` before one.
    fn statement(&mut self) -> Result<(), Fault> {
        if !self.take("SRID") {
            return self.geometry(None);
        }
        self.expect("=")?;
        let Ok(code) = self.peek().parse::<i64>() else { return Err(self.unexpected("the SRID's number")) };
        self.next();
        self.expect(";")?;
        // 0 and -1 stand for an unknown system.
        if code > 0 { Crs::named(&format!("SRID={code}")).state(&mut self.found.crs) } else { Ok(()) }
    }

    /// The members of some types may leave out their own, which is then `implied`.
    fn geometry(&mut self, implied: Option<Kind>) -> Result<(), Fault> {
        match self.kind(implied)? {
            Kind::Points => self.points()?,
            kind @ (Kind::Line | Kind::Compound) => {
                let line = self.line(kind)?;
                self.found.lines.push(line);
            }
            Kind::Polygon => {
                let mut rings = self.list(|parser| parser.curve().map(closed))?;
                rings.retain(|ring| !ring.is_empty());
                self.found.polygons.extend((!rings.is_empty()).then_some(rings));
            }
            Kind::Lines => _ = self.list(|parser| parser.geometry(Some(Kind::Line)))?,
            Kind::Polygons => _ = self.list(|parser| parser.geometry(Some(Kind::Polygon)))?,
            Kind::Collection => _ = self.list(|parser| parser.geometry(None))?,
        }
        Ok(())
    }

    /// A type, with its `Z`, `M` or `ZM` joined to it, apart from it or left out.
    fn kind(&mut self, implied: Option<Kind>) -> Result<Kind, Fault> {
        let word = self.peek().to_ascii_uppercase();
        if let Some(kind) = implied.filter(|_| word == "(" || word == "EMPTY") {
            return Ok(kind);
        }
        if word.starts_with("CIRCULARSTRING") {
            refuse!("arcs (CIRCULARSTRING) are not supported; turn them into lines, as ST_CurveToLine does");
        }
        let split = |suffix| Some((Kind::named(word.strip_suffix(suffix)?)?, suffix));
        let Some((kind, joined)) = ["", "Z", "M", "ZM"].into_iter().find_map(split) else {
            return Err(self.unexpected("a type such as POLYGON"));
        };
        self.next();
        let suffix = ["Z", "M", "ZM"].into_iter().find(|suffix| self.take(suffix)).unwrap_or(joined);
        if self.depth == 0 || !suffix.is_empty() {
            self.has_measures = suffix == "M";
        }
        Ok(kind)
    }

    /// Points block nothing. Each may have brackets of its own.
    fn points(&mut self) -> Result<(), Fault> {
        let heights = self.found.heights;
        self.list(|parser| match parser.peek().to_ascii_uppercase().as_str() {
            "(" | "EMPTY" => parser.points(),
            _ => parser.point().map(drop),
        })?;
        self.found.heights = heights;
        Ok(())
    }

    fn curve(&mut self) -> Result<Vec<DVec2>, Fault> {
        let kind = self.kind(Some(Kind::Line))?;
        self.line(kind)
    }

    fn line(&mut self, kind: Kind) -> Result<Vec<DVec2>, Fault> {
        match kind {
            Kind::Line => self.list(Self::point),
            Kind::Compound => Ok(self.list(Self::curve)?.concat()),
            _ => refuse!("not valid WKT: a ring or a piece of a curve must be a line"),
        }
    }

    fn point(&mut self) -> Result<DVec2, Fault> {
        let [x, y, third, _] = [(); 4].map(|()| self.number());
        let (Some(x), Some(y)) = (x, y) else { return Err(self.unexpected("a number")) };
        if let Some(z) = third.filter(|z| z.is_finite() && !self.has_measures) {
            let [low, high] = self.found.heights.unwrap_or([z; 2]);
            self.found.heights = Some([low.min(z), high.max(z)]);
        }
        if !(x.is_finite() && y.is_finite()) {
            refuse!("not valid WKT: the point ({x} {y}) is not finite");
        }
        Ok(DVec2::new(x, y))
    }

    fn number(&mut self) -> Option<f64> {
        self.peek().parse().ok().inspect(|_| self.next())
    }

    /// `EMPTY`, or items in brackets with commas between them.
    fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Result<T, Fault>) -> Result<Vec<T>, Fault> {
        if self.take("EMPTY") {
            return Ok(Vec::new());
        }
        self.expect("(")?;
        if self.depth == limits::DEPTH {
            refuse!("brackets nest deeper than the limit of {}", limits::DEPTH);
        }
        self.depth += 1;
        let mut items = vec![item(self)?];
        while self.take(",") {
            items.push(item(self)?);
        }
        self.depth -= 1;
        self.expect(")").map(|()| items)
    }

    /// The next word, number or mark. It is empty at the end of the text.
    fn peek(&self) -> &'a str {
        let rest = self.rest.trim_start();
        let end = rest.find(|c: char| c.is_whitespace() || "(),;=\"".contains(c));
        &rest[..end.map_or(rest.len(), |end| end.max(1))]
    }

    fn next(&mut self) {
        self.rest = &self.rest.trim_start()[self.peek().len()..];
    }

    fn take(&mut self, token: &str) -> bool {
        self.peek().eq_ignore_ascii_case(token).then(|| self.next()).is_some()
    }

    fn expect(&mut self, token: &str) -> Result<(), Fault> {
        if self.take(token) { Ok(()) } else { Err(self.unexpected(&quoted(token))) }
    }

    fn unexpected(&mut self, wanted: &str) -> Fault {
        let rest = self.rest.trim();
        if rest.is_empty() {
            return format!("it is truncated: {wanted} is missing").into();
        }
        // The error's line is that of the last token taken.
        self.next();
        format!("not valid WKT: {wanted} must come next, and not {}", quoted(rest)).into()
    }
}
