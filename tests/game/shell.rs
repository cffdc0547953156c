//! The commands work well in a shell: with closed pipes, and with file names that need quoting.

use std::process::Stdio;

use crate::cli_fixture::{CliFixture, CommandOutput};

/// Runs a command with its standard output going to a pipe whose reader has closed.
fn run_into_closed_pipe(cli: &CliFixture, args: &[&str]) -> CommandOutput {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    CommandOutput::of(cli.command(args).stdout(writer).stderr(Stdio::piped()))
}

#[test]
fn a_closed_pipe_ends_quietly_and_hides_no_failure() {
    let cli = CliFixture::new();
    cli.scenario("good", "", 5.0, "expect = [{ outcome = 'driving' }]");
    cli.scenario("lost", "", 1.0, "expect = [{ outcome = 'escaped' }]");
    for command in [
        "trace good.scenario.toml",
        "test good.scenario.toml",
        "test . --list",
        "check good.toml",
        "schema level",
        "completions bash",
    ] {
        let output = run_into_closed_pipe(&cli, &command.split(' ').collect::<Vec<_>>());
        assert_eq!((output.status, output.stderr.as_str()), (Some(0), ""), "{command}");
    }
    cli.write("worse.toml", "format = ");
    for args in [&["test", "."][..], &["check", "good.toml", "worse.toml"]] {
        assert_eq!(run_into_closed_pipe(&cli, args).status, Some(1), "{args:?}");
    }
}

#[test]
#[cfg(unix)]
fn file_names_in_suggested_commands_are_quoted_for_the_shell() {
    for name in ["my road", "$(touch oops)", "`touch oops`", "it's \"mine\"!", "a;b*", "-v"] {
        let cli = CliFixture::new();
        let output = cli.ok(&["new", "--", name]).stderr;
        for (line, extension) in output.lines().zip([".toml", ".scenario.toml"]) {
            let command = line.rsplit_once("it: rearview ").unwrap().1;
            // `printf` prints each word, as the shell splits it, on a line of its own.
            let mut shell = std::process::Command::new("sh");
            shell.args(["-c", &format!("printf '%s\\n' {command}")]).current_dir(cli.path(""));
            let out = CommandOutput::of(&mut shell).stdout;
            let words: Vec<_> = out.lines().collect();
            assert_eq!(words.len(), 2, "{line}");
            assert_eq!(words[1].trim_start_matches("./"), format!("{name}{extension}"));
            assert!(!words[1].starts_with('-') && !cli.path("oops").exists());
        }
    }
}
