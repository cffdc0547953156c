//! The whole game with no window, on a clock that the test turns.

use std::{path::PathBuf, time::Duration};

use bevy::{
    camera::RenderTarget,
    input::{
        ButtonState,
        gamepad::{
            GamepadConnection, GamepadConnectionEvent, RawGamepadAxisChangedEvent,
            RawGamepadButtonChangedEvent, RawGamepadEvent,
        },
        keyboard::{Key, KeyboardInput},
    },
    prelude::*,
    render::render_resource::TextureFormat,
    time::TimeUpdateStrategy,
};
use rearview::{
    app,
    game::{Drive, Game, GameCommand, GameMode, LevelId, Screen},
    profile::UserDirs,
    sim::{Difficulty, Snapshot},
    units::Tick,
    view::{MainCamera, Quality, engine},
};

use crate::cli_fixture::CliFixture;

pub struct HeadlessApp {
    pub app: App,
    pub cli: CliFixture,
}

impl HeadlessApp {
    /// Driving this level, which is `level.toml` on the desk, or else at the title.
    pub fn new(level: Option<&str>) -> Self {
        let cli = CliFixture::new();
        let home = UserDirs::at(cli.path("home"));
        let drive = |text| {
            Drive::start(
                LevelId::File(cli.write("level.toml", text)),
                Difficulty::Normal,
                &home.recordings(),
            )
        };
        let mode = level.map_or_else(GameMode::attract, |text| {
            drive(text).map(|drive| GameMode::Drive(Box::new(drive)))
        });
        let mut app = App::new();
        app.add_plugins(engine::windowless(engine::plugins()));
        app::assemble(&mut app, mode.unwrap(), home, Quality::Low);
        app.finish();
        app.cleanup();
        engine::single_threaded(&mut app);
        let mut headless = Self { app, cli };
        headless.frame(Duration::ZERO);
        headless
    }

    /// Gives the camera something to draw on. Without that, frames cost next to nothing.
    pub fn draw(&mut self, width: u32, height: u32) {
        let world = self.app.world_mut();
        let target = world.resource_mut::<Assets<Image>>().add(Image::new_target_texture(
            width,
            height,
            TextureFormat::Rgba8UnormSrgb,
            None,
        ));
        let camera = world.query_filtered::<Entity, With<MainCamera>>().single(world).unwrap();
        world.entity_mut(camera).insert((RenderTarget::Image(target.into()), IsDefaultUiCamera));
    }

    pub fn frame(&mut self, length: Duration) {
        self.app.insert_resource(TimeUpdateStrategy::ManualDuration(length));
        self.app.update();
    }

    /// At ten frames a second.
    pub fn pass(&mut self, seconds: f32) {
        (0..(seconds * 10.0) as u32).for_each(|_| self.frame(Tick::DURATION * 6));
    }

    pub fn key(&mut self, key_code: KeyCode, down: bool) {
        let state = if down { ButtonState::Pressed } else { ButtonState::Released };
        self.app.world_mut().write_message(KeyboardInput {
            key_code,
            logical_key: Key::Dead(None),
            state,
            text: None,
            repeat: false,
            window: Entity::PLACEHOLDER,
        });
    }

    /// Each is pressed and released within one frame, and no time passes.
    pub fn tap(&mut self, keys: &[KeyCode]) {
        for key in keys {
            self.key(*key, true);
            self.key(*key, false);
            self.settle();
        }
    }

    fn settle(&mut self) {
        (0..2).for_each(|_| self.frame(Duration::ZERO));
    }

    pub fn order(&mut self, order: GameCommand) {
        self.app.world_mut().write_message(order);
        self.settle();
    }

    fn connect(&mut self, pad: Entity, connection: GamepadConnection) {
        let event = GamepadConnectionEvent::new(pad, connection);
        self.app.world_mut().write_message(event.clone());
        self.app.world_mut().write_message(RawGamepadEvent::Connection(event));
        self.settle();
    }

    pub fn plug(&mut self) -> Entity {
        let pad = self.app.world_mut().spawn_empty().id();
        self.connect(
            pad,
            GamepadConnection::Connected { name: "pad".into(), vendor_id: None, product_id: None },
        );
        pad
    }

    pub fn unplug(&mut self, pad: Entity) {
        self.connect(pad, GamepadConnection::Disconnected);
    }

    pub fn press(&mut self, pad: Entity, button: GamepadButton, value: f32) {
        self.app.world_mut().write_message(RawGamepadEvent::Button(
            RawGamepadButtonChangedEvent::new(pad, button, value),
        ));
        self.settle();
    }

    pub fn click(&mut self, pad: Entity, buttons: &[GamepadButton]) {
        buttons
            .iter()
            .flat_map(|button| [(*button, 1.0), (*button, 0.0)])
            .for_each(|(button, value)| self.press(pad, button, value));
    }

    pub fn lean(&mut self, pad: Entity, axis: GamepadAxis, value: f32) {
        self.app.world_mut().write_message(RawGamepadEvent::Axis(RawGamepadAxisChangedEvent::new(
            pad, axis, value,
        )));
        self.settle();
    }

    pub fn game(&self) -> &Game {
        self.app.world().resource()
    }

    pub fn screen(&self) -> Option<Screen> {
        self.game().screen().cloned()
    }

    pub fn drive(&self) -> &Drive {
        self.game().drive().unwrap()
    }

    pub fn snapshot(&self) -> Snapshot {
        self.game().mode.render_state().snapshot
    }

    /// All the text that is on the screen.
    pub fn words(&mut self) -> String {
        let world = self.app.world_mut();
        world
            .query::<&Text>()
            .iter(world)
            .map(|text| text.0.as_str())
            .collect::<Vec<_>>()
            .join("\n")
    }

    /// Newest first.
    pub fn recordings(&self) -> Vec<PathBuf> {
        UserDirs::at(self.cli.path("home"))
            .recordings()
            .list()
            .into_iter()
            .map(|saved| saved.path)
            .collect()
    }
}
