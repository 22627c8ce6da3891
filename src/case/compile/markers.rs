//! `markers`: expectations that are written in the file under test.

use indexmap::IndexMap;
use regex::{Captures, Regex};

use super::assertions::Assertions;
use super::{Compiler, Subject};
use crate::base::diagnostic::{Source, Spanned, suggestion, tidy};
use crate::base::yaml;
use crate::base::yaml::{Either, Text};
use crate::case::spec::block::Markers;
use crate::checks::{Claim, Count, Key};
use crate::gate::profile::Check;
use crate::gate::{Field, FieldKind, FieldValue, Finding, pattern};

impl Compiler<'_> {
    pub(super) fn add_markers(
        &mut self,
        to: &mut Assertions,
        spec: &Spanned<Either<Text, Markers>>,
        subject: &Subject<'_>,
        check: Option<&Check>,
    ) {
        let (written, offset) = match &spec.value {
            Either::Short(pattern) => (pattern, None),
            Either::Long(markers) => (&markers.pattern, markers.line.as_ref()),
        };
        if let Some(offset) = offset
            .filter(|text| !text.starts_with(['+', '-']) || line_of(text, usize::MAX / 2).is_none())
        {
            return self.error(
                offset,
                "this is no distance in lines",
                "write it with its sign, such as +1",
            );
        }
        let Some(regex) = pattern(written, self.problems) else { return };
        let Some(fields) = check.and_then(|check| self.fields_of(&regex, written, check)) else {
            return;
        };
        let Some(bytes) = self.setup.bytes_of(&subject.path) else {
            let message = format!(
                "markers are read from `{}`, and the case does not start with such a file",
                subject.path
            );
            return self.error(
                spec,
                message,
                "put it in the case's directory, or give the row a `source`",
            );
        };
        let file = Source::new(
            tidy(&subject.path.under(self.folder)),
            yaml::normalise(&yaml::decode_lossy(&bytes)).replace('\r', "\n"),
        );
        to.add(Key::MARKERS, &spec.span, Claim::Exact(Some(file.clone())));
        let mut marked = IndexMap::new();
        for found in regex.captures_iter(file.text()).filter(|found| !found.get_match().is_empty())
        {
            let span = file.span(found.get_match().range());
            let place = group(&found, "line").or(offset.map(|text| text.as_str()));
            let line = place.map_or(Some(span.line()), |place| line_of(place, span.line()));
            let Some(wanted) = line.and_then(|line| findings(&found, &fields, line)) else {
                self.error(
                    &span,
                    "this marker names no place in the file",
                    "write lines and columns as numbers from 1",
                );
                continue;
            };
            for finding in wanted {
                marked.entry(finding).or_insert((span.clone(), 0)).1 += 1;
            }
        }
        for (finding, (span, least)) in marked {
            to.add(
                Key::MARKERS,
                &span,
                Claim::Reported(finding, Some(Count { least, ..Count::SOME })),
            );
        }
    }

    /// The fields that the pattern's groups give, other than `line`.
    fn fields_of(&mut self, regex: &Regex, written: &Text, check: &Check) -> Option<Vec<Field>> {
        let supplied: Vec<_> =
            check.report.supplied().filter(|field| field.kind() != FieldKind::Flag).collect();
        let mut fields = Vec::new();
        for name in regex.capture_names().flatten().chain(["line"]) {
            let Some(field) = supplied.iter().find(|field| field.name() == name) else {
                let help = suggestion(name, supplied.iter().map(|field| field.name()));
                self.error(
                    written,
                    format!("the profile's findings have no `{name}` for a marker to give"),
                    help,
                );
                return None;
            };
            fields.extend(Some(*field).filter(|field| *field != Field::Line));
        }
        Some(fields)
    }
}

fn group<'t>(found: &Captures<'t>, name: &str) -> Option<&'t str> {
    found.name(name).map(|part| part.as_str().trim()).filter(|text| !text.is_empty())
}

/// A line's own number, or with a sign its distance from `marker`.
fn line_of(place: &str, marker: usize) -> Option<usize> {
    let line = if place.starts_with(['+', '-']) {
        marker.checked_add_signed(place.parse().ok()?)?
    } else {
        place.parse().ok()?
    };
    (line > 0).then_some(line)
}

/// One finding, or one for each rule of a list with commas.
fn findings(found: &Captures<'_>, fields: &[Field], line: usize) -> Option<Vec<Finding>> {
    let mut wanted = Finding([(Field::Line, FieldValue::Number(line))].into_iter().collect());
    for (field, text) in
        fields.iter().filter_map(|field| Some((*field, group(found, field.name())?)))
    {
        let value = match field.kind() {
            FieldKind::Number => {
                FieldValue::Number(text.parse().ok().filter(|number| *number > 0)?)
            }
            _ => FieldValue::Text(text.to_owned()),
        };
        wanted.0.insert(field, value);
    }
    let Some(rules) = wanted.text(Field::Rule) else { return Some(vec![wanted]) };
    let of_rule = |rule: &str| {
        let mut one = wanted.clone();
        one.0.insert(Field::Rule, FieldValue::Text(rule.to_owned()));
        one
    };
    Some(rules.split(',').map(str::trim).filter(|rule| !rule.is_empty()).map(of_rule).collect())
}
