//! `rearview test`, as a user runs it.

use std::fs;

use crate::{
    cli_fixture::{CliFixture, noted},
    test_level::{TEST_LEVEL, recorded, with_one_control_changed},
};

const HOLDS: &str = "[[expect]]\noutcome = 'driving'\n";
const FAILS: &str = "[[expect]]\nat = 0.5\nspeed_kmh = { min = 40 }\n";

#[test]
fn one_bad_file_does_not_stop_the_others() {
    let cli = CliFixture::new();
    cli.write("t/a.scenario.toml", "format = ");
    cli.write("t/b.replay", [0xff, 0xfe, 0x00]);
    cli.scenario("t/c", "", 1.0, FAILS);
    cli.scenario("t/deep/d", "", 1.0, HOLDS);
    cli.write("t/E.REPLAY", recorded());
    cli.write("t/._E.replay", "what macOS leaves in an archive");
    let said = cli.fails(&["test", "t", "t/deep", "gone.replay"]);
    let heads = said.lines().filter(|line| !line.starts_with(' '));
    let heads: Vec<_> = heads.map(|line| line.split([':', ';']).next().unwrap()).collect();
    let wanted = [
        "ERROR   gone.replay",
        "ok      t/E.REPLAY",
        "ERROR   t/a.scenario.toml",
        "ERROR   t/b.replay",
        "FAILED  t/c.scenario.toml",
        "ok      t/deep/d.scenario.toml",
        "2 passed, 4 failed",
    ];
    assert_eq!(heads, wanted, "{said}");
}

#[test]
fn finding_no_tests_is_a_failure() {
    let cli = CliFixture::new();
    assert!(cli.fails(&["test", "."]).contains("found no *.scenario.toml or *.replay"));
    cli.scenario("a", "", 1.0, HOLDS);
    assert!(cli.fails(&["test", ".", "--filter", "zebra"]).contains("matches `zebra`"));
    for usage in [["--shard", "0/2"], ["--shard", "3/2"], ["--shard", "2"], ["--jobs", "0"]] {
        assert_eq!(cli.run(&["test", ".", usage[0], usage[1]]).status, Some(2), "{usage:?}");
    }
}

#[test]
fn each_path_and_each_filter_must_match_a_test() {
    let cli = CliFixture::new();
    cli.scenario("t/a", "", 1.0, HOLDS);
    cli.write("empty/level.toml", TEST_LEVEL);
    cli.ok(&["test", "t", "t/a.scenario.toml", "--filter", "a."]);
    for (more, cause) in [
        (&["empty"][..], "empty: found no *.scenario.toml"),
        (&["empty", "--list"], "empty: found no *.scenario.toml"),
        (&["gone", "--filter", "t/a"], "gone: cannot read it"),
        (&["--filter", "t/a", "--filter", "zebra"], "matches `zebra`"),
    ] {
        let said = cli.fails(&[&["test", "t"], more].concat());
        assert!(said.contains(cause), "{more:?}\n{said}");
    }
}

#[test]
fn a_scenario_under_a_wrong_name_fails_and_other_files_are_passed_over() {
    let cli = CliFixture::new();
    let scenario = fs::read_to_string(cli.scenario("t/good", "", 1.0, HOLDS)).unwrap();
    cli.write("t/good.scenario.toml~", &scenario);
    cli.write("t/README.md", format!("Write one like this:\n\n```toml\n{scenario}```\n"));
    cli.write("t/Cargo.toml", "[package]\nname = 'mine'");
    cli.write("t/cars/quick.toml", "format = 1\nbase = 'saloon'");
    cli.write("t/empty.toml", "");
    assert!(cli.ok(&["test", "t"]).out.contains("1 passed, 0 failed"));
    let names =
        ["a.senario.toml", "b-scenario.toml", "c.scenario.toml.txt", "d.scenario", "e.toml"];
    for name in names {
        cli.write(&format!("t/{name}"), &scenario);
    }
    let said = cli.fails(&["test", "t"]);
    assert_eq!(said.matches("end its name with `.scenario.toml`").count(), names.len(), "{said}");
    assert!(said.contains("1 passed, 5 failed"), "{said}");
}

#[test]
fn controls_that_run_out_fail_unless_the_run_has_an_outcome() {
    let cli = CliFixture::new();
    cli.write("six.replay", recorded());
    let unharmed = "controls = 'six.replay'\nexpect = [{ event = 'hit', count = 0 }]";
    cli.scenario("long", "", 16.0, unharmed);
    let said = cli.fails(&["test", "long.scenario.toml"]);
    assert!(
        said.contains("long.scenario.toml:3:11: the recorded controls run out at 6.00 s"),
        "{said}"
    );
    cli.scenario("exact", "", 6.0, unharmed);
    cli.ok(&["test", "exact.scenario.toml"]);
    cli.write("long.toml", TEST_LEVEL.replace("at = [0, 400]", "at = [0, -260]"));
    assert!(cli.ok(&["test", "long.scenario.toml"]).out.contains("escaped"));
}

#[test]
fn a_recording_with_nothing_to_verify_fails() {
    let cli = CliFixture::new();
    let whole = recorded();
    let (header, ticks) = whole.split_once('\n').unwrap();
    for (text, cause) in [
        (format!("{header}\n"), "no ticks"),
        (format!("{header}\n{}", &ticks[..20]), "no ticks"),
        (format!("{header}\n{}", ticks.replace('\n', "")), "a line end is missing"),
        (whole.replace('\n', "\r"), "a line end is missing"),
    ] {
        cli.write("it.replay", text);
        for args in [&["test", "it.replay"][..], &["test", "it.replay", "--bless"]] {
            let said = cli.fails(args);
            assert!(said.contains(cause), "{said}");
        }
    }
    cli.write("it.replay", format!("{}\0\0\0\0", &whole[..whole.len() - 20]));
    assert!(cli.ok(&["test", "it.replay"]).out.contains("cut short at 6.00 s"));
}

