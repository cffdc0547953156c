//! Generates a random level from a seed, for the endless road and `rearview generate`. The level is
//! a road north through a shuffled series of stretches. It is written as a commented level file
//! that uses only built-in assets.
//!
//! Everything comes from one random stream, so changing the order of the draws changes every level.

mod stretch;
mod writer;

use bevy::math::vec2;

use crate::units::{Place, Seed};
use stretch::{STRETCH_LENGTH, Stretch};
use writer::{HALF_WIDTH, LevelWriter, toml_pair};

/// The hardness past which levels get no harder.
pub const MAX_HARDNESS: u32 = 12;

/// Metres of road before the first stretch.
const RUN_UP: f32 = 260.0;
/// Metres of road after the last stretch.
const RUN_OUT: f32 = 220.0;
/// Metres by which the terrain is longer than the road.
const TERRAIN_MARGIN: f32 = 100.0;
/// Metres from the road's south end to the player's start.
const PLAYER_START: f32 = 170.0;
/// Metres from the road's south end to the first pursuer.
const FIRST_PURSUER_START: f32 = 95.0;
/// Metres between the pursuers at the start.
const PURSUER_SPACING: f32 = 24.0;

/// The number of stretches at hardness 0.
const MIN_STRETCHES: usize = 6;
const STRETCHES_PER_CHECKPOINT: usize = 3;
/// The number of pursuers behind the player at the start, at hardness 0.
const MIN_CHASERS: u32 = 2;
/// The steps of hardness that add one stretch.
const HARDNESS_PER_STRETCH: usize = 2;
/// The steps of hardness that add one pursuer at the start.
const HARDNESS_PER_CHASER: u32 = 5;
/// The steps of hardness that add one pursuer waiting along the way.
const HARDNESS_PER_AMBUSH: u32 = 3;

/// Metres of visibility at hardness 0.
const CLEAR_VISIBILITY: f32 = 450.0;
/// Metres of visibility that are lost by [`MAX_HARDNESS`].
const VISIBILITY_LOSS: f32 = 310.0;
/// The chance of rain, as a multiple of the hardness's fraction of [`MAX_HARDNESS`].
const RAIN_CHANCE_FACTOR: f32 = 1.3;
/// The least relief of the terrain, in metres.
const MIN_RELIEF: f32 = 18.0;
/// The greatest relief at hardness 0, in metres.
const MAX_EASY_RELIEF: f32 = 32.0;
/// Metres that the greatest relief gains by [`MAX_HARDNESS`].
const RELIEF_GAIN: f32 = 16.0;

/// Where each traffic car starts and ends, as fractions of the main road's points.
const TRAFFIC: [(f32, f32); 3] = [(0.55, 0.06), (0.9, 0.3), (0.25, 0.95)];
/// The most by which each start differs from that.
const TRAFFIC_SCATTER: f32 = 0.06;

const TOWNS: [&str; 8] =
    ["Sörby", "Åkra", "Lindö", "Hallen", "Näset", "Vindeln", "Björna", "Ramsele"];

/// Returns the text of a level file. `hardness` 0 is two rammers on a clear night. A higher one
/// makes the road longer and the weather worse, and brings more pursuers of more dangerous kinds.
pub fn level(seed: Seed, hardness: u32) -> String {
    let capped = hardness.min(MAX_HARDNESS);
    let mut writer = LevelWriter::new(seed.rng("generate", hardness as usize));
    writer.town = writer.pick(&TOWNS);
    let stretch_count = MIN_STRETCHES + capped as usize / HARDNESS_PER_STRETCH;
    let stretches = Stretch::shuffled(&mut writer, stretch_count);
    let length = RUN_UP + stretches.len() as f32 * STRETCH_LENGTH + RUN_OUT;

    writer.set_frame(vec2(0.0, -length / 2.0), 1.0);
    let start = writer.to_world((0.0, PLAYER_START));
    write_start(&mut writer, capped);
    write_stretches(&mut writer, &stretches, capped);
    writer.begin_stretch();
    let goal = write_goal_village(&mut writer);
    write_traffic(&mut writer);

    let severity = capped as f32 / MAX_HARDNESS as f32;
    let visibility = (CLEAR_VISIBILITY - VISIBILITY_LOSS * severity) * writer.between(0.85, 1.15);
    let is_raining = writer.between(0.0, 1.0) < severity * RAIN_CHANCE_FACTOR;
    let rain = if is_raining { writer.between(0.3, 1.0) } else { 0.0 };
    let terrain_seed = writer.between(0.0, 1e6) as u32;
    let relief = writer.between(MIN_RELIEF, MAX_EASY_RELIEF + RELIEF_GAIN * severity);
    format!(
        "# Made by `rearview generate --seed {seed} --hardness {hardness}`. Edit it as you like.\n\
         format = 1\nname = \"The road to {town}\"\n\
         about = \"{town} lies {kilometres:.1} km to the north, and you are not alone on the road.\"\n\
         seed = {terrain_seed}\n\n\
         [terrain]\nsize = {size}\nrelief = {relief:.0}\n\n\
         [weather]\nvisibility = {visibility:.0}\nrain = {rain:.1}\n\n\
         [player]\nat = {start}\n\n[goal]\nat = {goal}\nradius = 12\n{tables}",
        seed = seed.0,
        town = writer.town,
        kilometres = goal.distance(start) / 1000.0,
        size = toml_pair(vec2(2.0 * HALF_WIDTH, length + TERRAIN_MARGIN)),
        start = toml_pair(start),
        goal = toml_pair(goal),
        tables = writer.finish(),
    )
}

