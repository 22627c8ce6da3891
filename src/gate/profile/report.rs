//! How a check's output becomes findings.

use std::collections::BTreeMap;

use regex::Regex;

use super::reader::ReaderSpec;
use super::{EditMapping, ErrorSign, Mapping, Origin, Query, Reader, Suggestions, Syntax};
use crate::base::diagnostic::{Diagnostics, Spanned, is_near_miss};
use crate::base::yaml::texts;
use crate::gate::spec::reading::{
    Format, Positions, {self as spec},
};
use crate::gate::{Field, FieldKind};
use crate::workspace::{RelPath, Stream};

#[derive(Debug)]
pub enum ReportSource {
    Stream(Stream),
    File(Spanned<RelPath>),
}

#[derive(Debug)]
pub struct Report {
    pub source: ReportSource,
    pub reader: Reader,
    /// SARIF has URIs for paths, and may state its own column unit.
    pub is_sarif: bool,
    pub fields: BTreeMap<Field, Mapping>,
    pub fails_on: Option<Vec<String>>,
    /// The report's own failing and reporting counts.
    pub counts: Option<(Query, Query)>,
    pub positions: Positions,
    pub rule_units: BTreeMap<String, spec::Unit>,
    pub section: Option<Spanned<Regex>>,
    pub errors: Vec<ErrorSign>,
    /// Selects the findings which mean that their file does not parse.
    pub unparsed: Option<Query>,
    /// The cell of a notebook within which a finding's lines count.
    pub cell: Option<Mapping>,
    /// The other names of a finding's rule.
    pub aliases: Option<Mapping>,
    pub edit: Option<EditMapping>,
    pub suggestions: Option<Suggestions>,
}

impl Report {
    /// The rule of every finding, if the profile maps it to a constant.
    pub fn only_rule(&self) -> Option<&str> {
        if let Origin::Constant(rule) = &self.fields.get(&Field::Rule)?.origin {
            Some(rule)
        } else {
            None
        }
    }

    /// Whether findings have this field, from the report or worked out from it.
    pub fn supplies(&self, field: Field) -> bool {
        let has = |field| self.fields.contains_key(&field);
        let has_range = has(Field::Line) && has(Field::Column) && has(Field::EndColumn);
        match field {
            Field::Fails => self.tells_failing_apart() || self.counts.is_none(),
            Field::Quote | Field::EndLine => has(field) || has_range,
            _ => has(field),
        }
    }

    pub fn supplied(&self) -> impl Iterator<Item = Field> {
        let further =
            self.fields.keys().copied().filter(|field| matches!(field, Field::Further(_)));
        Field::all().filter(|field| self.supplies(*field)).chain(further)
    }

    /// Whether each finding says if it fails.
    pub fn tells_failing_apart(&self) -> bool {
        self.fails_on.is_some() || self.fields.contains_key(&Field::Fails)
    }

