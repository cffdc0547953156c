//! A run in real time, and the player's own run with its recording and checkpoints.

use std::{path::PathBuf, sync::Arc, time::Duration};

use super::{LevelId, reload::Watched};
use crate::files::Problems;
use crate::{
    input::{InputSmoother, PlayerInput},
    level::{VehicleId, spec::Move},
    profile::recordings::{Origin, RecordingWriter, Recordings},
    sim::{
        Controls, Difficulty, Event, EventData, EventKind, Outcome, PreparedLevel, RunConfig,
        Signal, Sim, Snapshot, free_road, has_room,
    },
    units::Tick,
    view::RenderState,
};

/// Seconds that the run waits after a retry from a checkpoint, where the car is already moving.
const GET_READY: f32 = 1.5;

/// Steps a simulation as the clock goes by. The frame rate decides only when ticks happen.
pub struct LiveSim {
    pub sim: Sim,
    previous: Snapshot,
    /// Time that has passed and not yet been made into ticks.
    owed: Duration,
}

impl LiveSim {
    pub fn new(prepared: Arc<PreparedLevel>, config: impl Into<RunConfig>) -> Self {
        let sim = Sim::new(prepared, config);
        Self { previous: sim.snapshot().clone(), sim, owed: Duration::ZERO }
    }

    /// Calls `tick`, which steps the simulation, once for each tick that `elapsed` brings due.
    pub fn advance(&mut self, elapsed: Duration, mut tick: impl FnMut(&mut Sim)) {
        self.owed += elapsed;
        while self.owed >= Tick::DURATION {
            self.owed -= Tick::DURATION;
            self.previous.clone_from(self.sim.snapshot());
            if self.previous.outcome == Outcome::Driving {
                tick(&mut self.sim);
            }
        }
    }

    pub fn render_state(&self) -> RenderState {
        RenderState::between(
            self.sim.prepared().clone(),
            &self.previous,
            self.sim.snapshot(),
            self.owed.div_duration_f32(Tick::DURATION),
        )
    }
}

/// An attack that has landed.
#[derive(Clone, Copy, Debug)]
pub struct Blow {
    pub tick: Tick,
    pub pursuer: VehicleId,
    pub attack: Move,
}

impl Blow {
    /// The one that landed in the last tick, if any did.
    fn latest(sim: &Sim) -> Option<Self> {
        let pursuer = sim.events().iter().rev().find_map(|event| match event.data {
            EventData::Struck { by } => Some(by),
            _ => None,
        })?;
        let attack = match sim.snapshot().vehicles.get(pursuer)?.signal? {
            Signal::Flash => Move::Ram,
            Signal::Left | Signal::Right => Move::Swipe,
        };
        Some(Self { tick: sim.snapshot().tick, pursuer, attack })
    }
}

pub struct Drive {
    pub live: LiveSim,
    pub level_id: LevelId,
    smoother: InputSmoother,
    writer: Option<RecordingWriter>,
    controls: Vec<Controls>,
    pub events: Vec<Event>,
    pub last_blow: Option<Blow>,
    /// Seconds before the run goes on, and seconds since it ended.
    pub waiting: f32,
    pub over_for: f32,
    /// Its recording, once it is over.
    pub saved: Option<PathBuf>,
    /// Whether any of it was recorded before the last hot reload.
    has_recording: bool,
    pub is_best: bool,
    /// Whether the level has changed under it. It then sets no record.
    pub edited: bool,
    /// What is wrong with the level as it was last saved.
    pub broken: Option<String>,
    pub(super) watched: Watched,
}

impl Drive {
    pub fn start(
        level_id: LevelId,
        difficulty: Difficulty,
        recordings: &Recordings,
    ) -> Result<Self, Problems> {
        let (level, paths) = level_id.load();
        Ok(Self::on(
            PreparedLevel::new(level?),
            level_id,
            Watched::new(paths),
            difficulty,
            recordings,
        ))
    }

    fn on(
        prepared: Arc<PreparedLevel>,
        level_id: LevelId,
        watched: Watched,
        difficulty: Difficulty,
        recordings: &Recordings,
    ) -> Self {
        let live = LiveSim::new(prepared, difficulty);
        let (writer, smoother, controls, events) = (
            Some(recordings.begin(&live.sim, Origin::NewRun)),
            InputSmoother::default(),
            Vec::new(),
            Vec::new(),
        );
        Self {
            live,
            level_id,
            smoother,
            writer,
            controls,
            events,
            last_blow: None,
            waiting: 0.0,
            over_for: 0.0,
            saved: None,
            has_recording: false,
            is_best: false,
            edited: false,
            broken: None,
            watched,
        }
    }

