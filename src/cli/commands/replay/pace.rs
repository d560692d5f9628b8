//! How fast a recording's people move, which gives a wrong unit away.

/// No crowd keeps up this many metres a second, and a stroll in centimetres is far above it.
const IMPLAUSIBLE: f64 = 20.0;

/// Follows the first person of each frame into the next.
#[derive(Default)]
pub struct Pace {
    /// Their id, time and position.
    followed: Option<(u64, f64, [f64; 3])>,
    metres: f64,
    seconds: f64,
}

impl Pace {
    pub fn add(&mut self, time: f64, ids: &[u64], positions: &[[f64; 3]]) {
        if let Some((id, then, [x, y, _])) = self.followed
            && let Some(row) = ids.iter().position(|&other| other == id)
        {
            self.metres += (positions[row][0] - x).hypot(positions[row][1] - y);
            self.seconds += time - then;
        }
        self.followed = ids.first().map(|&id| (id, time, positions[0]));
    }

    /// The mean speed, if it is beyond belief.
    pub fn implausible(&self) -> Option<f64> {
        Some(self.metres / self.seconds).filter(|&speed| speed > IMPLAUSIBLE)
    }
}
