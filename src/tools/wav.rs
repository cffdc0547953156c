//! Writes a run's sound as a WAV file, for `rearview film`. The samples come from the same audio
//! stream that the game plays.

use std::io::Cursor;

use anyhow::{Result, ensure};
use hound::{SampleFormat, WavSpec, WavWriter};

use crate::{
    audio::{SAMPLE_RATE, Speaker, Volumes},
    disk::Output,
    replay::Run,
    sim::Outcome,
    units::{Tick, smoothstep},
};

const CHANNELS: usize = 2;
/// For each channel.
const SAMPLES_PER_TICK: usize = (SAMPLE_RATE / Tick::PER_SECOND) as usize;
const WAV_SPEC: WavSpec = WavSpec {
    channels: CHANNELS as u16,
    sample_rate: SAMPLE_RATE,
    bits_per_sample: 16,
    sample_format: SampleFormat::Int,
};
/// Seconds that are synthesised and discarded first, so that sounds which fade in slowly have
/// reached their volume when the file starts.
const LEAD_IN_SECONDS: f32 = 4.0;
/// Seconds that are added after a run is won or lost, so that its last sound can die away.
const TAIL_SECONDS: f32 = 1.0;

/// Writes 16-bit stereo from `from` up to `to`, or up to the end of the run if that is sooner.
/// `on_progress` gets each tick that is written.
pub fn write_wav(
    run: &Run,
    from: Tick,
    to: Tick,
    output: &Output,
    mut on_progress: impl FnMut(Tick),
) -> Result<()> {
    let mut playback = run.play();
    let mut speaker = Speaker::default();
    let mut stream = speaker.stream();
    let mut bytes = Cursor::new(Vec::new());
    let mut wav = WavWriter::new(&mut bytes, WAV_SPEC)?;
    for now in (0..to.0).map(Tick) {
        let snapshot = playback.snapshot();
        let end = match snapshot.outcome {
            Outcome::Driving => run.end.min(to),
            _ => snapshot.tick.after(TAIL_SECONDS).min(to),
        };
        if now >= end {
            break;
        }
        let is_synthesised = now.after(LEAD_IN_SECONDS) >= from;
        // During the tail, the snapshot is an old one that the speaker has had already.
        if is_synthesised && snapshot.tick == now {
            speaker.update(run.level(), snapshot, playback.events(), Volumes::default());
        }
        let sample_count = if is_synthesised { SAMPLES_PER_TICK * CHANNELS } else { 0 };
        let samples = stream.by_ref().take(sample_count);
        if now < from {
            samples.for_each(drop);
        } else {
            for (index, sample) in samples.enumerate() {
                let gain = fade_gain(from, end, now, index);
                wav.write_sample((sample * gain * f32::from(i16::MAX)) as i16)?;
            }
            on_progress(now);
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

/// The gain of one of the interleaved samples of tick `now`. The file fades in over its first tick
/// and out over its last, because a sudden cut would click.
fn fade_gain(from: Tick, end: Tick, now: Tick, sample_index: usize) -> f32 {
    let tick_fraction = (sample_index / CHANNELS) as f32 / SAMPLES_PER_TICK as f32;
    let ticks_played = (now.0 - from.0) as f32 + tick_fraction;
    let ticks_left = (end.0 - now.0) as f32 - tick_fraction;
    smoothstep(0.0, 1.0, ticks_played.min(ticks_left))
}
