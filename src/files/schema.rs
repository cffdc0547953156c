//! Generates the JSON Schema of a file type, and reads the parts of a schema that validation needs.

use schemars::{JsonSchema, generate::SchemaSettings};
use serde_json::Value;

/// The JSON Schema of a file type. Editors complete from it, and files are checked against it.
pub fn schema<T: JsonSchema>() -> Value {
    let settings = SchemaSettings::draft07().with(|settings| settings.inline_subschemas = true);
    settings.into_generator().into_root_schema_for::<T>().to_value()
}

/// The simple schemas that a schema allows, with `anyOf`, `oneOf` and `allOf` flattened out.
pub(super) fn alternatives(schema: &Value) -> Vec<&Value> {
    match ["anyOf", "oneOf", "allOf"].iter().find_map(|key| schema[key].as_array()) {
        Some(nested) => nested.iter().flat_map(alternatives).collect(),
        None => vec![schema],
    }
}

/// The names of the JSON types that a simple schema allows, other than null.
pub(super) fn types(schema: &Value) -> Vec<&str> {
    let listed = schema["type"].as_array().into_iter().flatten();
    listed.chain([&schema["type"]]).filter_map(Value::as_str).filter(|it| *it != "null").collect()
}

/// The keys that a table's schema requires.
pub(super) fn required_keys(schema: &Value) -> impl Iterator<Item = &str> {
    schema["required"].as_array().into_iter().flatten().filter_map(Value::as_str)
}
