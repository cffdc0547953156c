//! Reports TOML syntax errors, each with a guess at its cause, such as curly quotes or a decimal
//! comma. `Document::parse` calls it when parsing fails.

use toml::de::{DeTable, Error};

use super::{Problem, Problems};

/// The most syntax errors that are shown. Later ones are probably caused by the earlier ones.
const MAX_REPORTED: usize = 5;
/// The longest text that is parsed on past its first error. Each error takes memory, and a long
/// file may have millions.
pub const MAX_RECOVERY_BYTES: usize = 200_000;

/// The help for a syntax error, guessed from the line and the parser's message.
fn likely_fix(line: &str, message: &str) -> &'static str {
    let decimal_comma =
        |it: &[u8]| it[0].is_ascii_digit() && it[1] == b',' && it[2].is_ascii_digit();
    let code = line.split('#').next().unwrap_or_default();
    if message.contains("duplicate") {
        "give each key once in a table; only [[tables]] in double brackets repeat"
    } else if line.trim_end().contains('\r') {
        "save the file with LF or CRLF line ends"
    } else if code.starts_with("```") {
        "take out this line, which is Markdown"
    } else if code.contains(['“', '”', '„', '‘', '’']) {
        "use straight quotes (\"), not curly ones"
    } else if code.contains('\\') {
        "write a path with / rather than \\, or put it in 'single quotes'"
    } else if code.contains(['−', '–']) {
        "use the plain hyphen (-) for minus"
    } else if code.contains(|c: char| c.is_whitespace() && !c.is_ascii()) {
        "this line has a no-break space; type an ordinary one"
    } else if !code.contains('[') && code.as_bytes().windows(3).any(decimal_comma) {
        "write decimals with a point, as in 7.5"
    } else {
        "write `key = value`, with text in \"quotes\", lists in [brackets, with commas], and numbers without units"
    }
}

/// Reports the first syntax error on each line of `text`. `first` is the error that stopped the
/// parser.
pub(super) fn report(name: &str, text: &str, first: Error, problems: &mut Problems) {
    let mut errors = if text.len() <= MAX_RECOVERY_BYTES {
        DeTable::parse_recoverable(text).1
    } else {
        Vec::new()
    };
    errors.push(first);
    errors.sort_by_key(|error| error.span().map(|span| span.start));
    let mut reported = 0;
    let mut next_line_start = 0;
    for error in errors {
        let span = error.span().unwrap_or(0..0);
        if span.start < next_line_start || reported == MAX_REPORTED {
            continue;
        }
        let start = text.floor_char_boundary(span.start);
        let line_start = text[..start].rfind('\n').map_or(0, |newline| newline + 1);
        let line = text[line_start..].split('\n').next().unwrap_or_default();
        let problem = Problem::new(name, format!("not valid TOML: {}", error.message()));
        problems.push(problem.at(text, span).help(likely_fix(line, error.message())));
        reported += 1;
        next_line_start = line_start + line.len() + 1;
    }
}
