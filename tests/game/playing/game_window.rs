//! Runs the real binary in a window on a virtual X server (Xvfb), and operates it with `xdotool`.
//!
//! The window's title names the screen that is open, which is how a test follows the game.

#![cfg(target_os = "linux")]

use std::{
    fs::File,
    io::{BufRead, BufReader},
    process::{Command, Stdio},
    thread::sleep,
    time::Duration,
};

use crate::{
    cli_fixture::{CliFixture, CommandOutput},
    subprocess::{KillOnDrop, wait_for},
};

/// The file in the fixture's folder that receives the game's standard error.
const GAME_LOG: &str = "game.log";

/// Dropping it kills the processes in the order of these fields, so the X server goes last.
pub struct GameWindow<'a> {
    game: KillOnDrop,
    settings_daemon: KillOnDrop,
    _x_server: KillOnDrop,
    /// The value for `DISPLAY`.
    display: String,
    /// The X window id.
    id: String,
    cli: &'a CliFixture,
}

/// Starts Xvfb on a free display. Returns the process, and the value for `DISPLAY`.
pub fn start_x_server() -> (KillOnDrop, String) {
    let mut command = Command::new("Xvfb");
    // `-displayfd 1` makes it choose a display, and print the number once it is ready.
    command.args([
        "-displayfd",
        "1",
        "-screen",
        "0",
        "1280x720x24",
        "-nolisten",
        "tcp",
        "-noreset",
    ]);
    command.stdout(Stdio::piped()).stderr(Stdio::null());
    let mut server = KillOnDrop(command.spawn().expect("Xvfb, which scripts/test installs"));
    let stdout = BufReader::new(server.0.stdout.take().unwrap());
    let number = stdout.lines().next().unwrap().unwrap();
    (server, format!(":{number}"))
}

/// The `xsettingsd` configuration for a scale factor. Its unit is 1024ths of a dot per inch.
fn dpi_setting(scale_factor: u32) -> String {
    format!("Xft/DPI {}\n", 96 * 1024 * scale_factor)
}

/// Starts `xsettingsd`, which tells programs the scale factor. They find it only if it starts first.
fn start_settings_daemon(cli: &CliFixture, display: &str) -> KillOnDrop {
    let mut command = Command::new("xsettingsd");
    command.arg("-c").arg(cli.write("xsettings", dpi_setting(1))).env("DISPLAY", display);
    command.stderr(File::create(cli.path("xsettingsd.log")).unwrap());
    let daemon = KillOnDrop::of(&mut command);
    wait_for("xsettingsd", || cli.read("xsettingsd.log").contains("Took ownership"));
    daemon
}

impl<'a> GameWindow<'a> {
    /// Starts the game with these arguments, and waits until it has a focused window of 480 by 360.
    pub fn open(cli: &'a CliFixture, args: &[&str]) -> Self {
        let (x_server, display) = start_x_server();
        let settings_daemon = start_settings_daemon(cli, &display);
        let mut command = cli.command(args);
        command.env("DISPLAY", &display).env("XDG_RUNTIME_DIR", cli.path(""));
        command.stderr(File::create(cli.path(GAME_LOG)).unwrap());
        let mut window = Self {
            game: KillOnDrop::of(&mut command),
            settings_daemon,
            _x_server: x_server,
            display,
            id: String::new(),
            cli,
        };
        wait_for("the window", || {
            let found = window.xdotool(&["search", "--onlyvisible", "--name", "Rearview"]);
            window.id = found.trim().to_owned();
            !window.id.is_empty()
        });
        window.window_command("windowsize", &["480", "360"]);
        window.window_command("windowfocus", &[]);
        window
    }

    /// Runs `xdotool` on this display, and returns what it prints.
    fn xdotool(&self, args: &[&str]) -> String {
        CommandOutput::of(Command::new("xdotool").args(args).env("DISPLAY", &self.display)).stdout
    }

    /// Runs an `xdotool` command whose first argument is the window.
    pub fn window_command(&self, command: &str, args: &[&str]) -> String {
        self.xdotool(&[&[command, &self.id], args].concat())
    }

    fn title(&self) -> String {
        self.window_command("getwindowname", &[])
    }

    /// Gives the window the keyboard focus, and waits until it has it.
    pub fn focus(&self) {
        self.xdotool(&["windowfocus", "--sync", &self.id]);
    }

    pub fn key_down(&self, key: &str) {
        self.xdotool(&["keydown", key]);
    }

    pub fn key_up(&self, key: &str) {
        self.xdotool(&["keyup", key]);
    }

    /// Waits until the title names this screen. During a run, the title is the level's name.
    #[track_caller]
    pub fn wait_for_screen(&mut self, screen: &str) {
        wait_for(screen, || {
            assert!(self.game.is_running(), "the game stopped: {}", self.cli.read(GAME_LOG));
            self.title().trim() == format!("{screen} - Rearview")
        });
    }

    /// Waits for a result screen, and then for the end of the moment in which it ignores input.
    pub fn wait_for_result(&mut self, result: &str) {
        self.wait_for_screen(result);
        sleep(Duration::from_secs(2));
    }

    /// Taps space-separated keys, each down and up at once, and waits for the screen that they lead to.
    #[track_caller]
    pub fn navigate(&mut self, keys: &str, screen: &str) {
        let mut args = vec!["key", "--delay", "0"];
        args.extend(keys.split(' '));
        self.xdotool(&args);
        self.wait_for_screen(screen);
    }

    /// Clicks on a pixel of the window until that leads to this screen.
    pub fn click_until(&self, [x, y]: [u32; 2], screen: &str) {
        let click = format!("mousemove --window {} {x} {y} sleep 0.3 click 1 sleep 0.5", self.id);
        let args: Vec<_> = click.split(' ').collect();
        wait_for("a click to take effect", || {
            self.xdotool(&args);
            self.title().starts_with(screen)
        });
    }

    /// Changes the scale factor while the game runs, as a desktop's display settings do.
    pub fn set_scale_factor(&self, factor: u32) {
        self.cli.write("xsettings", dpi_setting(factor));
        let reload = format!("kill -HUP {}", self.settings_daemon.0.id());
        assert_eq!(CommandOutput::of(Command::new("sh").args(["-c", &reload])).status, Some(0));
    }

    /// Taps space-separated keys that quit the game, and checks that it exits cleanly and silently.
    pub fn quit_with(mut self, keys: &str) {
        let mut args = vec!["key"];
        args.extend(keys.split(' '));
        self.xdotool(&args);
        wait_for("the game to quit", || !self.game.is_running());
        assert!(self.game.0.wait().unwrap().success());
        assert_eq!(self.cli.read(GAME_LOG), "");
    }
}
