//! Makes a level from a seed: a road north through a shuffled run of stretches, written as a
//! commented file that uses only built-in assets.

mod page;
mod stretch;

use bevy::math::vec2;

use crate::units::Seed;
use page::{Page, pair};
use stretch::{STRETCH_LENGTH, Stretch};

/// Levels get no harder past this.
pub const HARDEST: u32 = 12;
/// Metres from the map's middle to its east and west edges.
const HALF_WIDTH: f32 = 520.0;
/// Metres of road before the first stretch, and after the last.
const RUN_UP: f32 = 260.0;
const RUN_OUT: f32 = 220.0;
const TOWNS: [&str; 8] =
    ["Sörby", "Åkra", "Lindö", "Hallen", "Näset", "Vindeln", "Björna", "Ramsele"];

/// The text of a level. `hardness` 0 is two rammers on a clear night; more makes the road longer,
/// the weather worse, and the pursuers more and nastier.
pub fn level(seed: Seed, hardness: u32) -> String {
    let hard = hardness.min(HARDEST);
    let mut page = Page::new(seed.rng("generate", hardness as usize));
    page.town = page.pick(&TOWNS);
    let stretches = Stretch::deal(&mut page, 6 + hard as usize / 2);
    let length = RUN_UP + stretches.len() as f32 * STRETCH_LENGTH + RUN_OUT;

    page.begin(vec2(0.0, -length / 2.0), 1.0);
    let start = page.at(0.0, 170.0);
    set_out(&mut page, hard);
    let mut ambushes = hard.div_ceil(3);
    for (index, stretch) in stretches.into_iter().enumerate() {
        page.carry_on();
        if index > 0 && index % 3 == 0 {
            page.table("checkpoint", [format!("at = {}", pair(page.at(0.0, 0.0)))]);
        }
        let guard = (ambushes > 0 && stretch.has_cover()).then(|| pursuer_kind(&mut page, hard));
        ambushes -= u32::from(guard.is_some());
        stretch.lay(&mut page, guard);
    }
    page.carry_on();
    let goal = arrive(&mut page);

    let gloom = hard as f32 / HARDEST as f32;
    let visibility = (450.0 - 310.0 * gloom) * page.between(0.85, 1.15);
    let rain = if page.between(0.0, 1.0) < gloom * 1.3 { page.between(0.3, 1.0) } else { 0.0 };
    let (land, relief) = (page.between(0.0, 1e6) as u32, page.between(18.0, 32.0 + 16.0 * gloom));
    format!(
        "# Made by `rearview generate --seed {seed} --hardness {hardness}`. Edit it as you like.\n\
         format = 1\nname = \"The road to {town}\"\n\
         about = \"{town} lies {far:.1} km to the north, and you are not alone on the road.\"\n\
         seed = {land}\n\n\
         [terrain]\nsize = {size}\nrelief = {relief:.0}\n\n\
         [weather]\nvisibility = {visibility:.0}\nrain = {rain:.1}\n\n\
         [player]\nat = {start}\n\n[goal]\nat = {goal}\nradius = 12\n{tables}",
        seed = seed.0,
        town = page.town,
        far = goal.distance(start) / 1000.0,
        size = pair(vec2(2.0 * HALF_WIDTH, length + 100.0)),
        start = pair(start),
        goal = pair(goal),
        tables = page.finish(),
    )
}

fn pursuer_kind(page: &mut Page, hard: u32) -> &'static str {
    let kinds = ["rammer", "dazzler", "lurker", "dazzler", "lurker"];
    page.pick(&kinds[..(1 + hard as usize).min(kinds.len())])
}

/// The start, and those who hunt from it.
fn set_out(page: &mut Page, hard: u32) {
    page.remark("Posts and poles line the whole road.");
    for (kind, offset) in [("post", 1.0), ("post", -1.0), ("pole", 4.5)] {
        let row =
            [format!("kind = {kind:?}"), "road = \"main\"".into(), format!("offset = {offset}")];
        page.table("prop", row);
    }
    page.remark("The start. These hunt you from the first moment.");
    page.main_road(&[(0.0, 0.0), (0.0, 170.0), (0.0, RUN_UP)]);
    for index in 0..2 + hard / 5 {
        let kind = if index == 1 { "rammer" } else { pursuer_kind(page, hard) };
        let at = page.at(if index % 2 == 0 { 1.2 } else { -1.6 }, 95.0 - 24.0 * index as f32);
        page.table("pursuer", [format!("kind = {kind:?}"), format!("at = {}", pair(at))]);
    }
    page.sign((7.5, 215.0), &format!("{} ↑", page.town));
    page.forest(-50.0, RUN_UP);
}

/// The lit village at the end. Returns the goal.
fn arrive(page: &mut Page) -> crate::units::Place {
    page.remark(&format!("{}: the goal, under its lamps.", page.town));
    page.main_road(&[(0.0, 80.0), (0.0, RUN_OUT)]);
    page.sign((7.5, 30.0), page.town);
    page.street(60.0, 5);
    page.prop("neon", (-9.0, 165.0), 180.0, Some("OPEN"));
    page.at(0.0, 160.0)
}
