//! `laws:` in `gateproof.yaml`.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde_json::{Map, json};

use crate::base::diagnostic::Diagnostics;
use crate::base::yaml::{Decode, Fields, Node};
use crate::checks::Law;

#[derive(Clone, Debug, Default)]
pub struct Laws(Vec<(Law, bool)>);

impl Laws {
    /// What the suite writes for `law`, if anything.
    pub fn setting(&self, law: Law) -> Option<bool> {
        self.0.iter().find(|(written, _)| *written == law).map(|(_, is_on)| *is_on)
    }
}

impl Decode for Laws {
    fn decode(node: &Node, problems: &mut Diagnostics) -> Option<Self> {
        let mut keys = Fields::of(node, problems)?;
        let written = Law::ALL
            .iter()
            .filter_map(|&law| Some((law, keys.take::<Option<bool>>(law.key().0)??)));
        let laws = Self(written.collect());
        keys.finish();
        Some(laws)
    }
}

impl JsonSchema for Laws {
    fn schema_name() -> Cow<'static, str> {
        "Laws".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        let property = |law: &Law| {
            (law.key().to_string(), json!({"description": law.summary(), "type": "boolean"}))
        };
        json_schema!({
            "description": "A law that is false here is asserted only by the blocks that write it.",
            "type": "object",
            "properties": Law::ALL.iter().map(property).collect::<Map<_, _>>(),
            "additionalProperties": false,
        })
    }
}
