//! Moments in the yard, arranged for the camera.

use bevy::math::DVec3;
use bevy::prelude::*;
use rearview::{
    replay::Run,
    units::Tick,
    view::{Options, Stage, Studio, Viewpoint},
};

use super::rays::Frame;
use crate::{desk::Desk, yard};

pub const FULL_HD: UVec2 = uvec2(1920, 1080);
pub const HD: UVec2 = uvec2(1280, 720);
pub const SMALL: UVec2 = uvec2(640, 360);
pub const MIRRORS: [&str; 3] = ["centre", "left", "right"];

/// A prop that is nothing but its text, in magenta, 2 m high about its foot.
const LETTER: &str = r##"format = 1
sign = { at = [0, 0, 0], size = [2, 2], color = "#ff00ff", glow = 1 }
part = [{ shape = "box", at = [0, 0, 0.1], size = [2, 2, 0.05], color = "#101010" }]
"##;

pub fn studio(size: UVec2) -> Studio {
    Studio::new(size, Options::default()).unwrap()
}

/// The yard with `more` in it, after this long of `inputs`.
pub fn driven(more: &str, inputs: &str, seconds: f32) -> Stage {
    let desk = Desk::new();
    desk.write("props/letter.toml", LETTER);
    desk.write("waver.gltf", include_bytes!("../../../examples/mod/models/waver.gltf"));
    desk.write("billboard.gltf", include_bytes!("../../../examples/mod/models/billboard.gltf"));
    desk.write("billboard.png", include_bytes!("../../../examples/mod/models/billboard.png"));
    let run = Run::open(&desk.scenario("yard", more, 10.0, inputs), None).unwrap();
    Stage::new(run.arena.clone(), run.at(Tick::nearest(seconds)))
}

/// The player stands at x = 0, z = 300 and faces -z.
pub fn parked(more: &str) -> Stage {
    driven(more, "", 0.5)
}

/// Parked, with a pursuer of this kind `right` metres to the side and `back` metres behind.
pub fn followed(kind: &str, right: f32, back: f32) -> Stage {
    let mut stage = parked(&format!("{}kind = \"{kind}\"\n", yard::PURSUER));
    put_pursuer(&mut stage, right, back);
    stage
}

pub fn put_pursuer(stage: &mut Stage, right: f32, back: f32) {
    let (player, pursuer) = (stage.snapshot.cars[0], &mut stage.snapshot.cars[1]);
    (pursuer.position, pursuer.rotation) =
        (player.position + vec3(right, 0.0, back), Quat::IDENTITY);
}

/// A `[[prop]]` at a point of the world, with more keys.
pub fn prop(kind: &str, at: DVec3, keys: &str) -> String {
    format!("[[prop]]\nkind = \"{kind}\"\nat = [{}, {}]\nheight = {}\n{keys}\n", at.x, -at.z, at.y)
}

pub fn beacon(at: DVec3, across: f64) -> String {
    prop("beacon", at, &format!("size = {across}\ncolor = \"#ff00ff\""))
}

pub fn letter(at: DVec3, heading: f32) -> String {
    prop("letter", at, &format!("text = \"L\"\nheading = {heading}"))
}

/// The geometry of a moment, for placing things by.
pub fn survey(studio: &mut Studio, stage: &Stage) -> Frame {
    (0..2).for_each(|_| studio.draw(stage.clone()).unwrap());
    serde_json::from_value(serde_json::to_value(studio.geometry().unwrap()).unwrap()).unwrap()
}

pub fn look(studio: &mut Studio, from: Vec3, at: Vec3) {
    studio.look_from(Viewpoint::Free(Transform::from_translation(from).looking_at(at, Vec3::Y)));
}

/// Hides or shows everything that has this component.
pub fn show<T: Component>(studio: &mut Studio, shown: bool) {
    let world = studio.world();
    for mut visibility in world.query_filtered::<&mut Visibility, With<T>>().iter_mut(world) {
        *visibility = if shown { Visibility::Inherited } else { Visibility::Hidden };
    }
}

pub fn count<T: Component>(studio: &mut Studio) -> usize {
    let world = studio.world();
    world.query::<&T>().iter(world).count()
}

pub fn working_cameras(studio: &mut Studio) -> usize {
    let world = studio.world();
    world.query::<&Camera>().iter(world).filter(|camera| camera.is_active).count()
}
