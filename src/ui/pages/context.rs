//! The game state from which menu pages are built.

use crate::{
    game::{Game, LabOptions},
    input::Labels,
    level::spec::CarSpec,
    profile::{Progress, Settings, UserDirs},
    ui::auto_quality::AutoQuality,
};

/// Everything that a page depends on. `screens` and `settings` add the methods that build pages.
pub struct MenuContext<'a> {
    pub game: &'a Game,
    pub settings: &'a Settings,
    pub progress: &'a Progress,
    pub user_dirs: &'a UserDirs,
    /// The player's car, whose mirrors can be aimed.
    pub car: &'a CarSpec,
    /// The quality that the "auto" setting selects on this machine.
    pub auto_quality: &'a AutoQuality,
    pub labels: &'a Labels,
    pub lab: LabOptions,
    /// The seed that is selected for the endless road.
    pub seed: u32,
}
