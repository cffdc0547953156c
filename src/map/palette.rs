//! The colours and line styles that the map and its legend share.

use super::drawing::{Rgba, Style};

pub const BACKGROUND: Rgba = Rgba::opaque(0x07090d);
pub const TEXT: Rgba = Rgba::opaque(0xc9cfd8);
pub const FAINT_TEXT: Rgba = Rgba::opaque(0x7d8796);
pub const PLAYER: Rgba = Rgba::opaque(0xffe3a8);
pub const PURSUER: Rgba = Rgba::opaque(0xff5a48);
pub const TRAFFIC: Rgba = Rgba::opaque(0xe6e9ee);
pub const GOAL: Rgba = Rgba::opaque(0x6fe8a0);
pub const CHECKPOINT: Rgba = Rgba::opaque(0x6cc4ff);
pub const TRIGGER: Rgba = Rgba::opaque(0xc99bff);
pub const PROP: Rgba = Rgba::opaque(0xb3ab94);
pub const WATER: Rgba = Rgba::opaque(0x3f6f9e);
pub const MIRROR: Rgba = Rgba::opaque(0xbff4f4);

const TRAILS: [[u32; 2]; 3] = [[0xffc53d, 0xff5a48], [0x3de0ff, 0xff6ad5], [0xb4ff5a, 0xff9a3d]];

/// The colours of the player's and the pursuers' paths, for the run with this index.
pub fn trail_colors(run: usize) -> [Rgba; 2] {
    TRAILS[run % TRAILS.len()].map(Rgba::opaque)
}

/// The first run's paths are solid, and those of later runs are dashed.
pub fn trail_style(run: usize, width: f32) -> Style {
    if run == 0 { Style::Solid(width) } else { Style::Dashed(width) }
}
