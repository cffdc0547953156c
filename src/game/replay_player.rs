//! A whole run held as snapshots, so that it can be watched at any speed in either direction.

use std::sync::Arc;

use crate::{
    replay::Run,
    sim::{Event, PreparedLevel, Snapshot},
    units::Tick,
    view::RenderState,
};

const SPEEDS: [f32; 9] = [-4.0, -1.0, 0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0];
/// A run with more car states than this keeps only every second tick, or fewer.
const MOST_STATES: usize = 1_500_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ReplayCamera {
    Driver,
    Chase,
    Free,
}

pub struct ReplayPlayer {
    prepared: Arc<PreparedLevel>,
    snapshots: Vec<Snapshot>,
    pub events: Vec<Event>,
    /// In ticks.
    position: f64,
    pub playing: bool,
    speed: usize,
    pub camera: ReplayCamera,
}

impl ReplayPlayer {
    pub fn of(run: &Run) -> Self {
        let mut playback = run.play();
        let stride =
            (run.end.index() * playback.snapshot().vehicles.iter().len() / MOST_STATES + 1) as u32;
        let (mut snapshots, mut events) = (vec![playback.snapshot().clone()], Vec::new());
        while playback.advance() {
            events.extend(playback.events());
            snapshots.extend(
                playback
                    .snapshot()
                    .tick
                    .0
                    .is_multiple_of(stride)
                    .then(|| playback.snapshot().clone()),
            );
        }
        snapshots.push(playback.snapshot().clone());
        Self {
            prepared: run.prepared.clone(),
            snapshots,
            events,
            position: 0.0,
            playing: true,
            speed: 5,
            camera: ReplayCamera::Driver,
        }
    }

    pub fn end(&self) -> Tick {
        self.snapshots[self.snapshots.len() - 1].tick
    }

    pub fn now(&self) -> Tick {
        Tick(self.position as u32)
    }

    pub fn speed(&self) -> f32 {
        SPEEDS[self.speed]
    }

    pub fn change_speed(&mut self, steps: isize) {
        self.speed = self.speed.saturating_add_signed(steps).min(SPEEDS.len() - 1);
    }

    pub fn seek(&mut self, tick: Tick) {
        self.position = tick.min(self.end()).0.into();
    }

    pub fn skip(&mut self, ticks: i32) {
        self.seek(Tick(self.now().0.saturating_add_signed(ticks)));
    }

    pub fn toggle(&mut self) {
        self.playing ^= true;
        if self.playing && self.now() == self.end() && self.speed() > 0.0 {
            self.seek(Tick(0));
        }
    }

    /// Returns the events that it played forwards through.
    pub fn advance(&mut self, seconds: f32) -> &[Event] {
        let from = self.now();
        if self.playing {
            let (wanted, end) = (
                self.position + f64::from(seconds * self.speed() * Tick::PER_SECOND as f32),
                f64::from(self.end().0),
            );
            (self.position, self.playing) = (wanted.clamp(0.0, end), (0.0..=end).contains(&wanted));
        }
        let [from, to] = [from, self.now().max(from)]
            .map(|tick| self.events.partition_point(|event| event.tick <= tick));
        &self.events[from..to.max(from)]
    }

    pub fn render_state(&self) -> RenderState {
        let next = self
            .snapshots
            .partition_point(|it| it.tick <= self.now())
            .min(self.snapshots.len() - 1);
        let (from, to) = (&self.snapshots[next - 1], &self.snapshots[next]);
        RenderState::between(
            self.prepared.clone(),
            from,
            to,
            (self.position - f64::from(from.tick.0)) as f32
                / (to.tick.0 - from.tick.0).max(1) as f32,
        )
    }
}
