//! Leaving out triangles before they are drawn changes no pixel.

use bevy::prelude::{Entity, With};
use rearview::{
    replay::Run,
    units::Tick,
    view::{RenderState, night::Triangles},
};

use super::set::{HD, renderer};
use crate::cli_fixture::project;

#[test]
fn a_picture_is_the_same_with_every_triangle_drawn() {
    let mut renderer = renderer(HD);
    for (night, seconds) in [(1, 60.0), (2, 30.0), (3, 45.0), (4, 90.0), (5, 150.0)] {
        let path = project(&format!("tests/nights/night-{night}-win.scenario.toml"));
        let run = Run::open(path.as_ref(), None).unwrap();
        let render_state = RenderState::new(run.prepared.clone(), run.at(Tick::nearest(seconds)));
        let sifted = renderer.screenshot(render_state.clone()).unwrap();
        let world = renderer.world();
        let shaped: Vec<_> =
            world.query_filtered::<Entity, With<Triangles>>().iter(world).collect();
        assert!(shaped.len() > 50);
        shaped.into_iter().for_each(|it| _ = world.entity_mut(it).remove::<Triangles>());
        let whole = renderer.next_frame(render_state).unwrap();
        let changed = sifted.pixels().zip(whole.pixels()).filter(|(a, b)| a != b).count();
        assert_eq!(changed, 0, "night {night}");
    }
}
