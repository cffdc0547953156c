//! Plays back a recorded run for the replay screen. The whole run is simulated first and held as
//! snapshots, so that it can be watched at any speed in either direction.

use std::sync::Arc;

use crate::{
    replay::Run,
    sim::{Event, PreparedLevel, Snapshot},
    units::Tick,
    view::RenderState,
};

/// The playback speeds, as multiples of real time. A negative one plays backwards.
const SPEEDS: [f32; 9] = [-4.0, -1.0, 0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0];
/// The index of normal speed in [`SPEEDS`].
const NORMAL_SPEED_INDEX: usize = 5;
/// To limit memory, a run with more vehicle states than this keeps only every second tick, or fewer.
const MAX_VEHICLE_STATES: usize = 1_500_000;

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
    /// The playback position, in ticks.
    position: f64,
    pub playing: bool,
    speed_index: usize,
    pub camera: ReplayCamera,
}

impl ReplayPlayer {
    /// Simulates the whole run, and starts playing it from the beginning.
    pub fn new(run: &Run) -> Self {
        let mut playback = run.play();
        let stride = (run.end.index() * playback.snapshot().vehicles.iter().len()
            / MAX_VEHICLE_STATES
            + 1) as u32;
        let mut snapshots = vec![playback.snapshot().clone()];
        let mut events = Vec::new();
        while playback.advance() {
            events.extend(playback.events());
            if playback.snapshot().tick.0.is_multiple_of(stride) {
                snapshots.push(playback.snapshot().clone());
            }
        }
        snapshots.push(playback.snapshot().clone());
        Self {
            prepared: run.prepared.clone(),
            snapshots,
            events,
            position: 0.0,
            playing: true,
            speed_index: NORMAL_SPEED_INDEX,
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
        SPEEDS[self.speed_index]
    }

    /// Moves this many steps along the list of speeds.
    pub fn change_speed(&mut self, steps: isize) {
        self.speed_index = self.speed_index.saturating_add_signed(steps).min(SPEEDS.len() - 1);
    }

    pub fn seek(&mut self, tick: Tick) {
        self.position = tick.min(self.end()).0.into();
    }

    pub fn skip(&mut self, ticks: i32) {
        self.seek(Tick(self.now().0.saturating_add_signed(ticks)));
    }

    /// Pauses or resumes. Resuming forwards from the end starts again from the beginning.
    pub fn toggle(&mut self) {
        self.playing ^= true;
        if self.playing && self.now() == self.end() && self.speed() > 0.0 {
            self.seek(Tick(0));
        }
    }

    /// Advances playback by `seconds` of real time. Returns the events passed, if playing forwards.
    pub fn advance(&mut self, seconds: f32) -> &[Event] {
        let from = self.now();
        if self.playing {
            let wanted =
                self.position + f64::from(seconds * self.speed() * Tick::PER_SECOND as f32);
            let end = f64::from(self.end().0);
            self.position = wanted.clamp(0.0, end);
            self.playing = (0.0..=end).contains(&wanted);
        }
        let events_up_to = |tick: Tick| self.events.partition_point(|event| event.tick <= tick);
        let first = events_up_to(from);
        let end = events_up_to(self.now().max(from));
        &self.events[first..end.max(first)]
    }

    pub fn render_state(&self) -> RenderState {
        let next = self
            .snapshots
            .partition_point(|snapshot| snapshot.tick <= self.now())
            .min(self.snapshots.len() - 1);
        let from = &self.snapshots[next - 1];
        let to = &self.snapshots[next];
        let fraction = (self.position - f64::from(from.tick.0)) as f32
            / (to.tick.0 - from.tick.0).max(1) as f32;
        RenderState::between(self.prepared.clone(), from, to, fraction)
    }
}
