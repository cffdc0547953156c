//! The stretches that a generated road is made of. Each keeps to its own band of the map, and is
//! entered and left heading north, so they fit together in any order and never cross.

use super::page::{Page, Spot, pair};

/// Metres north that each stretch covers.
pub const STRETCH_LENGTH: f32 = 400.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stretch {
    Bends,
    Hairpins,
    Fork,
    Farm,
    Hamlet,
}

impl Stretch {
    /// Opens with easy bends, and then deals from shuffled packs, so every level has every kind.
    pub fn deal(page: &mut Page, count: usize) -> Vec<Self> {
        let mut dealt = vec![Self::Bends];
        while dealt.len() < count {
            let mut pack = vec![Self::Bends, Self::Hairpins, Self::Fork, Self::Farm, Self::Hamlet];
            while !pack.is_empty() {
                dealt.push(pack.swap_remove(page.index(pack.len())));
            }
        }
        dealt.truncate(count);
        dealt
    }

    /// Whether it has a side road in which a pursuer can lie in wait.
    pub fn has_cover(self) -> bool {
        matches!(self, Self::Fork | Self::Farm | Self::Hamlet)
    }

    /// `guard` is the kind of pursuer that waits here, if any does.
    pub fn lay(self, page: &mut Page, guard: Option<&str>) {
        match self {
            Self::Bends => bends(page),
            Self::Hairpins => hairpins(page),
            Self::Fork => fork(page, guard),
            Self::Farm => farm(page, guard),
            Self::Hamlet => hamlet(page, guard),
        }
    }
}

fn bends(page: &mut Page) {
    page.remark("Bends through the woods.");
    let spots = [
        (0.0, 35.0),
        (page.between(10.0, 55.0), page.between(115.0, 140.0)),
        (page.between(-35.0, 5.0), page.between(220.0, 250.0)),
        (20.0, 355.0),
        (20.0, STRETCH_LENGTH),
    ];
    page.main_road(&spots);
    page.forest(0.0, STRETCH_LENGTH);
    let area = page.outline("area", &[(-90.0, 0.0), (110.0, 0.0), (110.0, 400.0), (-90.0, 400.0)]);
    page.table("prop", ["kind = \"rock\"".into(), area, "count = 25".into()]);
}

fn hairpins(page: &mut Page) {
    page.remark("Two hairpins, with red posts round the outside of each.");
    page.sign((-8.0, 45.0), "HAIRPINS");
    page.main_road(&[(0.0, 60.0), (14.0, 108.0), (55.0, 135.0)]);
    let turns =
        [(page.between(110.0, 150.0), 165.0, 1.0), (page.between(-70.0, -35.0), 235.0, -1.0)];
    for (across, north, way) in turns {
        let radius = page.between(17.0, 23.0);
        let round = |radius: f32| {
            [(0.0, -1.0), (0.71, -0.71), (1.0, 0.0), (0.71, 0.71), (0.0, 1.0)]
                .map(|(out, on)| (across + out * radius * way, north + on * radius))
        };
        page.main_road(&round(radius));
        for (across, north) in round(radius + 6.5) {
            let at = format!("at = {}", pair(page.at(across, north)));
            let keys = ["kind = \"post\"", &at, "size = 1.6", "color = \"#ff3020\""];
            page.table("prop", keys.map(String::from));
        }
    }
    page.main_road(&[(12.0, 277.0), (40.0, 330.0), (42.0, STRETCH_LENGTH)]);
    page.forest(0.0, STRETCH_LENGTH);
}