/// Each step of hardness adds the next entry of the list to the choice.
fn random_pursuer_kind(writer: &mut LevelWriter, hardness: u32) -> &'static str {
    let kinds = ["rammer", "dazzler", "lurker", "dazzler", "lurker"];
    writer.pick(&kinds[..(1 + hardness as usize).min(kinds.len())])
}

/// Writes the posts and poles along the main road, the road's first part, and the pursuers on it.
fn write_start(writer: &mut LevelWriter, hardness: u32) {
    writer.comment("Posts and poles line the whole road.");
    for (kind, offset) in [("post", 1.0), ("post", -1.0), ("pole", 4.5)] {
        let keys =
            [format!("kind = {kind:?}"), "road = \"main\"".into(), format!("offset = {offset}")];
        writer.table("prop", keys);
    }
    writer.comment("The start. These hunt you from the first moment.");
    writer.main_road(&[(0.0, 0.0), (0.0, PLAYER_START), (0.0, RUN_UP)]);
    for index in 0..MIN_CHASERS + hardness / HARDNESS_PER_CHASER {
        let kind = if index == 1 { "rammer" } else { random_pursuer_kind(writer, hardness) };
        let across = if index % 2 == 0 { 1.2 } else { -1.6 };
        let north = FIRST_PURSUER_START - PURSUER_SPACING * index as f32;
        writer.table("pursuer", [format!("kind = {kind:?}"), writer.at_key((across, north))]);
    }
    writer.sign((7.5, 215.0), &format!("{} ↑", writer.town));
    writer.forest(-50.0, RUN_UP);
}

/// Writes the stretches and the checkpoints. The waiting pursuers go in the first stretches that
/// have room for one.
fn write_stretches(writer: &mut LevelWriter, stretches: &[Stretch], hardness: u32) {
    let mut ambushes_left = hardness.div_ceil(HARDNESS_PER_AMBUSH);
    for (index, stretch) in stretches.iter().enumerate() {
        writer.begin_stretch();
        if index > 0 && index % STRETCHES_PER_CHECKPOINT == 0 {
            writer.table("checkpoint", [writer.at_key((0.0, 0.0))]);
        }
        let mut pursuer = None;
        if ambushes_left > 0 && stretch.has_side_road() {
            // One of several waits for the player to pass, and then follows like traffic.
            let is_mimic = ambushes_left == 2;
            pursuer = Some(if is_mimic { "mimic" } else { random_pursuer_kind(writer, hardness) });
            ambushes_left -= 1;
        }
        stretch.write(writer, pursuer);
    }
}

/// Writes the cars that come the other way, and those that the player catches up with.
fn write_traffic(writer: &mut LevelWriter) {
    writer.comment("Ordinary traffic, both ways.");
    for (number, (start, end)) in (1..).zip(TRAFFIC) {
        let start = start + writer.between(-TRAFFIC_SCATTER, TRAFFIC_SCATTER);
        let keys = [
            format!("name = \"traffic {number}\""),
            format!("car = {:?}", writer.pick(&["saloon", "saloon", "van"])),
            format!(
                "route = [{}, {}]",
                toml_pair(writer.on_main_road(start)),
                toml_pair(writer.on_main_road(end))
            ),
            format!("speed_kmh = {:.0}", writer.between(55.0, 75.0)),
        ];
        writer.table("traffic", keys);
    }
}

/// Writes the lit village at the end of the road, and returns the goal's position.
fn write_goal_village(writer: &mut LevelWriter) -> Place {
    writer.comment(&format!("{}: the goal, under its lamps.", writer.town));
    writer.main_road(&[(0.0, 80.0), (0.0, RUN_OUT)]);
    writer.sign((7.5, 30.0), writer.town);
    writer.street(60.0, 5);
    writer.prop("neon", (-9.0, 165.0), 180.0, Some("OPEN"));
    writer.to_world((0.0, 160.0))
}
