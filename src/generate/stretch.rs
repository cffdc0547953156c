//! The stretches that a generated road is made of. Each keeps to its own band of the map, and is
//! entered and left heading north, so they fit together in any order and never cross.

use super::writer::{LevelWriter, LocalPoint, toml_pair};

/// Metres north that each stretch covers.
pub const STRETCH_LENGTH: f32 = 400.0;
/// Metres from the middle of the road to the red posts round a hairpin.
const HAIRPIN_POST_OFFSET: f32 = 6.5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stretch {
    Bends,
    Hairpins,
    Fork,
    Farm,
    Hamlet,
    TimberTrack,
    Pond,
}

impl Stretch {
    /// Chooses `count` stretches: easy bends first, and then shuffled sets of the other kinds, so
    /// that none comes twice before each has come once.
    pub fn shuffled(writer: &mut LevelWriter, count: usize) -> Vec<Self> {
        let mut chosen = vec![Self::Bends];
        while chosen.len() < count {
            let mut unused = vec![
                Self::Hairpins,
                Self::Fork,
                Self::Farm,
                Self::Hamlet,
                Self::TimberTrack,
                Self::Pond,
            ];
            while !unused.is_empty() {
                chosen.push(unused.swap_remove(writer.random_index(unused.len())));
            }
        }
        chosen.truncate(count);
        chosen
    }

    /// Whether it has a side road, in which a pursuer can wait.
    pub fn has_side_road(self) -> bool {
        matches!(self, Self::Fork | Self::Farm | Self::Hamlet)
    }

    /// Writes the stretch in the writer's current frame. `pursuer` is the kind of pursuer that
    /// waits here, if any does.
    pub fn write(self, writer: &mut LevelWriter, pursuer: Option<&str>) {
        match self {
            Self::Bends => bends(writer),
            Self::Hairpins => hairpins(writer),
            Self::Fork => fork(writer, pursuer),
            Self::Farm => farm(writer, pursuer),
            Self::Hamlet => hamlet(writer, pursuer),
            Self::TimberTrack => timber_track(writer),
            Self::Pond => pond(writer),
        }
    }
}

fn bends(writer: &mut LevelWriter) {
    writer.comment("Bends through the woods.");
    let points = [
        (0.0, 35.0),
        (writer.between(10.0, 55.0), writer.between(115.0, 140.0)),
        (writer.between(-35.0, 5.0), writer.between(220.0, 250.0)),
        (20.0, 355.0),
        (20.0, STRETCH_LENGTH),
    ];
    writer.main_road(&points);
    writer.forest(0.0, STRETCH_LENGTH);
    let area =
        writer.points_key("area", &[(-90.0, 0.0), (110.0, 0.0), (110.0, 400.0), (-90.0, 400.0)]);
    writer.table("prop", ["kind = \"rock\"".into(), area, "count = 25".into()]);
}

fn hairpins(writer: &mut LevelWriter) {
    writer.comment("Two hairpins, with red posts round the outside of each.");
    writer.sign((-8.0, 45.0), "HAIRPINS");
    writer.main_road(&[(0.0, 60.0), (14.0, 108.0), (55.0, 135.0)]);
    let first_centre = (writer.between(110.0, 150.0), 165.0);
    let second_centre = (writer.between(-70.0, -35.0), 235.0);
    hairpin(writer, first_centre, 1.0);
    hairpin(writer, second_centre, -1.0);
    writer.main_road(&[(12.0, 277.0), (40.0, 330.0), (42.0, STRETCH_LENGTH)]);
    writer.forest(0.0, STRETCH_LENGTH);
}

/// Writes a half circle of road and its posts. It bulges to the `side` (1 or -1) of its centre.
fn hairpin(writer: &mut LevelWriter, centre: LocalPoint, side: f32) {
    let (across, north) = centre;
    let half_circle = |radius: f32| {
        [(0.0, -1.0), (0.71, -0.71), (1.0, 0.0), (0.71, 0.71), (0.0, 1.0)]
            .map(|(outward, forward)| (across + outward * radius * side, north + forward * radius))
    };
    let radius = writer.between(17.0, 23.0);
    writer.main_road(&half_circle(radius));
    for post in half_circle(radius + HAIRPIN_POST_OFFSET) {
        let at = writer.at_key(post);
        let keys = ["kind = \"post\"", &at, "size = 1.6", "color = \"#ff3020\""];
        writer.table("prop", keys.map(String::from));
    }
}

fn fork(writer: &mut LevelWriter, pursuer: Option<&str>) {
    writer.comment("A fork. The track joins the road again further on.");
    let split = (0.0, 50.0);
    let rejoin = (10.0, 365.0);
    let bulge = writer.between(40.0, 70.0);
    writer.main_road(&[split, (bulge * 0.4, 130.0), (bulge, 215.0), (bulge * 0.5, 300.0), rejoin]);
    writer.main_road(&[(10.0, STRETCH_LENGTH)]);
    let apex_across = -writer.between(60.0, 110.0);
    let apex_north = 190.0;
    let apex = (apex_across, apex_north);
    let surface = writer.pick(&["gravel", "gravel", "mud"]);
    writer.track(&[split, (-35.0, 105.0), apex, (-45.0, 270.0), (-28.0, 325.0), rejoin], surface);
    let text = writer.if_mirrored(format!("↖ {}", writer.town), format!("{} ↗", writer.town));
    writer.sign((-7.0, 95.0), &text);
    writer.prop("logs", (apex_across - 11.0, apex_north), 0.0, None);
    if let Some(kind) = pursuer {
        let patrol = writer.points_key("patrol", &[(-45.0, 270.0), (-35.0, 105.0)]);
        writer.table("pursuer", [format!("kind = {kind:?}"), writer.at_key(apex), patrol]);
    }
    writer.forest(0.0, STRETCH_LENGTH);
}

