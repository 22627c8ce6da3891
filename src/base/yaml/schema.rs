//! JSON Schemas for the loader's own types.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde_json::Value;

use super::{Entries, Json, Node, Nullable};
use crate::base::diagnostic::Spanned;

/// Implements `JsonSchema` with a schema that is written in place wherever the type is used.
macro_rules! inline_schema {
    ($([$($generics:tt)*])? for $name:ty, |$generator:pat_param| $schema:expr) => {
        impl$(<$($generics)*>)? JsonSchema for $name {
            fn inline_schema() -> bool {
                true
            }

            fn schema_name() -> Cow<'static, str> {
                std::any::type_name::<Self>().into()
            }

            fn json_schema($generator: &mut SchemaGenerator) -> Schema {
                $schema
            }
        }
    };
}

inline_schema!([T: JsonSchema] for Spanned<T>, |generator| {
    // An editor reads `404` and `true` as a number and a boolean, where we read text.
    if T::schema_id() == String::schema_id() {
        json_schema!({"type": ["string", "number", "boolean"]})
    } else {
        generator.subschema_for::<T>()
    }
});
inline_schema!([T: JsonSchema] for Entries<T>, |generator| {
    json_schema!({"type": "object", "additionalProperties": generator.subschema_for::<T>()})
});
inline_schema!([T: JsonSchema] for Nullable<T>, |generator| {
    json_schema!({"oneOf": [generator.subschema_for::<T>(), {"const": null}]})
});
/// Implements `JsonSchema` with a schema that has a definition of its own.
macro_rules! named_schema {
    ($title:literal for $name:ty, |$generator:pat_param| $schema:expr) => {
        impl schemars::JsonSchema for $name {
            fn schema_name() -> std::borrow::Cow<'static, str> {
                $title.into()
            }

            fn json_schema($generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
                $schema
            }
        }
    };
}
pub(crate) use named_schema;

inline_schema!(for Json, |_| json_schema!({}));
inline_schema!(for Node, |_| json_schema!({}));

/// Takes `null` out of the schema of an `Option`: the loader refuses a key with no value.
pub fn forbid_null(schema: &mut Schema) {
    let Some(object) = schema.as_object_mut() else { return };
    object.retain(|keyword, _| keyword != "default");
    for keyword in ["type", "enum", "anyOf"] {
        let Some(Value::Array(choices)) = object.get_mut(keyword) else { continue };
        choices.retain(|choice| !choice.is_null() && choice != "null" && choice["type"] != "null");
        match (keyword, choices.as_slice()) {
            ("type", [only]) => object["type"] = only.clone(),
            ("anyOf", [Value::Object(only)]) => {
                let only = only.clone();
                object.shift_remove(keyword);
                object.extend(only);
            }
            _ => {}
        }
    }
}
