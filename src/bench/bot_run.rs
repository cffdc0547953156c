//! Makes a run to benchmark from the name of a built-in level, by letting the bot drive it.

use std::path::Path;

use anyhow::Result;

use crate::{
    files::Source,
    level::Level,
    replay::Run,
    sim::{BotConfig, PreparedLevel},
    units::Tick,
};

/// The run is cut off after this many seconds.
const TIME_LIMIT: f32 = 600.0;

/// The bot's run through the built-in level called `name`. Returns `None` if there is no such
/// level, or if a file has that name, since the file takes priority.
pub fn built_in_run(name: &Path) -> Option<Result<Run>> {
    let source = Source::built_in(name.to_str()?)?;
    (!name.is_file()).then(|| load_bot_run(source))
}

fn load_bot_run(mut source: Source) -> Result<Run> {
    let level = Level::load(&mut source, None)?;
    Ok(Run::with_bot(PreparedLevel::new(level), BotConfig::default(), Tick::nearest(TIME_LIMIT)))
}
