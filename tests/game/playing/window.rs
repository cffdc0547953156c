//! The real binary in a real window under Xvfb, driven by real key presses and clicks.

#![cfg(target_os = "linux")]

use std::{
    fs::{self, File},
    io::{BufRead, BufReader},
    process::{Command, Stdio},
    thread::sleep,
    time::{Duration, Instant},
};

use rearview::{profile::UserDirs, replay::Recording, sim::Outcome};

use super::{PURSUER, lane};
use crate::{
    cli_fixture::{CliFixture, CommandOutput},
    subprocess::Process,
};

struct Window<'a> {
    game: Process,
    desktop: Process,
    _server: Process,
    display: String,
    id: String,
    cli: &'a CliFixture,
}

#[track_caller]
fn until(what: &str, mut done: impl FnMut() -> bool) {
    let start = Instant::now();
    while !done() {
        assert!(start.elapsed() < Duration::from_secs(240), "gave up waiting for {what}");
        sleep(Duration::from_millis(100));
    }
}

fn dots_an_inch(scale_factor: u32) -> String {
    format!("Xft/DPI {}\n", 96 * 1024 * scale_factor)
}

/// What tells programs the scale factor. They find it only if it runs before them.
fn desktop(cli: &CliFixture, display: &str) -> Process {
    let mut command = Command::new("xsettingsd");
    command.arg("-c").arg(cli.write("xsettings", dots_an_inch(1))).env("DISPLAY", display);
    let desktop = Process::of(command.stderr(File::create(cli.path("desktop")).unwrap()));
    until("xsettingsd", || cli.read("desktop").contains("Took ownership"));
    desktop
}

impl<'a> Window<'a> {
    fn open(cli: &'a CliFixture, args: &[&str]) -> Self {
        let mut server = Command::new("Xvfb");
        server
            .args([
                "-displayfd",
                "1",
                "-screen",
                "0",
                "1280x720x24",
                "-nolisten",
                "tcp",
                "-noreset",
            ])
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        let mut server = Process(server.spawn().expect("Xvfb, which scripts/test installs"));
        let display = format!(
            ":{}",
            BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap()
        );
        let (desktop, mut game) = (desktop(cli, &display), cli.command(args));
        game.env("DISPLAY", &display)
            .env("XDG_RUNTIME_DIR", cli.path(""))
            .stderr(File::create(cli.path("said")).unwrap());
        let mut window = Self {
            game: Process::of(&mut game),
            desktop,
            _server: server,
            display,
            id: String::new(),
            cli,
        };
        until("the window", || {
            window.id =
                window.x(&["search", "--onlyvisible", "--name", "Rearview"]).trim().to_owned();
            !window.id.is_empty()
        });
        window.on("windowsize", &["480", "360"]);
        window.on("windowfocus", &[]);
        window
    }

    fn x(&self, args: &[&str]) -> String {
        CommandOutput::of(Command::new("xdotool").args(args).env("DISPLAY", &self.display)).out
    }

    fn on(&self, command: &str, args: &[&str]) -> String {
        self.x(&[&[command, &self.id], args].concat())
    }

    /// The title names the screen that is up.
    #[track_caller]
    fn shows(&mut self, title: &str) {
        until(title, || {
            assert!(self.game.is_running(), "the game stopped: {}", self.cli.read("said"));
            self.on("getwindowname", &[]).trim() == format!("{title} - Rearview")
        });
    }

    /// Taps keys, each down and up at once, and waits for the screen that they lead to.
    #[track_caller]
    fn keys(&mut self, keys: &str, title: &str) {
        self.x(&["key", "--delay", "0"].into_iter().chain(keys.split(' ')).collect::<Vec<_>>());
        self.shows(title);
    }

    /// Clicks on a pixel until that leads to this screen.
    fn clicks(&self, [x, y]: [u32; 2], title: &str) {
        let click = format!("mousemove --window {} {x} {y} sleep 0.3 click 1 sleep 0.5", self.id);
        until("a click to take", || {
            self.x(&click.split(' ').collect::<Vec<_>>());
            self.on("getwindowname", &[]).starts_with(title)
        });
    }

    /// As a desktop's display settings do.
    fn set_scale_factor(&self, factor: u32) {
        self.cli.write("xsettings", dots_an_inch(factor));
        let reload = format!("kill -HUP {}", self.desktop.0.id());
        assert_eq!(CommandOutput::of(Command::new("sh").args(["-c", &reload])).status, Some(0));
    }

    /// Waits for a result, and then out the moment in which it ignores presses.
    fn ends_in(&mut self, result: &str) {
        self.shows(result);
        sleep(Duration::from_secs(2));
    }

    fn quit(mut self, keys: &str) {
        self.x(&["key"].into_iter().chain(keys.split(' ')).collect::<Vec<_>>());
        until("the game to quit", || !self.game.is_running());
        assert!(self.game.0.wait().unwrap().success());
        // ALSA itself complains where there is no sound card.
        let said = self.cli.read("said");
        assert!(said.lines().all(|line| line.starts_with("ALSA")), "{said}");
    }
}