    /// A new run of the same level.
    pub fn again(&self, difficulty: Difficulty, recordings: &Recordings) -> Self {
        let mut drive = Self::on(
            self.live.sim.prepared().clone(),
            self.level_id.clone(),
            self.watched.clone(),
            difficulty,
            recordings,
        );
        drive.broken.clone_from(&self.broken);
        drive
    }

    /// The last checkpoint that this run passed.
    pub fn checkpoint(&self) -> Option<Tick> {
        self.events
            .iter()
            .rfind(|event| event.kind() == EventKind::Checkpoint && !self.edited)
            .map(|event| event.tick)
    }

    /// A new run that repeats this one's controls up to `tick`, which takes a few hundredths of a
    /// second. So a retry needs no saved state, and its recording is whole from the start.
    pub fn rewound(&self, tick: Tick, recordings: &Recordings) -> Self {
        let mut drive = self.again(self.live.sim.config().difficulty, recordings);
        for controls in &self.controls[..tick.index()] {
            step(
                &mut drive.live.sim,
                *controls,
                &mut drive.writer,
                &mut drive.controls,
                &mut drive.events,
                &mut drive.last_blow,
            );
            drive.smoother = InputSmoother::resting_on(*controls);
        }
        drive.live.previous.clone_from(drive.live.sim.snapshot());
        drive.waiting = GET_READY;
        drive
    }

    pub fn outcome(&self) -> Outcome {
        self.live.sim.snapshot().outcome
    }

    pub(super) fn latch_presses(&mut self, input: &PlayerInput) {
        self.smoother.latch_presses(input);
    }

    /// Returns the events of this frame.
    pub fn advance(&mut self, elapsed: Duration, input: &PlayerInput) -> &[Event] {
        let (seconds, known) = (elapsed.as_secs_f32(), self.events.len());
        self.waiting = (self.waiting - seconds).max(0.0);
        self.over_for += if self.outcome() == Outcome::Driving { 0.0 } else { seconds };
        let Self { live, smoother, writer, controls, events, last_blow, .. } = self;
        live.advance(if self.waiting > 0.0 { Duration::ZERO } else { elapsed }, |sim| {
            step(
                sim,
                smoother.tick(input, &sim.level().player.car.steering),
                writer,
                controls,
                events,
                last_blow,
            );
        });
        &self.events[known..]
    }

    /// Swaps the level, and leaves the car where it is, or as near as there is room.
    /// What was driven so far stays recorded, and the rest gets a recording of its own.
    pub(super) fn reload(&mut self, prepared: Arc<PreparedLevel>, recordings: &Recordings) {
        self.close();
        let (player, over) =
            (self.live.sim.snapshot().player(), self.outcome() != Outcome::Driving);
        let difficulty = self.live.sim.config().difficulty;
        let (level, start) = (&prepared.level, Sim::new(prepared.clone(), difficulty));
        let inside = level.bounds().inflate(-3.0);
        let here = player.place().clamp(inside.min, inside.max);
        // A run that is over, or would be at once, begins again from the start.
        let moved = Some(here)
            .filter(|here| has_room(level, start.snapshot(), *here))
            .or_else(|| free_road(level, start.snapshot(), here))
            .filter(|at| !over && !level.file.goal.contains(*at))
            .map(|at| (at, player.heading()));
        self.live = LiveSim::new(prepared, RunConfig { difficulty, moved });
        self.has_recording |= self.saved.is_some();
        let origin = if self.has_recording { Origin::Reload } else { Origin::NewRun };
        self.writer = Some(recordings.begin(&self.live.sim, origin));
        self.controls.clear();
        self.events.clear();
        self.last_blow = None;
        (self.edited, self.broken, self.saved, self.over_for) = (true, None, None, 0.0);
    }

    pub fn take_error(&mut self) -> Option<String> {
        self.writer.as_mut()?.take_error()
    }

    /// Ends the recording. Returns whether there was one to end.
    pub(super) fn close(&mut self) -> bool {
        self.writer.take().map(|writer| self.saved = writer.finish(&self.live.sim)).is_some()
    }
}

fn step(
    sim: &mut Sim,
    controls: Controls,
    writer: &mut Option<RecordingWriter>,
    log: &mut Vec<Controls>,
    events: &mut Vec<Event>,
    last_blow: &mut Option<Blow>,
) {
    sim.step(controls);
    writer.iter_mut().for_each(|writer| writer.note(sim, controls));
    log.push(controls);
    events.extend(sim.events());
    *last_blow = Blow::latest(sim).or(*last_blow);
}

/// However a run is left, its recording gets its last line.
impl Drop for Drive {
    fn drop(&mut self) {
        self.close();
    }
}
