//! A stretch of sound, and what can be measured of it.

use std::f32::consts::TAU;

use bevy::{audio::Decodable, math::Vec2};
use rearview::{
    audio::{SAMPLE_RATE, Speaker, Volumes},
    disk::{Output, OutputFormat, Overwrite},
    replay::Run,
    sim::Snapshot,
    tools::wav::write_wav,
    units::Tick,
};

use crate::cli_fixture::CliFixture;

pub const RATE: f32 = SAMPLE_RATE as f32;

/// Left and right.
pub struct Track(pub [Vec<f32>; 2]);

impl Track {
    pub fn new(samples: impl Iterator<Item = f32>) -> Self {
        let samples: Vec<_> = samples.collect();
        Self([0, 1].map(|side| samples.iter().skip(side).step_by(2).copied().collect()))
    }

    pub fn of(run: &Run) -> Self {
        let cli = CliFixture::new();
        write_wav(run, Tick(0), Tick(u32::MAX), &wav_output(&cli.path("a.wav")), drop).unwrap();
        let mut wav = hound::WavReader::open(cli.path("a.wav")).unwrap();
        assert_eq!((wav.spec().channels, wav.spec().sample_rate), (2, SAMPLE_RATE));
        Self::new(wav.samples::<i16>().map(|it| f32::from(it.unwrap()) / 32768.0))
    }

    /// Four seconds of one moment, held still.
    pub fn held(run: &Run, volumes: Volumes, change: impl Fn(&mut Snapshot)) -> Self {
        let (mut snapshot, mut speaker) = (run.at(Tick(0)), Speaker::default());
        change(&mut snapshot);
        let mut stream = speaker.decoder();
        Self::new((0..4).flat_map(|_| {
            speaker.hear(run.level(), &snapshot, &[], volumes);
            stream.by_ref().take(2 * SAMPLE_RATE as usize).collect::<Vec<_>>()
        }))
    }

    fn part(&self, side: usize, [from, to]: [f32; 2]) -> &[f32] {
        &self.0[side][(from * RATE) as usize..(to * RATE) as usize]
    }

    pub fn loudness(&self, span: [f32; 2]) -> [f32; 2] {
        [0, 1].map(|side| {
            let part = self.part(side, span);
            (part.iter().map(|it| it * it).sum::<f32>() / part.len() as f32).sqrt()
        })
    }

    /// The amplitude at one frequency, through a Hann window.
    pub fn strength(&self, span: [f32; 2], hertz: f32) -> f32 {
        let both = self.part(0, span).iter().zip(self.part(1, span)).map(|(l, r)| l + r);
        let length = span[1] - span[0];
        let sum = both.enumerate().step_by(4).fold(Vec2::ZERO, |sum, (index, it)| {
            let time = index as f32 / RATE;
            let window = 1.0 - (TAU * time / length).cos();
            sum + Vec2::from_angle(TAU * hertz * time) * it * window
        });
        sum.length() * 4.0 / (length * RATE)
    }

    /// The mean amplitude between two frequencies.
    pub fn band(&self, span: [f32; 2], [low, high]: [u16; 2]) -> f32 {
        let every = (low..high).step_by(5);
        every.clone().map(|it| self.strength(span, it.into())).sum::<f32>() / every.len() as f32
    }

    /// The strongest frequency within half an octave of `near`.
    pub fn pitch(&self, span: [f32; 2], near: f32) -> f32 {
        let tried = (-100..=100).map(|step| near * (step as f32 / 200.0).exp2());
        tried.map(|it| (it, self.strength(span, it))).max_by(|a, b| a.1.total_cmp(&b.1)).unwrap().0
    }

    pub fn peak(&self) -> f32 {
        self.0.iter().flatten().fold(0.0, |peak, it| it.abs().max(peak))
    }

    /// About the size of the largest step, as against a curve: a third of the fourth difference.
    /// Silence is taken to lie before and after.
    pub fn click(&self) -> f32 {
        let steps = self.0.iter().flat_map(|side| {
            let padded = [&[0.0; 4], &side[..], &[0.0; 4]].concat();
            let fourth = |it: &[f32]| it[0] - 4.0 * it[1] + 6.0 * it[2] - 4.0 * it[3] + it[4];
            padded.windows(5).map(|it| fourth(it).abs() / 3.0).collect::<Vec<_>>()
        });
        steps.fold(0.0, f32::max)
    }
}

pub fn wav_output(path: &std::path::Path) -> Output {
    Output::new(path, OutputFormat::Wav, Overwrite::default()).unwrap()
}
