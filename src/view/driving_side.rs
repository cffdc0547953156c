//! Applies the right-hand drive option to the player's car, for the camera, the cabin and the
//! lamps.

use super::ViewOptions;
use crate::level::spec::CarSpec;

/// A copy of the player's car with the driver's eye and the interior mirrors on the side that the
/// options choose. It is only for drawing: the simulation always uses the original.
pub fn with_driving_side(car: &CarSpec, options: &ViewOptions) -> CarSpec {
    let mut seated = car.clone();
    if options.right_hand_drive {
        seated.body.eye.x *= -1.0;
        for mirror in seated.mirror.iter_mut().filter(|mirror| !car.is_exposed(mirror)) {
            mirror.at.x = -mirror.at.x;
            mirror.aim.x = -mirror.aim.x;
        }
    }
    seated
}
