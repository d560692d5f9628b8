//! Numbers with a decimal point or a decimal comma.

/// The number that `text` spells, taking a comma for a decimal mark.
pub(in crate::io) fn parse(text: &str) -> Option<f64> {
    text.parse().ok().or_else(|| {
        let mut plain = [0; 64];
        let mut length = 0;
        for symbol in text.chars() {
            *plain.get_mut(length)? = match symbol {
                ',' => b'.',
                '\u{2212}' => b'-',
                _ => u8::try_from(symbol).ok()?,
            };
            length += 1;
        }
        str::from_utf8(&plain[..length]).ok()?.parse().ok()
    })
}

/// What a file's numbers show about its decimal mark. `1,5` shows that it is the comma; `1,500` shows nothing, and
/// stands only if the rest of the file bears it out.
#[derive(Default)]
pub(super) struct Marks {
    /// For the point and for the comma: whether some number has it as its decimal mark beyond doubt.
    proven: [bool; 2],
    /// For each: the line and the description of the first number in which it might group thousands.
    doubts: [Option<(u64, String)>; 2],
}

impl Marks {
    pub fn note(&mut self, text: &str, line: u64, describe: impl FnOnce() -> String) {
        let Some(at) = text.bytes().position(|byte| matches!(byte, b'.' | b',')) else { return };
        let mark = usize::from(text.as_bytes()[at] == b',');
        let (whole, fraction) = (text[..at].trim_start_matches(['-', '+', '\u{2212}']), &text[at + 1..]);
        let might_group = fraction.len() == 3
            && fraction.bytes().all(|byte| byte.is_ascii_digit())
            && (1..=3).contains(&whole.len())
            && !whole.starts_with('0');
        if might_group {
            self.doubts[mark].get_or_insert_with(|| (line, describe()));
        } else {
            self.proven[mark] = true;
        }
    }

    /// A number that the whole file leaves in doubt. Semicolons between cells speak for decimal commas, and other
    /// separators for decimal points.
    pub fn doubt(&self, separator: u8) -> Option<&(u64, String)> {
        let usual = usize::from(separator == b';');
        let settled = |mark: usize| !self.proven[1 - mark] && (self.proven[mark] || mark == usual);
        (0..2).filter(|&mark| !settled(mark)).find_map(|mark| self.doubts[mark].as_ref())
    }
}
