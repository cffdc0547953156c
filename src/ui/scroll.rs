//! Turns a mouse wheel's notches, or a trackpad's stream of small movements, into menu rows.

use bevy::input::mouse::MouseScrollUnit;

/// The physical pixels of smooth scrolling that move one row.
const PIXELS_PER_ROW: f32 = 90.0;
/// The fewest seconds between two rows of smooth scrolling, however hard the swipe.
const SMOOTH_ROW_SECONDS: f32 = 0.12;
/// After this many seconds with no scrolling, part of a row is forgotten.
const IDLE_SECONDS: f32 = 0.5;

#[derive(Default)]
pub struct Scroll {
    /// Smooth scrolling that has not yet moved a row, in rows downwards.
    pending: f32,
    seconds_since_row: f32,
    seconds_since_event: f32,
}

impl Scroll {
    /// Takes one frame's wheel events, in which up is positive. Returns the rows to move down.
    pub fn update(
        &mut self,
        events: impl IntoIterator<Item = (MouseScrollUnit, f32)>,
        seconds: f32,
    ) -> i32 {
        self.seconds_since_row += seconds;
        self.seconds_since_event += seconds;
        if self.seconds_since_event > IDLE_SECONDS {
            self.pending = 0.0;
        }
        let mut rows = 0;
        for (unit, up) in events {
            self.seconds_since_event = 0.0;
            match unit {
                MouseScrollUnit::Line if up.fract() == 0.0 => rows -= up as i32,
                // Under X11 a trackpad sends fractions of a line.
                MouseScrollUnit::Line => self.pending -= up,
                MouseScrollUnit::Pixel => self.pending -= up / PIXELS_PER_ROW,
            }
        }
        self.pending = self.pending.clamp(-1.0, 1.0);
        if self.pending.abs() == 1.0 && self.seconds_since_row >= SMOOTH_ROW_SECONDS {
            rows += self.pending as i32;
            self.pending = 0.0;
            self.seconds_since_row = 0.0;
        }
        rows
    }
}

#[cfg(test)]
mod tests {
    use MouseScrollUnit::{Line, Pixel};

    use super::*;

    /// The rows that half a second of the same event in every frame moves, at 60 frames a second.
    fn swipe(unit: MouseScrollUnit, up: f32) -> i32 {
        let mut scroll = Scroll::default();
        (0..30).map(|_| scroll.update([(unit, up)], 1.0 / 60.0)).sum()
    }

    #[test]
    fn a_swipe_moves_a_few_rows_however_hard_it_is() {
        assert_eq!(swipe(Pixel, -1.0), 0);
        assert_eq!(swipe(Pixel, -8.0), 2);
        assert_eq!(swipe(Line, 0.11), -3);
        assert!((3..=4).contains(&swipe(Pixel, -400.0)));
    }

    #[test]
    fn each_notch_of_a_wheel_moves_one_row() {
        assert_eq!(Scroll::default().update([(Line, -1.0), (Line, -1.0)], 0.01), 2);
        // A browser reports a notch as 100 pixels or more.
        assert_eq!(Scroll::default().update([(Pixel, 100.0)], 1.0), -1);
    }
}
