//! Asks a desktop system for the keyboard's layout, so that hints are right before any key is
//! pressed. Where the system cannot be asked, as on macOS, the layout is learnt from presses alone.

use bevy::{prelude::*, window::WindowFocused};

use super::Labels;

pub fn plugin(app: &mut App) {
    // The player may have changed the layout in another window.
    app.add_systems(PreUpdate, read_layout.run_if(run_once.or_eager(on_message::<WindowFocused>)));
}

fn read_layout(mut labels: ResMut<Labels>) {
    for (code, typed) in typed_characters().unwrap_or_default() {
        labels.layout.learn(code, typed);
    }
}

/// Under Wayland, XWayland answers with the compositor's layout.
#[cfg(target_os = "linux")]
fn typed_characters() -> Option<Vec<(KeyCode, char)>> {
    use x11rb::protocol::xproto::ConnectionExt;

    /// What X11 adds to a scan code to make its own key code.
    const KEY_CODE_OFFSET: u8 = 8;
    let (connection, _) = x11rb::connect(None).ok()?;
    let keys = super::CharacterKey::all();
    let count = super::CharacterKey::all().map(|key| key.scan_code).max()? + 1;
    let mapping = connection.get_keyboard_mapping(KEY_CODE_OFFSET, count).ok()?.reply().ok()?;
    let typed = |key: super::CharacterKey| {
        let unshifted = usize::from(key.scan_code) * usize::from(mapping.keysyms_per_keycode);
        Some((key.code, xkeysym::Keysym::new(*mapping.keysyms.get(unshifted)?).key_char()?))
    };
    Some(keys.filter_map(typed).collect())
}

#[cfg(windows)]
fn typed_characters() -> Option<Vec<(KeyCode, char)>> {
    use winsafe::{MapVirtualKey, co::MAPVK};

    /// The rest of the answer's bits mark a dead key.
    const CHARACTER_BITS: u32 = 0xffff;
    let typed = |key: super::CharacterKey| {
        let virtual_key = MapVirtualKey(key.scan_code.into(), MAPVK::VSC_TO_VK);
        let answer = MapVirtualKey(virtual_key, MAPVK::VK_TO_CHAR);
        Some((key.code, char::from_u32(answer & CHARACTER_BITS)?))
    };
    Some(super::CharacterKey::all().filter_map(typed).collect())
}

#[cfg(not(any(target_os = "linux", windows)))]
fn typed_characters() -> Option<Vec<(KeyCode, char)>> {
    None
}
