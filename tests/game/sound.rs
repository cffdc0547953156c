//! The sound, measured: pitch, side, Doppler, peak and clicks.

use bevy::{
    audio::{AudioPlugin, Decodable},
    prelude::*,
};
use rearview::{
    audio::{SAMPLE_RATE, Speaker, Volumes, captions},
    level::{Role, VehicleId},
    replay::Run,
    sim::{AiState, Event, EventData, EventKind, Ignition, Snapshot, VehicleState},
    tools::wav::write_wav,
    units::Tick,
};
use serde_json::json;

use crate::test_level::{FIRST_PURSUER, PLAYER};
use crate::{
    cli_fixture::CliFixture,
    test_level::{self, PURSUER},
    track::{RATE, Track},
};

const PARKED: &str = "[[input]]\nat = 0\nengine = false\nlights = false\n";

#[track_caller]
fn assert_near(measured: f32, wanted: f32, share: f32) {
    assert!((measured / wanted - 1.0).abs() < share, "{measured}, not {wanted}");
}

#[test]
fn the_engines_pitch_is_two_firings_a_turn_and_load_makes_it_louder() {
    let inputs = "input = [{ at = 0, handbrake = true }, { at = 2, throttle = 0.4 }, \
        { at = 4, throttle = 1, handbrake = false }]";
    let run = test_level::run("", 12.0, inputs);
    let track = Track::of(&run);
    assert_eq!(track.0[0].len(), 12 * SAMPLE_RATE as usize);
    let rpm = |seconds| run.at(Tick::nearest(seconds)).player().rpm;
    let steady = (20..46).map(|it| it as f32 / 4.0).filter(|it| {
        let [before, after] = [rpm(it - 0.3), rpm(it + 0.2)];
        after > 3000.0 && after > before && after < before * 1.12
    });
    let moments: Vec<_> = [1.5, 3.5].into_iter().chain(steady.step_by(4)).collect();
    assert!(moments.len() >= 4, "{moments:?}");
    for at in moments {
        let wanted = rpm(at) / 30.0;
        assert_near(track.pitch([at - 0.15, at + 0.15], wanted), wanted, 0.025);
    }
    let [coasting, pulling] = [0.0, 1.0].map(|throttle| {
        let load = |it: &mut Snapshot| {
            (it.vehicles[PLAYER].rpm, it.vehicles[PLAYER].throttle) = (3000.0, throttle)
        };
        Track::held(&run, Volumes::default(), load).loudness([1.0, 2.0])[0]
    });
    assert!(pulling > 1.4 * coasting, "{pulling} {coasting}");
}

/// The player is parked, and at 4 s a pursuer passes this far to the east, going north at 30 m/s
/// and 3000 rpm. The recording's snapshots say so, and a run that parts is played from those.
fn drive_by(east: i32) -> Run {
    let parked = test_level::run(&format!("{PURSUER}start = 'sleep'\n"), 8.0, PARKED).record().0;
    let text = (15..=480).step_by(15).fold(parked, |text, tick| {
        let south = 30_000 - 50 * (tick as i32 - 240);
        let car =
            json!([east * 100, 0, south, 0, 0, 0, 10_000, 0, 0, -300, 0, 0, 300, 9, 0, 3, 0, 0]);
        test_level::edited(&text, tick, |line| line["frame"]["cars"][1] = car.clone())
    });
    Run::open(&CliFixture::new().write("by.replay", text), None).unwrap()
}

#[test]
fn a_passing_pursuer_is_heard_on_its_side_and_falls_in_pitch() {
    for (east, side) in [(-20, 0), (20, 1)] {
        let track = Track::of(&drive_by(east));
        let heard = track.loudness([3.5, 4.5]);
        assert!(heard[side] > 3.0 * heard[1 - side], "{east}: {heard:?}");
        assert!(heard[side] > 2.0 * track.loudness([7.0, 7.5])[side]);
        // Three seconds either side it is 90 m up the road; a V8 fires four times a turn.
        let closing = 30.0 * 90.0 / f32::hypot(90.0, 20.0);
        assert_near(track.pitch([0.8, 1.2], 200.0), 200.0 * 343.0 / (343.0 - closing), 0.005);
        assert_near(track.pitch([6.8, 7.2], 200.0), 200.0 * 343.0 / (343.0 + closing), 0.005);
    }
}

