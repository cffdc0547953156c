//! The recording format: recordings repeat exactly, stay small and survive truncation, and damage
//! or divergence is reported clearly.

use proptest::{
    prelude::*,
    sample::Index,
    test_runner::{Config, RngSeed},
};
use rearview::{
    replay::{ProcessorFamily, Recorder, Recording, Run},
    sim::{Controls, Difficulty, Outcome, Sim},
    units::Tick,
};
use serde_json::{Value, json};

use crate::{
    cli_fixture::{CliFixture, project_path},
    test_level::{
        self, PURSUER, SWERVE, sample_recording, with_edited_line, with_one_control_changed,
    },
};

fn parse(text: &str) -> Recording {
    Recording::parse("it.replay", text.as_bytes()).map_err(|it| it.to_string()).unwrap()
}

/// The error message for a recording that must fail to parse.
fn parse_error(text: &str) -> String {
    Recording::parse("it.replay", text.as_bytes()).err().expect("it opened").to_string()
}

/// Steps a new simulation of the run's level with these controls. Returns the recording's text and
/// the simulation.
fn record_controls(run: &Run, controls: impl IntoIterator<Item = Controls>) -> (String, Sim) {
    let mut sim = Sim::new(run.prepared.clone(), Difficulty::Normal);
    let (mut recorder, mut text) = Recorder::start(&sim);
    for controls in controls {
        sim.step(controls);
        text.extend(recorder.record_tick(&sim, controls));
    }
    (text + &recorder.finish(&sim), sim)
}

#[test]
fn the_same_controls_give_the_same_hashes_after_a_restart_and_in_another_process() {
    let cli = CliFixture::new();
    let text = "format = 1\nlevel = \"chase\"\nseconds = 20\ndriver = \"bot\"\n";
    let run = Run::open(&cli.write("chase.scenario.toml", text), None).unwrap();
    let first = run.record().0;
    assert!(first.matches("\"hash\"").count() > 40);
    assert!(first == run.record().0, "a restart differs");
    cli.ok(&["record", "chase.scenario.toml", "--out", "chase.replay"]);
    assert!(first == cli.read("chase.replay"), "another process differs");
    cli.ok(&["test", "chase.replay"]);
    assert!(
        cli.ok(&["trace", "chase.replay"]).stdout
            == cli.ok(&["trace", "chase.scenario.toml"]).stdout
    );
}

#[test]
fn a_recording_verifies_after_its_level_file_is_deleted() {
    let cli = CliFixture::new();
    cli.scenario("a", PURSUER, 2.0, SWERVE);
    cli.ok(&["record", "a.scenario.toml", "--out", "a.replay"]);
    std::fs::remove_file(cli.path("a.toml")).unwrap();
    cli.ok(&["test", "a.replay"]);
}

#[test]
fn a_divergence_is_blamed_on_the_processor_only_if_that_rounds_differently() {
    let cli = CliFixture::new();
    let diverging = with_one_control_changed(&sample_recording());
    let own = format!("\"processor\":{}", json!(ProcessorFamily::CURRENT));
    assert!(diverging.contains(&own));
    let on_arm = cfg!(target_arch = "aarch64");
    for (family, is_cause) in
        [("x86-64", on_arm), ("wasm", on_arm), ("arm64", !on_arm), ("z80", true)]
    {
        cli.write("a.replay", diverging.replace(&own, &format!("\"processor\":\"{family}\"")));
        let report = cli.fails(&["test", "a.replay"]);
        assert_eq!(report.contains("the cause is the processor family"), is_cause, "{report}");
        assert_eq!(report.contains("--bless"), !is_cause, "{report}");
    }
}

#[test]
fn one_changed_control_is_caught_at_the_next_keyframe() {
    let divergence = parse(&with_one_control_changed(&sample_recording())).verify().unwrap_err();
    assert_eq!((divergence.agreed, divergence.tick, divergence.line), (Tick(120), Tick(135), 10));
    assert!(divergence.to_string().contains("at 2.25 s (tick 135), having agreed at 2.00 s"));
    assert!(divergence.to_string().contains("the simulation version is the same"));
}

#[test]
fn a_changed_surface_grip_is_caught_when_the_tyres_first_reach_that_surface() {
    let cli = CliFixture::new();
    let ice = "format = 1\ngrip = 0.25\nwet_grip = 0.2\ndrag = 0.01\ncolor = \"#ffffff\"\n";
    cli.write("surfaces/ice.toml", ice);
    cli.scenario("a", "", 12.0, "[[input]]\nat = 0\nthrottle = 1\n");
    let roads = "[[0, -420], [0, -260]] }, { points = [[0, -260], [0, 420]], surface = \"ice\"";
    cli.write("a.toml", test_level::TEST_LEVEL.replace("[[0, -420], [0, 420]], width = 8", roads));
    let run = Run::open(&cli.path("a.scenario.toml"), None).unwrap();
    let text = run.record().0;
    assert_eq!(text.matches("grip = 0.25").count(), 1);
    let divergence = parse(&text.replace("grip = 0.25", "grip = 0.26")).verify().unwrap_err();
    // The ice begins at -260; the front wheels and the road's rounded end bring contact sooner.
    let north = |tick| run.at(tick).player().place().y;
    assert!(north(divergence.agreed) < -258.0 && north(divergence.tick) > -268.0, "{divergence}");
}

