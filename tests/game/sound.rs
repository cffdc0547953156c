//! The game's sound, checked by measuring its samples: pitch, panning, Doppler shift, peaks and
//! clicks. The measurements are in `audio_track.rs`.

use bevy::prelude::*;
use rearview::{
    audio::{SAMPLE_RATE, Speaker, Volumes, captions},
    level::{Role, VehicleId},
    replay::Run,
    sim::{AiState, Event, EventData, EventKind, HuntPhase, Ignition, Snapshot, VehicleState},
    tools::wav::write_wav,
    units::Tick,
};
use serde_json::json;

use crate::{
    audio_track::{AudioTrack, SAMPLE_RATE_HZ, wav_output},
    cli_fixture::CliFixture,
    test_level::{self, FIRST_PURSUER, PLAYER, PURSUER},
};

/// Scenario inputs that switch the player's engine and lights off.
const PARKED: &str = "[[input]]\nat = 0\nengine = false\nlights = false\n";

/// `tolerance` is a fraction of `expected`.
#[track_caller]
fn assert_near(measured: f32, expected: f32, tolerance: f32) {
    assert!((measured / expected - 1.0).abs() < tolerance, "{measured}, not {expected}");
}

#[test]
fn the_engine_fires_twice_per_revolution_and_is_louder_under_load() {
    let inputs = "input = [{ at = 0, handbrake = true }, { at = 2, throttle = 0.4 }, \
        { at = 4, throttle = 1, handbrake = false }]";
    let run = test_level::run("", 12.0, inputs);
    let track = AudioTrack::of_run(&run);
    assert_eq!(track.0[0].len(), 12 * SAMPLE_RATE as usize);
    let rpm = |seconds| run.at(Tick::nearest(seconds)).player().rpm;
    // Times at which the engine is fast and speeding up gently, so not changing gear.
    let steady = (20..46).map(|quarter| quarter as f32 / 4.0).filter(|time| {
        let before = rpm(time - 0.3);
        let after = rpm(time + 0.2);
        after > 3000.0 && after > before && after < before * 1.12
    });
    let moments: Vec<_> = [1.5, 3.5].into_iter().chain(steady.step_by(4)).collect();
    assert!(moments.len() >= 4, "{moments:?}");
    for at in moments {
        // Two firings for each revolution, in hertz.
        let expected = rpm(at) / 30.0;
        assert_near(track.pitch([at - 0.15, at + 0.15], expected), expected, 0.025);
    }
    let [coasting, pulling] = [0.0, 1.0].map(|throttle| {
        let load = |snapshot: &mut Snapshot| {
            snapshot.vehicles[PLAYER].rpm = 3000.0;
            snapshot.vehicles[PLAYER].throttle = throttle;
        };
        AudioTrack::of_snapshot(&run, Volumes::default(), load).loudness([1.0, 2.0])[0]
    });
    assert!(pulling > 1.4 * coasting, "{pulling} {coasting}");
}

/// A run in which the player is parked, and at 4 s a pursuer passes `east` metres to the east,
/// going north at 30 m/s and 3000 rpm.
///
/// It is made by editing the keyframes of a recording. The simulation then diverges from the
/// recording, so the run is played from those keyframes.
fn drive_by(east: i32) -> Run {
    let parked = test_level::run(&format!("{PURSUER}start = 'sleep'\n"), 8.0, PARKED).record().0;
    let text = (15..=480).step_by(15).fold(parked, |text, tick| {
        // A car as a keyframe packs it: see `src/replay/frame.rs`. Positions are in centimetres.
        let south = 30_000 - 50 * (tick as i32 - 240);
        let car =
            json!([east * 100, 0, south, 0, 0, 0, 10_000, 0, 0, -300, 0, 0, 300, 9, 0, 3, 0, 0]);
        test_level::with_edited_line(&text, tick, |line| line["frame"]["cars"][1] = car.clone())
    });
    Run::open(&CliFixture::new().write("by.replay", text), None).unwrap()
}

