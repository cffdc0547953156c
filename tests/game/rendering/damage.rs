//! Damage, broken props and darkness, as they are drawn.

use rearview::{
    sim::{BrokenProp, Damage},
    units::{Side, Tick},
    view::RenderState,
};

use super::scene::{SMALL, new_renderer, parked, with_pursuer};
use crate::test_level::FIRST_PURSUER;

/// The sum of every channel of a screenshot.
fn brightness(screenshot: &[u8]) -> u64 {
    screenshot.iter().copied().map(u64::from).sum()
}

fn with_damage(mut state: RenderState, damage: Damage) -> RenderState {
    state.snapshot.player_mut().damage = damage;
    state
}

#[test]
fn each_fault_shows_and_goes_again_when_it_is_repaired() {
    let mut renderer = new_renderer(SMALL);
    let state = with_pursuer("rammer", 0.0, 12.0);
    let mut brightness_with =
        |damage| brightness(&renderer.screenshot(with_damage(state.clone(), damage)).unwrap());
    // The damage gauge reads the total, which stays at 0 here so that only the fault differs.
    let sound = Damage::default();
    let usual = brightness_with(sound);
    let cracked = brightness_with(Damage { nose: 0.25, ..sound });
    assert_ne!(cracked, usual);
    assert!(brightness_with(Damage { nose: 0.5, ..sound }) > cracked, "steam");
    assert!(brightness_with(Damage { dead_headlamp: Some(Side::Left), ..sound }) < usual);
    assert!(brightness_with(Damage { is_boot_open: true, ..sound }) < usual);
    assert_eq!(brightness_with(sound), usual);
}

#[test]
fn a_pursuers_smashed_headlamp_is_dark_in_the_mirror() {
    let mut renderer = new_renderer(SMALL);
    let mut state = with_pursuer("rammer", 0.0, 12.0);
    let both = brightness(&renderer.screenshot(state.clone()).unwrap());
    state.snapshot.vehicles[FIRST_PURSUER].damage.dead_headlamp = Some(Side::Right);
    assert!(brightness(&renderer.screenshot(state).unwrap()) < both);
}

#[test]
fn a_broken_sign_is_gone_from_its_place_and_stands_again_when_a_replay_goes_back() {
    let mut renderer = new_renderer(SMALL);
    let standing =
        parked("[[prop]]\nkind = \"sign\"\nat = [0, -288]\nheading = 180\ntext = \"STOP\"");
    let before = renderer.screenshot(standing.clone()).unwrap();
    let mut broken = standing.clone();
    broken.snapshot.broken.push(BrokenProp {
        index: 0,
        tick: Tick(0),
        velocity: [0.0, 0.0, -20.0].into(),
    });
    let at_the_moment =
        renderer.screenshot(RenderState { seconds: 0.0, ..broken.clone() }).unwrap();
    let in_flight = renderer.screenshot(RenderState { seconds: 0.4, ..broken }).unwrap();
    assert!(before != at_the_moment && at_the_moment != in_flight);
    assert!(renderer.screenshot(standing).unwrap() == before);
}
