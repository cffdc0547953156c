//! Assets and levels are embedded, so a change to one must rebuild the game.

fn main() {
    println!("cargo::rerun-if-changed=assets");
    println!("cargo::rerun-if-changed=levels");
}