    pub(super) fn compile(
        spec: &Spanned<spec::Report>,
        problems: &mut Diagnostics,
    ) -> Option<Self> {
        let shared = ReaderSpec {
            format: &spec.format,
            pattern: spec.pattern.as_ref(),
            ignore: spec.ignore.as_ref(),
            records: ("findings", spec.findings.as_ref()),
            require: spec.require.as_ref(),
        };
        let reader = Reader::compile(&shared, &spec.span, problems);
        let fields = compile_fields(spec, reader.as_ref(), problems);
        if let Some(fails_on) = &spec.fails_on {
            if fields.contains_key(&Field::Fails) {
                problems.error(
                    fails_on,
                    "`fails_on` and `fields.fails` both say what fails",
                    "keep one; `fails_on: null` removes an inherited one",
                );
            } else if !fields.contains_key(&Field::Severity) && reader.is_some() {
                problems.error(
                    fails_on,
                    "`fails_on` needs each finding's severity",
                    "add `severity` to `fields`",
                );
            }
        }
        let counts = spec.counts.as_ref().and_then(|counts| {
            Query::of(&counts.failing, problems).zip(Query::of(&counts.reporting, problems))
        });
        if let Some(suggestions) = spec.suggestions.as_ref().filter(|_| spec.edit.is_none()) {
            problems.lacking(
                suggestions,
                "a suggestion cannot be taken without its edit",
                "add `edit` to the report",
            );
        }
        let positions = spec.positions.unwrap_or_default();
        Some(Self {
            edit: spec
                .edit
                .as_ref()
                .and_then(|edit| EditMapping::compile(edit, positions, problems)),
            suggestions: spec
                .suggestions
                .as_ref()
                .and_then(|written| Suggestions::compile(written, problems)),
            rule_units: spec
                .rule_units
                .iter()
                .map(|(rule, unit)| (rule.value.clone(), *unit))
                .collect(),
            section: spec
                .section
                .as_ref()
                .and_then(|text| Some(text.span.wrap(super::pattern(text, problems)?))),
            errors: ErrorSign::compile_all(&spec.errors, true, problems),
            unparsed: spec.unparsed.as_ref().and_then(|text| Query::of(text, problems)),
            cell: spec.cell.as_ref().and_then(|cell| Mapping::compile(&cell.0, problems)),
            aliases: spec.aliases.as_ref().and_then(|names| Mapping::compile(&names.0, problems)),
            source: compile_source(spec, problems)?,
            reader: reader?,
            is_sarif: spec.format.value == Format::Sarif,
            fields,
            fails_on: spec.fails_on.as_ref().map(|severities| texts(severities)),
            counts,
            positions,
        })
    }
}

fn compile_source(spec: &spec::Report, problems: &mut Diagnostics) -> Option<ReportSource> {
    match (&spec.file, spec.from.as_ref().map(|from| from.value)) {
        (None, Some(Stream::Stderr)) => Some(ReportSource::Stream(Stream::Stderr)),
        (None, _) => Some(ReportSource::Stream(Stream::Stdout)),
        (Some(file), Some(_)) => {
            problems.error(file, "`file` and `from` both say where the report is", "keep one");
            None
        }
        (Some(file), None) => {
            let path = RelPath::parse(file).ok().filter(|path| !path.is_root());
            if path.is_none() {
                problems.error(
                    file,
                    "the report is not a file of the project",
                    "write a path such as `report.json`",
                );
            }
            Some(ReportSource::File(file.span.wrap(path?)))
        }
    }
}

fn compile_fields(
    spec: &spec::Report,
    reader: Option<&Reader>,
    problems: &mut Diagnostics,
) -> BTreeMap<Field, Mapping> {
    let mut fields = BTreeMap::new();
    if let (Some(Syntax::Regex(regex)), Some(written)) =
        (reader.map(|reader| &reader.syntax.value), &spec.pattern)
    {
        for field in regex.capture_names().flatten().filter_map(Field::named) {
            fields.extend(
                Mapping::of_text(&format!("$.{field}"), &written.span, problems)
                    .map(|mapping| (field, mapping)),
            );
        }
    }
    for (name, written) in spec.fields.iter() {
        // Any other name is a further field, unless it looks like a slip or is a key of an entry.
        let is_taken = matches!(name.as_str(), "count" | "optional" | "xfail")
            || Field::all().any(|field| {
                is_near_miss(name, field.name())
                    || strsim::damerau_levenshtein(name, field.name()) == 1
            });
        let Some(field) = Field::named(name).or_else(|| (!is_taken).then(|| Field::further(name)))
        else {
            problems.unknown("field", name, name, Field::all().map(Field::name));
            continue;
        };
        let Some(mapping) = Mapping::compile(&written.0, problems) else { continue };
        let fits = |text: &str| match field.kind() {
            FieldKind::Text => true,
            FieldKind::Number => text.parse::<usize>().is_ok(),
            FieldKind::Flag => text.parse::<bool>().is_ok(),
        };
        match &mapping.origin {
            Origin::Constant(text) if !fits(text) => {
                problems.error(
                    &mapping.span,
                    format!("`{text}` is a constant that `{field}` cannot be"),
                    format!("a field of the record is `$.{text}`"),
                );
            }
            Origin::Nothing => drop(fields.remove(&field)),
            _ => drop(fields.insert(field, mapping)),
        }
    }
    fields
}
