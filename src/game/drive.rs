//! The player's own run: its controls, its recording, retries from a checkpoint, and hot reloads.

use std::{path::PathBuf, sync::Arc, time::Duration};

use super::{LevelId, LiveSim, watched_files::WatchedFiles};
use crate::{
    files::Problems,
    input::{InputSmoother, PlayerInput},
    level::{VehicleId, spec::AttackMove},
    profile::recordings::{RecordingOrigin, RecordingWriter, Recordings},
    sim::{
        Controls, Difficulty, Event, EventData, EventKind, Outcome, PreparedLevel, RunConfig,
        Signal, Sim, has_room, nearest_free_road,
    },
    units::Tick,
};

/// Seconds that the run waits after a retry from a checkpoint, where the car is already moving.
const GET_READY_SECONDS: f32 = 1.5;
/// Metres inside the level's bounds that the car is kept after a hot reload.
const RELOAD_EDGE_MARGIN: f32 = 3.0;

/// A pursuer's attack that has hit the player.
#[derive(Clone, Copy, Debug)]
pub struct LandedAttack {
    pub tick: Tick,
    pub pursuer: VehicleId,
    pub attack: AttackMove,
}

impl LandedAttack {
    /// The attack that hit in the last tick, if any did.
    fn latest(sim: &Sim) -> Option<Self> {
        let pursuer = sim.events().iter().rev().find_map(|event| match event.data {
            EventData::Struck { by } => Some(by),
            _ => None,
        })?;
        let attack = match sim.snapshot().vehicles.get(pursuer)?.signal? {
            Signal::Flash => AttackMove::Ram,
            Signal::Left | Signal::Right => AttackMove::Swipe,
        };
        Some(Self { tick: sim.snapshot().tick, pursuer, attack })
    }
}

/// A run that the player is driving.
pub struct Drive {
    pub live: LiveSim,
    pub level_id: LevelId,
    smoother: InputSmoother,
    writer: Option<RecordingWriter>,
    /// The controls of every tick so far, which a retry from a checkpoint plays again.
    controls: Vec<Controls>,
    /// Every event so far.
    pub events: Vec<Event>,
    pub last_attack: Option<LandedAttack>,
    /// Seconds left of the "Get ready" pause after a retry.
    pub get_ready_seconds: f32,
    /// Seconds since the run ended.
    pub seconds_since_end: f32,
    /// The path of the run's recording, once that is finished.
    pub recording_path: Option<PathBuf>,
    /// Whether any of the run was recorded before the last hot reload.
    has_recording: bool,
    /// Whether the run set a new record.
    pub is_best: bool,
    /// Whether the level was hot-reloaded during the run, which then cannot set a record.
    pub edited: bool,
    /// The errors in the level's files, if the last hot reload failed.
    pub reload_error: Option<String>,
    pub(super) watched: WatchedFiles,
}

impl Drive {
    /// Loads a level, and starts a run on it.
    pub fn start(
        level_id: LevelId,
        difficulty: Difficulty,
        recordings: &Recordings,
    ) -> Result<Self, Problems> {
        let (level, paths) = level_id.load();
        let prepared = PreparedLevel::new(level?);
        Ok(Self::new(prepared, level_id, WatchedFiles::new(paths), difficulty, recordings))
    }

    fn new(
        prepared: Arc<PreparedLevel>,
        level_id: LevelId,
        watched: WatchedFiles,
        difficulty: Difficulty,
        recordings: &Recordings,
    ) -> Self {
        let live = LiveSim::new(prepared, difficulty);
        let writer = recordings.begin(&live.sim, RecordingOrigin::NewRun);
        Self {
            live,
            level_id,
            smoother: InputSmoother::default(),
            writer: Some(writer),
            controls: Vec::new(),
            events: Vec::new(),
            last_attack: None,
            get_ready_seconds: 0.0,
            seconds_since_end: 0.0,
            recording_path: None,
            has_recording: false,
            is_best: false,
            edited: false,
            reload_error: None,
            watched,
        }
    }

    /// A new run of the same level.
    pub fn again(&self, difficulty: Difficulty, recordings: &Recordings) -> Self {
        let mut drive = Self::new(
            self.live.sim.prepared().clone(),
            self.level_id.clone(),
            self.watched.clone(),
            difficulty,
            recordings,
        );
        drive.reload_error.clone_from(&self.reload_error);
        drive
    }

    /// The tick at which this run last passed a checkpoint. A hot-reloaded run has none.
    pub fn checkpoint(&self) -> Option<Tick> {
        self.events
            .iter()
            .rfind(|event| event.kind() == EventKind::Checkpoint && !self.edited)
            .map(|event| event.tick)
    }

