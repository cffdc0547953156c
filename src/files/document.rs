//! A parsed TOML file that has been validated against the schema of a Rust type. It remembers where
//! each value is, so that later checks can point at the line.

use std::{
    collections::{BTreeSet, HashMap},
    fmt::Display,
    ops::Range,
};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::Value;
use toml::de::DeTable;

use super::{
    Problem, Problems,
    schema::{alternatives, required_keys, schema, types},
    syntax,
    validate::Validator,
};

/// The version of the TOML formats that this release reads and writes.
pub const FORMAT: u32 = 1;

/// The version of the file format: 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Format(#[schemars(range(min = 1, max = FORMAT))] u32);

impl Default for Format {
    fn default() -> Self {
        Self(FORMAT)
    }
}

/// A TOML file's text and its valid values.
#[derive(Clone, Debug)]
pub struct Document {
    /// The file's name in messages.
    name: String,
    text: String,
    /// The byte range of each value in `text`, by its path, such as `/road/0/width`.
    spans: HashMap<String, Range<usize>>,
    /// The paths of the values that have been reported as invalid or missing.
    faulty: BTreeSet<String>,
    /// The file's values as JSON, without the invalid ones.
    pub value: Value,
}

impl Document {
    /// Parses `text` and reports everything that does not fit `T`'s schema. A file with a `base`
    /// key may leave required keys out, since it inherits them. Returns `None` only if the text is
    /// not TOML or its format is too new.
    pub fn parse<T: JsonSchema>(name: &str, text: String, problems: &mut Problems) -> Option<Self> {
        let table = match DeTable::parse(&text) {
            Ok(table) => table,
            Err(first) => {
                syntax::report(name, &text, first, problems);
                return None;
            }
        };
        if let Some(format) = table.get_ref().get("format")
            && let Some(version) = format.get_ref().as_integer()
            && version.as_str().parse().is_ok_and(|version: u64| version > FORMAT.into())
        {
            let message = format!("format {version} is newer than this release reads ({FORMAT})");
            problems
                .push(Problem::new(name, message).at(&text, format.span()).help("update Rearview"));
            return None;
        }
        let schema = schema::<T>();
        let inherits =
            table.get_ref().contains_key("base") && schema["properties"]["base"].is_object();
        let mut validator = Validator {
            file_name: name,
            text: &text,
            inherits,
            root_schema: &schema,
            spans: HashMap::new(),
            faulty: BTreeSet::new(),
            problems,
        };
        let value = validator.check_table(table.get_ref(), 0..0, &schema, "")?;
        let Validator { spans, faulty, .. } = validator;
        Some(Self { name: name.to_owned(), text, spans, faulty, value })
    }

    /// Deserialises the file as a `T`. Returns `None` if a required value is invalid or missing.
    pub fn typed<T: DeserializeOwned>(&self, problems: &mut Problems) -> Option<T> {
        T::deserialize(&self.value)
            .inspect_err(|error| {
                if !problems.has_errors() {
                    problems.push(self.problem("", error));
                }
            })
            .ok()
    }

    /// Deserialises the file as a `T`, with placeholders for required values that are invalid or
    /// missing, so that the rest of a broken file can still be checked.
    pub fn salvaged<T: JsonSchema + DeserializeOwned>(&self) -> Option<T> {
        let mut value = self.value.clone();
        fill_placeholders(&mut value, &schema::<T>());
        T::deserialize(value).ok()
    }

    /// Whether an error has been reported for the value at `path`, for a value inside it, or for a
    /// table or list that contains it.
    pub fn is_faulty(&self, path: &str) -> bool {
        let path = path.trim_end_matches('/');
        let prefix = format!("{path}/");
        let mut ancestors = prefix.match_indices('/').map(|(end, _)| &prefix[..end]);
        ancestors.any(|path| self.faulty.contains(path))
            || self.faulty.range(prefix.clone()..).next().is_some_and(|it| it.starts_with(&prefix))
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// Whether the file itself, rather than its base or a default, gives the value at `path`.
    pub fn gives(&self, path: &str) -> bool {
        self.spans.contains_key(path)
    }

    /// Fills in from `base` whatever this file leaves out.
    pub fn inherit(&mut self, base: Value) {
        merge_missing(&mut self.value, base);
    }

    /// Makes an error that points at the value at `path` or, if the file leaves that out, at its
    /// table. If the value is already known to be invalid, the error is a secondary one, which
    /// [`Problems::push`] drops.
    pub fn problem(&self, mut path: &str, message: impl Display) -> Problem {
        if self.is_faulty(path) && !path.is_empty() {
            return Problem::secondary(&self.name, message);
        }
        while !self.gives(path)
            && let Some((parent, _)) = path.rsplit_once('/')
        {
            path = parent;
        }
        let span = self.spans.get(path).cloned().unwrap_or(0..0);
        Problem::new(&self.name, message).at(&self.text, span)
    }
}

/// Adds each required key that `value` lacks, at any depth, with a placeholder of the right type.
fn fill_placeholders(value: &mut Value, schema: &Value) {
    let schema = alternatives(schema)[0];
    if value.is_null() {
        *value = match types(schema).first() {
            Some(&"object") => serde_json::Map::new().into(),
            Some(&"array") => {
                vec![Value::Null; schema["minItems"].as_u64().unwrap_or(0) as usize].into()
            }
            Some(&"string") => "".into(),
            _ => 1.into(),
        };
    }
    match value {
        Value::Object(table) => {
            for key in required_keys(schema) {
                table.entry(key).or_insert(Value::Null);
            }
            for (key, value) in table {
                fill_placeholders(value, &schema["properties"][key]);
            }
        }
        Value::Array(items) => {
            for item in items {
                fill_placeholders(item, &schema["items"]);
            }
        }
        _ => {}
    }
}

/// Copies into `own` each key of `base` that it lacks. Tables are merged, but lists are not.
fn merge_missing(own: &mut Value, base: Value) {
    let Value::Object(own) = own else { return };
    let Value::Object(base) = base else { return };
    for (key, inherited) in base {
        if let Some(value) = own.get_mut(&key) {
            merge_missing(value, inherited);
        } else {
            own.insert(key, inherited);
        }
    }
}
