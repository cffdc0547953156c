//! Keeps the sound on the default audio device, as devices come and go. Bevy's own audio opens a
//! device once, and stays silent if it is lost. A browser follows the device by itself.

use std::{io, thread, time::Duration};

use super::{AudioOutput, Speaker};

/// How often the device is checked, or looked for. Bluetooth can take over a second to begin playing.
const CHECK_INTERVAL: Duration = Duration::from_secs(2);

/// Starts the thread that plays `speaker` until the program ends. Opening a device can take seconds,
/// so it is never done in a frame.
pub fn play_on_default_device(speaker: Speaker) -> io::Result<()> {
    let supervise = move || {
        let mut output = None;
        loop {
            // ALSA would print its complaints at every attempt. This collects them instead.
            #[cfg(target_os = "linux")]
            alsa::Output::local_error_handler().ok();
            // The old device is closed first, since it may be the one that is opened next.
            output = output.filter(AudioOutput::is_working).or_else(|| AudioOutput::open(&speaker));
            thread::sleep(CHECK_INTERVAL);
        }
    };
    thread::Builder::new().name("audio device".into()).spawn(supervise).map(drop)
}
