//! The store of the player's recordings: writing one during a run, listing, keeping and pruning.
//!
//! `replays.rs` tests the file format itself.

use std::{
    fs::File,
    path::PathBuf,
    sync::LazyLock,
    thread,
    time::{Duration, SystemTime},
};

use rearview::{
    profile::recordings::{
        MAX_AUTOMATIC_BYTES, MAX_AUTOMATIC_RUNS, RecordingCategory, RecordingOrigin,
        RecordingWriter, Recordings,
    },
    replay::Recording,
    sim::{Controls, Difficulty, Outcome, Sim},
    units::Tick,
};

use crate::{cli_fixture::CliFixture, test_level};

fn drive(store: &Recordings, ticks: u32) -> (RecordingWriter, Sim) {
    drive_with_origin(RecordingOrigin::NewRun, store, ticks)
}

/// Drives the test level at full throttle while recording, and leaves the recording open.
fn drive_with_origin(
    origin: RecordingOrigin,
    store: &Recordings,
    ticks: u32,
) -> (RecordingWriter, Sim) {
    let mut sim = Sim::new(test_level::run("", 1.0, "").prepared, Difficulty::Hard);
    let mut writer = store.begin(&sim, origin);
    let controls = Controls::default().with_throttle(1.0);
    for _ in 0..ticks {
        sim.step(controls);
        writer.record_tick(&sim, controls);
    }
    (writer, sim)
}

/// Records a whole run, and returns the file's path if one was written.
fn record_run(store: &Recordings, ticks: u32) -> Option<PathBuf> {
    let (writer, sim) = drive(store, ticks);
    writer.finish(&sim)
}

/// Polls for up to 20 seconds, to wait for the writer's background thread.
fn wait_for<T>(mut poll: impl FnMut() -> Option<T>) -> T {
    let found = (0..2000).find_map(|_| {
        thread::sleep(Duration::from_millis(10));
        poll()
    });
    found.expect("it never came")
}

/// Writes a recording of the test level under `replays/`, with the given file size and age.
fn write_old_recording(cli: &CliFixture, name: &str, bytes: u64, age_seconds: usize) -> PathBuf {
    static HEADER: LazyLock<String> = LazyLock::new(|| test_level::run("", 0.0, "").record().0);
    let path = cli.write(&format!("replays/{name}"), &*HEADER);
    let file = File::options().write(true).open(&path).unwrap();
    file.set_len(bytes).unwrap();
    file.set_modified(SystemTime::now() - Duration::from_secs(age_seconds as u64)).unwrap();
    path
}

/// The size of a recording that is too small to matter to the limit on bytes.
const SMALL_BYTES: u64 = 20_000;

/// Writes `count` automatic recordings, a second apart, and returns their paths, newest first.
fn write_earlier_runs(
    cli: &CliFixture,
    count: usize,
    bytes: u64,
    newest_age: usize,
) -> Vec<PathBuf> {
    let name = |age: usize| format!("automatic/2026-01-02-030405-yard-{}.replay", age + 2);
    (newest_age..newest_age + count)
        .map(|age| write_old_recording(cli, &name(age), bytes, age))
        .collect()
}

fn which_exist(paths: &[PathBuf]) -> Vec<bool> {
    paths.iter().map(|path| path.exists()).collect()
}

#[test]
fn each_run_gets_a_file_of_its_own_that_verifies_and_is_listed() {
    let cli = CliFixture::new();
    let store = Recordings::new(cli.path("replays"));
    let [first, second] = [90, 30].map(|ticks| record_run(&store, ticks).unwrap());
    File::options().write(true).open(&first).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
    assert!(cli.ok(&["test", "replays"]).stdout.contains("2 passed"));
    let list = store.list();
    let listed: Vec<_> = list.iter().map(|it| (&it.path, it.seconds)).collect();
    assert_eq!(listed, [(&second, 0.5), (&first, 1.5)]);
    let summary = (list[0].level.as_str(), list[0].category, list[0].outcome, list[0].difficulty);
    assert_eq!(summary, ("Yard", RecordingCategory::Automatic, Outcome::Driving, Difficulty::Hard));
}

#[test]
fn steps_after_the_end_of_a_run_are_not_recorded() {
    let cli = CliFixture::new();
    let store = Recordings::new(cli.path("replays"));
    let recording = Recording::open(&record_run(&store, 3600).unwrap()).unwrap();
    assert_eq!((recording.outcome(), recording.verify()), (Outcome::Escaped, Ok(())));
    assert_eq!(store.list()[0].outcome, Outcome::Escaped);
}

#[test]
fn a_run_that_is_never_finished_is_on_disk_to_within_a_second() {
    let cli = CliFixture::new();
    let store = Recordings::new(cli.path("replays"));
    let (_still_open, _) = drive(&store, 200);
    let saved = wait_for(|| store.list().pop().filter(|it| it.seconds > 140.0 / 60.0));
    let recording = Recording::open(&saved.path).unwrap();
    assert!(recording.is_truncated && recording.end() > Tick(140) && recording.verify().is_ok());
}

