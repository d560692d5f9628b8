//! The nearest curve at every bearing round an eye.

use super::bearing::{self, BEHIND, SLIVER};
use super::blocker::{Blocker, Curve};

/// The bearings over which one curve is the nearest.
#[derive(Clone, Copy, Debug)]
pub(super) struct Span {
    pub from: f64,
    pub to: f64,
    pub curve: Curve,
    /// The curve's greatest depth, which for lines and circles alike is at an end.
    pub farthest: f64,
}

impl Span {
    pub fn new(from: f64, to: f64, curve: Curve) -> Self {
        let [first, last] = [from, to].map(|end| curve.depth(bearing::direction(end)));
        Self { from, to, curve, farthest: first.max(last) }
    }
}

#[derive(Debug, Default)]
pub(super) struct Horizon {
    /// In order of bearing.
    pub spans: Vec<Span>,
    patch: Vec<Span>,
}

impl Horizon {
    /// Pulls the horizon in to a blocker wherever that is nearer. Near blockers are best given first.
    pub fn block(&mut self, blocker: &Blocker) {
        let [right, left] = blocker.bearings;
        if right <= left {
            self.block_between(right, left, blocker);
        } else {
            self.block_between(-BEHIND, left, blocker);
            self.block_between(right, BEHIND, blocker);
        }
    }

    /// Drops slivers, and joins neighbours that lie on one curve.
    pub fn tidy(&mut self) {
        self.spans.retain(|span| span.to - span.from > SLIVER);
        self.spans.dedup_by(|next, span| {
            let joins = span.curve.continues(next.curve);
            if joins {
                (span.to, span.farthest) = (next.to, span.farthest.max(next.farthest));
            }
            joins
        });
    }

    fn block_between(&mut self, from: f64, to: f64, blocker: &Blocker) {
        let Self { spans, patch } = self;
        let overlapped = spans.partition_point(|span| span.to <= from)..spans.partition_point(|span| span.from < to);
        if from >= to || spans[overlapped.clone()].iter().all(|span| span.farthest <= blocker.nearest) {
            return;
        }

        patch.clear();
        let mut extend = |from: f64, to: f64, curve: Curve| match patch.last_mut() {
            _ if from >= to => {}
            Some(last) if last.curve == curve => *last = Span::new(last.from, to, curve),
            _ => patch.push(Span::new(from, to, curve)),
        };
        for span in &spans[overlapped.clone()] {
            let (mut start, end) = (span.from.max(from), span.to.min(to));
            extend(span.from, start, span.curve);
            // Between two crossings, the same curve is the nearer throughout.
            for cut in span.curve.crossings(blocker.curve).into_iter().chain([end]) {
                if start < cut && cut <= end {
                    // Off centre, since curves that only touch tend to do so in the middle.
                    let probe = bearing::direction(start + (cut - start) * 0.43);
                    let nearer = blocker.curve.depth(probe) < span.curve.depth(probe) * (1.0 - SLIVER);
                    extend(start, cut, if nearer { blocker.curve } else { span.curve });
                    start = cut;
                }
            }
            extend(end, span.to, span.curve);
        }
        spans.splice(overlapped, patch.drain(..));
    }
}
