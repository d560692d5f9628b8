//! Pulls a route taut: each of its bends slides along its edge to where the whole is shortest.
//!
//! Turning the leg before an edge about that edge lays it in one plane with the leg after, where the shortest way is a
//! straight line. Over parallel edges that **unfolding** goes on from each to the next, and is exact.

use glam::DVec3;

use super::edge::Edge;

/// The most times that the bends of a route are slid in turn. Later ones gain next to nothing.
const ROUNDS: usize = 6;

/// Where a route seems to start, as seen from an edge.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Image {
    /// How far it is along the edge's axis, and away from that.
    pub along: f64,
    pub away: f64,
    /// The length of the route before it.
    pub before: f64,
}

/// A route's bend.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Bend {
    origin: DVec3,
    axis: DVec3,
    /// Where it may slide, and where it is.
    span: [f64; 2],
    pub along: f64,
    pub image: Image,
}

impl Bend {
    /// It has no image until it [follows](Self::follow) something.
    #[inline]
    pub fn new(edge: &Edge, span: [f32; 2], along: f32) -> Self {
        let (origin, axis) = (edge.origin.as_dvec3(), edge.axis.as_dvec3());
        Self { origin, axis, span: span.map(f64::from), along: along.into(), image: Image::default() }
    }

    /// Where a route starts, which is a bend that cannot slide.
    #[inline]
    pub fn start(point: DVec3) -> Self {
        Self { origin: point, axis: DVec3::X, ..Self::default() }
    }

    #[inline]
    pub fn point(&self) -> DVec3 {
        self.origin + self.axis * self.along
    }

    /// The ends of where it may slide.
    #[inline]
    pub fn ends(&self) -> [DVec3; 2] {
        self.span.map(|end| self.origin + self.axis * end)
    }

    /// The length of the route up to it.
    #[inline]
    pub fn length(&self) -> f64 {
        let Image { along, away, before } = self.image;
        before + (away * away + (self.along - along) * (self.along - along)).sqrt()
    }

    /// Makes it the next after another. Returns whether the route unfolds through that.
    #[inline]
    pub fn follow(&mut self, last: &Self) -> bool {
        let unfolds = last.is_free() && last.axis.cross(self.axis).length_squared() < 1e-12;
        self.image = if unfolds {
            let (along, away) = self.locate(last.origin + last.axis * last.image.along);
            Image { along, away: away + last.image.away, before: last.image.before }
        } else {
            let (along, away) = self.locate(last.point());
            Image { along, away, before: last.length() }
        };
        unfolds
    }

    /// Slides it to where the way from its image to a point is shortest.
    #[inline]
    pub fn slide_towards(&mut self, point: DVec3) {
        let (Image { along: from, away, .. }, (to, beyond)) = (self.image, self.locate(point));
        self.slide_to(from + (to - from) * (away / (away + beyond).max(f64::MIN_POSITIVE)));
    }

    #[inline]
    pub fn slide_to(&mut self, along: f64) {
        self.along = along.max(self.span[0]).min(self.span[1]);
    }

    #[inline]
    fn is_free(&self) -> bool {
        self.span[0] < self.along && self.along < self.span[1]
    }

    #[inline]
    fn locate(&self, point: DVec3) -> (f64, f64) {
        let along = (point - self.origin).dot(self.axis);
        (along, (point - self.origin - self.axis * along).length())
    }
}

/// The length of a route between two points.
pub(crate) fn length([from, to]: [DVec3; 2], bends: &[Bend]) -> f64 {
    let points = bends.iter().map(Bend::point).chain([to]);
    points.fold((from, 0.0), |(last, sum), point| (point, sum + point.distance(last))).1
}

/// Slides the bends of a route between two points, and returns its length.
pub(crate) fn pull_taut(ends @ [from, to]: [DVec3; 2], bends: &mut [Bend]) -> f64 {
    let mut shortest = f64::INFINITY;
    for _ in 0..ROUNDS {
        let (mut last, mut is_exact) = (Bend::start(from), true);
        for (place, bend) in bends.iter_mut().enumerate() {
            is_exact &= bend.follow(&last) || place == 0;
            last = *bend;
        }
        bends.iter_mut().rfold(to, |next, bend| {
            bend.slide_towards(next);
            bend.point()
        });
        let before = std::mem::replace(&mut shortest, length(ends, bends));
        if bends.len() == 1
            || is_exact && bends.iter().all(Bend::is_free)
            || (before - shortest).abs() < 1e-5 * shortest
        {
            break;
        }
    }
    shortest
}

/// Where a leg first meets an edge, as its ends move from one place to another: the share of the move, and the place along
/// the edge.
pub(crate) fn meeting(edge: &Edge, [before, after]: [[DVec3; 2]; 2]) -> Option<[f64; 2]> {
    let (origin, axis) = (edge.origin.as_dvec3(), edge.axis.as_dvec3());
    let leg = |share: f64| [0, 1].map(|end| before[end].lerp(after[end], share) - origin);
    // This is zero where the two lines meet, and is a parabola in the share.
    let [first, middle, last] = [0.0, 0.5, 1.0].map(leg).map(|[from, to]| from.cross(to).dot(axis));
    let (a, b) = (2.0 * (first + last - 2.0 * middle), 4.0 * middle - 3.0 * first - last);
    let half = -(b + (b * b - 4.0 * a * first).sqrt().copysign(b)) / 2.0;
    let meetings =
        [first / half, half / a].into_iter().filter(|share| (-0.01..=1.0).contains(share)).filter_map(|share| {
            let [from, to] = leg(share);
            let [start, run] = [from, to - from].map(|it| it.reject_from_normalized(axis));
            let at = -start.dot(run) / run.length_squared();
            let along = from.lerp(to, at).dot(axis);
            (0.0 < at && at < 1.0 && (edge.span[0]..=edge.span[1]).contains(&(along as f32)))
                .then_some([share.max(0.0), along])
        });
    meetings.min_by(|a, b| a[0].total_cmp(&b[0]))
}
