//! The keys that switch laws: under `laws:` in `gateproof.yaml`, and in each block.

use std::borrow::Cow;
use std::marker::PhantomData;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde_json::{Map, Value, json};

use crate::base::diagnostic::{Diagnostics, Spanned};
use crate::base::yaml::{Decode, Fields, Node};
use crate::checks::{Key, Surface, Switch, laws};

/// A map in which laws can be written.
pub trait HasLaws {
    /// `None` for the suite, which has them all.
    const SURFACE: Option<Surface>;
}

#[derive(Debug, Default)]
pub struct OfSuite;

impl HasLaws for OfSuite {
    const SURFACE: Option<Surface> = None;
}

/// The laws that are written in a `T`.
#[derive(Debug, Default)]
pub struct Laws<T = OfSuite>(Vec<(Key, Spanned<bool>)>, PhantomData<T>);

impl<T: HasLaws> Laws<T> {
    pub fn switches() -> impl Iterator<Item = &'static Switch> {
        laws::SWITCHES.iter().filter(|law| T::SURFACE.is_none_or(|own| law.surfaces.contains(&own)))
    }

    pub fn written(&self, law: &Switch) -> Option<&Spanned<bool>> {
        self.0.iter().find(|(key, _)| *key == law.key).map(|(_, flag)| flag)
    }

    pub fn setting(&self, law: &Switch) -> Option<bool> {
        self.written(law).map(|flag| flag.value)
    }
}

impl<T: HasLaws> Decode for Laws<T> {
    fn decode(node: &Node, problems: &mut Diagnostics) -> Option<Self> {
        let mut keys = Fields::of(node, problems)?;
        let laws = Self::take_from(&mut keys, "");
        keys.finish();
        laws
    }

    /// In a block, the laws stand beside its other keys.
    fn take_from(keys: &mut Fields<'_>, _: &'static str) -> Option<Self> {
        let written =
            Self::switches().filter_map(|law| Some((law.key, keys.take::<Option<_>>(law.key.0)??)));
        Some(Self(written.collect(), PhantomData))
    }
}

impl<T: HasLaws> JsonSchema for Laws<T> {
    fn schema_name() -> Cow<'static, str> {
        "Laws".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        let property = |law: &Switch| {
            (law.key.to_string(), json!({"description": law.summary, "type": "boolean"}))
        };
        let properties: Map<String, Value> = Self::switches().map(property).collect();
        match T::SURFACE {
            Some(_) => json_schema!({"type": "object", "properties": properties}),
            None => json_schema!({
                "description": "A law that is false here is asserted only by the blocks that write it.",
                "type": "object",
                "properties": properties,
                "additionalProperties": false,
            }),
        }
    }
}