#[test]
fn a_horn_is_shifted_by_speed_fades_with_distance_and_is_captioned() {
    let run = test_level::run(PURSUER, 1.0, "");
    let sounding = |behind: f32, speed: f32| {
        move |it: &mut Snapshot| {
            it.vehicles[FIRST_PURSUER].position =
                it.vehicles[PLAYER].position + vec3(-behind, 0.0, behind);
            it.vehicles[FIRST_PURSUER].velocity = vec3(1.0, 0.0, -1.0).normalize() * speed;
            it.vehicles[FIRST_PURSUER].horn = true;
        }
    };
    let effects = Volumes { engine: 0.0, drone: 0.0, ..Volumes::default() };
    let [still, coming, far] = [(10.0, 0.0), (10.0, 34.3), (100.0, 0.0)]
        .map(|(behind, speed)| Track::held(&run, effects, sounding(behind, speed)));
    let (span, pitch) = ([1.0, 1.5], still.pitch([1.0, 1.5], 250.0));
    assert_near(coming.pitch(span, 250.0) / pitch, 1.0 / 0.9, 0.005);
    assert!(far.loudness(span)[0] < still.loudness(span)[0] / 3.0);

    let mut snapshot = run.at(Tick(0));
    sounding(10.0, 0.0)(&mut snapshot);
    assert_eq!(captions(run.level(), &snapshot), ["horn, behind left"]);
    snapshot.vehicles[PLAYER].rotation = rearview::units::Heading(135.0).rotation();
    (snapshot.vehicles[FIRST_PURSUER].horn, snapshot.vehicles[PLAYER].ignition) =
        (false, Ignition::Cranking);
    assert_eq!(captions(run.level(), &snapshot), ["engine close, right", "starter turning"]);
    snapshot.vehicles[FIRST_PURSUER].position.z += 500.0;
    assert_eq!(captions(run.level(), &snapshot), ["starter turning"]);
}

#[test]
fn each_thing_that_should_sound_does() {
    let run = test_level::run("", 1.0, "");
    let band = |range, change: fn(&mut Snapshot)| {
        let track = Track::held(&run, Volumes::default(), |it| {
            it.vehicles[PLAYER].rpm = 0.0;
            change(it);
        });
        track.band([1.0, 1.25], range)
    };
    let sounds: [(&str, _, fn(&mut Snapshot)); 6] = [
        ("starter", [270, 310], |it| it.vehicles[PLAYER].ignition = Ignition::Cranking),
        ("horn", [400, 540], |it| it.vehicles[PLAYER].horn = true),
        ("squeal", [850, 950], |it| it.vehicles[PLAYER].skid = 1.0),
        ("tyres", [100, 200], |it| it.vehicles[PLAYER].velocity.z = -30.0),
        ("wind", [600, 900], |it| it.vehicles[PLAYER].velocity.z = -30.0),
        ("rain", [2000, 2400], |it| it.weather.rain = 1.0),
    ];
    for (name, range, change) in sounds {
        let (with, without) = (band(range, change), band(range, |_| ()));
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
        let surface = run.level().surfaces.iter().position(|it| it.name == name).unwrap();
        Track::held(&run, Volumes::default(), |it| {
            it.vehicles[PLAYER].surface.0 = surface as u8;
            (it.vehicles[PLAYER].velocity.z, it.vehicles[PLAYER].skid) = (-15.0, 1.0);
        })
    });
    let ratio = |range| gravel.band([1.0, 1.5], range) / asphalt.band([1.0, 1.5], range);
    assert!(ratio([1900, 2200]) > 2.5 && ratio([870, 895]) < 0.5);
}

#[test]
fn the_wipers_rub_twice_in_each_sweep() {
    let track = Track::of(&test_level::run("[weather]\nrain = 0.1\n", 7.0, PARKED));
    let rub = |at: f32| track.band([at - 0.1, at + 0.1], [480, 800]);
    for turn in [1.6, 2.4, 3.2, 4.0, 4.8, 5.6] {
        assert!(rub(turn + 0.4) > 1.8 * rub(turn), "{turn}: {} {}", rub(turn + 0.4), rub(turn));
    }
}

#[test]
fn the_drone_follows_the_danger_and_each_volume_has_its_own_sounds() {
    let run = test_level::run(PURSUER, 1.0, "");
    let loudness = |volumes, ai_state, behind: f32| {
        let track = Track::held(&run, volumes, |it| {
            (it.vehicles[FIRST_PURSUER].ai_state, it.vehicles[FIRST_PURSUER].position.z) =
                (ai_state, it.vehicles[PLAYER].position.z + behind);
        });
        track.loudness([2.0, 4.0])[0]
    };
    let drone = Volumes { engine: 0.0, effects: 0.0, ..Volumes::default() };
    assert_eq!(loudness(drone, AiState::Idle, 10.0), 0.0);
    let [lost, far, near] =
        [(AiState::Searching, 150.0), (AiState::Chasing, 150.0), (AiState::Chasing, 10.0)]
            .map(|(ai_state, behind)| loudness(drone, ai_state, behind));
    assert!(0.0 < lost && lost < far / 2.0 && far < near / 2.0, "{lost} {far} {near}");
    assert_eq!(loudness(Volumes { drone: f32::NAN, ..drone }, AiState::Chasing, 10.0), 0.0);
    assert_near(
        loudness(Volumes { master: 0.5, ..drone }, AiState::Chasing, 10.0),
        near / 2.0,
        0.01,
    );
}

