//! The `rearview` binary. All of its code is in the library, starting at `cli::main`.

// With this, a double click opens no console window. `cli` attaches to a terminal if there is one.
#![cfg_attr(windows, windows_subsystem = "windows")]

fn main() -> std::process::ExitCode {
    rearview::cli::main()
}
