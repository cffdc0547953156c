//! Holds parsed TOML against a JSON Schema, so that keys, types and ranges are declared once, on
//! the Rust types, and all of a file's faults are found in one pass, each with its place.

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

use super::{Problem, Problems};

/// No decimal in any file need be larger, and sums of larger ones overflow.
const LARGEST: f64 = 1e6;

/// "did you mean", if one of the `known` names is really close to `word`, or else the choices.
pub fn nearest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    const MOST_LISTED: usize = 40;
    let known: Vec<_> = known.into_iter().collect();
    let word: String = word.trim().to_lowercase().chars().take(64).collect();
    let close = known.iter().filter_map(|name| Some((slips(&word, &name.to_lowercase())?, name)));
    match close.min_by_key(|(slips, _)| *slips) {
        Some((_, name)) => format!("did you mean `{name}`?"),
        None if known.is_empty() => "there are none to choose from.".to_owned(),
        None if known.len() > MOST_LISTED => {
            format!("the choices include {}.", known[..MOST_LISTED].join(", "))
        }
        None => format!("the choices are {}.", known.join(", ")),
    }
}

/// How many slips of typing lead from `name` to `word`, if those are few for its length. Leaving off
/// or adding a whole part, as in `speed` for `speed_kmh`, is close too.
fn slips(word: &str, name: &str) -> Option<usize> {
    let slips = strsim::osa_distance(word, name);
    let allowed = (word.chars().count().max(name.chars().count()) / 3).clamp(1, 2);
    let is_part_of = |part: &str, whole: &str| whole.split(['_', '-', ' ']).any(|it| it == part);
    (slips <= allowed || is_part_of(word, name) || is_part_of(name, word)).then_some(slips)
}

pub(super) struct Walk<'a> {
    pub name: &'a str,
    pub text: &'a str,
    pub inherits: bool,
    /// The whole file's schema.
    pub root: &'a Value,
    pub spans: HashMap<String, Range<usize>>,
    /// The paths of the values that are faulty or missing.
    pub faulty: BTreeSet<String>,
    pub problems: &'a mut Problems,
}

/// The plain alternatives that a schema allows.
pub(super) fn branches(schema: &Value) -> Vec<&Value> {
    match ["anyOf", "oneOf", "allOf"].iter().find_map(|key| schema[key].as_array()) {
        Some(alternatives) => alternatives.iter().flat_map(branches).collect(),
        None => vec![schema],
    }
}

pub(super) fn types(schema: &Value) -> Vec<&str> {
    let listed = schema["type"].as_array().into_iter().flatten();
    listed.chain([&schema["type"]]).filter_map(Value::as_str).filter(|it| *it != "null").collect()
}

