//! Attributes that give a type its decoding and its JSON Schema from one declaration.

/// For a struct whose fields are the keys of a map. A key is required unless its type has a value
/// for being absent.
macro_rules! keys {
    ($(#[$meta:meta])* pub struct $name:ident { $($(#[$of_field:meta])* pub $field:ident: $type:ty,)+ }) => {
        #[derive(Debug, schemars::JsonSchema)]
        #[schemars(deny_unknown_fields, transform = Self::list_required)]
        $(#[$meta])*
        pub struct $name {
            $($(#[$of_field])* pub $field: $type,)+
        }

        const _: () = {
            use $crate::base::diagnostic::Diagnostics;
            use $crate::base::yaml::{Decode, Fields, Node};

            impl Decode for $name {
                fn decode(node: &Node, problems: &mut Diagnostics) -> Option<Self> {
                    let mut fields = Fields::of(node, problems)?;
                    $(let $field = <$type>::take_from(&mut fields, stringify!($field));)+
                    fields.finish();
                    Some(Self { $($field: $field?,)+ })
                }
            }

            impl $name {
                fn list_required(schema: &mut schemars::Schema) {
                    let is_required = |key: &serde_json::Value| {
                        $((key == stringify!($field) && <$type>::absent().is_none()))||+
                    };
                    if let Some(serde_json::Value::Array(keys)) = schema.get_mut("required") {
                        keys.retain(is_required);
                        if keys.is_empty() {
                            schema.remove("required");
                        }
                    }
                }
            }
        };
    };
}
pub(crate) use keys;

/// For an enum whose variants are single words, written in kebab-case.
macro_rules! words {
    ($(#[$meta:meta])* pub enum $name:ident $variants:tt) => {
        #[derive(Clone, Copy, Debug, PartialEq, schemars::JsonSchema)]
        #[derive(strum::EnumString, strum::VariantNames)]
        #[schemars(rename_all = "kebab-case")]
        #[strum(serialize_all = "kebab-case")]
        $(#[$meta])*
        pub enum $name $variants

        impl $crate::base::yaml::Decode for $name {
            fn decode(
                node: &$crate::base::yaml::Node,
                problems: &mut $crate::base::diagnostic::Diagnostics,
            ) -> Option<Self> {
                let word = <String as $crate::base::yaml::Decode>::decode(node, problems)?;
                let known = <Self as strum::VariantNames>::VARIANTS.iter().copied();
                word.parse().map_err(|_| problems.unknown("value", node, &word, known)).ok()
            }
        }
    };
}
pub(crate) use words;