fn fork(page: &mut Page, guard: Option<&str>) {
    page.remark("A fork. The track joins the road again further on.");
    let (divergence, meeting) = ((0.0, 50.0), (10.0, 365.0));
    let bow = page.between(40.0, 70.0);
    page.main_road(&[divergence, (bow * 0.4, 130.0), (bow, 215.0), (bow * 0.5, 300.0), meeting]);
    page.main_road(&[(10.0, STRETCH_LENGTH)]);
    let far = (-page.between(60.0, 110.0), 190.0);
    let surface = page.pick(&["gravel", "gravel", "mud"]);
    page.track(
        &[divergence, (-35.0, 105.0), far, (-45.0, 270.0), (-28.0, 325.0), meeting],
        surface,
    );
    let text = page.side(format!("↖ {}", page.town), format!("{} ↗", page.town));
    page.sign((-7.0, 95.0), &text);
    page.prop("logs", (far.0 - 11.0, far.1), 0.0, None);
    if let Some(kind) = guard {
        let patrol = page.outline("patrol", &[(-45.0, 270.0), (-35.0, 105.0)]);
        let at = format!("at = {}", pair(page.at(far.0, far.1)));
        page.table("pursuer", [format!("kind = {kind:?}"), at, patrol]);
    }
    page.forest(0.0, STRETCH_LENGTH);
}

fn farm(page: &mut Page, guard: Option<&str>) {
    page.remark("A dead end to a farm, where a dark car can hide behind the barn or the logs.");
    let turning = (8.0, 150.0);
    let swing = page.between(35.0, 70.0);
    page.main_road(&[(0.0, 60.0), turning, (swing, 260.0), (45.0, 350.0), (45.0, STRETCH_LENGTH)]);
    let test_level = (-page.between(95.0, 130.0), 205.0);
    page.track(&[turning, (-25.0, 180.0), (-60.0, 188.0), test_level], "gravel");
    let text = page.side("DEAD END →", "← DEAD END");
    page.sign((-7.0, 135.0), text);
    page.prop("barn", (test_level.0 + 10.0, test_level.1 - 22.0), 0.0, None);
    page.prop("logs", (test_level.0 + 22.0, test_level.1 + 6.0), 90.0, None);
    page.prop("wreck", (test_level.0 - 10.0, test_level.1 + 12.0), 40.0, None);
    ambush(page, guard, (-25.0, 180.0), 130.0, turning);
    page.forest(0.0, 165.0);
    page.forest(225.0, STRETCH_LENGTH);
}

fn hamlet(page: &mut Page, guard: Option<&str>) {
    page.remark("A hamlet at a crossroads. Both side roads are dead ends.");
    let crossing = (0.0, 210.0);
    page.main_road(&[(0.0, 80.0), crossing, (0.0, 300.0), (0.0, STRETCH_LENGTH)]);
    page.track(
        &[(-110.0, 235.0), (-50.0, 212.0), crossing, (50.0, 208.0), (120.0, 180.0)],
        "gravel",
    );
    page.sign((-8.0, 195.0), &format!("{} ↑", page.town));
    page.street(110.0, 3);
    page.street(240.0, 2);
    page.prop("barn", (-85.0, 200.0), 20.0, None);
    ambush(page, guard, (24.0, 209.0), 270.0, crossing);
    page.forest(0.0, 80.0);
    page.forest(310.0, STRETCH_LENGTH);
}

/// A pursuer that sits dark in a side road, and pulls out when the player has passed its mouth.
fn ambush(page: &mut Page, guard: Option<&str>, spot: Spot, heading: f32, mouth: Spot) {
    let Some(kind) = guard else { return };
    let at = page.at(spot.0, spot.1);
    let name = format!("ambush at {}", pair(at));
    let keys = [
        format!("name = {name:?}"),
        format!("kind = {kind:?}"),
        format!("at = {}", pair(at)),
        format!("heading = {}", page.side(360.0 - heading, heading)),
        "start = \"sleep\"".into(),
    ];
    page.table("pursuer", keys);
    let mouth = format!("at = {}", pair(page.at(mouth.0, mouth.1)));
    page.table("trigger", [mouth, "radius = 14".into(), format!("wake = [{name:?}]")]);
}