fn in_words(kind: &str) -> &str {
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

impl Walk<'_> {
    fn fault<T>(&mut self, span: Range<usize>, message: String, help: String) -> Option<T> {
        if self.problems.wants_errors() {
            self.problems.push(Problem::new(self.name, message).at(self.text, span).help(help));
        }
        None
    }

    pub fn table(
        &mut self,
        table: &DeTable,
        span: Range<usize>,
        schema: &Value,
        path: &str,
    ) -> Option<Value> {
        let none = Map::new();
        let known = schema["properties"].as_object().unwrap_or(&none);
        let others = Some(&schema["additionalProperties"]).filter(|it| it.is_object());
        let mut out = Map::new();
        for (key, value) in table {
            let name: &str = key.get_ref();
            let checked = match known.get(name).or(others) {
                Some(schema) => self.value(value, schema, &format!("{path}/{name}"), name),
                None if !self.problems.wants_errors() => None,
                None => {
                    let mut help = nearest(name, known.keys().map(String::as_str));
                    if self.root["properties"].get(name).is_some() {
                        help = format!(
                            "move it to the top of the file, above every [table]. Here, {help}"
                        );
                    }
                    self.fault(key.span(), format!("unknown key `{name}`"), help)
                }
            };
            if checked.is_none() {
                self.faulty.insert(format!("{path}/{name}"));
            }
            out.extend(checked.map(|value| (name.to_owned(), value)));
        }
        for key in schema["required"].as_array().into_iter().flatten().filter_map(Value::as_str) {
            // Lists are replaced whole, so their tables inherit nothing.
            let inherited = self.inherits && !path.contains(|c: char| c.is_ascii_digit());
            if !table.contains_key(key) && !inherited {
                self.faulty.insert(format!("{path}/{key}"));
                let about = known.get(key).and_then(|it| it["description"].as_str());
                let help = format!("add `{key}`. {}", about.unwrap_or_default().replace('\n', " "));
                self.fault::<()>(span.clone(), format!("`{key}` is missing"), help);
            }
        }
        Some(out.into())
    }

    fn value(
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
        let all = branches(schema);
        let fitting: Vec<_> =
            all.iter().copied().filter(|it| types(it).into_iter().any(fits)).collect();
        let Some(schema) = fitting.first() else {
            let mut wanted: Vec<_> = all.iter().copied().flat_map(types).map(in_words).collect();
            wanted.dedup();
            let message =
                format!("`{key}` must be {}, not {}", wanted.join(" or "), in_words(found));
            let help = match value.get_ref() {
                DeValue::Table(_) if wanted == [in_words("array")] => format!("write `[[{key}]]`"),
                DeValue::Array(_) if wanted == [in_words("object")] => {
                    format!("write `[{key}]`, once")
                }
                DeValue::String(_) if wanted == [in_words("array")] => {
                    format!("put it in brackets, as in `{key} = [\"this\"]` or `[1, 2]`")
                }
                DeValue::String(_) if all.iter().any(|it| it["properties"]["min"].is_object()) => {
                    "write a number with no quotes or unit, or a range such as { min = 40 }"
                        .to_owned()
                }
                DeValue::String(_) => "take off the quotes, and any unit".to_owned(),
                _ => format!("write {}", wanted.join(" or ")),
            };
            return self.fault(span, message, help);
        };
        match value.get_ref() {
            DeValue::Table(table) => self.table(table, span, schema, path),
            DeValue::Array(items) => self.list(items, span, schema, path, key),
            DeValue::String(text) => self.word(text, span, &fitting, key),
            DeValue::Boolean(flag) => Some((*flag).into()),
            DeValue::Integer(whole) => {
                let exact = i128::from_str_radix(whole.as_str(), whole.radix()).ok();
                let checked =
                    self.number(exact.map_or(f64::INFINITY, |it| it as f64), span, schema, key)?;
                Some(exact.and_then(|it| u64::try_from(it).ok()).map_or(checked, Value::from))
            }
            DeValue::Float(float) => {
                self.number(float.as_str().parse().unwrap_or(f64::NAN), span, schema, key)
            }
            DeValue::Datetime(_) => None,
        }
    }

    fn list(
        &mut self,
        items: &[Spanned<DeValue>],
        span: Range<usize>,
        schema: &Value,
        path: &str,
        key: &str,
    ) -> Option<Value> {
        let least = schema["minItems"].as_u64().unwrap_or(0);
        let most = schema["maxItems"].as_u64().unwrap_or(u64::MAX);
        let count = items.len() as u64;
        if !(least..=most).contains(&count) {
            let (bound, help) = match () {
                _ if least == most => (format!("needs {least}"), format!("give exactly {least}")),
                _ if count < least => (format!("needs at least {least}"), "add more".to_owned()),
                _ => (format!("may have at most {most}"), "take some out".to_owned()),
            };
            return self.fault(
                span,
                format!("`{key}` {bound} entries here, but has {count}"),
                help,
            );
        }
        let check =
            |(index, item)| self.value(item, &schema["items"], &format!("{path}/{index}"), key);
        // Two steps, so that one bad entry does not hide the next.
        let checked: Vec<_> = items.iter().enumerate().map(check).collect();
        checked.into_iter().collect()
    }

    fn word(
        &mut self,
        text: &str,
        span: Range<usize>,
        branches: &[&Value],
        key: &str,
    ) -> Option<Value> {
        let choices: Vec<_> = (branches.iter())
            .flat_map(|it| it["enum"].as_array().into_iter().flatten().chain([&it["const"]]))
            .filter_map(Value::as_str)
            .collect();
        if !choices.is_empty() {
            return match choices.iter().find(|choice| choice.eq_ignore_ascii_case(text.trim())) {
                Some(choice) => Some((*choice).into()),
                None => self.fault(
                    span,
                    format!("`{key}` cannot be \"{text}\""),
                    nearest(text, choices),
                ),
            };
        }
        if branches[0]["format"] == "color" && Srgba::hex(text.trim()).is_err() {
            let help = "write red, green and blue in hex, as in \"#ff8800\"".to_owned();
            return self.fault(span, format!("\"{text}\" is not a colour"), help);
        }
        if let Some(most) = branches[0]["maxLength"].as_u64()
            && text.chars().count() as u64 > most
        {
            return self.fault(
                span,
                format!("`{key}` is over {most} characters long"),
                "shorten it".into(),
            );
        }
        Some(text.replace("\r\n", "\n").into())
    }

    fn number(
        &mut self,
        number: f64,
        span: Range<usize>,
        schema: &Value,
        key: &str,
    ) -> Option<Value> {
        let whole = types(schema) == ["integer"];
        let least = schema["minimum"].as_f64().unwrap_or(-LARGEST);
        let most =
            schema["maximum"].as_f64().unwrap_or(if whole { u64::MAX as f64 } else { LARGEST });
        let written = &self.text[span.clone()];
        let about = schema["description"].as_str().map(|it| format!(". {}", it.replace('\n', " ")));
        let help = format!("write a number from {least} to {most}{}", about.unwrap_or_default());
        if !number.is_finite() {
            self.fault(span, format!("`{key}` must be a finite number, not {written}"), help)
        } else if !(least..=most).contains(&number) {
            self.fault(span, format!("`{key}` is {written}, outside {least} to {most}"), help)
        } else if whole && number.fract() != 0.0 {
            self.fault(span, format!("`{key}` must be a whole number, not {written}"), help)
        } else if whole {
            Some((number as u64).into())
        } else {
            Some(number.into())
        }
    }
}
