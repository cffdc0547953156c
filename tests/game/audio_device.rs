//! Sound follows the audio device as it comes and goes. The device here is ALSA's `file` plugin,
//! which writes into a named pipe.

#![cfg(target_os = "linux")]

use std::{
    fs::{self, File},
    io::{BufReader, Read},
    process::Command,
    thread,
    time::Duration,
};

use rearview::{
    audio::{Speaker, Volumes, play_on_default_device},
    units::Tick,
};

use crate::{
    cli_fixture::CliFixture,
    subprocess::{KillOnDrop, rerun_command, rerun_folder, wait_for},
    test_level,
};

/// Plays an idling engine until the process is killed.
fn play_for_ever() -> ! {
    let run = test_level::run("", 1.0, "");
    let snapshot = run.at(Tick(30));
    let mut speaker = Speaker::default();
    play_on_default_device(speaker.clone()).unwrap();
    println!("playing");
    loop {
        speaker.update(run.level(), &snapshot, &[], Volumes::default());
        thread::sleep(Tick::DURATION);
    }
}

/// Plugs in a new device, waits until it is sent something other than silence, and unplugs it.
fn listen_once(cli: &CliFixture, name: &str) {
    let pipe = cli.path(name);
    assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    let config = format!("pcm.default {{ type file slave.pcm {{ type null }} file {pipe:?} }}");
    fs::rename(cli.write("new.conf", config), cli.path("alsa.conf")).unwrap();
    let listener = thread::spawn(move || {
        BufReader::new(File::open(pipe).unwrap()).bytes().any(|byte| byte.unwrap() != 0)
    });
    wait_for(name, || listener.is_finished());
    assert!(listener.join().unwrap(), "{name}");
}

#[test]
fn sound_starts_when_a_device_first_appears_and_comes_back_after_it_is_unplugged() {
    if rerun_folder().is_some() {
        play_for_ever();
    }
    let cli = CliFixture::new();
    let mut command = rerun_command(&cli.path(""));
    command.env("ALSA_CONFIG_PATH", cli.write("alsa.conf", ""));
    let _game = KillOnDrop::of(command.stdout(File::create(cli.path("log")).unwrap()));
    wait_for("the game", || cli.read("log").contains("playing"));
    thread::sleep(Duration::from_secs(1));
    listen_once(&cli, "speakers");
    listen_once(&cli, "headphones");
}
