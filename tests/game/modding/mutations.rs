//! No mutated file panics or hangs: each gives something sound, or an error.

use std::{fs, path::Path, sync::mpsc, thread, time::Duration};

use proptest::{
    prelude::*,
    sample::{Index, select},
    test_runner::{Config, RngSeed, TestRunner},
};
use rearview::files::Problems;
use rearview::{
    level::Level,
    map::thumbnail,
    replay::Run,
    sim::{BotMode, PreparedLevel},
    tools::import::import,
    units::Tick,
};

use super::{SMALL, example, imports, install_example};
use crate::cli_fixture::{CliFixture, project};

const NUMBERS: &[&str] = &[
    "0",
    "1",
    "2",
    "3",
    "-1",
    "0.001",
    "0.5",
    "7",
    "60",
    "255",
    "999",
    "1e-30",
    "1e6",
    "-1e6",
    "1e39",
    "nan",
    "4294967296",
];
const SCRAPS: &[&str] =
    &["", "\"", "[", "]", "{", "}", "<", ">", ",", "\n", "\\", "é", "\0", "\u{1b}", "../", "[]"];
/// Far longer than any case needs, even on a busy machine: this finds hangs, and times nothing.
const HANG: Duration = Duration::from_secs(120);

#[derive(Clone, Debug)]
enum Mutation {
    Number(Index, &'static str),
    Letter(Index, &'static str),
    DropLine(Index),
    CopyLine(Index, Index),
    Cut(Index),
}

fn mutation() -> impl Strategy<Value = Mutation> {
    let index = any::<Index>;
    prop_oneof![
        12 => (index(), select(NUMBERS)).prop_map(|(at, to)| Mutation::Number(at, to)),
        2 => (index(), select(SCRAPS)).prop_map(|(at, to)| Mutation::Letter(at, to)),
        3 => index().prop_map(Mutation::DropLine),
        2 => (index(), index()).prop_map(|(from, to)| Mutation::CopyLine(from, to)),
        1 => index().prop_map(Mutation::Cut),
    ]
}

fn mutate(mut text: String, mutation: &Mutation) -> String {
    let spot = |at: &Index| text.floor_char_boundary(at.index(text.len() + 1));
    let mut lines: Vec<_> = text.split('\n').collect();
    let (span, to) = match mutation {
        Mutation::Number(at, to) => {
            let starts = text.match_indices([' ', '[', '"', '>']).map(|(at, _)| at + 1);
            let length =
                |at: usize| text[at..].find(|it| !"-.0123456789".contains(it)).unwrap_or(0);
            let spans: Vec<_> =
                starts.map(|at| at..at + length(at)).filter(|it| !it.is_empty()).collect();
            (spans.get(at.index(spans.len().max(1))).cloned().unwrap_or_default(), *to)
        }
        Mutation::Letter(at, to) => (spot(at)..text.ceil_char_boundary(spot(at) + 1), *to),
        Mutation::Cut(at) => (spot(at)..text.len(), ""),
        Mutation::DropLine(at) => {
            lines.remove(at.index(lines.len()));
            return lines.join("\n");
        }
        Mutation::CopyLine(from, to) => {
            lines.insert(to.index(lines.len()), *from.get(&lines));
            return lines.join("\n");
        }
    };
    text.replace_range(span, to);
    text
}

/// Writes mutants of `text` to `path`, and has `try_it` use each. Some must pass, and some fail.
fn survives(cases: u32, text: &str, path: &Path, try_it: fn(&Path) -> Result<(), Problems>) {
    let config = Config {
        cases,
        rng_seed: RngSeed::Fixed(6),
        failure_persistence: None,
        max_shrink_iters: 20,
        ..Config::default()
    };
    let passed = std::cell::Cell::new(0);
    let result =
        TestRunner::new(config).run(&prop::collection::vec(mutation(), 1..4), |mutations| {
            let mutant = mutations.iter().fold(text.to_owned(), mutate);
            fs::write(path, &mutant).unwrap();
            let ((done, wait), path) = (mpsc::channel(), path.to_owned());
            thread::spawn(move || {
                done.send(try_it(&path).map_err(|problems| problems.to_string()))
            });
            match wait.recv_timeout(HANG) {
                Ok(Ok(())) => passed.set(passed.get() + 1),
                Ok(Err(said)) => {
                    prop_assert!(said.contains("error: ") && !said.contains('\u{1b}'), "{said}")
                }
                Err(_) => prop_assert!(false, "it panicked or hung on:\n{mutant}"),
            }
            Ok(())
        });
    result.unwrap_or_else(|failure| panic!("{failure}"));
    assert!((cases / 20..cases).contains(&passed.get()), "{} of {cases} passed", passed.get());
}

/// Loads the level beside a file, and draws, poses and drives it a little.
fn play(beside: &Path) -> Result<(), Problems> {
    let level = Level::open(&beside.with_file_name("level.toml"))?;
    assert!(level.roads.nodes.iter().all(|node| node.at.is_finite() && node.height.is_finite()));
    assert!(level.scenery.iter().all(|placed| placed.at.is_finite()));
    thumbnail(&level, 16);
    for model in level.kinds.iter().filter_map(|kind| kind.model.as_ref()) {
        for piece in &model.pieces {
            assert_eq!(piece.posed(&model.pose(0.3)).count(), piece.positions.len());
            assert!(piece.texture.is_none_or(|texture| texture < model.textures.len()));
        }
    }
    let last = Run::of_bot(PreparedLevel::new(level), BotMode::Watchful, Tick(60)).at(Tick(60));
    assert!(last.vehicles.iter().all(|car| car.position.is_finite()));
    Ok(())
}

/// Multiplies the cases, for a longer search than the usual run makes.
fn cases(usual: u32) -> u32 {
    usual * std::env::var("REARVIEW_MUTATIONS").map_or(1, |times| times.parse().unwrap())
}

#[test]
fn no_mutated_level_panics_or_hangs() {
    let cli = CliFixture::new();
    install_example(&cli, ".");
    for text in [
        example("last-fare.toml"),
        fs::read_to_string(project("tests/levels/pinned.toml")).unwrap(),
    ] {
        survives(cases(100), &text, &cli.path("level.toml"), play);
    }
}

#[test]
fn no_mutated_car_panics_or_hangs() {
    let cli = CliFixture::new();
    cli.write("level.toml", SMALL.replace("[goal]", "car = 'car.toml'\n[goal]"));
    let car = fs::read_to_string(project("assets/cars/saloon.toml")).unwrap();
    survives(cases(400), &car, &cli.path("car.toml"), play);
}

#[test]
fn no_mutated_model_panics_or_hangs() {
    let cli = CliFixture::new();
    install_example(&cli, ".");
    cli.write("models/level.toml", format!("{SMALL}[[prop]]\nkind = 'model.gltf'\nat = [30, 0]"));
    for model in ["models/waver.gltf", "models/billboard.gltf"] {
        survives(cases(300), &example(model), &cli.path("models/model.gltf"), play);
    }
}

#[test]
fn no_mutated_import_panics_or_hangs() {
    let cli = CliFixture::new();
    for text in imports::samples() {
        survives(cases(100), &text, &cli.path("roads"), |path| import(path, path, false).map(drop));
    }
}
