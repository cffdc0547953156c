//! On Windows the program starts with no console, so that a double click opens only the game.

use std::{
    env,
    io::{self, IsTerminal},
};

use winsafe::{AttachConsole, HWND, PidParent, co::MB, prelude::Handle};

/// Sends whatever output is not redirected to the terminal that started the program, if one did.
pub fn attach() {
    AttachConsole(PidParent::Parent).ok();
}

/// Shows the error in a message box, if the game was started by a double click.
pub fn show_if_unseen(error: &anyhow::Error) {
    if env::args_os().len() == 1 && !io::stderr().is_terminal() {
        HWND::NULL.MessageBox(&format!("{error:#}"), "Rearview", MB::ICONERROR).ok();
    }
}