#[test]
fn switches_and_a_crash_neither_click_nor_clip() {
    let inputs = "input = [{ at = 0.5, horn = true }, { at = 0.6, horn = false }, \
        { at = 1, engine = false }, { at = 2, engine = true }, { at = 3.5, throttle = 1 }]";
    let run = test_level::run("[[prop]]\nkind = 'house'\nat = [0, -250]\n", 14.0, inputs);
    let (mut track, mut playback) = (Track::of(&run), run.play());
    while !playback.events().iter().any(|it| it.kind() == EventKind::Hit) {
        assert!(playback.advance(), "it never crashed");
    }
    let hit = playback.snapshot().tick.seconds();
    assert!(track.loudness([hit, hit + 0.1])[0] > 2.0 * track.loudness([hit - 0.2, hit])[0]);
    assert!(track.peak() < 0.9 && track.click() < 0.02, "{} {}", track.peak(), track.click());
    track.0[0][1000..].iter_mut().for_each(|it| *it += 0.025);
    assert!(track.click() > 0.02, "a click would not be noticed");
}

#[test]
fn everything_at_once_does_not_clip_and_a_pause_fades_to_silence() {
    let run = test_level::run(PURSUER, 1.0, "");
    let (mut snapshot, mut speaker) = (run.at(Tick(0)), Speaker::default());
    let mut stream = speaker.decoder();
    let mut seconds =
        |seconds: f32| -> Vec<_> { stream.by_ref().take((seconds * RATE) as usize * 2).collect() };
    (snapshot.vehicles[PLAYER].horn, snapshot.vehicles[PLAYER].throttle) = (true, 1.0);
    let mut samples = Vec::new();
    for _ in 0..2 {
        speaker.hear(run.level(), &snapshot, &[], Volumes::default());
        samples.extend(seconds(0.3));
        speaker.hush();
        samples.extend(seconds(1.0));
    }
    let paused = Track::new(samples.into_iter());
    assert!(paused.loudness([1.5, 1.6])[0] > 0.1 && paused.loudness([2.2, 2.5]) == [0.0; 2]);
    assert!(paused.click() < 0.002, "{}", paused.click());

    (snapshot.vehicles[PLAYER].skid, snapshot.vehicles[PLAYER].rpm, snapshot.weather.rain) =
        (1.0, 20_000.0, 1.0);
    let player = *snapshot.player();
    for id in (0..64).map(VehicleId::of_pursuer) {
        snapshot.vehicles.insert(VehicleState { id, role: Role::Pursuer, ..player });
    }
    let kinds =
        [EventData::Hit { speed_change: u16::MAX }, EventData::MirrorBroken { mirror: 999 }];
    let events = kinds.map(|data| Event { tick: Tick(0), data }).repeat(500);
    speaker.hear(run.level(), &snapshot, &events, Volumes { master: 9.0, ..Volumes::default() });
    let din = seconds(4.0);
    assert!(din.iter().all(|it| it.abs() < 0.95) && din.iter().any(|it| it.abs() > 0.7));
    assert_eq!(din.last(), Some(&0.0), "a game that has stopped calling is not held on one note");
}

#[test]
fn a_track_covers_just_the_part_asked_for() {
    let (cli, run) = (CliFixture::new(), test_level::run("", 3.0, ""));
    let (path, mut told) = (cli.path("a.wav"), Vec::new());
    write_wav(&run, Tick(60), Tick(90), &crate::track::wav_output(&path), |tick| told.push(tick.0))
        .unwrap();
    assert_eq!(told, (60..90).collect::<Vec<_>>());
    let error =
        write_wav(&run, Tick(600), Tick(700), &crate::track::wav_output(&path), drop).unwrap_err();
    assert!(error.to_string().contains("ends at 3.00 s"), "{error}");
    assert_eq!(hound::WavReader::open(&path).unwrap().duration(), SAMPLE_RATE / 2);
}

#[test]
fn a_chase_peaks_below_full_scale_and_never_clicks() {
    let text = "format = 1\nlevel = 'chase'\nseconds = 60\ndriver = 'bot'\n";
    let run = Run::open(&CliFixture::new().write("a.scenario.toml", text), None).unwrap();
    let track = Track::of(&run);
    assert!(
        (0.3..0.9).contains(&track.peak()) && track.click() < 0.05,
        "{} {}",
        track.peak(),
        track.click()
    );
}

#[test]
fn the_plugin_plays_one_stream_whether_or_not_there_is_a_device() {
    let (mut app, run) = (App::new(), test_level::run(PURSUER, 1.0, ""));
    app.add_plugins((MinimalPlugins, AssetPlugin::default(), AudioPlugin::default()));
    app.add_plugins(rearview::audio::plugin);
    let (snapshot, muted) = (run.at(Tick(1)), Volumes { master: 0.0, ..Volumes::default() });
    let hit = Event { tick: Tick(1), data: EventData::Hit { speed_change: 9 } };
    for _ in 0..100 {
        app.world_mut().resource_mut::<Speaker>().hear(run.level(), &snapshot, &[hit], muted);
        app.update();
    }
    let mut players = app.world_mut().query::<&AudioPlayer<Speaker>>();
    assert_eq!(players.iter(app.world()).count(), 1);
}
