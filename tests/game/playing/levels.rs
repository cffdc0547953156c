//! Level text for the tests that play the whole game.

/// A pursuer so close behind that it catches a player who stands still within a few seconds.
pub const CLOSE_PURSUER: &str = "[[pursuer]]\nat = [0, -14]\n";

/// A straight road north, with the player at [0, 0] and the goal `goal_north` metres along it.
///
/// `extra_toml` begins at line 7, inside the road's table.
pub fn straight_road(name: &str, goal_north: u32, extra_toml: &str) -> String {
    format!(
        "format = 1\nname = \"{name}\"\nplayer = {{ at = [0, 0], heading = 0 }}\n\
         goal = {{ at = [0, {goal_north}], radius = 6 }}\n\
         [[road]]\npoints = [[0, -60], [0, 900]]\n{extra_toml}\n"
    )
}