#[test]
fn a_passing_pursuer_is_heard_on_its_side_and_falls_in_pitch() {
    for (east, channel) in [(-20, 0), (20, 1)] {
        let track = AudioTrack::of_run(&drive_by(east));
        let loudness = track.loudness([3.5, 4.5]);
        assert!(loudness[channel] > 3.0 * loudness[1 - channel], "{east}: {loudness:?}");
        assert!(loudness[channel] > 2.0 * track.loudness([7.0, 7.5])[channel]);
        // Three seconds before and after passing, it is 90 m along the road. Its V8 fires four
        // times a revolution, which makes 200 Hz, and sound travels at 343 m/s.
        let closing_speed = 30.0 * 90.0 / f32::hypot(90.0, 20.0);
        assert_near(track.pitch([0.8, 1.2], 200.0), 200.0 * 343.0 / (343.0 - closing_speed), 0.005);
        assert_near(track.pitch([6.8, 7.2], 200.0), 200.0 * 343.0 / (343.0 + closing_speed), 0.005);
    }
}

#[test]
fn a_horn_is_doppler_shifted_fades_with_distance_and_is_captioned() {
    let run = test_level::run(PURSUER, 1.0, "");
    let horn_from = |behind: f32, speed: f32| {
        move |snapshot: &mut Snapshot| {
            snapshot.vehicles[FIRST_PURSUER].position =
                snapshot.vehicles[PLAYER].position + vec3(-behind, 0.0, behind);
            snapshot.vehicles[FIRST_PURSUER].velocity = vec3(1.0, 0.0, -1.0).normalize() * speed;
            snapshot.vehicles[FIRST_PURSUER].horn = true;
        }
    };
    let effects_only = Volumes { engine: 0.0, drone: 0.0, ..Volumes::default() };
    let [still, approaching, far] =
        [(10.0, 0.0), (10.0, 34.3), (100.0, 0.0)].map(|(behind, speed)| {
            AudioTrack::of_snapshot(&run, effects_only, horn_from(behind, speed))
        });
    let span = [1.0, 1.5];
    let pitch = still.pitch(span, 250.0);
    // It approaches at a tenth of the speed of sound.
    assert_near(approaching.pitch(span, 250.0) / pitch, 1.0 / 0.9, 0.005);
    assert!(far.loudness(span)[0] < still.loudness(span)[0] / 3.0);

    let mut snapshot = run.at(Tick(0));
    horn_from(10.0, 0.0)(&mut snapshot);
    assert_eq!(captions(run.level(), &snapshot), ["horn, behind left"]);
    snapshot.vehicles[PLAYER].rotation = rearview::units::Heading(135.0).rotation();
    snapshot.vehicles[FIRST_PURSUER].horn = false;
    snapshot.vehicles[PLAYER].ignition = Ignition::Cranking;
    assert_eq!(captions(run.level(), &snapshot), ["engine close, right", "starter turning"]);
    snapshot.vehicles[FIRST_PURSUER].position.z += 500.0;
    assert_eq!(captions(run.level(), &snapshot), ["starter turning"]);
}

#[test]
fn each_sound_effect_is_heard_in_its_frequency_band() {
    let run = test_level::run("", 1.0, "");
    let band = |range, change: fn(&mut Snapshot)| {
        let track = AudioTrack::of_snapshot(&run, Volumes::default(), |snapshot| {
            snapshot.vehicles[PLAYER].rpm = 0.0;
            change(snapshot);
        });
        track.band_amplitude([1.0, 1.25], range)
    };
    let sounds: [(&str, _, fn(&mut Snapshot)); 6] = [
        ("starter", [270, 310], |snapshot| snapshot.vehicles[PLAYER].ignition = Ignition::Cranking),
        ("horn", [400, 540], |snapshot| snapshot.vehicles[PLAYER].horn = true),
        ("squeal", [850, 950], |snapshot| snapshot.vehicles[PLAYER].skid = 1.0),
        ("tyres", [100, 200], |snapshot| snapshot.vehicles[PLAYER].velocity.z = -30.0),
        ("wind", [600, 900], |snapshot| snapshot.vehicles[PLAYER].velocity.z = -30.0),
        ("rain", [2000, 2400], |snapshot| snapshot.weather.rain = 1.0),
    ];
    for (name, range, change) in sounds {
        let with = band(range, change);
        let without = band(range, |_| ());
        assert!(with > 4.0 * without, "{name}: {with} against {without}");
    }
}

