//! Sets up scenes on the test level for the rendering tests, and queries the renderer's world.
//!
//! Positions given as vectors are in world space, where z points south. Level text uses
//! `[east, north]`, so its north is -z.

use bevy::{math::DVec3, prelude::*};
use rearview::{
    replay::Run,
    units::Tick,
    view::{HeadlessRenderer, RenderState, ViewOptions, Viewpoint},
};

use super::geometry::FrameGeometry;
use crate::{
    cli_fixture::CliFixture,
    test_level::{FIRST_PURSUER, PLAYER, PURSUER},
};

pub const FULL_HD: UVec2 = uvec2(1920, 1080);
pub const HD: UVec2 = uvec2(1280, 720);
pub const SMALL: UVec2 = uvec2(640, 360);
/// The player's mirrors, in the order in which a snapshot lists them.
pub const MIRRORS: [&str; 3] = ["centre", "left", "right"];

/// A prop file: magenta text on a dark board, 2 m high and centred on the prop's position.
const LETTER_PROP: &str = r##"format = 1
sign = { at = [0, 0, 0], size = [2, 2], color = "#ff00ff", glow = 1 }
part = [{ shape = "box", at = [0, 0, 0.1], size = [2, 2, 0.05], color = "#101010" }]
"##;

pub fn new_renderer(size: UVec2) -> HeadlessRenderer {
    HeadlessRenderer::new(size, ViewOptions::default()).unwrap()
}

/// The test level with `extra_toml` added, after `seconds` of driving by the scenario's `inputs`.
pub fn after_driving(extra_toml: &str, inputs: &str, seconds: f32) -> RenderState {
    let cli = CliFixture::new();
    cli.write("props/letter.toml", LETTER_PROP);
    cli.write("waver.gltf", include_bytes!("../../../examples/mod/models/waver.gltf"));
    cli.write("billboard.gltf", include_bytes!("../../../examples/mod/models/billboard.gltf"));
    cli.write("billboard.png", include_bytes!("../../../examples/mod/models/billboard.png"));
    let run = Run::open(&cli.scenario("yard", extra_toml, 10.0, inputs), None).unwrap();
    RenderState::new(run.prepared.clone(), run.at(Tick::nearest(seconds)))
}

/// The test level with `extra_toml` added. The player stands at x = 0, z = 300 and faces -z.
pub fn parked(extra_toml: &str) -> RenderState {
    after_driving(extra_toml, "", 0.5)
}

/// As [`parked`], with a pursuer of this kind placed by [`place_pursuer`].
pub fn with_pursuer(kind: &str, right: f32, back: f32) -> RenderState {
    let mut state = parked(&format!("{PURSUER}kind = \"{kind}\"\n"));
    place_pursuer(&mut state, right, back);
    state
}

/// Puts the first pursuer `right` metres to the side of the player and `back` metres behind, facing -z.
pub fn place_pursuer(state: &mut RenderState, right: f32, back: f32) {
    let player_position = state.snapshot.vehicles[PLAYER].position;
    let pursuer = &mut state.snapshot.vehicles[FIRST_PURSUER];
    pursuer.position = player_position + vec3(right, 0.0, back);
    pursuer.rotation = Quat::IDENTITY;
}

/// Level text for a prop at a point in world space. `keys` are added to its table.
pub fn prop(kind: &str, at: DVec3, keys: &str) -> String {
    format!("[[prop]]\nkind = \"{kind}\"\nat = [{}, {}]\nheight = {}\n{keys}\n", at.x, -at.z, at.y)
}

/// Level text for a magenta beacon that is `size` metres across.
pub fn beacon(at: DVec3, size: f64) -> String {
    prop("beacon", at, &format!("size = {size}\ncolor = \"#ff00ff\""))
}

/// Level text for a sign with a magenta letter L, which shows whether an image is reversed.
pub fn letter(at: DVec3, heading: f32) -> String {
    prop("letter", at, &format!("text = \"L\"\nheading = {heading}"))
}

/// Draws a scene for two frames, and returns its geometry without reading back the image.
pub fn draw_for_geometry(renderer: &mut HeadlessRenderer, state: &RenderState) -> FrameGeometry {
    for _ in 0..2 {
        renderer.draw(state.clone()).unwrap();
    }
    FrameGeometry::of_last_frame(renderer)
}

/// Switches to an upright free camera.
pub fn place_camera(renderer: &mut HeadlessRenderer, eye: Vec3, target: Vec3) {
    let pose = Transform::from_translation(eye).looking_at(target, Vec3::Y);
    renderer.look_from(Viewpoint::Free(pose));
}

/// Hides every entity that has this component.
pub fn hide_all<T: Component>(renderer: &mut HeadlessRenderer) {
    let world = renderer.world();
    for mut visibility in world.query_filtered::<&mut Visibility, With<T>>().iter_mut(world) {
        *visibility = Visibility::Hidden;
    }
}

/// How many entities have this component.
pub fn count<T: Component>(renderer: &mut HeadlessRenderer) -> usize {
    let world = renderer.world();
    world.query::<&T>().iter(world).count()
}

/// How many cameras are drawing, the main one included.
pub fn active_cameras(renderer: &mut HeadlessRenderer) -> usize {
    let world = renderer.world();
    world.query::<&Camera>().iter(world).filter(|camera| camera.is_active).count()
}
