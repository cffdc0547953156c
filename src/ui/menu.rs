//! Moves the focus about the screen that is up, by keyboard, gamepad or mouse, and applies its rows.

use bevy::{
    input::{
        ButtonState,
        mouse::{MouseButtonInput, MouseWheel},
    },
    prelude::*,
    ui::RelativeCursorPosition,
};

use super::{
    Automatic,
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

/// Seconds for which a result ignores presses, since the player's hands are still driving.
const DEAF: f32 = 0.35;
/// Seconds for which a rebinding waits.
const PATIENCE: f32 = 6.0;

/// The part of a row that the mouse is over: the row's index, and what a click there means.
#[derive(Component)]
#[require(RelativeCursorPosition)]
pub struct Hotspot(pub usize, pub Nav);

#[derive(Resource)]
pub struct Menu {
    pub page: Option<Page>,
    /// For each open screen, the row that has the focus.
    focus: Vec<(Screen, usize)>,
    /// The action that waits for its new binding, and the seconds left.
    pub rebinding: Option<(Action, f32)>,
    seed: u32,
    /// Whether the digits so far are a seed that is being typed.
    typing: bool,
    age: f32,
    /// Whether anything has been pressed since the screens came up. Until then, a key that repeats
    /// is one that is still held from driving.
    touched: bool,
}

impl Default for Menu {
    fn default() -> Self {
        let clock = std::time::UNIX_EPOCH.elapsed().unwrap_or_default();
        Self {
            page: None,
            focus: Vec::new(),
            rebinding: None,
            seed: clock.subsec_micros() % (LARGEST_SEED + 1),
            typing: false,
            age: 0.0,
            touched: false,
        }
    }
}

impl Menu {
    pub fn focus(&self) -> usize {
        self.focus.last().map_or(0, |(_, row)| *row)
    }

    fn follow(&mut self, screens: &[Screen], seconds: f32) {
        let same =
            self.focus.iter().zip(screens).take_while(|(known, now)| known.0 == **now).count();
        self.age = if same == screens.len() { self.age + seconds } else { 0.0 };
        self.focus.truncate(same);
        self.focus.extend(screens[same..].iter().map(|screen| (screen.clone(), 0)));
    }

    fn type_seed(&mut self, presses: &[Binding]) {
        for press in presses {
            let digit = press.to_string().trim_start_matches("Numpad").parse::<u32>().ok();
            match digit {
                Some(digit) => {
                    self.seed =
                        (if self.typing { self.seed * 10 } else { 0 } + digit) % (LARGEST_SEED + 1)
                }
                None if *press == Binding::Key(KeyCode::Backspace) => self.seed /= 10,
                None => {}
            }
            self.typing = digit.is_some() || *press == Binding::Key(KeyCode::Backspace);
        }
    }
}

pub fn steer(
    (mut menu, mut input, mut camera_controller, mut settings): (
        ResMut<Menu>,
        ResMut<PlayerInput>,
        ResMut<CameraController>,
        ResMut<Persistent<Settings>>,
    ),
    (game, render_state, time): (Res<Game>, Res<RenderState>, Res<Time<Real>>),
    (progress, home, automatic): (Res<Persistent<Progress>>, Res<UserDirs>, Res<Automatic>),
    (mut moves, mut clicks, mut wheel): (
        MessageReader<CursorMoved>,
        MessageReader<MouseButtonInput>,
        MessageReader<MouseWheel>,
    ),
    hotspots: Query<(&Hotspot, &RelativeCursorPosition)>,
    mut orders: MessageWriter<GameCommand>,
) {
    let (moved, scrolled) =
        (moves.read().count() > 0, wheel.read().map(|turn| turn.y).sum::<f32>());
    let clicked: Vec<_> = clicks
        .read()
        .filter(|click| click.state == ButtonState::Pressed)
        .map(|click| click.button)
        .collect();
    menu.follow(&game.screens, time.delta_secs());
    menu.touched = game.screen().is_some() && (menu.touched || !input.presses.is_empty());
    let Some(screen) = game.screen() else {
        menu.page = None;
        return;
    };
    if let Some((action, left)) = menu.rebinding.take() {
        match input.presses.first() {
            Some(Binding::Key(KeyCode::Escape)) if action != Action::Pause => {}
            Some(press) => settings.controls.bind(action, *press),
            None => {
                menu.rebinding = Some((action, left - time.delta_secs()))
                    .filter(|_| left > 0.0 && clicked.is_empty())
            }
        }
        return input.spend();
    }
    if !menu.touched {
        input.navs.clear();
    }
    if *screen == Screen::Endless {
        menu.type_seed(&input.presses);
    }
    let make = |settings: &Settings, camera_controller: &CameraController, seed| {
        MenuContext {
            game: &game,
            settings,
            progress: &progress,
            home: &home,
            car: &render_state.level().player.car,
            automatic: automatic.0,
            lab: camera_controller.lab,
            seed,
        }
        .page(screen)
    };
    let (mut page, mut focus, mut navs) =
        (make(&settings, &camera_controller, menu.seed), menu.focus(), input.navs.clone());
    let over = hotspots
        .iter()
        .filter(|(_, cursor)| cursor.cursor_over)
        .map(|(spot, _)| spot)
        .min_by_key(|spot| spot.1 == Nav::Accept);
    if let Some(Hotspot(row, nav)) = over.filter(|_| moved || clicked.contains(&MouseButton::Left))
    {
        focus = *row;
        navs.extend(clicked.contains(&MouseButton::Left).then_some(*nav));
    }
    navs.extend(clicked.contains(&MouseButton::Right).then_some(Nav::Back));
    navs.extend((scrolled != 0.0).then_some(if scrolled > 0.0 { Nav::Up } else { Nav::Down }));
    navs.retain(|_| *screen != Screen::Result || menu.age > DEAF);
    for nav in navs {
        let count = page.rows.len().max(1);
        let Some(row) = page.rows.get(focus.min(count - 1)) else { break };
        let side = |side: usize| {
            row.adjust.as_ref().map_or(Effect::Nothing, |adjust| adjust[side].clone())
        };
        focus = (focus.min(count - 1)
            + if nav == Nav::Up { count - 1 } else { usize::from(nav == Nav::Down) })
            % count;
        let effect = match nav {
            Nav::Up | Nav::Down => continue,
            Nav::Left => side(0),
            Nav::Right => side(1),
            Nav::Accept => row.accept.clone(),
            Nav::Back => Effect::GameCommand(GameCommand::Back),
        };
        input.spend();
        match effect {
            Effect::Nothing => {}
            Effect::Settings(changed) => **settings = *changed,
            Effect::Rebind(action) => menu.rebinding = Some((action, PATIENCE)),
            Effect::Seed(seed) => menu.seed = seed,
            Effect::Lab(lab) => camera_controller.lab = lab,
            Effect::GameCommand(order) => {
                orders.write(order);
                break;
            }
        }
        page = make(&settings, &camera_controller, menu.seed);
    }
    focus = focus.min(page.rows.len().saturating_sub(1));
    camera_controller.aiming = page.rows.get(focus).and_then(|row| row.mirror);
    menu.focus.last_mut().into_iter().for_each(|(_, row)| *row = focus);
    menu.page = Some(page);
}
