//! A time axis. A rebalance mixes waits of seconds with exchanges of milliseconds, so one axis can widen the brief parts.

use crate::explain::times;
use crate::sim::Time;
use crate::words::{Text, tr};

/// Moments closer than this belong to one exchange.
const BRIEF: Time = Time::ms(50);
const MOST_MOMENTS: usize = 60;
/// What one brief gap takes of the axis, and all of them together.
const BRIEF_SHARE: f32 = 0.045;
const ALL_BRIEF_SHARE: f32 = 0.42;
/// Shown before the first exchange, and of a quiet group.
const LEAD_IN: Time = Time::seconds(1);
const QUIET: Time = Time::seconds(10);

/// Moments with their places from 0 to 1. Between two of them it is linear.
#[derive(Clone, Debug, PartialEq)]
pub struct Axis(Vec<(Time, f32)>);

#[derive(Clone, Debug, PartialEq)]
pub struct Tick {
    pub at: f32,
    pub label: Text,
}

impl Axis {
    pub fn linear(from: Time, to: Time) -> Self {
        Self(vec![(from, 0.0), (to, 1.0)])
    }

    /// Up to `now`, over the last `exchanges` among these moments. A long wait takes room by its square root.
    pub fn widening(mut moments: Vec<Time>, earliest: Time, now: Time, exchanges: usize) -> Self {
        moments.retain(|&moment| moment > earliest);
        moments.sort_by_cached_key(|moment| moment.0);
        moments.dedup();
        let mut kept = 0;
        for (number, exchange) in moments.chunk_by(|&a, &b| b - a < BRIEF).rev().take(exchanges).enumerate() {
            if number > 0 && kept + exchange.len() > MOST_MOMENTS {
                break;
            }
            kept += exchange.len();
        }
        let (earlier, recent) = moments.split_at(moments.len() - kept);
        let start = recent
            .first()
            .map_or(now - QUIET, |&first| first - LEAD_IN)
            .max(earlier.last().copied().unwrap_or(earliest));
        let end = now.max(recent.last().copied().unwrap_or(start) + Time::TICK);
        let points: Vec<Time> = [start].into_iter().chain(recent.iter().copied()).chain([end]).collect();
        // The present state always gets room to be read, and so does the one before it all began.
        let gap = |index: usize| match points[index + 1] - points[index] {
            gap if index == 0 || index + 2 == points.len() => gap.clamp(LEAD_IN, QUIET),
            gap => gap,
        };
        let gaps: Vec<Time> = (0..points.len() - 1).map(gap).collect();
        let weight = |gap: Time| (gap.as_ms() as f32).sqrt();
        let brief = gaps.iter().filter(|&&gap| gap < BRIEF).count() as f32;
        let each_brief = BRIEF_SHARE.min(ALL_BRIEF_SHARE / brief.max(1.0));
        let per_weight =
            (1.0 - brief * each_brief) / gaps.iter().filter(|&&gap| gap >= BRIEF).map(|&gap| weight(gap)).sum::<f32>();
        let places = gaps.iter().scan(0.0, |place, &gap| {
            *place += if gap < BRIEF { each_brief } else { weight(gap) * per_weight };
            Some(*place)
        });
        Self(points.iter().copied().zip([0.0].into_iter().chain(places)).collect())
    }

    pub fn start(&self) -> Time {
        self.0[0].0
    }

    pub fn end(&self) -> Time {
        self.0[self.0.len() - 1].0
    }

    pub fn place(&self, moment: Time) -> f32 {
        let after = self.0.partition_point(|&(at, _)| at <= moment).clamp(1, self.0.len() - 1);
        let ((from, left), (to, right)) = (self.0[after - 1], self.0[after]);
        (left + (right - left) * (moment - from).0 as f32 / (to - from).0.max(1) as f32).clamp(0.0, 1.0)
    }

    /// The ends, and the start of each exchange, at least `spacing` apart. A widened exchange says how long it took.
    pub fn ticks(&self, spacing: f32) -> Vec<Tick> {
        let mut ticks = vec![Tick { at: 0.0, label: times::clock(self.start()).into() }];
        for exchange in self.0[1..self.0.len() - 1].chunk_by(|a, b| b.0 - a.0 < BRIEF) {
            let ((start, left), (end, right)) = (exchange[0], exchange[exchange.len() - 1]);
            let mut wanted = vec![Tick { at: left, label: times::clock(start).into() }];
            if right - left > spacing {
                wanted.push(Tick {
                    at: right.min(left + 1.4 * spacing),
                    label: tr!("widened", duration = times::duration(end - start)),
                });
            }
            for tick in wanted {
                if tick.at <= 1.0 - 1.5 * spacing && ticks.last().is_some_and(|last| tick.at - last.at >= 1.3 * spacing)
                {
                    ticks.push(tick);
                }
            }
        }
        ticks.push(Tick { at: 1.0, label: times::clock(self.end()).into() });
        ticks
    }
}
