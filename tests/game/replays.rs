//! Recordings: exact, small, and good after a cut; and what they say when they no longer repeat.

use proptest::{
    prelude::*,
    sample::Index,
    test_runner::{Config, RngSeed},
};
use rearview::{
    replay::{Recorder, Recording, Run},
    sim::{Controls, Difficulty, Outcome, Sim},
    units::Tick,
};
use serde_json::{Value, json};

use crate::{
    cli_fixture::{CliFixture, project},
    test_level::{self, PURSUER, SWERVE, edited, recorded, with_one_control_changed},
};

fn parse(text: &str) -> Recording {
    Recording::parse("it.replay", text.as_bytes()).map_err(|it| it.to_string()).unwrap()
}

fn refusal(text: &str) -> String {
    Recording::parse("it.replay", text.as_bytes()).err().expect("it opened").to_string()
}

fn record_by_hand(run: &Run, controls: impl IntoIterator<Item = Controls>) -> (String, Sim) {
    let mut sim = Sim::new(run.prepared.clone(), Difficulty::Normal);
    let (mut recorder, mut text) = Recorder::start(&sim);
    for controls in controls {
        sim.step(controls);
        text.extend(recorder.note(&sim, controls));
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
        cli.ok(&["trace", "chase.replay"]).out == cli.ok(&["trace", "chase.scenario.toml"]).out
    );
}

#[test]
fn a_recording_outlives_its_level() {
    let cli = CliFixture::new();
    cli.scenario("a", PURSUER, 2.0, SWERVE);
    cli.ok(&["record", "a.scenario.toml", "--out", "a.replay"]);
    std::fs::remove_file(cli.path("a.toml")).unwrap();
    cli.ok(&["test", "a.replay"]);
}

#[test]
fn one_changed_control_is_caught_at_the_next_checkpoint() {
    let divergence = parse(&with_one_control_changed(&recorded())).verify().unwrap_err();
    assert_eq!((divergence.agreed, divergence.tick, divergence.line), (Tick(120), Tick(135), 10));
    assert!(divergence.to_string().contains("at 2.25 s (tick 135), having agreed at 2.00 s"));
    assert!(divergence.to_string().contains("the simulation version is the same"));
}

#[test]
fn one_changed_tyre_constant_is_caught_when_the_tyres_first_meet_it() {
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
    // The ice begins at -260; the front wheels and the road's rounded end meet a little sooner.
    let north = |tick| run.at(tick).player().place().y;
    assert!(north(divergence.agreed) < -258.0 && north(divergence.tick) > -268.0, "{divergence}");
}

#[test]
fn a_parting_names_the_car_that_moved_and_how_far() {
    let moved = recorded().replace("at = [0, -380]", "at = [0, -383]");
    let divergence = parse(&moved).verify().unwrap_err();
    assert_eq!((divergence.tick, divergence.car), (Tick(15), test_level::FIRST_PURSUER));
    assert!((divergence.metres - 3.0).abs() < 0.05, "{divergence}");
    assert!(divergence.to_string().contains("pursuer 1 is"), "{divergence}");
}

#[test]
fn cut_at_any_byte_after_its_header_it_opens_up_to_the_cut() {
    let text = test_level::run("", 0.6, SWERVE).record().0;
    let header = text.find('\n').unwrap();
    for cut in header..text.len() - 1 {
        let whole_lines = text[header + 1..=cut.max(header)].matches('\n').count() as u32;
        let recording = parse(&text[..cut]);
        assert_eq!((recording.end(), recording.cut_short), (Tick(15 * whole_lines), true), "{cut}");
    }
    assert!(!parse(&text).cut_short);
    assert!(refusal(&text[..header / 2]).contains("cut short inside its header"));

    let cli = CliFixture::new();
    cli.write("cut.replay", &text[..text.len() - 20]);
    assert!(cli.ok(&["test", "cut.replay"]).out.contains("cut short at 0.50 s"));
    let trace = cli.ok(&["trace", "cut.replay"]);
    assert!(trace.err.contains("cut short at 0.50 s") && trace.out.lines().count() == 32);
}

#[test]
fn damage_in_the_middle_is_an_error_that_names_the_line() {
    let text = recorded();
    let sixth = text.split_inclusive('\n').nth(5).unwrap();
    for damaged in [
        text.replace(sixth, ""),
        text.replace(sixth, &sixth[..40]),
        text.replace(sixth, &format!("{}\n", &sixth[..40])),
        text.replace(sixth, "\0\0\0\0\n"),
        edited(&text, 75, |line| line["frame"]["cars"] = json!([])),
        edited(&text, 75, |line| line["events"] = json!([{"tick": 9, "kind": "hit", "detail": 1}])),
    ] {
        let said = refusal(&damaged);
        assert!(said.contains("it.replay:6:1: the recording is damaged here"), "{said}");
    }
}

