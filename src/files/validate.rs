//! Validates parsed TOML against a JSON Schema. Keys, types and ranges are thus declared once, on
//! the Rust types, and one pass finds all of a file's errors, each with its position.

use std::{
    collections::{BTreeSet, HashMap},
    ops::Range,
};

use bevy::color::Srgba;
use serde_json::{Map, Value};
use toml::{
    Spanned,
    de::{DeTable, DeValue},
};

use super::{
    Problem, Problems, did_you_mean,
    schema::{alternatives, required_keys, types},
};

/// The limit on a decimal whose schema sets none. No file needs more, and sums of larger numbers
/// could overflow.
const DEFAULT_MAX_NUMBER: f64 = 1e6;

/// Walks one file's TOML and its schema together.
pub(super) struct Validator<'a> {
    pub file_name: &'a str,
    pub text: &'a str,
    /// Whether the file has a `base`, and so may leave required keys out.
    pub inherits: bool,
    /// The whole file's schema.
    pub root_schema: &'a Value,
    /// The byte range of each value that has been visited, by its path.
    pub spans: HashMap<String, Range<usize>>,
    /// The paths of the values that are invalid or missing.
    pub faulty: BTreeSet<String>,
    pub problems: &'a mut Problems,
}

/// A TOML or JSON Schema type name, in words for a modder.
fn describe_type(kind: &str) -> &str {
    match kind {
        "number" | "float" => "a number",
        "integer" => "a whole number",
        "string" => "text in quotes",
        "boolean" => "true or false",
        "array" => "a list in [brackets]",
        "object" | "table" => "a table",
        _ => "a date",
    }
}

/// The message and the help for a value whose type none of the `allowed` schemas accepts.
fn describe_wrong_type(value: &DeValue, allowed: &[&Value], key: &str) -> (String, String) {
    let mut wanted: Vec<_> = allowed.iter().copied().flat_map(types).map(describe_type).collect();
    wanted.dedup();
    let found = describe_type(value.type_str());
    let message = format!("`{key}` must be {}, not {found}", wanted.join(" or "));
    let wants_list = wanted == [describe_type("array")];
    let wants_table = wanted == [describe_type("object")];
    let allows_range = allowed.iter().any(|schema| schema["properties"]["min"].is_object());
    let help = match value {
        DeValue::Table(_) if wants_list => format!("write `[[{key}]]`"),
        DeValue::Array(_) if wants_table => format!("write `[{key}]`, once"),
        DeValue::String(_) if wants_list => {
            format!("put it in brackets, as in `{key} = [\"this\"]` or `[1, 2]`")
        }
        DeValue::String(_) if allows_range => {
            "write a number with no quotes or unit, or a range such as { min = 40 }".to_owned()
        }
        DeValue::String(_) => "take off the quotes, and any unit".to_owned(),
        _ => format!("write {}", wanted.join(" or ")),
    };
    (message, help)
}

