//! Moments in the yard, arranged for the camera.

use bevy::math::DVec3;
use bevy::prelude::*;
use rearview::{
    replay::Run,
    units::Tick,
    view::{HeadlessRenderer, RenderState, ViewOptions, Viewpoint},
};

use super::rays::Frame;
use crate::test_level::{FIRST_PURSUER, PLAYER};
use crate::{cli_fixture::CliFixture, test_level};

pub const FULL_HD: UVec2 = uvec2(1920, 1080);
pub const HD: UVec2 = uvec2(1280, 720);
pub const SMALL: UVec2 = uvec2(640, 360);
pub const MIRRORS: [&str; 3] = ["centre", "left", "right"];

/// A prop that is nothing but its text, in magenta, 2 m high about its foot.
const LETTER: &str = r##"format = 1
sign = { at = [0, 0, 0], size = [2, 2], color = "#ff00ff", glow = 1 }
part = [{ shape = "box", at = [0, 0, 0.1], size = [2, 2, 0.05], color = "#101010" }]
"##;

pub fn renderer(size: UVec2) -> HeadlessRenderer {
    HeadlessRenderer::new(size, ViewOptions::default()).unwrap()
}

/// The yard with `more` in it, after this long of `inputs`.
pub fn driven(more: &str, inputs: &str, seconds: f32) -> RenderState {
    let cli = CliFixture::new();
    cli.write("props/letter.toml", LETTER);
    cli.write("waver.gltf", include_bytes!("../../../examples/mod/models/waver.gltf"));
    cli.write("billboard.gltf", include_bytes!("../../../examples/mod/models/billboard.gltf"));
    cli.write("billboard.png", include_bytes!("../../../examples/mod/models/billboard.png"));
    let run = Run::open(&cli.scenario("yard", more, 10.0, inputs), None).unwrap();
    RenderState::new(run.prepared.clone(), run.at(Tick::nearest(seconds)))
}

/// The player stands at x = 0, z = 300 and faces -z.
pub fn parked(more: &str) -> RenderState {
    driven(more, "", 0.5)
}

/// Parked, with a pursuer of this kind `right` metres to the side and `back` metres behind.
pub fn followed(kind: &str, right: f32, back: f32) -> RenderState {
    let mut render_state = parked(&format!("{}kind = \"{kind}\"\n", test_level::PURSUER));
    put_pursuer(&mut render_state, right, back);
    render_state
}

pub fn put_pursuer(render_state: &mut RenderState, right: f32, back: f32) {
    let (player, pursuer) = (
        render_state.snapshot.vehicles[PLAYER],
        &mut render_state.snapshot.vehicles[FIRST_PURSUER],
    );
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
pub fn survey(renderer: &mut HeadlessRenderer, render_state: &RenderState) -> Frame {
    (0..2).for_each(|_| renderer.draw(render_state.clone()).unwrap());
    serde_json::from_value(serde_json::to_value(renderer.geometry().unwrap()).unwrap()).unwrap()
}

pub fn look(renderer: &mut HeadlessRenderer, from: Vec3, at: Vec3) {
    renderer.look_from(Viewpoint::Free(Transform::from_translation(from).looking_at(at, Vec3::Y)));
}

/// Hides or shows everything that has this component.
pub fn show<T: Component>(renderer: &mut HeadlessRenderer, shown: bool) {
    let world = renderer.world();
    for mut visibility in world.query_filtered::<&mut Visibility, With<T>>().iter_mut(world) {
        *visibility = if shown { Visibility::Inherited } else { Visibility::Hidden };
    }
}

pub fn count<T: Component>(renderer: &mut HeadlessRenderer) -> usize {
    let world = renderer.world();
    world.query::<&T>().iter(world).count()
}

pub fn working_cameras(renderer: &mut HeadlessRenderer) -> usize {
    let world = renderer.world();
    world.query::<&Camera>().iter(world).filter(|camera| camera.is_active).count()
}
