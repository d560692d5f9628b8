//! The numbers of a description. Each checks itself as it is read, so that an error has its line.

use serde::Deserialize;

use super::random::Random;

/// A number from `LOW / PER` to `HIGH`.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "f32")]
pub(super) struct Number<const LOW: u32, const HIGH: u32, const PER: u32 = 1>(pub f32);

impl<const LOW: u32, const HIGH: u32, const PER: u32> TryFrom<f32> for Number<LOW, HIGH, PER> {
    type Error = String;

    fn try_from(value: f32) -> Result<Self, String> {
        let low = LOW as f32 / PER as f32;
        let allowed = (low..=HIGH as f32).contains(&value);
        allowed.then_some(Self(value)).ok_or_else(|| format!("{value} is not between {low} and {HIGH}"))
    }
}

/// One number, or `[least, most]` to draw evenly from, within `LOW` to `HIGH`.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "Written")]
pub(super) struct Spread<const LOW: u32, const HIGH: u32>(pub f32, pub f32);

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a number or [least, most]")]
enum Written {
    One(f32),
    Two([f32; 2]),
}

impl<const LOW: u32, const HIGH: u32> TryFrom<Written> for Spread<LOW, HIGH> {
    type Error = String;

    fn try_from(written: Written) -> Result<Self, String> {
        let [least, most] = match written {
            Written::One(value) => [value; 2],
            Written::Two(ends) => ends,
        };
        Number::<LOW, HIGH>::try_from(least).and(Number::<LOW, HIGH>::try_from(most))?;
        (least <= most).then_some(Self(least, most)).ok_or_else(|| format!("{least} must come after {most}"))
    }
}

impl<const LOW: u32, const HIGH: u32> Spread<LOW, HIGH> {
    pub fn draw(self, random: &mut Random) -> f32 {
        random.between(self.0, self.1)
    }
}
