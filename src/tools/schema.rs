//! `rearview schema`: the JSON Schemas that editors use to complete and check the game's files.

use serde_json::{Value, json};

use crate::{files::schema, level::FileKind, replay::ScenarioFile};

/// The schema of a kind of file. If that kind can inherit from a `base`, only `format` is required,
/// because an editor cannot follow the `base` to see which keys the file may leave out.
pub fn for_editors(kind: FileKind) -> Value {
    let mut schema = kind.schema().unwrap_or_else(schema::<ScenarioFile>);
    if schema["properties"]["base"].is_object() {
        schema["required"] = json!(["format"]);
        if let Some(properties) = schema["properties"].as_object_mut() {
            for table in properties.values_mut().filter_map(Value::as_object_mut) {
                table.remove("required");
            }
        }
    }
    schema
}
