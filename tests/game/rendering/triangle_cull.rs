//! Culling triangles on the CPU before they are drawn changes no pixel.

use bevy::prelude::{Entity, With};
use rearview::{
    replay::Run,
    units::Tick,
    view::{RenderState, night::Triangles},
};

use super::scene::{HD, new_renderer};
use crate::cli_fixture::project_path;

#[test]
fn a_screenshot_is_the_same_with_and_without_triangle_culling() {
    let mut renderer = new_renderer(HD);
    for (night, seconds) in [(1, 60.0), (2, 30.0), (3, 45.0), (4, 90.0), (5, 150.0)] {
        let path = project_path(&format!("tests/nights/night-{night}-win.scenario.toml"));
        let run = Run::open(path.as_ref(), None).unwrap();
        let state = RenderState::new(run.prepared.clone(), run.at(Tick::nearest(seconds)));
        let culled = renderer.screenshot(state.clone()).unwrap();

        // A mesh with no `Triangles` component is drawn whole.
        let world = renderer.world();
        let meshes: Vec<_> =
            world.query_filtered::<Entity, With<Triangles>>().iter(world).collect();
        assert!(meshes.len() > 50);
        for mesh in meshes {
            world.entity_mut(mesh).remove::<Triangles>();
        }
        let unculled = renderer.next_frame(state).unwrap();
        let changed = culled.pixels().zip(unculled.pixels()).filter(|(a, b)| a != b).count();
        assert_eq!(changed, 0, "night {night}");
    }
}
