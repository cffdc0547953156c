//! The names by which hints and menus tell the player what to press.

use bevy::prelude::*;

use super::{Action, Binding, Bindings, Device, KeyboardLayout, PadInput};

/// Sony's USB vendor id.
const SONY: u16 = 0x054c;

/// Whose names a gamepad's buttons have.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum PadStyle {
    #[default]
    Xbox,
    PlayStation,
}

impl PadStyle {
    /// A browser gives no vendor id, but most put it in the name.
    pub fn of(name: &str, vendor_id: Option<u16>) -> Self {
        let name = name.to_lowercase();
        let marks = ["playstation", "dualshock", "dualsense", "54c-", "vendor: 054c"];
        let is_sony = vendor_id == Some(SONY) || marks.iter().any(|mark| name.contains(mark));
        if is_sony { Self::PlayStation } else { Self::Xbox }
    }
}

/// What the player's keys and buttons are called.
#[derive(Resource, Clone, Debug, Default, PartialEq)]
pub struct Labels {
    /// The device that was used last, which hints are given for.
    pub device: Device,
    pub layout: KeyboardLayout,
    pub pad_style: PadStyle,
}

impl Labels {
    pub fn binding(&self, binding: Binding) -> String {
        match binding {
            Binding::Key(key) => self.key(key),
            Binding::Pad(PadInput::Button(button)) => self.button(button),
            Binding::Pad(PadInput::Plus(axis)) => stick_label(axis, "→", "↑"),
            Binding::Pad(PadInput::Minus(axis)) => stick_label(axis, "←", "↓"),
            Binding::Pad(PadInput::Travel(travel)) => match axis_name(travel.axis) {
                name if travel.is_pedal() => format!("pedal {name}"),
                name if travel.full > travel.rest => format!("axis {name} →"),
                name => format!("axis {name} ←"),
            },
        }
    }

    /// The name of what to press for an action, on the device in use if it is bound there.
    pub fn action(&self, action: Action, bindings: &Bindings) -> String {
        let on_device = match self.device {
            Device::Keyboard => None,
            Device::Gamepad => bindings.pad(action).map(|input| self.binding(Binding::Pad(input))),
            Device::Touch => touch_label(action).map(String::from),
        };
        let first = || bindings.of(action).next().map(|binding| self.binding(binding));
        on_device.or_else(first).unwrap_or("unbound".into())
    }

    /// Replaces each `{action}` in a line with the name of what to press, in square brackets.
    pub fn expand_placeholders(&self, line: &str, bindings: &Bindings) -> String {
        Action::all().fold(line.to_owned(), |line, action| {
            let placeholder = format!("{{{}}}", action.name());
            if !line.contains(&placeholder) {
                return line;
            }
            line.replace(&placeholder, &format!("[{}]", self.action(action, bindings)))
        })
    }

    fn key(&self, key: KeyCode) -> String {
        if let Some(character) = self.layout.character(key) {
            return character.into();
        }
        let abbreviations = [
            ("Digit", ""),
            ("ArrowUp", "↑"),
            ("ArrowDown", "↓"),
            ("ArrowLeft", "←"),
            ("ArrowRight", "→"),
            ("Escape", "Esc"),
        ];
        abbreviations
            .iter()
            .fold(format!("{key:?}"), |name, (long, short)| name.replace(long, short))
    }

    pub fn button(&self, button: GamepadButton) -> String {
        use GamepadButton::*;
        let (xbox, playstation) = match button {
            South => ("A", "✕"),
            East => ("B", "○"),
            West => ("X", "□"),
            North => ("Y", "△"),
            LeftTrigger => ("LB", "L1"),
            RightTrigger => ("RB", "R1"),
            LeftTrigger2 => ("LT", "L2"),
            RightTrigger2 => ("RT", "R2"),
            Select => ("Select", "Share"),
            Start => ("Start", "Options"),
            LeftThumb => return "L3".into(),
            RightThumb => return "R3".into(),
            DPadUp => return "D-pad ↑".into(),
            DPadDown => return "D-pad ↓".into(),
            DPadLeft => return "D-pad ←".into(),
            DPadRight => return "D-pad →".into(),
            other => return format!("{other:?}"),
        };
        if self.pad_style == PadStyle::PlayStation { playstation } else { xbox }.into()
    }
}

