fn main() -> std::process::ExitCode {
    rearview::cli::main()
}
