//! Builds the settings pages. Each row carries a whole copy of the settings with its change made.

use std::ops::RangeInclusive;

use super::context::MenuContext;
use crate::{
    game::{BrowserCommand, Screen},
    input::{Action, Binding, Bindings, PadInput},
    profile::Settings,
    sim::Difficulty,
    ui::page::{Effect, Page, Row},
    view::{MirrorMode, Quality},
};

const HOW_TO_BIND: &str = "Choose it, then press a key or a button. \
    Move a stick, wheel or pedal all the way, and let go.";

/// Selects one field of the settings.
type SettingField<T> = fn(&mut Settings) -> &mut T;

impl MenuContext<'_> {
    /// The binding's name. A gamepad's A, B, X and Y get a prefix, or they could be taken for keys.
    fn binding_label(&self, binding: Binding) -> String {
        let name = self.labels.binding(binding);
        let is_button = matches!(binding, Binding::Pad(PadInput::Button(_)));
        if is_button && name.len() == 1 { format!("pad {name}") } else { name }
    }

    /// The effect that replaces the settings with a copy to which `change` has been applied.
    fn change_effect(&self, change: impl FnOnce(&mut Settings)) -> Effect {
        let mut settings = Box::new(self.settings.clone());
        change(&mut settings);
        Effect::Settings(settings)
    }

    fn choice_row<T: Copy + PartialEq>(
        &self,
        label: &str,
        field: SettingField<T>,
        choices: &[(T, &str)],
    ) -> Row {
        Row::choice(label, *field(&mut self.settings.clone()), choices, |choice| {
            self.change_effect(|it| *field(it) = choice)
        })
    }

    fn toggle_row(&self, label: &str, field: SettingField<bool>) -> Row {
        self.choice_row(label, field, &[(false, "off"), (true, "on")])
    }

    fn percent_row(
        &self,
        label: &str,
        field: SettingField<f32>,
        range: RangeInclusive<f32>,
        step: f32,
    ) -> Row {
        let current = *field(&mut self.settings.clone());
        Row::slider(label, current, range, step, |value| {
            self.change_effect(|it| *field(it) = value)
        })
        .value(format!("{:.0}%", current * 100.0))
    }

    pub(super) fn difficulty_row(&self) -> Row {
        let note =
            "How hard they hit, and how much warning you get. It takes effect at the next start.";
        let choices = Difficulty::ALL.map(|it| (it, it.name()));
        self.choice_row("Difficulty", |it| &mut it.difficulty, &choices).note(note)
    }

    pub(super) fn settings(&self) -> Page {
        let rows = [
            Row::open("Controls", Screen::Controls),
            Row::open("Picture", Screen::Picture),
            Row::open("Mirrors", Screen::Mirrors),
            Row::open("Sound", Screen::Sound),
            Row::open("Access", Screen::Accessibility),
            self.difficulty_row(),
            self.toggle_row("Show the way", |it| &mut it.guide)
                .note("An arrow along the road to the goal."),
            self.choice_row(
                "Driver's seat",
                |it| &mut it.right_hand_drive,
                &[(false, "left"), (true, "right")],
            ),
            self.choice_row("Speed", |it| &mut it.mph, &[(false, "km/h"), (true, "mph")]),
            Row::back(),
        ];
        Page::new("Settings", "", rows)
    }

    pub(super) fn picture(&self) -> Page {
        let automatic = match self.auto_quality.scale {
            1.0 => format!("auto ({:?})", self.auto_quality.quality).to_lowercase(),
            scale => format!("auto (low, {:.0}%)", scale * 100.0),
        };
        let qualities = [
            (None, automatic.as_str()),
            (Some(Quality::Low), "low"),
            (Some(Quality::Medium), "medium"),
            (Some(Quality::High), "high"),
        ];
        let degrees = self.settings.field_of_view;
        let mut rows = vec![
            self.choice_row("Quality", |it| &mut it.quality, &qualities).note(
                "Low needs no GPU. The others add anti-aliasing, shadows, bloom and finer fog.",
            ),
            self.percent_row(
                "Render scale",
                |it| &mut it.render_scale,
                Settings::RENDER_SCALE,
                0.1,
            ),
        ];
        match Row::in_browser("Full screen", BrowserCommand::ToggleFullScreen) {
            Some(row) => rows.push(row),
            None => rows.extend([
                self.toggle_row("Full screen", |it| &mut it.full_screen),
                self.toggle_row("Vsync", |it| &mut it.vsync),
            ]),
        }
        rows.extend([
            Row::slider("Field of view", degrees, Settings::FIELD_OF_VIEW, 1.0, |value| {
                self.change_effect(|it| it.field_of_view = value)
            })
            .value(format!("{degrees:.0}°"))
            .note("Below 97°, the far door mirror needs a glance."),
            self.percent_row("Brightness", |it| &mut it.brightness, Settings::BRIGHTNESS, 0.1)
                .note("You should just make out the trees against the sky."),
            Row::back(),
        ]);
        Page::new("Picture", "", rows)
    }

    pub(super) fn mirrors(&self) -> Page {
        let modes = [(MirrorMode::Dumb, "dumb"), (MirrorMode::Live, "live")];
        let mode = self
            .choice_row("Mode", |it| &mut it.mirrors, &modes)
            .note("A live mirror follows your head, so leaning changes what it shows.");
        let aims = self.car.mirror.iter().enumerate().flat_map(|(index, mirror)| {
            let aim = self.settings.aims.get(&mirror.name).copied().unwrap_or_default();
            [(0, "across"), (1, "up")].map(|(axis, direction)| {
                let turn = |degrees| {
                    self.change_effect(|it| {
                        it.aims.entry(mirror.name.clone()).or_default()[axis] = degrees
                    })
                };
                let row = Row::slider(
                    &format!("Aim {} mirror, {direction}", mirror.name),
                    aim[axis],
                    Settings::AIM,
                    0.5,
                    turn,
                );
                Row { mirror: Some(index), ..row.value(format!("{:+.1}°", aim[axis])) }
            })
        });
        Page::new(
            "Mirrors",
            "",
            [mode].into_iter().chain(aims).chain([
                Row::new("Reset the aim", self.change_effect(|it| it.aims.clear())),
                Row::back(),
            ]),
        )
    }

    pub(super) fn sound(&self) -> Page {
        let volumes: [(&str, SettingField<f32>); 4] = [
            ("Everything", |it| &mut it.volumes.master),
            ("Your engine", |it| &mut it.volumes.engine),
            ("The world", |it| &mut it.volumes.effects),
            ("The drone", |it| &mut it.volumes.drone),
        ];
        Page::new(
            "Sound",
            "",
            volumes
                .map(|(label, field)| self.percent_row(label, field, 0.0..=1.0, 0.1))
                .into_iter()
                .chain([Row::back()]),
        )
    }

    pub(super) fn accessibility(&self) -> Page {
        let rows = [
            self.toggle_row("Less motion", |it| &mut it.less_motion)
                .note("The head neither sways nor shakes."),
            self.toggle_row("Less glare and flashing", |it| &mut it.less_glare)
                .note("Dazzle is softer, and signals hold steady."),
            self.toggle_row("Captions", |it| &mut it.captions)
                .note("For the sounds that matter, with their side."),
            self.toggle_row("Large mirrors", |it| &mut it.large_mirrors)
                .note("Shows each mirror again along the top of the screen."),
            Row::back(),
        ];
        Page::new("Access", "", rows)
    }

    pub(super) fn controls(&self) -> Page {
        let bindings = &self.settings.controls;
        let actions = Action::all().map(|action| {
            let names: Vec<_> = bindings.of(action).map(|it| self.binding_label(it)).collect();
            let row = Row::new(action.label(), Effect::Rebind(action)).value(names.join("  ·  "));
            match bindings.conflict(action) {
                Some((other, binding)) => Row {
                    alert: true,
                    ..row.note(format!(
                        "{} is also “{}”.",
                        self.binding_label(binding),
                        other.label()
                    ))
                },
                None => row.note(HOW_TO_BIND),
            }
        });
        let rest = [
            self.percent_row(
                "Stick dead zone",
                |it| &mut it.controls.stick_dead_zone,
                Settings::DEAD_ZONE,
                0.05,
            )
            .note("Also a wheel's, which is best at 0%."),
            self.percent_row(
                "Trigger dead zone",
                |it| &mut it.controls.trigger_dead_zone,
                Settings::DEAD_ZONE,
                0.05,
            )
            .note("Also a pedal's."),
            self.percent_row("Rumble", |it| &mut it.rumble, 0.0..=1.0, 0.25)
                .note("Blows, verges and the engine, through a gamepad."),
            Row::new("Reset all", self.change_effect(|it| it.controls = Bindings::default())),
            Row::back(),
        ];
        Page::new("Controls", "", actions.chain(rest))
    }
}
