//! Fuzzing: a randomly edited level, car, model or import file must give either a usable result or
//! an error message. It must never panic or hang.
//!
//! Set `REARVIEW_MUTATIONS` to multiply the number of cases.

use std::{cell::Cell, fs, ops::Range, path::Path, sync::mpsc, thread, time::Duration};

use proptest::{
    prelude::*,
    sample::{Index, select},
    test_runner::{Config, RngSeed, TestRunner},
};
use rearview::{
    files::Problems,
    level::Level,
    map::thumbnail,
    replay::Run,
    sim::{BotConfig, PreparedLevel},
    tools::import::import,
    units::Tick,
};

use super::{MINIMAL_LEVEL, import_command, install_example_mod, read_example};
use crate::cli_fixture::{CliFixture, project_path};

/// What a number in the file may be replaced with.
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
/// What a character in the file may be replaced with.
const CHARACTERS: &[&str] =
    &["", "\"", "[", "]", "{", "}", "<", ">", ",", "\n", "\\", "é", "\0", "\u{1b}", "../", "[]"];
/// Far longer than any case needs, even on a busy machine. It detects hangs, not slowness.
const HANG_TIMEOUT: Duration = Duration::from_secs(120);

/// One edit to a text. Each `Index` picks a number, a character or a line.
#[derive(Clone, Debug)]
enum Mutation {
    Number(Index, &'static str),
    Character(Index, &'static str),
    DropLine(Index),
    CopyLine(Index, Index),
    Truncate(Index),
}

fn mutation() -> impl Strategy<Value = Mutation> {
    let index = any::<Index>;
    prop_oneof![
        12 => (index(), select(NUMBERS)).prop_map(|(at, to)| Mutation::Number(at, to)),
        2 => (index(), select(CHARACTERS)).prop_map(|(at, to)| Mutation::Character(at, to)),
        3 => index().prop_map(Mutation::DropLine),
        2 => (index(), index()).prop_map(|(from, to)| Mutation::CopyLine(from, to)),
        1 => index().prop_map(Mutation::Truncate),
    ]
}

/// The byte range of each number in a text that follows a space, `[`, `"` or `>`.
fn number_spans(text: &str) -> Vec<Range<usize>> {
    let starts = text.match_indices([' ', '[', '"', '>']).map(|(at, _)| at + 1);
    let length = |at: usize| text[at..].find(|c| !"-.0123456789".contains(c)).unwrap_or(0);
    starts.map(|at| at..at + length(at)).filter(|span| !span.is_empty()).collect()
}

fn mutate(mut text: String, mutation: &Mutation) -> String {
    let char_start = |at: &Index| text.floor_char_boundary(at.index(text.len() + 1));
    let mut lines: Vec<_> = text.split('\n').collect();
    let (span, replacement) = match mutation {
        Mutation::Number(at, replacement) => {
            let spans = number_spans(&text);
            let span = spans.get(at.index(spans.len().max(1))).cloned().unwrap_or_default();
            (span, *replacement)
        }
        Mutation::Character(at, replacement) => {
            let start = char_start(at);
            (start..text.ceil_char_boundary(start + 1), *replacement)
        }
        Mutation::Truncate(at) => (char_start(at)..text.len(), ""),
        Mutation::DropLine(at) => {
            lines.remove(at.index(lines.len()));
            return lines.join("\n");
        }
        Mutation::CopyLine(from, to) => {
            lines.insert(to.index(lines.len()), *from.get(&lines));
            return lines.join("\n");
        }
    };
    text.replace_range(span, replacement);
    text
}

/// The code under test: it loads the file at a path, and uses what it loaded.
type FuzzTarget = fn(&Path) -> Result<(), Problems>;

/// Runs `target` on another thread. Returns `None` if it panics or hangs.
fn run_with_timeout(target: FuzzTarget, path: &Path) -> Option<Result<(), String>> {
    let (sender, receiver) = mpsc::channel();
    let path = path.to_owned();
    thread::spawn(move || sender.send(target(&path).map_err(|problems| problems.to_string())));
    receiver.recv_timeout(HANG_TIMEOUT).ok()
}

/// Writes mutated copies of `text` to `path`, and runs `target` on each. At least one in twenty
/// must be accepted and at least one refused, so that both outcomes are tested.
fn fuzz(cases: u32, text: &str, path: &Path, target: FuzzTarget) {
    let config = Config {
        cases,
        rng_seed: RngSeed::Fixed(6),
        failure_persistence: None,
        max_shrink_iters: 20,
        ..Config::default()
    };
    let passed = Cell::new(0);
    let strategy = prop::collection::vec(mutation(), 1..4);
    let result = TestRunner::new(config).run(&strategy, |mutations| {
        let mutant = mutations.iter().fold(text.to_owned(), mutate);
        fs::write(path, &mutant).unwrap();
        match run_with_timeout(target, path) {
            Some(Ok(())) => passed.set(passed.get() + 1),
            Some(Err(message)) => {
                prop_assert!(
                    message.contains("error: ") && !message.contains('\u{1b}'),
                    "{message}"
                )
            }
            None => prop_assert!(false, "it panicked or hung on:\n{mutant}"),
        }
        Ok(())
    });
    result.unwrap_or_else(|failure| panic!("{failure}"));
    assert!((cases / 20..cases).contains(&passed.get()), "{} of {cases} passed", passed.get());
}

/// Loads the `level.toml` in the mutated file's folder, draws its map, poses its models, and drives
/// it for a second.
fn load_and_play(mutated_file: &Path) -> Result<(), Problems> {
    let level = Level::open(&mutated_file.with_file_name("level.toml"))?;
    assert!(level.roads.nodes.iter().all(|node| node.at.is_finite() && node.height.is_finite()));
    assert!(level.scenery.iter().all(|placed| placed.at.is_finite()));
    thumbnail(&level, 16);
    for model in level.prop_kinds.iter().filter_map(|kind| kind.model.as_ref()) {
        for piece in &model.meshes {
            assert_eq!(piece.posed(&model.pose(0.3)).count(), piece.positions.len());
            assert!(piece.texture.is_none_or(|texture| texture < model.textures.len()));
        }
    }
    let last =
        Run::with_bot(PreparedLevel::new(level), BotConfig::default(), Tick(60)).at(Tick(60));
    assert!(last.vehicles.iter().all(|car| car.position.is_finite()));
    Ok(())
}

/// The usual number of cases, multiplied by `REARVIEW_MUTATIONS` if that is set.
fn case_count(usual: u32) -> u32 {
    usual * std::env::var("REARVIEW_MUTATIONS").map_or(1, |times| times.parse().unwrap())
}

#[test]
fn no_mutated_level_panics_or_hangs() {
    let cli = CliFixture::new();
    install_example_mod(&cli, ".");
    for text in [
        read_example("last-fare.toml"),
        fs::read_to_string(project_path("tests/levels/pinned.toml")).unwrap(),
    ] {
        fuzz(case_count(100), &text, &cli.path("level.toml"), load_and_play);
    }
}

#[test]
fn no_mutated_car_panics_or_hangs() {
    let cli = CliFixture::new();
    cli.write("level.toml", MINIMAL_LEVEL.replace("[goal]", "car = 'car.toml'\n[goal]"));
    let car = fs::read_to_string(project_path("assets/cars/saloon.toml")).unwrap();
    fuzz(case_count(400), &car, &cli.path("car.toml"), load_and_play);
}

#[test]
fn no_mutated_model_panics_or_hangs() {
    let cli = CliFixture::new();
    install_example_mod(&cli, ".");
    cli.write(
        "models/level.toml",
        format!("{MINIMAL_LEVEL}[[prop]]\nkind = 'model.gltf'\nat = [30, 0]"),
    );
    for model in ["models/waver.gltf", "models/billboard.gltf"] {
        fuzz(case_count(300), &read_example(model), &cli.path("models/model.gltf"), load_and_play);
    }
}

#[test]
fn no_mutated_import_panics_or_hangs() {
    let cli = CliFixture::new();
    for text in import_command::sample_files() {
        fuzz(case_count(100), &text, &cli.path("roads"), |path| {
            import(path, path, false).map(drop)
        });
    }
}