fn timber_track(writer: &mut LevelWriter) {
    writer.comment("A blind bend, and just round it a timber track that loops back. A dark car can hide behind the logs.");
    let apex = writer.between(55.0, 70.0);
    let turn_off = (apex - 22.0, 200.0);
    let rejoin = (5.0, 350.0);
    writer.main_road(&[
        (0.0, 40.0),
        (25.0, 95.0),
        (apex, 150.0),
        turn_off,
        (8.0, 265.0),
        rejoin,
        (5.0, STRETCH_LENGTH),
    ]);
    let yard = (apex + 12.0, 262.0);
    writer.track(
        &[turn_off, (apex - 14.0, 222.0), yard, (apex - 5.0, 310.0), (28.0, 332.0), rejoin],
        "gravel",
    );
    writer.prop("logs", (yard.0 - 13.0, yard.1), 0.0, None);
    writer.prop("logs", (yard.0 + 11.0, yard.1 - 6.0), 20.0, None);
    writer.sign((apex - 11.0, 197.0), "TIMBER");
    writer.forest(0.0, STRETCH_LENGTH);
}

fn pond(writer: &mut LevelWriter) {
    writer.comment("A fenced bend, with a deep pond on its outside.");
    let apex = writer.between(45.0, 65.0);
    writer.main_road(&[
        (0.0, 50.0),
        (apex * 0.5, 130.0),
        (apex, 205.0),
        (apex * 0.6, 285.0),
        (15.0, 355.0),
        (15.0, STRETCH_LENGTH),
    ]);
    let shore =
        [(11.0, 180.0), (38.0, 185.0), (48.0, 220.0), (30.0, 262.0), (2.0, 262.0), (11.0, 220.0)];
    let area = writer.points_key("area", &shore.map(|(across, north)| (apex + across, north)));
    writer.table("pool", [area, "depth = 2.5".into()]);
    for post in 0..14_u8 {
        let north = 184.0 + 3.0 * f32::from(post);
        writer.prop("fence", (apex + 8.0, north), 0.0, None);
    }
    writer.forest(0.0, 165.0);
    writer.forest(275.0, STRETCH_LENGTH);
}

fn farm(writer: &mut LevelWriter, pursuer: Option<&str>) {
    writer.comment("A dead end to a farm, where a dark car can hide behind the barn or the logs.");
    let junction = (8.0, 150.0);
    let bulge = writer.between(35.0, 70.0);
    writer.main_road(&[
        (0.0, 60.0),
        junction,
        (bulge, 260.0),
        (45.0, 350.0),
        (45.0, STRETCH_LENGTH),
    ]);
    let farm_across = -writer.between(95.0, 130.0);
    let farm_north = 205.0;
    writer.track(&[junction, (-25.0, 180.0), (-60.0, 188.0), (farm_across, farm_north)], "gravel");
    let text = writer.if_mirrored("DEAD END →", "← DEAD END");
    writer.sign((-7.0, 135.0), text);
    writer.prop("barn", (farm_across + 10.0, farm_north - 22.0), 0.0, None);
    writer.prop("logs", (farm_across + 22.0, farm_north + 6.0), 90.0, None);
    writer.prop("wreck", (farm_across - 10.0, farm_north + 12.0), 40.0, None);
    if let Some(kind) = pursuer {
        ambush(writer, kind, (-25.0, 180.0), 130.0, junction);
    }
    writer.forest(0.0, 165.0);
    writer.forest(225.0, STRETCH_LENGTH);
}

fn hamlet(writer: &mut LevelWriter, pursuer: Option<&str>) {
    writer.comment("A hamlet at a crossroads. Both side roads are dead ends.");
    let crossing = (0.0, 210.0);
    writer.main_road(&[(0.0, 80.0), crossing, (0.0, 300.0), (0.0, STRETCH_LENGTH)]);
    writer.track(
        &[(-110.0, 235.0), (-50.0, 212.0), crossing, (50.0, 208.0), (120.0, 180.0)],
        "gravel",
    );
    writer.sign((-8.0, 195.0), &format!("{} ↑", writer.town));
    writer.street(110.0, 3);
    writer.street(240.0, 2);
    writer.prop("barn", (-85.0, 200.0), 20.0, None);
    if let Some(kind) = pursuer {
        ambush(writer, kind, (24.0, 209.0), 270.0, crossing);
    }
    writer.forest(0.0, 80.0);
    writer.forest(310.0, STRETCH_LENGTH);
}

/// Writes a pursuer that waits unlit in a side road, and the trigger that wakes it when the player
/// passes the junction.
fn ambush(
    writer: &mut LevelWriter,
    kind: &str,
    position: LocalPoint,
    heading: f32,
    junction: LocalPoint,
) {
    let name = format!("ambush at {}", toml_pair(writer.to_world(position)));
    let keys = [
        format!("name = {name:?}"),
        format!("kind = {kind:?}"),
        writer.at_key(position),
        format!("heading = {}", writer.if_mirrored(360.0 - heading, heading)),
        "start = \"sleep\"".into(),
    ];
    writer.table("pursuer", keys);
    let keys = [writer.at_key(junction), "radius = 14".into(), format!("wake = [{name:?}]")];
    writer.table("trigger", keys);
}
