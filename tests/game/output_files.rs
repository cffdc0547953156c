//! No command's output file may destroy a file that the user still needs.

use std::fs;

use crate::{
    cli_fixture::{CliFixture, labelled_value},
    test_level::{SWERVE, TEST_LEVEL, sample_recording},
};

fn split_args(command: &str) -> Vec<&str> {
    command.split(' ').collect()
}

/// A fixture with a level, its scenario, and its heightmap `moor.png`. The heightmap is grey but
/// saved in colour, so it is the same kind of file as a map or a screenshot.
fn heightmap_fixture() -> CliFixture {
    let cli = CliFixture::new();
    image::RgbImage::from_fn(9, 9, |x, _| image::Rgb([x as u8 * 20; 3]))
        .save(cli.path("moor.png"))
        .unwrap();
    cli.write("moor.toml", TEST_LEVEL.replace("relief = 0", "relief = 5, heightmap = 'moor.png'"));
    cli.write("moor.scenario.toml", "format = 1\nlevel = 'moor.toml'\nseconds = 0.1\n");
    cli
}

/// Asserts that `command` fails, prints `reason`, and leaves `file` unchanged.
#[track_caller]
fn assert_refused(cli: &CliFixture, command: &str, file: &str, reason: &str) {
    let before = fs::read(cli.path(file)).unwrap();
    let output = cli.fails(&split_args(command));
    assert!(output.contains(reason), "{command}\n{output}");
    assert!(fs::read(cli.path(file)).unwrap() == before, "{command}");
}

#[test]
fn no_command_overwrites_a_file_that_it_reads_even_with_force() {
    let cli = heightmap_fixture();
    cli.write("hand.replay", sample_recording());
    cli.scenario("replayed", "", 3.0, "controls = 'hand.replay'");
    let track = r#"{"type": "LineString", "coordinates": [[10, 50], [10, 50.01]]}"#;
    cli.write("track.json", track);
    for (command, file) in [
        ("map moor.toml --out moor.png", "moor.png"),
        ("map chase --run moor.scenario.toml --out moor.png", "moor.png"),
        ("shot moor.scenario.toml --at 0 --out moor.png", "moor.png"),
        ("film moor.scenario.toml --out moor.png", "moor.png"),
        ("test moor.scenario.toml --junit moor.png", "moor.png"),
        ("record moor.scenario.toml --out moor.png", "moor.png"),
        ("record replayed.scenario.toml --out hand.replay", "hand.replay"),
        ("record hand.replay --out hand.replay", "hand.replay"),
        ("import track.json --out track.json", "track.json"),
    ] {
        assert_refused(&cli, &format!("{command} --force"), file, "that this command reads");
    }
}

#[test]
#[cfg(unix)]
fn an_input_file_is_recognised_through_any_path_or_link() {
    let cli = heightmap_fixture();
    fs::create_dir(cli.path("maps")).unwrap();
    std::os::unix::fs::symlink("moor.png", cli.path("link.png")).unwrap();
    std::os::unix::fs::symlink(".", cli.path("here")).unwrap();
    fs::hard_link(cli.path("moor.png"), cli.path("twin.png")).unwrap();
    let absolute = cli.path("moor.png").display().to_string();
    for out in
        ["maps/../moor.png", "new/../moor.png", "link.png", "here/moor.png", "twin.png", &absolute]
    {
        let command = format!("map moor.toml --out {out}");
        assert_refused(&cli, &command, "moor.png", "that this command reads");
    }
}

#[test]
fn numbered_frames_neither_replace_nor_remove_an_input() {
    let cli = heightmap_fixture();
    let level = cli.read("moor.toml");
    for frame in ["frame-00000.png", "frame-00002.png"] {
        fs::copy(cli.path("moor.png"), cli.path(frame)).unwrap();
        cli.write("moor.toml", level.replace("moor.png", frame));
        assert_refused(&cli, "film moor.scenario.toml --out .", frame, "that this command reads");
    }
}

#[test]
fn a_file_of_another_kind_is_replaced_only_with_force_and_one_of_the_same_kind_always() {
    let cli = CliFixture::new();
    cli.scenario("a", "", 0.1, "");
    for (command, file) in [
        ("map a.toml --out", "map.svg"),
        ("map a.toml --out", "map.png"),
        ("shot a.scenario.toml --at 0 --size 32x18 --out", "shot.png"),
        ("film a.scenario.toml --size 32x18 --out", "clip.png"),
        ("film a.scenario.toml --out", "clip.wav"),
        ("record a.scenario.toml --out", "run.replay"),
        ("test a.scenario.toml --junit", "report.xml"),
    ] {
        let command = format!("{command} {file}");
        cli.write(file, "my notes");
        assert_refused(&cli, &command, file, "add --force");
        cli.ok(&split_args(&format!("{command} --force")));
        assert!(fs::read(cli.path(file)).unwrap() != b"my notes");
        cli.ok(&split_args(&command));
    }
    image::GrayImage::new(9, 9).save(cli.path("hills.png")).unwrap();
    assert_refused(&cli, "map a.toml --out hills.png", "hills.png", "not a colour PNG");
}

#[test]
fn record_replaces_a_recording_only_after_backing_it_up() {
    let cli = CliFixture::new();
    let old = sample_recording();
    cli.write("run.replay", &old);
    cli.scenario("short", "", 1.0, SWERVE);
    let record = "record short.scenario.toml --out run.replay";
    cli.write("blocked", "a file, not a folder");
    assert_refused(&cli, &format!("{record} --failures blocked"), "run.replay", "no copy");

    let output = cli.ok(&split_args(record)).stderr;
    assert!(cli.read(labelled_value(&output, "the old recording")) == old);
    assert!(cli.read("run.replay").len() < old.len());
    assert!(
        !cli.ok(&split_args(record)).stderr.contains("the old recording"),
        "nothing has changed"
    );
}

#[test]
#[cfg(target_os = "linux")]
fn ctrl_c_leaves_no_temporary_file() {
    use std::process::{Command, Stdio};

    let cli = CliFixture::new();
    cli.scenario("long", "", 600.0, "");
    for (out, folder) in [("clips/clip.png", "clips"), ("frames", "frames")] {
        let mut command =
            cli.command(&["film", "long.scenario.toml", "--size", "32x18", "--out", out]);
        let mut film = crate::subprocess::KillOnDrop::of(command.stderr(Stdio::null()));
        let file_names = || {
            let entries = fs::read_dir(cli.path(folder)).into_iter().flatten().flatten();
            entries.map(|entry| entry.file_name().into_string().unwrap()).collect::<Vec<_>>()
        };
        // For a folder of frames, interrupt just as a frame's hidden temporary file exists.
        let is_writing = || match folder {
            "frames" => file_names().iter().any(|name| name.starts_with('.')),
            _ => cli.path(folder).exists(),
        };
        while !is_writing() {
            assert!(film.is_running());
        }
        Command::new("sh").args(["-c", &format!("kill -INT {}", film.0.id())]).status().unwrap();
        assert_eq!(film.0.wait().unwrap().code(), Some(130));
        assert!(file_names().iter().all(|name| name.starts_with("frame-")), "{:?}", file_names());
    }
}
