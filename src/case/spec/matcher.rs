//! An entry of `report` or `absent`.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde_json::{Map, Value};

use super::xfail::Xfail;
use crate::base::diagnostic::{Diagnostics, Spanned};
use crate::base::yaml::{Decode, Either, Fields, Node, Text, apply, keys};
use crate::gate::{Field, FieldKind, FieldValue};

#[derive(Debug)]
pub struct Matcher {
    pub fields: Vec<(Field, Spanned<FieldValue>)>,
    pub message: Option<Message>,
    pub count: Option<Spanned<super::count::WrittenCount>>,
    pub optional: Option<Spanned<bool>>,
    pub xfail: Option<Spanned<Xfail>>,
    /// Other keys, which only a profile can make sense of.
    pub further: Vec<(Text, Node)>,
}

/// A part of the message, or a test of all of it.
pub type Message = Either<Text, Spanned<WholeMessage>>;

/// One of `equals` and `matches`.
#[apply(keys)]
pub struct WholeMessage {
    /// The whole message.
    pub equals: Option<Text>,
    /// A regular expression that is found in it.
    pub matches: Option<Text>,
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
        let fields = Field::all().filter(|field| *field != Field::Message).filter_map(|field| {
            match field.kind() {
                FieldKind::Text => take(&mut keys, field, FieldValue::Text),
                FieldKind::Number => take(&mut keys, field, FieldValue::Number),
                FieldKind::Flag => take(&mut keys, field, FieldValue::Flag),
            }
        });
        Some(Self {
            fields: fields.collect(),
            message: keys.take("message")?,
            count: keys.take("count")?,
            optional: keys.take("optional")?,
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
                _ if field == Field::Message => generator.subschema_for::<Message>(),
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
        add(
            "optional",
            generator.subschema_for::<bool>(),
            "Whether there may also be no such finding. In `report` only.",
        );
        add(
            Field::SUGGESTIONS.name(),
            json_schema!({"type": "array", "items": {"type": "object", "additionalProperties": generator.subschema_for::<Text>()}}),
            "All that the finding suggests, in order. `after` is the file's text once a suggestion is taken.",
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
        Field::Message => "A part of the message, or a test of all of it.",
        Field::Severity => "The gate's own word for how bad it is.",
        Field::Fails => "Whether it fails the check, as against only being reported.",
        Field::Replacement => "The text that the gate would put in its place.",
        Field::Further(_) => "A field that the profile names.",
        Field::Suggested => "Whether it comes from a rule that is only suggested.",
    }
}