#[test]
fn a_divergence_names_the_car_that_moved_and_how_far() {
    let moved = sample_recording().replace("at = [0, -380]", "at = [0, -383]");
    let divergence = parse(&moved).verify().unwrap_err();
    assert_eq!((divergence.tick, divergence.car), (Tick(15), test_level::FIRST_PURSUER));
    assert!((divergence.metres - 3.0).abs() < 0.05, "{divergence}");
    assert!(divergence.to_string().contains("pursuer 1 is"), "{divergence}");
}

#[test]
fn a_recording_truncated_anywhere_after_its_header_opens_up_to_the_cut() {
    let text = test_level::run("", 0.6, SWERVE).record().0;
    let header_end = text.find('\n').unwrap();
    for cut in header_end..text.len() - 1 {
        let whole_lines = text[header_end + 1..=cut.max(header_end)].matches('\n').count() as u32;
        let recording = parse(&text[..cut]);
        assert_eq!(
            (recording.end(), recording.is_truncated),
            (Tick(15 * whole_lines), true),
            "{cut}"
        );
    }
    assert!(!parse(&text).is_truncated);
    assert!(parse_error(&text[..header_end / 2]).contains("cut short inside its header"));

    let cli = CliFixture::new();
    cli.write("cut.replay", &text[..text.len() - 20]);
    assert!(cli.ok(&["test", "cut.replay"]).stdout.contains("cut short at 0.50 s"));
    let trace = cli.ok(&["trace", "cut.replay"]);
    assert!(trace.stderr.contains("cut short at 0.50 s") && trace.stdout.lines().count() == 32);
}

#[test]
fn damage_in_the_middle_is_an_error_that_names_the_line() {
    let text = sample_recording();
    let sixth_line = text.split_inclusive('\n').nth(5).unwrap();
    for damaged in [
        text.replace(sixth_line, ""),
        text.replace(sixth_line, &sixth_line[..40]),
        text.replace(sixth_line, &format!("{}\n", &sixth_line[..40])),
        text.replace(sixth_line, "\0\0\0\0\n"),
        with_edited_line(&text, 75, |line| line["frame"]["cars"] = json!([])),
        with_edited_line(&text, 75, |line| {
            line["events"] = json!([{"tick": 9, "kind": "hit", "detail": 1}])
        }),
    ] {
        let message = parse_error(&damaged);
        assert!(message.contains("it.replay:6:1: the recording is damaged here"), "{message}");
    }
}

#[test]
fn damage_that_still_parses_is_not_blamed_on_the_physics() {
    let text = sample_recording();
    let edits: [fn(&mut Value); 3] = [
        |line| line["hash"] = json!("0123456789abcdef"),
        |line| line["frame"]["cars"][0][0] = json!(777),
        |line| line["events"] = json!([{"tick": 70, "kind": "hit", "detail": 9}]),
    ];
    for edit in edits {
        let divergence = parse(&with_edited_line(&text, 75, edit)).verify().unwrap_err();
        assert!(divergence.line == 6 && divergence.to_string().contains("damaged"), "{divergence}");
    }
}

#[test]
fn a_newer_format_is_an_error_that_says_so() {
    let message =
        parse_error(&sample_recording().replacen("{\"format\":1,", "{\"format\":2,\"more\":0,", 1));
    assert!(
        message.contains("format 2 is newer") && message.contains("update Rearview"),
        "{message}"
    );
}

#[test]
fn a_recording_with_a_byte_order_mark_and_crlf_still_verifies() {
    let recording = parse(&format!("\u{feff}{}\r\n", sample_recording().replace('\n', "\r\n")));
    assert_eq!((recording.verify(), recording.is_truncated), (Ok(()), false));
}

#[test]
fn the_released_recording_of_format_1_opens_in_full() {
    let recording =
        Recording::open(project_path("tests/released/straight.jsonl").as_ref()).unwrap();
    assert_eq!((recording.end(), recording.is_truncated), (Tick(480), false));
    assert_eq!(recording.snapshots().filter(|it| it.vehicles.iter().len() == 2).count(), 33);
    assert_eq!(recording.prepared.level.file.name, "Straight");
    assert!(recording.controls.iter().all(|it| it.throttle() == 1.0 && it.lights && !it.horn));
}

