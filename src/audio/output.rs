//! Plays the game's sound on the system's default audio device.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use rodio::{
    DeviceSinkBuilder, DeviceTrait, MixerDeviceSink, Source,
    cpal::{self, DeviceId, StreamError, traits::HostTrait},
};

use super::Speaker;

/// Each time that the device has taken this much sound, it shows that it is still there.
const HEARTBEAT: Duration = Duration::from_millis(50);

/// An open device. The sound stops when this is dropped.
pub struct AudioOutput {
    _sink: MixerDeviceSink,
    device: Option<DeviceId>,
    health: Arc<Health>,
}

/// What the audio thread tells of the device. Some systems report a lost device, and others only
/// stop asking for samples.
#[derive(Default)]
struct Health {
    has_played: AtomicBool,
    has_failed: AtomicBool,
}

impl AudioOutput {
    /// Starts playing, unless there is no device or it cannot be opened.
    pub fn open(speaker: &Speaker) -> Option<Self> {
        let device = cpal::default_host().default_output_device()?;
        let id = device.id().ok();
        let stream = speaker.stream();
        let health = Arc::new(Health::default());
        let reported = health.clone();
        let on_error = move |error| {
            if !matches!(error, StreamError::BufferUnderrun) {
                reported.has_failed.store(true, Ordering::Relaxed);
            }
        };
        let mut sink = DeviceSinkBuilder::from_device(device)
            .ok()?
            .with_sample_rate(stream.sample_rate())
            .with_error_callback(on_error)
            .open_sink_or_fallback()
            .ok()?;
        sink.log_on_drop(false);
        let heartbeat = health.clone();
        sink.mixer().add(stream.periodic_access(HEARTBEAT, move |_| {
            heartbeat.has_played.store(true, Ordering::Relaxed);
        }));
        Some(Self { _sink: sink, device: id, health })
    }

    /// Whether the device has played since the last call, has not failed, and is still the system's default.
    pub fn is_working(&self) -> bool {
        let default = cpal::default_host().default_output_device();
        self.health.has_played.swap(false, Ordering::Relaxed)
            && !self.health.has_failed.load(Ordering::Relaxed)
            && default.and_then(|device| device.id().ok()) == self.device
    }
}
