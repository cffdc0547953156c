//! Menu input: moves the focus around the current screen by keyboard, gamepad or mouse, and
//! applies the effects of its rows. `menu_panel` draws the resulting [`Menu`].

use bevy::{
    ecs::system::SystemParam,
    input::{
        ButtonState,
        mouse::{MouseButtonInput, MouseWheel},
    },
    prelude::*,
    ui::RelativeCursorPosition,
};

use super::{
    auto_quality::AutoQuality,
    page::{Effect, Page},
    pages::{LARGEST_SEED, MenuContext},
};
use crate::{
    game::{CameraController, Game, GameCommand, Screen},
    input::{Action, Binding, Nav, PlayerInput},
    profile::{Progress, Settings, UserDirs},
    store::Persistent,
    view::RenderState,
};

/// Seconds for which the result screen ignores input, since the player is still pressing the
/// driving keys.
const RESULT_INPUT_DELAY: f32 = 0.35;
/// Seconds after which a rebinding is cancelled if nothing has been pressed.
const REBIND_TIMEOUT: f32 = 6.0;

/// A part of a menu row that responds to the mouse.
#[derive(Component)]
#[require(RelativeCursorPosition)]
pub struct Hotspot {
    pub row: usize,
    /// What a click here means.
    pub nav: Nav,
}

/// The state of the menus.
#[derive(Resource)]
pub struct Menu {
    /// The page of the top screen, if any screen is open.
    pub page: Option<Page>,
    /// For each open screen, the row that has the focus.
    focus: Vec<(Screen, usize)>,
    /// The action that is waiting for its new binding, and the seconds left to give it one.
    pub rebinding: Option<(Action, f32)>,
    /// The seed that is selected for the endless road.
    seed: u32,
    /// Whether the next digit is appended to the seed, rather than starting a new one.
    typing_seed: bool,
    /// Seconds since a screen was last opened.
    screen_age: f32,
    /// Whether anything has been pressed since the menus opened. Until then, a repeating key is
    /// one that is still held from driving, and is ignored.
    pressed_since_open: bool,
}

impl Default for Menu {
    fn default() -> Self {
        let clock = std::time::UNIX_EPOCH.elapsed().unwrap_or_default();
        Self {
            page: None,
            focus: Vec::new(),
            rebinding: None,
            seed: clock.subsec_micros() % (LARGEST_SEED + 1),
            typing_seed: false,
            screen_age: 0.0,
            pressed_since_open: false,
        }
    }
}

impl Menu {
    /// The index of the focused row on the top screen.
    pub fn focus(&self) -> usize {
        self.focus.last().map_or(0, |(_, row)| *row)
    }

    /// Matches the focus stack to the open screens. A screen that stays open keeps its focus.
    fn sync_screens(&mut self, screens: &[Screen], delta_seconds: f32) {
        let unchanged =
            self.focus.iter().zip(screens).take_while(|((known, _), open)| known == *open).count();
        self.screen_age =
            if unchanged == screens.len() { self.screen_age + delta_seconds } else { 0.0 };
        self.focus.truncate(unchanged);
        self.focus.extend(screens[unchanged..].iter().map(|screen| (screen.clone(), 0)));
    }

    /// Edits the seed with the digit and backspace keys.
    fn type_seed(&mut self, presses: &[Binding]) {
        for press in presses {
            let digit = press.to_string().trim_start_matches("Numpad").parse::<u32>().ok();
            let backspace = *press == Binding::Key(KeyCode::Backspace);
            if let Some(digit) = digit {
                let shifted = if self.typing_seed { self.seed * 10 } else { 0 };
                self.seed = (shifted + digit) % (LARGEST_SEED + 1);
            } else if backspace {
                self.seed /= 10;
            }
            self.typing_seed = digit.is_some() || backspace;
        }
    }
}

/// Reads the mouse's messages, and finds which hotspot it is over.
#[derive(SystemParam)]
pub struct MouseReader<'w, 's> {
    moves: MessageReader<'w, 's, CursorMoved>,
    clicks: MessageReader<'w, 's, MouseButtonInput>,
    wheel: MessageReader<'w, 's, MouseWheel>,
    hotspots: Query<'w, 's, (&'static Hotspot, &'static RelativeCursorPosition)>,
}

impl MouseReader<'_, '_> {
    fn read(&mut self) -> MouseActivity {
        MouseActivity {
            moved: self.moves.read().count() > 0,
            scrolled: self.wheel.read().map(|turn| turn.y).sum(),
            clicked: self
                .clicks
                .read()
                .filter(|click| click.state == ButtonState::Pressed)
                .map(|click| click.button)
                .collect(),
        }
    }

    /// The hotspot under the cursor. An arrow takes priority over the row that contains it.
    fn hovered(&self) -> Option<&Hotspot> {
        self.hotspots
            .iter()
            .filter(|(_, cursor)| cursor.cursor_over)
            .map(|(hotspot, _)| hotspot)
            .min_by_key(|hotspot| hotspot.nav == Nav::Accept)
    }
}

/// What the mouse did in this frame.
struct MouseActivity {
    moved: bool,
    /// How far the wheel turned. Up is positive.
    scrolled: f32,
    clicked: Vec<MouseButton>,
}

impl MouseActivity {
    /// Moves `focus` to the hovered row, and adds clicks and scrolling to `navs`.
    fn navigate(&self, hovered: Option<&Hotspot>, focus: &mut usize, navs: &mut Vec<Nav>) {
        let left_click = self.clicked.contains(&MouseButton::Left);
        if let Some(hotspot) = hovered
            && (self.moved || left_click)
        {
            *focus = hotspot.row;
            if left_click {
                navs.push(hotspot.nav);
            }
        }
        if self.clicked.contains(&MouseButton::Right) {
            navs.push(Nav::Back);
        }
        if self.scrolled != 0.0 {
            navs.push(if self.scrolled > 0.0 { Nav::Up } else { Nav::Down });
        }
    }
}

