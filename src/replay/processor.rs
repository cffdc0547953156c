//! The families of processor, and which of them simulate a run to the same bits.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ProcessorFamily {
    /// Also what a recording that names no family is taken to be from.
    #[default]
    #[serde(rename = "x86-64")]
    X86_64,
    /// The browser build, whatever the machine under it.
    Wasm,
    Arm64,
    #[serde(other)]
    Other,
}

impl ProcessorFamily {
    /// The family that this program was built for.
    pub const CURRENT: Self = if cfg!(target_arch = "x86_64") {
        Self::X86_64
    } else if cfg!(all(target_family = "wasm", target_feature = "simd128")) {
        Self::Wasm
    } else if cfg!(target_arch = "aarch64") {
        Self::Arm64
    } else {
        Self::Other
    };

    /// Whether a run that was made on this family repeats exactly on the other. When Rapier
    /// normalises a rotation, glam adds the four squares in one order on x86-64 and in a browser,
    /// and in another on ARM.
    pub fn agrees_with(self, other: Self) -> bool {
        let adds_as_x86 = |family| matches!(family, Self::X86_64 | Self::Wasm);
        self == other || (adds_as_x86(self) && adds_as_x86(other))
    }
}

impl fmt::Display for ProcessorFamily {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::X86_64 => "x86-64",
            Self::Wasm => "WebAssembly",
            Self::Arm64 => "ARM",
            Self::Other => "another kind of processor",
        })
    }
}