    /// A new run that repeats this one's controls up to `tick`, which takes a few hundredths of a
    /// second. So a retry needs no saved state, and its recording is complete from the first tick.
    pub fn rewound(&self, tick: Tick, recordings: &Recordings) -> Self {
        let mut drive = self.again(self.live.sim.config().difficulty, recordings);
        for controls in &self.controls[..tick.index()] {
            step(
                &mut drive.live.sim,
                *controls,
                &mut drive.writer,
                &mut drive.controls,
                &mut drive.events,
                &mut drive.last_attack,
            );
            drive.smoother = InputSmoother::with_switches(*controls);
        }
        drive.live.reset_interpolation();
        drive.get_ready_seconds = GET_READY_SECONDS;
        drive
    }

    pub fn outcome(&self) -> Outcome {
        self.live.sim.snapshot().outcome
    }

    pub(super) fn latch_presses(&mut self, input: &PlayerInput) {
        self.smoother.latch_presses(input);
    }

    /// Advances the run by one frame, and returns the events of that frame.
    pub fn advance(&mut self, elapsed: Duration, input: &PlayerInput) -> &[Event] {
        let seconds = elapsed.as_secs_f32();
        let earlier_events = self.events.len();
        self.get_ready_seconds = (self.get_ready_seconds - seconds).max(0.0);
        if self.outcome() != Outcome::Driving {
            self.seconds_since_end += seconds;
        }
        let elapsed = if self.get_ready_seconds > 0.0 { Duration::ZERO } else { elapsed };
        let Self { live, smoother, writer, controls: log, events, last_attack, .. } = self;
        live.advance(elapsed, |sim| {
            let controls = smoother.tick(input, &sim.level().player.car.steering);
            step(sim, controls, writer, log, events, last_attack);
        });
        &self.events[earlier_events..]
    }

    /// Swaps in a hot-reloaded level, leaving the car where it is, or as near as there is room.
    /// What was driven so far stays recorded, and the rest gets a recording of its own.
    pub(super) fn reload(&mut self, prepared: Arc<PreparedLevel>, recordings: &Recordings) {
        self.finish_recording();
        let player = self.live.sim.snapshot().player();
        let is_over = self.outcome() != Outcome::Driving;
        let difficulty = self.live.sim.config().difficulty;
        let level = &prepared.level;
        let start = Sim::new(prepared.clone(), difficulty);
        let inside = level.bounds().inflate(-RELOAD_EDGE_MARGIN);
        let here = player.place().clamp(inside.min, inside.max);
        // A run that is over, or that would be at the goal at once, begins again from the start.
        let start_override = Some(here)
            .filter(|here| has_room(level, start.snapshot(), *here))
            .or_else(|| nearest_free_road(level, start.snapshot(), here))
            .filter(|at| !is_over && !level.file.goal.contains(*at))
            .map(|at| (at, player.heading()));
        self.live = LiveSim::new(prepared, RunConfig { difficulty, start_override });
        self.has_recording |= self.recording_path.is_some();
        let origin =
            if self.has_recording { RecordingOrigin::Reload } else { RecordingOrigin::NewRun };
        self.writer = Some(recordings.begin(&self.live.sim, origin));
        self.controls.clear();
        self.events.clear();
        self.last_attack = None;
        self.edited = true;
        self.reload_error = None;
        self.recording_path = None;
        self.seconds_since_end = 0.0;
    }

    /// Takes the message for the player about why recording has stopped, if it has.
    pub fn take_error(&mut self) -> Option<String> {
        self.writer.as_mut()?.take_error()
    }

    /// Finishes the recording. Returns `false` if it was already finished.
    pub(super) fn finish_recording(&mut self) -> bool {
        let Some(writer) = self.writer.take() else { return false };
        self.recording_path = writer.finish(&self.live.sim);
        true
    }
}

/// Steps the simulation by one tick, and adds that tick to the drive's recording and history.
fn step(
    sim: &mut Sim,
    controls: Controls,
    writer: &mut Option<RecordingWriter>,
    log: &mut Vec<Controls>,
    events: &mut Vec<Event>,
    last_attack: &mut Option<LandedAttack>,
) {
    sim.step(controls);
    if let Some(writer) = writer {
        writer.record_tick(sim, controls);
    }
    log.push(controls);
    events.extend(sim.events());
    *last_attack = LandedAttack::latest(sim).or(*last_attack);
}

/// Finishes the recording, however the player leaves the run.
impl Drop for Drive {
    fn drop(&mut self) {
        self.finish_recording();
    }
}
