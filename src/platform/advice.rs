//! The cures that error messages offer, each worded for the system that the game is running on.

/// For when there is no graphics adapter.
#[cfg(feature = "desktop")]
pub const NO_ADAPTER: &str = if cfg!(windows) {
    "install the driver from your graphics card's maker, or run Windows Update; \
     the game needs DirectX 12 or Vulkan"
} else if cfg!(target_os = "macos") {
    "the game needs a Mac that supports Metal"
} else {
    "install a Vulkan driver (on Debian, mesa-vulkan-drivers, which needs no GPU)"
};

/// For when no window can be opened.
#[cfg(feature = "desktop")]
pub const NO_DISPLAY: &str = if cfg!(any(windows, target_os = "macos")) {
    "run this from the desktop, not over a remote shell or as a service"
} else {
    "run this in a desktop session (DISPLAY or WAYLAND_DISPLAY)"
};

/// For when the player's settings, progress or recordings cannot be written.
pub const UNWRITABLE: &str = if cfg!(target_family = "wasm") {
    "Free some space, or allow this site to store data. \
     Until then, what you do lasts only while this page is open."
} else {
    "Free some space, or set REARVIEW_HOME to a folder that you can write to."
};

/// For when the player's settings or progress cannot be read.
pub const UNREADABLE: &str = if cfg!(target_family = "wasm") {
    "It is kept as it is, and nothing is saved to it until you clear this site's data."
} else {
    "It is kept as it is, and nothing is saved to it until you fix or move it."
};