fn stick_label(axis: GamepadAxis, horizontal: &str, vertical: &str) -> String {
    match axis {
        GamepadAxis::LeftStickX => format!("L-stick {horizontal}"),
        GamepadAxis::LeftStickY => format!("L-stick {vertical}"),
        GamepadAxis::RightStickX => format!("R-stick {horizontal}"),
        GamepadAxis::RightStickY => format!("R-stick {vertical}"),
        other => format!("axis {} {horizontal}", axis_name(other)),
    }
}

/// An axis as a system's own joystick settings name it.
fn axis_name(axis: GamepadAxis) -> String {
    match axis {
        GamepadAxis::LeftStickX => "X".into(),
        GamepadAxis::LeftStickY => "Y".into(),
        GamepadAxis::LeftZ => "Z".into(),
        GamepadAxis::RightStickX => "RX".into(),
        GamepadAxis::RightStickY => "RY".into(),
        GamepadAxis::RightZ => "RZ".into(),
        GamepadAxis::Other(number) => number.to_string(),
    }
}

/// What is written on an action's touch control, if it has one.
pub fn touch_label(action: Action) -> Option<&'static str> {
    Some(match action {
        Action::Throttle => "GO",
        Action::Brake => "BRAKE",
        Action::Left => "◀",
        Action::Right => "▶",
        Action::Handbrake => "SLIDE",
        Action::Lights => "LIGHTS",
        Action::MainBeam => "BEAM",
        Action::Engine => "ENGINE",
        Action::Dip => "DIP",
        Action::Horn => "HORN",
        Action::Recover => "ROAD",
        Action::GlanceLeft => "◧",
        Action::GlanceCentre => "▭",
        Action::GlanceRight => "◨",
        Action::LookLeft => "drag left",
        Action::LookRight => "drag right",
        Action::Pause | Action::Retry => "MENU",
        Action::Camera => "CAMERA",
        Action::Lab | Action::FreeCamera => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn on(device: Device) -> Labels {
        Labels { device, ..default() }
    }

    #[test]
    fn every_action_that_a_level_may_name_has_a_name_that_the_font_can_draw() {
        let playstation = Labels { pad_style: PadStyle::PlayStation, ..on(Device::Gamepad) };
        for labels in [on(Device::Keyboard), on(Device::Gamepad), on(Device::Touch), playstation] {
            for name in crate::level::spec::ACTIONS {
                let hint = labels.expand_placeholders(&format!("{{{name}}}"), &default());
                assert!(hint.starts_with('['), "{name}");
                assert_eq!(crate::font::first_missing_glyph(crate::font::screen(), &hint), None);
            }
        }
    }

    #[test]
    fn hints_follow_a_rebinding_and_the_device() {
        let mut bindings = Bindings::default();
        bindings.bind(Action::MainBeam, Binding::Key(KeyCode::KeyL));
        let hint = |device| on(device).expand_placeholders("{main_beam} or {dip} {x}", &bindings);
        assert_eq!(hint(Device::Keyboard), "[L] or [F] {x}");
        assert_eq!(hint(Device::Gamepad), "[D-pad ↑] or [X] {x}");
        assert_eq!(hint(Device::Touch), "[BEAM] or [DIP] {x}");
    }

    #[test]
    fn a_playstation_pad_is_known_by_its_vendor_or_by_the_name_that_a_browser_gives() {
        assert_eq!(PadStyle::of("Wireless Controller", Some(SONY)), PadStyle::PlayStation);
        for name in [
            "Wireless Controller (STANDARD GAMEPAD Vendor: 054c Product: 09cc)",
            "054c-0ce6-Wireless Controller",
            "DualSense Wireless Controller Extended Gamepad",
        ] {
            assert_eq!(PadStyle::of(name, None), PadStyle::PlayStation, "{name}");
        }
        assert_eq!(PadStyle::of("Xbox Wireless Controller", Some(0x045e)), PadStyle::Xbox);
    }
}
