//! Runs the whole game in the test's process, with no window. The test injects the input, and decides
//! how much time passes in each frame.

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
    ui::AutoQuality,
    units::Tick,
    view::{MainCamera, Quality, bevy_setup},
};

use crate::cli_fixture::CliFixture;

pub struct HeadlessApp {
    pub app: App,
    /// The temporary folder that holds the level, and the user's files under `home/`.
    pub cli: CliFixture,
}

impl HeadlessApp {
    /// Starts at the title screen.
    pub fn at_title() -> Self {
        Self::start(CliFixture::new(), GameMode::attract().unwrap())
    }

    /// Saves this text as `level.toml` in the temporary folder, and starts a run of it.
    pub fn playing(level: &str) -> Self {
        let cli = CliFixture::new();
        let level_id = LevelId::File(cli.write("level.toml", level));
        let drive = Drive::start(level_id, Difficulty::Normal, &user_dirs(&cli).recordings());
        Self::start(cli, GameMode::Drive(Box::new(drive.unwrap())))
    }

    fn start(cli: CliFixture, mode: GameMode) -> Self {
        let mut app = App::new();
        app.add_plugins(bevy_setup::windowless(bevy_setup::plugins()));
        app::assemble(&mut app, mode, user_dirs(&cli), AutoQuality::new(Quality::Low));
        app.finish();
        app.cleanup();
        bevy_setup::single_threaded(&mut app);
        let mut game = Self { app, cli };
        game.run_frame(Duration::ZERO);
        game
    }

    /// Gives the camera an image to draw on. Without one nothing is drawn, and frames are very cheap.
    pub fn enable_rendering(&mut self, width: u32, height: u32) {
        let world = self.app.world_mut();
        let image = Image::new_target_texture(width, height, TextureFormat::Rgba8UnormSrgb, None);
        let target = world.resource_mut::<Assets<Image>>().add(image);
        let camera = world.query_filtered::<Entity, With<MainCamera>>().single(world).unwrap();
        world.entity_mut(camera).insert((RenderTarget::Image(target.into()), IsDefaultUiCamera));
    }

    /// Runs one frame, in which this much time passes.
    pub fn run_frame(&mut self, length: Duration) {
        self.app.insert_resource(TimeUpdateStrategy::ManualDuration(length));
        self.app.update();
    }

    /// Lets time pass, at ten frames a second.
    pub fn run_for(&mut self, seconds: f32) {
        for _ in 0..(seconds * 10.0) as u32 {
            self.run_frame(Tick::DURATION * 6);
        }
    }

    /// Runs two frames in which no time passes, so that input takes effect and the UI shows it.
    fn settle(&mut self) {
        for _ in 0..2 {
            self.run_frame(Duration::ZERO);
        }
    }

    /// Holds a key down from the next frame.
    pub fn key_down(&mut self, key: KeyCode) {
        self.send_key(key, ButtonState::Pressed);
    }

    /// Releases a key in the next frame.
    pub fn key_up(&mut self, key: KeyCode) {
        self.send_key(key, ButtonState::Released);
    }

    fn send_key(&mut self, key_code: KeyCode, state: ButtonState) {
        self.app.world_mut().write_message(KeyboardInput {
            key_code,
            logical_key: Key::Dead(None),
            state,
            text: None,
            repeat: false,
            window: Entity::PLACEHOLDER,
        });
    }

    /// Taps keys in turn. Each is pressed and released within one frame, and no time passes.
    pub fn tap_keys(&mut self, keys: &[KeyCode]) {
        for key in keys {
            self.key_down(*key);
            self.key_up(*key);
            self.settle();
        }
    }

    /// Sends a message as a window would, and lets it take effect.
    pub fn send(&mut self, message: impl Message) {
        self.app.world_mut().write_message(message);
        self.settle();
    }

    /// Sends a command as a menu would, and lets it take effect.
    pub fn send_command(&mut self, command: GameCommand) {
        self.send(command);
    }

    fn send_connection(&mut self, gamepad: Entity, connection: GamepadConnection) {
        let event = GamepadConnectionEvent::new(gamepad, connection);
        self.app.world_mut().write_message(event.clone());
        self.app.world_mut().write_message(RawGamepadEvent::Connection(event));
        self.settle();
    }

    pub fn connect_gamepad(&mut self) -> Entity {
        self.connect_named("pad")
    }

    pub fn connect_named(&mut self, name: &str) -> Entity {
        let gamepad = self.app.world_mut().spawn_empty().id();
        let connection =
            GamepadConnection::Connected { name: name.into(), vendor_id: None, product_id: None };
        self.send_connection(gamepad, connection);
        gamepad
    }

    pub fn disconnect_gamepad(&mut self, gamepad: Entity) {
        self.send_connection(gamepad, GamepadConnection::Disconnected);
    }

    /// Holds a button or trigger at a value from 0 to 1.
    pub fn set_button(&mut self, gamepad: Entity, button: GamepadButton, value: f32) {
        let event = RawGamepadButtonChangedEvent::new(gamepad, button, value);
        self.app.world_mut().write_message(RawGamepadEvent::Button(event));
        self.settle();
    }

    /// Presses and releases buttons in turn. No time passes.
    pub fn tap_buttons(&mut self, gamepad: Entity, buttons: &[GamepadButton]) {
        for button in buttons {
            self.set_button(gamepad, *button, 1.0);
            self.set_button(gamepad, *button, 0.0);
        }
    }

    /// Holds one axis of a stick at a value from -1 to 1.
    pub fn set_axis(&mut self, gamepad: Entity, axis: GamepadAxis, value: f32) {
        let event = RawGamepadAxisChangedEvent::new(gamepad, axis, value);
        self.app.world_mut().write_message(RawGamepadEvent::Axis(event));
        self.settle();
    }

    /// The game's main resource.
    pub fn state(&self) -> &Game {
        self.app.world().resource()
    }

    /// The menu screen that is open, if any.
    pub fn screen(&self) -> Option<Screen> {
        self.state().screen().cloned()
    }

    /// The run that is being played. Panics if there is none.
    pub fn drive(&self) -> &Drive {
        self.state().drive().unwrap()
    }

    /// The moment that is being shown, whether of a run or of a replay.
    pub fn snapshot(&self) -> Snapshot {
        self.state().mode.render_state().snapshot
    }

    /// All the text that is on the screen.
    pub fn screen_text(&mut self) -> String {
        let world = self.app.world_mut();
        let mut texts = world.query::<&Text>();
        let lines: Vec<_> = texts.iter(world).map(|text| text.0.as_str()).collect();
        lines.join("\n")
    }

    /// The middle of the text that reads exactly so. It needs [`Self::enable_rendering`].
    #[track_caller]
    pub fn position_of(&mut self, wanted: &str) -> Vec2 {
        let world = self.app.world_mut();
        let mut texts = world.query::<(&Text, &UiGlobalTransform)>();
        texts.iter(world).find(|(text, _)| text.0 == wanted).expect(wanted).1.translation
    }

    /// The paths of the user's recordings, newest first.
    pub fn recordings(&self) -> Vec<PathBuf> {
        let recordings = user_dirs(&self.cli).recordings().list();
        recordings.into_iter().map(|recording| recording.path).collect()
    }
}

fn user_dirs(cli: &CliFixture) -> UserDirs {
    UserDirs::at(cli.path("home"))
}
