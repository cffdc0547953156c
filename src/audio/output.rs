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
    cpal::{self, DeviceId, traits::HostTrait},
};

use super::Speaker;

/// Each time that the device has taken this much sound, it shows that it is still there.
const HEARTBEAT: Duration = Duration::from_millis(50);

/// An open device. The sound stops when this is dropped.
pub struct AudioOutput {
    _sink: MixerDeviceSink,
    device: Option<DeviceId>,
    /// Set by the audio thread as it takes samples.
    has_played: Arc<AtomicBool>,
}

impl AudioOutput {
    /// Starts playing, unless there is no device or it cannot be opened.
    pub fn open(speaker: &Speaker) -> Option<Self> {
        let device = cpal::default_host().default_output_device()?;
        let id = device.id().ok();
        let stream = speaker.stream();
        let mut sink = DeviceSinkBuilder::from_device(device)
            .ok()?
            .with_sample_rate(stream.sample_rate())
            // Not every system reports a lost device, so `is_working` watches the samples instead.
            .with_error_callback(|_| {})
            .open_sink_or_fallback()
            .ok()?;
        sink.log_on_drop(false);
        let has_played = Arc::new(AtomicBool::new(true));
        let heartbeat = has_played.clone();
        sink.mixer().add(stream.periodic_access(HEARTBEAT, move |_| {
            heartbeat.store(true, Ordering::Relaxed);
        }));
        Some(Self { _sink: sink, device: id, has_played })
    }

    /// Whether the device has played since the last call, and is still the system's default.
    pub fn is_working(&self) -> bool {
        let default = cpal::default_host().default_output_device();
        self.has_played.swap(false, Ordering::Relaxed)
            && default.and_then(|device| device.id().ok()) == self.device
    }
}
