//! The whole game, played: in this process with injected events, and in a real window.

mod driving;
mod headless_app;
mod lasting;
mod modding;
mod screens;
mod window;

/// A straight road north from [0, 0], with the goal this far along it.
fn lane(name: &str, goal: u32, more: &str) -> String {
    format!(
        "format = 1\nname = \"{name}\"\nplayer = {{ at = [0, 0], heading = 0 }}\n\
         goal = {{ at = [0, {goal}], radius = 6 }}\n\
         [[road]]\npoints = [[0, -60], [0, 900]]\n{more}\n"
    )
}

/// Catches a player who stands still within a few seconds.
const PURSUER: &str = "[[pursuer]]\nat = [0, -14]\n";