#[test]
fn damage_that_still_reads_is_not_blamed_on_the_physics() {
    let text = recorded();
    let edits: [fn(&mut Value); 3] = [
        |line| line["hash"] = json!("0123456789abcdef"),
        |line| line["frame"]["cars"][0][0] = json!(777),
        |line| line["events"] = json!([{"tick": 70, "kind": "hit", "detail": 9}]),
    ];
    for edit in edits {
        let divergence = parse(&edited(&text, 75, edit)).verify().unwrap_err();
        assert!(divergence.line == 6 && divergence.to_string().contains("damaged"), "{divergence}");
    }
}

#[test]
fn a_newer_format_is_an_error_that_says_so() {
    let said = refusal(&recorded().replacen("{\"format\":1,", "{\"format\":2,\"more\":0,", 1));
    assert!(said.contains("format 2 is newer") && said.contains("update Rearview"), "{said}");
}

#[test]
fn a_recording_that_windows_has_resaved_still_verifies() {
    let recording = parse(&format!("\u{feff}{}\r\n", recorded().replace('\n', "\r\n")));
    assert_eq!((recording.verify(), recording.cut_short), (Ok(()), false));
}

#[test]
fn the_kept_recording_of_format_1_opens_whole() {
    let recording = Recording::open(project("tests/released/straight.jsonl").as_ref()).unwrap();
    assert_eq!((recording.end(), recording.cut_short), (Tick(480), false));
    assert_eq!(recording.snapshots().filter(|it| it.vehicles.iter().len() == 2).count(), 33);
    assert_eq!(recording.prepared.level.file.name, "Straight");
    assert!(recording.controls.iter().all(|it| it.throttle() == 1.0 && it.lights && !it.horn));
}

#[test]
fn one_made_with_other_physics_plays_from_its_snapshots_and_test_says_where_it_parts() {
    let (cli, path) = (CliFixture::new(), project("tests/released/other-physics.jsonl"));
    let said = cli.fails(&["test", &path]);
    assert!(
        said.contains("parts from the recording at") && said.contains("version differs"),
        "{said}"
    );

    let text = std::fs::read_to_string(&path).unwrap();
    let last: Value = serde_json::from_str(text.lines().last().unwrap()).unwrap();
    let stored_north = -last["frame"]["cars"][0][2].as_f64().unwrap() as f32 / 100.0;
    let trace = cli.ok(&["trace", &path]);
    let north = trace.out.lines().last().unwrap().split(',').nth(3).unwrap();
    assert!((north.parse::<f32>().unwrap() - stored_north).abs() < 0.01);
    assert!(trace.err.contains("playing from the stored snapshots"), "{}", trace.err);
    let today = Run::of_controls(&parse(&text)).at(Tick(u32::MAX));
    assert!((today.player().place().y - stored_north).abs() > 1.0);
}

#[test]
fn ten_minutes_with_three_pursuers_and_analogue_controls_fit_in_two_megabytes() {
    // Far from the middle, for long numbers; the pursuers patrol out of sight, so that all last.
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
    // A stick and a trigger that never rest: the worst case for runs of equal controls.
    let restless = (0..36_000).map(|tick| {
        let shake = (tick % 7) as f32 / 50.0;
        Controls::default().with_throttle(0.4 + shake).with_steer(-0.8 - shake)
    });
    let (text, sim) = record_by_hand(&Run::open(&scenario, None).unwrap(), restless);
    assert_eq!((sim.snapshot().tick, sim.snapshot().outcome), (Tick(36_000), Outcome::Driving));
    println!("{} bytes", text.len());
    assert!(text.len() <= 2_000_000, "{} bytes", text.len());
}

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Config::default() }
}

#[test]
fn any_controls_are_read_back_as_they_were_applied() {
    let run = test_level::run(PURSUER, 1.0, "");
    proptest!(seeded(40), |(held in prop::collection::vec((1..20_usize, any::<(u8, u8, i8, u8)>()), 0..20))| {
        let controls: Vec<_> =
            held.iter().flat_map(|(ticks, bytes)| vec![Controls::from(*bytes); *ticks]).collect();
        let recording = parse(&record_by_hand(&run, controls.clone()).0);
        prop_assert_eq!(&recording.controls, &controls);
        prop_assert_eq!(recording.verify(), Ok(()));
    });
}

#[test]
fn no_damage_makes_reading_or_playing_panic() {
    let (cli, text) = (CliFixture::new(), test_level::run(PURSUER, 2.0, SWERVE).record().0);
    let body = text.find('\n').unwrap();
    let byte = prop_oneof![any::<u8>(), b'0'..=b'9', prop::sample::select(b"-,[]{}\"\n".to_vec())];
    let harm = (any::<Index>(), 0..8, 0..3_usize, prop::collection::vec(byte, 0..3));
    proptest!(seeded(300), |((place, part, removed, added) in harm)| {
        let from = if part == 0 { 0 } else { body };
        let at = from + place.index(text.len() - from - removed);
        let mut bytes = text.clone().into_bytes();
        bytes.splice(at..at + removed, added);
        match Run::open(&cli.write("it.replay", bytes), None) {
            Ok(run) => prop_assert!(run.at(run.end).player().position.is_finite()),
            Err(problems) => prop_assert!(problems.summary().contains("it.replay:")),
        }
    });
}
