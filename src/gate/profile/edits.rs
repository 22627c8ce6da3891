//! Where a report has the edits that its findings offer.

use std::collections::BTreeMap;

use super::{Mapping, Query};
use crate::base::diagnostic::Diagnostics;
use crate::gate::Field;
use crate::gate::spec::reading::{self as spec, Positions, Unit};

#[derive(Debug)]
pub struct EditMapping {
    pub start: Mapping,
    pub end: Mapping,
    pub text: Mapping,
    pub unit: Unit,
    pub counts_bom: bool,
}

impl EditMapping {
    pub(super) fn compile(
        spec: &spec::Edit,
        positions: Positions,
        problems: &mut Diagnostics,
    ) -> Option<Self> {
        let [start, end, text] = [&spec.start, &spec.end, &spec.text]
            .map(|written| Mapping::compile(&written.0, problems));
        Some(Self {
            start: start?,
            end: end?,
            text: text?,
            unit: spec.unit.or(positions.unit).unwrap_or(Unit::Characters),
            counts_bom: positions.counts_bom == Some(true),
        })
    }
}

#[derive(Debug)]
pub struct Suggestions {
    pub records: Query,
    pub fields: BTreeMap<Field, Mapping>,
}

impl Suggestions {
    pub(super) fn compile(spec: &spec::Suggestions, problems: &mut Diagnostics) -> Option<Self> {
        let fields = spec.fields.iter().filter_map(|(name, written)| {
            Some((Field::further(name), Mapping::compile(&written.0, problems)?))
        });
        Some(Self { fields: fields.collect(), records: Query::of(&spec.records, problems)? })
    }
}
