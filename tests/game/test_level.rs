//! Test helpers: a small flat level that loads quickly, and scenarios and recordings made on it.

use std::path::PathBuf;

use rearview::{level::VehicleId, replay::Run};

use crate::cli_fixture::CliFixture;

pub const PLAYER: VehicleId = VehicleId::PLAYER;
pub const FIRST_PURSUER: VehicleId = VehicleId(1);

/// The player starts at [0, -300], facing north along a straight road.
pub const TEST_LEVEL: &str = r#"format = 1
name = "Yard"
terrain = { size = [300, 900], relief = 0, surface = "asphalt" }
player = { at = [0, -300], heading = 0 }
goal = { at = [0, 400], radius = 10 }
road = [{ points = [[0, -420], [0, 420]], width = 8 }]
"#;

/// A table to append to the level: one pursuer, 80 m behind the player.
pub const PURSUER: &str = "[[pursuer]]\nat = [0, -380]\nheading = 0\n";

/// Scenario inputs: full throttle from the start, and slight right steering from 3 s.
pub const SWERVE: &str = "[[input]]\nat = 0\nthrottle = 1\n[[input]]\nat = 3\nsteer = 0.3\n";

impl CliFixture {
    /// Writes two files, and returns the path of the second:
    /// - `NAME.toml`, which is [`TEST_LEVEL`] followed by `level_extra`;
    /// - `NAME.scenario.toml`, which runs that level and has `scenario_extra` from its line 4.
    pub fn scenario(
        &self,
        name: &str,
        level_extra: &str,
        seconds: f32,
        scenario_extra: &str,
    ) -> PathBuf {
        self.write(&format!("{name}.toml"), format!("{TEST_LEVEL}{level_extra}"));
        let level = name.rsplit('/').next().unwrap();
        let text =
            format!("format = 1\nlevel = \"{level}.toml\"\nseconds = {seconds}\n{scenario_extra}");
        self.write(&format!("{name}.scenario.toml"), text)
    }
}

/// A run on the test level. The arguments are those of [`CliFixture::scenario`].
pub fn run(level_extra: &str, seconds: f32, scenario_extra: &str) -> Run {
    Run::open(&CliFixture::new().scenario("yard", level_extra, seconds, scenario_extra), None)
        .unwrap()
}

/// The text of a recording of six seconds, with one pursuer.
pub fn sample_recording() -> String {
    run(PURSUER, 6.0, SWERVE).record().0
}

/// The text of a recording, with `edit` applied to the JSON line for `tick`.
pub fn with_edited_line(
    recording: &str,
    tick: u32,
    edit: impl Fn(&mut serde_json::Value),
) -> String {
    let prefix = format!("{{\"tick\":{tick},");
    let line = recording.lines().find(|line| line.starts_with(&prefix)).unwrap();
    let mut value = serde_json::from_str(line).unwrap();
    edit(&mut value);
    recording.replace(line, &value.to_string())
}

/// Takes [`sample_recording`], and lowers the throttle by one step for the single tick after 2 s.
pub fn with_one_control_changed(recording: &str) -> String {
    with_edited_line(recording, 135, |line| {
        // Controls are run-length encoded, as `[ticks, bytes]`. The first byte is the throttle.
        assert_eq!(line["controls"], serde_json::json!([[15, [255, 0, 0, 6]]]));
        line["controls"] = serde_json::json!([[1, [254, 0, 0, 6]], [14, [255, 0, 0, 6]]]);
    })
}