#[test]
fn gravel_crunches_and_does_not_squeal() {
    let cli = CliFixture::new();
    let scenario = cli.scenario("a", "", 1.0, "");
    cli.write("a.toml", test_level::TEST_LEVEL.replace("asphalt", "gravel"));
    let run = Run::open(&scenario, None).unwrap();
    let [asphalt, gravel] = ["asphalt", "gravel"].map(|name| {
        let surface = run.level().surfaces.iter().position(|surface| surface.name == name).unwrap();
        AudioTrack::of_snapshot(&run, Volumes::default(), |snapshot| {
            snapshot.vehicles[PLAYER].surface.0 = surface as u8;
            snapshot.vehicles[PLAYER].velocity.z = -15.0;
            snapshot.vehicles[PLAYER].skid = 1.0;
        })
    });
    let ratio = |range| {
        gravel.band_amplitude([1.0, 1.5], range) / asphalt.band_amplitude([1.0, 1.5], range)
    };
    assert!(ratio([1900, 2200]) > 2.5 && ratio([870, 895]) < 0.5);
}

#[test]
fn the_wipers_rub_twice_in_each_sweep() {
    let track = AudioTrack::of_run(&test_level::run("[weather]\nrain = 0.1\n", 7.0, PARKED));
    let rub = |at: f32| track.band_amplitude([at - 0.1, at + 0.1], [480, 800]);
    // The wipers are quiet as they turn round, and rub loudest halfway between turns.
    for turn in [1.6, 2.4, 3.2, 4.0, 4.8, 5.6] {
        assert!(rub(turn + 0.4) > 1.8 * rub(turn), "{turn}: {} {}", rub(turn + 0.4), rub(turn));
    }
}

#[test]
fn the_drone_grows_with_the_danger_and_obeys_the_volume_settings() {
    let run = test_level::run(PURSUER, 1.0, "");
    let loudness = |volumes, ai_state, behind: f32| {
        let track = AudioTrack::of_snapshot(&run, volumes, |snapshot| {
            snapshot.hunt = HuntPhase::Stalking;
            snapshot.vehicles[FIRST_PURSUER].ai_state = ai_state;
            snapshot.vehicles[FIRST_PURSUER].position.z =
                snapshot.vehicles[PLAYER].position.z + behind;
        });
        track.loudness([2.0, 4.0])[0]
    };
    let drone_only = Volumes { engine: 0.0, effects: 0.0, ..Volumes::default() };
    assert_eq!(loudness(drone_only, AiState::Idle, 10.0), 0.0);
    let [searching, far, near] =
        [(AiState::Searching, 150.0), (AiState::Chasing, 150.0), (AiState::Chasing, 10.0)]
            .map(|(ai_state, behind)| loudness(drone_only, ai_state, behind));
    assert!(
        0.0 < searching && searching < far / 2.0 && far < near / 2.0,
        "{searching} {far} {near}"
    );
    assert_eq!(loudness(Volumes { drone: f32::NAN, ..drone_only }, AiState::Chasing, 10.0), 0.0);
    assert_near(
        loudness(Volumes { master: 0.5, ..drone_only }, AiState::Chasing, 10.0),
        near / 2.0,
        0.01,
    );
}

#[test]
fn switches_and_a_crash_neither_click_nor_clip() {
    let inputs = "input = [{ at = 0.5, horn = true }, { at = 0.6, horn = false }, \
        { at = 1, engine = false }, { at = 2, engine = true }, { at = 3.5, throttle = 1 }]";
    let run = test_level::run("[[prop]]\nkind = 'house'\nat = [0, -250]\n", 14.0, inputs);
    let mut track = AudioTrack::of_run(&run);
    let mut playback = run.play();
    while !playback.events().iter().any(|it| it.kind() == EventKind::Hit) {
        assert!(playback.advance(), "it never crashed");
    }
    let hit = playback.snapshot().tick.seconds();
    assert!(track.loudness([hit, hit + 0.1])[0] > 2.0 * track.loudness([hit - 0.2, hit])[0]);
    assert!(
        track.peak() < 0.9 && track.largest_click() < 0.02,
        "{} {}",
        track.peak(),
        track.largest_click()
    );
    // Add a small jump, to show that the measurement would find one.
    for sample in &mut track.0[0][1000..] {
        *sample += 0.025;
    }
    assert!(track.largest_click() > 0.02, "a click would not be noticed");
}