#[test]
fn a_recorded_start_that_is_off_the_scenarios_map_is_an_error() {
    let cli = CliFixture::new();
    let moved = recorded().replacen(",\"level\":", ",\"moved\":[[140,0],0],\"level\":", 1);
    cli.write("moved.replay", moved);
    cli.scenario("a", "", 1.0, &format!("controls = 'moved.replay'\n{HOLDS}"));
    cli.ok(&["test", "a.scenario.toml"]);
    cli.write("a.toml", TEST_LEVEL.replace("size = [300", "size = [200"));
    assert!(cli.fails(&["test", "a.scenario.toml"]).contains("off the level's map"));
}

#[test]
fn each_seed_is_a_case_and_the_shards_share_them_out_exactly() {
    let cli = CliFixture::new();
    cli.scenario("t/many", "", 0.5, &format!("seeds = [8, 13]\n{HOLDS}"));
    cli.scenario("t/one", "", 0.5, HOLDS);
    let list = |more: &[&str]| -> Vec<String> {
        let listed = cli.ok(&[&["test", "t", "--list"], more].concat()).out;
        listed.lines().map(String::from).collect()
    };
    let mut all = list(&[]);
    assert_eq!((all.len(), all[0].as_str()), (7, "t/many.scenario.toml (seed 8)"));
    let shards = ["1/3", "2/3", "3/3"].map(|shard| list(&["--shard", shard]));
    assert_eq!(shards.each_ref().map(Vec::len), [3, 2, 2]);
    let mut shared = shards.concat();
    shared.sort();
    all.sort();
    assert_eq!(shared, all);
    assert_eq!(list(&["--filter", "ONE", "--filter", "seed 12"]).len(), 2);
    assert!(cli.ok(&["test", "t", "--jobs", "3"]).out.contains("7 passed, 0 failed"));
}

#[test]
fn a_failure_gives_its_line_both_values_and_the_command_that_shows_it() {
    let cli = CliFixture::new();
    cli.scenario("my tests/slow", "", 1.0, &format!("seeds = [4, 4]\n{FAILS}"));
    let said = cli.fails(&["test", "my tests", "--failures", "out"]);
    let wanted =
        "slow.scenario.toml:7:13: expected speed_kmh to be at least 40 at 0.50 s, but it was 0.";
    assert!(said.contains(wanted), "{said}");
    let shot = shlex::split(noted(&said, "see it")).unwrap();
    assert_eq!(
        shot[..6],
        ["rearview", "shot", "my tests/slow.scenario.toml", "--at", "0.50", "--out"]
    );
    assert_eq!(shot[7..], ["--seed", "4"]);
    let map = noted(&said, "map");
    assert!(map.starts_with("out") && image::open(cli.path(map)).unwrap().height() > 500, "{map}");
}

#[test]
fn junit_counts_each_kind_and_keeps_users_text_as_text() {
    let cli = CliFixture::new();
    cli.scenario("t/é & ]]'", "", 1.0, HOLDS);
    cli.scenario("t/slow", "", 1.0, FAILS);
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
fn blessing_records_afresh_keeps_the_old_one_and_touches_nothing_else() {
    let (cli, sound) = (CliFixture::new(), recorded());
    let (stale, damaged) = (with_one_control_changed(&sound), sound.replacen("\"hash\"", "?", 1));
    cli.write("stale.replay", &stale);
    cli.write("damaged.replay", &damaged);
    cli.write("cut.replay", &sound[..sound.len() - 9]);
    let scenario = fs::read(cli.scenario("slow", "", 1.0, FAILS)).unwrap();
    assert!(cli.fails(&["test", "stale.replay"]).contains("stale.replay:10:1: the run parts"));

    let said = cli.fails(&["test", ".", "--bless"]);
    assert!(said.contains("1 passed, 2 failed, 1 blessed") && said.contains("at 2.25 s"), "{said}");
    assert!(cli.read(noted(&said, "the old recording")) == stale);
    assert!(cli.read("stale.replay").contains("[1,[254,0,0,6]]"), "the controls are kept");
    assert!(cli.read("damaged.replay") == damaged);
    assert!(cli.read("cut.replay") == sound[..sound.len() - 9]);
    assert_eq!(cli.read("slow.scenario.toml").as_bytes(), scenario);
    assert!(cli.fails(&["test", "."]).contains("2 passed, 2 failed;"));
}

#[test]
fn blessing_warns_of_a_new_outcome_and_refuses_when_it_cannot_keep_the_old_one() {
    let cli = CliFixture::new();
    let nearer_goal = recorded().replace("at = [0, 400]", "at = [0, -280]");
    cli.write("a.replay", &nearer_goal);
    let said = cli.fails(&["test", "a.replay"]);
    assert!(said.contains("it ended at 6.00 s (driving)") && said.contains("(escaped)"), "{said}");
    cli.write("blocked", "a file, not a folder");
    let said = cli.fails(&["test", "a.replay", "--bless", "--failures", "blocked"]);
    assert!(said.contains("not blessed") && cli.read("a.replay") == nearer_goal, "{said}");
    let said = cli.ok(&["test", "a.replay", "--bless"]).out;
    assert!(
        said.contains("6.00 s (driving), and now") && said.contains("outcome has changed"),
        "{said}"
    );
}