#[test]
fn a_recording_from_other_physics_plays_from_its_keyframes_and_reports_the_divergence() {
    let cli = CliFixture::new();
    let path = project_path("tests/released/other-physics.jsonl");
    let output = cli.fails(&["test", &path]);
    assert!(
        output.contains("diverges from the recording at") && output.contains("version differs"),
        "{output}"
    );

    let text = std::fs::read_to_string(&path).unwrap();
    let last_keyframe: Value = serde_json::from_str(text.lines().last().unwrap()).unwrap();
    // A keyframe stores z, which points south, in centimetres.
    let stored_north = -last_keyframe["frame"]["cars"][0][2].as_f64().unwrap() as f32 / 100.0;
    let trace = cli.ok(&["trace", &path]);
    let north = trace.stdout.lines().last().unwrap().split(',').nth(3).unwrap();
    assert!((north.parse::<f32>().unwrap() - stored_north).abs() < 0.01);
    assert!(trace.stderr.contains("playing from the stored snapshots"), "{}", trace.stderr);
    let resimulated = Run::from_recorded_controls(&parse(&text)).at(Tick(u32::MAX));
    assert!((resimulated.player().place().y - stored_north).abs() > 1.0);
}

#[test]
fn ten_minutes_with_three_pursuers_and_analogue_controls_fit_in_two_megabytes() {
    // The cars are far from the origin, so that their coordinates have many digits. The pursuers
    // patrol out of sight, so that every car lasts the whole run.
    let patrols = [1500, 1600, 1700].map(|north| {
        format!("[[pursuer]]\nat = [1200, {north}]\nstart = \"patrol\"\npatrol = [[1200, 1800], [1200, 1100]]\n")
    });
    let level = "format = 1\nname = \"Far\"\n\
        terrain = { size = [2800, 4000], relief = 0, surface = \"asphalt\" }\n\
        player = { at = [-1000, -1500] }\ngoal = { at = [1200, 1900] }\n\
        road = [{ points = [[-1000, -1500], [1200, 1000], [1200, 1900]] }]\n";
    let cli = CliFixture::new();
    let scenario = cli.scenario("far", "", 600.0, "");
    cli.write("far.toml", level.to_owned() + &patrols.concat());
    // The controls change on every tick, which is the worst case for run-length encoding.
    let controls = (0..36_000).map(|tick| {
        let jitter = (tick % 7) as f32 / 50.0;
        Controls::default().with_throttle(0.4 + jitter).with_steer(-0.8 - jitter)
    });
    let (text, sim) = record_controls(&Run::open(&scenario, None).unwrap(), controls);
    assert_eq!((sim.snapshot().tick, sim.snapshot().outcome), (Tick(36_000), Outcome::Driving));
    println!("{} bytes", text.len());
    assert!(text.len() <= 2_000_000, "{} bytes", text.len());
}

/// A proptest configuration with a fixed seed, so that every run tries the same cases.
fn seeded_config(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Config::default() }
}

#[test]
fn any_controls_are_read_back_as_they_were_applied() {
    let run = test_level::run(PURSUER, 1.0, "");
    proptest!(seeded_config(40), |(held in prop::collection::vec((1..20_usize, any::<(u8, u8, i8, u8)>()), 0..20))| {
        let controls: Vec<_> =
            held.iter().flat_map(|(ticks, bytes)| vec![Controls::from(*bytes); *ticks]).collect();
        let recording = parse(&record_controls(&run, controls.clone()).0);
        prop_assert_eq!(&recording.controls, &controls);
        prop_assert_eq!(recording.verify(), Ok(()));
    });
}

#[test]
fn no_damage_makes_reading_or_playing_panic() {
    let cli = CliFixture::new();
    let text = test_level::run(PURSUER, 2.0, SWERVE).record().0;
    let header_end = text.find('\n').unwrap();
    let byte = prop_oneof![any::<u8>(), b'0'..=b'9', prop::sample::select(b"-,[]{}\"\n".to_vec())];
    let damage = (any::<Index>(), 0..8, 0..3_usize, prop::collection::vec(byte, 0..3));
    proptest!(seeded_config(300), |((position, region, removed, added) in damage)| {
            // Seven times in eight, the damage is kept out of the header.
    let from = if region == 0 { 0 } else { header_end };
            let at = from + position.index(text.len() - from - removed);
            let mut bytes = text.clone().into_bytes();
            bytes.splice(at..at + removed, added);
            match Run::open(&cli.write("it.replay", bytes), None) {
                Ok(run) => prop_assert!(run.at(run.end).player().position.is_finite()),
                Err(problems) => prop_assert!(problems.summary().contains("it.replay:")),
            }
        });
}
