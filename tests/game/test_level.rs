//! A small flat level that loads at once, and runs on it.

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

pub const PURSUER: &str = "[[pursuer]]\nat = [0, -380]\nheading = 0\n";

/// Full throttle from the start, and a touch of right from 3 s.
pub const SWERVE: &str = "[[input]]\nat = 0\nthrottle = 1\n[[input]]\nat = 3\nsteer = 0.3\n";

impl CliFixture {
    /// Writes `NAME.scenario.toml`, in which `rest` begins at line 4, and its level: the yard, and `more`.
    pub fn scenario(&self, name: &str, more: &str, seconds: f32, rest: &str) -> PathBuf {
        self.write(&format!("{name}.toml"), format!("{TEST_LEVEL}{more}"));
        let level = name.rsplit('/').next().unwrap();
        let text = format!("format = 1\nlevel = \"{level}.toml\"\nseconds = {seconds}\n{rest}");
        self.write(&format!("{name}.scenario.toml"), text)
    }
}

pub fn run(more: &str, seconds: f32, rest: &str) -> Run {
    Run::open(&CliFixture::new().scenario("yard", more, seconds, rest), None).unwrap()
}

/// The text of a recording of six seconds, with one pursuer.
pub fn recorded() -> String {
    run(PURSUER, 6.0, SWERVE).record().0
}

/// A recording with the line for one tick changed.
pub fn edited(recording: &str, tick: u32, edit: impl Fn(&mut serde_json::Value)) -> String {
    let line = recording.lines().find(|it| it.starts_with(&format!("{{\"tick\":{tick},"))).unwrap();
    let mut value = serde_json::from_str(line).unwrap();
    edit(&mut value);
    recording.replace(line, &value.to_string())
}

/// A recording in which the throttle is a hair less open in the one tick after 2 s.
pub fn with_one_control_changed(recording: &str) -> String {
    edited(recording, 135, |line| {
        assert_eq!(line["controls"], serde_json::json!([[15, [255, 0, 0, 6]]]));
        line["controls"] = serde_json::json!([[1, [254, 0, 0, 6]], [14, [255, 0, 0, 6]]]);
    })
}