/// Each `check_` method returns the value as JSON or, if it is invalid, reports that and returns
/// `None`. In each, `path` addresses the value and `key` is its name in messages.
impl Validator<'_> {
    /// Reports an error at `span`. It always returns `None`, for the caller to pass on.
    fn reject<T>(&mut self, span: Range<usize>, message: String, help: String) -> Option<T> {
        if self.problems.wants_errors() {
            self.problems
                .push(Problem::new(self.file_name, message).at(self.text, span).help(help));
        }
        None
    }

    /// Invalid and unknown keys are left out of the result, and the rest of the table is kept.
    pub fn check_table(
        &mut self,
        table: &DeTable,
        span: Range<usize>,
        schema: &Value,
        path: &str,
    ) -> Option<Value> {
        let empty = Map::new();
        let known = schema["properties"].as_object().unwrap_or(&empty);
        let additional = Some(&schema["additionalProperties"]).filter(|it| it.is_object());
        let mut valid = Map::new();
        for (key, value) in table {
            let name: &str = key.get_ref();
            let checked = match known.get(name).or(additional) {
                Some(schema) => self.check_value(value, schema, &format!("{path}/{name}"), name),
                None if !self.problems.wants_errors() => None,
                None => {
                    let mut help = did_you_mean(name, known.keys().map(String::as_str));
                    if self.root_schema["properties"].get(name).is_some() {
                        help = format!(
                            "move it to the top of the file, above every [table]. Here, {help}"
                        );
                    }
                    self.reject(key.span(), format!("unknown key `{name}`"), help)
                }
            };
            if let Some(value) = checked {
                valid.insert(name.to_owned(), value);
            } else {
                self.faulty.insert(format!("{path}/{name}"));
            }
        }
        for key in required_keys(schema) {
            // A digit in the path is a list index. A list replaces the base file's whole list, so
            // the tables in it inherit nothing.
            let inherited = self.inherits && !path.contains(|c: char| c.is_ascii_digit());
            if !table.contains_key(key) && !inherited {
                self.faulty.insert(format!("{path}/{key}"));
                let description = known.get(key).and_then(|it| it["description"].as_str());
                let help =
                    format!("add `{key}`. {}", description.unwrap_or_default().replace('\n', " "));
                self.reject::<()>(span.clone(), format!("`{key}` is missing"), help);
            }
        }
        Some(valid.into())
    }

    fn check_value(
        &mut self,
        value: &Spanned<DeValue>,
        schema: &Value,
        path: &str,
        key: &str,
    ) -> Option<Value> {
        let span = value.span();
        self.spans.insert(path.to_owned(), span.clone());
        let found = value.get_ref().type_str();
        let fits = |kind: &str| match kind {
            "number" | "integer" => matches!(found, "integer" | "float"),
            "object" => found == "table",
            _ => kind == found,
        };
        let allowed = alternatives(schema);
        let fitting: Vec<_> =
            allowed.iter().copied().filter(|it| types(it).into_iter().any(fits)).collect();
        let Some(schema) = fitting.first() else {
            let (message, help) = describe_wrong_type(value.get_ref(), &allowed, key);
            return self.reject(span, message, help);
        };
        match value.get_ref() {
            DeValue::Table(table) => self.check_table(table, span, schema, path),
            DeValue::Array(items) => self.check_list(items, span, schema, path, key),
            DeValue::String(text) => self.check_string(text, span, &fitting, key),
            DeValue::Boolean(flag) => Some((*flag).into()),
            DeValue::Integer(whole) => {
                let exact = i128::from_str_radix(whole.as_str(), whole.radix()).ok();
                let checked = self.check_number(
                    exact.map_or(f64::INFINITY, |it| it as f64),
                    span,
                    schema,
                    key,
                )?;
                Some(exact.and_then(|it| u64::try_from(it).ok()).map_or(checked, Value::from))
            }
            DeValue::Float(float) => {
                self.check_number(float.as_str().parse().unwrap_or(f64::NAN), span, schema, key)
            }
            DeValue::Datetime(_) => None,
        }
    }

    fn check_list(
        &mut self,
        items: &[Spanned<DeValue>],
        span: Range<usize>,
        schema: &Value,
        path: &str,
        key: &str,
    ) -> Option<Value> {
        let min = schema["minItems"].as_u64().unwrap_or(0);
        let max = schema["maxItems"].as_u64().unwrap_or(u64::MAX);
        let count = items.len() as u64;
        if !(min..=max).contains(&count) {
            let (bound, help) = if min == max {
                (format!("needs {min}"), format!("give exactly {min}"))
            } else if count < min {
                (format!("needs at least {min}"), "add more".to_owned())
            } else {
                (format!("may have at most {max}"), "take some out".to_owned())
            };
            return self.reject(
                span,
                format!("`{key}` {bound} entries here, but has {count}"),
                help,
            );
        }
        let check = |(index, item)| {
            self.check_value(item, &schema["items"], &format!("{path}/{index}"), key)
        };
        // Check every entry before giving up, so that one bad entry does not hide the next.
        let checked: Vec<_> = items.iter().enumerate().map(check).collect();
        checked.into_iter().collect()
    }

    /// A choice from an enum may have any case, and is returned as the schema spells it.
    fn check_string(
        &mut self,
        text: &str,
        span: Range<usize>,
        schemas: &[&Value],
        key: &str,
    ) -> Option<Value> {
        let choices: Vec<_> = (schemas.iter())
            .flat_map(|it| it["enum"].as_array().into_iter().flatten().chain([&it["const"]]))
            .filter_map(Value::as_str)
            .collect();
        if !choices.is_empty() {
            return match choices.iter().find(|choice| choice.eq_ignore_ascii_case(text.trim())) {
                Some(choice) => Some((*choice).into()),
                None => self.reject(
                    span,
                    format!("`{key}` cannot be \"{text}\""),
                    did_you_mean(text, choices),
                ),
            };
        }
        if schemas[0]["format"] == "color" && Srgba::hex(text.trim()).is_err() {
            let help = "write red, green and blue in hex, as in \"#ff8800\"".to_owned();
            return self.reject(span, format!("\"{text}\" is not a colour"), help);
        }
        if let Some(max) = schemas[0]["maxLength"].as_u64()
            && text.chars().count() as u64 > max
        {
            return self.reject(
                span,
                format!("`{key}` is over {max} characters long"),
                "shorten it".into(),
            );
        }
        Some(text.replace("\r\n", "\n").into())
    }

    fn check_number(
        &mut self,
        number: f64,
        span: Range<usize>,
        schema: &Value,
        key: &str,
    ) -> Option<Value> {
        let is_integer = types(schema) == ["integer"];
        let min = schema["minimum"].as_f64().unwrap_or(-DEFAULT_MAX_NUMBER);
        let max = schema["maximum"].as_f64().unwrap_or(if is_integer {
            u64::MAX as f64
        } else {
            DEFAULT_MAX_NUMBER
        });
        let written = &self.text[span.clone()];
        let description =
            schema["description"].as_str().map(|it| format!(". {}", it.replace('\n', " ")));
        let help = format!("write a number from {min} to {max}{}", description.unwrap_or_default());
        if !number.is_finite() {
            self.reject(span, format!("`{key}` must be a finite number, not {written}"), help)
        } else if !(min..=max).contains(&number) {
            self.reject(span, format!("`{key}` is {written}, outside {min} to {max}"), help)
        } else if is_integer && number.fract() != 0.0 {
            self.reject(span, format!("`{key}` must be a whole number, not {written}"), help)
        } else if is_integer {
            Some((number as u64).into())
        } else {
            Some(number.into())
        }
    }
}
