use bevy::prelude::{GamepadButton::*, KeyCode::*, Text, TextColor};
use rearview::{
    game::{GameCommand, GameMode, LevelId, ReplayCamera, Screen},
    sim::{Outcome, Signal},
    units::Tick,
    view::{ViewOptions, Viewpoint},
};

use super::{PURSUER, headless_app::HeadlessApp, lane};
use crate::test_level::FIRST_PURSUER;

#[test]
fn one_press_on_the_title_starts_the_first_night() {
    let mut headless = HeadlessApp::new(None);
    headless.pass(3.0);
    assert!(headless.snapshot().player().speed() > 5.0, "the title's chase is live");
    headless.tap(&[Enter]);
    assert_eq!(
        (headless.screen(), &headless.drive().level_id),
        (None, &LevelId::BuiltIn("night-1".into()))
    );
}

#[test]
fn a_gamepad_alone_can_aim_a_mirror_and_rebind_and_both_are_saved() {
    let mut headless = HeadlessApp::new(None);
    let pad = headless.plug();
    headless.click(pad, &[DPadUp, DPadUp, South, DPadDown, DPadDown, South]);
    assert_eq!(headless.screen(), Some(Screen::Mirrors));
    headless.click(pad, &[DPadDown, DPadRight, DPadRight, East]);
    assert_eq!(headless.app.world().resource::<ViewOptions>().aims["centre"].x, 1.0);
    headless.click(pad, &[DPadUp, DPadUp, South, South, North]);
    assert!(headless.words().contains("Y is also “Lights”"), "{}", headless.words());
    let saved = headless.cli.read("home/settings.toml");
    assert!(saved.contains("centre = [1.0, 0.0]") && saved.contains("North"), "{saved}");
}

#[test]
fn a_lost_run_can_be_watched_both_ways_and_left_for_its_result() {
    let mut headless = HeadlessApp::new(Some(&lane("Lane", 800, PURSUER)));
    headless.pass(9.0);
    assert_eq!(
        (headless.snapshot().outcome, headless.screen()),
        (Outcome::Caught, Some(Screen::Result))
    );
    let end = headless.snapshot();
    headless.tap(&[ArrowDown, Enter]);
    assert_eq!(headless.snapshot().tick, Tick(0));
    headless.tap(&[ArrowRight, ArrowRight]);
    assert_eq!(headless.snapshot(), end);
    headless.tap(&[Enter, ArrowLeft, ArrowLeft, ArrowRight]);
    assert_eq!(headless.snapshot().tick.next(), end.tick);
    headless.tap(&[ArrowDown, ArrowDown, ArrowDown, ArrowDown, Enter]);
    headless.pass(1.0);
    assert!(headless.snapshot().tick.0.abs_diff(end.tick.0 - 61) <= 1, "it plays backwards");
    headless.tap(&[KeyV]);
    assert_eq!(*headless.app.world().resource::<Viewpoint>(), Viewpoint::Chase);
    headless.tap(&[KeyV]);
    assert!(
        matches!(&headless.game().mode, GameMode::Watch(replay_player) if replay_player.camera == ReplayCamera::Free)
    );
    let moment = |headless: &HeadlessApp| {
        (headless.snapshot().tick, *headless.app.world().resource::<Viewpoint>())
    };
    headless.tap(&[Enter]);
    let ticks_and_stillness = [ArrowRight, KeyD].map(|key| {
        let before = moment(&headless);
        headless.key(key, true);
        headless.pass(0.2);
        headless.key(key, false);
        headless.pass(0.1);
        (moment(&headless).0.0 - before.0.0, moment(&headless).1 == before.1)
    });
    assert_eq!(ticks_and_stillness, [(1, true), (0, false)], "arrows step, D flies");
    headless.tap(&[Escape]);
    assert_eq!(
        (headless.snapshot().outcome, headless.screen()),
        (Outcome::Caught, Some(Screen::Result))
    );
    headless.tap(&[KeyR]);
    headless.pass(0.5);
    assert!(headless.snapshot().tick > Tick(20), "the free camera held the next run");
}

#[test]
fn only_a_quicker_escape_replaces_the_best() {
    let mut headless = HeadlessApp::new(Some(&lane("Lane", 20, "")));
    let mut escape = |dawdle: f32| {
        headless.order(GameCommand::Restart);
        headless.pass(dawdle);
        headless.key(KeyW, true);
        headless.pass(5.0);
        headless.key(KeyW, false);
        assert_eq!(headless.snapshot().outcome, Outcome::Escaped);
        (headless.drive().is_best, headless.cli.read("home/progress.toml"))
    };
    let [first, slower, quicker] = [1.0, 2.0, 0.0].map(&mut escape);
    assert_eq!((first.0, slower.0, quicker.0), (true, false, true));
    assert!(first.1 == slower.1 && first.1 != quicker.1);
}

#[test]
fn a_key_still_held_from_driving_does_not_move_through_the_result() {
    let mut headless = HeadlessApp::new(Some(&lane("Lane", 20, "")));
    headless.key(KeyW, true);
    headless.pass(6.0);
    assert_eq!(headless.screen(), Some(Screen::Result));
    for _ in 0..4 {
        headless.pass(0.1);
        let world = headless.app.world_mut();
        let lit: Vec<_> = world
            .query::<(&Text, &TextColor)>()
            .iter(world)
            .map(|(text, color)| (text.0.clone(), color.0))
            .collect();
        let color = |label: &str| lit.iter().find(|it| it.0 == label).unwrap().1;
        assert_ne!(color("Retry"), color("Watch"));
        assert_eq!(color("Watch"), color("Quit"));
        assert_eq!(color("Watch"), color("Leave"));
    }
}

#[test]
fn a_typed_seed_gives_the_same_endless_road_as_a_shared_one() {
    let mut headless = HeadlessApp::new(None);
    headless.tap(&[
        ArrowDown, ArrowDown, Enter, Digit4, Digit7, Digit1, Digit9, Backspace, Digit1, Enter,
    ]);
    let shared = LevelId::Endless { seed: 4711, round: 0 };
    assert_eq!(headless.drive().live.sim.level().bundle, shared.load().0.unwrap().bundle);
}

#[test]
fn the_advice_after_a_loss_is_about_the_attack_that_landed() {
    // The first of its moves is the one that it hardly ever makes.
    let lose_to = |rare: &str, usual: &str| {
        let mut headless = HeadlessApp::new(Some(&lane("Lane", 890, "")));
        let moves = format!("'{rare}', {}", format!("'{usual}', ").repeat(7));
        let kind =
            format!("format = 1\nbase = 'rammer'\nattack = {{ moves = [{moves}], harm = 1 }}");
        headless.cli.write("pursuers/killer.toml", kind);
        let level = lane("Lane", 890, "[[pursuer]]\nat = [0, -40]\nkind = 'killer'");
        headless.order(GameCommand::Play(LevelId::File(headless.cli.write("level.toml", level))));
        let pad = headless.plug();
        headless.press(pad, RightTrigger2, 0.5);
        headless.pass(40.0);
        assert_eq!(headless.snapshot().outcome, Outcome::Wrecked);
        let was_ram = headless.snapshot().vehicles[FIRST_PURSUER].signal == Some(Signal::Flash);
        assert_eq!(was_ram, usual == "ram");
        headless.words()
    };
    let rammed = lose_to("swipe", "ram");
    assert!(rammed.contains("about to ram") && !rammed.contains("block"), "{rammed}");
    let swiped = lose_to("ram", "swipe");
    assert!(swiped.contains("block it") && !swiped.contains("about to ram"), "{swiped}");
}
