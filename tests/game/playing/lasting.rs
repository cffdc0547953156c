//! Nothing piles up, however long the game is played.

use bevy::{
    prelude::*,
    render::{RenderApp, mesh::RenderMesh, render_asset::RenderAssets, texture::GpuImage},
};
use rearview::game::{GameCommand, LevelId};

use super::{PURSUER, headless_app::HeadlessApp, lane};
use crate::{cli_fixture::CommandOutput, subprocess};

const SCENERY: &str = "[weather]\nvisibility = 60\n[[prop]]\nkind = \"sign\"\nat = [6, 9]\ntext = \"Hej\"\n\
                       [[pool]]\narea = [[-3, 8], [3, 8], [0, 20]]\n[[mirror]]\nat = [-6, 9]\nheading = 90\nsize = [6, 3]\n";

/// Entities, meshes and pictures in both worlds, once all that was dropped has gone.
fn holdings(headless: &mut HeadlessApp) -> [usize; 6] {
    (0..60).for_each(|_| headless.frame(default()));
    let (main, render) = (headless.app.world(), headless.app.sub_app(RenderApp).world());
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
    if subprocess::folder().is_none() {
        let output = CommandOutput::of(&mut subprocess::again(".".as_ref()));
        return assert!(output.status == Some(0) && output.out.contains("1 passed"), "{output:?}");
    }
    let level =
        |round: usize| lane("Lane", 800, &format!("{PURSUER}{SCENERY}{}", "#".repeat(round)));
    let mut headless = HeadlessApp::new(Some(&level(0)));
    headless.draw(96, 54);
    let (own, other) = (
        LevelId::File(headless.cli.path("level.toml")),
        LevelId::File(headless.cli.write("other.toml", lane("Other", 50, SCENERY))),
    );
    let mut marks = Vec::new();
    for round in 1..=200 {
        headless.cli.write("level.toml", level(round));
        headless.frame(std::time::Duration::from_millis(210));
        assert!(headless.drive().edited);
        for order in
            [GameCommand::Restart, GameCommand::Play(other.clone()), GameCommand::Play(own.clone())]
        {
            headless.app.world_mut().write_message(order);
            headless.frame(default());
        }
        if round == 25 || round == 200 {
            marks.push((holdings(&mut headless), subprocess::megabytes("VmRSS")));
        }
    }
    assert_eq!(marks[0].0, marks[1].0);
    assert!(marks[1].1 <= marks[0].1.map(|megabytes| megabytes + 20), "{marks:?}");
}

#[test]
fn a_long_endless_run_holds_no_more_than_its_start() {
    let mut headless = HeadlessApp::new(None);
    headless.draw(96, 54);
    let mut marks = Vec::new();
    for round in (0..12).chain([0]) {
        headless.order(GameCommand::Play(LevelId::Endless { seed: 5, round }));
        if round == 0 {
            headless.order(GameCommand::Restart);
            marks.push(holdings(&mut headless));
        }
        headless.key(KeyCode::KeyW, true);
        headless.pass(2.0);
        headless.key(KeyCode::KeyW, false);
    }
    // The font's texture is made once, at whichever hint comes first.
    assert!(marks[1].iter().zip(marks[0]).all(|(end, start)| *end <= start + 2), "{marks:?}");
}
