//! Says what is wrong with text that is not TOML, and names the usual causes.

use super::{Problem, Problems};

/// After this many, the parser has probably lost its way.
const MOST: usize = 5;

fn cure(line: &str, message: &str) -> &'static str {
    let decimal_comma =
        |it: &[u8]| it[0].is_ascii_digit() && it[1] == b',' && it[2].is_ascii_digit();
    let code = line.split('#').next().unwrap_or_default();
    match () {
        _ if message.contains("duplicate") => {
            "give each key once in a table; only [[tables]] in double brackets repeat"
        }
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

/// Reports the first of the `errors` on each line. They are in the order of the file.
pub(super) fn report(name: &str, text: &str, errors: &[toml::de::Error], problems: &mut Problems) {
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