#[test]
fn a_run_with_no_ticks_leaves_no_file() {
    let cli = CliFixture::new();
    let store = Recordings::new(cli.path("replays"));
    assert_eq!(record_run(&store, 0), None);
    assert!(!cli.path("replays").exists());
}

#[test]
fn a_folder_that_cannot_be_written_is_reported_once_and_play_goes_on() {
    let cli = CliFixture::new();
    let (mut writer, mut sim) = drive(&Recordings::new(cli.write("replays", "a file")), 30);
    let error = wait_for(|| writer.take_error());
    assert!(error.contains("not being recorded") && error.contains("replays"), "{error}");
    for _ in 0..30 {
        sim.step(Controls::default());
        writer.record_tick(&sim, Controls::default());
    }
    assert_eq!((writer.take_error(), writer.finish(&sim)), (None, None));
}

#[test]
fn pruning_deletes_the_oldest_automatic_recordings_and_none_that_the_user_named() {
    let cli = CliFixture::new();
    let store = Recordings::new(cli.path("replays"));
    let old = write_earlier_runs(&cli, MAX_AUTOMATIC_RUNS + 5, SMALL_BYTES, 100);
    let protected = [
        "kept/2026-01-02-030405-yard.replay",
        "best/2026-01-02-030405-yard.replay",
        "automatic/mine.replay",
        "automatic/2026-01-02-030405-great-escape.replay",
        "automatic/2026-01-02-030405-yard-great-escape.replay",
        "automatic/2026-01-02-030405-yard copy.replay",
        "automatic/2026-01-02-030405-yard-2-best.replay",
    ]
    .map(|name| write_old_recording(&cli, name, MAX_AUTOMATIC_BYTES, 99_999));
    assert!(record_run(&store, 20).unwrap().exists());
    assert!(
        old.iter().enumerate().all(|(age, path)| path.exists() == (age + 1 < MAX_AUTOMATIC_RUNS))
    );
    assert_eq!(which_exist(&protected), [true; 7]);
}

#[test]
fn large_runs_push_out_older_large_runs_and_leave_the_small_ones() {
    let cli = CliFixture::new();
    let store = Recordings::new(cli.path("replays"));
    let small = write_earlier_runs(&cli, 50, SMALL_BYTES, 200);
    let large = write_earlier_runs(&cli, 4, MAX_AUTOMATIC_BYTES * 2 / 5, 100);
    record_run(&store, 20).unwrap();
    assert_eq!(which_exist(&large), [true, true, false, false]);
    assert_eq!(which_exist(&small), [true; 50]);
}

#[test]
fn consecutive_reloads_count_as_one_run_and_are_pruned_first_when_space_is_short() {
    let cli = CliFixture::new();
    let store = Recordings::new(cli.path("replays"));
    let old = write_earlier_runs(&cli, MAX_AUTOMATIC_RUNS - 1, SMALL_BYTES, 200);
    record_run(&store, 20).unwrap();
    let reload = || {
        let (writer, sim) = drive_with_origin(RecordingOrigin::Reload, &store, 20);
        writer.finish(&sim).unwrap()
    };
    let reloads: Vec<_> = (0..20).map(|_| reload()).collect();
    assert_eq!(which_exist(&old), [true; MAX_AUTOMATIC_RUNS - 1]);
    assert_eq!(which_exist(&reloads), [true; 20]);

    let resize = |path: &PathBuf, bytes: u64| {
        let file = File::options().write(true).open(path).unwrap();
        let modified = file.metadata().unwrap().modified().unwrap();
        file.set_len(bytes).unwrap();
        file.set_modified(modified).unwrap();
    };
    resize(&old[5], MAX_AUTOMATIC_BYTES / 2);
    for path in &reloads {
        resize(path, MAX_AUTOMATIC_BYTES / 10);
    }
    let newest = reload();
    assert_eq!(which_exist(&old), [true; MAX_AUTOMATIC_RUNS - 1]);
    // The newest recording may have reused the name of one that was pruned.
    assert_eq!(reloads.iter().filter(|path| path.exists() && **path != newest).count(), 4);
}

#[test]
fn a_best_run_replaces_only_the_best_for_its_key_and_a_kept_one_replaces_nothing() {
    let cli = CliFixture::new();
    let store = Recordings::new(cli.path("replays"));
    let [slow, quick] = [120, 60].map(|ticks| record_run(&store, ticks).unwrap());
    let best = store.mark_best(&slow, "yard/hard").unwrap();
    store.mark_best(&slow, "../yard hard").unwrap();
    let kept = store.keep(&best).unwrap();
    assert_eq!(store.keep(&best).unwrap(), kept);
    assert_eq!(store.mark_best(&quick, "yard/hard").unwrap(), best);
    store.mark_best(&slow, "yard/hard").unwrap();
    assert_ne!(store.keep(&best).unwrap(), kept);
    store.keep(&quick).unwrap();
    let mut listed: Vec<_> =
        store.list().iter().map(|it| (it.category.name(), it.seconds as u32)).collect();
    listed.sort();
    let expected =
        [("automatic", 2), ("best", 1), ("best", 2), ("kept", 1), ("kept", 1), ("kept", 2)];
    assert_eq!(listed, expected);
}
