//! Scenario files: each kind of expectation passes when it should, and otherwise fails with its
//! line and the expected and actual values. Invalid scenarios are refused.

use image::{Rgb, RgbImage};
use rearview::{
    level::spec::Beams,
    replay::{Failure, Run, Scenario, Screenshots},
    sim::Snapshot,
    units::Tick,
};

use crate::{cli_fixture::CliFixture, test_level::PURSUER};

/// A fake renderer, whose screenshots are black with a white top row.
struct StripeRenderer;

impl Screenshots for StripeRenderer {
    fn screenshot(&self, _: &Run, _: &Snapshot, size: (u32, u32)) -> Result<RgbImage, String> {
        Ok(RgbImage::from_fn(size.0, size.1, |_, y| Rgb([if y == 0 { 255 } else { 0 }; 3])))
    }
}

/// Tests one expectation on a run of six seconds, in which the lights are off from 2 s to 4 s.
/// The expectation's keys begin at line 6 of the scenario.
fn failures_of(cli: &CliFixture, level_extra: &str, expect: &str) -> Vec<Failure> {
    let inputs = "input = [{ at = 2, lights = false }, { at = 4, lights = true }]";
    let path = cli.scenario("a", level_extra, 6.0, &format!("{inputs}\n[[expect]]\n{expect}"));
    let scenario = Scenario::open(&path).unwrap();
    scenario.test(&Run::from_scenario(&scenario, None).unwrap(), &StripeRenderer).0
}

/// Each case is an expectation, and text that the summary of its one failure must contain. Empty
/// text means that the expectation must pass.
#[track_caller]
fn assert_expectations(level_extra: &str, cases: &[(&str, &str)]) {
    for (expect, expected) in cases {
        let failures = failures_of(&CliFixture::new(), level_extra, expect);
        let summaries: Vec<_> = failures.iter().map(|it| it.problem.summary()).collect();
        let is_as_expected = match &summaries[..] {
            [] => expected.is_empty(),
            [summary] => !expected.is_empty() && summary.contains(expected),
            _ => false,
        };
        assert!(is_as_expected, "{expect}\nwanted: {expected}\n{summaries:#?}");
    }
}

#[test]
fn a_column_is_checked_at_a_time_throughout_a_span_or_somewhere_in_a_span() {
    assert_expectations(
        "",
        &[
            ("at = 3\nbeams = 'dark'", ""),
            (
                "at = 1\nbeams = 'dark'",
                ":7:9: expected beams to be dark at 1.00 s, but it was dipped",
            ),
            ("during = [2.1, 4]\nbeams = 'dark'", ""),
            ("during = [2.1, 5]\nbeams = 'dark'", "from 2.1 s to 5 s, but at 4.02 s it was dipped"),
            ("within = [0, 2.1]\nbeams = 'dark'", ""),
            ("within = [0, 2]\nbeams = 'dark'", "from 0 s to 2 s, but it never held"),
            ("at = 0\nnorth = -300", ""),
            ("north = { min = -200 }", "north to be at least -200 when the run ended, at 6.00 s"),
            ("heading = { min = 350, max = 10 }", ""),
            ("heading = { min = 10, max = 350 }", "expected heading to be from 10 to 350"),
            ("nearest_pursuer_m = { min = 0 }", "it was empty"),
        ],
    );
}

#[test]
fn an_expectation_for_a_time_after_the_end_of_the_run_fails() {
    let never = "never reached: the run ended at 6.00 s (driving)";
    assert_expectations(
        "",
        &[
            ("at = 6\nbeams = 'dipped'", ""),
            ("at = 7\nbeams = 'dipped'", never),
            ("during = [5, 7]\nbeams = 'dipped'", never),
            ("within = [5, 7]\nbeams = 'dark'", never),
            ("within = [5, 7]\nevent = 'hit'\ncount = 0", never),
        ],
    );
}

#[test]
fn events_are_counted() {
    let triggers = "[[trigger]]\ntime = 1\nsay = 'One'\n[[trigger]]\ntime = 3\nsay = 'Two'\n";
    assert_expectations(
        triggers,
        &[
            ("event = 'trigger'\ncount = 2", ""),
            ("event = 'trigger'\nwithin = [2, 4]\ncount = 1", ""),
            (
                "event = 'trigger'\nwithin = [4, 6]",
                "from 4 s to 6 s to be at least 1, but it was 0",
            ),
            ("event = 'trigger'\ncount = { max = 1 }", "1, but it was 2, too many from 3.00 s"),
            ("event = 'hit'\ncount = 0", ""),
            ("event = 'mirror_broken'", "the count of `mirror_broken` events"),
        ],
    );
}

