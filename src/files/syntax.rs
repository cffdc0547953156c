//! Says what is wrong with text that is not TOML, and names the usual causes.

use toml::de::{DeTable, Error};

use super::{Problem, Problems};

/// After this many, the parser has probably lost its way.
const MOST: usize = 5;
/// Bytes. Parsing on past errors takes memory for each, and a long file may have millions.
pub const LONGEST_RECOVERY: usize = 200_000;

fn cure(line: &str, message: &str) -> &'static str {
    let decimal_comma =
        |it: &[u8]| it[0].is_ascii_digit() && it[1] == b',' && it[2].is_ascii_digit();
    let code = line.split('#').next().unwrap_or_default();
    match () {
        _ if message.contains("duplicate") => {
            "give each key once in a table; only [[tables]] in double brackets repeat"
        }
        _ if line.trim_end().contains('\r') => "save the file with LF or CRLF line ends",
        _ if code.starts_with("```") => "take out this line, which is Markdown",
        _ if code.contains(['“', '”', '„', '‘', '’']) => {
            "use straight quotes (\"), not curly ones"
        }
        _ if code.contains('\\') => {
            "write a path with / rather than \\, or put it in 'single quotes'"
        }
        _ if code.contains(['−', '–']) => "use the plain hyphen (-) for minus",
        _ if code.contains(|it: char| it.is_whitespace() && !it.is_ascii()) => {
            "this line has a no-break space; type an ordinary one"
        }
        _ if !code.contains('[') && code.as_bytes().windows(3).any(decimal_comma) => {
            "write decimals with a point, as in 7.5"
        }
        _ => {
            "write `key = value`, with text in \"quotes\", lists in [brackets, with commas], and numbers without units"
        }
    }
}

/// Reports the first error on each line of a text in which the parser has met `one`.
pub(super) fn report(name: &str, text: &str, one: Error, problems: &mut Problems) {
    let mut errors = if text.len() <= LONGEST_RECOVERY {
        DeTable::parse_recoverable(text).1
    } else {
        Vec::new()
    };
    errors.push(one);
    errors.sort_by_key(|error| error.span().map(|span| span.start));
    let (mut reported, mut past) = (0, 0);
    for error in errors {
        let span = error.span().unwrap_or(0..0);
        if span.start < past || reported == MOST {
            continue;
        }
        let start = text.floor_char_boundary(span.start);
        let from = text[..start].rfind('\n').map_or(0, |newline| newline + 1);
        let line = text[from..].split('\n').next().unwrap_or_default();
        let problem = Problem::new(name, format!("not valid TOML: {}", error.message()));
        problems.push(problem.at(text, span).help(cure(line, error.message())));
        (reported, past) = (reported + 1, from + line.len() + 1);
    }
}
