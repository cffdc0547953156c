//! A TOML file, checked against the schema of the type that it should hold.

use std::{
    collections::{BTreeSet, HashMap},
    fmt::Display,
    ops::Range,
};

use schemars::{JsonSchema, generate::SchemaSettings};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::Value;
use toml::de::DeTable;

use super::{
    Problem, Problems, syntax,
    validate::{Walk, branches, types},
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
    /// The paths of the values that have been reported as faulty or missing.
    faulty: BTreeSet<String>,
    /// The file's values, less the faulty ones.
    pub value: Value,
}

impl Document {
    /// Reads `text` and reports all that does not fit `T`. A file with a `base` key inherits the
    /// rest, so it may leave required keys out.
    pub fn parse<T: JsonSchema>(name: &str, text: String, problems: &mut Problems) -> Option<Self> {
        let table = DeTable::parse(&text)
            .map_err(|first| syntax::report(name, &text, first, problems))
            .ok()?;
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
        let mut walk = Walk {
            name,
            text: &text,
            inherits,
            root: &schema,
            spans: HashMap::new(),
            faulty: BTreeSet::new(),
            problems,
        };
        let value = walk.table(table.get_ref(), 0..0, &schema, "")?;
        let Walk { spans, faulty, .. } = walk;
        Some(Self { name: name.to_owned(), text, spans, faulty, value })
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

    /// The file as a `T` with stand-ins for what that cannot do without, so that the rest of a
    /// faulty file can still be looked at.
    pub fn salvaged<T: JsonSchema + DeserializeOwned>(&self) -> Option<T> {
        fn mend(value: &mut Value, schema: &Value) {
            let schema = branches(schema)[0];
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
            if let Value::Object(table) = value {
                for key in
                    schema["required"].as_array().into_iter().flatten().filter_map(Value::as_str)
                {
                    table.entry(key).or_insert(Value::Null);
                }
                table.iter_mut().for_each(|(key, value)| mend(value, &schema["properties"][key]));
            }
            value
                .as_array_mut()
                .into_iter()
                .flatten()
                .for_each(|item| mend(item, &schema["items"]));
        }
        let mut value = self.value.clone();
        mend(&mut value, &schema::<T>());
        T::deserialize(value).ok()
    }

    /// Whether the value with this path, or one in it or round it, has been reported.
    pub fn is_faulty(&self, path: &str) -> bool {
        let path = path.trim_end_matches('/');
        let inside = format!("{path}/");
        let mut round = inside.match_indices('/').map(|(end, _)| &inside[..end]);
        round.any(|path| self.faulty.contains(path))
            || self.faulty.range(inside.clone()..).next().is_some_and(|it| it.starts_with(&inside))
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// Whether the file itself gives the value with this path.
    pub fn gives(&self, path: &str) -> bool {
        self.spans.contains_key(path)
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
        if self.is_faulty(path) && !path.is_empty() {
            return Problem::knock_on(&self.name, message);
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