/// The menu, with the resources that its pages show and that its rows change.
#[derive(SystemParam)]
pub struct MenuController<'w> {
    menu: ResMut<'w, Menu>,
    input: ResMut<'w, PlayerInput>,
    camera_controller: ResMut<'w, CameraController>,
    settings: ResMut<'w, Persistent<Settings>>,
    render_state: Res<'w, RenderState>,
    progress: Res<'w, Persistent<Progress>>,
    user_dirs: Res<'w, UserDirs>,
    auto_quality: Res<'w, AutoQuality>,
    game_commands: MessageWriter<'w, GameCommand>,
}

impl MenuController<'_> {
    fn build_page(&self, game: &Game, screen: &Screen) -> Page {
        MenuContext {
            game,
            settings: &self.settings,
            progress: &self.progress,
            user_dirs: &self.user_dirs,
            car: &self.render_state.level().player.car,
            auto_quality: self.auto_quality.0,
            lab: self.camera_controller.lab,
            seed: self.menu.seed,
        }
        .page(screen)
    }

    /// Binds this frame's first press to `action`. A click or the timeout cancels the rebinding,
    /// and so does Escape, unless the action is Pause.
    fn continue_rebinding(
        &mut self,
        action: Action,
        seconds_left: f32,
        delta_seconds: f32,
        mouse: &MouseActivity,
    ) {
        match self.input.presses.first() {
            Some(Binding::Key(KeyCode::Escape)) if action != Action::Pause => {}
            Some(press) => self.settings.controls.bind(action, *press),
            None if seconds_left > 0.0 && mouse.clicked.is_empty() => {
                self.menu.rebinding = Some((action, seconds_left - delta_seconds));
            }
            None => {}
        }
        self.input.consume_presses();
    }

    /// Applies `navs` in order, starting with the focus on row `focus`, and stores the resulting
    /// page and focus in the menu.
    fn apply_navs(&mut self, game: &Game, screen: &Screen, mut focus: usize, navs: Vec<Nav>) {
        let mut page = self.build_page(game, screen);
        for nav in navs {
            let count = page.rows.len().max(1);
            focus = focus.min(count - 1);
            let Some(row) = page.rows.get(focus) else { break };
            let adjust = |side: usize| {
                row.adjust.as_ref().map_or(Effect::Nothing, |effects| effects[side].clone())
            };
            let effect = match nav {
                Nav::Up => {
                    focus = (focus + count - 1) % count;
                    continue;
                }
                Nav::Down => {
                    focus = (focus + 1) % count;
                    continue;
                }
                Nav::Left => adjust(0),
                Nav::Right => adjust(1),
                Nav::Accept => row.accept.clone(),
                Nav::Back => Effect::GameCommand(GameCommand::Back),
            };
            // A command may change the screen, so the remaining input is not for this page.
            let is_command = matches!(effect, Effect::GameCommand(_));
            self.input.consume_presses();
            self.apply_effect(effect);
            if is_command {
                break;
            }
            page = self.build_page(game, screen);
        }
        self.set_page(page, focus);
    }

    fn apply_effect(&mut self, effect: Effect) {
        match effect {
            Effect::Nothing => {}
            Effect::Settings(changed) => **self.settings = *changed,
            Effect::Rebind(action) => self.menu.rebinding = Some((action, REBIND_TIMEOUT)),
            Effect::Seed(seed) => self.menu.seed = seed,
            Effect::Lab(lab) => self.camera_controller.lab = lab,
            Effect::GameCommand(command) => {
                self.game_commands.write(command);
            }
        }
    }

    /// Stores the page and its focus, and turns the driver's head to the focused row's mirror.
    fn set_page(&mut self, page: Page, focus: usize) {
        let focus = focus.min(page.rows.len().saturating_sub(1));
        self.camera_controller.aiming = page.rows.get(focus).and_then(|row| row.mirror);
        if let Some((_, row)) = self.menu.focus.last_mut() {
            *row = focus;
        }
        self.menu.page = Some(page);
    }
}

/// Applies this frame's input to the top screen, and rebuilds its page.
pub fn handle_menu_input(
    mut controller: MenuController,
    mut mouse_reader: MouseReader,
    game: Res<Game>,
    time: Res<Time<Real>>,
) {
    let mouse = mouse_reader.read();
    let MenuController { menu, input, .. } = &mut controller;
    menu.sync_screens(&game.screens, time.delta_secs());
    menu.pressed_since_open =
        game.screen().is_some() && (menu.pressed_since_open || !input.presses.is_empty());
    let Some(screen) = game.screen() else {
        menu.page = None;
        return;
    };
    if let Some((action, seconds_left)) = menu.rebinding.take() {
        controller.continue_rebinding(action, seconds_left, time.delta_secs(), &mouse);
        return;
    }
    if !menu.pressed_since_open {
        input.navs.clear();
    }
    if *screen == Screen::Endless {
        menu.type_seed(&input.presses);
    }
    let mut focus = menu.focus();
    let mut navs = input.navs.clone();
    mouse.navigate(mouse_reader.hovered(), &mut focus, &mut navs);
    if *screen == Screen::Result && menu.screen_age <= RESULT_INPUT_DELAY {
        navs.clear();
    }
    controller.apply_navs(&game, screen, focus, navs);
}
