//! The game leaks no entities, assets or memory, however long it is played.

use std::time::Duration;

use bevy::{
    prelude::*,
    render::{RenderApp, mesh::RenderMesh, render_asset::RenderAssets, texture::GpuImage},
};
use rearview::game::{GameCommand, LevelId};

use super::{
    headless_app::HeadlessApp,
    levels::{CLOSE_PURSUER, straight_road},
};
use crate::{cli_fixture::CommandOutput, subprocess};

/// Level text for things that make assets of their own: a sign, a pool and a room mirror.
const SCENERY: &str = "[weather]\nvisibility = 60\n[[prop]]\nkind = \"sign\"\nat = [6, 9]\ntext = \"Hej\"\n\
                       [[pool]]\narea = [[-3, 8], [3, 8], [0, 20]]\n[[mirror]]\nat = [-6, 9]\nheading = 90\nsize = [6, 3]\n";

/// Counts the entities, meshes and images in the main world, and then those in the render world.
fn count_objects(game: &mut HeadlessApp) -> [usize; 6] {
    // Whatever has been dropped takes some frames to be freed.
    for _ in 0..60 {
        game.run_frame(Duration::ZERO);
    }
    let main = game.app.world();
    let render = game.app.sub_app(RenderApp).world();
    [
        main.entities().count_spawned() as usize,
        main.resource::<Assets<Mesh>>().len(),
        main.resource::<Assets<Image>>().len(),
        render.entities().count_spawned() as usize,
        render.resource::<RenderAssets<RenderMesh>>().iter().count(),
        render.resource::<RenderAssets<GpuImage>>().iter().count(),
    ]
}

#[derive(Debug)]
struct Usage {
    objects: [usize; 6],
    /// The process's resident memory, where the system reports it.
    megabytes: Option<u32>,
}

#[test]
fn two_hundred_restarts_level_changes_and_reloads_leak_nothing() {
    // Memory is measured for a whole process, so the test runs itself again in one of its own.
    if subprocess::rerun_folder().is_none() {
        let output = CommandOutput::of(&mut subprocess::rerun_command(".".as_ref()));
        assert!(output.status == Some(0) && output.stdout.contains("1 passed"), "{output:?}");
        return;
    }
    // A comment that grows in each round makes the file differ, and so reload.
    let level_text = |round: usize| {
        straight_road("Lane", 800, &format!("{CLOSE_PURSUER}{SCENERY}{}", "#".repeat(round)))
    };
    let mut game = HeadlessApp::playing(&level_text(0));
    game.enable_rendering(96, 54);
    let edited_level = LevelId::File(game.cli.path("level.toml"));
    let other_level =
        LevelId::File(game.cli.write("other.toml", straight_road("Other", 50, SCENERY)));
    let mut usage = Vec::new();
    for round in 1..=200 {
        game.cli.write("level.toml", level_text(round));
        // This is long enough for hot reload to poll the file.
        game.run_frame(Duration::from_millis(210));
        assert!(game.drive().edited);
        for command in [
            GameCommand::Restart,
            GameCommand::Play(other_level.clone()),
            GameCommand::Play(edited_level.clone()),
        ] {
            game.app.world_mut().write_message(command);
            game.run_frame(Duration::ZERO);
        }
        if round == 25 || round == 200 {
            let objects = count_objects(&mut game);
            usage.push(Usage { objects, megabytes: subprocess::memory_megabytes("VmRSS") });
        }
    }
    assert_eq!(usage[0].objects, usage[1].objects);
    let memory_limit = usage[0].megabytes.map(|megabytes| megabytes + 20);
    assert!(usage[1].megabytes <= memory_limit, "{usage:?}");
}

#[test]
fn many_rounds_of_endless_mode_leak_no_entities_or_assets() {
    let mut game = HeadlessApp::at_title();
    game.enable_rendering(96, 54);
    // The first round is measured twice: at the start, and again after eleven others.
    let mut counts = Vec::new();
    for round in (0..12).chain([0]) {
        game.send_command(GameCommand::Play(LevelId::Endless { seed: 5, round }));
        if round == 0 {
            game.send_command(GameCommand::Restart);
            counts.push(count_objects(&mut game));
        }
        game.key_down(KeyCode::KeyW);
        game.run_for(2.0);
        game.key_up(KeyCode::KeyW);
    }
    // The margin allows for the font's texture, which is made once, when the first hint is shown.
    assert!(counts[1].iter().zip(counts[0]).all(|(end, start)| *end <= start + 2), "{counts:?}");
}
