//! A TOML file, checked against the schema of the type that it should hold.

use std::{collections::HashMap, fmt::Display, ops::Range};

use schemars::{JsonSchema, generate::SchemaSettings};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::Value;
use toml::de::DeTable;

use super::{Problem, Problems, shape::Walk};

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

/// The JSON Schema of a file type. Editors complete from it, and files are checked against it.
pub fn schema<T: JsonSchema>() -> Value {
    let settings = SchemaSettings::draft07().with(|settings| settings.inline_subschemas = true);
    settings.into_generator().into_root_schema_for::<T>().to_value()
}

#[derive(Clone, Debug)]
pub struct Document {
    name: String,
    text: String,
    /// Where each value stands, by its path, such as `/road/0/width`.
    spans: HashMap<String, Range<usize>>,
    /// The file's values, less the faulty ones.
    pub value: Value,
}

impl Document {
    /// Reads `text` and reports all that does not fit `T`. A file with a `base` key inherits the
    /// rest, so it may leave required keys out.
    pub fn parse<T: JsonSchema>(name: &str, text: String, problems: &mut Problems) -> Option<Self> {
        let table = match DeTable::parse(&text) {
            Ok(table) => table,
            Err(error) => {
                let problem = Problem::new(name, format!("not valid TOML: {}", error.message()));
                problems.push(problem.at(&text, error.span().unwrap_or(0..0)));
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
        let mut walk = Walk { name, text: &text, inherits, spans: HashMap::new(), problems };
        let value = walk.table(table.get_ref(), 0..0, &schema, "")?;
        let spans = walk.spans;
        Some(Self { name: name.to_owned(), text, spans, value })
    }

    /// The file as a `T`, unless something that it cannot do without is faulty.
    pub fn typed<T: DeserializeOwned>(&self, problems: &mut Problems) -> Option<T> {
        T::deserialize(&self.value)
            .inspect_err(|error| {
                if !problems.has_errors() {
                    problems.push(self.problem("", error));
                }
            })
            .ok()
    }

    /// Fills in from `base` whatever this file leaves out.
    pub fn inherit(&mut self, base: Value) {
        fn fill(own: &mut Value, base: Value) {
            if let (Value::Object(own), Value::Object(base)) = (own, base) {
                for (key, inherited) in base {
                    match own.get_mut(&key) {
                        Some(value) => fill(value, inherited),
                        None => drop(own.insert(key, inherited)),
                    }
                }
            }
        }
        fill(&mut self.value, base);
    }

    /// A problem at the value with this path or, if that was left out, at its table.
    pub fn problem(&self, mut path: &str, message: impl Display) -> Problem {
        while !self.spans.contains_key(path)
            && let Some((parent, _)) = path.rsplit_once('/')
        {
            path = parent;
        }
        let span = self.spans.get(path).cloned().unwrap_or(0..0);
        Problem::new(&self.name, message).at(&self.text, span)
    }
}
