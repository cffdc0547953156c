//! `rearview test`, as a user runs it: finding tests, filters, shards, reports and `--bless`.

use std::fs;

use crate::{
    cli_fixture::{CliFixture, labelled_value},
    test_level::{TEST_LEVEL, sample_recording, with_one_control_changed},
};

/// An expectation that a parked car meets.
const PASSING_EXPECTATION: &str = "[[expect]]\noutcome = 'driving'\n";
/// An expectation that a parked car does not meet.
const FAILING_EXPECTATION: &str = "[[expect]]\nat = 0.5\nspeed_kmh = { min = 40 }\n";

#[test]
fn one_bad_file_does_not_stop_the_others() {
    let cli = CliFixture::new();
    cli.write("t/a.scenario.toml", "format = ");
    cli.write("t/b.replay", [0xff, 0xfe, 0x00]);
    cli.scenario("t/c", "", 1.0, FAILING_EXPECTATION);
    cli.scenario("t/deep/d", "", 1.0, PASSING_EXPECTATION);
    cli.write("t/E.REPLAY", sample_recording());
    cli.write("t/._E.replay", "what macOS leaves in an archive");
    let output = cli.fails(&["test", "t", "t/deep", "gone.replay"]);
    let headings = output.lines().filter(|line| !line.starts_with(' '));
    let headings: Vec<_> = headings.map(|line| line.split([':', ';']).next().unwrap()).collect();
    let expected = [
        "ERROR   gone.replay",
        "ok      t/E.REPLAY",
        "ERROR   t/a.scenario.toml",
        "ERROR   t/b.replay",
        "FAILED  t/c.scenario.toml",
        "ok      t/deep/d.scenario.toml",
        "2 passed, 4 failed",
    ];
    assert_eq!(headings, expected, "{output}");
}

#[test]
fn finding_no_tests_is_a_failure() {
    let cli = CliFixture::new();
    assert!(cli.fails(&["test", "."]).contains("found no *.scenario.toml or *.replay"));
    cli.scenario("a", "", 1.0, PASSING_EXPECTATION);
    assert!(cli.fails(&["test", ".", "--filter", "zebra"]).contains("matches `zebra`"));
    for usage in [["--shard", "0/2"], ["--shard", "3/2"], ["--shard", "2"], ["--jobs", "0"]] {
        assert_eq!(cli.run(&["test", ".", usage[0], usage[1]]).status, Some(2), "{usage:?}");
    }
}

#[test]
fn each_path_and_each_filter_must_match_a_test() {
    let cli = CliFixture::new();
    cli.scenario("t/a", "", 1.0, PASSING_EXPECTATION);
    cli.write("empty/level.toml", TEST_LEVEL);
    cli.ok(&["test", "t", "t/a.scenario.toml", "--filter", "a."]);
    for (extra_args, cause) in [
        (&["empty"][..], "empty: found no *.scenario.toml"),
        (&["empty", "--list"], "empty: found no *.scenario.toml"),
        (&["gone", "--filter", "t/a"], "gone: cannot read it"),
        (&["--filter", "t/a", "--filter", "zebra"], "matches `zebra`"),
    ] {
        let output = cli.fails(&[&["test", "t"], extra_args].concat());
        assert!(output.contains(cause), "{extra_args:?}\n{output}");
    }
}

#[test]
fn a_misnamed_scenario_fails_and_other_files_are_ignored() {
    let cli = CliFixture::new();
    let scenario =
        fs::read_to_string(cli.scenario("t/good", "", 1.0, PASSING_EXPECTATION)).unwrap();
    cli.write("t/good.scenario.toml~", &scenario);
    cli.write("t/README.md", format!("Write one like this:\n\n```toml\n{scenario}```\n"));
    cli.write("t/Cargo.toml", "[package]\nname = 'mine'");
    cli.write("t/cars/quick.toml", "format = 1\nbase = 'saloon'");
    cli.write("t/empty.toml", "");
    assert!(cli.ok(&["test", "t"]).stdout.contains("1 passed, 0 failed"));
    let names =
        ["a.senario.toml", "b-scenario.toml", "c.scenario.toml.txt", "d.scenario", "e.toml"];
    for name in names {
        cli.write(&format!("t/{name}"), &scenario);
    }
    let output = cli.fails(&["test", "t"]);
    assert_eq!(
        output.matches("end its name with `.scenario.toml`").count(),
        names.len(),
        "{output}"
    );
    assert!(output.contains("1 passed, 5 failed"), "{output}");
}

