//! A vehicle that has left the run is not drawn, and nor is its light.

use super::scene::{SMALL, new_renderer, parked, with_pursuer};
use crate::test_level::FIRST_PURSUER;

#[test]
fn a_vehicle_that_has_left_leaves_the_same_screenshot_as_none_at_all() {
    let mut renderer = new_renderer(SMALL);
    let empty_road = renderer.screenshot(parked("")).unwrap();
    let mut state = with_pursuer("rammer", 0.0, 12.0);
    assert!(renderer.screenshot(state.clone()).unwrap() != empty_road);
    state.snapshot.vehicles.remove(FIRST_PURSUER);
    assert!(renderer.screenshot(state).unwrap() == empty_road);
}