fn latest(cli: &CliFixture) -> Option<Recording> {
    Recording::open(&UserDirs::at(cli.path("home")).recordings().list().first()?.path).ok()
}

#[test]
fn a_whole_evening_and_a_second_start_with_all_kept() {
    let cli = CliFixture::new();
    cli.write("home/levels/a-lose.toml", lane("Trap", 800, PURSUER));
    cli.write("home/levels/b-win.toml", lane("Stroll", 32, ""));
    let mut window = Window::open(&cli, &[]);
    window.shows("Title");
    window.keys("Down Return", "Levels");
    window.keys("Up Up Up Return", "Stroll");
    window.keys("l Escape", "Paused");
    window.keys("Down Down Return", "Settings");
    window.keys("Return", "Controls");
    window.keys("Return", "Press a key");
    window.keys("i", "Controls");
    window.keys("Escape", "Settings");
    window.keys("Escape", "Paused");
    window.keys("Escape", "Stroll");
    window.keys("f", "Stroll");
    window.x(&["keydown", "i"]);
    window.ends_in("Escaped");
    window.x(&["keyup", "i"]);
    let won = latest(&cli).unwrap();
    assert_eq!(won.outcome(), Outcome::Escaped);
    assert!(
        won.controls.last().is_some_and(|last| !last.lights && last.dip),
        "a quick tap was lost"
    );

    window.keys("Up Up Return", "Title");
    window.keys("Down Return", "Levels");
    window.keys("Up Up Up Up Return", "Trap");
    window.ends_in("Caught");
    window.keys("Down Return", "Replay of Trap");
    window.keys("Escape", "Caught");
    window.ends_in("Caught");
    window.quit("Up Return");
    // Both runs, and the copy of the best one.
    assert!(cli.ok(&["test", "home/replays"]).out.contains("3 passed"));

    let progress = cli.read("home/progress.toml");
    assert!(progress.contains("-normal"), "{progress}");
    let mut window = Window::open(&cli, &["play", "home/levels/b-win.toml"]);
    window.shows("Stroll");
    until("a slower start than the first", || {
        latest(&cli).is_some_and(|it| it.cut_short && it.end() > won.end())
    });
    window.x(&["keydown", "i"]);
    window.ends_in("Escaped");
    window.quit("Up Return");
    assert_eq!(cli.read("home/progress.toml"), progress, "the first best time should stand");
}

#[test]
fn rough_handling_and_a_kill_do_no_harm() {
    let cli = CliFixture::new();
    cli.write("lane.toml", lane("Lane", 800, ""));
    let mut window = Window::open(&cli, &["play", "lane.toml"]);
    window.shows("Lane");
    let driven = |seconds: f32| {
        until("the recording to grow", || {
            latest(&cli).is_some_and(|it| it.end().seconds() > seconds)
        })
    };
    let so_far = || latest(&cli).map_or(0.0, |it| it.end().seconds());
    for size in [["1", "1"], ["700", "200"], ["480", "360"]] {
        window.on("windowsize", &size);
        driven(so_far() + 0.5);
    }
    window.on("windowunmap", &[]);
    window.shows("Paused");
    window.on("windowmap", &[]);
    window.x(&["windowfocus", "--sync", &window.id]);
    // At this size the sheet is drawn at half scale, and this is its first row.
    window.clicks([60, 120], "Lane");
    window.set_scale_factor(2);
    until("the window to double", || window.on("getwindowgeometry", &[]).contains("960x720"));
    window.keys("Escape", "Paused");
    window.clicks([120, 240], "Lane");
    window.set_scale_factor(1);
    until("the window to halve", || window.on("getwindowgeometry", &[]).contains("480x360"));
    window.x(&["keydown", "w"]);
    driven(so_far() + 2.0);
    drop(window);
    assert!(latest(&cli).unwrap().snapshots().last().unwrap().player().place().y > 2.0);
    let output = cli.ok(&["test", "home/replays"]);
    assert!((output.out + &output.err).contains("cut short"));
}

#[test]
fn no_display_and_no_adapter_each_get_one_line() {
    let cli = CliFixture::new();
    fs::create_dir(cli.path("run")).unwrap();
    let fails = |command: &mut Command, advice: &str| {
        let output = CommandOutput::of(command.env("XDG_RUNTIME_DIR", cli.path("run")));
        assert!(
            output.status == Some(1)
                && output.err.lines().count() == 1
                && output.err.contains(advice),
            "{output:?}"
        );
    };
    fails(&mut cli.command(&["play", "chase"]), "desktop session");
    let scenario = crate::cli_fixture::project("tests/scenarios/straight.scenario.toml");
    let mut shot = cli.command(&["shot", &scenario, "--at", "0", "--out", "a.png"]);
    fails(
        shot.env("VK_DRIVER_FILES", "/none")
            .env("VK_ICD_FILENAMES", "/none")
            .env("WGPU_BACKEND", "vulkan"),
        "mesa-vulkan-drivers",
    );
}
