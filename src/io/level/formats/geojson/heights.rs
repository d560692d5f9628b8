//! A footprint's bottom and top, from the properties that OpenStreetMap and its kin use.

use geojson::Feature;

use super::property;
use crate::io::level::fault::quoted;
use crate::io::level::part::STOREY;

/// Properties in order of preference, each with the metres in one of its units.
type Keys = [(&'static str, f64)];

const TOP: &Keys = &[
    ("height", 1.0),
    ("building:height", 1.0),
    ("render_height", 1.0),
    ("building:levels", STOREY),
    ("levels", STOREY),
    ("num_floors", STOREY),
];
const BOTTOM: &Keys = &[
    ("min_height", 1.0),
    ("building:min_height", 1.0),
    ("render_min_height", 1.0),
    ("base_height", 1.0),
    ("building:min_level", STOREY),
    ("min_floor", STOREY),
];

/// Reads heights, and remembers the values that it could not: maps are full of them, so they do not stop the reading.
#[derive(Default)]
pub(super) struct Heights {
    unreadable: Vec<String>,
}

impl Heights {
    pub fn of(&mut self, feature: &Feature) -> (f64, Option<f64>) {
        (self.first(feature, BOTTOM).unwrap_or(0.0), self.first(feature, TOP))
    }

    pub fn warning(&self) -> Option<String> {
        let first = self.unreadable.first()?;
        Some(format!("heights that are no length are ignored: {} in all, such as {first}", self.unreadable.len()))
    }

    fn first(&mut self, feature: &Feature, keys: &Keys) -> Option<f64> {
        keys.iter().find_map(|&(key, unit)| {
            let text = property(feature, key)?;
            let length = length(&text);
            if length.is_none() {
                self.unreadable.push(format!("{key} = {}", quoted(&text)));
            }
            Some(length? * unit)
        })
    }
}

/// A length in metres, from text such as `12`, `12,5 m`, `40 ft` or `7'4"`.
fn length(text: &str) -> Option<f64> {
    const FOOT: f64 = 0.3048;
    let number = |text: &str| text.trim().replace(',', ".").parse::<f64>().ok().filter(|number| number.is_finite());
    let text = text.trim().to_ascii_lowercase();
    if let Some((feet, inches)) = text.split_once('\'') {
        let inches = if inches.is_empty() { 0.0 } else { number(inches.trim_end_matches('"'))? };
        return Some((number(feet)? + inches / 12.0) * FOOT);
    }
    let (value, unit) = text.split_at(text.trim_end_matches(|c: char| c.is_ascii_alphabetic()).len());
    let unit = match unit {
        "" | "m" | "metre" | "metres" | "meter" | "meters" => 1.0,
        "cm" => 0.01,
        "ft" | "foot" | "feet" => FOOT,
        _ => return None,
    };
    Some(number(value)? * unit)
}
