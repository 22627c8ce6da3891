//! How output becomes a JSON document, and where the records are in it.

use regex::Regex;

use super::{Mapping, Query};
use crate::base::diagnostic::{Diagnostics, Span, Spanned};
use crate::base::yaml::{Text, texts};
use crate::gate::pattern;
use crate::gate::spec::reading::{
    Format, {self as spec},
};

#[derive(Debug)]
pub enum Syntax {
    /// The first JSON value; anything after it is ignored.
    Json,
    /// A list of the JSON values on each line.
    JsonLines,
    /// A list of the named groups of each match.
    Regex(Regex),
}

#[derive(Debug)]
pub struct Reader {
    pub syntax: Spanned<Syntax>,
    /// Lines that are not part of the document.
    pub ignore: Option<Regex>,
    pub records: Records,
}

#[derive(Debug)]
pub struct Records {
    pub query: Query,
    /// The part of the query before its first wildcard or filter: the list that holds the records.
    pub list: Query,
    /// Whether that must be a JSON array. With `.*` or a filter, it may also be an object.
    pub is_array: bool,
    /// For records in lists of their own, as in `$[*].messages[*]`: their holders, and the lists.
    pub nested: Option<(Query, Query)>,
    /// What must exist in place of the list, which may then be missing or null.
    pub require: Option<Query>,
}

impl Records {
    pub(super) fn compile(
        text: &Text,
        require: Option<&Text>,
        problems: &mut Diagnostics,
    ) -> Option<Self> {
        let require = require.and_then(|require| Query::of(require, problems));
        let query = Query::of(text, problems)?;
        let wildcard =
            ["[*", "[?", ".*", ".."].iter().filter_map(|wildcard| text.find(wildcard)).min();
        let Some(end) = wildcard else {
            // A path to the list itself means its items.
            let items = Query::compile(&format!("{}[*]", text.value), &text.span, problems)?;
            return Some(Self { query: items, list: query, is_array: true, nested: None, require });
        };
        // A wildcard inside a quoted name leaves a prefix that is no path; the root then has to do.
        let list = [&text[..end], "$"]
            .into_iter()
            .find_map(|prefix| Query::compile(prefix, &text.span, &mut Diagnostics::default()))?;
        let is_array =
            text[end..].starts_with("[*") || (list.text == "$" && text[end..].starts_with("[?"));
        let part = |prefix| Query::compile(prefix, &text.span, &mut Diagnostics::default());
        let nested = text
            .strip_suffix("[*]")
            .filter(|_| require.is_none())
            .and_then(|lists| part(&lists[..=lists.rfind("[*].")? + 2]).zip(part(lists)));
        Some(Self { query, list, is_array, nested, require })
    }
}

/// The keys that a report and a listing share.
pub(super) struct ReaderSpec<'a> {
    pub format: &'a Spanned<Format>,
    pub pattern: Option<&'a Text>,
    pub ignore: Option<&'a Text>,
    pub records: (&'static str, Option<&'a Text>),
    pub require: Option<&'a Text>,
}

impl Reader {
    pub(super) fn json(span: &Span, records: Records) -> Self {
        Self { syntax: span.wrap(Syntax::Json), ignore: None, records }
    }

    pub(super) fn compile(
        spec: &ReaderSpec<'_>,
        block: &Span,
        problems: &mut Diagnostics,
    ) -> Option<Self> {
        let ignore = spec.ignore.and_then(|text| pattern(text, problems));
        let syntax = match (spec.format.value, spec.pattern) {
            (Format::Regex, Some(text)) => pattern(text, problems).map(Syntax::Regex),
            (Format::Regex, None) => {
                problems.lacking(
                    block,
                    "`format: regex` needs a `pattern`",
                    "write one with named groups, such as '^(?<file>[^:]+):(?<line>\\d+)'",
                );
                None
            }
            (_, Some(text)) => {
                problems.error(
                    text,
                    "`pattern` would be ignored",
                    "write `format: regex`, or remove it",
                );
                None
            }
            (Format::Jsonl, None) => Some(Syntax::JsonLines),
            (Format::Json | Format::Sarif, None) => Some(Syntax::Json),
        };
        let records = match (spec.records, spec.format.value) {
            ((_, Some(text)), _) => Records::compile(text, spec.require, problems),
            (_, Format::Jsonl | Format::Regex) => {
                Records::compile(&spec.format.span.wrap("$".to_owned()), spec.require, problems)
            }
            ((key, None), _) => {
                problems.lacking(
                    block,
                    format!("`{key}` is missing"),
                    format!("say where they are, such as `{key}: $.results[*]`"),
                );
                None
            }
        };
        Some(Self { syntax: spec.format.span.wrap(syntax?), ignore, records: records? })
    }
}

/// Reads output as a list of rules.
#[derive(Debug)]
pub struct Listing {
    pub section: Option<Spanned<Regex>>,
    pub reader: Reader,
    /// The names of each rule. The first is its id.
    pub names: Vec<Mapping>,
    pub unlisted: Vec<String>,
    /// Whether a case's config can bring further rules.
    pub is_extensible: bool,
}

impl Listing {
    pub(super) fn compile(
        spec: &Spanned<spec::Listing>,
        problems: &mut Diagnostics,
    ) -> Option<Self> {
        let section =
            spec.section.as_ref().and_then(|text| Some(text.span.wrap(pattern(text, problems)?)));
        let names: Vec<_> =
            spec.names.iter().filter_map(|name| Mapping::compile(&name.0, problems)).collect();
        if names.is_empty() {
            problems.lacking(
                &spec.names.span,
                "a rule needs a name",
                "write where it is, such as [$.id]",
            );
        }
        let shared = ReaderSpec {
            format: &spec.format,
            pattern: spec.pattern.as_ref(),
            ignore: spec.ignore.as_ref(),
            records: ("records", spec.records.as_ref()),
            require: None,
        };
        Some(Self {
            section,
            reader: Reader::compile(&shared, &spec.span, problems)?,
            names,
            is_extensible: spec.extensible == Some(true),
            unlisted: texts(&spec.unlisted),
        })
    }
}