#[test]
fn a_mirror_shows_the_lamps_behind_and_not_those_ahead() {
    assert_expectations(
        &format!("{PURSUER}[[pursuer]]\nat = [0, -100]\nheading = 180\n"),
        &[
            ("at = 1\nmirror = 'centre'\nshows = 1\nhides = 2", ""),
            ("at = 1\nmirror = 'centre'\nhides = 1", "1's lamps not to be in the centre mirror"),
            ("at = 1\nmirror = 'left'\nshows = 2", "at 1.00 s, but they were in none"),
        ],
    );
}

#[test]
fn a_screenshot_may_differ_by_its_tolerance_and_no_more() {
    let cli = CliFixture::new();
    RgbImage::new(10, 10).save(cli.path("black.png")).unwrap();
    assert!(failures_of(&cli, "", "at = 1\npicture = 'black.png'\ntolerance = 0.11").is_empty());
    let failure =
        failures_of(&cli, "", "at = 1\npicture = 'black.png'\ntolerance = 0.09").remove(0);
    assert!(failure.problem.message.contains("but 10.00% did"), "{}", failure.problem);
    let [_, difference] = failure.images.unwrap();
    assert!(difference.enumerate_pixels().all(|(_, y, pixel)| (pixel[0] > 200) == (y == 0)));
    assert_expectations("", &[("picture = 'gone.png'", "cannot read the picture `gone.png`")]);
}

#[test]
fn an_expectation_that_could_never_fail_or_never_hold_is_refused() {
    for (expect, expected) in [
        ("at = 1", "this expects nothing"),
        ("speed_kph = 3", "did you mean `speed_kmh`"),
        ("speed_kmh = {}", "allows nothing, or everything"),
        ("speed_kmh = { min = 9, max = 1 }", "allows nothing, or everything"),
        ("during = [3, 1]\ngear = 1", "ends before it begins"),
        ("outcome = 'escape'", "did you mean `escaped`"),
        ("mirror = 'center'\nshows = 1", "did you mean `centre`"),
        ("mirror = 'centre'\nhides = 1", "there is no pursuer 1"),
    ] {
        let cli = CliFixture::new();
        let path = cli.scenario("a", "", 1.0, &format!("[[expect]]\n{expect}"));
        let message = Run::open(&path, None).err().expect(expect).to_string();
        assert!(message.contains(expected), "{expect}\n{message}");
    }
}

#[test]
fn a_recording_can_drive_a_scenario_on_its_own_level_or_on_a_fixed_one() {
    let cli = CliFixture::new();
    let played = "seed = 9\ndifficulty = 'hard'\n[[input]]\nat = 0\nthrottle = 1\n";
    cli.scenario("played", "[[prop]]\nkind = 'house'\nat = [0, -270]\n", 7.0, played);
    cli.ok(&["record", "played.scenario.toml", "--out", "bug.replay"]);
    let expect = "controls = 'bug.replay'\n[[expect]]\nevent = 'hit'\ncount = 0\n";
    let on_recorded_level = format!("format = 1\nlevel = 'bug.replay'\nseconds = 99\n{expect}");
    let run = Run::open(&cli.write("held.scenario.toml", on_recorded_level), None).unwrap();
    assert!(run.record().0 == cli.read("bug.replay"), "seed, difficulty and controls carry over");
    assert!(cli.fails(&["test", "held.scenario.toml"]).contains("`hit` events to be 0"));

    cli.scenario("mended", "", 7.0, expect);
    cli.ok(&["test", "mended.scenario.toml"]);
    let dark = cli.scenario("dark", "", 7.0, &format!("{expect}[[input]]\nat = 1\nlights = false"));
    let beams = |tick| Run::open(&dark, None).unwrap().at(Tick(tick)).player().beams;
    assert_eq!([beams(60), beams(61)], [Beams::Dipped, Beams::Dark]);
}

#[test]
fn the_wrong_kind_of_file_or_option_is_refused_with_the_reason() {
    let cli = CliFixture::new();
    cli.scenario("a", "", 1.0, "");
    cli.ok(&["record", "a.scenario.toml", "--out", "a.replay"]);
    cli.scenario("both", "", 1.0, "controls = 'a.replay'\ndriver = 'bot'");
    cli.scenario("gone", "", 1.0, "controls = 'gone.replay'");
    for (command, expected) in [
        ("trace a.toml", "this is a level, not a scenario"),
        ("trace a.replay --seed 77", "only with its own seed"),
        ("trace both.scenario.toml", "cannot both drive"),
        ("trace gone.scenario.toml", "gone.scenario.toml:4:12: this recording does not open"),
        ("record a.replay --out ./a.replay", "a file that this command reads"),
        ("record a.scenario.toml --out a.toml", "name a recording *.replay"),
    ] {
        let output = cli.fails(&command.split(' ').collect::<Vec<_>>());
        assert!(output.contains(expected), "{command}\n{output}");
    }
}