#[test]
fn controls_that_run_out_fail_unless_the_run_has_an_outcome() {
    let cli = CliFixture::new();
    cli.write("six.replay", sample_recording());
    let unharmed = "controls = 'six.replay'\nexpect = [{ event = 'hit', count = 0 }]";
    cli.scenario("long", "", 16.0, unharmed);
    let output = cli.fails(&["test", "long.scenario.toml"]);
    assert!(
        output.contains("long.scenario.toml:3:11: the recorded controls run out at 6.00 s"),
        "{output}"
    );
    cli.scenario("exact", "", 6.0, unharmed);
    cli.ok(&["test", "exact.scenario.toml"]);
    cli.write("long.toml", TEST_LEVEL.replace("at = [0, 400]", "at = [0, -260]"));
    assert!(cli.ok(&["test", "long.scenario.toml"]).stdout.contains("escaped"));
}

#[test]
fn a_recording_with_nothing_to_verify_fails() {
    let cli = CliFixture::new();
    let complete = sample_recording();
    let (header, ticks) = complete.split_once('\n').unwrap();
    for (text, cause) in [
        (format!("{header}\n"), "no ticks"),
        (format!("{header}\n{}", &ticks[..20]), "no ticks"),
        (format!("{header}\n{}", ticks.replace('\n', "")), "a line end is missing"),
        (complete.replace('\n', "\r"), "a line end is missing"),
    ] {
        cli.write("it.replay", text);
        for args in [&["test", "it.replay"][..], &["test", "it.replay", "--bless"]] {
            let output = cli.fails(args);
            assert!(output.contains(cause), "{output}");
        }
    }
    cli.write("it.replay", format!("{}\0\0\0\0", &complete[..complete.len() - 20]));
    assert!(cli.ok(&["test", "it.replay"]).stdout.contains("cut short at 6.00 s"));
}

#[test]
fn a_recorded_start_that_is_off_the_scenarios_map_is_an_error() {
    let cli = CliFixture::new();
    let moved = sample_recording().replacen(",\"level\":", ",\"moved\":[[140,0],0],\"level\":", 1);
    cli.write("moved.replay", moved);
    cli.scenario("a", "", 1.0, &format!("controls = 'moved.replay'\n{PASSING_EXPECTATION}"));
    cli.ok(&["test", "a.scenario.toml"]);
    cli.write("a.toml", TEST_LEVEL.replace("size = [300", "size = [200"));
    assert!(cli.fails(&["test", "a.scenario.toml"]).contains("off the level's map"));
}

#[test]
fn each_seed_is_a_case_and_each_case_is_in_exactly_one_shard() {
    let cli = CliFixture::new();
    cli.scenario("t/many", "", 0.5, &format!("seeds = [8, 13]\n{PASSING_EXPECTATION}"));
    cli.scenario("t/one", "", 0.5, PASSING_EXPECTATION);
    let list = |extra_args: &[&str]| -> Vec<String> {
        let listed = cli.ok(&[&["test", "t", "--list"], extra_args].concat()).stdout;
        listed.lines().map(String::from).collect()
    };
    let mut all = list(&[]);
    assert_eq!((all.len(), all[0].as_str()), (7, "t/many.scenario.toml (seed 8)"));
    let shards = ["1/3", "2/3", "3/3"].map(|shard| list(&["--shard", shard]));
    assert_eq!(shards.each_ref().map(Vec::len), [3, 2, 2]);
    let mut sharded = shards.concat();
    sharded.sort();
    all.sort();
    assert_eq!(sharded, all);
    assert_eq!(list(&["--filter", "ONE", "--filter", "seed 12"]).len(), 2);
    assert!(cli.ok(&["test", "t", "--jobs", "3"]).stdout.contains("7 passed, 0 failed"));
}

#[test]
fn a_failure_gives_its_line_both_values_and_the_command_that_shows_it() {
    let cli = CliFixture::new();
    cli.scenario("my tests/slow", "", 1.0, &format!("seeds = [4, 4]\n{FAILING_EXPECTATION}"));
    let output = cli.fails(&["test", "my tests", "--failures", "out"]);
    let expected =
        "slow.scenario.toml:7:13: expected speed_kmh to be at least 40 at 0.50 s, but it was 0.";
    assert!(output.contains(expected), "{output}");
    let shot_command = shlex::split(labelled_value(&output, "see it")).unwrap();
    assert_eq!(
        shot_command[..6],
        ["rearview", "shot", "my tests/slow.scenario.toml", "--at", "0.50", "--out"]
    );
    assert_eq!(shot_command[7..], ["--seed", "4"]);
    let map = labelled_value(&output, "map");
    assert!(map.starts_with("out") && image::open(cli.path(map)).unwrap().height() > 500, "{map}");
}

