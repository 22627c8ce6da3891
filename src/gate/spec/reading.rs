//! The part of a profile that says how to read a tool's output.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};

use crate::base::diagnostic::{Diagnostics, Spanned};
use crate::base::yaml::{Decode, Either, Entries, Node, Text, apply, keys, words};
use crate::workspace::Stream;

/// How the output becomes findings.
#[apply(keys)]
pub struct Report {
    pub format: Spanned<Format>,
    /// The stream that holds the report; stdout unless written.
    pub from: Option<Spanned<Stream>>,
    /// The file of the project to which the tool writes it instead. It is removed once read.
    pub file: Option<Text>,
    /// For `regex`: each match is a record of its named groups.
    pub pattern: Option<Text>,
    /// A regular expression for lines that are not part of the report.
    pub ignore: Option<Text>,
    /// A JSONPath to the findings. `jsonl` and `regex` reports are a list of their records.
    pub findings: Option<Text>,
    /// A JSONPath that must select something; by default the list of the findings.
    pub require: Option<Text>,
    /// Where each field of a finding comes from. For `regex`, groups named like fields are used.
    pub fields: Entries<Mapping>,
    /// The severities that fail. With neither this nor `fields.fails`, every finding fails.
    pub fails_on: Option<Spanned<Vec<Text>>>,
    /// Where the report states its own counts. They must agree with its findings.
    pub counts: Option<Counts>,
    /// How the tool counts lines and columns.
    pub positions: Option<Positions>,
    /// The rules whose columns count something else than `positions.unit`.
    pub rule_units: Entries<Unit>,
    /// A regular expression whose first group is the part of the output that is the report.
    pub section: Option<Text>,
    /// Signs that the tool did not run: regular expressions for its output, or records of its report.
    pub errors: Vec<Either<Text, Spanned<ErrorSign>>>,
    /// A JSONPath to the findings which mean that their file does not parse.
    pub unparsed: Option<Text>,
    /// For a finding in a Jupyter notebook: the cell, from 1, within which its lines count.
    pub cell: Option<Mapping>,
    /// The other names of a finding's rule, with `/` between them.
    pub aliases: Option<Mapping>,
    /// The edit by which a finding, or a suggestion, is fixed.
    pub edit: Option<Spanned<Edit>>,
    /// What a finding offers besides its own fix.
    pub suggestions: Option<Spanned<Suggestions>>,
}

/// A range of the file, as offsets from 0, and the text that takes its place.
#[apply(keys)]
pub struct Edit {
    pub start: Mapping,
    /// The offset after the last.
    pub end: Mapping,
    pub text: Mapping,
    /// What an offset counts; what a column does unless written.
    pub unit: Option<Unit>,
}

#[apply(keys)]
pub struct Suggestions {
    /// A JSONPath from a finding to its suggestions, each of which has an `edit`.
    pub records: Text,
    /// What else a case can assert of a suggestion.
    pub fields: Entries<Mapping>,
}

/// How the output becomes a list of rules.
#[apply(keys)]
pub struct Listing {
    pub format: Spanned<Format>,
    /// A regular expression whose first group is the only part of the output that is read.
    pub section: Option<Text>,
    /// For `regex`: each match is a record of its named groups.
    pub pattern: Option<Text>,
    /// A regular expression for lines that are not part of the list.
    pub ignore: Option<Text>,
    /// A JSONPath to the rules that are on.
    pub records: Option<Text>,
    /// The names by which a case can call each rule. The first is its id.
    pub names: Spanned<Vec<Mapping>>,
    /// Rules that findings can have, though the tool does not list them.
    pub unlisted: Vec<Text>,
    /// Whether a case's config can bring further rules.
    pub extensible: Option<bool>,
}

#[apply(words)]
pub enum Format {
    Json,
    Jsonl,
    Sarif,
    Regex,
}

#[apply(keys)]
pub struct Counts {
    /// A JSONPath to the number of failing findings.
    pub failing: Text,
    /// A JSONPath to the number of the others.
    pub reporting: Text,
}

#[apply(keys)]
#[derive(Clone, Copy, Default)]
pub struct Positions {
    /// What a column counts; `characters` unless written.
    pub unit: Option<Unit>,
    /// Whether the first column is 0.
    pub columns_from_zero: Option<bool>,
    /// Whether the first line is 0.
    pub lines_from_zero: Option<bool>,
    /// What the tool's `end_column` is; `exclusive` unless written.
    pub end: Option<End>,
    /// Whether a byte order mark counts in the columns of the first line.
    pub counts_bom: Option<bool>,
    /// What ends a line besides a line feed.
    pub line_ends: Option<LineEnds>,
}

#[apply(words)]
pub enum LineEnds {
    /// A carriage return on its own.
    Cr,
    /// That, U+2028 and U+2029.
    Javascript,
}

#[apply(words)]
pub enum Unit {
    Characters,
    Utf16,
    Bytes,
}

#[apply(words)]
pub enum End {
    /// The column after the last.
    Exclusive,
    /// The last column.
    Inclusive,
    /// The number of columns.
    Length,
}

/// A sign that the tool did not run: either `records` or a `pattern`.
#[apply(keys)]
pub struct ErrorSign {
    /// A JSONPath to records of the report.
    pub records: Option<Text>,
    /// What to say of such a record; the whole record unless written.
    pub message: Option<Mapping>,
    /// A regular expression for the output. With a group `file`, it counts only for the case's path.
    pub pattern: Option<Text>,
    /// Whether it means that the tool ignores the file, which `reads: false` then asserts.
    pub ignored: Option<bool>,
}

/// Where a value comes from. The compiled profile gives the text its meaning.
#[derive(Debug)]
pub struct Mapping(pub Node);

impl Decode for Mapping {
    fn decode(node: &Node, _: &mut Diagnostics) -> Option<Self> {
        Some(Self(node.clone()))
    }
}

impl JsonSchema for Mapping {
    fn schema_name() -> Cow<'static, str> {
        "Mapping".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        json_schema!({
            "description": "A JSONPath into the record (`$`), the object around it (`$parent`) or the report \
                (`$root`); its key (`$key`); a template such as `SC{$.code}`; a constant; a list, whose first \
                value counts, and which may end in null; or a translation.",
            "anyOf": [
                generator.subschema_for::<Text>(),
                {"type": "array", "items": {"oneOf": [generator.subschema_for::<Self>(), {"const": null}]}},
                generator.subschema_for::<Translation>(),
            ],
        })
    }
}

/// Takes a part of a mapping's value, or exchanges some values for others.
#[apply(keys)]
pub struct Translation {
    pub from: Mapping,
    /// A regex that takes the first group out of the value. Without a match there is no value.
    pub pattern: Option<Text>,
    /// The new value for each old one. Others pass as they are.
    pub map: Entries<Text>,
}
