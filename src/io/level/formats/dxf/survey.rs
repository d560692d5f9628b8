//! What the `dxf` crate passes over in silence: frozen layers, the code page, and the kinds of entity that it lacks.

use std::collections::BTreeSet;

use encoding_rs::{Encoding, WINDOWS_1252};

use crate::io::level::fault::{Fault, quoted, refuse};

const BINARY: &[u8] = b"AutoCAD Binary DXF\r\n\x1a\0";

pub(super) struct Survey {
    pub is_binary: bool,
    /// That of the names in files from before 2007.
    pub encoding: &'static Encoding,
    /// For each layer, in the order of their table.
    pub frozen: Vec<bool>,
    /// The kinds of entity outside paper space that may be walls, and are dropped.
    pub dropped: BTreeSet<String>,
    pub has_clipping: bool,
}

impl Survey {
    pub fn of(bytes: &[u8]) -> Result<Self, Fault> {
        if bytes.starts_with(b"AC10") {
            refuse!("it is a DWG drawing: save it as DXF");
        }
        let (is_binary, frozen, dropped) = (bytes.starts_with(BINARY), Vec::new(), BTreeSet::new());
        let mut survey = Self { is_binary, encoding: WINDOWS_1252, frozen, dropped, has_clipping: false };
        let groups: Box<dyn Iterator<Item = _>> =
            if is_binary { Box::new(binary_groups(&bytes[BINARY.len()..])) } else { Box::new(text_groups(bytes)) };
        let (mut section, mut kind, mut variable, mut is_on_paper) = (&b""[..], &b""[..], &b""[..], false);
        for (nth, (code, value)) in groups.enumerate() {
            // The low byte of a whole number.
            let flags = || if is_binary { value[0].into() } else { number(value).unwrap_or(0) };
            match (code, kind) {
                (0, _) => {
                    if matches!(section, b"BLOCKS" | b"ENTITIES") && !is_on_paper && is_dropped(kind) {
                        survey.dropped.insert(quoted(&String::from_utf8_lossy(kind)));
                    }
                    survey.frozen.extend((value == b"LAYER").then_some(false));
                    survey.has_clipping |= value == b"SPATIAL_FILTER";
                    (kind, is_on_paper) = (value, false);
                }
                (2, b"SECTION") if variable.is_empty() => section = value,
                (9, _) => variable = value,
                (3, _) if variable == b"$DWGCODEPAGE" => survey.encoding = code_page(value).unwrap_or(WINDOWS_1252),
                (67, _) => is_on_paper = flags() == 1,
                (70, b"LAYER") => survey.frozen.last_mut().into_iter().for_each(|it| *it = flags() & 1 == 1),
                (10..=59, _) if !is_binary && value.contains(&b',') => {
                    let cause = format!(
                        "{} has a decimal comma, and DXF needs a point",
                        quoted(&String::from_utf8_lossy(value))
                    );
                    return Err(Fault::from(cause).at_line(2 * nth + 2));
                }
                _ => (),
            }
            variable = if code == 9 { variable } else { b"" };
        }
        Ok(survey)
    }
}

/// Hatches, meshes and surfaces, the parts of a building in AutoCAD Architecture, and what is not spelt as it must be.
fn is_dropped(kind: &[u8]) -> bool {
    matches!(kind, b"HATCH" | b"MPOLYGON" | b"MESH" | b"HELIX")
        || kind.ends_with(b"SURFACE")
        || kind.starts_with(b"AEC")
        || kind.iter().any(|byte| byte.is_ascii_lowercase() || byte.is_ascii_whitespace())
}

fn number(text: &[u8]) -> Option<i32> {
    str::from_utf8(text).ok()?.trim_matches(|it: char| it.is_whitespace() || it == '\u{feff}').parse().ok()
}

/// From a name such as `ANSI_1251`.
fn code_page(name: &[u8]) -> Option<&'static Encoding> {
    let label = match number(name.get(5..)?)? {
        932 => "shift_jis".into(),
        936 => "gbk".into(),
        950 => "big5".into(),
        other => format!("windows-{other}"),
    };
    Encoding::for_label(label.as_bytes())
}

/// Each code and its value, as far as the file makes sense.
fn text_groups(bytes: &[u8]) -> impl Iterator<Item = (i32, &[u8])> {
    let mut lines = bytes.split(|&byte| byte == b'\n').map(|line| line.strip_suffix(b"\r").unwrap_or(line));
    std::iter::from_fn(move || Some((number(lines.next()?)?, lines.next()?)))
}

/// The same, where a code says how long its value is. Codes took one byte until release 13.
fn binary_groups(mut bytes: &[u8]) -> impl Iterator<Item = (i32, &[u8])> {
    let is_old = bytes.get(1) != Some(&0);
    std::iter::from_fn(move || {
        let first = if is_old { *bytes.split_off_first()? } else { u8::MAX };
        let code =
            if first < u8::MAX { first.into() } else { i16::from_le_bytes(bytes.split_off(..2)?.try_into().ok()?) };
        let (len, end) = match code {
            290..=299 if !is_old => (1, 0),
            60..=79 | 170..=179 | 270..=299 | 370..=389 | 400..=409 | 1060..=1070 => (2, 0),
            90..=99 | 420..=429 | 440..=459 | 1071 => (4, 0),
            10..=59 | 110..=169 | 210..=239 | 460..=469 | 1010..=1059 => (8, 0),
            310..=319 | 1004 => (1 + usize::from(*bytes.first()?), 0),
            _ => (bytes.iter().position(|&byte| byte == 0)?, 1),
        };
        Some((code.into(), &bytes.split_off(..len + end)?[..len]))
    })
}