#[test]
fn the_junit_report_counts_each_result_and_escapes_user_text() {
    let cli = CliFixture::new();
    cli.scenario("t/é & ]]'", "", 1.0, PASSING_EXPECTATION);
    cli.scenario("t/slow", "", 1.0, FAILING_EXPECTATION);
    cli.write(
        "t/bad.scenario.toml",
        "format = 1\nlevel = \"<b>]]>\\u001b[1m\\uffff\"\nseconds = 1\n",
    );
    cli.fails(&["test", "t", "--junit", "out/report.xml"]);
    let xml = cli.read("out/report.xml");
    let report = roxmltree::Document::parse(&xml).unwrap();
    let counts = ["tests", "failures", "errors"].map(|it| report.root_element().attribute(it));
    assert_eq!(counts, [Some("3"), Some("1"), Some("1")]);
    let find = |tag| report.descendants().find(|node| node.has_tag_name(tag)).unwrap();
    assert!(find("error").attribute("message").unwrap().contains("`<b>]]>\\u{1b}[1m\\u{ffff}`"));
    assert!(find("failure").text().unwrap().contains("rearview shot t/slow.scenario.toml"));
    let named = |node: roxmltree::Node| node.attribute("name") == Some("t/é & ]]'.scenario.toml");
    assert!(report.descendants().any(named), "{xml}");
}

#[test]
fn a_report_never_replaces_a_test() {
    let cli = CliFixture::new();
    cli.write("a.replay", "precious");
    assert!(cli.fails(&["test", "--junit", "a.replay", "b.replay"]).contains("name the report"));
    assert_eq!(cli.read("a.replay"), "precious");
}

#[test]
fn blessing_re_records_backs_up_the_old_recording_and_touches_nothing_else() {
    let cli = CliFixture::new();
    let intact = sample_recording();
    let stale = with_one_control_changed(&intact);
    let damaged = intact.replacen("\"hash\"", "?", 1);
    cli.write("stale.replay", &stale);
    cli.write("damaged.replay", &damaged);
    cli.write("cut.replay", &intact[..intact.len() - 9]);
    let scenario = fs::read(cli.scenario("slow", "", 1.0, FAILING_EXPECTATION)).unwrap();
    assert!(cli.fails(&["test", "stale.replay"]).contains("stale.replay:10:1: the run diverges"));

    let output = cli.fails(&["test", ".", "--bless"]);
    assert!(
        output.contains("1 passed, 2 failed, 1 blessed") && output.contains("at 2.25 s"),
        "{output}"
    );
    assert!(cli.read(labelled_value(&output, "the old recording")) == stale);
    assert!(cli.read("stale.replay").contains("[1,[254,0,0,6]]"), "the controls are kept");
    assert!(cli.read("damaged.replay") == damaged);
    assert!(cli.read("cut.replay") == intact[..intact.len() - 9]);
    assert_eq!(cli.read("slow.scenario.toml").as_bytes(), scenario);
    assert!(cli.fails(&["test", "."]).contains("2 passed, 2 failed;"));
}

#[test]
fn blessing_warns_of_a_new_outcome_and_refuses_when_it_cannot_keep_the_old_one() {
    let cli = CliFixture::new();
    let nearer_goal = sample_recording().replace("at = [0, 400]", "at = [0, -280]");
    cli.write("a.replay", &nearer_goal);
    let output = cli.fails(&["test", "a.replay"]);
    assert!(
        output.contains("it ended at 6.00 s (driving)") && output.contains("(escaped)"),
        "{output}"
    );
    cli.write("blocked", "a file, not a folder");
    let output = cli.fails(&["test", "a.replay", "--bless", "--failures", "blocked"]);
    assert!(output.contains("not blessed") && cli.read("a.replay") == nearer_goal, "{output}");
    let output = cli.ok(&["test", "a.replay", "--bless"]).stdout;
    assert!(
        output.contains("6.00 s (driving), and now") && output.contains("outcome has changed"),
        "{output}"
    );
}
