//! The JSON Schemas of our formats, generated from the types that read and write them.

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema};
use serde_json::{Value, json};

use super::{case, suite};
use crate::base::yaml::forbid_null;
use crate::gate::spec::profile;

pub fn case() -> Value {
    let mut schema = written::<case::Case>();
    // It is optional in the type only so that a case without it is told everything else too.
    super::table::add_to_schema(&mut schema);
    schema
}

pub fn suite() -> Value {
    extendable(written::<suite::Suite>())
}

pub fn profile() -> Value {
    extendable(written::<profile::Profile>())
}

/// The schema of a file that people write. Draft 7 is what editors support best.
fn written<T: JsonSchema>() -> Value {
    let mut settings = SchemaSettings::draft07();
    settings.transforms.insert(0, Box::new(RecursiveTransform(forbid_null as fn(&mut Schema))));
    settings.into_generator().into_root_schema_for::<T>().into()
}

/// A profile that extends another leaves out what it inherits, and removes a key with `null`.
fn extendable(mut schema: Value) -> Value {
    const MERGED: [&str; 11] = [
        "Profile",
        "CheckCommand",
        "FixCommand",
        "ContextCommand",
        "Report",
        "Listing",
        "Counts",
        "NamedStep",
        "Lookup",
        "ProfileHooks",
        "Log",
    ];
    let loosen = |definition: &mut Value| {
        let Some(definition) = definition.as_object_mut() else { return };
        definition.shift_remove("required");
        for property in definition
            .get_mut("properties")
            .and_then(Value::as_object_mut)
            .into_iter()
            .flat_map(|all| all.values_mut())
        {
            let description =
                property.as_object_mut().and_then(|keywords| keywords.shift_remove("description"));
            *property = json!({"anyOf": [property.take(), {"type": "null"}]});
            if let Some(description) = description {
                property["description"] = description;
            }
        }
    };
    if schema["properties"].get("extends").is_some() {
        loosen(&mut schema);
    }
    for name in MERGED {
        if let Some(definition) = schema["definitions"].get_mut(name) {
            loosen(definition);
        }
    }
    schema
}
