//! An entry of `report` or `absent`.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde_json::{Map, Value};

use super::xfail::Xfail;
use crate::base::diagnostic::{Diagnostics, Spanned};
use crate::base::yaml::{Decode, Fields, Node, Text};
use crate::gate::{Field, FieldKind, FieldValue};

#[derive(Debug)]
pub struct Matcher {
    pub fields: Vec<(Field, Spanned<FieldValue>)>,
    pub count: Option<Spanned<super::count::WrittenCount>>,
    pub xfail: Option<Spanned<Xfail>>,
    /// Other keys, which only a profile can make sense of.
    pub further: Vec<(Text, Node)>,
}

impl Decode for Matcher {
    fn decode(node: &Node, problems: &mut Diagnostics) -> Option<Self> {
        fn take<T: Decode>(
            keys: &mut Fields<'_>,
            field: Field,
            wrap: fn(T) -> FieldValue,
        ) -> Option<(Field, Spanned<FieldValue>)> {
            let Spanned { value, span } = keys.take::<Option<Spanned<T>>>(field.name())??;
            Some((field, span.wrap(wrap(value))))
        }
        let mut keys = Fields::of(node, problems)?;
        let fields = Field::all().filter_map(|field| match field.kind() {
            FieldKind::Text => take(&mut keys, field, FieldValue::Text),
            FieldKind::Number => take(&mut keys, field, FieldValue::Number),
            FieldKind::Flag => take(&mut keys, field, FieldValue::Flag),
        });
        Some(Self {
            fields: fields.collect(),
            count: keys.take("count")?,
            xfail: keys.take("xfail")?,
            further: keys.rest(),
        })
    }
}

impl JsonSchema for Matcher {
    fn schema_name() -> Cow<'static, str> {
        "Matcher".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let mut properties = Map::new();
        let mut add = |key: &str, mut schema: Schema, description: &str| {
            schema.insert("description".to_owned(), description.into());
            properties.insert(key.to_owned(), Value::from(schema));
        };
        for field in Field::all() {
            let schema = match field.kind() {
                FieldKind::Text => generator.subschema_for::<Text>(),
                FieldKind::Number => json_schema!({"type": "integer", "minimum": 1}),
                FieldKind::Flag => generator.subschema_for::<bool>(),
            };
            add(field.name(), schema, describe(field));
        }
        add(
            "count",
            generator.subschema_for::<super::count::WrittenCount>(),
            "How many findings match: a number or a range. In `report` only.",
        );
        add("xfail", generator.subschema_for::<Xfail>(), "Why this entry does not hold yet.");
        json_schema!({
            "description": "The fields that one finding must have.",
            "type": "object",
            "properties": properties,
            "additionalProperties": {"description": "A further field that the profile names.", "type": ["string", "number", "boolean"]},
            "minProperties": 1,
        })
    }
}

fn describe(field: Field) -> &'static str {
    match field {
        Field::Rule => "The rule's id.",
        Field::File => "The file, from the project's root.",
        Field::Line => "The first line, from 1.",
        Field::Column => "The first character, from 1.",
        Field::EndLine => "The last line.",
        Field::EndColumn => "The character just after the finding.",
        Field::Block => "The id of the block of content, for gates that have blocks.",
        Field::Quote => "The text that was found.",
        Field::Message => "A part of the message.",
        Field::Severity => "The gate's own word for how bad it is.",
        Field::Fails => "Whether it fails the check, as against only being reported.",
        Field::Replacement => "The text that the gate would put in its place.",
        Field::Further(_) => "A field that the profile names.",
        Field::Suggested => "Whether it comes from a rule that is only suggested.",
    }
}
