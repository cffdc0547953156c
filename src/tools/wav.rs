//! A run's sound track, through the same stream that the game plays.

use std::io::Cursor;

use anyhow::{Result, ensure};
use bevy::audio::Decodable;
use hound::{SampleFormat, WavSpec, WavWriter};

use crate::{
    audio::{SAMPLE_RATE, Speaker, Volumes},
    disk::Output,
    replay::Run,
    sim::Outcome,
    units::{Tick, smoothstep},
};

const SAMPLES_A_TICK: usize = (SAMPLE_RATE / Tick::PER_SECOND) as usize;
/// Seconds played unheard before the track starts, so that slow sounds have swelled by then.
const LEAD_IN: f32 = 4.0;
/// Seconds that the last blow of a run may ring on.
const RING_ON: f32 = 1.0;

/// Writes 16-bit stereo from `from` up to `to`, or up to the end of the run if that is sooner.
/// `progress` is told each tick that is written.
pub fn write_wav(
    run: &Run,
    from: Tick,
    to: Tick,
    output: &Output,
    mut progress: impl FnMut(Tick),
) -> Result<()> {
    let (mut playback, mut speaker) = (run.play(), Speaker::default());
    let (mut stream, mut bytes) = (speaker.decoder(), Cursor::new(Vec::new()));
    let sample_format = SampleFormat::Int;
    let spec =
        WavSpec { channels: 2, sample_rate: SAMPLE_RATE, bits_per_sample: 16, sample_format };
    let mut wav = WavWriter::new(&mut bytes, spec)?;
    for now in (0..to.0).map(Tick) {
        let (snapshot, sounding) = (playback.snapshot(), now.after(LEAD_IN) >= from);
        let end = match snapshot.outcome {
            Outcome::Driving => run.end.min(to),
            _ => snapshot.tick.after(RING_ON).min(to),
        };
        if now >= end {
            break;
        } else if sounding && snapshot.tick == now {
            speaker.hear(run.level(), snapshot, playback.events(), Volumes::default());
        }
        let samples = stream.by_ref().take(if sounding { SAMPLES_A_TICK * 2 } else { 0 });
        if now < from {
            samples.for_each(drop);
        } else {
            for (index, sample) in samples.enumerate() {
                // The first and last ticks fade, since a cut would click.
                let part = (index / 2) as f32 / SAMPLES_A_TICK as f32;
                let inside = ((now.0 - from.0) as f32 + part).min((end.0 - now.0) as f32 - part);
                wav.write_sample(
                    (sample * smoothstep(0.0, 1.0, inside) * f32::from(i16::MAX)) as i16,
                )?;
            }
            progress(now);
        }
        playback.advance();
    }
    ensure!(
        wav.len() > 0,
        "there is no sound from {:.2} s: the run, or the part asked for, ends at {:.2} s",
        from.seconds(),
        playback.snapshot().tick.seconds()
    );
    wav.finalize()?;
    output.write(bytes.get_ref().as_slice())
}
