//! The one loader: bytes to text, text to a tree with spans, and the tree to typed values.
//!
//! Typed values are read from the tree by [`Decode`] and not by serde, because a serde
//! deserializer stops at the first problem and cannot say where a value was written.

mod declare;
mod decode;
mod draft;
mod edit;
mod encoding;
mod forms;
mod node;
mod parse;
mod scalar;
mod schema;
mod write;

use std::path::Path;

pub(crate) use declare::{keys, words};
pub use decode::{Decode, Entries, Fields, Json, Nullable, Text, mismatch, texts};
pub use draft::Draft;
pub use edit::{Document, Merge, NewValue, Revision, leaves};
pub use encoding::{decode_lossy, decode_text, normalise, read_source};
pub use forms::{Either, Mode, Timeout};
pub use macro_rules_attribute::apply;
pub use node::{Kind, Node};
pub use parse::{is_well_formed, parse, parse_json};
pub use scalar::{flag, with_one_spelling};
pub use schema::forbid_null;
pub(crate) use schema::named_schema;
pub use write::{block_scalar, flow_scalar};

use super::diagnostic::Diagnostics;

/// The largest file that is read, in bytes, counted with its aliases expanded.
const MAX_SIZE: usize = 4 << 20;

/// The deepest nesting of lists and maps that is read.
const MAX_DEPTH: usize = 64;

/// Reads the YAML file at `path` into a tree.
pub fn load(path: &Path, problems: &mut Diagnostics) -> Option<Node> {
    let source = problems.keep(read_source(path))?;
    parse(&source, problems)
}

#[cfg(test)]
mod reference_tests;
#[cfg(test)]
mod tests;