#[test]
fn everything_at_once_does_not_clip_and_a_pause_fades_to_silence() {
    let run = test_level::run(PURSUER, 1.0, "");
    let mut snapshot = run.at(Tick(0));
    let mut speaker = Speaker::default();
    let mut stream = speaker.stream();
    let mut play = |seconds: f32| -> Vec<_> {
        stream.by_ref().take((seconds * SAMPLE_RATE_HZ) as usize * 2).collect()
    };
    snapshot.vehicles[PLAYER].horn = true;
    snapshot.vehicles[PLAYER].throttle = 1.0;
    let mut samples = Vec::new();
    for _ in 0..2 {
        speaker.update(run.level(), &snapshot, &[], Volumes::default());
        samples.extend(play(0.3));
        speaker.fade_out();
        samples.extend(play(1.0));
    }
    let paused = AudioTrack::from_interleaved(samples.into_iter());
    assert!(paused.loudness([1.5, 1.6])[0] > 0.1 && paused.loudness([2.2, 2.5]) == [0.0; 2]);
    assert!(paused.largest_click() < 0.002, "{}", paused.largest_click());

    // Now every sound at once, far louder than a real run could make it.
    snapshot.vehicles[PLAYER].skid = 1.0;
    snapshot.vehicles[PLAYER].rpm = 20_000.0;
    snapshot.weather.rain = 1.0;
    let player = *snapshot.player();
    for id in (0..64).map(VehicleId::of_pursuer) {
        snapshot.vehicles.insert(VehicleState { id, role: Role::Pursuer, ..player });
    }
    let kinds =
        [EventData::Hit { speed_change: u16::MAX }, EventData::MirrorBroken { mirror: 999 }];
    let events = kinds.map(|data| Event { tick: Tick(0), data }).repeat(500);
    speaker.update(run.level(), &snapshot, &events, Volumes { master: 9.0, ..Volumes::default() });
    let loudest = play(4.0);
    assert!(loudest.iter().all(|it| it.abs() < 0.95) && loudest.iter().any(|it| it.abs() > 0.7));
    assert_eq!(
        loudest.last(),
        Some(&0.0),
        "the sound must fade out when the game stops updating it"
    );
}

#[test]
fn a_wav_file_covers_only_the_requested_ticks() {
    let cli = CliFixture::new();
    let run = test_level::run("", 3.0, "");
    let path = cli.path("a.wav");
    let mut reported_ticks = Vec::new();
    write_wav(&run, Tick(60), Tick(90), &wav_output(&path), |tick| reported_ticks.push(tick.0))
        .unwrap();
    assert_eq!(reported_ticks, (60..90).collect::<Vec<_>>());
    let error = write_wav(&run, Tick(600), Tick(700), &wav_output(&path), drop).unwrap_err();
    assert!(error.to_string().contains("ends at 3.00 s"), "{error}");
    assert_eq!(hound::WavReader::open(&path).unwrap().duration(), SAMPLE_RATE / 2);
}

#[test]
fn a_chase_peaks_below_full_scale_and_never_clicks() {
    let text = "format = 1\nlevel = 'chase'\nseconds = 60\ndriver = 'bot'\n";
    let run = Run::open(&CliFixture::new().write("a.scenario.toml", text), None).unwrap();
    let track = AudioTrack::of_run(&run);
    assert!(
        (0.3..0.9).contains(&track.peak()) && track.largest_click() < 0.05,
        "{} {}",
        track.peak(),
        track.largest_click()
    );
}

#[test]
fn a_device_that_appears_late_does_not_play_the_bangs_that_it_missed() {
    let run = test_level::run("", 1.0, "");
    let snapshot = run.at(Tick(1));
    let first_samples = |earlier_events: &[Event]| {
        let mut speaker = Speaker::default();
        speaker.update(run.level(), &snapshot, earlier_events, Volumes::default());
        speaker.stream().take(SAMPLE_RATE as usize / 4).collect::<Vec<_>>()
    };
    let hit = Event { tick: Tick(1), data: EventData::Hit { speed_change: 9 } };
    assert!(first_samples(&[]).iter().any(|sample| *sample != 0.0));
    assert!(first_samples(&[hit]) == first_samples(&[]));
}
