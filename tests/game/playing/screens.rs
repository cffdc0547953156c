use bevy::prelude::{GamepadButton::*, KeyCode::*, Text, TextColor};
use rearview::{
    game::{Choice, Order, ReelCamera, Screen, Show},
    sim::{Outcome, Signal},
    units::Tick,
    view::{Options, Viewpoint},
};

use super::{PURSUER, cockpit::Cockpit, lane};

#[test]
fn one_press_on_the_title_starts_the_first_night() {
    let mut cockpit = Cockpit::new(None);
    cockpit.pass(3.0);
    assert!(cockpit.snapshot().player().speed() > 5.0, "the title's chase is live");
    cockpit.tap(&[Enter]);
    assert_eq!(
        (cockpit.screen(), &cockpit.drive().choice),
        (None, &Choice::BuiltIn("night-1".into()))
    );
}

#[test]
fn a_gamepad_alone_can_aim_a_mirror_and_rebind_and_both_are_saved() {
    let mut cockpit = Cockpit::new(None);
    let pad = cockpit.plug();
    cockpit.click(pad, &[DPadUp, DPadUp, South, DPadDown, DPadDown, South]);
    assert_eq!(cockpit.screen(), Some(Screen::Mirrors));
    cockpit.click(pad, &[DPadDown, DPadRight, DPadRight, East]);
    assert_eq!(cockpit.app.world().resource::<Options>().aims["centre"].x, 1.0);
    cockpit.click(pad, &[DPadUp, DPadUp, South, South, North]);
    assert!(cockpit.words().contains("Y is also “Lights”"), "{}", cockpit.words());
    let saved = cockpit.desk.read("home/settings.toml");
    assert!(saved.contains("centre = [1.0, 0.0]") && saved.contains("North"), "{saved}");
}

#[test]
fn a_lost_run_can_be_watched_both_ways_and_left_for_its_result() {
    let mut cockpit = Cockpit::new(Some(&lane("Lane", 800, PURSUER)));
    cockpit.pass(9.0);
    assert_eq!(
        (cockpit.snapshot().outcome, cockpit.screen()),
        (Outcome::Caught, Some(Screen::Result))
    );
    let end = cockpit.snapshot();
    cockpit.tap(&[ArrowDown, Enter]);
    assert_eq!(cockpit.snapshot().tick, Tick(0));
    cockpit.tap(&[ArrowRight, ArrowRight]);
    assert_eq!(cockpit.snapshot(), end);
    cockpit.tap(&[Enter, ArrowLeft, ArrowLeft, ArrowRight]);
    assert_eq!(cockpit.snapshot().tick.next(), end.tick);
    cockpit.tap(&[ArrowDown, ArrowDown, ArrowDown, ArrowDown, Enter]);
    cockpit.pass(1.0);
    assert!(cockpit.snapshot().tick.0.abs_diff(end.tick.0 - 61) <= 1, "it plays backwards");
    cockpit.tap(&[KeyV]);
    assert_eq!(*cockpit.app.world().resource::<Viewpoint>(), Viewpoint::Chase);
    cockpit.tap(&[KeyV]);
    assert!(matches!(&cockpit.game().show, Show::Watch(reel) if reel.camera == ReelCamera::Free));
    let moment =
        |cockpit: &Cockpit| (cockpit.snapshot().tick, *cockpit.app.world().resource::<Viewpoint>());
    cockpit.tap(&[Enter]);
    let ticks_and_stillness = [ArrowRight, KeyD].map(|key| {
        let before = moment(&cockpit);
        cockpit.key(key, true);
        cockpit.pass(0.2);
        cockpit.key(key, false);
        cockpit.pass(0.1);
        (moment(&cockpit).0.0 - before.0.0, moment(&cockpit).1 == before.1)
    });
    assert_eq!(ticks_and_stillness, [(1, true), (0, false)], "arrows step, D flies");
    cockpit.tap(&[Escape]);
    assert_eq!(
        (cockpit.snapshot().outcome, cockpit.screen()),
        (Outcome::Caught, Some(Screen::Result))
    );
    cockpit.tap(&[KeyR]);
    cockpit.pass(0.5);
    assert!(cockpit.snapshot().tick > Tick(20), "the free camera held the next run");
}

#[test]
fn only_a_quicker_escape_replaces_the_best() {
    let mut cockpit = Cockpit::new(Some(&lane("Lane", 20, "")));
    let mut escape = |dawdle: f32| {
        cockpit.order(Order::Restart);
        cockpit.pass(dawdle);
        cockpit.key(KeyW, true);
        cockpit.pass(5.0);
        cockpit.key(KeyW, false);
        assert_eq!(cockpit.snapshot().outcome, Outcome::Escaped);
        (cockpit.drive().is_best, cockpit.desk.read("home/progress.toml"))
    };
    let [first, slower, quicker] = [1.0, 2.0, 0.0].map(&mut escape);
    assert_eq!((first.0, slower.0, quicker.0), (true, false, true));
    assert!(first.1 == slower.1 && first.1 != quicker.1);
}

#[test]
fn a_key_still_held_from_driving_does_not_move_through_the_result() {
    let mut cockpit = Cockpit::new(Some(&lane("Lane", 20, "")));
    cockpit.key(KeyW, true);
    cockpit.pass(6.0);
    assert_eq!(cockpit.screen(), Some(Screen::Result));
    for _ in 0..4 {
        cockpit.pass(0.1);
        let world = cockpit.app.world_mut();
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
    let mut cockpit = Cockpit::new(None);
    cockpit.tap(&[
        ArrowDown, ArrowDown, Enter, Digit4, Digit7, Digit1, Digit9, Backspace, Digit1, Enter,
    ]);
    let shared = Choice::Endless { seed: 4711, round: 0 };
    assert_eq!(cockpit.drive().live.sim.level().bundle, shared.load().0.unwrap().bundle);
}

#[test]
fn the_advice_after_a_loss_is_about_the_attack_that_landed() {
    // The first of its moves is the one that it hardly ever makes.
    let lose_to = |rare: &str, usual: &str| {
        let mut cockpit = Cockpit::new(Some(&lane("Lane", 890, "")));
        let moves = format!("'{rare}', {}", format!("'{usual}', ").repeat(7));
        let kind =
            format!("format = 1\nbase = 'rammer'\nattack = {{ moves = [{moves}], harm = 1 }}");
        cockpit.desk.write("pursuers/killer.toml", kind);
        let level = lane("Lane", 890, "[[pursuer]]\nat = [0, -40]\nkind = 'killer'");
        cockpit.order(Order::Play(Choice::File(cockpit.desk.write("level.toml", level))));
        let pad = cockpit.plug();
        cockpit.press(pad, RightTrigger2, 0.5);
        cockpit.pass(40.0);
        assert_eq!(cockpit.snapshot().outcome, Outcome::Wrecked);
        let was_ram = cockpit.snapshot().pursuers()[0].signal == Some(Signal::Flash);
        assert_eq!(was_ram, usual == "ram");
        cockpit.words()
    };
    let rammed = lose_to("swipe", "ram");
    assert!(rammed.contains("about to ram") && !rammed.contains("block"), "{rammed}");
    let swiped = lose_to("ram", "swipe");
    assert!(swiped.contains("block it") && !swiped.contains("about to ram"), "{swiped}");
}
