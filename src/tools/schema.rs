//! The JSON Schemas that editors complete and check the game's files with.

use serde_json::{Value, json};

use crate::files::schema;
use crate::{level::FileKind, replay::ScenarioFile};

/// Editors cannot follow a `base` to see what a file may leave out, so in a kind of file that has
/// one, only `format` is required.
pub fn for_editors(kind: FileKind) -> Value {
    let mut schema = kind.schema().unwrap_or_else(schema::<ScenarioFile>);
    if schema["properties"]["base"].is_object() {
        schema["required"] = json!(["format"]);
        let keys = schema["properties"].as_object_mut().into_iter().flat_map(|it| it.values_mut());
        for table in keys.filter_map(Value::as_object_mut) {
            table.remove("required");
        }
    }
    schema
}
