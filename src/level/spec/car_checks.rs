//! Rules for a car file that involve several values, which the schema's ranges cannot express.
//! The catalog reports each broken rule when it loads the car.

use bevy::math::Vec2;

use super::{Body, CarSpec};

/// The least distance from the belt to the roof, in metres.
const MIN_WINDOW_HEIGHT: f32 = 0.2;
/// The furthest that a headlamp may be from the car's origin along x or y, in metres.
const MAX_LAMP_OFFSET: f32 = 5.0;

/// A rule that a car file breaks.
pub struct CarFault {
    /// The path of the value to blame, such as `/body/cabin`.
    pub path: String,
    pub message: &'static str,
    pub help: &'static str,
}

#[derive(Default)]
struct CarFaults(Vec<CarFault>);

impl CarFaults {
    /// Records a fault unless the rule `holds`.
    fn require(&mut self, holds: bool, path: &str, message: &'static str, help: &'static str) {
        if !holds {
            self.0.push(CarFault { path: path.to_owned(), message, help });
        }
    }
}

impl CarSpec {
    /// Every rule that this car breaks.
    pub fn faults(&self) -> Vec<CarFault> {
        let mut faults = CarFaults::default();
        check_body(&self.body, &mut faults);
        check_drivetrain(self, &mut faults);
        faults.require(
            self.lamps.head.iter().all(|lamp| lamp.abs().max_element() <= MAX_LAMP_OFFSET),
            "/lamps/head",
            "a lamp is far from the car",
            "keep each within 5 m",
        );
        check_mirrors(self, &mut faults);
        faults.0
    }
}

fn check_body(body: &Body, faults: &mut CarFaults) {
    let Body { length, height, belt, cabin, eye, width, .. } = *body;
    let front_to_back = [-length / 2.0, cabin[0], cabin[1], cabin[2], cabin[3], length / 2.0];
    faults.require(
        front_to_back.is_sorted_by(|a, b| a < b),
        "/body/cabin",
        "the cabin does not fit the body",
        "give four rising numbers within half the length of 0",
    );
    faults.require(
        height >= belt + MIN_WINDOW_HEIGHT,
        "/body/belt",
        "there is no room for windows",
        "keep the belt 0.2 below the height",
    );
    let eye_in_cabin = eye.x.abs() < width / 2.0
        && (belt..height).contains(&eye.y)
        && (cabin[0]..cabin[3]).contains(&eye.z);
    faults.require(
        eye_in_cabin,
        "/body/eye",
        "the eye is outside the cabin",
        "put it between the belt and the roof, behind the windscreen",
    );
}

fn check_drivetrain(car: &CarSpec, faults: &mut CarFaults) {
    let torque = &car.engine.torque;
    let in_range = torque
        .iter()
        .all(|point| (100.0..=20_000.0).contains(&point.x) && (0.0..=5000.0).contains(&point.y));
    faults.require(
        in_range && torque.is_sorted_by(|a, b| a.x < b.x),
        "/engine/torque",
        "this is not a torque curve",
        "give rising rpm from 100 to 20000, with 0 to 5000 newton-metres",
    );
    faults.require(
        car.gearbox.ratios.is_sorted_by(|a, b| a > b),
        "/gearbox/ratios",
        "the gears are out of order",
        "list the ratios from the largest down",
    );
}

fn check_mirrors(car: &CarSpec, faults: &mut CarFaults) {
    for (index, mirror) in car.mirror.iter().enumerate() {
        let path = |key: &str| format!("/mirror/{index}/{key}");
        let unique =
            car.mirror[..index].iter().all(|other| !other.name.eq_ignore_ascii_case(&mirror.name));
        faults.require(unique, &path("name"), "two mirrors have this name", "rename one");
        faults.require(
            mirror.at.z < car.body.eye.z - mirror.size.max_element(),
            &path("at"),
            "the mirror is not in front of the driver",
            "move it forward, to a lower z",
        );
        faults.require(
            mirror.radius.is_none_or(|radius| radius >= 2.0 * mirror.size.length()),
            &path("radius"),
            "the glass is curved too tightly for its size",
            "make the radius at least twice its diagonal",
        );
        faults.require(
            mirror.outline.is_empty() || is_valid_outline(&mirror.outline),
            &path("outline"),
            "the outline does not go round the middle of the glass",
            "give three or more corners in order round [0, 0], each from -1 to 1",
        );
    }
}

/// Whether the corners stay within -1 to 1 and go round the origin in one direction.
fn is_valid_outline(outline: &[Vec2]) -> bool {
    let turns =
        || (0..outline.len()).map(|i| outline[i].perp_dot(outline[(i + 1) % outline.len()]));
    let goes_round =
        outline.len() >= 3 && (turns().all(|turn| turn > 0.0) || turns().all(|turn| turn < 0.0));
    goes_round && outline.iter().all(|corner| corner.abs().max_element() <= 1.0)
}
