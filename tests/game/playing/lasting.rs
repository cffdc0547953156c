//! Nothing piles up, however long the game is played.

use bevy::{
    prelude::*,
    render::{RenderApp, mesh::RenderMesh, render_asset::RenderAssets, texture::GpuImage},
};
use rearview::game::{Choice, Order};

use super::{PURSUER, cockpit::Cockpit, lane};
use crate::{apart, desk::Ran};

const SCENERY: &str = "[weather]\nvisibility = 60\n[[prop]]\nkind = \"sign\"\nat = [6, 9]\ntext = \"Hej\"\n\
                       [[pool]]\narea = [[-3, 8], [3, 8], [0, 20]]\n[[mirror]]\nat = [-6, 9]\nheading = 90\nsize = [6, 3]\n";

/// Entities, meshes and pictures in both worlds, once all that was dropped has gone.
fn holdings(cockpit: &mut Cockpit) -> [usize; 6] {
    (0..60).for_each(|_| cockpit.frame(default()));
    let (main, render) = (cockpit.app.world(), cockpit.app.sub_app(RenderApp).world());
    [
        main.entities().count_spawned() as usize,
        main.resource::<Assets<Mesh>>().len(),
        main.resource::<Assets<Image>>().len(),
        render.entities().count_spawned() as usize,
        render.resource::<RenderAssets<RenderMesh>>().iter().count(),
        render.resource::<RenderAssets<GpuImage>>().iter().count(),
    ]
}

#[test]
fn two_hundred_restarts_level_changes_and_reloads_leave_nothing_behind() {
    if apart::folder().is_none() {
        let ran = Ran::of(&mut apart::again(".".as_ref()));
        return assert!(ran.status == Some(0) && ran.out.contains("1 passed"), "{ran:?}");
    }
    let level =
        |round: usize| lane("Lane", 800, &format!("{PURSUER}{SCENERY}{}", "#".repeat(round)));
    let mut cockpit = Cockpit::new(Some(&level(0)));
    cockpit.draw(96, 54);
    let (own, other) = (
        Choice::File(cockpit.desk.path("level.toml")),
        Choice::File(cockpit.desk.write("other.toml", lane("Other", 50, SCENERY))),
    );
    let mut marks = Vec::new();
    for round in 1..=200 {
        cockpit.desk.write("level.toml", level(round));
        cockpit.frame(std::time::Duration::from_millis(210));
        assert!(cockpit.drive().edited);
        for order in [Order::Restart, Order::Play(other.clone()), Order::Play(own.clone())] {
            cockpit.app.world_mut().write_message(order);
            cockpit.frame(default());
        }
        if round == 25 || round == 200 {
            marks.push((holdings(&mut cockpit), apart::megabytes("VmRSS")));
        }
    }
    assert_eq!(marks[0].0, marks[1].0);
    assert!(marks[1].1 <= marks[0].1.map(|megabytes| megabytes + 20), "{marks:?}");
}

#[test]
fn a_long_endless_run_holds_no_more_than_its_start() {
    let mut cockpit = Cockpit::new(None);
    cockpit.draw(96, 54);
    let mut marks = Vec::new();
    for round in (0..12).chain([0]) {
        cockpit.order(Order::Play(Choice::Endless { seed: 5, round }));
        if round == 0 {
            cockpit.order(Order::Restart);
            marks.push(holdings(&mut cockpit));
        }
        cockpit.key(KeyCode::KeyW, true);
        cockpit.pass(2.0);
        cockpit.key(KeyCode::KeyW, false);
    }
    // The font's texture is made once, at whichever hint comes first.
    assert!(marks[1].iter().zip(marks[0]).all(|(end, start)| *end <= start + 2), "{marks:?}");
}
