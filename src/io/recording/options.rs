//! What a recording may not say about itself.

use std::str::FromStr;

/// A unit of length.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Unit {
    /// `m`
    Metres,
    /// `cm`
    Centimetres,
    /// `mm`
    Millimetres,
}

impl Unit {
    pub(super) fn per_metre(self) -> f64 {
        match self {
            Unit::Metres => 1.0,
            Unit::Centimetres => 100.0,
            Unit::Millimetres => 1000.0,
        }
    }
}

impl FromStr for Unit {
    type Err = String;

    /// Takes a symbol or a name, in either spelling.
    fn from_str(text: &str) -> Result<Self, String> {
        match text.to_lowercase().replace("meter", "metre").as_str() {
            "m" | "metre" | "metres" => Ok(Unit::Metres),
            "cm" | "centimetre" | "centimetres" => Ok(Unit::Centimetres),
            "mm" | "millimetre" | "millimetres" => Ok(Unit::Millimetres),
            _ => Err(format!("the unit {text:?} is not m, cm or mm")),
        }
    }
}

/// How to read a recording. What is set here wins over what the file says.
#[derive(Clone, Debug)]
pub struct RecordingOptions {
    pub(super) columns: Option<Vec<String>>,
    pub(super) unit: Option<Unit>,
    pub(super) frame_rate: Option<f64>,
    pub(super) smoothing: f64,
}

impl Default for RecordingOptions {
    fn default() -> Self {
        Self { columns: None, unit: None, frame_rate: None, smoothing: 1.0 }
    }
}

impl RecordingOptions {
    /// Options that leave everything to the file.
    pub fn new() -> Self {
        Self::default()
    }

    /// Names a text file's columns from the left, as a header would. `_` skips one.
    pub fn with_columns(self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { columns: Some(names.into_iter().map(Into::into).collect()), ..self }
    }

    /// The unit of the file's coordinates.
    pub fn with_unit(self, unit: Unit) -> Self {
        Self { unit: Some(unit), ..self }
    }

    /// How far the frame number advances in a second. It has no effect on a file that has only times.
    pub fn with_frame_rate(self, per_second: f64) -> Self {
        Self { frame_rate: Some(per_second), ..self }
    }

    /// The span of the motion, centred on each frame, that gives a heading. The default is 1 second, about one
    /// stride, over which the sway of the head cancels.
    pub fn with_smoothing(self, seconds: f64) -> Self {
        Self { smoothing: seconds, ..self }
    }
}
