//! Learns an axis's [`Travel`] by watching the player move it all the way and let it go.

use super::{AxisMove, Travel};

/// The least movement that counts, of an axis that runs from -1 to 1. It is about 70 degrees on a
/// wheel that turns through 900.
const MIN_TRAVEL: f32 = 0.15;
/// An axis that stops this near its middle or an end is taken to rest exactly there.
const REST_TOLERANCE: f32 = 0.06;
/// Seconds for which an axis must stay at rest.
const SETTLE_SECONDS: f32 = 0.3;

/// What one axis has done so far.
#[derive(Clone, Debug)]
struct Sweep {
    latest: AxisMove,
    start: f32,
    /// The position furthest from `start`.
    peak: f32,
    /// Where it last slowed to a stop, and the seconds for which it has stayed near there.
    stopped_at: f32,
    stopped_seconds: f32,
}

impl Sweep {
    fn length(&self) -> f32 {
        (self.peak - self.start).abs()
    }

    fn follow(&mut self, report: AxisMove) {
        self.latest = report;
        if (report.to - self.start).abs() > self.length() {
            self.peak = report.to;
        }
        if (report.to - self.stopped_at).abs() > REST_TOLERANCE {
            self.stopped_at = report.to;
            self.stopped_seconds = 0.0;
        }
    }

    /// The travel, once the axis has come back and settled.
    fn finished(&self) -> Option<Travel> {
        let AxisMove { controller, axis, to: position, .. } = self.latest;
        // A worn pedal stops short of its end, and comes back to where it started.
        let rest = [-1.0, 0.0, 1.0, self.start]
            .into_iter()
            .find(|rest: &f32| (position - rest).abs() < REST_TOLERANCE)?;
        let has_returned = (rest - self.start).abs() < self.length() / 2.0;
        (has_returned && self.stopped_seconds >= SETTLE_SECONDS).then_some(Travel {
            controller,
            axis,
            rest,
            full: self.peak,
        })
    }
}

#[derive(Clone, Debug, Default)]
pub struct Calibration {
    sweeps: Vec<Sweep>,
}

impl Calibration {
    /// Takes one frame's reports. Returns the travel of the axis that moved furthest, once that is
    /// back at rest.
    pub fn update(&mut self, reports: &[AxisMove], seconds: f32) -> Option<Travel> {
        for sweep in &mut self.sweeps {
            sweep.stopped_seconds += seconds;
        }
        for report in reports {
            self.sweep_for(*report).follow(*report);
        }
        self.longest()?.finished()
    }

    /// Whether an axis has moved far enough, and now only has to be let go.
    pub fn has_begun(&self) -> bool {
        self.longest().is_some()
    }

    fn longest(&self) -> Option<&Sweep> {
        let long_enough = self.sweeps.iter().filter(|sweep| sweep.length() >= MIN_TRAVEL);
        long_enough.max_by(|a, b| a.length().total_cmp(&b.length()))
    }

    fn sweep_for(&mut self, report: AxisMove) -> &mut Sweep {
        let is_same_axis = |sweep: &Sweep| {
            sweep.latest.controller == report.controller && sweep.latest.axis == report.axis
        };
        let index = self.sweeps.iter().position(is_same_axis).unwrap_or_else(|| {
            let start = report.from.unwrap_or(report.to);
            self.sweeps.push(Sweep {
                latest: report,
                start,
                peak: start,
                stopped_at: start,
                stopped_seconds: 0.0,
            });
            self.sweeps.len() - 1
        });
        &mut self.sweeps[index]
    }
}
