//! The `rearview` binary. All of its code is in the library, starting at `cli::main`.

fn main() -> std::process::ExitCode {
    rearview::cli::main()
}
