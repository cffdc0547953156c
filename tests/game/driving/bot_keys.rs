//! A scenario's `[bot]` table, and the ways in which a tester names another car.

use crate::cli_fixture::CliFixture;

const LEVEL: &str = r#"format = 1
name = "Loop"
player = { at = [0, -400] }
goal = { at = [0, 500] }
road = [
  { points = [[0, -500], [0, -100], [0, 200], [0, 550]] },
  { points = [[0, -100], [60, -20], [80, 50], [60, 120], [0, 200]] },
  { points = [[0, 300], [-80, 320]] },
]
pursuer = [
  { name = "twin", at = [-150, 0], start = "wait", kind = "deaf" },
  { name = "twin", at = [-150, 20], start = "wait", kind = "deaf" },
]
traffic = [{ name = "Van", car = "van", route = [[0, 540], [0, 420]], speed_kmh = 36 }]
"#;

fn with_scenario(body: &str) -> CliFixture {
    let cli = CliFixture::new();
    cli.write("level.toml", LEVEL);
    cli.write("pursuers/deaf.toml", "format = 1\nbase = \"rammer\"\nsight = 0\nhearing = 0");
    cli.write(
        "a.scenario.toml",
        format!("format = 1\nlevel = \"level.toml\"\nseconds = 150\n{body}"),
    );
    cli
}

fn assert_passes(body: &str) {
    with_scenario(body).ok(&["test", "a.scenario.toml"]);
}

#[test]
fn the_bot_keeps_to_its_speed_and_its_offset_on_the_road_or_off_it() {
    for offset in [-2.5, 2.5, 5.5, -20.0] {
        assert_passes(&format!(
            "driver = \"bot\"\nbot = {{ speed_kmh = 50, offset = {offset} }}\nexpect = [\n\
             {{ during = [10, 18], speed_kmh = {{ min = 47, max = 51 }}, east = {{ min = {}, max = {} }} }},\n\
             {{ outcome = \"escaped\" }}]",
            offset - 0.3,
            offset + 0.3
        ));
    }
}

#[test]
fn the_bot_goes_by_its_via_places_waits_where_told_and_turns_round_at_a_dead_end() {
    assert_passes(
        "driver = \"bot\"\nbot = { via = [{ at = [80, 50], wait = 12 }, [-75, 319]] }\nexpect = [\n\
         { during = [32, 38], speed_kmh = { max = 1 }, east = { min = 72 } },\n\
         { within = [40, 150], east = { max = -65 } },\n\
         { outcome = \"escaped\", damage = 0 }]",
    );
}

#[test]
fn a_bot_table_that_cannot_work_is_an_error_that_names_the_cause() {
    for (body, message) in [
        ("bot = { offset = 1 }", "no bot drives"),
        ("driver = \"blind\"\nbot = { senses = [\"ears\"] }", "a blind bot has no senses"),
        ("driver = \"bot\"\nbot = { senses = [\"mirror\"] }", "mirrors"),
        ("driver = \"bot\"\nbot = { via = [[0, 9000]] }", "off the map"),
        ("driver = \"bot\"\nbot = { via = [{ at = [0, 0], wiat = 1 }] }", "via"),
    ] {
        let errors = with_scenario(body).fails(&["trace", "a.scenario.toml"]);
        assert!(errors.contains(message), "{body}: {errors}");
    }
}

#[test]
fn an_expectation_and_a_trace_can_follow_a_named_car() {
    let cli =
        with_scenario("expect = [{ car = \"van\", at = 8, speed_kmh = { min = 33, max = 38 } }]");
    cli.ok(&["test", "a.scenario.toml"]);
    let north_at_start = |name| {
        let trace = cli.ok(&["trace", "a.scenario.toml", "--car", name]).stdout;
        trace.lines().nth(1).unwrap().split(',').nth(3).unwrap().to_owned()
    };
    assert_eq!(north_at_start("van"), "540.0000");
    assert_eq!(north_at_start("2"), "20.0000");
    assert!(cli.fails(&["trace", "a.scenario.toml", "--car", "twin"]).contains("1, 2"));
    assert!(
        cli.fails(&["trace", "a.scenario.toml", "--car", "vna"]).contains("no car called `vna`")
    );

    let failing = with_scenario("expect = [{ car = \"van\", at = 8, speed_kmh = 0 }]");
    assert_eq!(failing.run(&["test", "a.scenario.toml"]).status, Some(1));
}
