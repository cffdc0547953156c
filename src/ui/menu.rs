//! Menu input: moves the focus around the current screen by keyboard, gamepad, mouse or touch,
//! and applies the effects of its rows. `menu_panel` draws the resulting [`Menu`].

use bevy::{ecs::system::SystemParam, prelude::*};

use super::{
    auto_quality::AutoQuality,
    page::{Effect, Page},
    pages::{LARGEST_SEED, MenuContext},
    pointer::Pointer,
    rebinding::{Rebinding, RebindingStep},
};
use crate::{
    game::{CameraController, Game, GameCommand, Screen},
    input::{Binding, Labels, Nav, PlayerInput},
    platform,
    profile::{Progress, Settings, UserDirs},
    store::Persistent,
    view::RenderState,
};

/// Seconds for which the result screen ignores input, since the player is still pressing the
/// driving keys.
const RESULT_INPUT_DELAY: f32 = 0.35;

/// A part of a menu row that responds to the pointer.
#[derive(Component)]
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
    /// The action that is waiting for its new binding.
    pub rebinding: Option<Rebinding>,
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
        let clock = platform::now().duration_since(std::time::UNIX_EPOCH).unwrap_or_default();
        Self {
            page: None,
            focus: Vec::new(),
            rebinding: None,
            seed: (clock.as_millis() % u128::from(LARGEST_SEED + 1)) as u32,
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
    fn type_seed(&mut self, presses: &[Binding], labels: &Labels) {
        for press in presses {
            let digit = labels.binding(*press).trim_start_matches("Numpad").parse::<u32>().ok();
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

/// The pointer, and the parts of the menu that it can be over.
#[derive(SystemParam)]
pub struct MenuPointer<'w, 's> {
    pointer: Res<'w, Pointer>,
    hotspots: Query<'w, 's, (&'static Hotspot, &'static ComputedNode, &'static UiGlobalTransform)>,
}

impl MenuPointer<'_, '_> {
    /// The hotspot under the pointer. An arrow takes priority over the row that contains it.
    fn hovered(&self) -> Option<&Hotspot> {
        self.hotspots
            .iter()
            .filter(|(_, node, transform)| self.pointer.is_over(node, transform))
            .map(|(hotspot, ..)| hotspot)
            .min_by_key(|hotspot| hotspot.nav == Nav::Accept)
    }

    /// Moves `focus` to the hovered row or by the scrolling, and adds clicks to `navs`. Scrolling
    /// does not wrap round from one end of a menu to the other.
    fn navigate(&self, focus: &mut usize, navs: &mut Vec<Nav>) {
        let pointer = &*self.pointer;
        if let Some(hotspot) = self.hovered().filter(|_| pointer.moved || pointer.clicked) {
            *focus = hotspot.row;
            navs.extend(pointer.clicked.then_some(hotspot.nav));
        }
        navs.extend(pointer.right_clicked.then_some(Nav::Back));
        *focus = focus.saturating_add_signed(pointer.scrolled_rows as isize);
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
    labels: Res<'w, Labels>,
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
            auto_quality: &self.auto_quality,
            labels: &self.labels,
            lab: self.camera_controller.lab,
            seed: self.menu.seed,
        }
        .page(screen)
    }

    /// Gives this frame's input to a rebinding. A click cancels it.
    fn continue_rebinding(&mut self, mut rebinding: Rebinding, seconds: f32, pointer: &Pointer) {
        match rebinding.update(&self.input, seconds) {
            RebindingStep::Chosen(binding) => {
                self.settings.controls.bind(rebinding.action, binding)
            }
            RebindingStep::Waiting if !pointer.clicked && !pointer.right_clicked => {
                self.menu.rebinding = Some(rebinding)
            }
            _ => {}
        }
        self.input.consume_presses();
        // A stick or a key that is still held from the rebinding must not move the focus.
        self.menu.pressed_since_open = false;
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
            Effect::Rebind(action) => self.menu.rebinding = Some(Rebinding::new(action)),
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
    pointer: MenuPointer,
    game: Res<Game>,
    time: Res<Time<Real>>,
) {
    let MenuController { menu, input, labels, .. } = &mut controller;
    menu.sync_screens(&game.screens, time.delta_secs());
    menu.pressed_since_open =
        game.screen().is_some() && (menu.pressed_since_open || !input.presses.is_empty());
    let Some(screen) = game.screen() else {
        menu.page = None;
        menu.rebinding = None;
        return;
    };
    if let Some(rebinding) = menu.rebinding.take() {
        controller.continue_rebinding(rebinding, time.delta_secs(), &pointer.pointer);
        return;
    }
    if !menu.pressed_since_open {
        input.navs.clear();
    }
    if *screen == Screen::Endless {
        menu.type_seed(&input.presses, labels);
    }
    let mut focus = menu.focus();
    let mut navs = input.navs.clone();
    pointer.navigate(&mut focus, &mut navs);
    if *screen == Screen::Result && menu.screen_age <= RESULT_INPUT_DELAY {
        navs.clear();
    }
    controller.apply_navs(&game, screen, focus, navs);
}
