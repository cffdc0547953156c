//! Test helper: renders the game's sound to samples, and measures them, for `sound.rs`.
//!
//! A `span` is `[from, to]` in seconds. Channel 0 is the left, and channel 1 the right.

use std::f32::consts::TAU;

use bevy::math::Vec2;
use rearview::{
    audio::{SAMPLE_RATE, Speaker, Volumes},
    disk::{Output, OutputFormat, Overwrite},
    replay::Run,
    sim::Snapshot,
    tools::wav::write_wav,
    units::Tick,
};

use crate::cli_fixture::CliFixture;

/// Samples a second in each channel.
pub const SAMPLE_RATE_HZ: f32 = SAMPLE_RATE as f32;

/// Stereo sound: the samples of the left channel, then those of the right.
pub struct AudioTrack(pub [Vec<f32>; 2]);

impl AudioTrack {
    /// Splits interleaved stereo samples.
    pub fn from_interleaved(samples: impl Iterator<Item = f32>) -> Self {
        let samples: Vec<_> = samples.collect();
        Self([0, 1].map(|channel| samples.iter().skip(channel).step_by(2).copied().collect()))
    }

    /// The sound of a whole run, written to a WAV file and read back.
    pub fn of_run(run: &Run) -> Self {
        let cli = CliFixture::new();
        write_wav(run, Tick(0), Tick(u32::MAX), &wav_output(&cli.path("a.wav")), drop).unwrap();
        let mut wav = hound::WavReader::open(cli.path("a.wav")).unwrap();
        assert_eq!((wav.spec().channels, wav.spec().sample_rate), (2, SAMPLE_RATE));
        Self::from_interleaved(
            wav.samples::<i16>().map(|sample| f32::from(sample.unwrap()) / 32768.0),
        )
    }

    /// Four seconds of the sound of one snapshot: the run's first, with `change` applied.
    pub fn of_snapshot(run: &Run, volumes: Volumes, change: impl Fn(&mut Snapshot)) -> Self {
        let mut snapshot = run.at(Tick(0));
        let mut speaker = Speaker::default();
        change(&mut snapshot);
        let mut stream = speaker.stream();
        Self::from_interleaved((0..4).flat_map(|_| {
            speaker.update(run.level(), &snapshot, &[], volumes);
            stream.by_ref().take(2 * SAMPLE_RATE as usize).collect::<Vec<_>>()
        }))
    }

    fn samples(&self, channel: usize, [from, to]: [f32; 2]) -> &[f32] {
        &self.0[channel][(from * SAMPLE_RATE_HZ) as usize..(to * SAMPLE_RATE_HZ) as usize]
    }

    /// The RMS level of each channel.
    pub fn loudness(&self, span: [f32; 2]) -> [f32; 2] {
        [0, 1].map(|channel| {
            let samples = self.samples(channel, span);
            (samples.iter().map(|sample| sample * sample).sum::<f32>() / samples.len() as f32)
                .sqrt()
        })
    }

    /// The amplitude of both channels together at one frequency: one bin of a Fourier transform,
    /// with a Hann window, over every fourth sample.
    pub fn amplitude_at(&self, span: [f32; 2], hertz: f32) -> f32 {
        let mono = self.samples(0, span).iter().zip(self.samples(1, span)).map(|(l, r)| l + r);
        let length = span[1] - span[0];
        let sum = mono.enumerate().step_by(4).fold(Vec2::ZERO, |sum, (index, sample)| {
            let time = index as f32 / SAMPLE_RATE_HZ;
            let window = 1.0 - (TAU * time / length).cos();
            sum + Vec2::from_angle(TAU * hertz * time) * sample * window
        });
        sum.length() * 4.0 / (length * SAMPLE_RATE_HZ)
    }

    /// The mean amplitude between two frequencies, in hertz.
    pub fn band_amplitude(&self, span: [f32; 2], [low, high]: [u16; 2]) -> f32 {
        let frequencies = (low..high).step_by(5);
        let count = frequencies.len();
        frequencies.map(|hertz| self.amplitude_at(span, hertz.into())).sum::<f32>() / count as f32
    }

    /// The strongest frequency within half an octave of `near`.
    pub fn pitch(&self, span: [f32; 2], near: f32) -> f32 {
        let frequencies = (-100..=100).map(|step| near * (step as f32 / 200.0).exp2());
        let (strongest, _) = frequencies
            .map(|hertz| (hertz, self.amplitude_at(span, hertz)))
            .max_by(|(_, a), (_, b)| a.total_cmp(b))
            .unwrap();
        strongest
    }

    pub fn peak(&self) -> f32 {
        self.0.iter().flatten().fold(0.0, |peak, sample| sample.abs().max(peak))
    }

    /// Estimates the largest sudden jump between samples, which is heard as a click.
    ///
    /// The fourth difference is near zero on a smooth wave, and three times the height of a jump.
    /// The track is padded with silence, so that an abrupt start or end counts too.
    pub fn largest_click(&self) -> f32 {
        let jumps = self.0.iter().flat_map(|channel| {
            let padded = [&[0.0; 4], &channel[..], &[0.0; 4]].concat();
            let fourth_difference = |x: &[f32]| x[0] - 4.0 * x[1] + 6.0 * x[2] - 4.0 * x[3] + x[4];
            padded
                .windows(5)
                .map(|window| fourth_difference(window).abs() / 3.0)
                .collect::<Vec<_>>()
        });
        jumps.fold(0.0, f32::max)
    }
}

pub fn wav_output(path: &std::path::Path) -> Output {
    Output::new(path, OutputFormat::Wav, Overwrite::default()).unwrap()
}
